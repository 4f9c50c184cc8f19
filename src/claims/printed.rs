//! Claims about what one statement prints.

use super::markers::Marker;
use super::measures::{self, Verdict};
use super::reading::Claim;
use super::remarks::outside_brackets;
use super::shapes::{self, Likeness};
use super::{Judgement, comparison, outputs};
use crate::go::{Answer, Execution};
use crate::runtime::Header;

/// What stands before the arguments that a call prints.
#[rustfmt::skip]
const PRINTS: [&str; 8] = [
    "fmt.Println(", "fmt.Printf(", "fmt.Print(", "println(", "print(",
    "fmt.Fprintln(os.Stdout,", "fmt.Fprintf(os.Stdout,", "fmt.Fprint(os.Stdout,",
];

/// If `code` is a call that prints its arguments, those that are not string literals. They are parts of `code`.
pub(super) fn arguments(code: &str) -> Option<Vec<&str>> {
    let list = PRINTS.iter().find_map(|call| code.strip_prefix(call))?.strip_suffix(')')?;
    let commas = outside_brackets(list).filter(|at| list[*at..].starts_with(','));
    let mut start = 0;
    let pieces = commas.chain([list.len()]).map(|end| list[std::mem::replace(&mut start, end + 1)..end].trim());
    Some(pieces.filter(|piece| !piece.is_empty() && !piece.starts_with(['"', '`'])).collect())
}

/// `turns` are the times that the statement ran, and `output` is all that its block printed.
pub(super) fn judge(claim: &Claim, turns: &[Execution], answers: &[Answer], output: &str) -> Judgement {
    let all: String = turns.iter().map(|turn| &*turn.printed).collect();
    let readings: Vec<_> = claim.readings().collect();
    // A claim may be about all the turns together, or about any one of them.
    let of_all = |text: &&str| Judgement::of(comparison::compare(text, &all, claim), all.trim());
    let mut judgements: Vec<_> = readings.iter().filter(|_| turns.len() > 1).map(of_all).collect();
    // Beside a loop on one line the comment is beside its print too, so each line of the output counts as a turn.
    let is_loop_on_one_line = claim.code.starts_with("for ") && !claim.code.contains('\n') && !claim.is_below;
    let mut uses_header = false;
    for (number, turn) in turns.iter().enumerate() {
        let headers = headers(claim, answers, number);
        for text in &readings {
            let (judgement, rests_on_header) = judge_reading(text, claim, &turn.printed, &headers);
            uses_header |= rests_on_header;
            judgements.push(judgement);
            // What the statement's own calls print comes before what it prints itself.
            let last_line = turn.printed.trim_end().rsplit_once('\n').map(|(_, last)| last);
            let of_last_line = last_line.map(|line| judge_reading(text, claim, line, &headers).0);
            judgements.extend(of_last_line.filter(|judgement| judgement.holds));
            if is_loop_on_one_line {
                judgements.extend(turn.printed.lines().map(|line| judge_reading(text, claim, line, &[]).0));
            }
        }
    }
    if judgements.iter().any(|judgement| judgement.holds) || is_printed_nearby(claim, turns, output) {
        return Judgement::of(Likeness::Same, all.trim());
    }
    let may_be_about_next_line = claim.marker == Marker::None && claim.is_below && claim.is_above_code;
    // Headers are known only for the first few turns.
    let may_be_about_later_turn = uses_header && headers(claim, answers, turns.len() - 1).is_empty();
    // `prints 3` leaves room for more output, as `Output: 3` does not.
    let is_partial = claim.marker == Marker::Verb && readings.iter().any(|text| shapes::is_part_of(text, &all));
    let plain = judgements.into_iter().find(|judgement| judgement.is_plain);
    let judgement = plain.unwrap_or_else(|| Judgement::of(Likeness::Unrelated, all.trim()));
    judgement.doubted_if(may_be_about_next_line || may_be_about_later_turn || is_partial)
}

/// Also tells whether the judgement rests on a slice's header.
fn judge_reading(text: &str, claim: &Claim, printed: &str, headers: &[(&str, Header)]) -> (Judgement, bool) {
    let likeness = match measures::judge(text, claim, printed, headers) {
        _ if text.trim() == printed.trim() => Likeness::Same,
        Verdict::Judged(judgement, uses_header) => return (judgement, uses_header),
        Verdict::Unknown => Likeness::Unrelated,
        Verdict::NotApplicable => comparison::compare(text, printed, claim),
    };
    (Judgement::of(likeness, printed.trim()), false)
}

/// The slices that the claim may be about, each with its header after this turn. One comes twice if printing its
/// capacity would change that.
fn headers<'c>(claim: &'c Claim, answers: &[Answer], turn: usize) -> Vec<(&'c str, Header)> {
    let mut headers = Vec::new();
    for (subject, inquiry) in &claim.subjects {
        let Some(turn) = answers[*inquiry].executions.get(turn) else { continue };
        let values = turn.values.iter().chain(&turn.values_if_read);
        headers.extend(values.filter_map(|seen| Some((&**subject, seen.header?))));
    }
    headers
}

/// A marked comment on a line of its own may be about several statements above it, or about the one below.
fn is_printed_nearby(claim: &Claim, turns: &[Execution], output: &str) -> bool {
    let until = turns.last().and_then(|turn| output.get(..turn.printed_until)).unwrap_or(output);
    claim.is_marked()
        && claim.is_below
        && (outputs::ends_with_lines(until, &claim.text)
            || claim.is_above_code && outputs::judge_anywhere(claim, output).is_some_and(|found| found.holds))
}

/// A deferred print runs later than its statement, so its claim may be about any line of the output.
pub(super) fn judge_deferred(claim: &Claim, output: &str) -> Option<Judgement> {
    // A line that lacks the call's fixed text, up to any verb or escape, comes from another statement.
    let fixed_text = claim.code.split_once("(\"").and_then(|(_, rest)| rest.split(['"', '%', '\\']).next());
    let lines = output.lines().rev().filter(|line| fixed_text.is_none_or(|text| line.contains(text)));
    let each = lines.flat_map(|line| {
        claim.readings().map(move |text| {
            let likeness = comparison::compare(text, line, claim);
            // Every line differs from a marked claim. The one that it is about has the same shape.
            let is_other_line = likeness == Likeness::Differs && !shapes::has_shape_of(text, line);
            (if is_other_line { Likeness::Unrelated } else { likeness }, line)
        })
    });
    let (likeness, line) = each.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    outputs::judge_anywhere(claim, output).filter(|found| found.holds).or(Some(Judgement::of(likeness, line.trim())))
}
