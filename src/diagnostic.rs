//! Errors as data. Low layers give the message, callers place it, and the host prints it.

use std::ops::Range;

/// A range of bytes in some text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }

    pub(crate) fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Why a block has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Invalid,
    Unsupported,
    Undecidable,
    Limit,
    Expectation,
    /// A fault of slicegrow's own.
    Internal,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
            Self::Undecidable => "undecidable",
            Self::Limit => "limit",
            Self::Expectation => "expectation",
            Self::Internal => "internal",
        }
    }

    /// An error about code that the author did not write has no `span`, and points at the start of the text.
    pub(crate) fn at(self, span: impl Into<Option<Span>>, message: impl Into<String>) -> Error {
        let span = span.into().unwrap_or_default();
        Box::new(Diagnostic { kind: self, span, message: message.into(), hint: None, cause: None, others: Vec::new() })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Diagnostic {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
    pub(crate) cause: Option<Cause>,
    /// Independent errors found in the same pass.
    pub(crate) others: Vec<Diagnostic>,
}

/// What has gone wrong, for the errors that other code reacts to. That code must not read an error's message, whose
/// wording may change.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// The name at the error's span is not declared.
    UndefinedName,
}

/// Boxed, so that deeply recursive passes keep small frames.
pub(crate) type Error = Box<Diagnostic>;
pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Diagnostic {
    pub(crate) fn hint(mut self: Box<Self>, hint: impl Into<String>) -> Error {
        self.hint = Some(hint.into());
        self
    }

    /// Moves the error into the coordinates of an enclosing text.
    pub(crate) fn placed(mut self: Box<Self>, place: impl Fn(Span) -> Span) -> Error {
        self.span = place(self.span);
        for other in &mut self.others {
            other.span = place(other.span);
        }
        self
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        std::iter::once(self).chain(&self.others)
    }
}

/// Fails with all of `errors`, if there are any.
pub(crate) fn fail_on(errors: Vec<Error>) -> Result<()> {
    let mut errors = errors.into_iter();
    let Some(mut first) = errors.next() else { return Ok(()) };
    first.others.extend(errors.map(|error| *error));
    Err(first)
}

pub(crate) fn invalid(span: impl Into<Option<Span>>, message: impl Into<String>) -> Error {
    Kind::Invalid.at(span, message)
}

/// Go's error for a `name` that is not declared.
pub(crate) fn undefined(span: Span, name: &str) -> Error {
    let mut error = invalid(span, format!("undefined: {name}"));
    error.cause = Some(Cause::UndefinedName);
    error
}

/// `what` names a piece of valid Go, such as "goroutines".
pub(crate) fn unsupported(span: impl Into<Option<Span>>, what: impl std::fmt::Display) -> Error {
    Kind::Unsupported
        .at(span, format!("slicegrow does not support {what}"))
        .hint("the manual's page \"The Go subset\" lists what runs")
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > 64 {
        return None;
    }
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(distance, candidate)| *distance <= candidate.chars().count().div_ceil(4))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
