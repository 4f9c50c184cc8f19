//! The order of evaluation within each kind of statement.

use super::Orderer;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Callee, Expr, ExprId, ExprKind, Node, Part, Range, Stmt, StmtId, Switch, Tree, VarId};
use crate::go::types::Shape;
use crate::runtime::{OldOrder, OrderFeature};

impl Orderer<'_> {
    pub(super) fn statements(&mut self, body: &[StmtId]) {
        body.iter().for_each(|stmt| self.stmt(*stmt));
    }

    pub(super) fn stmt(&mut self, id: StmtId) {
        let has_effects = self.may_change_operands(id);
        let outer = std::mem::replace(&mut self.has_effects, has_effects);
        let binds_arguments = std::mem::take(&mut self.binds_arguments);
        let mut stmt = std::mem::replace(&mut self.tree[id], Stmt::Labeled);
        match &mut stmt {
            Stmt::Declare(_)
            | Stmt::Labeled
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::MoveToHeap { .. }
            | Stmt::Mark(_) => {}
            Stmt::Assign { targets, values, parallel, .. } => {
                self.scoped(|own| match (&mut targets[..], &mut values[..]) {
                    ([target], [value]) if !*parallel => own.assign(target, value),
                    (targets, values) => own.assign_several(id, targets, values, binds_arguments),
                })
            }
            &mut Stmt::Update { op, target, value }
                if self.has(OldOrder::UpdateReadsEarly) && self.has_effect(value.into()) =>
            {
                stmt = self.scoped(|own| own.early_update(op, target, value))
            }
            Stmt::Update { target, value, .. } => self.scoped(|own| {
                (*target, *value) = (own.target(*target), own.expr(*value));
                own.value_before_entry(*target, value);
            }),
            Stmt::Unpack { defines, values } => {
                if let Some(assignment) = self.scoped(|own| own.unpack(defines, values)) {
                    stmt = assignment;
                }
            }
            Stmt::Eval(effect) => match self.effect(*effect) {
                Some(left) => *effect = left,
                None => stmt = Stmt::Block(Vec::new()),
            },
            Stmt::Block(body) | Stmt::Breakable { body, .. } => *body = self.apart(|own| own.statements(body)).0,
            Stmt::If { condition, then, otherwise } => {
                *condition = self.scoped(|own| own.expr(*condition));
                (*then, *otherwise) = (self.block(then), self.block(otherwise));
            }
            Stmt::For(each) => {
                self.statements(&std::mem::take(&mut each.init));
                self.scoped(|own| {
                    each.condition = each.condition.map(|condition| own.in_place(condition, Self::expr));
                    (each.body, each.post) = (own.block(&each.body), own.block(&each.post));
                });
            }
            Stmt::Range(range) => self.scoped(|own| own.range(range)),
            Stmt::Switch(switch) => self.scoped(|own| {
                let order = compiled_order(own.tree, switch);
                own.receipts.extend(receipts(own.tree, switch));
                switch.subject = switch.subject.map(|subject| own.expr(subject));
                for clause in &mut switch.clauses {
                    clause.cases.iter_mut().for_each(|case| *case = own.in_place(*case, Self::expr));
                    clause.body = own.block(&clause.body);
                }
                switch.clauses = order.into_iter().map(|at| switch.clauses[at].clone()).collect();
            }),
            Stmt::TypeSwitch(switch) => self.scoped(|own| {
                switch.subject = own.expr(switch.subject);
                switch.clauses.iter_mut().for_each(|clause| clause.body = own.block(&clause.body));
            }),
            // Its temporaries stay taken to the end of the block.
            Stmt::Return(values) => self.list(values),
            Stmt::Defer { call, .. } => self.scoped(|own| own.operands(*call)),
            Stmt::CheckNil { interface } => *interface = self.scoped(|own| own.expr(*interface)),
        }
        self.tree[id] = stmt;
        self.out.push(id);
        self.has_effects = outer;
    }

    /// Whether the expressions directly in a statement hold a call or the like, other than the outermost one.
    fn may_change_operands(&self, id: StmtId) -> bool {
        // The oldest compilers make a map's entry before they read the value.
        let makes_entry = |target: &ExprId| matches!(self.tree[*target].kind, ExprKind::MapIndex { .. });
        let mut found = self.has(OldOrder::MakesEntryBeforeValue)
            && matches!(&self.tree[id], Stmt::Assign { targets, .. } if targets.iter().any(makes_entry));
        let is_single = matches!(&self.tree[id], Stmt::Eval(_))
            || matches!(&self.tree[id], Stmt::Assign { targets, .. } if matches!(targets[..], [only] if self.tree[only].var().is_some()));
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

    /// If `values` are those of one operation, the feature from which their targets are picked first.
    pub(super) fn unpacked(&self, values: &[ExprId]) -> Option<OldOrder> {
        let mut first = *values.first()?;
        while let ExprKind::Convert { operand, .. } = self.tree[first].kind {
            first = operand;
        }
        let ExprKind::Sequence { first, .. } = &self.tree[first].kind else { return None };
        let Stmt::Unpack { values, .. } = self.tree[*first.last()?] else { return None };
        Some(match self.tree[values].kind {
            ExprKind::Call { .. } | ExprKind::Inlined { .. } => OldOrder::AssignsResultsOneByOne,
            _ => OldOrder::AssignsCommaOkOneByOne,
        })
    }

    /// What is left of an expression statement.
    fn effect(&mut self, id: ExprId) -> Option<ExprId> {
        match self.tree[id].kind.clone() {
            ExprKind::Sequence { first, value } => {
                self.statements(&first);
                self.effect(value)
            }
            ExprKind::Inlined { setup, body, .. } => {
                self.inlined(&setup, body);
                None
            }
            _ => {
                self.scoped(|own| own.operands(id));
                self.temporaries_inside(id);
                Some(id)
            }
        }
    }

    fn target(&mut self, id: ExprId) -> ExprId {
        self.operands(id);
        id
    }

    fn assign(&mut self, target: &mut ExprId, value: &mut ExprId) {
        let appends_to_entry = self.has(OrderFeature::AppendsToEntry)
            && matches!(self.tree[*target].kind, ExprKind::MapIndex { .. })
            && matches!(self.tree[*value].kind, ExprKind::Append { slice, .. } if self.tree.is_same(*target, slice));
        *target = self.target(*target);
        match (self.tree[*target].kind.clone(), self.tree[*value].kind.clone()) {
            (ExprKind::MapIndex { map, key }, ExprKind::Append { mut items, spread, .. }) if appends_to_entry => {
                let is_converted = self.is_key_converted(map, key);
                let (map, key) = (self.cheap(map), if is_converted { self.copy(key) } else { self.cheap(key) });
                self.tree[*target].kind = ExprKind::MapIndex { map, key };
                self.list(&mut items);
                let slice = self.tree.add(self.tree[*target].clone());
                self.tree[*value].kind = ExprKind::Append { slice, items, spread };
            }
            _ => *value = self.assigned(*value, Some(*target)),
        }
        self.value_before_entry(*target, value);
    }

    fn assign_several(&mut self, id: StmtId, targets: &mut [ExprId], values: &mut [ExprId], binds_arguments: bool) {
        if self.unpacked(values).is_some_and(|feature| self.has(feature)) {
            self.refuse_dependent_targets(targets);
        }
        let has_received = self.receipts.contains(&id);
        if has_received {
            self.list(values);
        }
        targets.iter_mut().for_each(|target| *target = self.target(*target));
        if !has_received {
            self.targets_in_doubt(targets, values);
            self.list_in_doubt(values, if binds_arguments { values.len() } else { 0 });
        }
        // Only a logical operation of the oldest compilers still holds a call.
        let is_picked = |target: &&ExprId| self.tree[**target].var().is_none() && !self.tree[**target].is_blank();
        if self.has(OldOrder::EvaluatesLogicLast)
            && let Some(target) = targets.iter().find(is_picked)
            && values.iter().any(|value| self.has_effect((*value).into()))
        {
            self.refuse_target(*target);
        }
    }

    /// `x += f()` as `old := x; x = old + f()`.
    fn early_update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) -> Stmt {
        self.operands(target);
        self.pin(target, Self::cheap);
        let current = self.tree.add(self.tree[target].clone());
        let (left, right) = (self.copy(current), self.expr(value));
        let span = self.tree.span_from(target, value);
        let new = self.tree.add(Expr::new(ExprKind::Binary { op, left, right }, self.tree[target].ty, span));
        Stmt::Assign { targets: vec![target], values: vec![new], defines: Vec::new(), parallel: false }
    }

    /// Passes what picks the place through `save`.
    pub(super) fn pin(&mut self, place: ExprId, save: fn(&mut Self, ExprId) -> ExprId) {
        let mut expr = self.tree[place].clone();
        let enclosing = self.tree.enclosing(&expr, self.input.types);
        expr.parts_mut(|part| match part {
            Part::Expr(whole) if Some(*whole) == enclosing => self.pin(*whole, save),
            Part::Expr(operand) => *operand = save(self, *operand),
            Part::Stmt(_) => unreachable!("a place holds no statement once it is ordered"),
        });
        self.tree[place] = expr;
    }

    /// In `m[k] = v`, a panic in `v` must come before the map has the entry.
    fn value_before_entry(&mut self, target: ExprId, value: &mut ExprId) {
        if !matches!(self.tree[target].kind, ExprKind::MapIndex { .. }) {
            return;
        }
        match self.tree[*value].kind.clone() {
            ExprKind::Append { slice, mut items, spread } => {
                items.iter_mut().for_each(|item| *item = self.cheap(*item));
                self.tree[*value].kind = ExprKind::Append { slice, items, spread };
            }
            _ if !self.has(OldOrder::MakesEntryBeforeValue) => *value = self.cheap(*value),
            _ => {}
        }
    }

    /// Gives the assignment that takes its place, if the call was inlined.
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
                // The compiler passes the values through temporaries, which changes the order of the free ones.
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
        let is_string = self.input.types.shape(self.tree[range.over].ty).is_string();
        if is_string && self.has(OldOrder::StringRangeAssignsOneByOne) {
            self.refuse_dependent_targets(&targets);
        }
        if let Some(target) = targets.into_iter().find(|target| self.has_effect((*target).into()))
            && !self.has(OrderFeature::RangeTargetCallsComeFirst)
        {
            self.refuse_target(target);
        }
        range.over = self.expr(range.over);
        let wants_value = range.value.is_some_and(|value| !self.tree[value].is_blank());
        if wants_value && matches!(self.input.types.shape(self.tree[range.over].ty), Shape::Slice(_)) {
            range.over = self.copy(range.over);
        }
        range.key = range.key.map(|key| self.in_place(key, Self::target));
        range.value = range.value.map(|value| self.in_place(value, Self::target));
        range.body = self.block(&range.body);
    }

    /// For an expression that is evaluated again and again, or perhaps not at all.
    pub(super) fn in_place(&mut self, id: ExprId, order: fn(&mut Self, ExprId) -> ExprId) -> ExprId {
        let (first, value) = self.apart(|own| order(own, id));
        if first.is_empty() {
            value
        } else {
            self.tree.synthesize(ExprKind::Sequence { first, value }, self.tree[id].ty)
        }
    }
}

/// The sends and receives of `switch`, if it is a select.
fn select_cases<'a>(tree: &'a Tree, switch: &Switch) -> Option<&'a [ExprId]> {
    match &tree[switch.subject?].kind {
        ExprKind::Builtin { builtin: Builtin::Select { .. }, args } => Some(args),
        _ => None,
    }
}

/// The assignments with which the clauses of a select take what it has received, before their targets are worked out.
fn receipts(tree: &Tree, switch: &Switch) -> Vec<StmtId> {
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

/// A switch is compiled as written. A select starts with its default, unless it has just one case. The sends follow,
/// and then the receives from last to first.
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
