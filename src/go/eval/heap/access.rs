//! Loads, stores and copies of cells.
//!
//! The methods named `try_…` are for the fast path, and handle only the common case. The others handle every kind of
//! storage, check bounds, go through the write barrier where it applies, and charge for their work.

use std::borrow::Cow;
use std::ops::Range;

use super::cells::{self, PAGE_CELLS};
use super::{Cells, Change, Heap, PAGES_PER_WRITTEN_PAGE, Pointer, object_of, offset_of};
use crate::go::eval::{Value, prices};

/// The offsets within its object of this many cells from `start` on.
fn cell_range(start: Pointer, cells: u64) -> Range<usize> {
    offset_of(start)..offset_of(start) + cells as usize
}

/// In tests, counts the bytes that the heap lends out without charging, so that `go/price_test.rs` can check that the
/// borrower pays for reading them.
#[inline(always)]
fn count_unpaid_bytes(_bytes: usize) {
    #[cfg(test)]
    crate::go::price_test::UNPAID_BYTES.set(crate::go::price_test::UNPAID_BYTES.get() + _bytes as u64);
}

impl Heap {
    /// All cells of the object that `pointer` points into, whatever the offset. The result is empty unless they are
    /// stored as words.
    #[inline(always)]
    pub(crate) fn words(&self, pointer: Pointer) -> &[u64] {
        if let Cells::Words(words) = &self.object(pointer).cells { words } else { &[] }
    }

    /// The fast path's load. Returns `None` if [`Self::load`] is needed, as it is for nil and for sparse arrays. The
    /// caller pays for the work.
    #[inline(always)]
    pub(crate) fn try_load(&self, from: Pointer, into: &mut [u64]) -> Option<()> {
        self.objects.get(object_of(from))?.cells.try_load(offset_of(from), into)
    }

    /// Like [`Self::try_load`], for three cells that are stored as words, as those of a slice are.
    #[inline(always)]
    pub(crate) fn try_read_triple(&self, from: Pointer) -> Option<[u64; 3]> {
        let Cells::Words(words) = &self.objects.get(object_of(from))?.cells else { return None };
        let at = offset_of(from);
        // The last cell is read first, since its bounds check then serves for all three.
        let last = *words.get(at.checked_add(2)?)?;
        Some([words[at], words[at + 1], last])
    }

    /// The fast path's store. Returns `None` if [`Self::store`] is needed, as it is while the write barrier covers the
    /// object. The caller pays for the work.
    #[inline(always)]
    pub(crate) fn try_store(&mut self, to: Pointer, value: &[u64]) -> Option<()> {
        self.unguarded(to)?.try_store(offset_of(to), value)
    }

    /// An object's cells for writing to directly, or `None` if the write barrier covers the object. The caller must not
    /// change how much memory the cells take.
    #[inline(always)]
    pub(crate) fn unguarded(&mut self, pointer: Pointer) -> Option<&mut Cells> {
        let object = self.objects.get_mut(object_of(pointer))?;
        if object.birth >= self.guarded_before { Some(&mut object.cells) } else { None }
    }

    /// Fills `into` with the cells at `from`. After a fault, `into` is all zeros.
    #[inline]
    pub(crate) fn load(&self, from: Pointer, into: &mut [u64]) {
        self.owe(prices::ACCESS + prices::moved_cells(into.len() as u64));
        if !into.is_empty() && self.try_load(from, into).is_none() {
            if self.check_bounds(from, into.len() as u64) {
                self.object(from).cells.load(offset_of(from), into)
            } else {
                into.fill(0)
            }
        }
    }

    /// Returns a copy of this many cells at `from`.
    #[inline(always)]
    pub(crate) fn read(&self, from: Pointer, cells: usize) -> Value {
        // A `Value` holds four cells without allocating, and clearing exactly four is faster than clearing `cells`.
        let mut value = if cells <= 4 { Value::from_buf_and_len([0; 4], cells) } else { Value::from_elem(0, cells) };
        self.load(from, &mut value);
        value
    }

    /// Borrows this many cells at `from`, if they are in bounds and stored as words. The caller pays for reading them.
    #[inline(always)]
    pub(crate) fn words_in_place(&self, from: Pointer, cells: u64) -> Option<&[u64]> {
        self.words(from).get(cell_range(from, cells)).inspect(|words| count_unpaid_bytes(size_of_val(*words)))
    }

    /// Borrows `len` bytes at `from`, if they are in bounds and stored as bytes. The caller pays for reading them.
    #[inline(always)]
    pub(crate) fn bytes_in_place(&self, from: Pointer, len: u64) -> Option<&[u8]> {
        if let Cells::Bytes(bytes) = &self.object(from).cells {
            bytes.get(cell_range(from, len)).inspect(|bytes| count_unpaid_bytes(bytes.len()))
        } else {
            None
        }
    }

    /// The contents of a string or a slice of bytes, copied only if they can't be borrowed. The caller pays for reading
    /// them.
    #[inline]
    pub(crate) fn bytes(&self, from: Pointer, len: u64) -> Cow<'_, [u8]> {
        if let Some(bytes) = self.bytes_in_place(from, len) {
            return bytes.into();
        }
        let mut bytes = Vec::with_capacity(len as usize);
        for start in (0..len).step_by(PAGE_CELLS) {
            bytes
                .extend(self.read(from + start, PAGE_CELLS.min((len - start) as usize)).iter().map(|cell| *cell as u8));
        }
        bytes.into()
    }

    #[inline]
    pub(crate) fn store(&mut self, to: Pointer, value: &[u64]) {
        self.owe(prices::ACCESS + prices::moved_cells(value.len() as u64));
        if !value.is_empty() && self.try_store(to, value).is_none() {
            self.store_through_barrier(to, value);
        }
    }

    #[inline(never)]
    fn store_through_barrier(&mut self, to: Pointer, value: &[u64]) {
        if self.check_bounds(to, value.len() as u64) {
            self.write(to, |object| object.cells.store(offset_of(to), value));
            self.note(|| Change::Wrote(to, value.len() as u64));
        }
    }

    /// Writes `text` at `to`, with one cell for each byte.
    pub(crate) fn store_bytes(&mut self, to: Pointer, text: &[u8]) {
        if text.is_empty() || !self.check_bounds(to, text.len() as u64) {
            return;
        }
        self.owe(prices::ACCESS + prices::moved(text.len() as u64));
        if let Some(Cells::Bytes(bytes)) = self.unguarded(to) {
            return bytes[cell_range(to, text.len() as u64)].copy_from_slice(text);
        }
        self.write(to, |object| {
            for (at, piece) in text.chunks(PAGE_CELLS).enumerate() {
                let words = Vec::from_iter(piece.iter().map(|byte| u64::from(*byte)));
                object.cells.store(offset_of(to) + at * PAGE_CELLS, &words);
            }
        });
        self.note(|| Change::Wrote(to, text.len() as u64));
    }

    /// Charges for copying or clearing this many cells of an object. A sparse array's unwritten pages cost only a
    /// lookup.
    fn pay_for(&self, pointer: Pointer, cells: u64) {
        self.owe(
            prices::ACCESS
                + match &self.object(pointer).cells {
                    Cells::Bytes(_) => prices::moved(cells),
                    Cells::Sparse(sparse) => {
                        cells / PAGE_CELLS as u64 * prices::PAGE
                            + prices::moved_cells(cells.min((PAGE_CELLS * sparse.pages.len()) as u64))
                    }
                    _ => prices::moved_cells(cells),
                },
        );
    }

    pub(crate) fn clear(&mut self, to: Pointer, cells: u64) {
        if cells > 0 && self.check_bounds(to, cells) {
            self.pay_for(to, cells);
            self.write(to, |object| object.cells.clear(cell_range(to, cells)));
            self.note(|| Change::Wrote(to, cells));
        }
    }

    /// Copies cells like `memmove`, so the two ranges may overlap. `moved` tells the memory view that the copy takes a
    /// slice's elements to its new array.
    #[inline]
    pub(crate) fn copy(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) {
        if self.try_copy(to, from, cells).is_none() {
            self.copy_through_barrier(to, from, cells, moved);
        }
    }

    /// Copies between two objects that are both stored as words or both as bytes. Returns `None` for any other copy, and
    /// while the write barrier covers the target.
    #[inline(always)]
    fn try_copy(&mut self, to: Pointer, from: Pointer, cells: u64) -> Option<()> {
        let [target, source] = self.objects.get_disjoint_mut([object_of(to), object_of(from)]).ok()?;
        if target.birth < self.guarded_before {
            return None;
        }
        let bytes = target.cells.try_copy(offset_of(to), &source.cells, offset_of(from), cells)?;
        self.owe(prices::ACCESS + prices::moved(bytes));
        Some(())
    }

    fn copy_through_barrier(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) {
        self.note(|| Change::Copied { to, from, cells, moved });
        if cells == 0 || !self.check_bounds(from, cells) || !self.check_bounds(to, cells) {
            return;
        }
        self.pay_for(from, cells);
        // The copy below bypasses the write barrier, so an empty write goes through the barrier first.
        if self.object(to).birth < self.guarded_before {
            self.write(to, |_| {});
        }
        // A copy that would write many pages of a sparse array is faster if the array is made dense first.
        if matches!(self.object(to).cells, Cells::Sparse(_))
            && !matches!(self.object(from).cells, Cells::Sparse(_))
            && cells as usize > self.object(to).cells.len() / PAGES_PER_WRITTEN_PAGE
        {
            self.make_dense(object_of(to));
        }
        let (target, source) = (cell_range(to, cells), cell_range(from, cells));
        match self.objects.get_disjoint_mut([object_of(to), object_of(from)]) {
            Ok([to_object, from_object]) => {
                if to_object.cells.try_copy(target.start, &from_object.cells, source.start, cells).is_none() {
                    self.copy_by_pages(to, from, cells)
                }
            }
            // The source and the target are the same object.
            Err(_) => match &mut self.objects[object_of(to)].cells {
                Cells::Words(words) => words.copy_within(source, target.start),
                Cells::Bytes(bytes) => bytes.copy_within(source, target.start),
                _ => self.copy_by_pages(to, from, cells),
            },
        }
    }

    /// Copies between objects of any kind of storage, one page of the source at a time.
    fn copy_by_pages(&mut self, to: Pointer, from: Pointer, cells: u64) {
        let mut pieces = cells::split_by_page(cell_range(from, cells));
        // A copy to higher offsets goes backwards, so that it reads each overlapping cell before overwriting it.
        while let Some((page, within)) = if to > from { pieces.next_back() } else { pieces.next() } {
            let (skipped, len) = ((page * PAGE_CELLS + within.start - offset_of(from)) as u64, within.len());
            let is_blank =
                matches!(&self.object(from).cells, Cells::Sparse(sparse) if !sparse.pages.contains_key(&page));
            let piece = (!is_blank).then(|| self.read(from + skipped, len));
            self.unobserved(|heap| match piece {
                Some(piece) => heap.store(to + skipped, &piece),
                None => heap.clear(to + skipped, len as u64),
            });
            // The copy can stop once it is over the memory limit, because the caller's next check refuses the run.
            if self.bytes > self.memory_limit {
                return;
            }
        }
    }
}
