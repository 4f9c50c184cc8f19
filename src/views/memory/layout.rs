//! The sizes and positions that all pictures of a figure share, so that nothing shifts from one picture to the next.
//!
//! A picture is a stack of bands. Each array has a band, which also holds the headers that point into it. One more band
//! holds the headers that point into no array, such as nil slices. All lengths are in pixels.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::{phrases, references};
use crate::language::Language;
use crate::trace::{Array, Cell, Frame, Reference};
use crate::views::drawing::Font;

pub(super) const LEFT_MARGIN: f64 = 2.0;
pub(super) const TOP_MARGIN: f64 = 2.0;
pub(super) const LINE_HEIGHT: f64 = 15.0;
pub(super) const CELL_HEIGHT: f64 = 34.0;
pub(super) const SPACE_UNDER_CELLS: f64 = 8.0;
pub(super) const SPACE_BETWEEN_HEADERS: f64 = 6.0;
pub(super) const SPACE_AFTER_NAME: f64 = 6.0;
const SPACE_BETWEEN_BANDS: f64 = 14.0;
/// The horizontal space between the headers' boxes and an array's first cell.
const SPACE_BEFORE_CELLS: f64 = 12.0;
const NARROWEST_CELL: f64 = 28.0;
const NARROWEST_HEADER: f64 = 46.0;
const WIDEST_NAME: f64 = 150.0;
/// The arrows that show copies run horizontally above an array's indexes, each in a lane of its own. The lowest lane is
/// this high, which leaves space for an arrowhead.
pub(super) const FIRST_LANE_HEIGHT: f64 = 10.0;
/// The distance from one lane of copy arrows to the next.
pub(super) const LANE_SPACING: f64 = 5.0;

/// Identifies a band across frames. It is the array's number, or `None` for the band of headers without an array.
type BandId = Option<usize>;

pub(super) struct Layout {
    /// The width of the leftmost column, which has the variables' names.
    pub(super) name_width: f64,
    /// The width of a header's box.
    pub(super) header_width: f64,
    /// The width that the cells of each element type need for their values.
    cell_widths: BTreeMap<String, f64>,
    /// The height that every array's band reserves for copy arrows.
    pub(super) lanes_height: f64,
    /// The y coordinate of each band, if bands keep their positions from frame to frame. Otherwise the map is empty.
    pub(super) fixed_tops: BTreeMap<BandId, f64>,
}

/// The bands of a frame from top to bottom, each given by its array. The band of headers without an array is `None`.
pub(super) fn bands(frame: &Frame) -> impl Iterator<Item = Option<&Array>> {
    let has_headers_without_array = references(frame, None).next().is_some();
    frame.arrays.iter().map(Some).chain(has_headers_without_array.then_some(None))
}

/// How many of the frame's copies read from or write to the array with this number.
pub(super) fn copy_count(frame: &Frame, array: usize) -> usize {
    frame.copies.iter().filter(|copy| [copy.from.0, copy.to.0].contains(&array)).count()
}

/// A header takes one line for each field. A pointer has only one field, but takes two lines for its name and scope.
pub(super) fn header_height(reference: &Reference) -> f64 {
    LINE_HEIGHT * phrases::header_fields(reference).len().max(2) as f64
}

impl Layout {
    /// Measures all the `frames`. With `fixes_positions`, each band stays at the same height in every frame.
    pub(super) fn of(frames: &[Frame], fixes_positions: bool, language: Language) -> Self {
        let references = || frames.iter().flat_map(|frame| &frame.variables);
        let arrays = || frames.iter().flat_map(|frame| &frame.arrays);

        let numbers = references().flat_map(phrases::header_fields).filter_map(|(_, number)| number);
        let header_width =
            numbers.map(|number| Font::Small.width(&format!("cap {number}")) + 10.0).fold(NARROWEST_HEADER, f64::max);

        let names = references().map(|reference| {
            Font::Bold.width(&reference.name).max(Font::Small.width(&phrases::scope(reference, language)))
        });
        // An array's type stands to the left of its cells. It spans the columns of both the names and the headers.
        let types =
            arrays().map(|array| Font::Small.width(&phrases::array_type(array)) - header_width - SPACE_BEFORE_CELLS);
        let name_width = names.chain(types).fold(0.0, f64::max).min(WIDEST_NAME) + SPACE_AFTER_NAME;

        let mut cell_widths = BTreeMap::new();
        for array in arrays() {
            for cell in &array.cells {
                let text_widths = [
                    Font::Bold.width(&cell.text) + 8.0,
                    phrases::second_line(cell, language).map_or(0.0, |line| Font::Small.width(&line) + 6.0),
                ];
                let width = cell_widths.entry(array.element.clone()).or_insert(NARROWEST_CELL);
                *width = text_widths.into_iter().fold(*width, f64::max);
            }
        }

        let copy_counts =
            frames.iter().flat_map(|frame| frame.arrays.iter().map(|array| copy_count(frame, array.number)));
        let lanes = copy_counts.max().unwrap_or(0);
        let lanes_height = if lanes > 0 { FIRST_LANE_HEIGHT + LANE_SPACING * lanes as f64 } else { 0.0 };

        let mut layout = Self { name_width, header_width, cell_widths, lanes_height, fixed_tops: BTreeMap::new() };
        if fixes_positions {
            layout.fix_positions(frames);
        }
        layout
    }

    /// The width of one of the array's cells. The cells of one element type are equally wide, except that a long index
    /// widens the cell under it.
    pub(super) fn cell_width(&self, array: &Array, cell: &Cell) -> f64 {
        self.cell_widths[&array.element].max(Font::Small.width(&cell.index.to_string()) + 6.0)
    }

    /// The x coordinate of every array's first cell.
    pub(super) fn cells_start(&self) -> f64 {
        LEFT_MARGIN + self.name_width + self.header_width + SPACE_BEFORE_CELLS
    }

    /// The distance from the top of an array's band to its cells. It holds the title, the copy arrows and the indexes.
    pub(super) fn above_cells(&self) -> f64 {
        2.0 * LINE_HEIGHT + self.lanes_height + 3.0
    }

    /// The height of the band of `array` in one frame, including the space under the band.
    pub(super) fn band_height(&self, frame: &Frame, array: Option<&Array>) -> f64 {
        let cells = if array.is_some() { self.above_cells() + CELL_HEIGHT + SPACE_UNDER_CELLS } else { 0.0 };
        let headers: f64 =
            references(frame, array).map(|reference| header_height(reference) + SPACE_BETWEEN_HEADERS).sum();
        cells + headers + SPACE_BETWEEN_BANDS - SPACE_BETWEEN_HEADERS
    }

    /// Gives each band, in order of appearance, the topmost position that is free in all the frames that show the band.
    /// Two bands that never appear together can get the same position.
    fn fix_positions(&mut self, frames: &[Frame]) {
        #[derive(Default)]
        struct Band {
            frames: BTreeSet<usize>,
            greatest_height: f64,
        }
        let mut all_bands = IndexMap::<BandId, Band>::new();
        for (at, frame) in frames.iter().enumerate() {
            for array in bands(frame) {
                let band = all_bands.entry(array.map(|array| array.number)).or_default();
                band.frames.insert(at);
                band.greatest_height = band.greatest_height.max(self.band_height(frame, array));
            }
        }
        for (id, band) in &all_bands {
            let placed = self.fixed_tops.iter().map(|(other, top)| (&all_bands[other], *top));
            let shown_together = placed.filter(|(other, _)| !other.frames.is_disjoint(&band.frames));
            let mut taken = Vec::from_iter(shown_together.map(|(other, top)| top..top + other.greatest_height));
            taken.sort_by(|a, b| a.start.total_cmp(&b.start));
            let mut top = TOP_MARGIN;
            for range in taken {
                if top + band.greatest_height > range.start {
                    top = top.max(range.end);
                }
            }
            self.fixed_tops.insert(*id, top);
        }
    }
}
