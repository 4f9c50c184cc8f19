//! What a statement has done to memory.

use rangemap::RangeSet;

use crate::go::eval::heap::{Change, Pointer, object_of};
use crate::trace::Event;

/// Of more copies than this in one frame, the earlier show only by the cells that they wrote.
const MOST_COPIES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) to: Pointer,
    pub(super) from: Pointer,
    pub(super) cells: u64,
    /// Whether a slice moved.
    pub(super) moved: bool,
}

#[derive(Default)]
pub(super) struct Changes {
    pub(super) written: RangeSet<Pointer>,
    pub(super) copies: Vec<Transfer>,
    /// The new and the old array of the last few appends that grew.
    pub(super) growths: Vec<(Pointer, Pointer)>,
    /// Each with a pointer into the array that it is about.
    pub(super) events: Vec<(Event, Pointer)>,
}

fn keep_latest<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    list.extend(more);
    list.drain(..list.len().saturating_sub(MOST_COPIES));
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.written.is_empty() && self.copies.is_empty() && self.growths.is_empty() && self.events.is_empty()
    }

    pub(super) fn add(&mut self, change: &Change) {
        match *change {
            Change::Wrote(_, 0) | Change::Copied { cells: 0, .. } => {}
            Change::Wrote(to, cells) => self.written.insert(to..to + cells),
            Change::Copied { to, from, cells, moved } => {
                keep_latest(&mut self.copies, [Transfer { to, from, cells, moved }]);
                if !moved {
                    self.written.insert(to..to + cells);
                }
            }
            Change::Grew(new, old) => keep_latest(&mut self.growths, [(new, old)]),
            Change::Event(event, array) => keep_latest(&mut self.events, [(event, array)]),
        }
    }

    /// Adds what has happened after these changes.
    pub(super) fn append(&mut self, mut later: Self) {
        // Adding the smaller set to the larger keeps a deep recursion from copying the same ranges at every level.
        if self.written.len() < later.written.len() {
            std::mem::swap(&mut self.written, &mut later.written);
        }
        self.written.extend(later.written);
        keep_latest(&mut self.copies, later.copies);
        keep_latest(&mut self.growths, later.growths);
        keep_latest(&mut self.events, later.events);
    }

    /// Whether so little has happened that each array on the way is worth drawing.
    pub(super) fn is_brief(&self) -> bool {
        self.copies.len() < MOST_COPIES - 2 && self.growths.len() <= 3
    }

    /// The arrays that a frame of these changes may draw, even if nothing leads to them any more.
    pub(super) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        let copied = self.copies.iter().flat_map(|copy| [copy.to, copy.from]);
        let grown = self.growths.iter().flat_map(|(new, old)| [*new, *old]);
        copied.chain(grown).chain(self.events.iter().map(|(_, array)| *array))
    }

    pub(super) fn forget_freed(&mut self, reached: &[bool]) {
        let written = std::mem::take(&mut self.written);
        self.written = written.into_iter().filter(|range| reached[object_of(range.start)]).collect();
    }
}
