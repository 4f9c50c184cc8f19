//! What only compilers before Go 1.21 do.

use crate::runtime::features::{features, until};

features! {
    /// What only compilers before Go 1.21 do.
    pub(crate) enum OldOrder {
        /// Not yet so: A call in a package variable's value may be worked out by the linker.
        NoStaticInlining: until(20), "TODO";

        /// Not yet so: In `a, b = x, s[i]`, assigning to a variable is no reason to read `s[i]` first.
        VariablesCountAsMemory: until(15), "TODO";

        /// Not yet so: The next package variable to get its value is the earliest that is ready, and not one that is needed first.
        InitializesDepthFirst: until(12), "TODO";

        /// Not yet so: `&&` and `||` are evaluated in turn with the statement's calls, and not after them.
        EvaluatesLogicLast: until(11), "TODO";

        /// Not yet so: In `i, a[i] = m[k]`, and with a receive or an assertion, `a[i]` is picked before `i` changes.
        AssignsCommaOkOneByOne: until(19), "TODO";

        /// Not yet so: In `m[k] = v`, `v` is evaluated before the entry is made.
        MakesEntryBeforeValue: until(9), "TODO";

        /// Not yet so: `x += f()` reads `x` after the call.
        UpdateReadsEarly: until(9), "TODO";

        /// Not yet so: `m[k], n = pair()` reads `m` and `k` after the call, and `i, a[i] = pair()` picks `a[i]` before `i` changes.
        AssignsResultsOneByOne: until(8), "TODO";

        /// Not yet so: An inlined literal uses the variables that it captures by name, not through pointers.
        InlinesCapturesAsPointers: until(16), "TODO";

        /// Not yet so: A key that is a string or a plain word needs no address, and so is read after the statement's calls.
        PassesKeysByAddress: until(8), "TODO";

        /// Not yet so: A number, string or slice that goes into an interface is read after the statement's calls.
        BoxesWordsByAddress: until(11), "TODO";

        /// Not yet so: So is a struct or array whose one part is a string or slice.
        BoxesSolePartsByAddress: until(12), "TODO";

        /// Not yet so: So is a local variable of any other type.
        CopiesLocalsForAddress: until(19), "TODO";

        /// Not yet so: A map literal is evaluated entry by entry.
        UnorderedMapLiterals: until(12), "TODO";

        /// Not yet so: The arguments of an inlined call are read in the same order as those of any other.
        UnorderedInlinedArguments: until(19), "TODO";

        /// Not yet so: `for i := range x.(*[2]int)` evaluates its operand as `len` would, though it needs only the array's length.
        RangeSkipsArrayOperand: until(20), "TODO";

        /// Not yet so: A constant size whose bytes overflow panics when it runs, and does not stop the compiler.
        RejectsHugeConstantSizes: until(19), "TODO";

        /// See where it is asked about.
        StringRangeAssignsOneByOne: until(8), "TODO";
    }
}
