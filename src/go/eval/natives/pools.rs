//! Decides when a `sync.Pool` loses its items. The pool itself is in `library/go/sync.go`.
//!
//! After one garbage collection, `Get` may or may not find an item, and after two it finds none. So once a collection
//! may have run, the program is run twice: once with pools that keep everything, and once with pools that lose their
//! items whenever they can. It is refused if the two runs look different.
//!
//! Benchmarks and `AllocsPerRun` are an exception. An item that they take out in every iteration is hardly ever lost, so the average does not
//! show such a loss. There an item is in doubt only if it has waited long enough for two collections.

use super::{Arguments, PendingTask, Rows};
use crate::go::choices::Question;
use crate::go::eval::Flow;
use crate::go::eval::collections::BETWEEN_COLLECTIONS;
use crate::go::eval::context::Context;
use crate::trace::Uncounted;

pub(super) const ROWS: Rows = &[
    ("sync.noteUse", |cx, args| {
        let now = [cx.forced_collections.count, cx.ledger.total.bytes, unknown_gaps(cx)];
        cx.heap.unobserved(|heap| heap.store(args.cells(0)[0], &now));
        args.give(())
    }),
    ("sync.hasLostItems", has_lost_items),
    ("sync.startPool", |cx, args| {
        cx.leave_uncounted(Uncounted::ColdPool);
        args.give(())
    }),
];

/// What holds for all of a program's pools.
#[derive(Default)]
pub(crate) struct Pools {
    /// How many calls of `testing.AllocsPerRun` are under way.
    pub(crate) averages: usize,
    /// How often a pool has been used, including that of `fmt`.
    pub(crate) uses: u64,
    /// Whether the pools lose their items in this run, once that has been asked.
    lose_items: Option<bool>,
}

impl Context<'_> {
    /// Notes that the running code uses a pool, which real Go sets up again after each garbage collection.
    pub(crate) fn note_use_of_pool(&mut self) {
        self.pools.uses += 1;
        self.benchmarks.note_use_of_pool();
    }
}

/// How often something has been left uncounted that may be large enough to start a collection.
fn unknown_gaps(cx: &Context<'_>) -> u64 {
    cx.ledger.total.gaps - cx.ledger.total.cold_pools
}

fn has_lost_items(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let used = cx.heap.read(args.cells(0)[0], 3);
    cx.note_use_of_pool();
    let (forced, bytes, gaps) = (used[0], used[1], used[2]);
    let allocated = cx.ledger.total.bytes.wrapping_sub(bytes);
    let is_in_doubt = cx.forced_collections.count > forced
        || match cx.pools.averages > 0 || !cx.benchmarks.running.is_empty() {
            false => unknown_gaps(cx) > gaps || cx.may_have_collected(),
            true => allocated > BETWEEN_COLLECTIONS,
        };
    let ask = || cx.choices.pick(2, Question::PoolItems, cx.here) == 1;
    args.give(is_in_doubt && *cx.pools.lose_items.get_or_insert_with(ask))
}
