//! What mdBook's own parser makes of a chapter.

use std::ops::Range;

use mdbook_markdown::pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};

use super::fences::Fence;
use crate::block::Mapped;
use crate::diagnostic::Span;

/// Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Outline {
    /// Every fenced block, whether ours or not.
    pub(super) fences: Vec<Fence>,
    pub(super) indented: Vec<(Span, Mapped)>,
    /// Fenced and indented blocks.
    pub(super) code_blocks: Vec<Range<usize>>,
    pub(super) code_spans: Vec<Range<usize>>,
    pub(super) html: Vec<Range<usize>>,
    /// The blocks in `html` that run on for lack of this end.
    pub(super) unclosed_html: Vec<(Range<usize>, &'static str)>,
    /// The comments and code elements in `html`.
    literal_html: Vec<Range<usize>>,
}

/// The one of some ordered `ranges` that holds `at`.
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
                    open.as_mut()
                        .map(|fence| &mut fence.body)
                        .or(indented)
                        .into_iter()
                        .for_each(|body| body.push(&text, range.clone().into()));
                }
                Event::End(TagEnd::CodeBlock) => outline.fences.extend(open.take()),
                Event::Code(_) => outline.code_spans.push(range),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    match missing_end(chapter.get(range.clone()).unwrap_or_default()) {
                        Some(end) if matches!(event, Event::Start(_)) => {
                            outline.unclosed_html.push((range.clone(), end))
                        }
                        _ => outline.literal_html.extend(literal_parts(chapter, range.clone())),
                    }
                    outline.html.push(range);
                }
                _ => {}
            }
        }
        outline
    }

    /// Whether the text at this offset is shown as typed, or commented out.
    pub(super) fn is_literal(&self, at: usize) -> bool {
        [&self.code_blocks, &self.code_spans, &self.literal_html].iter().any(|ranges| holding(ranges, at).is_some())
    }
}

/// A blank line does not end these kinds of HTML block, so one that lacks its end takes the rest of the chapter.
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

fn literal_parts(chapter: &str, html: Range<usize>) -> Vec<Range<usize>> {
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
