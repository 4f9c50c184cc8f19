//! Keeps track of when real Go's garbage collector may have run. This has nothing to do with the evaluator's own
//! collector, in `heap/collection.rs`.
//!
//! A collection allocates a little for itself, and it empties every `sync.Pool` in two steps. When it starts depends on
//! timing, so the model knows only how much a program can allocate without starting one.

use super::context::Context;
use super::ledger::Reading;

/// A program with an empty heap can allocate this many bytes, 2.5 MiB, before the first collection. The collector aims to
/// finish that collection at 4 MiB (`defaultHeapMinimum` in `runtime/mgcpacer.go`). It was measured to start after 3.25
/// MiB at the earliest, so this leaves a margin.
const BEFORE_FIRST_COLLECTION: u64 = 5 << 19;
/// Whatever is in use, a program can allocate this many bytes between two collections. The heap may grow by at least 2
/// MiB, and a collection starts after 70% of that at the earliest (`triggerRatioDen` and `minTriggerRatioNum`).
pub(super) const BETWEEN_COLLECTIONS: u64 = 1 << 20;

/// The calls of `runtime.GC` so far.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ForcedCollections {
    pub(super) count: u64,
    /// The ledger's totals after the latest one.
    pub(super) latest: Reading,
}

impl Context<'_> {
    /// `runtime.GC`.
    pub(super) fn force_collection(&mut self) {
        self.forced_collections =
            ForcedCollections { count: self.forced_collections.count + 1, latest: self.ledger.total };
        self.printers.forget();
    }

    /// Whether the program has allocated enough for a collection to start, since its own start or its latest call of
    /// `runtime.GC`. Everything that was allocated before that call may still be in use.
    pub(super) fn may_have_collected(&self) -> bool {
        let before = self.forced_collections.latest.bytes;
        let allowed = BEFORE_FIRST_COLLECTION.saturating_sub(before).max(BETWEEN_COLLECTIONS);
        self.ledger.total.bytes.wrapping_sub(before) > allowed
    }
}
