//! Made-up addresses. Within one object they are offset exactly as real ones are.

use std::ops::Range;

use indexmap::IndexMap;

use super::context::Context;
use super::heap::{Pointer, ZERO_BASE, object_of, offset_of};
use crate::go::types::{Shape, Type};
use crate::runtime::Arch;

/// Each object's addresses, given out when the first of them is printed.
#[derive(Default)]
pub(super) struct Addresses(IndexMap<usize, (Pointer, Range<u64>)>);

impl Addresses {
    pub(super) fn ranges(&self) -> Vec<Range<u64>> {
        self.0.values().map(|(_, range)| range.clone()).collect()
    }

    /// These objects stay alive, so that no other one takes over their number.
    pub(super) fn pointers(&self) -> impl Iterator<Item = Pointer> {
        self.0.values().map(|(pointer, _)| *pointer)
    }
}

impl Context<'_> {
    pub(super) fn address(&mut self, pointer: Pointer) -> u64 {
        if pointer == 0 {
            return 0;
        }
        let object = self.heap.object(pointer);
        let layout = self.types.layout(object.element);
        let first = match self.target.arch() {
            Arch::Amd64 => 0xc0_0001_0000,
            Arch::Arm64 => 0x40_0001_0000,
            Arch::I386 | Arch::Arm | Arch::Wasm => 0x141_0000,
        };
        let start = self.addresses.0.last().map_or(first, |(_, (_, range))| range.end.next_multiple_of(0x2000));
        let range = start..start + layout.size * object.count + 1;
        let start = self.addresses.0.entry(object_of(pointer)).or_insert((pointer, range)).1.start;
        let cell = offset_of(pointer) as u64;
        if object_of(pointer) == object_of(ZERO_BASE) || layout.cells == 0 {
            return start;
        }
        start + cell / layout.cells * layout.size + self.byte_offset(object.element, cell % layout.cells)
    }

    /// Where a cell of a value lies in Go's layout.
    fn byte_offset(&self, ty: Type, cell: u64) -> u64 {
        match self.types.shape(ty) {
            _ if cell == 0 => 0,
            Shape::Array(_, element) => {
                let layout = self.types.layout(*element);
                cell / layout.cells * layout.size + self.byte_offset(*element, cell % layout.cells)
            }
            _ => {
                let fields = self.types.fields(ty).iter().zip(self.types.offsets(ty));
                let holder =
                    fields.rev().find(|(field, offset)| offset.cells <= cell && self.types.cells(field.ty) > 0);
                holder.map_or(0, |(field, offset)| offset.bytes + self.byte_offset(field.ty, cell - offset.cells))
            }
        }
    }
}
