//! The objects that pointers lead to. It counts the bytes that it moves, so that no caller can forget to pay for them.

mod cells;
mod collection;
mod faults;

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use self::cells::PAGE_CELLS;
pub(super) use self::cells::{Cells, Table, copy_cells};
pub(super) use self::faults::{Fault, STEPS_TO_FORCE_CHECK};
use super::{Value, prices};
pub(super) use crate::go::code::Pointer;
use crate::go::code::{FIRST_STATIC, POINTER_TAG};
use crate::go::types::Type;
use crate::limits;
use crate::trace::{Event, Residence};

/// Where everything of size zero lives.
pub(super) const ZERO_BASE: Pointer = POINTER_TAG | 1 << 32;
/// What an object costs besides its cells.
const OBJECT_OVERHEAD_BYTES: u64 = 128;
/// A sparse array gets all its cells once one in this many of its pages is written.
const PAGES_PER_WRITTEN_PAGE: usize = 64;

pub(super) fn object_of(pointer: Pointer) -> usize {
    (pointer >> 32) as usize & 0xFF_FFFF
}

pub(super) fn offset_of(pointer: Pointer) -> usize {
    pointer as u32 as usize
}

fn cell_range(start: Pointer, cells: u64) -> Range<usize> {
    offset_of(start)..offset_of(start) + cells as usize
}

/// Bytes that the caller has to pay for looking at. The test of the prices counts them.
#[inline(always)]
fn count_unpaid_bytes(_bytes: usize) {
    #[cfg(test)]
    crate::go::price_test::UNPAID_BYTES.set(crate::go::price_test::UNPAID_BYTES.get() + _bytes as u64);
}

#[derive(Clone)]
pub(super) struct Object {
    pub(super) cells: Cells,
    /// It is an array of `count` of these. A map counts its insertions.
    pub(super) element: Type,
    pub(super) count: u64,
    pub(super) residence: Residence,
    pub(super) holds_pointers: bool,
    /// Whether it is the bytes of a string, which real Go may share or protect.
    pub(super) is_text: bool,
    pub(super) role: Role,
    /// How many objects were made before it.
    pub(super) birth: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The array of a slice or a string, or cells that are no Go value.
    Array,
    /// One variable. The evaluator stores it as it would an array of one element.
    Variable,
    /// The 32 bytes on the stack that an append may use.
    AppendBuffer,
    /// An array that real Go does not clear, so that its unwritten bytes are whatever was there before.
    Uncleared,
    /// An array that [`Heap::revoke_garbage`] has emptied.
    Garbage,
}

impl Object {
    /// What it takes, and what it would take besides if it had all its cells.
    fn footprint(&self) -> (u64, u64) {
        match &self.cells {
            Cells::Free => (0, 0),
            Cells::Sparse(sparse) => {
                (OBJECT_OVERHEAD_BYTES + self.cells.bytes(), sparse.len as u64 * if sparse.bytewise { 1 } else { 8 })
            }
            cells => (OBJECT_OVERHEAD_BYTES + cells.bytes(), 0),
        }
    }
}

/// A change to memory, for the memory view.
pub(super) enum Change {
    Wrote(Pointer, u64),
    Copied {
        to: Pointer,
        from: Pointer,
        cells: u64,
        moved: bool,
    },
    /// An append of the author's, or a move to the heap, has taken a slice from the second array to the first.
    Grew(Pointer, Pointer),
    /// With a pointer into the array that it is about.
    Event(Event, Pointer),
}

impl Change {
    /// Whether a slice has got more capacity or another array.
    pub(super) fn is_growth(&self) -> bool {
        matches!(self, Self::Copied { moved: true, .. } | Self::Event(Event::GrownInBuffer, _))
    }
}

/// What it takes to undo writes.
struct Journal {
    births: u64,
    /// The older objects that have changed, as they were.
    saved: FxHashMap<usize, Object>,
    changes: Option<Vec<Change>>,
}

pub(super) struct Heap {
    objects: Vec<Object>,
    free: Vec<usize>,
    bytes: u64,
    /// What the sparse arrays would take if they had all their cells.
    untouched: u64,
    next_collection: u64,
    next_untouched: u64,
    births: u64,
    /// How many writes there have been. It counts all of them only while memory is observed.
    writes: u64,
    /// What the heap may grow to by giving a sparse array all its cells.
    memory_limit: u64,
    /// A write to an object born before this is looked at.
    guarded_before: u64,
    /// A write to an object born before this sets `saw_watched_write`.
    watched_before: u64,
    saw_watched_write: bool,
    journal: Option<Journal>,
    /// Kept only while memory is observed.
    changes: Option<Vec<Change>>,
    /// The steps that are yet to be paid.
    owed: Cell<u64>,
    /// Whether it had to keep an array sparse for lack of `room`.
    pub(super) was_short_of_memory: bool,
    /// Whether the program may hold any pointer as any type.
    is_unsafe: bool,
    /// Whether every write is to leave the inner loop.
    guards_all_writes: bool,
    fault: Cell<Option<Fault>>,
    /// What real Go has allocated since counting began, while that is known.
    allocations: Cell<Option<u64>>,
}

impl Heap {
    pub(super) fn new(observed: bool, memory_limit: u64, is_unsafe: bool) -> Self {
        let mut heap = Self {
            objects: Vec::with_capacity(32),
            free: Vec::new(),
            bytes: 0,
            untouched: 0,
            next_collection: collection::SMALLEST_COLLECTED_HEAP,
            next_untouched: limits::MEMORY_BYTES / 8,
            births: 0,
            writes: 0,
            memory_limit,
            guarded_before: 0,
            watched_before: 0,
            saw_watched_write: false,
            journal: None,
            changes: observed.then(Vec::new),
            owed: Cell::new(0),
            was_short_of_memory: false,
            is_unsafe,
            guards_all_writes: false,
            fault: Cell::new(None),
            allocations: Cell::new(None),
        };
        let first: [_; FIRST_STATIC] = [Cells::Free, Cells::Bytes(Vec::new())];
        first.into_iter().for_each(|cells| _ = heap.add(cells, Type::BYTE, 0, false, Residence::Unknown));
        heap.update_write_barrier();
        heap
    }

    fn update_write_barrier(&mut self) {
        let journalled = self.journal.as_ref().map_or(0, |journal| journal.births);
        self.guarded_before = if self.changes.is_some() || self.is_unsafe || self.guards_all_writes {
            u64::MAX
        } else {
            self.watched_before.max(journalled)
        };
    }

    pub(super) fn guard_all_writes(&mut self, guards_all_writes: bool) {
        self.guards_all_writes = guards_all_writes;
        self.update_write_barrier();
    }

    pub(super) fn stop_counting_allocations(&self) {
        self.allocations.set(None);
    }

    pub(super) fn is_counting_allocations(&self) -> bool {
        self.allocations.get().is_some()
    }

    /// Gives the count so far, unless it is in doubt.
    pub(super) fn count_allocations(&self, start: bool) -> Option<u64> {
        if start {
            self.allocations.set(Some(0));
        }
        self.allocations.get()
    }

    pub(super) fn mark_text(&mut self, bytes: Pointer, is_text: bool) {
        self.objects[object_of(bytes)].is_text = is_text;
    }

    pub(super) fn set_role(&mut self, object: Pointer, role: Role) {
        self.objects[object_of(object)].role = role;
    }

    fn owe(&self, steps: u64) {
        self.owed.set(self.owed.get() + steps);
    }

    pub(super) fn take_owed(&self) -> u64 {
        self.owed.take()
    }

    pub(super) fn add(
        &mut self,
        cells: Cells,
        element: Type,
        count: u64,
        holds_pointers: bool,
        residence: Residence,
    ) -> Pointer {
        let object = Object {
            cells,
            element,
            count,
            residence,
            holds_pointers,
            is_text: false,
            role: Role::Array,
            birth: self.births,
        };
        let (bytes, untouched) = object.footprint();
        (self.bytes, self.untouched, self.births) = (self.bytes + bytes, self.untouched + untouched, self.births + 1);
        self.owe(prices::OBJECT + prices::fresh(bytes));
        self.allocations.set(
            self.allocations
                .get()
                .filter(|_| residence != Residence::Unknown)
                .map(|count| count + u64::from(residence == Residence::Heap)),
        );
        let number = self.free.pop().unwrap_or(self.objects.len());
        match self.objects.get_mut(number) {
            Some(free) => *free = object,
            None => self.objects.push(object),
        }
        POINTER_TAG | (number as u64) << 32
    }

    /// Cells that are no Go value, such as those of a function value.
    pub(super) fn add_words(&mut self, words: Vec<u64>) -> Pointer {
        self.add(Cells::Words(words), Type::UINTPTR, 0, true, Residence::Unknown)
    }

    pub(super) fn object(&self, pointer: Pointer) -> &Object {
        &self.objects[object_of(pointer)]
    }

    /// Whether the cell is a pointer to an object.
    pub(super) fn is_pointer(&self, cell: u64) -> bool {
        cell & 0xFF << 56 == POINTER_TAG && (1..self.objects.len()).contains(&object_of(cell))
    }

    /// Keeps the count of bytes.
    fn resize_object<T>(&mut self, number: usize, change: impl FnOnce(&mut Object) -> T) -> T {
        let before = self.objects[number].footprint();
        let changed = change(&mut self.objects[number]);
        let after = self.objects[number].footprint();
        (self.bytes, self.untouched) = (self.bytes + after.0 - before.0, self.untouched + after.1 - before.1);
        self.owe(prices::fresh(after.0.saturating_sub(before.0)));
        changed
    }

    pub(super) fn write<T>(&mut self, pointer: Pointer, write: impl FnOnce(&mut Object) -> T) -> T {
        let (number, object) = (object_of(pointer), &self.objects[object_of(pointer)]);
        // An inquiry can write to a `[]byte(s)` that shares the string's bytes because the program never does.
        if object.is_text && self.is_unsafe || self.journal.is_some() && object.residence == Residence::Borrowed {
            self.fail(Fault::WriteToString);
        }
        self.writes += 1;
        self.saw_watched_write |= object.birth < self.watched_before;
        if let Some(journal) = self
            .journal
            .as_mut()
            .filter(|journal| object.birth < journal.births && !journal.saved.contains_key(&number))
        {
            journal.saved.insert(number, object.clone());
            self.bytes += object.cells.bytes();
            self.owe(prices::fresh(object.cells.bytes()));
        }
        let written = self.resize_object(number, write);
        if matches!(&self.objects[number].cells, Cells::Sparse(sparse) if sparse.pages.len() > 2 + sparse.len / PAGE_CELLS / PAGES_PER_WRITTEN_PAGE)
        {
            self.make_dense(number);
        }
        written
    }

    /// Gives a sparse array all its cells, if there is room.
    fn make_dense(&mut self, number: usize) {
        let needed = self.bytes + self.objects[number].footprint().1;
        self.was_short_of_memory |= self.memory_limit < needed && needed <= limits::MEMORY_BYTES;
        if let Cells::Sparse(sparse) = &self.objects[number].cells
            && needed <= self.memory_limit
        {
            let mut cells = Cells::zeroed(sparse.len, sparse.bytewise);
            sparse.pages.iter().for_each(|(page, words)| {
                cells.store(page * PAGE_CELLS, &words[..PAGE_CELLS.min(sparse.len - page * PAGE_CELLS)])
            });
            self.resize_object(number, |object| object.cells = cells);
        }
    }

    pub(super) fn start_journal(&mut self) {
        self.journal = Some(Journal { births: self.births, saved: FxHashMap::default(), changes: self.changes.take() });
        self.update_write_barrier();
    }

    /// Tells whether any of the writes was to the bytes of a string that a slice shares.
    pub(super) fn undo_journal(&mut self) -> bool {
        let Journal { saved, changes, .. } = self.journal.take().expect("it was started");
        let has_written_text = saved.values().any(|old| old.residence == Residence::Borrowed);
        for (number, old) in saved {
            self.bytes -= old.cells.bytes();
            self.resize_object(number, |object| *object = old);
        }
        self.changes = changes;
        self.update_write_barrier();
        has_written_text
    }

    /// Those since it was last called, while memory is observed.
    pub(super) fn take_changes(&mut self) -> Vec<Change> {
        self.changes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The memory view does not see what `write` does.
    pub(super) fn unobserved(&mut self, write: impl FnOnce(&mut Self)) {
        let changes = self.changes.take();
        write(self);
        self.changes = changes;
    }

    /// A slice now shares the bytes of the string at `text`.
    pub(super) fn mark_borrowed(&mut self, text: Pointer) {
        let residence = &mut self.objects[object_of(text)].residence;
        if *residence == Residence::Unknown {
            *residence = Residence::Borrowed;
        }
    }

    /// Starts to look out for writes to the objects that exist now. Gives what [`Self::stop_watching`] needs.
    pub(super) fn start_watching(&mut self) -> (u64, bool) {
        let outer =
            (std::mem::replace(&mut self.watched_before, self.births), std::mem::take(&mut self.saw_watched_write));
        self.update_write_barrier();
        outer
    }

    /// Tells whether there was such a write.
    pub(super) fn stop_watching(&mut self, (outer, was_disturbed): (u64, bool)) -> bool {
        let saw_watched_write = self.saw_watched_write;
        (self.watched_before, self.saw_watched_write) = (outer, was_disturbed || saw_watched_write);
        self.update_write_barrier();
        saw_watched_write
    }

    pub(super) fn words(&self, pointer: Pointer) -> &[u64] {
        if let Cells::Words(words) = &self.object(pointer).cells { words } else { &[] }
    }

    /// Tells whether that was all there was to do. The caller pays.
    #[inline(always)]
    pub(super) fn load_plain(&self, from: Pointer, into: &mut [u64]) -> bool {
        self.objects.get(object_of(from)).is_some_and(|object| object.cells.load_plain(offset_of(from), into))
    }

    #[inline(always)]
    pub(super) fn store_plain(&mut self, to: Pointer, value: &[u64]) -> bool {
        self.unguarded(to).is_some_and(|cells| cells.store_plain(offset_of(to), value))
    }

    /// The cells of an object whose writes nobody looks at. Their size must stay.
    #[inline(always)]
    pub(super) fn unguarded(&mut self, pointer: Pointer) -> Option<&mut Cells> {
        self.objects
            .get_mut(object_of(pointer))
            .filter(|object| object.birth >= self.guarded_before)
            .map(|object| &mut object.cells)
    }

    #[inline]
    pub(super) fn load(&self, from: Pointer, into: &mut [u64]) {
        self.owe(prices::ACCESS + prices::moved(8 * into.len() as u64));
        if !into.is_empty() && !self.load_plain(from, into) {
            if self.check_bounds(from, into.len() as u64) {
                self.object(from).cells.load(offset_of(from), into)
            } else {
                into.fill(0)
            }
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, from: Pointer, cells: usize) -> Value {
        let mut value = if cells <= 4 { Value::from_buf_and_len([0; 4], cells) } else { Value::from_elem(0, cells) };
        self.load(from, &mut value);
        value
    }

    /// The cells where they lie, if they are words. The caller pays.
    pub(super) fn words_in_place(&self, from: Pointer, cells: u64) -> Option<&[u64]> {
        self.words(from).get(cell_range(from, cells)).inspect(|words| count_unpaid_bytes(8 * words.len()))
    }

    #[inline(always)]
    pub(super) fn bytes_in_place(&self, from: Pointer, len: u64) -> Option<&[u8]> {
        if let Cells::Bytes(bytes) = &self.object(from).cells {
            bytes.get(cell_range(from, len)).inspect(|bytes| count_unpaid_bytes(bytes.len()))
        } else {
            None
        }
    }

    /// The contents of a string or of a slice of bytes. The caller pays for looking at them.
    pub(super) fn bytes(&self, from: Pointer, len: u64) -> Cow<'_, [u8]> {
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
    pub(super) fn store(&mut self, to: Pointer, value: &[u64]) {
        self.owe(prices::ACCESS + prices::moved(8 * value.len() as u64));
        if !value.is_empty() && !self.store_plain(to, value) && self.check_bounds(to, value.len() as u64) {
            self.write(to, |object| object.cells.store(offset_of(to), value));
            self.note(|| Change::Wrote(to, value.len() as u64));
        }
    }

    pub(super) fn store_bytes(&mut self, to: Pointer, text: &[u8]) {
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

    /// What going over these cells of an object costs.
    fn pay_for(&self, pointer: Pointer, cells: u64) {
        self.owe(
            prices::ACCESS
                + match &self.object(pointer).cells {
                    Cells::Bytes(_) => prices::moved(cells),
                    Cells::Sparse(sparse) => {
                        cells / PAGE_CELLS as u64 * prices::PAGE
                            + prices::moved(8 * cells.min((PAGE_CELLS * sparse.pages.len()) as u64))
                    }
                    _ => prices::moved(8 * cells),
                },
        );
    }

    pub(super) fn clear(&mut self, to: Pointer, cells: u64) {
        if cells > 0 && self.check_bounds(to, cells) {
            self.pay_for(to, cells);
            self.write(to, |object| object.cells.clear(cell_range(to, cells)));
            self.note(|| Change::Wrote(to, cells));
        }
    }

    /// The ranges may overlap. `moved` is for a slice that goes to a new array.
    pub(super) fn copy(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) {
        self.note(|| Change::Copied { to, from, cells, moved });
        if cells == 0 || !self.check_bounds(from, cells) || !self.check_bounds(to, cells) {
            return;
        }
        self.pay_for(from, cells);
        if self.object(to).birth < self.guarded_before {
            self.write(to, |_| {});
        }
        if matches!(self.object(to).cells, Cells::Sparse(_))
            && !matches!(self.object(from).cells, Cells::Sparse(_))
            && cells as usize > self.object(to).cells.len() / PAGES_PER_WRITTEN_PAGE
        {
            self.make_dense(object_of(to));
        }
        let (target, source) = (cell_range(to, cells), cell_range(from, cells));
        match self
            .objects
            .get_disjoint_mut([object_of(to), object_of(from)])
            .map(|[to, from]| (&mut to.cells, &from.cells))
        {
            Ok((Cells::Words(to), Cells::Words(from))) => to[target].copy_from_slice(&from[source]),
            Ok((Cells::Bytes(to), Cells::Bytes(from))) => to[target].copy_from_slice(&from[source]),
            Ok(_) => self.copy_by_pages(to, from, cells),
            Err(_) => match &mut self.objects[object_of(to)].cells {
                Cells::Words(words) => words.copy_within(source, target.start),
                Cells::Bytes(bytes) => bytes.copy_within(source, target.start),
                _ => self.copy_by_pages(to, from, cells),
            },
        }
    }

    fn copy_by_pages(&mut self, to: Pointer, from: Pointer, cells: u64) {
        let mut pieces = cells::pieces(cell_range(from, cells));
        while let Some((page, within)) = if to > from { pieces.next_back() } else { pieces.next() } {
            let (skipped, len) = ((page * PAGE_CELLS + within.start - offset_of(from)) as u64, within.len());
            let is_blank =
                matches!(&self.object(from).cells, Cells::Sparse(sparse) if !sparse.pages.contains_key(&page));
            let piece = (!is_blank).then(|| self.read(from + skipped, len));
            self.unobserved(|heap| match piece {
                Some(piece) => heap.store(to + skipped, &piece),
                None => heap.clear(to + skipped, len as u64),
            });
            // The run is refused once this returns.
            if self.bytes > self.memory_limit {
                return;
            }
        }
    }

    pub(super) fn note(&mut self, change: impl FnOnce() -> Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change());
        }
    }

    pub(super) fn writes(&self) -> u64 {
        self.writes
    }

    pub(super) fn births(&self) -> u64 {
        self.births
    }

    pub(super) fn in_use(&self) -> u64 {
        self.bytes + self.changes.as_ref().map_or(0, |changes| (changes.capacity() * size_of::<Change>()) as u64)
    }

    pub(super) fn untouched(&self) -> u64 {
        self.untouched
    }
}
