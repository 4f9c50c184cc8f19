//! Gives each iteration of a loop its own copy of the loop's variables, as Go does from 1.22 (`ForCapture` in
//! `loopvar/loopvar.go`).
//!
//! Only a pointer or a closure can tell the copies apart, so a variable is rewritten only if the loop takes its address
//! or captures it. The loop's header then works on a temporary, and the body declares the variable anew:
//!
//! ```go
//! for i := 0; i < n; i++ { keep(&i) }
//! // becomes
//! for next, first := 0, true; ; {
//!     i := next
//!     if first { first = false } else { i++ }
//!     if i < n {} else { break }
//!     keep(&i)
//!     next = i
//! }
//! ```
//!
//! The pass runs before escape analysis. A variable that is declared in the body, and whose address outlives the
//! iteration, then moves to the heap once for each iteration.

use rustc_hash::FxHashSet;

use crate::go::constant::Constant;
use crate::go::tree::{Class, ExprId, ExprKind, For, FuncId, Node, Range, Stmt, StmtId, Tree, Usages, VarId, Variable};
use crate::go::types::{Type, Types};

/// A loop variable that gets a copy for each iteration.
#[derive(Clone, Copy)]
struct PerIteration {
    var: VarId,
    /// The temporary that replaces `var` in the loop's header, and takes its value from one iteration to the next.
    carrier: VarId,
}

/// Rewrites the loops of the functions in `roots`, and of the function literals in them.
pub(super) fn separate(tree: &mut Tree, types: &Types, usages: &mut Usages, roots: &[FuncId]) {
    let is_exposed = |var: &VarId| usages.get(*var).addressed || usages.get(*var).captured;
    let (mut loops, mut seen) = (Vec::new(), FxHashSet::default());
    for func in roots {
        tree.walk_nested(*func, &mut |node| {
            let Node::Stmt(id) = node else { return };
            let mut exposed: Vec<_> = match &tree[id] {
                Stmt::For(each) => each.init.iter().flat_map(|stmt| tree[*stmt].defines()).filter(is_exposed).collect(),
                Stmt::Range(range) => range.defines.iter().copied().filter(is_exposed).collect(),
                _ => return,
            };
            exposed.retain(|var| outlasts_iteration(tree, types, node, *var, false));
            if !exposed.is_empty() && seen.insert(id) {
                loops.push((id, exposed));
            }
        });
    }
    for (id, exposed) in loops {
        let carriers: Vec<_> = exposed
            .into_iter()
            .map(|var| PerIteration {
                var,
                carrier: tree.add_variable(Variable::unnamed(tree[var].ty, Class::OutsideLoops)),
            })
            .collect();
        let mut stmt = std::mem::replace(&mut tree[id], Stmt::Labeled);
        let mut copies = Vec::new();
        for PerIteration { var, carrier } in &carriers {
            let [target, value] = [var, carrier].map(|var| tree.mention(*var, None));
            // The compiler still regards a `range` as the definition of its variables, so it counts the copy as a
            // reassignment. A declaration followed by an assignment has the same effect here.
            match stmt {
                Stmt::Range(_) => copies.extend([tree.add_stmt(Stmt::Declare(*var)), tree.assign(target, value)]),
                _ => copies.push(tree.define(*var, value)),
            }
        }
        for copy in &copies {
            usages.note(tree, types, (*copy).into());
        }
        match &mut stmt {
            Stmt::For(each) => rewrite_for(tree, each, &carriers, copies),
            Stmt::Range(range) => rewrite_range(tree, range, &carriers, copies),
            _ => unreachable!("only loops were collected"),
        }
        tree[id] = stmt;
    }
}

/// Whether the code at `node` takes the address of `var` or captures it. Doing so in a `return` does not count, since
/// no iteration follows. `returning` says whether `node` is inside a `return`.
fn outlasts_iteration(tree: &Tree, types: &Types, node: Node, var: VarId, returning: bool) -> bool {
    let returning = match node {
        Node::Stmt(id) if matches!(tree[id], Stmt::Return(_)) => true,
        Node::Stmt(id) => returning && !matches!(tree[id], Stmt::For(_) | Stmt::Range(_)),
        Node::Expr(_) => returning,
    };
    let exposes = match tree.kind_at(node) {
        Some(ExprKind::Address { place }) => tree.variable_around(*place, types) == Some(var),
        Some(ExprKind::Closure(function)) => tree[*function].captures.contains(&var),
        _ => false,
    };
    exposes && !returning
        || tree.children(node).into_iter().any(|child| outlasts_iteration(tree, types, child, var, returning))
}

/// Makes a loop's header define the carriers in place of the variables.
fn redirect(tree: &mut Tree, targets: impl Iterator<Item = ExprId>, defines: &mut [VarId], carriers: &[PerIteration]) {
    let carrier = |var| carriers.iter().find(|each| each.var == var).map_or(var, |each| each.carrier);
    for var in defines {
        *var = carrier(*var);
    }
    for target in targets {
        if let ExprKind::Var(var) = &mut tree[target].kind {
            *var = carrier(*var);
        }
    }
}

/// Rewrites `for k := range x { … }` to `for t := range x { k := t; … }`. `copies` are the new first statements.
fn rewrite_range(tree: &mut Tree, range: &mut Range, carriers: &[PerIteration], copies: Vec<StmtId>) {
    redirect(tree, range.key.into_iter().chain(range.value), &mut range.defines, carriers);
    range.body.splice(..0, copies);
}

/// Rewrites a three-clause loop as in the example at the top of this file. `body` comes in with the statements that
/// declare the copies, and the rest of the new body is added to it.
fn rewrite_for(tree: &mut Tree, each: &mut For, carriers: &[PerIteration], mut body: Vec<StmtId>) {
    for id in &each.init {
        let mut stmt = tree[*id].clone();
        if let Stmt::Assign { targets, defines, .. } = &mut stmt {
            redirect(tree, targets.iter().copied(), defines, carriers);
        }
        tree[*id] = stmt;
    }
    if !each.post.is_empty() {
        let first = tree.temporary(Type::BOOL);
        let [yes, no] = [true, false].map(|value| tree.synthesize(ExprKind::Const(Constant::Bool(value)), Type::BOOL));
        let [condition, target] = [(); 2].map(|()| tree.mention(first, None));
        each.init.push(tree.define(first, yes));
        let (then, otherwise) = (vec![tree.assign(target, no)], std::mem::take(&mut each.post));
        body.push(tree.add_stmt(Stmt::If { condition, then, otherwise }));
    }
    if let Some(condition) = each.condition.take() {
        let otherwise = vec![tree.add_stmt(Stmt::Break(each.label))];
        body.push(tree.add_stmt(Stmt::If { condition, then: Vec::new(), otherwise }));
    }
    // A `continue` must still copy the variables back to their carriers, so it becomes a `break` out of the old body.
    let (label, mut continues) = (tree.new_label(), Vec::new());
    let iteration = tree.add_stmt(Stmt::Breakable { label, inlined: None, body: std::mem::take(&mut each.body) });
    continues_of(tree, iteration.into(), each, &mut continues);
    for id in continues {
        tree[id] = Stmt::Break(label);
    }
    body.push(iteration);
    for PerIteration { var, carrier } in carriers {
        let [target, value] = [carrier, var].map(|var| tree.mention(*var, None));
        body.push(tree.assign(target, value));
    }
    each.body = body;
}

/// Collects the statements under `node` that continue the loop `each`. Expressions are skipped, because a recursive
/// inlined call in one has a copy of the loop with the same label.
fn continues_of(tree: &Tree, node: Node, each: &For, found: &mut Vec<StmtId>) {
    match node {
        Node::Stmt(id) if matches!(tree[id], Stmt::Continue(label) if label == each.label) => found.push(id),
        Node::Stmt(_) => tree.each_child(node, |child| continues_of(tree, child, each, found)),
        Node::Expr(_) => {}
    }
}
