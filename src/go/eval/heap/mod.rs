//! The objects that pointers lead to. It counts the bytes that it moves, so that no caller can forget to pay for them.

mod cells;
mod collection;
mod faults;

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use self::cells::PAGE;
pub(super) use self::cells::{Cells, Table, copy_cells};
pub(super) use self::faults::{ALARM, Fault};
use super::{Value, prices};
pub(super) use crate::go::code::Pointer;
use crate::go::code::{FIRST_STATIC, POINTER_TAG};
use crate::go::types::Type;
use crate::limits;
use crate::trace::{Event, Residence};

/// Where everything of size zero lives.
pub(super) const ZERO_BASE: Pointer = POINTER_TAG | 1 << 32;
/// What an object costs besides its cells.
const OVERHEAD: u64 = 128;
/// A sparse array gets all its cells once one in this many of its pages is written.
const SPARSEST: usize = 64;

pub(super) fn object_of(pointer: Pointer) -> usize {
    (pointer >> 32) as usize & 0xFF_FFFF
}

pub(super) fn offset_of(pointer: Pointer) -> usize {
    pointer as u32 as usize
}

fn span_of(start: Pointer, cells: u64) -> Range<usize> {
    offset_of(start)..offset_of(start) + cells as usize
}

/// Bytes that the caller has to pay for looking at. The test of the prices counts them.
#[inline(always)]
fn hand_out(_bytes: usize) {
    #[cfg(test)]
    crate::go::price_test::LENT.set(crate::go::price_test::LENT.get() + _bytes as u64);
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
    fn charge(&self) -> (u64, u64) {
        match &self.cells {
            Cells::Free => (0, 0),
            Cells::Sparse(sparse) => {
                (OVERHEAD + self.cells.bytes(), sparse.len as u64 * if sparse.bytewise { 1 } else { 8 })
            }
            cells => (OVERHEAD + cells.bytes(), 0),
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
    room: u64,
    /// A write to an object born before this is looked at.
    guarded_before: u64,
    /// A write to an object born before this sets `disturbed`.
    watched_before: u64,
    disturbed: bool,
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
    is_wary: bool,
    fault: Cell<Option<Fault>>,
    /// What real Go has allocated since counting began, while that is known.
    allocations: Cell<Option<u64>>,
}

impl Heap {
    pub(super) fn new(observed: bool, room: u64, is_unsafe: bool) -> Self {
        let mut heap = Self {
            objects: Vec::with_capacity(32),
            free: Vec::new(),
            bytes: 0,
            untouched: 0,
            next_collection: collection::FIRST_COLLECTION,
            next_untouched: limits::MEMORY_BYTES / 8,
            births: 0,
            writes: 0,
            room,
            guarded_before: 0,
            watched_before: 0,
            disturbed: false,
            journal: None,
            changes: observed.then(Vec::new),
            owed: Cell::new(0),
            was_short_of_memory: false,
            is_unsafe,
            is_wary: false,
            fault: Cell::new(None),
            allocations: Cell::new(None),
        };
        let first: [_; FIRST_STATIC] = [Cells::Free, Cells::Bytes(Vec::new())];
        first.into_iter().for_each(|cells| _ = heap.add(cells, Type::BYTE, 0, false, Residence::Unknown));
        heap.guard();
        heap
    }

    fn guard(&mut self) {
        let journalled = self.journal.as_ref().map_or(0, |journal| journal.births);
        self.guarded_before = if self.changes.is_some() || self.is_unsafe || self.is_wary {
            u64::MAX
        } else {
            self.watched_before.max(journalled)
        };
    }

    pub(super) fn be_wary(&mut self, is_wary: bool) {
        self.is_wary = is_wary;
        self.guard();
    }

    pub(super) fn doubt_allocations(&self) {
        self.allocations.set(None);
    }

    pub(super) fn is_counting(&self) -> bool {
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
        let (bytes, untouched) = object.charge();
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
    pub(super) fn holds(&self, cell: u64) -> bool {
        cell & 0xFF << 56 == POINTER_TAG && (1..self.objects.len()).contains(&object_of(cell))
    }

    /// Keeps the count of bytes.
    fn change<T>(&mut self, number: usize, change: impl FnOnce(&mut Object) -> T) -> T {
        let before = self.objects[number].charge();
        let changed = change(&mut self.objects[number]);
        let after = self.objects[number].charge();
        (self.bytes, self.untouched) = (self.bytes + after.0 - before.0, self.untouched + after.1 - before.1);
        self.owe(prices::fresh(after.0.saturating_sub(before.0)));
        changed
    }

    pub(super) fn write<T>(&mut self, pointer: Pointer, write: impl FnOnce(&mut Object) -> T) -> T {
        let (number, object) = (object_of(pointer), &self.objects[object_of(pointer)]);
        // An inquiry can write to a `[]byte(s)` that shares the string's bytes because the program never does.
        if object.is_text && self.is_unsafe || self.journal.is_some() && object.residence == Residence::Borrowed {
            self.fail(Fault::Text);
        }
        self.writes += 1;
        self.disturbed |= object.birth < self.watched_before;
        if let Some(journal) = self
            .journal
            .as_mut()
            .filter(|journal| object.birth < journal.births && !journal.saved.contains_key(&number))
        {
            journal.saved.insert(number, object.clone());
            self.bytes += object.cells.bytes();
            self.owe(prices::fresh(object.cells.bytes()));
        }
        let written = self.change(number, write);
        if matches!(&self.objects[number].cells, Cells::Sparse(sparse) if sparse.pages.len() > 2 + sparse.len / PAGE / SPARSEST)
        {
            self.fill_in(number);
        }
        written
    }

    /// Gives a sparse array all its cells, if there is room.
    fn fill_in(&mut self, number: usize) {
        let needed = self.bytes + self.objects[number].charge().1;
        self.was_short_of_memory |= self.room < needed && needed <= limits::MEMORY_BYTES;
        if let Cells::Sparse(sparse) = &self.objects[number].cells
            && needed <= self.room
        {
            let mut cells = Cells::zeroed(sparse.len, sparse.bytewise);
            sparse
                .pages
                .iter()
                .for_each(|(page, words)| cells.store(page * PAGE, &words[..PAGE.min(sparse.len - page * PAGE)]));
            self.change(number, |object| object.cells = cells);
        }
    }

    pub(super) fn start_journal(&mut self) {
        self.journal = Some(Journal { births: self.births, saved: FxHashMap::default(), changes: self.changes.take() });
        self.guard();
    }

    /// Tells whether any of the writes was to the bytes of a string that a slice shares.
    pub(super) fn undo_journal(&mut self) -> bool {
        let Journal { saved, changes, .. } = self.journal.take().expect("it was started");
        let has_written_text = saved.values().any(|old| old.residence == Residence::Borrowed);
        for (number, old) in saved {
            self.bytes -= old.cells.bytes();
            self.change(number, |object| *object = old);
        }
        self.changes = changes;
        self.guard();
        has_written_text
    }

    /// Those since it was last called, while memory is observed.
    pub(super) fn take_changes(&mut self) -> Vec<Change> {
        self.changes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The memory view does not see what `write` does.
    pub(super) fn unseen(&mut self, write: impl FnOnce(&mut Self)) {
        let changes = self.changes.take();
        write(self);
        self.changes = changes;
    }

    /// A slice now shares the bytes of the string at `text`.
    pub(super) fn lend(&mut self, text: Pointer) {
        let residence = &mut self.objects[object_of(text)].residence;
        if *residence == Residence::Unknown {
            *residence = Residence::Borrowed;
        }
    }

    /// Starts to look out for writes to the objects that exist now. Gives what [`Self::stop_watching`] needs.
    pub(super) fn start_watching(&mut self) -> (u64, bool) {
        let outer = (std::mem::replace(&mut self.watched_before, self.births), std::mem::take(&mut self.disturbed));
        self.guard();
        outer
    }

    /// Tells whether there was such a write.
    pub(super) fn stop_watching(&mut self, (outer, was_disturbed): (u64, bool)) -> bool {
        let disturbed = self.disturbed;
        (self.watched_before, self.disturbed) = (outer, was_disturbed || disturbed);
        self.guard();
        disturbed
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
            if self.reaches(from, into.len() as u64) {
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
    pub(super) fn lying_words(&self, from: Pointer, cells: u64) -> Option<&[u64]> {
        self.words(from).get(span_of(from, cells)).inspect(|words| hand_out(8 * words.len()))
    }

    #[inline(always)]
    pub(super) fn lying_bytes(&self, from: Pointer, len: u64) -> Option<&[u8]> {
        if let Cells::Bytes(bytes) = &self.object(from).cells {
            bytes.get(span_of(from, len)).inspect(|bytes| hand_out(bytes.len()))
        } else {
            None
        }
    }

    /// The contents of a string or of a slice of bytes. The caller pays for looking at them.
    pub(super) fn bytes(&self, from: Pointer, len: u64) -> Cow<'_, [u8]> {
        if let Some(bytes) = self.lying_bytes(from, len) {
            return bytes.into();
        }
        let mut bytes = Vec::with_capacity(len as usize);
        for start in (0..len).step_by(PAGE) {
            bytes.extend(self.read(from + start, PAGE.min((len - start) as usize)).iter().map(|cell| *cell as u8));
        }
        bytes.into()
    }

    #[inline]
    pub(super) fn store(&mut self, to: Pointer, value: &[u64]) {
        self.owe(prices::ACCESS + prices::moved(8 * value.len() as u64));
        if !value.is_empty() && !self.store_plain(to, value) && self.reaches(to, value.len() as u64) {
            self.write(to, |object| object.cells.store(offset_of(to), value));
            self.note(|| Change::Wrote(to, value.len() as u64));
        }
    }

    pub(super) fn store_bytes(&mut self, to: Pointer, text: &[u8]) {
        if text.is_empty() || !self.reaches(to, text.len() as u64) {
            return;
        }
        self.owe(prices::ACCESS + prices::moved(text.len() as u64));
        if let Some(Cells::Bytes(bytes)) = self.unguarded(to) {
            return bytes[span_of(to, text.len() as u64)].copy_from_slice(text);
        }
        self.write(to, |object| {
            for (at, piece) in text.chunks(PAGE).enumerate() {
                let words = Vec::from_iter(piece.iter().map(|byte| u64::from(*byte)));
                object.cells.store(offset_of(to) + at * PAGE, &words);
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
                        cells / PAGE as u64 * prices::PAGE
                            + prices::moved(8 * cells.min((PAGE * sparse.pages.len()) as u64))
                    }
                    _ => prices::moved(8 * cells),
                },
        );
    }

    pub(super) fn clear(&mut self, to: Pointer, cells: u64) {
        if cells > 0 && self.reaches(to, cells) {
            self.pay_for(to, cells);
            self.write(to, |object| object.cells.clear(span_of(to, cells)));
            self.note(|| Change::Wrote(to, cells));
        }
    }

    /// The ranges may overlap. `moved` is for a slice that goes to a new array.
    pub(super) fn copy(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) {
        self.note(|| Change::Copied { to, from, cells, moved });
        if cells == 0 || !self.reaches(from, cells) || !self.reaches(to, cells) {
            return;
        }
        self.pay_for(from, cells);
        if self.object(to).birth < self.guarded_before {
            self.write(to, |_| {});
        }
        if matches!(self.object(to).cells, Cells::Sparse(_))
            && !matches!(self.object(from).cells, Cells::Sparse(_))
            && cells as usize > self.object(to).cells.len() / SPARSEST
        {
            self.fill_in(object_of(to));
        }
        let (target, source) = (span_of(to, cells), span_of(from, cells));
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
        let mut pieces = cells::pieces(span_of(from, cells));
        while let Some((page, within)) = if to > from { pieces.next_back() } else { pieces.next() } {
            let (skipped, len) = ((page * PAGE + within.start - offset_of(from)) as u64, within.len());
            let is_blank =
                matches!(&self.object(from).cells, Cells::Sparse(sparse) if !sparse.pages.contains_key(&page));
            let piece = (!is_blank).then(|| self.read(from + skipped, len));
            self.unseen(|heap| match piece {
                Some(piece) => heap.store(to + skipped, &piece),
                None => heap.clear(to + skipped, len as u64),
            });
            // The run is refused once this returns.
            if self.bytes > self.room {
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
