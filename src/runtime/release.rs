//! The releases, and everything that differs between them.

use std::fmt;
use std::str::FromStr;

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

use Feature::*;

/// Each release's minor number and what it introduced. A new release is a new row.
const HISTORY: &[(u8, &[Feature])] = &[
    (8, &[]),
    (9, &[TypeAliases]),
    (10, &[CheckedGrowth, BuildCache]),
    (11, &[Wasm, SparseHeap, AppendOfMake]),
    (12, &[CheckedLength, ExactConstantBytes, SortedMapPrinting]),
    (13, &[IndexesInPanics, ModernNumbers, WrappedErrors, GraphEscapeAnalysis]),
    (14, &[OverlappingInterfaces]),
    (15, &[]),
    (16, &[ThresholdOnCapacity, Class24]),
    (17, &[SliceToArrayPointer]),
    (18, &[SmoothGrowth, Generics]),
    (19, &[PatternDefeatingSort, ShortDeleteEscape]),
    (20, &[LenInGrowthPanic, SliceToArray, ComparableInterfaces, SliceData, UnifiedCompiler]),
    (21, &[MinMaxClear, BetterInference]),
    (22, &[MallocHeaders, ModernLoops, ZeroCopyBytes, TracksLiteralResults, ClearedTails]),
    (23, &[RangeOverFunc, ClearedReplacedEnd]),
    (24, &[ConcatenatedBytes, DetachedClones, GenericAliases]),
    (25, &[LocalBuffers]),
    (26, &[ReturnedBuffers, NewOfValue, ShortPrintedFloats]),
    (27, &[RangeLeaves, TracksFunctionVariables, GenericMethods]),
];

/// `HISTORY` turned around, so that asking about a feature is one look-up.
const INTRODUCED: [u8; 64] = {
    let mut introduced = [u8::MAX; 64];
    let mut row = 0;
    while row < HISTORY.len() {
        let (minor, features) = HISTORY[row];
        let mut index = 0;
        while index < features.len() {
            introduced[features[index] as usize] = minor;
            index += 1;
        }
        row += 1;
    }
    introduced
};

impl Feature {
    /// The first release that has this feature.
    pub fn since(self) -> Release {
        Release(INTRODUCED[self as usize])
    }
}

/// A Go release such as 1.22. Its patch releases all grow slices alike.
///
/// ```
/// use mdbook_slicegrow::runtime::{Feature, Release};
///
/// let release: Release = "go1.20.2".parse()?;
/// assert_eq!(release.to_string(), "1.20");
/// assert!(release.has(Feature::SmoothGrowth) && !release.has(Feature::MallocHeaders));
/// # Ok::<(), mdbook_slicegrow::runtime::UnknownRelease>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u8);

impl Release {
    /// The oldest release that the model covers.
    pub const OLDEST: Self = Self(HISTORY[0].0);
    /// The newest release that the model covers.
    pub const NEWEST: Self = Self(HISTORY[HISTORY.len() - 1].0);

    /// Every release that the model covers, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        HISTORY.iter().map(|(minor, _)| Self(*minor))
    }

    /// The 22 of 1.22.
    pub fn minor(self) -> u8 {
        self.0
    }

    /// Whether this release behaves as `feature` describes.
    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }

    /// Names releases as runs, such as "1.8–1.15, 1.18".
    pub(crate) fn list(releases: impl IntoIterator<Item = Self>) -> String {
        let mut releases: Vec<_> = releases.into_iter().collect();
        releases.sort();
        releases.dedup();
        let runs = releases.chunk_by(|a, b| a.0 + 1 == b.0).map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        });
        runs.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

impl FromStr for Release {
    type Err = UnknownRelease;

    /// Reads "1.20", "go1.20.2", "Go 1.20" and the like.
    fn from_str(text: &str) -> Result<Self, UnknownRelease> {
        let lower = text.trim().to_lowercase();
        let number = ["go", "v"].iter().find_map(|prefix| lower.strip_prefix(prefix)).unwrap_or(&lower).trim();
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let (major, minor) = match number.split('.').collect::<Vec<_>>()[..] {
            [major, minor] | [major, minor, "x"] => (major, minor),
            [major, minor, patch] if is_number(patch) => (major, minor),
            _ => ("", ""),
        };
        if !is_number(major) || !is_number(minor) {
            return Err(UnknownRelease(format!("`{}` is not a Go release", text.trim())));
        }
        let name = format!("{major}.{minor}");
        Self::all().find(|release| release.to_string() == name).ok_or_else(|| {
            let (oldest, newest) = (Self::OLDEST, Self::NEWEST);
            UnknownRelease(format!("Go {name} is not known: the oldest known is {oldest} and the newest is {newest}"))
        })
    }
}

/// The text names no release that the model covers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownRelease(String);

impl fmt::Display for UnknownRelease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownRelease {}
