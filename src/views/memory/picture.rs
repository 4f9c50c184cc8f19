//! A frame as a drawing. Each array is a row of cells. Under it stand the headers that point into it, and each of their
//! fields reaches out to the right: `ptr` with an arrow to its cell, `len` and `cap` with a ruler.

use std::collections::BTreeMap;

use super::measures::{CELL_HEIGHT, GAPS, LANES, LEFT, LINE, Measures, arrows, groups, header_height};
use super::{Column, column_of, columns, references, window, words};
use crate::language::Language;
use crate::trace::{Array, ArrayState, Cell, Change, Copied, Frame, Reference, Refers};
use crate::views::drawing::{Anchor, Drawing, Face, Ink, Rect, rect};

const GAP_WIDTH: f64 = 22.0;
/// Between arrows that end in one cell.
const ARROW_PITCH: f64 = 9.0;

/// They are all as wide, so that they shrink alike. If arrays `stay` in place, they are as high too.
pub(super) fn frames(frames: &[Frame], stay: bool, language: Language) -> Vec<Drawing> {
    let measures = Measures::of(frames, stay, language);
    let mut drawings: Vec<_> = frames.iter().map(|frame| Painter::paint(frame, &measures, language)).collect();
    let (width, height) = drawings
        .iter()
        .fold((1.0, 1.0), |most: (f64, f64), drawing| (most.0.max(drawing.width), most.1.max(drawing.height)));
    for drawing in &mut drawings {
        (drawing.width, drawing.height) = (width, if stay { height } else { drawing.height.max(1.0) });
    }
    drawings
}

struct Painter<'a> {
    drawing: Drawing,
    frame: &'a Frame,
    measures: &'a Measures,
    language: Language,
    rows: BTreeMap<usize, Row<'a>>,
}

/// Where an array's cells are.
struct Row<'a> {
    columns: Vec<Column<'a>>,
    edges: Vec<f64>,
    top: f64,
    /// How many arrows of copies it has so far.
    arrows: f64,
}

impl<'a> Painter<'a> {
    fn paint(frame: &'a Frame, measures: &'a Measures, language: Language) -> Drawing {
        let drawing = Drawing { description: words::description(frame, language), ..Drawing::default() };
        let (mut painter, mut y) = (Self { drawing, frame, measures, language, rows: BTreeMap::new() }, 2.0);
        for array in groups(frame) {
            let top = measures.tops.get(&array.map(|array| array.number)).copied().unwrap_or(y);
            match array {
                Some(array) => painter.array(array, top),
                None => painter.loose(top),
            }
            y = top + measures.height(frame, array);
        }
        frame.copies.iter().for_each(|copy| painter.copy(copy));
        painter.drawing
    }

    fn array(&mut self, array: &'a Array, y: f64) {
        let (measures, language, columns) = (self.measures, self.language, columns(array));
        let mut edges = vec![measures.cells_start()];
        for column in &columns {
            edges.push(
                edges[edges.len() - 1]
                    + if matches!(column, Column::Gap) { GAP_WIDTH } else { measures.cell_widths[&array.element] },
            );
        }
        let (top, room) = (y + measures.above_cells(), edges[0] - LEFT - 3.0);
        let middle = y + LINE / 2.0 + if arrows(self.frame, array.number) > 0 { 0.0 } else { measures.lane };
        let end =
            self.drawing.datum_at((LEFT, middle), Face::Bold, Face::Bold.fit(&words::name(array, language), 200.0));
        self.drawing.datum_at((end + 8.0, middle), Face::Small, words::status(array, self.frame, true, language));
        let ty = Face::Small.fit(&words::ty(array), room);
        self.drawing.datum(rect(LEFT, top, room - 2.0, CELL_HEIGHT), Anchor::End, Face::Small, ty);

        let mut headers = Vec::new();
        let mut next = top + CELL_HEIGHT + GAPS[0];
        for reference in references(self.frame, Some(array)) {
            headers.push((reference, window(&columns, reference), next));
            next += header_height(reference) + GAPS[1];
        }
        // Written cells come last, so that their heavy outline lies on top.
        for written in [false, true] {
            for (at, column) in columns.iter().enumerate() {
                let area = rect(edges[at], top, edges[at + 1] - edges[at], CELL_HEIGHT);
                match column {
                    Column::Cell(cell) if matches!(cell.change, Change::Written(_)) == written => {
                        let seen_by =
                            headers.iter().filter(|(_, [start, len, _], _)| (*start..*len).contains(&at)).count();
                        if written
                            && array.state != ArrayState::New
                            && seen_by + usize::from(array.variable.is_some()) > 1
                        {
                            let below = top + CELL_HEIGHT;
                            self.drawing.boxed(Rect { y: below, height: next - GAPS[1] - below, ..area }, Ink::Wash);
                        }
                        self.cell(array, cell, area, array.variable.is_some() || seen_by > 0);
                    }
                    Column::Gap if !written => self.drawing.datum(area, Anchor::Middle, Face::Quiet, "…"),
                    _ => {}
                }
            }
        }
        for (at, (reference, [start, ..], y)) in headers.iter().enumerate() {
            let earlier = headers[..at].iter().filter(|(_, other, _)| other[0] == *start).count();
            let (from, x) = (
                self.header(reference, *y),
                (edges[*start] + ARROW_PITCH * (1 + earlier) as f64).min(edges[start + 1] - 4.0),
            );
            self.drawing.arrow(&[from, (x, from.1), (x, top + CELL_HEIGHT + 1.0)], Ink::Rule);
        }
        for (reference, [start, len, cap], y) in headers {
            let rulers = [(len, Ink::Measure(array.number)), (cap, Ink::Dashed(array.number))];
            for (line, ((field, value), (end, ink))) in
                words::fields(reference).into_iter().skip(1).zip(rulers).enumerate()
            {
                let (y, label) = (y + LINE * (line as f64 + 1.5), format!("{field} {}", value.unwrap_or_default()));
                ruler(&mut self.drawing, edges[start], edges[end], y, ink);
                let x = edges[end] + 4.0;
                self.drawing.boxed(rect(x, y - 6.0, Face::Small.width(&label), 12.0), Ink::Paper);
                self.drawing.datum_at((x, y), Face::Small, label);
            }
        }
        self.rows.insert(array.number, Row { columns, edges, top, arrows: 0.0 });
    }

    /// `in_view` is whether the cell lies within any slice's length.
    fn cell(&mut self, array: &Array, cell: &Cell, area: Rect, in_view: bool) {
        let (ink, face) = match cell.change {
            Change::Written(_) => (Ink::Stressed(array.number), Face::Bold),
            _ if matches!(array.state, ArrayState::Garbage | ArrayState::Temporary) => (Ink::DashedRule, Face::Quiet),
            _ if in_view => (Ink::Tinted(array.number), Face::Normal),
            _ => (Ink::Hollow(array.number), Face::Quiet),
        };
        self.drawing.boxed(area, ink);
        self.drawing.datum(
            Rect { y: area.y - LINE - 1.0, height: LINE, ..area },
            Anchor::Middle,
            Face::Small,
            cell.index.to_string(),
        );
        match words::gloss(cell, self.language) {
            Some(gloss) => {
                self.drawing.datum(Rect { y: area.y + 2.0, height: 16.0, ..area }, Anchor::Middle, face, &cell.text);
                self.drawing.datum(Rect { y: area.y + 18.0, height: 14.0, ..area }, Anchor::Middle, Face::Small, gloss);
            }
            None => self.drawing.datum(area, Anchor::Middle, face, &cell.text),
        }
    }

    /// Draws a header and its name. Gives the point where its pointer starts.
    fn header(&mut self, reference: &Reference, y: f64) -> (f64, f64) {
        let (&Measures { name_width, box_width, .. }, fields) = (self.measures, words::fields(reference));
        let (x, room) = (LEFT + name_width, name_width - 6.0);
        self.drawing.datum(
            rect(LEFT, y - 1.0, room, 17.0),
            Anchor::End,
            Face::Bold,
            Face::Bold.fit(&reference.name, room),
        );
        let scope = words::scope(reference, self.language);
        if !scope.is_empty() {
            self.drawing.datum(
                rect(LEFT, y + 16.0, room, 14.0),
                Anchor::End,
                Face::Small,
                Face::Small.fit(&scope, room),
            );
        }
        for (line, (field, value)) in fields.iter().enumerate() {
            let top = y + LINE * line as f64;
            if line > 0 {
                self.drawing.line([(x, top), (x + box_width, top)], Ink::Grid);
            }
            self.drawing.datum_at(
                (x + 4.0, top + LINE / 2.0),
                Face::Small,
                format!("{field} {}", value.map(|value| value.to_string()).unwrap_or_default()).trim_end(),
            );
        }
        self.drawing.boxed(
            rect(x, y, box_width, LINE * fields.len() as f64),
            if reference.changed { Ink::Heavy } else { Ink::Rule },
        );
        let start = (x + box_width - 10.0, y + LINE / 2.0);
        self.drawing.dot(start, Ink::Mark);
        start
    }

    /// The headers that lead to no array.
    fn loose(&mut self, mut y: f64) {
        let end = self.measures.cells_start() + 8.0;
        for reference in references(self.frame, None) {
            let from = self.header(reference, y + 2.0);
            if reference.refers == Refers::Nil {
                self.drawing.line([from, (end - 4.0, from.1)], Ink::Rule);
                self.drawing.line([(end - 4.0, from.1 - 6.0), (end - 4.0, from.1 + 6.0)], Ink::Rule);
            } else {
                self.drawing.arrow(&[from, (end, from.1)], Ink::Rule);
            }
            self.drawing.label(
                (end + 4.0, from.1),
                Anchor::Start,
                Face::Normal,
                words::destination(reference, self.language),
            );
            y += header_height(reference) + GAPS[1];
        }
    }

    /// Where `count` cells start and end, and the height of a bracket over them.
    fn extent(&self, (array, start): (usize, u64), count: u64) -> (f64, f64, f64) {
        let Row { columns, edges, top, .. } = &self.rows[&array];
        (
            edges[column_of(columns, start)] + 2.0,
            edges[column_of(columns, start + count - 1) + 1] - 2.0,
            top - LINE - 4.0,
        )
    }

    /// Gives its middle.
    fn bracket(&mut self, first: (usize, u64), count: u64) -> (f64, f64) {
        let (left, right, y) = self.extent(first, count);
        self.drawing.line([(left, y + 5.0), (left, y), (right, y), (right, y + 5.0)], Ink::Rule);
        (left.midpoint(right), y)
    }

    /// The arrow goes round the right of all that it passes.
    fn copy(&mut self, copy: &Copied) {
        let is_within = copy.from.0 == copy.to.0;
        let to = self.bracket(copy.to, copy.count);
        // Two brackets over one row would run together.
        let (left, right, y) = self.extent(copy.from, copy.count);
        let from = if is_within { (left.midpoint(right), y) } else { self.bracket(copy.from, copy.count) };
        let mut level = |array: usize, y: f64| {
            let arrows = &mut self.rows.get_mut(&array).expect("both ends are drawn").arrows;
            y - LANES[0] - LANES[1] * std::mem::replace(arrows, *arrows + 1.0)
        };
        let (back, out, lane) = (level(copy.to.0, to.1), level(copy.from.0, from.1), self.drawing.width + 6.0);
        if is_within {
            self.drawing.arrow(&[from, (from.0, back), (to.0, back), to], Ink::DashedRule);
        } else {
            self.drawing.arrow(&[from, (from.0, out), (lane, out), (lane, back), (to.0, back), to], Ink::DashedRule);
        }
    }
}

/// A line with a tick at each end, which nobody takes for a row of cells.
pub(super) fn ruler(drawing: &mut Drawing, left: f64, right: f64, y: f64, ink: Ink) {
    drawing.line([(left, y), (right, y)], ink);
    let ticks = if let Ink::Dashed(colour) = ink { Ink::Hollow(colour) } else { ink };
    [left, right].into_iter().for_each(|x| drawing.line([(x, y - 4.0), (x, y + 4.0)], ticks));
}
