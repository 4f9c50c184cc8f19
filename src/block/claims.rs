//! Checks what the author says about a block against what it does.

use crate::diagnostic::{Kind, Result, Span};
use crate::go::comments::output_claims;
use crate::settings::Settings;
use crate::trace::Run;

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

pub(super) fn check_some_panic(should_panic: Option<Span>, runs: &[Run]) -> Result<()> {
    match should_panic.filter(|_| runs.iter().all(|run| run.panic.is_none())) {
        Some(tag) => Err(Kind::Expectation.at(tag, "the block is marked should_panic, but it does not panic")),
        None => Ok(()),
    }
}

/// The error's span is in `code`. Space around the whole output and at the ends of lines does not count.
pub(super) fn check_output(code: &str, run: &Run) -> Result<()> {
    let claims = output_claims(code);
    let claimed: Vec<_> =
        claims.iter().flat_map(|claim| claim.text.trim().lines().map(|line| (line.trim_end(), claim.span))).collect();
    let printed: Vec<_> = run.output.trim().lines().map(str::trim_end).collect();
    let differs = |at: &usize| claimed.get(*at).map(|line| line.0) != printed.get(*at).copied();
    let (Some(last), Some(at)) = (claims.last(), (0..claimed.len().max(printed.len())).find(differs)) else {
        return Ok(());
    };
    let [real, said] = [printed.get(at).copied(), claimed.get(at).map(|line| line.0)]
        .map(|line| line.map_or("nothing".to_owned(), |line| format!("`{line}`")));
    let comment: String = printed.iter().take(20).map(|line| format!("\n// {line}")).collect();
    let message = format!("line {} of the output is {real}, but the comment says {said}", at + 1);
    Err(Kind::Expectation
        .at(claimed.get(at).map_or(last.span, |line| line.1), message)
        .hint(format!("the program prints:\n// Output:{comment}")))
}
