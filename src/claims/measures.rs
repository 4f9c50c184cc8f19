//! Figures that a comment labels as a length or a capacity, such as `len=2`, `cap(s) is 3` and `容量：3`.
//!
//! Beside a print the label counts, and not the order. `fmt.Println(len(s)) // cap=3` is about a number that is not even
//! printed. The true figure comes from the output's own labels, from the call's arguments, or from the slice's header.

use std::ops::Range;

use super::Judgement;
use super::markers::{Marker, after_word};
use super::reading::Claim;
use super::shapes::{self, Item, Likeness, figures, items, words};
use crate::go::unqualified_names;
use crate::runtime::Header;

#[rustfmt::skip]
const LABELS: [(&str, Kind); 7] = [
    ("length", Kind::Len), ("len", Kind::Len), ("长度", Kind::Len), ("長度", Kind::Len),
    ("capacity", Kind::Cap), ("cap", Kind::Cap), ("容量", Kind::Cap),
];
/// What may stand between a label and its figure.
const LINKS: [&str; 13] = ["==", "=", ":", "：", "is now", "is still", "is", "变为", "變為", "为：", "为", "為", "是"];
/// Words that may stand around the figures without making prose of them.
const FILLERS: [&str; 6] = ["and", "the", "now", "still", "此时", "现在"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Len,
    Cap,
}

impl Kind {
    pub(super) fn of(self, header: Header) -> u64 {
        match self {
            Self::Len => header.len,
            Self::Cap => header.cap,
        }
    }
}

/// A labelled figure in some text.
pub(super) struct Measure<'t> {
    pub(super) kind: Kind,
    /// The `s` of `len(s)`.
    pub(super) subject: Option<&'t str>,
    /// Where its label starts, and where its digits are.
    start: usize,
    pub(super) digits: Range<usize>,
}

pub(super) fn after_link(text: &str) -> &str {
    LINKS.iter().find_map(|link| text.trim_start().strip_prefix(link)).unwrap_or(text).trim_start()
}

/// The measure that starts at this offset of `text`.
pub(super) fn measure_at(text: &str, start: usize) -> Option<Measure<'_>> {
    let (kind, rest) = LABELS.iter().find_map(|(label, kind)| Some((*kind, after_word(&text[start..], label)?)))?;
    let call = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let figure = after_link(call.map_or(rest, |(_, after)| after));
    let after = figure.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = text.len() - figure.len()..text.len() - after.len();
    (!digits.is_empty()).then_some(Measure { kind, subject: call.map(|(subject, _)| subject), start, digits })
}

pub(super) fn measures(text: &str) -> Vec<Measure<'_>> {
    let starts_word = |at: &usize| !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    text.char_indices().map(|(at, _)| at).filter(starts_word).filter_map(|at| measure_at(text, at)).collect()
}

/// If the argument is `len(s)` or `cap(s)`, its kind and the `s`.
pub(super) fn builtin_call(argument: &str) -> Option<(Kind, &str)> {
    let (name, subject) = argument.strip_suffix(')')?.split_once('(')?;
    let kind = [("len", Kind::Len), ("cap", Kind::Cap)].into_iter().find(|(own, _)| *own == name)?.1;
    // In `len(a) + len(b)` the first parenthesis closes before another opens.
    (subject.find('(') <= subject.find(')') && subject.contains('(') == subject.contains(')'))
        .then_some((kind, subject))
}

/// What an argument measures, going by its text: `len(s)`, `buf.Cap()`, `oldCap` or `c`.
fn kind_of_argument(argument: &str) -> Option<(Kind, Option<&str>)> {
    if let Some((kind, subject)) = builtin_call(argument) {
        return Some((kind, Some(subject)));
    }
    let name = argument.strip_suffix("()").unwrap_or(argument).rsplit('.').next()?;
    let is_named = |label: &str| {
        let name = name.to_ascii_lowercase();
        name == label[..1] || name.starts_with(label) || name.ends_with(label)
    };
    let kind = [("len", Kind::Len), ("cap", Kind::Cap)].into_iter().find(|(label, _)| is_named(label))?.1;
    name.chars().all(char::is_alphanumeric).then_some((kind, None))
}

/// A length or a capacity that is known.
struct Fact<'t> {
    kind: Kind,
    subject: Option<&'t str>,
    figure: String,
}

/// What one run of a statement tells of lengths and capacities. Each list is used only if those before it don't tell.
struct Facts<'t> {
    /// Those that the output labels.
    labelled: Vec<Fact<'t>>,
    /// Those that are printed without a label, by an argument such as `len(s)`.
    arguments: Vec<Fact<'t>>,
    /// Those of the slices that the statement or the comment names.
    headers: Vec<Fact<'t>>,
}

impl<'t> Facts<'t> {
    fn of(claim: &'t Claim, printed: &'t str, headers: &[(&'t str, Header)]) -> Self {
        let labelled =
            |own: Measure<'t>| Fact { kind: own.kind, subject: own.subject, figure: printed[own.digits].into() };
        let of_argument = |(argument, figure): (&'t String, &Item<'_>)| match (kind_of_argument(argument)?, figure) {
            ((kind, subject), Item::Number(figure)) => Some(Fact { kind, subject, figure: figure.to_string() }),
            _ => None,
        };
        let of_header = |(subject, header): &(&'t str, Header)| {
            [Kind::Len, Kind::Cap].map(|kind| Fact {
                kind,
                subject: Some(subject),
                figure: kind.of(*header).to_string(),
            })
        };
        let (arguments, figures) = (claim.arguments.as_deref().unwrap_or_default(), figures(&items(printed)));
        // Figures can be matched with arguments only if each argument printed one.
        let pairs = arguments.iter().zip(&figures).filter(|_| arguments.len() == figures.len());
        Self {
            labelled: measures(printed).into_iter().map(labelled).collect(),
            arguments: pairs.filter_map(of_argument).collect(),
            headers: headers.iter().flat_map(of_header).collect(),
        }
    }

    /// The figures that `claimed` may be about, and whether they were printed.
    fn candidates(&self, claimed: &Measure<'_>) -> Option<(Vec<&str>, bool)> {
        let lists = [(&self.labelled, true), (&self.arguments, true), (&self.headers, false)];
        let find = |subject: Option<Option<&str>>| {
            lists.iter().find_map(|(facts, is_printed)| {
                let fits =
                    |fact: &&Fact<'_>| fact.kind == claimed.kind && subject.is_none_or(|own| own == fact.subject);
                let found: Vec<_> = facts.iter().filter(fits).map(|fact| &*fact.figure).collect();
                (!found.is_empty()).then_some((found, *is_printed))
            })
        };
        match claimed.subject {
            Some(subject) => find(Some(Some(subject))).or_else(|| find(Some(None))),
            None => find(None),
        }
    }
}

/// How the labelled figures of a comment compare with one run of a print.
pub(super) enum Verdict {
    /// With whether it rests on a slice's header, which is known only for a statement's first few runs.
    Judged(Judgement, bool),
    /// The comment labels a figure that the statement neither prints nor lets us find out.
    Unknown,
    /// The labels tell nothing, so the figures count in their order.
    NotApplicable,
}

/// `text` is a reading of `claim`, and `headers` has each slice that it may be about, as that is after the print.
pub(super) fn judge(text: &str, claim: &Claim, printed: &str, headers: &[(&str, Header)]) -> Verdict {
    let claimed = measures(text);
    if claimed.is_empty() {
        return Verdict::NotApplicable;
    }
    let Some(rest) = compare_rest(text, &claimed, claim, printed) else { return Verdict::NotApplicable };
    let facts = Facts::of(claim, printed, headers);
    let (mut corrected, mut uses_header) = (text.to_owned(), false);
    for (at, measure) in claimed.iter().enumerate().rev() {
        let Some((candidates, is_printed)) = facts.candidates(measure) else {
            return without_candidates(claim, printed, &facts);
        };
        let is_alike = |other: &&Measure<'_>| (other.kind, other.subject) == (measure.kind, measure.subject);
        let (earlier, all) = (claimed[..at].iter().filter(is_alike).count(), claimed.iter().filter(is_alike).count());
        let said = &text[measure.digits.clone()];
        let is_of_some_slice = || facts.headers.iter().any(|fact| fact.kind == measure.kind && fact.figure == said);
        if candidates.len() < all {
            // The comment lists what several runs of the statement print.
            return Verdict::NotApplicable;
        }
        // Where the statement names several slices, a single figure may be about any of them.
        let may_be_any = candidates.len() > all || all == 1 && facts.labelled.is_empty() && headers.len() > 1;
        let is_of_any = candidates.contains(&said) || measure.subject.is_none() && is_of_some_slice();
        let real = if may_be_any && is_of_any { said } else { candidates[earlier] };
        corrected.replace_range(measure.digits.clone(), real);
        uses_header |= !is_printed;
    }
    let likeness = if corrected == text { rest } else { Likeness::Differs };
    let actual = if uses_header && rest == Likeness::Same { &corrected } else { printed.trim() };
    Verdict::Judged(Judgement::of(likeness, actual), uses_header)
}

/// For a comment that labels a figure of which the statement tells nothing.
fn without_candidates(claim: &Claim, printed: &str, facts: &Facts<'_>) -> Verdict {
    let numbers = items(printed).iter().filter(|item| matches!(item, Item::Number(_))).count();
    let are_all_something_else = numbers > 0 && facts.labelled.len().max(facts.arguments.len()) == numbers;
    // `fmt.Println(s[0]) // len=3` is not about the element, but `fmt.Println(n) // len=3` may be about `n`.
    let prints_element = claim.arguments.iter().flatten().any(|argument| argument.ends_with(']'));
    match claim.marker {
        Marker::Strong if are_all_something_else => {
            Verdict::Judged(Judgement::of(Likeness::Differs, printed.trim()), false)
        }
        Marker::Strong => Verdict::NotApplicable,
        _ if are_all_something_else || prints_element => Verdict::Unknown,
        _ => Verdict::NotApplicable,
    }
}

/// Compares what `text` states besides its measures, as in `[1 2] len=2`. Nothing if that is prose.
fn compare_rest(text: &str, claimed: &[Measure<'_>], claim: &Claim, printed: &str) -> Option<Likeness> {
    let (mut rest, mut copied) = (String::new(), 0);
    for measure in claimed {
        rest.extend([text.get(copied..measure.start)?, " "]);
        copied = measure.digits.end;
    }
    let rest = (rest + &text[copied..]).replace(['(', ')', '（', '）', ';', '；'], " ");
    let (stated, actual, names) = (items(&rest), items(printed), unqualified_names(&claim.code));
    let is_known = |word| {
        FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word))
            || names.contains(&word)
            || actual.contains(&Item::Word(word))
    };
    if !words(&stated).all(is_known) || shapes::has_own_punctuation(&rest, printed) {
        return None;
    }
    let best = |figure: &Item<'_>| actual.iter().map(|real| shapes::compare_figure(figure, real)).max();
    let worst = figures(&stated).iter().map(|figure| best(figure).unwrap_or(Likeness::Unrelated)).min();
    Some(worst.unwrap_or(Likeness::Same)).filter(|worst| *worst != Likeness::Unrelated)
}
