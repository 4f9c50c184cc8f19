//! A chapter in, and the same chapter out with each block replaced by its results.

mod fences;
mod splice;
mod values;

use mdbook_markdown::pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
pub(crate) use splice::process;

use crate::block::Block;
use crate::diagnostic::Span;

/// A block, and how it sits in its chapter.
pub(crate) struct Found {
    pub(crate) block: Block,
    /// What its results replace.
    pub(crate) span: Span,
    /// What continues the enclosing lists and quotes on a new line.
    prefix: String,
    /// Whether a value stands in raw HTML, where Markdown's escapes mean nothing.
    in_html: bool,
}

/// The chapter's blocks in order, found as mdBook's own parser finds fences.
pub(crate) fn blocks(chapter: &str) -> Vec<Found> {
    if !chapter.as_bytes().windows(9).any(|word| word[0] | 0x20 == b's' && word.eq_ignore_ascii_case(b"slicegrow")) {
        return Vec::new();
    }
    let parsed = fences::with_boms_aside(chapter);
    let (mut blocks, mut code, mut html) = (Vec::new(), Vec::new(), Vec::new());
    let mut open: Option<fences::Open> = None;
    for (event, range) in new_cmark_parser(&parsed, &MarkdownOptions::default()).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                code.push(range.clone());
                open =
                    matches!(kind, CodeBlockKind::Fenced(_)).then(|| fences::Open::at(chapter, range.into())).flatten();
            }
            Event::Text(text) => open.iter_mut().for_each(|open| open.add(chapter, &text, range.clone().into())),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take().map(|open| open.close(chapter))),
            Event::Code(_) => code.push(range),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => html.push(range),
            _ => {}
        }
    }
    blocks.extend(values::find(chapter, &code, &html));
    blocks.sort_by_key(|block| block.span.start);
    blocks
}
