//! The limits on what a block may contain, compute and show. They count bytes and steps, never seconds, so a build
//! fails or passes on all machines alike.

mod errors;
#[cfg(test)]
mod tests;

use std::cell::Cell;

pub(crate) use self::errors::Limit;
use crate::diagnostic::{Error, Kind, Result, Span};
use crate::message::message;
use crate::runtime::Target;

// The size of the source.

/// The length of one block's text.
pub(crate) const BLOCK_BYTES: usize = 256 << 10;
/// How deep code, types, settings and values may nest. It keeps recursion over them from overflowing Rust's stack.
pub(crate) const NESTING: usize = 200;
/// How many types may be written in the name of one type. `map[string][]int` has four.
pub(crate) const TYPE_PARTS: usize = 1_000;
/// The size of one array type or struct type in a Go block.
pub(crate) const VALUE_BYTES: u64 = 64 << 20;
/// The characters in a number literal. Values are kept exactly, so a longer one would be slow to work with.
pub(crate) const DIGITS: usize = 400;
/// The exponent in a number literal, either way. It is enough for the smallest `float64`, `0x1p-1074`.
pub(crate) const EXPONENT: i32 = 1200;
/// The bits of a constant fraction's numerator or denominator. Go rounds a fraction that needs more (`maxExp` in
/// `go/constant/value.go`), and the model only computes exactly.
pub(crate) const FRACTION_BITS: u64 = 4096;
/// How many includes one chapter may have. A file that includes itself several times grows exponentially, and this limit
/// and [`INCLUDED_BYTES`] stop that early.
pub(crate) const INCLUDES: usize = 10_000;
/// The length of a chapter's text while its includes are expanded.
pub(crate) const INCLUDED_BYTES: usize = 64 << 20;

// The work of compiling a Go block.

/// How many expressions and statements a program may have, counting each instance of generic code.
pub(crate) const CODE_NODES: usize = 500_000;
/// How many expressions and statements a program may have once its calls are inlined.
pub(crate) const INLINED_NODES: usize = 4 * CODE_NODES;
/// How many nodes the checker may have visited by the time the package's initializers are sorted. Sorting visits a
/// function once for each initializer that reaches it.
pub(crate) const INITIALIZER_NODES: usize = 20 * CODE_NODES;
/// How many times static initialization may follow one package variable to another whose value it copies, as in `var a
/// = b`.
pub(crate) const COPIED_VARIABLES: usize = 50_000;
/// How many edges of its graph escape analysis may follow.
pub(crate) const ESCAPE_STEPS: usize = 50_000_000;

// The work of running a block.

/// How many runs the lists in a block's settings, such as those of releases and architectures, may multiply into.
pub(crate) const RUNS_PER_BLOCK: usize = 2_000;
/// How many combinations of answers are tried for the questions that the model can't decide. See `go/choices.rs`.
pub(crate) const POSSIBILITIES: usize = 1_000;
/// The steps of one run of a Go program. `go/eval/prices.rs` says what a step is. A fuzzer gets fewer, or it would
/// spend its time in endless loops.
pub(crate) const STEPS_PER_RUN: i64 = if cfg!(fuzzing) { 2_000_000 } else { 1_000_000_000 };
/// The steps for compiling a block and for all its runs together, which is a quarter more than one run may take.
const STEPS_PER_BLOCK: i64 = STEPS_PER_RUN / 4 * 5;
/// The steps that the memory view and the stepper may spend on following a block, over all its runs.
const WATCHING_STEPS: i64 = STEPS_PER_RUN * 3;
/// Once a reader's program has used up its steps on one release, each other release gets this fraction of them.
const SHARE_AFTER_RUNNING_OUT: i64 = 50;
/// How deep the calls of a Go program may nest.
pub(crate) const CALL_DEPTH: usize = 100_000;
/// The memory that the evaluator itself may take for a program's objects and frames.
pub(crate) const MEMORY_BYTES: u64 = 512 << 20;
/// The total size of a program's sparse arrays, which are large arrays that take memory only where they are written. A
/// program for a 32-bit target gets a quarter of this.
pub(crate) const SPARSE_BYTES: u64 = 4 << 30;
/// How much one run of a program may print.
pub(crate) const OUTPUT_BYTES: usize = 256 << 10;
/// How much text one call of `fmt` or `json.Marshal` may build.
pub(crate) const FORMATTED_BYTES: usize = 16 << 20;
/// The width or the precision of one directive in a format string.
pub(crate) const FORMAT_WIDTH: usize = 10_000;
/// The steps of a group of three runs, by which `go/eval/benchmark` finds out whether a benchmark's figures are steady.
pub(crate) const BENCHMARK_GROUP_STEPS: u64 = 100_000_000;

// The size of the views.

/// How many growths of slices one run may list. Each growth is one row of a table.
pub(crate) const ROWS_PER_RUN: usize = 2_000;
/// How many growths all runs of a settings block may list together.
pub(crate) const ROWS_PER_BLOCK: usize = 400_000;
/// How many table cells, or steps of an explanation, one view may have.
pub(crate) const CELLS_PER_VIEW: usize = 200_000;
/// The length of the markup that one block may put on the page.
pub(crate) const PAGE_BYTES: usize = 16 << 20;
/// The length of the markup that all blocks of a chapter may put on its page. mdBook needs over ten times as much memory
/// to build the page.
pub(crate) const CHAPTER_BYTES: usize = 64 << 20;
/// How many lines one chart may have.
pub(crate) const CHART_SERIES: usize = 8;
/// How many pictures one memory view may have.
pub(crate) const DRAWN_FRAMES: usize = 60;
/// How many pictures one stepper may have.
pub(crate) const DRAWN_STEPS: usize = 300;
/// How many variables in scope in one function the memory view follows. Variables that can hold an array are counted
/// apart from the others, such as numbers, and only too many of the first kind are an error.
pub(crate) const WATCHED_VARIABLES: usize = 64;
/// How many slices and other references one picture of the memory view may draw.
pub(crate) const DRAWN_SLICES: usize = 24;
/// How many arrays one picture may draw. Each slice may have just left one array for another.
pub(crate) const DRAWN_ARRAYS: usize = 2 * DRAWN_SLICES;
/// How many slices and arrays the memory view follows at one moment, including those of calls that a picture leaves out.
pub(crate) const FOLLOWED_SLICES: usize = 1_000;

/// The steps and the memory that one block may still use, over all its runs.
pub(crate) struct Budget {
    steps: Cell<i64>,
    /// The steps that are left for the memory view and the stepper, which are counted apart from the program's own.
    watching_steps: Cell<i64>,
    /// The memory that one run may take. It is less than [`MEMORY_BYTES`] while other blocks run at the same time.
    pub(crate) memory: u64,
    was_short_of_memory: Cell<bool>,
}

/// The steps that a [`Budget`] had left at some point, which [`Budget::restore`] goes back to.
#[derive(Clone, Copy)]
pub(crate) struct StepsLeft {
    steps: i64,
    watching_steps: i64,
}

impl Budget {
    /// A budget with all the steps of a block, and the whole memory limit.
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

    /// Resets the steps so that the budget can serve another block. The share of memory stays the same.
    pub(crate) fn renew(&self) -> &Self {
        self.restore(StepsLeft { steps: STEPS_PER_BLOCK, watching_steps: WATCHING_STEPS });
        self
    }

    /// Resets the steps to the small part that [`Limit::StepsAfterRunningOut`] tells of.
    pub(crate) fn renew_part(&self) -> &Self {
        let [steps, watching_steps] = [STEPS_PER_RUN, WATCHING_STEPS].map(|steps| steps / SHARE_AFTER_RUNNING_OUT);
        self.restore(StepsLeft { steps, watching_steps });
        self
    }

    #[cfg(test)]
    pub(crate) fn spent(&self) -> i64 {
        STEPS_PER_BLOCK - self.steps.get()
    }

    /// How many of the program's own steps are left.
    pub(crate) fn steps_left(&self) -> i64 {
        self.steps.get()
    }

    pub(crate) fn left(&self) -> StepsLeft {
        StepsLeft { steps: self.steps.get(), watching_steps: self.watching_steps.get() }
    }

    pub(crate) fn restore(&self, left: StepsLeft) {
        self.steps.set(left.steps);
        self.watching_steps.set(left.watching_steps);
    }

    /// Subtracts from the steps of the memory view and the stepper. Fails with an error at `span` if they are used up.
    pub(crate) fn spend_on_watching(&self, steps: u64, span: Span) -> Result<()> {
        self.watching_steps.set(self.watching_steps.get().saturating_sub_unsigned(steps));
        if self.watching_steps.get() >= 0 {
            return Ok(());
        }
        Err(Limit::WatchingSteps.at(span))
    }

    /// How many steps the next run may take.
    pub(crate) fn for_one_run(&self) -> i64 {
        self.steps.get().min(STEPS_PER_RUN)
    }

    /// Subtracts steps without checking that any are left.
    pub(crate) fn take(&self, steps: i64) {
        self.steps.set(self.steps.get().saturating_sub(steps));
    }

    /// Subtracts steps. Fails with an error at `span` if they are used up.
    pub(crate) fn spend(&self, steps: i64, span: Span) -> Result<()> {
        self.take(steps);
        if self.steps.get() < 0 { Err(Limit::Steps.at(span)) } else { Ok(()) }
    }

    pub(crate) fn note_memory_shortage(&self) {
        self.was_short_of_memory.set(true);
    }

    /// Whether a run needed more than this budget's share of memory, so that it may succeed with the whole limit.
    pub(crate) fn was_short_of_memory(&self) -> bool {
        self.was_short_of_memory.get()
    }
}

/// The error for an `append` whose size overflows on a release that does not check for that. Settings blocks and Go
/// blocks both use it.
pub(crate) fn corrupt_slice(span: Span, target: Target) -> Error {
    Kind::Unsupported
        .at(span, message!(error.corrupt_slice, target))
        .for_reader(message!(error.overflows_append))
        .hint(message!(hint.release_that_panics))
}
