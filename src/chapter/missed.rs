//! Finds blocks that an author meant to write, but that Markdown reads as something else.
//!
//! For example, a fence that is typed with `···` or indented too far is no fence to Markdown. Its block would appear on
//! the page as plain text, and nothing in it would be checked. Each such block is an error that names the cause.

use std::ops::Range;

use super::fences::Fence;
use super::outline::{Outline, holding};
use super::tidy::{is_blank, lines, odd_blank};
use super::values;
use crate::diagnostic::{Error, Span, invalid};
use crate::settings::{Meant, meant_info, mentions_slicegrow};

/// Backticks and tildes, and the characters that other keyboards and input methods type in their place.
const MARKS: [char; 9] = ['`', '~', '｀', '～', '·', '´', '\'', '‘', '’'];

/// A line that looks like the opening of a block.
struct Opening<'a> {
    /// It runs from the marker to the end of the line.
    span: Span,
    /// The text of the line before the marker, which is the run of backticks or of their lookalikes.
    lead: &'a str,
    marker: &'a str,
    info: &'a str,
    meant: Meant,
}

/// Returns an error for each missed block. `escaped` is [`Chapter::escaped`](super::Chapter::escaped).
pub(super) fn find(chapter: &str, outline: &Outline, escaped: &[usize]) -> Vec<Error> {
    let (mut errors, mut prose_start) = (Vec::new(), 0);
    let mut openings = lines(chapter).filter_map(|(at, line)| Opening::on(line, at, meant_as_ours)).peekable();
    for fence in outline.fences.iter().map(Some).chain([None]) {
        let (start, end) = fence.map_or((usize::MAX, usize::MAX), |fence| (fence.span.start, fence.span.end));
        let overrun = fence.filter(|fence| !fence.is_ours()).and_then(|fence| fence.overrun(chapter));
        // When Markdown misses the opening of a block, it takes the closing line for the opening of a new block, which
        // has no info string and is never closed.
        let is_stray_end = overrun.is_some() && fence.is_some_and(|fence| fence.info.is_empty());
        let above = std::iter::from_fn(|| openings.next_if(|opening| opening.span.start < start));
        let missed: Vec<_> = above.filter(|opening| opening.is_meant(outline, is_stray_end)).collect();
        errors.extend(missed.iter().map(|opening| opening.error(outline)));
        let inside: Vec<_> = std::iter::from_fn(|| openings.next_if(|opening| opening.span.start < end)).collect();
        if let Some((fence, overrun)) = fence.zip(overrun).filter(|_| !is_stray_end || missed.is_empty()) {
            let unread = is_stray_end.then(|| unread_opening(chapter, prose_start..start, outline)).flatten();
            errors.extend(swallowed(chapter, escaped, fence, &inside, unread.unwrap_or(overrun)));
        }
        prose_start = end;
    }
    errors
}

/// Finds the last line in `prose` that looks like the opening of a fence in any language, and returns an error that
/// says why Markdown did not read it as one.
fn unread_opening(chapter: &str, prose: Range<usize>, outline: &Outline) -> Option<Error> {
    let as_typed = |info: &str| Some(Meant { info: info.to_owned(), has_other_words: false });
    let openings =
        lines(chapter.get(prose.clone())?).filter_map(|(at, line)| Opening::on(line, prose.start + at, as_typed));
    let last = openings.filter(|opening| opening.is_meant(outline, false)).last()?;
    (!last.info.is_empty()).then(|| last.error(outline))
}

/// Returns the `overrun` error of an unclosed `fence` without our tags, but only if that fence swallows one of our
/// blocks or values. Otherwise the mistake is not our concern.
fn swallowed(
    chapter: &str,
    escaped: &[usize],
    fence: &Fence,
    inside: &[Opening<'_>],
    mut overrun: Error,
) -> Option<Error> {
    let blocks = inside.iter().filter(|opening| opening.starts_line()).map(|opening| opening.span);
    let values = values::openings(&chapter[fence.span.range()]).map(|opening| opening.span.shifted(fence.span.start));
    let values = values.filter(|span| !values::is_escaped(chapter, escaped, span.start));
    let first = blocks.chain(values).min_by_key(|span| span.start)?;
    let error = invalid(first, "this would not be checked, because Markdown reads it as part of the code above");
    overrun.others.push(*error.author_hint("if it is only an example, put a longer fence around it"));
    Some(overrun)
}

/// Reads an info string that has the tag `slicegrow`, or a misspelling of it.
fn meant_as_ours(tags: &str) -> Option<Meant> {
    meant_info(tags)
        .or_else(|| mentions_slicegrow(tags).then(|| Meant { info: tags.to_owned(), has_other_words: true }))
}

impl<'a> Opening<'a> {
    /// Reads `line`, which starts at the offset `at`, as an opening. `read` interprets its info string, and returns
    /// `None` if the line is of no interest.
    fn on(line: &'a str, at: usize, read: impl Fn(&str) -> Option<Meant>) -> Option<Self> {
        let is_marker =
            |rest: &str| rest.starts_with("``") || rest.chars().take(3).filter(|c| MARKS.contains(c)).count() == 3;
        let (start, _) = line.match_indices(MARKS).find(|(start, _)| is_marker(&line[*start..]))?;
        let (lead, rest) = line.trim_end().split_at(start);
        let (marker, info) = rest.split_at(rest.len() - rest.trim_start_matches(MARKS).len());
        let meant = read(info.split('`').next().unwrap_or_default())?;
        let span = Span::new(start, start + rest.len()).shifted(at);
        Some(Self { span, lead, marker, info: info.trim_start(), meant })
    }

    /// Whether the marker is three or more real backticks, or three or more real tildes.
    fn has_true_marker(&self) -> bool {
        self.marker.len() >= 3 && ['`', '~'].iter().any(|mark| self.marker.chars().all(|c| c == *mark))
    }

    /// Whether the marker starts its line, apart from the markers of lists, quotes and footnotes, or an HTML tag.
    fn starts_line(&self) -> bool {
        let lead = self.lead.trim_matches(is_blank);
        lead.ends_with('>')
            || lead.starts_with("[^") && lead.ends_with("]:")
            || lead.chars().all(|c| is_blank(c) || c.is_ascii_digit() || ">-*+:.)".contains(c))
    }

    /// Whether the author meant this line to open a block. It is not meant if it is an example inside code, or if a
    /// sentence only mentions the tags. A marker in the middle of a line is meant only if a stray closing fence follows
    /// it.
    fn is_meant(&self, outline: &Outline, has_stray_end: bool) -> bool {
        let is_example = match holding(&outline.code_spans, self.span.start) {
            // Markdown may read the marker as the start of a code span. That is a deliberate example if the span ends
            // on this line, unless it ends at a backtick inside a quoted setting.
            Some(code) if code.start == self.span.start => {
                let before_end = self.info.split(self.marker).next().unwrap_or_default();
                code.end <= self.span.end && ['"', '\''].iter().all(|quote| before_end.matches(*quote).count() % 2 == 0)
            }
            _ => outline.is_verbatim(self.span.start),
        };
        let is_sentence = self.meant.has_other_words && !(self.has_true_marker() && self.starts_line());
        !is_example && !is_sentence && (self.starts_line() || has_stray_end)
    }

    /// The error that says why Markdown did not read this line as a fence, and how to write it.
    fn error(&self, outline: &Outline) -> Error {
        let marker = if self.info.contains('`') {
            "~~~"
        } else if self.has_true_marker() {
            self.marker
        } else {
            "```"
        };
        let is_spelt_right = mentions_slicegrow(self.info) || self.info.contains('`');
        let line = format!("{marker}{}", if is_spelt_right { self.info } else { &self.meant.info });
        let after_blank = format!("leave a blank line, and then write: {line}");
        let at_both_ends = format!("close the block with {marker}, and write: {line}");
        let (cause, hint) = if !self.has_true_marker() {
            ("a fence is three or more ASCII backticks or tildes".to_owned(), at_both_ends)
        } else if self.marker.starts_with('`') && self.info.contains('`') {
            ("a fence of backticks can't have another backtick on its line".to_owned(), at_both_ends)
        } else if let Some((_, end)) = outline.unclosed_html.iter().find(|html| html.0.contains(&self.span.start)) {
            (format!("the HTML before it is never closed with {end}"), format!("write {end} where that HTML ends"))
        } else if holding(&outline.html, self.span.start).is_some() {
            ("the HTML before it goes on until a blank line".to_owned(), after_blank)
        } else if let Some(blank) = self.lead.chars().filter(|c| *c != '\t').find_map(odd_blank) {
            (format!("it has {blank} before it"), format!("indent with plain spaces, and write: {line}"))
        } else if self.lead.chars().all(is_blank) {
            (
                "it is indented four spaces or more beyond the text above".to_owned(),
                format!("indent it as that text, and write: {line}"),
            )
        } else {
            ("a fence must start its own line".to_owned(), after_blank)
        };
        invalid(self.span, format!("Markdown does not read this as a block, because {cause}")).author_hint(hint)
    }
}
