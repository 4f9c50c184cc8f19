//! The `memory` and `steps` views: pictures of slice headers and of the arrays that they point into, statement by
//! statement.
//!
//! Both views draw the [`Frame`]s of a run. `memory` puts its pictures in a grid, and [`steps`] shows one at a time.
//! [`picture`] draws a frame, at the positions that [`layout`] gives. [`plain`] writes the same frame as a text
//! diagram, for renderers that can't draw.

mod columns;
mod differences;
mod grouping;
mod layout;
mod legend;
mod notes;
mod pairing;
mod phrases;
mod picture;
mod plain;
mod steps;

use std::collections::BTreeSet;

use self::grouping::Group;
use self::legend::Mark;
use super::document::{Figure, Item, Panel, SequenceLabels, Text};
use super::{Context, Language, results, say};
use crate::block::Listing;
use crate::settings::View;
use crate::trace::{Array, Frame, Occasion, Reference, Run};

/// One figure for each group of runs that have the same pictures. This is the `steps` view if the block's `code` is
/// given, and otherwise the `memory` view.
pub(super) fn figures(context: Context<'_>, code: Option<&Listing>) -> Vec<Figure> {
    let mut without_places: Vec<Run> = Vec::new();
    if !context.settings.places {
        without_places = context.runs.to_vec();
        without_places
            .iter_mut()
            .flat_map(|run| run.frames.iter_mut().chain(&mut run.steps))
            .for_each(Frame::forget_places);
    }
    let context = if context.settings.places { context } else { Context { runs: &without_places, ..context } };

    let groups = grouping::groups(context, code.is_some());
    let mut figures = Vec::from_iter(groups.iter().map(|group| figure(context, group, code, groups.len() > 1)));
    differences::mark(context, &groups, &mut figures);
    // Where the steppers are left out, the code is shown once, above all the groups.
    if let Some(code) = code.filter(|_| !context.settings.show.value.contains(&View::Code)) {
        let listing = Item::Code(
            code.0.iter().filter(|(_, is_hidden)| !is_hidden).map(|(line, _)| format!("{line}\n")).collect(),
        );
        let has_stepper = groups.iter().any(|group| !group.drawn.steps.is_empty());
        figures[0].items.insert(0, if has_stepper { Item::WithoutStepper(vec![listing]) } else { listing });
    }
    figures
}

fn figure(context: Context<'_>, group: &Group<'_>, code: Option<&Listing>, is_comparison: bool) -> Figure {
    let (language, runs, run) = (context.language, &group.runs, &*group.drawn);
    let (mut items, mut marks) = (Vec::new(), BTreeSet::new());
    if is_comparison {
        items.push(Item::Heading(context.label(runs)));
    }
    let stepper = code.filter(|_| !run.steps.is_empty()).map(|code| steps::stepper(run, code, &mut marks, language));
    let has_stepper = stepper.is_some();
    let unless_stepped = |items: Vec<Item>| if has_stepper { vec![Item::WithoutStepper(items)] } else { items };
    items.extend(stepper.map(Item::Stepper));
    items.extend(unless_stepped(vec![if run.frames.is_empty() {
        Item::Note(say!(language, memory.nothing_to_draw).into())
    } else {
        sequence(&run.frames, &mut marks, language)
    }]));
    let plain_legend = (!run.frames.is_empty()).then(|| ("plain", Item::Note(plain::legend(language))));
    items.push(Item::Either {
        pictured: vec![Item::Legend(legend::entries(&marks, language))],
        plain: vec![Item::Legend(Vec::from_iter(plain_legend))],
    });
    if code.is_some() && context.runs.iter().any(|run| !results::is_silent(run)) {
        items.extend(unless_stepped(results::output_of(run, language)));
    }
    let mut caption = if context.is_go_block || is_comparison {
        context.targets_caption(runs.iter().copied())
    } else {
        context.block_caption()
    };
    if code.is_some() {
        caption.push(results::caveats(runs.iter().copied(), language));
    }
    Figure::new(items, caption)
}

/// A panel for each of the `frames`, of which there must be at least one. The marks that they use are added to `marks`.
fn sequence(frames: &[Frame], marks: &mut BTreeSet<Mark>, language: Language) -> Item {
    let drawings = picture::frames(frames, false, marks, language);
    let width = drawings[0].width;
    let (mut panels, mut heights) = (Vec::new(), Vec::new());
    for (at, (frame, drawing)) in frames.iter().zip(drawings).enumerate() {
        let notes = notes::of(frame, frames[..at].last(), language);
        heights.push(pairing::height(&drawing, &notes));
        let mut items = vec![Item::Either {
            pictured: vec![Item::Drawings(vec![drawing])],
            plain: vec![Item::Output(plain::frame(frame, language))],
        }];
        items.extend(notes.into_iter().map(Item::Note));
        panels.push(Panel { title: title(frame, language), items, is_alone: true });
    }
    for (panel, is_alone) in panels.iter_mut().zip(pairing::alone(&heights)) {
        panel.is_alone = is_alone;
    }
    let labels =
        SequenceLabels { plain_legend: plain::legend(language), need_scripts: say!(language, steps.need_scripts) };
    Item::Sequence { panels, width, labels }
}

/// The title that the author gave a frame, or else a generated one, such as "`s[i] = 0` with i = 2 inside reset".
fn title(frame: &Frame, language: Language) -> Text {
    if let Some(title) = &frame.title {
        return title.into();
    }
    if frame.statement.is_empty() {
        return phrases::occasion(&Occasion::Start, language).into();
    }
    let mut title = Text::code(&frame.statement);
    if !frame.operands.is_empty() {
        let operands = Vec::from_iter(frame.operands.iter().map(|(name, value)| format!("{name} = {value}")));
        title.push(say!(language, occasion.with, operands = operands.join(&say!(language, punctuation.between_items))));
    }
    title.and(phrases::occasion(&frame.occasion, language))
}

/// The frame's references that point into `array`. If `array` is `None`, these are the references that point into no
/// drawn array, such as nil slices.
fn references<'a>(frame: &'a Frame, array: Option<&'a Array>) -> impl Iterator<Item = &'a Reference> {
    frame
        .variables
        .iter()
        .filter(move |reference| reference.refers.cells().map(|(number, _)| number) == array.map(|array| array.number))
}
