//! Decides which statements get a frame, and which earlier state each frame is compared with.
//!
//! A statement is *open* from its start to its end, if it may get a frame. Open statements nest, since a statement can
//! call a function or be a loop. Every change to memory is attributed to the innermost open statement, so no frame
//! highlights a change that its statement did not make. A statement that ends without a frame passes its changes to the
//! open statement around it:
//!
//! ```go
//! b := add(a) // If no statement in add gets a frame, this line's frame highlights all that add has done.
//! ```

use super::ObservedRun;
use super::changes::Changes;
use super::timeline::{FrameRule, OpenStatement, Part, State, Timeline};
use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::eval::{Flow, Machine};
use crate::go::tree::Moment;
use crate::trace::Occasion;

/// Why a statement is over.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    /// The statement has finished normally.
    Done,
    /// Another statement has started before this one's closing mark. So the part that has run is the header of an `if`,
    /// a `switch` or a loop.
    Header,
    /// The statement itself has panicked.
    Panic,
    /// A panic is unwinding the statement's function. The panic may have started in a call that the statement made.
    Unwinding,
}

impl<'a> Machine<'a> {
    /// Ends and starts statements as the innermost call goes from its `previous` mark to `mark`. `previous` is `None`
    /// at the call's first mark.
    pub(super) fn pass_mark(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        mark: &'a Mark,
        previous: Option<&'a Mark>,
    ) -> Flow {
        let is_start = matches!(mark.moment, Moment::Before | Moment::BodyEnded);
        if is_start && timeline.start.is_none() && observed.calls.is_visible(observed.shown.over_calls) {
            timeline.start = Some(self.present_state(observed, timeline)?);
        }
        if timeline.rule == Some(FrameRule::Snapshots) {
            return self.pass_mark_for_snapshots(observed, timeline, mark);
        }
        if mark.moment == Moment::Entered {
            return self.enter_call(observed, timeline, mark);
        }
        if previous.is_none() && mark.is_in_loop_body {
            self.enter_loop_body(observed, timeline, mark)?;
        }
        if previous.is_some_and(|previous| matches!(previous.moment, Moment::Before | Moment::LoopHeader)) {
            let ending = if mark.moment == Moment::After { Ending::Done } else { Ending::Header };
            self.end_statement(observed, timeline, ending)?;
        }
        // End each open loop that `mark` is outside of. A `break` or `continue` with a label can leave several at once.
        let calls = observed.calls.all().len();
        while let Some(open) = timeline.open_in(calls).filter(|open| open.part == Part::Loop) {
            let has_ended = mark.moment == Moment::LoopEnded && mark.span == open.span;
            if !has_ended && open.span.range().contains(&mark.span.start) && mark.moment != Moment::BodyEnded {
                break;
            }
            self.end_innermost(observed, timeline, Ending::Done)?;
        }
        let part = match mark.moment {
            Moment::Before => Part::Statement,
            Moment::LoopStarts => Part::Loop,
            Moment::LoopHeader => Part::LoopHeader,
            _ => return Ok(()),
        };
        self.start_statement(observed, timeline, mark.span, part)
    }

    /// Handles `mark` in a block whose frames are chosen by `// snapshot` comments. A snapshot highlights all that its
    /// statement has done, even if other snapshots were taken while that statement ran.
    fn pass_mark_for_snapshots(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        mark: &'a Mark,
    ) -> Flow {
        let calls = observed.calls.all().len();
        let is_left = |open: &OpenStatement<'_>| {
            !open.span.range().contains(&mark.span.start)
                || open.mark.span == mark.span && mark.moment == Moment::Before
        };
        while timeline.open_in(calls).is_some_and(is_left) {
            timeline.close();
        }
        match mark.moment {
            Moment::Before if observed.snapshots.contains(&mark.span) => {
                self.open(observed, timeline, mark.span, Part::Statement)
            }
            Moment::Snapshot(title) => {
                // A comment at the start of a function or a branch follows no statement, so nothing is open for it yet.
                if timeline.open_in(calls).is_none_or(|open| open.span != mark.span) {
                    self.open(observed, timeline, mark.span, Part::Statement)?;
                }
                let mut draft = self.draft(observed, timeline, observed.ordinary_occasion())?;
                draft.title = Some(observed.source[title.range()].to_owned()).filter(|title| !title.is_empty());
                self.keep(observed, timeline, draft)?;
                timeline.close();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Opens this `part` of the statement at `span`, if it may get a frame.
    pub(super) fn start_statement(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        span: Span,
        part: Part,
    ) -> Flow {
        let Some(call) = observed.calls.innermost() else { return Ok(()) };
        if !observed.calls.would_be_visible(span, observed.shown.over_calls) {
            return Ok(());
        }
        let is_usual = match timeline.rule {
            Some(FrameRule::Changes) => !call.in_loop && !observed.calls.is_in_deep_call(),
            Some(FrameRule::Steps) => timeline.count_run(span, part),
            Some(FrameRule::Snapshots) | None => return Ok(()),
        };
        let will_grow = part != Part::Loop && observed.growing.contains(&observed.calls.marks_passed());
        if will_grow {
            self.cx.refuse_in_commuting_loop()?;
        }
        if !is_usual && !will_grow {
            // Outside loops, a statement runs that often if a `goto` jumps back to it.
            let is_repeated = part == Part::Statement && !call.in_loop;
            timeline.has_gap |= part == Part::LoopHeader || is_repeated;
            return Ok(());
        }
        // If a loop is open, its iterations so far have had no frames. If they have overwritten an element that several
        // slices share, they get a frame together, which is shown before this statement's.
        let mut lead_in = None;
        if timeline.rule == Some(FrameRule::Changes) && timeline.open.last().is_some_and(|open| open.part == Part::Loop)
        {
            let draft = self.draft(observed, timeline, Occasion::EarlierIterations)?;
            lead_in = Some(draft).filter(|draft| draft.state.picture.shows_shared_write());
        }
        self.open(observed, timeline, span, part)?;
        timeline.open.last_mut().expect("it was just opened").lead_in = lead_in;
        Ok(())
    }

    /// Opens a statement, with a picture of the present state for its frame to be compared with.
    fn open(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>, span: Span, part: Part) -> Flow {
        let before = self.present_state(observed, timeline)?;
        timeline.open.push(self.opening(observed, span, part, before));
        Ok(())
    }

    fn opening(&self, observed: &ObservedRun<'a>, span: Span, part: Part, before: State) -> OpenStatement<'a> {
        let call = observed.calls.innermost().expect("a statement runs in a call");
        OpenStatement {
            span,
            part,
            calls: observed.calls.all().len(),
            mark: call.mark,
            base: call.base,
            operands: if part == Part::Statement { self.operands(call.mark, call.base) } else { Vec::new() },
            before,
            step_at_start: None,
            changes: Changes::default(),
            has_frames: false,
            has_made_calls: false,
            has_run_body: false,
            lead_in: None,
        }
    }

    /// Handles the start of a function that has just received its arguments. The frame for that moment quotes the
    /// caller's statement. The stepper shows it at once, and the `memory` view only if another frame follows in the
    /// call.
    fn enter_call(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>, mark: &'a Mark) -> Flow {
        let callers = observed.calls.all().len() - 1;
        let Some(caller) = timeline.open.last_mut().filter(|open| open.calls == callers && open.is_statement()) else {
            return Ok(());
        };
        caller.has_made_calls = true;
        let function = mark.function.to_string();
        let occasion = match caller.part {
            _ if !observed.calls.is_visible(observed.shown.over_calls) => return Ok(()),
            Part::DeferredCall => Occasion::EnteredDeferred(function),
            _ => Occasion::Entered { function, takes_slice: mark.takes_slice },
        };
        if timeline.rule == Some(FrameRule::Steps) {
            if !timeline.count_run(mark.span, Part::Call) {
                timeline.has_gap = true;
                return Ok(());
            }
            let draft = self.draft(observed, timeline, occasion)?;
            return self.keep(observed, timeline, draft);
        }
        let draft = self.draft(observed, timeline, occasion)?;
        if draft.state.picture.shows_change() {
            let open = self.opening(observed, mark.span, Part::Call, draft.state.clone());
            timeline.open.push(OpenStatement { lead_in: Some(draft), ..open });
        }
        Ok(())
    }

    /// Handles the first `mark` in the body of a range over a function, which the iterator has just called.
    fn enter_loop_body(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>, mark: &'a Mark) -> Flow {
        let caller = timeline.open_in(observed.calls.all().len() - 1).filter(|open| open.is_statement());
        // The frame here should highlight only what the iterator has done. Once a statement of the loop's body has run
        // without a frame, that statement's changes are mixed with the iterator's.
        let is_exact = caller.is_some_and(|open| {
            if timeline.rule == Some(FrameRule::Steps) { !timeline.has_gap } else { !open.has_run_body }
        });
        let is_header = |open: &&mut OpenStatement<'_>| {
            open.part == Part::LoopHeader && open.span.range().contains(&mark.span.start)
        };
        if let Some(header) = timeline.open.iter_mut().rfind(is_header) {
            header.has_run_body = true;
        }
        if !observed.calls.is_visible(observed.shown.over_calls) {
            return Ok(());
        }
        if !is_exact || self.cx.map_ranges.has_fixed_an_order {
            // The loop's variables get new values here without a step, so the next step must say that it follows a gap.
            timeline.has_gap |= timeline.rule == Some(FrameRule::Steps);
            return Ok(());
        }
        let draft = self.draft(observed, timeline, Occasion::EnteredLoopBody)?;
        if draft.state.picture.shows_change() {
            self.keep(observed, timeline, draft)?;
        }
        Ok(())
    }

    /// Ends the statement that the innermost call has been running since its last mark. If that statement was not open
    /// but turns out to need a frame, it is listed for the second run.
    pub(super) fn end_statement(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        ending: Ending,
    ) -> Flow {
        let Some(call) = observed.calls.innermost().filter(|_| timeline.rule != Some(FrameRule::Snapshots)) else {
            return Ok(());
        };
        if timeline.open_in(observed.calls.all().len()).is_some_and(OpenStatement::is_statement) {
            return self.end_innermost(observed, timeline, ending);
        }
        if observed.calls.is_visible(observed.shown.over_calls) {
            // The stepper shows the statement that ends the program with a panic, however often it has run before.
            let is_step = timeline.rule == Some(FrameRule::Steps) && ending != Ending::Header;
            timeline.has_gap |= is_step;
            if call.statement.has_grown || is_step && ending == Ending::Panic && self.deferred.is_empty() {
                timeline.missed.insert(call.statement.number);
            }
        }
        Ok(())
    }

    /// Closes the innermost open statement, after giving it a frame if it is a step or has changed the picture.
    fn end_innermost(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>, ending: Ending) -> Flow {
        let open = timeline.open.last().expect("a statement is open");
        let in_loop = open.part == Part::LoopHeader || open.part == Part::Statement && observed.is_in_loop(open);
        let occasion = match (open.part, ending) {
            // The start of a call has no frame at its end. Neither has the header of a range over a function, which
            // stays open for all iterations: their changes belong to the frame of the whole loop.
            _ if open.part == Part::Call || open.has_run_body => {
                timeline.close();
                return Ok(());
            }
            // A deferred call that runs during a panic may itself return normally, so its frame does not report a
            // panic.
            (Part::DeferredCall, Ending::Unwinding) => Occasion::Deferred,
            (_, Ending::Panic | Ending::Unwinding) => Occasion::Panicked,
            (Part::Loop, _) if open.has_frames => Occasion::LaterIterations,
            (Part::DeferredCall, _) if !open.has_frames => Occasion::Deferred,
            (Part::Statement | Part::LoopHeader, Ending::Header) => Occasion::Header,
            _ if open.has_frames => Occasion::Returned,
            _ if in_loop && timeline.rule == Some(FrameRule::Changes) => Occasion::InLoop,
            _ if observed.calls.is_in_deep_call()
                && open.calls == observed.calls.all().len()
                && timeline.rule == Some(FrameRule::Changes) =>
            {
                Occasion::InDeepCall(open.mark.function.to_string())
            }
            _ => observed.ordinary_occasion(),
        };
        let is_step = timeline.rule == Some(FrameRule::Steps)
            && match open.part {
                Part::Loop => timeline.has_gap,
                Part::DeferredCall => !open.has_frames || ending == Ending::Panic,
                _ => matches!(ending, Ending::Done | Ending::Panic),
            };
        let is_simple = open.part == Part::Statement && ending != Ending::Header;
        let draft = self.draft(observed, timeline, occasion)?;
        let (open, picture) = (&timeline.open[timeline.open.len() - 1], &draft.state.picture);
        // A slice that has left the picture earns the statement a frame. If the statement's calls have had frames, that
        // only holds for a slice that the last of those highlighted. The reader then sees that the callee's change to
        // its own header is lost.
        let has_lost =
            is_simple && picture.lost_from(&open.before.picture).any(|lost| lost.changed || !open.has_frames);
        let has_dropped = is_simple && !open.has_frames && picture.has_dropped_from(&open.before.picture);
        // The model runs some ranges over a map in one fixed order. A step for a loop's header would show the keys in
        // that order, which real Go need not follow.
        let is_in_fixed_order = self.cx.map_ranges.has_fixed_an_order
            && ending == Ending::Header
            && timeline.rule == Some(FrameRule::Steps);
        if is_in_fixed_order {
            timeline.has_gap |= picture.shows_change();
        } else if is_step || has_lost || has_dropped || picture.shows_change() {
            self.keep(observed, timeline, draft)?;
        }
        timeline.close();
        Ok(())
    }

    /// Ends the open statement and the open loops of the innermost call.
    pub(super) fn end_all_of_call(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        ending: Ending,
    ) -> Flow {
        while timeline.rule != Some(FrameRule::Snapshots)
            && timeline.open_in(observed.calls.all().len()).is_some_and(|open| open.part != Part::Call)
        {
            self.end_innermost(observed, timeline, ending)?;
        }
        Ok(())
    }

    /// Ends all open statements because the program is ending. Those with changes that no frame has shown may get one.
    pub(super) fn end_everything(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        ending: Ending,
    ) -> Flow {
        while timeline.rule != Some(FrameRule::Snapshots)
            && let Some(open) = timeline.open.last()
        {
            if open.changes.is_empty() {
                timeline.close();
            } else {
                self.end_innermost(observed, timeline, ending)?;
            }
        }
        Ok(())
    }

    /// Handles the return of the innermost call. The `return` statement gets no frame, because its changes show better
    /// in the frame of the caller's statement, where the result has a name. The exceptions are the end of `main`, which
    /// has no caller, and the end of a deferred call.
    pub(super) fn leave_call(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        ending: Ending,
    ) -> Flow {
        let calls = observed.calls.all().len();
        let has_no_caller = calls == observed.calls.first_shown() + 1;
        if has_no_caller || timeline.open_in(calls).is_some_and(|open| open.part == Part::DeferredCall) {
            self.end_all_of_call(observed, timeline, ending)?;
        }
        while timeline.open_in(calls).is_some() {
            timeline.close();
        }
        Ok(())
    }
}

impl OpenStatement<'_> {
    /// Whether this ends at the next mark of its call, unlike a whole loop or a whole call.
    fn is_statement(&self) -> bool {
        matches!(self.part, Part::Statement | Part::LoopHeader | Part::DeferredCall)
    }
}

impl ObservedRun<'_> {
    /// The occasion for an ordinary frame of the running statement. It names the function, unless that is `main`.
    fn ordinary_occasion(&self) -> Occasion {
        match self.calls.innermost().filter(|call| self.calls.is_inside_call() || call.is_init()) {
            Some(call) => Occasion::Inside(call.mark.function.to_string()),
            None => Occasion::After,
        }
    }

    /// Whether `open` is inside a loop of its own function or of any caller.
    fn is_in_loop(&self, open: &OpenStatement<'_>) -> bool {
        open.mark.in_loop || open.calls > 1 && self.calls.all()[open.calls - 2].in_loop
    }
}
