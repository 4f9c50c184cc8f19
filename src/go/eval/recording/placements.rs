//! Joins the compiler's reasons with where the arrays of a run really went.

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
    /// By block and expression.
    destinations: FxHashMap<(usize, ExprId), Destinations>,
    /// The expressions that have made or grown each array on the stack, by the number of its object, with its birth.
    makers: FxHashMap<usize, (u64, IndexSet<ExprId>)>,
}

/// Where the arrays of one expression went.
#[derive(Default, Clone)]
pub(crate) struct Destinations {
    /// In the order in which each first got one.
    residences: IndexSet<Residence>,
    /// Why an array went to the heap although the compiler had set room aside on the stack.
    misses: IndexSet<Why>,
    /// Whether the compiler has copied one from the stack to the heap.
    has_moved: bool,
}

impl Context<'_> {
    /// The expression `id` has made `array`. `miss` is why that is not in its stack buffer.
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
            // The number of an object that has been freed is used again.
            if std::mem::replace(birth, self.heap.object(array).birth) != *birth {
                makers.clear();
            }
            makers.insert(id);
        }
    }

    /// The compiler copies `array` from the stack to the heap.
    pub(crate) fn log_move_to_heap(&mut self, array: Pointer) {
        let (block, birth) = (self.recorder.current_block(), self.heap.object(array).birth);
        let makers = self.placement_log.makers.get(&object_of(array)).filter(|(known, _)| *known == birth);
        for id in makers.into_iter().flat_map(|(_, makers)| makers) {
            if let Some(destinations) = self.placement_log.destinations.get_mut(&(block, *id)) {
                destinations.has_moved = true;
            }
        }
    }

    pub(crate) fn log_growth_placement(&mut self, append: &Append, growth: &Growth, array: Pointer) {
        let room = append.elem.layout.per_stack_buffer();
        let miss = append.offered.map(|offered| match offered.buffer {
            Buffer::Whole if growth.old.len > 0 => Why::NotEmpty,
            _ if growth.new.len > room => Why::OutgrowsBuffer { capacity: room },
            _ => Why::BufferUsed,
        });
        self.log_placement(append.id, array, Residence::after(growth), miss);
    }

    /// Those that made an array while the block with this number ran, and the others that are written `within` it.
    pub(crate) fn placements(&self, block: usize, within: Span, source: &str, all: &[Explanation]) -> Vec<Placement> {
        let span = |one: &Explanation| one.site;
        let mut placements = Vec::new();
        for copies in all.chunk_by(|a, b| span(a) == span(b)) {
            let (site, mut fates) = (span(&copies[0]), IndexMap::<_, (Vec<_>, Vec<_>)>::new());
            for copy in copies {
                if let Some(destinations) = self.placement_log.destinations.get(&(block, copy.id)) {
                    let (moves, mut reasons) = (destinations.has_moved, destinations.deciding(&copy.reasons));
                    // The reasons of an append say already that its slice is handed on.
                    reasons.extend((moves && copy.maker != Maker::Append).then_some((Why::MovedToHeap, None)));
                    let reasons = told(&reasons, site, source);
                    let residences = Vec::from_iter(destinations.residences.iter().copied());
                    let (calls, elements) = fates.entry((residences, moves, reasons)).or_default();
                    calls.extend(copy.call);
                    if let Shape::Slice(element) = *self.types.shape(self.program.tree[copy.id].ty) {
                        elements.push(self.types.name(element));
                    }
                }
            }
            if fates.is_empty() && within.range().contains(&site.start) {
                fates.insert(Default::default(), Default::default());
            }
            let differ = fates.len() > 1;
            placements.extend(fates.into_iter().map(|((residences, moves, reasons), (mut calls, mut elements))| {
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
    /// The reasons for where the arrays really went. If none was on the stack, then the `compilers` reasons for the
    /// room that it set aside there explain nothing.
    fn deciding(&self, compilers: &[(Why, Option<Span>)]) -> Vec<(Why, Option<Span>)> {
        let is_unused = !self.misses.is_empty() && !self.residences.contains(&Residence::Stack);
        let misses = self.misses.iter().map(|miss| (miss.clone(), None));
        compilers.iter().filter(|_| !is_unused).cloned().chain(misses).collect()
    }
}

/// An assignment is left out where its line is told anyway.
fn told(reasons: &[(Why, Option<Span>)], site: Span, source: &str) -> Vec<Reason> {
    let line = |span: Option<Span>| span.map(|span| quote::line(source, span));
    let (mut told, mut seen) = (Vec::new(), vec![line(Some(site))]);
    for (why, span) in reasons {
        let reason = Reason { why: why.clone(), at: line(*span) };
        if !(matches!(why, Why::Assigned(_)) && seen.contains(&reason.at) || told.contains(&reason)) {
            seen.push(reason.at.clone());
            told.push(reason);
        }
    }
    told
}
