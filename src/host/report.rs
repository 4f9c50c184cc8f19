//! Formats errors for the terminal, each with its file, its line of source and its hint.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use indexmap::IndexSet;

use super::SourceMap;
use crate::diagnostic::{Diagnostic, Error};

/// A message or a hint is cut after this many characters, because it may quote a long text of the author's.
const LONGEST_MESSAGE: usize = 2_000;
/// A line of source that is longer than this many bytes is not quoted. It may have many errors, and quoting it for each
/// would take quadratic time.
const LONGEST_LINE: usize = 4_000;

/// Everything that went wrong, each with its file, line and column, ready to print.
#[derive(Debug, Default)]
pub struct Report {
    /// This is a set because the blocks that continue a failed block all get its error, which should be printed only
    /// once.
    messages: IndexSet<String>,
}

impl Report {
    /// A report of a problem that has no position in a file.
    pub(crate) fn about(subject: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self { messages: [format!("error: {subject}: {problem}")].into() }
    }

    pub(crate) fn of(error: &Error, source: &SourceMap) -> Self {
        let mut report = Self::default();
        report.add(error, source);
        report
    }

    /// Adds an error to the report, and returns its formatted text.
    pub(crate) fn add(&mut self, error: &Error, source: &SourceMap) -> String {
        let own: Vec<_> = error.all().map(|diagnostic| describe(diagnostic, source)).collect();
        self.messages.extend(own.iter().cloned());
        own.join("\n\n")
    }

    pub(crate) fn and(mut self, later: Self) -> Self {
        self.messages.extend(later.messages);
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    pub(crate) fn or_ok<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(LONGEST_MESSAGE).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn describe(diagnostic: &Diagnostic, source: &SourceMap) -> String {
    let place = source.locate(diagnostic.span);
    let position: Element<'_> = if place.line_text.len() > LONGEST_LINE {
        Origin::path(place.file).line(place.line).char_column(place.column).into()
    } else {
        let line = Snippet::source(place.line_text).path(place.file).line_start(place.line);
        line.annotation(AnnotationKind::Primary.span(place.within_line)).into()
    };
    let message = diagnostic.message.english();
    let title = Level::ERROR.primary_title(shortened(&message)).id(diagnostic.kind.name());
    let hint = diagnostic.hint_for_author();
    let hint = hint.as_deref().map(|hint| Level::HELP.message(shortened(hint)));
    Renderer::plain().render(&[title.element(position).elements(hint)])
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.messages.iter().map(String::as_str)).join("\n\n"))
    }
}

impl std::error::Error for Report {}
