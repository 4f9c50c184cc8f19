//! Every stated limit. They count bytes and steps, never seconds, so a build fails or passes on all machines alike.

use std::cell::Cell;

use crate::diagnostic::{Error, Kind, Result, Span};
use crate::runtime::Target;

pub(crate) const BLOCK_BYTES: usize = 256 << 10;
pub(crate) const NESTING: usize = 200;
pub(crate) const ROWS_PER_RUN: usize = 2_000;
pub(crate) const RUNS_PER_BLOCK: usize = 2_000;
pub(crate) const ROWS_PER_BLOCK: usize = 400_000;
/// Table cells, or steps of an explanation, in one view.
pub(crate) const CELLS_PER_VIEW: usize = 200_000;
/// The types that one type's name spells out.
pub(crate) const TYPE_PARTS: usize = 1_000;
/// Expressions and statements, once generic code is instantiated.
pub(crate) const CODE_NODES: usize = 500_000;
/// The reads of package variables that the linker may repeat for copies of others.
pub(crate) const COPIED_VARIABLES: usize = 50_000;
/// Edges that escape analysis follows.
pub(crate) const ESCAPE_STEPS: usize = 50_000_000;
/// One array or struct in a Go block.
pub(crate) const VALUE_BYTES: u64 = 64 << 20;
/// `go/eval/prices.rs` says what a step is. A fuzzer gets fewer, or it would spend its time in endless loops.
pub(crate) const STEPS_PER_RUN: i64 = if cfg!(fuzzing) { 2_000_000 } else { 1_000_000_000 };
const STEPS_PER_BLOCK: i64 = STEPS_PER_RUN / 4 * 5;
/// What the memory view and the stepper may spend on following a block, over all its runs.
const WATCHING_STEPS: i64 = STEPS_PER_RUN * 3;
pub(crate) const CALL_DEPTH: usize = 100_000;
/// What the evaluator itself takes for a program's live objects, and for its frames.
pub(crate) const MEMORY_BYTES: u64 = 512 << 20;
/// What arrays that are barely touched may come to, which with 32-bit words is a quarter of this.
pub(crate) const UNTOUCHED_BYTES: u64 = 4 << 30;
/// What one block may put on the page.
pub(crate) const PAGE_BYTES: usize = 16 << 20;
pub(crate) const OUTPUT_BYTES: usize = 256 << 10;
pub(crate) const FORMATTED_BYTES: usize = 16 << 20;
/// The combinations tried of what the model can't decide.
pub(crate) const POSSIBILITIES: usize = 1_000;
/// The lines in one chart.
pub(crate) const CHART_SERIES: usize = 8;
/// The frames of one memory view.
pub(crate) const DRAWN_FRAMES: usize = 60;
/// Those of a stepper.
pub(crate) const DRAWN_STEPS: usize = 300;
/// Those in scope in one function, other than numbers, strings and bools.
pub(crate) const WATCHED_VARIABLES: usize = 64;
/// The variables in one frame of the memory view.
pub(crate) const DRAWN_SLICES: usize = 24;

/// What a block has left for all its runs.
pub(crate) struct Budget {
    steps: Cell<i64>,
    watching_steps: Cell<i64>,
    /// Less than the limit while other blocks run beside it.
    pub(crate) memory: u64,
    was_short_of_memory: Cell<bool>,
}

/// What a [`Budget`] had left at some point.
#[derive(Clone, Copy)]
pub(crate) struct StepsLeft {
    steps: i64,
    watching_steps: i64,
}

impl Budget {
    pub(crate) fn whole() -> Self {
        Self::with_memory(MEMORY_BYTES)
    }

    pub(crate) fn with_memory(memory: u64) -> Self {
        Self {
            steps: STEPS_PER_BLOCK.into(),
            watching_steps: WATCHING_STEPS.into(),
            memory,
            was_short_of_memory: false.into(),
        }
    }

    /// For another block, in the same memory.
    pub(crate) fn renew(&self) -> &Self {
        self.restore(StepsLeft { steps: STEPS_PER_BLOCK, watching_steps: WATCHING_STEPS });
        self
    }

    #[cfg(test)]
    pub(crate) fn spent(&self) -> i64 {
        STEPS_PER_BLOCK - self.steps.get()
    }

    pub(crate) fn left(&self) -> StepsLeft {
        StepsLeft { steps: self.steps.get(), watching_steps: self.watching_steps.get() }
    }

    pub(crate) fn restore(&self, left: StepsLeft) {
        self.steps.set(left.steps);
        self.watching_steps.set(left.watching_steps);
    }

    pub(crate) fn spend_on_watching(&self, steps: u64, span: Span) -> Result<()> {
        self.watching_steps.set(self.watching_steps.get().saturating_sub_unsigned(steps));
        if self.watching_steps.get() >= 0 {
            return Ok(());
        }
        Err(Kind::Limit
            .at(span, "the program runs more statements than the memory view and the stepper can follow")
            .hint("if no loop is endless, use smaller numbers, or leave memory and steps out of show"))
    }

    pub(crate) fn for_one_run(&self) -> i64 {
        self.steps.get().min(STEPS_PER_RUN)
    }

    pub(crate) fn take(&self, steps: i64) {
        self.steps.set(self.steps.get().saturating_sub(steps));
    }

    pub(crate) fn spend(&self, steps: i64, span: Span) -> Result<()> {
        self.take(steps);
        if self.steps.get() < 0 { Err(too_many_steps(span)) } else { Ok(()) }
    }

    pub(crate) fn note_memory_shortage(&self) {
        self.was_short_of_memory.set(true);
    }

    /// Whether the whole of the memory might have given other results.
    pub(crate) fn was_short_of_memory(&self) -> bool {
        self.was_short_of_memory.get()
    }
}

pub(crate) fn too_many_steps(span: Span) -> Error {
    let [run, block] = [STEPS_PER_RUN, STEPS_PER_BLOCK].map(|steps| steps / 1_000_000);
    Kind::Limit
        .at(span, format!("the program is still running after {run} million steps, or {block} million over all its runs"))
        .hint("if no loop is endless, use smaller numbers or fewer releases; a settings block shows the growth to any length")
}

pub(crate) fn too_long(span: Span) -> Error {
    Kind::Limit.at(span, format!("a block may be at most {} KiB", BLOCK_BYTES >> 10))
}

pub(crate) fn too_deep(span: Span) -> Error {
    Kind::Limit.at(span, format!("this nests more than {NESTING} levels deep"))
}

pub(crate) fn too_many_rows(span: Span) -> Error {
    Kind::Limit
        .at(span, format!("the slice grows more than {ROWS_PER_RUN} times, the most rows that one run may have"))
        .hint("stop at a smaller length")
}

/// The one refusal that both kinds of block share with the growth engine.
pub(crate) fn corrupt_slice(span: Span, target: Target) -> Error {
    Kind::Unsupported
        .at(span, format!("{target} misses the integer overflow here and carries on with a corrupt slice"))
        .hint("choose Go 1.12 or later, which panics")
}
