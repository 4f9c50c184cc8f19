//! Allocation within the memory limit, and when to collect.

use super::heap::{Cells, Heap, Pointer, ZERO_BASE};
use super::{Flow, Machine};
use crate::go::code::Static;
use crate::go::types::Type;
use crate::limits;
use crate::trace::Residence;

impl Machine<'_> {
    pub(super) fn create_statics(&mut self) -> Flow {
        for object in &self.executable.statics {
            match object {
                // Even a variable of size zero has to take its number.
                Static::Variable(_, ty) => self.allocate_object(Residence::Static, *ty, 1)?,
                Static::Text(bytes) => self.allocate_bytes(bytes.to_vec())?,
                Static::Function(code) => self.heap.add_words(vec![*code as u64, 0]),
            };
        }
        Ok(())
    }

    /// Frees what nothing leads to. All live pointers must be in frames when this is called.
    pub(super) fn collect_if_due(&mut self) -> Flow {
        if !self.heap.is_due() || self.callbacks > 0 || self.observer.is_some() {
            return Ok(());
        }
        let statics = (0..self.executable.statics.len()).map(Heap::static_pointer);
        let deferred = self.frames.iter().flat_map(|frame| &frame.deferred).map(|call| call.0);
        let held =
            self.panics.iter().flat_map(|panic| panic.value.into_iter().flatten()).chain(self.addresses.pointers());
        let (reached, work) =
            self.heap.reachable(self.stack.iter().copied().chain(statics).chain(deferred).chain(held));
        self.heap.sweep(&reached);
        self.spend(work / 2)
    }

    /// Makes sure that the evaluator may take this many more bytes.
    pub(super) fn reserve(&mut self, bytes: u64) -> Flow {
        if self.heap.in_use().saturating_add(bytes) > limits::MEMORY_BYTES {
            return Err(self.limit(format!("the program needs more than {} MiB of memory", limits::MEMORY_BYTES >> 20)));
        }
        self.spend(8 + bytes / 64)
    }

    /// A zeroed array that no view tells the place of.
    pub(super) fn allocate(&mut self, element: Type, count: u64) -> Flow<Pointer> {
        self.allocate_in(Residence::Unknown, element, count)
    }

    pub(super) fn allocate_in(&mut self, residence: Residence, element: Type, count: u64) -> Flow<Pointer> {
        if count == 0 || self.types.cells(element) == 0 {
            Ok(ZERO_BASE)
        } else {
            self.allocate_object(residence, element, count)
        }
    }

    fn allocate_object(&mut self, residence: Residence, element: Type, count: u64) -> Flow<Pointer> {
        let layout = self.types.layout(element);
        let cells = layout.cells.saturating_mul(count);
        self.reserve(cells.saturating_mul(if layout.bytewise { 1 } else { 8 }))?;
        let cells =
            if layout.bytewise { Cells::Bytes(vec![0; cells as usize]) } else { Cells::Words(vec![0; cells as usize]) };
        let array = self.heap.add(cells, element, count, layout.pointers);
        self.heap.object_mut(array).residence = residence;
        Ok(array)
    }

    pub(super) fn allocate_bytes(&mut self, bytes: Vec<u8>) -> Flow<Pointer> {
        let len = bytes.len() as u64;
        self.reserve(len)?;
        Ok(self.heap.add(Cells::Bytes(bytes), Type::BYTE, len, false))
    }

    /// A new variable that holds `value`.
    pub(super) fn allocate_value(&mut self, ty: Type, value: &[u64]) -> Flow<Pointer> {
        let pointer = self.allocate(ty, 1)?;
        self.heap.store(pointer, value);
        Ok(pointer)
    }
}
