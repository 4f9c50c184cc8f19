//! Draws a frame. Each array is a row of cells, and under it stand the headers that point into it. A header's `ptr` has
//! an arrow to its first cell, and its `len` and `cap` each have a ruler under the cells that they cover:
//!
//! ```text
//! array #1  on the heap
//!                 0   1   2   3
//!       [4]int  | 1 | 2 | 3 | 0 |
//! t | ptr •-----------^
//!   | len 2 |       |-------| len 2
//!   | cap 3 |       |- - - - - -| cap 3
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Column, Window, column_of, columns};
use super::layout::{
    CELL_HEIGHT, FIRST_LANE_HEIGHT, LANE_SPACING, LEFT_MARGIN, LINE_HEIGHT, Layout, SPACE_AFTER_NAME,
    SPACE_BETWEEN_HEADERS, SPACE_UNDER_CELLS, TOP_MARGIN, bands, copy_count, header_height,
};
use super::legend::Mark;
use super::{phrases, references};
use crate::language::Language;
use crate::trace::{Array, ArrayState, Cell, Change, Copied, Frame, Reference, Refers, Residence};
use crate::views::drawing::{Anchor, Drawing, Font, Paint, Point, Rect, rect};

/// The width of the ellipsis that stands for cells that are left out.
const GAP_WIDTH: f64 = 22.0;
/// The distance between two arrows that point at the same cell.
const ARROW_SPACING: f64 = 9.0;
const WIDEST_ARRAY_NAME: f64 = 200.0;

/// Draws each frame. All the drawings get the same width, so that a narrow page scales them by the same factor. With
/// `fixes_positions`, which is for a stepper, they also get the same height, and no array moves between them. The marks
/// that the drawings use are added to `marks`, for the legend.
pub(super) fn frames(
    frames: &[Frame],
    fixes_positions: bool,
    marks: &mut BTreeSet<Mark>,
    language: Language,
) -> Vec<Drawing> {
    let layout = Layout::of(frames, fixes_positions, language);
    let mut drawings: Vec<_> = frames.iter().map(|frame| Painter::paint(frame, &layout, marks, language)).collect();
    let width = drawings.iter().map(|drawing| drawing.width).fold(1.0, f64::max);
    let height = drawings.iter().map(|drawing| drawing.height).fold(1.0, f64::max);
    for drawing in &mut drawings {
        drawing.width = width;
        drawing.height = if fixes_positions { height } else { drawing.height.max(1.0) };
    }
    drawings
}

/// Draws one frame.
struct Painter<'a> {
    drawing: Drawing,
    frame: &'a Frame,
    layout: &'a Layout,
    marks: &'a mut BTreeSet<Mark>,
    language: Language,
    /// The row of each array that has been drawn, by the array's number. The copy arrows are drawn last, and need these.
    rows: BTreeMap<usize, Row<'a>>,
}

/// Where an array's cells are in the drawing.
struct Row<'a> {
    columns: Vec<Column<'a>>,
    /// The x coordinate of each column's left edge, followed by that of the last column's right edge.
    edges: Vec<f64>,
    top: f64,
    /// How many of the lanes above the row have been taken by copy arrows.
    used_lanes: f64,
}

/// A header that points into an array, and where it is drawn.
struct PlacedHeader<'a> {
    reference: &'a Reference,
    window: Window,
    top: f64,
}

impl<'a> Painter<'a> {
    fn paint(frame: &'a Frame, layout: &'a Layout, marks: &'a mut BTreeSet<Mark>, language: Language) -> Drawing {
        let drawing = Drawing { description: phrases::description(frame, language), ..Drawing::default() };
        let mut painter = Self { drawing, frame, layout, marks, language, rows: BTreeMap::new() };
        let mut next_top = TOP_MARGIN;
        for array in bands(frame) {
            let top = layout.fixed_tops.get(&array.map(|array| array.number)).copied().unwrap_or(next_top);
            match array {
                Some(array) => painter.draw_array(array, top),
                None => painter.draw_headers_without_array(top),
            }
            next_top = top + layout.band_height(frame, array);
        }
        for copy in &frame.copies {
            painter.draw_copy(copy);
        }
        painter.drawing
    }

    /// Draws an array's band: its title, its cells, and the headers that point into it.
    fn draw_array(&mut self, array: &'a Array, band_top: f64) {
        let columns = columns(array);
        let mut x = self.layout.cells_start();
        let mut edges = vec![x];
        for column in &columns {
            x += match column {
                Column::Cell(cell) => self.layout.cell_width(array, cell),
                Column::Gap => GAP_WIDTH,
            };
            edges.push(x);
        }
        let row = Row { columns, edges, top: band_top + self.layout.above_cells(), used_lanes: 0.0 };

        let mut headers = Vec::new();
        let mut top = row.top + CELL_HEIGHT + SPACE_UNDER_CELLS;
        for reference in references(self.frame, Some(array)) {
            headers.push(PlacedHeader { reference, window: Window::of(reference, &row.columns), top });
            top += header_height(reference) + SPACE_BETWEEN_HEADERS;
        }

        self.draw_title_and_type(array, &row, band_top);
        self.draw_cells(array, &row, &headers, top - SPACE_BETWEEN_HEADERS);
        self.draw_headers_and_arrows(&row, &headers);
        for header in &headers {
            self.draw_rulers(array, &row, header);
        }
        self.rows.insert(array.number, row);
    }

    fn draw_title_and_type(&mut self, array: &Array, row: &Row<'_>, band_top: f64) {
        // If the array has no copy arrows in this frame, its title moves down into their lanes, next to the cells.
        let unused_lanes = if copy_count(self.frame, array.number) > 0 { 0.0 } else { self.layout.lanes_height };
        let y = band_top + LINE_HEIGHT / 2.0 + unused_lanes;
        // Only the names of variables are bold.
        let font = if array.variable.is_some() { Font::Bold } else { Font::Normal };
        let name = phrases::array_name(array, self.language);
        let name_end = self.drawing.text_at((LEFT_MARGIN, y), font, font.fit(&name, WIDEST_ARRAY_NAME));
        let status = phrases::status(array, self.frame, true, self.language);
        let status_end = self.drawing.text_at((name_end + 8.0, y), Font::Small, &status);
        self.drawing.fact(name.clone(), "", line_between(LEFT_MARGIN, name_end, y), false);
        // That the model does not know where an array is on one release is no difference between the releases.
        if array.residence != Residence::Unknown {
            self.drawing.fact(format!("{name} status"), &status, line_between(name_end + 6.0, status_end, y), true);
        }

        let width = row.edges[0] - LEFT_MARGIN - 3.0;
        let ty = Font::Small.fit(&phrases::array_type(array), width);
        let right = LEFT_MARGIN + width;
        let area = line_between(right - Font::Small.width(&ty) - 2.0, right, row.top + CELL_HEIGHT / 2.0);
        self.drawing.fact(format!("{name} type"), &phrases::array_type(array), area, false);
        self.drawing.text_in(rect(LEFT_MARGIN, row.top, width - 2.0, CELL_HEIGHT), Anchor::End, Font::Small, ty);
    }

    /// `headers_bottom` is the y coordinate where the last of the `headers` ends.
    fn draw_cells(&mut self, array: &Array, row: &Row<'_>, headers: &[PlacedHeader<'_>], headers_bottom: f64) {
        // Written cells are drawn in a second pass, so that their heavy outline lies on top of their neighbours.
        for written in [false, true] {
            for (at, column) in row.columns.iter().enumerate() {
                let area = rect(row.edges[at], row.top, row.edges[at + 1] - row.edges[at], CELL_HEIGHT);
                match column {
                    Column::Cell(cell) if cell.is_written() == written => {
                        let slices = headers.iter().filter(|header| header.window.has_within_len(at)).count();
                        let names = slices + usize::from(array.variable.is_some());
                        // A write that shows through several names gets a shaded stripe down through their rulers.
                        if written && array.state != ArrayState::New && names > 1 {
                            let y = row.top + CELL_HEIGHT;
                            self.drawing.rectangle(Rect { y, height: headers_bottom - y, ..area }, Paint::Shade);
                            self.marks.insert(Mark::SharedWrite);
                        }
                        self.draw_cell(array, cell, area, names > 0);
                    }
                    Column::Gap if !written => {
                        self.drawing.text_in(area, Anchor::Middle, Font::Faint, "…");
                        self.marks.insert(Mark::Gap);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Draws a cell with its index above it. `is_in_use` tells whether the cell is within some slice's length, or is part
    /// of an array variable.
    fn draw_cell(&mut self, array: &Array, cell: &Cell, area: Rect, is_in_use: bool) {
        let (mark, paint, font) = match cell.change {
            Change::Written(_) => (Mark::WrittenCell, Paint::Highlighted(array.number), Font::Bold),
            _ if !array.state.is_alive() => (Mark::UnusedArray, Paint::DashedLine, Font::Faint),
            _ if is_in_use => (Mark::UsedCell, Paint::Tinted(array.number), Font::Normal),
            _ => (Mark::SpareCell, Paint::Hollow(array.number), Font::Faint),
        };
        self.drawing.rectangle(area, paint);
        let name = format!("{}[{}]", phrases::array_name(array, self.language), cell.index);
        self.drawing.fact(name, &cell.text, area.inside(), true);
        self.marks.insert(mark);
        self.marks.extend(Mark::of_text(cell));
        let above = Rect { y: area.y - LINE_HEIGHT - 1.0, height: LINE_HEIGHT, ..area };
        self.drawing.text_in(above, Anchor::Middle, Font::Small, cell.index.to_string());
        match phrases::second_line(cell, self.language) {
            Some(second_line) => {
                let upper = Rect { y: area.y + 2.0, height: 16.0, ..area };
                let lower = Rect { y: area.y + 18.0, height: 14.0, ..area };
                self.drawing.text_in(upper, Anchor::Middle, font, &cell.text);
                self.drawing.text_in(lower, Anchor::Middle, Font::Small, second_line);
            }
            None => self.drawing.text_in(area, Anchor::Middle, font, &cell.text),
        }
    }

    /// Draws each header, with an arrow that runs right and then up to its first cell.
    fn draw_headers_and_arrows(&mut self, row: &Row<'_>, headers: &[PlacedHeader<'_>]) {
        for (at, header) in headers.iter().enumerate() {
            let from = self.draw_header(header.reference, header.top);
            let column = header.window.start;
            let earlier_arrows = headers[..at].iter().filter(|other| other.window.start == column).count();
            let x = (row.edges[column] + ARROW_SPACING * (1 + earlier_arrows) as f64).min(row.edges[column + 1] - 4.0);
            self.drawing.arrow(&[from, (x, from.1), (x, row.top + CELL_HEIGHT + 1.0)], Paint::Line);
        }
    }

    /// Draws a solid ruler for a header's length and a dashed one for its capacity, if it has those fields.
    fn draw_rulers(&mut self, array: &Array, row: &Row<'_>, header: &PlacedHeader<'_>) {
        let Window { start, len_end, cap_end } = header.window;
        let rulers = [
            (len_end, Mark::Length, Paint::Ruler(array.number)),
            (cap_end, Mark::Capacity, Paint::Dashed(array.number)),
        ];
        let fields_after_pointer = phrases::header_fields(header.reference).into_iter().enumerate().skip(1);
        for ((line, (field, value)), (end, mark, paint)) in fields_after_pointer.zip(rulers) {
            let y = header.top + LINE_HEIGHT * (line as f64 + 0.5);
            draw_ruler(&mut self.drawing, row.edges[start], row.edges[end], y, paint);
            self.marks.insert(mark);
            let (x, label) = (row.edges[end] + 4.0, format!("{field} {}", value.unwrap_or_default()));
            self.drawing.rectangle(rect(x, y - 6.0, Font::Small.width(&label), 12.0), Paint::Background);
            self.drawing.text_at((x, y), Font::Small, label);
        }
    }

    /// Draws a header's box, with its name and scope to the left. Returns the point where its pointer's arrow starts.
    fn draw_header(&mut self, reference: &Reference, top: f64) -> Point {
        let Layout { name_width, header_width, .. } = *self.layout;
        let (x, text_width) = (LEFT_MARGIN + name_width, name_width - SPACE_AFTER_NAME);
        let name = Font::Bold.fit(&reference.name, text_width);
        self.drawing.text_in(rect(LEFT_MARGIN, top - 1.0, text_width, 17.0), Anchor::End, Font::Bold, name);
        let scope = phrases::scope(reference, self.language);
        if !scope.is_empty() {
            let scope = Font::Small.fit(&scope, text_width);
            self.drawing.text_in(rect(LEFT_MARGIN, top + 16.0, text_width, 14.0), Anchor::End, Font::Small, scope);
        }
        let fields = phrases::header_fields(reference);
        for (line, (field, value)) in fields.iter().enumerate() {
            let y = top + LINE_HEIGHT * line as f64;
            if line > 0 {
                self.drawing.line([(x, y), (x + header_width, y)], Paint::Grid);
            }
            let text = match value {
                Some(value) => format!("{field} {value}"),
                None => (*field).to_owned(),
            };
            let name = format!("{} {field}", phrases::name_with_scope(reference, self.language));
            let fact = if value.is_some() { &text } else { &phrases::target(reference, self.frame, self.language) };
            self.drawing.fact(name, fact, rect(x, y, header_width, LINE_HEIGHT), false);
            self.drawing.text_at((x + 4.0, y + LINE_HEIGHT / 2.0), Font::Small, text);
        }
        self.marks.insert(Mark::Header);
        self.marks.extend(reference.changed.then_some(Mark::ChangedHeader));
        let outline = if reference.changed { Paint::HeavyLine } else { Paint::Line };
        self.drawing.rectangle(rect(x, top, header_width, LINE_HEIGHT * fields.len() as f64), outline);
        let arrow_start = (x + header_width - 10.0, top + LINE_HEIGHT / 2.0);
        self.drawing.dot(arrow_start, Paint::Foreground);
        arrow_start
    }

    /// Draws the headers that point into no drawn array. Each has a few words on what it points to instead.
    fn draw_headers_without_array(&mut self, mut top: f64) {
        let end = self.layout.cells_start() + 8.0;
        for reference in references(self.frame, None) {
            let from @ (_, y) = self.draw_header(reference, top + 2.0);
            if reference.refers == Refers::Nil {
                draw_nil(&mut self.drawing, from, end - 4.0);
                self.marks.insert(Mark::Nil);
            } else {
                self.drawing.arrow(&[from, (end, y)], Paint::Line);
            }
            let destination = phrases::destination(reference, self.language);
            self.drawing.label((end + 4.0, y), Anchor::Start, Font::Normal, destination);
            top += header_height(reference) + SPACE_BETWEEN_HEADERS;
        }
    }

    /// The bracket over `count` cells of an array, from the index `start` on.
    fn bracket_over(&self, (array, start): (usize, u64), count: u64) -> Bracket {
        let Row { columns, edges, top, .. } = &self.rows[&array];
        Bracket {
            left: edges[column_of(columns, start)] + 2.0,
            right: edges[column_of(columns, start + count - 1) + 1] - 2.0,
            y: top - LINE_HEIGHT - 4.0,
        }
    }

    /// Takes the next free lane above a bracket of this array, and returns the lane's y coordinate.
    fn take_lane(&mut self, array: usize, bracket: Bracket) -> f64 {
        let row = self.rows.get_mut(&array).expect("both ends are drawn");
        let y = bracket.y - FIRST_LANE_HEIGHT - LANE_SPACING * row.used_lanes;
        row.used_lanes += 1.0;
        y
    }

    /// Draws a dashed arrow from the cells that a copy read to the cells that it wrote. An arrow between two arrays makes
    /// a detour to the right of everything that is drawn so far, so that it crosses no cells.
    fn draw_copy(&mut self, copy: &Copied) {
        let is_within_one_array = copy.from.0 == copy.to.0;
        let (source, destination) = (self.bracket_over(copy.from, copy.count), self.bracket_over(copy.to, copy.count));
        destination.draw(&mut self.drawing);
        // Within one array only the destination gets a bracket, because two brackets over one row would run together.
        if !is_within_one_array {
            source.draw(&mut self.drawing);
        }
        let destination_lane = self.take_lane(copy.to.0, destination);
        let source_lane = self.take_lane(copy.from.0, source);
        let (from, to) = (source.middle(), destination.middle());
        let mut points = vec![from];
        if is_within_one_array {
            points.push((from.0, destination_lane));
        } else {
            let right = self.drawing.width + 6.0;
            points.extend([(from.0, source_lane), (right, source_lane), (right, destination_lane)]);
        }
        points.extend([(to.0, destination_lane), to]);
        self.drawing.arrow(&points, Paint::DashedLine);
        self.marks.insert(Mark::Copy);
    }
}

/// The area of a line of text whose middle is at the height `y`.
fn line_between(left: f64, right: f64, y: f64) -> Rect {
    rect(left, y - LINE_HEIGHT / 2.0, right - left, LINE_HEIGHT)
}

/// A horizontal bracket above the cells that a copy reads or writes.
#[derive(Clone, Copy)]
struct Bracket {
    left: f64,
    right: f64,
    y: f64,
}

impl Bracket {
    fn middle(self) -> Point {
        (self.left.midpoint(self.right), self.y)
    }

    fn draw(self, drawing: &mut Drawing) {
        let Self { left, right, y } = self;
        drawing.line([(left, y + 5.0), (left, y), (right, y), (right, y + 5.0)], Paint::Line);
    }
}

/// Draws a nil pointer, which runs to the x coordinate `end` and has a crossbar there instead of an arrowhead.
pub(super) fn draw_nil(drawing: &mut Drawing, from @ (_, y): Point, end: f64) {
    drawing.line([from, (end, y)], Paint::Line);
    drawing.line([(end, y - 6.0), (end, y + 6.0)], Paint::Line);
}

/// Draws a horizontal line with a tick at each end. The ticks are solid even if the line is dashed.
pub(super) fn draw_ruler(drawing: &mut Drawing, left: f64, right: f64, y: f64, paint: Paint) {
    drawing.line([(left, y), (right, y)], paint);
    let tick_paint = if let Paint::Dashed(colour) = paint { Paint::Hollow(colour) } else { paint };
    for x in [left, right] {
        drawing.line([(x, y - 4.0), (x, y + 4.0)], tick_paint);
    }
}
