//! The slow path, which runs one instruction that the fast path in [`dispatch`](super::dispatch) has left: a rare
//! instruction, or a rare case of a common one. Apart from the calls of library functions, only here can an instruction
//! allocate, panic or be refused.

use crate::go::code::{CallTarget, Indexed, Instr, Other, Slot};
use crate::go::constant::holds;
use crate::go::eval::heap::{Cells, Change, copy_cells};

use crate::go::eval::machine::calls::{Callee, Frame};
use crate::go::eval::observer::Ending;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, Machine, Stop, Value, fmt, prices};
use crate::go::syntax::BinaryOp;
use crate::go::types::Type;
use crate::runtime::Header;
use crate::trace::{Event, Maker};

impl<'a> Machine<'a> {
    /// Runs `instr` in the frame at `base`. The frame's `pc` is already past the instruction.
    #[inline(always)]
    pub(crate) fn run_slow_path(&mut self, instr: &'a Instr, base: usize) -> Flow {
        self.collect_if_due()?;
        // A mark is an instruction that exists only for the views, so it is not charged to the program's steps.
        let is_mark = matches!(instr, Instr::Other(_, other) if matches!(**other, Other::Mark(_) | Other::Returns(_)));
        self.cx.spend(if is_mark { 0 } else { prices::SLOW_INSTRUCTION })?;
        let (cx, frame, top) = (&mut self.cx, &mut self.stack[base..], self.frames.len() - 1);
        let at = |slot: &Slot| *slot as usize;
        let cells = |slot: &Slot, count: &u32| at(slot)..at(slot) + *count as usize;
        // The address of an indexed element, or the panic for an index out of range.
        let address = |element: &Indexed, unsigned: &bool| {
            element
                .address([frame[at(&element.array)], frame[at(&element.len)]], frame[at(&element.index)])
                .ok_or_else(|| cx.index_panic(frame[at(&element.index)], *unsigned, frame[at(&element.len)]))
        };
        // The address at an offset from a pointer, or the panic for a nil pointer.
        let through = |pointer: &Slot, offset: &u32| {
            cx.check_not_nil(frame[at(pointer)]).map(|()| frame[at(pointer)] + u64::from(*offset))
        };
        match instr {
            Instr::MoveCells(to, from, count) => {
                frame.copy_within(cells(from, count), at(to));
                cx.spend(prices::moved_cells(u64::from(*count)))?;
            }
            Instr::Zero(to, count) => {
                frame[cells(to, count)].fill(0);
                cx.spend(prices::moved_cells(u64::from(*count)))?;
            }
            Instr::Load(to, pointer, offset, count) => {
                through(pointer, offset).map(|from| cx.heap.load(from, &mut frame[cells(to, count)]))?
            }
            Instr::Store { pointer, offset, from, cells: count } => {
                through(pointer, offset).map(|to| cx.heap.store(to, &frame[cells(from, count)]))?
            }
            Instr::LoadElement(unsigned, to, element, count) => {
                address(element, unsigned).map(|from| cx.heap.load(from, &mut frame[cells(to, count)]))?
            }
            Instr::StoreElement { element, from, cells: count, unsigned } => {
                address(element, unsigned).and_then(|to| cx.store_element(to, &frame[cells(from, count)]))?
            }
            Instr::MapGet { to, map, key, ty } => cx.map_get(ty, frame[at(map)], frame, at(key), at(to))?,
            Instr::MapSet { map, key, from, ty } => cx.map_insert(
                ty,
                frame[at(map)],
                &frame[at(key)..][..ty.key_cells],
                &frame[at(from)..][..ty.value_cells],
            )?,
            // The fast path leaves `Offset`, `Element`, `Arithmetic`, `CheckShift` and `Reslice` only when they panic.
            Instr::Offset(..) => return Err(cx.nil_dereference()),
            Instr::Element(_, element, unsigned) => return address(element, unsigned).map(drop),
            Instr::Arithmetic(..) => return Err(cx.runtime_error("integer divide by zero")),
            Instr::CheckShift(_) => return Err(cx.runtime_error("negative shift amount")),
            Instr::CheckType(interface, from, ty) => cx.assert_type(*from, frame[at(interface)], *ty)?,
            Instr::Reslice(_, reslice) => return Err(cx.reslice_panic(reslice, frame)),
            // The fast path leaves a jump only when the fuel has run out. The payment above has refilled it, so the
            // jump is set up to run again.
            Instr::Jump(_) | Instr::JumpIf(..) | Instr::JumpIfLess(..) | Instr::JumpIfEqual(..) => {
                self.frames[top].pc -= 1
            }
            Instr::Call { callee, at: start, .. } => {
                let callee = match callee {
                    CallTarget::Static(code) => Callee::Code(*code as usize),
                    CallTarget::Value(slot) => Callee::Value(frame[at(slot)]),
                    CallTarget::Method(slot, name) => {
                        Callee::Method([frame[at(slot)], frame[at(slot) + 1]], *name as usize)
                    }
                };
                self.call(callee, base + at(start), None)?;
            }
            Instr::NativeCall { code, at: start } => self.call_native(*code as usize, base + at(start))?,
            Instr::Append(append) => {
                // An append in the library is recorded at the author's call of that library function. The author's own
                // frames above it are skipped, because a library function such as `slices.Collect` appends from inside
                // the author's iterator.
                let mut callers = self
                    .frames
                    .iter()
                    .rev()
                    .take_while(|_| append.site.is_none())
                    .skip_while(|frame| !frame.code.is_library);
                cx.here = callers.find_map(Frame::span).unwrap_or(cx.here);
                cx.append(append, frame)?
            }
            Instr::RunDeferred => _ = self.call_deferred(self.frames[top].pc - 1)?,
            Instr::Unwind => self.unwind()?,
            Instr::Native => self.start_native(base)?,
            Instr::Resume => self.resume(base)?,
            Instr::Other(to, other) => self.run_other(at(to), other, base)?,
            Instr::Const(..)
            | Instr::Move(..)
            | Instr::Float(..)
            | Instr::Wrap(..)
            | Instr::Compare(..)
            | Instr::Observe { .. }
            | Instr::Return
            | Instr::Halt => unreachable!("the fast path runs it"),
        }
        Ok(())
    }

    /// Runs `other` in the frame at `base`, and puts its result in the slot `to`.
    #[inline(always)]
    fn run_other(&mut self, to: usize, other: &'a Other, base: usize) -> Flow {
        let (types, cx, frame) = (self.cx.types, &mut self.cx, &self.stack[base..]);
        let cell = |slot: &Slot| frame[*slot as usize];
        // The frame's cells from a slot on, for callees that know how many of them they need.
        let from = |slot: &Slot| &frame[*slot as usize..];
        // The two cells of a string or an interface, or the pointer and length of a slice.
        let pair = |slot: &Slot| [cell(slot), cell(&(slot + 1))];
        let value = |slot: &Slot, ty: &Type| &from(slot)[..types.cells(*ty)];
        let result: &[u64] = match other {
            Other::New(ty, residence) => &[cx.allocate_variable(*residence, *ty)?],
            Other::Reset { pointer, cells } => return cx.clear_cells(cell(pointer), (*cells).into()),
            Other::CheckNil(interface) if cell(interface) == 0 => return Err(cx.nil_dereference()),
            Other::CheckNil(_) => &[],
            Other::CheckOffStack(pointer) => return cx.check_off_stack(cell(pointer)),
            Other::CheckUnfused(bits, a, b) => return cx.check_unfused(*bits, cell(a), cell(b)),
            Other::SliceLiteral(source, len) => {
                &self.new_slice(source, Maker::Composite, Header { len: *len, cap: *len })?.cells()
            }
            Other::CopyValue { to, from, cells } => return cx.copy_cells(cell(to), cell(from), (*cells).into(), false),
            Other::Convert(from, to, number) => &[cx.convert_number(*from, *to, cell(number))?],
            Other::Concatenate(operands, backing) => &cx.concatenate(operands.iter().map(pair), *backing)?,
            Other::Strings(op @ (BinaryOp::Eq | BinaryOp::Ne), a, b) => {
                &[(cx.equal(Type::STRING, from(a), from(b))? == (*op == BinaryOp::Eq)).into()]
            }
            Other::Strings(op, a, b) => &[holds(*op, cx.order(Type::STRING, from(a), from(b))?).into()],
            Other::Equal(ty, a, b) => &[cx.equal(*ty, from(a), from(b))?.into()],
            Other::CheckSameValue(ty, early, error) => {
                let (early, late) = (value(early, ty), value(&(to as Slot), ty));
                cx.spend(prices::moved_cells(early.len() as u64))?;
                let agree = early == late || types.shape(*ty).is_string() && cx.equal(*ty, early, late)?;
                return if agree { Ok(()) } else { Err(Stop::Refuse(error.clone())) };
            }
            Other::MinMax(op, ty, a, b) => &Value::from_slice(cx.min_or_max(*op, *ty, value(a, ty), value(b, ty))?),
            Other::Make { source, len, cap } => {
                let (len, cap) = (cell(len) as i64, cell(cap) as i64);
                &self.make(source, len, cap)?.cells()
            }
            Other::Copy { elem, to, from, is_written } => {
                let ([target, target_len], [source, source_len]) = (pair(to), pair(from));
                if *is_written && (target_len < source_len || source_len == 0) {
                    cx.heap.note(|| Change::Event(Event::ShortCopy(target_len, source_len), target));
                }
                let copied = target_len.min(source_len);
                cx.count_copy(copied * elem.layout.size);
                cx.copy_cells(target, source, copied * u64::from(elem.cells), false)?;
                &[copied]
            }
            Other::Clear(elem, slice) => {
                return cx.clear_cells(cell(slice), cell(&(slice + 1)) * u64::from(elem.cells));
            }
            Other::MoveToHeap { elem, keeps_capacity, site } => {
                let older_objects = self.frames[self.frames.len() - 1].older_objects;
                &cx.move_to_heap(*elem, Slice::of(&frame[to..]), *keeps_capacity, *site, older_objects)?.cells()
            }
            Other::ArrayOf(slice, len) => &[cx.array_of(Slice::of(from(slice)), *len)?],
            Other::ToString(ty, operand, backing) => &cx.convert_to_string(*ty, from(operand), *backing)?,
            Other::ToSlice(source, text) => {
                let text = pair(text);
                &self.convert_to_slice(source, text)?.cells()
            }
            Other::Decode(text, offset) => &cx.decode_at(pair(text), cell(offset)),
            Other::Box(ty, operand) => &cx.boxed(*ty, value(operand, ty))?,
            Other::Implements(ty, interface) => &[cx.implements(cell(interface), *ty)?.into()],
            Other::Closure { code, bound, from: captured, cells, residence } => {
                cx.reserve(CELL_BYTES * u64::from(*cells))?;
                // A function value is the index of its code, whether a receiver is bound, and the captured cells.
                let words = [&[*code as u64, (*bound).into()], &from(captured)[..*cells as usize]].concat();
                &[cx.heap.add(Cells::Words(words), Type::UINTPTR, 0, true, *residence)]
            }
            Other::Map(op, ty, map) => &cx.map_operation(*op, ty, cell(map), frame)?,
            Other::Channel(op, elem, channel) => &cx.channel_operation(*op, *elem, cell(channel), frame)?,
            Other::Select { cases, has_default } => &[cx.select(cases, *has_default, frame)?],
            Other::Address(op, operand) => &cx.address_operation(*op, from(operand), frame)?,
            Other::CheckCapacity(slice) => &[cx.check_capacity(from(slice)[2]).map(|()| from(slice)[2])?],
            Other::Count(counted) => return cx.count(counted, frame),
            Other::Uncounted(why) => {
                cx.leave_uncounted(*why);
                &[]
            }
            Other::IterationBoundary(span) => {
                cx.pass_iteration_boundary(*span);
                &[]
            }
            Other::UseOfN => {
                cx.benchmarks.note_use_of_n();
                &[]
            }
            Other::UncountedCall(why) => {
                cx.ledger.is_in_stand_in = false;
                cx.leave_uncounted(*why);
                &[]
            }
            Other::ResultResidence(residence) => {
                cx.ledger.result_residence = Some(*residence);
                &[]
            }
            Other::RangeFault(state) => return Err(cx.range_fault(cell(state))),
            Other::FrameNumber => {
                self.take_defer_record();
                &[self.frames.len() as u64 - 1]
            }
            Other::Defer { function, frame, is_repeated } => {
                let (function, frame) = (cell(function), frame.as_ref().map(cell));
                return self.defer(function, frame.map_or(self.frames.len() - 1, |frame| frame as usize), *is_repeated);
            }
            Other::Panic(thrown) => return Err(cx.panic_with(pair(thrown))),
            Other::Recover => &self.recover()?,
            Other::Print(operands, line) => {
                return fmt::builtin_print(cx, operands.iter().map(|(ty, slot)| (*ty, value(slot, ty))), *line);
            }
            Other::Mark(mark) => return self.reach_mark(mark, base),
            Other::Returns(inlined) => return self.observe_return(*inlined, Ending::Done),
            Other::GrowAsIfRead { elem, slice, appended } => {
                &[cx.grow_as_if_read(*elem, Slice::of(from(slice)).header(), frame[to], appended.call(frame))]
            }
            Other::Answer(number, call) => return self.answer(*number, call.as_ref(), base),
        };
        copy_cells(&mut self.stack[base + to..][..result.len()], result);
        Ok(())
    }
}
