//! Every stated limit. They count bytes and steps, never seconds, so a build fails or passes on all machines alike.

use crate::diagnostic::{Error, Kind, Span};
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
/// Edges that escape analysis follows.
pub(crate) const ESCAPE_STEPS: usize = 50_000_000;
/// One array or struct in a Go block.
pub(crate) const VALUE_BYTES: u64 = 64 << 20;
/// Instructions of the evaluator. An append in a loop takes about ten.
/// A fuzzer gets fewer, or it would spend its time in endless loops.
pub(crate) const STEPS_PER_RUN: i64 = if cfg!(fuzzing) { 1_000_000 } else { 200_000_000 };
pub(crate) const STEPS_PER_BLOCK: i64 = 3 * STEPS_PER_RUN;
pub(crate) const CALL_DEPTH: usize = 100_000;
/// What the evaluator itself takes for a program's live objects, and for its frames.
pub(crate) const MEMORY_BYTES: u64 = 512 << 20;
pub(crate) const STACK_BYTES: usize = 64 << 20;
pub(crate) const OUTPUT_BYTES: usize = 256 << 10;
pub(crate) const FORMATTED_BYTES: usize = 16 << 20;
/// The combinations tried of what the model can't decide.
pub(crate) const POSSIBILITIES: usize = 1_000;
/// The lines in one chart.
pub(crate) const CHART_SERIES: usize = 8;
/// The frames of one memory view.
pub(crate) const DRAWN_FRAMES: usize = 60;
/// Those in scope in one function, other than numbers, strings and bools.
pub(crate) const WATCHED_VARIABLES: usize = 64;
/// The variables in one frame of the memory view.
pub(crate) const DRAWN_SLICES: usize = 24;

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
