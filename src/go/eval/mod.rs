//! The evaluator. It has no way to reach files, the network or a clock.

mod addresses;
mod allocation;
mod arithmetic;
mod arrays;
mod blocks;
mod calls;
mod describe;
mod dispatch;
mod equality;
mod fmt;
mod heap;
mod inquiries;
mod interfaces;
mod maps;
mod natives;
mod observer;
mod operations;
mod panics;
mod recorder;
mod slices;
mod strings;

use rustc_hash::FxHashMap;

use self::calls::Frame;
use self::heap::Heap;
use self::inquiries::Inquiry;
use self::observer::Observer;
use self::panics::Panic;
use self::recorder::Recorder;
use super::choices::Choices;
use super::code::Executable;
use super::outcome::{Ran, Shown};
use super::tree::Program;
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

/// What one run needs besides its code.
pub(super) struct Environment<'a> {
    pub(super) program: &'a Program,
    pub(super) source: &'a str,
    pub(super) target: Target,
    /// For each block: where it is, and what is shown of it.
    pub(super) spans: &'a [Span],
    pub(super) shown: &'a [Shown],
    /// For each inquiry, whether it is for a value in prose.
    pub(super) inquiries: &'a [bool],
    /// Whether to run as if the compiler had none of its known faults.
    pub(super) mended: bool,
    pub(super) choices: &'a mut Choices,
    /// The steps left to the whole block.
    pub(super) steps: &'a mut i64,
}

pub(super) fn run(executable: &Executable, environment: Environment<'_>) -> Result<Ran, Error> {
    let is_observed = environment.shown.iter().any(|shown| shown.memory);
    let allowance = (*environment.steps).min(limits::STEPS_PER_RUN);
    let types = &environment.program.types;
    let mut machine = Machine {
        executable,
        program: environment.program,
        types,
        target: environment.target,
        choices: environment.choices,
        heap: Heap::new(is_observed),
        stack: Vec::new(),
        frames: Vec::new(),
        panics: Vec::new(),
        output: Vec::new(),
        steps: allowance,
        recorder: Recorder::new(environment.program, executable, environment.shown.len()),
        spans: environment.spans,
        shown: environment.shown,
        blocks: (0..=environment.shown.len()).map(|_| Default::default()).collect(),
        variables: Default::default(),
        inquiries: environment.inquiries.iter().map(|is_for_prose| Inquiry::new(*is_for_prose)).collect(),
        mended: environment.mended,
        picked: FxHashMap::default(),
        observer: is_observed.then(|| Observer::new(environment.source)),
        addresses: Default::default(),
        callbacks: 0,
        reentries: 0,
    };
    let outcome = machine
        .create_statics()
        .and_then(|()| executable.entries.iter().try_for_each(|entry| machine.invoke(*entry, 0, &[], None).map(drop)));
    let ending = machine.finish(outcome);
    *environment.steps -= allowance - machine.steps;
    ending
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
    recorder: Recorder<'a>,
    spans: &'a [Span],
    shown: &'a [Shown],
    /// With one more for what inquiries do.
    blocks: Vec<blocks::Block>,
    variables: blocks::Variables<'a>,
    inquiries: Vec<Inquiry>,
    mended: bool,
    /// The backing chosen for a conversion that is in doubt, by the calls that lead to it.
    picked: FxHashMap<Vec<(usize, usize)>, usize>,
    observer: Option<Observer<'a>>,
    addresses: addresses::Addresses,
    /// Library functions under way. They hold pointers that the collector can't see.
    callbacks: usize,
    /// Nested calls of [`Self::invoke`].
    reentries: usize,
}

impl<'a> Machine<'a> {
    fn finish(&mut self, outcome: Flow) -> Result<Ran, Error> {
        let place = self.panics.last().map(|panic| (panic.block, panic.span));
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
        let place = place.filter(|_| panic.is_some());
        if let Some(observer) = &mut self.observer {
            self.blocks[place.map_or(self.shown.len() - 1, |place| place.0)].frames.extend(observer.take_frames());
        }
        let blocks = (0..self.shown.len()).map(|at| {
            let ((slices, unnamed, coverage), block) = (self.recorder.finish(at), std::mem::take(&mut self.blocks[at]));
            let (output, frames, values) = (strings::lossy(&block.output), block.frames, block.values);
            let addresses = if output.contains("0x") { self.addresses.ranges() } else { Vec::new() };
            let panic = panic.clone().filter(|_| place.is_some_and(|place| place.0 == at));
            Run { slices, unnamed, coverage, output, panic, addresses, frames, values, ..Run::empty(self.target) }
        });
        let (blocks, answers) = (blocks.collect(), self.inquiries.drain(..).map(|inquiry| inquiry.answer).collect());
        Ok(Ran { blocks, output: strings::lossy(&self.output), panic: place, answers })
    }

    /// The source of the instruction that is running or, if the author did not write that, of its caller.
    fn span(&self) -> Span {
        let mut spans = self.frames.iter().rev().filter_map(|frame| Some(frame.code.spans[frame.pc.checked_sub(1)?]));
        spans.find(|span| *span != Span::default()).unwrap_or_default()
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
        self.blocks[self.recorder.current].output.extend(bytes);
        if self.output.len() > limits::OUTPUT_BYTES {
            return Err(self.limit(format!("the program prints more than {} KiB", limits::OUTPUT_BYTES >> 10)));
        }
        Ok(())
    }

    fn cells_at<const N: usize>(&self, at: usize) -> [u64; N] {
        std::array::from_fn(|cell| self.stack[at + cell])
    }
}
