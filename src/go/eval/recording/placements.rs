//! Explains where the arrays of each expression went, for the views that give reasons.
//!
//! The compiler's passes say why an expression may use the stack, or why it escapes. Only a run can tell whether a
//! stack buffer was large enough. This module logs where the arrays really went, and joins that with the compiler's
//! reasons.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::go::code::Append;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, ZERO_BASE, object_of};
use crate::go::eval::recording::quote;
use crate::go::middle_end::Explanation;
use crate::go::tree::ExprId;
use crate::go::types::Shape;
use crate::runtime::{Buffer, Growth};
use crate::trace::{Maker, Placement, Reason, Residence, Why};

#[derive(Default)]
pub(crate) struct PlacementLog {
    /// Where each expression's arrays went, by the number of the running block and the expression.
    destinations: FxHashMap<(usize, ExprId), Destinations>,
    /// For each array on the stack, by its object's number: the object's `birth`, and the expressions that have made or
    /// grown a slice in that array.
    makers: FxHashMap<usize, (u64, IndexSet<ExprId>)>,
}

/// Where the arrays of one expression went.
#[derive(Default, Clone)]
pub(crate) struct Destinations {
    /// Each place that got one of the arrays, in the order of first use.
    residences: IndexSet<Residence>,
    /// The reasons why arrays went to the heap although the expression has a buffer on the stack.
    misses: IndexSet<Why>,
    /// Whether one of the arrays was later copied from the stack to the heap.
    has_moved: bool,
}

impl Context<'_> {
    /// Logs that the expression `id` has made `array`. If the expression has a stack buffer, `miss` is the reason to
    /// give should the array be on the heap all the same.
    pub(crate) fn log_placement(&mut self, id: ExprId, array: Pointer, residence: Residence, miss: Option<Why>) {
        let block = self.recorder.current_block();
        if array == ZERO_BASE || !self.shown.get(block).is_some_and(|shown| shown.reasons) {
            return;
        }
        let destinations = self.placement_log.destinations.entry((block, id)).or_default();
        destinations.residences.insert(residence);
        destinations.misses.extend(miss.filter(|_| residence == Residence::Heap));
        if residence == Residence::Stack {
            let (birth, makers) = self.placement_log.makers.entry(object_of(array)).or_default();
            // A different birth means that the earlier array was collected, and its number has been used again.
            if std::mem::replace(birth, self.heap.object(array).birth) != *birth {
                makers.clear();
            }
            makers.insert(id);
        }
    }

    /// Logs that `array` is being copied from the stack to the heap, for every expression that has used it.
    pub(crate) fn log_move_to_heap(&mut self, array: Pointer) {
        let (block, birth) = (self.recorder.current_block(), self.heap.object(array).birth);
        let makers = self.placement_log.makers.get(&object_of(array)).filter(|(known, _)| *known == birth);
        for id in makers.into_iter().flat_map(|(_, makers)| makers) {
            if let Some(destinations) = self.placement_log.destinations.get_mut(&(block, *id)) {
                destinations.has_moved = true;
            }
        }
    }

    /// Logs where the array of a growing `append` went.
    pub(crate) fn log_growth_placement(&mut self, append: &Append, growth: &Growth, array: Pointer) {
        let capacity = append.elem.layout.per_stack_buffer();
        let miss = append.offered.map(|offered| match offered.buffer {
            Buffer::Whole if growth.old.len > 0 => Why::NotEmpty,
            _ if growth.new.len > capacity => Why::OutgrowsBuffer { capacity },
            _ => Why::BufferUsed,
        });
        self.log_placement(append.id, array, Residence::after(growth), miss);
    }

    /// The placements of the expressions that made an array while `block` ran, and of the expressions written `within`
    /// the block that made none.
    ///
    /// Inlining and generics copy an expression, so `all` may have several neighbouring explanations for one place in
    /// the source. Copies with the same outcome share a placement. If the outcomes differ, each placement names the
    /// calls that it applies to.
    pub(crate) fn placements(&self, block: usize, within: Span, source: &str, all: &[Explanation]) -> Vec<Placement> {
        let span = |one: &Explanation| one.site;
        let mut placements = Vec::new();
        for copies in all.chunk_by(|a, b| span(a) == span(b)) {
            let site = span(&copies[0]);
            // For each distinct outcome: the calls whose copies had it, and the names of their element types.
            let mut outcomes = IndexMap::<_, (Vec<_>, Vec<_>)>::new();
            for copy in copies {
                if let Some(destinations) = self.placement_log.destinations.get(&(block, copy.id)) {
                    let (moves, mut reasons) = (destinations.has_moved, destinations.deciding(&copy.reasons));
                    // An append's own reasons already say that its slice leaves the function.
                    if moves && copy.maker != Maker::Append {
                        reasons.push((Why::MovedToHeap, None));
                    }
                    let reasons = quoted_reasons(&reasons, site, source);
                    let residences = Vec::from_iter(destinations.residences.iter().copied());
                    let (calls, elements) = outcomes.entry((residences, moves, reasons)).or_default();
                    calls.extend(copy.call);
                    if let Shape::Slice(element) = *self.types.shape(self.program.tree[copy.id].ty) {
                        elements.push(self.types.name(element));
                    }
                }
            }
            if outcomes.is_empty() && within.range().contains(&site.start) {
                outcomes.insert(Default::default(), Default::default());
            }
            let differ = outcomes.len() > 1;
            placements.extend(outcomes.into_iter().map(|((residences, moves, reasons), (mut calls, mut elements))| {
                calls.dedup();
                elements.dedup();
                let calls = calls.into_iter().filter(|_| differ).map(|call| quote::start(source, call)).collect();
                Placement {
                    site: quote::start(source, site),
                    maker: copies[0].maker,
                    elements,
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

impl Destinations {
    /// The reasons for where the arrays really went: the compiler's, and then the misses. If every array missed the
    /// stack buffer, the compiler's reasons for having a buffer explain nothing, and are left out.
    fn deciding(&self, from_compiler: &[(Why, Option<Span>)]) -> Vec<(Why, Option<Span>)> {
        let is_unused = !self.misses.is_empty() && !self.residences.contains(&Residence::Stack);
        let misses = self.misses.iter().map(|miss| (miss.clone(), None));
        from_compiler.iter().filter(|_| !is_unused).cloned().chain(misses).collect()
    }
}

/// Adds to each reason the line of source that it is about. Repeated reasons are dropped, and so is an assignment whose
/// line has been quoted already.
fn quoted_reasons(reasons: &[(Why, Option<Span>)], site: Span, source: &str) -> Vec<Reason> {
    let line = |span: Option<Span>| span.map(|span| quote::line(source, span));
    let mut kept = Vec::new();
    let mut quoted_lines = vec![line(Some(site))];
    for (why, span) in reasons {
        let reason = Reason { why: why.clone(), at: line(*span) };
        if !(matches!(why, Why::Assigned(_)) && quoted_lines.contains(&reason.at) || kept.contains(&reason)) {
            quoted_lines.push(reason.at.clone());
            kept.push(reason);
        }
    }
    kept
}
