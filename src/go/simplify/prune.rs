//! Drops the code that a release's compiler sees can never run.
//!
//! The pass must drop exactly what the compiler drops, because dead code that stays still counts against inlining, and
//! can make a slice escape. From Go 1.22 the rules are those of `stmts` and `staticBool` in `noder/writer.go`, and
//! before that those of `deadcode/deadcode.go`.
//!
//! ```go
//! const debug = false
//! if debug { keep = s } // dropped, so s does not escape
//! return
//! keep = s              // dropped from Go 1.22; before that, s escapes here
//! ```
//!
//! Statements are never dropped up to the last label in their list, since the compiler assumes that a jump may reach
//! it.

use super::old_compilers::{self, KeptDeadCode};
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Clause, ExprId, ExprKind, FuncId, Stmt, StmtId, Switch, Tree};
use crate::go::types::Type;
use crate::runtime::{FrontEndFeature, Target};

/// Drops the dead code of `func`, but not that of the function literals inside it.
pub(super) fn function(tree: &mut Tree, func: FuncId, target: Target) {
    let mut body = std::mem::take(&mut tree[func].body);
    let drops_unreachable = target.has(FrontEndFeature::DropsUnreachableCode);
    Pruner { tree, func, drops_unreachable, kept: old_compilers::kept_dead_code(target) }.list(&mut body);
    tree[func].body = body;
}

struct Pruner<'a> {
    tree: &'a mut Tree,
    func: FuncId,
    /// Whether the rules are those from Go 1.22, which also drop what follows any `return`, `goto` or `panic`.
    drops_unreachable: bool,
    kept: KeptDeadCode,
}

/// The clause that a `switch` on a constant runs, by its index.
#[derive(Clone, Copy)]
enum Choice {
    Case(usize),
    Default(usize),
    /// No case matches, and there is no `default`.
    Nothing,
}

impl Pruner<'_> {
    /// Prunes a list of statements, and returns whether the compiler knows that control never reaches its end.
    fn list(&mut self, body: &mut Vec<StmtId>) -> bool {
        let is_label = |stmt: &Stmt| matches!(stmt, Stmt::Labeled | Stmt::GotoTarget(_));
        let last_label = body.iter().rposition(|stmt| is_label(&self.tree[*stmt]));
        let mut live_len = None;
        let (mut last_terminates, mut has_label) = (false, false);
        for (at, stmt) in body.iter().enumerate() {
            if matches!(self.tree[*stmt], Stmt::Mark(_)) {
                continue;
            }
            // From Go 1.22 the compiler does not look at what follows a label, so `done: return` ends nothing.
            last_terminates = self.stmt(*stmt) && !(has_label && self.drops_unreachable);
            has_label = is_label(&self.tree[*stmt]);
            if last_terminates && live_len.is_none() && last_label.is_none_or(|label| label < at) {
                live_len = Some(at + 1);
            }
        }
        body.truncate(live_len.unwrap_or(body.len()));
        if self.drops_unreachable { last_terminates } else { live_len.is_some() }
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

    /// Prunes one statement, and returns whether the compiler knows that control never gets past it. Before Go 1.22 it
    /// knows that only of a constant `if` whose chosen branch [exits](Self::exits).
    fn stmt(&mut self, id: StmtId) -> bool {
        if matches!(self.tree[id], Stmt::Return(_) | Stmt::Eval(_)) {
            return self.drops_unreachable && self.exits(&[id]);
        }
        if matches!(self.tree[id], Stmt::Goto(_)) {
            return self.drops_unreachable;
        }
        let mut stmt = std::mem::replace(&mut self.tree[id], Stmt::Labeled);
        let mut terminates = false;
        match &mut stmt {
            Stmt::Block(body) => terminates = self.list(body),
            Stmt::If { condition, then, otherwise } => {
                let outcome = self.outcome(condition);
                terminates = self.branches(outcome, then, otherwise);
                if let Some(outcome) = outcome
                    && !self.kept.branches
                {
                    let chosen = if outcome { then } else { otherwise };
                    stmt = self.only_branch(*condition, std::mem::take(chosen));
                }
            }
            Stmt::For(each) => {
                self.list(&mut each.body);
                if self.drops_unreachable
                    && let Some(condition) = &mut each.condition
                    && self.outcome(condition) == Some(false)
                {
                    each.body.clear();
                    each.post.clear();
                    if self.tree[*condition].constant().is_some() {
                        stmt = Stmt::Block(std::mem::take(&mut each.init));
                    }
                }
            }
            Stmt::Range(range) => _ = self.list(&mut range.body),
            Stmt::Switch(switch) => {
                for clause in &mut switch.clauses {
                    self.list(&mut clause.body);
                }
                self.switch(switch);
            }
            Stmt::TypeSwitch(switch) => {
                for clause in &mut switch.clauses {
                    self.list(&mut clause.body);
                }
            }
            Stmt::Declare(_)
            | Stmt::Assign { .. }
            | Stmt::Update { .. }
            | Stmt::Eval(_)
            | Stmt::Return(_)
            | Stmt::Labeled
            | Stmt::GotoTarget(_)
            | Stmt::Goto(_)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Defer { .. }
            | Stmt::Mark(_) => {}
            Stmt::Unpack { .. }
            | Stmt::Breakable { .. }
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. }
            | Stmt::Allocate(_) => {
                unreachable!("the checker makes no such statement")
            }
        }
        self.tree[id] = stmt;
        terminates
    }

    /// Prunes both branches of an `if` whose condition has this `outcome`, and returns whether the compiler knows that
    /// control never gets past the `if`.
    fn branches(&mut self, outcome: Option<bool>, then: &mut Vec<StmtId>, otherwise: &mut Vec<StmtId>) -> bool {
        let chosen_exits = outcome.is_some_and(|outcome| self.exits(if outcome { then } else { otherwise }));
        let then_terminates = self.list(then);
        let otherwise_terminates = self.list(otherwise);
        match outcome {
            _ if !self.drops_unreachable => chosen_exits && !self.kept.tails,
            Some(true) => then_terminates,
            Some(false) => otherwise_terminates,
            None => then_terminates && otherwise_terminates,
        }
    }

    /// The block that replaces an `if` of which only the branch `chosen` can run. A condition such as `f() && false` is
    /// still evaluated, as `_ = f() && false`.
    fn only_branch(&mut self, condition: ExprId, mut chosen: Vec<StmtId>) -> Stmt {
        self.tree[self.func].has_emptied_branch = !self.drops_unreachable;
        if self.tree[condition].constant().is_none() {
            let blank = self.tree.synthesize(ExprKind::Blank, self.tree[condition].ty);
            chosen.insert(0, self.tree.assign(blank, condition));
        }
        Stmt::Block(chosen)
    }

    /// The value of a condition, if the compiler can tell it. It also drops the operands of `&&` and `||` that can't
    /// matter.
    ///
    /// ```go
    /// if debug && len(s) > 0 {}   // known to be false, if debug is the constant false
    /// if (debug && len(s) > 0) {} // not known from Go 1.22, which does not look inside parentheses
    /// ```
    fn outcome(&mut self, condition: &mut ExprId) -> Option<bool> {
        let (op, mut left, mut right, parenthesized) = match self.tree[*condition].kind {
            ExprKind::Const(Constant::Bool(value)) => return Some(value),
            ExprKind::Logical { op, left, right, parenthesized } => (op, left, right, parenthesized),
            _ => return None,
        };
        if self.drops_unreachable && parenthesized || self.kept.tails {
            return None;
        }
        // An operand with this value decides the whole condition: true for `||`, and false for `&&`.
        let deciding = op == BinaryOp::OrOr;
        let left_outcome = self.outcome(&mut left);
        let right_outcome = self.outcome(&mut right);
        self.tree[*condition].kind = ExprKind::Logical { op, left, right, parenthesized };
        if left_outcome == Some(deciding) {
            *condition = left;
            return left_outcome;
        }
        // `true && x` is just `x`.
        if self.tree[left].constant().is_some() || left_outcome.is_some() && !self.drops_unreachable {
            *condition = right;
        }
        // From Go 1.22, `x && false` is known to be false too.
        let right_decides = self.drops_unreachable && right_outcome == Some(deciding);
        if left_outcome.is_some() || right_decides { right_outcome } else { None }
    }

    /// If constants decide which clause of `switch` runs, drops all other clauses.
    fn switch(&mut self, switch: &mut Switch) {
        if self.kept.clauses {
            return;
        }
        let Some(choice) = self.choice(switch) else { return };
        let mut chosen = match choice {
            Choice::Case(at) | Choice::Default(at) if switch.clauses[at].falls_through => return,
            Choice::Case(at) | Choice::Default(at) => {
                Some(Clause { cases: Vec::new(), ..switch.clauses.swap_remove(at) })
            }
            Choice::Nothing => None,
        };
        // What is left must have as many nodes as the compiler's, since they count against inlining. From Go 1.22 that
        // is `switch { default: }`. Before, a matching case or else the subject stays.
        if self.drops_unreachable {
            switch.subject = None;
        } else if let (Choice::Case(_), Some(clause)) = (choice, &mut chosen) {
            clause.cases.push(self.tree.synthesize(ExprKind::Const(Constant::Bool(true)), Type::BOOL));
            switch.subject = None;
        }
        switch.clauses = chosen.into_iter().collect();
    }

    /// The clause that `switch` runs, if its subject and all cases up to the matching one are constants.
    fn choice(&self, switch: &Switch) -> Option<Choice> {
        let subject = match switch.subject {
            Some(subject) => self.tree[subject].constant()?,
            None => &Constant::Bool(true),
        };
        for (at, clause) in switch.clauses.iter().enumerate() {
            for case in &clause.cases {
                if self.tree[*case].constant()? == subject {
                    return Some(Choice::Case(at));
                }
            }
        }
        let default = switch.clauses.iter().position(|clause| clause.cases.is_empty());
        Some(default.map_or(Choice::Nothing, Choice::Default))
    }
}
