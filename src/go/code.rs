//! The instructions that the evaluator runs.
//!
//! A value is a row of 64-bit cells, all zero for a zero value: one for a number or pointer, two for a string
//! (bytes, length) or interface (type, box), and three for a slice (array, length, capacity). A frame holds the
//! function value, the results, the parameters and then everything else.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::library::Routine;
use super::stack::Backings;
use super::syntax::BinaryOp;
use super::syntax::ast::Name;
use super::tree::{Moment, VarId};
use super::types::{Int, Type, Types};
use crate::diagnostic::{Error, Span};
use crate::runtime::{Buffer, Element};
use crate::trace::Residence;

/// A cell's place in its frame.
pub(super) type Slot = u32;
pub(super) const NO_SLOT: Slot = Slot::MAX;

/// A function value starts with its code, and whether the cells after that are a bound receiver.
pub(super) const CLOSURE_HEADER: u32 = 2;

/// Where the pointer to a static object comes from: its index in [`Executable::statics`].
pub(super) type StaticId = usize;

#[derive(Default)]
pub(super) struct Executable {
    pub(super) functions: Vec<Code>,
    /// The functions that run, in order.
    pub(super) entries: Vec<usize>,
    pub(super) method_names: IndexSet<Name, FxBuildHasher>,
    /// By the type in an interface, and the index of the name.
    pub(super) methods: FxHashMap<(Type, usize), Method>,
    pub(super) statics: IndexSet<Static, FxBuildHasher>,
    /// The package's variables.
    pub(super) globals: Vec<Watched>,
    /// The places in the source that make arrays, each with its element type.
    pub(super) sites: IndexSet<(Span, Type), FxBuildHasher>,
    /// Whether it adds or subtracts floats anywhere, which arm64 may fuse with a multiplication.
    pub(super) adds_floats: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Method {
    /// It takes the interface's value first.
    pub(super) code: usize,
    /// Whether that value is a pointer to the receiver.
    pub(super) follows_pointer: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Static {
    Variable(VarId, Type),
    Text(std::rc::Rc<[u8]>),
    /// A function value that captures nothing.
    Function(usize),
}

#[derive(Default)]
pub(super) struct Code {
    pub(super) instrs: Vec<Instr>,
    pub(super) spans: Vec<Span>,
    pub(super) result_cells: u32,
    pub(super) param_cells: u32,
    pub(super) frame_cells: u32,
    /// Where a recovered panic resumes.
    pub(super) exit: usize,
    pub(super) routine: Option<(&'static Routine, Vec<Type>)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Number {
    Int(Int),
    Float(u8),
}

/// The first slot of each is where the result goes.
#[derive(Debug, Clone)]
pub(super) enum Instr {
    Const(Slot, u64),
    Static(Slot, StaticId),
    Move(Slot, Slot, u32),
    Zero(Slot, u32),
    /// Through a pointer, at an offset, this many cells.
    Load(Slot, Slot, u32, u32),
    Store {
        pointer: Slot,
        offset: u32,
        from: Slot,
        cells: u32,
    },
    /// Checks that a pointer is not nil, and adds an offset.
    Offset(Slot, Slot, u32),
    /// The address of an element, given the slots of an array's address, its length and the index.
    Element {
        to: Slot,
        array: Slot,
        len: Slot,
        index: Slot,
        stride: u32,
        unsigned: bool,
    },
    Arithmetic(Slot, BinaryOp, Int, Slot, Slot),
    Compare(Slot, BinaryOp, bool, Slot, Slot),
    Jump(usize),
    JumpIf(Slot, bool, usize),
    Call {
        results: Slot,
        callee: Target,
        args: Slot,
        forwards_recover: bool,
    },
    Return,
    Append(Box<Append>),
    /// Everything that is too rare to be worth a place in the inner loop.
    Other(Slot, Box<Other>),
}

#[derive(Debug, Clone)]
pub(super) enum Target {
    Static(usize),
    Value(Slot),
    /// Of the interface in this slot, by its index in [`Executable::method_names`].
    Method(Slot, usize),
}

/// A slice's element type, with its size to Go and to the evaluator.
#[derive(Debug, Clone, Copy)]
pub(super) struct Item {
    pub(super) ty: Type,
    pub(super) growth: Element,
    pub(super) cells: u32,
}

impl Item {
    pub(super) fn of(ty: Type, types: &Types) -> Self {
        Self { ty, growth: types.as_element(ty), cells: types.cells(ty).try_into().unwrap_or(u32::MAX) }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Append {
    pub(super) to: Slot,
    pub(super) slice: Slot,
    pub(super) items: Items,
    pub(super) item: Item,
    pub(super) offered: Option<Offered>,
    /// An index into [`Executable::sites`].
    pub(super) site: usize,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Items {
    /// This many, side by side in the frame.
    Listed(Slot, u32),
    /// Those of a slice or string.
    Spread(Slot),
    /// As many zero values as the slot says.
    Zeros(Slot),
}

/// The stack buffer that an append may use.
#[derive(Debug, Clone, Copy)]
pub(super) struct Offered {
    pub(super) buffer: Buffer,
    /// Whether the slice moves to the heap when it leaves.
    pub(super) leaves: bool,
    /// Holds the buffer's address once it is in use.
    pub(super) slot: Slot,
}

/// A `make`, a literal or a conversion.
#[derive(Debug, Clone)]
pub(super) struct ArraySource {
    pub(super) item: Item,
    pub(super) backings: Backings,
    /// An index into [`Executable::sites`], if the author wrote it.
    pub(super) site: Option<usize>,
}

#[derive(Debug, Clone)]
pub(super) enum Other {
    /// A new variable.
    New(Type, Residence),
    /// Zeroes a variable on the stack for the next turn of a loop.
    Reset {
        pointer: Slot,
        cells: u32,
    },
    /// Panics if the interface in this slot is nil.
    CheckNil(Slot),
    /// Refuses a pointer into a stack buffer.
    CheckOffStack(Slot),
    /// A slice of this many zero values.
    Literal(ArraySource, u64),
    /// Copies a value from one address to another.
    CopyValue {
        to: Slot,
        from: Slot,
        cells: u32,
    },
    Float(BinaryOp, u8, Slot, Slot),
    NegateFloat(Slot),
    CheckShift(Slot),
    Convert(Number, Number, Slot),
    /// Concatenates or compares.
    Strings(BinaryOp, Slot, Slot),
    Equal(Type, Slot, Slot),
    /// Fails with the error unless the value here equals the one in the slot.
    Agree(Type, Slot, Error),
    Extreme(BinaryOp, Type, Slot, Slot),
    Reslice(Reslice),
    Make {
        source: ArraySource,
        len: Slot,
        cap: Slot,
    },
    Copy {
        item: Item,
        to: Slot,
        from: Slot,
    },
    Clear(Item, Slot),
    MoveToHeap {
        item: Item,
        keeps_capacity: bool,
        site: usize,
    },
    /// The address of a slice's array, if it has this many elements.
    ArrayOf(Slot, u64),
    ToString(Type, Slot),
    ToSlice(ArraySource, Slot),
    /// The rune at an offset of a string, and the offset after it.
    Decode(Slot, Slot),
    Box(Type, Slot),
    /// Whether an interface holds a value of the type, or one that implements it.
    Holds(Type, Slot),
    /// From an interface of the first type, a value of the second.
    Assert(Type, Type, Slot),
    /// A function value from code and the cells that it captures or, for a method, is bound to.
    Closure {
        code: usize,
        bound: bool,
        from: Slot,
        cells: u32,
    },
    Map(MapOp, Type, Slot),
    Defer(Slot),
    RunDeferred,
    Panic(Slot),
    Recover,
    Print(Vec<(Type, Slot)>, bool),
    Mark(Mark),
    /// Ends the statement of the inquiry with this number. The code takes the cells from the slot on.
    Answer(usize, Option<(usize, Slot)>),
}

#[derive(Debug, Clone)]
pub(super) struct Reslice {
    /// The array's address, the length and the capacity.
    pub(super) operand: [Slot; 3],
    /// Low, high and max, and whether each is unsigned.
    pub(super) bounds: [(Slot, bool); 3],
    pub(super) stride: u32,
    pub(super) of_slice: bool,
    pub(super) gives_string: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum MapOp {
    New,
    Len,
    Clear,
    /// The value for the key in this slot, and whether there was one.
    Get(Slot),
    Set(Slot, Slot),
    Delete(Slot),
    /// An iterator. The slot is that of a slice which only collects the entries, and is then sorted.
    Iterate(Option<Slot>),
    /// From the iterator in this slot: whether there is more, the key and the value.
    Next(Slot),
}

#[derive(Debug, Clone)]
pub(super) struct Mark {
    pub(super) span: Span,
    pub(super) moment: Moment,
    pub(super) in_loop: bool,
    pub(super) function: Name,
    /// How many inlined calls enclose it.
    pub(super) inlined_depth: usize,
    pub(super) variables: Vec<Watched>,
}

/// A variable that is looked at from outside.
#[derive(Debug, Clone)]
pub(super) struct Watched {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) span: Span,
    pub(super) home: Home,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Home {
    /// In these slots.
    Frame(Slot),
    /// At the address in this slot.
    Boxed(Slot),
    Static(StaticId),
}
