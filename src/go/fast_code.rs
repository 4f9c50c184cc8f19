//! The instructions of the evaluator's inner loop. Each is a narrower and faster form of an [`Instr`](super::code::Instr).
//!
//! A function has one [`FastInstr`] for each of its instructions, at the same index. A fast instruction handles only the
//! common case. Whenever it can't, for example because an index is out of range, the evaluator runs the general
//! instruction in its place.
//!
//! Finding the next instruction takes about as long as running a simple one. So a variant with `Then` in its name runs
//! both its own instruction and the next, which is known as a *superinstruction*. For `x = grid[i][j]`:
//!
//! ```text
//! index  instruction                 fast instruction
//! 0      LoadElement row = grid[i]   LoadRowThenLoadCell
//! 1      LoadElement x = row[j]      LoadCell
//! ```
//!
//! The fast instruction at index 1 is then skipped. It is still there for a jump to land on.

use super::code::{CallTarget, DecisionKind, Indexed, Pc, Slot};
use super::syntax::BinaryOp;
use super::types::Int;

/// Values of more cells than this have no fast instructions. The general ones charge for them by their size.
pub(super) const MOST_FAST_CELLS: u32 = 16;

/// Where a jump goes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub(super) pc: Pc,
    /// How many instructions the jump skips. It is negative for a jump backwards, and -1 for a jump to itself.
    pub(super) skipped: i32,
}

/// The slots of an operation with two operands.
#[derive(Debug, Clone, Copy)]
pub(super) struct Binary {
    pub(super) to: Slot,
    pub(super) left: Slot,
    pub(super) right: Slot,
}

/// An addition or a subtraction of 64-bit integers, as `to = left + sign × right`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sum {
    pub(super) slots: Binary,
    pub(super) sign: i8,
}

/// A copy within the frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    pub(super) to: Slot,
    pub(super) from: Slot,
}

/// A read or a write of `value` at an offset from a pointer.
#[derive(Debug, Clone, Copy)]
pub(super) struct AtPointer {
    pub(super) value: Slot,
    pub(super) pointer: Slot,
    pub(super) offset: u32,
}

/// A read or a write of `value`, which is the whole element `slice[index]`.
#[derive(Debug, Clone, Copy)]
pub(super) struct InSlice {
    pub(super) value: Slot,
    pub(super) slice: Slot,
    pub(super) index: Slot,
}

/// A jump that is taken if a comparison of two cells equals `when`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Branch {
    pub(super) left: Slot,
    pub(super) right: Slot,
    pub(super) when: bool,
    pub(super) target: Target,
}

/// A jump that is taken if the `bool` in a slot equals `when`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Test {
    pub(super) condition: Slot,
    pub(super) when: bool,
    pub(super) target: Target,
}

/// A read or a write of `value` in a map whose keys take one cell and are compared as they are, such as integers.
#[derive(Debug, Clone, Copy)]
pub(super) struct InMap {
    pub(super) value: Slot,
    pub(super) map: Slot,
    pub(super) key: Slot,
    pub(super) value_cells: u8,
}

/// In the names, a *cell* is a value of one cell, a *pair* is one of two, such as a string, and a *triple* is one of
/// three, such as a slice. A *row* is a triple that is an element of a slice. A `u8` is the number of cells in the value.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(test, derive(strum::IntoStaticStr, strum::VariantNames))]
#[repr(u8)]
pub(super) enum FastInstr {
    /// The instruction has no fast form.
    Slow,
    Long(LongInstr),

    // Copies within the frame. They go upwards one cell at a time, so the target must not start inside the source.
    Const(Slot, u64),
    MoveCell(Move),
    MovePair(Move),
    MoveTriple(Move),
    MoveCells(Move, u8),
    Zero(Slot, u8),
    MoveCellThenMoveCell(Move, Move),
    MoveCellThenSum(Move, Sum),
    MoveCellThenReturn(Move),

    // Reads and writes of memory.
    LoadCellAt(AtPointer),
    LoadPairAt(AtPointer),
    LoadTripleAt(AtPointer),
    LoadAt(AtPointer, u8),
    StoreCellAt(AtPointer),
    StoreTripleAt(AtPointer),
    StoreAt(AtPointer, u8),
    LoadCell(InSlice),
    LoadRow(InSlice),
    StoreCell(InSlice),
    /// Reads one cell of an element, such as a field of a struct in a slice, or an element of an array.
    LoadPart(Slot, Indexed),
    StorePart(Slot, Indexed),
    LoadPair(Slot, Indexed),
    StorePair(Slot, Indexed),
    LoadElement(Slot, Indexed, u8),
    StoreElement(Slot, Indexed, u8),
    Offset(AtPointer),
    Element(Slot, Indexed),
    /// The second instruction indexes the slice that the first has read, as in `grid[i][j]`.
    LoadRowThenLoadCell(InSlice, InSlice),
    LoadRowThenStoreCell(InSlice, InSlice),
    /// The second instruction indexes the slice that the first has read, as in `p.items[i]`.
    LoadTripleAtThenLoadCell(AtPointer, InSlice),
    LoadCellThenLoadCell(InSlice, InSlice),
    StoreCellThenStoreCell(InSlice, InSlice),
    SumThenLoadCell(Sum, InSlice),
    SumThenLoadRow(Sum, InSlice),
    SumThenStoreCell(Sum, InSlice),
    MapGet(InMap),
    /// Replaces the value of a key that the map has. A new key may have to grow the table, and is left to the slow path.
    MapSet(InMap),

    // Arithmetic. The variants without a type are for 64 bits.
    Sum(Sum),
    Multiply(Binary),
    /// This and `Remainder` are for signed integers.
    Divide(Binary),
    Remainder(Binary),
    Arithmetic(Binary, BinaryOp, Int),
    SumThenSum(Sum, Sum),
    MultiplyThenSum(Binary, Sum),
    SumThenRemainder(Sum, Binary),
    FloatAdd(Binary),
    FloatSubtract(Binary),
    FloatMultiply(Binary),
    Float(Binary, BinaryOp, u8),
    FloatMultiplyThenAdd(Binary, Binary),
    Wrap(Move, Int),
    /// Converts an integer that fits in an `int64` to a `float64`.
    IntToFloat(Move),
    /// The flag says whether the integers are signed.
    Compare(Binary, BinaryOp, bool),
    /// The built-in `min` and `max`, for integers that fit in an `int64`.
    Min(Binary),
    Max(Binary),

    // Slices.
    Reslice {
        to: Slot,
        array: Slot,
        cap: Slot,
        bounds: [Slot; 3],
        stride: u32,
        gives_string: bool,
    },
    /// Appends one element that fits in the capacity. `site` is that of [`Append`](super::code::Append).
    Append {
        to: Slot,
        slice: Slot,
        value: Slot,
        cells: u8,
        site: u32,
    },

    // Checks that pass.
    CheckShift(Slot),
    CheckNil(Slot),
    /// Checks that an interface starts with this cell.
    CheckType(Slot, u64),

    // Jumps and calls.
    Jump(Target),
    JumpIf(Test),
    JumpIfLess(Branch),
    JumpIfEqual(Branch),
    /// The end of a counting loop: `counter += by`, and then a jump if `counter < limit`.
    AddThenLoop {
        counter: Slot,
        by: Slot,
        limit: Slot,
        target: Target,
    },
    SumThenJumpIfLess(Sum, Branch),
    LoadCellThenJumpIf(InSlice, Test),
    LoadCellThenJumpIfLess(InSlice, Branch),
    LoadCellThenJumpIfEqual(InSlice, Branch),
    FloatThenJumpIf(Binary, BinaryOp, Test),
    /// The slot is where the callee's frame starts.
    Call(CallTarget, Slot),
    NativeCall(u32, Slot),
    Return,
}

/// A fast instruction whose code calls functions. In the inner loop, such code would slow down all the others.
#[derive(Debug, Clone, Copy)]
pub(super) enum LongInstr {
    /// Compares two strings with `==` if the flag is set, and otherwise with `!=`.
    StringsEqual(Binary, bool),
    /// Gives the rune at the offset `right` of the string `left`, and the offset after that rune.
    Decode(Binary),
    Observe {
        kind: DecisionKind,
        decision: u32,
        first: Slot,
        second: Slot,
    },
}
