//! The inner loop, which runs the [fast instructions](crate::go::fast_code) that stay within one frame.
//!
//! Nearly all of a long run is spent here. The loop calls hardly any function, so that the processor's registers can hold all its
//! state, and it can't fail. When it meets anything else, such as a call, an index out of range or a jump with no fuel
//! left, it stops *before* the instruction has had any effect, and [`dispatch`](super::dispatch) takes over.

use super::registers::Registers;
use crate::go::eval::context::Context;
use crate::go::eval::heap::object_of;
use crate::go::eval::prices;
use crate::go::eval::values::arithmetic::{self, INT64};
use crate::go::fast_code::FastInstr;
use crate::go::syntax::BinaryOp;

/// Runs `instrs` from the index `pc` on, in the frame at the start of `cells`, until it meets one that it can't run.
/// Returns the index just past that one, and the last fast instruction that it has started.
#[inline(always)]
pub(super) fn run<'a, const SMALL_FRAMES: bool>(
    cx: &mut Context<'a>,
    cells: &mut [u64],
    instrs: &'a [FastInstr],
    pc: usize,
) -> (usize, &'a FastInstr) {
    let mut registers = Registers::<SMALL_FRAMES>::new(cx, cells, instrs, pc);
    loop {
        let instr = registers.fetch();
        if run_one(instr, &mut registers).is_none() {
            return (registers.finish(), instr);
        }
    }
}

/// Runs `instr`. The result is `None` if it can't, or if it has run only the first half of a superinstruction.
#[inline(always)]
fn run_one<const SMALL_FRAMES: bool>(instr: &FastInstr, r: &mut Registers<'_, '_, SMALL_FRAMES>) -> Option<()> {
    match *instr {
        FastInstr::Slow | FastInstr::Call(..) | FastInstr::NativeCall(..) | FastInstr::Return | FastInstr::Long(_) => {
            return None;
        }

        FastInstr::Const(to, value) => r.set(to, value),
        FastInstr::MoveCell(a) => r.move_cells(a, 1),
        FastInstr::MovePair(a) => r.move_cells(a, 2),
        FastInstr::MoveTriple(a) => r.move_cells(a, 3),
        FastInstr::MoveCells(a, cells) => r.move_cells(a, cells),
        FastInstr::Zero(to, cells) => r.zero(to, cells),
        FastInstr::MoveCellThenMoveCell(a, b) => {
            r.move_cells(a, 1);
            r.advance().move_cells(b, 1);
        }
        FastInstr::MoveCellThenSum(a, b) => {
            r.move_cells(a, 1);
            r.advance().sum(b);
        }
        FastInstr::MoveCellThenReturn(a) => {
            r.move_cells(a, 1);
            r.advance();
            return None;
        }

        FastInstr::LoadCellAt(a) => r.load(a.value, r.address_at(a), 1)?,
        FastInstr::LoadPairAt(a) => r.load(a.value, r.address_at(a), 2)?,
        FastInstr::LoadTripleAt(a) => _ = r.load_triple(a.value, r.address_at(a))?,
        FastInstr::LoadAt(a, cells) => r.load(a.value, r.address_at(a), cells)?,
        FastInstr::StoreCellAt(a) => r.store(r.address_at(a), a.value, 1)?,
        FastInstr::StoreTripleAt(a) => r.store(r.address_at(a), a.value, 3)?,
        FastInstr::StoreAt(a, cells) => r.store(r.address_at(a), a.value, cells)?,
        FastInstr::LoadCell(a) => r.load_cell(a)?,
        FastInstr::LoadRow(a) => _ = r.load_row(a)?,
        FastInstr::StoreCell(a) => r.store_cell(a)?,
        FastInstr::LoadPart(to, ref element) => r.load(to, r.address_of(element)?, 1)?,
        FastInstr::StorePart(from, ref element) => r.store(r.address_of(element)?, from, 1)?,
        FastInstr::LoadPair(to, ref element) => r.load(to, r.address_of(element)?, 2)?,
        FastInstr::StorePair(from, ref element) => r.store(r.address_of(element)?, from, 2)?,
        FastInstr::LoadElement(to, ref element, cells) => r.load(to, r.address_of(element)?, cells)?,
        FastInstr::StoreElement(from, ref element, cells) => r.store(r.address_of(element)?, from, cells)?,
        FastInstr::Offset(a) if object_of(r.get(a.pointer)) == 0 => return None,
        FastInstr::Offset(a) => r.set(a.value, r.address_at(a)),
        FastInstr::Element(to, ref element) => r.set(to, r.address_of(element)?),
        FastInstr::LoadRowThenLoadCell(a, b) => {
            let row = r.load_row(a)?;
            r.advance().load_cell_of(row, b)?;
        }
        FastInstr::LoadRowThenStoreCell(a, b) => {
            let row = r.load_row(a)?;
            r.advance().store_cell_of(row, b)?;
        }
        FastInstr::LoadTripleAtThenLoadCell(a, b) => {
            let slice = r.load_triple(a.value, r.address_at(a))?;
            r.advance().load_cell_of(slice, b)?;
        }
        FastInstr::LoadCellThenLoadCell(a, b) => {
            r.load_cell(a)?;
            r.advance().load_cell(b)?;
        }
        FastInstr::StoreCellThenStoreCell(a, b) => {
            r.store_cell(a)?;
            r.advance().store_cell(b)?;
        }
        FastInstr::SumThenLoadCell(a, b) => {
            r.sum(a);
            r.advance().load_cell(b)?;
        }
        FastInstr::SumThenLoadRow(a, b) => {
            r.sum(a);
            r.advance().load_row(b)?;
        }
        FastInstr::SumThenStoreCell(a, b) => {
            r.sum(a);
            r.advance().store_cell(b)?;
        }
        FastInstr::MapGet(a) => r.map_get(a)?,
        FastInstr::MapSet(a) => r.map_set(a)?,

        FastInstr::Sum(a) => r.sum(a),
        FastInstr::Multiply(a) => r.integer(a, BinaryOp::Mul, INT64)?,
        FastInstr::Divide(a) => r.pay(prices::GENERAL_ARITHMETIC).integer(a, BinaryOp::Div, INT64)?,
        FastInstr::Remainder(a) => r.pay(prices::DIVISION).integer(a, BinaryOp::Rem, INT64)?,
        FastInstr::Arithmetic(a, op, int) => r.pay(prices::GENERAL_ARITHMETIC).integer(a, op, int)?,
        FastInstr::SumThenSum(a, b) => {
            r.sum(a);
            r.advance().sum(b);
        }
        FastInstr::MultiplyThenSum(a, b) => {
            r.integer(a, BinaryOp::Mul, INT64)?;
            r.advance().sum(b);
        }
        FastInstr::SumThenRemainder(a, b) => {
            r.sum(a);
            r.advance().pay(prices::DIVISION).integer(b, BinaryOp::Rem, INT64)?;
        }
        FastInstr::FloatAdd(a) => r.float(a, BinaryOp::Add, 64),
        FastInstr::FloatSubtract(a) => r.float(a, BinaryOp::Sub, 64),
        FastInstr::FloatMultiply(a) => r.float(a, BinaryOp::Mul, 64),
        FastInstr::Float(a, op, bits) => r.pay(prices::GENERAL_ARITHMETIC).float(a, op, bits),
        FastInstr::FloatMultiplyThenAdd(a, b) => {
            r.float(a, BinaryOp::Mul, 64);
            r.advance().float(b, BinaryOp::Add, 64);
        }
        FastInstr::Wrap(a, int) => r.set(a.to, int.wrap(r.get(a.from))),
        FastInstr::IntToFloat(a) => r.set(a.to, arithmetic::int64_to_float(r.get(a.from))),
        FastInstr::Compare(a, op, signed) => {
            r.set(a.to, arithmetic::compare(op, signed, r.get(a.left), r.get(a.right)).into())
        }
        FastInstr::Min(a) => r.set(a.to, r.get_signed(a.left).min(r.get_signed(a.right)) as u64),
        FastInstr::Max(a) => r.set(a.to, r.get_signed(a.left).max(r.get_signed(a.right)) as u64),

        FastInstr::Reslice { to, array, cap, bounds, stride, gives_string } => {
            r.reslice(to, [array, cap], bounds, stride, gives_string)?
        }
        FastInstr::Append { to, slice, value, cells, site } => r.append(to, slice, value, cells, site)?,

        FastInstr::CheckShift(count) if r.get_signed(count) >= 0 => {}
        FastInstr::CheckNil(interface) if r.get(interface) != 0 => {}
        FastInstr::CheckType(interface, wanted) if r.get(interface) == wanted => {}
        FastInstr::CheckShift(_) | FastInstr::CheckNil(_) | FastInstr::CheckType(..) => return None,

        FastInstr::Jump(target) => r.jump_if(true, target)?,
        FastInstr::JumpIf(a) => r.test(a)?,
        FastInstr::JumpIfLess(a) => r.jump_if_less(a)?,
        FastInstr::JumpIfEqual(a) => r.jump_if_equal(a)?,
        FastInstr::AddThenLoop { counter, by, limit, target } => {
            let next = r.get_signed(counter).wrapping_add(r.get_signed(by));
            r.set(counter, next as u64);
            let goes_on = next < r.get_signed(limit);
            r.advance().jump_if(goes_on, target)?;
        }
        FastInstr::SumThenJumpIfLess(a, b) => {
            r.sum(a);
            r.advance().jump_if_less(b)?;
        }
        FastInstr::LoadCellThenJumpIf(a, b) => {
            r.load_cell(a)?;
            r.advance().test(b)?;
        }
        FastInstr::LoadCellThenJumpIfLess(a, b) => {
            r.load_cell(a)?;
            r.advance().jump_if_less(b)?;
        }
        FastInstr::LoadCellThenJumpIfEqual(a, b) => {
            r.load_cell(a)?;
            r.advance().jump_if_equal(b)?;
        }
        FastInstr::FloatThenJumpIf(a, op, b) => {
            r.pay(prices::GENERAL_ARITHMETIC).float(a, op, 64);
            r.advance().test(b)?;
        }
    }
    Some(())
}
