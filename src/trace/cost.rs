//! What a Go block took from the heap, and what it copied.

use super::Quote;
use crate::message::{Message, message};

/// The heap allocations and the copying of one block, apart from its printing.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Cost {
    /// Each line that allocated or copied, or may have, in the order of the source. In a chain, a line may be in
    /// another block, which declares a function that this block calls.
    pub(crate) lines: Vec<LineCost>,
    /// Whether any allocation went to the tiny allocator, and so took either a whole block or no bytes at all.
    pub(crate) has_tiny_objects: bool,
}

/// The cost of all the expressions that start on one line.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LineCost {
    pub(crate) quote: Quote,
    /// Whether the page hides the line.
    pub(crate) is_hidden: bool,
    pub(crate) tally: Tally,
    /// The reasons why real Go may have allocated more here than `tally` has.
    pub(crate) uncounted: Vec<Uncounted>,
}

impl LineCost {
    /// Whether the tally has all that the line allocates. Setting up a pool is not held against it, because that is
    /// done once for the whole program, by whichever line comes first.
    pub(crate) fn is_complete(&self) -> bool {
        self.uncounted.iter().all(|why| *why == Uncounted::ColdPool)
    }

    /// Whether the line has anything to show in a table but zeros.
    pub(crate) fn has_figures(&self) -> bool {
        self.tally != Tally::default() || !self.is_complete()
    }
}

/// The sums for one expression, for one line, or for a whole block.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Tally {
    /// The number of heap allocations, as `MemStats.Mallocs` counts them.
    pub(crate) allocs: u64,
    /// The bytes taken from the heap, as `MemStats.TotalAlloc` counts them.
    pub(crate) bytes: u64,
    /// The bytes that were copied from one array to another.
    pub(crate) copied: u64,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, more| Self {
            allocs: sum.allocs + more.allocs,
            bytes: sum.bytes.saturating_add(more.bytes),
            copied: sum.copied.saturating_add(more.copied),
        })
    }
}

/// Why the model can't count what real Go allocates at some point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Uncounted {
    /// The allocations of the library function with this path are not modelled, at least for these arguments.
    Library(&'static str),
    /// For a release before Go 1.21, only the arrays of appends and of `make` are counted.
    OldRelease,
    /// The model can't tell whether the compiler puts this value on the heap.
    UnknownPlace,
    /// What a map allocates here depends on its random hash function.
    MapHash,
    /// A range over a map allocates tiny objects of different sizes, so the blocks that they fill depend on its order.
    MapOrder,
    /// The runtime allocates for a panic.
    Panic,
    /// A `sync.Pool`, such as the one behind `fmt`, is used for the first time or may have been emptied by the garbage
    /// collector. What it allocates then depends on the number of processors, and is not allocated again in later uses.
    /// The runtime's pool of deferred calls and its caches for type assertions are set up once too.
    ColdPool,
}

impl Uncounted {
    /// The reason as the end of an error message.
    pub(crate) fn reason(self) -> Message {
        match self {
            Self::Library(path) => message!(phrase.uncounted_library, path),
            Self::OldRelease => message!(phrase.uncounted_old_release),
            Self::UnknownPlace => message!(phrase.uncounted_place),
            Self::MapHash => message!(phrase.uncounted_map_hash),
            Self::MapOrder => message!(phrase.uncounted_map_order),
            Self::Panic => message!(phrase.uncounted_panic),
            Self::ColdPool => {
                message!(phrase.uncounted_pool)
            }
        }
    }
}
