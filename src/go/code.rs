//! The instructions that the evaluator runs.
//!
//! A value is a row of 64-bit cells, all zero for a zero value: one for a number or pointer, two for a string
//! (bytes, length) or interface (type, value), and three for a slice (array, length, capacity). A frame holds the
//! function value, the results, the parameters and then everything else. It starts where its caller has laid those out.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::library::Routine;
use super::middle_end::Backings;
use super::syntax::BinaryOp;
use super::syntax::ast::Name;
use super::tree::{Effects, ExprId, Moment, VarId};
use super::types::{Int, Shape, Type, Types};
use crate::diagnostic::{Error, Span};
use crate::runtime::{Buffer, Element};
use crate::trace::{Maker, Residence};

/// A cell's place in its frame.
pub(super) type Slot = u32;

/// A function value starts with its code, and whether the cells after that are a bound receiver.
pub(super) const CLOSURE_HEADER: u32 = 2;

/// Where the pointer to a static object comes from: its index in [`Executable::statics`].
pub(super) type StaticId = usize;

/// A tag, an object's number and an offset in cells; or 0 for nil. The tag lets the collector spot pointers.
pub(super) type Pointer = u64;
pub(super) const POINTER_TAG: u64 = 0xA5 << 56;
/// Object 0 is nil, and object 1 is where everything of size zero lives.
pub(super) const FIRST_STATIC: usize = 2;

pub(super) fn static_pointer(id: StaticId) -> Pointer {
    POINTER_TAG | ((FIRST_STATIC + id) as u64) << 32
}

/// The first cell of an interface that holds a `ty`. The second is the value if that takes one cell, or else its address.
pub(super) fn type_cell(ty: Type) -> u64 {
    u64::from(ty.0) + 1
}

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
    /// The operands that may be read before or after a call, so that it is not known when they panic.
    pub(super) read_twice: FxHashSet<Span>,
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
    pub(super) spans: Vec<Option<Span>>,
    pub(super) result_cells: u32,
    pub(super) param_cells: u32,
    pub(super) frame_cells: u32,
    /// What the cells after the parameters start as: constants, and zeros.
    pub(super) preset: Vec<u64>,
    /// Where a recovered panic resumes.
    pub(super) exit: usize,
    pub(super) native: Option<NativeCode>,
    /// Whether it is a function of the library, and no literal.
    pub(super) is_library: bool,
    /// If its calls have the same result in any order.
    pub(super) effects: Option<Effects>,
    /// If memory is watched, the variables that a literal captures. Their homes are in its function value.
    pub(super) captures: Vec<Watched>,
    /// If memory is watched, when each variable that can hold a pointer is live.
    pub(super) live_ranges: Vec<LiveRange>,
    /// The slots from this one on hold the operands of the statements under way, and no variables.
    pub(super) first_operand: Slot,
    pub(super) defers: bool,
}

/// The instructions from a variable's first mention to its last. Outside them, nothing reads it again.
pub(super) struct LiveRange {
    pub(super) instrs: Range<usize>,
    pub(super) slots: Range<Slot>,
}

/// A library function that is written in Rust.
pub(super) struct NativeCode {
    pub(super) routine: &'static Routine,
    /// Each with where it starts among the parameters' cells.
    pub(super) params: Vec<(Type, usize)>,
}

/// An element of an array or a part of one, by the slots of the array's address, its length and the index.
#[derive(Debug, Clone, Copy)]
pub(super) struct Indexed {
    pub(super) array: Slot,
    pub(super) len: Slot,
    pub(super) index: Slot,
    pub(super) stride: u32,
    pub(super) offset: u32,
}

/// The place of an instruction in its function.
pub(super) type Pc = u32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Number {
    Int(Int),
    Float(u8),
}

/// The first slot of each is where the result goes. The flag of an element says that its index is unsigned.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(strum::IntoStaticStr, strum::VariantNames))]
#[repr(u8)]
pub(super) enum Instr {
    Const(Slot, u64),
    Move(Slot, Slot),
    MoveCells(Slot, Slot, u32),
    Zero(Slot, u32),
    /// Through a pointer, at an offset, this many cells.
    Load(Slot, Slot, u32, u32),
    Store {
        pointer: Slot,
        offset: u32,
        from: Slot,
        cells: u32,
    },
    LoadElement(bool, Slot, Indexed, u32),
    StoreElement {
        unsigned: bool,
        element: Indexed,
        from: Slot,
        cells: u32,
    },
    /// The same for a slice whose elements take one cell, with an index that is signed.
    LoadSliceCell {
        to: Slot,
        slice: Slot,
        index: Slot,
    },
    StoreSliceCell {
        slice: Slot,
        index: Slot,
        from: Slot,
    },
    /// Checks that a pointer is not nil, and adds an offset.
    Offset(Slot, Slot, u32),
    Element(Slot, Indexed, bool),
    Arithmetic(Slot, BinaryOp, Int, Slot, Slot),
    /// The commonest arithmetic, on an `int64`.
    Add(Slot, Slot, Slot),
    Subtract(Slot, Slot, Slot),
    Multiply(Slot, Slot, Slot),
    Remainder(Slot, Slot, Slot),
    Float(Slot, BinaryOp, u8, Slot, Slot),
    Wrap(Slot, Int, Slot),
    Compare(Slot, BinaryOp, bool, Slot, Slot),
    Jump(Pc),
    JumpIf(Slot, bool, Pc),
    /// Jumps if a signed comparison comes out as the flag says.
    JumpIfLess(Slot, Slot, bool, Pc),
    JumpIfEqual(Slot, Slot, bool, Pc),
    /// An `Add` to the counter, and the `JumpIfLess` of the counter that follows it.
    AddAndLoop {
        counter: Slot,
        by: Slot,
        limit: Slot,
        target: Pc,
    },
    CheckShift(Slot),
    /// Panics unless the interface, of the first type, holds the second.
    CheckType(Slot, Type, Type),
    /// The callee's frame starts at `at`.
    Call {
        callee: CallTarget,
        at: Slot,
        forwards_recover: bool,
    },
    Return,
    Append(Box<Append>),
    Reslice(Slot, Box<Reslice>),
    /// The value for a key, and whether there was one.
    MapGet {
        to: Slot,
        map: Slot,
        key: Slot,
        ty: Box<MapType>,
    },
    MapSet {
        map: Slot,
        key: Slot,
        from: Slot,
        ty: Box<MapType>,
    },
    /// Calls what the function has deferred, one call each time that it runs.
    RunDeferred,
    /// Follows `Return` in a function that defers. A call that a panic has made returns to it.
    Unwind,
    /// Starts a library function. One that calls the program goes on at the `Resume` after it.
    Native,
    Resume,
    /// The code of the frame below all others.
    Halt,
    /// Everything that is too rare or too slow to be worth a place in the inner loop.
    Other(Slot, Box<Other>),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum CallTarget {
    Static(u32),
    Value(Slot),
    /// Of the interface in this slot, by its index in [`Executable::method_names`].
    Method(Slot, u32),
}

/// A slice's element type, with its size to Go and to the evaluator.
#[derive(Debug, Clone, Copy)]
pub(super) struct ElementType {
    pub(super) ty: Type,
    pub(super) layout: Element,
    pub(super) cells: u32,
}

impl ElementType {
    pub(super) const BYTE: Self = Self { ty: Type::BYTE, layout: Element { size: 1, pointers: false }, cells: 1 };

    pub(super) fn of(ty: Type, types: &Types) -> Self {
        Self { ty, layout: types.as_element(ty), cells: types.cells(ty).try_into().unwrap_or(u32::MAX) }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Append {
    pub(super) id: ExprId,
    pub(super) to: Slot,
    pub(super) slice: Slot,
    pub(super) appended: Appended,
    pub(super) elem: ElementType,
    pub(super) offered: Option<OfferedBuffer>,
    pub(super) escapes: bool,
    pub(super) maker: Maker,
    /// An index into [`Executable::sites`], unless it is in the library.
    pub(super) site: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Appended {
    /// This many, side by side in the frame.
    Listed(Slot, u32),
    /// Those of a slice or string.
    Spread(Slot),
    /// As many zero values as the slot says.
    Zeros(Slot),
}

/// The stack buffer that an append may use.
#[derive(Debug, Clone, Copy)]
pub(super) struct OfferedBuffer {
    pub(super) buffer: Buffer,
    /// Whether the slice moves to the heap when it leaves.
    pub(super) leaves: bool,
    /// Holds the buffer's address once it is in use.
    pub(super) slot: Slot,
}

/// A `make`, a literal or a conversion.
#[derive(Debug, Clone)]
pub(super) struct ArraySource {
    pub(super) id: ExprId,
    pub(super) elem: ElementType,
    pub(super) backings: Backings,
    pub(super) is_written: bool,
    /// An index into [`Executable::sites`], if the author wrote it or the call that brought it.
    pub(super) site: Option<usize>,
}

#[derive(Debug, Clone)]
#[cfg_attr(test, derive(strum::IntoStaticStr, strum::VariantNames))]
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
    SliceLiteral(ArraySource, u64),
    /// Copies a value from one address to another.
    CopyValue {
        to: Slot,
        from: Slot,
        cells: u32,
    },
    /// Refuses a product of floats that arm64 would round otherwise if it fused it with an addition.
    CheckUnfused(u8, Slot, Slot),
    Convert(Number, Number, Slot),
    /// Concatenates or compares.
    Strings(BinaryOp, Slot, Slot),
    Equal(Type, Slot, Slot),
    /// Fails with the error unless the value here equals the one in the slot.
    CheckSameValue(Type, Slot, Error),
    MinMax(BinaryOp, Type, Slot, Slot),
    Make {
        source: ArraySource,
        len: Slot,
        cap: Slot,
    },
    Copy {
        elem: ElementType,
        to: Slot,
        from: Slot,
        /// Whether the author wrote it, and not the library.
        is_written: bool,
    },
    Clear(ElementType, Slot),
    MoveToHeap {
        elem: ElementType,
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
    /// Whether an interface holds a value that implements the type.
    Implements(Type, Slot),
    /// A function value from code and the cells that it captures or, for a method, is bound to.
    Closure {
        code: usize,
        bound: bool,
        from: Slot,
        cells: u32,
        residence: Residence,
    },
    Map(MapOp, MapType, Slot),
    Channel(ChannelOp, ElementType, Slot),
    /// The number of a case that is ready, or one past the last if there is a default. A case that sends has its value.
    Select {
        cases: Vec<(Slot, ElementType, Option<Slot>)>,
        has_default: bool,
    },
    Address(AddressOp, Slot),
    /// Refuses the slice in this slot if its capacity is not known.
    CheckCapacity(Slot),
    /// What follows may allocate in ways that are not modelled.
    StopCountingAllocations,
    RangeFault(Slot),
    /// Gives the number of the newest frame.
    FrameNumber,
    /// Defers a call until the end of that frame, or of the newest.
    Defer {
        function: Slot,
        frame: Option<Slot>,
    },
    Panic(Slot),
    Recover,
    Print(Vec<(Type, Slot)>, bool),
    Mark(Mark),
    /// A call of one of the author's functions returns. It was inlined this many calls deep into the running code.
    Returns(usize),
    /// Comes before an append of this many elements to a slice that has a [`Watched::cap_if_read`].
    GrowAsIfRead {
        elem: ElementType,
        slice: Slot,
        appended: Appended,
    },
    /// Ends the statement of the inquiry with this number.
    Answer(usize, Option<InquiryCall>),
}

/// The call that gives the values which an inquiry asks for.
#[derive(Debug, Clone)]
pub(super) struct InquiryCall {
    pub(super) code: usize,
    pub(super) args: Slot,
    /// For each slice among the arguments that has a [`Watched::cap_if_read`]: its slot, and that one.
    pub(super) caps_if_read: Vec<(Slot, Slot)>,
}

#[derive(Debug, Clone)]
pub(super) struct Reslice {
    pub(super) array: Slot,
    pub(super) cap: Slot,
    /// Low, high and max, and whether each is unsigned.
    pub(super) bounds: [Slot; 3],
    pub(super) unsigned: [bool; 3],
    pub(super) has_max: bool,
    pub(super) stride: u32,
    pub(super) of_slice: bool,
    pub(super) gives_string: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct MapType {
    pub(super) ty: Type,
    pub(super) key: Type,
    pub(super) key_cells: usize,
    pub(super) value_cells: usize,
    /// Whether keys are equal exactly when their cells are.
    pub(super) is_bitwise: bool,
}

impl MapType {
    pub(super) fn of(ty: Type, types: &Types) -> Self {
        let Shape::Map(key, value) = *types.shape(ty) else { unreachable!("it is a map") };
        Self {
            ty,
            key,
            key_cells: types.cells(key),
            value_cells: types.cells(value),
            is_bitwise: types.layout(key).bitwise,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum MapOp {
    New,
    Len,
    Clear,
    Delete(Slot),
    /// Panics as a write under this key would.
    CheckWritable(Slot),
    /// An iterator, and whether the range has a key.
    Iterate(MapOrder, bool),
    /// From the iterator in this slot: whether there is more, the key and the value.
    Next(Slot),
}

/// Whether a range over a map may take its entries in any order.
#[derive(Debug, Clone, Copy)]
pub(super) enum MapOrder {
    Known(Option<Effects>),
    /// It passes them to the function in this slot.
    OfFunction(Slot),
}

/// On the channel in a slot, or for `New` on its capacity.
#[derive(Debug, Clone, Copy)]
pub(super) enum ChannelOp {
    New,
    Len,
    Cap,
    Close,
    Send(Slot),
    /// The value, and whether one was sent.
    Receive,
}

/// On the value in a slot, in a program that makes something of an `unsafe.Pointer`.
#[derive(Debug, Clone, Copy)]
pub(super) enum AddressOp {
    /// On two `uintptr`s.
    Arithmetic(BinaryOp, Slot),
    /// Refuses two pointers if the model can't tell whether they are equal.
    CheckComparable(Slot),
    /// Refuses it unless its slices, strings and pointers lead to what this type says.
    Check(Type),
    /// Refuses a `uintptr` that is an address.
    CheckNumber,
    /// The slice that it points to, which may be a string.
    Header,
    /// `unsafe.Slice` or `String`, with this type and length.
    SliceOrString(Type, Slot),
    StringData,
}

#[derive(Debug, Clone)]
pub(super) struct Mark {
    pub(super) span: Span,
    pub(super) moment: Moment,
    pub(super) in_loop: bool,
    pub(super) function: Name,
    /// Whether that function is the body of a range over a function, which has the name of the function around it.
    pub(super) is_in_loop_body: bool,
    /// Whether that function has a slice among its parameters.
    pub(super) takes_slice: bool,
    /// How many inlined calls enclose it.
    pub(super) inlined_depth: usize,
    pub(super) variables: Vec<Watched>,
    pub(super) operands: Vec<Name>,
    /// The slots with the slices that the loops around it range over.
    pub(super) ranged: Vec<(Slot, Type)>,
    /// The slots from [`Code::first_operand`] up to this one are in use here.
    pub(super) operands_end: Slot,
}

/// A variable that is looked at from outside.
#[derive(Debug, Clone)]
pub(super) struct Watched {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) span: Option<Span>,
    pub(super) home: Home,
    /// From Go 1.26, a slice can grow in another way once its function reads `cap` of it. For such a slice, this slot
    /// has the capacity that it would then have.
    pub(super) cap_if_read: Option<Slot>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Home {
    /// In these slots.
    Frame(Slot),
    /// At the address in this slot.
    Boxed(Slot),
    Static(StaticId),
}

impl Indexed {
    /// The slots of the slice and the index, for [`Instr::LoadSliceCell`].
    pub(super) fn as_slice_cell(self, cells: u32, unsigned: bool) -> Option<(Slot, Slot)> {
        (self.len == self.array + 1 && self.stride == 1 && cells == 1 && !unsigned).then_some((self.array, self.index))
    }

    pub(super) fn of_slice_cell(slice: Slot, index: Slot) -> Self {
        Self { array: slice, len: slice + 1, index, stride: 1, offset: 0 }
    }
}
