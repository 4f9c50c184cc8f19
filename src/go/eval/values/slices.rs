//! Slice headers, and the operations on slices that allocate nothing. Appending is in [`growth`](super::growth).

use crate::diagnostic::{Error, Kind, Span};
use crate::go::code::{ElementType, Reslice};
use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::go::eval::{Flow, Stop};
use crate::message::message;
use crate::runtime::{Feature, Header};

/// Stands in for a capacity that the model does not know, such as that of a buffer which the real library reuses. It is
/// far larger than any real capacity, so the slice can be resliced as usual. Using `cap` or `append` on the slice is
/// refused.
pub(crate) const UNKNOWN_CAPACITY: u64 = 0x5A5A << 48;

/// Whether `cap` is a real capacity. Reslicing subtracts from a capacity, so any number within 2⁴⁰ of
/// [`UNKNOWN_CAPACITY`] counts as unknown.
#[inline(always)]
pub(crate) fn is_known_capacity(cap: u64) -> bool {
    cap.abs_diff(UNKNOWN_CAPACITY) >> 40 > 0
}

fn unknown_capacity(span: Span) -> Error {
    Kind::Undecidable.at(span, message!(error.capacity_by_chance)).hint(message!(hint.copy_elements))
}

/// The three cells of a slice value. The default is the nil slice.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Slice {
    /// A pointer to the slice's first element, which need not be at the start of its array.
    pub(crate) array: Pointer,
    pub(crate) len: u64,
    pub(crate) cap: u64,
}

impl Slice {
    pub(crate) fn of(cells: &[u64]) -> Self {
        Self { array: cells[0], len: cells[1], cap: cells[2] }
    }

    pub(crate) fn cells(self) -> [u64; 3] {
        [self.array, self.len, self.cap]
    }

    /// The address of the element at `index`, which is not checked against the length.
    pub(crate) fn at(self, index: u64, elem: ElementType) -> Pointer {
        self.array + index * u64::from(elem.cells)
    }

    /// Computes `array[low:high:max]` for an array of `cap` elements of `stride` cells each. Returns `None` if a bound
    /// is out of range.
    #[inline(always)]
    pub(crate) fn reslice(array: Pointer, cap: u64, [low, high, max]: [u64; 3], stride: u32) -> Option<Self> {
        // As in Go, a result with no capacity keeps the old pointer, so that it can't point past the end of the array.
        let start = || if max == low { array } else { array + low * u64::from(stride) };
        (low <= high && high <= max && max <= cap).then(|| Self { array: start(), len: high - low, cap: max - low })
    }

    pub(crate) fn header(self) -> Header {
        Header { len: self.len, cap: self.cap }
    }
}

impl Context<'_> {
    /// Copies cells and then checks the memory limit, since writing to a sparse array can allocate. `moved` says that
    /// the copy takes a slice's elements to its new array.
    pub(crate) fn copy_cells(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) -> Flow {
        self.heap.copy(to, from, cells, moved);
        self.reserve(0)
    }

    /// Zeroes cells, and pays for that at once.
    pub(crate) fn clear_cells(&mut self, start: Pointer, cells: u64) -> Flow {
        self.heap.clear(start, cells);
        self.spend(0)
    }

    /// Refuses the program if `cap` is [`UNKNOWN_CAPACITY`]. In a program that has no source of unknown capacities,
    /// such a number is a real capacity of elements of size zero.
    pub(crate) fn check_capacity(&self, cap: u64) -> Flow {
        if is_known_capacity(cap) || !self.program.uses.unknown_capacities && !self.program.uses.addresses {
            Ok(())
        } else {
            Err(Stop::Refuse(unknown_capacity(self.here)))
        }
    }

    /// The panic for a slice expression whose bounds are out of range.
    pub(crate) fn reslice_panic(&self, reslice: &Reslice, frame: &[u64]) -> Stop {
        let bounds = [0, 1, 2].map(|at| {
            let cell = frame[if at == 2 && !reslice.has_max { reslice.cap } else { reslice.bounds[at] } as usize];
            if reslice.unsigned[at] { i128::from(cell) } else { i128::from(cell as i64) }
        });
        self.slice_panic(bounds, reslice.has_max, frame[reslice.cap as usize], reslice.of_slice)
    }

    /// For a library function: `slice[low:high]` or `slice[low:high:max]`, with Go's panic if a bound is out of range.
    pub(crate) fn reslice(&self, slice: Slice, low: i64, high: i64, max: Option<i64>, stride: u32) -> Flow<Slice> {
        let bounds = [low, high, max.unwrap_or(slice.cap as i64)];
        let cut = Slice::reslice(slice.array, slice.cap, bounds.map(|bound| bound as u64), stride);
        cut.ok_or_else(|| self.slice_panic(bounds.map(i128::from), max.is_some(), slice.cap, true))
    }

    /// Converts a slice to a pointer to an array of `len` elements. It panics if the slice is shorter than that.
    pub(crate) fn array_of(&mut self, slice: Slice, len: u64) -> Flow<Pointer> {
        if slice.len >= len {
            return Ok(slice.array);
        }
        let kind = if self.target.has(Feature::ConversionPanicNamesArrays) {
            "array or pointer to array"
        } else {
            "pointer to array"
        };
        Err(self.runtime_error(&format!("cannot convert slice with length {} to {kind} with length {len}", slice.len)))
    }
}
