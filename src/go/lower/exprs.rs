//! Expressions.

use super::Lowerer;
use super::places::Place;
use crate::go::code::{Instr, MapOp, MapType, Number, Other, Slot, Static, static_pointer, type_cell};
use crate::go::tree::{Conversion, Element, Entry, ExprId, ExprKind, Node};
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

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
                self.emit(Instr::Const(to, static_pointer(id)));
                return to;
            }
            ExprKind::Closure(literal) if self.plan.dead.contains(&id) => {
                return self.dropped_literal(id, *literal, wish);
            }
            ExprKind::Closure(literal) => self.closure(id, *literal),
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
                    residence: Residence::Unknown,
                }
            }
            ExprKind::MapIndex { .. } => return self.with_flag(id),
            ExprKind::Slice { base, low, high, max } => return self.reslice(id, *base, [*low, *high, *max], wish),
            ExprKind::Unary { op, operand } => return self.unary(*op, *operand, wish),
            ExprKind::Binary { op, left, right } => return self.binary(id, *op, *left, *right, wish),
            ExprKind::Logical { .. } => return self.truth(id),
            ExprKind::Convert { how, operand, .. } => return self.convert(id, *how, *operand, wish),
            ExprKind::Assert { interface, proven } => {
                let value = self.value(*interface);
                if *proven {
                    self.check_interface(value, id);
                }
                self.blame(expr.span);
                self.emit(Instr::CheckType(value, tree[*interface].ty, expr.ty));
                return self.unboxed(value, expr.ty, wish);
            }
            ExprKind::Composite { elements } if self.types.shape(expr.ty).is_slice() => {
                return self.slice_literal(id, elements);
            }
            ExprKind::Composite { elements } => {
                let to = self.zero(expr.ty, None);
                self.fill(Place::Frame(to), expr.ty, elements);
                return to;
            }
            ExprKind::MapLiteral { entries } => return self.map_literal(expr.ty, entries),
            ExprKind::CompositeAddress { composite: literal } => {
                let value = self.value(*literal);
                return self.boxed(value, tree[*literal].ty, self.residence(id));
            }
            ExprKind::New => Other::New(self.types.element(expr.ty), self.residence(id)),
            ExprKind::Make { len, cap } => self.make(id, *len, *cap),
            ExprKind::Call { callee, args } => return self.call(id, callee, args),
            ExprKind::Append { slice, items, spread } => return self.append(id, *slice, items, *spread, wish),
            ExprKind::Builtin { builtin, args } => return self.builtin(id, *builtin, args),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                return self.wished(*value, wish);
            }
            ExprKind::ReadTwice { early, late, doubt } => {
                let error = doubt.refusal(expr.span);
                tree.walk(*late, &mut |node| {
                    if let Node::Expr(part) = node {
                        self.executable.read_twice.extend(tree[part].span);
                    }
                });
                let (early, late) = (self.read_variable(*early), self.value(*late));
                return self.other(late, Other::CheckSameValue(expr.ty, early, error));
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

    fn number(&self, ty: Type) -> Option<Number> {
        match self.types.shape(ty) {
            Shape::Int(int) => Some(Number::Int(*int)),
            Shape::Float(bits) => Some(Number::Float(*bits)),
            _ => None,
        }
    }

    fn convert(&mut self, id: ExprId, how: Conversion, operand: ExprId, wish: Option<Slot>) -> Slot {
        let (source, ty, is_free) =
            (self.tree[operand].ty, self.tree[id].ty, how.is_free() || how == Conversion::BetweenInterfaces);
        let from = self.wished(operand, wish.filter(|_| is_free));
        if self.program.uses.addresses {
            self.blame(self.tree[id].span);
            self.check_conversion(source, ty, from);
        }
        if how == Conversion::ToInterface
            && self.program.uses.allocation_counts
            && !self.types.is_pointer_shaped(source)
        {
            self.other(0, Other::StopCountingAllocations);
        }
        let length = |array| self.types.length(array).expect("it is converted to an array");
        let other = match how {
            Conversion::Number => match self.number(source).zip(self.number(ty)) {
                Some((Number::Int(source), Number::Int(int))) if int.bits < 64 && source != int => {
                    let to = self.granted(wish, ty);
                    self.emit(Instr::Wrap(to, int, from));
                    return to;
                }
                Some((Number::Int(_), Number::Int(_))) => return from,
                Some((source, result)) if source != result => Other::Convert(source, result, from),
                _ => return from,
            },
            Conversion::ToInterface if self.cells(source) == 1 => {
                let to = self.granted(wish, ty);
                return self.word_in_interface(from, source, to);
            }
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
            Conversion::Identity | Conversion::Retype | Conversion::BetweenInterfaces => return from,
        };
        self.finish(id, other, wish)
    }

    /// Makes `to` an interface that holds a `source`, which takes one cell.
    pub(super) fn word_in_interface(&mut self, value: Slot, source: Type, to: Slot) -> Slot {
        self.emit(Instr::Move(to + 1, value));
        self.emit(Instr::Const(to, type_cell(source)));
        to
    }

    /// The value in an interface that is known to hold a `ty`.
    pub(super) fn unboxed(&mut self, interface: Slot, ty: Type, wish: Option<Slot>) -> Slot {
        match self.cells(ty) {
            _ if self.types.shape(ty).is_interface() => interface,
            1 => interface + 1,
            _ => self.read(Place::Memory(interface + 1, 0), ty, wish),
        }
    }

    /// The `v, ok` of a look-up in a map, an assertion or a receive.
    pub(super) fn with_flag(&mut self, id: ExprId) -> Slot {
        let (tree, expr) = (self.tree, &self.tree[id]);
        if let ExprKind::Builtin { builtin, args } = &expr.kind {
            return self.builtin(id, *builtin, args);
        }
        let cells = self.cells(expr.ty);
        let to = self.slots(cells.saturating_add(1));
        match expr.kind {
            ExprKind::MapIndex { map, key } => {
                let (ty, map, key) = (tree[map].ty, self.value(map), self.value(key));
                self.blame(expr.span);
                self.emit(Instr::MapGet { to, map, key, ty: MapType::of(ty, self.types).into() });
            }
            ExprKind::Assert { interface, .. } => {
                let value = self.value(interface);
                self.zero(expr.ty, Some(to));
                self.emit(Instr::Const(to + cells, 0));
                let fails = self.jump_if_holds(value, expr.ty, false);
                let held = self.unboxed(value, expr.ty, Some(to));
                self.copy(to, held, expr.ty);
                self.emit(Instr::Const(to + cells, 1));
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
                place @ (Place::Memory(..) | Place::Element(..)) => {
                    let from = own.value(*value);
                    own.write(place, from, ty);
                }
            });
        }
    }

    fn map_literal(&mut self, ty: Type, entries: &[Entry]) -> Slot {
        let map = self.compute(ty, self.on_map(MapOp::New, ty, 0));
        for entry in entries {
            self.briefly(|own| {
                let (key, value) = (own.value(entry.key), own.value(entry.value));
                own.emit(Instr::MapSet { map, key, from: value, ty: MapType::of(ty, own.types).into() });
            });
        }
        map
    }
}
