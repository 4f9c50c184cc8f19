//! Runs a reader's chain on each of its targets.
//!
//! A reader who compares releases wants to know of each one what it gives, or why it gives nothing. So an error on one
//! target never keeps the others from running.

use super::chain_program::ChainProgram;
use crate::diagnostic::{Cause, Error};
use crate::go::{ChainRun, Source};
use crate::limits::{Budget, Limit};
use crate::runtime::Target;

impl ChainProgram<'_, '_> {
    /// Returns the runs that have a result, and the error of each other target. Both are in the order of `targets`.
    ///
    /// Each target has as many steps as if the reader had chosen it alone, until one uses them up. An endless loop is
    /// most likely endless on all, so the rest then get only a part. The newest release runs first, since it matters most.
    pub(super) fn run_for_reader(
        &self,
        source: &Source<'_>,
        targets: &[Target],
        budget: &Budget,
    ) -> (Vec<ChainRun>, Vec<Error>) {
        let (mut runs, mut refusals, mut was_out_of_steps) = (Vec::new(), Vec::new(), false);
        for target in targets.iter().rev() {
            let budget = if was_out_of_steps { budget.renew_part() } else { budget.renew() };
            match self.run_on(source, *target, budget) {
                Ok(ran) => runs.push(self.with_notes(ran, budget)),
                Err(mut error) => {
                    let is_out_of_steps = matches!(error.cause, Some(Cause::OutOfSteps | Cause::TooLongToFollow));
                    if is_out_of_steps && was_out_of_steps {
                        error = Limit::StepsAfterRunningOut.at(error.span);
                    }
                    was_out_of_steps |= is_out_of_steps;
                    refusals.push(error.on(target.release(), target.arch()));
                }
            }
        }
        // The values in prose may need further runs.
        budget.renew();
        runs.reverse();
        refusals.reverse();
        (runs, refusals)
    }
}
