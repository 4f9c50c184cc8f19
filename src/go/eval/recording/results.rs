//! Turns what a finished run has recorded into its result.

use crate::diagnostic::{Error, unsupported};
use crate::go::eval::recording::arrays::Miscounted;
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Machine, Stop};
use crate::go::outcome::ChainRun;
use crate::message::message;
use crate::trace::Run;

/// The smallest made-up address has this many hexadecimal digits, so a shorter number can't be an address.
const FEWEST_ADDRESS_DIGITS: usize = 7;

impl Machine<'_> {
    /// The result of the run, which has ended with `outcome`. An uncaught panic is a result, and a refusal is an error.
    pub(crate) fn finish(&mut self, outcome: Flow) -> Result<ChainRun, Error> {
        let panic_origin = self.panics.last().map(|panic| (panic.block, panic.span));
        let panic_text = self.end_program(outcome)?;
        let panic_origin = panic_origin.filter(|_| panic_text.is_some());

        let blocks_begun = self.blocks.iter().filter(|block| block.has_begun).count();
        if let Some(observer) = &mut self.observer {
            self.blocks[blocks_begun.saturating_sub(1)].frames = observer.take_frames();
        }
        let mut blocks = Vec::with_capacity(self.shown.len());
        for block in 0..self.shown.len() {
            let has_panicked = panic_origin.is_some_and(|(panicking_block, _)| panicking_block == block);
            blocks.push(self.result_of_block(block, panic_text.clone().filter(|_| has_panicked)));
        }
        if let Some(((block, span), observer)) = panic_origin.zip(self.observer.as_ref()) {
            blocks[block].panic_site = self.shown[block].steps.then(|| observer.quote(span));
        }
        let answers = self.inquiries.drain(..).map(|inquiry| inquiry.into_answer()).collect();
        Ok(ChainRun { blocks, output: lossy(&self.cx.output.all), panic: panic_origin, blocks_begun, answers })
    }

    /// Takes the last block's values or frames, and returns the text of the panic that ended the program, if one did.
    fn end_program(&mut self, outcome: Flow) -> Result<Option<String>, Error> {
        let outcome = match outcome {
            Ok(()) if self.has_reached_end => self.take_values(self.shown.len() - 1),
            Err(Stop::Exit) => self.observe_exit().and(Err(Stop::Exit)),
            outcome => outcome,
        };
        let panic_text = match outcome {
            Ok(()) => Ok(None),
            Err(stop) => self.uncaught_panic_text(stop).map(Some),
        };
        match self.cx.check_faults().and(panic_text) {
            Ok(Some(_)) if self.cx.chance.was_used() => Err(self.cx.chance.panic_refusal(self.cx.here)),
            Ok(panic_text) => Ok(panic_text),
            Err(Stop::Exit) if self.cx.recorder.current_block() + 1 == self.shown.len() => Ok(None),
            Err(Stop::Exit) => Err(unsupported(self.cx.here, message!(phrase.early_exit))),
            Err(Stop::Refuse(error)) => Err(error),
            Err(Stop::Panic(_)) => Err(unsupported(self.cx.here, "a panic while printing a panic")),
        }
    }

    fn result_of_block(&mut self, block: usize, panic: Option<String>) -> Run {
        if self.shown[block].has_benchmarks {
            self.cx.recorder.discard(block);
        }
        let all_arrays_known = self.cx.recorder.miscounted(block) == Miscounted::None;
        let (slices, unnamed, coverage) = self.cx.recorder.finish(block);
        let recorded = std::mem::take(&mut self.blocks[block]);
        let [frames, steps] = recorded.frames;

        let printed = &self.cx.output.by_block[block];
        let output = lossy(printed);
        // Replacing invalid bytes changes the text's length, so the offset is measured again in the converted text.
        let deferred_output =
            recorded.deferred_output.filter(|start| *start < printed.len()).map(|start| lossy(&printed[..start]).len());
        let may_have_address =
            output.split(|c: char| !c.is_ascii_hexdigit()).any(|digits| digits.len() >= FEWEST_ADDRESS_DIGITS);
        Run {
            slices,
            unnamed,
            coverage,
            all_arrays_known,
            benchmarks: self.cx.benchmarks.take_results(block),
            verdict: self.cx.go_test.verdicts.remove(&block),
            output,
            deferred_output,
            panic,
            has_stack_address: may_have_address && self.cx.has_stack_address(),
            addresses: if may_have_address { self.cx.addresses.ranges() } else { Vec::new() },
            frames,
            steps,
            values: recorded.values,
            ..Run::empty(self.cx.target)
        }
    }
}
