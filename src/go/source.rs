//! The entry point of the Go model: parses a chain of blocks, compiles it for one target, and runs it.
//!
//! Where the model can't decide something, the program is run once for each possible answer, and only what all runs
//! agree on is kept. See [`choices`](super::choices).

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

/// How many steps of the block's budget it costs to compile one expression or statement.
const STEPS_PER_NODE: i64 = 400;
/// How many steps of the block's budget it costs when escape analysis visits one location or edge.
const STEPS_PER_ESCAPE_VISIT: i64 = 4;

/// The parsed blocks of a chain, which run together as one program. A block on its own is a chain of one.
pub(crate) struct Source<'a> {
    pub(crate) text: &'a str,
    /// The syntax tree of each block.
    files: Vec<ast::File>,
    /// Where each block is in `text`.
    spans: Vec<Span>,
    /// What the page shows of each block.
    pub(crate) shown: Vec<ShownViews>,
    /// What the checker must add to the program so that the views and inquiries can observe it.
    watch: Watch,
    /// For each inquiry, by its number, whether it is an [`Inquiry::Prose`].
    inquiries: Vec<bool>,
    /// Whether appends may use stack buffers.
    pub(crate) buffers: bool,
    /// A cache for running one program on many releases. It has the architecture that the program was last checked for,
    /// and the checked program. The program is kept only from the second check on, so that a block with a single target
    /// does not pay for the copy.
    checked: RefCell<Option<(Arch, Option<Program>)>>,
}

/// A question about the program at the moment when a statement or a block has just run. Claims in comments, and values
/// in prose, are worked out this way.
#[derive(Clone, Copy)]
pub(crate) enum Inquiry {
    /// What has the statement printed?
    Output,
    /// What has the statement printed, and what is the value of the expression at this span?
    Value(Span),
    /// What are the values of `a` and `b` in the expression `a == b` at this span?
    Equality(Span),
    /// What is the value of the expression at this span, which the author has written in the prose?
    Prose(Span),
}

/// A program that is ready to run on one target.
pub(super) struct Compiled {
    program: Program,
    pub(super) executable: Executable,
    target: Target,
    /// The bugs in the target's compiler that the program may run into.
    suspected: Vec<GoBug>,
    explanations: Vec<Explanation>,
}

impl<'a> Source<'a> {
    /// Parses all of `text` as a single block.
    pub(crate) fn whole(text: &'a str, shown: ShownViews, buffers: bool) -> Result<Self> {
        Self::parse(text, &[(Span::new(0, text.len()), shown)], buffers)
    }

    /// Parses a chain. `blocks` has the span of each block in `text`, in order, with what the page shows of it.
    pub(crate) fn parse(text: &'a str, blocks: &[(Span, ShownViews)], buffers: bool) -> Result<Self> {
        let (spans, mut shown): (Vec<_>, Vec<_>) = blocks.iter().cloned().unzip();
        let mut files = parse_chain(text, &spans)?;
        let mut watch = Watch { marks: shown.iter().any(ShownViews::has_frames), ..Watch::default() };
        for (file, shown) in files.iter_mut().zip(&mut shown) {
            file.is_strict &= !shown.is_lenient;
            watch.picked.extend(shown.picked.iter().cloned());
            if shown.has_frames() && shown.picked.is_empty() {
                watch.end_of_unrestricted = file.span.end;
            }
            let known = watch.snapshots.len();
            watch
                .snapshots
                .extend(comments::snapshots(text, &file.comments).map(|(comment, title)| (comment.span.start, title)));
            shown.snapshots = watch.snapshots.len() > known;
            shown.has_benchmarks = file.has_benchmarks();
            shown.values_if_silent &= !surely_prints(text, file) && !file.is_for_go_test();
        }
        Ok(Self { text, files, spans, shown, watch, inquiries: Vec::new(), buffers, checked: RefCell::default() })
    }

    pub(crate) fn file(&self, block: usize) -> &ast::File {
        &self.files[block]
    }

    /// Adds an inquiry about the statement or block that ends at the offset `after`. Returns the index that its answer
    /// will have in [`ChainRun::answers`].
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

    /// The whole program that the blocks stand for, whether or not it compiles. The second result is there if the
    /// program is a `_test.go` file.
    pub(crate) fn export(&self, target: Target) -> (String, Option<export::TestFile>) {
        let (checked, mut omissions) = check_program(&self.files, self.text, target, &Watch::default());
        if checked.is_err() {
            export::add_named_packages(self.text, &mut omissions);
        }
        (export::program(self.text, &self.files, &omissions), export::test_file(self.text, &self.files, &omissions))
    }

    /// The checked program. It comes from the cache if the checker would do just the same for this release as for the
    /// last.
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

    /// Checks the program's names and types, and does not run it.
    pub(crate) fn check(&self, target: Target) -> Result<()> {
        self.checked(target).map(drop)
    }

    fn simplified(&self, target: Target) -> Result<(Program, Build)> {
        let mut program = self.checked(target)?;
        simplify::simplify(&mut program, target)?;
        Ok((program, Build { target, buffers: self.buffers, explains: self.shown.iter().any(|shown| shown.reasons) }))
    }

    /// The remarks that the compiler would print on its inlining and escape analysis.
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
        let mut plan = middle_end::plan(&mut program, build)?;
        let values = self.shown.iter().any(|shown| shown.values || shown.values_if_silent);
        plan.find_relevance(&program, values || self.watch.marks)?;
        let allocations = self.shown.iter().any(|shown| shown.allocations);
        let observed = lower::Observed { frames: self.watch.marks, values, allocations };
        let executable = lower::lower(&program, &plan, target, observed)?;
        // Compiling counts too, or a large program on many targets could take long without running long.
        let steps = STEPS_PER_NODE * program.tree.nodes() as i64 + program.work + STEPS_PER_ESCAPE_VISIT * plan.work();
        budget.spend(steps, self.spans[0])?;
        Ok(Compiled { program, executable, target, suspected: plan.suspected, explanations: plan.explanations })
    }

    /// Compiles and runs the program. The result has only what is true for every answer to the model's open questions.
    pub(crate) fn run(&self, target: Target, budget: &Budget) -> Result<ChainRun> {
        let compiled = self.compile(target, budget)?;
        let mut choices = Choices::default();
        let mut first = self.run_once(&compiled, false, &mut choices, budget);
        // The reversed run matters only if it fails. If it does not, its result is dropped.
        if first.is_ok() && choices.needs_reversed_run {
            first = self.run_once(&compiled, false, &mut Choices::with_reversed_maps(), budget).and(first);
        }
        let errors = first
            .as_ref()
            .map_or_else(|error| vec![error], |ran| ran.answers.iter().flat_map(|answer| &answer.error).collect());
        // The evaluator may have tried only one order of a map, and then found that the order might matter after all.
        // Trying every order can still show that it does not.
        if choices.skipped_map_orders && errors.iter().any(|error| error.kind == Kind::Undecidable) {
            choices = Choices::with_all_map_orders();
            let again = self.run_once(&compiled, false, &mut choices, budget);
            return self.compare_with_other_runs(compiled, again?, choices, budget);
        }
        self.compare_with_other_runs(compiled, first?, choices, budget)
    }

    /// Runs the program for each remaining combination of answers, and drops from the first run, `ran`, whatever
    /// differs. Fails if the page would show a difference.
    fn compare_with_other_runs(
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
            // If there are too many combinations, or they use up the budget, the block is refused as undecidable.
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
        // To see whether a bug in Go shows, the program is run once more as a correct compiler would build it.
        if !compiled.suspected.is_empty() {
            let correct = self.run_once(&compiled, true, &mut Choices::with_all_map_orders(), budget)?;
            for (run, correct) in ran.blocks.iter_mut().zip(correct.blocks) {
                if (&correct.output, &correct.panic, &correct.values) != (&run.output, &run.panic, &run.values) {
                    run.bugs.clone_from(&compiled.suspected);
                }
            }
        }
        for (number, error) in compiled.program.unanswerable {
            ran.answers[number].error = Some(error);
        }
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

/// Whether one of the block's top-level statements is a call of `fmt.Println` or `println`. Such a block is not silent,
/// so there is no need to record its values for [`ShownViews::values_if_silent`].
fn surely_prints(text: &str, file: &ast::File) -> bool {
    let mut statements = file.statements(true).into_iter().flat_map(|block| &block.stmts);
    statements.any(|stmt| ["fmt.Println(", "println("].iter().any(|call| text[stmt.span.range()].starts_with(call)))
}
