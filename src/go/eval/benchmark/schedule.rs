//! Picks the `b.N` of a benchmark's next run, until the runs so far give its figures.
//!
//! Like `go test`, it starts with one iteration. Then come a few short runs, which find a short period. If they don't,
//! groups of three runs follow for [`trend`], each group longer than the one before, for as long as that is affordable.

use super::figures::Figures;
use super::sample::{Boundary, Sample};
use super::trend::{LONGEST_PERIOD, Trend};
use super::{periodic, trend};
use crate::diagnostic::{Error, Kind, Span};
use crate::limits::{self, Limit};
use crate::message::message;

/// The lengths of the short runs. The first is the fewest iterations that can show a period after an untypical first
/// one. The last is enough for the tiny allocator's longest period, which is 16.
const SHORT_RUNS: [u64; 3] = [3, 10, 48];
/// A short run is skipped if the next one takes fewer steps than this.
const CHEAP_STEPS: u64 = 20_000;
/// A short run other than the first is made only if it takes fewer steps than this.
const MOST_STEPS_FOR_SHORT_RUN: u64 = 200_000_000;

/// The length of the first run in each group of three.
const GROUPS: [u64; 4] = [LONGEST_PERIOD, 480, 4800, 48_000];
/// From this length on, a group has passed the points at which ordinary code changes its ways: `strconv.Itoa` allocates
/// from 100 on, and an integer in an interface from 256. The schedule starts here if it can.
const LONG_ENOUGH: u64 = 480;
/// The runs of a group are 1, 2 and 4 times its length.
const LENGTHS_IN_GROUP: u64 = 7;

/// The extra run may take this many steps, if that makes it longer than it has to be.
const STEPS_FOR_EXTRA_RUN: u64 = 500_000;

pub(super) enum Next {
    /// The benchmark has to run with this `b.N`.
    Run(u64),
    Done(Figures),
    Refuse(Error),
}

#[derive(Default)]
pub(super) struct Schedule {
    /// The length and the steps of the previous run.
    previous: (u64, u64),
    /// The runs of the current group so far. It is `None` before the first group.
    group: Option<Vec<Sample>>,
}

impl Schedule {
    /// Decides what follows a run of the benchmark at `span`. `boundaries` is `None` if the run was not one plain loop.
    pub(super) fn next(&mut self, sample: Sample, boundaries: Option<&[Boundary]>, span: Span) -> Next {
        let (length, steps) = (sample.length, sample.steps);
        let (previous_length, previous_steps) = std::mem::replace(&mut self.previous, (length, steps));
        if let Some(outcome) = boundaries.and_then(|boundaries| periodic::figures(boundaries, &sample.counts)) {
            return outcome.map_or_else(Next::Refuse, Next::Done);
        }
        // Comparing two runs tells the steps of an iteration from those of the set-up.
        let per_iteration = steps.saturating_sub(previous_steps) / (length - previous_length);
        let steps_for = |iterations: u64| steps + per_iteration * iterations;
        let mut groups = GROUPS
            .into_iter()
            .filter(|group| *group > length && steps_for(group * LENGTHS_IN_GROUP) < limits::BENCHMARK_GROUP_STEPS);

        let Some(group) = &mut self.group else {
            let mut short_runs = SHORT_RUNS.into_iter().filter(|run| *run > length);
            let cheap = short_runs.clone().rfind(|run| steps_for(*run) < CHEAP_STEPS);
            let is_worthwhile =
                |run: &u64| length == 1 || boundaries.is_some() && steps_for(*run) < MOST_STEPS_FOR_SHORT_RUN;
            if let Some(run) = cheap.or(short_runs.next()).filter(is_worthwhile) {
                return Next::Run(run);
            }
            self.group = Some(Vec::new());
            let first = groups.rfind(|group| *group <= LONG_ENOUGH);
            return first.map_or_else(|| Next::Refuse(unsettled(span, length)), Next::Run);
        };
        group.push(sample);
        let [first, second, third] = &group[..] else { return Next::Run(2 * length) };
        let next = match (trend::judge([first, second, third]), groups.next()) {
            (Trend::Settled(outcome), _) => outcome.map_or_else(Next::Refuse, Next::Done),
            (Trend::Irregular(_) | Trend::Approaching(_), Some(longer)) => Next::Run(longer),
            (Trend::Irregular(figures), None) if first.length >= LONG_ENOUGH => Next::Done(figures),
            (Trend::Irregular(_), None) => Next::Refuse(unsettled(span, length)),
            (Trend::Approaching(decision), None) => Next::Refuse(approaching(decision.unwrap_or(span), length)),
        };
        group.clear();
        next
    }

    /// The length of a run after the benchmark has been measured, whose purpose is to show what depends on the number of
    /// iterations. So it is more than twice as long as the last, and odd.
    pub(super) fn extra_run(&self) -> u64 {
        let (length, steps) = self.previous;
        (2 * length).max(STEPS_FOR_EXTRA_RUN * length / steps.max(1)) | 1
    }
}

fn unsettled(span: Span, iterations: u64) -> Error {
    Limit::BenchmarkGroupSteps { iterations }.at(span)
}

fn approaching(span: Span, iterations: u64) -> Error {
    let message = message!(error.not_settled, iterations);
    Kind::Undecidable.at(span, message).hint(message!(hint.same_or_smaller))
}
