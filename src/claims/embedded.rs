//! Lengths, capacities and lists that a comment states after other words.
//!
//! ```go
//! head := s[:2]    // the first two: len=2 cap=4
//! s = append(s, 5) // 扩容后，长度为 5，容量为 8
//! s = append(s, 9) // the old capacity of 4 is too small
//! ```
//!
//! The words can change what the figures are about, as `old` does in the last line. Such a comment can still hold, but it
//! is never called false.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Judgement;
use super::appearance::first_list;
use super::claim::Claim;
use super::markers::Marker;
use super::measures::{Kind, after_link, label_at, measures};
use super::remarks::without_full_stop;
use super::variables::list_len;

/// Words that make a whole comment about another case than the one in the code.
const CONDITIONS: [&str; 13] =
    ["if", "when", "unless", "until", "would", "might", "may", "go", "如果", "若", "假", "当", "可能"];
/// Words which suggest that a figure next to them is that of another moment or another slice.
#[rustfmt::skip]
const DOUBTS: [&str; 49] = [
    "old", "before", "was", "were", "had", "previous", "previously", "original", "originally", "not", "no", "than", "exceeds",
    "exceed", "beyond", "since", "because", "each", "inner", "least", "most", "underlying", "backing", "instead", "remove", "by",
    "need", "needs",
    "原", "旧", "舊", "之前", "以前", "容前", "超", "不", "因为", "因為", "由于", "每", "至少", "最", "底层", "底層", "大于", "小于", "所需", "需要", "增加",
];
const CLAUSE_ENDS: [char; 6] = [',', '，', ':', '：', ';', '；'];

/// The part of a comment that states figures.
#[derive(Debug, Clone)]
pub(super) struct Embedded {
    range: Range<usize>,
    /// Whether the words around the part leave no doubt that it is about the statement's slice, as that is now.
    is_sure: bool,
}

/// Finds the figures in `claim`, unless they are all that it has. `variables` are those of the claim's block.
pub(super) fn find(claim: &Claim, variables: &FxHashSet<&str>) -> Option<Embedded> {
    let (text, stated) = (&*claim.text, measures(&claim.text));
    let list = first_list(text).map(|start| start..start + list_len(&text[start..]));
    let parts = || stated.iter().map(|measure| measure.start..measure.digits.end).chain(list.clone());
    let range = parts().map(|part| part.start).min()?..parts().map(|part| part.end).max()?;
    let (before, after) = (text[..range.start].trim_end(), &text[range.end..]);
    let count = |kind| stated.iter().filter(|measure| measure.kind == kind).count();
    let is_introduced = match [count(Kind::Len), count(Kind::Cap)] {
        [1, 1] => true,
        [0, 0] => claim.variable.as_ref().is_some_and(|name| names_last(before, name)) || before.ends_with("now"),
        // A single figure in the middle of a sentence is often about something else, unless it describes what is being made.
        [0 | 1, 0 | 1] => {
            without_full_stop(after).trim_matches([' ', ')', '）']).is_empty() || claim.code.contains("make(")
        }
        _ => false,
    };
    let goes_on =
        after.contains(|c: char| c.is_ascii_digit()) || after.trim_start().starts_with(['*', '+', '-', '/', '→', '倍']);
    let is_sure = is_introduced
        && !goes_on
        && !casts_doubt(before, claim, variables)
        && !has_any(after, &CONDITIONS)
        && !has_any(clauses(after).next().unwrap_or_default(), &DOUBTS);
    (range.len() < text.trim().len()).then_some(Embedded { range, is_sure })
}

/// Whether `before` ends with the variable `name`, and perhaps a link such as `is`.
fn names_last(before: &str, name: &str) -> bool {
    let is_link = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()) && after_link(rest).is_empty();
    let starts_word = |at: usize| !before[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    before.match_indices(name).any(|(at, _)| starts_word(at) && is_link(&before[at + name.len()..]))
}

fn ascii_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether `text` has one of the `words`. Chinese has no spaces, so a Chinese word may be anywhere.
fn has_any(text: &str, words: &[&str]) -> bool {
    let has = |word: &&str| {
        if word.is_ascii() { ascii_words(text).any(|own| own.eq_ignore_ascii_case(word)) } else { text.contains(word) }
    };
    words.iter().any(has)
}

fn clauses(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(CLAUSE_ENDS).filter(|clause| !clause.trim().is_empty())
}

/// Whether the words `before` the figures may make them about something other than the statement's slice.
fn casts_doubt(before: &str, claim: &Claim, variables: &FxHashSet<&str>) -> bool {
    let is_own = |name: &str| match (&claim.variable, &claim.arguments) {
        (Some(variable), _) => variable == name,
        (None, arguments) => {
            arguments.iter().flatten().flat_map(|argument| ascii_words(argument)).any(|own| own == name)
        }
    };
    // In "a slice of", the `a` is no variable.
    let without_articles = format!(" {before} ").replace(" a slice", " ").replace(" a new", " ");
    let last_variable = ascii_words(&without_articles).rfind(|word| variables.contains(word));
    // In `len, cap = 2, 4` the number after `cap` is the length.
    let last_word = before.trim_end_matches([',', '，', '/', '、', ' ']);
    let follows_label =
        last_word.char_indices().any(|(at, _)| label_at(&last_word[at..]).is_some_and(|(_, rest)| rest.is_empty()));
    has_any(before, &CONDITIONS)
        || has_any(clauses(before).next_back().unwrap_or_default(), &DOUBTS)
        || follows_label
        || last_variable.is_some_and(|name| !is_own(name))
}

/// Judges `claim` with `judge`. Its embedded figures decide if the comment as a whole is prose, or if they are surely false.
pub(super) fn judge(claim: &Claim, judge: impl Fn(&Claim) -> Option<Judgement>) -> Option<Judgement> {
    let whole = judge(claim);
    let Some(Embedded { range, is_sure }) = claim.embedded.clone() else { return whole };
    if whole.as_ref().is_some_and(|whole| whole.is_claim && !whole.holds) {
        return whole;
    }
    let part = Claim { text: claim.text[range.clone()].to_owned(), marker: Marker::None, ..claim.clone() };
    let Some(mut judgement) = judge(&part).filter(|judgement| judgement.is_claim) else { return whole };
    judgement.actual = [&claim.text[..range.start], &judgement.actual, &claim.text[range.end..]].concat();
    Some(judgement.excused_if(!is_sure)).filter(|own| own.is_claim).or(whole)
}
