//! The objects that pointers lead to.
//!
//! This is the evaluator's heap, and not Go's. Every array behind a slice or a string is an object here, and so is
//! every variable whose address is needed, even if Go would keep it on the stack. Where Go has it is only a label, the
//! object's [`Residence`].
//!
//! # Pointers
//!
//! An object is a row of cells (see [`values`](super::values)) and has a number. A pointer is one cell:
//!
//! ```text
//! | tag 0xA5: 8 bits | the object's number: 24 bits | an offset in cells: 32 bits |
//! ```
//!
//! Adding `n` to a pointer therefore moves it by `n` cells. Nil is 0. Object 0 is never used, and object 1 is
//! [`ZERO_BASE`]. The package variables and string constants follow, and then whatever the program allocates.
//!
//! ```go
//! s := make([]string, 3) // a new object of 3 × 2 cells, say number 7, so s points to 0xA5_000007_00000000
//! p := &s[2]             // the same object at offset 4, so p is 0xA5_000007_00000004
//! ```
//!
//! # Invariants
//!
//! - Objects never move. The number of a collected object is used again, so [`Object::birth`] tells the two apart.
//! - A load or store never reaches into another object. An attempt is a [`Fault`], which ends the run.
//! - The heap adds up the price of its own work, and the next `Context::spend` pays it, so no caller can forget to. The
//!   few methods that leave the payment to their caller say so.
//! - `Heap::bytes` is kept equal to the memory that the objects take, so whatever can change an object's size goes
//!   through `Heap::resize_object`.
//!
//! | Module | Job |
//! |---|---|
//! | [`cells`] | How one object's cells are stored |
//! | [`access`] | Loading, storing and copying cells |
//! | [`barrier`] | The write barrier, through which writes are undone, detected, or reported to the memory view |
//! | [`faults`] | Accesses whose result in real Go is not known |
//! | [`collection`] | The garbage collector |

mod access;
mod barrier;
mod cells;
mod collection;
mod faults;

use std::cell::Cell;

pub(super) use self::barrier::Change;
use self::barrier::Journal;
pub(super) use self::cells::{Cells, Table, copy_cells};
pub(super) use self::faults::{Fault, STEPS_TO_FORCE_CHECK};
use super::{CELL_BYTES, prices};
pub(super) use crate::go::code::Pointer;
use crate::go::code::{FIRST_STATIC, POINTER_TAG};
use crate::go::types::Type;
use crate::limits;
use crate::trace::Residence;

/// The address of every allocation of size zero, like `zerobase` in Go's `runtime/malloc.go`. It is object 1.
pub(super) const ZERO_BASE: Pointer = POINTER_TAG | 1 << OFFSET_BITS;
/// The low bits of a pointer, which hold its offset.
pub(super) const OFFSET_BITS: u32 = 32;
/// The bits of a pointer that hold its tag.
const TAG_MASK: u64 = 0xFF << 56;
/// The bits that hold the object's number, once the offset has been shifted out.
const NUMBER_MASK: usize = 0xFF_FFFF;
/// About how much of the evaluator's memory an object takes besides its cells.
const OBJECT_OVERHEAD_BYTES: u64 = 128;
/// A sparse array becomes dense once about one in this many of its pages has been written.
const PAGES_PER_WRITTEN_PAGE: usize = 64;

/// The number of the object that a pointer points into. It is 0 for nil.
#[inline(always)]
pub(super) fn object_of(pointer: Pointer) -> usize {
    (pointer >> OFFSET_BITS) as usize & NUMBER_MASK
}

/// How many cells into its object a pointer points.
#[inline(always)]
pub(super) fn offset_of(pointer: Pointer) -> usize {
    pointer as u32 as usize
}

#[inline(always)]
fn has_pointer_tag(cell: u64) -> bool {
    cell & TAG_MASK == POINTER_TAG
}

/// An array, a variable, a map, a channel or a function value.
#[derive(Clone)]
pub(super) struct Object {
    pub(super) cells: Cells,
    /// The object is an array of `count` values of this type. For a map, this is the map's own type.
    pub(super) element: Type,
    /// The number of elements. For a map, it is the number of insertions so far, by which a range notices new entries.
    pub(super) count: u64,
    /// Where real Go would have this object, such as on the stack or on the heap.
    pub(super) residence: Residence,
    /// Whether the collector has to look for pointers in the cells.
    pub(super) holds_pointers: bool,
    /// Whether the object is the bytes of a string, which real Go may share with an equal string or make read-only.
    pub(super) is_text: bool,
    /// Whether the object is the bytes of a string that real Go has in a buffer on the stack.
    pub(super) is_buffered_text: bool,
    pub(super) role: Role,
    /// How many objects were allocated before this one. Unlike the object's number, this is never used again.
    pub(super) birth: u64,
}

/// What an object is used for, where the views or the faults need to know.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The array of a slice or a string, or cells that are no Go value.
    Array,
    /// One variable. The evaluator stores it as it would an array of one element.
    Variable,
    /// The 32-byte buffer on the stack that the compiler gives to some appends from Go 1.25 on.
    AppendBuffer,
    /// An array that real Go does not clear, so that its unwritten bytes are whatever was there before.
    Uncleared,
    /// An array that [`Heap::revoke_garbage`] has emptied.
    Garbage,
}

/// The memory that an object counts for.
#[derive(Clone, Copy)]
struct Footprint {
    /// The bytes that the object takes now.
    bytes: u64,
    /// For a sparse array, the bytes that it would take if it were dense. For any other object, 0.
    sparse_bytes: u64,
}

impl Object {
    fn footprint(&self) -> Footprint {
        match &self.cells {
            Cells::Free => Footprint { bytes: 0, sparse_bytes: 0 },
            Cells::Sparse(sparse) => Footprint {
                bytes: OBJECT_OVERHEAD_BYTES + self.cells.bytes(),
                sparse_bytes: sparse.len as u64 * if sparse.bytewise { 1 } else { CELL_BYTES },
            },
            cells => Footprint { bytes: OBJECT_OVERHEAD_BYTES + cells.bytes(), sparse_bytes: 0 },
        }
    }
}

pub(super) struct Heap {
    /// All objects, indexed by their numbers.
    objects: Vec<Object>,
    /// The numbers of collected objects, which new objects take first.
    free: Vec<usize>,
    /// How many objects have been allocated so far.
    births: u64,

    // The accounting of memory.
    /// The memory that the objects take, with the copies in the journal.
    bytes: u64,
    /// The memory that the sparse arrays would take if they were dense.
    sparse_bytes: u64,
    /// A collection is due when `bytes` reaches this.
    next_collection: u64,
    /// A collection is also due when `sparse_bytes` reaches this.
    next_sparse_collection: u64,
    /// A sparse array stays sparse if making it dense would take `bytes` past this.
    memory_limit: u64,
    /// Whether an array had to stay sparse only because this run has less than the whole memory limit.
    pub(super) was_short_of_memory: bool,

    // The write barrier.
    /// Writes to objects with a `birth` below this must go through [`Self::write`]. It is 0 while the barrier is off.
    guarded_before: u64,
    /// A write to an object with a `birth` below this sets `saw_watched_write`.
    watched_before: u64,
    saw_watched_write: bool,
    /// Whether a range over a map has asked that every write take the slow path, where its checks are.
    guards_all_writes: bool,
    /// Present while an inquiry runs.
    journal: Option<Journal>,
    /// The changes that the memory view has not yet taken. It is `None` if no view observes memory.
    changes: Option<Vec<Change>>,
    /// How many writes have gone through [`Self::write`]. While a view observes memory, all writes do.
    writes: u64,

    /// The price of the work that the heap has done since the last payment, in steps.
    owed: Cell<u64>,
    /// Whether the program converts an `unsafe.Pointer`, so that a pointer may be hidden in a value of any type.
    is_unsafe: bool,
    /// The first fault since the last check.
    fault: Cell<Option<Fault>>,
}

impl Heap {
    pub(super) fn new(observed: bool, memory_limit: u64, is_unsafe: bool) -> Self {
        let mut heap = Self {
            objects: Vec::with_capacity(32),
            free: Vec::new(),
            bytes: 0,
            sparse_bytes: 0,
            next_collection: collection::SMALLEST_COLLECTED_HEAP,
            next_sparse_collection: collection::MOST_BYTES_BETWEEN_COLLECTIONS,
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
        };
        // The first two numbers are taken by nil and by `ZERO_BASE`.
        let reserved: [_; FIRST_STATIC] = [Cells::Free, Cells::Bytes(Vec::new())];
        for cells in reserved {
            heap.add(cells, Type::BYTE, 0, false, Residence::Unknown);
        }
        heap.update_write_barrier();
        heap
    }

    /// Sets [`Object::is_text`] for the object that `bytes` points into.
    pub(super) fn mark_text(&mut self, bytes: Pointer, is_text: bool) {
        self.objects[object_of(bytes)].is_text = is_text;
    }

    /// Sets [`Object::is_buffered_text`] for the object that `bytes` points into.
    pub(super) fn mark_buffered_text(&mut self, bytes: Pointer) {
        self.objects[object_of(bytes)].is_buffered_text = true;
    }

    pub(super) fn set_role(&mut self, object: Pointer, role: Role) {
        self.objects[object_of(object)].role = role;
    }

    /// Adds to the steps that the next `Context::spend` pays for the heap's work.
    fn owe(&self, steps: u64) {
        self.owed.set(self.owed.get() + steps);
    }

    pub(super) fn take_owed(&self) -> u64 {
        self.owed.take()
    }

    /// Allocates an object with these cells, and returns a pointer to its start. The caller checks the memory limit.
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
            is_buffered_text: false,
            role: Role::Array,
            birth: self.births,
        };
        let Footprint { bytes, sparse_bytes } = object.footprint();
        self.bytes += bytes;
        self.sparse_bytes += sparse_bytes;
        self.births += 1;
        self.owe(prices::OBJECT + prices::fresh(bytes));
        let number = self.free.pop().unwrap_or(self.objects.len());
        match self.objects.get_mut(number) {
            Some(free) => *free = object,
            None => self.objects.push(object),
        }
        POINTER_TAG | (number as u64) << OFFSET_BITS
    }

    /// Allocates an object whose layout is the evaluator's own, such as a function value, a channel or a map iterator.
    pub(super) fn add_words(&mut self, words: Vec<u64>) -> Pointer {
        self.add(Cells::Words(words), Type::UINTPTR, 0, true, Residence::Unknown)
    }

    #[inline(always)]
    pub(super) fn object(&self, pointer: Pointer) -> &Object {
        &self.objects[object_of(pointer)]
    }

    /// Whether the cell is a pointer to an object.
    pub(super) fn is_pointer(&self, cell: u64) -> bool {
        has_pointer_tag(cell) && (1..self.objects.len()).contains(&object_of(cell))
    }

    /// Applies `change` to an object, and updates the heap's totals of memory for any change in the object's size.
    fn resize_object<T>(&mut self, number: usize, change: impl FnOnce(&mut Object) -> T) -> T {
        let before = self.objects[number].footprint();
        let changed = change(&mut self.objects[number]);
        let after = self.objects[number].footprint();
        self.bytes = self.bytes + after.bytes - before.bytes;
        self.sparse_bytes = self.sparse_bytes + after.sparse_bytes - before.sparse_bytes;
        self.owe(prices::fresh(after.bytes.saturating_sub(before.bytes)));
        changed
    }

    /// Stores a sparse array as plain words or bytes, which are faster to access, if the memory limit allows that.
    fn make_dense(&mut self, number: usize) {
        let needed = self.bytes + self.objects[number].footprint().sparse_bytes;
        self.was_short_of_memory |= self.memory_limit < needed && needed <= limits::MEMORY_BYTES;
        if let Cells::Sparse(sparse) = &self.objects[number].cells
            && needed <= self.memory_limit
        {
            let mut cells = Cells::zeroed(sparse.len, sparse.bytewise);
            for (page, words) in &sparse.pages {
                let start = page * cells::PAGE_CELLS;
                cells.store(start, &words[..cells::PAGE_CELLS.min(sparse.len - start)]);
            }
            self.resize_object(number, |object| object.cells = cells);
        }
    }

    /// Notes that a `[]byte(s)` conversion shares the bytes of the string at `text`, and has not copied them.
    pub(super) fn mark_borrowed(&mut self, text: Pointer) {
        let residence = &mut self.objects[object_of(text)].residence;
        if *residence == Residence::Unknown {
            *residence = Residence::Borrowed;
        }
    }

    /// How many objects have been allocated so far, which is the `birth` that the next object gets.
    #[inline(always)]
    pub(super) fn births(&self) -> u64 {
        self.births
    }

    /// The memory that counts toward the limit: the objects, and the changes that wait for the memory view.
    pub(super) fn in_use(&self) -> u64 {
        self.bytes + self.changes.as_ref().map_or(0, |changes| (changes.capacity() * size_of::<Change>()) as u64)
    }

    /// The memory that all sparse arrays would take if they were dense.
    pub(super) fn sparse_bytes(&self) -> u64 {
        self.sparse_bytes
    }
}
