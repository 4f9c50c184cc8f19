//! Errors as data.
//!
//! The code that finds an error gives it a message, and a span in the text that this code was given, such as one block.
//! Each caller then converts the span to its own larger text with [`Diagnostic::placed`]. Only `host` prints errors.
//!
//! An error is shown to the author, in English, or to a reader in the playground, in the book's language. A reader can't
//! see tags, settings or `book.toml`. So advice about those goes in [`Diagnostic::author_hint`], which no reader gets.

use std::ops::Range;

use crate::message::{Message, ToMessage, message};
use crate::runtime::{Arch, Release};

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

    /// The span from the start of this one to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }

    /// The same span, moved `by` bytes towards the end of the text.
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

/// The kind of reason for which a block has no result. An error's first line names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The code or the settings are wrong.
    Invalid,
    /// The code is valid Go, but uses something that the model does not implement.
    Unsupported,
    /// The result depends on something that the model can't know, such as the order of a map.
    Undecidable,
    /// The block needs more work, memory or space on the page than is allowed.
    Limit,
    /// A result differs from what the author said it would be, as in a claim or the setting `expect`.
    Expectation,
    /// The plugin itself has a bug.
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

    /// Makes an error of this kind. Code that the author did not write has no `span`, so an error about such code points
    /// at the start of the text.
    pub(crate) fn at(self, span: impl Into<Option<Span>>, message: impl ToMessage) -> Error {
        Box::new(Diagnostic {
            kind: self,
            span: span.into().unwrap_or_default(),
            message: message.to_message(),
            for_reader: None,
            hint: None,
            author_hint: None,
            cause: None,
            target: None,
            others: Vec::new(),
        })
    }
}

/// An error, with all that is needed to show it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Diagnostic {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
    pub(crate) message: Message,
    /// What a reader is told in place of `message`, if that names a setting or the release that the reader has chosen.
    for_reader: Option<Message>,
    /// Advice on how to fix the error, for authors and readers alike.
    pub(crate) hint: Option<Message>,
    /// Advice that the author gets in place of `hint`.
    author_hint: Option<String>,
    pub(crate) cause: Option<Cause>,
    /// For a reader's block, the release and architecture on which the error occurs. Others may still have a result.
    pub(crate) target: Option<(Release, Arch)>,
    /// Further errors that were found together with this one, so that the author can fix them all at once.
    pub(crate) others: Vec<Diagnostic>,
}

/// What has gone wrong, for the errors that other code reacts to. That code must not read an error's message, whose
/// wording may change.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// The name at the error's span is not declared.
    UndefinedName,
    /// The program has used up its steps.
    OutOfSteps,
    /// The memory view or the stepper has used up its steps.
    TooLongToFollow,
}

/// The error type of the whole crate. It is boxed to keep a `Result` small, which saves stack space in the passes that
/// recurse deeply.
pub(crate) type Error = Box<Diagnostic>;
pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Diagnostic {
    /// Sets the advice for authors and readers, if there is any. It must come from the section `hint` of `locales/`,
    /// which a test reads.
    pub(crate) fn hint(mut self: Box<Self>, hint: impl Into<Option<Message>>) -> Error {
        if let Some(hint) = hint.into() {
            debug_assert!(matches!(hint, Message::Translated(translations, _) if translations.section == "hint"));
            (self.hint, self.author_hint) = (Some(hint), None);
        }
        self
    }

    /// Adds the hint that `meant` was probably meant, if there is such a word.
    pub(crate) fn did_you_mean(self: Box<Self>, meant: Option<&str>) -> Error {
        self.hint(meant.map(|meant| message!(hint.did_you_mean, meant)))
    }

    pub(crate) fn author_hint(mut self: Box<Self>, hint: impl Into<String>) -> Error {
        self.author_hint = Some(hint.into());
        self
    }

    pub(crate) fn for_reader(mut self: Box<Self>, message: Message) -> Error {
        self.for_reader = Some(message);
        self
    }

    pub(crate) fn caused_by(mut self: Box<Self>, cause: Cause) -> Error {
        self.cause = Some(cause);
        self
    }

    pub(crate) fn on(mut self: Box<Self>, release: Release, arch: Arch) -> Error {
        self.target = Some((release, arch));
        self
    }

    /// The hint that the author is shown.
    pub(crate) fn hint_for_author(&self) -> Option<String> {
        self.author_hint.clone().or_else(|| self.hint.as_ref().map(Message::english))
    }

    /// The message that a reader is shown.
    pub(crate) fn message_for_reader(&self) -> &Message {
        self.for_reader.as_ref().unwrap_or(&self.message)
    }

    /// Converts the spans of this error and its `others` with `convert`, usually from offsets in a block to offsets in the
    /// text that contains the block.
    pub(crate) fn placed(mut self: Box<Self>, convert: impl Fn(Span) -> Span) -> Error {
        self.span = convert(self.span);
        for other in &mut self.others {
            other.span = convert(other.span);
        }
        self
    }

    /// This error, followed by the others that were found with it.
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

/// Fails with all of a reader's `refusals` if no target has a result. The last one comes first, since it is that of the
/// newest release.
pub(crate) fn fail_unless(has_result: bool, refusals: &[Diagnostic]) -> Result<()> {
    if has_result { Ok(()) } else { fail_on(refusals.iter().rev().cloned().map(Box::new).collect()) }
}

pub(crate) fn invalid(span: impl Into<Option<Span>>, message: impl ToMessage) -> Error {
    Kind::Invalid.at(span, message)
}

/// Go's error for a `name` that is not declared.
pub(crate) fn undefined(span: Span, name: &str) -> Error {
    invalid(span, message!(compiler.undefined, name)).caused_by(Cause::UndefinedName)
}

/// The error for valid Go that the model does not implement. `what` names the construct, such as "goroutines".
pub(crate) fn unsupported(span: impl Into<Option<Span>>, what: impl ToMessage) -> Error {
    // What is not translated is set apart as code is, since some languages put no space before their own words.
    let what = match what.to_message() {
        Message::Verbatim(text) => message!(phrase.untranslated, text),
        translated => translated,
    };
    Kind::Unsupported
        .at(span, message!(error.unsupported, what))
        .author_hint("the manual's page \"The Go subset\" lists what runs")
}

/// A word of more bytes than this is not compared with any candidate, since no name is that long and comparing is slow.
const LONGEST_MISSPELLING: usize = 64;
/// A misspelling may have one wrong, missing, extra or swapped character for every this many characters of the right word.
const CHARACTERS_PER_TYPO: usize = 4;

/// The candidate that `typed` is most likely a misspelling of, for a "did you mean" hint. Letter case is ignored.
pub(crate) fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_MISSPELLING {
        return None;
    }
    // This decides between candidates that are equally many typos away, as `Print` and `Println` are from `Printn`.
    let likeness = |candidate: &str| strsim::jaro(typed, candidate);
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate))
        .filter(|(distance, candidate)| *distance <= candidate.chars().count().div_ceil(CHARACTERS_PER_TYPO))
        .min_by(|(a, first), (b, second)| a.cmp(b).then_with(|| likeness(second).total_cmp(&likeness(first))))
        .map(|(_, candidate)| candidate)
}
