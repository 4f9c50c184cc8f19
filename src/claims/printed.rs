//! Claims about what one statement prints.

use super::claim::{Claim, Quoting};
use super::markers::Marker;
use super::measures::{self, Verdict};
use super::remarks::outside_brackets;
use super::shapes::{self, Likeness};
use super::{Judgement, appearance, comparison, outputs};
use crate::go::{Answer, Execution};
use crate::runtime::Header;

/// The start of each kind of print call, up to the arguments that it prints.
#[rustfmt::skip]
const PRINTS: [&str; 8] = [
    "fmt.Println(", "fmt.Printf(", "fmt.Print(", "println(", "print(",
    "fmt.Fprintln(os.Stdout,", "fmt.Fprintf(os.Stdout,", "fmt.Fprint(os.Stdout,",
];

/// If `code` is a print call, returns its arguments other than string literals, as substrings of `code`.
pub(super) fn arguments(code: &str) -> Option<Vec<&str>> {
    let list = PRINTS.iter().find_map(|call| code.strip_prefix(call))?.strip_suffix(')')?;
    let commas = outside_brackets(list).filter(|at| list[*at..].starts_with(','));
    let mut start = 0;
    let pieces = commas.chain([list.len()]).map(|end| list[std::mem::replace(&mut start, end + 1)..end].trim());
    Some(pieces.filter(|piece| !piece.is_empty() && !piece.starts_with(['"', '`'])).collect())
}

/// Judges a claim about a statement that has run as `executions`. `output` is all that the statement's block printed.
pub(super) fn judge(claim: &Claim, executions: &[Execution], answers: &[Answer], output: &str) -> Judgement {
    let all: String = executions.iter().map(|execution| &*execution.printed).collect();
    let readings: Vec<_> = claim.readings().collect();
    // In a loop, a claim may be about the output of all executions together, or about that of any one.
    let of_all = |text: &&str| Judgement::of(comparison::compare(text, &all, claim), all.trim());
    let mut judgements: Vec<_> = readings.iter().filter(|_| executions.len() > 1).map(of_all).collect();
    // After a loop that is written on one line, the comment is beside the print too, and may be about any line.
    let is_loop_on_one_line = claim.code.starts_with("for ") && !claim.code.contains('\n') && !claim.is_on_own_line;
    let mut uses_header = false;
    for (number, execution) in executions.iter().enumerate() {
        let headers = headers(claim, answers, number);
        for text in &readings {
            let (judgement, rests_on_header) = judge_reading(text, claim, &execution.printed, &headers);
            uses_header |= rests_on_header;
            judgements.push(judgement);
            // In `fmt.Println(f())`, `f` may print lines first. The claim may be about the last line only.
            let last_line = execution.printed.trim_end().rsplit_once('\n').map(|(_, last)| last);
            let of_last_line = last_line.map(|line| judge_reading(text, claim, line, &headers).0);
            judgements.extend(of_last_line.filter(|judgement| judgement.holds));
            if is_loop_on_one_line {
                judgements.extend(execution.printed.lines().map(|line| judge_reading(text, claim, line, &[]).0));
            }
        }
    }
    if judgements.iter().any(|judgement| judgement.holds) || is_printed_nearby(claim, executions, output) {
        return Judgement::of(Likeness::Same, all.trim());
    }
    // A bare value between two lines of code is about the print above it, unless another statement prints that value.
    let is_bare_value = appearance::is_only_values(&claim.text) && !outputs::has_lines(output, &claim.text);
    let may_be_about_next_line = !claim.is_marked() && claim.is_above_code && !is_bare_value;
    // Headers are recorded only for the first few executions, and the claim may be about a later one.
    let may_be_about_later_execution = uses_header && headers(claim, answers, executions.len() - 1).is_empty();
    // `prints 3` allows that more is printed, whereas `Output: 3` does not.
    let is_partial = claim.marker == Marker::Verb && readings.iter().any(|text| shapes::is_part_of(text, &all));
    // `5 修改了底层数组` may be step 5 of an explanation. An author who has the page show the output does not need to quote it.
    let may_be_step = claim.quoting == Quoting::Exact && !claim.is_marked() && starts_like_step(&claim.text);
    let plain = judgements.into_iter().find(|judgement| judgement.is_claim);
    let judgement = plain.unwrap_or_else(|| Judgement::of(Likeness::Unrelated, all.trim()));
    judgement.excused_if(may_be_about_next_line || may_be_about_later_execution || is_partial || may_be_step)
}

/// Whether `text` is a number and then Chinese words, with no punctuation between them.
fn starts_like_step(text: &str) -> bool {
    let words = text.trim_start_matches(|c: char| c.is_ascii_digit());
    words.len() < text.len() && words.trim_start().starts_with(|c: char| c.is_alphabetic() && !c.is_ascii())
}

/// Judges one reading of a claim against `printed`. The flag tells whether the judgement needed a slice's header.
fn judge_reading(text: &str, claim: &Claim, printed: &str, headers: &[(&str, Header)]) -> (Judgement, bool) {
    let likeness = match measures::judge(text, claim, printed, headers) {
        _ if text.trim() == printed.trim() => Likeness::Same,
        Verdict::Judged(judgement, uses_header) => return (judgement, uses_header),
        Verdict::Unknown => Likeness::Unrelated,
        Verdict::NotApplicable => comparison::compare(text, printed, claim),
    };
    (Judgement::of(likeness, printed.trim()), false)
}

/// The slices that the claim may be about, each with its header after execution number `execution`. A slice is listed twice
/// if reading its capacity would change that capacity, as it can from Go 1.26.
fn headers<'c>(claim: &'c Claim, answers: &[Answer], execution: usize) -> Vec<(&'c str, Header)> {
    let mut headers = Vec::new();
    for (subject, inquiry) in &claim.subjects {
        let Some(execution) = answers[*inquiry].executions.get(execution) else { continue };
        let values = execution.values.iter().chain(&execution.values_if_read);
        headers.extend(values.filter_map(|seen| Some((&**subject, seen.header?))));
    }
    headers
}

/// Whether a marked comment on a line of its own states the output of several statements above it, or, if code follows
/// directly, any lines of the output.
fn is_printed_nearby(claim: &Claim, executions: &[Execution], output: &str) -> bool {
    let until = executions.last().and_then(|execution| output.get(..execution.printed_until)).unwrap_or(output);
    claim.is_marked()
        && claim.is_on_own_line
        && (outputs::ends_with_lines(until, &claim.text)
            || claim.is_above_code && outputs::judge_anywhere(claim, output).is_some_and(|found| found.holds))
}

/// Judges a claim beside a deferred print. That runs later than its statement, so any line of the output may be meant.
pub(super) fn judge_deferred(claim: &Claim, output: &str) -> Option<Judgement> {
    // A line is from another statement if it lacks the start of the call's string, up to the first `%` or backslash.
    let fixed_text = claim.code.split_once("(\"").and_then(|(_, rest)| rest.split(['"', '%', '\\']).next());
    let lines = output.lines().rev().filter(|line| fixed_text.is_none_or(|text| line.contains(text)));
    let each = lines.flat_map(|line| {
        claim.readings().map(move |text| {
            let likeness = comparison::compare(text, line, claim);
            // A marked claim differs from every other line too. Only a line of the same shape can be the one it means.
            let is_other_line = likeness == Likeness::Differs && !shapes::has_shape_of(text, line);
            (if is_other_line { Likeness::Unrelated } else { likeness }, line)
        })
    });
    let (likeness, line) = each.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    outputs::judge_anywhere(claim, output).filter(|found| found.holds).or(Some(Judgement::of(likeness, line.trim())))
}
