//! Memory whose contents the model can't vouch for. An access to it does nothing, and ends the run at the next payment.

use std::ops::Range;

use super::cells::Shuffled;
use super::{Cells, Heap, Pointer, Role, object_of, offset_of};
use crate::diagnostic::Span;

/// More steps than any tank of fuel holds.
pub(crate) const STEPS_TO_FORCE_CHECK: u64 = 1 << 40;

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    OutOfBounds,
    /// A use of an array that a picture has called garbage. Only the views' oracle looks for this.
    Garbage,
    /// A write to the bytes of a string.
    WriteToString,
    Shuffled(Span),
}

impl Heap {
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

    /// Revokes an array that a picture has called garbage. A later use of it shows that the picture was wrong.
    pub(crate) fn revoke_garbage(&mut self, array: Pointer) {
        self.set_role(array, Role::Garbage);
        self.revoke(array);
    }

    /// Empties an array, so that any later use of it is a fault.
    pub(crate) fn revoke(&mut self, array: Pointer) {
        self.resize_object(object_of(array), |object| object.cells = Cells::Bytes(Vec::new()));
    }

    /// Takes the array's cells in `range` to be in the order of the map at `span`.
    pub(crate) fn shuffle(&mut self, array: Pointer, (range, span): (Range<usize>, Span)) {
        self.write(array, |object| {
            object.cells = Cells::Shuffled(Box::new(Shuffled { cells: std::mem::take(&mut object.cells), range, span }))
        });
    }

    pub(crate) fn is_shuffled(&self, array: Pointer) -> bool {
        matches!(self.object(array).cells, Cells::Shuffled(_))
    }

    /// Undoes that, if all those cells are among these.
    pub(crate) fn unshuffle(&mut self, start: Pointer, cells: u64) -> Option<(Range<usize>, Span)> {
        let Cells::Shuffled(shuffled) = &self.object(start).cells else { return None };
        let (range, span) = (shuffled.range.clone(), shuffled.span);
        (offset_of(start) <= range.start && range.end as u64 <= offset_of(start) as u64 + cells).then_some(())?;
        self.write(start, |object| {
            if let Cells::Shuffled(shuffled) = std::mem::take(&mut object.cells) {
                object.cells = shuffled.cells
            }
        });
        Some((range, span))
    }
}
