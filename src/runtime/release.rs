//! The releases that the model covers, and their names. `features` says how they differ.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Behaviour, Figure};

/// The minor numbers of the releases that the model covers.
const MINORS: RangeInclusive<u8> = 8..=27;

/// The patches that changed a behaviour, as `(minor, patch)`. All other patches behave like the one before them.
const CHANGING_PATCHES: &[(u8, u8)] = &[(27, 2)];

/// The patch number that stands for the newest patch of a release, and for all patches that behave like it.
const LAST_PATCH: u8 = u8::MAX;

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
    pub const OLDEST: Self = Self::of(*MINORS.start());
    /// The newest release that the model covers.
    pub const NEWEST: Self = Self::of(*MINORS.end());

    /// The newest patch of Go 1.`minor`.
    pub(super) const fn of(minor: u8) -> Self {
        Self { minor, patch: LAST_PATCH }
    }

    /// Go 1.`minor`.0, for the start of a range of releases.
    pub(super) const fn first_patch_of(minor: u8) -> Self {
        assert!(*MINORS.start() <= minor && minor <= *MINORS.end(), "the model does not cover this release");
        Self { minor, patch: 0 }
    }

    /// Go 1.`minor`.`patch`, for a range of releases that starts at a patch. It must be one of [`CHANGING_PATCHES`].
    pub(super) const fn later_patch(minor: u8, patch: u8) -> Self {
        let mut at = 0;
        while CHANGING_PATCHES[at].0 != minor || CHANGING_PATCHES[at].1 != patch {
            at += 1;
            assert!(at < CHANGING_PATCHES.len(), "add this patch to CHANGING_PATCHES");
        }
        Self { minor, patch }
    }

    /// Every release that the model covers, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        MINORS.map(Self::of)
    }

    /// The minor number, which is 22 for Go 1.22.
    pub const fn minor(self) -> u8 {
        self.minor
    }

    /// The newest patch with the same minor number, such as 1.27 for 1.27.0.
    pub fn patched(self) -> Self {
        Self::of(self.minor)
    }

    /// Whether this release behaves as `feature` describes.
    pub fn has(self, feature: impl Behaviour) -> bool {
        feature.releases().contains(self)
    }

    /// The value that `figure` has in this release.
    pub(crate) fn figure<T: Copy>(self, figure: Figure<T>) -> T {
        figure.changes.iter().rfind(|(minor, _)| *minor <= self.minor).map_or(figure.at_first, |(_, value)| *value)
    }

    /// Writes a set of releases as text, with consecutive ones joined into ranges: "1.8–1.15, 1.18".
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
        // The patch number matters only if a later patch of the same release changed a behaviour.
        let differs = CHANGING_PATCHES.iter().any(|(minor, changing)| *minor == release.minor && patch < *changing);
        Ok(if differs { Self { patch, ..release } } else { release })
    }
}

/// The error for a text that names no release that the model covers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownRelease(String);

impl fmt::Display for UnknownRelease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownRelease {}
