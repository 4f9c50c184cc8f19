//! The `audit` command: checks the claims in Markdown that was not written for this plugin.
//!
//! 1. `examples.rs` finds the code blocks that may be Go, with their outputs and the results of their benchmarks.
//! 2. `trial.rs` runs each block alone, and `verdicts.rs` judges its claims on every release.
//! 3. `links.rs` guesses chains for the blocks that failed for lack of a name, and those chains are run.
//! 4. For `--adopt`, `adoption.rs` works out the tags that would make a build run the blocks in the same way, and
//!    `rehearsal.rs` checks that the build would pass.

mod adoption;
mod examples;
mod findings;
mod links;
mod named_releases;
mod other_releases;
mod pasted_results;
mod prose;
mod rehearsal;
mod trial;
mod unpublished;
mod verdicts;

use rayon::prelude::*;

pub(crate) use self::adoption::{Adoption, Results};
use self::examples::{Example, Fence};
pub(crate) use self::findings::{Checked, Finding, Skip, Verdict};
use self::links::{Links, Standing};
use self::trial::{Failure, Outcome};
use crate::runtime::Release;
use crate::settings::BookConfig;

/// A file to audit, and how.
pub(crate) struct Task<'a> {
    pub(crate) text: &'a str,
    /// Tells whether an offset of `text` is in the file itself, and not in one that it includes.
    pub(crate) is_own: &'a (dyn Fn(usize) -> bool + Sync),
    /// The settings of the book that the file is in.
    pub(crate) book: &'a BookConfig,
    /// The release that the claims should hold on.
    pub(crate) release: Release,
    /// Whether the blocks that `--adopt` tags will show their results or only be checked. It is `None` without `--adopt`.
    pub(crate) adopts: Option<Results>,
}

pub(crate) struct Audit {
    /// The findings, in the order of the text.
    pub(crate) findings: Vec<Finding>,
    pub(crate) blocks_run: usize,
    pub(crate) adoption: Adoption,
}

/// What the audit has found out about a block so far.
struct BlockState {
    /// The result of running the block alone or, if that was not possible, in a chain.
    result: Result<Outcome, Failure>,
    standing: Standing,
}

/// To show progress, `found` gets the number of blocks, and `done` is called after each block's first run.
pub(crate) fn audit(task: &Task<'_>, found: impl FnOnce(usize), done: impl Fn() + Sync) -> Audit {
    let mut examples = examples::find(task.text, task.book, task.is_own);
    found(examples.len());
    let first_run = |example: &mut Example| {
        let state = run_alone(example, task);
        done();
        state
    };
    let mut states: Vec<_> = examples.par_iter_mut().map(first_run).collect();
    run_chains(&examples, &mut states, task);
    let adoption = task.adopts.map(|results| adoption::adopt(task, results, &examples, &states)).unwrap_or_default();
    let blocks_run = states.iter().filter(|state| state.result.is_ok()).count();
    let reported = |(example, state): (&Example, BlockState)| match state.result {
        Ok(outcome) => outcome.findings,
        Err(failure) => Vec::from_iter(example.is_surely_go.then_some(Finding::Skipped(example.start, failure.skip))),
    };
    let mut findings = Vec::from_iter(examples.iter().zip(states).flat_map(reported));
    // One block of results may be about several examples, in any order.
    findings.sort_by_key(|finding| finding.span().start);
    Audit { findings, blocks_run, adoption }
}

/// Runs a block by itself. If an untagged block does not compile, it is tried again as with `strict=false`, and stays so.
fn run_alone(example: &mut Example, task: &Task<'_>) -> BlockState {
    let run = |example: &Example| trial::run(&[example], &[true], task).map(|mut outcomes| outcomes.remove(0));
    let mut result = run(example);
    if let Err(failure) = &result
        && failure.is_rejected
        && !matches!(example.fence, Fence::Ours(..))
    {
        let forgiven = example.code.forgiven();
        let strict = std::mem::replace(&mut example.code, forgiven);
        match run(example) {
            Err(again) if again.skip == failure.skip => example.code = strict,
            again => result = again,
        }
    }
    let missing_name = result.as_ref().err().and_then(|failure| failure.missing_name.clone());
    let is_pending = missing_name.is_some() || example.is_continuation();
    let standing = Standing {
        runs_alone: result.is_ok() && !is_pending,
        has_run: result.is_ok(),
        is_chainable: is_pending || result.as_ref().is_ok_and(|outcome| outcome.failure_tag.is_none()),
        is_pending,
        missing_name,
    };
    BlockState { result, standing }
}

/// Runs the pending blocks in their chains. A block that fails leaves its chain, and the others are linked and run
/// again, until no block is pending.
fn run_chains(examples: &[Example], states: &mut [BlockState], task: &Task<'_>) {
    loop {
        let links = Links::of(examples, &Vec::from_iter(states.iter().map(|state| state.standing.clone())));
        for block in &links.orphans {
            states[*block].standing.leave_chain();
        }
        let mut chains = links.chains(|block| states[block].standing.is_chainable);
        chains.retain(|chain| chain.iter().any(|block| states[*block].standing.is_pending));
        if chains.is_empty() {
            return;
        }
        let run = |chain: &Vec<usize>| {
            let (members, wanted): (Vec<_>, Vec<_>) =
                chain.iter().map(|block| (&examples[*block], states[*block].standing.is_pending)).unzip();
            trial::run(&members, &wanted, task)
        };
        let results: Vec<_> = chains.par_iter().map(run).collect();
        for (chain, result) in chains.iter().zip(results) {
            record(chain, result, states, &links.doubts);
        }
    }
}

/// Stores the `result` of running `chain` in the states of its pending blocks.
fn record(chain: &[usize], result: Result<Vec<Outcome>, Failure>, states: &mut [BlockState], doubts: &[bool]) {
    let all = match result {
        Ok(all) => all,
        Err(failure) => {
            let state = &mut states[chain[failure.member]];
            if state.standing.is_pending {
                (state.result, state.standing.has_run) = (Err(failure), false);
            }
            state.standing.leave_chain();
            return;
        }
    };
    // If a block panics or fails a test, only its own result is kept. The other blocks stay pending, and run again without it.
    let panicking = all.iter().position(|outcome| outcome.failure_tag.is_some());
    for (at, mut outcome) in
        all.into_iter().enumerate().filter(|(at, _)| panicking.is_none_or(|panicking| panicking == *at))
    {
        let state = &mut states[chain[at]];
        state.standing.is_chainable &= outcome.failure_tag.is_none();
        if std::mem::take(&mut state.standing.is_pending) {
            if doubts[chain[at]] {
                outcome.skip_false_claims();
            }
            (state.result, state.standing.has_run) = (Ok(outcome), true);
        }
    }
}
