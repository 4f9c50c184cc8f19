//! The outer variables that a function literal uses.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::go::tree::{Class, ExprKind, FuncId, Node, Tree, VarId};

/// The literals inside it must already know theirs.
pub(super) fn of(tree: &Tree, literal: FuncId) -> Vec<VarId> {
    let mut own: FxHashSet<_> = tree[literal].params.iter().chain(&tree[literal].results).copied().collect();
    let mut used = IndexSet::<_, FxBuildHasher>::default();
    tree.walk_body(literal, &mut |node| match node {
        Node::Stmt(id) => own.extend(tree[id].defines()),
        Node::Expr(id) => match &tree[id].kind {
            ExprKind::Closure(inner) => used.extend(&tree[*inner].captures),
            _ => used.extend(tree[id].var()),
        },
    });
    used.into_iter().filter(|var| !own.contains(var) && tree[*var].class != Class::Global).collect()
}
