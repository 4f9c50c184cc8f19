//! Which code runs when a literal that captures nothing is called through a value.
//!
//! Go 1.27 gives the copies of a literal the name of the original, and the linker keeps one function value for a name.
//! Calls are inlined in the original and not in a copy, so the choice can show in a capacity.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use crate::go::tree::{Callee, ExprKind, FuncId, Node, Tree};

/// What a copy of a literal shares its name with.
#[derive(Clone, Copy)]
pub(super) struct Namesake {
    pub(super) original: FuncId,
    /// A copy inside another copy sorts before the original, and so is kept. Any other sorts after it.
    pub(super) is_nested: bool,
}

/// Points each such value at the function that the linker keeps.
pub(super) fn merge(tree: &mut Tree, analysis: &Analysis) {
    let namesakes = &analysis.inlining.namesakes;
    let (mut values, mut called) = (Vec::new(), FxHashSet::default());
    for func in analysis.functions.iter().filter(|_| !namesakes.is_empty()) {
        tree.walk_body(*func, &mut |node| match (node, tree.kind_at(node)) {
            (_, Some(ExprKind::Call { callee: Callee::Value(function), .. })) => _ = called.insert(*function),
            (Node::Expr(id), Some(&ExprKind::Closure(literal)))
                if !tree[literal].is_closure() && !called.contains(&id) && !analysis.dead.contains(&id) =>
            {
                values.push((id, literal))
            }
            _ => {}
        });
    }
    let name = |literal: FuncId| namesakes.get(&literal).map_or(literal, |namesake| namesake.original);
    let rank = |literal: &FuncId| namesakes.get(literal).map_or(1, |namesake| if namesake.is_nested { 0 } else { 2 });
    values.sort_by_key(|(_, literal)| rank(literal));
    let mut kept = FxHashMap::default();
    for (id, literal) in values {
        tree[id].kind = ExprKind::Closure(*kept.entry(name(literal)).or_insert(literal));
    }
}
