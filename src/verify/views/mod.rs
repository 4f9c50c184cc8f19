//! An oracle for the views: checks what frames, values and prose say of a program against the program itself.
//!
//! It adds prints of what the frames state to the program, and compares the frames of that program with what those
//! prints give. Real Go can then confirm the prints. What no print can tell is checked between frames.

mod frames;
mod probes;
mod stacks;

use super::oracle::{Oracle, Verdict};
use crate::block;
use crate::diagnostic::{Error, Kind, Span};
use crate::go::{ShownViews, Source};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::Run;

/// What a check has found wrong, one sentence for each fault.
type Faults = Vec<String>;

fn run(program: &str, target: Target, shown: ShownViews) -> Result<Run, Error> {
    let ran = block::guarded(Span::default(), || Source::whole(program, shown, true)?.run(target, &Budget::whole()));
    ran.map(|mut ran| ran.blocks.remove(0))
}

fn stepper() -> ShownViews {
    ShownViews { steps: true, is_for_oracle: true, ..ShownViews::default() }
}

/// Has real Go confirm the prints that [`judge`] relies on, and compares the steps' call stacks with its own.
pub fn judge_with(oracle: &Oracle, program: &str, target: Target) -> Verdict {
    verdict(faults(program, target).and_then(|own| Ok([own, stacks::real_faults(oracle, program, target)?].concat())))
}

/// Checks every view of `program`, which ends in a line break.
pub fn judge(program: &str, target: Target) -> Verdict {
    verdict(faults(program, target))
}

fn verdict(faults: Result<Faults, Verdict>) -> Verdict {
    match faults {
        Ok(faults) if faults.is_empty() => Verdict::Exact,
        Ok(faults) => Verdict::Wrong(faults.join("\n") + "\n"),
        Err(verdict) => verdict,
    }
}

fn faults(program: &str, target: Target) -> Result<Faults, Verdict> {
    let plain = run(program, target, ShownViews::default()).map_err(|error| Verdict::of_error(program, &error))?;
    let mut faults = Faults::new();
    let mut viewed = |name: &str, shown: ShownViews| {
        let viewed = run(program, target, shown).map_err(|error| refusal_by_view(name, program, &error))?;
        if (&viewed.output, &viewed.panic) != (&plain.output, &plain.panic) || !viewed.arrays().eq(plain.arrays()) {
            faults.push(format!("showing {name} changes the output or the arrays"));
        }
        Ok(viewed)
    };
    let memory = viewed("memory", ShownViews { memory: true, is_for_oracle: true, ..ShownViews::default() })?;
    let steps = viewed("steps", stepper())?.steps;
    viewed(
        "memory with calls=over",
        ShownViews { memory: true, over_calls: true, is_for_oracle: true, ..ShownViews::default() },
    )?;
    let values =
        viewed("values and escape", ShownViews { values: true, reasons: true, ..ShownViews::default() })?.values;

    faults.extend(frames::unmarked_changes(&memory.frames, false).chain(frames::unmarked_changes(&steps, true)));
    faults.extend(frames::dropped_arrays(&memory.frames).chain(frames::dropped_arrays(&steps)));
    faults.extend(frames::final_state(&memory.frames, &steps, values.as_deref()));
    faults.extend(probes::capacity_faults(program, &steps, target));
    faults.extend(stacks::depth_faults(program, &steps, &plain.output, target)?);
    let probed = probes::add(program, &steps, "", target);
    let probed_run = run(&probed, target, stepper()).map_err(|error| Verdict::of_error(&probed, &error))?;
    faults.extend(probes::value_faults(&probed_run.steps).chain(frames::marks_of_prints(&probed_run.steps)));
    faults.extend(probes::prose_faults(&probed, &probed_run.output, target)?);
    Ok(faults)
}

/// The verdict on a view that refuses a program which runs without it. It may do so only because what it would show is
/// undecidable, as a picture inside a range over a map is, or too large.
fn refusal_by_view(view: &str, program: &str, error: &Error) -> Verdict {
    match Verdict::of_error(program, error) {
        Verdict::Refused(reason) if matches!(error.kind, Kind::Undecidable | Kind::Limit) => Verdict::Refused(reason),
        Verdict::Refused(reason) | Verdict::Wrong(reason) => Verdict::Wrong(format!("only with {view}: {reason}")),
        Verdict::Exact => unreachable!("an error is never exact"),
    }
}

/// Counted from 1.
fn line_of(program: &str, offset: usize) -> usize {
    program[..offset].matches('\n').count() + 1
}

/// `program` with each text put in at its offset. None of them has a line break, so all lines keep their numbers.
fn with_insertions(program: &str, insertions: &[(usize, String)]) -> String {
    let mut sorted = Vec::from_iter(insertions);
    sorted.sort_by_key(|(offset, _)| *offset);
    let (mut text, mut copied) = (String::new(), 0);
    for (offset, insertion) in sorted {
        text += &program[copied..*offset];
        text += insertion;
        copied = *offset;
    }
    text + &program[copied..]
}
