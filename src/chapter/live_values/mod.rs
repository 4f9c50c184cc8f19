//! Puts an element around each value in prose that follows a reader's edits, so that the page's script can find it.
//!
//! The element must change nothing else on the page, and Markdown makes that hard: a tag can stop `**` from opening
//! bold text, turn a quotation mark round, or break a link. So the chapter is first written with plain values, as it is
//! without the playground. A value then gets its element only if the parser reads the chapter as it did before.

use std::ops::Range;
use std::sync::LazyLock;

use mdbook_markdown::pulldown_cmark::html::push_html;
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use regex::Regex;

use super::surroundings::{Content, Surroundings};
use crate::playground::Playable;

/// Each trial parses the whole chapter, so their number is limited. Values that are still undecided after this many
/// trials get no element.
const MAX_TRIALS: usize = 200;

/// An empty comment, which shows nothing but counts as punctuation to Markdown.
///
/// Whether `**` or `~~` opens or closes emphasis depends on the characters on its two sides. It can do both between two
/// letters, and also between two punctuation marks, but not between one of each. So `是**4**个` has to become `是<!--
/// -->**<span>4</span>**<!-- -->个`.
const SPACER: &str = "<!-- -->";

/// Matches all the markup that this file adds to a chapter. It also matches the author's own `<span>` tags, which is
/// harmless because they are removed from both of the readings that are compared.
static ADDITIONS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r#"</?t?span( class="sg-value"[^>]*)?>|{SPACER}"#)).expect("it is valid"));

/// A value in prose that a reader's edit of a block can change.
pub(super) struct LiveValue {
    /// The value's index among the chapter's blocks.
    pub(super) index: usize,
    /// The byte range of the value's text in the chapter, after the results were spliced in.
    pub(super) range: Range<usize>,
}

/// The pieces of markup to insert for one value, each with its offset in the chapter.
type Insertions = Vec<(usize, String)>;

/// Returns the chapter with an element around each value that can safely have one. `values` must be in the order of the
/// chapter.
pub(super) fn with_elements(chapter: String, values: &[LiveValue]) -> String {
    if values.is_empty() {
        return chapter;
    }
    let surroundings = Surroundings::of(&chapter);
    let candidates: Vec<_> = values.iter().filter_map(|value| insertions(&chapter, &surroundings, value)).collect();
    let expected = reading(&chapter);
    // Nearly always, inserting all the elements at once leaves the page unchanged. If a group of elements does change
    // it, each half of the group is tried separately.
    let (mut accepted, mut waiting) = (Vec::new(), vec![&candidates[..]]);
    for _ in 0..MAX_TRIALS {
        let Some(group) = waiting.pop() else { break };
        if reading(&inserted(&chapter, accepted.iter().copied().chain(group))) == expected {
            accepted.extend(group);
        } else if group.len() > 1 {
            let (first, second) = group.split_at(group.len() / 2);
            waiting.extend([second, first]);
        }
    }
    inserted(&chapter, accepted)
}

/// The markup that puts an element around `value`. Returns `None` where no element can stand, as in an attribute.
fn insertions(chapter: &str, surroundings: &Surroundings, value: &LiveValue) -> Option<Insertions> {
    let element = match surroundings.content(&value.range) {
        Content::Html => "span",
        Content::SvgText => "tspan",
        Content::SvgShapes | Content::TextOnly => return None,
    };
    let Range { start, end } = value.range;
    let [start_tag, end_tag] = Playable::value_tags(value.index, element);
    let mut insertions = vec![(start, start_tag), (end, end_tag)];
    let text = &chapter[start..end];
    if text.starts_with(char::is_alphanumeric) {
        insertions
            .extend(delimiters_before_letter(chapter[..start].chars().rev()).map(|len| (start - len, SPACER.into())));
    }
    if text.ends_with(char::is_alphanumeric) {
        insertions.extend(delimiters_before_letter(chapter[end..].chars()).map(|len| (end + len, SPACER.into())));
    }
    Some(insertions)
}

/// `outwards` yields the characters next to a value, going away from it. If they are a run of `*` or `~` followed by a
/// letter, returns the length of that run.
fn delimiters_before_letter(mut outwards: impl Iterator<Item = char>) -> Option<usize> {
    let delimiter = outwards.next().filter(|c| matches!(c, '*' | '~'))?;
    let (more, beyond) = outwards.enumerate().find(|(_, c)| *c != delimiter)?;
    beyond.is_alphanumeric().then_some(1 + more)
}

fn inserted<'a>(chapter: &str, values: impl IntoIterator<Item = &'a Insertions>) -> String {
    let mut pieces: Vec<_> = values.into_iter().flatten().collect();
    pieces.sort_by_key(|(at, _)| *at);
    let (mut text, mut copied) = (String::new(), 0);
    for (at, piece) in pieces {
        text.extend([&chapter[copied..*at], piece]);
        copied = *at;
    }
    text + &chapter[copied..]
}

/// Renders the chapter as HTML, and removes the markup that this file adds.
fn reading(chapter: &str) -> String {
    let mut html = String::new();
    push_html(&mut html, new_cmark_parser(chapter, &MarkdownOptions::default()));
    ADDITIONS.replace_all(&html, "").into_owned()
}

#[cfg(test)]
mod tests;
