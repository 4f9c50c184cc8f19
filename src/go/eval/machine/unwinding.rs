//! Deferred calls, panics and `recover`.
//!
//! A panic pops frames one at a time. While the newest frame has a deferred call, the panic pushes that call and lets
//! the machine run it. The call returns to the `Unwind` instruction at the end of the deferring function's code, which
//! goes on with the panic, or makes the function return normally if the call has recovered.
//!
//! `t.Fatal` ends a test in the same way, with [`PanicValue::Goexit`].

use crate::diagnostic::{Span, unsupported};
use crate::go::choices::Question;
use crate::go::code::Instr;
use crate::go::eval::heap::Pointer;
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::observer::Ending;
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::values::panics::PanicValue;
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Machine, Stop, fmt, prices};
use crate::go::types::Shape;
use crate::message::message;
use crate::runtime::BackingFeature;
use crate::trace::Uncounted;

/// About how much memory one panic under way takes, with its message.
const PANIC_BYTES: u64 = 256;

/// How many records of deferred calls a processor keeps for reuse (`deferpoolbuf` in `runtime/runtime2.go`). Any more go to
/// a list that each garbage collection drops.
const POOLED_RECORDS: usize = 32;

/// The runtime's records of the deferred calls that can't have theirs on the stack, such as those of a loop. They come from a
/// pool, so a program allocates one only when it needs more at once than ever before (`newdefer` in `runtime/panic.go`).
#[derive(Default)]
pub(crate) struct DeferRecords {
    in_use: usize,
    /// How many records the pool is sure to have, if none is in use.
    pooled: usize,
}

/// A call that a `defer` statement has set up and that has not run yet.
pub(crate) struct Deferred {
    /// A function value that takes no arguments. The deferred call's own arguments are captured in it.
    pub(crate) function: Pointer,
    /// The index of the frame whose end runs this call.
    frame: usize,
    /// The block of the chain that this call's output belongs to.
    block: usize,
    /// The `defer` statement, if a view observes memory and the author wrote the statement.
    statement: Option<Span>,
    /// Whether the call has one of the [`DeferRecords`].
    has_record: bool,
}

/// A panic that is under way.
pub(crate) struct Panic {
    pub(crate) thrown: PanicValue,
    recovered: bool,
    /// The index of the frame whose deferred calls the panic is now running.
    frame: usize,
    /// The source of the instruction that panicked.
    pub(crate) span: Span,
    /// The block of the chain that the panic belongs to.
    pub(crate) block: usize,
}

impl Panic {
    fn is_goexit(&self) -> bool {
        matches!(self.thrown, PanicValue::Goexit)
    }
}

impl Machine<'_> {
    /// Defers a call of `function` until the frame with the index `frame` ends.
    pub(crate) fn defer(&mut self, function: Pointer, frame: usize, is_repeated: bool) -> Flow {
        // Older compilers put fewer records on the stack.
        let has_record = is_repeated || !self.cx.target.has(BackingFeature::CountableValues);
        // In the body of a range over a function, `defer` belongs to the function around the loop. The iterator's frame
        // is newer than that one, so the iterator's own deferred calls must stay on top and run first.
        let above = self.deferred.iter().rev().take_while(|call| call.frame > frame).count();
        let statement = self.observer.as_ref().and_then(|observer| observer.statement_in(self.frames.len() - 1));
        let call = Deferred { function, frame, block: self.cx.printing_block(), statement, has_record };
        self.deferred.insert(self.deferred.len() - above, call);
        if has_record {
            self.take_defer_record();
            self.defer_records.in_use += 1;
        }
        // The list of deferred calls may have twice the capacity that it uses.
        self.cx
            .reserve(2 * size_of_val(&self.deferred[..]) as u64)
            .and_then(|()| self.cx.spend(prices::OBJECT + above as u64))
    }

    /// Notes in the ledger that the runtime needs one more of the [`DeferRecords`] than are in use.
    pub(crate) fn take_defer_record(&mut self) {
        let records = &mut self.defer_records;
        if !self.cx.target.has(BackingFeature::CountableValues) {
            self.cx.leave_uncounted(Uncounted::OldRelease);
        } else if records.in_use >= records.pooled {
            records.pooled = POOLED_RECORDS.min(records.in_use + 1);
            self.cx.leave_uncounted(Uncounted::ColdPool);
        }
    }

    /// Starts the newest frame's next deferred call, which will return to the frame's instruction at `pc`. Returns
    /// false if the frame has no deferred call left.
    pub(crate) fn call_deferred(&mut self, pc: usize) -> Flow<bool> {
        let top = self.frames.len() - 1;
        let Some(next) = self.deferred.last().filter(|call| call.frame == top) else { return Ok(false) };
        let statement = next.statement;
        self.frames[top].pc = pc;
        let is_unwinding = matches!(self.frames[top].code.instrs[pc], Instr::Unwind);
        self.observe_deferred_call(statement, if is_unwinding { Ending::Unwinding } else { Ending::Done })?;
        let call = self.deferred.pop().expect("it was just there");
        self.defer_records.in_use -= usize::from(call.has_record);
        self.cx.output.deferring_block = Some(call.block).filter(|block| *block != self.cx.recorder.current_block());
        if let Some(block) = self.cx.output.deferring_block {
            self.blocks[block].deferred_output.get_or_insert(self.cx.output.by_block[block].len());
        }
        self.call_above(Callee::Value(call.function), &[]).map(|()| true)
    }

    /// Starts a panic at the running instruction. The program is refused if real Go might panic at another moment,
    /// because the order of evaluation or the order of a map is open.
    pub(crate) fn start_panic(&mut self, thrown: PanicValue) -> Flow {
        if self.cx.executable.read_twice.contains(&self.cx.here) {
            return Err(Stop::Refuse(Question::Order.refusal(self.cx.here)));
        }
        if matches!(thrown, PanicValue::Goexit) && self.observer.is_some() {
            return Err(self.cx.unsupported("pictures of memory for a test that Fatal or Skip ends"));
        }
        self.cx.refuse_in_commuting_loop()?;
        self.push_panic(thrown)?;
        self.observe_panic()?;
        self.unwind()
    }

    fn push_panic(&mut self, thrown: PanicValue) -> Flow {
        let (frame, span, block) = (self.frames.len() - 1, self.cx.here, self.cx.printing_block());
        if !matches!(thrown, PanicValue::Goexit) {
            self.cx.leave_uncounted(Uncounted::Panic);
        }
        self.panics.push(Panic { thrown, recovered: false, frame, span, block });
        self.cx.reserve(PANIC_BYTES * self.panics.len() as u64)?;
        self.cx.spend(prices::PANIC)
    }

    /// Drops the panics that have started since the frame with the index `frame` was pushed.
    fn end_panics(&mut self, frame: usize) {
        while self.panics.pop_if(|panic| panic.frame >= frame).is_some() {}
    }

    /// Pops frames for the newest panic, until a deferred call has been started, the panic has been recovered, or a
    /// sentinel frame is reached.
    pub(crate) fn unwind(&mut self) -> Flow {
        loop {
            let (top, newest) = (self.frames.len() - 1, self.panics.len() - 1);
            let code = self.frames[top].code;
            self.panics[newest].frame = top;
            if self.panics[newest].recovered {
                // If the goroutine was already ending when a deferred call panicked, it goes on ending.
                if let Some(exit) = self.panics.iter().rposition(|panic| panic.is_goexit() && panic.frame >= top) {
                    self.panics.truncate(exit + 1);
                    continue;
                }
                self.frames[top].pc = code.exit;
                self.end_panics(top);
                return Ok(());
            }
            if let Some((_, task)) = self.tasks.last_mut().filter(|(frame, _)| *frame == top) {
                let is_goroutine = task.is_goroutine();
                if is_goroutine == self.panics[newest].is_goexit() && task.catch(&mut self.cx)? {
                    self.end_panics(top);
                    return Ok(());
                }
                self.tasks.pop();
                // A panic that leaves its goroutine ends the program. Only package `testing` still has work to do.
                if is_goroutine {
                    self.deferred.retain(|call| self.frames[call.frame].code.is_library);
                }
            }
            match self.call_deferred(code.instrs.len() - 1) {
                Ok(false) if !std::ptr::eq(code, self.sentinel) => {
                    self.observe_return(0, Ending::Unwinding)?;
                    self.frames.pop();
                }
                Err(Stop::Panic(thrown)) => self.push_panic(*thrown)?,
                outcome => return outcome.map(drop),
            }
        }
    }

    /// The built-in `recover`. It stops a panic only in a function that the panic has called directly, as a deferred
    /// call. Wrappers that the compiler has put in between don't count. See `gorecover` in Go's `runtime/panic.go`.
    ///
    /// ```go
    /// defer func() { recover() }()              // stops the panic
    /// defer func() { func() { recover() }() }() // does not
    /// ```
    pub(crate) fn recover(&mut self) -> Flow<Interface> {
        let is_wrapper = |at: &usize| {
            let frame = &self.frames[*at];
            matches!(frame.code.instrs[..frame.pc].last(), Some(Instr::Call { forwards_recover: true, .. }))
        };
        let caller = (0..self.frames.len() - 1).rfind(|at| !is_wrapper(at));
        // A call that a panic has made returns to an `Unwind` instruction.
        let unwinding =
            caller.filter(|at| matches!(self.frames[*at].code.instrs.get(self.frames[*at].pc), Some(Instr::Unwind)));
        let Some(panic) = self.panics.last_mut().filter(|panic| Some(panic.frame) == unwinding && !panic.recovered)
        else {
            return Ok([0, 0]);
        };
        panic.recovered = !panic.is_goexit();
        match panic.thrown.clone() {
            PanicValue::Value(value) => Ok(value),
            PanicValue::Runtime(text) => self.cx.new_error(text.into_bytes()),
            PanicValue::Goexit => Ok([0, 0]),
        }
    }

    /// If `stop` is a panic, returns the text that Go's runtime prints after `panic: `. Any other `stop` is passed on
    /// as the error.
    pub(crate) fn uncaught_panic_text(&mut self, stop: Stop) -> Flow<String> {
        let Stop::Panic(thrown) = stop else { return Err(stop) };
        let span = self.panics.last().map_or(self.cx.here, |panic| panic.span);
        let refuse = |what| Err(Stop::Refuse(unsupported(span, what)));
        if self.panics.len() > 1 {
            return refuse(message!(phrase.nested_panic));
        }
        let value = match *thrown {
            PanicValue::Runtime(text) => return Ok(text),
            PanicValue::Value(value) => value,
            PanicValue::Goexit => return refuse(message!(phrase.goexit)),
        };
        let (ty, cells) = self.cx.unboxed(value).expect("nil is never thrown");
        let text = match (self.cx.text_methods(ty)?.text, self.cx.types.shape(ty)) {
            (Some(name), _) => {
                let text = self.invoke_callee(Callee::Method(value, name), &[])?;
                self.cx.text(&text)?.into_owned()
            }
            (None, Shape::String | Shape::Int(_) | Shape::Bool) if self.cx.types.named(ty).is_none() => {
                fmt::plain_text(&mut self.cx, ty, &cells)?
            }
            _ => {
                return refuse(message!(phrase.panic_value));
            }
        };
        if text.contains(&b'\n') { refuse(message!(phrase.panic_lines)) } else { Ok(lossy(&text)) }
    }
}
