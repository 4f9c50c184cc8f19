//! Compares the text of a comment with a result, and decides whether the comment states that result, states another
//! one, or is prose.

use super::claim::Claim;
use super::descriptions::{describes_output, is_value_word, may_describe};
use super::markers::Marker;
use super::remarks::without_full_stop;
use super::shapes::Item::{self, List, Word};
use super::shapes::{Likeness, are_alike, are_same, compare_figure, figures, has_own_punctuation, items, words};

/// The words that a comment may add to figures that the program prints without labels, as in `len 2 and cap 4`.
const LABELS: [&str; 8] = ["len", "cap", "length", "capacity", "长度", "容量", "長度", "and"];

/// The text between a pair of `marks`, such as quotes, if they enclose all of `text`.
fn enclosed<'t>(text: &'t str, marks: &[(char, char)]) -> Option<&'t str> {
    let inside = |(open, close): &(char, char)| {
        text.strip_prefix(*open)?.strip_suffix(*close).filter(|own| !own.contains(*close))
    };
    marks.iter().find_map(inside)
}

/// If `text` is a composite literal for a slice or an array, its braces and elements: `{1, 2}` for `[]int{1, 2}`.
fn literal_elements(text: &str) -> Option<&str> {
    let (ty, elements) = text.split_at(text.find('{')?);
    let is_list_type = ty.starts_with('[') && ty.ends_with(char::is_alphanumeric) && !ty.contains(' ');
    (is_list_type && elements.ends_with('}')).then_some(elements)
}

/// The value that a comment states, without quotes or backticks around it, and without a composite literal's type.
struct StatedValue<'t> {
    text: &'t str,
    items: Vec<Item<'t>>,
    is_quoted: bool,
    /// Whether the whole comment is one or more values, with no other words.
    is_only_values: bool,
}

impl<'t> StatedValue<'t> {
    fn of(reading: &'t str, printed: &str, claim: &Claim) -> Self {
        let text = enclosed(reading, &[('`', '`')]).unwrap_or(reading);
        let quoted = enclosed(text, &[('"', '"'), ('“', '”'), ('「', '」')]).map(|text| text.trim_end_matches("\\n"));
        let elements = literal_elements(text).filter(|_| literal_elements(printed).is_none());
        let text = quoted.or(elements).unwrap_or(text);
        let items = items(text);
        let is_only_values = reading == without_full_stop(claim.text.trim()) && words(&items).all(is_value_word);
        Self { text, items, is_quoted: quoted.is_some(), is_only_values }
    }

    /// Whether the comment is so clearly a claim that it stays one even if the result, `actual`, has another shape.
    fn is_explicit(&self, actual: &[Item<'_>], claim: &Claim) -> bool {
        // Beside a slice, `<nil>` may say that the slice is nil.
        let is_printed_nil = self.text == "<nil>" && !matches!(actual, [List(_)]);
        let is_data = claim.is_in_data && self.items.len() == actual.len() && words(actual).next().is_some();
        match claim.marker {
            Marker::Strong => true,
            Marker::Verb if self.is_only_values || is_data => true,
            _ => self.is_quoted || is_printed_nil || is_data && actual.len() == 1 && claim.variable.is_none(),
        }
    }

    /// Whether a comment that looks like an explicit claim only describes the result, as `Output: the new length` does.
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

/// Compares one reading of `claim` with `printed`, the text of what a statement printed or assigned.
pub(super) fn compare(reading: &str, printed: &str, claim: &Claim) -> Likeness {
    let (reading, printed) = (reading.trim(), printed.trim());
    let (said, actual) = (StatedValue::of(reading, printed, claim), items(printed));
    let has_thousands_separators =
        printed.len() > 3 && printed.parse::<i64>().is_ok() && reading.replace(',', "") == printed;
    if reading == printed || said.text.trim() == printed || has_thousands_separators {
        return Likeness::Same;
    }
    if let Some(likeness) = by_punctuation(&said, printed, claim) {
        return likeness;
    }
    let (is_explicit, prints_words) = (said.is_explicit(&actual, claim), words(&actual).next().is_some());
    // The comment may leave out a label that is fixed text in the call, as in `fmt.Println("sum:", n) // Output: 6`.
    let is_fixed_text = |start: &str| claim.code.contains(start) && start.parse::<f64>().is_err();
    let omits_label =
        actual.len() > said.items.len() && printed.strip_suffix(said.text).map(str::trim).is_some_and(is_fixed_text);
    if are_same(&said.items, &actual) || is_explicit && omits_label {
        return Likeness::Same;
    }
    // Beside a print of fixed text, as in `fmt.Println("done") // 3`, a comment tells when the text is printed.
    if !is_explicit && prints_words && claim.code.contains(printed) {
        return Likeness::Unrelated;
    }
    let likeness = by_labels(&said.items, &actual).or_else(|| by_arguments(&said.items, &actual, claim));
    match likeness.unwrap_or_else(|| by_figures(&said.items, &actual)) {
        Likeness::Unrelated if is_explicit => {
            // The comment may add words that only say what the figures are, as in `Output: 3 elements`.
            let only_adds_words = !said.is_quoted && !actual.is_empty() && are_same(&figures(&said.items), &actual);
            if only_adds_words && !words(&said.items).any(is_value_word) {
                Likeness::Same
            } else if said.is_description(&actual, claim) {
                Likeness::Unrelated
            } else {
                Likeness::Differs
            }
        }
        likeness => likeness,
    }
}

/// The likeness, if punctuation alone settles it. A comment with arithmetic, a range or an ellipsis is usually prose.
fn by_punctuation(said: &StatedValue<'_>, printed: &str, claim: &Claim) -> Option<Likeness> {
    let is_marked_quote = said.is_quoted && claim.is_marked();
    let is_verbatim = claim.marker == Marker::Strong || is_marked_quote || said.text == "<nil>";
    let has_ellipsis = ["...", "…"].iter().any(|dots| said.text.contains(dots) && !printed.contains(dots));
    let has_own = has_own_punctuation(said.text, printed);
    if has_ellipsis || has_own && !is_verbatim {
        Some(Likeness::Unrelated)
    } else if said.items.is_empty() {
        // `Output: ?` is a question to the reader, but `Output: ""` claims that nothing is printed.
        Some(if is_marked_quote { Likeness::Differs } else { Likeness::Unrelated })
    } else {
        // `Output: a+b` is false if `a-b` is printed, although only the punctuation differs.
        let replaces_some = has_own && has_own_punctuation(printed, said.text) && !printed.contains("<nil>");
        (replaces_some && items(printed) == said.items).then_some(Likeness::Differs)
    }
}

/// The figures that directly follow a word, each with that word as its label: `("cap", 4)` for `cap=4`.
fn labelled<'i, 't>(items: &'i [Item<'t>]) -> Vec<(&'t str, &'i Item<'t>)> {
    let pair = |pair: &'i [Item<'t>]| match pair {
        [_, Word(_)] => None,
        [Word(label), figure] => Some((*label, figure)),
        _ => None,
    };
    items.windows(2).filter_map(pair).collect()
}

/// Compares label by label, in any order, for a comment such as `b=2 a=1`. Returns `None` unless the comment consists
/// of labelled figures only, and the output has each of those labels exactly once.
fn by_labels(claimed: &[Item<'_>], actual: &[Item<'_>]) -> Option<Likeness> {
    let (own, real) = (labelled(claimed), labelled(actual));
    let compare = |(label, figure): &(&str, &Item<'_>)| {
        let mut with_label = real.iter().filter(|(other, _)| other == label);
        with_label.next().filter(|_| with_label.next().is_none()).map(|(_, real)| compare_figure(figure, real))
    };
    let each: Option<Vec<_>> = own.iter().map(compare).collect();
    each?.into_iter().min().filter(|_| 2 * own.len() == claimed.len() && own.len() <= real.len())
}

/// Compares a comment such as `s = [1 2]`, whose labels are not printed but are the arguments of the print call.
fn by_arguments(claimed: &[Item<'_>], actual: &[Item<'_>], claim: &Claim) -> Option<Likeness> {
    let printed = figures(actual);
    let arguments = claim.arguments.as_ref().filter(|arguments| arguments.len() == printed.len())?;
    let named: Vec<_> = arguments.iter().zip(printed).flat_map(|(name, figure)| [Word(name), figure]).collect();
    let is_link = |item: &&Item<'_>| matches!(item, Word("is" | "now" | "and" | "为" | "為" | "是"));
    by_labels(&Vec::from_iter(claimed.iter().filter(|item| !is_link(item)).cloned()), &named)
}

/// Compares the figures in their order. The comment may leave out labels that are printed, or add some of [`LABELS`].
fn by_figures(claimed: &[Item<'_>], actual: &[Item<'_>]) -> Likeness {
    let is_known = |word| actual.contains(&Word(word)) || LABELS.contains(&word.trim_end_matches(['为', '為', '是']));
    let (own, real) = (figures(claimed), figures(actual));
    let is_reordered = own.len() < claimed.len()
        && own.iter().all(|figure| real.contains(figure))
        && real.iter().all(|figure| own.contains(figure));
    if own.is_empty() || !words(claimed).all(is_known) {
        Likeness::Unrelated
    } else if are_same(&own, &real) {
        Likeness::Same
    } else if are_alike(claimed, actual) || are_alike(&own, &real) && !is_reordered {
        Likeness::Differs
    } else {
        Likeness::Unrelated
    }
}
