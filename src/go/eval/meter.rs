//! Stops a run that takes too many steps or too much memory.
//!
//! Checking the limits after every instruction would be slow. So the run is given a small amount of *fuel*, and each
//! piece of work subtracts its price from that (see [`prices`]). Only when the fuel is negative are the limits checked,
//! and the fuel refilled from the steps that the run has left.

use std::cell::Cell;

use super::context::Context;
use super::heap::STEPS_TO_FORCE_CHECK;
use super::{Flow, Stop, prices};
use crate::limits::{self, Budget, Limit};

/// The fuel after a refill: how many steps are run before the step and memory limits are checked again.
const STEPS_BETWEEN_LIMIT_CHECKS: i64 = 1 << 16;

/// What one run has used of its block's [`Budget`].
pub(super) struct Meter<'a> {
    /// The steps until the next check of the limits. The inner loop keeps a copy in a local variable while it runs.
    pub(super) fuel: Cell<i64>,
    /// The steps that the run had left when the fuel was last refilled. It is -1 once they are used up.
    steps_left: Cell<i64>,
    /// The [`prices::cache_miss_factor`] at the last refill.
    cache_miss_factor: Cell<u64>,
    /// The [`prices::fast_access`] for that factor, which the fast path has no time to work out.
    pub(super) access_price: Cell<u64>,
    budget: &'a Budget,
    /// The memory that the machine's stack takes, which counts toward the same limit as the heap.
    pub(super) stack_bytes: u64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            fuel: Cell::new(STEPS_BETWEEN_LIMIT_CHECKS),
            steps_left: Cell::new(budget.for_one_run()),
            cache_miss_factor: Cell::new(1),
            access_price: Cell::new(prices::fast_access(1)),
            budget,
            stack_bytes: 0,
        }
    }

    /// Whether the run has used up all of its steps.
    pub(super) fn is_exhausted(&self) -> bool {
        self.steps_left.get() < 0
    }

    /// Subtracts steps from the fuel without checking the limits. The next [`Context::spend`] does that.
    #[inline(always)]
    pub(super) fn charge(&self, steps: u64) {
        self.fuel.set(self.fuel.get() - steps as i64);
    }

    /// Gives back steps that were paid in advance for work that is not done.
    #[inline(always)]
    pub(super) fn refund(&self, steps: u64) {
        self.fuel.set(self.fuel.get() + steps as i64);
    }

    /// The price of work in the heap that takes this many steps while the heap is small.
    #[inline(always)]
    pub(super) fn with_cache_misses(&self, steps: u64) -> u64 {
        let missed = steps.min(prices::MOST_STEPS_WITH_CACHE_MISSES);
        steps.saturating_add(missed * (self.cache_miss_factor.get() - 1))
    }

    /// Refills the fuel, subtracts the used fuel from the run's remaining steps, and sets the prices for a heap of
    /// `heap_bytes`.
    fn refill(&self, heap_bytes: u64) {
        let overdraft = self.fuel.replace(STEPS_BETWEEN_LIMIT_CHECKS);
        let steps_left = self.steps_left.get() - STEPS_BETWEEN_LIMIT_CHECKS;
        self.steps_left.set(steps_left.saturating_add(overdraft).max(-1));
        self.cache_miss_factor.set(prices::cache_miss_factor(heap_bytes));
        self.access_price.set(prices::fast_access(self.cache_miss_factor.get()));
    }

    /// All the steps that the run has used so far.
    pub(super) fn steps_used(&self) -> i64 {
        self.budget.for_one_run() - self.steps_left.get() + STEPS_BETWEEN_LIMIT_CHECKS - self.fuel.get()
    }
}

impl Context<'_> {
    /// Pays `steps`, and also the steps that the heap has counted for its own work since the last payment. Fails if the
    /// fuel runs out and a limit turns out to be exceeded.
    #[inline]
    pub(super) fn spend(&self, steps: u64) -> Flow {
        let (fuel, price) =
            (&self.meter.fuel, self.meter.with_cache_misses(steps.saturating_add(self.heap.take_owed())));
        fuel.set(fuel.get().saturating_sub_unsigned(price));
        if fuel.get() >= 0 { Ok(()) } else { self.check_limits_and_refuel() }
    }

    /// Pays for work that only the memory view and the stepper need. That work has a budget of its own, so that
    /// choosing one of those views leaves the program all its steps.
    pub(super) fn spend_on_watching(&self, steps: u64) -> Flow {
        self.meter.budget.spend_on_watching(steps, self.here).map_err(Stop::Refuse)
    }

    #[cold]
    fn check_limits_and_refuel(&self) -> Flow {
        self.check_faults()?;
        self.meter.refill(self.heap.in_use());
        if self.meter.is_exhausted() {
            return Err(self.limit(Limit::Steps));
        }
        self.reserve(0)
    }

    /// Gives back the steps that the heap charged for a fault. They were no real work, and only served to empty the
    /// fuel so that the fault would be noticed.
    pub(super) fn refund_fault(&self) {
        let fuel = self.meter.fuel.get().saturating_sub_unsigned(self.heap.take_owed());
        self.meter.fuel.set(fuel.saturating_add_unsigned(STEPS_TO_FORCE_CHECK));
    }

    /// Fails unless the evaluator can take this many more bytes within the memory limit. Nothing is set aside, so
    /// `reserve(0)` just checks the memory that is already in use.
    #[inline]
    pub(super) fn reserve(&self, bytes: u64) -> Flow {
        let needed = (self.heap.in_use() + self.meter.stack_bytes).saturating_add(bytes);
        if needed <= self.meter.budget.memory && !self.heap.was_short_of_memory {
            Ok(())
        } else {
            Err(self.out_of_memory(needed))
        }
    }

    #[cold]
    fn out_of_memory(&self, needed: u64) -> Stop {
        // A block that runs beside others has only a share of the limit. It is run again if the whole limit might do.
        if needed <= limits::MEMORY_BYTES {
            self.meter.budget.note_memory_shortage();
        }
        self.limit(Limit::MemoryBytes)
    }

    /// Checks the memory limit for a temporary Rust buffer of this size, and pays for allocating the buffer.
    pub(super) fn reserve_scratch(&self, bytes: u64) -> Flow {
        self.reserve(bytes).and_then(|()| self.spend(prices::fresh(bytes)))
    }

    /// Pays for visiting a field or element that is nested `depth` levels deep in a value. Fails if that is too deep,
    /// because interfaces and slices can nest without end, and a recursion over them would overflow Rust's stack.
    pub(super) fn visit_part(&self, depth: usize) -> Flow {
        if depth > limits::NESTING { Err(self.limit(Limit::Nesting)) } else { self.spend(prices::PART) }
    }

    /// At the end of the run, takes the steps that it has used from the block's budget.
    pub(super) fn charge_budget(&self) {
        self.meter.budget.take(self.meter.steps_used());
        if self.heap.was_short_of_memory {
            self.meter.budget.note_memory_shortage();
        }
    }
}
