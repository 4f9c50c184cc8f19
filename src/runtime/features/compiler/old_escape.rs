//! What only the escape analyses before Go 1.21 do.

use crate::runtime::features::{features, until};

features! {
    /// What only the escape analyses before Go 1.21 do. None of it holds for today's Go.
    pub(crate) enum OldEscape {
        /// The compiler has Go's first escape analysis, which Go 1.13 replaced. It follows numbers as if they were
        /// pointers, so `return &Pair{&Item{s[0]}}` can make `s` escape. The model knows it only within bounds.
        FirstAnalysis: until(12), "gc/esc.go: escflood";

        /// An argument escapes if its parameter has no name, as in `func ignore([]int) {}`.
        BlankParametersEscape: until(8), "gc/esc.go: esctag";

        /// A receiver escapes if the method gives it no name.
        ///
        /// ```go
        /// func (*T) Reset() {}
        /// var t T; t.Reset() // t is moved to the heap, unless the call is inlined
        /// ```
        BlankReceiversEscape: until(10), "gc/esc.go: esctag";

        /// The receiver in `f := x.Method` always escapes. Later it escapes only if the method or `f` lets it.
        MethodValueReceiversEscape: until(14), "gc/escape.go: exprSkipInit, for OCALLPART";

        /// In a call through a method expression, such as `(*T).Method(x)`, the callee counts as unknown, so all
        /// arguments escape.
        MissesMethodExpressions: until(17), "escape/escape.go: call";

        /// In `f := keep; f(s)`, escape analysis may or may not see which function is called.
        MayMissFunctionVariables: until(19), "escape/call.go: callCommon";

        /// `make([]int, n, 8)` goes to the heap, because its length is not constant. Later compilers need only a
        /// constant capacity.
        MakeNeedsConstantLength: until(14), "gc/walk.go: isSmallMakeSlice";

        /// A `make` or `new` of exactly 64 KiB goes to the heap. With later compilers it can stay on the stack.
        LimitGoesToHeap: until(16), "gc/esc.go: heapAllocReason";

        /// The values of package variables may never be analysed. In `var n = len(make([]int, 3))`, the array then goes
        /// to the heap, although it does not escape.
        MaySkipInitializers: until(19), "tests/recorded/src/compiler.md";
    }
}
