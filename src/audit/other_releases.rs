//! Runs a program on the releases other than the one being checked, to tell a stale claim from a wrong one.
//!
//! A small program runs on all of them. A heavy one would take twenty times as long as its build, so the other releases
//! share a number of steps, and those for which nothing is left stay untried.

use std::cell::Cell;

use crate::diagnostic::{Kind, Result, Span};
use crate::go::{ChainRun, Source};
use crate::host::workers;
use crate::runtime::{Arch, Release, Target};

/// The other releases may together take this many times the steps of the first run.
const RUNS_WORTH: i64 = 7;
/// They may always take this many steps, which is a fraction of a second.
const LEAST_STEPS: i64 = 100_000_000;
/// The minor numbers of the releases that are tried first. Each is the last before a change that many articles have missed:
/// the growth formula, loop variables, stack buffers, the order of printed maps, and growth by capacity.
const TRIED_FIRST: [u8; 5] = [17, 21, 24, 11, 15];

/// The runs on some releases, and the releases for which no steps were left. One on which the program fails is in neither.
#[derive(Default)]
pub(super) struct Runs {
    pub(super) all: Vec<ChainRun>,
    pub(super) untried: Vec<Release>,
}

pub(super) struct Runner<'a> {
    source: &'a Source<'a>,
    steps_left: Cell<i64>,
}

impl<'a> Runner<'a> {
    /// Runs the program on the release being checked, with the budget of a build.
    pub(super) fn start(source: &'a Source<'a>, release: Release, arch: Arch) -> Result<(Self, ChainRun)> {
        let runner = Self { source, steps_left: Cell::new(i64::MAX) };
        let first = runner.run(release, arch)?;
        let spent = i64::MAX - runner.steps_left.get();
        runner.steps_left.set((spent * RUNS_WORTH).max(LEAST_STEPS));
        Ok((runner, first))
    }

    fn run(&self, release: Release, arch: Arch) -> Result<ChainRun> {
        let target =
            Target::new(release, arch).map_err(|never| Kind::Invalid.at(Span::default(), never.to_string()))?;
        let (ran, spent) = workers::within_memory(|budget| {
            budget.take((budget.steps_left() - self.steps_left.get()).max(0));
            let before = budget.steps_left();
            (self.source.run(target, budget), before - budget.steps_left())
        });
        self.steps_left.set(self.steps_left.get() - spent);
        ran
    }

    /// Runs the program on every release except `known`. The `named` ones, which the text is about, come first.
    pub(super) fn others(&self, arch: Arch, known: Option<Release>, named: &[Release]) -> Runs {
        let rank =
            |release: &Release| TRIED_FIRST.iter().position(|minor| *minor == release.minor()).unwrap_or(usize::MAX);
        let mut releases = Vec::from_iter(Release::all().filter(|release| !named.contains(release)));
        releases.sort_by_key(rank);
        let mut runs = Runs::default();
        for release in named.iter().copied().chain(releases).filter(|release| Some(*release) != known) {
            let ran = (self.steps_left.get() > 0).then(|| self.run(release, arch).ok()).flatten();
            match ran {
                Some(ran) => runs.all.push(ran),
                None if self.steps_left.get() <= 0 => runs.untried.push(release),
                None => {}
            }
        }
        runs.untried.sort();
        runs
    }
}
