//! The write barrier, which lets other parts of the evaluator know about writes to the heap.
//!
//! Normally the barrier is off, and the fast path writes straight to an object's cells. Five things turn it on:
//!
//! | Who | Why | For which objects |
//! |---|---|---|
//! | The memory view and the stepper | To draw each [`Change`] | All |
//! | A program that converts an `unsafe.Pointer` | To refuse a write to a string's bytes | All |
//! | A range over a map that takes one order for all | To check its writes on the slow path | All |
//! | An inquiry | To undo its writes with a [`Journal`] | Those older than the inquiry |
//! | A long sort | To find out whether its comparison has side effects | Those older than the watch |
//!
//! All five come down to one number, `Heap::guarded_before`, so the fast path needs only one comparison with the
//! object's `birth`. This barrier has nothing to do with the one in Go's garbage collector.

use rustc_hash::FxHashMap;

use super::cells::PAGE_CELLS;
use super::{Cells, Fault, Heap, Object, PAGES_PER_WRITTEN_PAGE, Pointer, object_of};
use crate::go::eval::prices;
use crate::trace::{Event, Residence};

/// Something that has happened to memory, and that the memory view may draw.
pub(crate) enum Change {
    /// This many cells were written, from the pointer on.
    Wrote(Pointer, u64),
    Copied {
        to: Pointer,
        from: Pointer,
        cells: u64,
        /// Whether the copy takes a slice's elements to its new array, as opposed to being a plain `copy`.
        moved: bool,
    },
    /// A slice has gone to the first array from the second, by an `append` that the author wrote or by a move to the
    /// heap.
    Grew(Pointer, Pointer),
    /// Something that the picture's caption mentions, with a pointer into the array that it is about.
    Event(Event, Pointer),
}

impl Change {
    /// Whether a slice has got more capacity or another array.
    pub(crate) fn is_growth(&self) -> bool {
        matches!(self, Self::Copied { moved: true, .. } | Self::Event(Event::GrownInBuffer, _))
    }
}

/// Saves objects before they are first written to, so that the writes of an inquiry can be undone.
pub(super) struct Journal {
    /// The heap's count of allocations when the journal started. Younger objects need no saving.
    births: u64,
    /// The original state of each older object that has been written to, by its number.
    saved: FxHashMap<usize, Object>,
    /// The memory view's list of changes, which is set aside so that the view sees none of the inquiry's writes.
    changes: Option<Vec<Change>>,
}

impl Heap {
    /// Works out which objects need the barrier: all of them, or only those older than the journal or the watch.
    pub(super) fn update_write_barrier(&mut self) {
        let journalled = self.journal.as_ref().map_or(0, |journal| journal.births);
        self.guarded_before = if self.changes.is_some() || self.is_unsafe || self.guards_all_writes {
            u64::MAX
        } else {
            self.watched_before.max(journalled)
        };
    }

    /// Sets whether every write must take the slow path, so that a range over a map can check it.
    pub(crate) fn guard_all_writes(&mut self, guards_all_writes: bool) {
        self.guards_all_writes = guards_all_writes;
        self.update_write_barrier();
    }

    /// Changes an object through the write barrier, which notes the write for whoever has asked to know of it.
    pub(crate) fn write<T>(&mut self, pointer: Pointer, write: impl FnOnce(&mut Object) -> T) -> T {
        let (number, object) = (object_of(pointer), &self.objects[object_of(pointer)]);
        // Two kinds of write would change a string: one through `unsafe`, and one by an inquiry to a `[]byte(s)` that
        // the compiler did not copy because the program itself never writes to it.
        if object.is_text && self.is_unsafe || self.journal.is_some() && object.residence == Residence::Borrowed {
            self.fail(Fault::WriteToString);
        }
        self.writes += 1;
        self.saw_watched_write |= object.birth < self.watched_before;
        if let Some(journal) = self
            .journal
            .as_mut()
            .filter(|journal| object.birth < journal.births && !journal.saved.contains_key(&number))
        {
            journal.saved.insert(number, object.clone());
            self.bytes += object.cells.bytes();
            self.owe(prices::fresh(object.cells.bytes()));
        }
        let written = self.resize_object(number, write);
        // Two more pages are allowed, so that even the smallest sparse array can have both ends written and stay
        // sparse.
        if let Cells::Sparse(sparse) = &self.objects[number].cells
            && sparse.pages.len() > 2 + sparse.len / PAGE_CELLS / PAGES_PER_WRITTEN_PAGE
        {
            self.make_dense(number);
        }
        written
    }

    /// Starts to save each existing object before its first write, until [`Self::undo_journal`] is called.
    pub(crate) fn start_journal(&mut self) {
        self.journal = Some(Journal { births: self.births, saved: FxHashMap::default(), changes: self.changes.take() });
        self.update_write_barrier();
    }

    /// Undoes all writes to the objects that existed when the journal started. Returns whether any write was to a
    /// `[]byte(s)` that shares the bytes of its string.
    pub(crate) fn undo_journal(&mut self) -> bool {
        let Journal { saved, changes, .. } = self.journal.take().expect("it was started");
        let has_written_text = saved.values().any(|old| old.residence == Residence::Borrowed);
        for (number, old) in saved {
            self.bytes -= old.cells.bytes();
            self.resize_object(number, |object| *object = old);
        }
        self.changes = changes;
        self.update_write_barrier();
        has_written_text
    }

    /// Returns the changes since the last call. The list is empty if no view observes memory.
    pub(crate) fn take_changes(&mut self) -> Vec<Change> {
        self.changes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Runs `write` without reporting its changes to the memory view.
    pub(crate) fn unobserved(&mut self, write: impl FnOnce(&mut Self)) {
        let changes = self.changes.take();
        write(self);
        self.changes = changes;
    }

    /// Starts to look out for writes to the objects that exist now, which shows whether a sort's comparison has side
    /// effects. Watches can nest, so this returns the state of the enclosing watch for [`Self::stop_watching`] to
    /// restore.
    pub(crate) fn start_watching(&mut self) -> (u64, bool) {
        let outer =
            (std::mem::replace(&mut self.watched_before, self.births), std::mem::take(&mut self.saw_watched_write));
        self.update_write_barrier();
        outer
    }

    /// Ends the innermost watch, and returns whether an object older than that watch was written to.
    pub(crate) fn stop_watching(&mut self, (outer, outer_saw_write): (u64, bool)) -> bool {
        let saw_watched_write = self.saw_watched_write;
        (self.watched_before, self.saw_watched_write) = (outer, outer_saw_write || saw_watched_write);
        self.update_write_barrier();
        saw_watched_write
    }

    /// Reports a change to the memory view. `change` is not called if no view observes memory.
    pub(crate) fn note(&mut self, change: impl FnOnce() -> Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change());
        }
    }

    pub(crate) fn writes(&self) -> u64 {
        self.writes
    }
}
