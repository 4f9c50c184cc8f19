//! A chapter in, and the same chapter out with each block replaced by its results.

mod fences;
mod mapped;
mod splice;
mod values;

use mapped::Mapped;
use mdbook_markdown::pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
pub(crate) use splice::process;

use crate::diagnostic::Span;

/// A fenced block, or a `{{#slicegrow …}}` in prose.
pub(crate) struct Block {
    /// What its results replace.
    pub(crate) span: Span,
    /// The opening fence with its info string, or the whole of a value.
    pub(crate) head: Span,
    pub(crate) info: String,
    pub(crate) body: Mapped,
    pub(crate) is_value: bool,
    /// What is missing at its end, if anything is.
    pub(crate) unclosed: Option<&'static str>,
    /// What continues the enclosing lists and quotes on a new line.
    prefix: String,
    /// Whether a value stands in raw HTML, where Markdown's escapes mean nothing.
    in_html: bool,
}

impl Block {
    /// A block that is only an info string. Its spans count from the start of that.
    pub(crate) fn of_info(info: &str) -> Self {
        let (span, body) = (Span::new(0, info.len()), Mapped::default());
        Self {
            span,
            head: span,
            info: info.to_owned(),
            body,
            is_value: false,
            unclosed: None,
            prefix: String::new(),
            in_html: false,
        }
    }
}

/// The chapter's blocks in order, found as mdBook's own parser finds fences.
pub(crate) fn blocks(chapter: &str) -> Vec<Block> {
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
