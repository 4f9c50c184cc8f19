//! The orders of evaluation and initialization that only compilers before Go 1.21 have.

use crate::runtime::features::{features, until};

features! {
    /// The orders of evaluation and initialization that only compilers before Go 1.21 have. None of it holds for
    /// today's Go.
    pub(crate) enum OldOrder {
        /// `var b = toBytes("hello")` always runs the call when the program starts. Later compilers work out an inlined
        /// call at compile time if the function is a single `return`.
        NoStaticInlining: until(20), "base/flag.go: InlStaticInit";

        /// In `a, b = x, s[i]`, assigning to the variable `a` counts as a write to memory, so `s[i]` is read before it.
        /// Later compilers see that `a` can't change `s[i]`.
        VariablesCountAsMemory: until(15), "gc/walk.go: aliased";

        /// Package variables are initialized in the order of their declarations, each right after those that it needs.
        /// Later compilers always take the earliest variable that is ready, as the language specifies.
        InitializesDepthFirst: until(12), "gc/sinit.go: init1";

        /// In `use(a && f(), g())`, the `&&` is evaluated after the statement's other calls, so `g` runs before `f`.
        /// Later compilers turn it into an `if` statement, in order with those calls.
        EvaluatesLogicLast: until(11), "gc/order.go: expr, for OANDAND";

        /// `i, a[i] = m[k]` may assign `i` before it evaluates the index in `a[i]`, and likewise with a receive or a
        /// type assertion. Go 1.16 does so. The model follows the other order, in which the index comes first, only
        /// from Go 1.20.
        AssignsCommaOkOneByOne: until(19), "gc/order.go: okAs2";

        /// `m[k] = v` adds the entry before it evaluates `v`, so the map has the entry even if `v` panics. Later
        /// compilers evaluate `v` first.
        MakesEntryBeforeValue: until(9), "gc/order.go: ordermapassign";

        /// `x += f()` reads `x` before the call. Later compilers read it after the call.
        UpdateReadsEarly: until(9), "gc/order.go: orderstmt, for OASOP";

        /// `m[k], n = pair()` reads `m` and `k` before the call, and `i, a[i] = pair()` may assign `i` before it
        /// evaluates the index. Later compilers put the results in temporaries, and then assign them together.
        AssignsResultsOneByOne: until(8), "gc/order.go: orderas2";

        /// The inlined body of a function literal reaches a variable that it captures by reference through a pointer,
        /// as `*px`. Later compilers use the variable `x` itself.
        InlinesCapturesAsPointers: until(16), "gc/inl.go: mkinlcall";

        /// Every map key is passed to the runtime by address, so in `use(m[k+1], f())` the key is copied before the
        /// call. Later compilers pass strings and plain words by value, and read them after the call.
        PassesKeysByAddress: until(8), "gc/order.go: ordermapkeytemp";

        /// A number, string or slice that goes into an interface is passed by address, so `fmt.Println(n+1, f())` reads
        /// `n` before the call. Later compilers pass it by value, and read `n` after the call.
        BoxesWordsByAddress: until(11), "gc/walk.go: convFuncName";

        /// A struct or array with nothing but one string or slice in it goes into an interface by address, and so may
        /// be copied before the statement's calls. Later compilers pass it by value, after those calls.
        BoxesSolePartsByAddress: until(12), "gc/walk.go: convFuncName";

        /// Where the runtime needs an operand's address, any local variable is copied first. So for an array `a`,
        /// `fmt.Println(a, f())` reads `a` before the call. Later compilers can pass the variable's own address.
        CopiesLocalsForAddress: until(19), "walk/order.go: addrTemp";

        /// In `map[int]int{1: n, 2: f()}`, `n` may be read before or after the call. Later compilers assign the entries
        /// one by one, in order.
        UnorderedMapLiterals: until(12), "gc/order.go: expr, for OMAPLIT";

        /// In `add(n, f())`, whether `n` is read before or after `f` runs may depend on whether `add` is inlined. From
        /// Go 1.20 it is read after the call either way.
        UnorderedInlinedArguments: until(19), "gc/inl.go: mkinlcall";

        /// `for i := range x.(*[2]int)` needs only the array's length, and skips the assertion, so it can't panic.
        /// Later compilers evaluate the operand as they do for `len`.
        RangeSkipsArrayOperand: until(20), "tests/recorded/src/operands.md";

        /// `append(s, make([]int64, 1<<61)...)` does not compile, because the size in bytes overflows an `int`. With
        /// later compilers it panics when it runs.
        RejectsHugeConstantSizes: until(19), "walk/assign.go: extendSlice";

        /// `for i, a[i] = range text` assigns `i` before it evaluates the index in `a[i]`. Later compilers assign both
        /// targets together.
        StringRangeAssignsOneByOne: until(8), "gc/range.go: walkrange";
    }
}
