//! Claims about a statement that assigns to several variables.
//!
//! ```go
//! a, b = b, a     // a=2 b=1
//! n, ok := m["k"] // 0 false
//! ```

use super::claim::Claim;
use super::remarks::outside_brackets;
use super::{Judgement, comparison};
use crate::go::Answer;

/// The variables that the statement `code` assigns to, if it has several targets and they are plain names.
pub(super) fn of(code: &str) -> Vec<&str> {
    let Some(end) = outside_brackets(code).find(|at| code[*at..].starts_with('=')) else { return Vec::new() };
    let names = Vec::from_iter(code[..end].trim_start_matches("var ").trim_end_matches(':').split(',').map(str::trim));
    let is_name = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let are_several = names.len() > 1 && names.iter().all(is_name);
    names.into_iter().filter(|name| are_several && *name != "_").collect()
}

/// Judges the claim as if the statement printed its targets. In a loop, the claim may be about any execution.
pub(super) fn judge(claim: &Claim, answers: &[Answer]) -> Option<Judgement> {
    let names = claim.targets.iter().map(|(name, _)| name.clone()).collect();
    let as_print = Claim { arguments: Some(names), ..claim.clone() };
    let printed = |execution: usize| {
        let text =
            |(_, inquiry): &(String, usize)| answers[*inquiry].executions[execution].values.first()?.text.as_deref();
        claim.targets.iter().map(text).collect::<Option<Vec<_>>>().map(|texts| texts.join(" "))
    };
    let executions = claim.targets.iter().map(|(_, inquiry)| answers[*inquiry].executions.len()).min()?;
    let each = Vec::from_iter((0..executions).map_while(printed));
    let judge = |printed: &String| {
        let likeness = claim.readings().map(|reading| comparison::compare(reading, printed, &as_print)).max()?;
        Some(Judgement::of(likeness, printed))
    };
    let best = each.iter().filter_map(judge).max_by_key(|judgement| (judgement.holds, judgement.is_claim))?;
    // Values are recorded only for the first few executions, and the claim may be about a later one.
    Some(best.excused_if(each.len() < executions || claim.is_callout))
}
