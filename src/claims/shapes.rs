//! Compares a comment with what was printed, as a reader would: by its numbers, words and brackets.

use super::markers::Marker;
use super::reading::Claim;

/// What a comment may call a figure that the program prints bare.
const LABELS: [&str; 8] = ["len", "cap", "length", "capacity", "长度", "容量", "長度", "and"];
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

fn words<'t>(items: &[Item<'t>]) -> impl Iterator<Item = &'t str> {
    items.iter().filter_map(|item| if let Word(word) = item { Some(*word) } else { None })
}

fn figures<'t>(items: &[Item<'t>]) -> Vec<Item<'t>> {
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

pub(super) fn compare(text: &str, printed: &str, claim: &Claim) -> Likeness {
    let (text, printed) = (text.trim(), printed.trim());
    let quoted = [('"', '"'), ('“', '”')].iter().find_map(|(open, close)| {
        text.strip_prefix(*open)?.strip_suffix(*close).filter(|inside| !inside.contains(*close))
    });
    let text = quoted.unwrap_or(text);
    let (claimed, actual) = (items(text), items(printed));
    let is_marked = quoted.is_some() || claim.marker == Marker::Strong;
    let ends_alike = is_marked
        && actual.len() > claimed.len()
        && printed.ends_with(text)
        && claim.code.contains(printed[..printed.len() - text.len()].trim());
    match claimed[..] {
        _ if text == printed => Likeness::Same,
        [] => Likeness::Unrelated,
        _ if has_own_punctuation(text, printed)
            && (claim.marker != Marker::Strong || text.contains("...") || text.contains('…')) =>
        {
            Likeness::Unrelated
        }
        _ if are_same(&claimed, &actual) || ends_alike => Likeness::Same,
        _ => match by_figures(&claimed, &actual) {
            // The number beside a fixed text tells when it is printed.
            _ if !is_marked && words(&actual).next().is_some() && claim.code.contains(printed) => Likeness::Unrelated,
            Likeness::Unrelated if is_marked && !is_description(&claimed, &actual, quoted.is_some()) => {
                Likeness::Differs
            }
            likeness => likeness,
        },
    }
}

/// The comment may leave out the labels that are printed, or add its own.
fn by_figures(claimed: &[Item<'_>], actual: &[Item<'_>]) -> Likeness {
    let is_known = |word| actual.contains(&Word(word)) || LABELS.contains(&word.trim_end_matches(['为', '為', '是']));
    let (own, real) = (figures(claimed), figures(actual));
    let is_reordered = own.len() < claimed.len()
        && own.iter().all(|figure| real.contains(figure))
        && real.iter().all(|figure| own.contains(figure));
    match () {
        _ if own.is_empty() || !words(claimed).all(is_known) => Likeness::Unrelated,
        _ if are_same(&own, &real) => Likeness::Same,
        _ if are_alike(claimed, actual) || are_alike(&own, &real) && !is_reordered => Likeness::Differs,
        _ => Likeness::Unrelated,
    }
}

/// Whether the words after a marker tell of the output, as in `// Output: the new length`.
fn is_description(claimed: &[Item<'_>], actual: &[Item<'_>], is_quoted: bool) -> bool {
    let foreign = words(claimed).filter(|word| !actual.contains(&Word(word)));
    let foreign: usize = foreign.map(|word| if word.is_ascii() { 1 } else { word.chars().count().div_ceil(2) }).sum();
    let has_script = |word: &str| words(actual).any(|real| real.is_ascii() == word.is_ascii());
    foreign > 0 && !words(claimed).all(has_script) || foreign > 1 && claimed.len() != actual.len() && !is_quoted
}
