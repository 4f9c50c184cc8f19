//! Decides which statements get a frame, and what each frame is compared with.
//!
//! Every change to memory belongs to one open statement, and no frame marks a change that its statement did not make.
//! A statement that gets no frame hands its changes to the one around it:
//!
//! ```go
//! b := add(a) // opens here. If no statement of add gets a frame, this one marks all that add has done.
//! ```

use super::Watch;
use super::changes::Changes;
use super::timeline::{Open, Pace, Part, State, Timeline};
use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::eval::{Flow, Machine};
use crate::go::tree::Moment;
use crate::trace::Occasion;

/// Why a statement is over.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Done,
    /// The next statement has started, so this one was the header of an `if`, a `switch` or a loop.
    Header,
    /// It has panicked itself.
    Panic,
    /// A panic is ending its function. That may come from one of its calls.
    Unwinding,
}

impl<'a> Machine<'a> {
    /// The innermost call has gone from its `previous` mark to `mark`.
    pub(super) fn pass_mark(
        &mut self,
        watch: &Watch<'a>,
        timeline: &mut Timeline<'a>,
        mark: &'a Mark,
        previous: Option<&'a Mark>,
    ) -> Flow {
        let is_start = matches!(mark.moment, Moment::Before | Moment::BodyEnded);
        if is_start && timeline.start.is_none() && watch.calls.is_in_sight(watch.shown.over_calls) {
            timeline.start = Some(self.present_state(watch, timeline)?);
        }
        if timeline.pace == Some(Pace::Snapshots) {
            return self.pass_mark_for_snapshots(watch, timeline, mark);
        }
        if mark.moment == Moment::Entered {
            return self.enter_call(watch, timeline, mark);
        }
        if previous.is_none() && mark.is_in_loop_body {
            self.enter_loop_body(watch, timeline, mark)?;
        }
        if previous.is_some_and(|previous| matches!(previous.moment, Moment::Before | Moment::LoopHeader)) {
            let ending = if mark.moment == Moment::After { Ending::Done } else { Ending::Header };
            self.end_statement(watch, timeline, ending)?;
        }
        // A `break` or a `continue` with a label can leave several loops at once.
        let calls = watch.calls.all().len();
        while let Some(open) = timeline.open_in(calls).filter(|open| open.part == Part::Loop) {
            let has_ended = mark.moment == Moment::LoopEnded && mark.span == open.span;
            if !has_ended && open.span.range().contains(&mark.span.start) && mark.moment != Moment::BodyEnded {
                break;
            }
            self.end_innermost(watch, timeline, Ending::Done)?;
        }
        let part = match mark.moment {
            Moment::Before => Part::Statement,
            Moment::LoopStarts => Part::Loop,
            Moment::LoopHeader => Part::LoopHeader,
            _ => return Ok(()),
        };
        self.start_statement(watch, timeline, mark.span, part)
    }

    /// A snapshot marks all that its statement has done, whether or not there are other snapshots inside it.
    fn pass_mark_for_snapshots(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, mark: &'a Mark) -> Flow {
        let calls = watch.calls.all().len();
        let is_left = |open: &Open<'_>| {
            !open.span.range().contains(&mark.span.start)
                || open.mark.span == mark.span && mark.moment == Moment::Before
        };
        while timeline.open_in(calls).is_some_and(is_left) {
            timeline.close();
        }
        match mark.moment {
            Moment::Before if watch.snapshots.contains(&mark.span) => {
                self.open(watch, timeline, mark.span, Part::Statement)
            }
            Moment::Snapshot(title) => {
                // A comment at the start of a function or of a branch follows no statement.
                if timeline.open_in(calls).is_none_or(|open| open.span != mark.span) {
                    self.open(watch, timeline, mark.span, Part::Statement)?;
                }
                let mut draft = self.draft(watch, timeline, watch.place())?;
                draft.title = Some(watch.source[title.range()].to_owned()).filter(|title| !title.is_empty());
                self.keep(watch, timeline, draft)?;
                timeline.close();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Takes a picture of how things stand, if this part of the statement at `span` may get a frame.
    pub(super) fn start_statement(
        &mut self,
        watch: &Watch<'a>,
        timeline: &mut Timeline<'a>,
        span: Span,
        part: Part,
    ) -> Flow {
        let Some(call) = watch.calls.innermost() else { return Ok(()) };
        if !watch.calls.would_be_in_sight(span, watch.shown.over_calls) {
            return Ok(());
        }
        let is_usual = match timeline.pace {
            Some(Pace::Changes) => !call.in_loop,
            Some(Pace::Steps) => timeline.count_run(span, part),
            Some(Pace::Snapshots) | None => return Ok(()),
        };
        let will_grow = part != Part::Loop && watch.growing.contains(&watch.calls.marks_passed());
        if will_grow {
            self.cx.refuse_in_commuting_loop()?;
        }
        if !is_usual && !will_grow {
            timeline.has_gap |= part == Part::LoopHeader;
            return Ok(());
        }
        // The iterations before a growth have no frames. One that overwrote another slice's element is worth its own.
        let mut lead_in = None;
        if timeline.pace == Some(Pace::Changes) && timeline.open.last().is_some_and(|open| open.part == Part::Loop) {
            let draft = self.draft(watch, timeline, Occasion::EarlierIterations)?;
            lead_in = Some(draft).filter(|draft| draft.state.picture.shows_shared_write());
        }
        self.open(watch, timeline, span, part)?;
        timeline.open.last_mut().expect("it was just opened").lead_in = lead_in;
        Ok(())
    }

    fn open(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, span: Span, part: Part) -> Flow {
        let before = self.present_state(watch, timeline)?;
        timeline.open.push(self.opening(watch, span, part, before));
        Ok(())
    }

    fn opening(&self, watch: &Watch<'a>, span: Span, part: Part, before: State) -> Open<'a> {
        let call = watch.calls.innermost().expect("a statement runs in a call");
        Open {
            span,
            part,
            calls: watch.calls.all().len(),
            mark: call.mark,
            base: call.base,
            operands: if part == Part::Statement { self.operands(call.mark, call.base) } else { Vec::new() },
            before,
            changes: Changes::default(),
            has_frames: false,
            has_made_calls: false,
            has_run_body: false,
            lead_in: None,
        }
    }

    /// The function at `mark` has its arguments. The frame of that is one of the caller's statement.
    fn enter_call(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, mark: &'a Mark) -> Flow {
        let callers = watch.calls.all().len() - 1;
        let Some(caller) = timeline.open.last_mut().filter(|open| open.calls == callers && open.is_statement()) else {
            return Ok(());
        };
        caller.has_made_calls = true;
        let function = mark.function.to_string();
        let occasion = match caller.part {
            _ if !watch.calls.is_in_sight(watch.shown.over_calls) => return Ok(()),
            Part::DeferredCall => Occasion::EnteredDeferred(function),
            _ => Occasion::Entered { function, takes_slice: mark.takes_slice },
        };
        if timeline.pace == Some(Pace::Steps) {
            if !timeline.count_run(mark.span, Part::Call) {
                timeline.has_gap = true;
                return Ok(());
            }
            let draft = self.draft(watch, timeline, occasion)?;
            return self.keep(watch, timeline, draft);
        }
        let draft = self.draft(watch, timeline, occasion)?;
        if draft.state.picture.shows_change() {
            let open = self.opening(watch, mark.span, Part::Call, draft.state.clone());
            timeline.open.push(Open { lead_in: Some(draft), ..open });
        }
        Ok(())
    }

    /// An iterator has called the body of a range over a function, which has come to its first `mark`.
    fn enter_loop_body(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, mark: &'a Mark) -> Flow {
        let caller = timeline.open_in(watch.calls.all().len() - 1).filter(|open| open.is_statement());
        // Once a statement of the body has gone without a frame, its changes can't be told from the iterator's.
        let is_exact =
            caller.is_some_and(
                |open| if timeline.pace == Some(Pace::Steps) { !timeline.has_gap } else { !open.has_run_body },
            );
        let is_header =
            |open: &&mut Open<'_>| open.part == Part::LoopHeader && open.span.range().contains(&mark.span.start);
        if let Some(header) = timeline.open.iter_mut().rfind(is_header) {
            header.has_run_body = true;
        }
        if !watch.calls.is_in_sight(watch.shown.over_calls) {
            return Ok(());
        }
        if !is_exact || self.cx.map_ranges.has_fixed_an_order {
            // The loop's variables get new values here, and no step shows that.
            timeline.has_gap |= timeline.pace == Some(Pace::Steps);
            return Ok(());
        }
        let draft = self.draft(watch, timeline, Occasion::EnteredLoopBody)?;
        if draft.state.picture.shows_change() {
            self.keep(watch, timeline, draft)?;
        }
        Ok(())
    }

    /// Ends what the innermost call has been running since its last mark.
    pub(super) fn end_statement(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, ending: Ending) -> Flow {
        let Some(call) = watch.calls.innermost().filter(|_| timeline.pace != Some(Pace::Snapshots)) else {
            return Ok(());
        };
        if timeline.open_in(watch.calls.all().len()).is_some_and(Open::is_statement) {
            return self.end_innermost(watch, timeline, ending);
        }
        if watch.calls.is_in_sight(watch.shown.over_calls) {
            // The stepper shows the statement that panics, however often it has run before.
            let is_step = timeline.pace == Some(Pace::Steps) && ending != Ending::Header;
            timeline.has_gap |= is_step;
            if call.statement.has_grown || is_step && ending == Ending::Panic && self.deferred.is_empty() {
                timeline.missed.insert(call.statement.number);
            }
        }
        Ok(())
    }

    /// Gives the innermost open statement its frame, if it is worth one, and closes it.
    fn end_innermost(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, ending: Ending) -> Flow {
        let open = timeline.open.last().expect("a statement is open");
        let in_loop = open.part == Part::LoopHeader || open.part == Part::Statement && watch.is_in_loop(open);
        let occasion = match (open.part, ending) {
            // What a whole range over a function has done belongs to the loop, and not to its header.
            _ if open.part == Part::Call || open.has_run_body => {
                timeline.close();
                return Ok(());
            }
            // A deferred call that a panic has started may well have returned.
            (Part::DeferredCall, Ending::Unwinding) => Occasion::Deferred,
            (_, Ending::Panic | Ending::Unwinding) => Occasion::Panicked,
            (Part::Loop, _) if open.has_frames => Occasion::LaterIterations,
            (Part::DeferredCall, _) if !open.has_frames => Occasion::Deferred,
            (Part::Statement | Part::LoopHeader, Ending::Header) => Occasion::Header,
            _ if open.has_frames => Occasion::Returned,
            _ if in_loop && timeline.pace == Some(Pace::Changes) => Occasion::InLoop,
            _ => watch.place(),
        };
        let is_step = timeline.pace == Some(Pace::Steps)
            && match open.part {
                Part::Loop => timeline.has_gap,
                Part::DeferredCall => !open.has_frames || ending == Ending::Panic,
                _ => matches!(ending, Ending::Done | Ending::Panic),
            };
        let is_simple = open.part == Part::Statement && ending != Ending::Header;
        let draft = self.draft(watch, timeline, occasion)?;
        let (open, picture) = (&timeline.open[timeline.open.len() - 1], &draft.state.picture);
        // That a callee's own header is gone again is the lesson of a call. That it merely read one is not.
        let has_lost =
            is_simple && picture.lost_from(&open.before.picture).any(|lost| lost.changed || !open.has_frames);
        let has_dropped = is_simple && !open.has_frames && picture.has_dropped_from(&open.before.picture);
        // A header's step would show the keys of a map in the one order that stands for all.
        let is_in_fixed_order =
            self.cx.map_ranges.has_fixed_an_order && ending == Ending::Header && timeline.pace == Some(Pace::Steps);
        if is_in_fixed_order {
            timeline.has_gap |= picture.shows_change();
        } else if is_step || has_lost || has_dropped || picture.shows_change() {
            self.keep(watch, timeline, draft)?;
        }
        timeline.close();
        Ok(())
    }

    /// Ends the statement and the loops that the innermost call has open.
    pub(super) fn end_all_of_call(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, ending: Ending) -> Flow {
        while timeline.pace != Some(Pace::Snapshots)
            && timeline.open_in(watch.calls.all().len()).is_some_and(|open| open.part != Part::Call)
        {
            self.end_innermost(watch, timeline, ending)?;
        }
        Ok(())
    }

    /// The program ends here, so whatever has changed since the last frame gets one now.
    pub(super) fn end_everything(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, ending: Ending) -> Flow {
        while timeline.pace != Some(Pace::Snapshots)
            && let Some(open) = timeline.open.last()
        {
            if open.changes.is_empty() {
                timeline.close();
            } else {
                self.end_innermost(watch, timeline, ending)?;
            }
        }
        Ok(())
    }

    /// The innermost call returns. What its `return` has done shows in the frame of the caller's statement, where the
    /// result has a name.
    pub(super) fn leave_call(&mut self, watch: &Watch<'a>, timeline: &mut Timeline<'a>, ending: Ending) -> Flow {
        let calls = watch.calls.all().len();
        let has_no_caller = calls == watch.calls.first_known() + 1;
        if has_no_caller || timeline.open_in(calls).is_some_and(|open| open.part == Part::DeferredCall) {
            self.end_all_of_call(watch, timeline, ending)?;
        }
        while timeline.open_in(calls).is_some() {
            timeline.close();
        }
        Ok(())
    }
}

impl Open<'_> {
    /// Whether it ends at the next mark of its call.
    fn is_statement(&self) -> bool {
        matches!(self.part, Part::Statement | Part::LoopHeader | Part::DeferredCall)
    }
}

impl Watch<'_> {
    /// Where the running statement is, as its frame's title tells it.
    fn place(&self) -> Occasion {
        match self.calls.innermost().filter(|call| self.calls.is_inside_call() || call.is_init()) {
            Some(call) => Occasion::Inside(call.mark.function.to_string()),
            None => Occasion::After,
        }
    }

    fn is_in_loop(&self, open: &Open<'_>) -> bool {
        open.mark.in_loop || open.calls > 1 && self.calls.all()[open.calls - 2].in_loop
    }
}
