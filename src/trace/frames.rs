//! The pictures of the `memory` and `steps` views, as data.
//!
//! A [`Frame`] lists the arrays that exist at one moment, and the variables that refer to them. After
//!
//! ```go
//! s := []int{1, 2, 3}
//! t := s[1:]
//! ```
//!
//! the frame has one [`Array`] with three [`Cell`]s, and two [`Reference`]s into it, which start at indexes 0 and 1. A frame
//! also highlights what has just changed, which here is the reference `t`.

use std::ops::Range;

use super::{Quote, Residence, Value};
use crate::runtime::Header;

/// One picture: the slices, strings and arrays that are in scope at one moment, usually just after a statement.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Frame {
    /// The first line of the statement that the frame is about.
    pub(crate) statement: String,
    /// The title that the author gave the frame, after `// snapshot:`.
    pub(crate) title: Option<String>,
    pub(crate) occasion: Occasion,
    /// The names and values of the integer variables that the statement uses as indexes or slice bounds, such as the `i`
    /// in `s[i] = 0`. The values are those from before the statement.
    pub(crate) operands: Vec<(String, String)>,
    pub(crate) variables: Vec<Reference>,
    /// The arrays to draw, sorted by [`Array::number`].
    pub(crate) arrays: Vec<Array>,
    pub(crate) copies: Vec<Copied>,
    pub(crate) events: Vec<Event>,
    /// What the `steps` view shows beside the picture. It is empty in a frame of the `memory` view.
    pub(crate) step: Step,
}

impl Frame {
    /// The same picture with nothing highlighted as new or changed, and without the arrays that have just become unused.
    pub(crate) fn without_highlights(&self) -> Self {
        let mut frame = Self { copies: Vec::new(), events: Vec::new(), operands: Vec::new(), ..self.clone() };
        for reference in &mut frame.variables {
            reference.changed = false;
        }
        let alive = self.arrays.iter().filter(|array| array.state.is_alive());
        frame.arrays = alive.map(Array::without_highlights).collect();
        let Step { globals, calls, .. } = &mut frame.step;
        let locals = calls.iter_mut().flat_map(|call| &mut call.variables);
        for variable in globals.iter_mut().chain(locals) {
            variable.changed = false;
        }
        frame
    }

    /// The same picture, except that it does not say where some arrays live. `is_unknown` picks those by their numbers.
    /// The figures for retained heap memory go too, since they depend on which arrays are on the heap.
    pub(crate) fn without_residences(&self, is_unknown: impl Fn(usize) -> bool) -> Self {
        let has_unknown = self.arrays.iter().any(|array| is_unknown(array.number));
        let mut frame = self.clone();
        for array in &mut frame.arrays {
            if is_unknown(array.number) {
                array.residence = Residence::Unknown;
                array.retained.itself = None;
            }
            if has_unknown {
                array.retained.through_elements = 0;
            }
        }
        frame
    }

    /// Takes out all that would mention the stack or the heap, for a block with `places=false`.
    pub(crate) fn forget_places(&mut self) {
        self.events.retain(|event| !matches!(event, Event::GrownInBuffer | Event::LeftStack));
        for array in &mut self.arrays {
            array.hides_residence = true;
            // Releases that differ only in where an array lives then have equal frames. But the residence of garbage
            // still decides its label, since only the heap has a garbage collector.
            if (array.state, array.residence) != (ArrayState::Garbage, Residence::Heap) {
                array.residence = Residence::Unknown;
            }
        }
    }
}

/// Something that the picture alone does not explain, and that therefore gets a note under the frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// A `copy(dst, src)` copied nothing, or only a part of `src`. The fields are `len(dst)` and `len(src)`.
    ShortCopy(u64, u64),
    /// An append had to move the slice to a new array. The fields are the length that it needed and the old capacity.
    Outgrown(u64, u64),
    /// An append raised the capacity without moving the elements, because their stack buffer still had space.
    GrownInBuffer,
    /// The compiler copied a slice from the stack to the heap.
    LeftStack,
    /// This many arrays from earlier frames are still in use, but are left out because the picture is full.
    LeftOut(usize),
    /// The picture leaves out the variables of this many running calls, except for those that it highlights.
    CallsLeftOut(usize),
}

/// What the `steps` view shows beside a picture: the call stack with its variables, and the new output.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Step {
    /// The package variables.
    pub(crate) globals: Vec<Variable>,
    /// The call stack, with the outermost call first.
    pub(crate) calls: Vec<Call>,
    /// How many calls are left out of a deep stack. They belong between `calls[0]` and `calls[1]`.
    pub(crate) omitted_calls: usize,
    /// What the program has printed since the previous step.
    pub(crate) printed: String,
    /// Whether some statements have run since the previous step without getting steps of their own.
    pub(crate) follows_gap: bool,
}

/// A call that has not returned yet.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Call {
    /// The function's name. Recursive calls are told apart by a number, as in `walk #2`.
    pub(crate) function: String,
    /// Whether this is the body of a range over a function, which the iterator has called. In that case `function` names
    /// the call that contains the loop.
    pub(crate) is_loop_body: bool,
    /// The statement that the call has reached. This is `None` at the start and the end of the implicit `main` of a block
    /// that has only statements.
    pub(crate) at: Option<Quote>,
    pub(crate) variables: Vec<Variable>,
}

/// A variable of any type, as the `steps` view lists it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variable {
    pub(crate) value: Value,
    /// Whether the step's statement has declared or changed the variable.
    pub(crate) changed: bool,
}

/// The moment at which a frame was taken. It decides the frame's title, and which changes the frame highlights.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Occasion {
    /// No statement that the reader sees has run yet. The frame highlights nothing.
    Start,
    /// A statement of `main` has run. The frame highlights all that the statement did.
    After,
    /// A statement of the function of this name has run. The frame highlights all that the statement did.
    Inside(String),
    /// A statement has run in one iteration of a loop. The loop's other iterations may have no frames.
    InLoop,
    /// A statement has run in a deep call of the function of this name. The other statements of deep calls may have no frames.
    InDeepCall(String),
    /// The part of an `if`, a `switch` or a loop that is outside its body has run, such as the `i++` of a `for`.
    Header,
    /// The call of a `defer` statement has run.
    Deferred,
    /// The statement has just called `function`, which has done nothing yet. `takes_slice` tells whether the function
    /// gets a slice as an argument.
    Entered { function: String, takes_slice: bool },
    /// A deferred call of the function of this name has just started.
    EnteredDeferred(String),
    /// An iterator has just called the body of a range over a function.
    EnteredLoopBody,
    /// The statement has panicked.
    Panicked,
    /// The statement has finished, after making calls that have frames of their own. This frame highlights only what has
    /// happened since the last of those frames.
    Returned,
    /// The next frame is from the middle of a loop. This frame highlights what the loop has done up to that point.
    EarlierIterations,
    /// A loop has ended, and only some of its iterations have frames. This frame highlights what has happened since the
    /// last of those.
    LaterIterations,
}

impl Occasion {
    /// Whether the frame shows the start of a call.
    pub(crate) fn is_entry(&self) -> bool {
        matches!(self, Self::Entered { .. } | Self::EnteredDeferred(_) | Self::EnteredLoopBody)
    }
}

/// A slice, string or pointer that a frame draws. It may be a variable, or a field or an element of one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reference {
    /// The Go expression that names it, such as `s`, `p.items` or `rows[1]`.
    pub(crate) name: String,
    pub(crate) scope: Scope,
    /// Whether a variable of the same name in an inner block hides this one.
    pub(crate) is_shadowed: bool,
    /// Whether a variable of another call has the same name. The picture then says whose each is, even for `main`.
    pub(crate) shares_name_with_other_call: bool,
    pub(crate) refers: Refers,
    /// The capacity that the slice would have if its function called `cap` on it, if that differs from its real one.
    pub(crate) cap_if_read: Option<u64>,
    /// Whether the frame's statement has declared or changed this slice, string or pointer.
    pub(crate) changed: bool,
}

impl Reference {
    /// Whether `other`, which is from another frame, has the same name and scope.
    pub(crate) fn is_same_variable(&self, other: &Self) -> bool {
        self.name == other.name && self.scope == other.scope
    }
}

/// What a drawn variable belongs to.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Scope {
    Package,
    Main,
    /// A call of a function other than `main`. The name is written as in [`Call::function`].
    Call(String),
    /// The variable is out of scope, but the closure of this name has captured it.
    Closure(String),
    /// The hidden copy of a slice header that a `range` loop works from.
    Range,
}

/// What a [`Reference`] points at. Each `usize` is an [`Array::number`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Refers {
    /// A nil slice.
    Nil,
    /// A slice that is not nil but has no array, because it was made with no capacity or its elements have size zero.
    SliceWithoutArray(Header),
    /// A slice of a drawn array. The fields are the array's number, the index where the slice starts, and its header.
    Slice(usize, u64, Header),
    /// A string whose bytes are in a drawn array. The fields are the array's number, the index where the string starts,
    /// and its length.
    Substring(usize, u64, u64),
    /// A string that is drawn without an array, because it is empty or because Go may or may not share its bytes with
    /// other strings. The fields are its text and its length.
    Text(String, u64),
    /// A pointer to an element, such as `&s[1]`. The fields are the array's number and the element's index.
    Element(usize, u64),
    /// A pointer to the variable of this name.
    Variable(String),
}

impl Refers {
    /// The number of the array that the reference points into, so that the caller can renumber the arrays.
    pub(crate) fn array_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Slice(array, ..) | Self::Substring(array, ..) | Self::Element(array, _) => Some(array),
            Self::Nil | Self::SliceWithoutArray(_) | Self::Text(..) | Self::Variable(_) => None,
        }
    }

    /// The indexes that a picture must draw for this reference even in a long array. For a slice, these are its first and
    /// last element, its first spare element, and the end of its capacity.
    pub(crate) fn boundaries(&self) -> Vec<u64> {
        match *self {
            Self::Slice(_, start, Header { len, cap }) => {
                vec![start, start + len.max(1) - 1, start + len, start + cap.max(1) - 1]
            }
            Self::Substring(_, start, len) => vec![start, start + len - 1],
            Self::Element(_, index) => vec![index],
            Self::Nil | Self::SliceWithoutArray(_) | Self::Text(..) | Self::Variable(_) => Vec::new(),
        }
    }

    /// The number of the array that the reference points into, and the indexes of that array that are within the
    /// reference's length.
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

/// An array as one frame draws it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Array {
    /// Identifies the array in all frames of the run. Arrays are numbered from 0 in order of appearance.
    pub(crate) number: usize,
    /// The name and scope of the array's variable, if it was declared like `var a [3]int`. This is `None` for an array that
    /// can be reached only through slices.
    pub(crate) variable: Option<(String, Scope)>,
    /// The array's position among those that are not variables: 0 for "array #1", 1 for "array #2", and so on.
    pub(crate) ordinal: usize,
    /// The name of the element type.
    pub(crate) element: String,
    pub(crate) len: u64,
    pub(crate) residence: Residence,
    /// Whether the picture must not name the residence. See [`Frame::forget_places`].
    pub(crate) hides_residence: bool,
    /// Whether the array is the bytes of a string.
    pub(crate) is_text: bool,
    pub(crate) state: ArrayState,
    /// The elements to draw, in order of index. A long array has only some of its elements here.
    pub(crate) cells: Vec<Cell>,
    pub(crate) retained: Retained,
}

impl Array {
    /// The same array, with neither it nor any of its cells highlighted as new or changed.
    pub(crate) fn without_highlights(&self) -> Self {
        let cells = self.cells.iter().map(|cell| Cell { change: Change::None, ..cell.clone() }).collect();
        Self { state: ArrayState::Unchanged, cells, ..self.clone() }
    }
}

/// The heap memory that the slices of an array don't use, but still keep from being garbage collected.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Retained {
    /// Set if the slices use only a small part of the array, as after `s = big[:1]`. The fields are the bytes that are
    /// within some slice's length, and the bytes of the whole array.
    pub(crate) itself: Option<(u64, u64)>,
    /// The heap bytes that can be reached only through elements that are outside every slice's length. After
    /// `ptrs = ptrs[:0]`, these are the objects that the old elements still point to.
    pub(crate) through_elements: u64,
}

/// What has just happened to an array as a whole.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ArrayState {
    New,
    Unchanged,
    /// The array may look abandoned, but something still refers to it. Either a slice has just moved out of it, or none of
    /// the drawn variables refers to it.
    StillInUse,
    /// Nothing refers to the array any more.
    Garbage,
    /// The frame's statement made the array, and kept nothing that refers to it.
    Temporary,
}

impl ArrayState {
    /// Whether anything still refers to the array.
    pub(crate) fn is_alive(self) -> bool {
        !matches!(self, Self::Garbage | Self::Temporary)
    }
}

/// The text for an unwritten byte of an array that real Go does not clear, such as the buffer of a `strings.Builder`.
pub(crate) const UNKNOWN_BYTE: &str = "?";

/// The box that shows one element of an array.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell {
    pub(crate) index: u64,
    /// The element's value as text.
    pub(crate) text: String,
    /// If this cell is the first byte of a UTF-8 sequence of several bytes, the character that they encode.
    pub(crate) character: Option<char>,
    pub(crate) change: Change,
}

impl Cell {
    pub(crate) fn is_written(&self) -> bool {
        matches!(self.change, Change::Written(_))
    }
}

/// What has just happened to a [`Cell`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    None,
    /// The cell was written to. The field is its old text, if that is known and differs from the new text.
    Written(Option<String>),
    /// The cell was not written to, but something that it points to was, so its text has changed. The field is its old text.
    Indirect(String),
}

/// A run of elements that were copied from one array to another, or within one array. A picture shows it as an arrow.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Copied {
    /// The number of the source array, and the index of the first element that was read.
    pub(crate) from: (usize, u64),
    /// The number of the destination array, and the index of the first element that was written.
    pub(crate) to: (usize, u64),
    pub(crate) count: u64,
    /// Whether the elements were copied because their slice moved to a new array, and not by `copy` or an assignment.
    pub(crate) moved: bool,
}
