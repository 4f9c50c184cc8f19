//! The behaviours in which releases differ. `release.rs` says when each arrived.

/// A behaviour that one release introduced and all later ones keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// `type A = B`.
    TypeAliases,
    /// `growslice` notices when its own arithmetic overflows.
    CheckedGrowth,
    /// `go build` keeps what it has built.
    BuildCache,
    /// `GOARCH=wasm`.
    Wasm,
    /// The largest 64-bit allocation is 2⁴⁸ bytes, up from 2³⁹ − 1.
    SparseHeap,
    /// `append(s, make([]T, n)...)` makes no second slice.
    AppendOfMake,
    /// `append(s, v)` panics when the length overflows.
    CheckedLength,
    /// `[]byte("constant")` has exactly the constant's length.
    ExactConstantBytes,
    /// `fmt` prints maps in key order.
    SortedMapPrinting,
    /// Bounds panics name their indexes.
    IndexesInPanics,
    /// `0b1`, `0o7`, `1_000`, `0x1p4` and signed shift counts.
    ModernNumbers,
    /// `%w` in `fmt.Errorf`.
    WrappedErrors,
    /// A map literal is evaluated entry by entry.
    OrderedMapLiterals,
    /// Escape analysis works on a graph of locations.
    GraphEscapeAnalysis,
    /// Embedded interfaces may share methods.
    OverlappingInterfaces,
    /// The doubling test reads the old capacity, not the old length.
    ThresholdOnCapacity,
    /// The 24-byte size class.
    Class24,
    /// `(*[4]int)(slice)`.
    SliceToArrayPointer,
    /// Doubling ends at 256 and eases towards a quarter.
    SmoothGrowth,
    /// Type parameters and `any`.
    Generics,
    /// `sort` uses pattern-defeating quicksort.
    PatternDefeatingSort,
    /// Quoting writes U+007F as `\x7f`.
    ShortDeleteEscape,
    /// `growslice` panics say "len", not "cap".
    LenInGrowthPanic,
    /// `[4]int(slice)`.
    SliceToArray,
    /// Interface types satisfy `comparable`.
    ComparableInterfaces,
    /// `unsafe.SliceData`.
    SliceData,
    /// The compiler front end that inlines and orders operands as today's does.
    UnifiedCompiler,
    /// `min`, `max` and `clear`.
    MinMaxClear,
    /// Type arguments are inferred from mixed constants, and for generic functions that are passed.
    BetterInference,
    /// Larger arrays that hold pointers give 8 bytes to a header.
    MallocHeaders,
    /// `range n`, and a fresh loop variable each iteration.
    ModernLoops,
    /// A `[]byte(s)` that is never written to shares the string's bytes.
    ZeroCopyBytes,
    /// Escape analysis sees that a function literal's results stay with its callers.
    TracksLiteralResults,
    /// The compiler knows which function a variable holds, also inside a literal that captures it.
    TracksCapturedFunctions,
    /// `slices.Delete` and its kin zero the elements they drop.
    ClearedTails,
    /// `slices.Replace` zeroes the tail also when the replaced part ends the slice.
    ClearedReplacedEnd,
    /// `slices.Clone` of an empty slice no longer points at the original array.
    DetachedClones,
    /// `range` over a function.
    RangeOverFunc,
    /// `[]byte(a + b)` concatenates straight into the slice.
    ConcatenatedBytes,
    /// `type A[T any] = B[T]`.
    GenericAliases,
    /// A slice that never escapes starts in a stack buffer.
    LocalBuffers,
    /// A slice that leaves at one point grows in a stack buffer until then.
    ReturnedBuffers,
    /// `new(expression)`.
    NewOfValue,
    /// `println` prints floats in their shortest form.
    ShortPrintedFloats,
    /// `range s` counts as the point where a slice leaves.
    RangeLeaves,
    /// Escape analysis follows calls through a reassigned function variable.
    TracksFunctionVariables,
    /// Generic methods, and promoted fields as keys of struct literals.
    GenericMethods,
}
