//! Expressions.

use super::Lowerer;
use super::places::Place;
use crate::diagnostic::Kind;
use crate::go::code::{Instr, MapOp, Number, Other, Slot, Static};
use crate::go::constant::Constant;
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::tree::{Conversion, Element, Entry, ExprId, ExprKind};
use crate::go::types::{Shape, Type};

impl Lowerer<'_> {
    /// The slots that hold the value. They may be a variable's own.
    pub(super) fn value(&mut self, id: ExprId) -> Slot {
        self.wished(id, None)
    }

    pub(super) fn value_into(&mut self, id: ExprId, to: Slot) {
        let value = self.briefly(|own| own.wished(id, Some(to)));
        self.copy(to, value, self.tree[id].ty);
    }

    /// A copy that later assignments leave alone.
    pub(super) fn saved(&mut self, id: ExprId) -> Slot {
        let to = self.reserve(self.tree[id].ty);
        self.value_into(id, to);
        to
    }

    /// The values of `operands`, side by side.
    pub(super) fn row(&mut self, operands: &[ExprId]) -> Slot {
        let first = self.unit.top;
        operands.iter().for_each(|operand| _ = self.saved(*operand));
        first
    }

    pub(super) fn granted(&mut self, wish: Option<Slot>, ty: Type) -> Slot {
        wish.unwrap_or_else(|| self.reserve(ty))
    }

    /// Like [`Self::value`]. The last instruction puts its result in `wish`, if it reads nothing after writing there.
    fn wished(&mut self, id: ExprId, wish: Option<Slot>) -> Slot {
        if let Some(pinned) = self.unit.pinned.get(&id) {
            return *pinned;
        }
        let (tree, expr) = (self.tree, &self.tree[id]);
        let other = match &expr.kind {
            ExprKind::Const(constant) => return self.constant_value(constant, expr.ty, wish),
            ExprKind::Zero => return self.zero(expr.ty, wish),
            ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Index { .. } => {
                let place = self.place(id);
                return self.read(place, expr.ty, wish);
            }
            ExprKind::Address { place } => return self.pointer_to(id, *place),
            ExprKind::Func(named) => {
                let code = self.code_of(named.func);
                let (to, id) = (self.granted(wish, expr.ty), self.add_static(Static::Function(code)));
                self.emit(Instr::Static(to, id));
                return to;
            }
            // Nothing reads it, and the compiler has dropped its body.
            ExprKind::Closure(_) if self.plan.dead.contains(&id) => return self.zero(expr.ty, wish),
            ExprKind::Closure(literal) => self.closure(*literal),
            ExprKind::MethodValue { receiver, method, wrapper } => {
                let from = self.value(*receiver);
                if method.is_none() {
                    self.check_interface(from, id);
                }
                Other::Closure {
                    code: self.code_of(*wrapper),
                    bound: true,
                    from,
                    cells: self.cells(tree[*receiver].ty),
                }
            }
            ExprKind::MapIndex { .. } => return self.with_flag(id),
            ExprKind::Slice { base, low, high, max } => self.reslice(id, *base, [*low, *high, *max]),
            ExprKind::Unary { op, operand } => return self.unary(*op, *operand, wish),
            ExprKind::Binary { op, left, right } => return self.binary(id, *op, *left, *right, wish),
            ExprKind::Logical { .. } => return self.truth(id),
            ExprKind::Convert { how, operand, .. } => return self.convert(id, *how, *operand, wish),
            ExprKind::Assert { interface, proven } => {
                let value = self.value(*interface);
                if *proven {
                    self.check_interface(value, id);
                }
                Other::Assert(tree[*interface].ty, expr.ty, value)
            }
            ExprKind::Literal { elements } if self.types.shape(expr.ty).is_slice() => {
                return self.slice_literal(id, elements);
            }
            ExprKind::Literal { elements } => {
                let to = self.zero(expr.ty, None);
                self.fill(Place::Frame(to), expr.ty, elements);
                return to;
            }
            ExprKind::MapLiteral { entries } => return self.map_literal(expr.ty, entries),
            ExprKind::LiteralAddress { literal } => {
                let value = self.value(*literal);
                return self.boxed(value, tree[*literal].ty, self.residence(id));
            }
            ExprKind::New => Other::New(self.types.element(expr.ty), self.residence(id)),
            ExprKind::Make { len, cap } => self.make(id, *len, *cap),
            ExprKind::Call { callee, args } => return self.call(id, callee, args, wish),
            ExprKind::Append { slice, items, spread } => return self.append(id, *slice, items, *spread, wish),
            ExprKind::Builtin { builtin, args } => return self.builtin(id, *builtin, args),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                return self.wished(*value, wish);
            }
            ExprKind::ReadTwice { early, late } => {
                let error = Kind::Undecidable
                    .at(
                        expr.span,
                        "a call in this statement changes this operand, and Go does not say which comes first",
                    )
                    .hint("make the call in a statement of its own");
                let (early, late) = (self.read_variable(*early), self.value(*late));
                return self.other(late, Other::Agree(expr.ty, early, error));
            }
            ExprKind::Blank | ExprKind::Inlined { .. } | ExprKind::Sugar(_) => {
                unreachable!("ordering leaves no such value")
            }
        };
        self.finish(id, other, wish)
    }

    /// Emits the operation that gives `id` its value.
    fn finish(&mut self, id: ExprId, other: Other, wish: Option<Slot>) -> Slot {
        let to = self.granted(wish, self.tree[id].ty);
        self.blame(self.tree[id].span);
        self.other(to, other)
    }

    pub(super) fn check_interface(&mut self, interface: Slot, id: ExprId) {
        self.blame(self.tree[id].span);
        self.other(0, Other::CheckNil(interface));
    }

    fn pointer_to(&mut self, id: ExprId, place: ExprId) -> Slot {
        let pointer = self.address(place);
        if self.plan.dangling.contains(&id) {
            self.other(0, Other::CheckOffStack(pointer));
        }
        pointer
    }

    pub(super) fn zero(&mut self, ty: Type, wish: Option<Slot>) -> Slot {
        let to = self.granted(wish, ty);
        self.emit(Instr::Zero(to, self.cells(ty)));
        to
    }

    fn constant_value(&mut self, constant: &Constant, ty: Type, wish: Option<Slot>) -> Slot {
        let to = self.granted(wish, ty);
        let cell = match (constant, self.types.shape(ty)) {
            (Constant::String(bytes), _) => {
                self.text(bytes, to);
                return to;
            }
            (Constant::Bool(value), _) => Some((*value).into()),
            (_, Shape::Float(bits)) => constant.to_float(*bits).map(f64::to_bits),
            _ => constant.to_i128().map(|value| value as u64),
        };
        self.emit(Instr::Const(to, cell.expect("a constant fits its type")));
        to
    }

    fn number(&self, ty: Type) -> Option<Number> {
        match self.types.shape(ty) {
            Shape::Int(int) => Some(Number::Int(*int)),
            Shape::Float(bits) => Some(Number::Float(*bits)),
            _ => None,
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, wish: Option<Slot>) -> Slot {
        let (ty, value) = (self.tree[operand].ty, self.value(operand));
        let (op, other) = match (op, self.number(ty)) {
            (UnaryOp::Negate, Some(Number::Float(_))) => return self.compute(ty, Other::NegateFloat(value)),
            (UnaryOp::Negate, _) => (BinaryOp::Sub, 0),
            (UnaryOp::Complement, _) => (BinaryOp::Xor, u64::MAX),
            (UnaryOp::Not, _) => (BinaryOp::Eq, 0),
            _ => return value,
        };
        let other = self.constant(other);
        self.operate(op, ty, other, value, wish)
    }

    fn binary(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId, wish: Option<Slot>) -> Slot {
        let (a, b) = (self.value(left), self.value(right));
        self.blame(self.tree[id].span);
        self.check_shift(op, right, b);
        let ty = self.operand_type(left, right);
        self.operate(op, ty, a, b, wish)
    }

    /// The type whose operator applies. The first cell of anything that can be nil tells whether it is.
    pub(super) fn operand_type(&mut self, left: ExprId, right: ExprId) -> Type {
        let (ty, is_nil) = (self.tree[left].ty, |id: ExprId| matches!(self.tree[id].kind, ExprKind::Zero));
        match self.types.shape(ty) {
            shape if shape.has_nil() && (is_nil(left) || is_nil(right)) => return Type::UINTPTR,
            Shape::Pointer(to) if self.types.layout(*to).size == 0 => {
                let message = "Go does not say whether pointers to values of size zero are equal";
                self.refuse(Kind::Undecidable.at(self.unit.span, message).hint("give the type a field"));
            }
            _ => {}
        }
        ty
    }

    pub(super) fn check_shift(&mut self, op: BinaryOp, count: ExprId, slot: Slot) {
        if op.is_shift() && !self.is_unsigned(self.tree[count].ty) && self.tree[count].constant().is_none() {
            self.other(0, Other::CheckShift(slot));
        }
    }

    /// Applies an operator to two operands of type `ty`.
    pub(super) fn operate(&mut self, op: BinaryOp, ty: Type, left: Slot, right: Slot, wish: Option<Slot>) -> Slot {
        let to = self.granted(wish, if op.is_comparison() { Type::BOOL } else { ty });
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

    fn convert(&mut self, id: ExprId, how: Conversion, operand: ExprId, wish: Option<Slot>) -> Slot {
        if how.is_free() || how == Conversion::BetweenInterfaces {
            return self.wished(operand, wish);
        }
        let (source, ty, from) = (self.tree[operand].ty, self.tree[id].ty, self.value(operand));
        let length = |array| self.types.length(array).expect("it is converted to an array");
        let other = match how {
            Conversion::Number => match self.number(source).zip(self.number(ty)) {
                Some((source, result)) if source != result => Other::Convert(source, result, from),
                _ => return from,
            },
            Conversion::ToInterface => Other::Box(source, from),
            Conversion::ToString => Other::ToString(source, from),
            Conversion::ToSlice => Other::ToSlice(self.source(id), from),
            Conversion::ToArrayPointer => Other::ArrayOf(from, length(self.types.element(ty))),
            Conversion::ToArray => {
                let len = length(ty);
                self.blame(self.tree[id].span);
                let array = self.compute(Type::UINTPTR, Other::ArrayOf(from, len));
                return self.read(if len == 0 { Place::Frame(array) } else { Place::Memory(array, 0) }, ty, wish);
            }
            Conversion::Identity | Conversion::Retype | Conversion::BetweenInterfaces => {
                unreachable!("these take no code")
            }
        };
        self.finish(id, other, wish)
    }

    /// The `v, ok` of a look-up in a map, or of an assertion.
    pub(super) fn with_flag(&mut self, id: ExprId) -> Slot {
        let (tree, expr) = (self.tree, &self.tree[id]);
        let cells = self.cells(expr.ty);
        let to = self.slots(cells.saturating_add(1));
        match expr.kind {
            ExprKind::MapIndex { map, key } => {
                let (ty, map, key) = (tree[map].ty, self.value(map), self.value(key));
                self.blame(expr.span);
                self.other(to, Other::Map(MapOp::Get(key), ty, map));
            }
            ExprKind::Assert { interface, .. } => {
                let value = self.value(interface);
                self.zero(expr.ty, Some(to));
                self.other(to + cells, Other::Holds(expr.ty, value));
                let fails = self.emit(Instr::JumpIf(to + cells, false, 0));
                self.other(to, Other::Assert(tree[interface].ty, expr.ty, value));
                self.land(fails);
            }
            _ => unreachable!("nothing else gives a flag"),
        }
        to
    }

    /// Writes the elements of a literal of type `ty` into zeroed memory.
    pub(super) fn fill(&mut self, start: Place, ty: Type, elements: &[Element]) {
        let fields = if matches!(self.types.shape(ty), Shape::Struct(_)) { self.types.offsets(ty) } else { Vec::new() };
        for Element { position, value, .. } in elements {
            let ty = self.tree[*value].ty;
            let offset = fields
                .get(*position as usize)
                .map_or(position.wrapping_mul(self.cells(ty).into()), |field| field.cells);
            self.briefly(|own| match start.further(offset as u32) {
                Place::Frame(slot) => own.value_into(*value, slot),
                place @ Place::Memory(..) => {
                    let from = own.value(*value);
                    own.write(place, from, ty);
                }
            });
        }
    }

    fn map_literal(&mut self, ty: Type, entries: &[Entry]) -> Slot {
        let map = self.compute(ty, Other::Map(MapOp::New, ty, 0));
        for entry in entries {
            self.briefly(|own| {
                let (key, value) = (own.value(entry.key), own.value(entry.value));
                own.other(0, Other::Map(MapOp::Set(key, value), ty, map));
            });
        }
        map
    }
}
