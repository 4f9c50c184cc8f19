//! Models which copy of a function literal the linker keeps, when several copies have the same symbol name.
//!
//! When Go 1.27 inlines a function, the copy of a function literal in it gets the name of the original. If the function
//! literal captures nothing, its function value is a symbol too, and the linker keeps one function value for each name.
//! The copies need not behave alike, because calls are inlined in the original and not in a copy:
//!
//! ```go
//! func pair() []int { return append([]int(nil), 1, 2) }
//! func maker() func() int { return func() int { return cap(pair()) } } // 4 in the original, and 2 in a copy
//!
//! var kept func() int
//! kept = maker() // maker is inlined, so this is a copy, but the linker may make it the original
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use crate::go::tree::{Callee, ExprKind, FuncId, Node, Tree};

/// Says that a copy of a function literal has the same symbol name as its original.
#[derive(Clone, Copy)]
pub(super) struct SharedName {
    pub(super) original: FuncId,
    /// Whether the copy is inside another copied function literal.
    pub(super) is_nested: bool,
}

/// The order of the function literals that share a name. The linker keeps the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum LinkOrder {
    NestedCopy,
    Original,
    OutermostCopy,
}

/// Rewrites each function literal that captures nothing, and is used as a value, to the copy that the linker keeps.
pub(super) fn merge(tree: &mut Tree, analysis: &Analysis) {
    let shared_names = &analysis.inlining.shared_names;
    if shared_names.is_empty() {
        return;
    }
    let mut values = Vec::new();
    // A function literal that is called where it is written needs no function value.
    let mut called_directly = FxHashSet::default();
    for func in &analysis.functions {
        tree.walk_body(*func, &mut |node| match (node, tree.kind_at(node)) {
            (_, Some(ExprKind::Call { callee: Callee::Value(function), .. })) => {
                called_directly.insert(*function);
            }
            (Node::Expr(id), Some(&ExprKind::Closure(func)))
                if !tree[func].is_closure() && !called_directly.contains(&id) && !analysis.dead.contains(&id) =>
            {
                values.push((id, func))
            }
            _ => {}
        });
    }
    values.sort_by_cached_key(|(_, func)| match shared_names.get(func) {
        Some(SharedName { is_nested: true, .. }) => LinkOrder::NestedCopy,
        None => LinkOrder::Original,
        Some(SharedName { is_nested: false, .. }) => LinkOrder::OutermostCopy,
    });
    let mut kept_by_original = FxHashMap::default();
    for (id, func) in values {
        let original = shared_names.get(&func).map_or(func, |shared| shared.original);
        tree[id].kind = ExprKind::Closure(*kept_by_original.entry(original).or_insert(func));
    }
}
