//! Fenced code blocks, and the errors for a fence that does not end where its author meant it to.

use super::tidy::{self, is_blank, line_start, lines, odd_blank};
use super::{CodeBlock, Found, Placement};
use crate::block::{Block, Mapped, Version};
use crate::diagnostic::{Error, Span, invalid};
use crate::settings::{meant_info, mentions_slicegrow};

pub(super) struct Fence {
    pub(super) span: Span,
    /// The opening line, from the first backtick to the end of the info string.
    head: Span,
    /// The run of backticks or tildes that opens the block.
    marker: String,
    pub(super) info: String,
    /// The info string with Markdown's escapes and entities resolved. This is the form that `mdbook-gettext` writes
    /// back.
    pub(super) unescaped_info: String,
    pub(super) body: Mapped,
}

impl Fence {
    pub(super) fn at(chapter: &str, span: Span, unescaped_info: String) -> Option<Self> {
        let line = chapter.get(span.range())?.lines().next()?.trim_end();
        let info = line.trim_start_matches(line.chars().next()?);
        let (head, marker) = (Span::new(span.start, span.start + line.len()), &line[..line.len() - info.len()]);
        let (marker, info) = (marker.to_owned(), info.trim_start().to_owned());
        Some(Self { span, head, marker, info, unescaped_info, body: Mapped::verbatim("", head.end) })
    }

    /// Whether the info string has the tag `slicegrow`, or a misspelling of it.
    pub(super) fn is_ours(&self) -> bool {
        mentions_slicegrow(&self.info) || meant_info(&self.info).is_some()
    }

    /// The offset of the closing fence, or `None` if the block is never closed.
    fn closing(&self, chapter: &str) -> Option<usize> {
        let after_body = chapter.get(self.body.end().unwrap_or_default()..self.span.end).unwrap_or_default();
        after_body.find(['`', '~']).map(|at| self.span.end - after_body.len() + at)
    }

    /// Returns an error if the block runs on past the line at which its author meant it to end.
    pub(super) fn overrun(&self, chapter: &str) -> Option<Error> {
        let marker = &self.marker;
        let unclosed = |message| {
            invalid(self.head, message)
                .author_hint(format!("after the block's last line, write a line with only: {marker}"))
        };
        // A line of tildes inside the block may be part of a Go raw string or of some output. So it counts as the
        // opening of another block only if it has our tags.
        let is_opening = |info: &str| marker.starts_with('`') || meant_info(info).is_some();
        for (at, line) in lines(&self.body.text).filter(|line| !line.1.starts_with("    ") && !line.1.starts_with('\t'))
        {
            let Some(after) = line.trim_matches(is_blank).strip_prefix(marker) else { continue };
            let info = after.trim_start_matches(&marker[..1]);
            if let Some(blank) = line.chars().find_map(odd_blank).filter(|_| info.is_empty()) {
                let message = format!("this line does not close the block, because it has {blank} beside the fence");
                let span = self.body.locate(Span::new(at, at + line.len()));
                return Some(invalid(span, message).author_hint(format!("delete that, and write only: {marker}")));
            }
            if is_opening(info) {
                return Some(unclosed("this fence is not closed before the next one opens"));
            }
        }
        self.closing(chapter).is_none().then(|| unclosed("this fence is never closed"))
    }

    fn misspelling(&self, head: Span) -> Option<Error> {
        let meant = meant_info(&self.info).filter(|_| !mentions_slicegrow(&self.info))?;
        let error = invalid(head, "the tag `slicegrow` is misspelt, or has punctuation around it");
        Some(error.author_hint(format!("write: {}{}", self.marker, meant.info)))
    }

    /// The span of the opening line in `original`. `chapter` is the text that [`tidy::tidied`] made from `original`.
    fn head_in(&self, chapter: &str, original: &str) -> Span {
        self.head.shifted(tidy::shift(chapter, original, self.head.range()))
    }

    pub(super) fn into_code_block(self, chapter: &str, original: &str) -> CodeBlock {
        let (head, is_sound) = (Some(self.head_in(chapter, original)), self.overrun(chapter).is_none());
        CodeBlock { span: self.span, head, info: self.info, body: self.body, is_sound }
    }

    /// Turns the fence into a block to evaluate. Returns `None` if the fence is meant for another tool.
    pub(super) fn into_block(self, chapter: &str, original: &str) -> Option<Found> {
        if !self.is_ours() {
            return None;
        }
        let closing = self.closing(chapter);
        let before = |at| &chapter[line_start(chapter, at)..at];
        // Each line of the results must start with the prefix that keeps it inside the enclosing lists and quotes. The
        // text before the opening fence is that prefix, unless it holds a marker such as `- ` or `[^note]:`. Then the
        // text before the closing fence is used.
        let prefix = match before(self.span.start) {
            plain if plain.chars().all(|c| matches!(c, '>' | ' ' | '\t')) => plain,
            _ => closing.map_or("", before),
        };
        let end = self.span.start + chapter[self.span.range()].trim_end_matches(['\r', '\n']).len();
        let span = Span::new(self.span.start, if closing.is_some() { end } else { self.head.end });
        let head = self.head_in(chapter, original);
        let flaw = self.misspelling(head).or_else(|| self.overrun(chapter));
        let block = Block { head, info: self.info, body: self.body, is_value: false, flaw, version: Version::Authors };
        Some(Found { block, span, placement: Placement::Fence(prefix.to_owned()) })
    }
}
