//! The evaluator. It has no way to reach files, the network or a clock.

mod addresses;
mod arithmetic;
mod fmt;
mod growths;
mod heap;
mod interfaces;
mod maps;
mod natives;
mod observer;
mod operations;
mod panics;
mod slices;
mod strings;

use self::growths::Growths;
use self::heap::{Heap, Pointer};
use self::observer::Observer;
use self::panics::Panic;
use super::choices::Choices;
use super::code::{Code, Executable, Instr, Slot, Target as Callee};
use super::ir::Program;
use super::lower::CLOSURE_HEADER;
use super::types::Types;
use crate::diagnostic::{Error, Kind, Span};
use crate::limits;
use crate::runtime::Target;
use crate::trace::Run;

/// Why execution stops going forward.
enum Stop {
    /// The newest of the machine's panics is under way.
    Panic,
    Refuse(Error),
}

type Flow<T = ()> = Result<T, Stop>;

/// How a run ended.
pub(super) struct Ending {
    pub(super) run: Run,
    /// Where an uncaught panic arose.
    pub(super) panic_span: Span,
}

/// What one run needs besides its code.
pub(super) struct Setting<'a> {
    pub(super) program: &'a Program,
    pub(super) source: &'a str,
    pub(super) target: Target,
    /// Whether to record frames for the memory view and, if so, whether only at `// snapshot` comments.
    pub(super) observe: Option<bool>,
    pub(super) choices: &'a mut Choices,
    /// The steps left to the whole block.
    pub(super) steps: &'a mut i64,
}

pub(super) fn run(executable: &Executable, setting: Setting<'_>) -> Result<Ending, Error> {
    let allowance = (*setting.steps).min(limits::STEPS_PER_RUN);
    let types = &*setting.program.types;
    let mut machine = Machine {
        executable,
        program: setting.program,
        types,
        target: setting.target,
        choices: setting.choices,
        heap: Heap::new(setting.observe.is_some()),
        stack: Vec::new(),
        frames: Vec::new(),
        panics: Vec::new(),
        output: Vec::new(),
        steps: allowance,
        growths: Growths::new(executable.slices.len()),
        observer: setting.observe.map(|only_snapshots| Observer::new(setting.source, only_snapshots)),
        addresses: Default::default(),
        callbacks: 0,
        reentries: 0,
    };
    let outcome = machine.create_statics().and_then(|()| machine.invoke(setting.program.entry.0, 0, &[], None));
    let ending = machine.finish(outcome.map(drop));
    *setting.steps -= allowance - machine.steps;
    ending
}

struct Frame<'a> {
    code: &'a Code,
    /// The next instruction. The inner loop updates it before anything that may look.
    pc: usize,
    base: usize,
    /// Where the caller wants the results.
    results: usize,
    deferred: Vec<Pointer>,
    /// The panic that `recover` may stop here.
    recovers: Option<usize>,
    /// How many panics were under way when it was called.
    older_panics: usize,
}

struct Machine<'a> {
    executable: &'a Executable,
    program: &'a Program,
    types: &'a Types,
    target: Target,
    choices: &'a mut Choices,
    heap: Heap,
    stack: Vec<u64>,
    frames: Vec<Frame<'a>>,
    panics: Vec<Panic>,
    output: Vec<u8>,
    /// The steps left.
    steps: i64,
    growths: Growths,
    observer: Option<Observer<'a>>,
    addresses: addresses::Addresses,
    /// Library functions under way. They hold pointers that the collector can't see.
    callbacks: usize,
    /// Nested calls of [`Self::invoke`].
    reentries: usize,
}

impl<'a> Machine<'a> {
    fn finish(&mut self, outcome: Flow) -> Result<Ending, Error> {
        let panic_span = self.panics.last().map(|panic| panic.span).unwrap_or_default();
        let panic = match outcome
            .or_else(|stop| if matches!(stop, Stop::Panic) { Ok(()) } else { Err(stop) })
            .and_then(|()| self.uncaught_panic())
        {
            Ok(panic) => panic,
            Err(Stop::Refuse(error)) => return Err(error),
            Err(Stop::Panic) => {
                return Err(crate::diagnostic::unsupported(panic_span, "a panic while printing a panic"));
            }
        };
        let (slices, coverage) = self.growths.histories(self.executable, self.types);
        let run = Run {
            target: self.target,
            slices,
            coverage,
            output: strings::lossy(&self.output),
            panic,
            addresses: self.addresses.ranges(),
            frames: self.observer.take().map(Observer::into_frames).unwrap_or_default(),
        };
        Ok(Ending { run, panic_span })
    }

    /// The source of the instruction that is running.
    fn span(&self) -> Span {
        let frame = self.frames.iter().rfind(|frame| frame.pc > 0);
        frame.map(|frame| frame.code.spans[frame.pc - 1]).unwrap_or_default()
    }

    fn limit(&self, message: String) -> Stop {
        Stop::Refuse(Kind::Limit.at(self.span(), message))
    }

    fn unsupported(&self, what: impl std::fmt::Display) -> Stop {
        Stop::Refuse(crate::diagnostic::unsupported(self.span(), what))
    }

    fn undecidable(&self, message: &str, hint: &str) -> Stop {
        Stop::Refuse(Kind::Undecidable.at(self.span(), message).hint(hint))
    }

    fn spend(&mut self, steps: u64) -> Flow {
        self.steps = self.steps.saturating_sub_unsigned(steps).max(-1);
        if self.steps >= 0 {
            return Ok(());
        }
        let (run, block) = (limits::STEPS_PER_RUN / 1_000_000, limits::STEPS_PER_BLOCK / 1_000_000);
        Err(self.limit(format!(
            "the program is still running after {run} million steps, or {block} million over all its runs"
        )))
    }

    fn print(&mut self, bytes: &[u8]) -> Flow {
        self.output.extend(bytes);
        if self.output.len() > limits::OUTPUT_BYTES {
            return Err(self.limit(format!("the program prints more than {} KiB", limits::OUTPUT_BYTES >> 10)));
        }
        Ok(())
    }

    /// Calls a function to its end, from anywhere but the inner loop.
    fn invoke(&mut self, code: usize, closure: Pointer, args: &[u64], recovers: Option<usize>) -> Flow<Vec<u64>> {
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

    fn call_value(&mut self, function: Pointer, args: &[u64], recovers: Option<usize>) -> Flow<Vec<u64>> {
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
        });
        Ok(base + 1 + code.result_cells as usize)
    }

    /// Runs until only `floor` frames are left.
    fn run_above(&mut self, floor: usize) -> Flow {
        while self.frames.len() > floor {
            match self.run_frame() {
                Err(Stop::Panic) => self.unwind(floor)?,
                other => other?,
            }
        }
        Ok(())
    }

    /// The inner loop. It runs the newest frame until that calls or returns.
    fn run_frame(&mut self) -> Flow {
        let top = self.frames.len() - 1;
        let Frame { code, base, mut pc, .. } = self.frames[top];
        let at = |slot: &Slot| base + *slot as usize;
        loop {
            let instr = &code.instrs[pc];
            pc += 1;
            self.frames[top].pc = pc;
            self.steps -= 1;
            match instr {
                Instr::Const(to, value) => self.stack[at(to)] = *value,
                Instr::Static(to, id) => self.stack[at(to)] = Heap::static_pointer(*id),
                Instr::Move(to, from, 1) => self.stack[at(to)] = self.stack[at(from)],
                Instr::Move(to, from, cells) => {
                    self.steps -= i64::from(cells / 8);
                    self.stack.copy_within(at(from)..at(from) + *cells as usize, at(to));
                }
                Instr::Zero(to, cells) => {
                    self.steps -= i64::from(cells / 8);
                    self.stack[at(to)..][..*cells as usize].fill(0);
                }
                Instr::Load(to, pointer, offset, cells) => {
                    let pointer = self.stack[at(pointer)];
                    self.check_not_nil(pointer)?;
                    self.steps -= i64::from(cells / 8);
                    self.heap.load(pointer + u64::from(*offset), &mut self.stack[at(to)..][..*cells as usize]);
                }
                Instr::Store { pointer, offset, from, cells } => {
                    let pointer = self.stack[at(pointer)];
                    self.check_not_nil(pointer)?;
                    self.steps -= i64::from(cells / 8);
                    self.heap.store(pointer + u64::from(*offset), &self.stack[at(from)..][..*cells as usize]);
                }
                Instr::Offset(to, pointer, offset) => {
                    self.check_not_nil(self.stack[at(pointer)])?;
                    self.stack[at(to)] = self.stack[at(pointer)] + u64::from(*offset);
                }
                Instr::Element { to, array, len, index, stride, unsigned } => {
                    let (index, len) = (self.stack[at(index)], self.stack[at(len)]);
                    if index >= len {
                        return Err(self.index_panic(index, *unsigned, len));
                    }
                    self.stack[at(to)] = self.stack[at(array)] + index * u64::from(*stride);
                }
                Instr::Arithmetic(to, op, int, left, right) => {
                    match arithmetic::integer(*op, *int, self.stack[at(left)], self.stack[at(right)]) {
                        Some(result) => self.stack[at(to)] = result,
                        None => return Err(self.runtime_error("integer divide by zero")),
                    }
                }
                Instr::Compare(to, op, signed, left, right) => {
                    self.stack[at(to)] =
                        arithmetic::compare(*op, *signed, self.stack[at(left)], self.stack[at(right)]).into();
                }
                Instr::Jump(target) => {
                    pc = *target;
                    if self.steps < 0 {
                        self.spend(0)?;
                    }
                }
                Instr::JumpIf(condition, when, target) => {
                    if (self.stack[at(condition)] != 0) == *when {
                        pc = *target;
                    }
                }
                Instr::Append(append) => self.append_instruction(append, base)?,
                Instr::Other(to, other) => self.other(at(to), other, base)?,
                Instr::Call { results, callee, args, forwards_recover } => {
                    let recovers = self.frames[top].recovers.filter(|_| *forwards_recover);
                    return self.call(callee, base, at(args), at(results), recovers);
                }
                Instr::Return => {
                    self.stack.copy_within(base + 1..base + 1 + code.result_cells as usize, self.frames[top].results);
                    self.stack.truncate(base);
                    self.frames.pop();
                    return Ok(());
                }
            }
        }
    }

    fn call(&mut self, callee: &Callee, base: usize, args: usize, results: usize, recovers: Option<usize>) -> Flow {
        self.collect_if_due()?;
        let (closure, (code, mut receiver)) = match callee {
            Callee::Static(code) => (0, (*code, Vec::new())),
            Callee::Value(slot) => {
                (self.stack[base + *slot as usize], self.open_closure(self.stack[base + *slot as usize])?)
            }
            Callee::Method(slot, name) => (0, self.method_of(self.cells_at(base + *slot as usize), name)?),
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

    fn cells_at<const N: usize>(&self, at: usize) -> [u64; N] {
        std::array::from_fn(|cell| self.stack[at + cell])
    }
}
