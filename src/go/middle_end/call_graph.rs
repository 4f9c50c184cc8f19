//! Sorts the functions into groups, with callees before their callers. The inliner and escape analysis both go through
//! the program in this order (`VisitFuncsBottomUp` in `ir/scc.go`).
//!
//! The groups are the strongly connected components of the call graph, found with Tarjan's algorithm. If `main` calls
//! `even`, and `even` and `odd` call each other, the groups are `[even, odd]` and then `[main]`.
//!
//! The order within a group matters too. When a function is measured, a call of a function that has not been measured
//! yet costs as much as a call that is not inlined.

use crate::go::tree::{Callee, ExprKind, FuncId, Node, Tree};

/// One function, or several that refer to each other, together with the function literals that stay with them.
pub(super) struct Group {
    /// The functions, in the order in which the search first came to them.
    pub(super) members: Vec<FuncId>,
    /// Whether the first member refers to itself, directly or through other members.
    pub(super) recursive: bool,
}

/// A function whose references are being followed.
struct Visit {
    func: FuncId,
    /// The functions that `func` refers to, and that the search has yet to follow.
    unvisited: std::vec::IntoIter<FuncId>,
    /// The lowest position on the stack that can be reached from `func`, or [`DONE`] if none has been.
    earliest: usize,
}

/// In place of a position on the stack: the search has not come to the function yet.
const UNSEEN: usize = usize::MAX;
/// In place of a position on the stack: the function is already in a group. This is above any real position.
const DONE: usize = usize::MAX - 1;

/// The groups of all functions that can be reached from `roots`. Each group comes after the groups that it refers to.
///
/// A function literal for which `stays_with_parent` holds is in the group of the function around it. References at the
/// nodes for which `is_dead` holds are ignored.
pub(super) fn bottom_up(
    tree: &Tree,
    roots: &[FuncId],
    stays_with_parent: impl Fn(FuncId) -> bool,
    is_dead: impl Fn(Node) -> bool,
) -> Vec<Group> {
    // The position of each function on `stack`, which holds the visited functions that are in no group yet.
    let mut positions = vec![UNSEEN; tree.functions.len()];
    let mut stack = Vec::new();
    let mut groups = Vec::new();
    // The search keeps its own list of unfinished visits, because a long chain of calls could overflow Rust's stack.
    let mut visits = Vec::<Visit>::new();
    let mut roots = roots.iter().copied();
    loop {
        let next = match visits.last_mut() {
            Some(visit) => visit.unvisited.next(),
            None => roots.next(),
        };
        let reached = match next {
            Some(func) if positions[func.0 as usize] == UNSEEN => {
                positions[func.0 as usize] = stack.len();
                stack.push(func);
                visits.push(Visit { func, unvisited: references(tree, func, &is_dead).into_iter(), earliest: DONE });
                continue;
            }
            Some(func) => positions[func.0 as usize],
            None => {
                let Some(Visit { func, earliest, .. }) = visits.pop() else { return groups };
                let position = positions[func.0 as usize];
                // A function that leads back to an earlier function on the stack belongs to that function's group.
                if earliest < position || stays_with_parent(func) {
                    earliest
                } else {
                    let members = stack.split_off(position);
                    for member in &members {
                        positions[member.0 as usize] = DONE;
                    }
                    groups.push(Group { members, recursive: earliest == position });
                    DONE
                }
            }
        };
        if let Some(visit) = visits.last_mut() {
            visit.earliest = visit.earliest.min(reached);
        }
    }
}

/// The functions that the body of `func` calls or uses as values, without the library's opaque functions.
fn references(tree: &Tree, func: FuncId, is_dead: &impl Fn(Node) -> bool) -> Vec<FuncId> {
    let mut found = Vec::new();
    tree.walk_body(func, &mut |node| match tree.kind_at(node) {
        Some(ExprKind::Func(named) | ExprKind::Call { callee: Callee::Static(named), .. }) if !is_dead(node) => {
            found.push(named.func)
        }
        Some(ExprKind::MethodValue { method: Some(func), .. } | ExprKind::Closure(func)) if !is_dead(node) => {
            found.push(*func)
        }
        _ => {}
    });
    found.retain(|func| !tree[*func].is_opaque());
    found
}
