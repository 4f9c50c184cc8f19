//! What a Go block took from the heap, and what it copied.

use crate::diagnostic::Span;

/// The heap allocations and the copying of one block, apart from its printing.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Cost {
    /// Each expression that allocated or copied, in the order of the source. In a chain, it may be in an earlier block.
    pub(crate) sites: Vec<(Span, Tally)>,
    /// The places where real Go may have allocated more than `sites` has, in the order of the source.
    pub(crate) uncounted: Vec<(Span, Uncounted)>,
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
    /// The runtime allocates for a panic.
    Panic,
    /// A `sync.Pool`, such as the one behind `fmt`, is used for the first time or may have been emptied by the garbage
    /// collector. What it allocates then depends on the number of processors, and is not allocated again in later uses.
    ColdPool,
}

impl Uncounted {
    /// The reason as the end of an error message.
    pub(crate) fn reason(self) -> String {
        match self {
            Self::Library(path) => format!("the allocations of `{path}` are not modelled"),
            Self::OldRelease => "before Go 1.21, only appends and `make` are counted".to_owned(),
            Self::UnknownPlace => "it is not known whether the compiler puts this value on the heap".to_owned(),
            Self::MapHash => "what this map allocates depends on its random hash function".to_owned(),
            Self::Panic => "what the runtime allocates for a panic is not modelled".to_owned(),
            Self::ColdPool => {
                "this may set up a pool of reusable buffers, whose size depends on the machine".to_owned()
            }
        }
    }
}
