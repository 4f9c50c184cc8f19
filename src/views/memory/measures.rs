//! What all frames of a figure share, so that nothing shifts from one to the next.

use std::collections::{BTreeMap, BTreeSet};

use super::{references, words};
use crate::language::Language;
use crate::trace::{Array, Frame, Reference};
use crate::views::drawing::Face;

pub(super) const LEFT: f64 = 2.0;
pub(super) const LINE: f64 = 15.0;
pub(super) const CELL_HEIGHT: f64 = 34.0;
/// Between the cells and the first header, between two headers, and after the last.
pub(super) const GAPS: [f64; 3] = [8.0, 6.0, 14.0];
const NARROWEST_CELL: f64 = 28.0;
const WIDEST_NAME: f64 = 150.0;
/// From a header to the first cell.
const ARROW_ROOM: f64 = 12.0;
/// Above the indexes: room for the head of an arrow of a copy, and then for each that comes or goes.
pub(super) const LANES: [f64; 2] = [10.0, 5.0];

/// An array with its headers, by the array's number, or the headers that lead to none.
pub(super) type Group = Option<usize>;

pub(super) struct Measures {
    pub(super) name_width: f64,
    pub(super) box_width: f64,
    /// By the type of the elements, so that equal lengths look equal.
    pub(super) cell_widths: BTreeMap<String, f64>,
    pub(super) lane: f64,
    /// Where each group starts, if it stays there in all frames.
    pub(super) tops: BTreeMap<Group, f64>,
}

pub(super) fn groups(frame: &Frame) -> impl Iterator<Item = Option<&Array>> {
    frame.arrays.iter().map(Some).chain(references(frame, None).next().map(|_| None))
}

/// Of copies, to or from the array with this number.
pub(super) fn arrows(frame: &Frame, array: usize) -> usize {
    frame.copies.iter().filter(|copy| [copy.from.0, copy.to.0].contains(&array)).count()
}

/// A pointer has one field, but its name and scope take two lines.
pub(super) fn header_height(reference: &Reference) -> f64 {
    LINE * words::fields(reference).len().max(2) as f64
}

impl Measures {
    pub(super) fn of(frames: &[Frame], stay: bool, language: Language) -> Self {
        let references = || frames.iter().flat_map(|frame| &frame.variables);
        let arrays = || frames.iter().flat_map(|frame| &frame.arrays);
        let name = |reference: &Reference| {
            Face::Bold.width(&reference.name).max(Face::Small.width(&words::scope(reference, language)))
        };
        let fields = references().flat_map(words::fields).filter_map(|(_, value)| value);
        let box_width = fields.map(|value| Face::Small.width(&format!("cap {value}")) + 10.0).fold(46.0, f64::max);
        let titles = arrays().map(|array| Face::Small.width(&words::ty(array)) - box_width - ARROW_ROOM);
        let name_width = references().map(name).chain(titles).fold(0.0, f64::max).min(WIDEST_NAME) + 6.0;
        let mut cell_widths = BTreeMap::new();
        for (array, cell) in arrays().flat_map(|array| array.cells.iter().map(move |cell| (array, cell))) {
            let texts = [
                Face::Bold.width(&cell.text) + 8.0,
                Face::Small.width(&cell.index.to_string()) + 6.0,
                words::gloss(cell, language).map_or(0.0, |gloss| Face::Small.width(&gloss) + 6.0),
            ];
            let width = cell_widths.entry(array.element.clone()).or_insert(NARROWEST_CELL);
            *width = texts.into_iter().fold(*width, f64::max);
        }
        let most_arrows = frames
            .iter()
            .flat_map(|frame| frame.arrays.iter().map(|array| arrows(frame, array.number)))
            .max()
            .unwrap_or(0);
        let lane = if most_arrows > 0 { LANES[0] + LANES[1] * most_arrows as f64 } else { 0.0 };
        let mut measures = Self { name_width, box_width, cell_widths, lane, tops: BTreeMap::new() };
        if stay {
            measures.settle(frames);
        }
        measures
    }

    pub(super) fn cells_start(&self) -> f64 {
        LEFT + self.name_width + self.box_width + ARROW_ROOM
    }

    /// From the top of an array's group to its cells: the title, the lane and the indexes.
    pub(super) fn above_cells(&self) -> f64 {
        2.0 * LINE + self.lane + 3.0
    }

    pub(super) fn height(&self, frame: &Frame, array: Option<&Array>) -> f64 {
        let headers: f64 = references(frame, array).map(|reference| header_height(reference) + GAPS[1]).sum();
        array.map_or(0.0, |_| self.above_cells() + CELL_HEIGHT + GAPS[0]) + headers + GAPS[2] - GAPS[1]
    }

    /// Gives each group the highest place that is free in all its frames.
    fn settle(&mut self, frames: &[Frame]) {
        let mut lives = indexmap::IndexMap::<Group, (BTreeSet<usize>, f64)>::new();
        for (at, frame) in frames.iter().enumerate() {
            for array in groups(frame) {
                let (life, height) = lives.entry(array.map(|array| array.number)).or_default();
                life.insert(at);
                *height = height.max(self.height(frame, array));
            }
        }
        for (group, (life, height)) in &lives {
            let beside = self.tops.iter().filter(|(other, _)| !lives[*other].0.is_disjoint(life));
            let mut taken: Vec<_> = beside.map(|(other, top)| (*top, top + lives[other].1)).collect();
            taken.sort_by(|a, b| a.0.total_cmp(&b.0));
            let top = taken
                .into_iter()
                .fold(2.0, |top: f64, (start, end)| if top + height <= start { top } else { top.max(end) });
            self.tops.insert(*group, top);
        }
    }
}
