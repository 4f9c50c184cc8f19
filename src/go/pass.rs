//! The passes after which a program can be printed, with `export --after`.

/// A pass over the tree, in the order in which the passes run. The comment on each is its help on the command line, and
/// says what the printed program shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "host", derive(clap::ValueEnum))]
pub(crate) enum Pass {
    /// The typed tree, which is still faithful to the source
    Check,
    /// Dead code is dropped, and shorthand is spelled out
    Simplify,
    /// Calls are inlined, and each function has its cost
    Inline,
    /// Each iteration has its own copy of a loop variable, where a program could notice the difference
    LoopVariables,
    /// The values that are assigned and never read are marked
    DeadLocals,
    /// What escapes to the heap is marked, and where each parameter leaks to
    Escape,
    /// Each make, composite literal and conversion has its kind of memory
    Backings,
    /// What static initialization lays out is marked as static
    StaticInit,
    /// A slice that has grown in a stack buffer is moved to the heap just before it escapes
    Leaving,
    /// Calls are moved into statements of their own, which fixes the order of evaluation
    Order,
    /// The appends that get a stack buffer are marked
    Buffers,
}
