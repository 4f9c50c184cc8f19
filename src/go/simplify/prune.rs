//! Drops the code that a release's compiler sees can never run. What it overlooks still costs, and lets slices escape.
//!
//! From Go 1.22 the rules are those of `noder/writer.go`, and before that of `deadcode`.

use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Clause, ExprId, ExprKind, FuncId, Stmt, StmtId, Switch, Tree};
use crate::go::types::Type;
use crate::runtime::{FrontEndFeature, OldFrontEnd, Target};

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
        let (mut cut, mut ends) = (None, false);
        for (at, stmt) in body.iter().enumerate() {
            if !matches!(self.tree[*stmt], Stmt::Mark(_)) {
                ends = self.stmt(*stmt);
                cut = cut.or((ends && Some(at) > last_label).then_some(at + 1));
            }
        }
        body.truncate(cut.unwrap_or(body.len()));
        if self.target.has(FrontEndFeature::DropsUnreachableCode) { ends } else { cut.is_some() }
    }

    /// Whether the last of the statements, as it is written, is a `return` or a `panic`.
    fn exits(&self, body: &[StmtId]) -> bool {
        match body.iter().map(|stmt| &self.tree[*stmt]).rfind(|stmt| !matches!(stmt, Stmt::Mark(_))) {
            Some(Stmt::Return(_)) => true,
            Some(Stmt::Eval(effect)) => {
                matches!(self.tree[*effect].kind, ExprKind::Builtin { builtin: Builtin::Panic, .. })
            }
            Some(Stmt::Block(inner)) => self.exits(inner),
            _ => false,
        }
    }

    /// Before Go 1.22 only a constant branch that [exits](Self::exits) counts as an end.
    fn stmt(&mut self, id: StmtId) -> bool {
        let reads_source = self.target.has(FrontEndFeature::DropsUnreachableCode);
        if matches!(self.tree[id], Stmt::Return(_) | Stmt::Eval(_)) {
            return reads_source && self.exits(&[id]);
        }
        let mut stmt = std::mem::replace(&mut self.tree[id], Stmt::Labeled);
        let mut ends = false;
        match &mut stmt {
            Stmt::Block(body) => ends = self.list(body),
            Stmt::If { condition, then, otherwise } => {
                let outcome = self.outcome(condition);
                let exits = outcome.is_some_and(|outcome| self.exits(if outcome { then } else { otherwise }));
                let both = [self.list(then), self.list(otherwise)];
                ends = match reads_source {
                    true => (outcome == Some(false) || both[0]) && (outcome == Some(true) || both[1]),
                    false => exits && !self.target.has(OldFrontEnd::KeepsDeadTails),
                };
                if let Some(outcome) = outcome.filter(|_| !self.target.has(OldFrontEnd::KeepsDeadBranches)) {
                    self.tree[self.func].has_emptied_branch = !reads_source;
                    let evaluated = self.tree[*condition].constant().is_none().then(|| self.discard(*condition));
                    stmt = Stmt::Block(
                        evaluated.into_iter().chain(if outcome { then } else { otherwise }.drain(..)).collect(),
                    );
                }
            }
            Stmt::For(each) => {
                self.list(&mut each.body);
                if reads_source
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
            | Stmt::Eval(_)
            | Stmt::Return(_)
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
        let reads_source = self.target.has(FrontEndFeature::DropsUnreachableCode);
        let (op, mut left, mut right, parenthesized) = match self.tree[*condition].kind {
            ExprKind::Const(Constant::Bool(value)) => return Some(value),
            ExprKind::Logical { op, left, right, parenthesized } => (op, left, right, parenthesized),
            _ => return None,
        };
        if reads_source && parenthesized || self.target.has(OldFrontEnd::KeepsDeadTails) {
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
        let Some(subject) = subject.filter(|_| !self.target.has(OldFrontEnd::KeepsDeadClauses)) else { return };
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
        let keeps_test = !self.target.has(FrontEndFeature::DropsUnreachableCode);
        let matched = chosen.and_then(|(_, case)| case).filter(|_| keeps_test);
        let test = matched.map(|_| self.tree.synthesize(ExprKind::Const(Constant::Bool(true)), Type::BOOL));
        let kept = chosen.map(|(at, _)| Clause { cases: test.into_iter().collect(), ..switch.clauses.swap_remove(at) });
        switch.clauses = kept.into_iter().collect();
        switch.subject = switch.subject.filter(|_| keeps_test && test.is_none());
    }
}
