//! Finds and frees the objects that nothing leads to.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Cells, Heap, Object, object_of};
use crate::go::code::{FIRST_STATIC, POINTER_TAG};
use crate::limits;

pub(super) const SMALLEST_COLLECTED_HEAP: u64 = 4 << 20;

impl Heap {
    /// For each object, whether `roots` lead to it; and how many cells and objects that took a look at.
    pub(crate) fn reachable(&self, roots: impl IntoIterator<Item = u64>) -> (Vec<bool>, u64) {
        self.reachable_around(roots, 0)
    }

    /// The same, without looking into the object with this number.
    pub(crate) fn reachable_around(&self, roots: impl IntoIterator<Item = u64>, closed: usize) -> (Vec<bool>, u64) {
        let (mut reached, mut waiting, mut work) =
            (vec![false; self.objects.len()], Vec::new(), self.objects.len() as u64);
        reached[closed] = true;
        let mut visit = |cell: u64, waiting: &mut Vec<usize>| {
            work += 1;
            if cell & 0xFF << 56 == POINTER_TAG
                && reached.get_mut(object_of(cell)).is_some_and(|seen| !std::mem::replace(seen, true))
            {
                work += 8;
                waiting.push(object_of(cell));
            }
        };
        roots.into_iter().for_each(|root| visit(root, &mut waiting));
        while let Some(number) = waiting.pop() {
            if self.objects[number].holds_pointers || self.is_unsafe {
                self.objects[number].cells.each_word(|cell| visit(*cell, &mut waiting));
            }
        }
        (reached, work)
    }

    /// A hash of `roots` and of all the objects that they lead to; and how many cells and objects that took a look at.
    pub(crate) fn hash_reachable(&self, roots: &[u64]) -> (u64, u64) {
        let ((reached, mut work), mut hasher) = (self.reachable(roots.iter().copied()), DefaultHasher::new());
        roots.hash(&mut hasher);
        for (object, _) in self.objects.iter().zip(reached).filter(|(_, is_reached)| *is_reached) {
            object.cells.add_to(&mut hasher);
            work += object.cells.bytes() / 8;
        }
        (hasher.finish(), work)
    }

    /// By their numbers.
    pub(crate) fn objects(&self) -> &[Object] {
        &self.objects
    }

    pub(crate) fn is_collection_due(&self) -> bool {
        self.bytes >= self.next_collection || self.untouched >= self.next_untouched
    }

    pub(crate) fn sweep(&mut self, reached: &[bool]) {
        for number in (FIRST_STATIC..self.objects.len()).rev() {
            if !reached[number] && !matches!(self.objects[number].cells, Cells::Free) {
                self.resize_object(number, |object| object.cells = Cells::Free);
                self.free.push(number);
            }
        }
        self.next_collection = (self.bytes * 2)
            .clamp(SMALLEST_COLLECTED_HEAP, limits::MEMORY_BYTES)
            .min(self.bytes + limits::MEMORY_BYTES / 8);
        self.next_untouched = self.untouched + limits::MEMORY_BYTES / 8;
    }
}
