//! What the passes need to know of a library function without looking into it.
//!
//! One comment above the function's declaration in `go/` gives every attribute, in this order:
//!
//! ```go
//! //model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//! func Repeat(string, int) string
//! ```
//!
//! No attribute has a default, so a package does not load if a function with an exported name lacks one.

use crate::runtime::{LibraryFeature, Target};

pub(super) const DIRECTIVE: &str = "//model:attributes ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Attributes {
    /// `pure=yes` or `no`: whether the function only reads what its arguments lead to, and changes nothing. A pure
    /// function may still call the functions and methods that it is given, and may give a new array.
    pub(crate) is_pure: bool,
    pub(crate) panics: Panics,
    pub(crate) allocations: Allocations,
    pub(crate) temporaries: Temporaries,
    /// `grows=none`, or the number of the argument whose array the function may replace with a larger one. The count
    /// starts at 0 and includes the receiver. The views list the new array under that argument's name.
    pub(crate) grows: Option<usize>,
}

/// Whether the real function can panic on any release. A nil receiver counts. Running out of memory does not, and
/// neither does calling a function that it is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Panics {
    /// `panics=no`.
    Never,
    /// `panics=comparing`: only if it compares interfaces that hold slices, maps or functions.
    WhenComparing,
    /// `panics=yes`.
    OnSomeArguments,
}

/// Whether the real function allocates just what the model's does, so that `testing.AllocsPerRun` can count on it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Allocations {
    /// `allocations=modelled`.
    Modelled,
    /// `allocations=modelled-since:Feature`.
    ModelledSince(LibraryFeature),
    /// `allocations=unknown`.
    Unknown,
}

/// The type of which the real function, once it is inlined, takes two temporaries in one statement.
///
/// That swaps the two in the caller's list of free temporaries, which decides whether a later append has a stack buffer.
/// `slices.Delete` does it in a statement like this one:
///
/// ```go
/// s = append(s[:i], s[j:]...)
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Temporaries {
    /// `temporaries=none`.
    None,
    /// `temporaries=result`: the slice type that the function returns.
    OfResult,
    /// `temporaries=bytes`.
    OfBytes,
    /// `temporaries=bytes-before:Feature`.
    OfBytesBefore(LibraryFeature),
}

impl Attributes {
    /// Only the library can call a function with an unexported name, so the attributes of its callers cover it. In
    /// particular, it is they that say whether its allocations can be counted.
    pub(super) const OF_HELPER: Self = Self {
        is_pure: false,
        panics: Panics::OnSomeArguments,
        allocations: Allocations::Modelled,
        temporaries: Temporaries::None,
        grows: None,
    };

    /// Reads what follows the [`DIRECTIVE`]. Gives `None` unless it has every attribute, and nothing else.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let mut value = |key: &str| words.next()?.strip_prefix(key)?.strip_prefix('=');
        let is_pure = match value("pure")? {
            "yes" => true,
            "no" => false,
            _ => return None,
        };
        let panics = match value("panics")? {
            "no" => Panics::Never,
            "comparing" => Panics::WhenComparing,
            "yes" => Panics::OnSomeArguments,
            _ => return None,
        };
        let allocations = match value("allocations")? {
            "modelled" => Allocations::Modelled,
            "unknown" => Allocations::Unknown,
            other => Allocations::ModelledSince(LibraryFeature::named(other.strip_prefix("modelled-since:")?)?),
        };
        let temporaries = match value("temporaries")? {
            "none" => Temporaries::None,
            "result" => Temporaries::OfResult,
            "bytes" => Temporaries::OfBytes,
            other => Temporaries::OfBytesBefore(LibraryFeature::named(other.strip_prefix("bytes-before:")?)?),
        };
        let grows = match value("grows")? {
            "none" => None,
            number => Some(number.parse().ok()?),
        };
        words.next().is_none().then_some(Self { is_pure, panics, allocations, temporaries, grows })
    }

    pub(crate) fn allocates_as_modelled(self, target: Target) -> bool {
        match self.allocations {
            Allocations::Modelled => true,
            Allocations::ModelledSince(feature) => target.has(feature),
            Allocations::Unknown => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Attributes;

    #[test]
    fn every_attribute_is_required_and_must_have_a_known_value() {
        let words = ["pure=yes", "panics=no", "allocations=modelled", "temporaries=none", "grows=0"];
        assert!(Attributes::parse(&words.join(" ")).is_some());
        assert!(Attributes::parse(&format!("{} cheap=yes", words.join(" "))).is_none());
        for word in words {
            let others: Vec<_> = words.into_iter().filter(|other| *other != word).collect();
            assert!(Attributes::parse(&others.join(" ")).is_none(), "without {word}");
            assert!(Attributes::parse(&words.join(" ").replace(word, &format!("{word}x"))).is_none(), "{word}x");
        }
    }
}
