//! Checks each frame against its neighbours.

use super::Faults;
use super::probes::{is_after_statement, printed_expression};
use crate::trace::{Array, ArrayState, Cell, Change, Event, Frame, Occasion, Reference, Scope, Value};

/// The cells that both frames draw as numbers, as the first has them and as the second does.
fn common_cells<'f>(before: &'f Frame, after: &'f Frame) -> impl Iterator<Item = (&'f Cell, &'f Cell)> {
    let is_number = |cell: &&Cell| cell.text.parse::<i128>().is_ok();
    let arrays = after.arrays.iter().filter_map(|array| Some((same_array(before, array)?, array)));
    arrays.flat_map(move |(old, new)| {
        let with_old =
            move |cell: &'f Cell| Some((old.cells.iter().filter(is_number).find(|old| old.index == cell.index)?, cell));
        new.cells.iter().filter(is_number).filter_map(with_old)
    })
}

fn same_array<'f>(frame: &'f Frame, array: &Array) -> Option<&'f Array> {
    frame.arrays.iter().find(|other| other.number == array.number)
}

/// The slices and strings in variables that both frames have.
fn common_variables<'f>(before: &'f Frame, after: &'f Frame) -> impl Iterator<Item = (&'f Reference, &'f Reference)> {
    let is_variable = |own: &&Reference| own.name.chars().all(|c| c.is_alphanumeric() || c == '_') && !own.is_shadowed;
    let with_old = move |new: &'f Reference| {
        Some((before.variables.iter().filter(is_variable).find(|old| old.is_same_variable(new))?, new))
    };
    after
        .variables
        .iter()
        .filter(is_variable)
        .filter(|own| !matches!(own.scope, Scope::Range | Scope::Closure(_)))
        .filter_map(with_old)
}

/// Whatever differs from the frame before must be marked, with the right old value, unless a loop has run unseen.
pub(super) fn unmarked_changes(frames: &[Frame], are_steps: bool) -> impl Iterator<Item = String> {
    let follows_directly = move |frame: &Frame| match frame.occasion {
        _ if are_steps => !frame.step.follows_gap,
        Occasion::After | Occasion::Inside(_) | Occasion::EarlierIterations | Occasion::LaterIterations => true,
        _ => false,
    };
    frames.windows(2).filter(move |pair| follows_directly(&pair[1])).flat_map(|pair| {
        let (before, frame) = (&pair[0], &pair[1]);
        let is_right = |(old, new): &(&Cell, &Cell)| match &new.change {
            Change::None => old.text == new.text,
            Change::Written(None) => true,
            Change::Written(Some(was)) => *was == old.text && *was != new.text,
            Change::Indirect(_) => false,
        };
        let cells = common_cells(before, frame).filter(move |pair| !is_right(pair));
        let cells = cells.map(|(old, new)| format!("`{}` has {new:?} after {old:?}", frame.statement));
        let headers = common_variables(before, frame).filter(|(old, new)| old.refers != new.refers && !new.changed);
        cells.chain(headers.map(|(old, new)| format!("`{}` has {new:?} after {old:?}", frame.statement)))
    })
}

/// A probe changes nothing, so its step marks nothing. The step after an empty probe marks exactly what differs from it.
pub(super) fn marks_of_prints(steps: &[Frame]) -> Faults {
    let variables = |step: &'_ Frame| {
        Vec::from_iter(step.step.globals.iter().chain(step.step.calls.iter().flat_map(|call| &call.variables)).cloned())
    };
    let mut faults = Faults::new();
    for (before, step) in steps.iter().zip(steps.iter().skip(1)) {
        let has_marks = step.variables.iter().any(|reference| reference.changed)
            || step.arrays.iter().any(|array| array.state == ArrayState::New)
            || step.arrays.iter().flat_map(|array| &array.cells).any(|cell| cell.change != Change::None)
            || variables(step).iter().any(|variable| variable.changed);
        if printed_expression(step).is_some() && has_marks {
            faults.push(format!("`{}` has marks, after `{}`", step.statement, before.statement));
        }
        let start = |step: &Frame| Some(step.step.calls.last()?.at.as_ref()?.span);
        let is_next = start(before).zip(start(step)).is_some_and(|(probe, own)| probe.end + "; ".len() == own.start);
        if printed_expression(before).is_none() || !is_next || !is_after_statement(step) || step.step.follows_gap {
            continue;
        }
        let (old, new) = (variables(before), variables(step));
        let is_new = |value: &Value| !old.iter().any(|old| old.value == *value);
        // In recursion, several calls have the same variable.
        let has_twin = |value: &Value| new.iter().filter(|other| other.value.span == value.span).count() > 1;
        let wrong = new.iter().filter(|own| own.changed != is_new(&own.value) && !has_twin(&own.value));
        faults.extend(wrong.map(|variable| format!("`{}` has {variable:?}", step.statement)));
        let headers = common_variables(before, step).filter(|(old, new)| (old.refers != new.refers) != new.changed);
        faults.extend(headers.map(|(old, new)| format!("`{}` has {new:?} after {old:?}", step.statement)));
    }
    faults
}

/// An array that leaves the picture without a word must never come back.
pub(super) fn dropped_arrays(frames: &[Frame]) -> impl Iterator<Item = String> {
    (1..frames.len()).flat_map(move |at| {
        let is_told = frames[at].events.iter().any(|event| matches!(event, Event::LeftOut(_)));
        let is_dropped = move |array: &&Array| {
            !is_told
                && array.variable.is_none()
                && !array.is_text
                && same_array(&frames[at], array).is_none()
                && frames[at..].iter().any(|later| same_array(later, array).is_some())
        };
        let dropped = frames[at - 1].arrays.iter().filter(is_dropped);
        dropped.map(move |array| format!("`{}` drops {array:?}, which is drawn again later", frames[at].statement))
    })
}

/// If the last of the `steps` is at the end of `main`, the last frame and the `values` must agree with it.
pub(super) fn final_state(frames: &[Frame], steps: &[Frame], values: Option<&[Value]>) -> Faults {
    let (Some(last), Some(values)) = (steps.last().filter(|step| step.step.calls.len() == 1), values) else {
        return Faults::new();
    };
    let mut faults = Faults::new();
    for variable in last.step.globals.iter().chain(&last.step.calls[0].variables) {
        let listed = values.iter().find(|value| value.span == variable.value.span);
        faults.extend(listed.filter(|value| **value != variable.value).map(|value| format!("{value:?} is not final")));
    }
    let is_final = |own: &&Reference| own.scope == Scope::Main && values.iter().any(|value| value.name == own.name);
    // The two views number their arrays apart.
    let drawn = |frame: &Frame, reference: &Reference| {
        let mut refers = reference.refers.clone();
        let number = refers.array_mut().map(std::mem::take);
        let array = frame.arrays.iter().find(|array| Some(array.number) == number);
        (refers, array.map(|array| array.cells.clone()).unwrap_or_default())
    };
    for reference in last.variables.iter().filter(is_final) {
        let own = frames
            .last()
            .and_then(|frame| Some((frame, frame.variables.iter().find(|own| own.is_same_variable(reference))?)));
        let (refers, cells) = drawn(last, reference);
        let agrees = own.map(|(frame, own)| drawn(frame, own)).is_some_and(|(own_refers, own_cells)| {
            let differs = |(own, other): (&Cell, &Cell)| {
                own.index == other.index
                    && own.text != other.text
                    && [own, other].iter().all(|cell| cell.text.parse::<i128>().is_ok())
            };
            own_refers == refers && !own_cells.iter().any(|own| cells.iter().any(|other| differs((own, other))))
        });
        faults.extend((!agrees).then(|| format!("the last frame does not have the final {reference:?}")));
    }
    faults
}
