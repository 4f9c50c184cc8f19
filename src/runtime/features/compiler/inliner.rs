//! How Go 1.21 and later differ in which calls they inline, and in what counts towards a function's cost. What only
//! older compilers do is in `old_inliner.rs`.

use crate::runtime::features::{between, features, since};

features! {
    /// How Go 1.21 and later differ in which calls they inline, and in what counts towards a function's cost.
    pub(crate) enum InlinerFeature {
        /// The costs of all functions are known before any call is inlined, so a devirtualized call can be inlined
        /// wherever its method is declared. Without this, the call is inlined only if the compiler has already come to
        /// the method.
        MeasuresAllFirst: since(23), "inline/interleaved/interleaved.go: DevirtualizeAndInlinePackage";

        /// Devirtualization is a pass of its own after inlining. In `var s Shape = Square{}; s.Area()`, escape analysis
        /// sees a call of `Square.Area`, but that call is never inlined.
        DevirtualizesAfterInlining: between(16, 21), "devirtualize/devirtualize.go: Static";

        /// The inliner devirtualizes calls as it goes, so in `var s Shape = Square{}; s.Area()` it can inline
        /// `Square.Area`.
        InlinesDevirtualized: since(22), "inline/interleaved/interleaved.go: DevirtualizeAndInlineFunc";

        /// `defer s.Close()` on an interface is never devirtualized, even if the type in `s` is known.
        DeferStaysDynamic: between(20, 21), "devirtualize/devirtualize.go: Static";

        /// Devirtualization knows the type in an interface variable that is assigned several times, if all the values
        /// have one type, as in `var s Shape; s = Square{1}; s = Square{2}`. Without this, the variable must keep the
        /// value that it is declared with.
        TracksConcreteTypes: since(26), "devirtualize/devirtualize.go: concreteType";

        /// Where generic code has a method value such as `get().Method`, the call `get()` can be inlined. Without this,
        /// the inliner does not look at that call.
        InlinesSavedReceivers: since(22), "tests/recorded/src/compiler.md";

        /// The function that initializes the package's variables is the first that the inliner visits. Without this, it
        /// comes after the declared functions. The order decides which function of a recursion is measured first.
        InitializerFirst: since(22), "noder/reader.go: pkgInitOrder";

        /// The compiler knows the value of a variable that never changes, even inside a closure that captures it. So
        /// after `f := double`, it knows that `func() { f(1) }` calls `double`.
        TracksCapturedFunctions: since(22), "ir/expr.go: staticValue1";

        /// The inliner goes over a function again and again until nothing changes, so it can inline `f()` in
        /// `f := relay(); f()` however many calls it takes to learn what `f` is. Without this, it goes over the
        /// function once.
        InlinesToFixpoint: since(23), "inline/interleaved/interleaved.go: fixpoint";

        /// A function literal is inlined up to a cost of 160, or of 800 if it has only one call. Without this, it has
        /// the same budget of 80 as a declared function.
        PrefersFuncLiterals: since(24), "inline/inl.go: inlineCostOK";

        /// A function that calls itself can be inlined, also once into itself. Without this, it is never inlined.
        InlinesSelfRecursion: since(24), "tests/recorded/src/compiler.md";

        /// A call is not inlined inside an inlined call that has the same line and column. That stops
        /// `twice(twice(f))(x)` early, although the two calls at that position have different callees.
        RecursionByPosition: since(24), "inline/inl.go: canInlineCallExpr";

        /// A call of a parameter or of a captured variable, as in `func apply(f func()) { f() }`, adds 17 to the cost.
        /// Without this, it adds 57, like any other call that is not inlined.
        CheapParameterCalls: since(24), "inline/inl.go: inlineParamCallCost";

        /// The body of a range over a function calls `panicrangestate` if the iterator misuses it. With this, that call
        /// costs only its nodes. Without this, it adds 57 like any other call.
        CheapRangeFaults: since(24), "inline/inl.go: doNode, for panicrangestate";

        /// No call that is written in the body of `for b.Loop() {…}` is inlined, so that the compiler can't optimize the
        /// benchmark away.
        SkipsBenchmarkLoops: between(24, 25), "inline/interleaved/interleaved.go: isTestingBLoop";

        /// The variables in the body of `for b.Loop() {…}` are kept alive, and its calls are inlined like any others.
        KeepsBenchmarkValuesAlive: since(26), "bloop/bloop.go: preserveStmt";

        /// The bounds `0` and `len(s)` in `s[0:len(s)]` add nothing to the cost. Without this, they add 3.
        FreeSliceBounds: since(26), "inline/inl.go: doNode, for OSLICE";

        /// A function literal can be inlined although it has a `defer` in the body of a range over a function. This is
        /// a bug in Go: the deferred call then waits until the caller returns.
        InlinesRangeDefers: between(24, 25), "inline/inl.go: doNode, for deferrangefunc";

        /// A function is never inlined if it has a `defer` in the body of a range over a function. Without this, such a
        /// `defer` only adds the cost of a call.
        RangeDefersStay: since(26), "inline/inl.go: doNode, for deferrangefunc";
    }
}
