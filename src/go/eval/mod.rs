//! The evaluator. It has no way to reach files, the network or a clock.
//!
//! [`Machine`] has the calls under way. All else is in its [`Context`], which is all that a library function sees.

mod context;
mod fmt;
mod heap;
mod machine;
mod natives;
mod observer;
mod prices;
mod recording;
mod values;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::context::Context;
use self::machine::calls::{self, Frame};
use self::machine::tasks::Task;
use self::machine::unwinding::{Deferred, Panic};
use self::natives::Native;
pub(super) use self::observer::Growing;
use self::observer::Observer;
use self::recording::arrays::Miscounted;
use self::recording::blocks;
use self::recording::inquiries::Inquiry;
use self::recording::variables::Variables;
use self::values::panics::Thrown;
use self::values::strings;
use super::choices::Choices;
use super::code::{Code, Executable, Instr};
use super::middle_end::Explanation;
use super::outcome::{ChainRun, ShownViews};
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
    pub(super) shown: &'a [ShownViews],
    /// For each inquiry, whether it is for a value in prose.
    pub(super) inquiries: &'a [bool],
    /// Whether to run as if the compiler had none of its known faults.
    pub(super) avoids_compiler_bugs: bool,
    pub(super) choices: &'a mut Choices,
    pub(super) budget: &'a Budget,
}

pub(super) fn run(executable: &Executable, environment: Environment<'_>) -> Result<ChainRun, Error> {
    let budget_before = environment.budget.left();
    let first = Environment { choices: &mut *environment.choices, ..environment };
    let (ran, growing) = run_knowing(executable, first, &Growing::new())?;
    if growing.is_empty() {
        return Ok(ran);
    }
    // The frames inside loops need a second run. A program that is within the limits must stay so with those frames.
    environment.budget.restore(budget_before);
    environment.choices.repeat();
    run_knowing(executable, environment, &growing).map(|(ran, _)| ran)
}

/// Also gives the statements whose frames are missing because they were not known to be `growing`.
fn run_knowing(
    executable: &Executable,
    environment: Environment<'_>,
    growing: &Growing,
) -> Result<(ChainRun, Growing), Error> {
    let Environment { explanations, source, spans, shown, inquiries, .. } = environment;
    let floor = Code { instrs: vec![Instr::Halt], spans: vec![None], ..Code::default() };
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
        observer: shown
            .iter()
            .any(ShownViews::has_frames)
            .then(|| Observer::new(source, environment.program, shown, growing)),
        stack: calls::take_stack(),
        room: 0,
        has_small_frames: executable.functions.iter().all(|code| code.frame_cells <= u16::MAX.into()),
        frames: Vec::new(),
        deferred: Vec::new(),
        panics: Vec::new(),
        tasks: Vec::new(),
        spans,
        shown,
        variables: Variables::default(),
        has_reached_end: false,
        picked: FxHashMap::default(),
    };
    let outcome = machine
        .cx
        .create_statics()
        .and_then(|()| executable.entries.iter().try_for_each(|entry| machine.invoke(*entry, &[]).map(drop)));
    let mut ending = machine.finish(outcome);
    for (at, run) in ending.iter_mut().flat_map(|ran| &mut ran.blocks).enumerate().filter(|(at, _)| shown[*at].reasons)
    {
        run.placements = machine.cx.placements(at, spans[at], source, explanations);
    }
    machine.cx.settle();
    calls::put_stack_back(machine.stack, machine.room);
    ending.map(|ran| (ran, machine.observer.as_ref().map(Observer::missed).unwrap_or_default()))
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
    shown: &'a [ShownViews],
    blocks: Vec<blocks::Block>,
    variables: Variables<'a>,
    /// Whether `main` has run the last block to its end.
    has_reached_end: bool,
    inquiries: Vec<Inquiry>,
    /// The backing chosen for a conversion that is in doubt, by the calls that lead to it.
    picked: FxHashMap<Vec<(usize, usize)>, usize>,
    observer: Option<Observer<'a>>,
}

impl Machine<'_> {
    fn finish(&mut self, outcome: Flow) -> Result<ChainRun, Error> {
        let place = self.panics.last().map(|panic| (panic.block, panic.span));
        let outcome = match outcome {
            Ok(()) if self.has_reached_end => self.take_values(self.shown.len() - 1),
            Err(Stop::Exit) => self.observe_exit().and(Err(Stop::Exit)),
            outcome => outcome,
        };
        let ending = outcome.map(|()| None).or_else(|stop| self.uncaught(stop).map(Some));
        let panic = match self.cx.check_faults().and(ending) {
            Ok(panic) => panic,
            Err(Stop::Exit) if self.cx.recorder.current() + 1 == self.shown.len() => None,
            Err(Stop::Exit) => return Err(unsupported(self.cx.here, "os.Exit before the last block of a chain")),
            Err(Stop::Refuse(error)) => return Err(error),
            Err(Stop::Panic(_)) => return Err(unsupported(self.cx.here, "a panic while printing a panic")),
        };
        let place = place.filter(|_| panic.is_some());
        let blocks_begun = self.blocks.iter().filter(|block| block.has_begun).count();
        if let Some(observer) = &mut self.observer {
            self.blocks[blocks_begun.saturating_sub(1)].frames = observer.take_frames();
        }
        let blocks = (0..self.shown.len()).map(|at| {
            let all_arrays_known = self.cx.recorder.miscounted(at) == Miscounted::None;
            let ((slices, unnamed, coverage), block) =
                (self.cx.recorder.finish(at), std::mem::take(&mut self.blocks[at]));
            let (output, [frames, steps], values) = (strings::lossy(&self.cx.outputs[at]), block.frames, block.values);
            let deferred_output = block.deferred_output.filter(|start| *start < self.cx.outputs[at].len());
            let deferred_output = deferred_output.map(|start| strings::lossy(&self.cx.outputs[at][..start]).len());
            let may_have_address = output.split(|c: char| !c.is_ascii_hexdigit()).any(|digits| digits.len() > 6);
            let addresses = if may_have_address { self.cx.addresses.ranges() } else { Vec::new() };
            let panic = panic.clone().filter(|_| place.is_some_and(|place| place.0 == at));
            Run {
                slices,
                unnamed,
                coverage,
                all_arrays_known,
                output,
                deferred_output,
                panic,
                has_stack_address: may_have_address && self.cx.has_stack_address(),
                addresses,
                frames,
                steps,
                values,
                ..Run::empty(self.cx.target)
            }
        });
        let (blocks, answers) = (blocks.collect(), self.inquiries.drain(..).map(|inquiry| inquiry.answer).collect());
        Ok(ChainRun { blocks, output: strings::lossy(&self.cx.output), panic: place, blocks_begun, answers })
    }
}
