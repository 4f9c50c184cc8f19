//! Finds the runs of a block that can share their pictures.
//!
//! Before Go 1.21 the model may not know whether an array is on the stack. That is a gap in the model, and not a
//! difference between releases. So a run with such an array joins the runs that agree with it in everything that is
//! known, and their shared pictures don't say where that array lives.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::trace::{Frame, Residence, Run};
use crate::views::Context;

/// Runs that share one figure.
pub(super) struct Group<'a> {
    pub(super) runs: Vec<&'a Run>,
    /// The run to draw. It is the first of `runs`, without any residence that is unknown in one of the others.
    pub(super) drawn: Cow<'a, Run>,
}

/// Groups the block's runs for the `memory` view or, if `is_stepper`, for the `steps` view.
pub(super) fn groups(context: Context<'_>, is_stepper: bool) -> Vec<Group<'_>> {
    let mut all_groups = Vec::new();
    // Runs of a settings block that differ in their element type or storage never share pictures.
    for runs in context.group_runs(|_| ()) {
        let mut groups = Vec::new();
        for run in runs {
            add_run(&mut groups, run, is_stepper);
        }
        all_groups.extend(groups);
    }
    all_groups
}

/// Adds `run` to a group that has an identical run, or else to one whose runs all agree with it, or else to a new
/// group.
fn add_run<'a>(groups: &mut Vec<Group<'a>>, run: &'a Run, is_stepper: bool) {
    let is_identical =
        |other: &&Run| other.frames == run.frames && have_same_text(run, other, is_stepper) && other.steps == run.steps;
    let agrees = |other: &&Run| common(run, other, is_stepper).is_some();
    if let Some(group) = groups.iter_mut().find(|group| group.runs.iter().any(is_identical)) {
        group.runs.push(run);
    } else if let Some(group) = groups.iter_mut().find(|group| group.runs.iter().all(agrees)) {
        group.drawn = Cow::Owned(common(&group.drawn, run, is_stepper).expect("it agrees with all"));
        group.runs.push(run);
    } else {
        groups.push(Group { runs: vec![run], drawn: Cow::Borrowed(run) });
    }
}

/// Whether two runs agree in the printed text that the view shows. Only a stepper shows any.
fn have_same_text(a: &Run, b: &Run, is_stepper: bool) -> bool {
    let is_same_output = (&a.output, a.deferred_output, &a.earlier_deferred_output)
        == (&b.output, b.deferred_output, &b.earlier_deferred_output);
    !is_stepper || is_same_output && (&a.panic, &a.panic_site) == (&b.panic, &b.panic_site)
}

/// A run with what the pictures of `a` and `b` have in common. Returns `None` if they differ in anything but residences
/// that one of the two does not know.
fn common(a: &Run, b: &Run, is_stepper: bool) -> Option<Run> {
    let frames = common_frames(&a.frames, &b.frames).filter(|_| have_same_text(a, b, is_stepper))?;
    let steps = if is_stepper { common_frames(&a.steps, &b.steps)? } else { Vec::new() };
    Some(Run {
        frames,
        steps,
        output: a.output.clone(),
        deferred_output: a.deferred_output,
        earlier_deferred_output: a.earlier_deferred_output.clone(),
        panic: a.panic.clone(),
        panic_site: a.panic_site.clone(),
        ..Run::empty(a.target)
    })
}

/// The frames of `a` without the residences that either list does not know, provided that `b` then has the same frames.
fn common_frames(a: &[Frame], b: &[Frame]) -> Option<Vec<Frame>> {
    let arrays = a.iter().chain(b).flat_map(|frame| &frame.arrays);
    let unknown: BTreeSet<_> =
        arrays.filter(|array| array.residence == Residence::Unknown).map(|array| array.number).collect();
    let known = |frames: &[Frame]| {
        Vec::from_iter(frames.iter().map(|frame| frame.without_residences(|number| unknown.contains(&number))))
    };
    Some(known(a)).filter(|frames| *frames == known(b))
}
