//! The passes after which a program can be printed, with `export --after`.

/// A pass over the tree. They run in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "host", derive(clap::ValueEnum))]
pub(crate) enum Pass {
    /// The typed tree, which is still faithful to the source
    Check,
    /// Dead code is dropped, and shorthand is spelled out
    Simplify,
    /// Calls are inlined, and each function has its cost
    Inline,
    /// Each iteration has its own copy of a loop variable, where that can be told
    LoopVariables,
    /// The values that are assigned and never read are marked
    DeadLocals,
    /// What escapes to the heap is marked, and where each parameter leaks to
    Escape,
    /// Each make, composite literal and conversion has its kind of memory
    Backings,
    /// What static initialization lays out is marked as static
    StaticInit,
    /// Slices move from their stack buffers to the heap where they leave
    Leaving,
    /// Calls are moved into statements of their own, which fixes the order of evaluation
    Order,
    /// The appends that get a stack buffer are marked
    Buffers,
}
