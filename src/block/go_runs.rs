//! Runs a chain of Go blocks, once for each release and architecture.
//!
//! An author's chain must run to its end on every target, unless a tag says that it panics or does not compile. A
//! reader's edited chain may panic anywhere, and may be refused on some targets as long as one target runs it.

use super::chain_program::ChainProgram;
use super::go_results::{ChainRuns, Receiver};
use super::plan::{Chain, Job, Plan};
use super::{Code, Version, guarded};
use crate::diagnostic::{Error, Kind, fail_unless};
use crate::go::{ChainRun, Entry, Inquiry, Source};
use crate::limits::Budget;
use crate::message::{ToMessage, message};
use crate::runtime::Target;
use crate::settings::BlockKind;
use crate::trace::Run;

/// An error that stops a chain.
struct Failure {
    /// The position of the first member that is left without results.
    position: usize,
    /// Its spans are in the chapter.
    error: Error,
}

impl Plan<'_> {
    /// Evaluates a chain. If a member fails, that member and all later ones get its error. The members before it are
    /// run again as a shorter chain, so that their own errors are reported in the same build.
    pub(super) fn evaluate_chain(&self, chain: &Chain, budget: &Budget, receive: &mut Receiver<'_>) {
        let mut attempt = |chain: &Chain| {
            let head = self.prepared(chain.leader).block.head;
            guarded(head, || Ok(ChainProgram::new(self, chain).run(budget.renew(), receive)))
                .unwrap_or_else(|error| Err(Failure { position: 0, error }))
        };
        let Err(Failure { position, error }) = attempt(chain) else { return };
        let mut done = Vec::new();
        if position > chain.shared {
            let dependents =
                chain.dependents.iter().copied().filter(|dependent| dependent.position < position).collect();
            let shorter = Chain { members: chain.members[..position].to_vec(), dependents, ..*chain };
            if attempt(&shorter).is_ok() {
                done = Job::Chain(shorter).blocks();
            }
        }
        done.sort_unstable();
        for block in Job::Chain(chain.clone()).blocks().into_iter().filter(|block| done.binary_search(block).is_err()) {
            receive(block, Err(error.clone()));
        }
    }
}

impl ChainProgram<'_, '_> {
    fn run(&self, budget: &Budget, receive: &mut Receiver<'_>) -> Result<(), Failure> {
        let (targets, mut refusals) =
            self.leader().targets_and_refusals().map_err(|error| Failure { position: 0, error })?;
        let (mut source, claims) = match self.source() {
            Ok(parsed) => parsed,
            Err(error) if self.is_intended_rejection(&error) => {
                let runs = targets.iter().map(|target| self.rejected_run(*target, &error)).collect();
                let claims = vec![Vec::new(); self.chain.members.len()];
                self.results(
                    ChainRuns { source: None, claims, inquiries: Vec::new(), runs, refusals },
                    budget,
                    receive,
                );
                return Ok(());
            }
            Err(error) => return Err(self.failure(error)),
        };
        self.check_views_of_benchmarks(&source)?;
        let inquiries = self.inquire_values(&mut source);
        let runs = if self.leader().book.is_readers {
            let (runs, errors) = self.run_for_reader(&source, &targets, budget);
            let position = errors.last().map_or(0, |newest| self.failure(newest.clone()).position);
            refusals.extend(errors.into_iter().map(|error| *self.locate_in_chapter(error)));
            fail_unless(!runs.is_empty(), &refusals).map_err(|error| Failure { position, error })?;
            runs
        } else {
            self.run_for_author(&source, &targets, budget)?
        };
        self.results(ChainRuns { source: Some(&source), claims, inquiries, runs, refusals }, budget, receive);
        Ok(())
    }

    fn run_for_author(
        &self,
        source: &Source<'_>,
        targets: &[Target],
        budget: &Budget,
    ) -> Result<Vec<ChainRun>, Failure> {
        let run = |target: &Target| {
            let named = |error| with_target_named(error, *target, targets.len() > 1);
            let ran = self.run_on(source, *target, budget).map_err(|error| self.failure(named(error)))?;
            match self.early_end(source, &ran) {
                Some(Failure { position, error }) => Err(Failure { position, error: named(error) }),
                None => Ok(self.with_notes(ran, budget)),
            }
        };
        targets.iter().map(run).collect()
    }

    /// Runs the program on one target. A compile error that the author intends counts as a run.
    pub(super) fn run_on(&self, source: &Source<'_>, target: Target, budget: &Budget) -> Result<ChainRun, Error> {
        match source.run(target, budget) {
            Err(error) if self.is_intended_rejection(&error) => Ok(self.rejected_run(target, &error)),
            ran => ran,
        }
    }

    /// Adds to a side branch's run what the reader must know about the blocks that it shares with its origin.
    pub(super) fn with_notes(&self, mut ran: ChainRun, budget: &Budget) -> ChainRun {
        self.note_capacity_mismatch(&mut ran, budget);
        self.note_earlier_deferred_output(&mut ran);
        ran
    }

    /// Refuses a view that would describe the few iterations for which the model runs a benchmark.
    fn check_views_of_benchmarks(&self, source: &Source<'_>) -> Result<(), Failure> {
        for (position, showing) in self.showing_blocks().iter().enumerate() {
            let mut shows = showing.iter().map(|block| &block.settings.show);
            if source.file(position).has_benchmarks()
                && let Some(show) = shows.find(|show| !show.value.iter().all(|view| view.suits_benchmarks()))
            {
                let error = Kind::Undecidable.at(show.span, message!(error.view_of_benchmarks)).author_hint(
                    "show only code and benchmarks here; for another view, run the code once in an ordinary block",
                );
                return Err(Failure { position, error });
            }
        }
        Ok(())
    }

    /// Blames an error in the joined text on the member that contains it. An error in the expression of a value in prose
    /// fails the whole chain.
    fn failure(&self, error: Error) -> Failure {
        let (piece, _) = self.joined.locate(error.span);
        let position = if piece < self.chain.members.len() { piece } else { 0 };
        Failure { position, error: self.locate_in_chapter(error) }
    }

    /// Asks `source` to evaluate each value in prose at the end of the member that the value follows. Returns the
    /// number of the inquiry for each dependent, or `None` for an `output` block.
    fn inquire_values(&self, source: &mut Source<'_>) -> Vec<Option<usize>> {
        let mut value_pieces = self.joined.pieces[self.chain.members.len()..].iter();
        let mut inquiries = Vec::new();
        for dependent in &self.chain.dependents {
            let mut inquiry = None;
            if self.plan.prepared(dependent.block).kind == BlockKind::Value
                && let Some(piece) = value_pieces.next()
            {
                let at = self.joined.pieces[dependent.position].end;
                inquiry = source.inquire(at, Inquiry::Prose(Code::printed_expression(*piece))).ok();
            }
            inquiries.push(inquiry);
        }
        inquiries
    }

    /// Whether `error` is a compile error in the last member, and that member has the tag `compile_fail`. A reader
    /// who rewrites such a block gets errors as in any other, with their place and their hint.
    fn is_intended_rejection(&self, error: &Error) -> bool {
        let last = self.chain.members.len() - 1;
        self.member(last).tags.compile_fail.is_some()
            && self.member(last).block.version != Version::Rewritten
            && error.kind == Kind::Invalid
            && self.joined.locate(error.span).0 == last
    }

    /// The result of a chain whose last member does not compile. Nothing runs, and that member shows the error.
    fn rejected_run(&self, target: Target, error: &Error) -> ChainRun {
        let (last, span) = self.joined.locate(error.span);
        let code = &self.member(last).code;
        let line =
            (!code.is_hidden(span.start)).then(|| code.visible_starts(&[]).partition_point(|at| *at <= span.start));
        let mut blocks = vec![Run::empty(target); last + 1];
        let message = if self.leader().book.is_readers { error.message_for_reader() } else { &error.message };
        blocks[last].rejection = Some((line, message.clone()));
        ChainRun { blocks, output: String::new(), panic: None, blocks_begun: last + 1, answers: Vec::new() }
    }

    /// The failure of a run that ends where the author did not mean it to. It either panics in a block without the tag
    /// `should_panic`, or returns from `main` before a later block.
    fn early_end(&self, source: &Source<'_>, ran: &ChainRun) -> Option<Failure> {
        if let Some((position, span)) = ran.panic
            && self.member(position).tags.should_panic.is_none()
            && !(self.member(position).tags.should_fail.is_some() && ran.blocks[position].has_failed())
        {
            let text = ran.blocks[position].panic.as_deref().unwrap_or_default();
            let mut error = Kind::Expectation.at(span, format!("the program panics: {text}"));
            if self.member(position).kind == BlockKind::Go {
                let tag = if ran.blocks[position].has_failed() { "should_fail" } else { "should_panic" };
                error = error.author_hint(format!("if that is the point, add the tag {tag}"));
            }
            return Some(Failure { position, error: self.locate_in_chapter(error) });
        }
        let position = self.first_skipped(source, ran)?;
        let error = Kind::Expectation
            .at(self.member(position).block.head, "this block never runs, because an earlier one returns from `main`")
            .author_hint("take the `return` out, or start a new chain here");
        Some(Failure { position, error })
    }

    /// The position of the first block whose statements never run because `main` has returned. A run that panics has
    /// no such block.
    pub(super) fn first_skipped(&self, source: &Source<'_>, ran: &ChainRun) -> Option<usize> {
        let mut skipped = ran.blocks_begun..self.chain.members.len();
        skipped.find(|position| ran.panic.is_none() && !only_declares(source, *position))
    }

    /// If a side branch starts from another capacity than the page has shown, records that in the branch's first block.
    fn note_capacity_mismatch(&self, ran: &mut ChainRun, budget: &Budget) {
        let shared = self.chain.shared;
        let Some(own) = ran.blocks.get(shared).filter(|own| own.rejection.is_none()) else { return };
        ran.blocks[shared].capacity_mismatch =
            self.plan.capacity_mismatch(self.chain, &ran.blocks[..shared], own.target, budget);
    }

    /// Gives the last block of a side branch the output of the calls that its shared blocks deferred.
    ///
    /// The page shows a shared block's output from its own chain. Its deferred calls run again at the end of the branch,
    /// where they may print something else, and that output would otherwise appear nowhere.
    fn note_earlier_deferred_output(&self, ran: &mut ChainRun) {
        let Some(last) = ran.blocks_begun.checked_sub(1).filter(|last| *last >= self.chain.shared) else { return };
        let latest_first = ran.blocks[..self.chain.shared].iter().rev();
        let printed = latest_first.filter_map(|run| Some(&run.output[run.deferred_output?..])).collect();
        ran.blocks[last].earlier_deferred_output = printed;
    }
}

/// Whether the block at `position` holds only declarations, and so adds no work to `main`.
pub(super) fn only_declares(source: &Source<'_>, position: usize) -> bool {
    matches!(&source.file(position).entry, Entry::Statements(block) if block.only_declares())
}

/// Adds the target to the error's message if the block has several targets and the message names no release yet.
pub(super) fn with_target_named(mut error: Error, target: Target, has_several_targets: bool) -> Error {
    if has_several_targets && !error.message.english().contains(&format!("Go {}", target.release())) {
        error.message = format!("{} ({target})", error.message.english()).to_message();
    }
    error
}
