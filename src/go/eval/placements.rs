//! Joins the compiler's reasons with where the arrays of a run really went.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::context::Context;
use super::quote;
use crate::diagnostic::Span;
use crate::go::stack::Explanation;
use crate::go::tree::ExprId;
use crate::trace::{Maker, Placement, Reason, Residence, Run, Why};

/// By block and expression.
pub(super) type Placed = FxHashMap<(usize, ExprId), BTreeSet<Residence>>;

impl Context<'_> {
    pub(super) fn place(&mut self, id: ExprId, residence: Residence, bytes: u64) {
        let block = self.recorder.current();
        if bytes > 0 && self.shown.get(block).is_some_and(|shown| shown.reasons) {
            self.placed.entry((block, id)).or_default().insert(residence);
        }
    }

    /// Those that made an array in the `run` of the block with this number, and the others that are written `within` it.
    pub(super) fn placements(
        &self,
        block: usize,
        run: &Run,
        within: Span,
        source: &str,
        all: &[Explanation],
    ) -> Vec<Placement> {
        let moved: BTreeSet<_> =
            run.arrays().filter(|arrays| arrays.making.maker == Maker::Move).map(|arrays| arrays.span.start).collect();
        let span = |one: &Explanation| self.program.tree[one.id].span;
        let mut placements = Vec::new();
        for copies in all.chunk_by(|a, b| span(a) == span(b)) {
            let (site, mut fates) = (span(&copies[0]), IndexMap::<_, Vec<_>>::new());
            for copy in copies {
                if let Some(residences) = self.placed.get(&(block, copy.id)) {
                    let moves = residences.contains(&Residence::Stack)
                        && copy.moves_with.is_some_and(|append| moved.contains(&append.start));
                    fates
                        .entry((residences.clone(), moves, told(&copy.reasons, site, source)))
                        .or_default()
                        .extend(copy.call);
                }
            }
            if fates.is_empty() && within.range().contains(&site.start) {
                fates.insert(Default::default(), Vec::new());
            }
            let differ = fates.len() > 1;
            placements.extend(fates.into_iter().map(|((residences, moves, reasons), mut calls)| {
                calls.dedup();
                let calls = calls.into_iter().filter(|_| differ).map(|call| quote::start(source, call)).collect();
                Placement {
                    site: quote::start(source, site),
                    maker: copies[0].maker,
                    calls,
                    residences,
                    moves,
                    reasons,
                }
            }));
        }
        placements
    }
}

/// An assignment is left out where its line is told anyway.
fn told(reasons: &[(Why, Span)], site: Span, source: &str) -> Vec<Reason> {
    let line = |span: Span| (span != Span::default()).then(|| quote::line(source, span));
    let (mut told, mut seen) = (Vec::new(), vec![line(site)]);
    for (why, span) in reasons {
        let reason = Reason { why: why.clone(), at: line(*span) };
        if !(matches!(why, Why::Assigned(_)) && seen.contains(&reason.at) || told.contains(&reason)) {
            seen.push(reason.at.clone());
            told.push(reason);
        }
    }
    told
}
