//! What has happened to memory since the last frame.

use rangemap::RangeSet;

use crate::go::eval::heap::{Change, Pointer};
use crate::trace::Event;

/// Of more copies than this between two frames, the earlier show only by the cells that they wrote.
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
    /// What was written in turns of a loop that have no frame.
    pub(super) unseen: RangeSet<Pointer>,
    pub(super) copies: Vec<Transfer>,
    /// The new and the old array of the last few appends that grew.
    pub(super) growths: Vec<(Pointer, Pointer)>,
    pub(super) events: Vec<Event>,
}

fn keep_latest<T>(list: &mut Vec<T>, item: T) {
    list.drain(..usize::from(list.len() == MOST_COPIES));
    list.push(item);
}

impl Changes {
    pub(super) fn add(&mut self, change: &Change) {
        match *change {
            Change::Wrote(_, 0) | Change::Copied { cells: 0, .. } => {}
            Change::Wrote(to, cells) => self.written.insert(to..to + cells),
            Change::Copied { to, from, cells, moved } => {
                keep_latest(&mut self.copies, Transfer { to, from, cells, moved });
                self.written.extend((!moved).then_some(to..to + cells));
            }
            Change::Grew(new, old) => keep_latest(&mut self.growths, (new, old)),
            Change::Event(event) => keep_latest(&mut self.events, event),
        }
    }

    /// What has happened so far is not the next frame's doing.
    pub(super) fn pass_over(&mut self) {
        let Self { written, mut unseen, .. } = std::mem::take(self);
        unseen.extend(written);
        self.unseen = unseen;
    }

    /// Whether so little has happened that each array on the way is worth drawing.
    pub(super) fn is_brief(&self) -> bool {
        self.copies.len() < MOST_COPIES - 2 && self.growths.len() <= 3
    }
}
