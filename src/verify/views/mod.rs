//! An oracle for the views. It checks what frames, values and prose say about a program against the program itself.
//!
//! Real Go draws no pictures, so there is nothing to compare a frame with directly. But if a step says that `len(s)` is
//! 3, then a `println(len(s))` at that point must print 3, and real Go can confirm what a program prints. The checks
//! are:
//!
//! - Showing a view must not change the program's output or its arrays.
//! - `prints.rs` adds such prints to the program, and compares what they print with what the steps say.
//! - `stacks.rs` does the same for the call stack of each step.
//! - `frames.rs` checks what no print can show, such as the highlights, by comparing each frame with the one before it.

mod frames;
mod prints;
mod stacks;

use super::oracle::{Oracle, Verdict};
use crate::block;
use crate::diagnostic::{Error, Kind, Span};
use crate::go::{ShownViews, Source};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::Run;

/// The problems that a check has found, with one sentence for each.
type Faults = Vec<String>;

/// Runs a whole `program` on the model, and records what the `shown` views need.
fn run(program: &str, target: Target, shown: ShownViews) -> Result<Run, Error> {
    let ran = block::guarded(Span::default(), || Source::whole(program, shown, true)?.run(target, &Budget::whole()));
    ran.map(|mut ran| ran.blocks.remove(0))
}

/// The settings for a `steps` view with no limit on its size.
fn stepper() -> ShownViews {
    ShownViews { steps: true, is_for_oracle: true, ..ShownViews::default() }
}

/// Does the checks of [`judge`], and also has real Go confirm the added prints and the call stacks of the steps.
pub fn judge_with(oracle: &Oracle, program: &str, target: Target) -> Verdict {
    verdict(faults(program, target).and_then(|own| Ok([own, stacks::real_faults(oracle, program, target)?].concat())))
}

/// Checks the views of `program` using only the model. The program's text must end with a line break.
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

/// Runs all the checks that need no real Go. The error is the verdict for a program that the model can't run.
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

    faults.extend(
        frames::unhighlighted_changes(&memory.frames, false).chain(frames::unhighlighted_changes(&steps, true)),
    );
    faults.extend(frames::dropped_arrays(&memory.frames).chain(frames::dropped_arrays(&steps)));
    faults.extend(frames::final_state(&memory.frames, &steps, values.as_deref()));
    faults.extend(prints::capacity_faults(program, &steps, target));
    faults.extend(stacks::depth_faults(program, &steps, &plain.output, target)?);
    let with_prints = prints::add(program, &steps, "", target);
    let run_with_prints =
        run(&with_prints, target, stepper()).map_err(|error| Verdict::of_error(&with_prints, &error))?;
    faults.extend(
        prints::value_faults(&run_with_prints.steps).chain(frames::highlights_around_prints(&run_with_prints.steps)),
    );
    faults.extend(prints::prose_faults(&with_prints, &run_with_prints.output, target)?);
    Ok(faults)
}

/// The verdict for a program that runs without `view`, but fails with it. That is an acceptable refusal only if the
/// view would be too large, or would show something undecidable such as a picture inside a range over a map.
fn refusal_by_view(view: &str, program: &str, error: &Error) -> Verdict {
    match Verdict::of_error(program, error) {
        Verdict::Refused(reason) if matches!(error.kind, Kind::Undecidable | Kind::Limit) => Verdict::Refused(reason),
        Verdict::Refused(reason) | Verdict::Wrong(reason) => Verdict::Wrong(format!("only with {view}: {reason}")),
        Verdict::Exact | Verdict::Uncounted(_) => unreachable!("an error is a refusal or wrong"),
    }
}

/// The number of the line that has the byte at `offset`. The first line is line 1.
fn line_of(program: &str, offset: usize) -> usize {
    program[..offset].matches('\n').count() + 1
}

/// Returns `program` with each text inserted at its offset. No text may contain a line break, so that all lines keep
/// their numbers.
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
