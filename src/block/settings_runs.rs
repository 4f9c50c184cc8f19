//! Runs a settings block. Its settings can be lists, and there is one run for each combination of release,
//! architecture, element type and storage.

use super::{Evaluated, Listing, Prepared, expectations};
use crate::diagnostic::{Result, fail_unless};
use crate::go::{ShownViews, Source, element};
use crate::limits::{self, Budget, Limit};
use crate::runtime::Target;
use crate::scenario::{Calls, Scenario};
use crate::settings::Need;

/// A block's size is limited in table rows. This many bytes of generated program count as one row.
const PROGRAM_BYTES_PER_ROW: usize = 64;

impl Prepared<'_> {
    pub(super) fn each_scenario(&self, mut visit: impl FnMut(&Scenario<'_>) -> Result<()>) -> Result<()> {
        self.targets()?.into_iter().try_for_each(|target| self.each_scenario_on(target, &mut visit))
    }

    fn each_scenario_on(&self, target: Target, mut visit: impl FnMut(&Scenario<'_>) -> Result<()>) -> Result<()> {
        let (settings, calls) = (&self.settings, Calls::of(&self.settings));
        for written in &settings.elem {
            let element = element::resolve(&written.value, &self.book.types, target)
                .map_err(|error| error.placed(|part| written.locate(part)))?;
            for storage in &settings.storage {
                visit(&Scenario {
                    settings,
                    calls: &calls,
                    element: &element,
                    target,
                    storage: *storage,
                    span: self.block.head,
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn settings_runs(&self, budget: &Budget) -> Result<Evaluated> {
        let (mut runs, mut code, mut rows) = (Vec::new(), Vec::new(), 0);
        let (targets, mut refusals) = self.targets_and_refusals()?;
        for target in targets {
            let (runs_before, code_before) = (runs.len(), code.len());
            let ran = self.each_scenario_on(target, |scenario| {
                let mut run = scenario.run()?;
                rows += run.slices[0].growths.len() + run.slices[0].element.parts.len();
                if self.settings.needs(Need::Program) {
                    code.push(scenario.program());
                    rows += code[code.len() - 1].len() / PROGRAM_BYTES_PER_ROW;
                }
                if rows > limits::ROWS_PER_BLOCK {
                    return Err(Limit::RowsPerBlock.at(self.block.head));
                }
                // A scenario only computes capacities. Pictures need the elements too, so they come from a run of the
                // equivalent program.
                if let Some(program) = code.last().filter(|_| self.settings.needs(Need::Frames)) {
                    let shown = ShownViews { memory: true, ..ShownViews::default() };
                    let evaluated =
                        Source::whole(program, shown, true).and_then(|source| source.run(run.target, budget));
                    run.frames =
                        evaluated.map_err(|error| error.placed(|_| self.settings.show.span))?.blocks.remove(0).frames;
                }
                runs.push(run);
                Ok(())
            });
            match ran {
                Err(error) if self.book.is_readers => {
                    runs.truncate(runs_before);
                    code.truncate(code_before);
                    refusals.push(*error.on(target.release(), target.arch()));
                }
                ran => ran?,
            }
        }
        fail_unless(!runs.is_empty(), &refusals)?;
        if !self.book.is_readers {
            expectations::check_capacities(&self.settings, &runs)?;
            expectations::check_tags(self.tags, &runs)?;
        }
        Ok(Evaluated { refusals, ..self.evaluated(runs, code.iter().map(|program| Listing::of(program)).collect()) })
    }
}
