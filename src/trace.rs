//! What happened to the slices of one run, as plain data. Both kinds of block yield it, and all views read it.

use std::ops::Range;
use std::rc::Rc;

use crate::runtime::{Element, Growth, Header, Storage, Target};

/// One block on one release and architecture and, for a settings block, one element type and storage.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Run {
    pub(crate) target: Target,
    /// A settings block has one. A Go block has one for each name that an append grew.
    pub(crate) slices: Vec<SliceHistory>,
    /// Whether `slices` is the whole truth.
    pub(crate) coverage: Coverage,
    /// Standard output and standard error, in the order written.
    pub(crate) output: String,
    /// The text after `panic: `.
    pub(crate) panic: Option<String>,
    /// The made-up addresses of each object whose address was formatted.
    pub(crate) addresses: Vec<Range<u64>>,
    /// Recorded only for the memory view.
    pub(crate) frames: Vec<Frame>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    Complete,
    /// There were more growths than a run may have rows, so `slices` is empty.
    TooMany,
    /// The growths depend on something that is not modelled, though the output does not, so `slices` is empty.
    Undecided,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SliceHistory {
    /// The variable, in a Go block.
    pub(crate) name: Option<Rc<str>>,
    pub(crate) element: Rc<ElementType>,
    pub(crate) storage: Storage,
    /// What the `make` of a settings block gave.
    pub(crate) made: Option<Header>,
    pub(crate) growths: Vec<Growth>,
    /// For the heap slice of a settings block: its first capacities if it were local, where those differ.
    pub(crate) if_local: Vec<u64>,
    /// In a Go block, each growth's place among those of all slices.
    pub(crate) sequence: Vec<usize>,
    /// The slice after its last append.
    pub(crate) end: Header,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct ElementType {
    pub(crate) name: String,
    pub(crate) growth: Element,
    pub(crate) align: u64,
    /// Its fields in order. What lies between and after them is padding.
    pub(crate) parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Part {
    /// `a.b` for a nested field, and empty if the element is no struct.
    pub(crate) path: String,
    pub(crate) ty: String,
    pub(crate) offset: u64,
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) pointers: bool,
    /// The offsets, within a part of at most 256 bytes, of the words that hold an address.
    pub(crate) pointer_words: Vec<u64>,
}

/// The slices and arrays in scope after one statement.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Frame {
    /// The statement's first line.
    pub(crate) statement: String,
    pub(crate) occasion: Occasion,
    pub(crate) variables: Vec<Reference>,
    /// By their numbers, which count from 0 in order of appearance and hold for the whole run.
    pub(crate) arrays: Vec<Array>,
    pub(crate) copies: Vec<Copied>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Occasion {
    After,
    /// One turn of a loop, in which a slice moved.
    InLoop,
    /// The named function has just been called by the statement.
    Entered(String),
    Inside(String),
    /// The statement made a call that earlier frames have shown.
    Returned,
    /// A `// snapshot`, which shows the work of several statements.
    Snapshot,
}

/// A variable, field or element that refers to an array.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reference {
    pub(crate) name: String,
    /// The function that it belongs to, unless that is `main`.
    pub(crate) owner: Option<String>,
    pub(crate) refers: Refers,
    /// Whether it is new, or differs from the frame before.
    pub(crate) changed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Refers {
    Nil,
    /// A slice that is not nil but has no cells to point to: its capacity or its elements' size is zero.
    Nothing(Header),
    /// A slice of the array with this number, from this index.
    Window(usize, u64, Header),
    /// A pointer to this index of the array with this number.
    Element(usize, u64),
    /// A pointer to the variable of this name.
    Variable(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Array {
    pub(crate) number: usize,
    /// The variable that it is, unless only slices lead to it.
    pub(crate) variable: Option<String>,
    /// How many arrays that are no variable came before it.
    pub(crate) letter: usize,
    pub(crate) element: String,
    pub(crate) len: u64,
    pub(crate) residence: Residence,
    pub(crate) state: ArrayState,
    /// The cells that matter, by rising index.
    pub(crate) cells: Vec<Cell>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Residence {
    /// The compiler's choice, which changes nothing that a program can see.
    Unknown,
    Stack,
    Heap,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ArrayState {
    New,
    Unchanged,
    /// A slice has just moved out of it, but something else still leads to it.
    StillInUse,
    /// Nothing leads to it any more.
    Garbage,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell {
    pub(crate) index: u64,
    pub(crate) text: String,
    pub(crate) change: Change,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    None,
    /// It came along when a slice moved here.
    Carried,
    /// With what the frame before showed there, if that was different.
    Written(Option<String>),
}

/// Elements that went from one array to another.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Copied {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) count: u64,
    /// Whether a slice moved, as opposed to `copy` or an assignment.
    pub(crate) moved: bool,
}
