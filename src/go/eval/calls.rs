//! Frames and calls.

use super::heap::Pointer;
use super::{Flow, Machine, Stop};
use crate::go::code::{CLOSURE_HEADER, Code, Target as Callee};
use crate::limits;

pub(super) struct Frame<'a> {
    pub(super) code: &'a Code,
    /// The next instruction. The inner loop updates it before anything that may look.
    pub(super) pc: usize,
    pub(super) base: usize,
    /// Where the caller wants the results.
    pub(super) results: usize,
    /// Each with the block that deferred it.
    pub(super) deferred: Vec<(Pointer, usize)>,
    /// The panic that `recover` may stop here.
    pub(super) recovers: Option<usize>,
    /// How many panics were under way when it was called.
    pub(super) older_panics: usize,
    /// How many objects had been made by then.
    pub(super) older_objects: u64,
}

impl<'a> Machine<'a> {
    /// Calls a function to its end, from anywhere but the inner loop.
    pub(super) fn invoke(
        &mut self,
        code: usize,
        closure: Pointer,
        args: &[u64],
        recovers: Option<usize>,
    ) -> Flow<Vec<u64>> {
        let code = &self.executable.functions[code];
        if let Some(routine) = &code.routine {
            return self.call_native(routine, args);
        }
        if self.reentries >= limits::NESTING {
            return Err(Stop::Refuse(limits::too_deep(self.span())));
        }
        let (floor, results) = (self.frames.len(), self.stack.len());
        self.stack.resize(results + code.result_cells as usize, 0);
        let params = self.push_frame(code, closure, results, recovers)?;
        self.stack[params..params + args.len()].copy_from_slice(args);
        self.reentries += 1;
        let outcome = self.run_above(floor);
        self.reentries -= 1;
        let values = self.stack.split_off(results);
        outcome.map(|()| values)
    }

    pub(super) fn call_value(&mut self, function: Pointer, args: &[u64], recovers: Option<usize>) -> Flow<Vec<u64>> {
        let (code, mut all) = self.open_closure(function)?;
        all.extend(args);
        self.invoke(code, function, &all, recovers)
    }

    /// A function value's code, and the receiver that it is bound to.
    fn open_closure(&mut self, function: Pointer) -> Flow<(usize, Vec<u64>)> {
        self.check_not_nil(function)?;
        let cells = self.heap.words(function);
        Ok((cells[0] as usize, if cells[1] == 1 { cells[CLOSURE_HEADER as usize..].to_vec() } else { Vec::new() }))
    }

    /// Gives the index in the stack where the arguments go.
    fn push_frame(&mut self, code: &'a Code, closure: Pointer, results: usize, recovers: Option<usize>) -> Flow<usize> {
        let (base, cells) = (self.stack.len(), code.frame_cells.max(1) as usize);
        if self.frames.len() >= limits::CALL_DEPTH {
            return Err(self.limit(format!("calls nest more than {} deep", limits::CALL_DEPTH)));
        }
        if (base + cells) * 8 > limits::STACK_BYTES {
            return Err(self.limit(format!("the calls under way take more than {} MiB", limits::STACK_BYTES >> 20)));
        }
        self.spend(4 + cells as u64 / 8)?;
        self.stack.resize(base + cells, 0);
        self.stack[base] = closure;
        self.frames.push(Frame {
            code,
            pc: 0,
            base,
            results,
            deferred: Vec::new(),
            recovers,
            older_panics: self.panics.len(),
            older_objects: self.heap.births(),
        });
        Ok(base + 1 + code.result_cells as usize)
    }

    pub(super) fn call(
        &mut self,
        callee: &Callee,
        base: usize,
        args: usize,
        results: usize,
        recovers: Option<usize>,
    ) -> Flow {
        self.collect_if_due()?;
        let (closure, (code, mut receiver)) = match callee {
            Callee::Static(code) => (0, (*code, Vec::new())),
            Callee::Value(slot) => {
                (self.stack[base + *slot as usize], self.open_closure(self.stack[base + *slot as usize])?)
            }
            Callee::Method(slot, name) => (0, self.method_of(self.cells_at(base + *slot as usize), *name)?),
        };
        let code = &self.executable.functions[code];
        let args = args..args + code.param_cells as usize - receiver.len();
        if let Some(routine) = &code.routine {
            receiver.extend(&self.stack[args]);
            let values = self.call_native(routine, &receiver)?;
            self.stack[results..][..values.len()].copy_from_slice(&values);
            return Ok(());
        }
        let params = self.push_frame(code, closure, results, recovers)?;
        self.stack[params..][..receiver.len()].copy_from_slice(&receiver);
        self.stack.copy_within(args, params + receiver.len());
        Ok(())
    }
}
