//! What each kind of work costs, in steps. An instruction of the inner loop is one, and takes a nanosecond or two.

/// An instruction that leaves the inner loop.
pub(super) const SLOW_INSTRUCTION: u64 = 6;
pub(super) const CALL: u64 = 6;
/// A division, which the processor takes long over.
pub(super) const DIVISION: u64 = 3;
/// Finding an object's cells.
pub(super) const ACCESS: u64 = 2;
pub(super) const APPEND: u64 = 4;
/// Making and freeing an object.
pub(super) const OBJECT: u64 = 20;
/// Growing a slice, and recording an array.
pub(super) const GROWTH: u64 = 40;
pub(super) const RECORD: u64 = 25;
/// Looking for a page of a sparse array.
pub(super) const PAGE: u64 = 8;
pub(super) const MAP_ACCESS: u64 = 12;
/// One field, element or number that is compared, hashed or described.
pub(super) const PART: u64 = 6;
pub(super) const PANIC: u64 = 300;
pub(super) const LIBRARY_CALL: u64 = 15;
/// One value or directive of `fmt`.
pub(super) const FORMATTED: u64 = 50;
/// One field or method that is looked for by its name.
pub(super) const MEMBER: u64 = 100;
/// For the memory view: a write, a mark between statements, and a frame besides what it looks at.
pub(super) const WATCHED_WRITE: u64 = 80;
pub(super) const WATCHED_MARK: u64 = 20;
pub(super) const FRAME: u64 = 20_000;
/// A variable that a step lists with its value.
pub(super) const LISTED_VALUE: u64 = 2_500;

/// Bytes that are copied, cleared or compared in bulk.
pub(super) fn moved(bytes: u64) -> u64 {
    bytes / 16
}

/// Bytes that are taken from the system.
pub(super) fn fresh(bytes: u64) -> u64 {
    bytes / 16
}

/// Bytes that are searched.
pub(super) fn searched(bytes: u64) -> u64 {
    bytes / 2
}

/// Bytes that are decoded, or dealt with one by one.
pub(super) fn decoded(bytes: u64) -> u64 {
    4 * bytes
}

/// A float that is written with this many digits.
pub(super) fn float_digits(digits: usize) -> u64 {
    200 + 40 * digits as u64
}

/// The comparisons that it takes to sort this many.
pub(super) fn sorted(count: u64) -> u64 {
    count * u64::from(count.max(1).ilog2() + 1)
}

/// Cells and objects that the collector looks at.
pub(super) fn collected(count: u64) -> u64 {
    2 * count
}

/// The factor for all other steps in a heap of this size, where the processor may have to wait for each read.
pub(super) fn cache_miss_factor(bytes: u64) -> u64 {
    match bytes >> 20 {
        ..12 => 1,
        12..48 => 4,
        _ => 10,
    }
}
