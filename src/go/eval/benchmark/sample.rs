//! Collects what one run of a benchmark allocates while its timer is on.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::observations::ExtremesByDecision;
use crate::diagnostic::Span;
use crate::go::eval::ledger::Request;
use crate::trace::Uncounted;

/// The sums of a run, up to some moment.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) allocs: u64,
    pub(super) bytes: u64,
    /// How many appends have taken their stack buffer.
    pub(super) stack_buffers: u64,
    /// How often something has been left uncounted.
    pub(super) gaps: u64,
}

/// The sums for one expression.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct SiteTotals {
    pub(super) allocs: u64,
    /// The bytes that were taken from the heap, without the blocks of the tiny allocator.
    pub(super) bytes: u64,
    /// The same bytes before they were rounded up.
    pub(super) requested: u64,
}

/// Everything that has been counted while the timer was on.
#[derive(Debug, Clone, Default)]
pub(super) struct Counts {
    pub(super) totals: Totals,
    /// The sums by expression, and by whether the memory replaced smaller memory that was full.
    pub(super) sites: IndexMap<(Span, bool), SiteTotals, FxBuildHasher>,
    /// The bytes in the blocks of the tiny allocator, which belong to no one expression.
    pub(super) tiny_bytes: u64,
    /// What has been left uncounted, and when.
    pub(super) uncounted: IndexMap<(Span, Uncounted), Times, FxBuildHasher>,
    /// Whether the benchmark has used a `sync.Pool`, which allocates again after garbage collections.
    pub(super) uses_pool: bool,
    /// Whether a slice or a map keeps growing, which takes a few allocations that are not among the rates.
    pub(super) keeps_growing: bool,
}

/// The times at which one thing has been left uncounted.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Times {
    pub(super) count: u64,
    /// The value that [`Totals::gaps`] had after the latest time.
    pub(super) latest: u64,
}

/// One run of a benchmark or, with `b.Loop`, its iterations so far.
pub(super) struct Sample {
    /// The number of iterations.
    pub(super) length: u64,
    /// The steps that the evaluator needed for them.
    pub(super) steps: u64,
    pub(super) counts: Counts,
    pub(super) extremes: ExtremesByDecision,
}

/// The point between two iterations, or before the first, or after the last.
#[derive(Debug, Clone, Copy)]
pub(super) struct Boundary {
    /// The hash of the observations since the previous boundary.
    pub(super) hash: u64,
    pub(super) totals: Totals,
}

/// The timer of a `testing.B`, which here measures only allocations.
#[derive(Default)]
pub(super) struct Timer {
    pub(super) is_on: bool,
    pub(super) counts: Counts,
    /// Whether the run so far is one plain loop over `b.N` or `b.Loop()`, whose iterations can't depend on `b.N`.
    pub(super) is_regular: bool,
    /// Where that loop is.
    loop_span: Option<Span>,
    boundaries: Vec<Boundary>,
}

impl Timer {
    pub(super) fn started() -> Self {
        Self { is_on: true, is_regular: true, ..Self::default() }
    }

    pub(super) fn reset(&mut self) {
        self.counts = Counts::default();
        self.is_regular &= self.boundaries.is_empty();
    }

    /// Counts an allocation that the expression at `span` has made, and that has taken `bytes` from the heap.
    pub(super) fn add_allocation(&mut self, span: Span, request: Request, bytes: u64) {
        if !self.is_on {
            return;
        }
        let Counts { totals, sites, tiny_bytes, .. } = &mut self.counts;
        totals.allocs += 1;
        totals.bytes = totals.bytes.saturating_add(bytes);
        let site = sites.entry((span, request.is_growth)).or_default();
        site.allocs += 1;
        if request.is_tiny() {
            *tiny_bytes += bytes;
        } else {
            site.bytes = site.bytes.saturating_add(bytes);
            site.requested = site.requested.saturating_add(request.size);
        }
    }

    pub(super) fn add_uncounted(&mut self, span: Span, why: Uncounted) {
        if self.is_on {
            self.counts.totals.gaps += 1;
            let times = self.counts.uncounted.entry((span, why)).or_default();
            *times = Times { count: times.count + 1, latest: self.counts.totals.gaps };
        }
    }

    pub(super) fn add_stack_buffer(&mut self) {
        self.counts.totals.stack_buffers += u64::from(self.is_on);
    }

    /// Notes a boundary between iterations of the loop at `span`. `hash` is that of the iteration before it.
    pub(super) fn pass_boundary(&mut self, span: Span, hash: u64) {
        self.is_regular &= *self.loop_span.get_or_insert(span) == span && self.boundaries.len() <= MOST_BOUNDARIES;
        if self.is_regular {
            self.boundaries.push(Boundary { hash: hash ^ u64::from(self.is_on), totals: self.counts.totals });
        }
    }

    /// The boundaries around the iterations, if the run was one plain loop of `length` iterations.
    pub(super) fn iterations(&self, length: u64) -> Option<&[Boundary]> {
        (self.is_regular && self.boundaries.len() as u64 == length + 1).then_some(&self.boundaries)
    }
}

/// No run has more iterations than this. A loop that passes more boundaries is not a plain loop over `b.N`.
const MOST_BOUNDARIES: usize = 1 << 18;
