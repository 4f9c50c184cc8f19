//! Drawings as lists of shapes, which `render` turns into SVG.
//!
//! Lengths are in pixels, and y grows downwards. A drawing grows to fit the shapes that are added to it. Text can't be
//! measured without a browser, so all text is set in a fixed-width font and [`Font::width`] estimates its width.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthChar;

/// The empty space that a drawing keeps to the right of its shapes and below them, so that no outline is clipped.
const MARGIN: f64 = 2.0;
const ARROWHEAD_LENGTH: f64 = 7.0;

#[derive(Default)]
pub(crate) struct Drawing {
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// The drawing's content in words, for a screen reader.
    pub(crate) description: String,
    /// The shapes in painting order, so a later shape covers an earlier one.
    pub(crate) shapes: Vec<Shape>,
    /// What a comparison can mark, by a name that the same thing has in the drawings of the other groups.
    pub(super) facts: IndexMap<String, Fact>,
}

/// Something that a drawing states, such as a slice's capacity, and the area in which it does so.
pub(super) struct Fact {
    pub(super) text: String,
    pub(super) area: Rect,
    /// Whether a drawing may leave the fact out although it holds, as it does the middle cells of a long array. It is
    /// then no difference that another drawing lacks it.
    pub(super) is_optional: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rect {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

impl Rect {
    /// A slightly smaller area, in which a mark keeps clear of this one's outline.
    pub(super) fn inside(self) -> Self {
        rect(self.x + 3.0, self.y + 3.0, self.width - 6.0, self.height - 6.0)
    }
}

pub(super) fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect { x, y, width, height }
}

pub(crate) type Point = (f64, f64);

pub(crate) enum Shape {
    Box(Rect, Paint),
    /// Several polylines that are painted alike, and so can share one SVG path.
    Lines(Vec<Vec<Point>>, Paint),
    Dot(Point, Paint),
    /// Text that mdBook's search can find. The point is at half the height of the text.
    Label(Point, Anchor, Font, String),
    /// Text that is kept out of mdBook's search index, such as the value in a cell. It is centred vertically in the
    /// area.
    UnindexedText(Rect, Anchor, Font, String),
}

/// How a shape is filled and outlined. Each `usize` picks a colour from the style sheet's palette. Two paints that mean
/// different things always differ in more than their colour.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Paint {
    /// A coloured outline with a light fill.
    Tinted(usize),
    /// A coloured outline with no fill.
    Hollow(usize),
    /// A coloured, dashed outline with no fill.
    Dashed(usize),
    /// A heavy outline with a stronger fill, for a cell that was just written.
    Highlighted(usize),
    /// An outline and a fill of the same full colour.
    Solid(usize),
    /// A line of a chart. The number picks its pattern of dashes as well as its colour.
    Series(usize),
    /// A thick coloured line, which shows how far a slice's length reaches.
    Ruler(usize),
    /// A fill in the page's background colour. It goes behind text that a line would otherwise cross.
    Background,
    /// A translucent fill like a highlighter's, for what differs between the groups of a comparison.
    Difference,
    /// A faint grey fill with no outline.
    Shade,
    /// A thin grey line.
    Line,
    /// A thick line in the colour of text.
    HeavyLine,
    DashedLine,
    /// A very faint line.
    Grid,
    /// A fill in the colour of text.
    Foreground,
}

/// How text is aligned horizontally, to its point or within its area.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// How much of a text lies to the left of its point, from 0 to 1.
    fn share_on_left(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Font {
    Normal,
    Bold,
    Small,
    /// Of normal size, but paler.
    Faint,
}

impl Font {
    /// The font size in pixels, which must match `render/style.css`.
    pub(crate) fn size(self) -> f64 {
        if self == Self::Small { 11.0 } else { 13.0 }
    }

    /// An upper bound on the width of `text`. Characters outside ASCII are counted as wider, because the browser may
    /// have to take them from another font.
    pub(crate) fn width(self, text: &str) -> f64 {
        // An em is the font size. Fixed-width letters take about 0.6 em, CJK characters 1 em, and emoji more.
        let ems = |c: char| match (c.is_ascii(), c.width().unwrap_or(0)) {
            (true, _) => 0.62,
            (_, 0) => 0.0,
            _ if ('\u{2E80}'..='\u{FFEF}').contains(&c) || matches!(c, '…' | '×' | '·' | '–') => 1.02,
            _ => 1.35,
        };
        (text.chars().map(ems).sum::<f64>() * self.size()).ceil()
    }

    /// Returns `text`, cut short with an ellipsis if it is wider than `max_width`.
    pub(super) fn fit(self, text: &str, max_width: f64) -> String {
        if self.width(text) <= max_width {
            return text.to_owned();
        }
        let fits = |end: &usize| self.width(&text[..*end]) + self.width("…") <= max_width;
        let end = text.char_indices().map(|(at, _)| at).take_while(fits).last().unwrap_or(0);
        format!("{}…", &text[..end])
    }
}

/// The area that a [`Shape::Label`] takes.
fn area_of_label((x, y): Point, anchor: Anchor, font: Font, text: &str) -> Rect {
    let width = font.width(text);
    rect(x - anchor.share_on_left() * width, y - 9.0, width, 18.0)
}

impl Drawing {
    /// Enlarges the drawing, if necessary, so that it contains the point.
    pub(super) fn extend_to(&mut self, (x, y): Point) {
        self.width = self.width.max(x + MARGIN);
        self.height = self.height.max(y + MARGIN);
    }

    pub(super) fn rectangle(&mut self, area: Rect, paint: Paint) {
        self.extend_to((area.x + area.width, area.y + area.height));
        self.shapes.push(Shape::Box(area, paint));
    }

    /// Records that `area` states `text` about the thing called `name`. See [`Fact`].
    pub(super) fn fact(&mut self, mut name: String, text: &str, area: Rect, is_optional: bool) {
        // The calls of a recursive function have variables of the same name. They are told apart by their order.
        while self.facts.contains_key(&name) {
            name.push('+');
        }
        self.facts.insert(name, Fact { text: text.to_owned(), area, is_optional });
    }

    /// Marks an area as not the same in all the groups of a comparison. Like a marked text, it gets a tint and a line
    /// under it.
    pub(super) fn mark_difference(&mut self, area: Rect) {
        let (right, bottom) = (area.x + area.width, area.y + area.height);
        self.extend_to((right, bottom));
        self.shapes.push(Shape::Box(area, Paint::Difference));
        self.shapes.push(Shape::Lines(vec![vec![(area.x, bottom), (right, bottom)]], Paint::HeavyLine));
    }

    /// Draws straight lines from each point to the next.
    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, paint: Paint) {
        let points = points.into();
        for point in &points {
            self.extend_to(*point);
        }
        match self.shapes.last_mut() {
            Some(Shape::Lines(lines, last_paint)) if *last_paint == paint => lines.push(points),
            _ => self.shapes.push(Shape::Lines(vec![points], paint)),
        }
    }

    pub(super) fn dot(&mut self, point: Point, paint: Paint) {
        self.shapes.push(Shape::Dot(point, paint));
    }

    /// Draws a line with an arrowhead at its end. The line's last segment must be horizontal or vertical.
    pub(super) fn arrow(&mut self, points: &[Point], paint: Paint) {
        let [.., from, (x, y)] = *points else { return };
        // The direction of the last segment, as a vector of length 1.
        let (dx, dy) = if from.1 == y { ((x - from.0).signum(), 0.0) } else { (0.0, (y - from.1).signum()) };
        let (base_x, base_y) = (x - ARROWHEAD_LENGTH * dx, y - ARROWHEAD_LENGTH * dy);
        let (side_x, side_y) = (ARROWHEAD_LENGTH / 2.0 * dy, ARROWHEAD_LENGTH / 2.0 * dx);
        self.line(points, paint);
        self.line(
            [(x, y), (base_x - side_x, base_y - side_y), (base_x + side_x, base_y + side_y), (x, y)],
            Paint::Foreground,
        );
    }

    /// Draws text that mdBook's search can find. See [`Shape::Label`].
    pub(super) fn label(&mut self, at: Point, anchor: Anchor, font: Font, text: impl Into<String>) {
        let text = text.into();
        let area = area_of_label(at, anchor, font, &text);
        self.extend_to((area.x + area.width, area.y + area.height));
        self.shapes.push(Shape::Label(at, anchor, font, text));
    }

    /// Keeps all of the drawing's text out of mdBook's search index.
    pub(super) fn unindex(&mut self) {
        for shape in &mut self.shapes {
            if let Shape::Label(at, anchor, font, text) = shape {
                *shape = Shape::UnindexedText(
                    area_of_label(*at, *anchor, *font, text),
                    *anchor,
                    *font,
                    std::mem::take(text),
                );
            }
        }
    }

    /// Makes all of the drawing's text ordinary text, which is the opposite of [`Self::unindex`].
    pub(crate) fn index(&mut self) {
        for shape in &mut self.shapes {
            if let Shape::UnindexedText(area, anchor, font, text) = shape {
                let point = (area.x + anchor.share_on_left() * area.width, area.y + area.height / 2.0);
                *shape = Shape::Label(point, *anchor, *font, std::mem::take(text));
            }
        }
    }

    /// Draws unindexed text that starts at `x` and is centred vertically on `y`. Returns the x coordinate where it
    /// ends.
    pub(super) fn text_at(&mut self, (x, y): Point, font: Font, text: impl Into<String>) -> f64 {
        let text = text.into();
        let width = font.width(&text);
        self.text_in(rect(x, y - 7.5, width, 15.0), Anchor::Start, font, text);
        x + width
    }

    /// Draws text that is kept out of mdBook's search index. See [`Shape::UnindexedText`].
    pub(super) fn text_in(&mut self, area: Rect, anchor: Anchor, font: Font, text: impl Into<String>) {
        self.extend_to((area.x + area.width, area.y + area.height));
        self.shapes.push(Shape::UnindexedText(area, anchor, font, text.into()));
    }
}
