//! Claims about values: `// [1 2 3]` or `// len=3 cap=6` beside an assignment, and `// cap(s) == 6`.

use std::ops::Range;

use super::claim::Claim;
use super::markers::Marker;
use super::measures::{Kind, after_link, measure_at, measures};
use super::shapes::{self, Item, Likeness, items};
use super::{Judgement, scalars};
use crate::go::{Execution, InquiredValue};

/// The aspect of a variable that a part of a comment states.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stated {
    Measure(Kind),
    Elements,
}

/// Parses a comment such as `s = [1 2], cap 4` into what it states about `variable`, each with the offsets of its number
/// or its list. A remark may follow those. If other text does, the result is empty.
pub(super) fn aspects(text: &str, variable: &str) -> Vec<(Stated, Range<usize>)> {
    let (mut found, mut rest) = (Vec::new(), text);
    loop {
        let next =
            rest.trim_start_matches([' ', '\t', ',', ';', '，', '；', '、', '(', '（']).trim_start_matches("and ");
        let measure_of_variable = |from: &str| {
            measure_at(text, text.len() - from.len()).filter(|own| own.subject.is_none_or(|name| name == variable))
        };
        let after_name =
            next.strip_prefix(variable).filter(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()));
        let next = after_name.map_or(next, after_link);
        let start = text.len() - next.len();
        let (stated, figure) = match measure_of_variable(next) {
            Some(measure) => {
                // In `len and cap are 3`, a second label has the same number.
                let sharing = measures(&text[start..measure.digits.end]).into_iter().skip(1);
                found.extend(sharing.map(|other| (Stated::Measure(other.kind), measure.digits.clone())));
                (Stated::Measure(measure.kind), measure.digits)
            }
            None => (Stated::Elements, start..start + list_len(next)),
        };
        if figure.is_empty() {
            break;
        }
        rest = &text[figure.end..];
        found.push((stated, figure));
    }
    let ends = rest.trim_matches([' ', '\t', ')', '）', '.', '。']).is_empty();
    found.retain(|_| ends || super::remarks::starts_prose(rest));
    found
}

/// The length in bytes of the bracketed list that `text` starts with, or 0 if it starts with none.
pub(super) fn list_len(text: &str) -> usize {
    let mut open = 0;
    let mut closes = |c: char| {
        open += i32::from(c == '[') - i32::from(c == ']');
        open == 0
    };
    text.char_indices().take_while(|_| text.starts_with('[')).find(|(_, c)| closes(*c)).map_or(0, |(at, _)| at + 1)
}

/// The best judgement over all executions of a statement, since a claim in a loop may be about any of them.
fn over_executions(
    executions: &[Execution],
    judge: impl Fn(&[InquiredValue]) -> Option<Judgement>,
) -> Option<Judgement> {
    // The claim may state the capacity that the slice has, or the one that it would have if the code read it.
    let judge_either = |execution: &Execution| {
        judge(&execution.values_if_read).filter(|if_read| if_read.holds).or(judge(&execution.values))
    };
    let each: Vec<_> = executions.iter().filter_map(judge_either).collect();
    // Values are recorded only for the first few executions, and the claim may be about a later one.
    let is_in_doubt = each.len() < executions.len();
    let best = each.iter().find(|one| one.holds).or(each.iter().find(|one| one.is_claim)).or(each.first());
    best.map(|judgement| judgement.clone().excused_if(is_in_doubt))
}

/// Judges a claim about the variable that its statement assigns. Returns `None` if the value is not known.
pub(super) fn judge_assigned(claim: &Claim, executions: &[Execution]) -> Option<Judgement> {
    let aspects = aspects(&claim.text, claim.variable.as_deref()?);
    let judged = over_executions(executions, |values| {
        let seen = values.first()?;
        if aspects.is_empty() {
            return scalars::judge(claim, seen);
        }
        let (mut actual, mut worst, mut corrected_from) = (claim.text.clone(), Likeness::Same, usize::MAX);
        for (stated, figure) in aspects.iter().rev() {
            let said = &claim.text[figure.clone()];
            let measured = |real: u64| {
                (if said.parse() == Ok(real) { Likeness::Same } else { Likeness::Differs }, real.to_string())
            };
            let (likeness, real) = match stated {
                Stated::Measure(kind) => measured(kind.of(seen.header?)),
                Stated::Elements => match compare_elements(said, seen)? {
                    // In `t := s[0:2] // [0, 2]` the comment repeats the bounds, and does not list the elements.
                    (Likeness::Differs, real) if claim.code.contains(&said.replace(", ", ":").replace(',', ":")) => {
                        (Likeness::Unrelated, real)
                    }
                    compared => compared,
                },
            };
            worst = worst.min(likeness);
            if likeness != Likeness::Same && figure.start < corrected_from {
                actual.replace_range(figure.clone(), &real);
                corrected_from = figure.start;
            }
        }
        // Beside `grid[i] = make([]int, 3)`, a length or a list may be that of the element.
        let may_be_about_element =
            claim.assigns_element() && seen.text.as_ref().is_none_or(|text| text.starts_with("[["));
        Some(Judgement::of(worst, actual).excused_if(may_be_about_element))
    });
    judged.map(|judgement| {
        judgement.excused_if(claim.is_on_own_line && claim.is_above_code && claim.marker == Marker::None)
    })
}

/// Compares the list `said` with a slice's elements, and returns the real list too. Bytes and runes may be given as
/// characters.
fn compare_elements(said: &str, seen: &InquiredValue) -> Option<(Likeness, String)> {
    let (header, claimed) = (seen.header?, items(said));
    let spelt = seen
        .spelling
        .as_ref()
        .map(|text| format!("[{}]", text.chars().map(String::from).collect::<Vec<_>>().join(" ")));
    let compare = |real: &String| {
        let actual = items(real);
        let likeness = match (&claimed[..], &actual[..]) {
            _ if shapes::has_own_punctuation(said, real) || said.contains(':') && !real.contains(':') => {
                Likeness::Unrelated
            }
            _ if shapes::are_same(&claimed, &actual) => Likeness::Same,
            // A list with as many elements as the capacity may show the whole backing array.
            ([Item::List(own)], [Item::List(real)]) if own.len() as u64 == header.cap && own.starts_with(real) => {
                Likeness::Unrelated
            }
            _ if shapes::are_alike(&claimed, &actual) => Likeness::Differs,
            _ => Likeness::Unrelated,
        };
        (likeness, real.clone())
    };
    spelt.iter().chain(&seen.text).map(compare).max_by_key(|compared| compared.0)
}

/// Judges a claim such as `cap(s) == 6`. It can be false only if `is_definite`, which means that its right side names no
/// variable. `a == b` may instead say that two slices share an array, or state a condition.
pub(super) fn judge_equality(claim: &Claim, executions: &[Execution], is_definite: bool) -> Option<Judgement> {
    let (left_text, right_text) = claim.text.split_once("==")?;
    over_executions(executions, |values| {
        let [left, right] = values else { return None };
        let (text, other) = left.text.as_ref().zip(right.text.as_ref())?;
        let holds = if right_text.trim() == "nil" { left.is_nil } else { text == other };
        let actual = format!("{left_text}== {}", written_like(right_text.trim(), left, text));
        Some(Judgement { holds, is_claim: true, actual }.excused_if(!is_definite || left.is_float))
    })
}

/// Writes the value `seen`, which prints as `text`, as Go source in the style of the author's `example`.
fn written_like(example: &str, seen: &InquiredValue, text: &str) -> String {
    let quote = example.chars().find(|c| matches!(c, '"' | '\'')).map(String::from).unwrap_or_default();
    let quoted = |item: &str| format!("{quote}{item}{quote}");
    let Some(((ty, _), list)) =
        example.split_once('{').zip(text.strip_prefix('[').and_then(|list| list.strip_suffix(']')))
    else {
        let rune = text.parse().ok().and_then(char::from_u32).filter(|_| quote == "'");
        return quoted(&rune.map_or(text.to_owned(), String::from));
    };
    let elements: Vec<_> = match &seen.spelling {
        _ if list.contains(['[', '{']) => return text.to_owned(),
        Some(spelling) if quote == "'" => spelling.chars().map(|c| quoted(&c.to_string())).collect(),
        _ if quote == "\"" => list.split(' ').map(quoted).collect(),
        _ => list.split(' ').map(str::to_owned).collect(),
    };
    format!("{ty}{{{}}}", elements.join(", "))
}
