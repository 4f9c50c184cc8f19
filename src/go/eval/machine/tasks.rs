//! Calls of the library functions that are written in Rust.
//!
//! Most such functions return at once. But `fmt.Println(v)` may have to call `v.String()`, which may call `fmt` again,
//! to any depth. So a function that calls back into the program returns a [`Task`], which is resumed each time one of
//! its calls returns. The task waits in an ordinary frame of the machine, and Rust's own stack does not grow.

use std::cell::Cell;

use crate::go::eval::context::Context;
use crate::go::eval::heap::copy_cells;
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::natives::Arguments;
use crate::go::eval::{Flow, Machine, Value, prices};

/// The index of the `Resume` instruction in a Rust library function's code, which starts with `Native`.
const RESUME: usize = 1;

/// A call of a Rust library function that can pause in order to call a function of the Go program.
pub(crate) trait Task {
    /// Runs the task until it needs a call or is done. If the task last asked for a call, `results` starts with that
    /// call's results.
    fn resume(&mut self, cx: &mut Context<'_>, results: &[u64]) -> Flow<Step>;

    /// Tells the task that the call it asked for has panicked. Returns true if the task recovers and is to be resumed.
    fn catch(&mut self, cx: &mut Context<'_>) -> Flow<bool>;

    /// Whether Go makes the task's call on another goroutine. Such a task is told of that goroutine's end by
    /// [`Self::catch`], and of no panic. Other tasks are told only of panics.
    fn is_goroutine(&self) -> bool {
        false
    }

    /// Adds to `held` every cell of the task that may be a pointer, so that the collector keeps those objects.
    fn add_roots(&self, held: &mut Vec<u64>);
}

/// Why a task has stopped running.
pub(crate) enum Step {
    /// The task needs this function to be called with these arguments.
    Call(Callee, Value),
    /// The task has finished with these results.
    Done(Value),
}

impl Machine<'_> {
    /// Runs the Rust implementation of the library function whose frame is the newest, and starts at `base`.
    pub(crate) fn start_native(&mut self, base: usize) -> Flow {
        let code = self.frames[self.frames.len() - 1].code;
        // A frame has only a reference to its code, so the function's index is worked out from that address.
        let number =
            (std::ptr::from_ref(code).addr() - self.cx.executable.functions.as_ptr().addr()) / size_of_val(code);
        let (native, signature) = self.natives[number].zip(code.native.as_ref()).expect("it is written in Rust");
        let (results, cells) = self.stack[base + 1..].split_at_mut(code.result_cells as usize);
        let args = Arguments { cells, signature, results: Cell::from_mut(results).as_slice_of_cells() };
        if self.cx.ledger.is_on
            && let Some(why) = signature.routine.why_uncounted(self.cx.target)
        {
            self.cx.leave_uncounted(why);
        }
        self.cx.observe_arguments(&cells[..code.param_cells as usize]);
        let Some(task) = native(&mut self.cx, args)? else {
            self.frames.pop();
            return self.cx.spend(prices::LIBRARY_CALL);
        };
        self.tasks.push((self.frames.len() - 1, task));
        self.resume(base)
    }

    /// Resumes the newest task, whose frame starts at `base`.
    pub(crate) fn resume(&mut self, base: usize) -> Flow {
        let top = self.frames.len() - 1;
        self.frames[top].pc = RESUME;
        // The task's call had its frame just above this one, and left its results after the slot of its function value.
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
