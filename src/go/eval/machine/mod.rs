//! The call stack, and the loop that runs instructions.
//!
//! This is a register machine. All frames lie in one vector of cells, and an instruction names its operands by their
//! *slots*, which are offsets from the start of the running frame. A frame is laid out like this:
//!
//! ```text
//! | function value | results | parameters | constants, local variables and temporaries |
//! ```
//!
//! A caller computes the arguments in its own highest slots, and the callee's frame starts there. So the two frames
//! overlap, and neither arguments nor results have to be copied.
//!
//! A call in Go does not recurse in Rust, not even a call from a library function (see [`tasks`]). Deep recursion in a
//! Go program therefore ends at a stated limit, and can't overflow Rust's stack.
//!
//! [`dispatch`] explains which of the modules here runs which instructions.

pub(super) mod calls;
mod collection;
pub(super) mod dispatch;
mod inner_loop;
mod long_instrs;
mod registers;
pub(super) mod slow_path;
pub(super) mod tasks;
pub(super) mod unwinding;

use rustc_hash::FxHashMap;

use self::calls::Frame;
use self::tasks::{RustFunction, Task};
use self::unwinding::{DeferRecords, Deferred, Panic};
use super::context::Context;
use super::observer::{Growing, Observer};
use super::recording::blocks::Block;
use super::recording::inquiries::Inquiry;
use super::recording::variables::Variables;
use super::{Environment, Flow};
use crate::diagnostic::Span;
use crate::go::code::{Code, Executable};
use crate::go::outcome::ShownViews;

/// One run of a program: its call stack, the recorders that read variables from that stack, and its [`Context`].
pub(super) struct Machine<'a> {
    pub(super) cx: Context<'a>,
    /// For each function of the executable, its implementation in Rust if it has one.
    natives: Vec<Option<RustFunction<'a>>>,

    // The call stack.
    /// The code of the frame that [`Self::invoke`] puts below its call. It is one `Halt` instruction, so that the
    /// machine stops when the call returns to it.
    pub(super) sentinel: &'a Code,
    /// The cells of all frames.
    pub(super) stack: Vec<u64>,
    /// How many cells of `stack` the frames may take before it has to grow. The rest is padding for
    /// [`registers::WINDOW`].
    pub(super) usable_cells: usize,
    /// Whether every slot of every function fits in 16 bits, which lets the fast path skip bounds checks.
    has_small_frames: bool,
    /// The calls under way, with the newest last.
    pub(super) frames: Vec<Frame<'a>>,
    /// The deferred calls of all frames, with the next to run last.
    pub(super) deferred: Vec<Deferred>,
    defer_records: DeferRecords,
    /// The panics under way, with the newest last. There are several if a deferred call panics during a panic.
    pub(super) panics: Vec<Panic>,
    /// The library functions that are waiting for a call to return, each with the index of its own frame.
    pub(super) tasks: Vec<(usize, Box<dyn Task>)>,
    /// For each expression whose array the model can't place for certain, the index of the backing that this run
    /// assumes, so that the expression gets the same one each time it runs. The key is the code address and `pc` of the
    /// newest few frames.
    pub(super) picked_backings: FxHashMap<Vec<(usize, usize)>, usize>,

    // What is recorded for the views.
    /// Where each block of the chain is in the source.
    pub(super) spans: &'a [Span],
    /// The views that each block of the chain shows.
    pub(super) shown: &'a [ShownViews],
    pub(super) blocks: Vec<Block>,
    pub(super) variables: Variables<'a>,
    /// Whether `main` has run the last block to its end.
    pub(super) has_reached_end: bool,
    pub(super) inquiries: Vec<Inquiry>,
    /// Present only if some block shows the memory view or the stepper.
    pub(super) observer: Option<Observer<'a>>,
}

impl<'a> Machine<'a> {
    pub(super) fn new(
        executable: &'a Executable,
        environment: Environment<'a>,
        sentinel: &'a Code,
        growing: &'a Growing,
    ) -> Self {
        let Environment { program, source, spans, shown, inquiries, .. } = environment;
        Self {
            cx: Context::new(executable, environment),
            natives: executable.functions.iter().enumerate().map(RustFunction::of).collect(),
            sentinel,
            stack: calls::take_stack(),
            usable_cells: 0,
            has_small_frames: executable.functions.iter().all(|code| code.frame_cells <= u16::MAX.into()),
            frames: Vec::new(),
            deferred: Vec::new(),
            defer_records: DeferRecords::default(),
            panics: Vec::new(),
            tasks: Vec::new(),
            picked_backings: FxHashMap::default(),
            spans,
            shown,
            blocks: shown.iter().map(|_| Block::default()).collect(),
            variables: Variables::default(),
            has_reached_end: false,
            inquiries: inquiries.iter().map(|is_for_prose| Inquiry::new(*is_for_prose)).collect(),
            observer: shown.iter().any(ShownViews::has_frames).then(|| Observer::new(source, program, shown, growing)),
        }
    }

    /// Creates the package variables, and then runs their initializers, the `init` functions and `main`.
    pub(super) fn run_program(&mut self) -> Flow {
        self.cx.create_statics()?;
        for entry in &self.cx.executable.entries {
            self.invoke(*entry, &[])?;
        }
        Ok(())
    }
}
