//! The runs of a Go block, or of a value in prose: one for each release and architecture.

use std::borrow::Cow;

use super::{Prepared, claims};
use crate::diagnostic::{Error, Kind, Result, Span, invalid};
use crate::go::{self, Shown, Source};
use crate::limits;
use crate::runtime::Target;
use crate::settings::{BlockKind, Need};
use crate::trace::{Coverage, Residence, Run, SliceHistory};

/// A value in prose is the fragment that prints it.
const PRINT: &str = "fmt.Println(";

impl Prepared<'_> {
    pub(super) fn go_code(&self) -> Result<Cow<'_, str>> {
        let code = &self.block.body.text[self.code_start..];
        if self.kind == BlockKind::Go {
            return Ok(code.into());
        }
        go::parse_expression(code).map_err(|error| error.placed(|span| self.in_chapter(span.shifted(PRINT.len()))))?;
        Ok(format!("{PRINT}{})\n", code.trim_end()).into())
    }

    /// Where a span of [`Self::go_code`] is in the chapter.
    pub(super) fn in_chapter(&self, span: Span) -> Span {
        let added = if self.kind == BlockKind::Value { PRINT.len() } else { 0 };
        let [start, end] = [span.start, span.end]
            .map(|at| (at.saturating_sub(added) + self.code_start).min(self.block.body.text.len()));
        self.block.body.locate(Span::new(start, end))
    }

    pub(super) fn parse<'c>(&self, code: &'c str) -> Result<Source<'c>> {
        let [growths, allocations, memory] =
            [Need::Growths, Need::Allocations, Need::Frames].map(|need| self.settings.needs(need));
        let shown = Shown { growths, allocations, memory };
        Source::parse(code, shown, self.settings.storage.is_empty())
            .map_err(|error| error.placed(|span| self.in_chapter(span)))
    }

    pub(super) fn go_runs(&self) -> Result<(Vec<Run>, Vec<String>)> {
        let (code, targets) = (self.go_code()?, self.settings.targets()?);
        let (source, mut steps) = (self.parse(&code)?, limits::STEPS_PER_BLOCK);
        let mut runs = Vec::new();
        for target in &targets {
            let place = |error: Error| naming(error, *target, targets.len() > 1).placed(|span| self.in_chapter(span));
            let (run, panic_span) = source.run(*target, &mut steps).map_err(place)?;
            if run.coverage == Coverage::TooMany && source.shown().growths {
                return Err(limits::too_many_rows(self.settings.show.span));
            }
            let costed = run.slices_that(SliceHistory::has_cost).filter(|_| source.shown().allocations);
            if let Some(unplaced) =
                costed.flat_map(|slice| &slice.arrays).find(|arrays| arrays.making.residence == Residence::Unknown)
            {
                return Err(place(go::unknown_place(unplaced.span)));
            }
            if let Some(panic) = run.panic.as_ref().filter(|_| self.should_panic.is_none()) {
                let error = Kind::Expectation.at(panic_span, format!("the program panics: {panic}"));
                return Err(place(if self.kind == BlockKind::Go {
                    error.hint("if that is the point, add the tag should_panic")
                } else {
                    error
                }));
            }
            claims::check_output(&code, &run).map_err(place)?;
            runs.push(run);
        }
        claims::check_some_panic(self.should_panic, &runs)?;
        if let Some(other) = runs.iter().find(|run| self.kind == BlockKind::Value && run.output != runs[0].output) {
            let [first, other] = [&runs[0], other].map(|run| format!("{} with {}", run.output.trim_end(), run.target));
            return Err(invalid(self.block.head, format!("this value is {first} but {other}"))
                .hint("name one release and one arch before the expression"));
        }
        Ok((
            runs,
            vec![go::comments::for_the_page(
                code.trim_start_matches('\u{feff}'),
                self.settings.needs(Need::OutputOnPage),
            )],
        ))
    }
}

fn naming(mut error: Error, target: Target, among_several: bool) -> Error {
    if among_several && !error.message.contains(&format!("Go {}", target.release())) {
        error.message = format!("{} ({target})", error.message);
    }
    error
}
