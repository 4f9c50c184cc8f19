//! Decides which of three levels runs each instruction.
//!
//! | Level | What it runs |
//! |---|---|
//! | The [inner loop](super::inner_loop) | The common cases of the instructions that stay within one frame |
//! | The *fast path* around it, in this file | The common cases of calls, returns and [long instructions](super::long_instrs) |
//! | The [slow path](super::slow_path) | Everything else |
//!
//! The fuel is checked only at jumps and calls, since a program can't run for long without one of them. The one step
//! that each instruction costs is paid there too: a call pays for all of the callee's instructions in advance, a jump
//! backwards pays for those that will run again, and a jump forwards or a return gets back the price of those skipped.

use super::calls::{self, Frame};
use super::tasks::UnfinishedCall;
use super::{inner_loop, long_instrs};
use crate::go::code::Instr;
use crate::go::eval::{Flow, Machine, Stop};
use crate::go::fast_code::FastInstr;

impl Machine<'_> {
    /// Runs instructions until control comes back to the newest sentinel frame (see [`Self::invoke`]). If it is a panic
    /// that gets there, the result is still `Ok`, and the panic is left in `self.panics`.
    pub(crate) fn run(&mut self) -> Flow {
        loop {
            let unfinished =
                if self.has_small_frames { self.run_fast_path::<true>() } else { self.run_fast_path::<false>() };
            let Frame { code, pc, base, .. } = self.frames[self.frames.len() - 1];
            let outcome = match (unfinished, &code.instrs[pc - 1]) {
                (Some(call), _) => self.finish_native_call(*call),
                (None, Instr::Halt) => return Ok(()),
                (None, instr) => {
                    self.cx.here = code.spans[pc - 1].unwrap_or_else(|| calls::nearest_span(&self.frames));
                    self.cx.ledger.is_in_stand_in = code.is_stand_in;
                    self.run_slow_path(instr, base)
                }
            };
            match outcome {
                Ok(()) => {}
                Err(Stop::Panic(thrown)) => self.start_panic(*thrown)?,
                stopped => return stopped,
            }
        }
    }

    /// Runs instructions until one needs the slow path, and leaves the newest frame's `pc` just past that one. If that
    /// is the call of a library function which has run but has not simply returned, the result says what is left to do.
    ///
    /// A browser first runs WebAssembly from a quick and poor translation, and switches to a good one only when a
    /// function is called anew. So this function must not be inlined into its caller, which runs until the program ends.
    #[inline(never)]
    fn run_fast_path<const SMALL_FRAMES: bool>(&mut self) -> Option<Box<UnfinishedCall>> {
        let (stack, frames, cx) = (&mut self.stack[..], &mut self.frames, &mut self.cx);
        let Frame { mut code, mut base, mut pc, .. } = frames[frames.len() - 1];
        loop {
            let (cells, instrs) = (&mut stack[base..], &code.fast_instrs[..]);
            let instr;
            (pc, instr) = inner_loop::run::<SMALL_FRAMES>(cx, cells, instrs, pc);
            let top = frames.len() - 1;
            if let FastInstr::Return | FastInstr::MoveCellThenReturn(_) = instr {
                cx.meter.refund((instrs.len() - pc) as u64);
                Frame { code, base, pc, .. } = frames[top - 1];
                frames.truncate(top);
                continue;
            }
            frames[top].pc = pc;
            match *instr {
                FastInstr::Call(target, at) if cx.meter.fuel.get() >= 0 => {
                    let at = at as usize;
                    let fits = |callee: &_| calls::frame_fits(top + 1, self.usable_cells, base + at, callee);
                    let (callee, closure) = calls::prepare_fast_call(cx, target, cells, at, fits)?;
                    (code, base, pc) = (callee, base + at, 0);
                    cx.meter.charge(calls::price(code));
                    let frame = Frame { code, pc, base, older_objects: cx.heap.births() };
                    calls::enter(frames, &mut cells[at..], frame, closure);
                }
                FastInstr::NativeCall(number, at) if !cx.heap.is_collection_due() => {
                    cx.here = code.spans[pc - 1].unwrap_or_else(|| calls::nearest_span(frames));
                    let function = self.natives[number as usize].as_ref().expect("it is written in Rust");
                    if let Some(unfinished) = function.call(cx, &mut cells[at as usize..], base + at as usize) {
                        return Some(unfinished);
                    }
                }
                FastInstr::Long(ref long) => long_instrs::run(long, cx, cells)?,
                _ => return None,
            }
        }
    }
}
