//! Adds the dependencies of expressions, and notes which of their operands decide an allocation.

use super::graph::{Region, Value, Vertex};
use super::{Allocated, Analyser};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Conversion, ExprId, ExprKind, Node};
use crate::go::types::{Shape, Type};

impl Analyser<'_> {
    pub(super) fn expr(&mut self, id: ExprId) -> Value {
        let value = self.operation(id);
        // An operation may pass an operand's value on. Its own vertex is needed to tell whether it matters itself.
        let vertex = self.graph.depending_on(&[value.vertex]);
        self.exprs.push((id, vertex));
        Value { vertex, ..value }
    }

    fn operation(&mut self, id: ExprId) -> Value {
        let (types, expr) = (self.types, &self.tree[id]);
        self.span = expr.span.or(self.span);
        match &expr.kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Blank => self.graph.value(&[]),
            ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Index { .. }
            | ExprKind::MapIndex { .. } => {
                let (region, position) = self.locate(id);
                self.graph.load(types, region, expr.ty, &position)
            }
            ExprKind::Address { place } => {
                let (target, position) = self.locate(*place);
                Value { vertex: self.graph.depending_on(&position), target }
            }
            ExprKind::Func(named) => self.function_value(named.func, expr.ty, None),
            ExprKind::Closure(func_literal) => {
                self.allocation(id);
                self.function_value(*func_literal, expr.ty, None)
            }
            ExprKind::MethodValue { receiver, wrapper, .. } => {
                let receiver = self.expr(*receiver);
                self.allocation(id);
                self.function_value(*wrapper, expr.ty, Some(receiver))
            }
            ExprKind::Binary { op, left, right } => self.binary(*op, *left, *right),
            ExprKind::Logical { left, right, .. } => {
                let left = self.expr(*left).vertex;
                let right = self.under(left, |this| this.expr(*right)).vertex;
                self.graph.value(&[left, right])
            }
            ExprKind::Convert { how, operand, .. } => self.convert(*how, *operand, expr.ty),
            ExprKind::Composite { elements } if types.shape(expr.ty).is_slice() => {
                self.new_memory(id, elements.iter().map(|element| element.value))
            }
            ExprKind::CompositeAddress { composite } => self.new_memory(id, [*composite].into_iter()),
            ExprKind::New => self.new_memory(id, std::iter::empty()),
            ExprKind::MapLiteral { entries, .. } => {
                self.new_memory(id, entries.iter().flat_map(|entry| [entry.key, entry.value]))
            }
            ExprKind::Make { .. } => {
                let sizes = self.joined_operands(id).vertex;
                self.allocates(id, &[sizes]);
                self.graph.value(&[sizes])
            }
            ExprKind::Append { slice, items, spread } => self.append(id, *slice, items, *spread),
            ExprKind::Call { callee, args } => self.call(id, callee, args),
            ExprKind::Builtin { builtin, args } => self.builtin(id, *builtin, args),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                self.expr(*value)
            }
            ExprKind::Slice { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Assert { .. }
            | ExprKind::Composite { .. }
            | ExprKind::ReadTwice { .. } => self.joined_operands(id),
            ExprKind::Inlined { .. } | ExprKind::Sugar(_) => unreachable!("ordering leaves no such value"),
        }
    }

    /// Visits the operands of `id`, and gives a value that is made of all of them.
    fn joined_operands(&mut self, id: ExprId) -> Value {
        let joined = self.graph.value(&[]);
        for child in self.tree.children(id) {
            let Node::Expr(operand) = child else { unreachable!("only a sequence holds statements") };
            let value = self.expr(operand);
            self.graph.depend(joined.vertex, value.vertex);
            self.graph.merge(joined.target, value.target);
        }
        joined
    }

    /// The region that has the value of `id`, and the vertices on which its position there depends.
    fn locate(&mut self, id: ExprId) -> (Region, Vec<Vertex>) {
        let through = |value: Value| (value.target, vec![value.vertex]);
        match self.tree[id].kind {
            ExprKind::Var(var) => (self.home(var), Vec::new()),
            ExprKind::Field { base, .. } => self.locate(base),
            ExprKind::PointerField { pointer, .. } | ExprKind::Deref { pointer } => through(self.expr(pointer)),
            ExprKind::Index { base, index } => {
                let is_array = self.types.shape(self.tree[base].ty).is_array();
                let (region, mut position) = if is_array { self.locate(base) } else { through(self.expr(base)) };
                position.push(self.expr(index).vertex);
                (region, position)
            }
            ExprKind::MapIndex { map, key } => {
                let (map, wanted, key_type) = (self.expr(map), self.expr(key), self.tree[key].ty);
                let keys = self.graph.load(self.types, map.target, key_type, &[map.vertex]);
                (map.target, vec![self.compared(wanted, key_type), self.compared(keys, key_type)])
            }
            _ => {
                let (value, region) = (self.expr(id), self.graph.region());
                self.graph.store(self.types, region, self.tree[id].ty, value, &[]);
                (region, Vec::new())
            }
        }
    }

    pub(super) fn assign(&mut self, target: ExprId, value: Value) {
        self.span = self.tree[target].span.or(self.span);
        let (region, mut conditions) = match self.tree[target].kind {
            ExprKind::Blank => return,
            ExprKind::MapIndex { map, key } => (self.change_map(map, key), Vec::new()),
            _ => self.locate(target),
        };
        conditions.push(self.control);
        self.graph.store(self.types, region, self.tree[target].ty, value, &conditions);
        // The element's old value does not matter to the assignment.
        if matches!(self.tree[target].kind, ExprKind::Index { .. }) {
            let unused = self.graph.vertex();
            self.exprs.push((target, unused));
        }
    }

    /// Visits an insertion or a deletion, and gives the map's region. What a map allocates depends on all its keys.
    fn change_map(&mut self, map: ExprId, key: ExprId) -> Region {
        let (map, value, ty) = (self.expr(map), self.expr(key), self.tree[key].ty);
        let compared = self.compared(value, ty);
        self.effect(&[map.vertex, compared]);
        self.graph.store(self.types, map.target, ty, value, &[]);
        map.target
    }

    /// A vertex for all that a comparison of `value` looks at.
    pub(super) fn compared(&mut self, value: Value, ty: Type) -> Vertex {
        match self.types.shape(ty) {
            Shape::Pointer(_) | Shape::Slice(_) | Shape::Map(..) | Shape::Chan(..) => value.vertex,
            _ => self.graph.with_contents(self.types, value, ty),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Value {
        let (ty, operands) = (self.tree[left].ty, [self.expr(left), self.expr(right)]);
        if op.is_comparison() {
            let is_with_nil = [left, right].iter().any(|side| matches!(self.tree[*side].kind, ExprKind::Zero));
            let is_nil_test = is_with_nil && self.types.shape(ty).has_nil();
            let compared = operands.map(|value| if is_nil_test { value.vertex } else { self.compared(value, ty) });
            return self.graph.value(&compared);
        }
        let vertices = operands.map(|value| value.vertex);
        let result = self.graph.value(&vertices);
        if self.types.shape(ty).is_string() {
            self.effect(&vertices);
            for operand in operands {
                self.copy_elements(result, operand, Type::BYTE);
            }
        }
        result
    }

    /// Copies elements of type `ty` from the slice or string `from` into the array of `to`.
    fn copy_elements(&mut self, to: Value, from: Value, ty: Type) {
        let element = self.graph.load(self.types, from.target, ty, &[from.vertex]);
        self.graph.store(self.types, to.target, ty, element, &[to.vertex, self.control]);
    }

    fn convert(&mut self, how: Conversion, operand: ExprId, ty: Type) -> Value {
        let (types, from, value) = (self.types, self.tree[operand].ty, self.expr(operand));
        match how {
            // A small number needs no allocation to go into an interface.
            Conversion::ToInterface if !types.is_pointer_shaped(from) => self.effect(&[value.vertex]),
            Conversion::ToString | Conversion::ToSlice => {
                let slice = if how == Conversion::ToString { from } else { ty };
                let is_of_bytes = types.shape(slice).is_slice() && types.underlying(types.element(slice)) == Type::BYTE;
                // The length of a conversion to or from runes depends on which runes they are.
                let length = if is_of_bytes { value.vertex } else { self.graph.with_contents(types, value, from) };
                self.effect(&[length]);
                let result = self.graph.value(&[length]);
                self.copy_elements(result, value, Type::BYTE);
                return result;
            }
            Conversion::ToArray => return self.graph.load(types, value.target, ty, &[value.vertex]),
            Conversion::Identity
            | Conversion::Retype
            | Conversion::Number
            | Conversion::ToInterface
            | Conversion::BetweenInterfaces
            | Conversion::ToArrayPointer => {}
        }
        value
    }

    /// Notes that the expression `id` may take memory of a fixed size from the heap.
    fn allocation(&mut self, id: ExprId) {
        if !(self.is_on_stack)(Allocated::Expr(id)) {
            self.allocates(id, &[]);
        }
    }

    /// Notes that the expression `id` allocates or prints, in a way that depends on `operands`.
    pub(super) fn allocates(&mut self, id: ExprId, operands: &[Vertex]) {
        self.span = self.tree[id].span.or(self.span);
        self.effect(operands);
    }

    /// Visits `id`, which makes new memory with these `parts` in it.
    fn new_memory(&mut self, id: ExprId, parts: impl Iterator<Item = ExprId>) -> Value {
        let pointer = self.graph.value(&[]);
        for part in parts {
            let value = self.expr(part);
            self.graph.store(self.types, pointer.target, self.tree[part].ty, value, &[]);
        }
        self.allocation(id);
        pointer
    }

    fn append(&mut self, id: ExprId, slice: ExprId, items: &[ExprId], spread: bool) -> Value {
        let (old, ty) = (self.expr(slice), self.types.element(self.tree[id].ty));
        let new = Value { vertex: self.graph.depending_on(&[old.vertex]), ..old };
        for item in items {
            let item = self.expr(*item);
            if spread {
                self.graph.depend(new.vertex, item.vertex);
                self.copy_elements(new, item, ty);
            } else {
                self.graph.store(self.types, new.target, ty, item, &[new.vertex, self.control]);
            }
        }
        self.allocates(id, &[new.vertex]);
        new
    }

    fn builtin(&mut self, id: ExprId, builtin: Builtin, args: &[ExprId]) -> Value {
        let (tree, types) = (self.tree, self.types);
        match builtin {
            // The length of a map or a channel is not in its header. But all that changes it is known to matter.
            Builtin::Len | Builtin::Cap | Builtin::KeepAlive | Builtin::DeferFrame => {
                let header = self.joined_operands(id).vertex;
                self.graph.value(&[header])
            }
            Builtin::Min | Builtin::Max => {
                let best = self.joined_operands(id);
                Value { vertex: self.compared(best, tree[id].ty), ..best }
            }
            Builtin::Copy => {
                let (to, from) = (self.expr(args[0]), self.expr(args[1]));
                self.copy_elements(to, from, types.element(tree[args[0]].ty));
                self.graph.value(&[to.vertex, from.vertex])
            }
            Builtin::Clear if types.shape(tree[args[0]].ty).is_slice() => {
                let (slice, zero) = (self.expr(args[0]), self.graph.value(&[]));
                let element = types.element(tree[args[0]].ty);
                self.graph.store(types, slice.target, element, zero, &[slice.vertex, self.control]);
                zero
            }
            Builtin::Delete => {
                self.change_map(args[0], args[1]);
                self.graph.value(&[])
            }
            Builtin::Clear
            | Builtin::Panic
            | Builtin::Recover
            | Builtin::Print
            | Builtin::Println
            | Builtin::SliceData
            | Builtin::StringData
            | Builtin::UnsafeSlice
            | Builtin::UnsafeString
            | Builtin::UnsafeAdd
            | Builtin::Send
            | Builtin::Receive
            | Builtin::Close
            | Builtin::Select { .. }
            | Builtin::SendCase
            | Builtin::ReceiveCase { .. }
            | Builtin::PanicRangeState => {
                let operands: Vec<_> = args.iter().map(|arg| (self.expr(*arg), tree[*arg].ty)).collect();
                let inputs: Vec<_> =
                    operands.iter().map(|(value, ty)| self.graph.with_contents(types, *value, *ty)).collect();
                self.allocates(id, &inputs);
                // What is sent or thrown may be changed before it is received or recovered, so it is followed there.
                let result = self.graph.value(&inputs);
                if !matches!(builtin, Builtin::Print | Builtin::Println) {
                    for (value, _) in operands {
                        self.graph.merge(result.target, value.target);
                    }
                }
                result
            }
        }
    }
}
