//! Allocation within the memory limit.

use crate::go::code::Static;
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Cells, Pointer, Role, ZERO_BASE};
use crate::go::types::Type;
use crate::limits;
use crate::trace::Residence;

/// An array that would take more bytes than this starts sparse.
const LARGEST_DENSE: u64 = 256 << 10;

impl Context<'_> {
    pub(crate) fn create_statics(&mut self) -> Flow {
        for object in &self.executable.statics {
            match object {
                // Even a variable of size zero has to take its number.
                Static::Variable(_, ty) => self
                    .allocate_object(Residence::Static, *ty, 1)
                    .inspect(|new| self.heap.set_role(*new, Role::Variable))?,
                Static::Text(bytes) => self.allocate_bytes(bytes.to_vec())?,
                Static::Function(code) => self.heap.add_words(vec![*code as u64, 0]),
            };
        }
        Ok(())
    }

    /// A zeroed array that no view tells the place of.
    pub(crate) fn allocate(&mut self, element: Type, count: u64) -> Flow<Pointer> {
        self.allocate_in(Residence::Unknown, element, count)
    }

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
        let bytes = cells.saturating_mul(if layout.bytewise { 1 } else { 8 });
        let most = limits::UNTOUCHED_BYTES / (8 / self.target.arch().word()).pow(2);
        if bytes > LARGEST_DENSE
            && (self.heap.untouched().saturating_add(bytes) > most
                || cells >> 32 > 0
                || usize::try_from(2 * cells).is_err())
        {
            return Err(self.limit(format!("the program's arrays need more than {} MiB of memory", most >> 20)));
        }
        self.reserve(if bytes > LARGEST_DENSE { 0 } else { bytes })?;
        let cells = if bytes > LARGEST_DENSE {
            Cells::sparse(cells as usize, layout.bytewise)
        } else {
            Cells::zeroed(cells as usize, layout.bytewise)
        };
        Ok(self.heap.add(cells, element, count, layout.pointers, residence))
    }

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

    /// A new variable that holds `value`.
    pub(crate) fn allocate_value(&mut self, ty: Type, value: &[u64]) -> Flow<Pointer> {
        let pointer = self.allocate_variable(Residence::Unknown, ty)?;
        self.heap.store(pointer, value);
        Ok(pointer)
    }
}
