//! Checks the model against a real toolchain on programs that are in no book. The tests of random programs use this.
//!
//! Running real Go ([`Oracle`]) is kept apart from comparing ([`judge`]), so that many small programs can share one
//! build.

use std::ops::Range;
use std::path::Path;

pub use super::evidence::Evidence;
pub use super::views;
use super::{Toolchains, predictions};
pub use crate::block::totals::Totals;
use crate::block::{self, Outcome, Predictions, totals};
use crate::diagnostic::{Error, Kind, Span};
use crate::go::{ShownViews, Source};
use crate::host::Report;
use crate::limits::Budget;
use crate::runtime::{Release, Target};

/// One real Go toolchain, which gives the right answers for the model to be compared with.
pub struct Oracle(Toolchains);

/// The result of comparing the model with real Go on one program.
pub enum Verdict {
    /// The model's output, arrays and compiler decisions all agree with real Go.
    Exact,
    /// The model refuses to run the program, for this reason.
    Refused(String),
    /// The model runs the program, but leaves some of its allocations uncounted, for this reason.
    Uncounted(String),
    /// The model differs from real Go, in the way that this text describes.
    Wrong(String),
}

impl Verdict {
    /// The verdict for a program on which the model fails. All programs that are judged are valid Go, so the model is
    /// wrong if it calls one invalid, or has an internal error. Any other error is a refusal.
    pub(super) fn of_error(program: &str, error: &Error) -> Self {
        let line = program[..error.span.start].matches('\n').count() + 1;
        let text = format!("line {line}: {}: {}\n", error.kind.name(), error.message.english());
        if matches!(error.kind, Kind::Invalid | Kind::Internal) { Self::Wrong(text) } else { Self::Refused(text) }
    }
}

impl Oracle {
    /// Opens the toolchain whose GOROOT is `root`, and returns it with its release.
    pub fn at(root: &Path) -> Result<(Self, Release), Report> {
        let toolchains = Toolchains::find(&[root.to_owned()])?;
        let release = toolchains.releases().next().expect("one was given");
        Ok((Self(toolchains), release))
    }

    /// Runs `program`, and returns what it prints. If it panics, that is its output up to the panic.
    pub fn output(&self, program: &str, target: Target) -> Result<String, String> {
        match self
            .0
            .answer(super::RunRequest { program, target, is_test: false, heap_only: false, wants_evidence: false })?
            .outcome
        {
            Outcome::Ran { output, .. } => Ok(output),
            Outcome::Rejected => Err("the compiler rejects the program".to_owned()),
        }
    }

    /// Runs `program` with its printing silenced. The program may call `slicegrowLap()` without declaring it, and the result
    /// has what was allocated before each such call, since the one before.
    pub fn laps(&self, program: &str, target: Target) -> Result<Vec<Totals>, String> {
        let measured = totals::silenced(program).and_then(|silenced| totals::with_laps(&silenced));
        let output = self.output(&measured.map_err(|error| error.message.english())?, target)?;

        Ok(output.lines().filter_map(Totals::parse).collect())
    }

    /// Runs `program`, and returns its output with the compiler's remarks and the heap profile. A panic is an error.
    pub fn run(&self, program: &str, target: Target) -> Result<(String, Evidence), String> {
        match self.0.answer(super::RunRequest {
            program,
            target,
            is_test: false,
            heap_only: false,
            wants_evidence: true,
        })? {
            super::RealRun { outcome: Outcome::Ran { output, panic: None }, evidence: Some(evidence), .. } => {
                Ok((output, evidence))
            }
            other => Err(format!("the program did not end normally: {:?}", other.outcome)),
        }
    }
}

/// Runs the model on `program`, and compares the result with the real `output` and `evidence`. The evidence covers only
/// `lines` of the program, so the model's findings about other lines are ignored.
pub fn judge(program: &str, target: Target, output: &str, evidence: &Evidence, lines: Range<u32>) -> Verdict {
    let modelled = block::guarded(Span::default(), || {
        let source = Source::whole(program, ShownViews::default(), true)?;
        let run = source.run(target, &Budget::whole())?.blocks.remove(0);
        Ok((Predictions::of(program, target, std::slice::from_ref(&run), true)?, run))
    });
    let (mut predicted, run) = match modelled {
        Ok(modelled) => modelled,
        Err(error) => return Verdict::of_error(program, &error),
    };
    // A finding about the whole program has no position of its own, and so is on line 1.
    predicted.findings.retain(|finding| lines.contains(finding.lines.start()) || *finding.lines.start() == 1);
    let real = Outcome::Ran { output: output.to_owned(), panic: None };
    let mut differences = predictions::differences(&predicted, evidence, target, true);
    differences.extend(super::comparison::difference(&Outcome::of(&run), &real, &run.addresses, false));
    if differences.is_empty() { Verdict::Exact } else { Verdict::Wrong(differences.join("\n") + "\n") }
}

/// Runs the model on `program` with its printing silenced, and compares what it allocates with the `real` totals.
pub fn judge_totals(program: &str, target: Target, real: Totals) -> Verdict {
    let silenced = match totals::silenced(program) {
        Ok(silenced) => silenced,
        Err(error) => return Verdict::of_error(program, &error),
    };

    match block::guarded(Span::default(), || totals::predict(&silenced, target, true)) {
        Ok(Ok(predicted)) if predicted == real => Verdict::Exact,
        Ok(Ok(predicted)) => Verdict::Wrong(format!("model: {}\nreal:  {}\n", predicted.line(), real.line())),
        Ok(Err(why)) => Verdict::Uncounted(why.reason().english()),
        Err(error) => Verdict::of_error(&silenced, &error),
    }
}

/// The names of the exported functions and methods in the model's standard library.
pub fn library_paths() -> Vec<&'static str> {
    crate::go::library_paths()
}

/// The paths of the library functions whose allocations the model claims to know.
pub fn counted_library_paths() -> Vec<&'static str> {
    crate::go::counted_library_paths()
}
