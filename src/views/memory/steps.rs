//! `steps`: the code beside one frame at a time.

use super::{notes, picture, title, words};
use crate::block::Listing;
use crate::language::{Language, say};
use crate::trace::{ArrayState, Call, Frame, Occasion, Run, Variable};
use crate::views::document::{Item, Step, Stepper, Text};

pub(super) fn stepper(run: &Run, code: &Listing, language: Language) -> Stepper {
    let mut frames = run.steps.clone();
    frames.extend(ending(run, language));
    let drawings = picture::frames(&frames, true, language);
    let width = drawings[0].width;
    let step = |(at, drawing): (usize, _)| {
        let (frame, before) = (&frames[at], frames[..at].last());
        let gap = if frame.step.follows_gap { say!(language, steps.after_gap) } else { String::new() };
        let title = match frame.occasion {
            _ if frame.title.is_some() || frame.statement.is_empty() => title(frame, language),
            Occasion::After | Occasion::Inside(_) => {
                Text::from(say!(language, steps.after)).and(title(frame, language))
            }
            _ => title(frame, language),
        };
        let (title, calls, notes) = (title.and(gap), calls(frame, language), notes::of(frame, before, language));
        let position = say!(language, steps.position, number = at + 1, count = frames.len());
        let changed = calls.iter().flat_map(|call| &call.1).filter(|value| value.1).map(|value| value.0.clone());
        let printed = (!frame.step.printed.is_empty())
            .then(|| say!(language, steps.prints, text = frame.step.printed.trim_end()));
        let news = [title.plain()]
            .into_iter()
            .chain(changed)
            .chain(changes(frame, language))
            .chain(notes.iter().map(Text::plain))
            .chain(printed);
        let lines = frame
            .step
            .calls
            .iter()
            .filter(|_| frame.occasion != Occasion::Start)
            .filter_map(|call| call.at.as_ref()?.line);
        Step {
            news: Vec::from_iter(news).join(&say!(language, punctuation.semicolon)),
            position,
            title,
            lines: lines.collect(),
            picture: [Item::Drawings(vec![drawing])].into_iter().chain(notes.into_iter().map(Item::Note)).collect(),
            calls,
            printed: frame.step.printed.clone(),
        }
    };
    Stepper {
        code: code.0.iter().filter(|(_, is_hidden)| !is_hidden).map(|(line, _)| line.clone()).collect(),
        steps: drawings.into_iter().enumerate().map(step).collect(),
        width,
        labels: [
            say!(language, steps.whole),
            say!(language, steps.back),
            say!(language, steps.forward),
            say!(language, steps.slider),
            say!(language, steps.output),
        ],
    }
}

/// One more step, for what is printed after the last statement that has one.
fn ending(run: &Run, language: Language) -> Option<Frame> {
    let shown: usize = run.steps.iter().map(|frame| frame.step.printed.len()).sum();
    let panic = run.panic.as_ref().map(|panic| format!("panic: {panic}\n"));
    let printed = run.output.get(shown..).unwrap_or_default().to_owned() + panic.as_deref().unwrap_or_default();
    let mut frame = run.steps.last().filter(|_| !printed.is_empty())?.without_highlights();
    // Unless the last step is the panic itself, the program has gone on since, and its calls and arrays are out of date.
    if frame.occasion != Occasion::Panicked || panic.as_ref() != Some(&printed) {
        (frame.variables, frame.arrays, frame.step) = (Vec::new(), Vec::new(), Default::default());
    }
    frame.title = Some(match (&panic, run.deferred_output) {
        (Some(_), _) => say!(language, steps.panics),
        (None, Some(_)) => say!(language, steps.ends_later),
        (None, None) => say!(language, steps.ends),
    });
    (frame.occasion, frame.step.printed, frame.step.follows_gap) = (Occasion::Start, printed, false);
    Some(frame)
}

/// The variables by call.
fn calls(frame: &Frame, language: Language) -> Vec<(String, Vec<(String, bool)>)> {
    let lines = |variables: &[Variable]| {
        let line = |(at, Variable { value, changed }): (usize, &Variable)| {
            let text = format!("{} = {}", value.name, if value.is_nil { "nil" } else { &value.text });
            let header = value.header.map(|header| say!(language, values.header, len = header.len, cap = header.cap));
            let is_shadowed = variables[at + 1..].iter().any(|later| later.value.name == value.name);
            let asides = Vec::from_iter(header.into_iter().chain(is_shadowed.then(|| say!(language, memory.shadowed))));
            let aside = asides.join(&say!(language, punctuation.comma));
            (if aside.is_empty() { text } else { say!(language, punctuation.aside, text, aside) }, *changed)
        };
        variables.iter().enumerate().map(line).collect()
    };
    let (step, mut groups) = (&frame.step, Vec::new());
    if !step.globals.is_empty() {
        groups.push((say!(language, steps.package), lines(&step.globals)));
    }
    for (at, Call { function, is_loop_body, variables, .. }) in step.calls.iter().enumerate() {
        if at == 1 && step.omitted_calls > 0 {
            groups.push((say!(language, steps.omitted_calls, count = step.omitted_calls), Vec::new()));
        }
        let name = if *is_loop_body { say!(language, steps.loop_body, function) } else { function.clone() };
        groups.push((name, lines(variables)));
    }
    groups
}

/// What only the picture shows of a step.
fn changes(frame: &Frame, language: Language) -> impl Iterator<Item = String> {
    frame.arrays.iter().flat_map(move |array| {
        let name = words::name(array, language);
        let status = (array.state != ArrayState::Unchanged)
            .then(|| name.clone() + &say!(language, punctuation.colon) + &words::status(array, frame, false, language));
        let written = array.cells.iter().filter(|cell| cell.is_written() && array.state != ArrayState::New);
        status
            .into_iter()
            .chain(written.map(move |cell| say!(language, steps.written, name, index = cell.index, value = cell.text)))
    })
}
