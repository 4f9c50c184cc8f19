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
    /// This many arrays that were drawn are still in use, but the picture has no room for them.
    LeftOut(usize),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Step {
    /// The package's variables.
    pub(crate) globals: Vec<Variable>,
    /// Outermost first.
    pub(crate) calls: Vec<Call>,
    /// How many calls between the first and the second of those are left out.
    pub(crate) omitted_calls: usize,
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
    /// Whether it is the body of a range over a function, which the iterator has called. It then has the name of the
    /// call that has the loop.
    pub(crate) is_loop_body: bool,
    /// The statement that it has come to. The `main` of a fragment has none at its start and at its end.
    pub(crate) at: Option<Quote>,
    pub(crate) variables: Vec<Variable>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variable {
    pub(crate) value: Value,
    /// Whether the step's statement has declared it or changed it.
    pub(crate) changed: bool,
}

/// When a frame was taken, and so which changes it marks.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Occasion {
    /// Before any statement that the reader sees. It marks nothing.
    Start,
    /// After a statement of `main`. It marks all that the statement did.
    After,
    /// The same, for a statement of the named function.
    Inside(String),
    /// The same, for one iteration of a loop, whose other iterations may have no frames.
    InLoop,
    /// The same, for what an `if`, a `switch` or a loop does outside its body.
    Header,
    /// The same, for the call of a `defer` statement.
    Deferred,
    /// The statement has called the named function, which has done nothing yet.
    Entered { function: String, takes_slice: bool },
    /// The same, for the call of a `defer` statement.
    EnteredDeferred(String),
    /// The same, for the body of a range over a function, which its iterator calls.
    EnteredLoopBody,
    /// The statement has panicked.
    Panicked,
    /// The statement has made calls that earlier frames show. It marks what has happened since the last of those.
    Returned,
    /// The loop has run up to the statement of the next frame. It marks what has happened since the frame before.
    EarlierIterations,
    /// The loop has ended, and earlier frames show some iterations. It marks what has happened since the last of those.
    LaterIterations,
}

impl Occasion {
    pub(crate) fn is_entry(&self) -> bool {
        matches!(self, Self::Entered { .. } | Self::EnteredDeferred(_) | Self::EnteredLoopBody)
    }
}

/// A variable, field or element that refers to an array.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reference {
    pub(crate) name: String,
    pub(crate) scope: Scope,
    /// Whether a variable of an inner block has its name.
    pub(crate) is_shadowed: bool,
    /// Whether a variable of another call has.
    pub(crate) shares_name_with_other_call: bool,
    pub(crate) refers: Refers,
    /// The capacity that the slice would have if its function read it, where that is another.
    pub(crate) cap_if_read: Option<u64>,
    /// Whether the frame's statement has made it or changed it.
    pub(crate) changed: bool,
}

impl Reference {
    pub(crate) fn is_same_variable(&self, other: &Self) -> bool {
        (&self.name, &self.scope) == (&other.name, &other.scope)
    }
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
    /// A slice that is not nil but has no array: it was made with no capacity, or its elements have no size.
    SliceWithoutArray(Header),
    /// A slice of the array with this number, from this index.
    Slice(usize, u64, Header),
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
    /// The number of the array that it leads into.
    pub(crate) fn array_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Slice(array, ..) | Self::Substring(array, ..) | Self::Element(array, _) => Some(array),
            Self::Nil | Self::SliceWithoutArray(_) | Self::Text(..) | Self::Variable(_) => None,
        }
    }

    /// The array's number, and the indexes within the length.
    pub(crate) fn cells(&self) -> Option<(usize, Range<u64>)> {
        match *self {
            Self::Slice(array, start, Header { len, .. }) | Self::Substring(array, start, len) => {
                Some((array, start..start + len))
            }
            Self::Element(array, index) => Some((array, index..index + 1)),
            Self::Nil | Self::SliceWithoutArray(_) | Self::Text(..) | Self::Variable(_) => None,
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
    pub(crate) retained: Retained,
}

impl Array {
    /// The same array, with nothing marked as new.
    pub(crate) fn without_highlights(&self) -> Self {
        let cells = self.cells.iter().map(|cell| Cell { change: Change::None, ..cell.clone() }).collect();
        Self { state: ArrayState::Unchanged, cells, ..self.clone() }
    }
}

/// What an array keeps from being collected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Retained {
    /// The bytes within some length, and all its bytes, if those are far more.
    pub(crate) itself: Option<(u64, u64)>,
    /// The bytes on the heap that only its elements outside every length lead to.
    pub(crate) through_elements: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ArrayState {
    New,
    Unchanged,
    /// A slice has just moved out of it, or no drawn variable leads to it, but something else does.
    StillInUse,
    /// Nothing leads to it any more.
    Garbage,
    /// The statement made it, and kept nothing that leads to it.
    Temporary,
}

impl ArrayState {
    pub(crate) fn is_alive(self) -> bool {
        !matches!(self, Self::Garbage | Self::Temporary)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell {
    pub(crate) index: u64,
    pub(crate) text: String,
    /// The character of several bytes that starts here.
    pub(crate) character: Option<char>,
    pub(crate) change: Change,
}

impl Cell {
    pub(crate) fn is_written(&self) -> bool {
        matches!(self.change, Change::Written(_))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    None,
    /// With what it held before, if that is known and was different.
    Written(Option<String>),
    /// The cell is untouched, but it leads to something that was written. It read like this before.
    Indirect(String),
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
    pub(crate) fn without_highlights(&self) -> Self {
        let mut frame = Self { copies: Vec::new(), events: Vec::new(), operands: Vec::new(), ..self.clone() };
        for reference in &mut frame.variables {
            reference.changed = false;
        }
        frame.arrays =
            self.arrays.iter().filter(|array| array.state.is_alive()).map(Array::without_highlights).collect();
        let Step { globals, calls, .. } = &mut frame.step;
        for variable in globals.iter_mut().chain(calls.iter_mut().flat_map(|call| &mut call.variables)) {
            variable.changed = false;
        }
        frame
    }

    /// The same picture, without the places of the arrays that `is_unknown` names by their numbers.
    pub(crate) fn without_residences(&self, is_unknown: impl Fn(usize) -> bool) -> Self {
        let mut frame = self.clone();
        for array in frame.arrays.iter_mut().filter(|array| is_unknown(array.number)) {
            (array.residence, array.retained.itself) = (Residence::Unknown, None);
        }
        if self.arrays.iter().any(|array| is_unknown(array.number)) {
            frame.arrays.iter_mut().for_each(|array| array.retained.through_elements = 0);
        }
        frame
    }
}
