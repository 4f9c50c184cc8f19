//! How the model copes with older compilers, whose inlining and escape analysis it knows only within bounds.
//!
//! A program is analysed with the least that such a compiler may do. If that made any difference, it is analysed
//! again with the most. What both agree on is certain.

use rustc_hash::FxHashMap;

use super::Analysis;
use super::escape::EscapeState;
use crate::diagnostic::Span;
use crate::go::tree::{ExprId, Tree};

pub(super) struct Outlook {
    is_hopeful: bool,
    doubt: Option<Span>,
}

impl Outlook {
    /// In doubt a call is not inlined, and a value escapes.
    pub(super) fn fearful() -> Self {
        Self { is_hopeful: false, doubt: None }
    }

    pub(super) fn hopeful() -> Self {
        Self { is_hopeful: true, doubt: None }
    }

    /// Whether to assume the best at a point where the model is unsure.
    pub(super) fn hopes(&mut self, span: Option<Span>) -> bool {
        self.doubt.get_or_insert(span.unwrap_or_default());
        self.is_hopeful
    }

    /// The first such point.
    pub(super) fn doubt(&self) -> Option<Span> {
        self.doubt
    }
}

/// For each allocation of the fearful `tree`, the best that becomes of it in any copy that more inlining makes.
pub(super) fn best_fates(tree: &Tree, fearful: &Analysis, hopeful: &Analysis) -> FxHashMap<ExprId, EscapeState> {
    let mut copies = FxHashMap::<_, Vec<_>>::default();
    for (id, fate) in &hopeful.escapes.allocations {
        let (written, calls) = hopeful.inlining.provenance(*id);
        copies.entry(written).or_default().push((calls, *fate));
    }
    let best = |(id, fate): (&ExprId, &EscapeState)| {
        let (written, mut calls) = fearful.inlining.provenance(*id);
        // A call that is made direct no longer goes through the wrapper, which has no place in the source.
        calls.retain(|call| tree[*call].span.is_some());
        let alike =
            copies.get(&written).into_iter().flatten().filter(|copy| calls.iter().all(|call| copy.0.contains(call)));
        let better = |a: EscapeState, (_, b): &(_, EscapeState)| EscapeState {
            escapes: a.escapes && b.escapes,
            mutated: a.mutated && b.mutated,
        };
        (*id, alike.fold(*fate, better))
    };
    fearful.escapes.allocations.iter().map(best).collect()
}
