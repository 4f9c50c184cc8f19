//! Where each `make`, literal, conversion and `append` puts its arrays, and why.

use std::rc::Rc;

use super::{Maker, Residence};
use crate::diagnostic::Span;

/// One expression of the author's, or those of its inlined copies that fare alike.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    pub(crate) site: Quote,
    pub(crate) maker: Maker,
    /// The names of its element types, of which generic code can have several.
    pub(crate) elements: Vec<String>,
    /// The calls that it was inlined into. Empty if that makes no difference.
    pub(crate) calls: Vec<Quote>,
    /// Where its arrays were in this run, in the order in which each place first got one.
    pub(crate) residences: Vec<Residence>,
    /// Whether one was then copied from the stack to the heap.
    pub(crate) moves: bool,
    /// From the expression on.
    pub(crate) reasons: Vec<Reason>,
}

/// A piece of the author's code.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Quote {
    pub(crate) span: Span,
    pub(crate) text: String,
    /// Counted from 1 among the lines that the block shows, if it is one of them.
    pub(crate) line: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Reason {
    pub(crate) why: Why,
    /// The whole line.
    pub(crate) at: Option<Quote>,
}

/// The names are those of variables and functions.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Why {
    // The way that a slice takes.
    Assigned(Rc<str>),
    Passed(Rc<str>),
    /// The function gives it back.
    PassedThrough(Rc<str>),
    Captured,
    Returned(Rc<str>),

    // Where it escapes.
    PassedToLibrary(Rc<str>),
    PassedToUnknown,
    Global(Rc<str>),
    Stored,
    InMap,
    Appended,
    Sent,
    Panicked,
    DeferredInLoop,
    OutlivesIteration,
    OutlivesFuncLiteral,
    InLargeValue,
    /// An older compiler does not look at the values of the package's variables.
    Initializer,

    // Why a function that returns it is not inlined.
    OverBudget {
        function: Rc<str>,
        cost: u32,
        budget: u32,
    },
    Noinline(Rc<str>),
    NotInlinable(Rc<str>),
    NotInlinedHere(Rc<str>),

    // The size of a `make`.
    TooLarge {
        bytes: u64,
    },
    VariableSize,
    SmallVariableSize {
        capacity: u64,
    },

    StaysLocal,
    /// The compiler has copied a literal's array from the stack to the heap.
    MovedToHeap,
    /// It would not stay if its function were called.
    Inlined,
    StaticData,
    Borrowed,
    ConversionBuffer,
    Concatenation,

    // The buffer of an `append`.
    Buffer {
        capacity: u64,
    },
    BufferUntilMove {
        capacity: u64,
    },
    NoBuffersYet,
    BuffersOff,
    Spread,
    LargeElement,
    InMemory,
    /// By an append that comes earlier in the code.
    BufferTaken,
    /// By another inlined copy of this append.
    BufferTakenByCopy,

    // Why an array went to the heap although there was room for one on the stack.
    NotEmpty,
    OutgrowsBuffer {
        capacity: u64,
    },
    BufferUsed,
    TooLargeForBuffer {
        capacity: u64,
    },
    TextTooLong,
}

impl Placement {
    pub(crate) fn quotes_mut(&mut self) -> impl Iterator<Item = &mut Quote> {
        let reasons = self.reasons.iter_mut().filter_map(|reason| reason.at.as_mut());
        [&mut self.site].into_iter().chain(&mut self.calls).chain(reasons)
    }
}
