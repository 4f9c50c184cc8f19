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

    /// Runs the newest frame until it calls or returns.
    fn run_frame(&mut self) -> Flow {
        let top = self.frames.len() - 1;
        let Frame { code, base, mut pc, .. } = self.frames[top];
        let at = |slot: &Slot| base + *slot as usize;
        loop {
            pc = run_plain(&code.instrs, pc, &mut self.stack[base..], &mut self.steps) + 1;
            self.frames[top].pc = pc;
            self.steps -= 1;
            match &code.instrs[pc - 1] {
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
                // These are left over only when they fail.
                Instr::Element { len, index, unsigned, .. } => {
                    return Err(self.index_panic(self.stack[at(index)], *unsigned, self.stack[at(len)]));
                }
                Instr::Arithmetic(..) => return Err(self.runtime_error("integer divide by zero")),
                Instr::Jump(_) | Instr::JumpIf(..) | Instr::Compare(..) | Instr::Const(..) | Instr::Static(..) => {
                    self.spend(0)?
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

/// Runs the instructions that need nothing but their frame, and gives the place of the first that needs more.
#[inline]
fn run_plain(instrs: &[Instr], mut pc: usize, frame: &mut [u64], steps: &mut i64) -> usize {
    let at = |slot: &Slot| *slot as usize;
    loop {
        let mut next = pc + 1;
        match &instrs[pc] {
            Instr::Const(to, value) => frame[at(to)] = *value,
            Instr::Static(to, id) => frame[at(to)] = Heap::static_pointer(*id),
            Instr::Move(to, from, 1) => frame[at(to)] = frame[at(from)],
            Instr::Element { to, array, len, index, stride, .. } if frame[at(index)] < frame[at(len)] => {
                frame[at(to)] = frame[at(array)] + frame[at(index)] * u64::from(*stride);
            }
            Instr::Arithmetic(to, op, int, left, right) => {
                match arithmetic::integer(*op, *int, frame[at(left)], frame[at(right)]) {
                    Some(result) => frame[at(to)] = result,
                    None => return pc,
                }
            }
            Instr::Compare(to, op, signed, left, right) => {
                frame[at(to)] = arithmetic::compare(*op, *signed, frame[at(left)], frame[at(right)]).into();
            }
            Instr::Jump(target) if *steps >= 0 => next = *target,
            Instr::JumpIf(condition, when, target) if (frame[at(condition)] != 0) == *when => next = *target,
            Instr::JumpIf(..) => {}
            _ => return pc,
        }
        *steps -= 1;
        pc = next;
    }
}
