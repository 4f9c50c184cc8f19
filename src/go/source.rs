//! Runs a Go block on one target, once for every answer to what the model can't decide.

use super::check::{Watch, check_program};
use super::choices::Choices;
use super::eval::{self, Ending, Environment};
use super::ir::Program;
use super::stack::{self, Build};
use super::syntax::{ast, parse_file};
use super::{comments, export, lower};
use crate::diagnostic::{Kind, Result, Span};
use crate::limits;
use crate::runtime::Target;
use crate::trace::{Coverage, Run};

/// What a reader will see of a run besides its output, and so what all possibilities must agree on.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Shown {
    pub(crate) growths: bool,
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

    pub(crate) fn shows_growths(&self) -> bool {
        self.shown.growths
    }

    /// The run, and where its uncaught panic arose. `steps` is what the block has left.
    pub(crate) fn run(&self, target: Target, steps: &mut i64) -> Result<(Run, Span)> {
        let (program, _) = check_program(&self.file, self.text, target, &self.watch)?;
        let mut choices = Choices::default();
        let Ending { mut run, panic_span } = self.run_once(&program, target, &mut choices, steps)?;
        for tried in 1.. {
            if !choices.advance() {
                break;
            }
            let other = match self.run_once(&program, target, &mut choices, steps) {
                Err(error) if error.kind != Kind::Limit => return Err(error),
                other => other.ok().filter(|_| tried < limits::POSSIBILITIES).map(|ending| ending.run),
            };
            match other.filter(|other| self.look_alike(&run, other)) {
                Some(other) if other.slices != run.slices => {
                    (run.slices, run.coverage) = (Vec::new(), Coverage::Undecided)
                }
                Some(_) => {}
                None => {
                    return Err(choices
                        .refusal()
                        .unwrap_or_else(|| Kind::Undecidable.at(Span::default(), "the result varies")));
                }
            }
        }
        Ok((run, panic_span))
    }

    fn look_alike(&self, a: &Run, b: &Run) -> bool {
        (&a.output, &a.panic, &a.frames) == (&b.output, &b.panic, &b.frames)
            && (!self.shown.growths || a.slices == b.slices)
    }

    fn run_once(&self, program: &Program, target: Target, choices: &mut Choices, steps: &mut i64) -> Result<Ending> {
        let (program, plan) = stack::plan(program, Build { target, buffers: self.buffers }, choices);
        let executable = lower::lower(&program, &plan, target, self.shown.memory)?;
        // Compiling counts too, or a large program with many possibilities could take long without running long.
        *steps -= 200 * executable.functions.iter().map(|code| code.instrs.len() as i64).sum::<i64>() + plan.work();
        let observe = self.shown.memory.then_some(!self.watch.snapshots.is_empty());
        eval::run(&executable, Environment { program: &program, source: self.text, target, observe, choices, steps })
    }
}
