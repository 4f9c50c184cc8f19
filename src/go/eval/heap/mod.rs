//! The objects that pointers lead to, and their collection.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::go::types::Type;
use crate::limits;
use crate::trace::Residence;

/// A tag, an object's number and an offset in cells; or 0 for nil. The tag lets the collector spot pointers.
pub(super) type Pointer = u64;

const TAG: u64 = 0xA5 << 56;
/// Where everything of size zero lives.
pub(super) const ZERO_BASE: Pointer = TAG | 1 << 32;
const FIRST_STATIC: usize = 2;
/// What an object costs besides its cells.
const OVERHEAD: u64 = 96;
const FIRST_COLLECTION: u64 = 8 << 20;

pub(super) fn object_of(pointer: Pointer) -> usize {
    (pointer >> 32) as usize & 0xFF_FFFF
}

pub(super) fn offset_of(pointer: Pointer) -> usize {
    pointer as u32 as usize
}

/// Each key's bytes, with the cells of the key and of the value.
pub(super) type Entries = IndexMap<Vec<u8>, Vec<u64>>;

#[derive(Default, Clone)]
pub(super) enum Cells {
    #[default]
    Free,
    Words(Vec<u64>),
    /// For types made of bytes alone, which would take eight times the room as words.
    Bytes(Vec<u8>),
    Map(Box<Entries>),
}

#[derive(Clone)]
pub(super) struct Object {
    pub(super) cells: Cells,
    /// It is an array of `count` of these.
    pub(super) element: Type,
    pub(super) count: u64,
    pub(super) residence: Residence,
    holds_pointers: bool,
    /// What it is charged.
    bytes: u64,
    /// How many objects were made before it.
    pub(super) birth: u64,
}

/// A change to memory, for the memory view.
pub(super) enum Change {
    Wrote(Pointer, u64),
    Copied { to: Pointer, from: Pointer, cells: u64, moved: bool },
}

pub(super) struct Heap {
    objects: Vec<Object>,
    free: Vec<usize>,
    bytes: u64,
    next_collection: u64,
    births: u64,
    /// A write to an object born before this sets `disturbed`.
    watched_before: u64,
    disturbed: bool,
    /// While writes are to be undone: the births at the start, the older objects that have changed, and `changes`.
    journal: Option<(u64, FxHashMap<usize, Object>, Option<Vec<Change>>)>,
    /// Kept only while memory is observed.
    pub(super) changes: Option<Vec<Change>>,
}

impl Heap {
    pub(super) fn new(observed: bool) -> Self {
        let mut heap = Self {
            objects: Vec::new(),
            free: Vec::new(),
            bytes: 0,
            next_collection: FIRST_COLLECTION,
            births: 0,
            watched_before: 0,
            disturbed: false,
            journal: None,
            changes: observed.then(Vec::new),
        };
        (0..FIRST_STATIC).for_each(|_| _ = heap.add(Cells::Bytes(Vec::new()), Type::BYTE, 0, false));
        heap
    }

    pub(super) fn static_pointer(id: usize) -> Pointer {
        TAG | ((FIRST_STATIC + id) as u64) << 32
    }

    pub(super) fn add(&mut self, cells: Cells, element: Type, count: u64, holds_pointers: bool) -> Pointer {
        let bytes = OVERHEAD
            + match &cells {
                Cells::Words(words) => 8 * words.len() as u64,
                Cells::Bytes(bytes) => bytes.len() as u64,
                _ => 0,
            };
        self.bytes += bytes;
        let object =
            Object { cells, element, count, residence: Residence::Unknown, holds_pointers, bytes, birth: self.births };
        self.births += 1;
        let number = self.free.pop().unwrap_or(self.objects.len());
        if number == self.objects.len() {
            self.objects.push(object)
        } else {
            self.objects[number] = object
        }
        TAG | (number as u64) << 32
    }

    /// Cells that are no Go value, such as those of a function value.
    pub(super) fn add_words(&mut self, words: Vec<u64>) -> Pointer {
        self.add(Cells::Words(words), Type::UINTPTR, 0, true)
    }

    pub(super) fn object(&self, pointer: Pointer) -> &Object {
        &self.objects[object_of(pointer)]
    }

    pub(super) fn object_mut(&mut self, pointer: Pointer) -> &mut Object {
        let object = &mut self.objects[object_of(pointer)];
        self.disturbed |= object.birth < self.watched_before;
        if let Some((_, saved, _)) = self.journal.as_mut().filter(|journal| object.birth < journal.0) {
            saved.entry(object_of(pointer)).or_insert_with(|| object.clone());
        }
        object
    }

    pub(super) fn start_journal(&mut self) {
        self.journal = Some((self.births, FxHashMap::default(), self.changes.take()));
    }

    pub(super) fn undo_journal(&mut self) {
        let (_, saved, changes) = self.journal.take().expect("it was started");
        for (number, object) in saved {
            self.bytes = self.bytes + object.bytes - self.objects[number].bytes;
            self.objects[number] = object;
        }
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
    pub(super) fn start_watching(&mut self) -> u64 {
        std::mem::replace(&mut self.watched_before, self.births)
    }

    /// Tells whether there was such a write.
    pub(super) fn stop_watching(&mut self, outer: u64) -> bool {
        self.watched_before = outer;
        self.disturbed
    }

    /// Charges or refunds an object that changed in size.
    pub(super) fn resize(&mut self, pointer: Pointer, by: i64) {
        let object = &mut self.objects[object_of(pointer)];
        object.bytes = object.bytes.saturating_add_signed(by);
        self.bytes = self.bytes.saturating_add_signed(by);
    }

    pub(super) fn words(&self, pointer: Pointer) -> &[u64] {
        if let Cells::Words(words) = &self.object(pointer).cells { words } else { &[] }
    }

    #[inline]
    pub(super) fn load(&self, from: Pointer, into: &mut [u64]) {
        let at = offset_of(from);
        match (&self.object(from).cells, into) {
            (_, []) => {}
            (Cells::Words(words), [only]) => *only = words[at],
            (Cells::Words(words), into) => into.copy_from_slice(&words[at..at + into.len()]),
            (Cells::Bytes(bytes), into) => {
                into.iter_mut().zip(&bytes[at..]).for_each(|(cell, byte)| *cell = (*byte).into())
            }
            _ => {}
        }
    }

    pub(super) fn read(&self, from: Pointer, cells: usize) -> Vec<u64> {
        let mut value = vec![0; cells];
        self.load(from, &mut value);
        value
    }

    /// The contents of a string or of a slice of bytes.
    pub(super) fn bytes(&self, from: Pointer, len: u64) -> std::borrow::Cow<'_, [u8]> {
        match &self.object(from).cells {
            Cells::Bytes(bytes) if len > 0 => bytes[offset_of(from)..][..len as usize].into(),
            _ => self.read(from, len as usize).into_iter().map(|cell| cell as u8).collect(),
        }
    }

    #[inline]
    pub(super) fn store(&mut self, to: Pointer, value: &[u64]) {
        let at = offset_of(to);
        match (&mut self.object_mut(to).cells, value) {
            (_, []) => return,
            (Cells::Words(words), [only]) => words[at] = *only,
            (Cells::Words(words), _) => words[at..at + value.len()].copy_from_slice(value),
            (Cells::Bytes(bytes), _) => bytes[at..].iter_mut().zip(value).for_each(|(byte, cell)| *byte = *cell as u8),
            _ => {}
        }
        self.note(|| Change::Wrote(to, value.len() as u64));
    }

    pub(super) fn clear(&mut self, to: Pointer, cells: u64) {
        let range = offset_of(to)..offset_of(to) + cells as usize;
        match &mut self.object_mut(to).cells {
            _ if cells == 0 => return,
            Cells::Words(words) => words[range].fill(0),
            Cells::Bytes(bytes) => bytes[range].fill(0),
            _ => {}
        }
        self.note(|| Change::Wrote(to, cells));
    }

    /// The ranges may overlap. `moved` is for a slice that goes to a new array.
    pub(super) fn copy(&mut self, to: Pointer, from: Pointer, cells: u64, moved: bool) {
        self.note(|| Change::Copied { to, from, cells, moved });
        if cells > 0 {
            self.object_mut(to);
        }
        let (target, source) =
            (offset_of(to)..offset_of(to) + cells as usize, offset_of(from)..offset_of(from) + cells as usize);
        match self
            .objects
            .get_disjoint_mut([object_of(to), object_of(from)])
            .map(|[to, from]| (&mut to.cells, &from.cells))
        {
            _ if cells == 0 => {}
            Ok((Cells::Words(to), Cells::Words(from))) => to[target].copy_from_slice(&from[source]),
            Ok((Cells::Bytes(to), Cells::Bytes(from))) => to[target].copy_from_slice(&from[source]),
            Ok((Cells::Words(to), Cells::Bytes(from))) => {
                to[target].iter_mut().zip(&from[source]).for_each(|(to, from)| *to = (*from).into())
            }
            Ok((Cells::Bytes(to), Cells::Words(from))) => {
                to[target].iter_mut().zip(&from[source]).for_each(|(to, from)| *to = *from as u8)
            }
            Ok(_) => {}
            Err(_) => match &mut self.objects[object_of(to)].cells {
                Cells::Words(words) => words.copy_within(source, target.start),
                Cells::Bytes(bytes) => bytes.copy_within(source, target.start),
                _ => {}
            },
        }
    }

    fn note(&mut self, change: impl FnOnce() -> Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change());
        }
    }

    /// For each object, whether `roots` lead to it; and how many cells that took a look at.
    pub(super) fn reachable(&self, roots: impl IntoIterator<Item = u64>) -> (Vec<bool>, u64) {
        let (mut reached, mut waiting, mut work) =
            (vec![false; self.objects.len()], Vec::new(), self.objects.len() as u64);
        let mut visit = |cell: u64, waiting: &mut Vec<usize>| {
            work += 1;
            if cell & 0xFF << 56 == TAG
                && reached.get_mut(object_of(cell)).is_some_and(|seen| !std::mem::replace(seen, true))
            {
                waiting.push(object_of(cell));
            }
        };
        roots.into_iter().for_each(|root| visit(root, &mut waiting));
        while let Some(number) = waiting.pop() {
            match &self.objects[number].cells {
                Cells::Words(words) if self.objects[number].holds_pointers => {
                    words.iter().for_each(|cell| visit(*cell, &mut waiting))
                }
                Cells::Map(entries) => entries.values().flatten().for_each(|cell| visit(*cell, &mut waiting)),
                _ => {}
            }
        }
        (reached, work)
    }

    pub(super) fn births(&self) -> u64 {
        self.births
    }

    pub(super) fn in_use(&self) -> u64 {
        self.bytes
    }

    pub(super) fn is_due(&self) -> bool {
        self.bytes >= self.next_collection
    }

    pub(super) fn sweep(&mut self, reached: &[bool]) {
        for (number, object) in self.objects.iter_mut().enumerate().skip(FIRST_STATIC) {
            if !reached[number] && !matches!(object.cells, Cells::Free) {
                self.bytes -= object.bytes;
                object.cells = Cells::Free;
                self.free.push(number);
            }
        }
        self.next_collection =
            (self.bytes * 2).clamp(FIRST_COLLECTION, limits::MEMORY_BYTES).min(self.bytes + limits::MEMORY_BYTES / 8);
    }
}
