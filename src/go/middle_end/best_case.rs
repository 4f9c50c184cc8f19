//! Carries the results of the optimistic analysis over to the tree of the pessimistic analysis, which is the tree that
//! runs. See [`Assumption`](crate::go::uncertainty::Assumption) for why there are two.
//!
//! The trees differ, because the optimistic analysis inlines more calls:
//!
//! ```go
//! func bytesOf(s string) []byte { return []byte(s) } // suppose that an old compiler may or may not inline this
//!
//! kept = bytesOf(a)
//! println(len(bytesOf(b)))
//! ```
//!
//! The pessimistic tree has one conversion, and it escapes. The optimistic tree also has a copy for each call, and the
//! second copy does not escape. So the best case for the one conversion is that it does not escape.

use rustc_hash::FxHashMap;

use super::Analysis;
use super::escape::EscapeState;
use crate::go::tree::{ExprId, Tree};

/// One allocation in the optimistic tree.
struct OptimisticCopy {
    /// The inlined calls that have brought the allocation to its place.
    calls: Vec<ExprId>,
    state: EscapeState,
}

/// For each allocation in the pessimistic `tree`, the best state that it or any of its copies has in the optimistic
/// analysis.
pub(super) fn escape_states(
    tree: &Tree,
    pessimistic: &Analysis,
    optimistic: &Analysis,
) -> FxHashMap<ExprId, EscapeState> {
    let mut copies_by_original = FxHashMap::<_, Vec<_>>::default();
    for (id, state) in &optimistic.escapes.allocations {
        let (original, calls) = optimistic.inlining.provenance(*id);
        copies_by_original.entry(original).or_default().push(OptimisticCopy { calls, state: *state });
    }
    let mut best_states = FxHashMap::default();
    for (id, state) in &pessimistic.escapes.allocations {
        let (original, mut calls) = pessimistic.inlining.provenance(*id);
        // The calls inside a method's wrapper have no span. They are left out, because the optimistic analysis may
        // have devirtualized the outer call, which then skips the wrapper.
        calls.retain(|call| tree[*call].span.is_some());
        let mut best = *state;
        for copy in copies_by_original.get(&original).into_iter().flatten() {
            // A copy stands for this allocation if it has come through the same calls, and perhaps through more.
            if calls.iter().all(|call| copy.calls.contains(call)) {
                best.escapes &= copy.state.escapes;
                best.mutated &= copy.state.mutated;
            }
        }
        best_states.insert(*id, best);
    }
    best_states
}
