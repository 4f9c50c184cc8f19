//! Geometry in pixels, and how much room text takes. All text in a drawing is set in a fixed-width font.

use unicode_width::UnicodeWidthChar;

#[derive(Default)]
pub(crate) struct Drawing {
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// What it shows, for a reader who can't see it.
    pub(crate) description: String,
    pub(crate) shapes: Vec<Shape>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rect {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

pub(super) fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect { x, y, width, height }
}

pub(crate) type Point = (f64, f64);

pub(crate) enum Shape {
    Box(Rect, Ink),
    /// Separate runs of straight lines.
    Lines(Vec<Vec<Point>>, Ink),
    Dot(Point, Ink),
    /// The point is on the middle of the line of text.
    Label(Point, Anchor, Face, String),
    /// Text in the middle of an area, which is data and not worth finding in a search.
    Datum(Rect, Anchor, Face, String),
}

/// How a shape is painted, with the number of its colour. No meaning rests on the colour alone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ink {
    /// A light fill in an outline.
    Tinted(usize),
    /// An outline alone.
    Hollow(usize),
    Dashed(usize),
    /// A heavy outline.
    Stressed(usize),
    Solid(usize),
    /// A line of a chart, whose dashes also follow its number.
    Series(usize),
    /// A line that measures.
    Measure(usize),
    /// The page's own colour, behind text that a line would cross.
    Paper,
    /// A faint fill with no outline.
    Wash,
    Rule,
    /// A heavy line in the colour of text.
    Heavy,
    DashedRule,
    Grid,
    /// Filled with the colour of text.
    Mark,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Face {
    Normal,
    Bold,
    Small,
    /// Of normal size, and paler.
    Quiet,
}

impl Face {
    fn size(self) -> f64 {
        if self == Self::Small { 11.0 } else { 13.0 }
    }

    /// An upper bound, since a character that the font lacks comes from a wider one.
    pub(super) fn width(self, text: &str) -> f64 {
        let ems = |c: char| match (c.is_ascii(), c.width().unwrap_or(0)) {
            (true, _) => 0.62,
            (_, 0) => 0.0,
            _ if ('\u{2E80}'..='\u{FFEF}').contains(&c) || matches!(c, '…' | '×' | '·' | '–') => 1.02,
            _ => 1.35,
        };
        (text.chars().map(ems).sum::<f64>() * self.size()).ceil()
    }

    /// `text`, cut short if it is wider than `room`.
    pub(super) fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let ends =
            text.char_indices().map(|(at, _)| at).take_while(|end| self.width(&text[..*end]) + self.width("…") <= room);
        format!("{}…", &text[..ends.last().unwrap_or(0)])
    }
}

impl Drawing {
    /// Makes the drawing reach at least this far.
    pub(super) fn reach(&mut self, (x, y): Point) {
        (self.width, self.height) = (self.width.max(x + 2.0), self.height.max(y + 2.0));
    }

    pub(super) fn boxed(&mut self, area: Rect, ink: Ink) {
        self.reach((area.x + area.width, area.y + area.height));
        self.shapes.push(Shape::Box(area, ink));
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, ink: Ink) {
        let points = points.into();
        points.iter().for_each(|point| self.reach(*point));
        match self.shapes.last_mut() {
            Some(Shape::Lines(runs, last)) if *last == ink => runs.push(points),
            _ => self.shapes.push(Shape::Lines(vec![points], ink)),
        }
    }

    pub(super) fn dot(&mut self, point: Point, ink: Ink) {
        self.shapes.push(Shape::Dot(point, ink));
    }

    /// A line whose last stretch is level or upright, with a head at its end.
    pub(super) fn arrow(&mut self, points: &[Point], ink: Ink) {
        let [.., from, (x, y)] = *points else { return };
        let (dx, dy) = if from.1 == y { ((x - from.0).signum(), 0.0) } else { (0.0, (y - from.1).signum()) };
        self.line(points, ink);
        self.line(
            [
                (x, y),
                (x - 7.0 * dx - 3.5 * dy, y - 7.0 * dy - 3.5 * dx),
                (x - 7.0 * dx + 3.5 * dy, y - 7.0 * dy + 3.5 * dx),
                (x, y),
            ],
            Ink::Mark,
        );
    }

    pub(super) fn label(&mut self, at: Point, anchor: Anchor, face: Face, text: impl Into<String>) {
        let text = text.into();
        let beyond = match anchor {
            Anchor::Start => 1.0,
            Anchor::Middle => 0.5,
            Anchor::End => 0.0,
        };
        self.reach((at.0 + beyond * face.width(&text), at.1 + 9.0));
        self.shapes.push(Shape::Label(at, anchor, face, text));
    }

    /// From this point of the middle of its line on. Gives where it ends.
    pub(super) fn datum_at(&mut self, (x, y): Point, face: Face, text: impl Into<String>) -> f64 {
        let text = text.into();
        let width = face.width(&text);
        self.datum(rect(x, y - 7.5, width, 15.0), Anchor::Start, face, text);
        x + width
    }

    pub(super) fn datum(&mut self, area: Rect, anchor: Anchor, face: Face, text: impl Into<String>) {
        self.reach((area.x + area.width, area.y + area.height));
        self.shapes.push(Shape::Datum(area, anchor, face, text.into()));
    }
}
