//! Decides which operations of an expression are evaluated ahead of their statement (`expr1` in `walk/order.go`).

use super::{Orderer, Pool};
use crate::go::library::Temporaries;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Callee, Conversion, Expr, ExprId, ExprKind, Node, Part, Shaped, Stmt, StmtId};
use crate::go::types::{Shape, Type};

impl Orderer<'_> {
    /// Orders the expression `id`. It emits the statements that must run first, and returns the expression that is
    /// left.
    pub(super) fn expr(&mut self, id: ExprId) -> ExprId {
        self.expr_assigned_to(id, None)
    }

    /// Orders each expression of `list`, from left to right.
    pub(super) fn list(&mut self, list: &mut [ExprId]) {
        for id in list {
            *id = self.expr(*id);
        }
    }

    /// Whether evaluating `node` may change a variable.
    pub(super) fn has_effect(&self, node: Node) -> bool {
        self.tree.any(node, &|part| match part.kind {
            ExprKind::Builtin { builtin, .. } => matches!(builtin, Builtin::Copy | Builtin::Recover | Builtin::Receive),
            ExprKind::Call { .. } | ExprKind::Inlined { .. } | ExprKind::Append { .. } | ExprKind::Sequence { .. } => {
                true
            }
            _ => false,
        })
    }

    /// Like [`Self::expr`], for a value that is assigned to `target`. An operation whose result goes straight into a
    /// variable needs no temporary.
    pub(super) fn expr_assigned_to(&mut self, id: ExprId, target: Option<ExprId>) -> ExprId {
        if self.static_data.dynamic_parts.contains(&id) { self.dynamic_part(id) } else { self.operation(id, target) }
    }

    /// Orders the operands of `id`, and then either leaves its operation in the expression or moves it to a temporary.
    pub(super) fn operation(&mut self, id: ExprId, target: Option<ExprId>) -> ExprId {
        let types = self.input.types;
        let is_assigned_to_name =
            target.is_some_and(|target| self.tree[target].var().is_some() || self.tree[target].is_blank());
        let stays = match self.tree[id].kind.clone() {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Func(_)
            | ExprKind::Closure(_) => true,
            ExprKind::Sequence { first, value } => {
                self.statements(&first);
                return self.expr_assigned_to(value, target);
            }
            ExprKind::Inlined { setup, body, results } => {
                self.inlined(&setup, body);
                let operand = self.read_of(id, results[0]);
                // The compiler converts the result of generic code from its shape to its real type. The result then
                // counts as an operation and not as a name, so it may be copied.
                if self.tree[results[0]].shaped.is_some_and(|this| Some(this) != self.tree[id].shaped) {
                    let kind = ExprKind::Convert { how: Conversion::Identity, operand, implicit: true };
                    return self.tree.add(Expr { kind, ..self.tree[id] });
                }
                return operand;
            }
            ExprKind::Logical { op, left, right, .. } => return self.logical(id, op, left, right),
            ExprKind::MapLiteral { .. } => return self.map_literal(id),
            ExprKind::Call { .. } if self.input.analysis.inlining.inlined_opaque_calls.contains(&id) => {
                // The compiler inlines this library function, so its value is in a new result variable, and not in a
                // temporary that is reused.
                self.with_temporaries(|this| this.operands(id));
                self.temporaries_inside(id);
                let result = self.tree.temporary(self.tree[id].ty);
                self.out.push(self.tree.define(result, id));
                return self.read_of(id, result);
            }
            ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap, args } => {
                self.operands(id);
                is_assigned_to_name || !self.has_effects && self.tree[args[0]].var().is_some()
            }
            ExprKind::Builtin { builtin: Builtin::Receive, .. } => {
                self.operands(id);
                false
            }
            ExprKind::Builtin { builtin: builtin @ Builtin::SendCase, mut args } => {
                // A `select` evaluates the channel and the value of each send before it chooses a case.
                for arg in &mut args {
                    *arg = self.expr(*arg);
                    let is_temporary = self.in_use.iter().any(|(_, var)| self.tree[*arg].var() == Some(*var));
                    if !is_temporary {
                        *arg = self.copy_to_temporary(*arg);
                    }
                }
                self.tree[id].kind = ExprKind::Builtin { builtin, args };
                true
            }
            ExprKind::Builtin {
                builtin:
                    Builtin::SliceData
                    | Builtin::StringData
                    | Builtin::UnsafeSlice
                    | Builtin::UnsafeString
                    | Builtin::UnsafeAdd
                    | Builtin::ReceiveCase { .. },
                ..
            } => {
                self.operands(id);
                true
            }
            ExprKind::Call { .. }
            | ExprKind::Builtin { .. }
            | ExprKind::Make { .. }
            | ExprKind::New
            | ExprKind::Convert { how: Conversion::ToSlice, .. } => {
                self.operands(id);
                is_assigned_to_name
            }
            ExprKind::Append { .. } | ExprKind::Slice { .. } => {
                self.operands(id);
                let Node::Expr(slice) = self.tree.children(id)[0] else { unreachable!("the slice comes first") };
                is_assigned_to_name || target.is_some_and(|target| self.tree.is_same(target, slice))
            }
            ExprKind::Assert { interface, proven } => {
                let is_dynamic =
                    !proven && self.tree.is_dynamic_assertion(id, interface, types, self.input.build.target);
                self.operands(id);
                is_dynamic || types.is_pointer_shaped(self.tree[id].ty)
            }
            ExprKind::MapIndex { key, .. } => {
                let borrows_key = self.borrows_bytes(key);
                self.operands(id);
                !borrows_key
            }
            ExprKind::MethodValue { .. }
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Address { .. }
            | ExprKind::Index { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Binary { .. }
            | ExprKind::Convert { .. }
            | ExprKind::Composite { .. }
            | ExprKind::CompositeAddress { .. } => {
                self.operands(id);
                true
            }
            ExprKind::ReadTwice { .. } | ExprKind::Sugar(_) => {
                unreachable!("a tree is ordered once, after it is simplified")
            }
        };
        if stays { id } else { self.copy_to_temporary(id) }
    }

    /// Orders the operands of `id` from left to right. The operation itself stays where it is.
    pub(super) fn operands(&mut self, id: ExprId) {
        let (types, mut expr) = (self.input.types, self.tree[id].clone());
        match &mut expr.kind {
            ExprKind::Slice { base, low, high, max } => {
                *base = self.expr(*base);
                for bound in [low, high, max].into_iter().flatten() {
                    *bound = self.expr(*bound);
                    if self.has_effects {
                        *bound = self.cheap(*bound);
                    }
                }
            }
            ExprKind::Append { slice, items, spread: true }
                if self.tree.zeros_appended(items[0], types, self.input.build.target).is_some() =>
            {
                *slice = self.expr(*slice);
                // The `make` of `append(s, make([]T, n)...)` never runs, so only `n` is ordered.
                self.old_refuse_huge_size(items[0]);
                self.operands(items[0]);
            }
            ExprKind::Call { callee, args } if self.old_arguments_are_unordered() => {
                self.old_call_operands(callee, args)
            }
            _ => expr.parts_mut(|part| match part {
                Part::Expr(operand) => *operand = self.expr(*operand),
                Part::Stmt(_) => unreachable!("only a sequence and an inlined call hold statements"),
            }),
        }
        // Some operands are passed to the runtime by address.
        match &mut expr.kind {
            ExprKind::MapIndex { map, key } => *key = self.map_key(*map, *key),
            ExprKind::Builtin { builtin: Builtin::Delete, args } => args[1] = self.map_key(args[0], args[1]),
            ExprKind::Builtin { builtin: Builtin::Send, args } if !self.has_usable_address(args[1]) => {
                args[1] = self.copy_to_temporary(args[1])
            }
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => {
                *operand = self.interface_operand(*operand)
            }
            ExprKind::Binary { left, right, .. }
                if matches!(types.shape(self.tree[*left].ty), Shape::Struct(_) | Shape::Array(..)) =>
            {
                (*left, *right) = (self.with_address(*left), self.with_address(*right));
            }
            _ => {}
        }
        self.tree[id] = expr;
    }

    /// Accounts for the temporaries in the body of `call`, if it is an inlined call of a library function whose body
    /// the model does not look at.
    ///
    /// Some of those functions take two slice temporaries in one statement, as `append(s[:i], s[j:]...)` in
    /// `slices.Delete` does. Taking and freeing two swaps them in the free list, which changes the one that the
    /// author's next statement gets.
    pub(super) fn temporaries_inside(&mut self, call: ExprId) {
        let ExprKind::Call { callee: Callee::Static(named), .. } = self.tree[call].kind else { return };
        if !self.input.analysis.inlining.inlined_opaque_calls.contains(&call) {
            return;
        }
        let routine = self.tree[named.func].routine().expect("only a library function is inlined and still called");
        let types = self.input.types;
        let (ty, shaped) = match routine.attributes.temporaries {
            Temporaries::None => return,
            Temporaries::OfBytesBefore(feature) if self.has(feature) => return,
            Temporaries::OfBytes | Temporaries::OfBytesBefore(_) => {
                let is_bytes = |ty: &Type| !types.has_name(*ty) && *types.shape(*ty) == Shape::Slice(Type::BYTE);
                let mut plain =
                    self.free.keys().filter_map(|pool| if let Pool::Of(ty, None) = pool { Some(*ty) } else { None });
                let Some(bytes) = plain.find(is_bytes) else { return };
                (bytes, None)
            }
            Temporaries::OfResult => {
                let Expr { ty, shaped, .. } = self.tree[call];
                let shape = Shaped::of_parameter(types.underlying(ty));
                let is_composed = shaped.is_some_and(|given| given != shape);
                (ty, Some(if is_composed { shape.with_composed_argument() } else { shape }))
            }
        };
        self.with_temporaries(|this| [this.temporary(ty, shaped), this.temporary(ty, shaped)]);
    }

    /// Emits the statements of an inlined call.
    pub(super) fn inlined(&mut self, setup: &[StmtId], body: StmtId) {
        for stmt in setup {
            self.binds_arguments = self.old_arguments_are_unordered();
            self.stmt(*stmt);
        }
        self.stmt(body);
    }

    /// Orders `left && right` as `t := left; if t { t = right }`, and `||` likewise. The operator stays as it is if the
    /// statement has no effects.
    fn logical(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        if self.old_logical(id, op, left, right) {
            return id;
        }
        let result = self.temporary(self.tree[id].ty, None);
        let left = self.expr(left);
        let (mut then, right) = self.with_temporaries(|this| this.collect_statements(|this| this.expr(right)));
        if then.is_empty() && !self.has_effects {
            self.tree[id].kind = ExprKind::Logical { op, left, right, parenthesized: false };
            return id;
        }
        self.out.push(self.tree.define(result, left));
        let [condition, target, value] = [(); 3].map(|()| self.read_of(id, result));
        then.push(self.tree.assign(target, right));
        let (then, otherwise) = if op == BinaryOp::AndAnd { (then, Vec::new()) } else { (Vec::new(), then) };
        self.emit(Stmt::If { condition, then, otherwise });
        value
    }

    /// Orders a map literal. The constant entries stay in it, and each other entry becomes an assignment of its own:
    /// `map[int]int{1: 2, 3: f()}` becomes `t := map[int]int{1: 2}; t[3] = f()`.
    fn map_literal(&mut self, id: ExprId) -> ExprId {
        let ExprKind::MapLiteral { entries, size } = self.tree[id].kind.clone() else {
            unreachable!("it is a map literal")
        };
        if self.old_map_literal(id, &entries) {
            return id;
        }
        let (entries, computed): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| self.is_static(entry.key) && self.is_static(entry.value));
        self.tree[id].kind = ExprKind::MapLiteral { entries, size };
        if computed.is_empty() {
            return id;
        }
        let map = self.save(id);
        for entry in computed {
            let kind = ExprKind::MapIndex { map: self.read_of(id, map), key: entry.key };
            let target = self.tree.add(Expr { kind, span: self.tree[entry.key].span, ..self.tree[entry.value] });
            let assignment = self.tree.assign(target, entry.value);
            self.stmt(assignment);
        }
        self.read_of(id, map)
    }

    /// Whether `id` is a constant, or a struct or array literal of constants (`isStaticCompositeLiteral` in
    /// `walk/complit.go`).
    fn is_static(&self, id: ExprId) -> bool {
        !self.tree.any(id, &|part| match part.kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Convert { how: Conversion::ToInterface, .. } => false,
            ExprKind::Composite { .. } => self.input.types.shape(part.ty).is_slice(),
            _ => true,
        })
    }

    /// Whether `key` is `string(b)` for a byte slice `b`, or a composite literal with such a part. The compiler looks
    /// that key up without copying the bytes, so it must do so at once, before a call can change them
    /// (`mapKeyReplaceStrConv`).
    fn borrows_bytes(&self, key: ExprId) -> bool {
        match &self.tree[key].kind {
            ExprKind::Composite { elements } => elements.iter().any(|element| self.borrows_bytes(element.value)),
            _ => self.tree.is_string_of_bytes(key, self.input.types),
        }
    }
}
