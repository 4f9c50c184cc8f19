//! What the memory view and the stepper draw.

use std::ops::Range;

use super::{Quote, Residence, Value};
use crate::runtime::Header;

/// The slices, strings and arrays in scope after one statement.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Frame {
    /// The statement's first line.
    pub(crate) statement: String,
    /// The author's words after `// snapshot:`.
    pub(crate) title: Option<String>,
    pub(crate) occasion: Occasion,
    /// The integer variables that the statement slices or indexes by, as it found them.
    pub(crate) operands: Vec<(String, String)>,
    pub(crate) variables: Vec<Reference>,
    /// By their numbers, which count from 0 in order of appearance and hold for the whole run.
    pub(crate) arrays: Vec<Array>,
    pub(crate) copies: Vec<Copied>,
    pub(crate) events: Vec<Event>,
    /// Only for the stepper.
    pub(crate) step: Step,
}

/// What a picture alone does not explain.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// A `copy` copied nothing, or not all. These are the lengths of its target and its source.
    ShortCopy(u64, u64),
    /// An append needed this length, and had this capacity.
    Outgrown(u64, u64),
    /// It found the room in the stack buffer that the slice was in.
    GrownInBuffer,
    /// The compiler copied a slice from the stack to the heap.
    LeftStack,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Step {
    /// The package's variables.
    pub(crate) globals: Vec<Value>,
    /// Outermost first.
    pub(crate) calls: Vec<Call>,
    /// Since the step before.
    pub(crate) printed: String,
    /// Whether statements that ran since then have no step.
    pub(crate) follows_gap: bool,
}

/// A call under way.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Call {
    /// In recursion, with a number: `walk #2`.
    pub(crate) function: String,
    /// The statement that it has come to.
    pub(crate) at: Quote,
    pub(crate) values: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Occasion {
    /// Before any statement that the reader sees.
    Start,
    After,
    /// One turn of a loop, in which a slice moved.
    InLoop,
    /// The named function has just been called by the statement.
    Entered(String),
    Inside(String),
    /// The statement made a call that earlier frames have shown.
    Returned,
}

/// A variable, field or element that refers to an array.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reference {
    pub(crate) name: String,
    pub(crate) scope: Scope,
    /// Whether a variable of an inner block has its name.
    pub(crate) is_shadowed: bool,
    /// Whether a variable of another call has.
    pub(crate) has_namesake: bool,
    pub(crate) refers: Refers,
    /// Whether it is new, or differs from the frame before.
    pub(crate) changed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Scope {
    Package,
    Main,
    /// Named as [`Call::function`] is.
    Call(String),
    /// Only the function value of this name still has it.
    Closure(String),
    /// The copy of a header that a loop ranges over.
    Range,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Refers {
    Nil,
    /// A slice that is not nil but has no cells to point to: its capacity or its elements' size is zero.
    Nothing(Header),
    /// A slice of the array with this number, from this index.
    Window(usize, u64, Header),
    /// A string in that array, from this index and of this length.
    Substring(usize, u64, u64),
    /// A string that is empty, or whose bytes Go may or may not share with others: its text and its length.
    Text(String, u64),
    /// A pointer to this index of the array with this number.
    Element(usize, u64),
    /// A pointer to the variable of this name.
    Variable(String),
}

impl Refers {
    /// The array's number, and the indexes within the length.
    pub(crate) fn cells(&self) -> Option<(usize, Range<u64>)> {
        match *self {
            Self::Window(array, start, Header { len, .. }) | Self::Substring(array, start, len) => {
                Some((array, start..start + len))
            }
            Self::Element(array, index) => Some((array, index..index + 1)),
            Self::Nil | Self::Nothing(_) | Self::Text(..) | Self::Variable(_) => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Array {
    pub(crate) number: usize,
    /// The variable that it is, unless only slices lead to it.
    pub(crate) variable: Option<(String, Scope)>,
    /// How many arrays that are no variable came before it.
    pub(crate) letter: usize,
    pub(crate) element: String,
    pub(crate) len: u64,
    pub(crate) residence: Residence,
    /// Whether it is the bytes of a string.
    pub(crate) is_text: bool,
    pub(crate) state: ArrayState,
    /// The cells that matter, by rising index.
    pub(crate) cells: Vec<Cell>,
    pub(crate) kept: Kept,
}

/// What an array keeps from being collected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Kept {
    /// The bytes within some length, and all its bytes, if those are far more.
    pub(crate) itself: Option<(u64, u64)>,
    /// The bytes on the heap that only its elements outside every length lead to.
    pub(crate) through_elements: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ArrayState {
    New,
    Unchanged,
    /// A slice has just moved out of it, but something else still leads to it.
    StillInUse,
    /// Nothing leads to it any more.
    Garbage,
    /// The statement made it, and kept nothing that leads to it.
    Temporary,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell {
    pub(crate) index: u64,
    pub(crate) text: String,
    /// The character of several bytes that starts here.
    pub(crate) character: Option<char>,
    pub(crate) change: Change,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    None,
    /// With what the frame before showed there, if that was different.
    Written(Option<String>),
}

/// Elements that went from one array to another, or to another place in the same.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Copied {
    /// Each is an array's number and an index.
    pub(crate) from: (usize, u64),
    pub(crate) to: (usize, u64),
    pub(crate) count: u64,
    /// Whether a slice moved, as opposed to `copy` or an assignment.
    pub(crate) moved: bool,
}

impl Frame {
    /// The same picture, with nothing marked as new.
    pub(crate) fn at_rest(&self) -> Self {
        let mut frame = Self { copies: Vec::new(), events: Vec::new(), operands: Vec::new(), ..self.clone() };
        frame.variables.iter_mut().for_each(|reference| reference.changed = false);
        frame.arrays.retain(|array| !matches!(array.state, ArrayState::Garbage | ArrayState::Temporary));
        for array in &mut frame.arrays {
            array.state = ArrayState::Unchanged;
            array.cells.iter_mut().for_each(|cell| cell.change = Change::None);
        }
        frame
    }
}
