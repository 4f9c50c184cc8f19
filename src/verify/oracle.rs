//! `verify` for programs that are in no book, many of which may share one build. The random batches use it.

use std::ops::Range;
use std::path::Path;

pub use super::evidence::Evidence;
pub use super::views;
use super::{Toolchains, figures};
use crate::block::{self, Outcome, Predictions};
use crate::diagnostic::{Error, Kind, Span};
use crate::go::{ShownViews, Source};
use crate::host::Report;
use crate::limits::Budget;
use crate::runtime::{Release, Target};

/// One real toolchain.
pub struct Oracle(Toolchains);

/// How the model did on one program.
pub enum Verdict {
    /// The output, the arrays and the compiler's decisions are the real ones.
    Exact,
    /// With the reason.
    Refused(String),
    /// With what differs.
    Wrong(String),
}

impl Verdict {
    /// The programs that are judged are valid Go.
    pub(super) fn of_error(program: &str, error: &Error) -> Self {
        let line = program[..error.span.start].matches('\n').count() + 1;
        let text = format!("line {line}: {}: {}\n", error.kind.name(), error.message);
        if matches!(error.kind, Kind::Invalid | Kind::Internal) { Self::Wrong(text) } else { Self::Refused(text) }
    }
}

impl Oracle {
    /// The toolchain at a GOROOT, and its release.
    pub fn at(root: &Path) -> Result<(Self, Release), Report> {
        let toolchains = Toolchains::find(&[root.to_owned()])?;
        let release = toolchains.releases().next().expect("one was given");
        Ok((Self(toolchains), release))
    }

    /// What a program prints, whether or not it ends in a panic.
    pub fn output(&self, program: &str, target: Target) -> Result<String, String> {
        match self.0.answer(super::Question { program, target, heap_only: false, wants_evidence: false })?.outcome {
            Outcome::Ran { output, .. } => Ok(output),
            Outcome::Rejected => Err("the compiler rejects the program".to_owned()),
        }
    }

    /// The output of a program that ends normally, and the evidence on it.
    pub fn run(&self, program: &str, target: Target) -> Result<(String, Evidence), String> {
        match self.0.answer(super::Question { program, target, heap_only: false, wants_evidence: true })? {
            super::Real { outcome: Outcome::Ran { output, panic: None }, evidence: Some(evidence) } => {
                Ok((output, evidence))
            }
            other => Err(format!("the program did not end normally: {:?}", other.outcome)),
        }
    }
}

/// Runs the model on `program`. The `evidence` is that on `lines` of it.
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
    predicted.findings.retain(|finding| lines.contains(finding.lines.start()) || *finding.lines.start() == 1);
    let real = Outcome::Ran { output: output.to_owned(), panic: None };
    let mut differences = figures::differences(&predicted, evidence, target, true);
    differences.extend(super::comparison::difference(&Outcome::of(&run), &real, &run.addresses, false));
    if differences.is_empty() { Verdict::Exact } else { Verdict::Wrong(differences.join("\n") + "\n") }
}

/// The library's exported functions and methods, in order.
pub fn library_paths() -> Vec<&'static str> {
    crate::go::library_paths()
}
