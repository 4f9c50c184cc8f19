//! What an audit finds.

use crate::diagnostic::{Cause, Diagnostic, Kind, Span};
use crate::runtime::Release;

/// One entry of the audit's report.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Finding {
    Claim(Checked),
    /// A block that can't run, or a claim that can't be judged.
    Skipped(Span, Skip),
    /// A comment or an output block that looks like a result, but that could not be compared with one. It has its text.
    Unread(Span, String),
}

/// A claim with its verdict.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Checked {
    pub(crate) span: Span,
    pub(crate) verdict: Verdict,
    pub(crate) claimed: String,
    /// The text that would make the claim true on `release`.
    pub(crate) actual: String,
    pub(crate) release: Release,
    pub(crate) holds_on: Vec<Release>,
    /// For a wrong claim, the releases on which it holds on 386. Authors may have copied it from the Go Playground,
    /// which once had 32-bit words.
    pub(crate) holds_on_386: Vec<Release>,
    /// The releases on which the program was not run, because it takes too long.
    pub(crate) untried: Vec<Release>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    /// The claim is true on the release being checked.
    Holds,
    /// The claim is true only on other releases.
    Stale,
    /// The claim is false on every release.
    Wrong,
}

/// Why something was skipped.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Skip {
    pub(crate) reason: String,
    /// The reason without its details, under which the report counts it.
    pub(crate) cause: String,
}

impl Skip {
    pub(super) fn because(reason: &str) -> Self {
        Self { reason: reason.to_owned(), cause: reason.to_owned() }
    }

    /// `is_parsed` tells whether the block has Go's syntax.
    pub(super) fn of_error(error: &Diagnostic, is_parsed: bool) -> Self {
        let message = error.message.english();
        let cause = match error.kind {
            Kind::Unsupported => &message,
            Kind::Invalid if !is_parsed => "the block is not whole Go code",
            Kind::Invalid if error.cause == Some(Cause::UndefinedName) => {
                "the block uses a name that no block declares"
            }
            Kind::Invalid => "the block does not compile",
            Kind::Undecidable => "the result is left to chance, or can't be known",
            Kind::Limit => "the block reaches a limit",
            other => other.name(),
        };
        Self { cause: cause.to_owned(), reason: format!("{}: {message}", error.kind.name()) }
    }
}

impl Finding {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Claim(Checked { span, .. }) | Self::Skipped(span, _) | Self::Unread(span, _) => *span,
        }
    }

    /// Whether the finding is a stale or a wrong claim.
    pub(crate) fn is_alarm(&self) -> bool {
        matches!(self, Self::Claim(checked) if checked.verdict != Verdict::Holds)
    }
}
