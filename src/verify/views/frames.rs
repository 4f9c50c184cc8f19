//! Checks that consecutive frames are consistent with each other, and that the last frame has the final values.

use super::Faults;
use super::prints::{is_after_statement, printed_expression};
use crate::trace::{Array, ArrayState, Cell, Change, Event, Frame, Occasion, Reference, Scope, Value};

/// Pairs each cell of `before` with the same cell in `after`. Only cells that both frames draw as numbers are paired,
/// since other texts can change while the value stays the same.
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

/// Pairs each drawn variable of `before` with the same variable in `after`. Fields, elements, and variables that are
/// shadowed or captured are left out, since their names may mean something else in the next frame.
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

/// Checks that each frame highlights whatever differs from the frame before it, and gives the right old values. A frame
/// is skipped if statements may have run in between without frames. `are_steps` tells whether the frames are those of
/// the `steps` view.
pub(super) fn unhighlighted_changes(frames: &[Frame], are_steps: bool) -> impl Iterator<Item = String> {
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

/// Checks the highlights around the added prints. A print changes nothing, so its own step must highlight nothing. Its
/// step also shows the exact state before the next statement, so that statement's step must highlight exactly the
/// variables that differ.
pub(super) fn highlights_around_prints(steps: &[Frame]) -> Faults {
    let variables = |step: &'_ Frame| {
        Vec::from_iter(step.step.globals.iter().chain(step.step.calls.iter().flat_map(|call| &call.variables)).cloned())
    };
    let mut faults = Faults::new();
    for (before, step) in steps.iter().zip(steps.iter().skip(1)) {
        let has_highlights = step.variables.iter().any(|reference| reference.changed)
            || step.arrays.iter().any(|array| array.state == ArrayState::New)
            || step.arrays.iter().flat_map(|array| &array.cells).any(|cell| cell.change != Change::None)
            || variables(step).iter().any(|variable| variable.changed);
        if printed_expression(step).is_some() && has_highlights {
            faults.push(format!("`{}` has highlights, after `{}`", step.statement, before.statement));
        }
        let start = |step: &Frame| Some(step.step.calls.last()?.at.as_ref()?.span);
        let is_next = start(before).zip(start(step)).is_some_and(|(print, own)| print.end + "; ".len() == own.start);
        if printed_expression(before).is_none() || !is_next || !is_after_statement(step) || step.step.follows_gap {
            continue;
        }
        let (old, new) = (variables(before), variables(step));
        let is_new = |value: &Value| !old.iter().any(|old| old.value == *value);
        // In a recursion several calls have the same variable, so a value can't be matched with its old one.
        let is_in_several_calls = |value: &Value| new.iter().filter(|other| other.value.span == value.span).count() > 1;
        let wrong = new.iter().filter(|own| own.changed != is_new(&own.value) && !is_in_several_calls(&own.value));
        faults.extend(wrong.map(|variable| format!("`{}` has {variable:?}", step.statement)));
        let headers = common_variables(before, step).filter(|(old, new)| (old.refers != new.refers) != new.changed);
        faults.extend(headers.map(|(old, new)| format!("`{}` has {new:?} after {old:?}", step.statement)));
    }
    faults
}

/// Checks that no array disappears from the picture and is drawn again later, unless a note says that it is left out.
pub(super) fn dropped_arrays(frames: &[Frame]) -> impl Iterator<Item = String> {
    (1..frames.len()).flat_map(move |at| {
        let has_note = frames[at].events.iter().any(|event| matches!(event, Event::LeftOut(_)));
        let is_dropped = move |array: &&Array| {
            !has_note
                && array.variable.is_none()
                && !array.is_text
                && same_array(&frames[at], array).is_none()
                && frames[at..].iter().any(|later| same_array(later, array).is_some())
        };
        let dropped = frames[at - 1].arrays.iter().filter(is_dropped);
        dropped.map(move |array| format!("`{}` drops {array:?}, which is drawn again later", frames[at].statement))
    })
}

/// Checks that the last of the `memory` view's `frames`, and the `values` view, agree with the last of the `steps`.
/// Nothing is checked unless that step is in `main`.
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
    // The two views number their arrays independently, so a reference is compared without its array's number.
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
