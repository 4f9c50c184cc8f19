//! Allocates heap objects for Go values, and refuses the program if they would exceed the memory limit.

use crate::go::code::Static;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Cells, OFFSET_BITS, Pointer, Role, ZERO_BASE};
use crate::go::eval::{CELL_BYTES, Flow};
use crate::go::types::Type;
use crate::limits::{self, Limit};
use crate::trace::Residence;

/// An array that would take more of the evaluator's memory than this starts as a [`Cells::Sparse`].
const LARGEST_DENSE: u64 = 256 << 10;

impl Context<'_> {
    /// Allocates the package variables, the string constants and the function values without captures. They must be the
    /// first objects, in this order, because the instructions already have their addresses.
    pub(crate) fn create_statics(&mut self) -> Flow {
        for object in &self.executable.statics {
            match object {
                // Even a variable of size zero gets an object here, or the numbers of all later objects would be wrong.
                Static::Variable(_, ty) => self
                    .allocate_object(Residence::Static, *ty, 1)
                    .inspect(|new| self.heap.set_role(*new, Role::Variable))?,
                Static::Text(bytes) => self.allocate_bytes(bytes.to_vec())?,
                Static::Function(code) => self.heap.add_words(vec![*code as u64, 0]),
            };
        }
        Ok(())
    }

    /// Allocates a zeroed array without saying whether Go has it on the stack or on the heap.
    pub(crate) fn allocate(&mut self, element: Type, count: u64) -> Flow<Pointer> {
        self.allocate_in(Residence::Unknown, element, count)
    }

    /// Allocates a zeroed array of `count` elements. All arrays of size zero share one address, as in Go.
    pub(crate) fn allocate_in(&mut self, residence: Residence, element: Type, count: u64) -> Flow<Pointer> {
        if count == 0 || self.types.cells(element) == 0 {
            Ok(ZERO_BASE)
        } else {
            self.allocate_object(residence, element, count)
        }
    }

    fn allocate_object(&mut self, residence: Residence, element: Type, count: u64) -> Flow<Pointer> {
        let layout = self.types.layout(element);
        let cells = layout.cells.saturating_mul(count);
        let bytes = cells.saturating_mul(if layout.bytewise { 1 } else { CELL_BYTES });
        let most = if self.target.arch().word() == 8 { limits::SPARSE_BYTES } else { limits::SPARSE_BYTES / 4 };
        // Every offset must fit in a pointer, even the one just past the array's end.
        let is_unaddressable = cells >> OFFSET_BITS > 0;
        if bytes > LARGEST_DENSE && (self.heap.sparse_bytes().saturating_add(bytes) > most || is_unaddressable) {
            return Err(self.limit(Limit::SparseBytes { most }));
        }
        self.reserve(if bytes > LARGEST_DENSE { 0 } else { bytes })?;
        let cells = if bytes > LARGEST_DENSE {
            Cells::sparse(cells as usize, layout.bytewise)
        } else {
            Cells::zeroed(cells as usize, layout.bytewise)
        };
        Ok(self.heap.add(cells, element, count, layout.pointers, residence))
    }

    /// Allocates the bytes of a string.
    pub(crate) fn allocate_bytes(&mut self, bytes: Vec<u8>) -> Flow<Pointer> {
        let len = bytes.len() as u64;
        self.reserve(len)?;
        let text = self.heap.add(Cells::Bytes(bytes), Type::BYTE, len, false, Residence::Unknown);
        self.heap.mark_text(text, true);
        Ok(text)
    }

    pub(crate) fn allocate_variable(&mut self, residence: Residence, ty: Type) -> Flow<Pointer> {
        self.allocate_in(residence, ty, 1).inspect(|new| self.heap.set_role(*new, Role::Variable))
    }

    /// Allocates a variable that holds a copy of `value`, and returns its address.
    pub(crate) fn allocate_value(&mut self, ty: Type, value: &[u64]) -> Flow<Pointer> {
        let pointer = self.allocate_variable(Residence::Unknown, ty)?;
        self.heap.store(pointer, value);
        Ok(pointer)
    }
}
