//! Decides whether a function's body can run off its end, for the error "missing return". This follows `isTerminating`
//! in `types2/return.go`.

use crate::go::syntax::ast::{self, ExprKind as Written, StmtKind};

/// Whether `stmts` end in a terminating statement, as Go's specification defines it. A call of `panic` is one only if
/// `panic_is_builtin`, which means that the program has not declared that name.
pub(crate) fn ends(stmts: &[ast::Stmt], panic_is_builtin: bool) -> bool {
    let last = stmts.iter().rfind(|stmt| !matches!(stmt.kind, StmtKind::Empty));
    last.is_some_and(|last| terminates(last, None, panic_is_builtin))
}

fn terminates(stmt: &ast::Stmt, label: Option<&str>, panic_is_builtin: bool) -> bool {
    let ends = |block: &ast::Block| ends(&block.stmts, panic_is_builtin);
    match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Goto(_) | StmtKind::Fallthrough => true,
        StmtKind::Expr(expr) => matches!(&expr.unparen().kind, Written::Call(call)
            if panic_is_builtin && call.callee.unparen().ident().is_some_and(|name| &*name.name == "panic")),
        StmtKind::Block(block) => ends(block),
        StmtKind::Labeled(name, inner) => terminates(inner, Some(&name.name), panic_is_builtin),
        StmtKind::If(branch) => {
            ends(&branch.then)
                && branch.otherwise.as_ref().is_some_and(|other| terminates(other, None, panic_is_builtin))
        }
        StmtKind::For(each) => each.condition.is_none() && !breaks(&each.body.stmts, label, true),
        StmtKind::Select(clauses) => {
            clauses.iter().all(|clause| ends(&clause.body) && !breaks(&clause.body.stmts, label, true))
        }
        StmtKind::Switch(switch) => {
            switch.clauses.iter().any(|clause| clause.cases.is_empty())
                && switch.clauses.iter().all(|clause| ends(&clause.body) && !breaks(&clause.body.stmts, label, true))
        }
        _ => false,
    }
}

/// Whether `stmts` contain a `break` that leaves the enclosing statement, whose label is `label`. A `break` without a
/// label counts only if `innermost`, which means that no other loop, `switch` or `select` lies in between.
fn breaks(stmts: &[ast::Stmt], label: Option<&str>, innermost: bool) -> bool {
    stmts.iter().any(|stmt| match &stmt.kind {
        StmtKind::Break(name) => name.as_ref().map_or(innermost, |name| Some(&*name.name) == label),
        StmtKind::Block(block) => breaks(&block.stmts, label, innermost),
        StmtKind::Labeled(_, inner) => breaks(std::slice::from_ref(inner), label, innermost),
        StmtKind::If(branch) => {
            breaks(&branch.then.stmts, label, innermost) || breaks(branch.otherwise.as_slice(), label, innermost)
        }
        StmtKind::For(each) => breaks(&each.body.stmts, label, false),
        StmtKind::Range(range) => breaks(&range.body.stmts, label, false),
        StmtKind::Select(clauses) => clauses.iter().any(|clause| breaks(&clause.body.stmts, label, false)),
        StmtKind::Switch(switch) => switch.clauses.iter().any(|clause| breaks(&clause.body.stmts, label, false)),
        _ => false,
    })
}
