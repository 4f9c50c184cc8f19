//! Runs mdBook's own Markdown parser over a chapter, and records where the code and the raw HTML are.

use std::ops::Range;

use mdbook_markdown::pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};

use super::fences::Fence;
use crate::block::Mapped;
use crate::diagnostic::Span;

/// The parts of a chapter that are not ordinary prose. Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Outline {
    /// Every fenced block, whether ours or not.
    pub(super) fences: Vec<Fence>,
    /// Every indented code block, with its text.
    pub(super) indented: Vec<(Span, Mapped)>,
    /// The byte ranges of all code blocks, both fenced and indented.
    pub(super) code_blocks: Vec<Range<usize>>,
    pub(super) code_spans: Vec<Range<usize>>,
    pub(super) html: Vec<Range<usize>>,
    /// The blocks in `html` that run to the end of the chapter, each with the end tag that it lacks.
    pub(super) unclosed_html: Vec<(Range<usize>, &'static str)>,
    /// The parts of `html` that are comments or `<code>`, `<pre>` or `<script>` elements.
    verbatim_html: Vec<Range<usize>>,
}

/// Finds the range that contains the offset `at`. `ranges` must be in order and must not overlap.
pub(super) fn holding(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= at)).filter(|range| range.contains(&at))
}

impl Outline {
    pub(super) fn of(chapter: &str) -> Self {
        let (mut outline, mut open) = (Self::default(), None);
        for (event, range) in new_cmark_parser(chapter, &MarkdownOptions::default()).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    outline.code_blocks.push(range.clone());
                    match kind {
                        CodeBlockKind::Fenced(info) => open = Fence::at(chapter, range.into(), info.into_string()),
                        CodeBlockKind::Indented => outline.indented.push((range.into(), Mapped::default())),
                    }
                }
                Event::Text(text) => {
                    let indented =
                        outline.indented.last_mut().filter(|(span, _)| range.start < span.end).map(|(_, body)| body);
                    if let Some(body) = open.as_mut().map(|fence| &mut fence.body).or(indented) {
                        body.push(&text, range.into());
                    }
                }
                Event::End(TagEnd::CodeBlock) => outline.fences.extend(open.take()),
                Event::Code(_) => outline.code_spans.push(range),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    match missing_end(chapter.get(range.clone()).unwrap_or_default()) {
                        Some(end) if matches!(event, Event::Start(_)) => {
                            outline.unclosed_html.push((range.clone(), end))
                        }
                        _ => outline.verbatim_html.extend(verbatim_parts(chapter, range.clone())),
                    }
                    outline.html.push(range);
                }
                _ => {}
            }
        }
        outline
    }

    /// Whether the text at this offset is code or a comment. A `{{#slicegrow …}}` there is only an example, and is not
    /// evaluated.
    pub(super) fn is_verbatim(&self, at: usize) -> bool {
        [&self.code_blocks, &self.code_spans, &self.verbatim_html].iter().any(|ranges| holding(ranges, at).is_some())
    }
}

/// Returns the end tag that this HTML block lacks, if it is of a kind that a blank line does not end. Such a block
/// swallows the rest of the chapter.
fn missing_end(html: &str) -> Option<&'static str> {
    let html = html.trim_start().to_ascii_lowercase();
    let ends_name = |rest: &str| rest.starts_with(|c: char| c == '>' || c.is_whitespace());
    let is_opened = |end: &&str| match *end {
        "-->" => html.starts_with("<!--"),
        tag => html.strip_prefix(&format!("<{}", &tag[2..tag.len() - 1])).is_some_and(ends_name),
    };
    ["-->", "</pre>", "</script>", "</style>", "</textarea>"]
        .into_iter()
        .find(is_opened)
        .filter(|end| !html.contains(end))
}

/// Finds the comments and the `<code>`, `<pre>` and `<script>` elements in the part `html` of the chapter.
fn verbatim_parts(chapter: &str, html: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut end) = (Vec::new(), html.start);
    for at in chapter.get(html.clone()).unwrap_or_default().match_indices('<').map(|(at, _)| html.start + at) {
        let kinds = [("<!--", "-->"), ("<code", "</code"), ("<pre", "</pre"), ("<script", "</script")];
        if let Some((_, close)) = kinds.iter().find(|(open, _)| at >= end && chapter[at..].starts_with(open)) {
            end = chapter[at..html.end].find(close).map_or(html.end, |len| at + len);
            parts.push(at..end);
        }
    }
    parts
}
