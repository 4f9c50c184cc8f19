//! What only the inliners before Go 1.21 do.

use crate::runtime::features::{between, features, until};

features! {
    /// What only the inliners before Go 1.21 do. None of it holds for today's Go.
    pub(crate) enum OldInliner {
        /// The compiler's tree has other nodes than the model counts, and its inliner visits calls in an order that the
        /// model does not follow. So the model has only bounds for a cost, and may not know whether a call is inlined.
        KnownWithinBounds: until(20), "tests/recorded/src/compiler.md";

        /// A function that calls `panic` is never inlined.
        RejectsPanics: until(10), "gc/inl.go: visit, for OPANIC";

        /// A variadic function, such as `func sum(values ...int)`, is never inlined.
        RejectsVariadics: until(10), "gc/inl.go: caninl";

        /// A function is never inlined if it makes a call that is not inlined itself. Later compilers add 57 to its
        /// cost for each such call.
        InlinesOnlyLeaves: until(11), "gc/inl.go: visit, for OCALLFUNC";

        /// Functions that call each other, such as `even` and `odd`, are never inlined.
        RejectsMutualRecursion: until(14), "gc/main.go: Main";

        /// A function is never inlined if it has a `for` without `range`, a `break`, a type switch or a method value.
        RejectsLoops: until(15), "gc/inl.go: visit";

        /// A function that contains a function literal is never inlined.
        RejectsFuncLiterals: until(16), "gc/inl.go: visit, for OCLOSURE";

        /// A function is never inlined if it has a `range` loop or a label.
        RejectsRanges: until(17), "inline/inl.go: doNode";

        /// A function that has a `select` is never inlined.
        RejectsSelects: until(18), "inline/inl.go: doNode";

        /// A function that declares a type in its body is never inlined.
        RejectsTypeDeclarations: until(19), "inline/inl.go: doNode, for ODCLTYPE";

        /// The body of a function literal counts towards the cost of the function around it. Later compilers charge the
        /// same for any function literal.
        CountsFuncLiteralBodies: until(20), "inline/inl.go: doNode, for OCLOSURE";

        /// The type in `new(T)`, or after `case` in a type switch, adds 1 to the cost. Later it adds nothing.
        CountsTypeOperands: until(20), "inline/inl.go: doNode, for OTYPE";

        /// The budget is the same in a caller of any size. Later compilers inline only the cheapest functions into a
        /// caller of 5,000 nodes or more.
        IgnoresCallerSize: until(10), "gc/inl.go: inlcalls";

        /// An inlined `sum(a, b)` assigns each variadic argument to a variable of its own, and builds the slice from
        /// those. The variables count as declared outside all loops, so an argument that is made in a loop may escape.
        PassesVariadicsThroughVariables: between(11, 17), "inline/inl.go: mkinlcall";

        /// The compiler overlooks assignments in an inlined body. After an inlined `f := first; f = second`, it may
        /// take `f()` for a call of `first`. This is a bug in Go.
        OverlooksInlinedAssignments: between(16, 18), "tests/recorded/src/compiler.md";

        /// A call in the value of a package variable, as in `var s = build()`, may stay a call where the same call in a
        /// function is inlined.
        MaySkipInitializers: until(19), "tests/recorded/src/compiler.md";

        /// In `f := double; f(1)`, the inliner may or may not see which function is called.
        MayMissFunctionValues: until(19), "inline/inl.go: inlCallee";

        /// After `f, g := pair()`, where `pair` is inlined, the compiler may know which functions `f` and `g` are.
        /// Later compilers only follow the result of a function that has a single one.
        SeesThroughSeveralResults: until(19), "gc/inl.go: inlnode, for OAS2FUNC";
    }
}
