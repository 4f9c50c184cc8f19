//! The evaluator's garbage collector, which marks and sweeps. It only bounds the evaluator's own memory, and does not
//! model Go's collector.
//!
//! The collector is conservative: it takes any cell with the pointer tag for a pointer. An integer that happens to look
//! like one can keep an object alive, which does no harm because objects never move.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Cells, Heap, Object, has_pointer_tag, object_of};
use crate::go::code::FIRST_STATIC;
use crate::go::eval::CELL_BYTES;
use crate::limits;

/// A heap smaller than this is not worth collecting.
pub(super) const SMALLEST_COLLECTED_HEAP: u64 = 4 << 20;
/// The most that the heap may grow between two collections, so that garbage takes only a small part of the limit.
pub(super) const MOST_BYTES_BETWEEN_COLLECTIONS: u64 = limits::MEMORY_BYTES / 8;
/// Following a pointer to a new object takes about as long as looking at this many cells.
const WORK_PER_REACHED_OBJECT: u64 = 8;

impl Heap {
    /// Finds the objects that can be reached from the cells in `roots`. Returns a flag for each object number, and the
    /// amount of work done, which the caller pays for with `prices::collected`.
    pub(crate) fn reachable(&self, roots: impl IntoIterator<Item = u64>) -> (Vec<bool>, u64) {
        self.reachable_around(roots, 0)
    }

    /// Like [`Self::reachable`], but counts the object numbered `closed` as reached without following its pointers.
    pub(crate) fn reachable_around(&self, roots: impl IntoIterator<Item = u64>, closed: usize) -> (Vec<bool>, u64) {
        let mut reached = vec![false; self.objects.len()];
        let mut waiting = Vec::new();
        let mut work = self.objects.len() as u64;
        reached[closed] = true;
        let mut visit = |cell: u64, waiting: &mut Vec<usize>| {
            work += 1;
            if has_pointer_tag(cell)
                && reached.get_mut(object_of(cell)).is_some_and(|seen| !std::mem::replace(seen, true))
            {
                work += WORK_PER_REACHED_OBJECT;
                waiting.push(object_of(cell));
            }
        };
        for root in roots {
            visit(root, &mut waiting);
        }
        while let Some(number) = waiting.pop() {
            if self.objects[number].holds_pointers || self.is_unsafe {
                self.objects[number].cells.visit_possible_pointers(|cell| visit(*cell, &mut waiting));
            }
        }
        (reached, work)
    }

    /// Hashes `roots` and the contents of every object that can be reached from them. Returns the hash, and the amount
    /// of work done.
    pub(crate) fn hash_reachable(&self, roots: &[u64]) -> (u64, u64) {
        let (reached, mut work) = self.reachable(roots.iter().copied());
        let mut hasher = DefaultHasher::new();
        roots.hash(&mut hasher);
        for (object, _) in self.objects.iter().zip(reached).filter(|(_, is_reached)| *is_reached) {
            object.cells.hash_into(&mut hasher);
            work += object.cells.bytes() / CELL_BYTES;
        }
        (hasher.finish(), work)
    }

    /// All objects, indexed by their numbers. Freed objects are included, with [`Cells::Free`].
    pub(crate) fn objects(&self) -> &[Object] {
        &self.objects
    }

    #[inline(always)]
    pub(crate) fn is_collection_due(&self) -> bool {
        self.bytes >= self.next_collection || self.sparse_bytes >= self.next_sparse_collection
    }

    /// Frees every object that is not flagged in `reached`, and schedules the next collection.
    pub(crate) fn sweep(&mut self, reached: &[bool]) {
        for number in (FIRST_STATIC..self.objects.len()).rev() {
            if !reached[number] && !matches!(self.objects[number].cells, Cells::Free) {
                self.resize_object(number, |object| object.cells = Cells::Free);
                self.free.push(number);
            }
        }
        // The next collection comes when the heap has doubled, so that collecting takes a bounded share of the time.
        self.next_collection = (self.bytes * 2)
            .clamp(SMALLEST_COLLECTED_HEAP, limits::MEMORY_BYTES)
            .min(self.bytes + MOST_BYTES_BETWEEN_COLLECTIONS);
        self.next_sparse_collection = self.sparse_bytes + MOST_BYTES_BETWEEN_COLLECTIONS;
    }
}
