//! Fenced blocks.

use std::borrow::Cow;

use super::Found;
use crate::block::{Block, Mapped};
use crate::diagnostic::{Span, invalid};
use crate::settings::mentions_slicegrow;

const BOM: &str = "\u{feff}";

/// An included file may start with a byte order mark, which would hide a fence after it. This trades the mark for
/// spaces at the end of its line, so that all other lines keep their offsets.
pub(super) fn with_boms_aside(chapter: &str) -> Cow<'_, str> {
    if !chapter.contains(BOM) {
        return chapter.into();
    }
    let lines = chapter.split_inclusive('\n').map(|line| {
        match line.strip_prefix(BOM).filter(|rest| rest.starts_with("```") || rest.starts_with("~~~")) {
            Some(rest) => format!(
                "{}   {}",
                rest.trim_end_matches(['\r', '\n']),
                &rest[rest.trim_end_matches(['\r', '\n']).len()..]
            ),
            None => line.to_owned(),
        }
    });
    lines.collect::<String>().into()
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |newline| newline + 1)
}

/// A slicegrow fence whose text is still arriving.
pub(super) struct Open {
    span: Span,
    head: Span,
    info: String,
    body: Mapped,
}

impl Open {
    pub(super) fn at(chapter: &str, span: Span) -> Option<Self> {
        let line = chapter.get(span.range())?.split(['\n', '\r']).next()?.trim_end();
        let fence = line.trim_start_matches(BOM);
        let info = fence.trim_start_matches(fence.chars().next()?).trim_start();
        let head = Span::new(span.start, span.start + line.len());
        mentions_slicegrow(info).then(|| Self {
            span,
            head,
            info: info.to_owned(),
            body: Mapped::verbatim("", head.end),
        })
    }

    pub(super) fn add(&mut self, chapter: &str, text: &str, source: Span) {
        // The parser's text has had its byte order marks moved.
        let original =
            chapter.get(source.range()).filter(|original| original.len() == text.len() && original.contains(BOM));
        self.body.push(original.unwrap_or(text), source);
    }

    pub(super) fn close(self, chapter: &str) -> Found {
        let after_body = chapter.get(self.body.end().unwrap_or_default()..self.span.end).unwrap_or_default();
        let closing = after_body.find(['`', '~']).map(|at| self.span.end - after_body.len() + at);
        let before = |at| &chapter[line_start(chapter, at)..at];
        // The opening line's own prefix serves, unless it holds the marker of a list item or a footnote.
        let prefix = match before(self.span.start) {
            plain if plain.chars().all(|c| matches!(c, '>' | ' ' | '\t')) => plain,
            _ => closing.map_or("", before),
        };
        let end = self.span.start + chapter[self.span.range()].trim_end_matches(['\r', '\n']).len();
        let flaw = closing.is_none().then(|| invalid(self.head, "this fence is never closed"));
        let span = Span::new(self.span.start, if flaw.is_some() { self.head.end } else { end });
        let block = Block { head: self.head, info: self.info, body: self.body, is_value: false, flaw };
        Found { block, span, prefix: prefix.to_owned(), in_html: false }
    }
}
