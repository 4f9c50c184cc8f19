//! The order of evaluation within each kind of statement (`stmt` in `walk/order.go`).

use super::{Orderer, allocations, old_compilers};
use crate::diagnostic::Kind;
use crate::go::tree::{Builtin, Callee, Expr, ExprId, ExprKind, Node, Range, Stmt, StmtId, Switch, Tree, VarId};
use crate::go::types::Shape;
use crate::message::message;
use crate::runtime::OrderFeature;

impl Orderer<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        for stmt in body {
            self.stmt(*stmt);
        }
    }

    /// Emits the statements that must run before `id`, and then `id` itself.
    pub(super) fn stmt(&mut self, id: StmtId) {
        let has_effects = self.may_change_operands(id);
        let outer = std::mem::replace(&mut self.has_effects, has_effects);
        let binds_arguments = std::mem::take(&mut self.binds_arguments);
        let mut stmt = std::mem::replace(&mut self.tree[id], Stmt::Labeled);
        if !matches!(stmt, Stmt::TypeSwitch(_)) {
            self.out.extend(allocations(self.tree, self.input, stmt.defines()));
        }
        match &mut stmt {
            Stmt::Declare(_)
            | Stmt::Labeled
            | Stmt::GotoTarget(_)
            | Stmt::Goto(_)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::MoveToHeap { .. }
            | Stmt::Allocate(_)
            | Stmt::Mark(_) => {}
            Stmt::Assign { targets, values, parallel, .. } => {
                self.with_temporaries(|this| match (&mut targets[..], &mut values[..]) {
                    ([target], [value]) if !*parallel => this.assign(target, value),
                    (targets, values) => this.assign_several(id, targets, values, binds_arguments),
                })
            }
            &mut Stmt::Update { op, target, value } if self.old_update_reads_early(value) => {
                stmt = self.with_temporaries(|this| this.old_early_update(op, target, value))
            }
            Stmt::Update { target, value, .. } => self.with_temporaries(|this| {
                *target = this.target(*target);
                *value = this.expr(*value);
                this.value_before_entry(*target, value);
            }),
            Stmt::Unpack { defines, values } => {
                if let Some(assignment) = self.with_temporaries(|this| this.unpack(defines, values)) {
                    stmt = assignment;
                }
            }
            Stmt::Eval(effect) => match self.expression_statement(*effect) {
                Some(left) => *effect = left,
                None => stmt = Stmt::Block(Vec::new()),
            },
            Stmt::Block(body) | Stmt::Breakable { body, .. } => {
                *body = self.collect_statements(|this| this.statements(body)).0
            }
            Stmt::If { condition, then, otherwise } => {
                *condition = self.with_temporaries(|this| this.expr(*condition));
                *then = self.block(then);
                *otherwise = self.block(otherwise);
            }
            Stmt::For(each) => {
                self.statements(&std::mem::take(&mut each.init));
                self.with_temporaries(|this| {
                    each.condition = each.condition.map(|condition| this.in_place(condition, Self::expr));
                    each.body = this.block(&each.body);
                    each.post = this.block(&each.post);
                });
            }
            Stmt::Range(range) => self.with_temporaries(|this| this.range(range)),
            Stmt::Switch(switch) => self.with_temporaries(|this| {
                let order = compiled_order(this.tree, switch);
                this.select_assignments.extend(select_assignments(this.tree, switch));
                switch.subject = switch.subject.map(|subject| this.expr(subject));
                for clause in &mut switch.clauses {
                    for case in &mut clause.cases {
                        *case = this.in_place(*case, Self::expr);
                    }
                    clause.body = this.block(&clause.body);
                }
                switch.clauses = order.into_iter().map(|at| switch.clauses[at].clone()).collect();
            }),
            Stmt::TypeSwitch(switch) => self.with_temporaries(|this| {
                switch.subject = this.expr(switch.subject);
                for clause in &mut switch.clauses {
                    clause.body =
                        [allocations(this.tree, this.input, clause.variable), this.block(&clause.body)].concat();
                }
            }),
            // The compiler does not free the temporaries of a `return` until the end of the block.
            Stmt::Return(values) => self.list(values),
            Stmt::Defer { call, .. } => self.with_temporaries(|this| this.operands(*call)),
            Stmt::CheckNil { interface } => *interface = self.with_temporaries(|this| this.expr(*interface)),
        }
        self.tree[id] = stmt;
        self.out.push(id);
        self.has_effects = outer;
    }

    /// Whether the statement has an operand that may change a variable. The outermost call of `f(x)` or `v = f(x)` does
    /// not count, since every other operand has been read by the time it runs.
    fn may_change_operands(&self, id: StmtId) -> bool {
        let mut found = self.old_adds_entry_before_value(id);
        let is_single = match &self.tree[id] {
            Stmt::Eval(_) => true,
            Stmt::Assign { targets, .. } => matches!(targets[..], [only] if self.tree[only].var().is_some()),
            _ => false,
        };
        self.tree.each_child(id, |child| match child {
            Node::Expr(id)
                if is_single && !matches!(self.tree[id].kind, ExprKind::Inlined { .. } | ExprKind::Sequence { .. }) =>
            {
                self.tree.each_child(id, |operand| found = found || self.has_effect(operand))
            }
            Node::Expr(_) => found = found || self.has_effect(child),
            Node::Stmt(_) => {}
        });
        found
    }

    /// Orders an expression statement. Returns the expression that is left, or `None` if it was an inlined call.
    fn expression_statement(&mut self, id: ExprId) -> Option<ExprId> {
        match self.tree[id].kind.clone() {
            ExprKind::Sequence { first, value } => {
                self.statements(&first);
                self.expression_statement(value)
            }
            ExprKind::Inlined { setup, body, .. } => {
                self.inlined(&setup, body);
                None
            }
            _ => {
                self.with_temporaries(|this| this.operands(id));
                self.temporaries_inside(id);
                Some(id)
            }
        }
    }

    /// Orders the operands of an assignment's target, which itself is never moved to a temporary.
    fn target(&mut self, id: ExprId) -> ExprId {
        self.operands(id);
        id
    }

    /// Orders `target = value`. In `m[k] = append(m[k], …)`, both sides share one evaluation of `m` and `k`,
    /// unless those concatenate strings.
    fn assign(&mut self, target: &mut ExprId, value: &mut ExprId) {
        let is_concatenation =
            |part: &Expr| matches!(part.kind, ExprKind::Binary { .. }) && self.input.types.shape(part.ty).is_string();
        let appends_to_entry = self.has(OrderFeature::AppendsToEntry)
            && matches!(self.tree[*target].kind, ExprKind::MapIndex { .. })
            && matches!(self.tree[*value].kind, ExprKind::Append { slice, .. } if self.tree.is_same(*target, slice))
            && !self.tree.any(*target, &is_concatenation);
        *target = self.target(*target);
        match (self.tree[*target].kind.clone(), self.tree[*value].kind.clone()) {
            (ExprKind::MapIndex { map, key }, ExprKind::Append { mut items, spread, .. }) if appends_to_entry => {
                let is_converted = self.is_key_converted(map, key);
                let (map, key) =
                    (self.cheap(map), if is_converted { self.copy_to_temporary(key) } else { self.cheap(key) });
                self.tree[*target].kind = ExprKind::MapIndex { map, key };
                self.list(&mut items);
                let slice = self.tree.add(self.tree[*target].clone());
                self.tree[*value].kind = ExprKind::Append { slice, items, spread };
            }
            _ => *value = self.expr_assigned_to(*value, Some(*target)),
        }
        self.value_before_entry(*target, value);
    }

    /// Orders the assignment `id`, which has the form for several targets. The operands of the targets come first, and
    /// then the values.
    fn assign_several(&mut self, id: StmtId, targets: &mut [ExprId], values: &mut [ExprId], binds_arguments: bool) {
        self.old_refuse_dependent_unpacking(targets, values);
        // In `case a[f()] = <-channel`, the value is received before the target is evaluated.
        let has_received = self.select_assignments.contains(&id);
        if has_received {
            self.list(values);
        }
        for target in targets.iter_mut() {
            *target = self.target(*target);
        }
        if !has_received {
            self.old_read_targets_twice(targets, values);
            self.list_in_doubt(values, if binds_arguments { values.len() } else { 0 });
        }
        self.old_refuse_late_logic(targets, values);
    }

    /// Refuses the program, because it is not known when this release evaluates the operands of `target`.
    pub(super) fn refuse_target(&mut self, target: ExprId) {
        let message = message!(error.place_order);
        let error = Kind::Undecidable.at(self.tree[target].span, message);
        self.refusal.get_or_insert(error.hint(message!(hint.new_variables_first)));
    }

    /// If `target` is `m[k]`, evaluates `value` ahead of the statement, so that a panic in it comes before the map has
    /// the entry. Of an `append`, only the appended items are evaluated ahead (`safeMapRHS`).
    fn value_before_entry(&mut self, target: ExprId, value: &mut ExprId) {
        if !matches!(self.tree[target].kind, ExprKind::MapIndex { .. }) {
            return;
        }
        match self.tree[*value].kind.clone() {
            ExprKind::Append { slice, mut items, spread } => {
                for item in &mut items {
                    *item = self.cheap(*item);
                }
                self.tree[*value].kind = ExprKind::Append { slice, items, spread };
            }
            _ if !old_compilers::adds_entry_before_value(self.input.build) => *value = self.cheap(*value),
            _ => {}
        }
    }

    /// Orders `t1, t2 := values`. If `values` is an inlined call, returns the assignment from its result variables that
    /// replaces the statement.
    fn unpack(&mut self, defines: &[VarId], values: &mut ExprId) -> Option<Stmt> {
        match self.tree[*values].kind.clone() {
            ExprKind::Sequence { first, value } => {
                self.statements(&first);
                *values = value;
                self.unpack(defines, values)
            }
            ExprKind::Inlined { setup, body, results } => {
                self.inlined(&setup, body);
                let results =
                    results.iter().map(|result| self.tree.mention(*result, self.tree[*values].span)).collect();
                let assignment = self.tree.assign_all(defines, results, true);
                Some(self.tree[assignment].clone())
            }
            _ => {
                self.operands(*values);
                // The compiler takes a temporary for each value (`as2func`). The model does not use them, but taking
                // them changes the order of the free list.
                for (at, var) in defines.iter().enumerate() {
                    let shaped = match self.tree[*values].kind {
                        ExprKind::Call { callee: Callee::Static(named), .. } => {
                            self.tree[self.tree[named.func].results[at]].shaped
                        }
                        _ => self.tree[*values].shaped,
                    };
                    self.temporary(self.tree[*var].ty, shaped);
                }
                None
            }
        }
    }

    fn range(&mut self, range: &mut Range) {
        let targets = Vec::from_iter(range.key.into_iter().chain(range.value));
        self.old_refuse_dependent_range_targets(range.over, &targets);
        if let Some(target) = targets.into_iter().find(|target| self.has_effect((*target).into()))
            && !self.has(OrderFeature::RangeTargetCallsComeFirst)
        {
            self.refuse_target(target);
        }
        range.over = self.expr(range.over);
        // The loop works on a copy of the slice, so that an assignment in the body does not change what it ranges over.
        let wants_value = range.value.is_some_and(|value| !self.tree[value].is_blank());
        if wants_value && matches!(self.input.types.shape(self.tree[range.over].ty), Shape::Slice(_)) {
            range.over = self.copy_to_temporary(range.over);
        }
        range.key = range.key.map(|key| self.in_place(key, Self::target));
        range.value = range.value.map(|value| self.in_place(value, Self::target));
        range.body = self.block(&range.body);
    }

    /// Orders `id` with the function `order`, but keeps the emitted statements inside the expression. That is needed if
    /// it is evaluated repeatedly, or perhaps not at all (`exprInPlace`).
    pub(super) fn in_place(&mut self, id: ExprId, order: fn(&mut Self, ExprId) -> ExprId) -> ExprId {
        let (first, value) = self.collect_statements(|this| order(this, id));
        if first.is_empty() {
            value
        } else {
            self.tree.synthesize(ExprKind::Sequence { first, value }, self.tree[id].ty)
        }
    }
}

/// The sends and receives of `switch`, if it stands for a `select` statement.
fn select_cases<'a>(tree: &'a Tree, switch: &Switch) -> Option<&'a [ExprId]> {
    match &tree[switch.subject?].kind {
        ExprKind::Builtin { builtin: Builtin::Select { .. }, args } => Some(args),
        _ => None,
    }
}

/// If `switch` stands for a `select`, gives the first statement of each clause that receives. That statement assigns
/// the received value.
fn select_assignments(tree: &Tree, switch: &Switch) -> Vec<StmtId> {
    let Some(args) = select_cases(tree, switch) else { return Vec::new() };
    let receives =
        |case: &ExprId| matches!(tree[*case].kind, ExprKind::Builtin { builtin: Builtin::ReceiveCase { .. }, .. });
    let clauses = switch.clauses.iter().filter(|clause| !clause.cases.is_empty());
    clauses
        .zip(args)
        .filter(|(_, case)| receives(case))
        .filter_map(|(clause, _)| clause.body.first().copied())
        .collect()
}

/// The indexes of the clauses, in the order in which the compiler generates their code. The order decides which append
/// gets a variable's stack buffer.
///
/// A `switch` is compiled as written. A `select` starts with its default, unless it has just one case. The sends
/// follow, and then the receives from last to first (`walkSelectCases` in `walk/select.go`).
fn compiled_order(tree: &Tree, switch: &Switch) -> Vec<usize> {
    let written = 0..switch.clauses.len();
    let Some(args) = select_cases(tree, switch) else { return written.collect() };
    let (default, cases): (Vec<_>, Vec<_>) = written.partition(|at| switch.clauses[*at].cases.is_empty());
    if cases.len() == 1 {
        return [cases, default].concat();
    }
    let (sends, receives): (Vec<_>, Vec<_>) = cases
        .into_iter()
        .zip(args)
        .partition(|(_, case)| matches!(tree[**case].kind, ExprKind::Builtin { builtin: Builtin::SendCase, .. }));
    default.into_iter().chain(sends.into_iter().chain(receives.into_iter().rev()).map(|(at, _)| at)).collect()
}
