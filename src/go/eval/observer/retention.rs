//! Measures the heap memory that an array's slices don't use, but still keep from being garbage collected.
//!
//! ```go
//! small := make([]byte, 1<<20)[:4] // keeps the whole megabyte alive
//! ptrs = ptrs[:0]                  // keeps alive all that the old elements point to
//! ```

use rangemap::RangeSet;

use super::scene::{ArrayKey, Scene};
use crate::go::eval::heap::{Object, object_of};
use crate::go::types::Type;
use crate::trace::{Residence, Retained};

/// An array gets a remark about its unused part only if that part has at least this many bytes.
const LEAST_WASTE: u64 = 256;
/// An array gets a remark about its unused part only if the whole is at least this many times as large as the used
/// part.
const LEAST_WASTE_FACTOR: u64 = 4;
/// If the slices of an array use more heap cells than this, the pointers in its elements are not followed.
const MOST_FOLLOWED: u64 = 1 << 16;
/// A string of up to this many bytes may be built in a buffer on the stack. See `tmpStringBufSize` in Go's
/// `runtime/string.go`.
const STRING_BUFFER_BYTES: u64 = 32;

impl Scene<'_, '_> {
    /// The indexes of the array at `position` that lie within the length of some drawn slice or string, or that a drawn
    /// pointer points to.
    pub(super) fn in_use(&self, position: usize) -> RangeSet<u64> {
        let windows = self.references.iter().filter_map(|reference| reference.refers.cells());
        windows.filter(|(array, cells)| *array == position && !cells.is_empty()).map(|(_, cells)| cells).collect()
    }

    /// The size of `object` if it is surely on the heap, and otherwise 0. The model does not track where strings live,
    /// but a string that is newly built at run time must be on the heap if it is too long for a stack buffer.
    fn heap_bytes(&self, object: &Object) -> u64 {
        let is_string = object.residence == Residence::Unknown
            && object.element == Type::BYTE
            && !object.is_text
            && object.count > STRING_BUFFER_BYTES;
        if object.residence == Residence::Heap || is_string {
            object.count * self.cx.types.layout(object.element).size
        } else {
            0
        }
    }

    /// The memory that the array `key` retains beyond the indexes that are `in_use`. `reachable` tells, by object
    /// number, what the program can surely reach. The number of cells and objects visited is added to `work`.
    pub(super) fn retained(
        &self,
        key: ArrayKey,
        in_use: &RangeSet<u64>,
        reachable: &[bool],
        work: &mut u64,
    ) -> Retained {
        let (heap, layout) = (&self.cx.heap, self.cx.types.layout(key.element));
        let (object, used) = (heap.object(key.start), in_use.iter().map(|cells| cells.end - cells.start).sum::<u64>());
        let whole = self.heap_bytes(object);
        let itself = Some((used * layout.size, whole))
            .filter(|(used, whole)| *whole >= (LEAST_WASTE_FACTOR * used).max(used + LEAST_WASTE));
        // If the `vars` setting hides some variables, those may use the elements that lie outside the drawn slices.
        let is_plain =
            (object.element, object.count) == (key.element, key.len) && self.observed.shown.picked.is_empty();
        if !layout.pointers || !is_plain || used == key.len || used * layout.cells > MOST_FOLLOWED {
            return Retained { itself, through_elements: 0 };
        }
        // Trace the heap again, as if the array had only its used elements. Whatever is no longer reached is kept alive
        // by the unused elements alone.
        let words = in_use.iter().flat_map(|cells| {
            heap.read(key.start + cells.start * layout.cells, ((cells.end - cells.start) * layout.cells) as usize)
        });
        let (needed, looked_at) = heap.reachable_around(self.roots.iter().copied().chain(words), object_of(key.start));
        *work += looked_at;
        let lingering = heap
            .objects()
            .iter()
            .zip(reachable.iter().zip(needed))
            .filter(|(_, (is_reached, is_needed))| **is_reached && !is_needed);
        Retained { itself, through_elements: lingering.map(|(object, _)| self.heap_bytes(object)).sum() }
    }
}
