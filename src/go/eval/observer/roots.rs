//! Finds the values, other than the variables in scope, that may keep an array from being garbage.

use crate::go::code::{Instr, Other};
use crate::go::eval::Machine;
use crate::go::eval::machine::calls::Frame;

impl Machine<'_> {
    /// The cells that the program may still use although the reader sees no variable for them: the compiler's
    /// temporaries, the operands of running statements, and the values that library functions and panics hold. Some of
    /// these cells may be dead already, so an array that only they reach is labelled neither as garbage nor as still in
    /// use.
    pub(super) fn unnamed_roots(&self) -> Vec<u64> {
        let mut roots: Vec<_> = self.panics.iter().flat_map(|panic| panic.thrown.pointers()).collect();
        for (_, task) in &self.tasks {
            task.add_roots(&mut roots);
        }
        for frame in self.frames.iter().filter(|frame| !std::ptr::eq(frame.code, self.sentinel)) {
            let (code, cells) = (frame.code, &self.stack[frame.base..frame.end()]);
            let running = frame.pc.saturating_sub(1);
            let live = code.live_ranges.iter().filter(|live| live.instrs.contains(&running));
            roots.extend(live.flat_map(|live| &cells[live.slots.start as usize..live.slots.end as usize]));
            // A stack frame's first cell is the function value, which keeps the captured variables alive. If the
            // function defers calls, its results are stored right after that cell while those calls run.
            roots.extend(&cells[..1 + if code.defers { code.result_cells as usize } else { 0 }]);
            roots.extend(cells.get(code.first_operand as usize..operands_end(frame)).unwrap_or_default());
        }
        roots
    }
}

/// The end of the operand slots that are in use in `frame`. The slots from there on hold only stale values of
/// statements that have finished.
fn operands_end(frame: &Frame<'_>) -> usize {
    let instrs = &frame.code.instrs;
    // A function that is running its deferred calls has no operands. A deferred call returns to the instruction that
    // made it, so `pc` is still at that instruction and not past it.
    if matches!(instrs.get(frame.pc), Some(Instr::RunDeferred | Instr::Unwind)) {
        return 0;
    }
    (match &instrs[frame.pc.saturating_sub(1)] {
        Instr::Call { at, .. } | Instr::NativeCall { at, .. } => *at,
        Instr::RunDeferred => 0,
        Instr::Other(_, other) => match &**other {
            Other::Mark(mark) => mark.operands_end,
            Other::Returns(_) => 0,
            _ => frame.code.frame_cells,
        },
        _ => frame.code.frame_cells,
    }) as usize
}
