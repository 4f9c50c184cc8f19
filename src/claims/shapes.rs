//! Splits a comment or an output into numbers, words and lists, and compares two such texts.
//!
//! Two texts have the same *shape* if they differ only in their figures: `len=2 [1 2]` and `len: 3 [4 5 6]` do.

/// Punctuation that a comment may add to the printed text without changing its meaning.
const NEUTRAL: &str = ",，、:：=\"'“”`[]{}";
/// Brackets that nest deeper than this open no further list, which bounds the recursion of the comparisons.
const DEEPEST: usize = 32;
/// A shorter word that starts with `0x`, such as `0xff`, is not taken for an address.
const SHORTEST_ADDRESS: usize = 7;
/// The most decimals to which a printed fraction is rounded for a comparison.
const MOST_DECIMALS: usize = 20;
/// The most elements of a claimed list whose kinds are compared with those of the real list.
const MOST_COMPARED_ELEMENTS: usize = 64;

/// How a comment compares with a result. The variants are ordered from the worst match to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// The comment does not state this result, and may be prose.
    Unrelated,
    /// The comment states a result, and it is the wrong one.
    Differs,
    /// The comment states this result.
    Same,
}

/// A piece of a comment or of an output. Spaces and punctuation between the pieces are dropped.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Item<'t> {
    Number(&'t str),
    /// Any address. Addresses differ from run to run, so all count as equal.
    Address,
    Bool(bool),
    Word(&'t str),
    /// A list in square brackets or braces.
    List(Vec<Item<'t>>),
}

use Item::{Address, Bool, List, Number, Word};

/// Splits `text` into items. Brackets that are left open are closed at the end.
pub(super) fn items(text: &str) -> Vec<Item<'_>> {
    let (mut open, mut rest, mut follows_word) = (vec![Vec::new()], text, false);
    while let Some(first) = rest.chars().next() {
        let is_negative = first == '-' && !follows_word && rest[1..].starts_with(|c: char| c.is_ascii_digit());
        let is_in_word = first.is_alphanumeric() || first == '_' || is_negative;
        let (piece, after) = rest.split_at(if is_in_word { word_len(rest) } else { first.len_utf8() });
        match first {
            '[' | '{' if open.len() < DEEPEST => open.push(Vec::new()),
            ']' | '}' => close(&mut open),
            _ if is_in_word => open.last_mut().expect("the outermost stays").push(item(piece)),
            _ => {}
        }
        (rest, follows_word) = (after, is_in_word);
    }
    while open.len() > 1 {
        close(&mut open);
    }
    open.remove(0)
}

/// Ends the innermost of the `open` lists, and adds it as an item to the list around it.
fn close(open: &mut Vec<Vec<Item<'_>>>) {
    if open.len() > 1 {
        let group = open.pop().map(List);
        open.last_mut().expect("the outermost stays").extend(group);
    }
}

/// The length in bytes of the word or number that starts `text`. A word ends where ASCII and other scripts meet.
fn word_len(text: &str) -> usize {
    let (is_ascii, is_number) =
        (text.as_bytes()[0].is_ascii(), !text.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    let belongs = |at: usize, c: char| match c {
        '.' | '+' | '-' => {
            is_number
                && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                && (c == '.' || text[..at].ends_with('e'))
        }
        _ => (c.is_alphanumeric() || c == '_') && c.is_ascii() == is_ascii,
    };
    text.char_indices().skip(1).find(|(at, c)| !belongs(*at, *c)).map_or(text.len(), |end| end.0)
}

fn item(word: &str) -> Item<'_> {
    match word {
        "true" | "false" => Bool(word == "true"),
        _ if word.starts_with("0x") && word.len() >= SHORTEST_ADDRESS => Address,
        _ if !word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_ok() => Number(word),
        _ => Word(word),
    }
}

/// Whether `claimed` is the number `actual`. A fraction may be cut short or rounded, as `3.14` is for `3.14159`.
fn is_same_number(claimed: &str, actual: &str) -> bool {
    let decimals = claimed.split_once('.').map(|parts| parts.1.len());
    let rounded = decimals
        .zip(actual.parse::<f64>().ok())
        .map(|(decimals, actual)| format!("{actual:.0$}", decimals.min(MOST_DECIMALS)));
    claimed == actual
        || decimals.is_some() && actual.starts_with(claimed) && !actual.contains('e')
        || rounded.as_deref() == Some(claimed)
}

pub(super) fn are_same(claimed: &[Item<'_>], actual: &[Item<'_>]) -> bool {
    claimed.len() == actual.len()
        && claimed.iter().zip(actual).all(|pair| match pair {
            (Number(claimed), Number(actual)) => is_same_number(claimed, actual),
            (List(claimed), List(actual)) => are_same(claimed, actual),
            (claimed, actual) => claimed == actual,
        })
}

/// Whether two texts have the same shape: the same words, and figures of the same kinds, in the same order.
pub(super) fn are_alike(claimed: &[Item<'_>], actual: &[Item<'_>]) -> bool {
    claimed.len() == actual.len()
        && claimed.iter().zip(actual).all(|pair| match pair {
            // If a whole number was printed, a fraction in the comment is more likely a Go version such as 1.18.
            (Number(claimed), Number(actual)) => !claimed.contains('.') || actual.contains('.'),
            (Bool(_), Bool(_)) => true,
            (List(claimed), List(actual)) => are_lists_alike(claimed, actual),
            (claimed, actual) => claimed == actual,
        })
}

/// Whether the list `claimed` could be a wrong statement of the list `actual`, because it has the same kinds of
/// element.
fn are_lists_alike(claimed: &[Item<'_>], actual: &[Item<'_>]) -> bool {
    let has_counterpart = |own: &Item<'_>| {
        actual.iter().any(|other| match (own, other) {
            (List(own), List(other)) => are_lists_alike(own, other),
            _ => std::mem::discriminant(own) == std::mem::discriminant(other),
        })
    };
    // A list of words that the real list lacks may only name the elements, as `[first last]` does.
    let may_name = |word: &str| claimed.len() != actual.len() || word.chars().count() > 1;
    let is_description = words(claimed).any(may_name) && !words(claimed).any(|word| actual.contains(&Word(word)));
    !is_description
        && (actual.is_empty() || claimed.iter().take(MOST_COMPARED_ELEMENTS).all(has_counterpart))
        && !claimed.contains(&Word("_"))
}

pub(super) fn words<'t>(items: &[Item<'t>]) -> impl Iterator<Item = &'t str> {
    items.iter().filter_map(|item| if let Word(word) = item { Some(*word) } else { None })
}

/// The items that are not words.
pub(super) fn figures<'t>(items: &[Item<'t>]) -> Vec<Item<'t>> {
    items.iter().filter(|item| !matches!(item, Word(_))).cloned().collect()
}

/// Whether `claimed` has punctuation that `actual` lacks, such as the `+` of `1 + 2` or the dots of `1..3`.
pub(super) fn has_own_punctuation(claimed: &str, actual: &str) -> bool {
    let is_foreign =
        |c: char| !c.is_alphanumeric() && !c.is_whitespace() && !NEUTRAL.contains(c) && !actual.contains(c);
    let is_in_number = |at: usize, c: char| match c {
        '-' => !claimed[..at].ends_with(char::is_alphanumeric),
        '.' => claimed[..at].ends_with(|c: char| c.is_ascii_digit()),
        _ => false,
    } && claimed[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    claimed.char_indices().any(|(at, c)| is_foreign(c) && !is_in_number(at, c))
}

pub(super) fn compare_figure(claimed: &Item<'_>, actual: &Item<'_>) -> Likeness {
    let (claimed, actual) = (std::slice::from_ref(claimed), std::slice::from_ref(actual));
    if are_same(claimed, actual) {
        Likeness::Same
    } else if are_alike(claimed, actual) {
        Likeness::Differs
    } else {
        Likeness::Unrelated
    }
}

/// Whether `text` has as many figures as `printed`, and of the same kinds. Words are ignored.
pub(super) fn has_shape_of(text: &str, printed: &str) -> bool {
    let claimed = figures(&items(text));
    !claimed.is_empty() && are_alike(&claimed, &figures(&items(printed)))
}

/// Whether `text` has some of the printed items in their order, or all of them with different brackets.
pub(super) fn is_part_of(text: &str, printed: &str) -> bool {
    let (claimed, actual) = (items(text), items(printed));
    let mut rest = actual.iter();
    let [flat_text, flat_printed] = [text, printed].map(|own| own.replace(['[', ']', '{', '}'], " "));
    !claimed.is_empty()
        && (claimed.iter().all(|item| rest.any(|real| real == item)) || items(&flat_text) == items(&flat_printed))
}
