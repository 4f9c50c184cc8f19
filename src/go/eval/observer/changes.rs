//! Collects the writes, copies and growths that a statement has made, so that its frame can highlight them.

use rangemap::RangeSet;

use crate::go::eval::heap::{Change, Pointer, object_of};
use crate::trace::Event;

/// A frame remembers only this many of the latest copies, of the latest growths, and of the latest events. An earlier
/// copy gets no arrow, though the cells that it wrote are still highlighted.
const MOST_REMEMBERED: usize = 8;
/// The most copies for which [`Changes::is_brief`] holds.
const MOST_BRIEF_COPIES: usize = 5;
/// The most growths for which [`Changes::is_brief`] holds.
const MOST_BRIEF_GROWTHS: usize = 3;

/// A range of heap cells that was copied from one address to another.
#[derive(Clone, Copy)]
pub(super) struct CopiedCells {
    pub(super) to: Pointer,
    pub(super) from: Pointer,
    pub(super) cells: u64,
    /// Whether the cells were copied because their slice moved to a new array, and not by `copy` or an assignment.
    pub(super) moved: bool,
}

/// What has happened to memory over some stretch of the run.
#[derive(Default)]
pub(super) struct Changes {
    /// The addresses that were written to. Elements that a slice took along to a new array don't count as written.
    pub(super) written: RangeSet<Pointer>,
    pub(super) copies: Vec<CopiedCells>,
    /// The new and the old array of each of the latest growths.
    pub(super) growths: Vec<(Pointer, Pointer)>,
    /// The events that may get a note under the frame, each with a pointer into the array that it is about.
    pub(super) events: Vec<(Event, Pointer)>,
}

/// Appends `more` to `list`, and then drops all but the last [`MOST_REMEMBERED`] items.
fn keep_latest<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    list.extend(more);
    list.drain(..list.len().saturating_sub(MOST_REMEMBERED));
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
                keep_latest(&mut self.copies, [CopiedCells { to, from, cells, moved }]);
                if !moved {
                    self.written.insert(to..to + cells);
                }
            }
            Change::Grew(new, old) => keep_latest(&mut self.growths, [(new, old)]),
            Change::Event(event, array) => keep_latest(&mut self.events, [(event, array)]),
        }
    }

    /// Adds the `later` changes, which happened after all of these.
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

    /// Whether there were so few copies and growths that the frame can draw every intermediate array.
    pub(super) fn is_brief(&self) -> bool {
        self.copies.len() <= MOST_BRIEF_COPIES && self.growths.len() <= MOST_BRIEF_GROWTHS
    }

    /// Pointers into the arrays that a frame of these changes may draw, even if the program no longer refers to them.
    pub(super) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        let copied = self.copies.iter().flat_map(|copy| [copy.to, copy.from]);
        let grown = self.growths.iter().flat_map(|(new, old)| [*new, *old]);
        copied.chain(grown).chain(self.events.iter().map(|(_, array)| *array))
    }

    /// Drops the writes to objects that the collector has freed. `reached` tells, by object number, which survive.
    pub(super) fn forget_freed(&mut self, reached: &[bool]) {
        let written = std::mem::take(&mut self.written);
        self.written = written.into_iter().filter(|range| reached[object_of(range.start)]).collect();
    }
}
