//! A block as whole Go programs, each with what the model says of it, for `export` and `verify`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Prepared;
use crate::diagnostic::{Kind, Result};
use crate::limits;
use crate::runtime::{Feature, Target};
use crate::settings::BlockKind;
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
}

fn ran(run: &Run) -> Outcome {
    Outcome::Ran { output: run.output.clone(), panic: run.panic.clone() }
}

impl Prepared<'_> {
    pub(crate) fn probes(&self) -> Result<Vec<Probe>> {
        let mut probes = Vec::new();
        if self.kind == BlockKind::Settings {
            self.each_scenario(|scenario| {
                let run = scenario.run()?;
                let (end, size) = (run.slices[0].end, run.slices[0].element.growth.size);
                let appends = end.len - run.slices[0].made.map_or(0, |made| made.len);
                let too_large = end.cap.saturating_mul(size) > LARGEST_REAL_ARRAY
                    || appends > MOST_REAL_APPENDS && self.settings.until.is_some();
                let expected = if too_large {
                    Err(format!("a real run needs an array of more than {} MiB", LARGEST_REAL_ARRAY >> 20))
                } else {
                    Ok(ran(&run))
                };
                probes.push(Probe {
                    target: run.target,
                    program: scenario.program(),
                    heap_only: false,
                    expected,
                    addresses: Vec::new(),
                });
                Ok(())
            })?;
            return Ok(probes);
        }
        let code = self.go_code()?;
        let source = self.parse(&code);
        for target in self.settings.targets()? {
            let source = source.as_ref().map_err(Clone::clone);
            // What the model rejects is handed to the compiler as it stands.
            let program = match source
                .clone()
                .and_then(|source| source.export(target).map_err(|error| error.placed(|span| self.in_chapter(span))))
            {
                Err(_) if code.trim_start().starts_with("package ") => code.to_string(),
                exported => exported?,
            };
            let (expected, addresses) =
                match source.and_then(|source| source.run(target, &mut { limits::STEPS_PER_RUN })) {
                    Ok((run, _)) => (Ok(ran(&run)), run.addresses),
                    Err(error) if error.kind == Kind::Invalid => (Ok(Outcome::Rejected), Vec::new()),
                    Err(error) => {
                        (Err(format!("the model refuses it as {}: {}", error.kind.name(), error.message)), Vec::new())
                    }
                };
            let heap_only = !self.settings.storage.is_empty() && target.has(Feature::LocalBuffers);
            probes.push(Probe { target, program, heap_only, expected, addresses });
        }
        Ok(probes)
    }
}
