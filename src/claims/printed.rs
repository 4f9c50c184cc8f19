//! Claims about what one statement prints.

use super::markers::Marker;
use super::reading::Claim;
use super::shapes::{self, Likeness};
use super::{Judgement, outputs};
use crate::go::Turn;

pub(super) fn judge(claim: &Claim, turns: &[Turn], output: &str) -> Judgement {
    let all: String = turns.iter().map(|turn| &*turn.printed).collect();
    let likeness = |printed: &str| {
        claim.readings().map(|text| shapes::compare(text, printed, claim)).max().unwrap_or(Likeness::Unrelated)
    };
    let until = output.get(..turns[turns.len() - 1].printed_until).unwrap_or(output);
    let is_elsewhere = claim.marker != Marker::None && claim.is_below && {
        outputs::ends_with_lines(until, &claim.text)
            || claim.is_above_code && outputs::judge_anywhere(claim, output).is_some_and(|found| found.holds)
    };
    // What the statement's own calls print comes before what it prints itself.
    let is_same =
        |printed: &str| [printed, printed.lines().last().unwrap_or_default()].map(likeness).contains(&Likeness::Same);
    let best = match turns.iter().any(|turn| is_same(&turn.printed)) || is_elsewhere {
        true => Likeness::Same,
        false => likeness(&all),
    };
    Judgement::of(best, all.trim()).doubted_if(claim.marker == Marker::None && claim.is_below && claim.is_above_code)
}
