//! What the model says about a program besides its output, in a form that `verify` can compare with real Go.
//!
//! The compiler's decisions are compared with what `go build -gcflags=-m` prints, and the arrays with the allocations
//! of a real run.

use std::ops::RangeInclusive;

use crate::diagnostic::Result;
use crate::go::{Remark, ShownViews, Source};
use crate::runtime::Target;
use crate::trace::{ArrayKind, Run};

/// The model's predictions for one program on one target.
pub(crate) struct Predictions {
    /// The compiler's decisions, in the order of the program's lines.
    pub(crate) findings: Vec<PredictedRemark>,
    /// Each kind of array that the program makes, with how many it makes. This is `None` if the numbers can differ from
    /// one real run to the next.
    pub(crate) arrays: Option<Vec<(ArrayKind, u64)>>,
    /// Whether `arrays` covers every `make` in the program. It does not for a settings block, whose program also makes
    /// the slices that it appends from.
    pub(crate) has_every_make: bool,
    /// Whether the page may show what a function costs to inline. If so, the costs must be checked too.
    pub(crate) shows_costs: bool,
}

/// A remark that the compiler is expected to print, such as "escapes to heap".
pub(crate) struct PredictedRemark {
    /// The first and last line of the code that the remark is about.
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) remark: Remark,
    /// This is false if the model can't tell whether the compiler prints the remark. Either outcome then passes.
    pub(crate) sure: bool,
}

impl Predictions {
    /// The predictions for a whole `program`. `runs` are the results of the blocks that the program was made from.
    pub(crate) fn of(program: &str, target: Target, runs: &[Run], buffers: bool) -> Result<Self> {
        let line_ends: Vec<_> = program.match_indices('\n').map(|end| end.0).collect();
        let line = |at: usize| line_ends.partition_point(|end| *end < at) as u32 + 1;
        let findings = Source::whole(program, ShownViews::default(), buffers)?.findings(target)?.into_iter();
        let findings = findings.map(|found| PredictedRemark {
            lines: line(found.span.start)..=line(found.span.end),
            remark: found.remark,
            sure: found.sure,
        });
        Ok(Self { findings: findings.collect(), has_every_make: true, ..Self::of_arrays(runs) })
    }

    /// Returns the program with each certain remark written as a comment above its line.
    pub(crate) fn annotate(&self, program: &str) -> String {
        let mut findings = self.findings.iter().filter(|finding| finding.sure).peekable();
        let mut text = String::new();
        for (line, number) in program.lines().zip(1..) {
            let indent = &line[..line.len() - line.trim_start().len()];
            while let Some(finding) = findings.next_if(|finding| *finding.lines.start() <= number) {
                text += &format!("{indent}// {}\n", finding.remark);
            }
            text += &format!("{line}\n");
        }
        text
    }

    /// Predictions of the arrays alone. They allow the compiler any remark on any line.
    pub(super) fn of_arrays(runs: &[Run]) -> Self {
        let arrays = runs
            .iter()
            .all(|run| run.all_arrays_known)
            .then(|| runs.iter().flat_map(Run::arrays).map(|arrays| (arrays.kind, arrays.count)).collect());
        let anything = PredictedRemark { lines: 1..=u32::MAX - 1, remark: Remark::Unpredictable, sure: false };
        Self { findings: vec![anything], arrays, has_every_make: false, shows_costs: false }
    }
}
