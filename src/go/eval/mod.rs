//! The evaluator. It has no way to reach files, the network or a clock.
//!
//! [`Machine`] has the calls under way. All else is in its [`Context`], which is all that a library function sees.

mod addresses;
mod allocation;
mod arithmetic;
mod arrays;
mod blocks;
mod calls;
mod channels;
mod context;
mod describe;
mod dispatch;
mod equality;
mod fmt;
mod heap;
mod inquiries;
mod interfaces;
mod map_order;
mod maps;
mod natives;
mod observer;
mod operations;
mod overlays;
mod panics;
mod placements;
mod prices;
mod quote;
mod recorder;
mod slices;
mod strings;
mod tasks;
mod unwinding;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::calls::Frame;
use self::context::Context;
use self::inquiries::Inquiry;
use self::natives::Native;
use self::observer::Observer;
use self::panics::Thrown;
use self::recorder::Miscounted;
use self::tasks::Task;
use self::unwinding::{Deferred, Panic};
use super::choices::Choices;
use super::code::{Code, Executable, Instr};
use super::outcome::{Ran, Shown};
use super::stack::Explanation;
use super::tree::Program;
use crate::diagnostic::{Error, Span, unsupported};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::Run;

/// Why execution stops going forward.
enum Stop {
    Panic(Box<Thrown>),
    Refuse(Error),
    /// `os.Exit`.
    Exit,
}

type Flow<T = ()> = Result<T, Stop>;
/// The cells of a value.
type Value = SmallVec<[u64; 4]>;

/// What one run needs besides its code.
pub(super) struct Environment<'a> {
    pub(super) program: &'a Program,
    pub(super) explanations: &'a [Explanation],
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
    pub(super) budget: &'a Budget,
}

pub(super) fn run(executable: &Executable, environment: Environment<'_>) -> Result<Ran, Error> {
    let Environment { explanations, source, spans, shown, inquiries, .. } = environment;
    let floor = Code { instrs: vec![Instr::Halt], spans: vec![Span::default()], ..Code::default() };
    let (room, frames, deferred, panics, tasks, variables, picked) = Default::default();
    let mut machine = Machine {
        cx: Context::new(executable, Environment { choices: &mut *environment.choices, ..environment }),
        natives: executable
            .functions
            .iter()
            .map(|code| code.native.as_ref().map(|native| natives::named(native.routine.path)))
            .collect(),
        floor: &floor,
        blocks: shown.iter().map(|_| Default::default()).collect(),
        inquiries: inquiries.iter().map(|is_for_prose| Inquiry::new(*is_for_prose)).collect(),
        observer: shown.iter().any(|shown| shown.memory).then(|| Observer::new(source, environment.program, shown)),
        stack: calls::take_stack(),
        room,
        has_small_frames: executable.functions.iter().all(|code| code.frame_cells <= u16::MAX.into()),
        frames,
        deferred,
        panics,
        tasks,
        spans,
        shown,
        variables,
        picked,
    };
    let outcome = machine
        .cx
        .create_statics()
        .and_then(|()| executable.entries.iter().try_for_each(|entry| machine.invoke(*entry, &[]).map(drop)));
    let mut ending = machine.finish(outcome);
    for (at, run) in ending.iter_mut().flat_map(|ran| &mut ran.blocks).enumerate().filter(|(at, _)| shown[*at].reasons)
    {
        run.placements = machine.cx.placements(at, run, spans[at], source, explanations);
    }
    machine.cx.settle();
    calls::put_stack_back(machine.stack, machine.room);
    ending
}

struct Machine<'a> {
    cx: Context<'a>,
    /// For each function that is written in Rust.
    natives: Vec<Option<Native>>,
    /// The code of the frame that [`Self::invoke`] puts below its call.
    floor: &'a Code,
    stack: Vec<u64>,
    /// How many of its cells the frames may take.
    room: usize,
    has_small_frames: bool,
    frames: Vec<Frame<'a>>,
    deferred: Vec<Deferred>,
    panics: Vec<Panic>,
    /// The library functions that wait for a call of theirs, each with the number of its frame.
    tasks: Vec<(usize, Box<dyn Task>)>,
    spans: &'a [Span],
    shown: &'a [Shown],
    blocks: Vec<blocks::Block>,
    variables: blocks::Variables<'a>,
    inquiries: Vec<Inquiry>,
    /// The backing chosen for a conversion that is in doubt, by the calls that lead to it.
    picked: FxHashMap<Vec<(usize, usize)>, usize>,
    observer: Option<Observer<'a>>,
}

impl Machine<'_> {
    fn finish(&mut self, outcome: Flow) -> Result<Ran, Error> {
        let place = self.panics.last().map(|panic| (panic.block, panic.span));
        let ending = outcome.map(|()| None).or_else(|stop| self.uncaught(stop).map(Some));
        let panic = match self.cx.check_faults().and(ending) {
            Ok(panic) => panic,
            Err(Stop::Exit) if self.cx.recorder.current() + 1 == self.shown.len() => None,
            Err(Stop::Exit) => return Err(unsupported(self.cx.here, "os.Exit before the last block of a chain")),
            Err(Stop::Refuse(error)) => return Err(error),
            Err(Stop::Panic(_)) => return Err(unsupported(self.cx.here, "a panic while printing a panic")),
        };
        let place = place.filter(|_| panic.is_some());
        if let Some(observer) = &mut self.observer {
            self.blocks[place.map_or(self.shown.len() - 1, |place| place.0)].frames = observer.take_frames();
        }
        let blocks = (0..self.shown.len()).map(|at| {
            let all_arrays_known = self.cx.recorder.miscounted(at) == Miscounted::None;
            let ((slices, unnamed, coverage), block) =
                (self.cx.recorder.finish(at), std::mem::take(&mut self.blocks[at]));
            let (output, [frames, steps], values) = (strings::lossy(&self.cx.outputs[at]), block.frames, block.values);
            let may_have_address = output.split(|c: char| !c.is_ascii_hexdigit()).any(|digits| digits.len() > 6);
            let addresses = if may_have_address { self.cx.addresses.ranges() } else { Vec::new() };
            let panic = panic.clone().filter(|_| place.is_some_and(|place| place.0 == at));
            Run {
                slices,
                unnamed,
                coverage,
                all_arrays_known,
                output,
                panic,
                addresses,
                frames,
                steps,
                values,
                ..Run::empty(self.cx.target)
            }
        });
        let (blocks, answers) = (blocks.collect(), self.inquiries.drain(..).map(|inquiry| inquiry.answer).collect());
        Ok(Ran { blocks, output: strings::lossy(&self.cx.output), panic: place, answers })
    }
}
