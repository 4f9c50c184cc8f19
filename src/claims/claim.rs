//! A comment that may be a claim, with all that judging it needs to know about its surroundings.

use super::embedded::Embedded;
use super::markers::Marker;
use crate::diagnostic::Span;
use crate::go::Answer;

/// How closely a text must quote the output.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Quoting {
    /// The text must be the output itself, because the page may show the output in its place.
    Exact,
    /// The page keeps the author's text, so that may have other spacing and punctuation, and may skip lines with `...`.
    Loose,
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
    /// The claim says that its statement panics, and may give the panic's text.
    Panic,
    /// The comment looks like a result, but is in no form that can be checked.
    Unknown,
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
    /// Whether a reader would take the comment for a result. If no run judges such a comment, `audit` calls it unread.
    pub(crate) looks_like_result: bool,
    pub(super) quoting: Quoting,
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
    /// If the statement assigns to several variables, each of them with the number of the inquiry for its value.
    pub(super) targets: Vec<(String, usize)>,
    /// The part of `text` that states a length, a capacity or a list after other words, if there is one.
    pub(super) embedded: Option<Embedded>,
    /// If the comment is beside a constant, the value of `iota` there.
    pub(super) iota: Option<usize>,
    /// Whether the comment is one of the numbers 1, 2, 3 and so on with which the text refers to lines of the block.
    pub(super) is_callout: bool,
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

    /// Whether the claim is about a statement that a run with these `answers` has never completed.
    pub(crate) fn is_unreached(&self, answers: &[Answer]) -> bool {
        let answer = self.inquiry.map(|number| &answers[number]);
        answer.is_some_and(|answer| answer.executions.is_empty() && answer.error.is_none())
    }

    /// Whether the statement assigns to an element of the claim's variable, as `grid[i] = row` does.
    pub(super) fn assigns_element(&self) -> bool {
        let after_variable = self.variable.as_ref().and_then(|name| self.code.strip_prefix(name));
        after_variable.is_some_and(|rest| rest.starts_with('['))
    }
}
