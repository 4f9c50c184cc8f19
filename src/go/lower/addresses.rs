//! The run-time checks for a program that converts an `unsafe.Pointer`. Such a program can keep an address in a
//! `uintptr`, and read memory as another type than it was written with. Other programs get none of these checks.

use super::Lowerer;
use crate::go::code::{AddressOp, Other, Slot};
use crate::go::types::{Shape, Type};

impl Lowerer<'_> {
    /// Whether a value of type `ty` may hold an address although it is a number.
    pub(super) fn may_be_address(&self, ty: Type) -> bool {
        self.program.uses.addresses && self.types.underlying(ty) == Type::UINTPTR
    }

    /// Checks that `value`, which has just been loaded from memory, is a valid `ty`. The program may have written that
    /// memory as another type. Returns `value`.
    pub(super) fn check_loaded(&mut self, ty: Type, value: Slot) -> Slot {
        if self.program.uses.addresses && self.types.layout(ty).pointers {
            self.emit_effect(Other::Address(AddressOp::Check(ty), value));
        }
        value
    }

    /// Checks a conversion that gives a pointer a new type, or that turns a `uintptr` into another kind of number. The
    /// second is refused for an address, since the model does not know its numeric value.
    pub(super) fn check_conversion(&mut self, from: Type, to: Type, value: Slot) {
        let op = match self.types.shape(to) {
            Shape::Pointer(_) if *self.types.shape(from) == Shape::UnsafePointer => AddressOp::Check(to),
            Shape::UnsafePointer if self.may_be_address(from) => AddressOp::Check(to),
            shape if shape.is_ordered() && self.may_be_address(from) && !self.may_be_address(to) => {
                AddressOp::CheckNumber
            }
            _ => return,
        };
        self.emit_effect(Other::Address(op, value));
    }
}
