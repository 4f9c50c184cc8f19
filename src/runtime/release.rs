//! The releases, and everything that differs between them.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::Feature::{self, *};

/// Each release's minor number and what it introduced. A new release is a new row.
#[rustfmt::skip]
const HISTORY: &[(u8, &[Feature])] = &[
    (8, &[]),
    (9, &[TypeAliases, DropsDeadBranches, KeysByValue, BufferReslicesFirst, HeapPrefersLeft, UnpacksBeforeEntries,
          TracksBlankParameters, RemarksAtCalls]),
    (10, &[CheckedGrowth, BuildCache, MapValueFirst, UpdateReadsLate, ClippedPieces, OnePassFields, ReadFromGrows, ClampedParsing]),
    (11, &[Wasm, SparseHeap, AppendOfMake, CountsRunes, DropsDeadTails, InlinesPanics, SparesBigCallers,
           InlinesVariadics, FragileAliases, CopiedJson, TracksBlankReceivers]),
    (12, &[LogicInTurn, CheckedLength, ExactConstantBytes, SortedMapPrinting, InlinesCallers, BoxesWordsLate, RecursiveAliases, EmptyMapsHash]),
    (13, &[InitializesByReadiness, IndexesInPanics, ModernNumbers, SignedShifts, WrappedErrors, OrderedMapLiterals, GraphEscapeAnalysis,
           BoxesSolePartsLate, QuotingPrepares, CopiesUnchangedCase, UnpacksArguments]),
    (14, &[OverlappingInterfaces, IotaInLiterals, AppendOfMakeOfAnyInt, TracksSevenResults]),
    (15, &[InlinesMutualRecursion, MakeOfVariableLength, TracksMethodValues]),
    (16, &[MethodValuesRecover, TellsAssignedVariables, ThresholdOnCapacity, Class24, InlinesLoops, Devirtualizes, NoticesBuildLines, ReadAllInIo,
           OverlooksInlinedAssignments]),
    (17, &[SliceToArrayPointer, BareVariablesWait, InlinesLiteralMakers, LimitFitsTheStack, BuildLines, WritesNegativeRunes,
           UnsafeSlices, InlinedCapturesAreNames]),
    (18, &[SmoothGrowth, Generics, AssignmentIsNoUse, InlinesRanges, DeferSavesInTurn, TracksMethodExpressions, TrimsWithoutClosure,
           FoldsBeforeCapturing, PacksInlinedVariadics]),
    (19, &[PatternDefeatingSort, ShortDeleteEscape, DropsDeadClauses, CalleeFirst, RoundedBuffers, ClampedSplits, InlinesSelects,
           SeesInlinedAssignments]),
    (20, &[PicksBeforeFlags, DeferStaysDynamic, LenInGrowthPanic, SliceToArray, ComparableInterfaces, SliceData, UnifiedCompiler, BoxesVariablesLate,
           ParallelDeclarations, UnpacksInTurn, OrderedInlinedArguments, VastConstantSizes, JoinedErrors, BuilderAppendsRunes, ExplodesAnyBytes, RepeatOnceShares, NumErrorsClone]),
    (21, &[MinMaxClear, BetterInference, FreeLiteralBodies, FreeTypeOperands, StaticInlining, SettledNodes,
           MeasuresGroupsFirst, KeepsInstanceOperations, RangeEvaluatesArrays]),
    (22, &[RangeTargetsInTurn, NoticesChangedVariables, MallocHeaders, ModernLoops, RangeOverInt, ZeroCopyBytes, TracksLiteralResults, TracksCapturedFunctions,
           ClearedTails, CheckedEdits, AttachedClones, DropsUnreachableCode, InlinesDevirtualized,
           BoxesRegistersEarly, DeferSavesTogether, SortCallsSlices, AppendsToEntry, ShortJsonEscapes, GenericUnsafeSlices, InitializerFirst,
           DeferBuildsLate, InlinesSavedReceivers, TracksMutation, NamesBlankParameters]),
    (23, &[NoticesUpdatedVariables, RangeOverFunc, ClearedReplacedEnd, FileVersions, RoundedBuilders, MeasuresAllFirst,
           SwitchesCompareChannels, InlinesToFixpoint]),
    (24, &[ConcatenatedBytes, DetachedClones, GenericAliases, DropsDeadLocals, PrefersLiterals,
           InlinesSelfRecursion, CheapParameterCalls, SeparateLiterals, SmallStackVariables, StaticAssertions,
           SavesLoopState, CheapRangeFaults, InlinesRangeDefers, RecursionByPosition,
           InfersFromCoreAndMethods]),
    (25, &[MergesSmallVariables, LocalBuffers, MakeBuffers, ConcatenationBuffers, MakeSeesConstants, LenFollowsPointers,
           RangesOverLength, OwnEmptyMapPanic, InlinedSplitSeq]),
    (26, &[InitializerApart, ReturnedBuffers, NewOfValue, ShortPrintedFloats, FreeSliceBounds, TracksConcreteTypes, MakeSeesLengths,
           EmptyValuesInRegisters, ProfiledAllocators, ChunkedReadAll, SignFirst, RangeDefersStay,
           RecursiveConstraints]),
    (27, &[FormatsFloatsApart, RangeLeaves, FieldAddressesCount, TracksFunctionVariables, GenericMethods, PromotedKeys,
           FoldsGenericConstants, BytewiseFloats, SharedLiteralNames]),
];

/// The features that came with a later patch of their release than its first.
const PATCHED_IN: &[(Feature, u8)] = &[(FieldAddressesCount, 2)];

/// `HISTORY` turned around, so that asking about a feature is one look-up.
const INTRODUCED: [u8; 256] = {
    let mut introduced = [u8::MAX; 256];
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

/// Stands for the newest patch of a release, and all that behave like it.
const LAST_PATCH: u8 = u8::MAX;

impl Feature {
    pub(crate) fn named(name: &str) -> Option<Self> {
        static ALL: LazyLock<Vec<(String, Feature)>> = LazyLock::new(|| {
            HISTORY.iter().flat_map(|row| row.1).map(|feature| (format!("{feature:?}"), *feature)).collect()
        });
        name.starts_with(char::is_uppercase)
            .then(|| ALL.iter().find(|known| known.0 == name))
            .flatten()
            .map(|known| known.1)
    }

    /// The first release that has this feature.
    pub fn since(self) -> Release {
        Release::of(INTRODUCED[self as usize])
    }
}

/// A Go release such as 1.22. A patch number is kept only if that patch behaves unlike the newest, as 1.27.0 does.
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
pub struct Release {
    minor: u8,
    patch: u8,
}

impl Release {
    /// The oldest release that the model covers.
    pub const OLDEST: Self = Self::of(HISTORY[0].0);
    /// The newest release that the model covers.
    pub const NEWEST: Self = Self::of(HISTORY[HISTORY.len() - 1].0);

    const fn of(minor: u8) -> Self {
        Self { minor, patch: LAST_PATCH }
    }

    /// Every release that the model covers, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        HISTORY.iter().map(|(minor, _)| Self::of(*minor))
    }

    /// The 22 of 1.22.
    pub fn minor(self) -> u8 {
        self.minor
    }

    /// The newest patch of the same release.
    pub fn patched(self) -> Self {
        Self::of(self.minor)
    }

    /// Whether this release behaves as `feature` describes.
    pub fn has(self, feature: Feature) -> bool {
        let since = feature.since().minor;
        let comes_later = |(patched, patch): &(Feature, u8)| *patched == feature && self.patch < *patch;
        self.minor > since || self.minor == since && !PATCHED_IN.iter().any(comes_later)
    }

    /// Names releases as runs, such as "1.8–1.15, 1.18".
    pub(crate) fn list(releases: impl IntoIterator<Item = Self>) -> String {
        let mut releases: Vec<_> = releases.into_iter().collect();
        releases.sort();
        releases.dedup();
        let runs = releases.chunk_by(|a, b| a.minor + 1 == b.minor && a.patch == b.patch).map(|run| match run {
            [first, .., last] => format!("{first}–{last}"),
            _ => run[0].to_string(),
        });
        runs.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { minor, patch: LAST_PATCH } => write!(f, "1.{minor}"),
            Self { minor, patch } => write!(f, "1.{minor}.{patch}"),
        }
    }
}

impl FromStr for Release {
    type Err = UnknownRelease;

    /// Reads "1.20", "go1.20.2", "Go 1.20" and the like.
    fn from_str(text: &str) -> Result<Self, UnknownRelease> {
        let lower = text.trim().to_lowercase();
        let number = ["go", "v"].iter().find_map(|prefix| lower.strip_prefix(prefix)).unwrap_or(&lower).trim();
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let (major, minor, patch) = match number.split('.').collect::<Vec<_>>()[..] {
            [major, minor] | [major, minor, "x"] => (major, minor, LAST_PATCH),
            [major, minor, patch] if is_number(patch) => (major, minor, patch.parse().unwrap_or(LAST_PATCH)),
            _ => ("", "", LAST_PATCH),
        };
        if !is_number(major) || !is_number(minor) {
            return Err(UnknownRelease(format!("`{}` is not a Go release", text.trim())));
        }
        let name = format!("{major}.{minor}");
        let release = Self::all().find(|release| release.to_string() == name).ok_or_else(|| {
            let (oldest, newest) = (Self::OLDEST, Self::NEWEST);
            UnknownRelease(format!("Go {name} is not known: the oldest known is {oldest} and the newest is {newest}"))
        })?;
        let differs = PATCHED_IN.iter().any(|(feature, first)| feature.since() == release && patch < *first);
        Ok(if differs { Self { patch, ..release } } else { release })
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
