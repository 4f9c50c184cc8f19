//! What the compiler's escape analysis can follow.

use crate::runtime::features::{Figure, features, since};

features! {
    /// What the compiler's escape analysis can follow.
    pub(crate) enum EscapeFeature {
        /// Escape analysis works on a graph of locations.
        GraphEscapeAnalysis: since(13), "TODO";

        /// Escape analysis notes what is written through, and what is called.
        TracksMutation: since(22), "TODO";

        /// An argument does not escape for want of a name for its parameter.
        TracksBlankParameters: since(9), "TODO";

        /// Nor does a receiver.
        TracksBlankReceivers: since(11), "TODO";

        /// A remark on inlined code is on the line where the call's arguments start, and not at or after their end.
        RemarksAtCalls: since(9), "TODO";

        /// The receiver in `f := x.Method` escapes only if the method lets it.
        TracksMethodValues: since(15), "TODO";

        /// A literal in the value of a package variable finds no constants in the variables around it.
        InitializerApart: since(26), "TODO";

        /// The arguments in `(*T).Method(x)` escape only if the method lets them.
        TracksMethodExpressions: since(18), "TODO";

        /// Escape analysis sees that a function literal's results stay with its callers.
        TracksLiteralResults: since(22), "TODO";

        /// A function literal that captures nothing is analysed as a function of its own.
        SeparateLiterals: since(24), "TODO";

        /// A function literal that comes with an inlined call is named as the original is.
        SharedLiteralNames: since(27), "TODO";

        /// A `make` may stay on the stack if only its capacity is a constant.
        MakeOfVariableLength: since(15), "TODO";

        /// A `make` or `new` of exactly 64 KiB may stay on the stack.
        LimitFitsTheStack: since(17), "TODO";

        /// `make` takes a variable that only ever holds a constant as that constant.
        MakeSeesConstants: since(25), "TODO";

        /// `make` takes the length of a variable that only ever holds a literal as a constant.
        MakeSeesLengths: since(26), "TODO";

        /// Escape analysis follows calls through a reassigned function variable.
        TracksFunctionVariables: since(27), "TODO";
    }
}

/// A declared variable of more bytes than this goes to the heap. Source: `ir/cfg.go: MaxStackVarSize`.
pub(crate) const LARGEST_STACK_VARIABLE: Figure<u64> = Figure { at_first: 10 << 20, changes: &[(24, 128 << 10)] };

/// To how many of a function's results escape analysis can follow a parameter. One that flows to a later result
/// escapes. Go 1.22 took two of the places for other facts. Source: `escape/leaks.go: numEscResults`.
pub(crate) const TRACKED_RESULTS: Figure<usize> = Figure { at_first: 4, changes: &[(14, 7), (22, 5)] };
