//! What the runtime does in some releases and not in others.

use super::{Figure, features, since};

features! {
    /// What the runtime does in some releases and not in others.
    #[non_exhaustive]
    pub enum Feature {
        /// `growslice` notices when the new capacity, or its size in bytes, overflows. Without this, `append` can
        /// return a corrupt slice.
        CheckedGrowth: since(10), "runtime/slice.go: growslice";

        /// On 64-bit systems, one allocation may have up to 2⁴⁸ bytes. Without this, the limit is 2³⁹ − 1.
        SparseHeap: since(11), "runtime/malloc.go: maxAlloc";

        /// `append(s, v)` panics when the new length overflows `int`. Without this, the length becomes negative.
        CheckedLength: since(12), "gc/ssa.go: append";

        /// A panic for a bad index or bound gives the numbers, as in `index out of range [5] with length 3`. Without
        /// this, it says only `index out of range`.
        IndexesInPanics: since(13), "runtime/error.go: boundsError";

        /// Looking up a key that can't be hashed panics even if the map is empty. Without this, the key is not found.
        ///
        /// ```go
        /// m := map[any]int{}
        /// _ = m[[]int{1}]
        /// ```
        EmptyMapsHash: since(12), "runtime/map.go: mapaccess1";

        /// Looking up an unhashable key in an empty map panics with `hash of unhashable type: []int`. Without this,
        /// the text is the same as for any other map: `runtime error: hash of unhashable type []int`.
        OwnEmptyMapPanic: since(25), "internal/runtime/maps/map.go: unhashableTypeError";

        /// `append` doubles a slice whose capacity is below the threshold. Without this, it is the slice's length that
        /// is compared with the threshold.
        ThresholdOnCapacity: since(16), "runtime/slice.go: growslice";

        /// The allocator has a size class of 24 bytes. Without it, a request for 17 to 24 bytes gets 32.
        Class24: since(16), "runtime/sizeclasses.go: class_to_size";

        /// A slice that is too large to double grows by a quarter plus 192 elements, so that the growth factor falls
        /// gradually from 2 to 1.25. Without this, it grows by a quarter.
        SmoothGrowth: since(18), "runtime/slice.go: growslice";

        /// An `append` that asks for too much panics with `growslice: len out of range`. Without this, the text says
        /// `cap` in place of `len`.
        LenInGrowthPanic: since(20), "runtime/slice.go: growslice";

        /// Converting a slice that is too short panics with a text that says `to array or pointer to array`. Without
        /// this, it says `to pointer to array`.
        ConversionPanicNamesArrays: since(20), "runtime/error.go: boundsError";

        /// The allocator puts an 8-byte header before an array that holds pointers, if the array is larger than 512
        /// bytes (128 on 32-bit systems) and has a size class. That leaves less of the class for the elements.
        MallocHeaders: since(22), "runtime/msize.go: roundupsize";

        /// The built-in `println` prints 1.5 as `1.5`. Without this, it prints `+1.500000e+000`.
        ShortPrintedFloats: since(26), "runtime/print.go: printfloat64";

        /// A method that is deferred through a method value can recover from a panic. Without this, its `recover`
        /// returns nil.
        ///
        /// ```go
        /// f := guard.Recover
        /// defer f()
        /// ```
        MethodValuesRecover: since(16), "gc/closure.go: typecheckpartialcall";

        /// A map holds up to 6.5 entries for each bucket before it grows. In Go 1.21, the oldest release whose maps the
        /// model counts, it holds 6.
        FullerBuckets: since(22), "runtime/map.go: loadFactorNum";

        /// A map is a Swiss table, with groups of 8 slots. Without this, it has buckets with chains of overflow buckets.
        SwissMaps: since(24), "internal/runtime/maps/map.go: Map";

        /// A Swiss map of 8 entries grows only for a new key. Without this, it also grows for `m[k] = v` with a key
        /// that it has.
        SmallMapsUpdateInPlace: since(27), "internal/runtime/maps/map.go: PutSlot";

        /// A type assertion to an interface has a cache, which the runtime allocates at a random one of its first uses.
        /// Without this, it allocates nothing.
        TypeAssertionCaches: since(22), "runtime/iface.go: typeAssert";

        /// Programs can be built for `GOARCH=wasm`.
        Wasm: since(11), "runtime/rt0_js_wasm.s";
    }
}

/// The number of elements from which `append` no longer doubles a slice. Source: `runtime/slice.go: growslice`.
pub(crate) const DOUBLING_THRESHOLD: Figure<u64> = Figure { at_first: 1024, changes: &[(18, 256)] };

/// How many words a channel's header has, besides 8 bytes of smaller fields. Source: `runtime/chan.go: hchan`.
pub(crate) const CHANNEL_WORDS: Figure<u64> = Figure { at_first: 11, changes: &[(23, 12), (25, 13)] };
