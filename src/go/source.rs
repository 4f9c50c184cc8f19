//! Runs a Go block on one target, once for every answer to what the model can't decide.

use super::check::{Watch, check_program};
use super::choices::Choices;
use super::code::Executable;
use super::eval::{self, Ending, Environment};
use super::stack::{self, Build, Finding};
use super::syntax::{ast, parse_file};
use super::tree::Program;
use super::{comments, export, lower, simplify};
use crate::diagnostic::{Kind, Result, Span};
use crate::limits;
use crate::runtime::Target;
use crate::trace::{Coverage, GoBug, Run, SliceHistory};

/// What a reader will see of a run besides its output, and so what all possibilities must agree on.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Shown {
    pub(crate) growths: bool,
    pub(crate) allocations: bool,
    pub(crate) memory: bool,
}

/// A parsed Go block.
pub(crate) struct Source<'a> {
    text: &'a str,
    file: ast::File,
    shown: Shown,
    watch: Watch,
    /// Whether appends may use stack buffers.
    buffers: bool,
}

struct Compiled {
    program: Program,
    executable: Executable,
    target: Target,
    suspected: Vec<GoBug>,
}

impl<'a> Source<'a> {
    pub(crate) fn parse(text: &'a str, shown: Shown, buffers: bool) -> Result<Self> {
        let snapshots = if shown.memory {
            comments::snapshots(text).map(|comment| comment.span.start).collect()
        } else {
            Vec::new()
        };
        let watch = Watch { marks: shown.memory, snapshots };
        Ok(Self { text, file: parse_file(text)?, shown, watch, buffers })
    }

    /// The whole program that the block stands for.
    pub(crate) fn export(&self, target: Target) -> Result<String> {
        let (_, omissions) = check_program(&self.file, self.text, target, &Watch::default())?;
        Ok(export::program(self.text, &self.file, &omissions))
    }

    pub(crate) fn shown(&self) -> Shown {
        self.shown
    }

    fn simplified(&self, target: Target) -> Result<(Program, Build)> {
        let (mut program, _) = check_program(&self.file, self.text, target, &self.watch)?;
        simplify::simplify(&mut program, target);
        Ok((program, Build { target, buffers: self.buffers }))
    }

    /// What the compiler would say of its inlining and escape analysis.
    pub(crate) fn findings(&self, target: Target) -> Result<Vec<Finding>> {
        let (mut program, build) = self.simplified(target)?;
        stack::findings(&mut program, build)
    }

    fn compile(&self, target: Target, steps: &mut i64) -> Result<Compiled> {
        let (mut program, build) = self.simplified(target)?;
        let plan = stack::plan(&mut program, build)?;
        let executable = lower::lower(&program, &plan, target, self.shown.memory)?;
        // Compiling counts too, or a large program on many targets could take long without running long.
        *steps -= 50 * program.tree.nodes() as i64 + plan.work();
        Ok(Compiled { program, executable, target, suspected: plan.suspected })
    }

    /// The run, and where its uncaught panic arose. `steps` is what the block has left.
    pub(crate) fn run(&self, target: Target, steps: &mut i64) -> Result<(Run, Span)> {
        let (compiled, mut choices) = (self.compile(target, steps)?, Choices::default());
        let Ending { mut run, panic_span } = self.run_once(&compiled, false, &mut choices, steps)?;
        for tried in 1.. {
            if !choices.advance() {
                break;
            }
            let other = match self.run_once(&compiled, false, &mut choices, steps) {
                Err(error) if error.kind != Kind::Limit => return Err(error),
                other => other.ok().filter(|_| tried < limits::POSSIBILITIES).map(|ending| ending.run),
            };
            let other = other.filter(|other| self.look_alike(&run, other)).ok_or_else(|| choices.refusal())?;
            run.all_arrays_known &= other.slices == run.slices && other.unnamed == run.unnamed;
            if !have_same_growths(&run, &other) {
                (run.slices, run.coverage) = (Vec::new(), Coverage::Undecided);
            }
        }
        if !compiled.suspected.is_empty() {
            let mended = self.run_once(&compiled, true, &mut Choices::default(), steps)?.run;
            if (&mended.output, &mended.panic) != (&run.output, &run.panic) {
                run.bugs = compiled.suspected;
            }
        }
        Ok((run, panic_span))
    }

    fn look_alike(&self, a: &Run, b: &Run) -> bool {
        let costed = |run| Run::slices_that(run, SliceHistory::has_cost);
        (&a.output, &a.panic, &a.frames) == (&b.output, &b.panic, &b.frames)
            && (!self.shown.growths || have_same_growths(a, b))
            && (!self.shown.allocations || costed(a).eq(costed(b)))
    }

    fn run_once(&self, compiled: &Compiled, mended: bool, choices: &mut Choices, steps: &mut i64) -> Result<Ending> {
        let Compiled { program, executable, target, .. } = compiled;
        let observe = self.shown.memory.then_some(!self.watch.snapshots.is_empty());
        eval::run(
            executable,
            Environment { program, source: self.text, target: *target, observe, mended, choices, steps },
        )
    }
}

fn have_same_growths(a: &Run, b: &Run) -> bool {
    let grown = |run| {
        Run::slices_that(run, SliceHistory::grew)
            .map(|slice| (&slice.name, slice.storage, &slice.growths, &slice.moves, &slice.sequence, slice.end))
    };
    grown(a).eq(grown(b))
}
