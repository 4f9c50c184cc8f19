//! Splits the runs of a chain into a result for each of its blocks, and checks each result.

use std::cell::LazyCell;

use super::chain_program::ChainProgram;
use super::go_runs::only_declares;
use super::plan::Dependent;
use super::{Evaluated, Listing, Prepared, Version, expectations};
use crate::claims::{Claim, Form};
use crate::diagnostic::{Diagnostic, Result, Span, fail_unless, invalid};
use crate::go::{self, Answer, ChainRun, InquiredValue, Source, comments};
use crate::limits::{Budget, Limit};
use crate::message::message;
use crate::runtime::Target;
use crate::settings::{BlockKind, Need, View};
use crate::trace::{Coverage, Quote, Run};

/// Takes a block's index in the chapter and its result. Results are handed over one by one, because each `output` block
/// gets a copy of the runs that it shows, and all the copies together may not fit in memory. If a block is given a second
/// result, that replaces the first.
pub(super) type Receiver<'r> = dyn FnMut(usize, Result<Evaluated>) + 'r;

/// Everything that running a chain has produced.
pub(super) struct ChainRuns<'s> {
    /// The parsed program. It is `None` if a `compile_fail` block has a syntax error.
    pub(super) source: Option<&'s Source<'s>>,
    /// The claims in the comments of each member.
    pub(super) claims: Vec<Vec<Claim>>,
    /// For each dependent that is a value in prose, its index in [`ChainRun::answers`].
    pub(super) inquiries: Vec<Option<usize>>,
    /// One run for each target.
    pub(super) runs: Vec<ChainRun>,
    /// The error of each of a reader's targets that has no run.
    pub(super) refusals: Vec<Diagnostic>,
}

impl ChainProgram<'_, '_> {
    pub(super) fn results(&self, chain_runs: ChainRuns<'_>, budget: &Budget, receive: &mut Receiver<'_>) {
        let ChainRuns { source, claims, inquiries, runs, refusals } = chain_runs;
        let first_unreached = Vec::from_iter(runs.iter().map(|ran| self.first_unreached(source, ran)));
        let mut runs_by_member = vec![Vec::new(); self.chain.members.len()];
        let mut answers_by_target = Vec::new();
        for ran in runs {
            for (run, runs) in ran.blocks.into_iter().zip(&mut runs_by_member) {
                runs.push(run);
            }
            answers_by_target.push(ran.answers);
        }
        let showing = self.showing_blocks();
        let mut dropped = Vec::new();
        for (position, runs) in runs_by_member.iter_mut().enumerate() {
            for values in runs.iter_mut().filter_map(|run| run.values.as_mut()) {
                values.retain(|value| self.is_visible_to_reader(position, value.span, &value.name));
            }
            dropped.push(self.dropped_comments(source, position, &claims[position], &showing[position]));
            self.number_lines(position, &dropped[position], runs);
        }
        let result_of = |prepared: &Prepared<'_>, position: usize, runs: Vec<Run>| {
            let mut refusals = refusals.clone();
            let reached = first_unreached.iter().map(|first| position < *first);
            let runs =
                if prepared.book.is_readers { shown_to_reader(prepared, runs, reached, &mut refusals)? } else { runs };
            let is_rejected = runs.iter().any(|run| matches!(run.rejection, Some((Some(_), _))));
            let names_lines =
                |view: &View| matches!(view, View::Escape | View::Cost) || is_rejected && *view != View::Code;
            let is_numbered = showing[position].iter().flat_map(|block| &block.settings.show.value).any(names_lines);
            let states_output = claims[position].iter().any(|claim| matches!(claim.form, Form::Expected(_)));
            let code = &self.member(position).code;
            let (listing, left_out) = (code.listing(&dropped[position]), code.left_out());
            Ok(Evaluated { left_out, is_numbered, states_output, refusals, ..self.evaluated(prepared, runs, listing)? })
        };

        for (at, dependent) in self.chain.dependents.iter().enumerate() {
            let (prepared, runs) = (self.plan.prepared(dependent.block), &runs_by_member[dependent.position]);
            let evaluated = match inquiries.get(at).copied().flatten() {
                Some(number) => {
                    let answers =
                        runs.iter().zip(&answers_by_target).map(|(run, answers)| (run.target, &answers[number]));
                    self.value_in_prose(*dependent, answers, budget)
                }
                None => expectations::check_output_block(prepared, runs)
                    .and_then(|()| result_of(prepared, dependent.position, runs.clone())),
            };
            receive(dependent.block, evaluated);
        }
        for (position, mut runs) in runs_by_member.into_iter().enumerate().skip(self.chain.shared) {
            let prepared = self.member(position);
            // A block that prints nothing shows its values by default. A block of declarations shows them only on request.
            if source.is_some_and(|source| only_declares(source, position)) && !prepared.settings.needs(Need::Values) {
                for run in &mut runs {
                    run.values = Some(Vec::new());
                }
            }
            let checked = if prepared.book.checks_claims() {
                self.check_expectations(prepared, &claims[position], &runs, &answers_by_target)
            } else {
                Ok(())
            };
            let evaluated = checked.and_then(|()| result_of(prepared, position, runs));
            receive(self.chain.members[position], evaluated);
        }
    }

    /// The position of the first member that the run does not reach, because of a panic or a `return`. It is
    /// `usize::MAX` if the run reaches every member.
    fn first_unreached(&self, source: Option<&Source<'_>>, ran: &ChainRun) -> usize {
        match ran.panic {
            Some((position, _)) => position + 1,
            None => source.and_then(|source| self.first_skipped(source, ran)).unwrap_or(usize::MAX),
        }
    }

    /// The index in the chapter and the [unnumbered lines](super::Member::unnumbered) of each member that is not shared
    /// with another chain.
    pub(super) fn unnumbered_lines(&self) -> Vec<(usize, Vec<usize>)> {
        let (parsed, showing) = (self.source().ok(), self.showing_blocks());
        let lines = |position: usize| {
            let claims = parsed.as_ref().map_or(&[][..], |(_, claims)| &claims[position]);
            let dropped =
                self.dropped_comments(parsed.as_ref().map(|(source, _)| source), position, claims, &showing[position]);
            (self.chain.members[position], self.member(position).code.unnumbered(&dropped))
        };
        (self.chain.shared..self.chain.members.len()).map(lines).collect()
    }

    /// Checks a member's claims and tags against its runs.
    fn check_expectations(
        &self,
        member: &Prepared<'_>,
        claims: &[Claim],
        runs: &[Run],
        answers_by_target: &[Vec<Answer>],
    ) -> Result<()> {
        let claims = if member.settings.claims { claims } else { &[] };
        let compiled = runs.iter().zip(answers_by_target).filter(|(run, _)| run.rejection.is_none());
        let compiled = compiled.map(|(run, answers)| (run, &answers[..]));
        expectations::check_claims(&self.joined.text, claims, compiled, runs.len() > 1)
            .map_err(|error| self.locate_in_chapter(error))?;
        expectations::check_marked_lines(member)?;
        expectations::check_tags(member.tags, runs)
    }

    /// Whether the `values` view of the member at `position` may list the variable `name`. A variable that the member
    /// declares on a hidden line is listed only if the member's visible code mentions it.
    fn is_visible_to_reader(&self, position: usize, declared: Span, name: &str) -> bool {
        let (owner, span) = self.joined.locate(declared);
        let code = &self.member(position).code;
        if owner != position || !code.is_hidden(span.start) {
            return true;
        }
        let offset_of = |mention: &str| mention.as_ptr().addr() - code.text().as_ptr().addr();
        go::unqualified_names(code.text()).iter().any(|mention| *mention == name && !code.is_hidden(offset_of(mention)))
    }

    /// Gives each piece of code that the runs quote the number of its line in the listing on the page. Hidden lines and
    /// the lines of `dropped` comments are not counted. Placements on hidden lines are removed, and costs on
    /// hidden lines are marked.
    fn number_lines(&self, position: usize, dropped: &[Span], runs: &mut [Run]) {
        let code = &self.member(position).code;
        let starts = LazyCell::new(|| code.visible_starts(dropped));
        let offset_in_member = |quote: &Quote| {
            let (owner, span) = self.joined.locate(quote.span);
            (owner == position).then_some(span.start)
        };
        for run in runs {
            run.placements.retain(|placement| offset_in_member(&placement.site).is_none_or(|at| !code.is_hidden(at)));
            for line in run.cost.iter_mut().flat_map(|cost| &mut cost.lines) {
                let (owner, span) = self.joined.locate(line.quote.span);
                line.is_hidden = owner < self.chain.members.len() && self.member(owner).code.is_hidden(span.start);
            }
            if let Some((Some(line), _)) = &mut run.rejection {
                let start = code.visible_starts(&[])[*line - 1];
                *line = starts.partition_point(|at| *at <= start);
            }
            for quote in run.quotes_mut() {
                let visible_offset = offset_in_member(quote).filter(|at| !code.is_hidden(*at));
                quote.line = visible_offset.map(|at| starts.partition_point(|start| *start <= at));
            }
        }
    }

    /// The comments that the listing leaves out, in order. These are `// snapshot` comments, and a closing `// Output:`
    /// comment if the page shows the real output below the code anyway.
    fn dropped_comments(
        &self,
        source: Option<&Source<'_>>,
        position: usize,
        claims: &[Claim],
        showing: &[&Prepared<'_>],
    ) -> Vec<Span> {
        let member = self.member(position);
        let is_dropped = |comment: Span| match &member.block.version {
            Version::Authors => {
                member.settings.claims && showing.iter().any(|block| block.settings.needs(Need::OutputOnPage))
            }
            Version::Published(unnumbered) => {
                unnumbered.contains(&member.code.line_index(self.joined.locate(comment).1.start))
            }
            Version::Rewritten => false,
        };
        let source = source.filter(|_| member.block.version != Version::Rewritten);
        let closing = claims.iter().filter(|claim| {
            matches!(claim.form, Form::Expected(expected) if expected.is_closing) && is_dropped(claim.span)
        });
        let snapshots =
            source.into_iter().flat_map(|source| comments::snapshots(source.text, &source.file(position).comments));
        let mut dropped: Vec<_> = closing
            .map(|claim| claim.span)
            .chain(snapshots.map(|(comment, _)| comment.span))
            .map(|span| self.joined.locate(span).1)
            .collect();
        dropped.sort_by_cached_key(|span| span.start);
        dropped
    }

    /// Makes the result of a block from its runs, or refuses if the runs lack something that the block's views need.
    fn evaluated(&self, prepared: &Prepared<'_>, runs: Vec<Run>, listing: Listing) -> Result<Evaluated> {
        if !prepared.book.is_readers {
            expectations::check_vars(&prepared.settings, &self.joined.text)?;
        }
        if runs.iter().any(|run| has_too_many_rows(prepared, run)) {
            return Err(Limit::RowsPerRun.at(prepared.settings.show.span));
        }
        if prepared.kind == BlockKind::Value {
            check_value_is_unique(prepared, &runs)?;
        }
        Ok(prepared.evaluated(runs, vec![listing]))
    }

    /// Makes the result of a value in prose from the answer that each target gave for its expression.
    fn value_in_prose<'r>(
        &self,
        Dependent { block, position }: Dependent,
        answers: impl Iterator<Item = (Target, &'r Answer)>,
        budget: &Budget,
    ) -> Result<Evaluated> {
        let prepared = self.plan.prepared(block);
        let run = |(target, answer): (Target, &Answer)| {
            let printed = || self.plan.printed_value(self.chain, position, block, target, budget);
            // The expression can't be evaluated without disturbing the chain, so the value comes from a separate run.
            if answer.writes_shared_bytes {
                return Ok(Run { output: printed()?, ..Run::empty(target) });
            }
            if let Some(error) = &answer.error {
                return Err(self.locate_in_chapter(error.clone()));
            }
            let execution = answer
                .executions
                .first()
                .ok_or_else(|| invalid(prepared.block.head, message!(error.value_not_reached)))?;
            let output = printed_line(&execution.values);
            // Reading a capacity can change how the compiler treats the slice. If a reader who adds the print would see
            // another number, the page gives that number too.
            let may_differ = !execution.values_if_read.is_empty() && printed_line(&execution.values_if_read) != output;
            let output_if_printed = may_differ.then(printed).transpose()?.filter(|printed| *printed != output);
            Ok(Run { output, output_if_printed, ..Run::empty(target) })
        };
        self.evaluated(prepared, answers.map(run).collect::<Result<_>>()?, Listing::default())
    }
}

/// The runs of which `block` can show a reader anything. Each of the others adds to the `refusals`. `reached` tells for
/// each run whether it comes to the block.
fn shown_to_reader(
    block: &Prepared<'_>,
    runs: Vec<Run>,
    reached: impl Iterator<Item = bool>,
    refusals: &mut Vec<Diagnostic>,
) -> Result<Vec<Run>> {
    let mut shown = Vec::new();
    for (run, is_reached) in runs.into_iter().zip(reached) {
        let error = if !is_reached {
            invalid(block.block.head, message!(error.block_not_reached))
        } else if has_too_many_rows(block, &run) {
            Limit::RowsPerRun.at(block.settings.show.span)
        } else {
            shown.push(run);
            continue;
        };
        refusals.push(*error.on(run.target.release(), run.target.arch()));
    }
    fail_unless(!shown.is_empty(), refusals)?;
    Ok(shown)
}

fn has_too_many_rows(block: &Prepared<'_>, run: &Run) -> bool {
    block.settings.needs(Need::Growths) && run.coverage == Coverage::TooMany
}

/// A sentence has space for only one value. So a value in prose must not contain an address, which differs from run to
/// run, and an author's value must be the same on all of its targets.
fn check_value_is_unique(value: &Prepared<'_>, runs: &[Run]) -> Result<()> {
    if runs.iter().any(|run| !run.addresses.is_empty()) {
        return Err(go::address_in_prose(value.block.head));
    }
    if !value.book.is_readers
        && let Some(other) = runs.iter().find(|run| run.output != runs[0].output)
    {
        let [first, other] = [&runs[0], other].map(|run| format!("{} with {}", run.output.trim_end(), run.target));
        let error = invalid(value.block.head, format!("this value is {first} but {other}"));
        return Err(error.author_hint("name one release and one arch before the expression"));
    }
    Ok(())
}

/// The line that `fmt.Println` prints for these values.
fn printed_line(values: &[InquiredValue]) -> String {
    Vec::from_iter(values.iter().filter_map(|value| value.text.as_deref())).join(" ") + "\n"
}
