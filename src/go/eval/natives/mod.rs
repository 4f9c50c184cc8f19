//! The library functions that are written in Rust.
//!
//! Every library function is declared in `library/go`. If it has no body there, it has a *row* in the `ROWS` of one of
//! these modules, which is its path and a Rust function:
//!
//! ```text
//! ("math.Abs", |_, args| args.give(args.float(0).abs())),
//! ```
//!
//! The function reads its [`Arguments`] by position, with a method's receiver at 0, and returns through
//! [`Arguments::give`]. Each function has four duties:
//!
//! - It pays for any work that grows with its input, with `Context::spend` and the [`prices`](super::prices). The
//!   heap's own loads and stores are paid for already. `go/price_test.rs` checks this.
//! - It calls `Context::reserve` or `Context::reserve_scratch` before it builds a large Rust buffer.
//! - It gives a new slice the same capacity as the real function does in the target's release, or else refuses.
//! - It tells the ledger what the real function allocates; see [`library_memory`](super::library_memory). An array
//!   that the views list is counted already, but a new string is not.

mod allocs_per_run;
mod benchmarks;
mod buffers;
pub(super) mod chance;
mod counting;
mod go_test;
mod json;
mod maps;
mod math;
mod mem_stats;
mod model;
mod parsing;
mod pieces;
mod pools;
mod printing;
mod reflect;
mod reflect_values;
mod runes;
mod slices;
mod sorting;
mod strconv;
mod text;

pub(super) use mem_stats::MemStats;
pub(super) use pools::Pools;

use std::cell::Cell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::machine::tasks::Task;
use super::values::slices::Slice;
use super::{Flow, Value};
use crate::go::code::{ElementType, NativeCode};
use crate::go::types::Type;

/// The Rust implementation of a library function.
pub(super) type Native = fn(&mut Context<'_>, Arguments<'_>) -> Flow<PendingTask>;
/// Implementations with the paths of their functions. Functions that share one have their paths separated by spaces.
type Rows = &'static [(&'static str, Native)];

const TABLES: &[Rows] = &[
    allocs_per_run::ROWS,
    benchmarks::ROWS,
    chance::ROWS,
    buffers::ROWS,
    counting::ROWS,
    go_test::ROWS,
    json::ROWS,
    maps::ROWS,
    math::ROWS,
    mem_stats::ROWS,
    model::ROWS,
    parsing::ROWS,
    pieces::ROWS,
    pools::ROWS,
    printing::ROWS,
    reflect::ROWS,
    reflect_values::ROWS,
    runes::ROWS,
    slices::ROWS,
    sorting::ROWS,
    strconv::ROWS,
    text::ROWS,
];

fn all() -> impl Iterator<Item = (&'static str, Native)> {
    TABLES.iter().copied().flatten().flat_map(|(paths, native)| paths.split(' ').map(|path| (path, *native)))
}

/// The implementation of the function with this path, such as `strings.Index` or `bytes.Buffer.Len`.
pub(super) fn named(path: &str) -> Native {
    static BY_PATH: LazyLock<FxHashMap<&str, Native>> = LazyLock::new(|| all().collect());
    *BY_PATH.get(path).unwrap_or_else(|| panic!("{path} has no row"))
}

/// The arguments of a call, and the place for its results. The methods take an argument's position as `at`.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'c> {
    /// The frame's cells from the first argument on.
    pub(super) cells: &'c [u64],
    pub(super) signature: &'c NativeCode,
    /// The frame's cells for the results.
    pub(super) results: &'c [Cell<u64>],
}

impl<'c> Arguments<'c> {
    fn ty(self, at: usize) -> Type {
        self.signature.params[at].0
    }

    /// The cells of an argument, followed by the rest of the frame.
    fn cells(self, at: usize) -> &'c [u64] {
        &self.cells[self.signature.params[at].1..]
    }

    /// An integer argument, or a bool as 0 or 1.
    fn int(self, at: usize) -> i64 {
        self.cells(at)[0] as i64
    }

    fn float(self, at: usize) -> f64 {
        f64::from_bits(self.cells(at)[0])
    }

    /// The two cells of a string or an interface, or the pointer and length of a slice.
    fn pair(self, at: usize) -> [u64; 2] {
        [self.cells(at)[0], self.cells(at)[1]]
    }

    fn slice(self, at: usize) -> Slice {
        Slice::of(self.cells(at))
    }

    /// The element type of a slice argument.
    fn element_type(self, cx: &Context<'_>, at: usize) -> ElementType {
        ElementType::of(cx.types.element(self.ty(at)), cx.types)
    }

    /// Writes the function's results, and returns what a finished function returns. Several results are given as a
    /// pair, which may nest.
    #[inline(always)]
    fn give(self, results: impl Results) -> Flow<PendingTask> {
        assert!(results.write(self.results).is_empty(), "{} gives all its results", self.path());
        Ok(None)
    }

    /// Whether an argument is a string. Functions that `strings` and `bytes` share use this to tell which was called.
    fn is_string(self, cx: &Context<'_>, at: usize) -> bool {
        cx.types.shape(self.ty(at)).is_string()
    }

    /// A rune argument, or `None` if the number is not a valid Unicode character.
    fn rune(self, at: usize) -> Option<char> {
        u32::try_from(self.int(at)).ok().and_then(char::from_u32)
    }

    fn path(self) -> &'static str {
        self.signature.routine.path
    }
}

/// What a library function returns: `None` if it has given its results, or a task if it has to call back into the
/// program first.
pub(super) type PendingTask = Option<Box<dyn Task>>;

/// A Rust value that can be written as the results of a Go function.
trait Results {
    /// Writes the value to the start of `cells`, and returns the cells after it.
    fn write(self, cells: &[Cell<u64>]) -> &[Cell<u64>];
}

/// Hands the rest of a library function's work to a task.
fn start(task: impl Task + 'static) -> Flow<PendingTask> {
    Ok(Some(Box::new(task)))
}

/// Implements [`Results`] for each listed type, from a closure that gives the value's cells.
macro_rules! results {
    ($($ty:ty: |$value:pat_param| $cells:expr;)*) => {$(
        impl Results for $ty {
            #[inline]
            fn write(self, cells: &[Cell<u64>]) -> &[Cell<u64>] {
                let $value = self;
                let own: &[u64] = &$cells;
                for (cell, value) in cells.iter().zip(own) {
                    cell.set(*value);
                }
                &cells[own.len()..]
            }
        }
    )*};
}

results! {
    (): |()| [];
    bool: |value| [value.into()];
    u64: |value| [value];
    i64: |value| [value as u64];
    usize: |value| [value as u64];
    f64: |value| [value.to_bits()];
    [u64; 2]: |cells| cells;
    char: |rune| [rune.into()];
    Slice: |slice| slice.cells();
    Value: |value| value;
    // Go's search functions return an index, or -1 if they find nothing.
    Option<usize>: |found| [found.map_or(u64::MAX, |index| index as u64)];
    std::cmp::Ordering: |order| [order as i64 as u64];
}

impl<A: Results, B: Results> Results for (A, B) {
    fn write(self, cells: &[Cell<u64>]) -> &[Cell<u64>] {
        self.1.write(self.0.write(cells))
    }
}

/// The cells of a nil `error`.
const NIL: [u64; 2] = [0, 0];

/// Makes a new slice that holds `bytes`. If `appended` is set, the real function appends them to an empty slice, so the
/// capacity is rounded up to a size class. Otherwise it uses `make`, and the capacity is the length.
fn new_bytes(cx: &mut Context<'_>, bytes: &[u8], appended: bool) -> Flow<Slice> {
    let (elem, len) = (ElementType::BYTE, bytes.len() as u64);
    let slice = if appended {
        cx.extend(elem, Slice::default(), len)?
    } else {
        Slice { array: cx.library_array(elem, len)?, len, cap: len }
    };
    cx.heap.store_bytes(slice.array, bytes);
    Ok(slice)
}

#[cfg(test)]
mod tests {
    use crate::go::library;

    #[test]
    fn the_rows_are_the_functions_declared_without_a_body() {
        let mut rows: Vec<_> = super::all().map(|row| row.0).collect();
        let mut declared: Vec<_> =
            library::routines().filter(|routine| !routine.has_body).map(|routine| routine.path).collect();
        rows.sort_unstable();
        declared.sort_unstable();
        assert_eq!(rows, declared);
    }
}
