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

/// A closing comment is the whole output. Comments elsewhere are parts of it, in order. The error's span is in `code`.
pub(super) fn check_output(code: &str, run: &Run) -> Result<()> {
    fn lines(text: &str) -> Vec<&str> {
        text.trim().lines().map(str::trim_end).collect()
    }
    let (claims, printed) = (output_claims(code), lines(&run.output));
    let fail = |span, message: String| {
        let comment: String = printed.iter().take(20).map(|line| format!("\n// {line}")).collect();
        Err(Kind::Expectation.at(span, message).hint(format!("the program prints:\n// Output:{comment}")))
    };
    if let [only] = &claims[..]
        && only.is_closing(code)
    {
        let claimed = lines(&only.text);
        let Some(at) = (0..claimed.len().max(printed.len())).find(|at| claimed.get(*at) != printed.get(*at)) else {
            return Ok(());
        };
        let [real, said] = [printed.get(at), claimed.get(at)]
            .map(|line| line.map_or("nothing".to_owned(), |line| format!("`{line}`")));
        return fail(only.span, format!("line {} of the output is {real}, but the comment says {said}", at + 1));
    }
    let whole = format!("\n{}\n", printed.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n"));
    let mut rest = &whole[..];
    for claim in claims.iter().filter(|claim| !claim.text.trim().is_empty()) {
        let part = format!("\n{}\n", claim.text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n"));
        match rest.find(&part) {
            Some(at) => rest = &rest[at + part.len() - 1..],
            None => return fail(claim.span, "these lines are not in the output at this point".to_owned()),
        }
    }
    Ok(())
}
