//! The ledger: one account of everything that real Go takes from its heap.
//!
//! The evaluator's own objects say little about that. It makes some that Go does not need, and needs none for others,
//! such as a number in an interface. So each operation tells the ledger what the real runtime's `mallocgc` would be
//! asked for, and the ledger rounds that as the allocator does:
//!
//! ```go
//! keep = make([]int, 5)  // 40 bytes are asked for: one allocation, in the size class of 48 bytes
//! keep = make([]byte, 5) // one allocation, and a new block of 16 bytes from the tiny allocator
//! keep = make([]byte, 5) // one allocation, and no bytes, because it fits in the same block
//! ```
//!
//! An operation whose allocations the model does not know must say so, with [`Context::leave_uncounted`]. Nothing is
//! left out in silence. `testing.AllocsPerRun`, `runtime.ReadMemStats`, benchmarks and the `cost` view all read the
//! ledger. In a program with none of those, it is off and costs nothing.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::context::Context;
use super::recording::cost;
use super::{Flow, prices};
use crate::diagnostic::Span;
use crate::go::choices::uncountable;
use crate::runtime::{Element, TINY_BLOCK_BYTES, TinyBlock};
use crate::trace::{Cost, Residence, Tally, Uncounted};

/// One call of the runtime's allocator.
#[derive(Debug, Clone, Copy)]
pub(super) struct Request {
    pub(super) size: u64,
    /// Whether the memory may hold pointers, which rules out the tiny allocator and may add a header.
    pub(super) pointers: bool,
    /// Whether the memory replaces smaller memory that is full, as when an append or a map grows.
    pub(super) is_growth: bool,
}

impl Request {
    /// The memory for one value, such as a variable or a closure.
    pub(super) fn object(size: u64, pointers: bool) -> Self {
        Self { size, pointers, is_growth: false }
    }

    /// Whether the request goes to the tiny allocator.
    pub(super) fn is_tiny(self) -> bool {
        self.size < TINY_BLOCK_BYTES && !self.pointers
    }

    /// The memory for `count` elements.
    pub(super) fn array(element: Element, count: u64) -> Self {
        Self::object(element.size.saturating_mul(count), element.pointers)
    }
}

/// The ledger's totals at one moment. Only the difference between two readings means anything.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reading {
    pub(super) allocs: u64,
    pub(super) bytes: u64,
    /// How many times something has been left uncounted.
    pub(super) gaps: u64,
    /// How many of those gaps are [`Uncounted::ColdPool`].
    pub(super) cold_pools: u64,
}

/// The moment from which the hash has decided what one map allocates. Once the map is larger, the total is known again (see
/// `runtime/maps/swiss.rs`). So the doubt leaves something uncounted only if the ledger is read in between.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Doubt {
    /// How often the ledger had been read.
    readings: u64,
    /// The block and the assignment, if the block shows its cost. Two assignments can't share the allocations exactly.
    site: Option<(usize, Span)>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) is_on: bool,
    /// Whether the running instruction is in a library function's Go body that only stands in for the real code. What
    /// such an instruction allocates or copies is not counted; see `Code::is_stand_in`.
    pub(super) is_in_stand_in: bool,
    /// Where the result of the library function that is being called is, if the compiler has inlined that call.
    pub(super) result_residence: Option<Residence>,
    /// The totals of the whole program, with its printing. [`Self::read`] gives them with all their gaps.
    pub(super) total: Reading,
    /// The tiny allocator's current block.
    pub(super) tiny: TinyBlock,
    /// The latest thing that has been left uncounted.
    pub(super) latest_gap: Option<(Span, Uncounted)>,
    /// How often the ledger has been read.
    readings: u64,
    /// The maps in [`Doubt`] that have got an entry since the last reading, by their births. Each has the block and the
    /// assignment.
    open_doubts: IndexMap<u64, (usize, Span), FxBuildHasher>,
    /// The account of each block that shows its cost.
    costs: Vec<Option<CostAccount>>,
    /// The tiny allocator's block as it would be if the program printed nothing.
    tiny_without_printing: TinyBlock,
}

/// What one block has allocated and copied so far, by expression.
#[derive(Default)]
struct CostAccount {
    sites: IndexMap<Span, Tally, FxBuildHasher>,
    uncounted: IndexSet<(Span, Uncounted), FxBuildHasher>,
    has_tiny_objects: bool,
}

impl Ledger {
    /// `shows_cost` says for each block of the chain whether it shows the `cost` view.
    pub(super) fn new(program_counts: bool, shows_cost: impl Iterator<Item = bool>) -> Self {
        let costs: Vec<_> = shows_cost.map(|shows| shows.then(CostAccount::default)).collect();
        Self { is_on: program_counts || costs.iter().any(Option::is_some), costs, ..Self::default() }
    }

    /// The totals so far. Whatever is in [`Doubt`] at this moment becomes a gap.
    pub(super) fn read(&mut self) -> Reading {
        self.readings += 1;
        for (block, span) in std::mem::take(&mut self.open_doubts).into_values() {
            self.add_gap(Some(block), span, Uncounted::MapHash);
        }

        self.total
    }

    /// Notes that something is left uncounted at `span`, in the totals and in the cost of the `block`.
    fn add_gap(&mut self, block: Option<usize>, span: Span, why: Uncounted) {
        self.total.gaps += 1;
        self.total.cold_pools += u64::from(why == Uncounted::ColdPool);
        self.latest_gap = Some((span, why));
        if let Some(Some(account)) = block.and_then(|block| self.costs.get_mut(block)) {
            account.uncounted.insert((span, why));
        }
    }

    /// Takes the cost of a block, if it shows one. `source` is the text of the program.
    pub(super) fn take_cost(&mut self, block: usize, source: &str) -> Option<Cost> {
        self.read();
        let CostAccount { sites, uncounted, has_tiny_objects } = self.costs[block].take()?;
        Some(Cost { lines: cost::by_line(source, sites, uncounted), has_tiny_objects })
    }
}

impl Context<'_> {
    /// Enters an allocation in the ledger, under the running expression. A request for no bytes is no allocation.
    #[inline]
    pub(super) fn count_allocation(&mut self, request: Request) {
        if self.ledger.is_on && request.size > 0 && !self.ledger.is_in_stand_in && self.is_outside_long_sort() {
            if request.is_tiny() && self.map_ranges.order_packs_tiny_object(request.size) {
                return self.leave_uncounted(Uncounted::MapOrder);
            }
            self.count_in_total(request);
            self.count_in_cost(request);
        }
    }

    /// Like [`Self::count_allocation`], for memory that is an allocation only if its `residence` is the heap.
    #[inline]
    pub(super) fn count_in(&mut self, residence: Residence, request: Request) {
        match residence {
            Residence::Heap => self.count_allocation(request),
            Residence::Unknown if request.size > 0 => self.leave_uncounted(Uncounted::UnknownPlace),
            Residence::Unknown | Residence::Stack | Residence::Static | Residence::Borrowed => {}
        }
    }

    /// Like [`Self::count_allocation`], for memory that is allocated only to print something, such as the copy of `s`
    /// that `fmt.Println(s)` puts into an interface. The `cost` view leaves that out.
    pub(super) fn count_allocation_for_printing(&mut self, request: Request) {
        if self.ledger.is_on && request.size > 0 && !self.ledger.is_in_stand_in {
            self.count_in_total(request);
        }
    }

    /// Whether the running code is something other than the comparison of a long sort. If it is one, it is left
    /// uncounted, because the model does not call the comparison as often as real Go does.
    fn is_outside_long_sort(&mut self) -> bool {
        if self.recorder.trial_sorts > 0 {
            self.leave_uncounted(Uncounted::Library("sort"));
        }
        self.recorder.trial_sorts == 0
    }

    fn count_in_total(&mut self, request: Request) {
        self.meter.charge(prices::RECORD);
        let bytes = self.target.take_from_heap(request.size, request.pointers, &mut self.ledger.tiny);
        self.benchmarks.note_allocation(self.here, request, bytes);
        let total = &mut self.ledger.total;
        total.allocs += 1;
        total.bytes = total.bytes.wrapping_add(bytes);
    }

    fn count_in_cost(&mut self, request: Request) {
        let ledger = &mut self.ledger;
        let Some(Some(account)) = ledger.costs.get_mut(self.recorder.current_block()) else { return };
        let bytes = self.target.take_from_heap(request.size, request.pointers, &mut ledger.tiny_without_printing);
        account.has_tiny_objects |= request.is_tiny();
        let tally = account.sites.entry(self.here).or_default();
        tally.allocs += 1;
        tally.bytes = tally.bytes.saturating_add(bytes);
    }

    /// Notes that the running expression copies this many bytes from one array to another.
    #[inline]
    pub(super) fn count_copy(&mut self, bytes: u64) {
        if self.ledger.is_on
            && bytes > 0
            && !self.ledger.is_in_stand_in
            && self.is_outside_long_sort()
            && let Some(Some(account)) = self.ledger.costs.get_mut(self.recorder.current_block())
        {
            let tally = account.sites.entry(self.here).or_default();
            tally.copied = tally.copied.saturating_add(bytes);
        }
    }

    /// Notes that real Go may allocate here in a way that the model does not know.
    pub(super) fn leave_uncounted(&mut self, why: Uncounted) {
        if self.ledger.is_on && (!self.ledger.is_in_stand_in || why == Uncounted::Panic) {
            self.benchmarks.note_uncounted(self.here, why);
            self.ledger.add_gap(Some(self.recorder.current_block()), self.here, why);
        }
    }

    /// Like [`Self::leave_uncounted`], for memory that is allocated only to print something.
    pub(super) fn leave_uncounted_for_printing(&mut self, why: Uncounted) {
        if self.ledger.is_on {
            self.benchmarks.note_uncounted(self.here, why);
            self.ledger.add_gap(None, self.here, why);
        }
    }

    /// Drops the tiny allocator's block, as stopping the world does.
    pub(super) fn drop_tiny_block(&mut self) {
        (self.ledger.tiny, self.ledger.tiny_without_printing) = Default::default();
    }

    /// Lists the running expression as not counted in the `cost` view alone, for an allocation that is too rare to stop anything
    /// else from counting.
    pub(super) fn mention_in_cost(&mut self, why: Uncounted) {
        if let Some(Some(account)) = self.ledger.costs.get_mut(self.recorder.current_block()) {
            account.uncounted.insert((self.here, why));
        }
    }

    /// Notes that the hash decides whether the running assignment makes the map with this `birth` grow.
    pub(super) fn open_doubt(&mut self, birth: u64) -> Doubt {
        self.ledger.open_doubts.insert(birth, (self.recorder.current_block(), self.here));
        self.doubt_from_here()
    }

    /// Ends the doubt about the map with this `birth`. The caller counts all that the map has allocated since it was `opened`.
    pub(super) fn close_doubt(&mut self, birth: u64, opened: Doubt) {
        self.ledger.open_doubts.swap_remove(&birth);
        if opened != self.doubt_from_here() {
            self.leave_uncounted(Uncounted::MapHash);
        }
    }

    /// Reads the ledger on behalf of the running benchmark, for which whatever is in [`Doubt`] becomes a gap too.
    pub(super) fn read_ledger_for_benchmark(&mut self) {
        for (_, span) in self.ledger.open_doubts.values() {
            self.benchmarks.note_uncounted(*span, Uncounted::MapHash);
        }
        self.ledger.read();
    }

    fn doubt_from_here(&self) -> Doubt {
        let block = self.recorder.current_block();
        let shows_cost = matches!(self.ledger.costs.get(block), Some(Some(_)));

        Doubt { readings: self.ledger.readings, site: shows_cost.then_some((block, self.here)) }
    }

    /// Refuses the program if anything has been left uncounted since the ledger had this many `gaps`.
    pub(super) fn require_counted_since(&mut self, gaps: u64) -> Flow {
        self.ledger.read();
        match self.ledger.latest_gap {
            Some((span, why)) if self.ledger.total.gaps > gaps => Err(super::Stop::Refuse(uncountable(span, why))),
            _ => Ok(()),
        }
    }
}
