//! Separates the value that a comment states from a remark after it, as in `// prints 6, since it doubled`.

use super::claim::Claim;
use super::descriptions::is_topic;
use super::measures::measure_at;
use super::shapes::{Item, items};

/// Chinese measure words and particles. After a number, one of these makes the number part of a phrase, as in `3 个元素`
/// ("3 elements"), so what follows is not a separate remark.
const MEASURE_WORDS: &str =
    "个個次倍字位号號行种種项項条條步到至和或比是为為表代值的以之元维維进進组組份轮輪层層列与與及加减減乘除";
/// The words that start a remark even without punctuation before them, as in `6 because it doubled`.
const CONJUNCTIONS: [&str; 10] = ["because", "since", "which", "so", "but", "not", "now", "here", "again", "too"];
/// The most sites in one comment at which a remark is tried.
const MOST_REMARKS: usize = 4;

impl Claim {
    /// The readings of the comment: the texts that it may mean as its value. They are the whole text, its first line
    /// with and without a full stop, and each part that comes before a possible remark.
    pub(super) fn readings(&self) -> impl Iterator<Item = &str> {
        let first = self.text.lines().next().unwrap_or_default();
        let ends = outside_brackets(first).filter(move |at| starts_remark(first, *at));
        // `2、` and `2.` are the number of a step, and not a value.
        let values = ends.take(MOST_REMARKS).map(|end| &first[..end]);
        let values = values.filter(|value| !value.trim_end().ends_with(['、', '.', '）']));
        let sentence = Some(without_full_stop(first)).filter(|own| self.is_marked() || own.ends_with([']', '}', '"']));
        let others = [first].into_iter().chain(sentence).filter(|other| *other != self.text);
        // In `2*3 = 6` and `2*3 => 6`, the value comes after the arithmetic.
        let is_arithmetic = |text: &str| text.contains(['+', '-', '*', '/']) && !text.contains(char::is_alphabetic);
        let result =
            first.rsplit_once('=').filter(|(left, _)| is_arithmetic(left) && !left.ends_with(['=', '!', '<', '>']));
        let values = values.chain(result.map(|(_, right)| right.trim_start_matches('>')));
        [&*self.text].into_iter().chain(others).chain(values).filter(|text| !text.trim().is_empty())
    }
}

/// The text without the punctuation that ends a sentence or a clause. An ellipsis stays.
pub(super) fn without_full_stop(text: &str) -> &str {
    text.strip_suffix(['.', '。', '!', '！', ',', '，', ';', '；'])
        .filter(|rest| !rest.ends_with(['.', '。']))
        .unwrap_or(text)
}

/// Whether a value ends at the offset `at` of `text`, and a remark follows it.
fn starts_remark(text: &str, at: usize) -> bool {
    let (value, rest) = text.split_at(at);
    // `6 (3 * 2)` and `6 = 3 * 2` explain a number, but `4 (1.25)` says on which release it is true.
    let is_arithmetic = value.ends_with(|c: char| c.is_ascii_digit())
        && [" (", " = "].iter().any(|start| rest.starts_with(start))
        && !rest.contains("1.");
    if is_arithmetic || value.ends_with('"') && rest.starts_with([';', '!']) {
        return true;
    }
    if value.is_empty() || !starts_prose(rest) {
        return false;
    }
    let Some(Item::Word(last)) = items(value).pop().filter(|_| value.trim_end().ends_with(char::is_alphabetic)) else {
        return true;
    };
    // After a word, the rest may be more of the printed text, as in `hello, world` and `你好世界`.
    let could_be_printed = |word: &str| {
        let is_remark = is_topic(word) || CONJUNCTIONS.contains(&word) || word.ends_with("ed") || word.ends_with("ly");
        !is_remark && (word.is_ascii() || word.chars().count() <= 2)
    };
    let is_one_more_word = rest.trim_start().starts_with([',', '，'])
        && matches!(items(rest)[..], [Item::Word(word)] if could_be_printed(word));
    let is_same_script = !last.is_ascii() && rest.starts_with(char::is_alphabetic);
    last == "nil" || !is_one_more_word && !is_same_script
}

/// Whether `rest`, the text after a value, starts like a remark and not like more of the value.
pub(super) fn starts_prose(rest: &str) -> bool {
    let words = rest.trim_start();
    // In `3, cap=4` the second part is as much a claim as the first.
    if measure_at(words.trim_start_matches([',', ';', '，', '；', ' ']), 0).is_some() {
        return false;
    }
    let is_delimited = words.starts_with([',', ';', '，', '；', '(', '（', '【', '—', '。'])
        || rest.starts_with(" [") && !words.contains(|c: char| c.is_ascii_digit())
        || ["- ", "-- ", "// ", "<-", ". "].iter().any(|dash| words.starts_with(dash));
    let is_chinese = words.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii() && !MEASURE_WORDS.contains(c));
    // `4 since Go 1.25` says when the value is true, and not why, so it must not be read as a claim of `4`.
    let is_clause = rest.starts_with(' ')
        && words.split([' ', ',', '.']).next().is_some_and(|word| CONJUNCTIONS.contains(&word))
        && !words.contains("1.");
    let goes_on = words.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(|c: char| c.is_ascii_digit());
    is_chinese || is_clause || is_delimited && !goes_on && words.contains(char::is_alphabetic)
}

/// The offsets of the characters in `text` that are outside all brackets and quotes.
pub(super) fn outside_brackets(text: &str) -> impl Iterator<Item = usize> {
    let (mut open, mut quote, mut is_escaped) = (0usize, None, false);
    text.char_indices().filter_map(move |(at, c)| {
        let is_outside = open == 0 && quote.is_none();
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some('"' | '\''), '\\') => is_escaped = true,
            (Some(closing), _) => quote = Some(closing).filter(|closing| *closing != c),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '[' | '{' | '(') => open += 1,
            (None, ']' | '}' | ')') => open = open.saturating_sub(1),
            _ => {}
        }
        is_outside.then_some(at)
    })
}
