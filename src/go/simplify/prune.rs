//! Drops the code that a release's compiler sees can never run. What it overlooks still costs, and lets slices escape.
//!
//! From Go 1.22 the rules are those of `noder/writer.go`, and before that of `deadcode`.

use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Clause, ExprId, ExprKind, FuncId, Stmt, StmtId, Switch, Tree};
use crate::go::types::Type;
use crate::runtime::{Feature, Target};

pub(super) fn function(tree: &mut Tree, func: FuncId, target: Target) {
    let mut body = std::mem::take(&mut tree[func].body);
    Pruner { tree, func, target }.list(&mut body);
    tree[func].body = body;
}

struct Pruner<'a> {
    tree: &'a mut Tree,
    func: FuncId,
    target: Target,
}

impl Pruner<'_> {
    /// Tells whether the statements end in a way that the compiler knows never to continue.
    fn list(&mut self, body: &mut Vec<StmtId>) -> bool {
        let last_label = body.iter().rposition(|stmt| matches!(self.tree[*stmt], Stmt::Labeled));
        let (mut kept, mut ends) = (body.len(), false);
        for (at, stmt) in body.iter().enumerate() {
            if matches!(self.tree[*stmt], Stmt::Mark(_)) {
                continue;
            }
            let is_branch = matches!(self.tree[*stmt], Stmt::If { .. });
            ends = self.stmt(*stmt);
            let cuts = self.target.has(Feature::DropsUnreachableCode)
                || self.target.has(Feature::DropsDeadTails) && is_branch && matches!(self.tree[*stmt], Stmt::Block(_));
            if ends && cuts && Some(at) > last_label {
                kept = kept.min(at + 1);
            }
        }
        body.truncate(kept);
        ends
    }

    fn stmt(&mut self, id: StmtId) -> bool {
        let mut stmt = std::mem::replace(&mut self.tree[id], Stmt::Labeled);
        let mut ends = false;
        match &mut stmt {
            Stmt::Return(_) => ends = true,
            Stmt::Eval(effect) => {
                ends = matches!(self.tree[*effect].kind, ExprKind::Builtin { builtin: Builtin::Panic, .. })
            }
            Stmt::Block(body) => ends = self.list(body),
            Stmt::If { condition, then, otherwise } => {
                let (outcome, both) = (self.outcome(condition), [self.list(then), self.list(otherwise)]);
                ends = (outcome == Some(false) || both[0]) && (outcome == Some(true) || both[1]);
                if let Some(outcome) = outcome.filter(|_| self.target.has(Feature::DropsDeadBranches)) {
                    self.tree[self.func].has_emptied_branch = !self.target.has(Feature::DropsUnreachableCode);
                    let evaluated = self.tree[*condition].constant().is_none().then(|| self.discard(*condition));
                    stmt = Stmt::Block(
                        evaluated.into_iter().chain(if outcome { then } else { otherwise }.drain(..)).collect(),
                    );
                }
            }
            Stmt::For(each) => {
                self.list(&mut each.body);
                if self.target.has(Feature::DropsUnreachableCode)
                    && let Some(condition) = &mut each.condition
                    && self.outcome(condition) == Some(false)
                {
                    (each.body, each.post) = Default::default();
                    if self.tree[*condition].constant().is_some() {
                        stmt = Stmt::Block(std::mem::take(&mut each.init));
                    }
                }
            }
            Stmt::Range(range) => _ = self.list(&mut range.body),
            Stmt::Switch(switch) => {
                switch.clauses.iter_mut().for_each(|clause| _ = self.list(&mut clause.body));
                self.switch(switch);
            }
            Stmt::TypeSwitch(switch) => switch.clauses.iter_mut().for_each(|clause| _ = self.list(&mut clause.body)),
            Stmt::Declare(_)
            | Stmt::Assign { .. }
            | Stmt::Update { .. }
            | Stmt::Labeled
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Defer { .. }
            | Stmt::Mark(_) => {}
            Stmt::Unpack { .. } | Stmt::Breakable { .. } | Stmt::CheckNil { .. } | Stmt::MoveToHeap { .. } => {
                unreachable!("the checker makes no such statement")
            }
        }
        self.tree[id] = stmt;
        ends
    }

    /// `_ = value`.
    fn discard(&mut self, value: ExprId) -> StmtId {
        let blank = self.tree.synthesize(ExprKind::Blank, self.tree[value].ty);
        self.tree.assign(blank, value)
    }

    /// The outcome of a condition, if the compiler sees it. Operands that cannot matter are dropped.
    ///
    /// ```go
    /// if debug && len(s) > 0 {}    // seen, with a constant `debug`
    /// if (debug && len(s) > 0) {}  // overlooked from Go 1.22
    /// ```
    fn outcome(&mut self, condition: &mut ExprId) -> Option<bool> {
        let reads_source = self.target.has(Feature::DropsUnreachableCode);
        let (op, mut left, mut right, parenthesized) = match self.tree[*condition].kind {
            ExprKind::Const(Constant::Bool(value)) => return Some(value),
            ExprKind::Logical { op, left, right, parenthesized } => (op, left, right, parenthesized),
            _ => return None,
        };
        if reads_source && parenthesized || !self.target.has(Feature::DropsDeadTails) {
            return None;
        }
        let settles = op == BinaryOp::OrOr;
        let (first, second) = (self.outcome(&mut left), self.outcome(&mut right));
        self.tree[*condition].kind = ExprKind::Logical { op, left, right, parenthesized };
        if first == Some(settles) {
            *condition = left;
            return first;
        }
        if self.tree[left].constant().is_some() || first.is_some() && !reads_source {
            *condition = right;
        }
        second.filter(|second| first.is_some() || reads_source && *second == settles)
    }

    /// Where constants pick the clause, only that one stays.
    fn switch(&mut self, switch: &mut Switch) {
        let truth = Constant::Bool(true);
        let subject = switch.subject.map_or(Some(&truth), |subject| self.tree[subject].constant());
        let Some(subject) = subject.filter(|_| self.target.has(Feature::DropsDeadClauses)) else { return };
        let mut cases =
            switch.clauses.iter().enumerate().flat_map(|(at, clause)| clause.cases.iter().map(move |case| (at, *case)));
        let chosen = match cases.find(|(_, case)| self.tree[*case].constant().is_none_or(|case| case == subject)) {
            Some((_, case)) if self.tree[case].constant().is_none() => return,
            Some((at, case)) => Some((at, Some(case))),
            None => switch.clauses.iter().position(|clause| clause.cases.is_empty()).map(|at| (at, None)),
        };
        if chosen.is_some_and(|(at, _)| switch.clauses[at].falls_through) {
            return;
        }
        let keeps_test = !self.target.has(Feature::DropsUnreachableCode);
        let matched = chosen.and_then(|(_, case)| case).filter(|_| keeps_test);
        let test = matched.map(|_| self.tree.synthesize(ExprKind::Const(Constant::Bool(true)), Type::BOOL));
        let kept = chosen.map(|(at, _)| Clause { cases: test.into_iter().collect(), ..switch.clauses.swap_remove(at) });
        switch.clauses = kept.into_iter().collect();
        switch.subject = switch.subject.filter(|_| keeps_test && test.is_none());
    }
}
