//! The figures that real Go may print for a benchmark, which can be a little off its steady figures.
//!
//! `go test` divides all that the process has allocated by `b.N`. That includes what the runtime allocates for itself,
//! and what the benchmark allocates only once. Each allowance here is about twice the most that was measured, as
//! `book/benchmarks.md` describes. They are small enough that a benchmark of less than 10 KB an iteration has to be
//! exact, unless it uses a pool or its run is short.

use std::ops::RangeInclusive;

use crate::runtime::{STACK_BUFFER_BYTES, TINY_BLOCK_BYTES};
use crate::trace::Benchmark;

/// Some bytes and some allocations, in the order of [`Benchmark::figures`].
type Amount = [u64; 2];

/// The garbage collector runs at most once for this many allocated bytes.
const BYTES_PER_COLLECTION: u64 = 3 << 20;
/// What the runtime allocates for one collection.
const COLLECTION: Amount = [256, 1];
/// What the runtime allocates to start more threads, which it may do for any collection, but keeps for later ones.
const THREADS: Amount = [12_000, 16];
/// What a `sync.Pool` allocates for itself and for a first value, at the start of a run and after each collection.
const POOL: Amount = [1024, 8];
/// What a pool allocates on top of that for each processor.
const POOL_BYTES_PER_PROCESSOR: u64 = 256;
/// A pool that has been emptied has to grow its buffers again. That takes at most this share of all the bytes.
const BYTES_PER_BYTE_OF_REGROWTH: u64 = 250;
/// The most that those buffers take to grow for the first time. Growing takes up to four times what an iteration needs.
const FIRST_GROWTH_BYTES: u64 = 256 << 10;
/// What a few stack buffers can save in a benchmark's first iteration. Each takes the place of up to three arrays.
const FIRST_ITERATION_SAVES: Amount = [4 * 2 * STACK_BUFFER_BYTES, 4 * 3];

/// What is assumed of a run whose line does not tell.
const USUAL_ITERATIONS: u64 = 1000;
const USUAL_PROCESSORS: u64 = 16;

/// What a pasted line tells about the run that printed it.
#[derive(Clone, Copy)]
pub(crate) struct Conditions {
    pub(crate) iterations: Option<u64>,
    pub(crate) processors: Option<u64>,
}

/// The B/op and the allocs/op that real Go may print. A figure that has no steady value is `None`.
pub(crate) fn printable(benchmark: &Benchmark, conditions: Conditions) -> [Option<RangeInclusive<u64>>; 2] {
    let iterations = conditions.iterations.unwrap_or(USUAL_ITERATIONS);
    let noise = noise_of_run(benchmark, iterations, conditions.processors.unwrap_or(USUAL_PROCESSORS));
    [0, 1].map(|unit| {
        let steady = benchmark.figures()[unit].steady()?;
        let saved = if steady.may_print_one_less { FIRST_ITERATION_SAVES[unit].div_ceil(iterations) } else { 0 };
        let added = noise[unit].saturating_add(steady.once) / iterations;
        Some(steady.value.saturating_sub(saved)..=steady.value.saturating_add(added))
    })
}

/// The most that a whole run allocates besides what the benchmark's own code does.
fn noise_of_run(benchmark: &Benchmark, iterations: u64, processors: u64) -> Amount {
    let bytes_per_op = benchmark.bytes.steady().map_or(0, |steady| steady.value);
    let bytes = bytes_per_op.saturating_mul(iterations);
    let collections = bytes / BYTES_PER_COLLECTION;
    // The last block of the tiny allocator counts in full, however little of it is used.
    let mut noise = [if bytes > 0 { TINY_BLOCK_BYTES - 1 } else { 0 }, 0];
    let mut add = |times: u64, amount: Amount| {
        noise = [0, 1].map(|unit| noise[unit].saturating_add(amount[unit].saturating_mul(times)));
    };
    add(collections, COLLECTION);
    add(collections.min(1), THREADS);
    if benchmark.uses_pool {
        add(1 + collections, POOL);
        add(1 + collections, [processors.saturating_mul(POOL_BYTES_PER_PROCESSOR), 0]);
        add(1, [bytes / BYTES_PER_BYTE_OF_REGROWTH, 0]);
        add(1, [bytes_per_op.saturating_mul(4).min(FIRST_GROWTH_BYTES), 0]);
    }
    noise
}
