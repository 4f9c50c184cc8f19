//! The order in which compiled code evaluates operands and initializes variables.

use crate::runtime::features::{features, since};

features! {
    /// The order in which compiled code evaluates operands and initializes variables.
    pub(crate) enum OrderFeature {
        /// A call in a package variable's value may be worked out by the linker.
        StaticInlining: since(21), "TODO";

        /// In `a, b = x, s[i]`, assigning to a variable is no reason to read `s[i]` first.
        TellsAssignedVariables: since(16), "TODO";

        /// The next package variable to get its value is the earliest that is ready, and not one that is needed first.
        InitializesByReadiness: since(13), "TODO";

        /// `var y = x` is not given the first value of `x` once a call or an assignment may have changed that.
        NoticesChangedVariables: since(22), "TODO";

        /// Nor once `x++` or `x += n` may have.
        NoticesUpdatedVariables: since(23), "TODO";

        /// `&&` and `||` are evaluated in turn with the statement's calls, and not after them.
        LogicInTurn: since(12), "TODO";

        /// In `i, a[i] = m[k]`, and with a receive or an assertion, `a[i]` is picked before `i` changes.
        PicksBeforeFlags: since(20), "TODO";

        /// The calls in the targets of a `range` come before all that picks those places.
        RangeTargetsInTurn: since(22), "TODO";

        /// In `m[k] = v`, `v` is evaluated before the entry is made.
        MapValueFirst: since(10), "TODO";

        /// `x += f()` reads `x` after the call.
        UpdateReadsLate: since(10), "TODO";

        /// `m[k], n = pair()` reads `m` and `k` after the call, and `i, a[i] = pair()` picks `a[i]` before `i` changes.
        UnpacksBeforeEntries: since(9), "TODO";

        /// An inlined literal uses the variables that it captures by name, not through pointers.
        InlinedCapturesAreNames: since(17), "TODO";

        /// A key that is a string or a plain word needs no address, and so is read after the statement's calls.
        KeysByValue: since(9), "TODO";

        /// `m[k] = append(m[k], f())` finds the map and the key once, before it calls `f`.
        AppendsToEntry: since(22), "TODO";

        /// A number, string or slice that goes into an interface is read after the statement's calls.
        BoxesWordsLate: since(12), "TODO";

        /// So is a struct or array whose one part is a string or slice.
        BoxesSolePartsLate: since(13), "TODO";

        /// So is a local variable of any other type.
        BoxesVariablesLate: since(20), "TODO";

        /// But not one that lives in registers.
        BoxesRegistersEarly: since(22), "TODO";

        /// A map literal is evaluated entry by entry.
        OrderedMapLiterals: since(13), "TODO";

        /// The arguments of an inlined call are read in the same order as those of any other.
        OrderedInlinedArguments: since(20), "TODO";

        /// `for i := range x.(*[2]int)` evaluates its operand as `len` would, though it needs only the array's length.
        RangeEvaluatesArrays: since(21), "TODO";

        /// `len(*p())` follows the pointer, and so does a `range` that needs only that length.
        LenFollowsPointers: since(25), "TODO";

        /// A constant size whose bytes overflow panics when it runs, and does not stop the compiler.
        VastConstantSizes: since(20), "TODO";
    }
}
