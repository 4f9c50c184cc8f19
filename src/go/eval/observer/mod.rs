//! Observes a run, and records the frames of the `memory` view and of the `steps` view (the stepper).
//!
//! In this module a *frame* is one picture on the page, and the machine's frames are called *stack frames*. A *mark* is
//! a point at which the machine pauses, and a *highlight* is how a picture shows a change.
//!
//! The checker puts a mark before and after each statement. At each mark the observer updates its [`CallStack`], and
//! tells each view's [`Timeline`] which statement has started or ended. Take this program:
//!
//! ```go
//! s := []int{1, 2, 3}
//! t := s[1:]
//! t[0] = 9
//! ```
//!
//! At the mark before the last line, the timeline takes a picture and opens the statement. The heap then reports one
//! write. At the mark after the line, the timeline takes a second picture, in which the written cell is highlighted
//! with its old value 2. That picture shows a change, so it becomes a frame.
//!
//! Two invariants hold, and `verify::views` tests both:
//!
//! - Observing a program changes neither its output nor the arrays that it makes.
//! - A frame highlights all that has changed since the frame before it, unless iterations of a loop or statements
//!   of deep calls have been skipped.
//!
//! Inside a loop or a deep call, the `memory` view has frames only for statements that grow a slice. It is not known at the
//! start of a statement whether it will do so, and a picture before every statement would be too slow. So a first run
//! only lists those statements, and the program is run again with that list.
//!
//! The modules, in the order in which a frame passes through them:
//!
//! 1. [`statements`] decides which statements get a frame, and [`changes`] collects what each has done to memory.
//! 2. [`variables`] reads the variables in scope, and [`scene`] follows them to their arrays.
//! 3. [`composition`] makes a [`picture`] of that scene, with help from [`cells`], [`characters`], [`retention`] and
//!    [`roots`].
//! 4. [`frames`] numbers the picture's arrays, and adds it to the [`timeline`]. If the picture is too large,
//!    [`deep_calls`] first leaves out some calls.

mod call_stack;
mod cells;
mod changes;
mod characters;
mod composition;
mod deep_calls;
mod frames;
mod picture;
mod retention;
mod roots;
mod scene;
mod statements;
mod timeline;
mod variables;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use self::call_stack::{Activation, CallStack, Depth};
pub(super) use self::statements::Ending;
use self::timeline::{FrameRule, Part, Timeline, View};
use super::heap::{Change, Pointer};
use super::recording::quote;
use super::{Flow, Machine, prices};
use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::outcome::ShownViews;
use crate::go::syntax::number_literals;
use crate::go::tree::{Moment, Program, Stmt};
use crate::trace::{Frame, Quote};

/// The executions of statements that need a frame although their loop has run too often for one, usually because they
/// grow a slice. Each is identified by the number of marks that the run had passed when it started.
pub(in crate::go) type Growing = BTreeSet<u64>;

/// The facts about the program and its progress that both views read.
struct ObservedRun<'a> {
    source: &'a str,
    /// The values of the number literals in the source. They help to tell whether a `[]byte` holds numbers or text.
    numbers: FxHashSet<u64>,
    /// The statements that are followed by a `// snapshot` comment.
    snapshots: FxHashSet<Span>,
    /// The index in the chain of the block that `main` is running.
    block: usize,
    /// The views and settings of that block.
    shown: &'a ShownViews,
    calls: CallStack<'a>,
    /// The statements that the first run of the program found to need a frame. This is empty during the first run.
    growing: &'a Growing,
}

/// Records the frames of a run. The machine has an observer only if some block needs frames.
pub(super) struct Observer<'a> {
    observed: ObservedRun<'a>,
    /// The timeline of the `memory` view, and then that of the `steps` view.
    timelines: [Timeline<'a>; 2],
}

impl<'a> Observer<'a> {
    pub(super) fn new(source: &'a str, program: &Program, shown: &'a [ShownViews], growing: &'a Growing) -> Self {
        let snapshot = |stmt: &Stmt| match stmt {
            Stmt::Mark(mark) if matches!(mark.moment, Moment::Snapshot(_)) => Some(mark.span),
            _ => None,
        };
        let observed = ObservedRun {
            source,
            numbers: number_literals(source).collect(),
            snapshots: program.tree.stmts.iter().filter_map(snapshot).collect(),
            block: 0,
            shown: &shown[0],
            calls: CallStack::new(shown.iter().flat_map(|shown| shown.hidden.iter().copied()).collect()),
            growing,
        };
        Self { observed, timelines: [Timeline::new(View::Memory), Timeline::new(View::Stepper)] }
    }

    /// Switches to the chain's block with this index, whose settings decide which frames are taken from now on.
    fn begin(&mut self, block: usize, shown: &'a ShownViews) {
        (self.observed.block, self.observed.shown) = (block, shown);
        for timeline in &mut self.timelines {
            timeline.rule = FrameRule::of(timeline.view, shown);
        }
    }

    /// Removes and returns the frames of the block that has been running: first those of the `memory` view, and then
    /// those of the `steps` view.
    pub(super) fn take_frames(&mut self) -> [Vec<Frame>; 2] {
        self.timelines.each_mut().map(Timeline::take_frames)
    }

    /// Quotes the code at `span`.
    pub(super) fn quote(&self, span: Span) -> Quote {
        quote::start(self.observed.source, span)
    }

    /// The statements that should have had a frame, but got none because no picture was taken at their start.
    pub(super) fn missed(&self) -> Growing {
        self.timelines.iter().flat_map(|timeline| &timeline.missed).copied().collect()
    }

    /// The statement that is running in the stack frame with this index, if the innermost call of an author's function
    /// is in that stack frame.
    pub(super) fn statement_in(&self, frame: usize) -> Option<Span> {
        self.observed.calls.innermost().filter(|call| call.depth.frame == frame).map(|call| call.mark.span)
    }

    /// Attributes these changes to memory to the running statement.
    pub(super) fn note(&mut self, changes: &[Change]) {
        if changes.iter().any(Change::is_growth) {
            self.observed.calls.note_growth();
        }
        for timeline in &mut self.timelines {
            timeline.note(changes);
        }
    }

    /// Adds to `held` the arrays that a later frame may draw, so that the evaluator's collector does not free them.
    pub(super) fn hold(&self, held: &mut Vec<Pointer>) {
        for timeline in &self.timelines {
            timeline.hold(held);
        }
    }

    /// Forgets the objects that the collector has just freed, since their numbers will be used again. `reached` tells,
    /// by object number, which survive.
    pub(super) fn forget_freed(&mut self, reached: &[bool]) {
        for timeline in &mut self.timelines {
            timeline.forget_freed(reached);
        }
    }
}

impl<'a> Machine<'a> {
    /// Brings the observer up to date with the heap's changes, and calls `event` with it. Nothing happens if there is
    /// no observer, or while a long sort is calling the program's comparison function, because the model makes other
    /// calls there than real Go would.
    fn with_observer(&mut self, event: impl FnOnce(&mut Self, &mut Observer<'a>) -> Flow) -> Flow {
        let Some(mut observer) = self.observer.take_if(|_| self.cx.recorder.trial_sorts == 0) else { return Ok(()) };
        let changes = self.cx.heap.take_changes();
        observer.note(&changes);
        let price = prices::WATCHED_MARK + prices::WATCHED_WRITE * changes.len() as u64;
        let outcome = self.cx.spend_on_watching(price).and_then(|()| event(self, &mut observer));
        self.observer = Some(observer);
        outcome
    }

    /// Calls `event` for each view that the running block shows.
    fn for_each_view(
        &mut self,
        observer: &mut Observer<'a>,
        event: impl Fn(&mut Self, &ObservedRun<'a>, &mut Timeline<'a>) -> Flow,
    ) -> Flow {
        for timeline in observer.timelines.iter_mut().filter(|timeline| timeline.rule.is_some()) {
            event(self, &observer.observed, timeline)?;
        }
        Ok(())
    }

    /// Handles the program's reaching `mark`, in the stack frame that starts at `base`.
    pub(super) fn observe(&mut self, mark: &'a Mark, base: usize) -> Flow {
        if self.cx.recorder.trial_sorts > 0 && self.observer.is_some() && matches!(mark.moment, Moment::Snapshot(_)) {
            return Err(self.cx.unknown_comparisons());
        }
        self.with_observer(|machine, observer| {
            let depth = Depth { frame: machine.frames.len() - 1, inlined: mark.inlined_depth };
            let previous = observer.observed.calls.arrive(mark, base, depth);
            if let Moment::Begins(block) = mark.moment {
                observer.begin(block, &machine.shown[block]);
                return Ok(());
            }
            // An `init` function runs before `main` has begun any block. Only the first block's `init` gets frames,
            // because those of a later block would come before the frames of the blocks in between.
            if machine.cx.recorder.current_block() == 0
                && observer.observed.calls.innermost().is_some_and(Activation::is_init)
            {
                observer.begin(0, &machine.shown[0]);
            }
            machine.for_each_view(observer, |machine, observed, timeline| {
                machine.pass_mark(observed, timeline, mark, previous)
            })?;
            observer.observed.calls.start_next_statement(observer.observed.shown.over_calls);
            Ok(())
        })
    }

    /// Handles the end of a call in the newest stack frame. `inlined` is how deep that call is inlined there, and is 0
    /// for the stack frame's own function.
    pub(super) fn observe_return(&mut self, inlined: usize, ending: Ending) -> Flow {
        self.with_observer(|machine, observer| {
            machine.leave(observer, Depth { frame: machine.frames.len() - 1, inlined }, ending)
        })
    }

    /// Ends the call at `depth`, and all calls inside it.
    fn leave(&mut self, observer: &mut Observer<'a>, depth: Depth, ending: Ending) -> Flow {
        while observer.observed.calls.innermost().is_some_and(|call| call.depth >= depth) {
            self.for_each_view(observer, |machine, observed, timeline| machine.leave_call(observed, timeline, ending))?;
            observer.observed.calls.pop();
        }
        Ok(())
    }

    /// Handles the start of a deferred call of the newest stack frame. `statement` is the `defer` statement, or `None`
    /// if that is in the library's code.
    pub(super) fn observe_deferred_call(&mut self, statement: Option<Span>, ending: Ending) -> Flow {
        let Some(statement) = statement else { return Ok(()) };
        self.with_observer(|machine, observer| {
            machine.leave(observer, Depth { frame: machine.frames.len() - 1, inlined: 1 }, ending)?;
            machine.for_each_view(observer, |machine, observed, timeline| {
                machine.end_all_of_call(observed, timeline, ending)
            })?;
            observer.observed.calls.leave_loops();
            machine.for_each_view(observer, |machine, observed, timeline| {
                machine.start_statement(observed, timeline, statement, Part::DeferredCall)
            })
        })
    }

    /// Handles a panic of the running statement.
    pub(super) fn observe_panic(&mut self) -> Flow {
        // If no deferred call and no library function is waiting, nothing can recover from the panic. The program then
        // ends, so this is the last chance to give frames to the statements that are still open.
        let is_final = self.deferred.is_empty() && self.tasks.is_empty();
        self.with_observer(|machine, observer| {
            machine.for_each_view(observer, |machine, observed, timeline| {
                machine.end_statement(observed, timeline, Ending::Panic)?;
                if is_final { machine.end_everything(observed, timeline, Ending::Panic) } else { Ok(()) }
            })
        })
    }

    /// Handles a call of `os.Exit`.
    pub(super) fn observe_exit(&mut self) -> Flow {
        self.with_observer(|machine, observer| {
            machine.for_each_view(observer, |machine, observed, timeline| {
                machine.end_everything(observed, timeline, Ending::Done)
            })
        })
    }
}
