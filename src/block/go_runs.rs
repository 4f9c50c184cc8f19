//! The runs of a chain of Go blocks: one for each release and architecture.

use std::cell::LazyCell;

use super::plan::{Chain, Plan};
use super::{Evaluated, Joined, Prepared, expectations, guarded};
use crate::claims::{self, Claim, Form, Reader};
use crate::diagnostic::{Error, Kind, Result, Span, invalid};
use crate::go::{self, Answer, ChainRun, Entry, InquiredValue, Inquiry, ShownViews, Source, comments};
use crate::limits::{self, Budget};
use crate::runtime::Target;
use crate::settings::{BlockKind, Need};
use crate::trace::{Coverage, Quote, Residence, Run, SliceHistory};

/// A chain's members, and then the expressions of its values in prose.
pub(super) struct Linked<'p, 'a> {
    plan: &'p Plan<'a>,
    pub(super) chain: &'p Chain,
    pub(super) joined: Joined,
    /// The block of each piece.
    owners: Vec<usize>,
}

/// An error in the chapter, and the position of the first member that it leaves without results.
type Failure = (usize, Error);
type Results = Vec<(usize, Result<Evaluated>)>;

impl Plan<'_> {
    /// The blocks before one that fails are run without it. It and the later ones all get its error.
    pub(super) fn evaluate_chain(&self, chain: &Chain, budget: &Budget) -> Results {
        let attempt = |chain: &Chain| {
            let head = self.prepared(chain.leader).block.head;
            guarded(head, || Ok(Linked::new(self, chain).results(budget.renew())))
                .unwrap_or_else(|error| Err((0, error)))
        };
        let (position, error) = match attempt(chain) {
            Ok(results) => return results,
            Err(failure) => failure,
        };
        let dependents = chain.dependents.iter().copied().filter(|dependent| dependent.1 < position).collect();
        let shorter = Chain { members: chain.members[..position].to_vec(), dependents, ..*chain };
        let mut results = Some(&shorter)
            .filter(|_| position > chain.borrowed)
            .and_then(|shorter| attempt(shorter).ok())
            .unwrap_or_default();
        results.sort_by_cached_key(|result| result.0);
        let failed: Vec<_> = super::Job::Chain(chain.clone())
            .blocks()
            .into_iter()
            .filter(|block| results.binary_search_by_key(block, |result| result.0).is_err())
            .collect();
        results.into_iter().chain(failed.into_iter().map(|block| (block, Err(error.clone())))).collect()
    }
}

impl<'p, 'a> Linked<'p, 'a> {
    pub(super) fn new(plan: &'p Plan<'a>, chain: &'p Chain) -> Self {
        let values = chain
            .dependents
            .iter()
            .map(|dependent| dependent.0)
            .filter(|block| plan.prepared(*block).kind == BlockKind::Value);
        let owners: Vec<_> = chain.members.iter().copied().chain(values).collect();
        Self { plan, chain, joined: plan.joined(&owners), owners }
    }

    fn member(&self, position: usize) -> &'p Prepared<'a> {
        self.plan.prepared(self.chain.members[position])
    }

    pub(super) fn leader(&self) -> &'p Prepared<'a> {
        self.plan.prepared(self.chain.leader)
    }

    pub(super) fn placed(&self, error: Error) -> Error {
        error.placed(|span| {
            let (piece, span) = self.joined.locate(span);
            self.plan.prepared(self.owners[piece]).in_chapter(span)
        })
    }

    fn failure(&self, error: Error) -> Failure {
        (
            Some(self.joined.locate(error.span).0).filter(|piece| *piece < self.chain.members.len()).unwrap_or(0),
            self.placed(error),
        )
    }

    /// For each member, the blocks that show its results.
    fn viewers(&self) -> Vec<Vec<&'p Prepared<'a>>> {
        let own = |position| Vec::from_iter((position >= self.chain.borrowed).then(|| self.member(position)));
        let mut viewers: Vec<_> = (0..self.chain.members.len()).map(own).collect();
        self.chain.dependents.iter().for_each(|(block, position)| viewers[*position].push(self.plan.prepared(*block)));
        viewers.iter_mut().for_each(|viewers| viewers.retain(|viewer| viewer.kind != BlockKind::Value));
        viewers
    }

    /// With each own member's claims.
    pub(super) fn source(&self) -> Result<(Source<'_>, Vec<Vec<Claim>>)> {
        let shown = |(position, viewers): (usize, Vec<&Prepared<'_>>)| {
            let drawer = viewers.iter().map(|viewer| &viewer.settings).find(|settings| settings.needs(Need::Frames));
            let needs = |need| viewers.iter().any(|viewer| viewer.settings.needs(need));
            ShownViews {
                growths: needs(Need::Growths),
                allocations: needs(Need::Allocations),
                placements: needs(Need::Placements),
                reasons: needs(Need::Reasons),
                memory: needs(Need::Frames),
                steps: needs(Need::Steps),
                picked: drawer.iter().flat_map(|settings| &settings.vars).map(|name| name.value.clone()).collect(),
                over_calls: drawer.is_some_and(|settings| settings.over_calls),
                hidden: self
                    .member(position)
                    .code
                    .hidden_lines()
                    .map(|line| line.shifted(self.joined.pieces[position].start))
                    .collect(),
                values: needs(Need::Values),
                values_if_silent: needs(Need::ValuesIfSilent),
                ..ShownViews::default()
            }
        };
        let blocks: Vec<_> =
            self.joined.pieces.iter().copied().zip(self.viewers().into_iter().enumerate().map(shown)).collect();
        let mut source = Source::parse(&self.joined.text, &blocks, self.leader().settings.storage.is_empty())?;
        let claims = (0..blocks.len()).map(|position| claims::read(&mut source, position, Reader::Build)).collect();
        Ok((source, claims))
    }

    /// Whether the error is the one that the last member is meant to have.
    fn is_meant(&self, error: &Error) -> bool {
        let last = self.chain.members.len() - 1;
        self.member(last).tags.compile_fail.is_some()
            && error.kind == Kind::Invalid
            && self.joined.locate(error.span).0 == last
    }

    fn rejected(&self, target: Target, error: &Error) -> ChainRun {
        let (last, span) = self.joined.locate(error.span);
        let code = &self.member(last).code;
        let line =
            (!code.is_hidden(span.start)).then(|| code.visible_starts(&[]).partition_point(|at| *at <= span.start));
        let mut blocks = vec![Run::empty(target); last + 1];
        blocks[last].rejection = Some((line, error.message.clone()));
        ChainRun { blocks, output: String::new(), panic: None, blocks_begun: last + 1, answers: Vec::new() }
    }

    fn results(&self, budget: &Budget) -> std::result::Result<Results, Failure> {
        let targets = self.leader().targets().map_err(|error| (0, error))?;
        let (mut source, claims) = match self.source() {
            Err(error) if self.is_meant(&error) => {
                let runs: Vec<_> = targets.iter().map(|target| self.rejected(*target, &error)).collect();
                return Ok(self.collect(None, &vec![Vec::new(); self.chain.members.len()], &[], runs, budget));
            }
            parsed => parsed.map_err(|error| self.failure(error))?,
        };
        let mut pieces = self.joined.pieces[self.chain.members.len()..].iter();
        let mut ask = |(block, position): &(usize, usize)| {
            let piece = (self.plan.prepared(*block).kind == BlockKind::Value).then(|| pieces.next())??;
            let expression = Span::new(piece.start + "fmt.Println(".len(), piece.end - ")\n".len());
            source.inquire(self.joined.pieces[*position].end, Inquiry::Prose(expression)).ok()
        };
        let inquiries: Vec<_> = self.chain.dependents.iter().map(&mut ask).collect();
        let (mut runs, mut refusals, is_readers) = (Vec::new(), Vec::new(), self.leader().book.is_readers);
        for target in &targets {
            let fail = |error: Error| self.failure(naming(error, *target, targets.len() > 1));
            let mut ran = match source.run(*target, budget) {
                Err(error) if self.is_meant(&error) => self.rejected(*target, &error),
                // A reader who compares releases learns most from those that refuse, but not from each running out of steps.
                Err(error) if is_readers && error.kind != Kind::Limit => {
                    refusals.push((*target, error));
                    continue;
                }
                ran => ran.map_err(fail)?,
            };
            if let Some((position, span)) =
                ran.panic.filter(|(position, _)| !is_readers && self.member(*position).tags.should_panic.is_none())
            {
                let error = Kind::Expectation.at(
                    span,
                    format!("the program panics: {}", ran.blocks[position].panic.as_deref().unwrap_or_default()),
                );
                let is_go = self.member(position).kind == BlockKind::Go;
                return Err((
                    position,
                    fail(if is_go { error.hint("if that is the point, add the tag should_panic") } else { error }).1,
                ));
            }
            if let Some(position) = self.first_skipped(&source, &ran).filter(|_| !is_readers) {
                let error = Kind::Expectation
                    .at(
                        self.member(position).block.head,
                        "this block never runs, because an earlier one returns from `main`",
                    )
                    .hint("take the `return` out, or start a new chain here");
                return Err((position, naming(error, *target, targets.len() > 1)));
            }
            self.note_capacity_mismatch(&mut ran, budget);
            self.note_earlier_deferred_output(&mut ran);
            runs.push(ran);
        }
        if let Some((_, error)) = refusals.pop_if(|_| runs.is_empty()) {
            return Err(self.failure(error));
        }
        let mut results = self.collect(Some(&source), &claims, &inquiries, runs, budget);
        for evaluated in results.iter_mut().filter_map(|(_, result)| result.as_mut().ok()) {
            evaluated.refusals = refusals.iter().map(|(target, error)| (*target, error.message.clone())).collect();
        }
        Ok(results)
    }

    /// The position of the first block that has statements and that `main` never comes to, though it does not panic.
    fn first_skipped(&self, source: &Source<'_>, ran: &ChainRun) -> Option<usize> {
        let mut skipped = ran.blocks_begun..self.chain.members.len();
        skipped.find(|position| ran.panic.is_none() && !only_declares(source, *position))
    }

    fn collect(
        &self,
        source: Option<&Source<'_>>,
        claims: &[Vec<Claim>],
        inquiries: &[Option<usize>],
        all: Vec<ChainRun>,
        budget: &Budget,
    ) -> Results {
        let (mut by_member, mut answers) = (vec![Vec::new(); self.chain.members.len()], Vec::new());
        let first_skipped = |ran: &ChainRun| match ran.panic {
            Some((position, _)) => position + 1,
            None => source.and_then(|source| self.first_skipped(source, ran)).unwrap_or(usize::MAX),
        };
        let first_skipped = all.iter().map(first_skipped).max().unwrap_or(usize::MAX);
        for ran in all {
            ran.blocks.into_iter().zip(&mut by_member).for_each(|(run, runs)| runs.push(run));
            answers.push(ran.answers);
        }
        for (position, runs) in by_member.iter_mut().enumerate() {
            runs.iter_mut()
                .filter_map(|run| run.values.as_mut())
                .for_each(|values| values.retain(|value| self.is_in_sight(position, value.span, &value.name)));
        }
        let (viewers, mut results) = (self.viewers(), Vec::new());
        let dropped: Vec<_> = (0..by_member.len())
            .map(|position| self.dropped(source, position, &claims[position], &viewers[position]))
            .collect();
        let listing = |position: usize| self.member(position).code.listing(&dropped[position]);
        by_member
            .iter_mut()
            .enumerate()
            .for_each(|(position, runs)| self.number_lines(position, &dropped[position], runs));
        for (at, (block, position)) in self.chain.dependents.iter().copied().enumerate() {
            let (prepared, runs) = (self.plan.prepared(block), &by_member[position]);
            let evaluated = match inquiries.get(at).copied().flatten() {
                Some(number) => {
                    let answers = runs.iter().zip(&answers).map(|(run, answers)| (run.target, &answers[number]));
                    self.value(block, position, answers, budget)
                }
                None => expectations::check_output_block(prepared, runs)
                    .and_then(|()| self.evaluated(prepared, runs.clone(), listing(position))),
            };
            results.push((block, evaluated));
        }
        for (position, mut runs) in by_member.into_iter().enumerate().skip(self.chain.borrowed) {
            let (prepared, claims) = (self.member(position), &claims[position][..]);
            let only_declares = source.is_some_and(|source| only_declares(source, position));
            runs.iter_mut()
                .filter(|_| only_declares && !prepared.settings.needs(Need::Values))
                .for_each(|run| run.values = Some(Vec::new()));
            let ran = runs
                .iter()
                .zip(&answers)
                .filter(|(run, _)| run.rejection.is_none())
                .map(|(run, answers)| (run, &answers[..]));
            // The engine only ever runs a reader's blocks. Saying so here keeps the judging of claims out of its file.
            if prepared.book.is_readers || cfg!(not(feature = "host")) {
                let evaluated = if position < first_skipped {
                    self.evaluated(prepared, runs, listing(position))
                } else {
                    Err(invalid(prepared.block.head, "the program has ended before it comes to this block"))
                };
                results.push((self.chain.members[position], evaluated));
                continue;
            }
            let checked = expectations::check_claims(
                &self.joined.text,
                if prepared.settings.claims { claims } else { &[] },
                ran,
                runs.len() > 1,
            );
            let checked = checked
                .map_err(|error| self.placed(error))
                .and_then(|()| expectations::check_tags(prepared.tags, &runs));
            results.push((
                self.chain.members[position],
                checked.and_then(|()| self.evaluated(prepared, runs, listing(position))),
            ));
        }
        results
    }

    /// A variable of a hidden line is no news to the reader, unless the visible code names it.
    fn is_in_sight(&self, position: usize, declared: Span, name: &str) -> bool {
        let ((owner, span), code) = (self.joined.locate(declared), &self.member(position).code);
        let is_hidden = self.member(owner).code.is_hidden(span.start);
        !is_hidden
            || owner != position
            || go::unqualified_names(code.text())
                .iter()
                .any(|own| *own == name && !code.is_hidden(own.as_ptr().addr() - code.text().as_ptr().addr()))
    }

    /// Gives what the runs quote its line on the page.
    fn number_lines(&self, position: usize, dropped: &[Span], runs: &mut [Run]) {
        let code = &self.member(position).code;
        let starts = LazyCell::new(|| code.visible_starts(dropped));
        let own = |quote: &Quote| {
            Some(self.joined.locate(quote.span)).filter(|place| place.0 == position).map(|place| place.1.start)
        };
        for run in runs {
            run.placements.retain(|placement| own(&placement.site).is_none_or(|at| !code.is_hidden(at)));
            if let Some((Some(line), _)) = &mut run.rejection {
                let start = code.visible_starts(&[])[*line - 1];
                *line = starts.partition_point(|at| *at <= start);
            }
            for quote in run.quotes_mut() {
                quote.line =
                    own(quote).filter(|at| !code.is_hidden(*at)).map(|at| starts.partition_point(|start| *start <= at));
            }
        }
    }

    /// The comments that the page leaves out: `// snapshot`, and a closing `// Output:` if it shows the output too.
    fn dropped(
        &self,
        source: Option<&Source<'_>>,
        position: usize,
        claims: &[Claim],
        viewers: &[&Prepared<'_>],
    ) -> Vec<Span> {
        let shows_output = self.member(position).settings.claims
            && viewers.iter().any(|viewer| viewer.settings.needs(Need::OutputOnPage));
        let closing = claims
            .iter()
            .filter(|claim| shows_output && matches!(claim.form, Form::Expected(expected) if expected.is_closing));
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

    fn evaluated(&self, prepared: &Prepared<'_>, runs: Vec<Run>, listing: super::Listing) -> Result<Evaluated> {
        if !prepared.book.is_readers {
            expectations::check_vars(&prepared.settings, &self.joined.text)?;
        }
        for run in &runs {
            if run.coverage == Coverage::TooMany && prepared.settings.needs(Need::Growths) {
                return Err(limits::too_many_rows(prepared.settings.show.span));
            }
            let costed = run.slices_that(SliceHistory::has_cost).filter(|_| prepared.settings.needs(Need::Allocations));
            if let Some(unplaced) =
                costed.flat_map(|slice| &slice.arrays).find(|arrays| arrays.kind.residence == Residence::Unknown)
            {
                return Err(self.placed(naming(go::unknown_place(unplaced.span), run.target, runs.len() > 1)));
            }
        }
        if prepared.kind == BlockKind::Value && runs.iter().any(|run| !run.addresses.is_empty()) {
            return Err(go::address_in_prose(prepared.block.head));
        }
        if let Some(other) = runs
            .iter()
            .find(|run| prepared.kind == BlockKind::Value && !prepared.book.is_readers && run.output != runs[0].output)
        {
            let [first, other] = [&runs[0], other].map(|run| format!("{} with {}", run.output.trim_end(), run.target));
            let error = invalid(prepared.block.head, format!("this value is {first} but {other}"));
            return Err(error.hint("name one release and one arch before the expression"));
        }
        Ok(prepared.evaluated(runs, vec![listing]))
    }

    /// The value in prose that is the chapter's `block`, and comes after the member at `position`.
    fn value<'r>(
        &self,
        block: usize,
        position: usize,
        answers: impl Iterator<Item = (Target, &'r Answer)>,
        budget: &Budget,
    ) -> Result<Evaluated> {
        let prepared = self.plan.prepared(block);
        let run = |(target, answer): (Target, &Answer)| {
            let printed = || self.plan.printed_value(self.chain, position, block, target, budget);
            if answer.writes_shared_bytes {
                return Ok(Run { output: printed()?, ..Run::empty(target) });
            }
            answer.error.clone().map_or(Ok(()), |error| Err(self.placed(error)))?;
            let turn = answer
                .executions
                .first()
                .ok_or_else(|| invalid(prepared.block.head, "the program has ended before it comes to this value"))?;
            let output = printed_line(&turn.values);
            let may_differ = !turn.values_if_read.is_empty() && printed_line(&turn.values_if_read) != output;
            let output_if_printed = may_differ.then(printed).transpose()?.filter(|printed| *printed != output);
            Ok(Run { output, output_if_printed, ..Run::empty(target) })
        };
        self.evaluated(prepared, answers.map(run).collect::<Result<_>>()?, Default::default())
    }

    /// Tells the first own block of a side branch if it starts from another capacity than the page has shown.
    fn note_capacity_mismatch(&self, ran: &mut ChainRun, budget: &Budget) {
        let Some(own) = ran.blocks.get(self.chain.borrowed).filter(|own| own.rejection.is_none()) else { return };
        let capacity_mismatch =
            self.plan.capacity_mismatch(self.chain, &ran.blocks[..self.chain.borrowed], own.target, budget);
        ran.blocks[self.chain.borrowed].capacity_mismatch = capacity_mismatch;
    }

    /// The blocks that a side branch goes on from show what they print in their own chain. So what their deferred calls
    /// print at the end of the branch has to stand under the branch.
    fn note_earlier_deferred_output(&self, ran: &mut ChainRun) {
        let Some(last) = ran.blocks_begun.checked_sub(1).filter(|last| *last >= self.chain.borrowed) else { return };
        let latest_first = ran.blocks[..self.chain.borrowed].iter().rev();
        let printed = latest_first.filter_map(|run| Some(&run.output[run.deferred_output?..])).collect();
        ran.blocks[last].earlier_deferred_output = printed;
    }
}

/// As `fmt.Println` has them.
fn printed_line(values: &[InquiredValue]) -> String {
    Vec::from_iter(values.iter().filter_map(|seen| seen.text.as_deref())).join(" ") + "\n"
}

/// Whether the block at `position` gives `main` nothing to do.
fn only_declares(source: &Source<'_>, position: usize) -> bool {
    matches!(&source.file(position).entry, Entry::Statements(block) if block.only_declares())
}

pub(super) fn naming(mut error: Error, target: Target, among_several: bool) -> Error {
    if among_several && !error.message.contains(&format!("Go {}", target.release())) {
        error.message = format!("{} ({target})", error.message);
    }
    error
}
