//! Claims: the comments in which an author states what the code does, and whether they are true.
//!
//! Most comments are prose, and prose must never fail a build. So a comment without a *marker* such as `Output:` counts
//! as a false claim only if it has the same shape as the real result. The stronger its marker, the less alike the two
//! need to be:
//!
//! ```go
//! fmt.Println(s) // [1 2]            holds, if s prints as [1 2]
//! fmt.Println(s) // [1 3]            is a false claim: it is a list of numbers too
//! fmt.Println(s) // 7                is prose: it has another shape
//! fmt.Println(s) // Output: 7        is a false claim, because of its marker
//! ```
//!
//! The work has two steps. Before the program runs, [`read`] finds the comments that may be claims, and adds an
//! *inquiry* to the program for each value or output that they need. After it has run, [`judge`] compares them with the
//! answers.
//!
//! A build and `audit` read and judge claims in just the same way.
//!
//! The lines that an author pastes from `go test -bench` are claims too (`result_lines.rs`).
//!
//! A *reading* of a comment is a part of it that may be the stated value (`remarks.rs`). A *figure* is any item of a
//! text other than a word: a number, a boolean, an address or a list (`shapes.rs`).

mod appearance;
mod claim;
mod comparison;
mod descriptions;
mod embedded;
mod failures;
mod markers;
mod measures;
mod noise;
mod outputs;
mod printed;
mod reading;
mod remarks;
mod result_lines;
mod scalars;
mod shapes;
mod sites;
mod targets;
mod test_results;
mod variables;

pub(crate) use claim::{Claim, Form, Quoting};
pub(crate) use failures::Rejection;
pub(crate) use noise::{Conditions, printable};
pub(crate) use outputs::{is_in_other_order, judge_output_block};
pub(crate) use reading::read;
pub(crate) use result_lines::{ResultLine, read_result_lines};
pub(crate) use test_results::{pasted_test_results, without_times_and_places};

use self::shapes::Likeness;
use crate::go::{Answer, Execution};
use crate::trace::Run;

/// The result of checking one claim against one run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Judgement {
    pub(crate) holds: bool,
    /// Whether the comment is clearly a claim. If it is not, it may be prose, and must not be reported as false.
    pub(crate) is_claim: bool,
    /// The text that would make the claim true.
    pub(crate) actual: String,
}

impl Judgement {
    fn of(likeness: Likeness, actual: impl Into<String>) -> Self {
        Self { holds: likeness == Likeness::Same, is_claim: likeness != Likeness::Unrelated, actual: actual.into() }
    }

    /// Turns a false claim into possible prose if the real text has an address as a decimal number, as a `uintptr` is printed.
    /// The model makes addresses up.
    fn unless_made_up(self, run: &Run) -> Self {
        let mut numbers =
            self.actual.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u64>().ok());
        let has_address =
            numbers.any(|number| run.addresses.iter().any(|object| (object.start..=object.end).contains(&number)));
        self.excused_if(has_address)
    }

    /// If `is_in_doubt`, turns a false claim into possible prose. A claim that holds stays a claim.
    fn excused_if(self, is_in_doubt: bool) -> Self {
        Self { is_claim: self.holds || self.is_claim && !is_in_doubt, ..self }
    }
}

/// Judges each claim of a block on each of the block's `runs` that reached it. A run comes with the answers to the
/// inquiries. A comment that turns out to be prose gets no judgements.
pub(crate) fn judge<'r>(
    claims: &[Claim],
    runs: impl IntoIterator<Item = (&'r Run, &'r [Answer])>,
) -> Vec<Vec<(&'r Run, Judgement)>> {
    let mut judged = vec![Vec::new(); claims.len()];
    for (run, answers) in runs {
        let mut cursor = outputs::Cursor::new(&run.output);
        for (claim, judged) in claims.iter().zip(&mut judged) {
            let answer = claim.inquiry.map(|number| &answers[number]);
            let executions = answer.map_or(&[][..], |answer| &answer.executions);
            let judgement = match claim.form {
                Form::Expected(expected) => Some(cursor.judge(claim, expected, executions)),
                Form::Equality { is_definite } => variables::judge_equality(claim, executions, is_definite),
                Form::Statement => embedded::judge(claim, |claim| judge_statement(claim, executions, answers, run)),
                Form::Deferred if executions.is_empty() => None,
                Form::Deferred => printed::judge_deferred(claim, &run.output),
                Form::Panic => answer.and_then(|answer| failures::judge_panic(claim, answer, run)),
                Form::Loose => outputs::judge_anywhere(claim, &run.output),
                Form::Unknown => None,
            };
            let judgement =
                judgement
                    .map(|judgement| judgement.excused_if(answer.is_some_and(|answer| answer.has_more_executions)))
                    .map(|judgement| {
                        if matches!(claim.form, Form::Expected(_)) { judgement } else { judgement.unless_made_up(run) }
                    });
            if let (Some(Judgement { holds: true, .. }), Some(last)) =
                (&judgement, executions.last().filter(|execution| !execution.printed.is_empty()))
            {
                cursor.pass(last.printed_until);
            }
            judged.extend(judgement.map(|judgement| (run, judgement)));
        }
    }
    judged.into_iter().map(unless_prose).collect()
}

/// Judges a claim about what its statement prints or assigns.
fn judge_statement(claim: &Claim, executions: &[Execution], answers: &[Answer], run: &Run) -> Option<Judgement> {
    let has_printed = executions.iter().any(|execution| !execution.printed.is_empty());
    if has_printed || claim.arguments.is_some() && claim.is_marked() && !executions.is_empty() {
        // `s = grow(s)` may both print and assign, and the claim may be about either.
        let of_output = printed::judge(claim, executions, answers, &run.output);
        let is_better = |other: &Judgement| (other.holds, other.is_claim) > (of_output.holds, of_output.is_claim);
        variables::judge_assigned(claim, executions).filter(is_better).or(Some(of_output))
    } else if !claim.targets.is_empty() {
        targets::judge(claim, answers)
    } else if claim.variable.is_some() {
        variables::judge_assigned(claim, executions)
    } else {
        outputs::judge_anywhere(claim, &run.output)
    }
}

/// Judges a pasted result line against each run that has its benchmark.
pub(crate) fn judge_result_line<'r>(
    line: &ResultLine,
    runs: impl Iterator<Item = &'r Run>,
) -> Vec<(&'r Run, Judgement)> {
    unless_prose(runs.filter_map(|run| Some((run, line.judge(run)?))).collect())
}

/// Keeps all judgements of a comment if it is clearly a claim on at least one run, and otherwise drops them all.
pub(crate) fn unless_prose(judged: Vec<(&Run, Judgement)>) -> Vec<(&Run, Judgement)> {
    if judged.iter().any(|(_, judgement)| judgement.is_claim) { judged } else { Vec::new() }
}
