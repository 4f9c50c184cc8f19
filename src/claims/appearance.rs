//! Tells from a comment's text alone whether a reader would take it for a result.
//!
//! This decides nothing about a build. It lets `audit` list the comments that look like results and were not checked.

use super::claim::Claim;
use super::descriptions::{is_prose_word, is_value_word};
use super::failures::Rejection;
use super::markers::Marker;
use super::measures::{after_link, measures};
use super::remarks::starts_prose;
use super::shapes::{Item, figures, has_own_punctuation, items, words};
use super::variables::list_len;

/// Beside a print, a comment of at most this many words may be the printed text.
const MOST_PRINTED_WORDS: usize = 2;
/// At most this many brackets of one comment are looked at, since each takes a pass over the comment.
const MOST_BRACKETS: usize = 16;

/// Whether `text` has nothing but numbers, booleans and lists, such as `[1 2] 2 4`.
pub(super) fn is_only_values(text: &str) -> bool {
    let items = items(text);
    !figures(&items).is_empty() && words(&items).all(is_value_word) && !has_own_punctuation(text, "<>&")
}

/// The offset of the first list in `text` that is neither an index nor a type, as the brackets of `s[1]` and `[3]int` are.
pub(super) fn first_list(text: &str) -> Option<usize> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_])*".contains(c);
    let stands_alone = |at: &usize| {
        let end = at + list_len(&text[*at..]);
        end > *at
            && !text[..*at].ends_with(is_in_name)
            && !text[end..].starts_with(|c| c == '[' || is_in_name(c) && c != ')')
    };
    text.match_indices('[').map(|(at, _)| at).take(MOST_BRACKETS).find(stands_alone)
}

/// Whether `text` starts with a value, and has at most a remark after it.
fn starts_with_value(text: &str) -> bool {
    let is_ended_by = |rest: &str| rest.trim_matches([' ', '.', '。']).is_empty() || starts_prose(rest);
    let is_in_number = |c: char| c.is_ascii_alphanumeric() || "-+._".contains(c);
    let (first, rest) = text.split_at(text.find(|c| !is_in_number(c)).unwrap_or(text.len()));
    match items(first)[..] {
        _ if is_only_values(text) => true,
        _ if text.starts_with(['"', '“', '\'', '{'])
            || ["<nil>", "map[", "&{", "&["].iter().any(|own| text.starts_with(own)) =>
        {
            true
        }
        _ if text.starts_with('[') => first_list(text) == Some(0) || text.ends_with('}'),
        // `2.` and `2、` are the number of a step.
        [Item::Number(_)] => !first.ends_with('.') && !rest.starts_with(['、', ')', '）']) && is_ended_by(rest),
        [Item::Bool(_) | Item::Address | Item::Word("nil")] => is_ended_by(rest),
        [Item::Word(word)] => ["0x", "0b", "0o"].iter().any(|base| word.starts_with(base)) && is_ended_by(rest),
        _ => false,
    }
}

/// Whether `text` starts like `x = 5`, `p.n is 5` or `s 为 [1]`.
fn names_value(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.*[]()".contains(c));
    let value = after_link(rest);
    let first = value.split([',', '，', ';', ' ']).next().unwrap_or_default();
    rest.len() < text.len()
        && value.len() < rest.trim_start().len()
        && (starts_with_value(value) || starts_with_value(first))
}

/// `is_beside_statement` says that the comment follows a statement, on the same line or on the next.
pub(super) fn looks_like_result(claim: &Claim, is_beside_statement: bool) -> bool {
    let (text, items) = (claim.text.trim(), items(&claim.text));
    let has_figure = !figures(&items).is_empty();
    let is_trailing = is_beside_statement && !claim.is_on_own_line;
    let is_beside_print = is_trailing && claim.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty());
    let may_be_printed_words = (1..=MOST_PRINTED_WORDS).contains(&items.len())
        && words(&items).all(|word| word.is_ascii() && !is_prose_word(word));
    match claim.marker {
        // Such a comment is judged before the program runs.
        Marker::None if Rejection::stated_by(text).is_some() => false,
        Marker::Strong => !text.is_empty(),
        Marker::Verb | Marker::Weak if starts_with_value(text) => true,
        // `prints the first 2 elements` describes the output.
        Marker::Verb | Marker::Weak if first_list(text).is_none() && measures(text).is_empty() => false,
        _ if claim.is_callout && claim.arguments.is_none() && claim.variable.is_none() => false,
        _ if is_beside_print && has_figure || is_trailing && claim.arguments.is_some() && may_be_printed_words => true,
        _ if is_trailing && (names_value(text) || first_list(text).is_some() || !measures(text).is_empty()) => true,
        // Above code, a comment with words in it usually describes that code.
        _ if claim.is_above_code => is_only_values(text),
        _ => starts_with_value(text) || is_beside_statement && (names_value(text) || !measures(text).is_empty()),
    }
}
