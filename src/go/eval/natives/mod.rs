//! The bodies of the library functions that `library/go` declares without one. Each is a row, which gives the
//! function's path and what it does.

mod buffers;
mod json;
mod maps;
mod math;
mod model;
mod parsing;
mod pieces;
mod printing;
mod reflect;
mod runes;
mod slices;
mod sorting;
mod strconv;
mod text;

use std::cell::Cell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::context::Context;
use super::machine::tasks::Task;
use super::values::slices::Slice;
use super::{Flow, Value};
use crate::go::code::{ElementType, NativeCode};
use crate::go::types::Type;

pub(super) type Native = fn(&mut Context<'_>, Arguments<'_>) -> Flow<PendingTask>;
/// Several paths may share a row, with spaces between them.
type Rows = &'static [(&'static str, Native)];

const TABLES: [Rows; 14] = [
    buffers::ROWS,
    json::ROWS,
    maps::ROWS,
    math::ROWS,
    model::ROWS,
    parsing::ROWS,
    pieces::ROWS,
    printing::ROWS,
    reflect::ROWS,
    runes::ROWS,
    slices::ROWS,
    sorting::ROWS,
    strconv::ROWS,
    text::ROWS,
];

fn all() -> impl Iterator<Item = (&'static str, Native)> {
    TABLES.into_iter().flatten().flat_map(|(paths, native)| paths.split(' ').map(|path| (path, *native)))
}

pub(super) fn named(path: &str) -> Native {
    static BY_PATH: LazyLock<FxHashMap<&str, Native>> = LazyLock::new(|| all().collect());
    *BY_PATH.get(path).unwrap_or_else(|| panic!("{path} has no row"))
}

#[derive(Clone, Copy)]
pub(super) struct Arguments<'c> {
    pub(super) cells: &'c [u64],
    pub(super) signature: &'c NativeCode,
    pub(super) results: &'c [Cell<u64>],
}

impl<'c> Arguments<'c> {
    fn ty(self, at: usize) -> Type {
        self.signature.params[at].0
    }

    /// They start with the argument's own.
    fn cells(self, at: usize) -> &'c [u64] {
        &self.cells[self.signature.params[at].1..]
    }

    fn int(self, at: usize) -> i64 {
        self.cells(at)[0] as i64
    }

    fn float(self, at: usize) -> f64 {
        f64::from_bits(self.cells(at)[0])
    }

    /// Of a string or an interface, or the first two of a slice.
    fn pair(self, at: usize) -> [u64; 2] {
        [self.cells(at)[0], self.cells(at)[1]]
    }

    fn slice(self, at: usize) -> Slice {
        Slice::of(self.cells(at))
    }

    fn element_type(self, cx: &Context<'_>, at: usize) -> ElementType {
        ElementType::of(cx.types.element(self.ty(at)), cx.types)
    }

    #[inline(always)]
    fn give(self, results: impl Results) -> Flow<PendingTask> {
        assert!(results.write(self.results).is_empty(), "{} gives all its results", self.path());
        Ok(None)
    }

    /// Whether it is a string, as opposed to a slice of bytes.
    fn is_string(self, cx: &Context<'_>, at: usize) -> bool {
        cx.types.shape(self.ty(at)).is_string()
    }

    /// `None` if the number is no character.
    fn rune(self, at: usize) -> Option<char> {
        u32::try_from(self.int(at)).ok().and_then(char::from_u32)
    }

    fn path(self) -> &'static str {
        self.signature.routine.path
    }
}

/// A task, if the function has yet to give its results.
pub(super) type PendingTask = Option<Box<dyn Task>>;

/// What a function can give.
trait Results {
    /// Gives the cells that follow.
    fn write(self, cells: &[Cell<u64>]) -> &[Cell<u64>];
}

fn start(task: impl Task + 'static) -> Flow<PendingTask> {
    Ok(Some(Box::new(task)))
}

macro_rules! results {
    ($($ty:ty: |$value:pat_param| $cells:expr;)*) => {$(
        impl Results for $ty {
            #[inline]
            fn write(self, cells: &[Cell<u64>]) -> &[Cell<u64>] {
                let $value = self;
                let own: &[u64] = &$cells;
                cells.iter().zip(own).for_each(|(cell, value)| cell.set(*value));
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
    // An index, or -1.
    Option<usize>: |found| [found.map_or(u64::MAX, |index| index as u64)];
    std::cmp::Ordering: |order| [order as i64 as u64];
}

impl<A: Results, B: Results> Results for (A, B) {
    fn write(self, cells: &[Cell<u64>]) -> &[Cell<u64>] {
        self.1.write(self.0.write(cells))
    }
}

/// A nil error.
const NIL: [u64; 2] = [0, 0];

/// A function's own new slice of these bytes, from `make` or, if it is `appended`, from appending them to nothing.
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
