//! Calls of functions, and the stack of frames. The header of [`machine`](super) shows the layout of a frame.

use std::cell::Cell;

use crate::diagnostic::Span;
use crate::go::code::{CLOSURE_HEADER, CallTarget, Code, Executable, FEWEST_PRESET_CELLS};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Heap, Pointer, copy_cells};
use crate::go::eval::machine::registers::WINDOW;
use crate::go::eval::values::interfaces::{Interface, dynamic_type};
use crate::go::eval::{CELL_BYTES, Flow, Machine, Stop, Value, prices};
use crate::go::fast_code::MOST_FAST_CELLS;
use crate::limits::{self, Limit};

/// The stack grows by half of what is needed, but by no fewer cells than the first number and no more than the second.
const LEAST_STACK_GROWTH: usize = 64;
const MOST_STACK_GROWTH: usize = 1 << 20;
/// A new stack has the padding that the fast path needs, and enough cells besides for the frames of most programs.
const FIRST_STACK_CELLS: usize = WINDOW + WINDOW / 16;

thread_local! {
    /// The stack of this thread's last run, zeroed again. Reusing it matters because zeroing a whole new stack takes
    /// longer than running a small block.
    static SPARE_STACK: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

/// Returns a zeroed stack for a new run.
pub(crate) fn take_stack() -> Vec<u64> {
    let spare = SPARE_STACK.take();
    if spare.is_empty() { vec![0; FIRST_STACK_CELLS] } else { spare }
}

/// Keeps a finished run's stack for the next run, unless it has grown large. Only its first `usable_cells` cells can
/// have been written to, so only they need zeroing.
pub(crate) fn put_stack_back(mut stack: Vec<u64>, usable_cells: usize) {
    if usable_cells < WINDOW {
        stack[..usable_cells].fill(0);
        SPARE_STACK.set(stack);
    }
}

/// One call that is under way.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) code: &'a Code,
    /// The index of the next instruction. The fast path updates it only when it makes a call or hands over to the slow
    /// path.
    pub(crate) pc: usize,
    /// Where the frame's cells start in the machine's stack.
    pub(crate) base: usize,
    /// How many heap objects had been allocated when the call began. An object with a lower `birth` is older than the
    /// call.
    pub(crate) older_objects: u64,
}

impl Frame<'_> {
    /// The source of the instruction that this frame is running, or `None` if the author did not write that code.
    pub(crate) fn span(&self) -> Option<Span> {
        self.code.spans[self.pc.max(1) - 1]
    }

    /// The index in the machine's stack just past this frame's cells.
    pub(crate) fn end(&self) -> usize {
        self.base + self.code.frame_cells as usize
    }
}

/// The source of the innermost running instruction that the author wrote.
pub(crate) fn nearest_span(frames: &[Frame<'_>]) -> Span {
    frames.iter().rev().find_map(Frame::span).unwrap_or_default()
}

/// The function that a call is to run.
#[derive(Clone, Copy)]
pub(crate) enum Callee {
    /// A function by its index in the executable.
    Code(usize),
    /// A function value, which may be nil.
    Value(Pointer),
    /// A method of the value in an interface. The number is the index of the method's name in
    /// `Executable::method_names`.
    Method(Interface, usize),
}

/// The index of the code behind a function value. It is `None` if the value is nil, or is a method value with a bound
/// receiver.
#[inline(always)]
pub(crate) fn unbound_code(heap: &Heap, function: Pointer) -> Option<usize> {
    if let [code, 0, ..] = heap.words(function) { Some(*code as usize) } else { None }
}

/// Whether a frame for `code` can start at `base`, above `depth` other frames, without growing the stack or
/// exceeding the limit on call depth.
#[inline(always)]
pub(crate) fn frame_fits(depth: usize, usable_cells: usize, base: usize, code: &Code) -> bool {
    depth <= limits::CALL_DEPTH && base + code.frame_cells as usize <= usable_cells
}

/// The steps that a call of `code` costs, which include copying the function's constants into its frame, and one step
/// for each of its instructions.
#[inline(always)]
pub(crate) fn price(code: &Code) -> u64 {
    prices::CALL + prices::moved_cells(code.preset.len() as u64) + code.fast_instrs.len() as u64
}

/// Pushes `frame`, after writing its function value and the starting values of its constants and variables. `cells` is
/// the stack from the frame's base on, where the arguments already are.
#[inline(always)]
pub(crate) fn enter<'a>(frames: &mut Vec<Frame<'a>>, cells: &mut [u64], frame: Frame<'a>, closure: Pointer) {
    let Code { result_cells, param_cells, preset, .. } = frame.code;
    cells[0] = closure;
    let start = (1 + result_cells + param_cells) as usize;
    // Most functions have exactly `FEWEST_PRESET_CELLS` preset cells. That length has an arm of its own, because the
    // compiler turns a copy of a constant length into a few moves.
    match preset.len() {
        FEWEST_PRESET_CELLS => copy_cells(&mut cells[start..start + FEWEST_PRESET_CELLS], preset),
        len => copy_cells(&mut cells[start..start + len], preset),
    }
    frames.push(frame);
}

/// For the fast path: finds the code and the function value for a call whose frame starts at the slot `at` of `frame`, and
/// passes a method its receiver. The result is `None` for a call that may panic, for that of a method value, and for one
/// whose code `fits` rejects.
#[inline(always)]
pub(super) fn prepare_fast_call<'a>(
    cx: &Context<'a>,
    target: CallTarget,
    frame: &mut [u64],
    at: usize,
    fits: impl Fn(&Code) -> bool,
) -> Option<(&'a Code, Pointer)> {
    let Executable { functions, methods, .. } = cx.executable;
    let (code, closure) = match target {
        CallTarget::Static(code) => (&functions[code as usize], 0),
        CallTarget::Value(slot) => (&functions[unbound_code(&cx.heap, frame[slot as usize])?], frame[slot as usize]),
        CallTarget::Method(slot, name) => {
            let (ty, value) = (dynamic_type(frame[slot as usize])?, frame[slot as usize + 1]);
            let method = methods.get(&(ty, name as usize))?;
            let code = &functions[method.code];
            if !fits(code) || method.follows_pointer && value == 0 || code.param_cells > MOST_FAST_CELLS {
                return None;
            }
            // A receiver of one cell is in the interface itself, and any other is behind a pointer.
            let receiver = match method.receiver_cells {
                1 => std::slice::from_ref(&value),
                cells => cx.heap.words_in_place(value, cells.into())?,
            };
            put_receiver_first(
                &mut frame[at + 1 + code.result_cells as usize..][..code.param_cells as usize],
                receiver,
            );
            return Some((code, 0));
        }
    };
    if fits(code) { Some((code, closure)) } else { None }
}

/// Shifts the arguments at the start of a frame's `params` up, and puts `receiver` before them.
#[inline(always)]
fn put_receiver_first(params: &mut [u64], receiver: &[u64]) {
    if !receiver.is_empty() && receiver.len() < params.len() {
        params.copy_within(..params.len() - receiver.len(), receiver.len());
    }
    copy_cells(&mut params[..receiver.len()], receiver);
}

impl<'a> Machine<'a> {
    /// Calls a function from Rust, runs it to its end, and returns its results. If the function ends in a panic, that
    /// panic is returned and also stays as the last of `self.panics`.
    pub(crate) fn invoke(&mut self, code: usize, args: &[u64]) -> Flow<Value> {
        self.invoke_callee(Callee::Code(code), args)
    }

    /// Like [`Self::invoke`], for any kind of callee.
    pub(crate) fn invoke_callee(&mut self, callee: Callee, args: &[u64]) -> Flow<Value> {
        let outer_frames = self.frames.len();
        let outer_panics = self.panics.len();
        let base = self.frames.last().map_or(0, Frame::end);
        self.frames.push(Frame { code: self.sentinel, pc: 0, base, older_objects: 0 });
        let outcome = self.call(callee, base, Some(args)).and_then(|code| self.run().map(|()| code));
        self.frames.truncate(outer_frames);
        let results = outcome?.result_cells as usize;
        match self.panics.get(outer_panics..).and_then(<[_]>::last) {
            Some(panic) => Err(Stop::Panic(panic.thrown.clone().into())),
            None => Ok(Value::from_slice(&self.stack[base + 1..][..results])),
        }
    }

    /// Pushes a frame for `callee` just past the end of the newest frame. The call runs when the machine goes on.
    pub(crate) fn call_above(&mut self, callee: Callee, args: &[u64]) -> Flow {
        self.call(callee, self.frames.last().map_or(0, Frame::end), Some(args)).map(drop)
    }

    /// Pushes the callee's frame at `base`. If `args` is `None`, the caller has already put the arguments in the
    /// parameters' slots.
    pub(crate) fn call(&mut self, callee: Callee, base: usize, args: Option<&[u64]>) -> Flow<&'a Code> {
        let (code, closure, receiver) = match callee {
            Callee::Code(code) => (code, 0, Value::new()),
            Callee::Value(function) => {
                self.cx.check_not_nil(function)?;
                let cells = self.cx.heap.words(function);
                let (code, has_receiver) = (cells[0] as usize, cells[1] == 1);
                let receiver =
                    if has_receiver { Value::from_slice(&cells[CLOSURE_HEADER as usize..]) } else { Value::new() };
                (code, function, receiver)
            }
            Callee::Method(interface, name) => {
                self.cx.method_of(interface, name).map(|(code, receiver)| (code, 0, receiver))?
            }
        };
        let code = &self.cx.executable.functions[code];
        if !frame_fits(self.frames.len(), self.usable_cells, base, code) {
            self.grow_stack(base + code.frame_cells as usize)?;
        }
        let params = &mut self.stack[base + 1 + code.result_cells as usize..][..code.param_cells as usize];
        if let Some(args) = args {
            copy_cells(&mut params[..args.len()], args);
        }
        put_receiver_first(params, &receiver);
        self.cx.meter.charge(price(code));
        // The parameters' cells are paid for twice, because they are copied again when they are shifted for a receiver.
        self.cx.spend(prices::moved_cells(2 * params.len() as u64))?;
        let frame = Frame { code, pc: 0, base, older_objects: self.cx.heap.births() };
        enter(&mut self.frames, &mut self.stack[base..], frame, closure);
        Ok(code)
    }

    /// Makes at least this many cells of the stack usable. Fails if calls nest too deep, or memory runs out.
    fn grow_stack(&mut self, cells: usize) -> Flow {
        if self.frames.len() > limits::CALL_DEPTH {
            return Err(self.cx.limit(Limit::CallDepth));
        }
        let usable_cells = self.usable_cells.max(cells + (cells / 2).clamp(LEAST_STACK_GROWTH, MOST_STACK_GROWTH));
        // While the vector is reallocated, the old stack and the new one may both be in memory.
        self.cx.reserve_scratch(CELL_BYTES * usable_cells as u64)?;
        if usable_cells + WINDOW > self.stack.len() {
            self.stack.reserve_exact(usable_cells + WINDOW - self.stack.len());
            self.stack.resize(usable_cells + WINDOW, 0);
        }
        (self.usable_cells, self.cx.meter.stack_bytes) = (usable_cells, CELL_BYTES * usable_cells as u64);
        Ok(())
    }
}
