//! Reading, writing and taking the address of variables, fields and elements.

use super::Lowerer;
use crate::go::code::{AddressOp, Home, Indexed, Instr, MapType, Other, Slot};
use crate::go::tree::{ExprId, ExprKind};
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

/// Where a value is stored at run time.
#[derive(Clone, Copy)]
pub(super) enum Storage {
    /// The value is in the frame, starting at this slot.
    Frame(Slot),
    /// The value is behind a pointer. The fields are the slot that holds the pointer, and an offset in cells.
    Memory(Slot, u32),
    /// The value is in an element of an array or slice. The flag says whether the index has an unsigned type. The
    /// bounds are checked when the element is read or written.
    Element(Indexed, bool),
}

impl Storage {
    /// The storage that starts this many cells later, as that of a field does.
    pub(super) fn offset_by(self, cells: u32) -> Self {
        match self {
            Self::Frame(slot) => Self::Frame(slot + cells),
            Self::Memory(pointer, offset) => Self::Memory(pointer, offset + cells),
            Self::Element(element, unsigned) => {
                Self::Element(Indexed { offset: element.offset + cells, ..element }, unsigned)
            }
        }
    }
}

impl Lowerer<'_> {
    /// Reads a value of type `ty`. A value in the frame stays where it is, and any other may be loaded into
    /// `destination`.
    pub(super) fn read(&mut self, storage: Storage, ty: Type, destination: Option<Slot>) -> Slot {
        match storage {
            Storage::Frame(slot) => slot,
            Storage::Memory(pointer, 0) if self.program.uses.addresses && self.types.shape(ty).is_slice() => {
                let to = self.compute(ty, Other::Address(AddressOp::Header, pointer));
                self.check_loaded(ty, to)
            }
            Storage::Memory(pointer, offset) => {
                let to = self.result_slots(destination, ty);
                self.emit(Instr::Load(to, pointer, offset, self.cells(ty)));
                self.check_loaded(ty, to)
            }
            Storage::Element(element, unsigned) => {
                let to = self.result_slots(destination, ty);
                self.emit(Instr::LoadElement(unsigned, to, element, self.cells(ty)));
                self.check_loaded(ty, to)
            }
        }
    }

    pub(super) fn write(&mut self, storage: Storage, from: Slot, ty: Type) {
        match storage {
            Storage::Frame(slot) => self.copy(slot, from, ty),
            Storage::Element(element, unsigned) => {
                _ = self.emit(Instr::StoreElement { element, from, cells: self.cells(ty), unsigned })
            }
            Storage::Memory(pointer, offset) => {
                _ = self.emit(Instr::Store { pointer, offset, from, cells: self.cells(ty) })
            }
        }
    }

    /// The offset in cells of the field with the number `index` in the struct type `owner`.
    pub(super) fn field_offset(&self, owner: Type, index: usize) -> u32 {
        self.types.fields(owner)[..index].iter().fold(0, |sum, field| sum.saturating_add(self.cells(field.ty)))
    }

    /// Evaluates the operands that locate `id`, and tells where its value is stored. An expression that is not a
    /// variable, a field, an element or a dereference is computed into the frame.
    pub(super) fn storage_of(&mut self, id: ExprId) -> Storage {
        let (tree, expr) = (self.tree, &self.tree[id]);
        let storage = match expr.kind {
            ExprKind::Var(var) => return self.variable(var),
            ExprKind::Field { base, index } => {
                return self.storage_of(base).offset_by(self.field_offset(tree[base].ty, index));
            }
            ExprKind::Deref { pointer } => Storage::Memory(self.value(pointer), 0),
            ExprKind::PointerField { pointer, index } => {
                Storage::Memory(self.value(pointer), self.field_offset(self.types.element(tree[pointer].ty), index))
            }
            ExprKind::Index { base, index } => {
                let (array, len) = match self.types.length(tree[base].ty) {
                    Some(len) => (self.address(base), self.constant(len)),
                    None => {
                        let header = self.value(base);
                        (header, header + 1)
                    }
                };
                let at = self.value(index);
                self.set_span(expr.span);
                self.observe_index(id, index, [at, len]);
                self.element(array, len, at, self.is_unsigned(tree[index].ty), expr.ty)
            }
            _ => return Storage::Frame(self.value(id)),
        };
        self.set_span(expr.span);
        storage
    }

    pub(super) fn element(&self, array: Slot, len: Slot, index: Slot, unsigned: bool, ty: Type) -> Storage {
        Storage::Element(Indexed { array, len, index, stride: self.cells(ty), offset: 0 }, unsigned)
    }

    pub(super) fn is_unsigned(&self, ty: Type) -> bool {
        matches!(self.types.shape(ty), Shape::Int(int) if !int.signed)
    }

    /// Computes the address of `id`. A value in the frame has no address, so it is copied, and the address is the
    /// copy's.
    pub(super) fn address(&mut self, id: ExprId) -> Slot {
        match self.storage_of(id) {
            Storage::Memory(pointer, 0) if self.tree[id].var().is_some() => pointer,
            Storage::Memory(pointer, offset) => self.offset(pointer, offset),
            Storage::Element(element, unsigned) => {
                let to = self.reserve_cells(1);
                self.emit(Instr::Element(to, element, unsigned));
                to
            }
            Storage::Frame(value) => self.boxed(value, self.tree[id].ty, Residence::Unknown),
        }
    }

    /// Adds `offset` cells to a pointer. The instruction panics if the pointer is nil, so an offset of 0 serves as a
    /// nil check.
    pub(super) fn offset(&mut self, pointer: Slot, offset: u32) -> Slot {
        let to = self.reserve_cells(1);
        self.emit(Instr::Offset(to, pointer, offset));
        to
    }

    /// Copies `value` into a new object, and returns the slot with the object's address.
    pub(super) fn boxed(&mut self, value: Slot, ty: Type, residence: Residence) -> Slot {
        let pointer = self.compute(Type::UINTPTR, Other::New(ty, residence));
        self.write(Storage::Memory(pointer, 0), value, ty);
        pointer
    }

    /// The slots of `target`, if it is a variable in the frame or a field of one.
    pub(super) fn in_frame(&mut self, target: ExprId) -> Option<Slot> {
        match self.tree[target].kind {
            ExprKind::Var(var) => {
                self.mention(var);
                if let Home::Frame(slot) = self.current.homes.get(&var)? { Some(*slot) } else { None }
            }
            ExprKind::Field { base, index } => {
                Some(self.in_frame(base)? + self.field_offset(self.tree[base].ty, index))
            }
            _ => None,
        }
    }

    /// Assigns the value in the slots at `from` to `target`.
    pub(super) fn store(&mut self, target: ExprId, from: Slot) {
        let expr = &self.tree[target];
        match expr.kind {
            ExprKind::Blank => {}
            ExprKind::MapIndex { map, key } => {
                let (ty, map, key) = (self.tree[map].ty, self.value(map), self.value(key));
                self.set_span(expr.span);
                self.emit(Instr::MapSet { map, key, from, ty: MapType::of(ty, self.types).into() });
            }
            _ => {
                let storage = self.storage_of(target);
                self.write(storage, from, expr.ty);
            }
        }
    }
}
