//! Claims about values: `// [1 2 3]` or `// len=3 cap=6` beside an assignment, and `// cap(s) == 6`.

use std::ops::Range;

use super::Judgement;
use super::markers::Marker;
use super::reading::{Claim, Reader};
use super::shapes::{self, Item, Likeness, items};
use crate::go::{Seen, Turn};

#[rustfmt::skip]
const MEASURES: [(&str, Stated); 7] = [
    ("length", Stated::Len), ("len", Stated::Len), ("长度", Stated::Len), ("長度", Stated::Len),
    ("capacity", Stated::Cap), ("cap", Stated::Cap), ("容量", Stated::Cap),
];
const LINKS: [&str; 9] = ["==", "=", ":", "：", "is now", "is", "为", "為", "是"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stated {
    Len,
    Cap,
    Elements,
}

/// What `text` says of `variable`, each with where its figure is. Nothing if it goes on in prose that `reader` minds.
pub(super) fn statements(text: &str, variable: &str, reader: Reader) -> Vec<(Stated, Range<usize>)> {
    let (mut found, mut rest) = (Vec::new(), text);
    let after_link = |text: &'_ str| {
        text.len()
            - LINKS.iter().find_map(|link| text.trim_start().strip_prefix(link)).unwrap_or(text).trim_start().len()
    };
    loop {
        let next =
            rest.trim_start_matches([' ', '\t', ',', ';', '，', '；', '、', '(', '（']).trim_start_matches("and ");
        let next = next
            .strip_prefix(variable)
            .filter(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()))
            .map_or(next, |after| &after[after_link(after)..]);
        let measure =
            MEASURES.iter().find(|(word, _)| next.get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word)));
        let (stated, figure, len) = match measure {
            Some((word, stated)) => {
                let after = &next[word.len()..];
                let after = after.strip_prefix(&format!("({variable})")).unwrap_or(after);
                let figure = &after[after_link(after)..];
                (*stated, figure, figure.find(|c: char| !c.is_ascii_digit()).unwrap_or(figure.len()))
            }
            None => (Stated::Elements, next, list_len(next)),
        };
        if len == 0 {
            break;
        }
        found.push((stated, text.len() - figure.len()..text.len() - figure.len() + len));
        rest = &figure[len..];
    }
    let ends = rest.trim_matches([' ', '\t', ')', '）', '.', '。']).is_empty();
    found.retain(|_| ends || reader == Reader::Audit && super::remarks::starts_prose(rest));
    found
}

/// Of the `[…]` that `text` starts with.
fn list_len(text: &str) -> usize {
    let mut open = 0;
    let mut closes = |c: char| {
        open += i32::from(c == '[') - i32::from(c == ']');
        open == 0
    };
    text.char_indices().take_while(|_| text.starts_with('[')).find(|(_, c)| closes(*c)).map_or(0, |(at, _)| at + 1)
}

/// Of a statement that runs several times, a claim may be about any.
fn over_turns(turns: &[Turn], judge: impl Fn(&[Seen]) -> Option<Judgement>) -> Option<Judgement> {
    // A claim may state the capacity that a slice has, or the one that a print on its line would show.
    let judge_either =
        |turn: &Turn| judge(&turn.values_if_read).filter(|if_read| if_read.holds).or(judge(&turn.values));
    let each: Vec<_> = turns.iter().filter_map(judge_either).collect();
    let varies = each.len() < turns.len() || each.iter().any(|judgement| judgement.actual != each[0].actual);
    each.iter().find(|judgement| judgement.holds).or(each.first()).map(|judgement| judgement.clone().doubted_if(varies))
}

pub(super) fn judge_assigned(claim: &Claim, turns: &[Turn]) -> Option<Judgement> {
    let statements = statements(&claim.text, claim.variable.as_deref()?, claim.reader);
    let judged = over_turns(turns, |values| {
        let seen = values.first()?;
        if statements.is_empty() {
            let text = seen.text.as_ref().filter(|_| claim.marker == Marker::Strong)?;
            return Some(Judgement::of(
                claim.readings().map(|reading| shapes::compare(reading, text, claim)).max()?,
                text,
            ));
        }
        let (mut actual, mut worst) = (claim.text.clone(), Likeness::Same);
        for (stated, figure) in statements.iter().rev() {
            let said = &claim.text[figure.clone()];
            let measured = |real: u64| {
                (if said.parse() == Ok(real) { Likeness::Same } else { Likeness::Differs }, real.to_string())
            };
            let (likeness, real) = match stated {
                Stated::Len => measured(seen.header?.len),
                Stated::Cap => measured(seen.header?.cap),
                Stated::Elements => match compare_elements(said, seen)? {
                    // `s[0:2] // [0, 2]` repeats the bounds.
                    (Likeness::Differs, real) if claim.code.contains(&said.replace(", ", ":").replace(',', ":")) => {
                        (Likeness::Unrelated, real)
                    }
                    compared => compared,
                },
            };
            worst = worst.min(likeness);
            if likeness != Likeness::Same {
                actual.replace_range(figure.clone(), &real);
            }
        }
        Some(Judgement::of(worst, actual))
    });
    judged.map(|judgement| judgement.doubted_if(claim.is_below && claim.is_above_code && claim.marker == Marker::None))
}

fn compare_elements(said: &str, seen: &Seen) -> Option<(Likeness, String)> {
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
            // It may draw the whole array.
            ([Item::Group(own)], [Item::Group(real)]) if own.len() as u64 == header.cap && own.starts_with(real) => {
                Likeness::Unrelated
            }
            _ if shapes::are_alike(&claimed, &actual) => Likeness::Differs,
            _ => Likeness::Unrelated,
        };
        (likeness, real.clone())
    };
    spelt.iter().chain(&seen.text).map(compare).max_by_key(|compared| compared.0)
}

/// Unless its right side `is_literal`, the comment may mean that two slices share an array, or be a condition.
pub(super) fn judge_equality(claim: &Claim, turns: &[Turn], is_literal: bool) -> Option<Judgement> {
    let (left_text, right_text) = claim.text.split_once("==")?;
    over_turns(turns, |values| {
        let [left, right] = values else { return None };
        let (text, other) = left.text.as_ref().zip(right.text.as_ref())?;
        let holds = if right_text.trim() == "nil" { left.is_nil } else { text == other };
        let actual = format!("{left_text}== {}", written_like(right_text.trim(), left, text));
        Some(Judgement { holds, is_plain: true, actual }.doubted_if(!is_literal || left.is_float))
    })
}

/// The value as Go, in the style of the `example` that the author wrote.
fn written_like(example: &str, seen: &Seen, text: &str) -> String {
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
