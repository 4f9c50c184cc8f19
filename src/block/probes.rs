//! Turns a block into probes for the commands `export` and `verify`. A probe is a whole Go program together with the
//! results that the model predicts for it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::chain_program::ChainProgram;
use super::plan::{Chain, Dependent, Plan};
use super::{Predictions, Prepared, totals};
use crate::diagnostic::{Error, Kind, Result};
use crate::go::{self, ChainRun, Remark, Source, TestFile};
use crate::limits::Budget;
use crate::runtime::{BackingFeature, Target};
use crate::settings::{BlockKind, Need};
use crate::trace::{Benchmark, LineCost, Run};

/// `verify` does not run a settings block whose array is larger than this many bytes, to spare the machine's memory.
const LARGEST_REAL_ARRAY: u64 = 512 << 20;
/// `verify` does not run a settings block with `until` that appends more elements than this, because it takes too long.
const MAX_REAL_APPENDS: u64 = 1 << 30;

/// What a program does, as far as it can be seen from outside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Ran {
        output: String,
        panic: Option<String>,
    },
    /// The compiler rejects the program.
    Rejected,
}

pub(crate) struct Probe {
    pub(crate) target: Target,
    pub(crate) program: String,
    /// This is there if the program is a `_test.go` file.
    pub(crate) test_file: Option<TestFile>,
    /// The results that the model predicts for the program's benchmarks.
    pub(crate) benchmarks: Vec<Benchmark>,
    /// Whether the block has `storage=heap`. The real compiler must then be told to give appends no stack buffers.
    pub(crate) heap_only: bool,
    /// The outcome that the model predicts, or the reason why a real run can't be compared with the model.
    pub(crate) expected: std::result::Result<Outcome, String>,
    /// The byte ranges of the predicted output that are addresses. A real run may print any address there.
    pub(crate) addresses: Vec<Range<u64>>,
    /// Whether the lines of the output may come in any order.
    pub(crate) is_unordered: bool,
    /// Whether the page shows the cost of the program, and leaves nothing out of it but printing.
    pub(crate) claims_totals: bool,
    /// Whether the program measures its own allocations. Only the last line of its output is then compared, which has the
    /// totals.
    pub(crate) is_measurement: bool,
    /// The compiler's decisions and the arrays that the model predicts. This is `None` if only the outcome is checked.
    pub(crate) predictions: Option<Predictions>,
}

impl Probe {
    /// Dumps the program as it is after one of the model's passes. An error's span is in [`Self::program`].
    pub(crate) fn text_after(&self, pass: go::Pass) -> Result<String> {
        go::Source::whole(&self.program, Default::default(), !self.heap_only)?.text_after(pass, self.target)
    }

    /// A second probe for this program, which checks the model's count of its allocations. It is `None` if the page does not
    /// claim to have counted them all, or the program does not return from `main`.
    pub(crate) fn measurement(&self) -> Option<Self> {
        if !self.claims_totals || self.test_file.is_some() || self.program.contains("os.Exit") {
            return None;
        }
        let predicted = totals::silenced(&self.program).and_then(|silenced| {
            Ok((totals::measured(&silenced)?, totals::predict(&silenced, self.target, !self.heap_only)?))
        });
        let (program, expected) = match predicted {
            Ok((program, Ok(totals))) => (program, Ok(Outcome::Ran { output: totals.line(), panic: None })),
            Ok((program, Err(why))) => {
                (program, Err(format!("its allocations can't be measured: {}", why.reason().english())))
            }
            Err(error) => {
                (self.program.clone(), Err(format!("its allocations can't be measured: {}", error.message.english())))
            }
        };

        Some(Self {
            heap_only: self.heap_only,
            expected,
            is_measurement: true,
            ..rejection_probe(self.target, program)
        })
    }
}

impl Outcome {
    pub(crate) fn of(run: &Run) -> Self {
        Self::Ran { output: run.output.clone(), panic: run.panic.clone() }
    }

    pub(crate) fn of_chain(ran: &ChainRun) -> Self {
        Self::Ran { output: ran.output.clone(), panic: ran.blocks.iter().find_map(|run| run.panic.clone()) }
    }
}

impl Prepared<'_> {
    pub(super) fn settings_probes(&self, always_predict: bool) -> Result<Vec<Probe>> {
        let with_predictions = always_predict
            || [Need::Growths, Need::Allocations, Need::Frames].into_iter().any(|need| self.settings.needs(need));
        let mut probes = Vec::new();
        self.each_scenario(|scenario| {
            let run = scenario.run()?;
            let (end, size) = (run.slices[0].end, run.slices[0].element.growth.size);
            let appends = end.len - run.slices[0].made.map_or(0, |made| made.len);
            let too_large = end.cap.saturating_mul(size) > LARGEST_REAL_ARRAY
                || appends > MAX_REAL_APPENDS && self.settings.until.is_some();
            let expected = if too_large {
                Err(format!("a real run needs an array of more than {} MiB", LARGEST_REAL_ARRAY >> 20))
            } else {
                Ok(Outcome::of(&run))
            };
            probes.push(Probe {
                expected,
                predictions: with_predictions.then(|| Predictions::of_arrays(std::slice::from_ref(&run))),
                ..rejection_probe(run.target, scenario.program())
            });
            Ok(())
        })?;
        Ok(probes)
    }
}

impl Plan<'_> {
    pub(super) fn chain_probes(&self, chain: &Chain, always_predict: bool) -> Result<Vec<Probe>> {
        let program = ChainProgram::new(self, chain);
        let (settings, source) = (&program.leader().settings, program.source().map(|parsed| parsed.0));
        let mut probes = Vec::new();
        for target in settings.targets()?.into_iter().filter(|_| chain.shared < chain.members.len()) {
            probes.push(match &source {
                Ok(source) => probe(
                    source,
                    target,
                    always_predict
                        || source
                            .shown
                            .iter()
                            .any(|shown| shown.growths || shown.allocations || shown.memory || shown.reasons),
                ),
                // The model could not parse the chain. If the faulty block is a whole program or is meant to fail, its
                // text goes to the real compiler unchanged, which should reject it too.
                Err(error) => {
                    let (piece, _) = program.joined.locate(error.span);
                    let code = &program.joined.text[program.joined.pieces[piece].range()];
                    if !code.trim_start().starts_with("package ")
                        && self.prepared(chain.members[piece]).tags.compile_fail.is_none()
                    {
                        return Err(program.locate_in_chapter(error.clone()));
                    }
                    Probe { expected: expected_after(error), ..rejection_probe(target, go::unparsed_program(code)) }
                }
            });
        }
        Ok(probes)
    }

    /// Probes for the value in prose `block`: its chain, with a line added that prints the value. Returns `None` if the
    /// block is not a value that depends on this job's chain.
    ///
    /// `shown` holds the runs that the page shows for the value. A probe whose added line would print something else,
    /// because the print itself makes a slice escape, is marked as not comparable.
    pub(crate) fn value_probes(
        &self,
        job: &super::Job,
        block: usize,
        shown: Option<&[Run]>,
    ) -> Option<Result<Vec<Probe>>> {
        let super::Job::Chain(chain) = job else { return None };
        let Dependent { position, .. } = chain
            .dependents
            .iter()
            .find(|dependent| dependent.block == block && self.prepared(block).kind == BlockKind::Value)?;
        let (value, joined) = (self.prepared(block), self.joined(&chain.with_value(*position, block)));
        let probes = || {
            let source = self.plain_source(&joined, block).map_err(|error| error.placed(|_| value.block.head))?;
            let checked = |(at, target): (usize, Target)| {
                let printed =
                    source.run(target, &Budget::whole()).ok().map(|mut ran| ran.blocks.remove(position + 1).output);
                let probe = probe(&source, target, false);
                let is_changed = shown.is_some_and(|runs| {
                    let run = &runs[at];
                    Some(run.output_if_printed.as_ref().unwrap_or(&run.output)) != printed.as_ref()
                });
                if is_changed {
                    Probe { expected: Err("printing the value would change it".to_owned()), ..probe }
                } else {
                    probe
                }
            };
            Ok(value.settings.targets()?.into_iter().enumerate().map(checked).collect())
        };
        Some(super::guarded(value.block.head, probes))
    }
}

/// A probe that expects the compiler to reject `program`, and predicts nothing else.
fn rejection_probe(target: Target, program: String) -> Probe {
    Probe {
        target,
        program,
        test_file: None,
        benchmarks: Vec::new(),
        heap_only: false,
        expected: Ok(Outcome::Rejected),
        addresses: Vec::new(),
        is_unordered: false,
        claims_totals: false,
        is_measurement: false,
        predictions: None,
    }
}

/// What to expect of real Go when the model gave `error`. Only an error about invalid Go predicts an outcome.
fn expected_after(error: &Error) -> std::result::Result<Outcome, String> {
    match error.kind {
        Kind::Invalid => Ok(Outcome::Rejected),
        kind => Err(format!("the model refuses it as {}: {}", kind.name(), error.message.english())),
    }
}

fn probe(source: &Source<'_>, target: Target, with_predictions: bool) -> Probe {
    let run_on = |target| source.run(target, &Budget::whole());
    // A target can name an early patch of a release, such as 1.22.0, to show a bug that a later patch fixed. If the bug
    // does not affect this program, the probe asks for the latest patch, which is the one that people have installed.
    let patched = Target::new(target.release().patched(), target.arch()).expect("it has the same ports");
    let results = |target| {
        run_on(target).map(|ran| ran.blocks.into_iter().map(|run| Run { target: patched, ..run }).collect::<Vec<_>>())
    };
    let target = if target != patched && results(target) == results(patched) { patched } else { target };
    let (program, test_file) = source.export(target);
    let with_predictions = with_predictions && !test_file.as_ref().is_some_and(|file| file.has_test_main);
    let probe = Probe {
        test_file,
        heap_only: !source.buffers && target.has(BackingFeature::LocalBuffers),
        ..rejection_probe(target, program)
    };
    let predictions = |ran: &ChainRun| {
        with_predictions.then(|| Predictions::of(&probe.program, target, &ran.blocks, source.buffers)).transpose()
    };
    match run_on(target).and_then(|ran| Ok((predictions(&ran)?, ran))) {
        Ok((mut predictions, ran)) => {
            if let Some(predictions) = &mut predictions {
                predictions.shows_costs = source.shown.iter().any(|shown| shown.reasons);
                // The model gives a test file a `main` that runs the tests. The compiler never sees that function.
                if probe.test_file.is_some() {
                    predictions
                        .findings
                        .retain(|found| !matches!(&found.remark, Remark::Cost(name, ..) if name == "main"));
                }
            }
            let addresses = ran
                .blocks
                .iter()
                .map(|run| &run.addresses)
                .max_by_key(|addresses| addresses.len())
                .cloned()
                .unwrap_or_default();
            Probe {
                expected: Ok(Outcome::of_chain(&ran)),
                benchmarks: ran.blocks.iter().flat_map(|run| run.benchmarks.clone()).collect(),
                addresses,
                is_unordered: ran.blocks.iter().any(|run| run.is_unordered),
                claims_totals: claims_totals(&ran, target),
                predictions,
                ..probe
            }
        }
        Err(error) => Probe { expected: expected_after(&error), ..probe },
    }
}

/// Whether some block of the chain shows its cost, and none lists anything as not counted. Before Go 1.21 a cost has only
/// arrays, which the heap profile checks.
fn claims_totals(ran: &ChainRun, target: Target) -> bool {
    let mut costs = ran.blocks.iter().filter_map(|run| run.cost.as_ref()).peekable();

    target.has(BackingFeature::CountableValues)
        && costs.peek().is_some()
        && costs.flat_map(|cost| &cost.lines).all(LineCost::is_complete)
}
