//! Marks in each picture of a comparison what the same picture of another group shows differently, and says it in words
//! under the picture.

use super::columns::{Column, columns};
use super::grouping::Group;
use super::legend::{self, Mark};
use super::phrases;
use crate::language::{Language, say};
use crate::trace::{Array, Frame, Reference, Residence};
use crate::views::Context;
use crate::views::differences::{counterparts, mark_drawings, mark_words};
use crate::views::document::{Figure, Item, Text};
use crate::views::drawing::Drawing;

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
        let mut has_marks = false;
        let [frames, steps] = [false, true].map(|of_stepper| {
            let runs = set.iter().map(|group| &groups[*group].drawn);
            let lists = Vec::from_iter(runs.map(|run| if of_stepper { &run.steps[..] } else { &run.frames[..] }));
            let matches = same_moments(&lists);
            let of_set = figures.iter_mut().enumerate().filter(|(at, _)| set.contains(at));
            let mut all = Vec::from_iter(of_set.map(|(_, figure)| drawings(&mut figure.items, of_stepper)));
            for indexes in &matches {
                has_marks |= mark_drawings(all.iter_mut().zip(indexes).map(|(own, at)| &mut *own[*at]).collect());
            }
            differences(&lists, matches, language)
        });
        for ((group, frames), steps) in set.iter().zip(frames).zip(steps) {
            add_to_items(&mut figures[*group].items, &frames, &steps, language);
            if has_marks {
                add_to_legend(&mut figures[*group].items, language);
            }
        }
    }
}

/// The drawings of a figure's stepper, or else those of its grid, in the order of their frames.
fn drawings(items: &mut [Item], of_stepper: bool) -> Vec<&mut Drawing> {
    let mut found = Vec::new();
    for item in items {
        match item {
            Item::Drawings(own) => found.extend(own),
            Item::Either { pictured: inner, .. } | Item::WithoutStepper(inner) => {
                found.extend(drawings(inner, of_stepper))
            }
            Item::Sequence { panels, .. } if !of_stepper => {
                panels.iter_mut().for_each(|panel| found.extend(drawings(&mut panel.items, of_stepper)))
            }
            Item::Stepper(stepper) if of_stepper => {
                stepper.steps.iter_mut().for_each(|step| found.extend(drawings(&mut step.picture, of_stepper)))
            }
            _ => {}
        }
    }
    found
}

fn add_to_legend(items: &mut [Item], language: Language) {
    for item in items {
        match item {
            Item::Legend(entries) => entries.extend(legend::entries(&[Mark::Difference].into(), language)),
            Item::Either { pictured, .. } => add_to_legend(pictured, language),
            _ => {}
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

/// Matches the frames that show the same moment of the program. Each match has one index for each of the `lists`.
fn same_moments(lists: &[&[Frame]]) -> Vec<Vec<usize>> {
    let key = |frame: &Frame| (frame.statement.clone(), frame.title.clone(), frame.operands.clone());
    let keys = Vec::from_iter(lists.iter().map(|frames| Vec::from_iter(frames.iter().map(key))));
    let mut matches = counterparts(&keys);
    matches.retain(|indexes| keys.iter().zip(indexes).all(|(own, at)| own[*at] == keys[0][indexes[0]]));
    matches
}

/// The difference of each frame in each of the `lists`, given their [`same_moments`].
fn differences(lists: &[&[Frame]], matches: Vec<Vec<usize>>, language: Language) -> Vec<Vec<Difference>> {
    let mut all = Vec::from_iter(lists.iter().map(|frames| Vec::from_iter(frames.iter().map(|_| Difference::Whole))));
    for indexes in matches {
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
        if reference.refers.cells().is_some() {
            text += &format!(" → {}", phrases::target(reference, frame, language));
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
