//! How an object's cells are stored.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use crate::diagnostic::Span;

pub(super) const PAGE_CELLS: usize = 512;

#[derive(Default, Clone)]
#[repr(u8)]
pub(crate) enum Cells {
    #[default]
    Free,
    Words(Vec<u64>),
    /// For types made of bytes alone, which would take eight times the room as words.
    Bytes(Vec<u8>),
    /// A large array that is barely touched, which costs real Go nothing either.
    Sparse(Box<Sparse>),
    Map(Box<Table>),
    /// An array that nothing can read until it is sorted.
    Shuffled(Box<Shuffled>),
}

#[derive(Clone)]
pub(crate) struct Shuffled {
    pub(super) cells: Cells,
    /// Those that are in the order of the range over a map at `span`.
    pub(super) range: Range<usize>,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(crate) struct Sparse {
    pub(super) len: usize,
    pub(super) bytewise: bool,
    /// Those that hold more than zeros, by their numbers.
    pub(super) pages: FxHashMap<usize, Box<[u64; PAGE_CELLS]>>,
}

#[derive(Default, Clone)]
pub(crate) struct Table {
    /// The entries' numbers.
    pub(crate) index: HashTable<u32>,
    pub(crate) hashes: Vec<u64>,
    /// Each entry's key and value.
    pub(crate) cells: Vec<u64>,
}

/// The pieces of a range that lie in one page each: the page's number, and where in the page.
pub(super) fn pieces(range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, Range<usize>)> {
    let within = move |page: usize| {
        range.start.saturating_sub(page * PAGE_CELLS)..(range.end - page * PAGE_CELLS).min(PAGE_CELLS)
    };
    (range.start / PAGE_CELLS..range.end.div_ceil(PAGE_CELLS)).map(move |page| (page, within(page)))
}

impl Table {
    /// Of a key whose cells tell all.
    #[inline(always)]
    pub(crate) fn hash_of(key: &[u64]) -> u64 {
        let mut hasher = FxHasher::default();
        key.iter().for_each(|cell| hasher.write_u64(*cell));
        hasher.finish()
    }

    /// Where the entry with a key of one such cell starts.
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

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Sparse(sparse) => sparse.len,
            Self::Free | Self::Map(_) | Self::Shuffled(_) => 0,
        }
    }

    /// What the evaluator takes for them.
    pub(super) fn bytes(&self) -> u64 {
        (match self {
            Self::Free => 0,
            Self::Shuffled(shuffled) => return shuffled.cells.bytes(),
            Self::Words(words) => 8 * words.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Sparse(sparse) => (8 * PAGE_CELLS + 32) * sparse.pages.len(),
            Self::Map(table) => {
                128 + 8 * (table.cells.capacity() + table.hashes.capacity()) + table.index.allocation_size()
            }
        }) as u64
    }

    /// Tells whether the cells are there, side by side.
    #[inline(always)]
    pub(super) fn load_plain(&self, at: usize, into: &mut [u64]) -> bool {
        match (self, into) {
            (Self::Words(words), [only]) => words.get(at).map(|word| *only = *word),
            (Self::Bytes(bytes), [only]) => bytes.get(at).map(|byte| *only = (*byte).into()),
            (Self::Words(words), into) => words.get(at..at + into.len()).map(|words| copy_cells(into, words)),
            (Self::Bytes(bytes), into) => bytes
                .get(at..at + into.len())
                .map(|bytes| into.iter_mut().zip(bytes).for_each(|(cell, byte)| *cell = (*byte).into())),
            _ => None,
        }
        .is_some()
    }

    #[inline(always)]
    pub(super) fn store_plain(&mut self, at: usize, value: &[u64]) -> bool {
        match (self, value) {
            (Self::Words(words), [only]) => words.get_mut(at).map(|word| *word = *only),
            (Self::Bytes(bytes), [only]) => bytes.get_mut(at).map(|byte| *byte = *only as u8),
            (Self::Words(words), _) => words.get_mut(at..at + value.len()).map(|words| copy_cells(words, value)),
            (Self::Bytes(bytes), _) => bytes
                .get_mut(at..at + value.len())
                .map(|bytes| bytes.iter_mut().zip(value).for_each(|(byte, cell)| *byte = *cell as u8)),
            _ => None,
        }
        .is_some()
    }

    pub(super) fn load(&self, at: usize, mut into: &mut [u64]) {
        let Self::Sparse(sparse) = self else { return assert!(self.load_plain(at, into), "the cells are there") };
        for (page, within) in pieces(at..at + into.len()) {
            let piece = into.split_off_mut(..within.len()).expect("the pieces make up the whole");
            match sparse.pages.get(&page) {
                Some(page) => piece.copy_from_slice(&page[within]),
                None => piece.fill(0),
            }
        }
    }

    pub(super) fn store(&mut self, at: usize, mut value: &[u64]) {
        let Self::Sparse(sparse) = self else { return assert!(self.store_plain(at, value), "the cells are there") };
        for (page, within) in pieces(at..at + value.len()) {
            let piece = value.split_off(..within.len()).expect("the pieces make up the whole");
            sparse.pages.entry(page).or_insert_with(|| Box::new([0; PAGE_CELLS]))[within].copy_from_slice(piece);
        }
    }

    pub(super) fn clear(&mut self, range: Range<usize>) {
        match self {
            Self::Words(words) => words[range].fill(0),
            Self::Bytes(bytes) => bytes[range].fill(0),
            Self::Sparse(sparse) => pieces(range).for_each(|(page, within)| {
                sparse.pages.get_mut(&page).into_iter().for_each(|page| page[within.clone()].fill(0))
            }),
            Self::Free | Self::Map(_) | Self::Shuffled(_) => unreachable!("it has no cells"),
        }
    }

    pub(super) fn add_to(&self, hasher: &mut impl Hasher) {
        match self {
            Self::Words(words) => words.hash(hasher),
            Self::Bytes(bytes) => bytes.hash(hasher),
            Self::Sparse(sparse) => sparse.pages.iter().for_each(|page| page.hash(hasher)),
            Self::Map(table) => table.cells.hash(hasher),
            Self::Shuffled(shuffled) => shuffled.cells.add_to(hasher),
            Self::Free => {}
        }
    }

    /// Those that may be pointers.
    pub(super) fn each_word(&self, visit: impl FnMut(&u64)) {
        match self {
            Self::Words(words) => words.iter().for_each(visit),
            Self::Sparse(sparse) => sparse.pages.values().flat_map(|page| &**page).for_each(visit),
            Self::Map(table) => table.cells.iter().for_each(visit),
            Self::Shuffled(shuffled) => shuffled.cells.each_word(visit),
            Self::Free | Self::Bytes(_) => {}
        }
    }
}

/// A string's or a slice's few cells are not worth a call of `memcpy`.
#[inline(always)]
pub(crate) fn copy_cells(to: &mut [u64], from: &[u64]) {
    match (to, from) {
        ([], _) => {}
        ([a], [x]) => *a = *x,
        ([a, b], [x, y]) => (*a, *b) = (*x, *y),
        ([a, b, c], [x, y, z]) => (*a, *b, *c) = (*x, *y, *z),
        (to, _) => to.copy_from_slice(from),
    }
}
