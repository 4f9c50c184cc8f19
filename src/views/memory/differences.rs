//! Says under each picture of a comparison what it shows that the same picture of another group does not.

use super::columns::{Column, columns};
use super::grouping::Group;
use super::phrases;
use crate::language::{Language, say};
use crate::trace::{Array, Frame, Reference, Residence, Run};
use crate::views::Context;
use crate::views::differences::{counterparts, mark_words};
use crate::views::document::{Figure, Item, Text};

/// How one picture differs from those of the other groups.
enum Difference {
    None,
    /// Some group has no such picture.
    Whole,
    Facts(Text),
}

/// Marks the differences between the `figures`, of which there is one for each of the `groups`.
pub(super) fn mark(context: Context<'_>, groups: &[Group<'_>], figures: &mut [Figure]) {
    let language = context.language;
    for set in context.comparable(&Vec::from_iter(groups.iter().map(|group| group.runs[0]))) {
        let of = |frames: fn(&Run) -> &[Frame]| {
            differences(&Vec::from_iter(set.iter().map(|group| frames(&groups[*group].drawn))), language)
        };
        for ((group, frames), steps) in set.iter().zip(of(|run| &run.frames)).zip(of(|run| &run.steps)) {
            add_to_items(&mut figures[*group].items, &frames, &steps, language);
        }
    }
}

fn add_to_items(items: &mut Vec<Item>, frames: &[Difference], steps: &[Difference], language: Language) {
    let add = |difference: &Difference, title: &mut Text, items: &mut Vec<Item>| match difference {
        Difference::None => {}
        Difference::Whole => title.mark(),
        Difference::Facts(facts) => {
            let note = Text::from(say!(language, comparison.differs)).and(facts.clone());
            items.push(Item::Either { pictured: vec![Item::Note(note)], plain: Vec::new() });
        }
    };
    let mut first_step = None;
    for (at, item) in items.iter_mut().enumerate() {
        match item {
            Item::Sequence { panels, .. } => {
                panels.iter_mut().zip(frames).for_each(|(panel, how)| add(how, &mut panel.title, &mut panel.items));
            }
            Item::Stepper(stepper) => {
                stepper
                    .steps
                    .iter_mut()
                    .zip(steps)
                    .for_each(|(step, how)| add(how, &mut step.title, &mut step.picture));
                first_step = steps.iter().position(|how| !matches!(how, Difference::None)).map(|step| (at, step + 1));
            }
            Item::WithoutStepper(inner) => add_to_items(inner, frames, steps, language),
            _ => {}
        }
    }
    // A stepper shows one step at a time, so the reader is told where to look.
    if let Some((at, number)) = first_step {
        let note = Item::Note(say!(language, comparison.first_step, number).into());
        items.insert(at, Item::Either { pictured: vec![note], plain: Vec::new() });
    }
}

/// The difference of each frame in each of the `lists`.
fn differences(lists: &[&[Frame]], language: Language) -> Vec<Vec<Difference>> {
    let key = |frame: &Frame| (frame.statement.clone(), frame.title.clone(), frame.operands.clone());
    let keys = Vec::from_iter(lists.iter().map(|frames| Vec::from_iter(frames.iter().map(key))));
    let mut all = Vec::from_iter(lists.iter().map(|frames| Vec::from_iter(frames.iter().map(|_| Difference::Whole))));
    for indexes in counterparts(&keys) {
        if keys.iter().zip(&indexes).any(|(own, at)| own[*at] != keys[0][indexes[0]]) {
            continue;
        }
        let frames = Vec::from_iter(lists.iter().zip(&indexes).map(|(frames, at)| &frames[*at]));
        for ((own, at), facts) in all.iter_mut().zip(indexes).zip(differing_facts(&frames, language)) {
            let facts = Text::joined(facts, &say!(language, punctuation.semicolon));
            own[at] = if facts.0.is_empty() { Difference::None } else { Difference::Facts(facts) };
        }
    }
    all
}

/// For each of the `frames`, its facts that are not the same in all the others, with their differences marked.
fn differing_facts(frames: &[&Frame], language: Language) -> Vec<Vec<Text>> {
    let mut all = Vec::from_iter(frames.iter().map(|frame| facts(frame, frames, language)));
    for subject in Vec::from_iter(all[0].iter().map(|(subject, _)| subject.clone())) {
        let own = all.iter_mut().filter_map(|facts| facts.iter_mut().find(|(other, _)| *other == subject));
        let texts = Vec::from_iter(own.map(|(_, text)| text));
        if texts.len() == frames.len() {
            mark_words(texts);
        }
    }
    let differing = |(subject, text): &(String, Text)| {
        let is_everywhere = all.iter().all(|facts| facts.iter().any(|(other, _)| other == subject));
        let text = if is_everywhere { text.clone() } else { text.clone().marked() };
        text.has_marks().then(|| Text::from(format!("{subject}{}", say!(language, punctuation.colon))).and(text))
    };
    all.iter().map(|facts| facts.iter().filter_map(differing).collect()).collect()
}

/// What a frame shows, as pairs of a subject and a text about it. `all` has the frames that it is compared with.
fn facts(frame: &Frame, all: &[&Frame], language: Language) -> Vec<(String, Text)> {
    let name = |array: &Array| phrases::array_name(array, language);
    let header = |reference: &Reference| {
        let mut text = phrases::len_and_cap(reference, language);
        let target = reference.refers.cells();
        let target =
            target.and_then(|(number, cells)| Some((frame.arrays.iter().find(|array| array.number == number)?, cells)));
        if let Some((array, cells)) = target {
            text += &format!(" → {}[{}]", name(array), cells.start);
        }
        (phrases::name_with_scope(reference, language), text)
    };
    let array = |array: &Array| {
        let others = || all.iter().flat_map(|frame| &frame.arrays).filter(|other| name(other) == name(array));
        let mut parts = vec![phrases::array_type(array)];
        // That the model does not know where an array is on one release is no difference between the releases.
        if others().all(|other| other.residence != Residence::Unknown) {
            parts.extend(phrases::residence(array, language));
        }
        let cells = |array: &Array| {
            let text = |column| if let Column::Cell(cell) = column { cell.text.clone() } else { "…".to_owned() };
            Vec::from_iter(columns(array).into_iter().map(text)).join(" ")
        };
        if others().all(|other| other.len == array.len) && others().any(|other| cells(other) != cells(array)) {
            parts.push(format!("[{}]", cells(array)));
        }
        (name(array), parts.join(&say!(language, punctuation.comma)))
    };
    let variables =
        frame.step.globals.iter().chain(frame.step.calls.last().into_iter().flat_map(|call| &call.variables));
    let values = variables.map(|variable| &variable.value).filter(|value| value.header.is_none());
    let printed = Some(frame.step.printed.trim_end()).filter(|printed| !printed.is_empty());
    let mut facts = indexmap::IndexMap::new();
    facts.extend(values.map(|value| (value.name.clone(), value.text.clone())));
    facts.extend(frame.variables.iter().map(header).chain(frame.arrays.iter().map(array)));
    facts.extend(printed.map(|printed| (say!(language, view.output), printed.to_owned())));
    facts.into_iter().map(|(subject, text)| (subject, text.into())).collect()
}
