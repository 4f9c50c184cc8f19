//! The `audit` command: checks the claims in Markdown that was not written for this plugin.
//!
//! 1. `examples.rs` finds the code blocks that may be Go, and `pasted_results.rs` the results of their benchmarks.
//! 2. `trial.rs` runs each block alone, and judges its claims on every release.
//! 3. `links.rs` guesses chains for the blocks that failed for lack of a name, and those chains are run.
//! 4. `adoption.rs` works out the tags that would make a build run the blocks in the same way.

mod adoption;
mod examples;
mod links;
mod pasted_results;
mod trial;

use rayon::prelude::*;

use self::examples::Example;
use self::links::Links;
use self::trial::{Failure, Outcome};
use crate::diagnostic::Span;
use crate::runtime::Release;

/// One entry of the audit's report.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Finding {
    Claim(Checked),
    /// A block that can't run, or a claim that can't be judged, and why.
    Skipped(Span, String),
}

/// A claim with its verdict.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Checked {
    pub(crate) span: Span,
    pub(crate) verdict: Verdict,
    pub(crate) claimed: String,
    /// The text that would make the claim true on `release`.
    pub(crate) actual: String,
    pub(crate) release: Release,
    pub(crate) holds_on: Vec<Release>,
    /// For a wrong claim, the releases on which it holds on 386. Authors may have copied it from the Go Playground,
    /// which once had 32-bit words.
    pub(crate) holds_on_386: Vec<Release>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    /// The claim is true on the release being checked.
    Holds,
    /// The claim is true only on other releases.
    Stale,
    /// The claim is false on every release.
    Wrong,
}

pub(crate) struct Audit {
    /// The findings, in the order of the text.
    pub(crate) findings: Vec<Finding>,
    pub(crate) blocks_run: usize,
    /// For `--adopt`: each opening fence that can be tagged, with the text to add to its end.
    pub(crate) tags: Vec<(Span, String)>,
}

impl Finding {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Claim(Checked { span, .. }) | Self::Skipped(span, _) => *span,
        }
    }
}

/// What the audit has found out about a block so far.
struct BlockState {
    /// The result of running the block alone or, if that was not possible, in a chain.
    result: Result<Outcome, Failure>,
    runs_alone: bool,
    /// Whether the block can be part of a chain. A block that has failed or panicked can't.
    is_chainable: bool,
    /// Whether the block still has to be run in a chain.
    is_pending: bool,
}

/// Audits the Markdown `text` for `release`. To show progress, `found` gets the number of blocks, and `done` is called
/// after each block's first run.
pub(crate) fn audit(text: &str, release: Release, found: impl FnOnce(usize), done: impl Fn() + Sync) -> Audit {
    let examples = examples::find(text);
    found(examples.len());
    let alone = |example: &Example| {
        let result = trial::run(&[example], &[true], release).map(|mut outcome| outcome.remove(0));
        let lacks_name = result.as_ref().is_err_and(|failure| failure.missing_name.is_some());
        let is_pending = lacks_name || example.is_continuation();
        done();
        let is_chainable = is_pending || result.as_ref().is_ok_and(|outcome| outcome.failure_tag.is_none());
        BlockState { runs_alone: result.is_ok() && !is_pending, result, is_chainable, is_pending }
    };
    let mut states: Vec<_> = examples.par_iter().map(alone).collect();
    let links = run_chains(&examples, &mut states, release);
    let tags = adoption::tags(&examples, &states, &links);
    let blocks_run = states.iter().filter(|state| state.result.is_ok()).count();
    let reported = |(example, state): (&Example, BlockState)| match state.result {
        Ok(outcome) => outcome.findings,
        Err(failure) => Vec::from_iter(example.is_surely_go.then_some(Finding::Skipped(example.start, failure.reason))),
    };
    let mut findings = Vec::from_iter(examples.iter().zip(states).flat_map(reported));
    // One block of results may be about several examples, in any order.
    findings.sort_by_key(|finding| finding.span().start);
    Audit { findings, blocks_run, tags }
}

/// Runs the pending blocks in their chains. A block that fails leaves its chain, and the others are linked and run
/// again, until no block is pending.
fn run_chains(examples: &[Example], states: &mut [BlockState], release: Release) -> Links {
    loop {
        let links = Links::of(examples, states);
        for block in &links.orphans {
            (states[*block].is_pending, states[*block].is_chainable) = (false, false);
        }
        let mut chains = links.chains(|block| states[block].is_chainable);
        chains.retain(|chain| chain.iter().any(|block| states[*block].is_pending));
        if chains.is_empty() {
            return links;
        }
        let run = |chain: &Vec<usize>| {
            let (members, wanted): (Vec<_>, Vec<_>) =
                chain.iter().map(|block| (&examples[*block], states[*block].is_pending)).unzip();
            trial::run(&members, &wanted, release)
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
            if state.is_pending {
                state.result = Err(failure);
            }
            (state.is_pending, state.is_chainable) = (false, false);
            return;
        }
    };
    // If a block panics or fails a test, only its own result is kept. The other blocks stay pending, and run again without it.
    let panicking = all.iter().position(|outcome| outcome.failure_tag.is_some());
    for (at, mut outcome) in
        all.into_iter().enumerate().filter(|(at, _)| panicking.is_none_or(|panicking| panicking == *at))
    {
        let state = &mut states[chain[at]];
        state.is_chainable &= outcome.failure_tag.is_none();
        if std::mem::take(&mut state.is_pending) {
            if doubts[chain[at]] {
                outcome.skip_false_claims();
            }

            state.result = Ok(outcome);
        }
    }
}
