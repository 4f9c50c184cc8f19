//! Turns the picture of a statement into a finished [`Frame`].
//!
//! A frame starts as a [`Draft`], so that the caller can look at its picture and decide whether it is worth showing.
//! Only when a draft is kept do its arrays get numbers and ordinals, so the reader sees no gaps in those.

use std::rc::Rc;

use super::ObservedRun;
use super::changes::Changes;
use super::picture::Picture;
use super::timeline::{Draft, FrameRule, Part, Timeline, View};
use crate::go::eval::recording::quote;
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Machine, Stop};
use crate::limits::{self, Limit};
use crate::trace::{ArrayState, Call, Frame, Occasion, Residence, Step};

impl<'a> Machine<'a> {
    /// Makes the frame that the innermost open statement would get if it ended now.
    pub(super) fn draft(
        &mut self,
        observed: &ObservedRun<'a>,
        timeline: &mut Timeline<'a>,
        occasion: Occasion,
    ) -> Flow<Draft> {
        let mut state = self.changed_state(observed, timeline)?;
        let open = timeline.open.last().expect("a statement is open");
        // Such a picture may not show what the statement has changed, and the frame would then be dropped in silence.
        if state.picture.lacks_inner_calls() && !observed.shown.is_for_oracle {
            return Err(Stop::Refuse(Limit::FollowedSlices.at(open.span)));
        }
        let statement = quote::start(observed.source, open.span);
        // The call has already reached its next mark, but the step must point at the statement that the frame is about.
        let is_own = !occasion.is_entry() && open.calls == observed.calls.all().len();
        if let Some(call) = state.step.calls.last_mut().filter(|_| is_own) {
            call.at = Some(statement.clone());
        }
        highlight_changed_values(&mut state.step, &open.before.step, open.step_at_start.as_ref());
        // The operands were read when the statement started. If one of its calls has changed them since, the statement
        // may have used either value, so the frame gives none.
        let is_sure = !open.has_made_calls
            || open.part != Part::Statement
            || self.operands(open.mark, open.base) == open.operands;
        let operands = if is_sure { open.operands.clone() } else { Vec::new() };
        Ok(Draft { state, span: open.span, statement: statement.text, title: None, occasion, operands })
    }

    /// Adds `draft` to the timeline. The frames that were waiting for it go first: the stepper's opening frame, and the
    /// `lead_in` of each open statement.
    pub(super) fn keep(&mut self, observed: &ObservedRun<'a>, timeline: &mut Timeline<'a>, draft: Draft) -> Flow {
        self.cx.refuse_in_commuting_loop()?;
        let is_first_step = timeline.rule == Some(FrameRule::Steps) && timeline.frames.is_empty();
        let start = timeline.start.clone().filter(|_| is_first_step).map(Draft::at_start);
        let lead_ins: Vec<_> = timeline.open.iter_mut().filter_map(|open| open.lead_in.take()).collect();
        // The reader has now seen this state, so the statements that are still open are compared with it from here on.
        for open in timeline.open.iter_mut().filter(|_| timeline.rule != Some(FrameRule::Snapshots)) {
            let earlier = std::mem::replace(&mut open.before, draft.state.clone());
            open.step_at_start.get_or_insert(earlier.step);
            (open.changes, open.has_frames) = (Changes::default(), true);
        }
        for mut draft in start.into_iter().chain(lead_ins).chain([draft]) {
            if !observed.shown.is_for_oracle {
                draft.state.picture = drawable(observed, timeline, &draft)?;
            }
            if timeline.view == View::Stepper {
                draft.state.step.printed =
                    lossy(&self.cx.output.by_block[observed.block][timeline.printed..draft.state.printed]);
                draft.state.step.follows_gap = std::mem::take(&mut timeline.has_gap);
                timeline.printed = draft.state.printed;
            }
            timeline.add(draft);
        }
        if observed.shown.is_for_oracle {
            self.revoke_garbage(timeline);
        }
        Ok(())
    }

    /// Takes away each array that the last frame calls garbage, so that the run fails if the program uses it again. The
    /// oracle of the views finds wrong labels this way. An array on the stack is left alone, because a later append may
    /// rightly use its buffer again.
    fn revoke_garbage(&mut self, timeline: &Timeline<'a>) {
        let Some(picture) = &timeline.last else { return };
        for (array, (_, key)) in picture.arrays.iter().zip(&picture.keys) {
            if !array.state.is_alive() && array.residence != Residence::Stack {
                self.cx.heap.revoke_garbage(key.start);
            }
        }
    }
}

/// The picture to draw for `draft`. Refuses the block if that would be one frame too many, or can't be made small enough.
fn drawable(observed: &ObservedRun<'_>, timeline: &mut Timeline<'_>, draft: &Draft) -> Flow<Rc<Picture>> {
    let picture = match (timeline.view, timeline.frames.len()) {
        (View::Memory, limits::DRAWN_FRAMES) => Err(Limit::DrawnFrames),
        (View::Stepper, limits::DRAWN_STEPS) => Err(Limit::DrawnSteps),
        _ => timeline.drawable(&draft.state.picture, observed.shown.picked.len()),
    };
    picture.map_err(|limit| Stop::Refuse(limit.at(draft.span)))
}

/// Highlights the variables of `step` that are new, or that had another value in the step `before`. If that step was too
/// deep to list a call, the call is compared with the step `at_start` of the statement.
fn highlight_changed_values(step: &mut Step, before: &Step, at_start: Option<&Step>) {
    for variable in &mut step.globals {
        variable.changed = !before.globals.iter().any(|old| old.value == variable.value);
    }
    let depth = |omitted_calls: usize, at: usize| if at == 0 { 0 } else { at + omitted_calls };
    for (at, call) in step.calls.iter_mut().enumerate() {
        let own_depth = depth(step.omitted_calls, at);
        let before = at_start.filter(|_| (1..=before.omitted_calls).contains(&own_depth)).unwrap_or(before);
        let is_same_call = |(old_at, old): &(usize, &Call)| {
            depth(before.omitted_calls, *old_at) == own_depth && old.function == call.function
        };
        let old = before.calls.iter().enumerate().find(is_same_call).map(|(_, old)| old);
        for variable in &mut call.variables {
            variable.changed = !old.iter().flat_map(|old| &old.variables).any(|old| old.value == variable.value);
        }
    }
}

impl Timeline<'_> {
    /// Appends `draft` as a frame, and gives each array that is drawn for the first time its number and ordinal. Arrays
    /// that first appear in the same frame are numbered in the order in which the program made them.
    pub(super) fn add(&mut self, draft: Draft) {
        let Draft { state, statement, title, occasion, operands, .. } = draft;
        let picture = Rc::clone(&state.picture);
        let (mut arrays, mut numbers) = (picture.arrays.clone(), vec![0; picture.arrays.len()]);
        let mut oldest_first = Vec::from_iter(0..arrays.len());
        oldest_first.sort_by_cached_key(|at| picture.keys[*at].0);
        for at in oldest_first {
            let array = &mut arrays[at];
            array.number = *self.numbers.entry(picture.keys[at]).or_insert(self.ordinals.len());
            self.ordinals.resize(self.ordinals.len().max(array.number + 1), None);
            if array.variable.is_none() {
                let next_ordinal = self.ordinals.iter().flatten().count();
                array.ordinal = *self.ordinals[array.number].get_or_insert(next_ordinal);
            }
            // The array's life ends here. If its memory is a stack buffer that is used again, that gets a new number.
            if matches!(array.state, ArrayState::Garbage | ArrayState::Temporary) {
                self.numbers.remove(&picture.keys[at]);
            }
            numbers[at] = array.number;
        }
        arrays.sort_by_cached_key(|array| array.number);
        let (mut variables, mut copies) = (picture.references.clone(), picture.copies.clone());
        for array in variables.iter_mut().filter_map(|reference| reference.refers.array_mut()) {
            *array = numbers[*array];
        }
        for copy in &mut copies {
            (copy.from.0, copy.to.0) = (numbers[copy.from.0], numbers[copy.to.0]);
        }
        let events = picture.events.clone();
        self.frames.push(Frame {
            statement,
            title,
            occasion,
            operands,
            variables,
            arrays,
            copies,
            events,
            step: state.step,
        });
        self.last = Some(picture);
    }
}
