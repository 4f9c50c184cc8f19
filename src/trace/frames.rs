//! What the memory view draws.

use super::Residence;
use crate::runtime::Header;

/// The slices and arrays in scope after one statement.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Frame {
    /// The statement's first line.
    pub(crate) statement: String,
    /// The author's words after `// snapshot:`.
    pub(crate) title: Option<String>,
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
