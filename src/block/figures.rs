//! What the model says of a program besides its output, in a form that real Go can confirm.

use std::ops::RangeInclusive;

use crate::diagnostic::Result;
use crate::go::{Remark, ShownViews, Source};
use crate::runtime::Target;
use crate::trace::{ArrayKind, Run};

pub(crate) struct Figures {
    pub(crate) findings: Vec<Predicted>,
    /// With how many of each. `None` if that varies from run to run.
    pub(crate) arrays: Option<Vec<(ArrayKind, u64)>>,
    /// The program of a settings block may make arrays that are only appended from.
    pub(crate) has_every_make: bool,
    /// Whether the page may tell what a function costs to inline.
    pub(crate) shows_costs: bool,
}

/// A finding, by its lines in the program.
pub(crate) struct Predicted {
    pub(crate) lines: RangeInclusive<u32>,
    pub(crate) remark: Remark,
    pub(crate) sure: bool,
}

impl Figures {
    /// Of a whole `program`, and the `runs` of the blocks that it stands for.
    pub(crate) fn of(program: &str, target: Target, runs: &[Run], buffers: bool) -> Result<Self> {
        let line_ends: Vec<_> = program.match_indices('\n').map(|end| end.0).collect();
        let line = |at: usize| line_ends.partition_point(|end| *end < at) as u32 + 1;
        let findings = Source::whole(program, ShownViews::default(), buffers)?.findings(target)?.into_iter();
        let findings = findings.map(|found| Predicted {
            lines: line(found.span.start)..=line(found.span.end),
            remark: found.remark,
            sure: found.sure,
        });
        Ok(Self { findings: findings.collect(), has_every_make: true, ..Self::of_arrays(runs) })
    }

    /// The program, with each finding in a comment above its line.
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

    pub(super) fn of_arrays(runs: &[Run]) -> Self {
        let arrays = runs
            .iter()
            .all(|run| run.all_arrays_known)
            .then(|| runs.iter().flat_map(Run::arrays).map(|arrays| (arrays.kind, arrays.count)).collect());
        let anything = Predicted { lines: 1..=u32::MAX - 1, remark: Remark::Unpredictable, sure: false };
        Self { findings: vec![anything], arrays, has_every_make: false, shows_costs: false }
    }
}
