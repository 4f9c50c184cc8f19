//! Measures: the numbers that a comment labels as a length or a capacity, such as `len=2`, `cap(s) is 3` and `容量：3`.
//!
//! Beside a print statement, a measure is matched by its label and not by its position. It need not even be printed, as
//! in `fmt.Println(len(s)) // cap=3`. The true number comes from the labels in the output, from the arguments of the
//! call, or from the slice's header.

use std::ops::Range;

use super::Judgement;
use super::claim::Claim;
use super::markers::{Marker, after_word};
use super::shapes::{self, Item, Likeness, figures, items, words};
use crate::go::unqualified_names;
use crate::runtime::Header;

#[rustfmt::skip]
const LABELS: [(&str, Kind); 7] = [
    ("length", Kind::Len), ("len", Kind::Len), ("长度", Kind::Len), ("長度", Kind::Len),
    ("capacity", Kind::Cap), ("cap", Kind::Cap), ("容量", Kind::Cap),
];
/// What may come between a label and its number.
#[rustfmt::skip]
const LINKS: [&str; 31] = [
    "==", "=", ":", "：", "is now", "is still", "is", "are both", "are", "becomes", "of",
    "变为", "變為", "变成了", "变成", "變成", "为：", "为", "為", "是：", "是", "等于", "都是", "都为", "都為", "均为", "均為", "还是", "仍为", "仍是", "仍然是",
];
/// What joins two labels that share one number, as in `len and cap are 3` and `len = cap = 3`.
const JOINERS: [&str; 6] = ["and", "&", "=", "和", "与", "與"];
/// The words that a comment may have around its measures and still be a claim.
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

/// A length or a capacity with its label, as found in a comment or in the output.
pub(super) struct Measure<'t> {
    pub(super) kind: Kind,
    /// The slice that the label names, such as the `s` of `len(s)`.
    pub(super) subject: Option<&'t str>,
    /// The offset of the label in the text.
    pub(super) start: usize,
    /// The offsets of the number in the text.
    pub(super) digits: Range<usize>,
}

/// `text` without a leading `=`, `is` or other entry of [`LINKS`].
pub(super) fn after_link(text: &str) -> &str {
    LINKS.iter().find_map(|link| text.trim_start().strip_prefix(link)).unwrap_or(text).trim_start()
}

/// If `text` starts with a label, what that label is for, and the text after it.
pub(super) fn label_at(text: &str) -> Option<(Kind, &str)> {
    LABELS.iter().find_map(|(label, kind)| Some((*kind, after_word(text, label)?)))
}

/// The measure whose label is at the offset `start` of `text`, if there is one.
pub(super) fn measure_at(text: &str, start: usize) -> Option<Measure<'_>> {
    let (kind, rest) = label_at(&text[start..])?;
    let joined = JOINERS.iter().find_map(|joiner| label_at(rest.trim_start().strip_prefix(joiner)?.trim_start()));
    let rest = joined.filter(|(other, _)| *other != kind).map_or(rest, |(_, after)| after);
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

/// If `argument` is `len(s)` or `cap(s)`, returns which of the two it is, and the `s`.
pub(super) fn builtin_call(argument: &str) -> Option<(Kind, &str)> {
    let (name, subject) = argument.strip_suffix(')')?.split_once('(')?;
    let kind = [("len", Kind::Len), ("cap", Kind::Cap)].into_iter().find(|(own, _)| *own == name)?.1;
    // Reject `len(a) + len(b)`, where the supposed subject `a) + len(b` closes a parenthesis before it opens one.
    (subject.find('(') <= subject.find(')') && subject.contains('(') == subject.contains(')'))
        .then_some((kind, subject))
}

/// Guesses from its text whether an argument is a length or a capacity, as `len(s)`, `buf.Cap()`, `oldCap` and `c` are.
/// Also returns the slice, if the text names one.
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

/// A true length or capacity, which a measure in a comment may be compared with.
struct KnownMeasure<'t> {
    kind: Kind,
    subject: Option<&'t str>,
    figure: String,
}

/// The true lengths and capacities for one execution of a print statement. The lists are searched in this order.
struct KnownMeasures<'t> {
    /// The numbers that the output itself labels, as in `len=2`.
    labelled: Vec<KnownMeasure<'t>>,
    /// The numbers that an argument such as `len(s)` has printed, with or without a label.
    arguments: Vec<KnownMeasure<'t>>,
    /// The lengths and capacities of the slices that the statement or the comment names.
    headers: Vec<KnownMeasure<'t>>,
}

impl<'t> KnownMeasures<'t> {
    fn of(claim: &'t Claim, printed: &'t str, headers: &[(&'t str, Header)]) -> Self {
        let labelled = |own: Measure<'t>| KnownMeasure {
            kind: own.kind,
            subject: own.subject,
            figure: printed[own.digits].into(),
        };
        let of_argument = |(argument, figure): (&'t String, &Item<'_>)| match (kind_of_argument(argument)?, figure) {
            ((kind, subject), Item::Number(figure)) => Some(KnownMeasure { kind, subject, figure: figure.to_string() }),
            _ => None,
        };
        let of_header = |(subject, header): &(&'t str, Header)| {
            [Kind::Len, Kind::Cap].map(|kind| KnownMeasure {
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

    /// The true numbers that the measure `claimed` may be about, and whether they were printed.
    fn candidates(&self, claimed: &Measure<'_>) -> Option<(Vec<&str>, bool)> {
        let lists = [(&self.labelled, true), (&self.arguments, true), (&self.headers, false)];
        let find = |subject: Option<Option<&str>>| {
            lists.iter().find_map(|(facts, is_printed)| {
                let fits = |fact: &&KnownMeasure<'_>| {
                    fact.kind == claimed.kind && subject.is_none_or(|own| own == fact.subject)
                };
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

/// How the measures in a comment compare with one execution of a print statement.
pub(super) enum Verdict {
    /// The measures could be checked. The flag tells whether that took a slice's header, which is recorded only for the
    /// first few executions of a statement.
    Judged(Judgement, bool),
    /// The comment states a length or a capacity that is neither printed nor known from a header.
    Unknown,
    /// The comment can't be judged by its labels, and is to be compared with the output as ordinary text.
    NotApplicable,
}

/// Judges the measures in `text`, which is a reading of `claim`. `headers` has the slices that the claim may be about,
/// as they are after the print.
pub(super) fn judge(text: &str, claim: &Claim, printed: &str, headers: &[(&str, Header)]) -> Verdict {
    let claimed = measures(text);
    if claimed.is_empty() {
        return Verdict::NotApplicable;
    }
    let Some(rest) = compare_rest(text, &claimed, claim, printed) else { return Verdict::NotApplicable };
    let facts = KnownMeasures::of(claim, printed, headers);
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
            // The comment has more measures than one execution prints, so it must list those of several executions.
            return Verdict::NotApplicable;
        }
        // If the statement names several slices, a single measure may be about any of them.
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

/// The verdict for a comment with a measure that none of the `facts` matches.
fn without_candidates(claim: &Claim, printed: &str, facts: &KnownMeasures<'_>) -> Verdict {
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

/// Compares the rest of `text` besides its measures, such as the list in `[1 2] len=2`. Returns `None` if the rest is
/// prose.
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
