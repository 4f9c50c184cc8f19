//! The playground's engine, which runs a page's blocks with a reader's edits applied.
//!
//! It rebuilds the blocks from the page's data (`request.rs`), and then evaluates and renders them with the same code as
//! the build. `problem.rs` words the errors for a reader.

mod problem;
mod request;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::problem::{Problem, Wording};
use self::request::{Edited, Request, Views};
use super::protocol::Kind;
use crate::block::{Evaluated, Plan};
use crate::diagnostic::{self, Cause, Error, Result};
use crate::limits::Budget;
use crate::render::{Format, Position, Shown};
use crate::settings::{BookConfig, Need};
use crate::views::{Page, panic_line};

/// The new result of one block. The engine gives one for each block that an edit may have changed.
#[derive(Serialize)]
struct Answer {
    id: usize,
    /// The block's HTML, or the text of a value in prose. It is `None` if there is a problem.
    result: Option<String>,
    problem: Option<Problem>,
    /// Each different text that the block's runs print, by which the page's script finds the output in the result.
    printed: Vec<String>,
}

/// Takes the JSON request that a page's script sends, and returns the JSON answer.
pub fn respond(request: &[u8]) -> std::result::Result<Vec<u8>, serde_json::Error> {
    serde_json::to_vec(&answers(&serde_json::from_slice(request)?))
}

fn answers(request: &Request) -> Vec<Answer> {
    let (book, chapter) = (request.config(), request.chapter(Views::Chosen));
    let mut printed = vec![Vec::new(); chapter.len()];
    let chosen = results(&chapter, &book, None, &mut printed);
    // A view can fail where the program itself runs, for example if it would have too many pictures. The reader then
    // still gets the plainest result.
    let failed = chosen.iter().filter(|(_, result)| result.as_ref().is_err_and(may_be_the_views));
    let failed: BTreeSet<_> = failed.map(|(at, _)| *at).collect();
    let plain_chapter = request.chapter(Views::Plainest);
    let are_plain = chapter.iter().all(|edited| !edited.has_elaborate_views());
    let mut plain =
        if are_plain { BTreeMap::new() } else { results(&plain_chapter, &book, Some(failed), &mut printed) };

    let answer = |(at, result): (usize, Result<String>)| {
        let wording = Wording { chapter: &chapter, at, language: book.language };
        let result = match (result, plain.remove(&at)) {
            (Ok(result), _) => Ok(result),
            (Err(error), Some(Ok(result))) if chapter[at].has_elaborate_views() => {
                Ok(wording.missing_view(&error) + &result)
            }
            (Err(_), Some(Ok(result))) => Ok(result),
            (Err(_), Some(Err(error))) => Err(Wording { chapter: &plain_chapter, ..wording }.problem(&error)),
            (Err(error), None) => Err(wording.problem(&error)),
        };
        let id = chapter[at].written.id;
        match result {
            Ok(result) => Answer { id, result: Some(result), problem: None, printed: std::mem::take(&mut printed[at]) },
            Err(problem) => Answer { id, result: None, problem: Some(problem), printed: Vec::new() },
        }
    };
    chosen.into_iter().map(answer).collect()
}

/// Whether the block might have a result with other views.
fn may_be_the_views(error: &Error) -> bool {
    error.kind != diagnostic::Kind::Invalid && error.cause != Some(Cause::OutOfSteps)
}

/// The results of the `wanted` blocks by their index in `chapter`, or else those of all that the edits may have changed.
/// What each block prints is put into `printed`, at the same index.
fn results(
    chapter: &[Edited<'_>],
    book: &BookConfig,
    wanted: Option<BTreeSet<usize>>,
    printed: &mut [Vec<String>],
) -> BTreeMap<usize, Result<String>> {
    let (plan, budget) = (Plan::of(chapter.iter().map(|edited| &edited.block), book), Budget::whole());
    // Every value in prose is evaluated again. If an edit removed its variable, the value is no longer part of the
    // edited chain, but it must still be updated.
    let is_value = |at: usize| chapter[at].written.kind == Kind::Value;
    let blocks_running = |is_changed: &dyn Fn(usize) -> bool| -> BTreeSet<_> {
        plan.jobs.iter().filter(|job| job.runs(is_changed)).flat_map(|job| job.blocks()).collect()
    };
    let (run_anew, rewritten) =
        (blocks_running(&|at| chapter[at].runs_anew), blocks_running(&|at| chapter[at].is_rewritten()));
    let wanted = wanted.unwrap_or_else(|| {
        let shown_anew = (0..chapter.len()).filter(|at| chapter[*at].shows_anew);
        shown_anew.chain(blocks_running(&is_value)).chain(run_anew.iter().copied()).collect()
    });
    let jobs = plan.jobs.iter().filter(|job| job.blocks().iter().any(|at| wanted.contains(at)));
    let evaluated: BTreeMap<_, _> =
        jobs.flat_map(|job| plan.evaluate(job, budget.renew())).filter(|(at, _)| wanted.contains(at)).collect();

    let (mut page, skipped) = (Page::default(), plan.skipped_by_later_blocks());
    let render = |(at, mut evaluated): (usize, Result<Evaluated>)| {
        let edited = &chapter[at];
        let mut refusals = Vec::new();
        if let Ok(evaluated) = &mut evaluated {
            refusals = std::mem::take(&mut evaluated.refusals);
            for run in &evaluated.runs {
                let text = run.output.clone() + &panic_line(run);
                if !printed[at].contains(&text) {
                    printed[at].push(text);
                }
            }
            // A stepper gives the output bit by bit. That is enough, unless it was the author who chose a stepper for
            // code that the reader has rewritten.
            let is_left_to_stepper =
                evaluated.settings.needs(Need::Steps) && (edited.shows_anew || !rewritten.contains(&at));
            evaluated.adds_output = edited.written.kind == Kind::Go
                && run_anew.contains(&at)
                && !is_left_to_stepper
                && !plan.leaves_output_to_later_block(at);
        }
        let (aside, is_fence) = (edited.written.aside, edited.written.kind != Kind::Value);
        let shown = evaluated.and_then(|evaluated| Shown::of(&evaluated, book.language));
        let position = Position { aside, head: edited.block.head, is_fence };
        let result = Shown::on(shown, &mut page, position, Format::Html, book).map(|shown| match shown {
            Shown::Value(text) => text,
            Shown::Sections(rendered) => {
                let wording = Wording { chapter, at, language: book.language };
                let html = rendered.in_place(edited.written.kind == Kind::Go) + &wording.refusals(&refusals);
                // The author's prose may have explained the skip, but it was about the author's code.
                if rewritten.contains(&at) && skipped.contains(&at) { html + &wording.skipped_later() } else { html }
            }
        });
        (at, result)
    };
    evaluated.into_iter().map(render).collect()
}

#[cfg(test)]
mod tests;
