//! The order in which the compiler looks at functions (`ir/scc.go`).
//!
//! The order within a group matters, since a call of a function that has no cost yet counts as a real call.

use crate::go::tree::{Callee, ExprKind, FuncId, Node, Tree};

/// Functions that refer to each other, directly or not, with the closures in them. Each is before those it led to.
pub(super) struct Group {
    pub(super) members: Vec<FuncId>,
    pub(super) recursive: bool,
}

/// A function whose references are being followed.
struct Visit {
    func: FuncId,
    unvisited: std::vec::IntoIter<FuncId>,
    /// The earliest function on the stack that it leads to.
    earliest: usize,
}

const UNSEEN: usize = usize::MAX;
const DONE: usize = usize::MAX - 1;

/// Every group, after all those that it refers to.
///
/// `is_bound` tells the literals that stay with the function around them, and `is_gone` the nodes that don't count.
pub(super) fn bottom_up(
    tree: &Tree,
    roots: &[FuncId],
    is_bound: impl Fn(FuncId) -> bool,
    is_gone: impl Fn(Node) -> bool,
) -> Vec<Group> {
    // Each function's place on the stack.
    let mut places = vec![UNSEEN; tree.functions.len()];
    let (mut stack, mut groups, mut visits) = (Vec::new(), Vec::new(), Vec::<Visit>::new());
    let mut roots = roots.iter().copied();
    loop {
        let next = match visits.last_mut() {
            Some(visit) => visit.unvisited.next(),
            None => roots.next(),
        };
        let reached = match next {
            Some(func) if places[func.0 as usize] == UNSEEN => {
                places[func.0 as usize] = stack.len();
                stack.push(func);
                visits.push(Visit { func, unvisited: references(tree, func, &is_gone).into_iter(), earliest: DONE });
                continue;
            }
            Some(func) => places[func.0 as usize],
            None => {
                let Some(Visit { func, earliest, .. }) = visits.pop() else { return groups };
                let place = places[func.0 as usize];
                if earliest < place || is_bound(func) {
                    earliest
                } else {
                    let members = stack.split_off(place);
                    members.iter().for_each(|member| places[member.0 as usize] = DONE);
                    groups.push(Group { members, recursive: earliest == place });
                    DONE
                }
            }
        };
        visits.last_mut().into_iter().for_each(|visit| visit.earliest = visit.earliest.min(reached));
    }
}

fn references(tree: &Tree, func: FuncId, is_gone: &impl Fn(Node) -> bool) -> Vec<FuncId> {
    let mut found = Vec::new();
    tree.walk_body(func, &mut |node| match tree.kind_at(node) {
        Some(ExprKind::Func(named) | ExprKind::Call { callee: Callee::Static(named), .. }) if !is_gone(node) => {
            found.push(named.func)
        }
        Some(ExprKind::MethodValue { method: Some(func), .. } | ExprKind::Closure(func)) if !is_gone(node) => {
            found.push(*func)
        }
        _ => {}
    });
    found.retain(|func| !tree[*func].is_opaque());
    found
}
