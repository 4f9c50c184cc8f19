//! Every behaviour in which Go releases differ, each with the releases that have it.
//!
//! The rest of the crate never compares version numbers. It asks about a behaviour by name:
//!
//! ```
//! use mdbook_slicegrow::runtime::{Feature, Release};
//!
//! let release: Release = "1.17".parse()?;
//! let doubles_until = if release.has(Feature::SmoothGrowth) { 256 } else { 1024 };
//! assert_eq!(doubles_until, 1024);
//! # Ok::<(), mdbook_slicegrow::runtime::UnknownRelease>(())
//! ```
//!
//! There is one enum for each part of Go. Those of the runtime, the language and the library are public. Those of the
//! compiler and the toolchain follow how this crate models them, and so are not.
//!
//! A behaviour is declared once, in [`features!`], with its releases and its source. The source is either a place in
//! Go's own source or a file of `tests/recorded/src` with a case that shows the behaviour. Paths into Go's source start
//! below `src/`, and those of the compiler below `src/cmd/compile/internal/`. They are those of a release that has the
//! behaviour, or of the release that ended it.

mod compiler;
mod language;
mod library;
mod runtime;
mod toolchain;

pub(crate) use self::compiler::*;
pub use self::language::LanguageFeature;
pub use self::library::LibraryFeature;
pub(crate) use self::runtime::CHANNEL_WORDS;
pub(super) use self::runtime::DOUBLING_THRESHOLD;
pub use self::runtime::Feature;
pub(crate) use self::toolchain::ToolchainFeature;
use super::Release;

/// Something that some releases do and others don't. [`Release::has`] asks about it.
pub trait Behaviour: Copy {
    /// The releases that behave this way.
    fn releases(self) -> Releases;
}

/// An unbroken range of releases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Releases {
    first: Release,
    /// `None` if the newest release is among them.
    last: Option<Release>,
}

impl Releases {
    /// The oldest of them.
    pub fn first(self) -> Release {
        self.first
    }

    /// The newest of them, or `None` if the range has not ended.
    pub fn last(self) -> Option<Release> {
        self.last
    }

    /// Whether `release` is one of them.
    pub fn contains(self, release: Release) -> bool {
        self.first <= release && self.last.is_none_or(|last| release <= last)
    }
}

/// Go 1.`minor` and all later releases.
const fn since(minor: u8) -> Releases {
    Releases { first: Release::first_patch_of(minor), last: None }
}

/// Go 1.`minor`.`patch` and all later releases.
const fn since_patch(minor: u8, patch: u8) -> Releases {
    Releases { first: Release::later_patch(minor, patch), last: None }
}

/// Go 1.`first` to 1.`last`, with both of them.
const fn between(first: u8, last: u8) -> Releases {
    assert!(first <= last);
    Releases { first: Release::first_patch_of(first), last: Some(Release::of(last)) }
}

/// All releases up to Go 1.`last`, and that one too.
const fn until(last: u8) -> Releases {
    between(Release::OLDEST.minor(), last)
}

/// A number that differs between releases, such as a budget. [`Release::figure`] looks it up.
pub(crate) struct Figure<T: 'static> {
    /// Its value in the oldest release.
    pub(super) at_first: T,
    /// Each later value, with the minor number of the release that brought it. The oldest comes first.
    pub(super) changes: &'static [(u8, T)],
}

/// Declares an enum of behaviours. A variant is written as `Name: releases, "source";`, so one that lacks its releases
/// or its source does not compile.
macro_rules! features {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$doc:meta])+ $variant:ident: $releases:expr, $source:literal;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        $visibility enum $name {
            $($(#[$doc])+ #[doc = concat!("\nSource: `", $source, "`.")] $variant,)*
        }

        impl $crate::runtime::Behaviour for $name {
            fn releases(self) -> $crate::runtime::Releases {
                match self {
                    $(Self::$variant => const { $releases },)*
                }
            }
        }

        #[allow(dead_code, reason = "not every enum needs both")]
        impl $name {
            /// The first release that has this feature.
            $visibility fn since(self) -> $crate::runtime::Release {
                $crate::runtime::Behaviour::releases(self).first().patched()
            }

            /// The variant with this name.
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($variant) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
use features;
