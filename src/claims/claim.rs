//! A comment that may be a claim, with all that judging it needs to know about its surroundings.

use super::markers::Marker;
use crate::diagnostic::Span;

/// The command that reads the comments, which decides how readily a comment is taken for a claim.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    Build,
    /// `audit` also accepts a value without a marker if a remark follows it, or if it is on the line below the print.
    Audit,
}

/// An `// Output:` comment on lines of its own, as in Go's example functions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Expected {
    /// Whether the comment ends the block or a function, and so must match all of the remaining output.
    pub(crate) is_closing: bool,
    /// Whether the comment starts with `Unordered output:`.
    pub(crate) is_unordered: bool,
    /// Whether the comment ends an `Example` function, so that later output belongs to the next example.
    pub(super) ends_example: bool,
}

/// What a claim is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// The claim lists lines of the block's output.
    Expected(Expected),
    /// The claim states what its statement prints or assigns.
    Statement,
    /// The claim states the line that a deferred print call prints.
    Deferred,
    /// The claim belongs to no statement, and may be about any part of the output.
    Loose,
    /// The claim is a Go expression such as `cap(s) == 6`.
    Equality {
        /// Whether the comment surely states a value: the right side has no names other than `nil`, `true` and `false`.
        is_definite: bool,
    },
}

/// A comment that may be a claim. Whether it is one, or is prose, shows only when it is compared with a run.
#[derive(Debug, Clone)]
pub(crate) struct Claim {
    /// The span of the comment, or of all comments if the claim has several lines.
    pub(crate) span: Span,
    /// The span of the first line of `text`, which a correction replaces.
    pub(crate) said: Span,
    /// The comment without its `//` and its marker.
    pub(crate) text: String,
    pub(crate) form: Form,
    pub(super) reader: Reader,
    pub(super) marker: Marker,
    /// The number of the inquiry that records what the statement prints or assigns.
    pub(super) inquiry: Option<usize>,
    /// The source of the statement that the claim is about. It is empty if there is none.
    pub(super) code: String,
    /// The variable that the statement assigns to, if there is exactly one.
    pub(super) variable: Option<String>,
    /// If the statement is a print call, its arguments other than string literals.
    pub(super) arguments: Option<Vec<String>>,
    /// The expressions whose length or capacity the claim may state, each with the number of the inquiry for its value.
    pub(super) subjects: Vec<(String, usize)>,
    /// Whether `text` is a string in the program's data. `prints apple` is then a claim, and not a description.
    pub(super) is_in_data: bool,
    /// Whether the comment is on a line of its own.
    pub(super) is_on_own_line: bool,
    /// Whether the comment is on a line of its own, and a statement starts on the next line.
    pub(super) is_above_code: bool,
    /// Whether only closing braces follow the comment.
    pub(super) is_last: bool,
    /// Whether a blank line separates the comment from the code above it.
    pub(super) follows_blank_line: bool,
}

impl Claim {
    /// Whether the comment starts with a marker. It then has to hold on every release of its block, and not just on one.
    pub(crate) fn is_marked(&self) -> bool {
        self.marker != Marker::None
    }
}
