//! The `memory` and `steps` views: pictures of slice headers and of the arrays that they point into, statement by
//! statement.
//!
//! Both views draw the [`Frame`]s of a run. `memory` puts its pictures in a grid, and [`steps`] shows one at a time.
//! [`picture`] draws a frame, at the positions that [`layout`] gives. [`plain`] writes the same frame as a text
//! diagram, for renderers that can't draw.

mod columns;
mod grouping;
mod layout;
mod legend;
mod notes;
mod phrases;
mod picture;
mod plain;
mod steps;

use self::grouping::Group;
use super::document::{Figure, Item, Panel, Text};
use super::{Context, Language, results, say};
use crate::block::Listing;
use crate::trace::{Array, Frame, Occasion, Reference};

/// One figure for each group of runs that have the same pictures. This is the `steps` view if the block's `code` is
/// given, and otherwise the `memory` view.
pub(super) fn figures(context: Context<'_>, code: Option<&Listing>) -> Vec<Figure> {
    let groups = grouping::groups(context, code.is_some());
    groups.iter().map(|group| figure(context, group, code, groups.len() > 1)).collect()
}

fn figure(context: Context<'_>, group: &Group<'_>, code: Option<&Listing>, is_comparison: bool) -> Figure {
    let (language, runs, run) = (context.language, &group.runs, &*group.drawn);
    let mut items = Vec::new();
    if is_comparison {
        items.push(Item::Heading(context.label(runs)));
    }
    let pictures = if run.frames.is_empty() {
        Item::Note(say!(language, memory.nothing_to_draw).into())
    } else {
        sequence(&run.frames, language)
    };
    items.push(match code.filter(|_| !run.steps.is_empty()) {
        Some(code) => Item::Stepper { stepper: steps::stepper(run, code, language), fallback: vec![pictures] },
        None => pictures,
    });
    if !run.frames.is_empty() {
        items.push(Item::Either {
            pictured: vec![Item::Legend(legend::entries(&run.frames, language))],
            plain: vec![Item::Legend(vec![("plain", Item::Note(plain::legend(language)))])],
        });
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

/// A panel for each of the `frames`, of which there must be at least one.
fn sequence(frames: &[Frame], language: Language) -> Item {
    let drawings = picture::frames(frames, false, language);
    let width = drawings[0].width;
    let mut panels = Vec::new();
    for (at, (frame, drawing)) in frames.iter().zip(drawings).enumerate() {
        let mut items = vec![Item::Either {
            pictured: vec![Item::Drawings(vec![drawing])],
            plain: vec![Item::Output(plain::frame(frame, language))],
        }];
        items.extend(notes::of(frame, frames[..at].last(), language).into_iter().map(Item::Note));
        panels.push(Panel { title: title(frame, language), items });
    }
    Item::Sequence { panels, width }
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
