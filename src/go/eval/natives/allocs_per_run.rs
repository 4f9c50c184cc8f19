//! The parts of `testing.AllocsPerRun` that read the ledger. `library/go/testing.go` documents each.

use super::{Arguments, PendingTask, Rows};
use crate::go::eval::Flow;
use crate::go::eval::collections::BETWEEN_COLLECTIONS;
use crate::go::eval::context::Context;
use crate::message::message;

pub(super) const ROWS: Rows = &[
    ("testing.startRuns", |cx, args| {
        // The real function leaves only one processor, and the pool of `fmt` may have its printers on another.
        cx.printers.forget();
        cx.pools.averages += 1;
        args.give(())
    }),
    ("testing.endRuns", |cx, args| {
        cx.pools.averages -= 1;
        args.give(())
    }),
    ("testing.readLedger", |cx, args| {
        cx.drop_tiny_block();
        let total = cx.ledger.read();
        args.give(([total.allocs, total.gaps], ([total.cold_pools, total.bytes], cx.pools.uses)))
    }),
    ("testing.averageAllocations", average),
];

/// One gap for a cold pool hides at most this many allocations: the pool's slots, its entry in the list of all pools, a
/// printer of `fmt`, and the two parts of a ring to put that in.
const MOST_FOR_COLD_POOL: u64 = 5;

fn average(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (before, total, runs) = (args.cells(0), cx.ledger.read(), args.cells(1)[0]);
    let (allocs, gaps, cold_pools) = (total.allocs - before[0], total.gaps - before[1], total.cold_pools - before[2]);
    if runs == 0 {
        return Err(cx.runtime_error("integer divide by zero"));
    }
    // The average is rounded down, so a pool that warms up during the runs may be too little to change it.
    if gaps > cold_pools || allocs / runs != (allocs + MOST_FOR_COLD_POOL * cold_pools) / runs {
        cx.require_counted_since(before[1])?;
    }
    // Real Go allocates to set up a `sync.Pool` again after each garbage collection. The model doesn't know when
    // collections happen, so it refuses if those allocations could change the average.
    let collections = total.bytes.wrapping_sub(before[3]) / BETWEEN_COLLECTIONS;
    if cx.pools.uses > before[4] && allocs / runs != (allocs + MOST_FOR_COLD_POOL * (cold_pools + collections)) / runs {
        let message = message!(error.pool_emptied);
        return Err(cx.undecidable(message, message!(hint.allocate_less)));
    }
    cx.drop_tiny_block();
    args.give(allocs / runs)
}
