//! Works out what encloses an offset in a chapter: a footnote, a formula, or elements that the author wrote as raw
//! HTML.
//!
//! That decides whether a reader is sure to see a block, and whether an element may be put around a value in prose.

use std::ops::Range;
use std::sync::LazyLock;

use mdbook_markdown::pulldown_cmark::{Event, Tag, TagEnd};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use regex::bytes::Regex;

use super::outline::holding;

/// Matches an HTML comment, declaration, character reference or tag in text that is in lower case. Markup that is never
/// closed matches up to the end of the text.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?sx-u)
          <!-- .*? (?: --> | \z )
        | <!\[cdata\[ .*? \]\]>
        | <[!?] [^>]* >
        | &\#\w+;?
        | < (?<slash>/?) (?<name>[a-z][^\s/>]*) (?: =\s*"[^"]*"? | =\s*'[^']*'? | [^>] )* >?"#;
    Regex::new(pattern).expect("it is valid")
});

/// Matches a start tag that has the attribute `open`.
static OPEN_ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)^(?:"[^"]*"|'[^']*'|[^"'])*\sopen[\s=>]"#).expect("it is valid"));

/// Matches the formulas that MathJax typesets, which are `\\( … \\)`, `\\[ … \\]` and `$$ … $$` within one paragraph.
static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r"(?:[^\n]|\n[^\r\n])*?\n?";
    Regex::new(&format!(r"(?-u)\\\({inside}\\\)|\\\\\[{inside}\\\\\]|\$\${inside}\$\$")).expect("it is valid")
});

/// The HTML elements that have no end tag.
const VOID_ELEMENTS: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
/// The HTML elements whose content a browser reads as plain text, even if it looks like tags.
const RAW_TEXT_ELEMENTS: [&str; 9] =
    ["iframe", "noembed", "noframes", "noscript", "script", "style", "textarea", "title", "xmp"];
/// More elements that can't hold the playground's `<span>`. A browser would drop it, ignore it, or end the author's
/// element at it.
const CLOSED_ELEMENTS: [&str; 4] = ["datalist", "math", "select", "template"];

/// The kind of content that HTML allows at some offset of a chapter.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Html,
    /// Inside `<svg>`, but outside its `<text>`.
    SvgShapes,
    SvgText,
    /// Only text is allowed, as in an attribute, a link's address, an image's description or a `<textarea>`.
    TextOnly,
}

impl Content {
    /// The content that is allowed inside an element called `name`, given that the element itself stands in `self`.
    fn inside(self, name: &str) -> Self {
        match (self, name) {
            _ if RAW_TEXT_ELEMENTS.contains(&name) || CLOSED_ELEMENTS.contains(&name) => Self::TextOnly,
            (Self::Html, "svg") => Self::SvgShapes,
            (Self::SvgShapes, "text") => Self::SvgText,
            (Self::SvgShapes, "foreignobject") => Self::Html,
            _ => self,
        }
    }
}

/// The state of the author's raw HTML at some offset of a chapter.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// The offset of the start tag of the innermost open element, if any element is open.
    element: Option<usize>,
    content: Content,
    /// Whether a `<details>` element that starts closed is among the open elements.
    is_folded: bool,
}

/// The parts of a chapter that can enclose a block or a value. Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Surroundings {
    footnotes: Vec<Range<usize>>,
    formulas: Vec<Range<usize>>,
    /// The ranges of text and of HTML blocks that are copied into the body of the page. Text that becomes an attribute,
    /// such as an image's description, is not among them.
    text: Vec<Range<usize>>,
    /// Each offset at which the nesting changes, with the nesting that holds from there on.
    nestings: Vec<(usize, Nesting)>,
}

impl Surroundings {
    pub(super) fn of(chapter: &str) -> Self {
        let (mut found, mut open_images) = (Self::default(), 0);
        // `html` is a copy of the chapter in which everything but raw HTML is replaced by spaces, so its offsets are
        // the chapter's.
        let mut html = vec![b' '; chapter.len()];
        for (event, range) in new_cmark_parser(chapter, &MarkdownOptions::default()).into_offset_iter() {
            match event {
                Event::Start(Tag::FootnoteDefinition(_)) if holding(&found.footnotes, range.start).is_none() => {
                    found.footnotes.push(range)
                }
                Event::Start(Tag::Image { .. }) => open_images += 1,
                Event::End(TagEnd::Image) => open_images -= 1,
                _ if open_images > 0 => {}
                Event::Text(_) => found.text.push(range),
                Event::Html(_) | Event::InlineHtml(_) => {
                    html[range.clone()].copy_from_slice(&chapter.as_bytes()[range.clone()]);
                    if matches!(event, Event::Html(_)) {
                        found.text.push(range);
                    }
                }
                _ => {}
            }
        }
        html.make_ascii_lowercase();
        found.nestings = nestings(&html);
        found.formulas = FORMULA.find_iter(chapter.as_bytes()).map(|formula| formula.range()).collect();
        found
    }

    fn nesting(&self, at: usize) -> Nesting {
        let begun = self.nestings.partition_point(|(start, _)| *start <= at);
        self.nestings[..begun].last().map_or(Nesting::default(), |(_, nesting)| *nesting)
    }

    /// If this offset is inside an aside, returns the offset at which the aside starts. An aside is a part of the page
    /// that a reader may not see, or may see out of order: a footnote, which mdBook moves to the end, or an element of
    /// the author's, such as `<details>`.
    pub(super) fn aside(&self, at: usize) -> Option<usize> {
        holding(&self.footnotes, at).map(|footnote| footnote.start).max(self.nesting(at).element)
    }

    /// Whether this offset is inside a `<details>` element of the author's that the reader has to open.
    pub(super) fn is_folded(&self, at: usize) -> bool {
        self.nesting(at).is_folded
    }

    /// Whether a style sheet or a script at this offset may have no effect. mdBook drops a footnote that nothing refers
    /// to, and a browser ignores what is in a `<template>`.
    pub(super) fn may_be_dropped(&self, at: usize) -> bool {
        holding(&self.footnotes, at).is_some() || self.nesting(at).content != Content::Html
    }

    /// The kind of content that is allowed around this part of the chapter.
    pub(super) fn content(&self, part: &Range<usize>) -> Content {
        // The part may be empty, or may start with a backslash, which the parser does not report as text. So the part
        // counts as text if it touches any.
        let next_text = self.text.get(self.text.partition_point(|text| text.end < part.start));
        let is_text = next_text.is_some_and(|text| text.start <= part.end);
        if is_text && holding(&self.formulas, part.start).is_none() {
            self.nesting(part.start).content
        } else {
            Content::TextOnly
        }
    }
}

/// Follows the tags of `html`, which must be in lower case, and returns each offset at which the nesting changes. An
/// end tag also closes every element that was opened after its start tag.
fn nestings(html: &[u8]) -> Vec<(usize, Nesting)> {
    let innermost = |open: &[(&str, Nesting)]| open.last().map_or(Nesting::default(), |(_, nesting)| *nesting);
    let (mut nestings, mut open, mut next) = (Vec::new(), Vec::new(), 0);
    while let Some(parts) = MARKUP.captures_at(html, next) {
        let (markup, outer) = (parts.get_match(), innermost(&open));
        nestings.push((markup.start() + 1, Nesting { content: Content::TextOnly, ..outer }));
        next = markup.end();
        if let Some(name) = parts.name("name").and_then(|name| str::from_utf8(name.as_bytes()).ok()) {
            if !parts["slash"].is_empty() {
                let closed = open.iter().rposition(|(opened, _)| *opened == name);
                open.truncate(closed.unwrap_or(open.len()));
            } else if !VOID_ELEMENTS.contains(&name) && !markup.as_bytes().ends_with(b"/>") {
                let is_folded = outer.is_folded || name == "details" && !OPEN_ATTRIBUTE.is_match(markup.as_bytes());
                let content = outer.content.inside(name);
                open.push((name, Nesting { element: Some(markup.start()), content, is_folded }));
                if RAW_TEXT_ELEMENTS.contains(&name) {
                    let text_len = memchr::memmem::find(&html[next..], format!("</{name}").as_bytes());
                    next = text_len.map_or(html.len(), |len| next + len);
                }
            }
        }
        nestings.push((markup.end(), innermost(&open)));
    }
    nestings
}
