//! What a small slice keeps from being collected.

use rangemap::RangeSet;

use super::scene::{ArrayKey, Scene};
use crate::go::eval::heap::{Object, object_of};
use crate::go::types::Type;
use crate::trace::{Residence, Retained};

/// It takes this many unused bytes, and four times as many as are used, to be worth a remark.
const LEAST_WASTE: u64 = 256;
/// The elements of longer slices are not followed.
const MOST_FOLLOWED: u64 = 1 << 16;

impl Scene<'_, '_> {
    /// The indexes that lie within the length of some reference.
    pub(super) fn in_use(&self, position: usize) -> RangeSet<u64> {
        let windows = self.references.iter().filter_map(|reference| reference.refers.cells());
        windows.filter(|(array, cells)| *array == position && !cells.is_empty()).map(|(_, cells)| cells).collect()
    }

    /// Nothing for an object that is not surely on the heap. A string of more than 32 bytes that is made at run time is.
    fn heap_bytes(&self, object: &Object) -> u64 {
        let is_string = object.residence == Residence::Unknown
            && object.element == Type::BYTE
            && !object.is_text
            && object.count > 32;
        if object.residence == Residence::Heap || is_string {
            object.count * self.cx.types.layout(object.element).size
        } else {
            0
        }
    }

    pub(super) fn kept(&self, key: ArrayKey, in_use: &RangeSet<u64>, reachable: &[bool], work: &mut u64) -> Retained {
        let (heap, layout) = (&self.cx.heap, self.cx.types.layout(key.element));
        let (object, used) = (heap.object(key.start), in_use.iter().map(|cells| cells.end - cells.start).sum::<u64>());
        let whole = self.heap_bytes(object);
        let itself =
            Some((used * layout.size, whole)).filter(|(used, whole)| *whole >= (4 * used).max(used + LEAST_WASTE));
        // With some variables left out, the elements outside the drawn lengths may well be in use.
        let is_plain = (object.element, object.count) == (key.element, key.len) && self.watch.shown.picked.is_empty();
        if !layout.pointers || !is_plain || used == key.len || used * layout.cells > MOST_FOLLOWED {
            return Retained { itself, through_elements: 0 };
        }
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
