//! The places that can be read, written or pointed to.

use super::Lowerer;
use crate::go::code::{AddressOp, Home, Indexed, Instr, MapType, Other, Slot};
use crate::go::tree::{ExprId, ExprKind};
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

#[derive(Clone, Copy)]
pub(super) enum Place {
    Frame(Slot),
    /// The slot of an address, and an offset from it.
    Memory(Slot, u32),
    /// With whether the index is unsigned. It is checked when the place is used.
    Element(Indexed, bool),
}

impl Place {
    pub(super) fn further(self, cells: u32) -> Self {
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
    /// `wish` is where the value may go if it has to be loaded.
    pub(super) fn read(&mut self, place: Place, ty: Type, wish: Option<Slot>) -> Slot {
        match place {
            Place::Frame(slot) => slot,
            Place::Memory(pointer, 0) if self.program.uses.addresses && self.types.shape(ty).is_slice() => {
                let to = self.compute(ty, Other::Address(AddressOp::Header, pointer));
                self.check_loaded(ty, to)
            }
            Place::Memory(pointer, offset) => {
                let to = self.granted(wish, ty);
                self.emit(Instr::Load(to, pointer, offset, self.cells(ty)));
                self.check_loaded(ty, to)
            }
            Place::Element(element, unsigned) => {
                let to = self.granted(wish, ty);
                self.emit(match element.as_slice_cell(self.cells(ty), unsigned) {
                    Some((slice, index)) => Instr::LoadSliceCell { to, slice, index },
                    None => Instr::LoadElement(unsigned, to, element, self.cells(ty)),
                });
                self.check_loaded(ty, to)
            }
        }
    }

    pub(super) fn write(&mut self, place: Place, from: Slot, ty: Type) {
        match place {
            Place::Frame(slot) => self.copy(slot, from, ty),
            Place::Element(element, unsigned) => {
                _ = self.emit(match element.as_slice_cell(self.cells(ty), unsigned) {
                    Some((slice, index)) => Instr::StoreSliceCell { slice, index, from },
                    None => Instr::StoreElement { element, from, cells: self.cells(ty), unsigned },
                })
            }
            Place::Memory(pointer, offset) => {
                _ = self.emit(Instr::Store { pointer, offset, from, cells: self.cells(ty) })
            }
        }
    }

    pub(super) fn field_offset(&self, owner: Type, index: usize) -> u32 {
        self.types.fields(owner)[..index].iter().fold(0, |sum, field| sum.saturating_add(self.cells(field.ty)))
    }

    /// Where the value of `id` is. One that is no variable, field or element is computed into the frame.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let (tree, expr) = (self.tree, &self.tree[id]);
        let place = match expr.kind {
            ExprKind::Var(var) => return self.variable(var),
            ExprKind::Field { base, index } => {
                return self.place(base).further(self.field_offset(tree[base].ty, index));
            }
            ExprKind::Deref { pointer } => Place::Memory(self.value(pointer), 0),
            ExprKind::PointerField { pointer, index } => {
                Place::Memory(self.value(pointer), self.field_offset(self.types.element(tree[pointer].ty), index))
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
                self.blame(expr.span);
                self.element(array, len, at, self.is_unsigned(tree[index].ty), expr.ty)
            }
            _ => return Place::Frame(self.value(id)),
        };
        self.blame(expr.span);
        place
    }

    pub(super) fn element(&self, array: Slot, len: Slot, index: Slot, unsigned: bool, ty: Type) -> Place {
        Place::Element(Indexed { array, len, index, stride: self.cells(ty), offset: 0 }, unsigned)
    }

    pub(super) fn is_unsigned(&self, ty: Type) -> bool {
        matches!(self.types.shape(ty), Shape::Int(int) if !int.signed)
    }

    /// The address of `id`, or of a copy if it has none.
    pub(super) fn address(&mut self, id: ExprId) -> Slot {
        match self.place(id) {
            Place::Memory(pointer, 0) if self.tree[id].var().is_some() => pointer,
            Place::Memory(pointer, offset) => self.offset(pointer, offset),
            Place::Element(element, unsigned) => {
                let to = self.slots(1);
                self.emit(Instr::Element(to, element, unsigned));
                to
            }
            Place::Frame(value) => self.boxed(value, self.tree[id].ty, Residence::Unknown),
        }
    }

    /// Panics if the pointer is nil.
    pub(super) fn offset(&mut self, pointer: Slot, offset: u32) -> Slot {
        let to = self.slots(1);
        self.emit(Instr::Offset(to, pointer, offset));
        to
    }

    pub(super) fn boxed(&mut self, value: Slot, ty: Type, residence: Residence) -> Slot {
        let pointer = self.compute(Type::UINTPTR, Other::New(ty, residence));
        self.write(Place::Memory(pointer, 0), value, ty);
        pointer
    }

    /// The slots of `target`, if it is a variable in the frame or a field of one.
    pub(super) fn in_frame(&mut self, target: ExprId) -> Option<Slot> {
        match self.tree[target].kind {
            ExprKind::Var(var) => {
                self.mention(var);
                if let Home::Frame(slot) = self.unit.homes.get(&var)? { Some(*slot) } else { None }
            }
            ExprKind::Field { base, index } => {
                Some(self.in_frame(base)? + self.field_offset(self.tree[base].ty, index))
            }
            _ => None,
        }
    }

    pub(super) fn store(&mut self, target: ExprId, from: Slot) {
        let expr = &self.tree[target];
        match expr.kind {
            ExprKind::Blank => {}
            ExprKind::MapIndex { map, key } => {
                let (ty, map, key) = (self.tree[map].ty, self.value(map), self.value(key));
                self.blame(expr.span);
                self.emit(Instr::MapSet { map, key, from, ty: MapType::of(ty, self.types).into() });
            }
            _ => {
                let place = self.place(target);
                self.write(place, from, expr.ty);
            }
        }
    }
}
