//! Reads a comment and an output as a reader would, as numbers, words and lists, and tells whether two have one shape.

/// Punctuation that a comment may add to what is printed.
const NEUTRAL: &str = ",，、:：=\"'“”`[]{}";
const DEEPEST: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Unrelated,
    /// The same shape, with other figures.
    Differs,
    Same,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Item<'t> {
    Number(&'t str),
    /// Addresses differ from run to run, so all are alike.
    Address,
    Truth(bool),
    Word(&'t str),
    Group(Vec<Item<'t>>),
}

use Item::{Address, Group, Number, Truth, Word};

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
    (1..open.len()).for_each(|_| close(&mut open));
    open.remove(0)
}

fn close(open: &mut Vec<Vec<Item<'_>>>) {
    if open.len() > 1 {
        let group = open.pop().map(Group);
        open.last_mut().expect("the outermost stays").extend(group);
    }
}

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
        "true" | "false" => Truth(word == "true"),
        _ if word.starts_with("0x") && word.len() > 6 => Address,
        _ if !word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_ok() => Number(word),
        _ => Word(word),
    }
}

/// A comment may stop a fraction short, rounded or not.
fn is_same_number(claimed: &str, actual: &str) -> bool {
    let decimals = claimed.split_once('.').map(|parts| parts.1.len());
    let rounded =
        decimals.zip(actual.parse::<f64>().ok()).map(|(decimals, actual)| format!("{actual:.0$}", decimals.min(20)));
    claimed == actual
        || decimals.is_some() && actual.starts_with(claimed) && !actual.contains('e')
        || rounded.as_deref() == Some(claimed)
}

pub(super) fn are_same(claimed: &[Item<'_>], actual: &[Item<'_>]) -> bool {
    claimed.len() == actual.len()
        && claimed.iter().zip(actual).all(|pair| match pair {
            (Number(claimed), Number(actual)) => is_same_number(claimed, actual),
            (Group(claimed), Group(actual)) => are_same(claimed, actual),
            (claimed, actual) => claimed == actual,
        })
}

/// Whether they differ at most in their figures, and in what their lists hold.
pub(super) fn are_alike(claimed: &[Item<'_>], actual: &[Item<'_>]) -> bool {
    claimed.len() == actual.len()
        && claimed.iter().zip(actual).all(|pair| match pair {
            // A fraction beside a whole number is more likely a version.
            (Number(claimed), Number(actual)) => !claimed.contains('.') || actual.contains('.'),
            (Truth(_), Truth(_)) => true,
            (Group(claimed), Group(actual)) => are_lists_alike(claimed, actual),
            (claimed, actual) => claimed == actual,
        })
}

fn are_lists_alike(claimed: &[Item<'_>], actual: &[Item<'_>]) -> bool {
    let has_kin = |own: &Item<'_>| {
        actual.iter().any(|other| match (own, other) {
            (Group(own), Group(other)) => are_lists_alike(own, other),
            _ => std::mem::discriminant(own) == std::mem::discriminant(other),
        })
    };
    // Unless it has a word of the real list, it may name the list's parts, as `[first last]` does.
    let may_name = |word: &str| claimed.len() != actual.len() || word.chars().count() > 1;
    let is_description = words(claimed).any(may_name) && !words(claimed).any(|word| actual.contains(&Word(word)));
    !is_description && (actual.is_empty() || claimed.iter().take(64).all(has_kin)) && !claimed.contains(&Word("_"))
}

pub(super) fn words<'t>(items: &[Item<'t>]) -> impl Iterator<Item = &'t str> {
    items.iter().filter_map(|item| if let Word(word) = item { Some(*word) } else { None })
}

pub(super) fn figures<'t>(items: &[Item<'t>]) -> Vec<Item<'t>> {
    items.iter().filter(|item| !matches!(item, Word(_))).cloned().collect()
}

/// Whether `claimed` has punctuation that `actual` lacks, as arithmetic, a range or an ellipsis has.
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
    match () {
        _ if are_same(claimed, actual) => Likeness::Same,
        _ if are_alike(claimed, actual) => Likeness::Differs,
        _ => Likeness::Unrelated,
    }
}

/// Whether the figures of `text` are as many as those printed, and of the same kinds.
pub(super) fn has_shape_of(text: &str, printed: &str) -> bool {
    let claimed = figures(&items(text));
    !claimed.is_empty() && are_alike(&claimed, &figures(&items(printed)))
}

/// Whether `text` is some of the printed items in their order, or all of them with other brackets.
pub(super) fn is_part_of(text: &str, printed: &str) -> bool {
    let (claimed, actual) = (items(text), items(printed));
    let mut rest = actual.iter();
    let [flat_text, flat_printed] = [text, printed].map(|own| own.replace(['[', ']', '{', '}'], " "));
    !claimed.is_empty()
        && (claimed.iter().all(|item| rest.any(|real| real == item)) || items(&flat_text) == items(&flat_printed))
}
