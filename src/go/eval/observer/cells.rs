//! Picks the cells of an array that are worth drawing, and says what they hold.

use std::collections::BTreeSet;

use super::Changes;
use super::scene::{ArrayKey, Found, Scene};
use crate::go::eval::describe::Describer;
use crate::go::eval::heap::Pointer;
use crate::go::types::Type;
use crate::trace::{Array, ArrayState, Cell, Change};

/// An array of up to this many is drawn whole.
const SHORT: u64 = 10;
/// How many separate runs of written cells are sure to be drawn.
const MOST_RUNS: usize = 3;
const LONGEST_TEXT: usize = 24;

impl Scene<'_, '_> {
    pub(super) fn cells(
        &self,
        key: ArrayKey,
        found: &Found,
        changes: &Changes,
        before: Option<&Array>,
        state: ArrayState,
    ) -> Vec<Cell> {
        let stride = self.cx.types.cells(key.element) as u64;
        let whole = key.start..key.start + key.len * stride;
        let mut indexes: BTreeSet<u64> = (0..if key.len <= SHORT { key.len } else { 2 }).chain([key.len - 1]).collect();
        indexes.extend(found.landmarks.iter().filter(|index| **index < key.len));
        for run in changes.written.overlapping(&whole).take(MOST_RUNS) {
            indexes.extend(
                [run.start.max(whole.start), run.end.min(whole.end) - 1].map(|cell| (cell - key.start) / stride),
            );
        }
        // A gap of one cell takes as much room as the cell.
        let lone_gaps: Vec<_> =
            indexes.iter().filter(|index| indexes.contains(&(**index + 2))).map(|index| index + 1).collect();
        indexes.extend(lone_gaps);
        let cell = |index: u64| {
            let place = key.start + index * stride..key.start + (index + 1) * stride;
            let text = shortened(self.text(key.element, place.start));
            let change = if state == ArrayState::Garbage {
                Change::None
            } else if changes.written.overlaps(&place) {
                let old = before.and_then(|array| array.cells.iter().find(|cell| cell.index == index));
                Change::Written(old.map(|cell| cell.text.clone()).filter(|old| *old != text))
            } else if changes.carried.overlaps(&place) {
                Change::Carried
            } else {
                Change::None
            };
            Cell { index, text, change }
        };
        indexes.into_iter().map(cell).collect()
    }

    /// A slice that has its own header in the picture goes by its name.
    fn text(&self, ty: Type, address: Pointer) -> String {
        let is_drawn = self.cx.types.shape(ty).is_slice() && self.cx.heap.read(address, 1)[0] != 0;
        let describer = Describer { cx: self.cx, most_items: LONGEST_TEXT as u64 / 2, quotes_words: true };
        self.names.get(&(address, ty)).filter(|_| is_drawn).cloned().unwrap_or_else(|| describer.stored(ty, address, 0))
    }
}

fn shortened(text: String) -> String {
    if text.chars().count() <= LONGEST_TEXT {
        text
    } else {
        text.chars().take(LONGEST_TEXT - 1).chain(['…']).collect()
    }
}
