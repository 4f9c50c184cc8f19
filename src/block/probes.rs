//! A block as whole Go programs, each with what the model says of it, for `export` and `verify`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Figures, Prepared, guarded};
use crate::diagnostic::{Kind, Result};
use crate::limits;
use crate::runtime::{Feature, Target};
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
    /// If they are to be checked.
    pub(crate) figures: Option<Figures>,
}

impl Outcome {
    pub(crate) fn of(run: &Run) -> Self {
        Self::Ran { output: run.output.clone(), panic: run.panic.clone() }
    }
}

impl Prepared<'_> {
    /// They have figures if the block shows any, or if those are wanted `in_any_case`.
    pub(crate) fn probes(&self, in_any_case: bool) -> Result<Vec<Probe>> {
        let with_figures = in_any_case || self.settings.needs(Need::Growths) || self.settings.needs(Need::Frames);
        guarded(self.block.head, || {
            if self.kind == BlockKind::Settings {
                self.settings_probes(with_figures)
            } else {
                self.go_probes(with_figures)
            }
        })
    }

    fn settings_probes(&self, with_figures: bool) -> Result<Vec<Probe>> {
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
                figures: with_figures.then(|| Figures::of_arrays(&run)),
            });
            Ok(())
        })?;
        Ok(probes)
    }

    fn go_probes(&self, with_figures: bool) -> Result<Vec<Probe>> {
        let (code, mut probes) = (self.go_code()?, Vec::new());
        let source = self.parse(&code);
        for target in self.settings.targets()? {
            let source = source.as_ref().map_err(Clone::clone);
            // Any patch of a release can answer for an early one, unless that one's faults touch the program.
            let patched = Target::new(target.release().patched(), target.arch()).expect("it has the same ports");
            let run_on = |target| {
                source
                    .clone()
                    .and_then(|source| source.run(target, &mut { limits::STEPS_PER_RUN }))
                    .map(|ran| Run { target: patched, ..ran.0 })
            };
            let target = if target != patched && run_on(target) == run_on(patched) { patched } else { target };
            // What the model rejects is handed to the compiler as it stands.
            let program = match source
                .clone()
                .and_then(|source| source.export(target).map_err(|error| error.placed(|span| self.in_chapter(span))))
            {
                Err(_) if code.trim_start().starts_with("package ") => code.to_string(),
                exported => exported?,
            };
            let heap_only = !self.settings.storage.is_empty() && target.has(Feature::LocalBuffers);
            let modelled =
                source.and_then(|source| source.run(target, &mut { limits::STEPS_PER_RUN })).and_then(|(run, _)| {
                    Ok((with_figures.then(|| Figures::of(&program, target, &run, !heap_only)).transpose()?, run))
                });
            let (expected, addresses, figures) = match modelled {
                Ok((figures, run)) => (Ok(Outcome::of(&run)), run.addresses, figures),
                Err(error) if error.kind == Kind::Invalid => (Ok(Outcome::Rejected), Vec::new(), None),
                Err(error) => {
                    (Err(format!("the model refuses it as {}: {}", error.kind.name(), error.message)), Vec::new(), None)
                }
            };
            probes.push(Probe { target, program, heap_only, expected, addresses, figures });
        }
        Ok(probes)
    }
}
