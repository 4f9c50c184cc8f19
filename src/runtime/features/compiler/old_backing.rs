//! Where only the compilers before Go 1.21 put a backing array.

use crate::runtime::features::{between, features, until};

features! {
    /// Where only the compilers before Go 1.21 put a backing array. None of it holds for today's Go.
    pub(crate) enum OldBacking {
        /// `append(s, make([]T, n)...)` really makes the second slice. Later compilers extend `s` with zeros.
        MakesAppendedZeros: until(10), "gc/walk.go: isAppendOfMake";

        /// `append(s, make([]T, n)...)` makes the second slice unless `n` is a constant or an `int`. Later compilers
        /// skip it for any integer type that fits in a word.
        AppendOfMakeNeedsInt: until(13), "gc/walk.go: isAppendOfMake";

        /// `len([]rune(s))` makes the slice of runes. Later compilers only count them.
        MakesRunesToCount: until(10), "gc/walk.go: isRuneCount";

        /// `[]byte("hello")` is converted like any other string, so its capacity is that of a stack buffer or a size
        /// class. Later compilers make an array of exactly 5 bytes.
        RoundsConstantBytes: until(11), "gc/walk.go: walkexpr, for OSTR2BYTES";

        /// A method value of a generic type, such as `stack.Push`, is a function literal whose calls the compiler can
        /// inline. So a value may stay on the stack that escapes in later releases.
        SeesThroughGenericMethodValues: between(18, 19), "noder/stencil.go: buildClosure";

        /// Generic code is instantiated by another front end than today's, and is inlined by rules that the model does
        /// not follow. So any value in it may stay on the stack. This matters only from Go 1.18, the first release with
        /// generics.
        InlinesGenericCodeDifferently: until(19), "noder/stencil.go: scanForGenCalls";

        /// The slice in `defer f([]int{x})` may stay on the stack where the model's escape analysis says that it
        /// escapes, since the compiler does not analyse it as a part of the deferred call's wrapper.
        MayKeepDeferredOperandsOnStack: until(20), "tests/recorded/src/compiler.md";

        /// The old escape analysis misses some flows, of composite literals and through type switches. It may then keep
        /// an array on the stack that later compilers put on the heap.
        LosesTrackOfArrays: until(12), "tests/recorded/src/compiler.md";
    }
}
