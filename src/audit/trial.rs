//! Runs a block or a chain on every release, and judges its claims.

use std::cell::LazyCell;

use super::examples::{Example, Output};
use super::pasted_results::PastedResult;
use super::{Checked, Finding, Verdict};
use crate::block::{Joined, guarded};
use crate::claims::{self, Claim, Judgement, Reader};
use crate::diagnostic::{Cause, Diagnostic, Error, Kind, Result, Span};
use crate::go::{ChainRun, ShownViews, Source};
use crate::host::workers;
use crate::limits;
use crate::runtime::{Arch, LibraryFeature, Release, Target};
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
    pub(super) reason: String,
    /// A name that the block uses and that is not declared, if that is among the errors.
    pub(super) missing_name: Option<String>,
}

impl Outcome {
    /// Turns the stale and wrong claims into skipped ones, for a block that may depend on code that did not run.
    pub(super) fn skip_false_claims(&mut self) {
        for finding in &mut self.findings {
            if matches!(finding, Finding::Claim(checked) if checked.verdict != Verdict::Holds) {
                *finding =
                    Finding::Skipped(finding.span(), "this claim may rest on code above that did not run".to_owned());
            }
        }
    }
}

/// Runs `members` as one chain. The claims of a member are judged only if its entry in `wanted` is true.
pub(super) fn run(
    members: &[&Example],
    wanted: &[bool],
    release: Release,
) -> std::result::Result<Vec<Outcome>, Failure> {
    let joined = Joined::of(members.iter().map(|member| member.code.text()));
    let failure = |error: Error| {
        let is_undefined = |error: &&Diagnostic| error.cause == Some(Cause::UndefinedName);
        let missing_name = error.all().find(is_undefined).map(|error| joined.text[error.span.range()].to_owned());
        Failure {
            member: joined.locate(error.span).0,
            reason: format!("{}: {}", error.kind.name(), error.message.english()),
            missing_name,
        }
    };
    guarded(joined.pieces[members.len() - 1], || Trial::new(members, wanted, &joined, release)?.results())
        .map_err(failure)
}

/// A chain that is parsed and ready to run, with the claims, the output block and the result lines of each member.
struct Trial<'a> {
    members: &'a [&'a Example],
    joined: &'a Joined,
    source: Source<'a>,
    claims: Vec<Vec<Claim>>,
    outputs: Vec<Option<&'a Output>>,
    pasted: Vec<&'a [PastedResult]>,
    /// A claim holds if it is true on one of these releases: the one being checked, or those of the block's `go=`
    /// setting.
    releases: Vec<Release>,
    arch: Arch,
}

/// The judgements of one claim, on each release that ran the program and reached the claim.
type Judged = Vec<(Release, Judgement)>;

impl<'a> Trial<'a> {
    fn new(members: &'a [&'a Example], wanted: &[bool], joined: &'a Joined, release: Release) -> Result<Self> {
        if let Some(long) = joined.pieces.iter().find(|piece| piece.range().len() > limits::BLOCK_BYTES) {
            return Err(limits::too_long(*long));
        }
        let (settings, blocks) =
            (members[0].settings(), Vec::from_iter(joined.pieces.iter().map(|piece| (*piece, ShownViews::default()))));
        let mut source =
            Source::parse(&joined.text, &blocks, settings.is_none_or(|settings| settings.storage.is_empty()))?;
        let is_judged = |at: usize| wanted[at] && members[at].settings().is_none_or(|settings| settings.claims);
        let claims = (0..members.len())
            .map(|at| if is_judged(at) { claims::read(&mut source, at, Reader::Audit) } else { Vec::new() })
            .collect();
        let outputs = (0..members.len()).map(|at| members[at].output.as_ref().filter(|_| is_judged(at))).collect();
        let pasted = (0..members.len()).map(|at| if is_judged(at) { &members[at].results[..] } else { &[] }).collect();
        let releases = settings
            .filter(|settings| settings.names_releases())
            .map_or(vec![release], |settings| settings.go.value.clone());
        Ok(Self {
            members,
            joined,
            source,
            claims,
            outputs,
            pasted,
            releases,
            arch: settings.map_or(Arch::Amd64, |settings| settings.arch.value[0]),
        })
    }

    fn run(&self, release: Release, arch: Arch) -> Result<ChainRun> {
        let target =
            Target::new(release, arch).map_err(|never| Kind::Invalid.at(Span::default(), never.to_string()))?;
        workers::within_memory(|budget| self.source.run(target, budget))
    }

    /// The runs on all releases except `known`. Releases on which the program fails to compile or run are left out.
    fn others(&self, arch: Arch, known: Option<Release>) -> impl Iterator<Item = ChainRun> {
        Release::all()
            .filter(move |release| Some(*release) != known)
            .filter_map(move |release| self.run(release, arch).ok())
    }

    /// The judgements for each claim in the comments of a member, followed by those for its output block if it has one,
    /// and those for each of its result lines.
    fn judge(&self, member: usize, all: &[ChainRun]) -> Vec<Judged> {
        let reached = || all.iter().filter(|ran| ran.panic.is_none_or(|(panicking, _)| member <= panicking));
        let mut judged =
            claims::judge(&self.claims[member], reached().map(|ran| (&ran.blocks[member], &ran.answers[..])));
        let runs = || reached().map(|ran| &ran.blocks[member]);
        if let Some(output) = self.outputs[member] {
            judged.push(if_sure_or_ever_true(output.is_announced, claims::judge_text_block(&output.text, runs())));
        }
        for PastedResult { line, is_sure } in self.pasted[member] {
            judged.push(if_sure_or_ever_true(*is_sure, claims::judge_result_line(line, runs())));
        }
        judged
            .into_iter()
            .map(|each| each.into_iter().map(|(run, judgement)| (run.target.release(), judgement)).collect())
            .collect()
    }

    fn results(&self) -> Result<Vec<Outcome>> {
        let release = *self.releases.iter().max().expect("a list of releases is never empty");
        let mut all = vec![self.run(release, self.arch)?];
        let panicking = all[0].panic.map(|panic| panic.0);
        let may_claim = |member: usize| {
            panicking.is_none_or(|panicking| panicking == member)
                && (!self.claims[member].is_empty()
                    || self.outputs[member].is_some()
                    || !self.pasted[member].is_empty())
        };
        if (0..self.members.len()).any(may_claim) {
            all.extend(self.others(self.arch, Some(release)));
        }
        let on_386 = LazyCell::new(|| self.others(Arch::I386, None).collect::<Vec<_>>());
        let outcome = |member: usize| {
            let comments = self.claims[member]
                .iter()
                .map(|claim| (self.members[member].locate(self.joined.locate(claim.span).1), &claim.text));
            let claimed = comments.chain(self.outputs[member].map(|output| (output.start, &output.text)));
            let claimed = claimed.chain(self.pasted[member].iter().map(|pasted| (pasted.line.span, &pasted.line.text)));
            let judged_on_386 = LazyCell::new(|| self.judge(member, &on_386));
            let check = |(at, ((span, text), judged)): (usize, ((Span, &String), Judged))| {
                let (mut holds_on, own) =
                    (holding(&judged), judged.iter().filter(|(release, _)| self.releases.contains(release)));
                let (release, judgement) = own.max_by_key(|(release, judgement)| (judgement.holds, *release))?.clone();
                // Old releases print a map in random order, so any order of the right entries was once a true output.
                if holds_on.is_empty() && claims::is_in_other_order(text, &judgement.actual) {
                    holds_on.extend(Release::all().filter(|release| !release.has(LibraryFeature::SortedMapPrinting)));
                }
                let verdict = if judgement.holds {
                    Verdict::Holds
                } else if holds_on.is_empty() {
                    Verdict::Wrong
                } else {
                    Verdict::Stale
                };
                let holds_on_386 = if verdict == Verdict::Wrong { holding(&judged_on_386[at]) } else { Vec::new() };
                Some(Finding::Claim(Checked {
                    span,
                    verdict,
                    claimed: text.trim().to_owned(),
                    actual: judgement.actual,
                    release,
                    holds_on,
                    holds_on_386,
                }))
            };
            Outcome {
                findings: claimed.zip(self.judge(member, &all)).enumerate().filter_map(check).collect(),
                failure_tag: match all[0].blocks[member].has_failed() {
                    true => Some("should_fail"),
                    false => (panicking == Some(member)).then_some("should_panic"),
                },
            }
        };
        Ok((0..self.members.len()).map(outcome).collect())
    }
}

/// Keeps the judgements of a text that may be about other code only if it is true on some release.
fn if_sure_or_ever_true(is_sure: bool, judged: Vec<(&Run, Judgement)>) -> Vec<(&Run, Judgement)> {
    if is_sure || judged.iter().any(|(_, judgement)| judgement.holds) { judged } else { Vec::new() }
}

/// The releases on which a claim holds, oldest first.
fn holding(judged: &Judged) -> Vec<Release> {
    let mut releases: Vec<_> =
        judged.iter().filter(|(_, judgement)| judgement.holds).map(|(release, _)| *release).collect();
    releases.sort();
    releases
}
