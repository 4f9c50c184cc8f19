//! Checks what the author says about a block against what the block does, and stops the build if the two differ.
//!
//! An author can say things with the settings `expect` and `vars`, with tags such as `should_panic`,
//! with comments that state results (claims), and with the text of an `output` block.

use std::cell::LazyCell;

use super::Prepared;
use super::go_runs::with_target_named;
use crate::claims::{self, Claim, Form, Judgement, ResultLine};
use crate::diagnostic::{Error, Kind, Result, closest, fail_on, invalid};
use crate::go::{Answer, unqualified_names};
use crate::settings::{Settings, Tags};
use crate::trace::Run;

/// A hint quotes at most this many lines of the program's output.
const QUOTED_LINES: usize = 20;

/// Checks the capacities that a settings block lists under `expect`. If the slice never grows, the list may be empty or
/// hold the one capacity that the slice has.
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
                .author_hint("correct the text that relies on them, then `expect`"));
        }
    }
    Ok(())
}

/// Checks that each name under `vars` occurs in `code`, which is the code of the block's whole chain.
pub(super) fn check_vars(settings: &Settings, code: &str) -> Result<()> {
    let names = LazyCell::new(|| unqualified_names(code));
    let Some(unknown) = settings.vars.iter().find(|name| !names.contains(&&*name.value)) else { return Ok(()) };
    let error = invalid(unknown.span, format!("the code has no variable `{}`", unknown.value));
    match closest(&unknown.value, names.iter().copied()) {
        Some(meant) => Err(error.author_hint(format!("did you mean `{meant}`?"))),
        None => Err(error),
    }
}

/// Checks that a block with the tag `should_panic`, `should_fail` or `compile_fail` fails in that way on at least one target.
pub(super) fn check_tags(tags: Tags, runs: &[Run]) -> Result<()> {
    if let Some(tag) = tags.should_panic.filter(|_| runs.iter().all(|run| run.panic.is_none())) {
        return Err(Kind::Expectation.at(tag, "the block is marked should_panic, but it does not panic"));
    }
    if let Some(tag) = tags.should_fail.filter(|_| !runs.iter().any(Run::has_failed)) {
        let error = Kind::Expectation.at(tag, "the block is marked should_fail, but no test or benchmark fails");
        let has_tests = runs.iter().any(|run| run.verdict.is_some());
        return Err(if has_tests {
            error
        } else {
            error.author_hint("tests run only in a block with no `main` and no statements")
        });
    }
    match tags.compile_fail.filter(|_| runs.iter().all(|run| run.rejection.is_none())) {
        Some(tag) => Err(Kind::Expectation
            .at(tag, "the block is marked compile_fail, but it compiles")
            .author_hint("an unused variable or a missing import counts only below `package main`")),
        None => Ok(()),
    }
}

/// Checks that each line whose comment says that it does not compile has been rejected.
pub(super) fn check_marked_lines(member: &Prepared<'_>) -> Result<()> {
    let is_judged = member.settings.claims && member.tags.compile_fail.is_none();
    let compiling =
        member.code.marked.iter().filter(|line| is_judged && line.stated.must_hold && line.rejected.is_none());
    let error = |comment| {
        Kind::Expectation
            .at(member.in_chapter(comment), "the comment says that this line does not compile, but it does")
            .author_hint("correct the line or its comment")
    };
    fail_on(compiling.map(|line| error(line.comment)).collect())
}

/// Checks the comments that state results. The spans of the errors are in `code`.
///
/// A claim that is marked as one, such as `// Output: 4`, must hold on every target. An ordinary comment such as `// 4`
/// need hold on only one, because an author who compares releases writes it for one of them.
pub(super) fn check_claims<'r>(
    code: &str,
    claims: &[Claim],
    runs: impl Iterator<Item = (&'r Run, &'r [Answer])>,
    has_several_targets: bool,
) -> Result<()> {
    let error = |(claim, judged): (&Claim, Vec<(&Run, Judgement)>)| {
        let is_accepted = !claim.is_marked() && judged.iter().any(|(_, judgement)| judgement.holds);
        let (run, judgement) = judged.iter().find(|(_, judgement)| !judgement.holds && !is_accepted)?;
        Some(with_target_named(false_claim(code, claim, &judgement.actual), run.target, has_several_targets))
    };
    fail_on(claims.iter().zip(claims::judge(claims, runs)).filter_map(error).collect())
}

/// The error for a claim that does not hold. Its hint gives the corrected comment.
fn false_claim(code: &str, claim: &Claim, actual: &str) -> Error {
    let message = match claim.form {
        Form::Expected(expected) if !expected.is_closing => {
            "these lines are not in the output at this point".to_owned()
        }
        Form::Expected(_) => first_difference(&claim.text, actual, "the comment"),
        Form::Panic if !actual.starts_with("panic: ") => {
            let error = Kind::Expectation.at(claim.span, "the comment says that this line panics, but it does not");
            return error.author_hint("correct the line or its comment");
        }
        _ => format!(
            "the comment says `{}`, but it is `{}`",
            claim.text.trim().replace('\n', " "),
            actual.replace('\n', " ")
        ),
    };
    let error = Kind::Expectation.at(claim.span, message);
    if actual.contains('\n') || claim.text.contains('\n') || claim.text.is_empty() {
        let comment: String = actual.lines().take(QUOTED_LINES).map(|line| format!("\n// {line}")).collect();
        return error.author_hint(format!("the program prints:\n// Output:{comment}"));
    }
    let before = code[..claim.said.start].rsplit('\n').next().unwrap_or_default().trim_start();
    let after = code[claim.said.end..].lines().next().unwrap_or_default();
    let quote = if claim.text.starts_with('"') && !actual.starts_with('"') { "\"" } else { "" };
    error.author_hint(format!("write: {before}{quote}{actual}{quote}{after}"))
}

/// A message that names the first line in which the `claimed` and the `printed` output differ.
fn first_difference(claimed: &str, printed: &str, claimant: &str) -> String {
    let [claimed, printed] = [claimed, printed].map(|text| text.trim().lines().map(str::trim_end).collect::<Vec<_>>());
    let at = (0..claimed.len().max(printed.len())).find(|at| claimed.get(*at) != printed.get(*at)).unwrap_or(0);
    let [real, said] =
        [printed.get(at), claimed.get(at)].map(|line| line.map_or("nothing".to_owned(), |line| format!("`{line}`")));
    format!("line {} of the output is {real}, but {claimant} says {said}", at + 1)
}

/// Checks the text that the author wrote in an `output` block. An empty block states nothing, and is filled in.
pub(super) fn check_output_block(prepared: &Prepared<'_>, runs: &[Run]) -> Result<()> {
    let text = &prepared.block.body.text;
    if !prepared.settings.claims || !prepared.book.checks_claims() || text.trim().is_empty() {
        return Ok(());
    }
    if runs.iter().any(|run| !run.benchmarks.is_empty()) {
        let has_tests = text.contains("=== RUN");
        if !has_tests || !claims::read_result_lines(text).is_empty() {
            check_result_lines(prepared, runs)?;
        }
        if !has_tests {
            return Ok(());
        }
    }
    let is_of_tests = runs.iter().any(|run| run.verdict.is_some());
    for run in runs.iter().filter(|run| run.rejection.is_none()) {
        let Judgement { holds, actual, .. } = claims::judge_output_block(text, run, prepared.settings.quoting());
        if !holds {
            let claimed = if is_of_tests { claims::pasted_test_results(text) } else { text.clone() };
            let error = Kind::Expectation.at(prepared.block.head, first_difference(&claimed, &actual, "this block"));
            let lines: Vec<_> = actual.lines().take(QUOTED_LINES).collect();
            let advice = if prepared.settings.is_as_written() { "write" } else { "leave the block empty, or write" };
            return Err(with_target_named(error, run.target, runs.len() > 1)
                .author_hint(format!("{advice}:\n{}", lines.join("\n"))));
        }
    }
    Ok(())
}

/// Checks the lines that the author pasted from `go test -bench` into an `output` block. Each must name a benchmark of
/// the block, and must hold on every target that has that benchmark.
fn check_result_lines(prepared: &Prepared<'_>, runs: &[Run]) -> Result<()> {
    let body = &prepared.block.body;
    let lines = claims::read_result_lines(&body.text);
    if lines.is_empty() {
        let error = Kind::Expectation.at(prepared.block.head, "this block has no result line of a benchmark");
        return Err(error.author_hint("leave the block empty, or paste what `go test -bench . -benchmem` prints"));
    }
    let error = |line: &ResultLine| {
        let judged = Vec::from_iter(runs.iter().filter_map(|run| Some((run, line.judge(run)?))));
        if judged.is_empty() {
            return Some(unknown_benchmark(line, runs));
        }
        let (run, judgement) = judged.iter().find(|(_, judgement)| !judgement.holds)?;
        let message = format!("these are not the figures of `{}` with {}", line.name, run.target);
        let mut hint = format!("write: {}", judgement.actual);
        if judged.iter().any(|(_, other)| other.actual != judgement.actual) {
            hint += "\nthat line is not true of all the block's targets, so to compare them, leave this block empty";
        }
        Some(Kind::Expectation.at(line.span, message).author_hint(hint))
    };
    fail_on(lines.iter().filter_map(error).map(|error| error.placed(|span| body.locate(span))).collect())
}

fn unknown_benchmark(line: &ResultLine, runs: &[Run]) -> Error {
    let error = Kind::Expectation.at(line.span, format!("the code has no benchmark `{}`", line.name));
    let names = runs.iter().flat_map(|run| &run.benchmarks).map(|benchmark| benchmark.name.as_str());
    match closest(&line.name, names) {
        Some(meant) => error.author_hint(format!("did you mean `{meant}`?")),
        None => error.author_hint("take this line out"),
    }
}
