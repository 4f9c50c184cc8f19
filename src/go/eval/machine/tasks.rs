//! Calls of the library functions that are written in Rust.
//!
//! Most such functions return at once. But `fmt.Println(v)` may have to call `v.String()`, which may call `fmt` again,
//! to any depth. So a function that calls back into the program returns a [`Task`], which is resumed each time one of
//! its calls returns. The task waits in an ordinary frame of the machine, and Rust's own stack does not grow.

use std::cell::Cell;

use crate::go::code::{Code, NativeCode};
use crate::go::eval::context::Context;
use crate::go::eval::heap::copy_cells;
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::natives::{self, Arguments, Native};
use crate::go::eval::{Flow, Machine, Stop, Value, prices};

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

/// A library function that is written in Rust, with all that a call of it needs.
pub(crate) struct RustFunction<'a> {
    /// The function's index in the executable.
    number: usize,
    implementation: Native,
    signature: &'a NativeCode,
    result_cells: usize,
    param_cells: usize,
}

/// A call of a [`RustFunction`] that has not simply returned its results.
pub(crate) struct UnfinishedCall {
    number: usize,
    /// Where the function's frame would start on the stack.
    base: usize,
    /// The task that is to do the rest of the work, or the panic or refusal.
    outcome: Flow<Box<dyn Task>>,
}

impl<'a> RustFunction<'a> {
    /// Describes the function with the index `number`, if it is written in Rust.
    pub(crate) fn of((number, code): (usize, &'a Code)) -> Option<Self> {
        let signature = code.native.as_ref()?;
        let (result_cells, param_cells) = (code.result_cells as usize, code.param_cells as usize);
        Some(Self {
            number,
            implementation: natives::named(signature.routine.path),
            signature,
            result_cells,
            param_cells,
        })
    }

    /// Runs the function on `cells`, which is the stack from the index `base` on, and is laid out like a frame. Returns
    /// `None` if the function has given its results.
    #[inline(always)]
    pub(crate) fn call(&self, cx: &mut Context<'_>, cells: &mut [u64], base: usize) -> Option<Box<UnfinishedCall>> {
        let (results, cells) = cells[1..].split_at_mut(self.result_cells);
        let args = Arguments { cells, signature: self.signature, results: Cell::from_mut(results).as_slice_of_cells() };
        if cx.ledger.is_on {
            cx.ledger.is_in_stand_in = false;
            if let Some(why) = self.signature.routine.why_uncounted(cx.target) {
                cx.leave_uncounted(why);
            }
        }
        cx.observe_arguments(&cells[..self.param_cells]);
        let outcome = match (self.implementation)(cx, args) {
            Ok(None) => match cx.spend(prices::LIBRARY_CALL) {
                Ok(()) => return None,
                Err(stop) => Err(stop),
            },
            Ok(Some(task)) => Ok(task),
            Err(stop) => Err(stop),
        };
        Some(Box::new(UnfinishedCall { number: self.number, base, outcome }))
    }
}

impl Machine<'_> {
    /// Runs the library function with the index `number`, whose results and arguments are on the stack from `base` on.
    pub(crate) fn call_native(&mut self, number: usize, base: usize) -> Flow {
        let function = self.natives[number].as_ref().expect("it is written in Rust");
        function.call(&mut self.cx, &mut self.stack[base..], base).map_or(Ok(()), |call| self.finish_native_call(*call))
    }

    /// Gives a call the frame that its task or its panic needs. Any other call of a [`RustFunction`] goes without a
    /// frame, since pushing one takes longer than most of them do.
    pub(crate) fn finish_native_call(&mut self, UnfinishedCall { number, base, outcome }: UnfinishedCall) -> Flow {
        if matches!(outcome, Ok(_) | Err(Stop::Panic(_))) {
            self.call(Callee::Code(number), base, None)?;
        }
        self.tasks.push((self.frames.len() - 1, outcome?));
        self.resume(base)
    }

    /// Runs the library function whose frame is the newest, and starts at `base`. That frame was pushed by a call through
    /// a function value or an interface.
    pub(crate) fn start_native(&mut self, base: usize) -> Flow {
        let code = self.frames.pop().expect("the function has a frame").code;
        // A frame has only a reference to its code, so the function's index is worked out from that address.
        let number =
            (std::ptr::from_ref(code).addr() - self.cx.executable.functions.as_ptr().addr()) / size_of_val(code);
        self.call_native(number, base)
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
