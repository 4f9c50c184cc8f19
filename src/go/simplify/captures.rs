//! Finds the variables that a function literal captures: those that it uses from the functions around it.
//!
//! ```go
//! n := 0
//! next := func(step int) int { n += step; return n + limit } // captures n, but not step or the package's limit
//! ```

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::old_compilers;
use crate::go::tree::{Class, ExprKind, FuncId, Node, Tree, VarId, Variable};
use crate::runtime::{FrontEndFeature, Target};

/// The variables that `func_literal` captures, in the order of their first use. The function literals inside it must
/// already have their captures. Any captures that it has been given by [`as_written`] are kept.
pub(super) fn of(tree: &Tree, func_literal: FuncId) -> Vec<VarId> {
    let mut own: FxHashSet<_> = tree[func_literal].params.iter().chain(&tree[func_literal].results).copied().collect();
    let mut used = IndexSet::<_, FxBuildHasher>::default();
    tree.walk_body(func_literal, &mut |node| match node {
        Node::Stmt(id) => own.extend(tree[id].defines()),
        Node::Expr(id) => match &tree[id].kind {
            ExprKind::Closure(inner) => used.extend(&tree[*inner].captures),
            _ => used.extend(tree[id].var()),
        },
    });
    used.extend(&tree[func_literal].captures);
    used.into_iter().filter(|var| !own.contains(var) && tree[*var].class != Class::Global).collect()
}

/// The outer variables that `func_literal` mentions before its dead code is dropped. Before Go 1.22 the compiler
/// captures all of them, even one that only `if false { use(n) }` mentions. For later releases the list is empty.
pub(super) fn as_written(tree: &Tree, func_literal: FuncId, target: Target) -> Vec<VarId> {
    let mut used = Vec::new();
    if !target.has(FrontEndFeature::DropsUnreachableCode) {
        tree.walk_nested(func_literal, &mut |node| {
            if let Some(ExprKind::Var(var)) = tree.kind_at(node) {
                used.push(*var);
            }
        });
    }
    used.extend(old_compilers::captured_for_constants(tree, func_literal, target));
    used.retain(|var| {
        let Variable { class, span, .. } = tree[*var];
        class != Class::Global && span.is_some() && !tree[func_literal].surrounds(span)
    });
    used
}
