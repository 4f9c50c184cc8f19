//! Deferred calls, panics under way, and `recover`.

use crate::diagnostic::{Span, unsupported};
use crate::go::choices::Question;
use crate::go::code::Instr;
use crate::go::eval::heap::Pointer;
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::observer::Ending;
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::values::panics::Thrown;
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Machine, Stop, fmt, prices};
use crate::go::types::Shape;

pub(crate) struct Deferred {
    pub(crate) function: Pointer,
    /// The number of the frame that deferred it, and the block that was running.
    frame: usize,
    block: usize,
    /// The `defer` statement, if memory is watched and the author wrote it.
    statement: Option<Span>,
}

pub(crate) struct Panic {
    pub(crate) thrown: Thrown,
    recovered: bool,
    /// The number of the frame that it has come down to.
    frame: usize,
    pub(crate) span: Span,
    /// The block that was running.
    pub(crate) block: usize,
}

impl Machine<'_> {
    pub(crate) fn defer(&mut self, function: Pointer, frame: usize) -> Flow {
        // An iterator's own deferred calls stay above those of the function that ranges over it.
        let above = self.deferred.iter().rev().take_while(|call| call.frame > frame).count();
        let statement = self.observer.as_ref().and_then(|observer| observer.statement_in(self.frames.len() - 1));
        let call = Deferred { function, frame, block: self.cx.printing_block(), statement };
        self.deferred.insert(self.deferred.len() - above, call);
        self.cx.heap.stop_counting_allocations();
        self.cx
            .reserve(2 * size_of_val(&self.deferred[..]) as u64)
            .and_then(|()| self.cx.spend(prices::OBJECT + above as u64))
    }

    /// Starts the newest frame's next deferred call, if it has one. That returns to the instruction at `pc`.
    pub(crate) fn call_deferred(&mut self, pc: usize) -> Flow<bool> {
        let top = self.frames.len() - 1;
        let Some(next) = self.deferred.last().filter(|call| call.frame == top) else { return Ok(false) };
        let statement = next.statement;
        self.frames[top].pc = pc;
        let is_unwinding = matches!(self.frames[top].code.instrs[pc], Instr::Unwind);
        self.observe_deferred_call(statement, if is_unwinding { Ending::Unwinding } else { Ending::Done })?;
        let call = self.deferred.pop().expect("it was just there");
        self.cx.output.deferring_block = Some(call.block).filter(|block| *block != self.cx.recorder.current_block());
        if let Some(block) = self.cx.output.deferring_block {
            self.blocks[block].deferred_output.get_or_insert(self.cx.output.by_block[block].len());
        }
        self.call_above(Callee::Value(call.function), &[]).map(|()| true)
    }

    pub(crate) fn start_panic(&mut self, thrown: Thrown) -> Flow {
        if self.cx.executable.read_twice.contains(&self.cx.here) {
            return Err(Stop::Refuse(Question::Order.refusal(self.cx.here)));
        }
        self.cx.refuse_in_commuting_loop()?;
        self.push_panic(thrown)?;
        self.observe_panic()?;
        self.unwind()
    }

    fn push_panic(&mut self, thrown: Thrown) -> Flow {
        let (frame, span, block) = (self.frames.len() - 1, self.cx.here, self.cx.printing_block());
        self.panics.push(Panic { thrown, recovered: false, frame, span, block });
        self.cx.heap.stop_counting_allocations();
        self.cx.reserve(256 * self.panics.len() as u64).and_then(|()| self.cx.spend(prices::PANIC))
    }

    /// Drops the panics that have started since the frame with this number was called.
    fn end_panics(&mut self, frame: usize) {
        while self.panics.pop_if(|panic| panic.frame >= frame).is_some() {}
    }

    /// Goes on with the newest panic, until there is a deferred call to make or it has reached the floor.
    pub(crate) fn unwind(&mut self) -> Flow {
        loop {
            let (top, newest) = (self.frames.len() - 1, self.panics.len() - 1);
            let code = self.frames[top].code;
            self.panics[newest].frame = top;
            if self.panics[newest].recovered {
                self.frames[top].pc = code.exit;
                self.end_panics(top);
                return Ok(());
            }
            if let Some((_, task)) = self.tasks.last_mut().filter(|(frame, _)| *frame == top) {
                if task.catch(&mut self.cx)? {
                    self.end_panics(top);
                    return Ok(());
                }
                self.tasks.pop();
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

    /// Only a function that a panic has called can stop it. The compiler's own wrappers don't count.
    pub(crate) fn recover(&mut self) -> Flow<Interface> {
        let passes_on = |at: &usize| {
            let frame = &self.frames[*at];
            matches!(frame.code.instrs[..frame.pc].last(), Some(Instr::Call { forwards_recover: true, .. }))
        };
        let caller = (0..self.frames.len() - 1).rfind(|at| !passes_on(at));
        let unwinding =
            caller.filter(|at| matches!(self.frames[*at].code.instrs.get(self.frames[*at].pc), Some(Instr::Unwind)));
        let Some(panic) = self.panics.last_mut().filter(|panic| Some(panic.frame) == unwinding && !panic.recovered)
        else {
            return Ok([0, 0]);
        };
        panic.recovered = true;
        match panic.thrown.clone() {
            Thrown::Value(value) => Ok(value),
            Thrown::Runtime(text) => self.cx.new_error(text.into_bytes()),
        }
    }

    /// What the runtime prints after `panic: `, if that is why the program has stopped.
    pub(crate) fn uncaught_panic_text(&mut self, stop: Stop) -> Flow<String> {
        let Stop::Panic(thrown) = stop else { return Err(stop) };
        let span = self.panics.last().map_or(self.cx.here, |panic| panic.span);
        let refuse = |what| Err(Stop::Refuse(unsupported(span, what)));
        if self.panics.len() > 1 {
            return refuse("a program that ends in a panic raised during another");
        }
        let value = match *thrown {
            Thrown::Runtime(text) => return Ok(text),
            Thrown::Value(value) => value,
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
                return refuse(
                    "an uncaught panic with anything but an error, a Stringer, a string, an integer or a bool",
                );
            }
        };
        if text.contains(&b'\n') { refuse("an uncaught panic whose text has several lines") } else { Ok(lossy(&text)) }
    }
}
