//! `steps`: the code beside one frame at a time.

use super::{notes, picture, title, words};
use crate::block::Listing;
use crate::language::{Language, say};
use crate::trace::{ArrayState, Change, Frame, Occasion, Run, Value};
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
            Occasion::Entered(_) => title(frame, language),
            _ => Text::from(say!(language, steps.after)).and(title(frame, language)),
        };
        let (title, calls, notes) =
            (title.and(gap), calls(frame, before, language), notes::of(frame, before, language));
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
        let lines =
            frame.step.calls.iter().filter(|_| frame.occasion != Occasion::Start).filter_map(|call| call.at.line);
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
    let mut frame = run.steps.last().filter(|_| !printed.is_empty())?.at_rest();
    frame.title = Some(if panic.is_some() { say!(language, steps.panics) } else { say!(language, steps.ends) });
    (frame.occasion, frame.step.printed, frame.step.follows_gap) = (Occasion::Start, printed, false);
    Some(frame)
}

/// The variables by call.
fn calls(frame: &Frame, before: Option<&Frame>, language: Language) -> Vec<(String, Vec<(String, bool)>)> {
    fn groups(frame: &Frame) -> impl Iterator<Item = (Option<&String>, &Vec<Value>)> {
        let globals = Some((None, &frame.step.globals)).filter(|(_, values)| !values.is_empty());
        globals.into_iter().chain(frame.step.calls.iter().map(|call| (Some(&call.function), &call.values)))
    }
    let group = |(function, values): (Option<&String>, &Vec<Value>)| {
        let old = before.and_then(|before| groups(before).find(|old| old.0 == function)).map(|old| old.1);
        let line = |value: &Value| {
            let text = format!("{} = {}", value.name, if value.is_nil { "nil" } else { &value.text });
            let header = value.header.map(|header| say!(language, values.header, len = header.len, cap = header.cap));
            let text = header.map_or(text.clone(), |aside| say!(language, punctuation.aside, text, aside));
            (text, before.is_some() && old.is_none_or(|old| !old.contains(value)))
        };
        (function.cloned().unwrap_or_else(|| say!(language, steps.package)), values.iter().map(line).collect())
    };
    groups(frame).map(group).collect()
}

/// What only the picture shows of a step.
fn changes(frame: &Frame, language: Language) -> impl Iterator<Item = String> {
    frame.arrays.iter().flat_map(move |array| {
        let name = words::name(array, language);
        let status = (array.state != ArrayState::Unchanged)
            .then(|| name.clone() + &say!(language, punctuation.colon) + &words::status(array, frame, false, language));
        let written = array.cells.iter().filter(|cell| cell.change != Change::None && array.state != ArrayState::New);
        status
            .into_iter()
            .chain(written.map(move |cell| say!(language, steps.written, name, index = cell.index, value = cell.text)))
    })
}
