//! The ways in which a heap object's cells are stored. A Go program can't tell them apart.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use crate::diagnostic::Span;
use crate::go::eval::CELL_BYTES;
use crate::go::eval::ledger::Doubt;
use crate::runtime::MapMemory;

/// How many cells a sparse array allocates at a time.
pub(super) const PAGE_CELLS: usize = 512;
/// About what one page of a sparse array takes: its cells, and its entry in the table of pages.
const PAGE_BYTES: usize = CELL_BYTES as usize * PAGE_CELLS + 32;
/// About what a map's [`Table`] takes before it has any entries.
const EMPTY_TABLE_BYTES: usize = 128;

/// The contents of one heap object.
#[derive(Default, Clone)]
#[repr(u8)]
pub(crate) enum Cells {
    /// There is no object under this number, because it is nil's number or the object was collected.
    #[default]
    Free,
    /// One `u64` for each cell. Most objects are stored like this.
    Words(Vec<u64>),
    /// One byte for each cell. Strings and types made only of bytes and bools use this, to take an eighth of the
    /// memory.
    Bytes(Vec<u8>),
    /// A large array of which little has been written. Real Go takes almost no memory for such an array either, since
    /// the operating system provides pages on first use.
    Sparse(Box<Sparse>),
    Map(Box<Table>),
    /// An array with elements in the random order of a map. Any access is a fault until the array is sorted.
    Shuffled(Box<Shuffled>),
}

/// An array that a range over a map has appended to or filled. See `values/map_order.rs`.
#[derive(Clone)]
pub(crate) struct Shuffled {
    /// The array's real contents, which are put back when it is sorted.
    pub(super) cells: Cells,
    /// The offsets of the cells whose order depends on the map's.
    pub(super) range: Range<usize>,
    /// The `range` statement over the map, which a refusal points at.
    pub(super) span: Span,
}

/// An array that stores only the pages that have been written to. All its other cells are zero.
#[derive(Clone)]
pub(crate) struct Sparse {
    /// The length of the whole array, in cells.
    pub(super) len: usize,
    /// Whether the array is to be stored as [`Cells::Bytes`] if it becomes dense.
    pub(super) bytewise: bool,
    /// The written pages. Page `n` starts at the cell `n * PAGE_CELLS`.
    pub(super) pages: FxHashMap<usize, Box<[u64; PAGE_CELLS]>>,
}

/// The entries of a Go map. They are numbered from 0 without gaps, and `hashes` and `cells` are in that order.
#[derive(Default, Clone)]
pub(crate) struct Table {
    /// Finds the number of an entry from the hash of its key.
    pub(crate) index: HashTable<u32>,
    /// The hash of each entry's key.
    pub(crate) hashes: Vec<u64>,
    /// The cells of the first key, then of its value, then of the second key, and so on.
    pub(crate) cells: Vec<u64>,
    /// The memory that real Go has for the map. It is kept up to date only while the ledger is on.
    pub(crate) memory: MapMemory,
    /// Whether real Go may allocate for an assignment to a key that the map has, so that the ledger must see it.
    pub(crate) counts_updates: bool,
    /// The size that `make` was given, if allocations are counted.
    pub(crate) hint: u64,
    /// What the ledger was doing when the number of entries last came into a range where the hash decides what is allocated.
    pub(crate) doubt: Option<Doubt>,
}

/// Splits a range of cells at the page boundaries. Each item is a page's number and a range within that page.
pub(super) fn split_by_page(range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, Range<usize>)> {
    let within = move |page: usize| {
        range.start.saturating_sub(page * PAGE_CELLS)..(range.end - page * PAGE_CELLS).min(PAGE_CELLS)
    };
    (range.start / PAGE_CELLS..range.end.div_ceil(PAGE_CELLS)).map(move |page| (page, within(page)))
}

impl Table {
    /// Hashes a key of a type whose values are equal exactly when their cells are, such as an integer.
    #[inline(always)]
    pub(crate) fn hash_of(key: &[u64]) -> u64 {
        let mut hasher = FxHasher::default();
        for cell in key {
            hasher.write_u64(*cell);
        }
        hasher.finish()
    }

    /// Looks up a one-cell key that was hashed by [`Self::hash_of`], and returns where its entry starts in `cells`.
    /// `stride` is the number of cells in one entry.
    #[inline(always)]
    pub(crate) fn find_word(&self, key: u64, stride: usize) -> Option<usize> {
        self.index
            .find(Self::hash_of(&[key]), |number| self.cells[*number as usize * stride] == key)
            .map(|number| *number as usize * stride)
    }
}

impl Cells {
    pub(crate) fn zeroed(len: usize, bytewise: bool) -> Self {
        if bytewise { Self::Bytes(vec![0; len]) } else { Self::Words(vec![0; len]) }
    }

    pub(crate) fn sparse(len: usize, bytewise: bool) -> Self {
        Self::Sparse(Box::new(Sparse { len, bytewise, pages: FxHashMap::default() }))
    }

    /// How many cells can be read and written through a pointer. Maps and shuffled arrays have none.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Sparse(sparse) => sparse.len,
            Self::Free | Self::Map(_) | Self::Shuffled(_) => 0,
        }
    }

    /// About how much of the evaluator's memory these cells take.
    pub(super) fn bytes(&self) -> u64 {
        (match self {
            Self::Free => 0,
            Self::Shuffled(shuffled) => return shuffled.cells.bytes(),
            Self::Words(words) => CELL_BYTES as usize * words.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Sparse(sparse) => PAGE_BYTES * sparse.pages.len(),
            Self::Map(table) => {
                let words = table.cells.capacity() + table.hashes.capacity();
                EMPTY_TABLE_BYTES + CELL_BYTES as usize * words + table.index.allocation_size()
            }
        }) as u64
    }

    /// Fills `into` with the cells from the offset `at` on. Returns `None`, and does nothing, unless the cells are in
    /// bounds and stored as words or bytes.
    #[inline(always)]
    pub(super) fn try_load(&self, at: usize, into: &mut [u64]) -> Option<()> {
        match (self, into) {
            (Self::Words(words), [only]) => *only = *words.get(at)?,
            (Self::Bytes(bytes), [only]) => *only = (*bytes.get(at)?).into(),
            (Self::Words(words), into) => copy_cells(into, words.get(at..at + into.len())?),
            (Self::Bytes(bytes), into) => {
                for (byte, cell) in bytes.get(at..at + into.len())?.iter().zip(into) {
                    *cell = (*byte).into();
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Writes `value` at the offset `at`. Returns `None`, and does nothing, unless the cells are in bounds and stored as
    /// words or bytes.
    #[inline(always)]
    pub(super) fn try_store(&mut self, at: usize, value: &[u64]) -> Option<()> {
        match (self, value) {
            (Self::Words(words), [only]) => *words.get_mut(at)? = *only,
            (Self::Bytes(bytes), [only]) => *bytes.get_mut(at)? = *only as u8,
            (Self::Words(words), _) => copy_cells(words.get_mut(at..at + value.len())?, value),
            (Self::Bytes(bytes), _) => {
                for (byte, cell) in bytes.get_mut(at..at + value.len())?.iter_mut().zip(value) {
                    *byte = *cell as u8;
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Copies `count` cells from the offset `from` of `source` to the offset `to`, and returns how many bytes they take.
    /// Returns `None`, and does nothing, unless they are in bounds and both sides are words or both are bytes.
    #[inline(always)]
    pub(super) fn try_copy(&mut self, to: usize, source: &Self, from: usize, count: u64) -> Option<u64> {
        fn copy<T: Copy>(target: &mut [T], to: usize, source: &[T], from: usize, count: usize) -> Option<u64> {
            target.get_mut(to..)?.get_mut(..count)?.copy_from_slice(source.get(from..)?.get(..count)?);
            Some((count * size_of::<T>()) as u64)
        }
        match (self, source) {
            (Self::Words(target), Self::Words(source)) => copy(target, to, source, from, count.try_into().ok()?),
            (Self::Bytes(target), Self::Bytes(source)) => copy(target, to, source, from, count.try_into().ok()?),
            _ => None,
        }
    }

    /// Like [`Self::try_load`], but also reads sparse arrays. The caller must have checked the bounds.
    pub(super) fn load(&self, at: usize, mut into: &mut [u64]) {
        let Self::Sparse(sparse) = self else { return self.try_load(at, into).expect("the cells are there") };
        for (page, within) in split_by_page(at..at + into.len()) {
            let piece = into.split_off_mut(..within.len()).expect("the pieces make up the whole");
            match sparse.pages.get(&page) {
                Some(page) => piece.copy_from_slice(&page[within]),
                None => piece.fill(0),
            }
        }
    }

    /// Like [`Self::try_store`], but also writes sparse arrays. The caller must have checked the bounds.
    pub(super) fn store(&mut self, at: usize, mut value: &[u64]) {
        let Self::Sparse(sparse) = self else { return self.try_store(at, value).expect("the cells are there") };
        for (page, within) in split_by_page(at..at + value.len()) {
            let piece = value.split_off(..within.len()).expect("the pieces make up the whole");
            sparse.pages.entry(page).or_insert_with(|| Box::new([0; PAGE_CELLS]))[within].copy_from_slice(piece);
        }
    }

    pub(super) fn clear(&mut self, range: Range<usize>) {
        match self {
            Self::Words(words) => words[range].fill(0),
            Self::Bytes(bytes) => bytes[range].fill(0),
            Self::Sparse(sparse) => {
                for (page, within) in split_by_page(range) {
                    if let Some(page) = sparse.pages.get_mut(&page) {
                        page[within].fill(0);
                    }
                }
            }
            Self::Free | Self::Map(_) | Self::Shuffled(_) => unreachable!("it has no cells"),
        }
    }

    pub(super) fn hash_into(&self, hasher: &mut impl Hasher) {
        match self {
            Self::Words(words) => words.hash(hasher),
            Self::Bytes(bytes) => bytes.hash(hasher),
            Self::Sparse(sparse) => {
                for page in &sparse.pages {
                    page.hash(hasher);
                }
            }
            Self::Map(table) => table.cells.hash(hasher),
            Self::Shuffled(shuffled) => shuffled.cells.hash_into(hasher),
            Self::Free => {}
        }
    }

    /// Calls `visit` with every cell that could hold a pointer. Cells that are stored as bytes can't.
    pub(super) fn visit_possible_pointers(&self, visit: impl FnMut(&u64)) {
        match self {
            Self::Words(words) => words.iter().for_each(visit),
            Self::Sparse(sparse) => sparse.pages.values().flat_map(|page| &**page).for_each(visit),
            Self::Map(table) => table.cells.iter().for_each(visit),
            Self::Shuffled(shuffled) => shuffled.cells.visit_possible_pointers(visit),
            Self::Free | Self::Bytes(_) => {}
        }
    }
}

/// Copies cells like `copy_from_slice`, but without the cost of calling `memcpy` for a small value.
#[inline(always)]
pub(crate) fn copy_cells(to: &mut [u64], from: &[u64]) {
    match (to, from) {
        ([], _) => {}
        ([a], [x]) => *a = *x,
        ([a, b], [x, y]) => (*a, *b) = (*x, *y),
        ([a, b, c], [x, y, z]) => (*a, *b, *c) = (*x, *y, *z),
        ([a, b, c, d], [w, x, y, z]) => (*a, *b, *c, *d) = (*w, *x, *y, *z),
        // The first four and the last four overlap, and together are all the cells.
        (to, from) if to.len() == from.len() && (5..=8).contains(&to.len()) => {
            let last = to.len() - 4;
            (to[0], to[1], to[2], to[3]) = (from[0], from[1], from[2], from[3]);
            (to[last], to[last + 1], to[last + 2], to[last + 3]) =
                (from[last], from[last + 1], from[last + 2], from[last + 3]);
        }
        (to, from) => copy_many_cells(to, from),
    }
}

/// This is marked as rare so that the code around a [`copy_cells`] saves its registers only when it does get here.
#[cold]
#[inline(never)]
fn copy_many_cells(to: &mut [u64], from: &[u64]) {
    to.copy_from_slice(from);
}
