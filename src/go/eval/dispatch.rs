//! The inner loop.

use super::calls::Frame;
use super::heap::Heap;
use super::{Flow, Machine, Stop, arithmetic};
use crate::go::code::{Instr, Slot};

impl Machine<'_> {
    /// Runs until only `floor` frames are left.
    pub(super) fn run_above(&mut self, floor: usize) -> Flow {
        while self.frames.len() > floor {
            match self.run_frame() {
                Err(Stop::Panic) => self.unwind(floor)?,
                other => other?,
            }
        }
        Ok(())
    }

    /// The inner loop. It runs the newest frame until that calls or returns.
    fn run_frame(&mut self) -> Flow {
        let top = self.frames.len() - 1;
        let Frame { code, base, mut pc, .. } = self.frames[top];
        let at = |slot: &Slot| base + *slot as usize;
        loop {
            let instr = &code.instrs[pc];
            pc += 1;
            self.frames[top].pc = pc;
            self.steps -= 1;
            match instr {
                Instr::Const(to, value) => self.stack[at(to)] = *value,
                Instr::Static(to, id) => self.stack[at(to)] = Heap::static_pointer(*id),
                Instr::Move(to, from, 1) => self.stack[at(to)] = self.stack[at(from)],
                Instr::Move(to, from, cells) => {
                    self.steps -= i64::from(cells / 8);
                    self.stack.copy_within(at(from)..at(from) + *cells as usize, at(to));
                }
                Instr::Zero(to, cells) => {
                    self.steps -= i64::from(cells / 8);
                    self.stack[at(to)..][..*cells as usize].fill(0);
                }
                Instr::Load(to, pointer, offset, cells) => {
                    let pointer = self.stack[at(pointer)];
                    self.check_not_nil(pointer)?;
                    self.steps -= i64::from(cells / 8);
                    self.heap.load(pointer + u64::from(*offset), &mut self.stack[at(to)..][..*cells as usize]);
                }
                Instr::Store { pointer, offset, from, cells } => {
                    let pointer = self.stack[at(pointer)];
                    self.check_not_nil(pointer)?;
                    self.steps -= i64::from(cells / 8);
                    self.heap.store(pointer + u64::from(*offset), &self.stack[at(from)..][..*cells as usize]);
                }
                Instr::Offset(to, pointer, offset) => {
                    self.check_not_nil(self.stack[at(pointer)])?;
                    self.stack[at(to)] = self.stack[at(pointer)] + u64::from(*offset);
                }
                Instr::Element { to, array, len, index, stride, unsigned } => {
                    let (index, len) = (self.stack[at(index)], self.stack[at(len)]);
                    if index >= len {
                        return Err(self.index_panic(index, *unsigned, len));
                    }
                    self.stack[at(to)] = self.stack[at(array)] + index * u64::from(*stride);
                }
                Instr::Arithmetic(to, op, int, left, right) => {
                    match arithmetic::integer(*op, *int, self.stack[at(left)], self.stack[at(right)]) {
                        Some(result) => self.stack[at(to)] = result,
                        None => return Err(self.runtime_error("integer divide by zero")),
                    }
                }
                Instr::Compare(to, op, signed, left, right) => {
                    self.stack[at(to)] =
                        arithmetic::compare(*op, *signed, self.stack[at(left)], self.stack[at(right)]).into();
                }
                Instr::Jump(target) => {
                    pc = *target;
                    if self.steps < 0 {
                        self.spend(0)?;
                    }
                }
                Instr::JumpIf(condition, when, target) => {
                    if (self.stack[at(condition)] != 0) == *when {
                        pc = *target;
                    }
                }
                Instr::Append(append) => self.append_instruction(append, base)?,
                Instr::Other(to, other) => self.other(at(to), other, base)?,
                Instr::Call { results, callee, args, forwards_recover } => {
                    let recovers = self.frames[top].recovers.filter(|_| *forwards_recover);
                    return self.call(callee, base, at(args), at(results), recovers);
                }
                Instr::Return => {
                    self.stack.copy_within(base + 1..base + 1 + code.result_cells as usize, self.frames[top].results);
                    self.stack.truncate(base);
                    self.frames.pop();
                    return Ok(());
                }
            }
        }
    }
}
