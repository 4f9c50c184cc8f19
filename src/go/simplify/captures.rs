//! The outer variables that a function literal uses.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::diagnostic::Span;
use crate::go::tree::{Class, ExprKind, FuncId, Node, Tree, VarId};
use crate::runtime::{FrontEndFeature, OldFrontEnd, Target};

/// The literals inside it must already know theirs. It keeps those that it has.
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
    used.extend(&tree[literal].captures);
    used.into_iter().filter(|var| !own.contains(var) && tree[*var].class != Class::Global).collect()
}

/// Those that older compilers note as they read the literal, before they drop dead code and fold constants.
pub(super) fn as_written(tree: &Tree, literal: FuncId, target: Target) -> Vec<VarId> {
    let mut used = Vec::new();
    if !target.has(FrontEndFeature::DropsUnreachableCode) {
        tree.walk_nested(literal, &mut |node| {
            if let Some(ExprKind::Var(var)) = tree.kind_at(node) {
                used.push(*var);
            }
        });
    }
    let is_inside = |span: Option<Span>| tree[literal].surrounds(span);
    if target.has(OldFrontEnd::CapturesBeforeFolding) {
        used.extend(tree.folded_reads.iter().filter(|(span, _)| is_inside(*span)).map(|(_, var)| var));
    }
    used.retain(|var| tree[*var].class != Class::Global && tree[*var].span.is_some() && !is_inside(tree[*var].span));
    used
}
