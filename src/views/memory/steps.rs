//! The `steps` view: a stepper that shows the code beside one frame at a time, with the variables of every call.

use std::collections::BTreeSet;

use super::legend::Mark;
use super::{notes, phrases, picture, title};
use crate::block::Listing;
use crate::language::{Language, say};
use crate::trace::{ArrayState, Call, Frame, Occasion, Run, Variable};
use crate::views::document::{Item, Step, StepMark, Stepper, StepperLabels, Text, VariableGroup, VariableLine};
use crate::views::panics;

/// The stepper for a run that has at least one step. The marks that its pictures use are added to `marks`.
pub(super) fn stepper(run: &Run, code: &Listing, marks: &mut BTreeSet<Mark>, language: Language) -> Stepper {
    let mut frames = run.steps.clone();
    frames.extend(closing_frame(run, language));
    let drawings = picture::frames(&frames, true, marks, language);
    let width = drawings[0].width;
    let mut steps = Vec::new();
    for (at, (frame, drawing)) in frames.iter().zip(drawings).enumerate() {
        let title = step_title(frame, language);
        let variables = variable_groups(frame, language);
        let mut notes = notes::of(frame, frames[..at].last(), language);
        let is_closing = at == run.steps.len();
        if is_closing {
            notes.extend(panics::explanation(run, language));
        }
        let (lines, panics) = if is_closing { closing_lines(run, frame) } else { current_lines(frame) };
        steps.push(Step {
            announcement: announcement(frame, &title, &variables, &notes, language),
            position: say!(language, steps.position, number = at + 1, count = frames.len()),
            title,
            lines,
            panics,
            picture: [Item::Drawings(vec![drawing])].into_iter().chain(notes.into_iter().map(Item::Note)).collect(),
            variables,
            printed: frame.step.printed.clone(),
        });
    }
    Stepper {
        code: code.0.clone(),
        legend: legend(&steps, language),
        steps,
        width,
        labels: StepperLabels {
            whole: say!(language, steps.whole),
            back: say!(language, steps.back),
            forward: say!(language, steps.forward),
            slider: say!(language, steps.slider),
            output: say!(language, steps.output),
        },
    }
}

/// The frame's title. A debugger marks the line that runs next, but a stepper marks the line that has just run, so the
/// title of an ordinary statement starts with "After".
fn step_title(frame: &Frame, language: Language) -> Text {
    let mut title = title(frame, language);
    let quotes_statement = frame.title.is_none() && !frame.statement.is_empty();
    if quotes_statement && matches!(frame.occasion, Occasion::After | Occasion::Inside(_)) {
        title = Text::from(say!(language, steps.after)).and(title);
    }
    if frame.step.follows_gap {
        title.push(say!(language, steps.after_gap));
    }
    title
}

/// The visible lines of code that the calls on the stack have reached, with the innermost call last, and whether that last
/// line has panicked.
fn current_lines(frame: &Frame) -> (Vec<usize>, bool) {
    if frame.occasion == Occasion::Start {
        return (Vec::new(), false);
    }
    let lines = frame.step.calls.iter().filter_map(|call| call.at.as_ref()?.line).collect();
    (lines, frame.occasion == Occasion::Panicked)
}

/// Like [`current_lines`], for the [`closing_frame`]. If that frame does not show the panic itself, because deferred calls
/// have run since or because the statement had no step, the line where the panic started is marked all the same.
fn closing_lines(run: &Run, frame: &Frame) -> (Vec<usize>, bool) {
    match run.panic_site.as_ref().and_then(|site| site.line) {
        Some(line) if frame.occasion != Occasion::Panicked => (vec![line], true),
        _ => current_lines(frame),
    }
}

/// What each mark that the `steps` use in the code and in the list of variables means.
fn legend(steps: &[Step], language: Language) -> Vec<(StepMark, String)> {
    let mut legend = Vec::new();
    if steps.iter().any(|step| !step.lines.is_empty() && !step.panics) {
        legend.push((StepMark::CurrentLine, say!(language, memory_key.current_line)));
    }
    if steps.iter().any(|step| step.lines.len() > 1) {
        legend.push((StepMark::CallingLine, say!(language, memory_key.calling_line)));
    }
    if steps.iter().any(|step| !step.lines.is_empty() && step.panics) {
        legend.push((StepMark::PanickingLine, say!(language, memory_key.panicking_line)));
    }
    if steps.iter().flat_map(|step| &step.variables).flat_map(|group| &group.lines).any(|line| line.changed) {
        legend.push((StepMark::ChangedVariable, say!(language, memory_key.changed_variable)));
    }
    legend
}

/// An extra frame at the end, for any output or panic that comes after the run's last step.
fn closing_frame(run: &Run, language: Language) -> Option<Frame> {
    let shown: usize = run.steps.iter().map(|frame| frame.step.printed.len()).sum();
    let panic = run.panic.as_ref().map(|panic| format!("panic: {panic}\n"));
    let printed = run.output.get(shown..).unwrap_or_default().to_owned()
        + &run.earlier_deferred_output
        + panic.as_deref().unwrap_or_default();
    if printed.is_empty() {
        return None;
    }
    let mut frame = run.steps.last()?.without_highlights();
    // The last picture still holds only if it shows the panic itself. Otherwise the program has gone on since, so the
    // picture and the call stack are out of date.
    if frame.occasion != Occasion::Panicked || panic.as_ref() != Some(&printed) {
        frame.variables.clear();
        frame.arrays.clear();
        frame.step = Default::default();
        // A frame with this occasion marks no line of the code.
        frame.occasion = Occasion::Start;
    }
    frame.title = Some(match (&panic, run.deferred_output) {
        (Some(_), _) => say!(language, steps.panics),
        (None, Some(_)) => say!(language, steps.ends_later),
        (None, None) => say!(language, steps.ends),
    });
    frame.step.printed = printed;
    frame.step.follows_gap = false;
    Some(frame)
}

/// The package variables, followed by the variables of each call from the outermost to the innermost.
fn variable_groups(frame: &Frame, language: Language) -> Vec<VariableGroup> {
    let group = |heading, variables: &[Variable]| VariableGroup { heading, lines: variable_lines(variables, language) };
    let (step, mut groups) = (&frame.step, Vec::new());
    if !step.globals.is_empty() {
        groups.push(group(say!(language, steps.package), &step.globals));
    }
    for (at, Call { function, is_loop_body, variables, .. }) in step.calls.iter().enumerate() {
        if at == 1 && step.omitted_calls > 0 {
            groups.push(group(say!(language, steps.omitted_calls, count = step.omitted_calls), &[]));
        }
        let name = if *is_loop_body { say!(language, steps.loop_body, function) } else { function.clone() };
        groups.push(group(name, variables));
    }
    groups
}

/// A line for each variable, such as `s = [1 2] (len 2, cap 4)`.
fn variable_lines(variables: &[Variable], language: Language) -> Vec<VariableLine> {
    let mut lines = Vec::new();
    for (at, Variable { value, changed }) in variables.iter().enumerate() {
        let mut remarks = Vec::new();
        if let Some(header) = value.header {
            remarks.push(say!(language, values.header, len = header.len, cap = header.cap));
        }
        if variables[at + 1..].iter().any(|later| later.value.name == value.name) {
            remarks.push(say!(language, memory.shadowed));
        }
        let mut text = format!("{} = {}", value.name, if value.is_nil { "nil" } else { &value.text });
        if !remarks.is_empty() {
            text = say!(language, punctuation.aside, text, aside = remarks.join(&say!(language, punctuation.comma)));
        }
        lines.push(VariableLine { text, changed: *changed });
    }
    lines
}

/// What a screen reader says for a step: its title, the variables, arrays and cells that have changed, its notes, and
/// what it printed.
fn announcement(
    frame: &Frame,
    title: &Text,
    variables: &[VariableGroup],
    notes: &[Text],
    language: Language,
) -> String {
    let mut parts = vec![title.plain()];
    let lines = variables.iter().flat_map(|group| &group.lines);
    parts.extend(lines.filter(|line| line.changed).map(|line| line.text.clone()));
    for array in &frame.arrays {
        let name = phrases::array_name(array, language);
        if array.state != ArrayState::Unchanged {
            let status = phrases::status(array, frame, false, language);
            parts.push(format!("{name}{}{status}", say!(language, punctuation.colon)));
        }
        if array.state != ArrayState::New {
            for cell in array.cells.iter().filter(|cell| cell.is_written()) {
                parts.push(say!(language, steps.written, name, index = cell.index, value = cell.text));
            }
        }
    }
    parts.extend(notes.iter().map(Text::plain));
    if !frame.step.printed.is_empty() {
        parts.push(say!(language, steps.prints, text = frame.step.printed.trim_end()));
    }
    parts.join(&say!(language, punctuation.semicolon))
}
