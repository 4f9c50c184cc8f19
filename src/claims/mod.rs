//! What authors say in comments that their code does, and whether it does.
//!
//! Most comments are prose, and prose must never fail a build. So a comment without a marker counts as a false claim
//! only if it has the shape of what the program gave. The stronger its marker, the less alike the two need be.

mod comparison;
mod descriptions;
mod markers;
mod measures;
mod outputs;
mod printed;
mod reading;
mod remarks;
mod shapes;
mod variables;

pub(crate) use outputs::{is_in_other_order, is_whole_output};
pub(crate) use reading::{Claim, Form, Reader, read};

use self::shapes::Likeness;
use crate::go::Answer;
use crate::trace::Run;

/// One claim against one run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Judgement {
    pub(crate) holds: bool,
    /// Whether it is plainly a claim, and not prose.
    pub(crate) is_plain: bool,
    /// What would be true in the claim's place.
    pub(crate) actual: String,
}

impl Judgement {
    fn of(likeness: Likeness, actual: impl Into<String>) -> Self {
        Self { holds: likeness == Likeness::Same, is_plain: likeness != Likeness::Unrelated, actual: actual.into() }
    }

    fn doubted_if(self, is_in_doubt: bool) -> Self {
        Self { is_plain: self.holds || self.is_plain && !is_in_doubt, ..self }
    }
}

/// For each claim of a block, its judgement on each of the block's runs that reached it.
pub(crate) fn judge<'r>(
    claims: &[Claim],
    runs: impl IntoIterator<Item = (&'r Run, &'r [Answer])>,
) -> Vec<Vec<(&'r Run, Judgement)>> {
    let mut judged = vec![Vec::new(); claims.len()];
    for (run, answers) in runs {
        let mut cursor = outputs::Cursor::new(&run.output);
        for (claim, judged) in claims.iter().zip(&mut judged) {
            let answer = claim.inquiry.map(|number| &answers[number]);
            let turns = answer.map_or(&[][..], |answer| &answer.executions);
            let has_printed = turns.iter().any(|turn| !turn.printed.is_empty());
            let judgement = match claim.form {
                Form::Expected(expected) => Some(cursor.judge(claim, expected, turns)),
                Form::Equality { is_literal } => variables::judge_equality(claim, turns, is_literal),
                Form::Statement
                    if has_printed || claim.arguments.is_some() && claim.is_marked() && !turns.is_empty() =>
                {
                    // `s = grow(s)` may print and assign, and the claim may be about either.
                    let of_output = printed::judge(claim, turns, answers, &run.output);
                    let of_variable = variables::judge_assigned(claim, turns);
                    let is_better =
                        |other: &Judgement| (other.holds, other.is_plain) > (of_output.holds, of_output.is_plain);
                    of_variable.filter(is_better).or(Some(of_output))
                }
                Form::Deferred if turns.is_empty() => None,
                Form::Deferred => printed::judge_deferred(claim, &run.output),
                Form::Statement if claim.variable.is_some() => variables::judge_assigned(claim, turns),
                Form::Statement | Form::Loose => outputs::judge_anywhere(claim, &run.output),
            };
            let judgement = judgement
                .map(|judgement| judgement.doubted_if(answer.is_some_and(|answer| answer.has_more_executions)));
            if let (Some(Judgement { holds: true, .. }), Some(last)) =
                (&judgement, turns.last().filter(|turn| !turn.printed.is_empty()))
            {
                cursor.pass(last.printed_until);
            }
            judged.extend(judgement.map(|judgement| (run, judgement)));
        }
    }
    judged.into_iter().map(unless_prose).collect()
}

/// A block of text below the code, against each run.
pub(crate) fn judge_text_block<'r>(text: &str, runs: impl Iterator<Item = &'r Run>) -> Vec<(&'r Run, Judgement)> {
    unless_prose(runs.map(|run| (run, outputs::judge_text(text, run))).collect())
}

/// What is plainly a claim on one release is a claim on all.
fn unless_prose(judged: Vec<(&Run, Judgement)>) -> Vec<(&Run, Judgement)> {
    if judged.iter().any(|(_, judgement)| judgement.is_plain) { judged } else { Vec::new() }
}
