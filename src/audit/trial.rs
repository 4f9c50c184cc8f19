//! Runs a block or a chain on every release, and collects the judgements of its claims.

use std::cell::LazyCell;

use super::examples::{Example, Output};
use super::named_releases::Named;
use super::other_releases::Runner;
use super::verdicts::{Judged, Stated};
use super::{Finding, Skip, Task};
use crate::block::{Code, Joined, MarkedLine, guarded, leave_out_rejected_lines};
use crate::claims::{self, Claim, Judgement};
use crate::diagnostic::{Cause, Diagnostic, Error, Kind, Result, Span};
use crate::go::{self, ChainRun, Source};
use crate::limits::{self, Limit};
use crate::runtime::{Arch, Release, Target};
use crate::trace::Run;

/// The result of a block that has run.
pub(super) struct Outcome {
    pub(super) findings: Vec<Finding>,
    /// The tag that the block needs because it panics or one of its tests fails, if it does.
    pub(super) failure_tag: Option<&'static str>,
}

/// The reason why a block or a chain did not run.
pub(super) struct Failure {
    /// The position in the chain of the block that has the error.
    pub(super) member: usize,
    pub(super) skip: Skip,
    /// Whether the compiler rejects the block.
    pub(super) is_rejected: bool,
    /// A name that the block uses and that is not declared, if that is among the errors.
    pub(super) missing_name: Option<String>,
}

impl Outcome {
    /// Turns the stale and wrong claims into skipped ones, for a block that may depend on code that did not run.
    pub(super) fn skip_false_claims(&mut self) {
        for finding in self.findings.iter_mut().filter(|finding| finding.is_alarm()) {
            *finding =
                Finding::Skipped(finding.span(), Skip::because("this claim may rest on code above that did not run"));
        }
    }
}

/// Runs `members` as one chain. The claims of a member are judged only if its entry in `wanted` is true.
pub(super) fn run(
    members: &[&Example],
    wanted: &[bool],
    task: &Task<'_>,
) -> std::result::Result<Vec<Outcome>, Failure> {
    let settings = members[0].settings();
    let releases = settings.filter(|own| own.names_releases()).map_or(vec![task.release], |own| own.go.value.clone());
    let arch = settings.map_or(task.book.arch[0], |settings| settings.arch.value[0]);
    let codes = guarded(Span::default(), || Ok(without_rejected_lines(members, releases.iter().rev().copied(), arch)));
    let codes = codes.unwrap_or_else(|_| members.iter().map(|member| member.code.clone()).collect());
    let joined = Joined::of(&codes);
    let failure = |error: Error| {
        let is_undefined = |error: &&Diagnostic| error.cause == Some(Cause::UndefinedName);
        let (member, _) = joined.locate(error.span);
        let piece = joined.pieces[member];
        let is_parsed = piece.range().len() <= limits::BLOCK_BYTES && go::parse_file(&joined.text, piece).is_ok();
        Failure {
            member,
            skip: Skip::of_error(&error, is_parsed),
            is_rejected: error.kind == Kind::Invalid,
            missing_name: error.all().find(is_undefined).map(|error| joined.text[error.span.range()].to_owned()),
        }
    };
    let outcomes = || {
        if let Some(long) = joined.pieces.iter().find(|piece| piece.range().len() > limits::BLOCK_BYTES) {
            return Err(Limit::BlockBytes.at(*long));
        }
        let mut source = joined.plain_source(settings.is_none_or(|own| own.storage.is_empty()))?;
        let read = |at: usize| {
            let is_judged = wanted[at] && members[at].settings().is_none_or(|settings| settings.claims);
            is_judged.then(|| claims::read(&mut source, at, members[at].fence.quoting()))
        };
        let claims = (0..members.len()).map(read).collect();
        Trial { members, joined: &joined, source, claims, releases: releases.clone(), arch }.outcomes()
    };
    guarded(joined.pieces[members.len() - 1], outcomes).map_err(failure)
}

/// The code of each member, without the marked lines that any of the `releases` rejects.
fn without_rejected_lines(members: &[&Example], releases: impl Iterator<Item = Release>, arch: Arch) -> Vec<Code> {
    let mut codes: Vec<_> = members.iter().map(|member| member.code.clone()).collect();
    for target in releases.filter_map(|release| Target::new(release, arch).ok()) {
        leave_out_rejected_lines(&mut codes, target);
    }
    codes
}

/// A chain that is parsed and ready to run.
struct Trial<'a> {
    members: &'a [&'a Example],
    joined: &'a Joined,
    source: Source<'a>,
    /// The claims in the comments of each member, or `None` for a member that is not to be judged.
    claims: Vec<Option<Vec<Claim>>>,
    /// A claim holds if it is true on one of these releases: the one being checked, or those of the block's `go=`
    /// setting.
    releases: Vec<Release>,
    arch: Arch,
}

impl Trial<'_> {
    fn outcomes(&self) -> Result<Vec<Outcome>> {
        let release = *self.releases.iter().max().expect("a list of releases is never empty");
        let (runner, first) = Runner::start(&self.source, release, self.arch)?;
        let (mut all, mut untried) = (vec![first], Vec::new());
        let panicking = all[0].panic.map(|panic| panic.0);
        let may_claim = |member: usize| {
            let Example { outputs, results, .. } = self.members[member];
            panicking.is_none_or(|panicking| panicking == member)
                && self.claims[member].as_ref().is_some_and(|claims| claims.len() + outputs.len() + results.len() > 0)
        };
        if (0..self.members.len()).any(may_claim) {
            let outputs = self.members.iter().flat_map(|member| &member.outputs);
            let mut named = Vec::from_iter(outputs.flat_map(|output| self.releases_named(output.named)));
            named.extend(&self.releases);
            named.sort();
            named.dedup();
            let others = runner.others(self.arch, Some(release), &named);
            all.extend(others.all);
            untried = others.untried;
        }
        let on_386 = LazyCell::new(|| runner.others(Arch::I386, None, &[]).all);
        let outcome = |member: usize| {
            let stated_on_386 = LazyCell::new(|| self.stated(member, &on_386));
            let finding = |(at, stated): (usize, Stated)| stated.finding(&untried, || stated_on_386[at].holds_on());
            let mut findings = Vec::from_iter(self.stated(member, &all).into_iter().enumerate().filter_map(finding));
            findings.extend(self.marked_lines(member).into_iter().filter_map(|stated| stated.finding(&[], Vec::new)));
            let failure_tag = match all[0].blocks[member].has_failed() {
                true => Some("should_fail"),
                false => (panicking == Some(member)).then_some("should_panic"),
            };
            Outcome { findings, failure_tag }
        };
        Ok((0..self.members.len()).map(outcome).collect())
    }

    /// What a member states in its comments, its output blocks and its result lines, each judged on `all` these runs.
    fn stated(&self, member: usize, all: &[ChainRun]) -> Vec<Stated> {
        let Some(claims) = &self.claims[member] else { return Vec::new() };
        let example = self.members[member];
        let reached = || all.iter().filter(|ran| ran.panic.is_none_or(|(panicking, _)| member <= panicking));
        let runs = || reached().map(|ran| &ran.blocks[member]);
        let judged = claims::judge(claims, reached().map(|ran| (&ran.blocks[member], &ran.answers[..])));
        let of_comment = |(claim, judged): (&Claim, _)| Stated {
            span: example.locate(self.joined.locate(claim.span).1),
            text: claim.text.clone(),
            judged: by_release(judged),
            releases: self.releases.clone(),
            needs_all_releases: claim.is_marked(),
            looks_like_result: claim.looks_like_result,
            is_unreached: all.first().is_some_and(|ran| claim.is_unreached(&ran.answers)),
        };
        let mut stated = Vec::from_iter(claims.iter().zip(judged).map(of_comment));
        stated.extend(example.outputs.iter().map(|output| self.stated_output(output, runs())));
        stated.extend(example.results.iter().map(|pasted| {
            let judged = if_sure_or_ever_true(pasted.is_sure, claims::judge_result_line(&pasted.line, runs()));
            Stated::of_text(pasted.line.span, &pasted.line.text, by_release(judged), self.releases.clone())
        }));
        stated
    }

    fn stated_output<'r>(&self, output: &Output, runs: impl Iterator<Item = &'r Run> + Clone) -> Stated {
        // If the program prints nothing, a block below it that seems to be introduced as its output is something else.
        let prints = runs.clone().next().is_some_and(|run| !run.output.is_empty() || run.panic.is_some());
        let judged =
            runs.map(|run| (run, claims::judge_output_block(&output.text, run, output.fence.quoting()))).collect();
        let is_sure = output.is_announced && output.named != Named::Unclear;
        let judged = match output.fence.settings() {
            Some(_) => judged,
            None => if_sure_or_ever_true(is_sure, claims::unless_prose(judged)),
        };
        let judged = by_release(judged);
        let releases = match output.named {
            // The text may mean any release, so the output is neither stale nor wrong.
            Named::Unclear => {
                judged.iter().filter(|(_, own)| own.holds).map(|(release, _)| *release).max().into_iter().collect()
            }
            named => self.releases_named(named),
        };
        Stated {
            looks_like_result: output.is_announced && prints,
            ..Stated::of_text(output.start, &output.text, judged, releases)
        }
    }

    /// The releases on which an output must be true if the text above it says `named`.
    fn releases_named(&self, named: Named) -> Vec<Release> {
        match named {
            Named::Last(release) => vec![release],
            Named::Since(first) => self.releases.iter().map(|release| first.max(*release)).collect(),
            Named::None | Named::Unclear => self.releases.clone(),
        }
    }

    /// The comments of a member which say that their line does not compile, each judged on every release.
    fn marked_lines(&self, member: usize) -> Vec<Stated> {
        let example = self.members[member];
        if self.claims[member].is_none() || example.code.marked.is_empty() {
            return Vec::new();
        }
        let marked_on =
            |release| without_rejected_lines(self.members, [release].into_iter(), self.arch).swap_remove(member).marked;
        let by_release = Vec::from_iter(Release::all().map(|release| (release, marked_on(release))));
        let stated = |(at, line): (usize, &MarkedLine)| {
            let judge = |(release, marked): &(Release, Vec<MarkedLine>)| {
                let message = marked[at].rejected.as_ref().map(|(_, message)| message.english());
                let holds = message.is_some();
                let actual = message.unwrap_or_else(|| "no compile error".to_owned());
                (holds || line.stated.must_hold).then_some((*release, Judgement { holds, is_claim: true, actual }))
            };
            let text = example.code.text()[line.comment.range()].trim_start_matches('/');
            let judged = by_release.iter().filter_map(judge).collect();
            Stated {
                needs_all_releases: false,
                ..Stated::of_text(example.locate(line.comment), text, judged, self.releases.clone())
            }
        };
        example.code.marked.iter().enumerate().map(stated).collect()
    }
}

fn by_release(judged: Vec<(&Run, Judgement)>) -> Judged {
    judged.into_iter().map(|(run, judgement)| (run.target.release(), judgement)).collect()
}

/// Keeps the judgements of a text that may be about other code only if it is true on some release.
fn if_sure_or_ever_true(is_sure: bool, judged: Vec<(&Run, Judgement)>) -> Vec<(&Run, Judgement)> {
    if is_sure || judged.iter().any(|(_, judgement)| judgement.holds) { judged } else { Vec::new() }
}
