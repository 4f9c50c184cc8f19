//! Watches a run, and takes the frames of the memory view and of the stepper.
//!
//! The checker puts a mark before and after each statement. At a mark the machine stops here, and the observer
//! updates its [`CallStack`] and tells each view's [`Timeline`] which statement has started or ended. A timeline takes
//! a picture when a statement starts, and another when it ends. The differences between the two are the frame's marks.
//!
//! Inside a loop, the memory view only has frames for statements that grow a slice. It is not known at the start of a
//! statement that it will, and a picture for every statement would be too slow. So the first run only notes those
//! statements, and the program is run again with that list.

mod call_stack;
mod cells;
mod changes;
mod composition;
mod frames;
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
use self::timeline::{Pace, Part, Timeline, View};
use super::heap::{Change, Pointer};
use super::{Flow, Machine, prices};
use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::outcome::ShownViews;
use crate::go::syntax::number_literals;
use crate::go::tree::{Moment, Program, Stmt};
use crate::trace::Frame;

/// The statements that grow a slice inside a loop. Each is known by how many marks the run had passed at its start.
pub(in crate::go) type Growing = BTreeSet<u64>;

/// What both views go by.
struct Watch<'a> {
    source: &'a str,
    /// The numbers that the source spells out, which tell bytes from text.
    numbers: FxHashSet<u64>,
    /// The statements that a `// snapshot` follows.
    snapshots: FxHashSet<Span>,
    /// The block that `main` has come to, and what is shown of it.
    block: usize,
    shown: &'a ShownViews,
    calls: CallStack<'a>,
    /// What an earlier run of the program has found.
    growing: &'a Growing,
}

pub(super) struct Observer<'a> {
    watch: Watch<'a>,
    /// Of the memory view, and of the stepper.
    timelines: [Timeline<'a>; 2],
}

impl<'a> Observer<'a> {
    pub(super) fn new(source: &'a str, program: &Program, shown: &'a [ShownViews], growing: &'a Growing) -> Self {
        let snapshot = |stmt: &Stmt| match stmt {
            Stmt::Mark(mark) if matches!(mark.moment, Moment::Snapshot(_)) => Some(mark.span),
            _ => None,
        };
        let watch = Watch {
            source,
            numbers: number_literals(source).collect(),
            snapshots: program.tree.stmts.iter().filter_map(snapshot).collect(),
            block: 0,
            shown: &shown[0],
            calls: CallStack::new(shown.iter().flat_map(|shown| shown.hidden.iter().copied()).collect()),
            growing,
        };
        Self { watch, timelines: [Timeline::new(View::Memory), Timeline::new(View::Stepper)] }
    }

    /// From here on, the frames are those that the block with this number shows.
    fn begin(&mut self, block: usize, shown: &'a ShownViews) {
        (self.watch.block, self.watch.shown) = (block, shown);
        for timeline in &mut self.timelines {
            timeline.pace = Pace::of(timeline.view, shown);
        }
    }

    /// The frames of the memory view and of the stepper, for the block that has been running.
    pub(super) fn take_frames(&mut self) -> [Vec<Frame>; 2] {
        self.timelines.each_mut().map(Timeline::take_frames)
    }

    /// The statements that should have had a frame, and got none because there was no picture of their start.
    pub(super) fn missed(&self) -> Growing {
        self.timelines.iter().flat_map(|timeline| &timeline.missed).copied().collect()
    }

    /// The statement that the function in the frame with this number is running, if the author wrote that function.
    pub(super) fn statement_in(&self, frame: usize) -> Option<Span> {
        self.watch.calls.innermost().filter(|call| call.depth.frame == frame).map(|call| call.mark.span)
    }

    /// Hands the changes to memory to the statements under way.
    pub(super) fn note(&mut self, changes: &[Change]) {
        if changes.iter().any(Change::is_growth) {
            self.watch.calls.note_growth();
        }
        for timeline in &mut self.timelines {
            timeline.note(changes);
        }
    }

    /// Adds the arrays that a later frame may show, which the collector must leave alone.
    pub(super) fn hold(&self, held: &mut Vec<Pointer>) {
        for timeline in &self.timelines {
            timeline.hold(held);
        }
    }

    /// The collector has freed the objects that it has not `reached`, so their numbers will be used again.
    pub(super) fn forget_freed(&mut self, reached: &[bool]) {
        for timeline in &mut self.timelines {
            timeline.forget_freed(reached);
        }
    }
}

impl<'a> Machine<'a> {
    /// Calls `event` with the observer, if there is one. What a long sort does while it tries out a comparison is not
    /// what real Go does, so that goes unseen.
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
        event: impl Fn(&mut Self, &Watch<'a>, &mut Timeline<'a>) -> Flow,
    ) -> Flow {
        for timeline in observer.timelines.iter_mut().filter(|timeline| timeline.pace.is_some()) {
            event(self, &observer.watch, timeline)?;
        }
        Ok(())
    }

    /// The program has come to `mark`, in the frame at `base`.
    pub(super) fn observe(&mut self, mark: &'a Mark, base: usize) -> Flow {
        if self.cx.recorder.trial_sorts > 0 && self.observer.is_some() && matches!(mark.moment, Moment::Snapshot(_)) {
            return Err(self.cx.unknown_comparisons());
        }
        self.with_observer(|machine, observer| {
            let depth = Depth { frame: machine.frames.len() - 1, inlined: mark.inlined_depth };
            let previous = observer.watch.calls.arrive(mark, base, depth);
            if let Moment::Begins(block) = mark.moment {
                observer.begin(block, &machine.shown[block]);
                return Ok(());
            }
            // The `init` of a later block runs before the first block too, so its frames would be out of order.
            if machine.cx.recorder.current_block() == 0
                && observer.watch.calls.innermost().is_some_and(Activation::is_init)
            {
                observer.begin(0, &machine.shown[0]);
            }
            machine.for_each_view(observer, |machine, watch, timeline| {
                machine.pass_mark(watch, timeline, mark, previous)
            })?;
            observer.watch.calls.start_next_statement(observer.watch.shown.over_calls);
            Ok(())
        })
    }

    /// A call is over that was `inlined` this many calls deep into the newest frame, and those inside it too.
    pub(super) fn observe_return(&mut self, inlined: usize, ending: Ending) -> Flow {
        self.with_observer(|machine, observer| {
            machine.leave(observer, Depth { frame: machine.frames.len() - 1, inlined }, ending)
        })
    }

    fn leave(&mut self, observer: &mut Observer<'a>, depth: Depth, ending: Ending) -> Flow {
        while observer.watch.calls.innermost().is_some_and(|call| call.depth >= depth) {
            self.for_each_view(observer, |machine, watch, timeline| machine.leave_call(watch, timeline, ending))?;
            observer.watch.calls.pop();
        }
        Ok(())
    }

    /// The newest frame is about to make a call that it has deferred, in the `statement` that the author wrote.
    pub(super) fn observe_deferred_call(&mut self, statement: Option<Span>, ending: Ending) -> Flow {
        let Some(statement) = statement else { return Ok(()) };
        self.with_observer(|machine, observer| {
            machine.leave(observer, Depth { frame: machine.frames.len() - 1, inlined: 1 }, ending)?;
            machine
                .for_each_view(observer, |machine, watch, timeline| machine.end_all_of_call(watch, timeline, ending))?;
            observer.watch.calls.leave_loops();
            machine.for_each_view(observer, |machine, watch, timeline| {
                machine.start_statement(watch, timeline, statement, Part::DeferredCall)
            })
        })
    }

    /// The running statement has panicked.
    pub(super) fn observe_panic(&mut self) -> Flow {
        // Nothing runs after a panic that nothing can recover, so this is the last chance to draw the calls under way.
        let is_final = self.deferred.is_empty() && self.tasks.is_empty();
        self.with_observer(|machine, observer| {
            machine.for_each_view(observer, |machine, watch, timeline| {
                machine.end_statement(watch, timeline, Ending::Panic)?;
                if is_final { machine.end_everything(watch, timeline, Ending::Panic) } else { Ok(()) }
            })
        })
    }

    /// The program has called `os.Exit`.
    pub(super) fn observe_exit(&mut self) -> Flow {
        self.with_observer(|machine, observer| {
            machine.for_each_view(observer, |machine, watch, timeline| {
                machine.end_everything(watch, timeline, Ending::Done)
            })
        })
    }
}
