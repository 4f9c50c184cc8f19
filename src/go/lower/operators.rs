//! Unary and binary operators.

use super::{Lowerer, UNPATCHED};
use crate::diagnostic::Kind;
use crate::go::code::{AddressOp, Instr, Other, Slot};
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::tree::{ExprId, ExprKind};
use crate::go::types::{Int, Shape, Type};
use crate::message::message;
use crate::runtime::Arch;

/// The sign bit of a float. The evaluator stores a `float32` as a `float64`, so the bit is the same for both.
const FLOAT_SIGN: u64 = 1 << 63;

impl Lowerer<'_> {
    /// Lowers a unary operator as a binary one with a constant: `-x` as `0 - x`, `^x` as an exclusive or with all ones,
    /// and `!x` as `false == x`.
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, destination: Option<Slot>) -> Slot {
        let (ty, value) = (self.tree[operand].ty, self.value(operand));
        let (op, ty, other) = match (op, self.types.shape(ty)) {
            (UnaryOp::Negate, Shape::Float(_)) => (BinaryOp::Xor, Type::INT64, FLOAT_SIGN),
            (UnaryOp::Negate, _) => (BinaryOp::Sub, ty, 0),
            (UnaryOp::Complement, _) => (BinaryOp::Xor, ty, u64::MAX),
            (UnaryOp::Not, _) => (BinaryOp::Eq, ty, 0),
            _ => return value,
        };
        let other = self.constant(other);
        if op == BinaryOp::Eq && self.plan.relevance.matters(operand) {
            self.observe_comparison(ty, value, other);
        }
        self.operate(op, ty, other, value, destination)
    }

    pub(super) fn binary(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        destination: Option<Slot>,
    ) -> Slot {
        let (ty, a, b) = self.operands(id, op, left, right);
        self.check_shift(op, right, b);
        self.operate(op, ty, a, b, destination)
    }

    /// Evaluates the operands of the binary expression `id`. Returns the type to apply the operator at, and both slots.
    pub(super) fn operands(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> (Type, Slot, Slot) {
        let limit = self.limit_of_benchmark_loop(op, left, right);
        let has_nil = self.types.shape(self.tree[left].ty).has_nil();
        let [a, b] = [left, right].map(|operand| {
            if has_nil && matches!(self.tree[operand].kind, ExprKind::Zero) {
                self.constant(0)
            } else if limit == Some(operand) {
                self.loop_limit(operand)
            } else {
                self.value(operand)
            }
        });
        self.set_span(self.tree[id].span);
        let ty = self.operand_type(left, right);
        if self.program.uses.addresses && matches!(self.types.shape(ty), Shape::Pointer(_) | Shape::UnsafePointer) {
            self.emit_effect(Other::Address(AddressOp::CheckComparable(b), a));
        }
        match limit {
            Some(limit) => self.iteration_boundary(limit),
            None if has_nil => {}
            None => self.observe_operator(id, op, ty, right, [a, b]),
        }
        (ty, a, b)
    }

    /// The type at which to compare or combine `left` and `right`. A comparison with `nil` is done as one of integers,
    /// because the first cell of a slice, an interface or any such value is zero exactly if the value is nil.
    pub(super) fn operand_type(&mut self, left: ExprId, right: ExprId) -> Type {
        let (ty, is_nil) = (self.tree[left].ty, |id: ExprId| matches!(self.tree[id].kind, ExprKind::Zero));
        match self.types.shape(ty) {
            shape if shape.has_nil() && (is_nil(left) || is_nil(right)) => return Type::INT64,
            Shape::Pointer(to) if self.types.layout(*to).size == 0 => {
                let message = message!(error.zero_size_pointers);
                self.refuse(Kind::Undecidable.at(self.current.span, message).hint(message!(hint.give_field)));
            }
            _ => {}
        }
        ty
    }

    /// If `op` is a shift whose count can be negative, emits the check that panics for a negative count.
    pub(super) fn check_shift(&mut self, op: BinaryOp, count: ExprId, slot: Slot) {
        if op.is_shift() && !self.is_unsigned(self.tree[count].ty) && self.tree[count].constant().is_none() {
            self.emit(Instr::CheckShift(slot));
        }
    }

    /// Applies an operator to two operands of type `ty`.
    pub(super) fn operate(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Slot,
        right: Slot,
        destination: Option<Slot>,
    ) -> Slot {
        let to = self.result_slots(destination, if op.is_comparison() { Type::BOOL } else { ty });
        let instr = match (self.types.shape(ty), op) {
            _ if self.may_be_address(ty) => {
                Instr::Other(to, Box::new(Other::Address(AddressOp::Arithmetic(op, right), left)))
            }
            (Shape::Int(int), _) if !op.is_comparison() => Instr::Arithmetic(to, op, *int, left, right),
            (Shape::Int(_) | Shape::Bool | Shape::Pointer(_), _) => {
                Instr::Compare(to, op, !self.is_unsigned(ty), left, right)
            }
            (Shape::Float(bits), _) => {
                self.executable.adds_floats |= matches!(op, BinaryOp::Add | BinaryOp::Sub);
                // On arm64 the compiler may fuse `x*y + z` into one instruction, which rounds only once.
                if op == BinaryOp::Mul && self.target.arch() == Arch::Arm64 {
                    self.emit_effect(Other::CheckUnfused(*bits, left, right));
                }
                Instr::Float(to, op, *bits, left, right)
            }
            (Shape::String, _) => Instr::Other(to, Box::new(Other::Strings(op, left, right))),
            _ => {
                // Any other type has only `==` and `!=`. Both are computed as `equal(left, right) op true`.
                let (equal, truth) = (self.compute(Type::BOOL, Other::Equal(ty, left, right)), self.constant(1));
                Instr::Compare(to, op, false, equal, truth)
            }
        };
        self.emit(instr);
        to
    }

    /// Emits a jump that is taken if the comparison `left op right` evaluates to `when`, and returns it for patching.
    pub(super) fn jump_on(&mut self, op: BinaryOp, ty: Type, left: Slot, right: Slot, when: bool) -> usize {
        let shape = self.types.shape(ty);
        let is_word = matches!(shape, Shape::Int(_) | Shape::Bool | Shape::Pointer(_)) && !self.may_be_address(ty);
        // `JumpIfLess` compares cells as signed numbers, which is right for every integer type but a 64-bit unsigned
        // one.
        let is_signed_enough = is_word && *shape != Shape::Int(Int { bits: 64, signed: false });
        let instr = match op {
            BinaryOp::Eq | BinaryOp::Ne if is_word => {
                Instr::JumpIfEqual(left, right, when == (op == BinaryOp::Eq), UNPATCHED)
            }
            BinaryOp::Lt | BinaryOp::Ge if is_signed_enough => {
                Instr::JumpIfLess(left, right, when == (op == BinaryOp::Lt), UNPATCHED)
            }
            BinaryOp::Gt | BinaryOp::Le if is_signed_enough => {
                Instr::JumpIfLess(right, left, when == (op == BinaryOp::Gt), UNPATCHED)
            }
            _ => Instr::JumpIf(self.operate(op, ty, left, right, None), when, UNPATCHED),
        };
        self.emit(instr)
    }
}
