//! What each kind of work costs, in *steps*.
//!
//! The evaluator limits steps in place of time, so that a book builds or fails alike on every machine. One step is one
//! simple instruction on the fast path, which takes a nanosecond or two. The other prices are rough multiples of that,
//! so that an endless loop is stopped after about the same time whatever it does.

use super::CELL_BYTES;

/// Leaving the fast path for one instruction. The instruction's own work is charged on top.
pub(super) const SLOW_INSTRUCTION: u64 = 6;
/// Pushing a function's frame, and later popping it.
pub(super) const CALL: u64 = 4;
/// An integer division, which takes the processor much longer than other arithmetic.
pub(super) const DIVISION: u64 = 3;
/// Arithmetic whose operator and type the instruction has to look at first.
pub(super) const GENERAL_ARITHMETIC: u64 = 1;
/// A slice expression.
pub(super) const RESLICE: u64 = 2;
/// Noting the operands of a decision for a benchmark.
pub(super) const OBSERVATION: u64 = 1;
/// Following a pointer to the cells of its object.
pub(super) const ACCESS: u64 = 2;
/// Appending one element to a slice that has spare capacity.
pub(super) const APPEND: u64 = 4;
/// Allocating a heap object, and later freeing it.
pub(super) const OBJECT: u64 = 20;
/// Working out the new capacity of a slice that grows.
pub(super) const GROWTH: u64 = 40;
/// Recording a new array for the views.
pub(super) const RECORD: u64 = 25;
/// Looking up one page of a sparse array.
pub(super) const PAGE: u64 = 8;
/// One lookup in a map's hash table.
pub(super) const MAP_ACCESS: u64 = 12;
/// Comparing, hashing or describing one field, element or number.
pub(super) const PART: u64 = 6;
/// Starting a panic, which includes building its message.
pub(super) const PANIC: u64 = 300;
/// Calling a library function that is written in Rust. The function charges for its own work on top.
pub(super) const LIBRARY_CALL: u64 = 15;
/// Formatting one value, or reading one directive of a format string.
pub(super) const FORMATTED: u64 = 50;
/// Looking for one field or method by its name.
pub(super) const MEMBER: u64 = 100;
/// Noting one write to memory for the memory view.
pub(super) const WATCHED_WRITE: u64 = 80;
/// Passing one of the marks between statements at which the memory view may take a picture.
pub(super) const WATCHED_MARK: u64 = 20;
/// The fixed cost of one picture of the memory view. The objects that the picture looks at are charged on top.
pub(super) const FRAME: u64 = 20_000;
/// Listing one variable with its value in a picture of the stepper.
pub(super) const LISTED_VALUE: u64 = 2_500;

/// Copying, clearing or comparing this many bytes in bulk.
pub(super) fn moved(bytes: u64) -> u64 {
    bytes / 16
}

/// Copying, clearing or comparing this many cells in bulk.
#[inline]
pub(super) fn moved_cells(cells: u64) -> u64 {
    moved(CELL_BYTES * cells)
}

/// Copying this many cells within a frame, on the fast path.
#[inline(always)]
pub(super) fn few_cells(cells: u8) -> u64 {
    u64::from(cells) / 4
}

/// Allocating this many bytes of the evaluator's own memory.
pub(super) fn fresh(bytes: u64) -> u64 {
    bytes / 16
}

/// Searching through this many bytes for a byte or a substring.
pub(super) fn searched(bytes: u64) -> u64 {
    bytes / 2
}

/// Decoding this many bytes as UTF-8, or otherwise handling them one at a time.
pub(super) fn decoded(bytes: u64) -> u64 {
    4 * bytes
}

/// Decoding this many bytes and also looking up or rewriting each rune, as quoting and changing case do.
pub(super) fn transformed(bytes: u64) -> u64 {
    4 * decoded(bytes)
}

/// Converting a float to this many decimal digits: a fixed cost for the conversion, and a cost for each digit.
pub(super) fn float_digits(digits: usize) -> u64 {
    200 + 40 * digits as u64
}

/// About how many comparisons it takes to sort `count` items: n × log₂ n.
pub(super) fn sorted(count: u64) -> u64 {
    count * u64::from(count.max(1).ilog2() + 1)
}

/// Having the garbage collector look at this many cells and objects.
pub(super) fn collected(count: u64) -> u64 {
    2 * count
}

/// A load or a store on the fast path, beyond its one step, in a heap with this [`cache_miss_factor`].
pub(super) fn fast_access(cache_miss_factor: u64) -> u64 {
    ACCESS * cache_miss_factor - 1
}

/// Only this many steps of one piece of work count for the [`cache_miss_factor`]. Longer work goes through memory in
/// order, which the processor foresees.
pub(super) const MOST_STEPS_WITH_CACHE_MISSES: u64 = 256;

/// How many times the price of work in the heap counts while the heap has this many bytes. A heap of many MiB no longer
/// fits in the processor's caches, so reaching into it can take several times as long. The factor does not apply to
/// arithmetic, to jumps, or to an append that fits in its slice's capacity, because a large heap does not slow those down.
pub(super) fn cache_miss_factor(bytes: u64) -> u64 {
    let mebibytes = bytes >> 20;
    match mebibytes {
        ..12 => 1,
        12..48 => 4,
        _ => 10,
    }
}
