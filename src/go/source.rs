//! Runs Go blocks on one target, once for every answer to what the model can't decide.

use std::cell::RefCell;

use super::certainty::keep_what_is_certain;
use super::check::{Asked, Watch, check_program};
use super::choices::Choices;
use super::code::Executable;
use super::eval::{self, Environment};
use super::middle_end::{self, Build, Explanation, Finding};
use super::outcome::{Answer, ChainRun, ShownViews};
use super::syntax::{BinaryOp, ast, parse_chain, parse_expression_at};
use super::tree::Program;
use super::tree::dump::{Notes, dump};
use super::{Pass, comments, export, lower, simplify};
use crate::diagnostic::{Kind, Result, Span};
use crate::limits::{self, Budget};
use crate::runtime::{Arch, Target};
use crate::trace::GoBug;

/// What compiling one expression or statement costs.
const STEPS_PER_NODE: i64 = 400;

/// The parsed blocks of a chain, which may be one.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    files: Vec<ast::File>,
    spans: Vec<Span>,
    pub(crate) shown: Vec<ShownViews>,
    watch: Watch,
    /// For each inquiry, whether it is for a value in prose.
    inquiries: Vec<bool>,
    /// Whether appends may use stack buffers.
    pub(crate) buffers: bool,
    /// The architecture that was last checked for and, from the second time on, the program.
    checked: RefCell<Option<(Arch, Option<Program>)>>,
}

/// What is asked about the program when a statement or a block has run.
#[derive(Clone, Copy)]
pub(crate) enum Inquiry {
    Output,
    /// With the output, the value of the expression there.
    Value(Span),
    /// Both sides of the `a == b` there.
    Equality(Span),
    /// The value of an expression in prose.
    Prose(Span),
}

pub(super) struct Compiled {
    program: Program,
    pub(super) executable: Executable,
    target: Target,
    suspected: Vec<GoBug>,
    explanations: Vec<Explanation>,
}

impl<'a> Source<'a> {
    /// A program on its own.
    pub(crate) fn whole(text: &'a str, shown: ShownViews, buffers: bool) -> Result<Self> {
        Self::parse(text, &[(Span::new(0, text.len()), shown)], buffers)
    }

    /// The blocks are parts of `text`, in order.
    pub(crate) fn parse(text: &'a str, blocks: &[(Span, ShownViews)], buffers: bool) -> Result<Self> {
        let (spans, mut shown): (Vec<_>, Vec<_>) = blocks.iter().cloned().unzip();
        let files = parse_chain(text, &spans)?;
        let mut watch = Watch { marks: shown.iter().any(ShownViews::has_frames), ..Watch::default() };
        for (file, shown) in files.iter().zip(&mut shown) {
            watch.picked.extend(shown.picked.iter().cloned());
            if shown.has_frames() && shown.picked.is_empty() {
                watch.end_of_unrestricted = file.span.end;
            }
            let known = watch.snapshots.len();
            watch
                .snapshots
                .extend(comments::snapshots(text, &file.comments).map(|(comment, title)| (comment.span.start, title)));
            shown.snapshots = watch.snapshots.len() > known;
            shown.values_if_silent &= !surely_prints(text, file);
        }
        Ok(Self { text, files, spans, shown, watch, inquiries: Vec::new(), buffers, checked: RefCell::default() })
    }

    pub(crate) fn file(&self, block: usize) -> &ast::File {
        &self.files[block]
    }

    /// Asks about the statement or block that ends at `after`. Gives the number of the answer.
    pub(crate) fn inquire(&mut self, after: usize, inquiry: Inquiry) -> Result<usize> {
        let asked = match inquiry {
            Inquiry::Output => Asked::Output,
            Inquiry::Value(span) | Inquiry::Prose(span) => Asked::Value(parse_expression_at(self.text, span)?),
            Inquiry::Equality(span) => match parse_expression_at(self.text, span)?.kind {
                ast::ExprKind::Binary(BinaryOp::Eq, left, right) => Asked::Sides(*left, *right),
                _ => return Err(Kind::Invalid.at(span, "this is no equality")),
            },
        };
        self.checked.take();
        self.watch.inquiries.insert((after, self.inquiries.len()), asked);
        self.inquiries.push(matches!(inquiry, Inquiry::Prose(_)));
        Ok(self.inquiries.len() - 1)
    }

    /// The whole program that the blocks stand for, whether or not it compiles.
    pub(crate) fn export(&self, target: Target) -> String {
        let (checked, mut omissions) = check_program(&self.files, self.text, target, &Watch::default());
        if checked.is_err() {
            export::add_named_packages(self.text, &mut omissions);
        }
        export::program(self.text, &self.files, &omissions)
    }

    fn checked(&self, target: Target) -> Result<Program> {
        let last = &mut *self.checked.borrow_mut();
        if let Some((arch, Some(program))) = last
            && *arch == target.arch()
            && program.alike.contains(&target.release().minor())
        {
            return Ok(program.clone());
        }
        let program = check_program(&self.files, self.text, target, &self.watch).0?;
        *last = Some((target.arch(), last.is_some().then(|| program.clone())));
        Ok(program)
    }

    fn simplified(&self, target: Target) -> Result<(Program, Build)> {
        let mut program = self.checked(target)?;
        simplify::simplify(&mut program, target)?;
        Ok((program, Build { target, buffers: self.buffers, explains: self.shown.iter().any(|shown| shown.reasons) }))
    }

    /// What the compiler would say of its inlining and escape analysis.
    pub(crate) fn findings(&self, target: Target) -> Result<Vec<Finding>> {
        let (mut program, build) = self.simplified(target)?;
        middle_end::findings(&mut program, build)
    }

    /// The program as `pass` leaves it, in text that looks like Go.
    pub(crate) fn text_after(&self, pass: Pass, target: Target) -> Result<String> {
        let program = match pass {
            Pass::Check => self.checked(target)?,
            Pass::Simplify => self.simplified(target)?.0,
            _ => {
                let (mut program, build) = self.simplified(target)?;
                return middle_end::text_after(pass, &mut program, build);
            }
        };
        Ok(dump(&program.tree, &program.types, &Notes::default()))
    }

    pub(super) fn compile(&self, target: Target, budget: &Budget) -> Result<Compiled> {
        let (mut program, build) = self.simplified(target)?;
        let plan = middle_end::plan(&mut program, build)?;
        let values = self.shown.iter().any(|shown| shown.values || shown.values_if_silent);
        let executable = lower::lower(&program, &plan, target, lower::Observed { frames: self.watch.marks, values })?;
        // Compiling counts too, or a large program on many targets could take long without running long.
        budget.spend(STEPS_PER_NODE * program.tree.nodes() as i64 + program.work + 4 * plan.work(), self.spans[0])?;
        Ok(Compiled { program, executable, target, suspected: plan.suspected, explanations: plan.explanations })
    }

    pub(crate) fn run(&self, target: Target, budget: &Budget) -> Result<ChainRun> {
        let (compiled, mut choices) = (self.compile(target, budget)?, Choices::default());
        let mut first = self.run_once(&compiled, false, &mut choices, budget);
        if first.is_ok() && choices.needs_reversed_run {
            first = self.run_once(&compiled, false, &mut Choices::with_reversed_maps(), budget).and(first);
        }
        let errors = first
            .as_ref()
            .map_or_else(|error| vec![error], |ran| ran.answers.iter().flat_map(|answer| &answer.error).collect());
        if choices.skipped_map_orders && errors.iter().any(|error| error.kind == Kind::Undecidable) {
            choices = Choices::with_all_map_orders();
            let again = self.run_once(&compiled, false, &mut choices, budget);
            return self.try_the_rest(compiled, again?, choices, budget);
        }
        self.try_the_rest(compiled, first?, choices, budget)
    }

    fn try_the_rest(
        &self,
        compiled: Compiled,
        mut ran: ChainRun,
        mut choices: Choices,
        budget: &Budget,
    ) -> Result<ChainRun> {
        for tried in 1.. {
            if !choices.advance() {
                break;
            }
            let other = match self.run_once(&compiled, false, &mut choices, budget) {
                Err(error) if error.kind != Kind::Limit => return Err(error),
                other => other.ok().filter(|_| tried < limits::POSSIBILITIES),
            };
            let other = other.ok_or_else(|| choices.refusal())?;
            for ((run, other), shown) in ran.blocks.iter_mut().zip(&other.blocks).zip(&self.shown) {
                if !keep_what_is_certain(run, other, shown) {
                    return Err(choices.refusal());
                }
            }
            for (answer, _) in ran.answers.iter_mut().zip(&other.answers).filter(|(answer, other)| answer != other) {
                *answer = Answer { error: Some(choices.refusal()), ..Answer::default() };
            }
        }
        if !compiled.suspected.is_empty() {
            let correct = self.run_once(&compiled, true, &mut Choices::with_all_map_orders(), budget)?;
            for (run, correct) in ran.blocks.iter_mut().zip(correct.blocks) {
                if (&correct.output, &correct.panic, &correct.values) != (&run.output, &run.panic, &run.values) {
                    run.bugs.clone_from(&compiled.suspected);
                }
            }
        }
        compiled.program.unanswerable.into_iter().for_each(|(number, error)| ran.answers[number].error = Some(error));
        Ok(ran)
    }

    fn run_once(
        &self,
        compiled: &Compiled,
        avoids_compiler_bugs: bool,
        choices: &mut Choices,
        budget: &Budget,
    ) -> Result<ChainRun> {
        let (Compiled { program, executable, target, explanations, .. }, Self { text, spans, shown, inquiries, .. }) =
            (compiled, self);
        eval::run(
            executable,
            Environment {
                program,
                explanations,
                source: text,
                target: *target,
                spans,
                shown,
                inquiries,
                avoids_compiler_bugs,
                choices,
                budget,
            },
        )
    }
}

fn surely_prints(text: &str, file: &ast::File) -> bool {
    let mut statements = file.statements(true).into_iter().flat_map(|block| &block.stmts);
    statements.any(|stmt| ["fmt.Println(", "println("].iter().any(|call| text[stmt.span.range()].starts_with(call)))
}
