//! Faults, which are accesses to memory whose contents in real Go the model can't know.
//!
//! Loads and stores return no `Result`, to keep them fast. A faulty access only notes the fault, and charges so many
//! steps that the fuel runs out. The check of the limits that follows then finds the fault and refuses the program.

use std::ops::Range;

use super::cells::Shuffled;
use super::{Cells, Heap, Pointer, Role, object_of, offset_of};
use crate::diagnostic::Span;

/// The charge for a fault. It is far more than the fuel ever holds, so the next payment has to check the limits.
pub(crate) const STEPS_TO_FORCE_CHECK: u64 = 1 << 40;

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    /// An access outside the object, which `unsafe` makes possible, or to an array that was revoked.
    OutOfBounds,
    /// A use of an array that the memory view has drawn as garbage. This arises only when that view is being verified.
    Garbage,
    /// A write to the bytes of a string.
    WriteToString,
    /// An access to an array that is in the order of the range over a map at this span.
    Shuffled(Span),
}

impl Heap {
    /// Notes a fault, unless an earlier one is still waiting to be reported.
    #[cold]
    pub(super) fn fail(&self, fault: Fault) {
        if self.fault.get().is_none() {
            self.fault.set(Some(fault));
            self.owe(STEPS_TO_FORCE_CHECK);
        }
    }

    pub(crate) fn take_fault(&self) -> Option<Fault> {
        self.fault.take()
    }

    /// Whether this many cells from `start` on can be accessed. If they can't, this also notes a fault.
    #[inline]
    pub(super) fn check_bounds(&self, start: Pointer, cells: u64) -> bool {
        let own = &self.object(start).cells;
        let is_inside = (offset_of(start) as u64).saturating_add(cells) <= own.len() as u64;
        if !is_inside {
            self.fail(match own {
                Cells::Shuffled(shuffled) => Fault::Shuffled(shuffled.span),
                _ if self.object(start).role == Role::Garbage => Fault::Garbage,
                _ => Fault::OutOfBounds,
            });
        }
        is_inside
    }

    /// Revokes an array that the memory view has drawn as garbage. A later use of the array shows that the view was
    /// wrong.
    pub(crate) fn revoke_garbage(&mut self, array: Pointer) {
        self.set_role(array, Role::Garbage);
        self.revoke(array);
    }

    /// Empties an array, so that any later use of it is a fault.
    pub(crate) fn revoke(&mut self, array: Pointer) {
        self.resize_object(object_of(array), |object| object.cells = Cells::Bytes(Vec::new()));
    }

    /// Marks the array's cells in `range` as being in the order of the range over a map at `span`. Until
    /// [`Self::unshuffle`] removes the mark, every access to the array is a fault, even outside `range`.
    pub(crate) fn shuffle(&mut self, array: Pointer, (range, span): (Range<usize>, Span)) {
        self.write(array, |object| {
            object.cells = Cells::Shuffled(Box::new(Shuffled { cells: std::mem::take(&mut object.cells), range, span }))
        });
    }

    pub(crate) fn is_shuffled(&self, array: Pointer) -> bool {
        matches!(self.object(array).cells, Cells::Shuffled(_))
    }

    /// Makes a shuffled array accessible again, provided that all its shuffled cells are among the `cells` cells from
    /// `start` on. Returns the mark that was removed, in the form that [`Self::shuffle`] takes.
    pub(crate) fn unshuffle(&mut self, start: Pointer, cells: u64) -> Option<(Range<usize>, Span)> {
        let Cells::Shuffled(shuffled) = &self.object(start).cells else { return None };
        let (range, span) = (shuffled.range.clone(), shuffled.span);
        if range.start < offset_of(start) || range.end as u64 > offset_of(start) as u64 + cells {
            return None;
        }
        self.write(start, |object| {
            if let Cells::Shuffled(shuffled) = std::mem::take(&mut object.cells) {
                object.cells = shuffled.cells
            }
        });
        Some((range, span))
    }
}
