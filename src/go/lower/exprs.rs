//! Expressions, once their early operands are evaluated.

use super::Lowerer;
use super::places::Place;
use crate::diagnostic::{Kind, unsupported};
use crate::go::code::{Instr, MapOp, NO_SLOT, Number, Other, Reslice, Slot, Static};
use crate::go::constant::Constant;
use crate::go::ir::{Callee, Conversion, Expr, Op};
use crate::go::stack::Site;
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::types::{Shape, Type};
use crate::runtime::Feature;

impl Lowerer<'_> {
    /// The slots that hold the value. They may be a variable's own.
    pub(super) fn value(&mut self, expr: &Expr) -> Slot {
        if let Some(early) = self.unit.early.get(&Site::of(expr)) {
            return *early;
        }
        let value = self.evaluate(expr);
        self.check_order(expr, value);
        value
    }

    fn evaluate(&mut self, expr: &Expr) -> Slot {
        self.unit.span = expr.span;
        match &expr.op {
            Op::Const(constant) => self.constant_value(constant, expr.ty),
            Op::Zero | Op::Absent => self.zero(expr.ty),
            Op::Var(_) | Op::Field(_) | Op::Deref | Op::Index => {
                let place = self.place(expr);
                self.read(place, expr.ty)
            }
            Op::Address => self.address(&expr.args[0]),
            Op::Func(func) => {
                let (to, id) = (self.slots(1), self.add_static(Static::Function(func.0)));
                self.emit(Instr::Static(to, id));
                to
            }
            Op::Closure(function) => self.closure(function, false),
            Op::Bind(Callee::Static(func) | Callee::Dictionary(func)) => {
                let (from, cells) = (self.value(&expr.args[0]), self.cells(expr.args[0].ty));
                self.compute(expr.ty, Other::Closure { code: func.0, bound: true, from, cells })
            }
            Op::Bind(_) => {
                self.refuse(unsupported(expr.span, "a method value of an interface"));
                self.zero(expr.ty)
            }
            Op::MapIndex => self.look_up(expr),
            Op::Slice => self.reslice(expr),
            Op::Unary(op) => self.unary(*op, expr),
            Op::Binary(op) if op.is_logical() => self.logical(*op, expr),
            Op::Binary(op) => self.binary(*op, expr),
            Op::Convert(conversion) => self.convert(*conversion, expr),
            Op::Assert | Op::Holds(_) => self.inspect_interface(expr),
            Op::CommaOk => self.comma_ok(&expr.args[0]),
            Op::Unpack(temporaries) => {
                let first = self.full_value(&expr.args[0]);
                let offsets = self.types.offsets(expr.args[0].ty);
                temporaries.iter().zip(offsets).for_each(|(var, at)| self.adopt(*var, first + at.cells as u32));
                first
            }
            Op::Literal(positions) => self.literal(positions, expr),
            Op::MapLiteral => self.map_literal(expr),
            Op::New => match expr.args.first().map(|initial| self.value(initial)) {
                Some(initial) => self.boxed(initial, expr.args[0].ty),
                None => self.compute(expr.ty, Other::New(self.types.element(expr.ty), 1)),
            },
            Op::Call(callee) => self.call(callee, expr),
            Op::Inlined(inlined) => self.inlined(inlined, expr),
            Op::Append(site) => self.append(site, expr),
            Op::Builtin(builtin) => self.builtin(*builtin, expr),
        }
    }

    pub(super) fn zero(&mut self, ty: Type) -> Slot {
        let to = self.reserve(ty);
        self.emit(Instr::Zero(to, self.cells(ty)));
        to
    }

    fn constant_value(&mut self, constant: &Constant, ty: Type) -> Slot {
        match (constant, self.types.shape(ty)) {
            (Constant::String(bytes), _) => self.text(bytes),
            (Constant::Bool(value), _) => self.constant((*value).into()),
            (_, Shape::Float(bits)) => self.constant(constant.to_float(*bits).unwrap_or_default().to_bits()),
            _ => self.constant(constant.to_i128().unwrap_or_default() as u64),
        }
    }

    /// The values of `operands`, side by side.
    pub(super) fn row(&mut self, operands: &[Expr]) -> Slot {
        let first = self.unit.top;
        let slots: Vec<_> = operands.iter().map(|operand| self.reserve(operand.ty)).collect();
        for (operand, to) in operands.iter().zip(slots) {
            let from = self.value(operand);
            self.copy(to, from, operand.ty);
        }
        first
    }

    fn number(&self, ty: Type) -> Option<Number> {
        match self.types.shape(ty) {
            Shape::Int(int) => Some(Number::Int(*int)),
            Shape::Float(bits) => Some(Number::Float(*bits)),
            _ => None,
        }
    }

    fn unary(&mut self, op: UnaryOp, expr: &Expr) -> Slot {
        let operand = self.value(&expr.args[0]);
        let (op, other) = match (op, self.number(expr.ty)) {
            (UnaryOp::Negate, Some(Number::Float(_))) => return self.compute(expr.ty, Other::NegateFloat(operand)),
            (UnaryOp::Negate, _) => (BinaryOp::Sub, 0),
            (UnaryOp::Complement, _) => (BinaryOp::Xor, u64::MAX),
            (UnaryOp::Not, _) => (BinaryOp::Eq, 0),
            _ => return operand,
        };
        let other = self.constant(other);
        self.operate(op, expr.ty, other, operand)
    }

    fn logical(&mut self, op: BinaryOp, expr: &Expr) -> Slot {
        let left = self.full_value(&expr.args[0]);
        let result = self.saved(left, Type::BOOL);
        let settled = self.emit(Instr::JumpIf(result, op == BinaryOp::OrOr, 0));
        let right = self.full_value(&expr.args[1]);
        self.copy(result, right, Type::BOOL);
        self.land(settled);
        result
    }

    fn binary(&mut self, op: BinaryOp, expr: &Expr) -> Slot {
        let (left, right) = (self.value(&expr.args[0]), self.value(&expr.args[1]));
        self.unit.span = expr.span;
        let ty = expr.args[0].ty;
        if expr.args.iter().any(|operand| matches!(operand.op, Op::Zero)) {
            // The first cell of anything that can be nil tells whether it is.
            return self.operate(op, Type::UINTPTR, left, right);
        }
        if matches!(self.types.shape(ty), Shape::Pointer(to) if self.types.layout(*to).size == 0) {
            let message = "Go does not say whether pointers to values of size zero are equal";
            self.refuse(Kind::Undecidable.at(expr.span, message).hint("give the type a field"));
        }
        self.check_shift(op, &expr.args[1], right);
        self.operate(op, ty, left, right)
    }

    pub(super) fn check_shift(&mut self, op: BinaryOp, count: &Expr, slot: Slot) {
        if op.is_shift() && !self.is_unsigned(count.ty) && count.constant().is_none() {
            self.other(0, Other::CheckShift(slot));
        }
    }

    /// Applies an operator to two operands of type `ty`.
    pub(super) fn operate(&mut self, op: BinaryOp, ty: Type, left: Slot, right: Slot) -> Slot {
        let to = self.reserve(if op.is_comparison() { Type::BOOL } else { ty });
        let instr = match *self.types.shape(ty) {
            Shape::Int(int) if !op.is_comparison() => Instr::Arithmetic(to, op, int, left, right),
            Shape::Int(_) | Shape::Bool | Shape::Pointer(_) => {
                Instr::Compare(to, op, !self.is_unsigned(ty), left, right)
            }
            Shape::Float(bits) => {
                self.executable.adds_floats |= matches!(op, BinaryOp::Add | BinaryOp::Sub);
                Instr::Other(to, Box::new(Other::Float(op, bits, left, right)))
            }
            Shape::String => Instr::Other(to, Box::new(Other::Strings(op, left, right))),
            _ => {
                let (equal, truth) = (self.compute(Type::BOOL, Other::Equal(ty, left, right)), self.constant(1));
                Instr::Compare(to, op, false, equal, truth)
            }
        };
        self.emit(instr);
        to
    }

    fn convert(&mut self, conversion: Conversion, expr: &Expr) -> Slot {
        let operand = &expr.args[0];
        let from = self.value(operand);
        self.unit.span = expr.span;
        let other = match (conversion, self.number(operand.ty), self.number(expr.ty)) {
            (Conversion::Number, Some(source), Some(result)) => Other::Convert(source, result, from),
            (Conversion::Retype | Conversion::Number, ..) => return from,
            (Conversion::ToInterface, ..) => Other::Box(operand.ty, from),
            (Conversion::ToString, ..) => Other::ToString(operand.ty, from),
            (Conversion::ToSlice, ..) => {
                Other::ToSlice(self.item(expr.ty), from, self.plan.rooms(Site::of(expr)).to_vec())
            }
            (Conversion::ToArrayPointer, ..) => Other::ArrayOf(from, self.array_length(self.types.element(expr.ty))),
            (Conversion::ToArray, ..) => {
                let array = self.compute(Type::UINTPTR, Other::ArrayOf(from, self.array_length(expr.ty)));
                let place = if self.array_length(expr.ty) == 0 { Place::Frame(array) } else { Place::Memory(array, 0) };
                return self.read(place, expr.ty);
            }
        };
        self.compute(expr.ty, other)
    }

    pub(super) fn array_length(&self, array: Type) -> u64 {
        if let Shape::Array(len, _) = self.types.shape(array) { *len } else { 0 }
    }

    fn inspect_interface(&mut self, expr: &Expr) -> Slot {
        let interface = self.value(&expr.args[0]);
        self.unit.span = expr.span;
        match expr.op {
            Op::Holds(Some(ty)) => self.compute(Type::BOOL, Other::Holds(ty, interface)),
            Op::Holds(None) => {
                let nil = self.constant(0);
                self.operate(BinaryOp::Eq, Type::UINTPTR, interface, nil)
            }
            _ => self.compute(expr.ty, Other::Assert(expr.args[0].ty, expr.ty, interface)),
        }
    }

    /// The value, and after it whether the key was there.
    fn look_up(&mut self, index: &Expr) -> Slot {
        let (map, key) = (self.value(&index.args[0]), self.value(&index.args[1]));
        let to = self.slots(self.cells(index.ty) + 1);
        self.unit.span = index.span;
        self.other(to, Other::Map(MapOp::Get(key), index.args[0].ty, map))
    }

    fn comma_ok(&mut self, inner: &Expr) -> Slot {
        if matches!(inner.op, Op::MapIndex) {
            return self.look_up(inner);
        }
        let (interface, cells) = (self.value(&inner.args[0]), self.cells(inner.ty));
        let to = self.slots(cells + 1);
        self.emit(Instr::Zero(to, cells));
        self.other(to + cells, Other::Holds(inner.ty, interface));
        let fails = self.emit(Instr::JumpIf(to + cells, false, 0));
        self.other(to, Other::Assert(inner.args[0].ty, inner.ty, interface));
        self.land(fails);
        to
    }

    fn reslice(&mut self, expr: &Expr) -> Slot {
        let base = self.value(&expr.args[0]);
        let shape = self.types.shape(expr.args[0].ty);
        let operand = match shape {
            Shape::Slice(_) => [base, base + 1, base + 2],
            Shape::Pointer(array) => {
                let len = self.constant(self.array_length(*array));
                [base, len, len]
            }
            _ => [base, base + 1, base + 1],
        };
        let bounds = [1, 2, 3]
            .map(|at| &expr.args[at])
            .map(|bound| (if bound.is_absent() { NO_SLOT } else { self.value(bound) }, self.is_unsigned(bound.ty)));
        let (stride, of_slice, gives_string) = (self.item(expr.ty).cells, shape.is_slice(), shape.is_string());
        self.unit.span = expr.span;
        self.compute(expr.ty, Other::Reslice(Reslice { operand, bounds, stride, of_slice, gives_string }))
    }

    fn literal(&mut self, positions: &[u64], expr: &Expr) -> Slot {
        let shape = self.types.shape(expr.ty);
        let fields = if matches!(shape, Shape::Struct(_)) { self.types.offsets(expr.ty) } else { Vec::new() };
        let to = self.zero(expr.ty);
        if shape.is_slice() {
            let len = positions.iter().max().map_or(0, |last| last + 1);
            self.other(to, Other::New(self.types.element(expr.ty), len));
            [1, 2].into_iter().for_each(|at| _ = self.emit(Instr::Const(to + at, len)));
        }
        for (position, element) in positions.iter().zip(&expr.args) {
            let top = self.unit.top;
            let offset = fields
                .get(*position as usize)
                .map_or(position.wrapping_mul(self.cells(element.ty).into()), |field| field.cells)
                as u32;
            let from = self.value(element);
            self.write(
                if shape.is_slice() { Place::Memory(to, offset) } else { Place::Frame(to + offset) },
                from,
                element.ty,
            );
            self.unit.top = top;
        }
        to
    }

    fn map_literal(&mut self, expr: &Expr) -> Slot {
        let map = self.compute(expr.ty, Other::Map(MapOp::New, expr.ty, 0));
        let entry_by_entry = self.target.has(Feature::OrderedMapLiterals);
        if !entry_by_entry {
            self.hoist_in_doubt(&expr.args);
        }
        for entry in expr.args.chunks(2) {
            self.hoist_all(entry.iter().filter(|_| entry_by_entry), false);
            let (key, value) = (self.value(&entry[0]), self.value(&entry[1]));
            self.other(0, Other::Map(MapOp::Set(key, value), expr.ty, map));
        }
        map
    }
}
