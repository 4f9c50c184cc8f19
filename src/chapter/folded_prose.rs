//! Keeps the author's words in the answer to a quiz out of mdBook's search index. An *answer* is a `<details>` element that
//! starts closed and has a block's results in it.
//!
//! mdBook indexes all text but no attributes. So the words go into attributes, as the text of a folded figure does, and
//! `render/figures.js` moves them back:
//!
//! ```text
//! It *doubles*.
//! <span data-folded="It"></span> *<span data-folded="doubles"></span>*.
//! ```

use std::ops::Range;
use std::sync::LazyLock;

use mdbook_markdown::pulldown_cmark::html::push_html;
use mdbook_markdown::pulldown_cmark::{Event, LinkType, Tag};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use regex::Regex;

use super::surroundings::{Content, Surroundings};

/// Each answer is checked by parsing the whole chapter, so only this many are changed.
const MOST_ANSWERS: usize = 200;

/// Text that starts the markup of other preprocessors, which may run later and must find it as the author wrote it.
const FOREIGN_MARKUP: [&str; 3] = ["$", "{{", "[!"];

/// Matches words, with the spaces and the plain punctuation between them.
static WORDS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{L}\p{N}](?:[,.:;_-]? ?[\p{L}\p{N}\p{M}])*").expect("it is valid"));

static FOLDED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<span data-folded="([^"]*)"></span>"#).expect("it is valid"));

/// The content of one `<details>` element that starts closed. The ranges are in the chapter.
#[derive(Default)]
struct Fold {
    has_results: bool,
    prose: Vec<Range<usize>>,
    /// The range of each code span, and the code in it.
    code: Vec<(Range<usize>, String)>,
}

/// Returns the `chapter`, whose results are spliced in already, with the words of its answers in attributes.
pub(super) fn unindexed(mut chapter: String) -> String {
    if !FOLDED.is_match(&chapter) {
        return chapter;
    }
    let expected = reading(&chapter);
    let answers = folds(&chapter).into_iter().filter(|fold| fold.has_results).take(MOST_ANSWERS);
    // Going backwards keeps the offsets of the remaining answers valid.
    for answer in Vec::from_iter(answers).into_iter().rev() {
        let changed = answer.hidden_in(&chapter);
        // A tag beside `*` or a quotation mark can change how Markdown reads it. Such an answer stays as it is.
        if reading(&changed) == expected {
            chapter = changed;
        }
    }
    chapter
}

fn folds(chapter: &str) -> Vec<Fold> {
    let surroundings = Surroundings::of(chapter);
    let (mut folds, mut fold, mut kept_until) = (Vec::new(), Fold::default(), 0);
    for (event, range) in new_cmark_parser(chapter, &MarkdownOptions::default()).into_offset_iter() {
        match event {
            Event::Start(tag) if needs_its_text(&tag) => kept_until = kept_until.max(range.end),
            Event::Start(_) | Event::End(_) => {}
            _ if !surroundings.is_folded(range.start) => folds.push(std::mem::take(&mut fold)),
            Event::Html(html) => fold.has_results |= FOLDED.is_match(&html),
            _ if range.start < kept_until => {}
            Event::Code(code) => fold.code.push((range, code.into_string())),
            // A character reference such as `&amp;` has letters that are not text.
            Event::Text(text) if *text == chapter[range.clone()] && surroundings.content(&range) == Content::Html => {
                match fold.prose.last_mut() {
                    Some(last) if last.end == range.start => last.end = range.end,
                    _ => fold.prose.push(range),
                }
            }
            _ => {}
        }
    }
    folds.push(fold);
    folds
}

/// Whether the text inside the tag is more than something to read, such as the source of a heading's id or a link's address.
fn needs_its_text(tag: &Tag<'_>) -> bool {
    match tag {
        Tag::Link { link_type, .. } => !matches!(link_type, LinkType::Inline | LinkType::Reference),
        _ => matches!(tag, Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Image { .. }),
    }
}

impl Fold {
    /// The `chapter` with this fold's words in attributes.
    fn hidden_in(&self, chapter: &str) -> String {
        let mut changed = chapter.to_owned();
        if self.prose.iter().any(|range| FOREIGN_MARKUP.iter().any(|start| chapter[range.clone()].contains(start))) {
            return changed;
        }
        let hidden = |text: &str| maud::html! { span data-folded=(text) {} }.into_string();
        let code = self.code.iter().map(|(range, code)| (range.clone(), format!("<code>{}</code>", hidden(code))));
        let mut replacements = Vec::from_iter(code);
        for range in &self.prose {
            for words in WORDS.find_iter(&chapter[range.clone()]) {
                let (start, mut end) = (range.start + words.start(), range.start + words.end());
                // Without a letter before it, an apostrophe would be taken for an opening quotation mark.
                if chapter[end..].starts_with('\'') {
                    end -= words.as_str().chars().next_back().map_or(0, char::len_utf8);
                }
                replacements.push((start..end, hidden(&chapter[start..end])));
            }
        }
        replacements.sort_by_key(|(range, _)| range.start);
        for (range, replacement) in replacements.into_iter().rev() {
            changed.replace_range(range, &replacement);
        }
        changed
    }
}

/// Renders the chapter as HTML, with the folded text back in its place.
fn reading(chapter: &str) -> String {
    let mut html = String::new();
    push_html(&mut html, new_cmark_parser(chapter, &MarkdownOptions::default()));
    FOLDED.replace_all(&html, "$1").replace("&quot;", "\"")
}
