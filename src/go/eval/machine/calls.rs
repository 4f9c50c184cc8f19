//! Frames and calls.

use std::cell::Cell;

use crate::diagnostic::Span;
use crate::go::code::{CLOSURE_HEADER, Code, static_pointer};
use crate::go::eval::heap::{Heap, Pointer, copy_cells};
use crate::go::eval::machine::dispatch::WINDOW;
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::{Flow, Machine, Stop, Value, prices};
use crate::limits;

thread_local! {
    /// A stack of zeros. Clearing a new one would take longer than a small block runs.
    static SPARE_STACK: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

pub(crate) fn take_stack() -> Vec<u64> {
    Some(SPARE_STACK.take()).filter(|stack| !stack.is_empty()).unwrap_or_else(|| vec![0; WINDOW + WINDOW / 16])
}

/// Only its first `usable_cells` cells have been written to.
pub(crate) fn put_stack_back(mut stack: Vec<u64>, usable_cells: usize) {
    if usable_cells < WINDOW {
        stack[..usable_cells].fill(0);
        SPARE_STACK.set(stack);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) code: &'a Code,
    /// The next instruction. The inner loop updates it before anything that may look.
    pub(crate) pc: usize,
    pub(crate) base: usize,
    /// How many objects had been made when it was called.
    pub(crate) older_objects: u64,
}

impl Frame<'_> {
    /// Of the instruction that is running.
    pub(crate) fn span(&self) -> Option<Span> {
        self.code.spans[self.pc.max(1) - 1]
    }

    pub(crate) fn end(&self) -> usize {
        self.base + self.code.frame_cells as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Code(usize),
    Value(Pointer),
    /// By its index among the methods' names.
    Method(Interface, usize),
}

/// The code of a function value that is not nil, and has no receiver.
#[inline(always)]
pub(crate) fn unbound_code(heap: &Heap, function: Pointer) -> Option<usize> {
    if let [code, 0, ..] = heap.words(function) { Some(*code as usize) } else { None }
}

#[inline(always)]
pub(crate) fn frame_fits(frames: &[Frame<'_>], usable_cells: usize, base: usize, code: &Code) -> bool {
    frames.len() <= limits::CALL_DEPTH && base + code.frame_cells as usize <= usable_cells
}

#[inline(always)]
pub(crate) fn price(code: &Code) -> u64 {
    prices::CALL + prices::moved(8 * code.preset.len() as u64)
}

/// `cells` start at the frame's base.
#[inline(always)]
pub(crate) fn enter<'a>(frames: &mut Vec<Frame<'a>>, cells: &mut [u64], frame: Frame<'a>, closure: Pointer) {
    let Code { result_cells, param_cells, preset, .. } = frame.code;
    cells[0] = closure;
    copy_cells(&mut cells[(1 + result_cells + param_cells) as usize..][..preset.len()], preset);
    frames.push(frame);
}

impl<'a> Machine<'a> {
    /// Calls a function to its end, from outside the program. After a panic, that is the last of `panics`.
    pub(crate) fn invoke(&mut self, code: usize, args: &[u64]) -> Flow<Value> {
        self.invoke_callee(Callee::Code(code), args)
    }

    pub(crate) fn invoke_callee(&mut self, callee: Callee, args: &[u64]) -> Flow<Value> {
        let (frames, base, panics) = (self.frames.len(), self.frames.last().map_or(0, Frame::end), self.panics.len());
        self.frames.push(Frame { code: self.sentinel, pc: 0, base, older_objects: 0 });
        let outcome = self.call(callee, base, Some(args)).and_then(|code| self.run().map(|()| code));
        self.frames.truncate(frames);
        let results = outcome?.result_cells as usize;
        match self.panics.get(panics..).and_then(<[_]>::last) {
            Some(panic) => Err(Stop::Panic(panic.thrown.clone().into())),
            None => Ok(Value::from_slice(&self.stack[base + 1..][..results])),
        }
    }

    /// Starts a call above the newest frame.
    pub(crate) fn call_above(&mut self, callee: Callee, args: &[u64]) -> Flow {
        self.call(callee, self.frames.last().map_or(0, Frame::end), Some(args)).map(drop)
    }

    /// Pushes the callee's frame at `base`. Without `args` they are there already, with no room for a receiver.
    pub(crate) fn call(&mut self, callee: Callee, base: usize, args: Option<&[u64]>) -> Flow<&'a Code> {
        let (code, closure, receiver) = match callee {
            Callee::Code(code) => (code, 0, Value::new()),
            Callee::Value(function) => {
                self.cx.check_not_nil(function)?;
                let cells = self.cx.heap.words(function);
                (
                    cells[0] as usize,
                    function,
                    if cells[1] == 1 { Value::from_slice(&cells[CLOSURE_HEADER as usize..]) } else { Value::new() },
                )
            }
            Callee::Method(interface, name) => {
                self.cx.method_of(interface, name).map(|(code, receiver)| (code, 0, receiver))?
            }
        };
        let code = &self.cx.executable.functions[code];
        if !frame_fits(&self.frames, self.usable_cells, base, code) {
            self.grow_stack(base + code.frame_cells as usize)?;
        }
        let params = &mut self.stack[base + 1 + code.result_cells as usize..][..code.param_cells as usize];
        match args {
            Some(args) => copy_cells(&mut params[receiver.len()..], args),
            None if receiver.is_empty() => {}
            None => params.copy_within(..params.len() - receiver.len(), receiver.len()),
        }
        copy_cells(&mut params[..receiver.len()], &receiver);
        self.cx.spend(price(code) + prices::moved(16 * params.len() as u64))?;
        let frame = Frame { code, pc: 0, base, older_objects: self.cx.heap.births() };
        enter(&mut self.frames, &mut self.stack[base..], frame, closure);
        Ok(code)
    }

    fn grow_stack(&mut self, cells: usize) -> Flow {
        if self.frames.len() > limits::CALL_DEPTH {
            return Err(self.cx.limit(format!("calls nest more than {} deep", limits::CALL_DEPTH)));
        }
        let usable_cells = self.usable_cells.max(cells + (cells / 2).clamp(64, 1 << 20));
        // Growing may hold the old cells and the new at once.
        self.cx.reserve_scratch(8 * usable_cells as u64)?;
        if usable_cells + WINDOW > self.stack.len() {
            self.stack.reserve_exact(usable_cells + WINDOW - self.stack.len());
            self.stack.resize(usable_cells + WINDOW, 0);
        }
        (self.usable_cells, self.cx.meter.stack_bytes) = (usable_cells, 8 * usable_cells as u64);
        Ok(())
    }

    /// Frees what nothing leads to.
    #[inline]
    pub(crate) fn collect_if_due(&mut self) -> Flow {
        if self.cx.heap.is_collection_due() && !self.is_inquiring() { self.collect() } else { Ok(()) }
    }

    fn collect(&mut self) -> Flow {
        let mut held: Vec<_> =
            self.panics.iter().flat_map(|panic| panic.thrown.pointers()).chain(self.cx.addresses.pointers()).collect();
        self.tasks.iter().for_each(|(_, task)| task.add_roots(&mut held));
        if let Some(observer) = &mut self.observer {
            observer.note(&self.cx.heap.take_changes());
            observer.hold(&mut held);
        }
        // A callee's frame may end before its caller's, whose cells above that are all dead.
        let in_frames = &self.stack[..self.frames.last().map_or(0, Frame::end)];
        let statics = (0..self.cx.executable.statics.len()).map(static_pointer);
        let roots =
            in_frames.iter().copied().chain(statics).chain(self.deferred.iter().map(|call| call.function)).chain(held);
        let (reached, work) = self.cx.heap.reachable(roots);
        self.cx.heap.sweep(&reached);
        if let Some(observer) = &mut self.observer {
            observer.forget_freed(&reached);
        }
        self.cx.spend(prices::collected(work))
    }
}
