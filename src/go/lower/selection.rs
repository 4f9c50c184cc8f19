//! Selects the [fast instruction](crate::go::fast_code) for each instruction of a function.

use crate::go::code::{Appended, Indexed, Instr, MapType, Number, Other, Pc, Slot, type_cell};
use crate::go::fast_code::{
    AtPointer, Binary, Branch, FastInstr, InMap, InSlice, LongInstr, MOST_FAST_CELLS, Move, Sum, Target, Test,
};
use crate::go::syntax::BinaryOp;
use crate::go::types::{Int, Shape, Types};

/// The fast instructions for `instrs`, one for each.
pub(super) fn select(instrs: &[Instr], types: &Types) -> Vec<FastInstr> {
    let mut fast: Vec<_> =
        instrs.iter().zip(0..).map(|(instr, pc)| single(instr, pc, types).unwrap_or(FastInstr::Slow)).collect();
    // An instruction is joined only with one that stands alone. Going backwards favours the pair that ends a loop, which
    // is the one that saves the most.
    for next in (1..fast.len()).rev() {
        if let Some(both) = joined(&fast[next - 1], &fast[next]) {
            fast[next - 1] = both;
        }
    }
    fast
}

/// The fast form of the instruction at the index `pc`, if it has one.
fn single(instr: &Instr, pc: Pc, types: &Types) -> Option<FastInstr> {
    let from_here = |to: Pc| Target { pc: to, skipped: to as i32 - (pc + 1) as i32 };
    Some(match *instr {
        Instr::Const(to, value) => FastInstr::Const(to, value),
        Instr::Move(to, from) => FastInstr::MoveCell(Move { to, from }),
        Instr::MoveCells(to, from, cells) if (from + 1..from + cells).contains(&to) => return None,
        Instr::MoveCells(to, from, 2) => FastInstr::MovePair(Move { to, from }),
        Instr::MoveCells(to, from, 3) => FastInstr::MoveTriple(Move { to, from }),
        Instr::MoveCells(to, from, cells) => FastInstr::MoveCells(Move { to, from }, few(cells)?),
        Instr::Zero(to, cells) => FastInstr::Zero(to, few(cells)?),
        Instr::Load(value, pointer, offset, cells) => match (AtPointer { value, pointer, offset }, cells) {
            (at, 1) => FastInstr::LoadCellAt(at),
            (at, 2) => FastInstr::LoadPairAt(at),
            (at, 3) => FastInstr::LoadTripleAt(at),
            (at, _) => FastInstr::LoadAt(at, few(cells)?),
        },
        Instr::Store { pointer, offset, from, cells } => match (AtPointer { value: from, pointer, offset }, cells) {
            (at, 1) => FastInstr::StoreCellAt(at),
            (at, 3) => FastInstr::StoreTripleAt(at),
            (at, _) => FastInstr::StoreAt(at, few(cells)?),
        },
        Instr::LoadElement(_, to, element, cells) => match (in_slice(to, element, cells), cells) {
            (Some(at), 1) => FastInstr::LoadCell(at),
            (Some(at), 3) => FastInstr::LoadRow(at),
            (None, 1) => FastInstr::LoadPart(to, element),
            (_, 2) => FastInstr::LoadPair(to, element),
            _ => FastInstr::LoadElement(to, element, few(cells)?),
        },
        Instr::StoreElement { element, from, cells, .. } => match (in_slice(from, element, cells), cells) {
            (Some(at), 1) => FastInstr::StoreCell(at),
            (None, 1) => FastInstr::StorePart(from, element),
            (_, 2) => FastInstr::StorePair(from, element),
            _ => FastInstr::StoreElement(from, element, few(cells)?),
        },
        Instr::Offset(value, pointer, offset) => FastInstr::Offset(AtPointer { value, pointer, offset }),
        Instr::Element(to, element, _) => FastInstr::Element(to, element),
        Instr::Arithmetic(to, op, int, left, right) => arithmetic(Binary { to, left, right }, op, int),
        Instr::Float(to, op, bits, left, right) => match (Binary { to, left, right }, op, bits) {
            (slots, BinaryOp::Add, 64) => FastInstr::FloatAdd(slots),
            (slots, BinaryOp::Sub, 64) => FastInstr::FloatSubtract(slots),
            (slots, BinaryOp::Mul, 64) => FastInstr::FloatMultiply(slots),
            (slots, ..) => FastInstr::Float(slots, op, bits),
        },
        Instr::Wrap(to, int, from) => FastInstr::Wrap(Move { to, from }, int),
        Instr::Compare(to, op, signed, left, right) => FastInstr::Compare(Binary { to, left, right }, op, signed),
        Instr::Jump(target) => FastInstr::Jump(from_here(target)),
        Instr::JumpIf(condition, when, target) => {
            FastInstr::JumpIf(Test { condition, when, target: from_here(target) })
        }
        Instr::JumpIfLess(left, right, when, target) => {
            FastInstr::JumpIfLess(Branch { left, right, when, target: from_here(target) })
        }
        Instr::JumpIfEqual(left, right, when, target) => {
            FastInstr::JumpIfEqual(Branch { left, right, when, target: from_here(target) })
        }
        Instr::Observe { kind, decision, first, second } => {
            FastInstr::Long(LongInstr::Observe { kind, decision, first, second })
        }
        Instr::CheckShift(count) => FastInstr::CheckShift(count),
        Instr::CheckType(interface, _, ty) => FastInstr::CheckType(interface, type_cell(ty)),
        Instr::Call { callee, at, .. } => FastInstr::Call(callee, at),
        Instr::NativeCall { code, at } => FastInstr::NativeCall(code, at),
        Instr::Return => FastInstr::Return,
        Instr::Append(ref append) => {
            let Appended::Listed(value, 1) = append.appended else { return None };
            let (cells, site) = (few(append.elem.cells)?, append.site?.try_into().ok()?);
            FastInstr::Append { to: append.to, slice: append.slice, value, cells, site }
        }
        Instr::Reslice(to, ref reslice) => FastInstr::Reslice {
            to,
            array: reslice.array,
            cap: reslice.cap,
            bounds: reslice.bounds,
            stride: reslice.stride,
            gives_string: reslice.gives_string,
        },
        Instr::MapGet { to, map, key, ref ty } => FastInstr::MapGet(in_map(to, map, key, ty)?),
        Instr::MapSet { map, key, from, ref ty } => FastInstr::MapSet(in_map(from, map, key, ty)?),
        Instr::Other(to, ref operation) => return other(to, operation, types),
        Instr::RunDeferred | Instr::Unwind | Instr::Native | Instr::Resume | Instr::Halt => return None,
    })
}

fn arithmetic(slots: Binary, op: BinaryOp, int: Int) -> FastInstr {
    match (op, int) {
        (BinaryOp::Add, Int { bits: 64, .. }) => FastInstr::Sum(Sum { slots, sign: 1 }),
        (BinaryOp::Sub, Int { bits: 64, .. }) => FastInstr::Sum(Sum { slots, sign: -1 }),
        (BinaryOp::Mul, Int { bits: 64, .. }) => FastInstr::Multiply(slots),
        (BinaryOp::Div, Int { bits: 64, signed: true }) => FastInstr::Divide(slots),
        (BinaryOp::Rem, Int { bits: 64, signed: true }) => FastInstr::Remainder(slots),
        _ => FastInstr::Arithmetic(slots, op, int),
    }
}

/// The fast form of an [`Instr::Other`] whose result goes to the slot `to`, if it has one.
fn other(to: Slot, operation: &Other, types: &Types) -> Option<FastInstr> {
    let fits_int64 = |int: Int| int.signed || int.bits < 64;
    Some(match *operation {
        Other::Convert(Number::Int(int), Number::Float(64), from) if fits_int64(int) => {
            FastInstr::IntToFloat(Move { to, from })
        }
        Other::MinMax(op, ty, left, right) if matches!(*types.shape(ty), Shape::Int(int) if fits_int64(int)) => {
            let slots = Binary { to, left, right };
            if op == BinaryOp::Lt { FastInstr::Min(slots) } else { FastInstr::Max(slots) }
        }
        Other::Strings(op @ (BinaryOp::Eq | BinaryOp::Ne), left, right) => {
            FastInstr::Long(LongInstr::StringsEqual(Binary { to, left, right }, op == BinaryOp::Eq))
        }
        Other::Decode(left, right) => FastInstr::Long(LongInstr::Decode(Binary { to, left, right })),
        Other::CheckNil(interface) => FastInstr::CheckNil(interface),
        _ => return None,
    })
}

/// The superinstruction that runs `first` and then `second`, if there is one.
fn joined(first: &FastInstr, second: &FastInstr) -> Option<FastInstr> {
    use FastInstr::*;
    Some(match (*first, *second) {
        (MoveCell(a), MoveCell(b)) => MoveCellThenMoveCell(a, b),
        (MoveCell(a), Sum(b)) => MoveCellThenSum(a, b),
        (MoveCell(a), Return) => MoveCellThenReturn(a),
        (LoadRow(a), LoadCell(b)) if b.slice == a.value => LoadRowThenLoadCell(a, b),
        (LoadRow(a), StoreCell(b)) if b.slice == a.value => LoadRowThenStoreCell(a, b),
        (LoadTripleAt(a), LoadCell(b)) if b.slice == a.value => LoadTripleAtThenLoadCell(a, b),
        (LoadCell(a), LoadCell(b)) => LoadCellThenLoadCell(a, b),
        (StoreCell(a), StoreCell(b)) => StoreCellThenStoreCell(a, b),
        (LoadCell(a), JumpIf(b)) => LoadCellThenJumpIf(a, b),
        (LoadCell(a), JumpIfLess(b)) => LoadCellThenJumpIfLess(a, b),
        (LoadCell(a), JumpIfEqual(b)) => LoadCellThenJumpIfEqual(a, b),
        (Sum(a), LoadCell(b)) => SumThenLoadCell(a, b),
        (Sum(a), LoadRow(b)) => SumThenLoadRow(a, b),
        (Sum(a), StoreCell(b)) => SumThenStoreCell(a, b),
        (Sum(a), Sum(b)) => SumThenSum(a, b),
        (Sum(a), Remainder(b)) => SumThenRemainder(a, b),
        (Sum(a), JumpIfLess(b)) if a.sign == 1 && b.when && [a.slots.to, a.slots.left] == [b.left; 2] => {
            AddThenLoop { counter: b.left, by: a.slots.right, limit: b.right, target: b.target }
        }
        (Sum(a), JumpIfLess(b)) => SumThenJumpIfLess(a, b),
        (Multiply(a), Sum(b)) => MultiplyThenSum(a, b),
        (FloatMultiply(a), FloatAdd(b)) => FloatMultiplyThenAdd(a, b),
        (Float(a, op, _), JumpIf(b)) if op.is_comparison() => FloatThenJumpIf(a, op, b),
        _ => return None,
    })
}

/// The number of cells in a value, if it is small enough for a fast instruction.
fn few(cells: u32) -> Option<u8> {
    (cells <= MOST_FAST_CELLS).then_some(cells as u8)
}

/// Describes an access of this many cells at `element`, if it is to a whole element of a slice or a string.
fn in_slice(value: Slot, element: Indexed, cells: u32) -> Option<InSlice> {
    let is_whole = element.len == element.array + 1 && element.stride == cells;
    is_whole.then_some(InSlice { value, slice: element.array, index: element.index })
}

fn in_map(value: Slot, map: Slot, key: Slot, ty: &MapType) -> Option<InMap> {
    let value_cells = few(ty.value_cells.try_into().ok()?)?;
    (ty.is_bitwise && ty.key_cells == 1).then_some(InMap { value, map, key, value_cells })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::VariantNames;

    use crate::go::fast_code::FastInstr;
    use crate::go::{ShownViews, Source};
    use crate::limits::Budget;
    use crate::runtime::{Arch, Release, Target};

    #[test]
    fn every_fast_instruction_is_in_a_program_that_is_compared_with_real_go() {
        let chapter = std::fs::read_to_string("tests/recorded/src/instructions.md").unwrap();
        let target = Target::new(Release::NEWEST, Arch::Amd64).unwrap();
        let mut missing = BTreeSet::from_iter(FastInstr::VARIANTS.iter().copied());
        for block in chapter.split("```").skip(1).step_by(2) {
            let (_, program) = block.split_once('\n').unwrap();
            let source = Source::whole(program, ShownViews::default(), true).unwrap();
            let compiled = source.compile(target, &Budget::whole()).unwrap();
            for instr in compiled.executable.functions.iter().flat_map(|code| &code.fast_instrs) {
                missing.remove(<&str>::from(instr));
            }
        }
        assert_eq!(missing, BTreeSet::new());
    }
}
