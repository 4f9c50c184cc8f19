//! Decides whether a comment states what a statement gave, states something else, or is prose.

use super::descriptions::{describes_output, is_value_word, may_describe};
use super::markers::Marker;
use super::reading::Claim;
use super::remarks::without_full_stop;
use super::shapes::Item::{self, Group, Word};
use super::shapes::{Likeness, are_alike, are_same, compare_figure, figures, has_own_punctuation, items, words};

/// What a comment may call a figure that the program prints bare.
const LABELS: [&str; 8] = ["len", "cap", "length", "capacity", "长度", "容量", "長度", "and"];

/// What is between a pair of these marks, if they enclose all of `text`.
fn enclosed<'t>(text: &'t str, marks: &[(char, char)]) -> Option<&'t str> {
    let inside = |(open, close): &(char, char)| {
        text.strip_prefix(*open)?.strip_suffix(*close).filter(|own| !own.contains(*close))
    };
    marks.iter().find_map(inside)
}

/// The elements of a Go literal such as `[]int{1, 2}`, with their braces.
fn literal_elements(text: &str) -> Option<&str> {
    let (ty, elements) = text.split_at(text.find('{')?);
    let is_list_type = ty.starts_with('[') && ty.ends_with(char::is_alphanumeric) && !ty.contains(' ');
    (is_list_type && elements.ends_with('}')).then_some(elements)
}

/// A reading of a comment, without what only presents its value: quotes, backticks, and the type of a literal.
struct Said<'t> {
    text: &'t str,
    items: Vec<Item<'t>>,
    is_quoted: bool,
    /// Whether the whole comment is one or more values, with no other words.
    is_only_values: bool,
}

impl<'t> Said<'t> {
    fn of(reading: &'t str, printed: &str, claim: &Claim) -> Self {
        let text = enclosed(reading, &[('`', '`')]).unwrap_or(reading);
        let quoted = enclosed(text, &[('"', '"'), ('“', '”'), ('「', '」')]).map(|text| text.trim_end_matches("\\n"));
        let elements = literal_elements(text).filter(|_| literal_elements(printed).is_none());
        let text = quoted.or(elements).unwrap_or(text);
        let items = items(text);
        let is_only_values = reading == without_full_stop(claim.text.trim()) && words(&items).all(is_value_word);
        Self { text, items, is_quoted: quoted.is_some(), is_only_values }
    }

    /// Whether it is a claim even if the output has another shape.
    fn is_explicit(&self, actual: &[Item<'_>], claim: &Claim) -> bool {
        // Beside a slice, `<nil>` may say that the slice is nil.
        let is_printed_nil = self.text == "<nil>" && !matches!(actual, [Group(_)]);
        let is_data = claim.is_in_data && self.items.len() == actual.len() && words(actual).next().is_some();
        match claim.marker {
            Marker::Strong => true,
            Marker::Verb if self.is_only_values || is_data => true,
            _ => self.is_quoted || is_printed_nil,
        }
    }

    /// Whether the words of an explicit claim describe the output after all.
    fn is_description(&self, actual: &[Item<'_>], claim: &Claim) -> bool {
        match claim.marker {
            _ if claim.variable.is_some() => may_describe(&self.items, actual, self.is_quoted),
            Marker::None | Marker::Weak => may_describe(&self.items, actual, self.is_quoted),
            Marker::Verb => false,
            Marker::Strong if self.is_quoted || claim.is_in_data => false,
            Marker::Strong => describes_output(self.text, &self.items, actual, &claim.code),
        }
    }
}

/// Compares a reading of `claim` with what a statement printed or assigned.
pub(super) fn compare(reading: &str, printed: &str, claim: &Claim) -> Likeness {
    let (reading, printed) = (reading.trim(), printed.trim());
    let (said, actual) = (Said::of(reading, printed, claim), items(printed));
    let has_thousands_separators =
        printed.len() > 3 && printed.parse::<i64>().is_ok() && reading.replace(',', "") == printed;
    if reading == printed || said.text.trim() == printed || has_thousands_separators {
        return Likeness::Same;
    }
    if let Some(likeness) = by_punctuation(&said, printed, claim) {
        return likeness;
    }
    let (is_explicit, prints_words) = (said.is_explicit(&actual, claim), words(&actual).next().is_some());
    // `fmt.Println("sum:", n) // Output: 6` leaves out the fixed text.
    let is_fixed_text = |start: &str| claim.code.contains(start) && start.parse::<f64>().is_err();
    let omits_label =
        actual.len() > said.items.len() && printed.strip_suffix(said.text).map(str::trim).is_some_and(is_fixed_text);
    if are_same(&said.items, &actual) || is_explicit && omits_label {
        return Likeness::Same;
    }
    // The number beside a fixed text tells when it is printed.
    if !is_explicit && prints_words && claim.code.contains(printed) {
        return Likeness::Unrelated;
    }
    let likeness = by_labels(&said.items, &actual).or_else(|| by_arguments(&said.items, &actual, claim));
    match likeness.unwrap_or_else(|| by_figures(&said.items, &actual)) {
        Likeness::Unrelated if is_explicit => {
            // The words only say what the figures are, as in `Output: 3 elements`.
            let only_adds_words = !said.is_quoted && !actual.is_empty() && are_same(&figures(&said.items), &actual);
            match () {
                _ if only_adds_words && !words(&said.items).any(is_value_word) => Likeness::Same,
                _ if said.is_description(&actual, claim) => Likeness::Unrelated,
                _ => Likeness::Differs,
            }
        }
        likeness => likeness,
    }
}

/// The verdict, if punctuation alone settles it. Arithmetic, a range or an ellipsis makes prose of a comment.
fn by_punctuation(said: &Said<'_>, printed: &str, claim: &Claim) -> Option<Likeness> {
    let is_marked_quote = said.is_quoted && claim.is_marked();
    let is_literal = claim.marker == Marker::Strong || is_marked_quote || said.text == "<nil>";
    let has_ellipsis = ["...", "…"].iter().any(|dots| said.text.contains(dots) && !printed.contains(dots));
    let has_own = has_own_punctuation(said.text, printed);
    if has_ellipsis || has_own && !is_literal {
        Some(Likeness::Unrelated)
    } else if said.items.is_empty() {
        // `Output: ?` leaves the answer open, and `Output: ""` does not.
        Some(if is_marked_quote { Likeness::Differs } else { Likeness::Unrelated })
    } else {
        // `Output: a+b` is not `a-b`.
        let replaces_some = has_own && has_own_punctuation(printed, said.text) && !printed.contains("<nil>");
        (replaces_some && items(printed) == said.items).then_some(Likeness::Differs)
    }
}

/// Each figure that follows a word, with that word.
fn labelled<'i, 't>(items: &'i [Item<'t>]) -> Vec<(&'t str, &'i Item<'t>)> {
    let pair = |pair: &'i [Item<'t>]| match pair {
        [_, Word(_)] => None,
        [Word(label), figure] => Some((*label, figure)),
        _ => None,
    };
    items.windows(2).filter_map(pair).collect()
}

/// For a comment such as `b=2 a=1`, which is nothing but figures with labels that the output has, each once.
fn by_labels(claimed: &[Item<'_>], actual: &[Item<'_>]) -> Option<Likeness> {
    let (own, real) = (labelled(claimed), labelled(actual));
    let compare = |(label, figure): &(&str, &Item<'_>)| {
        let mut namesakes = real.iter().filter(|(other, _)| other == label);
        namesakes.next().filter(|_| namesakes.next().is_none()).map(|(_, real)| compare_figure(figure, real))
    };
    let each: Option<Vec<_>> = own.iter().map(compare).collect();
    each?.into_iter().min().filter(|_| 2 * own.len() == claimed.len() && own.len() <= real.len())
}

/// For a comment such as `s = [1 2]`, which labels figures with the names of the arguments that printed them.
fn by_arguments(claimed: &[Item<'_>], actual: &[Item<'_>], claim: &Claim) -> Option<Likeness> {
    let printed = figures(actual);
    let arguments = claim.arguments.as_ref().filter(|arguments| arguments.len() == printed.len())?;
    let named: Vec<_> = arguments.iter().zip(printed).flat_map(|(name, figure)| [Word(name), figure]).collect();
    let is_link = |item: &&Item<'_>| matches!(item, Word("is" | "now" | "and" | "为" | "為" | "是"));
    by_labels(&Vec::from_iter(claimed.iter().filter(|item| !is_link(item)).cloned()), &named)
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
