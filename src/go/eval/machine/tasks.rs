//! Library functions. One that calls the program waits in an ordinary frame, so calls never nest on Rust's stack.

use std::cell::Cell;

use crate::go::eval::context::Context;
use crate::go::eval::heap::copy_cells;
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::natives::Arguments;
use crate::go::eval::{Flow, Machine, Value, prices};

/// Where `Resume` is in the code of a library function.
const RESUME: usize = 1;

/// A library function that is under way.
pub(crate) trait Task {
    /// Goes on. `results` start with those of the call that it asked for, if it did.
    fn resume(&mut self, cx: &mut Context<'_>, results: &[u64]) -> Flow<Step>;

    /// That call has panicked. Tells whether the task recovers, and is to be resumed.
    fn catch(&mut self, cx: &mut Context<'_>) -> Flow<bool>;

    /// Adds the cells that may be pointers, for the collector.
    fn add_roots(&self, held: &mut Vec<u64>);
}

pub(crate) enum Step {
    Call(Callee, Value),
    Done(Value),
}

impl Machine<'_> {
    pub(crate) fn start_native(&mut self, base: usize) -> Flow {
        let code = self.frames[self.frames.len() - 1].code;
        let number =
            (std::ptr::from_ref(code).addr() - self.cx.executable.functions.as_ptr().addr()) / size_of_val(code);
        let (native, signature) = self.natives[number].zip(code.native.as_ref()).expect("it is written in Rust");
        let (results, cells) = self.stack[base + 1..].split_at_mut(code.result_cells as usize);
        let args = Arguments { cells, signature, results: Cell::from_mut(results).as_slice_of_cells() };
        if self.cx.heap.is_counting_allocations() && !signature.routine.attributes.allocates_as_modelled(self.cx.target)
        {
            self.cx.heap.stop_counting_allocations();
        }
        let Some(task) = native(&mut self.cx, args)? else {
            self.frames.pop();
            return self.cx.spend(prices::LIBRARY_CALL);
        };
        self.tasks.push((self.frames.len() - 1, task));
        self.resume(base)
    }

    pub(crate) fn resume(&mut self, base: usize) -> Flow {
        let top = self.frames.len() - 1;
        self.frames[top].pc = RESUME;
        let results = self.stack.get(self.frames[top].end() + 1..).unwrap_or_default();
        let step = self.tasks.last_mut().expect("a task waits").1.resume(&mut self.cx, results);
        if !matches!(step, Ok(Step::Call(..))) {
            self.tasks.pop();
        }
        match step? {
            Step::Call(callee, args) => self.call_above(callee, &args),
            Step::Done(results) => {
                copy_cells(&mut self.stack[base + 1..][..results.len()], &results);
                self.frames.pop();
                self.cx.spend(prices::LIBRARY_CALL)
            }
        }
    }
}
