//! What the runtime does in some releases and not in others.

use super::{features, since};

features! {
    /// What the runtime does in some releases and not in others.
    #[non_exhaustive]
    pub enum Feature {
        /// `growslice` notices when its own arithmetic overflows.
        CheckedGrowth: since(10), "TODO";

        /// The largest 64-bit allocation is 2⁴⁸ bytes, up from 2³⁹ − 1.
        SparseHeap: since(11), "TODO";

        /// `append(s, v)` panics when the length overflows.
        CheckedLength: since(12), "TODO";

        /// Bounds panics name their indexes.
        IndexesInPanics: since(13), "TODO";

        /// Looking into an empty map panics for a key that can't be hashed.
        EmptyMapsHash: since(12), "TODO";

        /// That panic has a text of its own.
        OwnEmptyMapPanic: since(25), "TODO";

        /// The doubling test reads the old capacity, not the old length.
        ThresholdOnCapacity: since(16), "TODO";

        /// The 24-byte size class.
        Class24: since(16), "TODO";

        /// Doubling ends at 256 and eases towards a quarter.
        SmoothGrowth: since(18), "TODO";

        /// `growslice` panics say "len", not "cap".
        LenInGrowthPanic: since(20), "TODO";

        /// Larger arrays that hold pointers give 8 bytes to a header.
        MallocHeaders: since(22), "TODO";

        /// `println` prints floats in their shortest form.
        ShortPrintedFloats: since(26), "TODO";

        /// `defer f()` can recover if `f` is the value of a method that does.
        MethodValuesRecover: since(16), "TODO";

        /// `GOARCH=wasm`.
        Wasm: since(11), "TODO";

        /// The panic of `(*[4]int)(s)` for a short `s` says "to array or pointer to array". Before, it said only "to
        /// pointer to array".
        ConversionPanicNamesArrays: since(20), "runtime/error.go: boundsErrorFmts";
    }
}
