//! A frame as a drawing. Each array is a row of cells; under it, each slice's header points at its window.

use std::collections::HashMap;

use super::{Column, columns, references, window, words};
use crate::language::{Language, say};
use crate::trace::{Array, ArrayState, Cell, Change, Frame, Reference, Refers, Residence};
use crate::views::drawing::{Anchor, Drawing, Face, Ink, Rect, rect};

const LEFT: f64 = 2.0;
const CELL_HEIGHT: f64 = 30.0;
const NARROWEST_CELL: f64 = 34.0;
const GAP_WIDTH: f64 = 22.0;
const LINE: f64 = 15.0;
const HEADER_HEIGHT: f64 = 36.0;
const WIDEST_NAME: f64 = 190.0;
const BAR_HEIGHT: f64 = 14.0;
/// From a header to the first cell.
const ARROW_ROOM: f64 = 22.0;

/// What all frames of a figure share, so that nothing shifts from one to the next.
pub(super) struct Measures {
    header_width: f64,
    /// By array.
    cell_widths: HashMap<usize, f64>,
}

fn was(cell: &Cell, language: Language) -> Option<String> {
    if let Change::Written(Some(old)) = &cell.change { Some(say!(language, memory.was, old)) } else { None }
}

fn title_width(reference: &Reference, language: Language) -> f64 {
    Face::Bold.width(&reference.name)
        + words::owner(reference, language).map_or(0.0, |owner| 6.0 + Face::Small.width(&owner))
}

impl Measures {
    pub(super) fn of(frames: &[Frame], language: Language) -> Self {
        let references = frames.iter().flat_map(|frame| &frame.variables);
        let headers = references.map(|reference| {
            title_width(reference, language)
                .min(WIDEST_NAME)
                .max(Face::Small.width(&words::contents(reference, language)))
        });
        let arrays = || frames.iter().flat_map(|frame| &frame.arrays);
        let names = arrays().map(|array| {
            Face::Bold.width(&words::name(array, language)).max(Face::Small.width(&words::ty(array))).min(WIDEST_NAME)
                - 12.0
        });
        let mut cell_widths = HashMap::new();
        for (array, cell) in arrays().flat_map(|array| array.cells.iter().map(move |cell| (array, cell))) {
            let texts = [
                Face::Bold.width(&cell.text) + 10.0,
                Face::Small.width(&cell.index.to_string()) + 6.0,
                was(cell, language).map_or(0.0, |was| Face::Small.width(&was) + 7.0),
            ];
            let width = cell_widths.entry(array.number).or_insert(NARROWEST_CELL);
            *width = texts.into_iter().fold(*width, f64::max);
        }
        Self { header_width: headers.chain(names).fold(0.0, f64::max) + 22.0, cell_widths }
    }

    fn cells_start(&self) -> f64 {
        LEFT + self.header_width + ARROW_ROOM
    }
}

struct Painter<'a> {
    drawing: Drawing,
    frame: &'a Frame,
    measures: &'a Measures,
    language: Language,
    y: f64,
}

pub(super) fn frame(frame: &Frame, measures: &Measures, language: Language) -> Drawing {
    let drawing = Drawing { description: words::description(frame, language), ..Drawing::default() };
    let mut painter = Painter { drawing, frame, measures, language, y: 2.0 };
    let rows: HashMap<_, _> = frame.arrays.iter().map(|array| (array.number, painter.array(array))).collect();
    for reference in references(frame, None) {
        let (middle, end) = (painter.header(reference), measures.cells_start());
        if reference.refers == Refers::Nil {
            painter.drawing.line([(LEFT + measures.header_width, middle), (end - 4.0, middle)], Ink::Rule);
            painter.drawing.line([(end - 4.0, middle - 7.0), (end - 4.0, middle + 7.0)], Ink::Rule);
        } else {
            painter.drawing.arrow(&[(LEFT + measures.header_width, middle), (end, middle)]);
        }
        painter.drawing.label(
            (end + 4.0, middle),
            Anchor::Start,
            Face::Normal,
            words::destination(reference, language),
        );
    }
    for copy in &frame.copies {
        // Each arrow goes round the right of all that it passes.
        let ((from, from_y), (to, to_y), lane) = (rows[&copy.from], rows[&copy.to], painter.drawing.width + 12.0);
        painter.drawing.arrow(&[(from + 3.0, from_y), (lane, from_y), (lane, to_y), (to + 3.0, to_y)]);
    }
    painter.drawing
}

impl Painter<'_> {
    /// Draws an array and its slices. Gives the middle of its row's right edge.
    fn array(&mut self, array: &Array) -> (f64, f64) {
        let (columns, start) = (columns(array), self.measures.cells_start());
        let mut edges = vec![start];
        for column in &columns {
            edges.push(
                edges[edges.len() - 1]
                    + if matches!(column, Column::Gap) { GAP_WIDTH } else { self.measures.cell_widths[&array.number] },
            );
        }
        let status = words::status(array, self.frame, self.language);
        if !status.is_empty() {
            self.drawing.datum(
                rect(LEFT, self.y, Face::Small.width(&status), LINE),
                Anchor::Start,
                Face::Small,
                status,
            );
            self.y += LINE + 2.0;
        }
        let (top, room) = (self.y + LINE, self.measures.header_width + ARROW_ROOM - 8.0);
        self.drawing.datum(
            rect(LEFT, top - 3.0, room, 18.0),
            Anchor::Start,
            Face::Bold,
            Face::Bold.fit(&words::name(array, self.language), room),
        );
        self.drawing.datum(
            rect(LEFT, top + 15.0, room, LINE),
            Anchor::Start,
            Face::Small,
            Face::Small.fit(&words::ty(array), room),
        );
        let slices: Vec<_> =
            references(self.frame, Some(array)).map(|reference| (reference, window(&columns, reference))).collect();
        let overwrites = array.cells.iter().any(|cell| was(cell, self.language).is_some());
        self.y = top + CELL_HEIGHT + if overwrites { LINE + 3.0 } else { 6.0 };
        let areas: Vec<_> =
            edges.windows(2).map(|edges| rect(edges[0], top, edges[1] - edges[0], CELL_HEIGHT)).collect();
        let bottom = self.y + slices.len() as f64 * (HEADER_HEIGHT + 4.0) - 4.0;
        // Written cells come last, so that their heavy outline lies on top.
        for written in [false, true] {
            for (at, (column, area)) in columns.iter().zip(&areas).enumerate() {
                match column {
                    Column::Cell(cell) if matches!(cell.change, Change::Written(_)) == written => {
                        let in_view = array.variable.is_some()
                            || slices.iter().any(|(_, [start, len, _])| (*start..*len).contains(&at));
                        if written && array.state != ArrayState::New && !slices.is_empty() {
                            self.drawing.boxed(
                                Rect { y: top + CELL_HEIGHT, height: bottom - top - CELL_HEIGHT, ..*area },
                                Ink::Wash,
                            );
                        }
                        self.cell(array, cell, *area, in_view);
                    }
                    Column::Gap if !written => self.drawing.datum(*area, Anchor::Middle, Face::Quiet, "…"),
                    _ => {}
                }
            }
        }
        let end = edges[edges.len() - 1];
        if array.residence == Residence::Stack {
            self.drawing
                .line([(start, top + CELL_HEIGHT + 3.0), (end, top + CELL_HEIGHT + 3.0)], Ink::Hollow(array.number));
        }
        slices
            .into_iter()
            .for_each(|(reference, window)| self.slice(reference, window.map(|column| edges[column]), array.number));
        self.y += 10.0;
        (end, top + CELL_HEIGHT / 2.0)
    }

    /// `in_view` is whether the cell lies within any slice's length.
    fn cell(&mut self, array: &Array, cell: &Cell, area: Rect, in_view: bool) {
        let (ink, face) = match cell.change {
            _ if array.state == ArrayState::Garbage => (Ink::DashedRule, Face::Quiet),
            Change::Written(_) => (Ink::Stressed(array.number), Face::Bold),
            _ if in_view => (Ink::Tinted(array.number), Face::Normal),
            _ => (Ink::Hollow(array.number), Face::Quiet),
        };
        self.drawing.boxed(area, ink);
        if cell.change == Change::Carried {
            corner(&mut self.drawing, area);
        }
        self.drawing.datum(
            Rect { y: area.y - LINE - 1.0, height: LINE, ..area },
            Anchor::Middle,
            Face::Small,
            cell.index.to_string(),
        );
        self.drawing.datum(area, Anchor::Middle, face, &cell.text);
        if let Some(was) = was(cell, self.language) {
            self.drawing.datum(
                Rect { y: area.y + area.height + 3.0, height: LINE, ..area },
                Anchor::Middle,
                Face::Small,
                was,
            );
        }
    }

    /// Draws a header's box. Gives the height of its middle.
    fn header(&mut self, reference: &Reference) -> f64 {
        let (area, room) =
            (rect(LEFT, self.y, self.measures.header_width, HEADER_HEIGHT), self.measures.header_width - 22.0);
        self.drawing.boxed(area, if reference.changed { Ink::Heavy } else { Ink::Rule });
        let name = Face::Bold.fit(&reference.name, room);
        let (x, used) = (LEFT + 8.0, Face::Bold.width(&name));
        self.drawing.datum(rect(x, area.y + 2.0, used, 17.0), Anchor::Start, Face::Bold, name);
        if let Some(owner) = words::owner(reference, self.language).filter(|_| room - used > 20.0) {
            self.drawing.datum(
                rect(x + used + 6.0, area.y + 3.0, room - used - 6.0, 16.0),
                Anchor::Start,
                Face::Small,
                Face::Small.fit(&owner, room - used - 6.0),
            );
        }
        self.drawing.datum(
            rect(x, area.y + 19.0, room, LINE),
            Anchor::Start,
            Face::Small,
            words::contents(reference, self.language),
        );
        let middle = area.y + HEADER_HEIGHT / 2.0;
        self.drawing.dot((area.x + area.width, middle), Ink::Mark);
        self.y += HEADER_HEIGHT + 4.0;
        middle
    }

    /// `edges` are where the slice starts, where its length ends and where its capacity ends.
    fn slice(&mut self, reference: &Reference, [start, len, cap]: [f64; 3], colour: usize) {
        let middle = self.header(reference);
        let from = (LEFT + self.measures.header_width, middle);
        if matches!(reference.refers, Refers::Element(..)) {
            return self.drawing.arrow(&[
                from,
                (start.midpoint(len), middle),
                (start.midpoint(len), middle - HEADER_HEIGHT / 2.0),
            ]);
        }
        self.drawing.arrow(&[from, (start - 1.0, middle)]);
        for (from, to, ink) in [(len, cap, Ink::Dashed(colour)), (start, len, Ink::Solid(colour))] {
            if to > from {
                self.drawing.boxed(rect(from, middle - BAR_HEIGHT / 2.0, to - from, BAR_HEIGHT), ink);
            }
        }
    }
}

/// The sign of a cell that came along in a move.
fn corner(drawing: &mut Drawing, Rect { x, y, .. }: Rect) {
    drawing.line([(x, y), (x + 8.0, y), (x, y + 8.0), (x, y)], Ink::Mark);
}

/// The signs that these frames use, each as a small drawing so that they can wrap.
pub(super) fn legend(frames: &[Frame], language: Language) -> Vec<Drawing> {
    let cells = || frames.iter().flat_map(|frame| &frame.arrays).flat_map(|array| &array.cells);
    let windows = || {
        frames
            .iter()
            .flat_map(|frame| &frame.variables)
            .filter_map(|reference| if let Refers::Window(.., header) = reference.refers { Some(header) } else { None })
    };
    let signs = [
        (windows().any(|header| header.len > 0), Ink::Solid(0), say!(language, memory_key.length)),
        (windows().any(|header| header.len < header.cap), Ink::Dashed(0), say!(language, memory_key.spare_capacity)),
        (
            cells().any(|cell| matches!(cell.change, Change::Written(_))),
            Ink::Stressed(0),
            say!(language, memory_key.cell_written),
        ),
        (cells().any(|cell| cell.change == Change::Carried), Ink::Tinted(0), say!(language, memory_key.copied_in_move)),
        (frames.iter().any(|frame| !frame.variables.is_empty()), Ink::Heavy, say!(language, memory_key.header_set)),
    ];
    let sign = |(_, ink, text): (bool, Ink, String)| {
        let (mut drawing, area) = (
            Drawing { description: say!(language, memory_key.description, text), ..Drawing::default() },
            rect(LEFT, 3.0, 22.0, BAR_HEIGHT),
        );
        drawing.boxed(area, ink);
        match ink {
            Ink::Tinted(_) => corner(&mut drawing, area),
            Ink::Heavy => drawing.dot((area.x + area.width, area.y + area.height / 2.0), Ink::Mark),
            _ => {}
        }
        drawing.datum(rect(32.0, 2.0, Face::Small.width(&text), 16.0), Anchor::Start, Face::Small, text);
        drawing
    };
    signs.into_iter().filter(|sign| sign.0).map(sign).collect()
}
