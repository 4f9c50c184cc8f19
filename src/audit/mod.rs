//! Tells which claims in some Markdown still hold, and which of its plain `go` fences could be ours.

mod adoption;
mod examples;
mod links;
mod trial;

use rayon::prelude::*;

use self::examples::Example;
use self::links::Links;
use self::trial::{Failure, Tried};
use crate::diagnostic::Span;
use crate::runtime::Release;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Finding {
    Claim(Checked),
    /// A block that can't run, or a claim that can't be judged, and why.
    Skipped(Span, String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Checked {
    pub(crate) span: Span,
    pub(crate) verdict: Verdict,
    pub(crate) claimed: String,
    /// What would be true on `release`.
    pub(crate) actual: String,
    pub(crate) release: Release,
    pub(crate) holds_on: Vec<Release>,
    /// Of a wrong claim. The Playground once had 32-bit words.
    pub(crate) holds_on_386: Vec<Release>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Holds,
    Stale,
    Wrong,
}

pub(crate) struct Audit {
    /// In the order of the text.
    pub(crate) findings: Vec<Finding>,
    pub(crate) blocks_run: usize,
    /// Each fence that can be adopted, with what to add to its end.
    pub(crate) tags: Vec<(Span, String)>,
}

impl Finding {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Claim(Checked { span, .. }) | Self::Skipped(span, _) => *span,
        }
    }
}

/// What is known of a block.
struct Standing {
    /// Alone or, failing that, after other blocks.
    result: Result<Tried, Failure>,
    runs_alone: bool,
    /// Whether later blocks can go on from it.
    is_link: bool,
    /// Whether it is yet to be tried after the blocks before it.
    is_pending: bool,
}

/// `found` is told how many blocks there are, and `done` is called for each.
pub(crate) fn audit(text: &str, release: Release, found: impl FnOnce(usize), done: impl Fn() + Sync) -> Audit {
    let examples = examples::find(text);
    found(examples.len());
    let alone = |example: &Example| {
        let result = trial::run(&[example], &[true], release).map(|mut tried| tried.remove(0));
        let may_go_on = result.as_ref().is_err_and(|failure| failure.lacks.is_some());
        let is_pending = may_go_on || example.goes_on();
        done();
        let is_link = is_pending || result.as_ref().is_ok_and(|tried| !tried.panics);
        Standing { runs_alone: result.is_ok() && !is_pending, result, is_link, is_pending }
    };
    let mut standings: Vec<_> = examples.par_iter().map(alone).collect();
    let links = settle(&examples, &mut standings, release);
    let tags = adoption::tags(&examples, &standings, &links);
    let blocks_run = standings.iter().filter(|standing| standing.result.is_ok()).count();
    let reported = |(example, standing): (&Example, Standing)| match standing.result {
        Ok(tried) => tried.findings,
        Err(failure) => Vec::from_iter(example.is_surely_go.then_some(Finding::Skipped(example.start, failure.reason))),
    };
    Audit { findings: examples.iter().zip(standings).flat_map(reported).collect(), blocks_run, tags }
}

/// Runs the blocks that go on from others. Each that fails leaves its chain, and the rest are linked anew.
fn settle(examples: &[Example], standings: &mut [Standing], release: Release) -> Links {
    loop {
        let links = Links::of(examples, standings);
        for block in &links.orphans {
            (standings[*block].is_pending, standings[*block].is_link) = (false, false);
        }
        let mut chains = links.chains(|block| standings[block].is_link);
        chains.retain(|chain| chain.iter().any(|block| standings[*block].is_pending));
        if chains.is_empty() {
            return links;
        }
        let run = |chain: &Vec<usize>| {
            let (members, wanted): (Vec<_>, Vec<_>) =
                chain.iter().map(|block| (&examples[*block], standings[*block].is_pending)).unzip();
            trial::run(&members, &wanted, release)
        };
        let results: Vec<_> = chains.par_iter().map(run).collect();
        for (chain, result) in chains.iter().zip(results) {
            record(chain, result, standings, &links.doubts);
        }
    }
}

fn record(chain: &[usize], result: Result<Vec<Tried>, Failure>, standings: &mut [Standing], doubts: &[bool]) {
    let all = match result {
        Ok(all) => all,
        Err(failure) => {
            let standing = &mut standings[chain[failure.member]];
            if standing.is_pending {
                standing.result = Err(failure);
            }
            (standing.is_pending, standing.is_link) = (false, false);
            return;
        }
    };
    // Those before a panic are run again, with the blocks that follow it.
    let panicking = all.iter().position(|tried| tried.panics);
    for (at, mut tried) in
        all.into_iter().enumerate().filter(|(at, _)| panicking.is_none_or(|panicking| panicking == *at))
    {
        let standing = &mut standings[chain[at]];
        standing.is_link &= !tried.panics;
        if std::mem::take(&mut standing.is_pending) {
            if doubts[chain[at]] {
                tried.withdraw_alarms();
            }

            standing.result = Ok(tried);
        }
    }
}
