//! `runtime.ReadMemStats` and `runtime.GC`.
//!
//! The ledger knows what the program allocates, but not what the runtime has allocated before it. So only the difference
//! between two reads is certain:
//!
//! ```go
//! runtime.ReadMemStats(&before)
//! work()
//! runtime.ReadMemStats(&after)
//! fmt.Println(after.Mallocs - before.Mallocs) // known
//! fmt.Println(after.Mallocs)                  // refused
//! ```
//!
//! The model does not look at what a program does with the numbers. It runs the program with several starting values, and
//! refuses it if the runs look different. In the same way, if something unknown was allocated between two reads, one more
//! run adds a large number there. So it does no harm to print, or to call `runtime.GC`, between two measurements.

use super::{Arguments, PendingTask, Rows};
use crate::diagnostic::Span;
use crate::go::choices::Question;
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::runtime::Feature;

pub(super) const ROWS: Rows = &[
    ("runtime.readTotals", read_totals),
    ("runtime.GC", |cx, args| {
        cx.force_collection();
        args.give(())
    }),
];

/// A large number that the usual units of memory divide, whether they are powers of two or of ten.
const ROUND: u64 = (1 << 20) * 5u64.pow(6);
/// The totals before the program's first allocation. The last two are on either side of a whole number of any unit, so a
/// program that divides before it subtracts gets different results from them.
const STARTING_VALUES: [u64; 3] = [1, ROUND, ROUND - 1];
/// Each time that a type assertion to an interface misses its cache, the runtime allocates a new cache with a chance of
/// 1 in 1,024 (`typeAssert` in `runtime/iface.go`). Up to this many lookups between two reads are taken to allocate none.
const MOST_METHOD_LOOKUPS: u64 = 16;

/// What the reads of `runtime.MemStats` have to remember.
#[derive(Default)]
pub(crate) struct MemStats {
    /// The state at the latest read, if there has been one.
    pub(crate) latest: Option<Read>,
    /// What this run adds to the ledger's totals, once the starting value has been chosen.
    added: Option<u64>,
    /// Whether this run adds a large number wherever something unknown was allocated.
    adds_for_doubts: bool,
    /// How often the program has looked for an interface's methods in a value, and where it last did.
    method_lookups: (u64, Span),
}

/// How much had happened that the ledger does not count, at one read.
#[derive(Clone, Copy)]
pub(crate) struct Read {
    gaps: u64,
    method_lookups: u64,
}

impl MemStats {
    /// Notes a type assertion to an interface at `span`.
    pub(crate) fn note_method_lookup(&mut self, span: Span) {
        self.method_lookups = (self.method_lookups.0 + 1, span);
    }
}

/// Why the ledger may lack something that was allocated since the `earlier` read, and the place to blame.
fn doubt_since(cx: &Context<'_>, earlier: Read) -> Option<(Question, Span)> {
    let (method_lookups, lookup_span) = cx.mem_stats.method_lookups;
    let has_many_lookups = method_lookups - earlier.method_lookups > MOST_METHOD_LOOKUPS;
    match cx.ledger.latest_gap {
        Some((span, why)) if cx.ledger.total.gaps > earlier.gaps => Some((Question::Uncounted(why), span)),
        _ if cx.may_have_collected() => Some((Question::CollectorsAllocations, cx.here)),
        _ if has_many_lookups && cx.target.has(Feature::TypeAssertionCaches) => {
            Some((Question::MethodCache, lookup_span))
        }
        _ => None,
    }
}

fn read_totals(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let total = cx.ledger.read();
    let ask = || STARTING_VALUES[cx.choices.pick(STARTING_VALUES.len(), Question::StartingMemStats, cx.here)];
    let mut added = cx.mem_stats.added.unwrap_or_else(ask);
    // Once a run has added something for one doubt, it does so for all later ones. That keeps the number of runs low, and
    // it also catches a program that shows the least of several doubtful differences.
    if let Some((question, span)) = cx.mem_stats.latest.and_then(|earlier| doubt_since(cx, earlier)) {
        let stats = &mut cx.mem_stats;
        stats.adds_for_doubts |= added == STARTING_VALUES[0] && cx.choices.pick(2, question, span) == 1;
        added += if stats.adds_for_doubts { ROUND - 1 } else { 0 };
    }
    cx.mem_stats.added = Some(added);
    cx.mem_stats.latest = Some(Read { gaps: total.gaps, method_lookups: cx.mem_stats.method_lookups.0 });
    cx.drop_tiny_block();
    args.give([total.allocs, total.bytes].map(|total| total.wrapping_add(added)))
}
