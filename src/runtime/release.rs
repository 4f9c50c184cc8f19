//! The releases, and everything that differs between them.

use std::fmt;
use std::str::FromStr;

use super::Feature::{self, *};

/// Each release's minor number and what it introduced. A new release is a new row.
const HISTORY: &[(u8, &[Feature])] = &[
    (8, &[]),
    (9, &[TypeAliases]),
    (10, &[CheckedGrowth, BuildCache]),
    (11, &[Wasm, SparseHeap, AppendOfMake]),
    (12, &[CheckedLength, ExactConstantBytes, SortedMapPrinting]),
    (13, &[IndexesInPanics, ModernNumbers, WrappedErrors, OrderedMapLiterals, GraphEscapeAnalysis]),
    (14, &[OverlappingInterfaces]),
    (15, &[]),
    (16, &[ThresholdOnCapacity, Class24]),
    (17, &[SliceToArrayPointer]),
    (18, &[SmoothGrowth, Generics]),
    (19, &[PatternDefeatingSort, ShortDeleteEscape]),
    (20, &[LenInGrowthPanic, SliceToArray, ComparableInterfaces, SliceData, UnifiedCompiler]),
    (21, &[MinMaxClear, BetterInference]),
    (22, &[MallocHeaders, ModernLoops, ZeroCopyBytes, TracksLiteralResults, TracksCapturedFunctions, ClearedTails]),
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
