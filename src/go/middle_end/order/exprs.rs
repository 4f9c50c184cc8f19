//! Which operations are evaluated ahead of their statement.

use super::{Orderer, Pool};
use crate::diagnostic::unsupported;
use crate::go::library::Temporaries;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Callee, Conversion, Expr, ExprId, ExprKind, Node, Part, Shaped, Stmt, StmtId};
use crate::go::types::{Shape, Type};
use crate::runtime::OldOrder;

impl Orderer<'_> {
    /// Emits what comes first, and gives what is left of `id`.
    pub(super) fn expr(&mut self, id: ExprId) -> ExprId {
        self.assigned(id, None)
    }

    pub(super) fn list(&mut self, list: &mut [ExprId]) {
        list.iter_mut().for_each(|id| *id = self.expr(*id));
    }

    pub(super) fn has_effect(&self, node: Node) -> bool {
        self.tree.any(node, &|part| match part.kind {
            ExprKind::Builtin { builtin, .. } => matches!(builtin, Builtin::Copy | Builtin::Recover | Builtin::Receive),
            ExprKind::Call { .. } | ExprKind::Inlined { .. } | ExprKind::Append { .. } | ExprKind::Sequence { .. } => {
                true
            }
            _ => false,
        })
    }

    /// Like [`Self::expr`]. An operation whose result goes straight into `target` needs no temporary.
    pub(super) fn assigned(&mut self, id: ExprId, target: Option<ExprId>) -> ExprId {
        if self.layout.parts.contains(&id) { self.part(id) } else { self.whole(id, target) }
    }

    pub(super) fn whole(&mut self, id: ExprId, target: Option<ExprId>) -> ExprId {
        let types = self.input.types;
        let to_name = target.is_some_and(|target| self.tree[target].var().is_some() || self.tree[target].is_blank());
        let stays = match self.tree[id].kind.clone() {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Func(_)
            | ExprKind::Closure(_) => true,
            ExprKind::Sequence { first, value } => {
                self.statements(&first);
                return self.assigned(value, target);
            }
            ExprKind::Inlined { setup, body, results } => {
                self.inlined(&setup, body);
                let operand = self.stand_in(id, results[0]);
                // The result of generic code is converted from its shape, and so is no longer a bare variable.
                if self.tree[results[0]].shaped.is_some_and(|own| Some(own) != self.tree[id].shaped) {
                    let kind = ExprKind::Convert { how: Conversion::Identity, operand, implicit: true };
                    return self.tree.add(Expr { kind, ..self.tree[id] });
                }
                return operand;
            }
            ExprKind::Logical { op, left, right, .. } => return self.logical(id, op, left, right),
            ExprKind::MapLiteral { .. } => return self.map_literal(id),
            ExprKind::Call { .. } if self.input.analysis.inlining.inlined_opaque_calls.contains(&id) => {
                // An inlined call has a result variable of its own.
                self.scoped(|own| own.operands(id));
                self.temporaries_inside(id);
                let result = self.tree.temporary(self.tree[id].ty);
                self.out.push(self.tree.define(result, id));
                return self.stand_in(id, result);
            }
            ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap, args } => {
                self.operands(id);
                to_name || !self.has_effects && self.tree[args[0]].var().is_some()
            }
            ExprKind::Builtin { builtin: Builtin::Receive, .. } => {
                self.operands(id);
                false
            }
            ExprKind::Builtin { builtin: builtin @ Builtin::SendCase, mut args } => {
                for arg in &mut args {
                    *arg = self.expr(*arg);
                    let is_temporary = self.in_use.iter().any(|(_, own)| self.tree[*arg].var() == Some(*own));
                    *arg = if is_temporary { *arg } else { self.copy(*arg) };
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
                to_name
            }
            ExprKind::Append { .. } | ExprKind::Slice { .. } => {
                self.operands(id);
                let Node::Expr(slice) = self.tree.children(id)[0] else { unreachable!("the slice comes first") };
                to_name || target.is_some_and(|target| self.tree.is_same(target, slice))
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
        if stays { id } else { self.copy(id) }
    }

    /// Orders the operands of `id` from left to right, and leaves the operation itself.
    pub(super) fn operands(&mut self, id: ExprId) {
        let (types, mut expr) = (self.input.types, self.tree[id].clone());
        match &mut expr.kind {
            ExprKind::Slice { base, low, high, max } => {
                *base = self.expr(*base);
                for bound in [low, high, max].into_iter().flatten() {
                    *bound = self.expr(*bound);
                    *bound = if self.has_effects { self.cheap(*bound) } else { *bound };
                }
            }
            ExprKind::Append { slice, items, spread: true }
                if self.tree.zeros_appended(items[0], types, self.input.build.target).is_some() =>
            {
                *slice = self.expr(*slice);
                self.check_size(items[0]);
                self.operands(items[0]);
            }
            ExprKind::Call { callee, args } if self.has(OldOrder::UnorderedInlinedArguments) => {
                if let Callee::Value(function) = callee {
                    *function = self.expr(*function);
                }
                let doubted = self.arguments_in_doubt(callee, args);
                self.list_in_doubt(args, doubted);
                // Arguments that still hold a call are worked out in turn, and the others before or after them.
                if args.iter().any(|arg| self.has_effect((*arg).into())) {
                    for arg in args {
                        *arg = if self.has_effect((*arg).into()) { self.copy(*arg) } else { self.read_twice(*arg) };
                    }
                }
            }
            _ => expr.parts_mut(|part| match part {
                Part::Expr(operand) => *operand = self.expr(*operand),
                Part::Stmt(_) => unreachable!("only a sequence and an inlined call hold statements"),
            }),
        }
        match &mut expr.kind {
            ExprKind::MapIndex { map, key } => *key = self.key(*map, *key),
            ExprKind::Builtin { builtin: Builtin::Delete, args } => args[1] = self.key(args[0], args[1]),
            ExprKind::Builtin { builtin: Builtin::Send, args } if !self.keeps_place(args[1]) => {
                args[1] = self.copy(args[1])
            }
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => *operand = self.boxed(*operand),
            ExprKind::Binary { left, right, .. }
                if matches!(types.shape(self.tree[*left].ty), Shape::Struct(_) | Shape::Array(..)) =>
            {
                (*left, *right) = (self.with_address(*left), self.with_address(*right));
            }
            _ => {}
        }
        self.tree[id] = expr;
    }

    /// Some inlined library functions take two slices in one statement, as `append(s[:i], s[j:]...)` in `slices.Delete`
    /// does. Those temporaries then change places among the free ones.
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
                let own = Shaped::of_parameter(types.underlying(ty));
                (ty, Some(if shaped.is_some_and(|given| given != own) { own.with_composed_argument() } else { own }))
            }
        };
        self.scoped(|own| [own.temporary(ty, shaped), own.temporary(ty, shaped)]);
    }

    pub(super) fn inlined(&mut self, setup: &[StmtId], body: StmtId) {
        for stmt in setup {
            self.binds_arguments = self.has(OldOrder::UnorderedInlinedArguments);
            self.stmt(*stmt);
        }
        self.stmt(body);
    }

    fn logical(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        if self.has(OldOrder::EvaluatesLogicLast) {
            let (left, right) = (self.expr(left), self.in_place(right, Self::expr));
            self.tree[id].kind = ExprKind::Logical { op, left, right, parenthesized: false };
            return id;
        }
        let result = self.temporary(self.tree[id].ty, None);
        let left = self.expr(left);
        let (mut then, right) = self.scoped(|own| own.apart(|own| own.expr(right)));
        if then.is_empty() && !self.has_effects {
            self.tree[id].kind = ExprKind::Logical { op, left, right, parenthesized: false };
            return id;
        }
        self.out.push(self.tree.define(result, left));
        let [condition, target, value] = [(); 3].map(|()| self.stand_in(id, result));
        then.push(self.tree.assign(target, right));
        let (then, otherwise) = if op == BinaryOp::AndAnd { (then, Vec::new()) } else { (Vec::new(), then) };
        self.emit(Stmt::If { condition, then, otherwise });
        value
    }

    /// The entries that are constants go in first, and then the others, each as an assignment of its own.
    fn map_literal(&mut self, id: ExprId) -> ExprId {
        let ExprKind::MapLiteral { entries } = self.tree[id].kind.clone() else { unreachable!("it is one") };
        if self.has(OldOrder::UnorderedMapLiterals) {
            let mut parts: Vec<_> = entries.iter().flat_map(|entry| [entry.key, entry.value]).collect();
            self.list_in_doubt(&mut parts, 2 * entries.len());
            let mut parts = parts.into_iter();
            self.tree[id].parts_mut(|part| {
                if let Part::Expr(operand) = part {
                    *operand = parts.next().expect("as many as before")
                }
            });
            return id;
        }
        let (entries, computed): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| self.is_static(entry.key) && self.is_static(entry.value));
        self.tree[id].kind = ExprKind::MapLiteral { entries };
        if computed.is_empty() {
            return id;
        }
        let map = self.save(id);
        for entry in computed {
            let kind = ExprKind::MapIndex { map: self.stand_in(id, map), key: entry.key };
            let target = self.tree.add(Expr { kind, span: self.tree[entry.key].span, ..self.tree[entry.value] });
            let assignment = self.tree.assign(target, entry.value);
            self.stmt(assignment);
        }
        self.stand_in(id, map)
    }

    fn is_static(&self, id: ExprId) -> bool {
        !self.tree.any(id, &|part| match part.kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Convert { how: Conversion::ToInterface, .. } => false,
            ExprKind::Composite { .. } => self.input.types.shape(part.ty).is_slice(),
            _ => true,
        })
    }

    /// `m[string(b)]` looks the bytes up without copying them, and so does it at once.
    fn borrows_bytes(&self, key: ExprId) -> bool {
        let types = self.input.types;
        match &self.tree[key].kind {
            ExprKind::Convert { how: Conversion::ToString, operand, .. } => {
                let from = self.tree[*operand].ty;
                types.shape(from).is_slice() && types.underlying(types.element(from)) == Type::BYTE
            }
            ExprKind::Composite { elements } => elements.iter().any(|element| self.borrows_bytes(element.value)),
            _ => false,
        }
    }

    fn check_size(&mut self, make: ExprId) {
        let (types, target) = (self.input.types, self.input.build.target);
        let len = self.tree.zeros_appended(make, types, target).and_then(|len| self.tree[len].constant()?.to_i128());
        let bytes = len.map_or(0, |len| len * i128::from(types.layout(types.element(self.tree[make].ty)).size));
        if bytes > target.arch().max_int().into() && self.has(OldOrder::RejectsHugeConstantSizes) {
            self.refusal.get_or_insert(unsupported(
                self.tree[make].span,
                "a constant size that overflows in this release's compiler",
            ));
        }
    }
}
