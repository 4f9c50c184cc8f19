//! What the passes need to know about a library function without looking into it.
//!
//! One comment above the function's declaration in `go/` gives every attribute, in this order:
//!
//! ```go
//! //model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//! func Repeat(string, int) string
//! ```
//!
//! No attribute has a default, so a package does not load if a function with an exported name lacks one. To choose the
//! values, read the real function in both the oldest and the newest release that has it.
//!
//! | Attribute | The question that it answers | What the answer is used for | If in doubt |
//! |---|---|---|---|
//! | `pure` | Does the function change nothing and print nothing? | A range over a map that calls it may not depend on the map's order | `no` |
//! | `panics` | Can some arguments make it panic? | The same: a panic would show which key came first | `yes` |
//! | `allocations` | Does our body tell the ledger exactly what the real one allocates? | Otherwise a call is left uncounted, so a benchmark of it is refused | `unknown` |
//! | `temporaries` | Once inlined, does it take two slice temporaries in one statement? | That decides which later append gets a stack buffer | `none`, as for nearly all |
//! | `grows` | Which argument's array may it replace with a larger one? | The views list the new array under that argument's name | `none` |
//!
//! The types below list the values that each attribute can have.

use crate::runtime::LibraryFeature;

/// The start of the comment that gives a function's attributes.
pub(super) const DIRECTIVE: &str = "//model:attributes ";

/// The values from one `//model:attributes` comment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Attributes {
    /// `pure=yes` or `pure=no`: whether the function only reads its arguments and what they point to. A pure function
    /// may still call the functions and methods that it is given, and may return a new array.
    pub(crate) is_pure: bool,
    pub(crate) panics: Panics,
    pub(crate) allocations: Allocations,
    pub(crate) temporaries: Temporaries,
    /// `grows=none`, or the number of the argument whose array the function may replace with a larger one. The count
    /// starts at 0 and includes the receiver. The views list the new array under that argument's name.
    pub(crate) grows: Option<usize>,
}

/// Whether the real function can panic on any release. A panic for a nil receiver counts. Running out of memory does
/// not count, and neither does a panic in a function that it is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Panics {
    /// `panics=no`: no arguments make the function panic.
    Never,
    /// `panics=comparing`: the function panics only if it compares interfaces that hold slices, maps or functions.
    WhenComparing,
    /// `panics=yes`: some arguments make the function panic, as a negative count does for `strings.Repeat`.
    OnSomeArguments,
}

/// Whether the model's version of a function enters exactly the allocations of the real one in the ledger. For some
/// arguments it may still say that it does not know them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Allocations {
    /// `allocations=modelled`: they are known on every release.
    Modelled,
    /// `allocations=modelled-since:Feature`: they are known on the releases that have this `LibraryFeature`. Most
    /// functions that allocate need `ProbedAllocations`, for which `allocations=probed` is short.
    ModelledSince(LibraryFeature),
    /// `allocations=by-escape`: as `probed`, for a function whose result can be on the caller's stack if the call is
    /// inlined. That is its first result with pointers. The body must ask where the result is; see `Context::take_result_residence`.
    ByEscape,
    /// `allocations=unknown`: every call is left uncounted.
    Unknown,
}

/// Whether the real function, once it is inlined, takes two temporaries of one slice type in a single statement.
///
/// The compiler keeps a list of free temporaries for each type, and such a statement swaps the first two of that list
/// in the caller. A stack buffer belongs to a temporary, so this decides whether a later append in the caller gets one.
/// `slices.Delete` has such a statement:
///
/// ```go
/// s = append(s[:i], s[j:]...)
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Temporaries {
    /// `temporaries=none`: the function is never inlined, or has no such statement.
    None,
    /// `temporaries=result`: the two temporaries have the slice type that the function returns.
    OfResult,
    /// `temporaries=bytes`: the two temporaries have the type `[]byte`.
    OfBytes,
    /// `temporaries=bytes-before:Feature`: as `bytes`, but only on the releases that lack this `LibraryFeature`.
    OfBytesBefore(LibraryFeature),
}

impl Attributes {
    /// The attributes of a helper, which is a function with an unexported name and no comment of its own. Only the
    /// library can call it, so it is the attributes of its exported callers that count. Its allocations are called
    /// modelled so that it does not overrule them.
    pub(super) const OF_HELPER: Self = Self {
        is_pure: false,
        panics: Panics::OnSomeArguments,
        allocations: Allocations::Modelled,
        temporaries: Temporaries::None,
        grows: None,
    };

    /// Reads the text that follows the [`DIRECTIVE`]. Returns `None` unless that has every attribute in order, and
    /// nothing else.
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
            "probed" => Allocations::ModelledSince(LibraryFeature::ProbedAllocations),
            "by-escape" => Allocations::ByEscape,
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
        if words.next().is_some() {
            return None;
        }
        Some(Self { is_pure, panics, allocations, temporaries, grows })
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
