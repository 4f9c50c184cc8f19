//! What the compiler inlines, and what it counts towards a function's cost.

use crate::runtime::features::{features, since};

features! {
    /// What the compiler inlines, and what it counts towards a function's cost.
    pub(crate) enum InlinerFeature {
        /// A function may be inlined though it calls `panic`.
        InlinesPanics: since(11), "TODO";

        /// A variadic function may be inlined.
        InlinesVariadics: since(11), "TODO";

        /// Its arguments then go straight into their slice.
        PacksInlinedVariadics: since(18), "TODO";

        /// Into a function of 5,000 nodes only the cheapest are inlined.
        SparesBigCallers: since(11), "TODO";

        /// A function may be inlined though it makes a call that is not.
        InlinesCallers: since(12), "TODO";

        /// A function may be inlined though it is called by one that it calls.
        InlinesMutualRecursion: since(15), "TODO";

        /// All the functions of such a recursion are measured before a call in any of them is inlined.
        MeasuresGroupsFirst: since(21), "TODO";

        /// So are all other functions, and a call that is made direct can be inlined wherever its method is declared.
        MeasuresAllFirst: since(23), "TODO";

        /// A function may be inlined though it has a `for`, a `break`, a type switch or a method value.
        InlinesLoops: since(16), "TODO";

        /// A function may be inlined though it has a function literal.
        InlinesLiteralMakers: since(17), "TODO";

        /// A call in an inlined body may go to a variable's first value, until [`Self::SeesInlinedAssignments`].
        OverlooksInlinedAssignments: since(16), "TODO";

        /// A variable that an inlined body assigns to is known to change.
        SeesInlinedAssignments: since(19), "TODO";

        /// A function may be inlined though it has a `range` or a label.
        InlinesRanges: since(18), "TODO";

        /// A function may be inlined though it has a `select`.
        InlinesSelects: since(19), "TODO";

        /// A function's cost leaves out the bodies of its literals.
        FreeLiteralBodies: since(21), "TODO";

        /// A type among the operands of `make`, `new` or `case` costs nothing.
        FreeTypeOperands: since(21), "TODO";

        /// A call of an interface's method becomes direct if the value's type is known.
        Devirtualizes: since(16), "TODO";

        /// Such a call may then be inlined.
        InlinesDevirtualized: since(22), "TODO";

        /// In generic code, the call in a method value such as `get().Method` may be inlined.
        InlinesSavedReceivers: since(22), "TODO";

        /// The inliner starts from the package's variables, which decides the order in a recursion.
        InitializerFirst: since(22), "TODO";

        /// That type is also known for a variable that is assigned again, if always from the same type.
        TracksConcreteTypes: since(26), "TODO";

        /// The compiler knows which function a variable holds, also inside a literal that captures it.
        TracksCapturedFunctions: since(22), "TODO";

        /// The inliner tries each call again until nothing changes, where it went over a function once.
        InlinesToFixpoint: since(23), "TODO";

        /// A function literal has a larger budget than a declared function, and a much larger one if it is called once.
        PrefersLiterals: since(24), "TODO";

        /// A function that calls itself may be inlined.
        InlinesSelfRecursion: since(24), "TODO";

        /// A call is not inlined inside one with the same line and column.
        RecursionByPosition: since(24), "TODO";

        /// Calling a parameter or a captured variable costs 17, not 57.
        CheapParameterCalls: since(24), "TODO";

        /// The checks in a range over a function cost no call.
        CheapRangeFaults: since(24), "TODO";

        /// The bounds in `s[0:len(s)]` cost nothing.
        FreeSliceBounds: since(26), "TODO";

        /// A literal that defers in a range over a function can be inlined, and its deferred calls then wait for the
        /// caller's end, until [`Self::RangeDefersStay`].
        InlinesRangeDefers: since(24), "TODO";

        /// No function that defers in a range over a function is inlined.
        RangeDefersStay: since(26), "TODO";

        /// A deferred call of an interface's method is never made direct, until `WrapsDeferBeforeInlining`.
        DeferStaysDynamic: since(20), "TODO";
    }
}
