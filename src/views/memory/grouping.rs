//! Finds the runs of a block that can share their pictures.
//!
//! Before Go 1.21 the model may not know whether an array is on the stack. That is no difference between releases, so
//! such a run joins those that agree with it in all that is known, and their pictures leave that place out.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::trace::{Frame, Residence, Run};
use crate::views::Context;

pub(super) struct Group<'a> {
    pub(super) runs: Vec<&'a Run>,
    /// The first of them, with only what holds for all.
    pub(super) drawn: Cow<'a, Run>,
}

pub(super) fn alike(context: Context<'_>, is_stepper: bool) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for case in context.merged_runs(|_| ()) {
        let first_of_case = groups.len();
        for run in case {
            let is_same = |other: &&Run| other.frames == run.frames && have_same_text(run, other, is_stepper);
            let own = &mut groups[first_of_case..];
            let twin =
                own.iter().position(|group| group.runs.iter().any(|other| is_same(other) && other.steps == run.steps));
            let agreeing =
                || own.iter().position(|group| group.runs.iter().all(|other| common(run, other, is_stepper).is_some()));
            match (twin, twin.or_else(agreeing)) {
                (Some(_), Some(at)) => own[at].runs.push(run),
                (None, Some(at)) => {
                    own[at].drawn = Cow::Owned(common(&own[at].drawn, run, is_stepper).expect("it agrees with all"));
                    own[at].runs.push(run);
                }
                (_, None) => groups.push(Group { runs: vec![run], drawn: Cow::Borrowed(run) }),
            }
        }
    }
    groups
}

/// Only a stepper shows what the program prints.
fn have_same_text(a: &Run, b: &Run, is_stepper: bool) -> bool {
    !is_stepper || (&a.output, a.deferred_output, &a.panic) == (&b.output, b.deferred_output, &b.panic)
}

/// The first run without the places that either of the two lacks, if they differ in nothing else.
fn common(a: &Run, b: &Run, is_stepper: bool) -> Option<Run> {
    let frames = common_frames(&a.frames, &b.frames).filter(|_| have_same_text(a, b, is_stepper))?;
    let steps = if is_stepper { common_frames(&a.steps, &b.steps)? } else { Vec::new() };
    let (output, deferred_output, panic) = (a.output.clone(), a.deferred_output, a.panic.clone());
    Some(Run { frames, steps, output, deferred_output, panic, ..Run::empty(a.target) })
}

fn common_frames(a: &[Frame], b: &[Frame]) -> Option<Vec<Frame>> {
    let arrays = a.iter().chain(b).flat_map(|frame| &frame.arrays);
    let unknown: BTreeSet<_> =
        arrays.filter(|array| array.residence == Residence::Unknown).map(|array| array.number).collect();
    let known = |frames: &[Frame]| {
        Vec::from_iter(frames.iter().map(|frame| frame.without_residences(|number| unknown.contains(&number))))
    };
    Some(known(a)).filter(|frames| *frames == known(b))
}
