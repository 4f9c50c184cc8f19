//! Stops the build where what the author says about a block is not what it does.

use std::cell::LazyCell;

use super::Prepared;
use super::go_runs::naming;
use crate::claims::{self, Claim, Form, Judgement};
use crate::diagnostic::{Error, Kind, Result, closest, fail_on, invalid};
use crate::go::{Answer, unqualified_names};
use crate::settings::{Settings, Tags};
use crate::trace::Run;

/// The lines of output that a hint quotes.
const QUOTED_LINES: usize = 20;

pub(super) fn check_capacities(settings: &Settings, runs: &[Run]) -> Result<()> {
    let Some(expect) = &settings.expect else { return Ok(()) };
    for run in runs {
        let slice = &run.slices[0];
        let capacities: Vec<_> = slice.growths.iter().map(|growth| growth.new.cap).collect();
        if expect.value != capacities && !(capacities.is_empty() && expect.value == [slice.end.cap]) {
            let (ty, storage) = (&slice.element.name, slice.storage.name());
            let message =
                format!("with {} a {storage} []{ty} grows to {capacities:?}, not {:?}", run.target, expect.value);
            return Err(Kind::Expectation
                .at(expect.span, message)
                .hint("correct the text that relies on them, then `expect`"));
        }
    }
    Ok(())
}

/// `code` is that of the whole chain.
pub(super) fn check_vars(settings: &Settings, code: &str) -> Result<()> {
    let names = LazyCell::new(|| unqualified_names(code));
    let Some(unknown) = settings.vars.iter().find(|name| !names.contains(&&*name.value)) else { return Ok(()) };
    let error = invalid(unknown.span, format!("the code has no variable `{}`", unknown.value));
    Err(closest(&unknown.value, names.iter().copied())
        .into_iter()
        .fold(error, |error, meant| error.hint(format!("did you mean `{meant}`?"))))
}

pub(super) fn check_tags(tags: Tags, runs: &[Run]) -> Result<()> {
    if let Some(tag) = tags.should_panic.filter(|_| runs.iter().all(|run| run.panic.is_none())) {
        return Err(Kind::Expectation.at(tag, "the block is marked should_panic, but it does not panic"));
    }
    match tags.compile_fail.filter(|_| runs.iter().all(|run| run.rejection.is_none())) {
        Some(tag) => Err(Kind::Expectation
            .at(tag, "the block is marked compile_fail, but it compiles")
            .hint("an unused variable or a missing import counts only below `package main`")),
        None => Ok(()),
    }
}

/// A marked claim must hold in every run, and any other in one. The errors' spans are in `code`.
pub(super) fn check_claims<'r>(
    code: &str,
    claims: &[Claim],
    runs: impl Iterator<Item = (&'r Run, &'r [Answer])>,
    several: bool,
) -> Result<()> {
    let error = |(claim, judged): (&Claim, Vec<(&Run, Judgement)>)| {
        let is_settled = !claim.is_marked() && judged.iter().any(|(_, judgement)| judgement.holds);
        let (run, judgement) = judged.iter().find(|(_, judgement)| !judgement.holds && !is_settled)?;
        Some(naming(false_claim(code, claim, &judgement.actual), run.target, several))
    };
    fail_on(claims.iter().zip(claims::judge(claims, runs)).filter_map(error).collect())
}

fn false_claim(code: &str, claim: &Claim, actual: &str) -> Error {
    let message = match claim.form {
        Form::Expected(expected) if !expected.is_closing => {
            "these lines are not in the output at this point".to_owned()
        }
        Form::Expected(_) => first_difference(&claim.text, actual, "the comment"),
        _ => format!(
            "the comment says `{}`, but it is `{}`",
            claim.text.trim().replace('\n', " "),
            actual.replace('\n', " ")
        ),
    };
    let error = Kind::Expectation.at(claim.span, message);
    if actual.contains('\n') || claim.text.contains('\n') || claim.text.is_empty() {
        let comment: String = actual.lines().take(QUOTED_LINES).map(|line| format!("\n// {line}")).collect();
        return error.hint(format!("the program prints:\n// Output:{comment}"));
    }
    let before = code[..claim.said.start].rsplit('\n').next().unwrap_or_default().trim_start();
    let (after, quote) = (
        code[claim.said.end..].lines().next().unwrap_or_default(),
        if claim.text.starts_with('"') && !actual.starts_with('"') { "\"" } else { "" },
    );
    error.hint(format!("write: {before}{quote}{actual}{quote}{after}"))
}

fn first_difference(claimed: &str, printed: &str, claimant: &str) -> String {
    let [claimed, printed] = [claimed, printed].map(|text| text.trim().lines().map(str::trim_end).collect::<Vec<_>>());
    let at = (0..claimed.len().max(printed.len())).find(|at| claimed.get(*at) != printed.get(*at)).unwrap_or(0);
    let [real, said] =
        [printed.get(at), claimed.get(at)].map(|line| line.map_or("nothing".to_owned(), |line| format!("`{line}`")));
    format!("line {} of the output is {real}, but {claimant} says {said}", at + 1)
}

/// The text in an `output` block, if it has any, is all of the output, and may go on with the panic.
pub(super) fn check_output_block(prepared: &Prepared<'_>, runs: &[Run]) -> Result<()> {
    let text = &prepared.block.body.text;
    for run in runs.iter().filter(|run| {
        prepared.settings.claims && !prepared.book.is_readers && !text.trim().is_empty() && run.rejection.is_none()
    }) {
        let panic_line = run
            .panic
            .as_ref()
            .and(text.find("panic: "))
            .map(|at| text[at..].find('\n').map_or(text.len(), |len| at + len));
        let actual = format!(
            "{}{}",
            run.output,
            panic_line.and(run.panic.as_ref()).map(|panic| format!("panic: {panic}")).unwrap_or_default()
        );
        let claimed = &text[..panic_line.unwrap_or(text.len())];
        if !claims::is_whole_output(claimed, &actual) {
            let error = Kind::Expectation.at(prepared.block.head, first_difference(claimed, &actual, "this block"));
            let lines: Vec<_> = actual.lines().take(QUOTED_LINES).collect();
            return Err(naming(error, run.target, runs.len() > 1)
                .hint(format!("leave the block empty, or write:\n{}", lines.join("\n"))));
        }
    }
    Ok(())
}
