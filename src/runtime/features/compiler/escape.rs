//! How Go 1.21 and later differ in what their escape analysis can follow. What only older compilers do is in
//! `old_escape.rs`.

use crate::runtime::features::{Figure, between, features, since};

features! {
    /// How Go 1.21 and later differ in what their escape analysis can follow.
    pub(crate) enum EscapeFeature {
        /// Escape analysis also finds which memory is written to, as `b` is in `b[0] = 1`, and which function values
        /// are called.
        TracksMutation: since(22), "escape/graph.go: mutatorHole, calleeHole";

        /// In `f := func() *int { return new(int) }; p := f()`, the `new` may stay on the stack if all calls of `f` are
        /// known. Without this, that works only for a function literal that is called where it is written.
        TracksFuncLiteralResults: since(22), "escape/solve.go: outlives";

        /// Escape analysis sees a deferred call before it is wrapped in a function literal, so the slice in
        /// `defer f([]int{x})` belongs to the function with the `defer`. For older compilers the model has only
        /// [`OldBacking::MayKeepDeferredOperandsOnStack`](super::OldBacking::MayKeepDeferredOperandsOnStack).
        AnalysesDeferUnwrapped: between(21, 21), "escape/call.go: goDeferStmt";

        /// A function literal that captures nothing, such as `func(n int) int { return n }`, is inlined into and
        /// analysed like a declared function. Without this, it is a part of the function around it.
        SeparateFuncLiterals: since(24), "ir/scc.go: visit";

        /// When a function is inlined, the copy of a function literal in it gets the symbol name of the original, such
        /// as `maker.func1`. Without this, the copy is named after the caller.
        SharedFuncLiteralNames: since(27), "ir/func.go: closureName";

        /// After `n := 8`, if `n` never changes, `make([]int, n)` has a constant size.
        MakeSeesConstants: since(25), "escape/escape.go: rewriteWithLiterals";

        /// After `s := []int{1, 2}`, if `s` never changes, `make([]int, len(s))` has a constant size.
        MakeSeesLengths: since(26), "escape/escape.go: rewriteWithLiterals";

        /// Inside a function literal in the value of a package variable, the size of a `make` is not followed to the
        /// variables outside that function literal, even if they are constant.
        InitializerApart: since(26), "escape/escape.go: reassignOracle";

        /// After `f := first; f = second`, a call `f(s)` lets `s` escape only if one of the two functions does. Without
        /// this, the callee of a reassigned variable is unknown, and all arguments escape.
        TracksFunctionVariables: since(27), "escape/call.go: resolveAssignedCallees";
    }
}

/// A declared variable of more bytes than this goes to the heap. Source: `ir/cfg.go: MaxStackVarSize`.
pub(crate) const LARGEST_STACK_VARIABLE: Figure<u64> = Figure { at_first: 10 << 20, changes: &[(24, 128 << 10)] };

/// To how many of a function's results escape analysis can follow a parameter. A parameter that flows to a later result
/// leaks to the heap. The summary of a parameter has a fixed size, and Go 1.22 took two of its entries for other facts.
/// Source: `escape/leaks.go: numEscResults`.
pub(crate) const TRACKED_RESULTS: Figure<usize> = Figure { at_first: 4, changes: &[(14, 7), (22, 5)] };
