//! Joins the compiler's reasons with where the arrays of a run really went.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::quote;
use crate::diagnostic::Span;
use crate::go::code::Append;
use crate::go::stack::Explanation;
use crate::go::tree::ExprId;
use crate::runtime::{Buffer, Growth};
use crate::trace::{Maker, Placement, Reason, Residence, Run, Why};

/// By block and expression.
pub(super) type Placed = FxHashMap<(usize, ExprId), Places>;

/// Where the arrays of one expression went.
#[derive(Default, Clone)]
pub(super) struct Places {
    /// In the order in which each first got one.
    residences: IndexSet<Residence>,
    /// Why an array went to the heap although the compiler had set room aside on the stack.
    misses: IndexSet<Why>,
}

impl Context<'_> {
    /// The expression `id` has made an array of this many bytes. `miss` is why that is not in its stack buffer.
    pub(super) fn place(&mut self, id: ExprId, residence: Residence, bytes: u64, miss: Option<Why>) {
        let block = self.recorder.current();
        if bytes > 0 && self.shown.get(block).is_some_and(|shown| shown.reasons) {
            let places = self.placed.entry((block, id)).or_default();
            places.residences.insert(residence);
            places.misses.extend(miss.filter(|_| residence == Residence::Heap));
        }
    }

    pub(super) fn place_growth(&mut self, append: &Append, growth: &Growth) {
        let room = append.item.growth.per_stack_buffer();
        let miss = append.offered.map(|offered| match offered.buffer {
            Buffer::Whole if growth.old.len > 0 => Why::NotEmpty,
            _ if growth.new.len > room => Why::OutgrowsBuffer { room },
            _ => Why::BufferUsed,
        });
        self.place(append.id, Residence::after(growth), growth.new.cap * append.item.growth.size, miss);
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
                if let Some(places) = self.placed.get(&(block, copy.id)) {
                    let moves = places.residences.contains(&Residence::Stack)
                        && copy.moves_with.is_some_and(|append| moved.contains(&append.start));
                    let reasons = told(&places.deciding(&copy.reasons), site, source);
                    let residences = Vec::from_iter(places.residences.iter().copied());
                    fates.entry((residences, moves, reasons)).or_default().extend(copy.call);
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

impl Places {
    /// The reasons for where the arrays really went. If none was on the stack, then the `compilers` reasons for the
    /// room that it set aside there explain nothing.
    fn deciding(&self, compilers: &[(Why, Span)]) -> Vec<(Why, Span)> {
        let is_unused = !self.misses.is_empty() && !self.residences.contains(&Residence::Stack);
        let misses = self.misses.iter().map(|miss| (miss.clone(), Span::default()));
        compilers.iter().filter(|_| !is_unused).cloned().chain(misses).collect()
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
