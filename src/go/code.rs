//! The instructions that the evaluator runs. [`lower`](super::lower) makes them from the tree.
//!
//! A value is a row of 64-bit *cells*, which are all zero for a zero value:
//!
//! | Value | Cells |
//! |---|---|
//! | A number or a pointer | one |
//! | A string | two: the address of its bytes, and its length |
//! | An interface | two: the type, and the value |
//! | A slice | three: the address of its array, its length and its capacity |
//!
//! Each call has a *frame* of cells, and an instruction names its operands by their *slots* in that frame. A frame
//! holds the function value, the results, the parameters, and then the constants, variables and temporaries. The caller
//! writes the arguments into its own frame, and the callee's frame overlaps it there, so nothing is copied.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::fast_code::FastInstr;
use super::library::Routine;
use super::middle_end::{Backing, Backings};
use super::syntax::BinaryOp;
use super::syntax::ast::Name;
use super::tree::{Effects, ExprId, Moment, VarId};
use super::types::{Int, Shape, Type, Types};
use crate::diagnostic::{Error, Span};
use crate::runtime::{Buffer, Element};
use crate::trace::{Maker, Residence, Uncounted};

/// The index of a cell in its frame. For a value of several cells, it is the index of the first.
pub(super) type Slot = u32;

/// How many cells a function value has before its captured values. The first has the index of its code. The second says
/// whether the captured value is the receiver of a method.
pub(super) const CLOSURE_HEADER: u32 = 2;

/// [`Code::preset`] is padded with zeros to this many cells, so that most calls copy the same number of cells. The padding
/// does no harm: it overwrites only cells of the new frame, or beyond it, that hold no value yet.
pub(super) const FEWEST_PRESET_CELLS: usize = 4;

/// The index of a static object in [`Executable::statics`].
pub(super) type StaticId = usize;

/// A pointer. It is 0 for nil. Otherwise the top 8 bits are [`POINTER_TAG`], the next 24 are the number of an object,
/// and the low 32 are an offset in cells into that object.
pub(super) type Pointer = u64;
/// An arbitrary pattern of bits, by which the garbage collector recognizes the cells that may be pointers.
pub(super) const POINTER_TAG: u64 = 0xA5 << 56;
/// The object number of the first static object. Object 0 stands for nil, and object 1 for all values of size zero.
pub(super) const FIRST_STATIC: usize = 2;

pub(super) fn static_pointer(id: StaticId) -> Pointer {
    POINTER_TAG | ((FIRST_STATIC + id) as u64) << 32
}

/// The first cell of an interface that holds a value of type `ty`. It is never 0, which means nil. The second cell is
/// the value itself if that takes one cell, and otherwise the value's address.
pub(super) fn type_cell(ty: Type) -> u64 {
    u64::from(ty.0) + 1
}

/// A whole program, as the evaluator runs it.
#[derive(Default)]
pub(super) struct Executable {
    pub(super) functions: Vec<Code>,
    /// The indexes of the functions that the evaluator calls one after another to run the program.
    pub(super) entries: Vec<usize>,
    /// The names of the methods that may be called through an interface. Instructions use an index into this set.
    pub(super) method_names: IndexSet<Name, FxBuildHasher>,
    /// The method that such a call reaches, by the type in the interface and the index of the method's name.
    pub(super) methods: FxHashMap<(Type, usize), Method>,
    /// The objects that exist before the program starts.
    pub(super) statics: IndexSet<Static, FxBuildHasher>,
    /// The package's variables.
    pub(super) globals: Vec<Watched>,
    /// The places in the source that make arrays, each with its element type.
    pub(super) sites: IndexSet<(Span, Type), FxBuildHasher>,
    /// Whether the program adds or subtracts floats anywhere. On arm64 the compiler may fuse that with a
    /// multiplication, which changes the rounding.
    pub(super) adds_floats: bool,
    /// The operands that Go may read before or after a call in their statement. If such an operand panics, the model
    /// does not know whether the call has run.
    pub(super) read_twice: FxHashSet<Span>,
    /// The decisions that the program's [`Instr::Observe`] instructions are about.
    pub(super) decisions: Vec<Decision>,
    /// Whether it is certain that no result depends on how often a benchmark has run.
    pub(super) benchmarks_leave_nothing: bool,
}

/// An operation whose operands a benchmark's measurement observes; see `lower/decisions.rs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Decision {
    /// Where the operation is. It is `None` in the library.
    pub(super) span: Option<Span>,
    pub(super) kind: DecisionKind,
}

/// What the two operands of a [`Decision`] are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum DecisionKind {
    /// Two integers whose order decides something, such as an index and a length.
    Comparison,
    FloatComparison,
    /// The operands of `%`. The result repeats although the first operand does not.
    Remainder,
    /// The length that a slice or a map is to have, and its capacity. If it has no room, it grows.
    Room,
    /// A number with which some memory grows in steps, and 0. A number that is formatted is one, since it takes more
    /// digits at each power of ten, and so is the size hint of a map.
    Magnitude,
}

/// A method that can be called through an interface.
#[derive(Clone, Copy)]
pub(super) struct Method {
    /// The index of the method's code. Its first argument is the value in the interface.
    pub(super) code: usize,
    /// Whether the interface holds a pointer to the receiver, which the call must follow first.
    pub(super) follows_pointer: bool,
    /// How many cells the value in the interface takes.
    pub(super) receiver_cells: u32,
}

/// An object that exists before the program starts.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Static {
    /// A package variable.
    Variable(VarId, Type),
    /// The bytes of a string constant.
    Text(std::rc::Rc<[u8]>),
    /// The function value of the code with this index, which captures nothing.
    Function(usize),
}

/// The code of one function.
#[derive(Default)]
pub(super) struct Code {
    pub(super) instrs: Vec<Instr>,
    /// For each instruction, the form in which the evaluator's inner loop runs it.
    pub(super) fast_instrs: Vec<FastInstr>,
    /// For each instruction, the code in the source that it comes from.
    pub(super) spans: Vec<Option<Span>>,
    pub(super) result_cells: u32,
    pub(super) param_cells: u32,
    pub(super) frame_cells: u32,
    /// The first contents of the cells after the parameters, which are constants and zeros.
    pub(super) preset: Vec<u64>,
    /// The index of the instruction at which the function goes on after a deferred call has recovered from a panic.
    pub(super) exit: usize,
    pub(super) native: Option<NativeCode>,
    /// Whether this is a declared function of the library. A function literal inside the library does not count.
    pub(super) is_library: bool,
    /// Whether this is library code that only has the effect of the real code, so that its own allocations mean nothing.
    pub(super) is_stand_in: bool,
    /// The function's effects, if it is known that the order of its calls does not matter. A range over a map that
    /// calls such a function needs to try only one order.
    pub(super) effects: Option<Effects>,
    /// If a view draws memory, the variables that this function literal captures. Their [`Home`]s are cells of its
    /// function value, and not of its frame.
    pub(super) captures: Vec<Watched>,
    /// If a view draws memory, the live range of each variable that can hold a pointer.
    pub(super) live_ranges: Vec<LiveRange>,
    /// The first slot after those of the variables. The slots from here on hold the operands of unfinished statements.
    pub(super) first_operand: Slot,
    /// Whether the function may defer a call.
    pub(super) defers: bool,
}

/// The instructions from the first use of the variable in `slots` to its last. Outside them, its value is never read.
pub(super) struct LiveRange {
    pub(super) instrs: Range<usize>,
    pub(super) slots: Range<Slot>,
}

/// A library function that is written in Rust.
pub(super) struct NativeCode {
    pub(super) routine: &'static Routine,
    /// The type of each parameter, and the offset of its first cell from that of the first parameter.
    pub(super) params: Vec<(Type, usize)>,
}

/// Says where to find an element such as `s[i]`, or a part of one such as `s[i].f`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Indexed {
    /// The slot with the address of the array.
    pub(super) array: Slot,
    /// The slot with the length that the index is checked against.
    pub(super) len: Slot,
    pub(super) index: Slot,
    /// How many cells each element takes.
    pub(super) stride: u32,
    /// How many cells into the element the wanted part starts.
    pub(super) offset: u32,
}

impl Indexed {
    /// The address of the wanted part, given the contents of the slots `array`, `len` and `index`. It is `None` if the
    /// index is out of range.
    #[inline(always)]
    pub(super) fn address(&self, [array, len]: [u64; 2], index: u64) -> Option<Pointer> {
        if index < len { Some(array + index * u64::from(self.stride) + u64::from(self.offset)) } else { None }
    }
}

/// The index of an instruction in its function's code.
pub(super) type Pc = u32;

/// A numeric type. A float has its number of bits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Number {
    Int(Int),
    Float(u8),
}

/// One instruction. If it gives a value, its first slot is where that value goes. The comments name the fields of a
/// variant in their order.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(strum::IntoStaticStr, strum::VariantNames))]
#[repr(u8)]
pub(super) enum Instr {
    /// `(to, value)`: sets one cell.
    Const(Slot, u64),
    /// `(to, from)`: copies one cell.
    Move(Slot, Slot),
    /// `(to, from, cells)`: copies several cells.
    MoveCells(Slot, Slot, u32),
    /// `(to, cells)`: sets several cells to zero.
    Zero(Slot, u32),
    /// `(to, pointer, offset, cells)`: reads a value from memory, at an offset from a pointer.
    Load(Slot, Slot, u32, u32),
    /// Writes a value to memory, at an offset from a pointer.
    Store {
        pointer: Slot,
        offset: u32,
        from: Slot,
        cells: u32,
    },
    /// `(is_index_unsigned, to, element, cells)`: checks the index, and reads an element.
    LoadElement(bool, Slot, Indexed, u32),
    /// Checks the index, and writes an element. `unsigned` says that the index has an unsigned type.
    StoreElement {
        unsigned: bool,
        element: Indexed,
        from: Slot,
        cells: u32,
    },
    /// `(to, pointer, offset)`: checks that a pointer is not nil, and adds an offset to it, as for `&p.f`.
    Offset(Slot, Slot, u32),
    /// `(to, element, is_index_unsigned)`: checks the index, and gives the element's address, as for `&s[i]`.
    Element(Slot, Indexed, bool),
    /// `(to, operator, type, left, right)`: computes with two integers.
    Arithmetic(Slot, BinaryOp, Int, Slot, Slot),
    /// `(to, operator, bits, left, right)`: computes with two floats.
    Float(Slot, BinaryOp, u8, Slot, Slot),
    /// `(to, type, from)`: converts an integer to another integer type, dropping the bits that do not fit.
    Wrap(Slot, Int, Slot),
    /// `(to, operator, is_signed, left, right)`: compares two cells as integers.
    Compare(Slot, BinaryOp, bool, Slot, Slot),
    Jump(Pc),
    /// `(condition, when, target)`: jumps if the condition equals `when`.
    JumpIf(Slot, bool, Pc),
    /// `(left, right, when, target)`: jumps if the signed comparison `left < right` equals `when`.
    JumpIfLess(Slot, Slot, bool, Pc),
    /// `(left, right, when, target)`: jumps if `left == right` equals `when`.
    JumpIfEqual(Slot, Slot, bool, Pc),
    /// Notes the operands of the decision with this index in [`Executable::decisions`].
    Observe {
        kind: DecisionKind,
        decision: u32,
        first: Slot,
        second: Slot,
    },
    /// Panics if the shift count in this slot is negative.
    CheckShift(Slot),
    /// `(interface, interface_type, asserted_type)`: panics unless the interface holds a value of the asserted type.
    CheckType(Slot, Type, Type),
    /// Calls a function, whose frame starts at the slot `at`. With `forwards_recover`, the caller is only a wrapper, so
    /// a `recover` in the callee acts as if the callee had been deferred itself.
    Call {
        callee: CallTarget,
        at: Slot,
        forwards_recover: bool,
    },
    /// Calls the library function with this index in [`Executable::functions`], which is written in Rust. Its results
    /// and arguments are laid out from the slot `at` as for any call.
    NativeCall {
        code: u32,
        at: Slot,
    },
    Return,
    Append(Box<Append>),
    /// A slice expression such as `s[low:high:max]`.
    Reslice(Slot, Box<Reslice>),
    /// Looks a key up in a map. It gives the value, followed by whether the key was there.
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
    /// Makes the function's latest deferred call. The instruction runs again until no deferred call is left.
    RunDeferred,
    /// Makes the function's deferred calls during a panic. It comes after `Return` in a function that defers, and each
    /// of those calls returns to it.
    Unwind,
    /// Starts a library function that is written in Rust, and that was called through a function value or an interface.
    Native,
    /// Goes on with such a library function after a call that it has made into the program, as `sort.Slice` calls
    /// `less`.
    Resume,
    /// Ends the run. It is the only instruction of the frame at the bottom of the stack.
    Halt,
    /// `(to, operation)`: any other operation. These are kept apart so that the common instructions stay small.
    Other(Slot, Box<Other>),
}

impl Instr {
    /// Where the instruction goes, if it is a jump.
    pub(super) fn target(&mut self) -> Option<&mut Pc> {
        match self {
            Self::Jump(to) | Self::JumpIf(.., to) | Self::JumpIfLess(.., to) | Self::JumpIfEqual(.., to) => Some(to),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum CallTarget {
    /// The function with this index in [`Executable::functions`].
    Static(u32),
    /// The function value in this slot.
    Value(Slot),
    /// A method of the interface in this slot. The number is the index of its name in [`Executable::method_names`].
    Method(Slot, u32),
}

/// A slice's element type, with its size in bytes in real Go and its size in cells in the evaluator.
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

/// The operands of a call of `append`, and what the compiler has decided about it.
#[derive(Debug, Clone)]
pub(super) struct Append {
    pub(super) id: ExprId,
    pub(super) to: Slot,
    pub(super) slice: Slot,
    pub(super) appended: Appended,
    pub(super) elem: ElementType,
    /// The stack buffer that the append may use if it has to grow the slice.
    pub(super) offered: Option<OfferedBuffer>,
    pub(super) escapes: bool,
    pub(super) maker: Maker,
    /// The index of the call in [`Executable::sites`]. It is `None` for an append inside the library.
    pub(super) site: Option<usize>,
}

/// The elements that an append adds.
#[derive(Debug, Clone, Copy)]
pub(super) enum Appended {
    /// This many elements, which lie side by side in the frame from this slot on, as for `append(s, a, b)`.
    Listed(Slot, u32),
    /// The elements of the slice or string in this slot, as for `append(s, t...)`.
    Spread(Slot),
    /// As many zero values as the number in this slot, as for `append(s, make([]T, n)...)`.
    Zeros(Slot),
}

/// The stack buffer that an append may use.
#[derive(Debug, Clone, Copy)]
pub(super) struct OfferedBuffer {
    pub(super) buffer: Buffer,
    /// Whether the slice is moved from the buffer to the heap at the point where it escapes.
    pub(super) leaves: bool,
    /// The slot that holds the buffer's address once the buffer is in use.
    pub(super) slot: Slot,
}

/// A `make`, a slice literal or a conversion, which makes a new array.
#[derive(Debug, Clone)]
pub(super) struct ArraySource {
    pub(super) id: ExprId,
    pub(super) elem: ElementType,
    pub(super) backings: Backings,
    /// Whether the author wrote the expression, and not the library or the compiler.
    pub(super) is_written: bool,
    /// The index in [`Executable::sites`] of the expression, or of the author's call that it was inlined from. It is
    /// `None` if there is neither.
    pub(super) site: Option<usize>,
}

/// The operation of an [`Instr::Other`]. Any value that it gives goes to that instruction's slot.
#[derive(Debug, Clone)]
#[cfg_attr(test, derive(strum::IntoStaticStr, strum::VariantNames))]
pub(super) enum Other {
    /// Allocates a zeroed variable of this type, and gives its address.
    New(Type, Residence),
    /// Zeroes a variable on the stack, so that the next iteration of a loop can use it again.
    Reset {
        pointer: Slot,
        cells: u32,
    },
    /// Panics if the interface in this slot is nil.
    CheckNil(Slot),
    /// Refuses the program if the pointer in this slot leads into the stack buffer of an append.
    CheckOffStack(Slot),
    /// Makes the array of a slice literal with this many elements, all zero so far, and gives the slice.
    SliceLiteral(ArraySource, u64),
    /// Copies a value from one address to another.
    CopyValue {
        to: Slot,
        from: Slot,
        cells: u32,
    },
    /// `(bits, left, right)`: refuses the program if the product of two floats is not exact, because arm64 may fuse the
    /// multiplication with an addition and then round differently.
    CheckUnfused(u8, Slot, Slot),
    /// `(from_type, to_type, operand)`: converts a number.
    Convert(Number, Number, Slot),
    /// Concatenates the strings in these slots. The backing says where real Go puts the result.
    Concatenate(Vec<Slot>, Backing),
    /// Compares two strings.
    Strings(BinaryOp, Slot, Slot),
    /// Whether two values of this type are equal.
    Equal(Type, Slot, Slot),
    /// Fails with the error unless the value in this slot equals the value in the instruction's own slot. The two may be
    /// one operand, read before and after a call.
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
        /// Whether the call of `copy` is in the author's code, and not in the library.
        is_written: bool,
    },
    Clear(ElementType, Slot),
    /// If the slice in the instruction's slot is in a stack buffer, copies it to the heap.
    MoveToHeap {
        elem: ElementType,
        keeps_capacity: bool,
        site: usize,
    },
    /// Gives the address of a slice's array, as for `(*[4]int)(s)`. Panics if the slice is shorter than this length.
    ArrayOf(Slot, u64),
    /// Converts a value of this type to a string. The backing says where real Go puts the result.
    ToString(Type, Slot, Backing),
    ToSlice(ArraySource, Slot),
    /// `(text, offset)`: gives the rune at an offset of a string, and the offset after that rune.
    Decode(Slot, Slot),
    /// Converts a value of this type to an interface.
    Box(Type, Slot),
    /// Whether the interface in this slot holds a value that implements this interface type.
    Implements(Type, Slot),
    /// Makes a function value from the index of its code and the cells that it captures. With `bound`, those cells are
    /// the receiver of a method value.
    Closure {
        code: usize,
        bound: bool,
        from: Slot,
        cells: u32,
        residence: Residence,
    },
    Map(MapOp, MapType, Slot),
    Channel(ChannelOp, ElementType, Slot),
    /// Gives the index of a case of a `select` that is ready. If none is and there is a default, it gives the number of
    /// cases. Each case has its channel, the element type and, if it sends, the value to send.
    Select {
        cases: Vec<(Slot, ElementType, Option<Slot>)>,
        has_default: bool,
    },
    Address(AddressOp, Slot),
    /// Gives the capacity of the slice in this slot, or refuses the program if the model does not know that capacity.
    CheckCapacity(Slot),
    /// Enters in the ledger what real Go allocates here. It has no effect on the program.
    Count(Counted),
    /// Says that the following code may allocate in ways that the model does not count.
    Uncounted(Uncounted),
    /// Says that a benchmark's loop is about to start an iteration, or to end. The span is that of the loop's `b.N`.
    IterationBoundary(Span),
    /// Says that the author's code uses `b.N` other than as the limit of a loop.
    UseOfN,
    /// Leaves the call of the running library function uncounted.
    UncountedCall(Uncounted),
    /// Tells the library function that is called next where its result is, since the real compiler inlines the call.
    ResultResidence(Residence),
    /// Panics because an iterator has misused the body of a range over a function. The slot has the state of the loop.
    RangeFault(Slot),
    /// Gives the index of the running function's frame on the call stack.
    FrameNumber,
    /// Defers a call of a function value until the running function returns. With `frame`, the call waits for the
    /// function whose `FrameNumber` is in that slot, as a `defer` in the body of a range over a function does.
    Defer {
        function: Slot,
        frame: Option<Slot>,
        /// Whether the statement can run many times in one call, so that its record can't be on the stack.
        is_repeated: bool,
    },
    Panic(Slot),
    Recover,
    /// The built-in `print` or, if the flag is set, `println`.
    Print(Vec<(Type, Slot)>, bool),
    Mark(Mark),
    /// Tells the views that a call of one of the author's functions returns. The number says how many inlined calls
    /// deep in the running function that call is.
    Returns(usize),
    /// Works out the capacity that the next append would give a slice if its function called `cap` on it. See
    /// [`Watched::cap_if_read`].
    GrowAsIfRead {
        elem: ElementType,
        slice: Slot,
        appended: Appended,
    },
    /// Records an answer for the inquiry with this number, whose statement has just run.
    Answer(usize, Option<InquiryCall>),
}

/// What an [`Other::Count`] enters in the ledger.
#[derive(Debug, Clone, Copy)]
pub(super) enum Counted {
    /// One object on the heap, such as a variable or a closure.
    Object(Element),
    /// The copy that an interface on the heap gets of the value in the slot. `is_printed` says that the interface is made
    /// only to be printed.
    Box { ty: Type, value: Slot, is_printed: bool },
    /// The map in the slot `map`, which has just been made with room for the number of entries in the slot `hint`.
    Map { ty: MapType, map: Slot, hint: Slot, escapes: bool },
    /// A conversion or an assertion of the interface in this slot to another interface type, which has methods.
    Assertion(Slot),
    /// The start of a `range` over the map in this slot.
    MapRange(MapType, Slot),
}

/// A call of the function that evaluates an inquiry's expression.
#[derive(Debug, Clone)]
pub(super) struct InquiryCall {
    pub(super) code: usize,
    pub(super) args: Slot,
    /// For each argument that has a [`Watched::cap_if_read`]: the slot of the slice, and the slot of that capacity.
    pub(super) caps_if_read: Vec<(Slot, Slot)>,
}

/// The operands of a slice expression such as `s[low:high:max]`.
#[derive(Debug, Clone)]
pub(super) struct Reslice {
    pub(super) array: Slot,
    pub(super) cap: Slot,
    /// The slots of `low`, `high` and `max`.
    pub(super) bounds: [Slot; 3],
    /// For each of the bounds, whether its type is unsigned.
    pub(super) unsigned: [bool; 3],
    pub(super) has_max: bool,
    /// How many cells each element takes.
    pub(super) stride: u32,
    /// Whether the operand is a slice, and not an array or a string.
    pub(super) of_slice: bool,
    pub(super) gives_string: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct MapType {
    pub(super) ty: Type,
    pub(super) key: Type,
    pub(super) key_cells: usize,
    pub(super) value_cells: usize,
    /// Whether two keys are equal exactly when their cells are, as integers are and floats and strings are not.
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

/// An operation on a map.
#[derive(Debug, Clone, Copy)]
pub(super) enum MapOp {
    New,
    Len,
    Clear,
    Delete(Slot),
    /// Panics if a write to the map with the key in this slot would, but writes nothing.
    CheckWritable(Slot),
    /// Gives an iterator for a `range` over the map. The flag says whether the loop has a variable for the key.
    Iterate(MapOrder, bool),
    /// Advances the iterator in this slot. Gives whether there was another entry, followed by its key and its value.
    Next(Slot),
}

/// Tells the evaluator whether the order of a map's entries can matter to a `range` over it.
#[derive(Debug, Clone, Copy)]
pub(super) enum MapOrder {
    /// The effects of the loop's body if the order is known not to matter, and otherwise `None`.
    Known(Option<Effects>),
    /// The loop passes the entries to the function value in this slot, so that function's [`Code::effects`] decide.
    OfFunction(Slot),
}

/// An operation on a channel. The operand of `New` is the capacity, and that of the others is the channel.
#[derive(Debug, Clone, Copy)]
pub(super) enum ChannelOp {
    New,
    Len,
    Cap,
    Close,
    Send(Slot),
    /// Gives the received value, followed by whether it was sent and is not the zero value of a closed channel.
    Receive,
}

/// An operation that only a program with an `unsafe.Pointer` needs. The model's addresses are made up, so most of these
/// refuse a program whose result would depend on real addresses.
#[derive(Debug, Clone, Copy)]
pub(super) enum AddressOp {
    /// Computes with the operand and this slot, which are both `uintptr`s and may be addresses.
    Arithmetic(BinaryOp, Slot),
    /// Refuses the program if the model can't tell whether the operand equals the pointer in this slot.
    CheckComparable(Slot),
    /// Refuses the program unless the slices, strings and pointers in the operand lead to the data that this type says.
    Check(Type),
    /// Refuses the program if the operand, a `uintptr`, is an address and not a plain number.
    CheckNumber,
    /// Reads the slice or string that the operand points to as a `reflect.SliceHeader` or `StringHeader`.
    Header,
    /// `unsafe.Slice` or `unsafe.String`, with the result's type and the slot of the length.
    SliceOrString(Type, Slot),
    StringData,
}

/// A point in the code at which the `memory` and `steps` views may take a picture.
#[derive(Debug, Clone)]
pub(super) struct Mark {
    pub(super) span: Span,
    pub(super) moment: Moment,
    pub(super) in_loop: bool,
    /// The name of the function that the point is in.
    pub(super) function: Name,
    /// Whether the point is in the body of a range over a function. `function` then names the function around the loop.
    pub(super) is_in_loop_body: bool,
    /// Whether the function that the point is in has a slice among its parameters.
    pub(super) takes_slice: bool,
    /// How many inlined calls enclose the point.
    pub(super) inlined_depth: usize,
    pub(super) variables: Vec<Watched>,
    pub(super) operands: Vec<Name>,
    /// The slot and the type of each slice that an enclosing loop ranges over.
    pub(super) ranged: Vec<(Slot, Type)>,
    /// The slots from [`Code::first_operand`] up to this one hold operands that are in use at this point.
    pub(super) operands_end: Slot,
}

/// A variable whose value a view or an inquiry reads.
#[derive(Debug, Clone)]
pub(super) struct Watched {
    pub(super) name: Name,
    pub(super) ty: Type,
    pub(super) span: Option<Span>,
    pub(super) home: Home,
    /// From Go 1.26, a slice can grow in another way if its function calls `cap` on it. For such a slice, this slot has
    /// the capacity that its latest append would have given it in a program with that call. The slot is stale before the
    /// first append and after the slice is set to nil, so read it through `growth::cap_if_read`.
    pub(super) cap_if_read: Option<Slot>,
}

/// Where the value of a variable is kept.
#[derive(Debug, Clone, Copy)]
pub(super) enum Home {
    /// The value is in the frame, from this slot on.
    Frame(Slot),
    /// The value is in an object of its own, whose address is in this slot.
    Boxed(Slot),
    /// The value is in this static object.
    Static(StaticId),
}
