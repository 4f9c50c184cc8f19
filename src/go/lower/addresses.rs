//! The checks of a program that makes something of an `unsafe.Pointer`. There, a `uintptr` may hold a pointer.

use super::Lowerer;
use crate::go::code::{AddressOp, Other, Slot};
use crate::go::types::{Shape, Type};

impl Lowerer<'_> {
    pub(super) fn may_be_address(&self, ty: Type) -> bool {
        self.program.uses.addresses && self.types.underlying(ty) == Type::UINTPTR
    }

    /// For a value from memory, which may have been written as another type.
    pub(super) fn check_loaded(&mut self, ty: Type, value: Slot) -> Slot {
        if self.program.uses.addresses && self.types.layout(ty).pointers {
            self.other(0, Other::Address(AddressOp::Check(ty), value));
        }
        value
    }

    pub(super) fn check_conversion(&mut self, from: Type, to: Type, value: Slot) {
        let op = match self.types.shape(to) {
            Shape::Pointer(_) if *self.types.shape(from) == Shape::UnsafePointer => AddressOp::Check(to),
            Shape::UnsafePointer if self.may_be_address(from) => AddressOp::Check(to),
            shape if shape.is_ordered() && self.may_be_address(from) && !self.may_be_address(to) => {
                AddressOp::CheckNumber
            }
            _ => return,
        };
        self.other(0, Other::Address(op, value));
    }
}
