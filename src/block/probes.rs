//! A block as whole Go programs, each with what the model says of it, for `export` and `verify`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::go_runs::Linked;
use super::plan::{Chain, Plan};
use super::{Figures, Prepared};
use crate::diagnostic::{Error, Kind, Result};
use crate::go::{self, ChainRun, Source};
use crate::limits::Budget;
use crate::runtime::{BackingFeature, Target};
use crate::settings::{BlockKind, Need};
use crate::trace::Run;

/// A real run of a settings block with larger arrays than this would strain the machine.
const LARGEST_REAL_ARRAY: u64 = 512 << 20;
const MOST_REAL_APPENDS: u64 = 1 << 30;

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
    /// Whether the compiler must be told to give appends no stack buffers.
    pub(crate) heap_only: bool,
    /// What the model says, or why a real run can't be compared with it.
    pub(crate) expected: std::result::Result<Outcome, String>,
    pub(crate) addresses: Vec<Range<u64>>,
    /// Whether the lines of the output may come in any order.
    pub(crate) is_unordered: bool,
    /// If they are to be checked.
    pub(crate) figures: Option<Figures>,
}

impl Probe {
    /// The program as one of the model's passes leaves it. An error's span is in [`Self::program`].
    pub(crate) fn text_after(&self, pass: go::Pass) -> Result<String> {
        go::Source::whole(&self.program, Default::default(), !self.heap_only)?.text_after(pass, self.target)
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
    pub(super) fn settings_probes(&self, in_any_case: bool) -> Result<Vec<Probe>> {
        let with_figures = in_any_case || self.settings.needs(Need::Growths) || self.settings.needs(Need::Frames);
        let mut probes = Vec::new();
        self.each_scenario(|scenario| {
            let run = scenario.run()?;
            let (end, size) = (run.slices[0].end, run.slices[0].element.growth.size);
            let appends = end.len - run.slices[0].made.map_or(0, |made| made.len);
            let too_large = end.cap.saturating_mul(size) > LARGEST_REAL_ARRAY
                || appends > MOST_REAL_APPENDS && self.settings.until.is_some();
            let expected = if too_large {
                Err(format!("a real run needs an array of more than {} MiB", LARGEST_REAL_ARRAY >> 20))
            } else {
                Ok(Outcome::of(&run))
            };
            probes.push(Probe {
                target: run.target,
                program: scenario.program(),
                heap_only: false,
                expected,
                addresses: Vec::new(),
                is_unordered: false,
                figures: with_figures.then(|| Figures::of_arrays(std::slice::from_ref(&run))),
            });
            Ok(())
        })?;
        Ok(probes)
    }
}

impl Plan<'_> {
    pub(super) fn chain_probes(&self, chain: &Chain, in_any_case: bool) -> Result<Vec<Probe>> {
        let linked = Linked::new(self, chain);
        let (settings, source) = (&linked.leader().settings, linked.source().map(|parsed| parsed.0));
        let mut probes = Vec::new();
        for target in settings.targets()?.into_iter().filter(|_| chain.borrowed < chain.members.len()) {
            probes.push(match &source {
                Ok(source) => probe(
                    source,
                    target,
                    in_any_case || source.shown.iter().any(|shown| shown.growths || shown.memory || shown.reasons),
                ),
                // What the model rejects is handed to the compiler as it stands.
                Err(error) => {
                    let (piece, _) = linked.joined.locate(error.span);
                    let code = &linked.joined.text[linked.joined.pieces[piece].range()];
                    if !code.trim_start().starts_with("package ")
                        && self.prepared(chain.members[piece]).tags.compile_fail.is_none()
                    {
                        return Err(linked.placed(error.clone()));
                    }
                    Probe { expected: expected_after(error), ..bare(target, go::unparsed_program(code)) }
                }
            });
        }
        Ok(probes)
    }

    /// The chain with a line that prints the value in prose `block`, if that is one which sees a chain.
    pub(crate) fn value_probes(
        &self,
        job: &super::Job,
        block: usize,
        shown: Option<&[Run]>,
    ) -> Option<Result<Vec<Probe>>> {
        let super::Job::Chain(chain) = job else { return None };
        let (_, position) = chain
            .dependents
            .iter()
            .find(|dependent| dependent.0 == block && self.prepared(block).kind == BlockKind::Value)?;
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

fn bare(target: Target, program: String) -> Probe {
    Probe {
        target,
        program,
        heap_only: false,
        expected: Ok(Outcome::Rejected),
        addresses: Vec::new(),
        is_unordered: false,
        figures: None,
    }
}

fn expected_after(error: &Error) -> std::result::Result<Outcome, String> {
    match error.kind {
        Kind::Invalid => Ok(Outcome::Rejected),
        kind => Err(format!("the model refuses it as {}: {}", kind.name(), error.message)),
    }
}

fn probe(source: &Source<'_>, target: Target, with_figures: bool) -> Probe {
    let run_on = |target| source.run(target, &Budget::whole());
    // Any patch of a release can answer for an early one, unless that one's faults touch the program.
    let patched = Target::new(target.release().patched(), target.arch()).expect("it has the same ports");
    let results = |target| {
        run_on(target).map(|ran| ran.blocks.into_iter().map(|run| Run { target: patched, ..run }).collect::<Vec<_>>())
    };
    let target = if target != patched && results(target) == results(patched) { patched } else { target };
    let probe = Probe {
        heap_only: !source.buffers && target.has(BackingFeature::LocalBuffers),
        ..bare(target, source.export(target))
    };
    let figures = |ran: &ChainRun| {
        with_figures.then(|| Figures::of(&probe.program, target, &ran.blocks, source.buffers)).transpose()
    };
    match run_on(target).and_then(|ran| Ok((figures(&ran)?, ran))) {
        Ok((mut figures, ran)) => {
            figures.iter_mut().for_each(|figures| figures.shows_costs = source.shown.iter().any(|shown| shown.reasons));
            let addresses = ran
                .blocks
                .iter()
                .map(|run| &run.addresses)
                .max_by_key(|addresses| addresses.len())
                .cloned()
                .unwrap_or_default();
            Probe {
                expected: Ok(Outcome::of_chain(&ran)),
                addresses,
                is_unordered: ran.blocks.iter().any(|run| run.is_unordered),
                figures,
                ..probe
            }
        }
        Err(error) => Probe { expected: expected_after(&error), ..probe },
    }
}
