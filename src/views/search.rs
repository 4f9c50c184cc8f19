//! Keeps folded results out of mdBook's search index. Otherwise the list of search results would give away the answers
//! to a quiz.

use super::document::{Figure, Item, Section};
use super::drawing::Drawing;

/// Marks the figures that the reader has to unfold as not indexed. With `is_in_fold` these are all of them, because the
/// author has put the whole block in a `<details>` element.
pub(crate) fn unindex_folded(sections: &mut [Section], is_in_fold: bool) {
    for section in sections {
        match section {
            Section::Fold(_, figures) => figures.iter_mut().for_each(unindex_figure),
            Section::Figure(figure) if is_in_fold => unindex_figure(figure),
            Section::Figure(_) | Section::Code { .. } | Section::Error(_) => {}
        }
    }
}

fn unindex_figure(figure: &mut Figure) {
    figure.is_indexed = false;
    unindex_drawings(&mut figure.items);
}

/// The renderer hides a figure's text in HTML elements, which can't stand in SVG text. So labels become another shape.
fn unindex_drawings(items: &mut [Item]) {
    for item in items {
        match item {
            Item::Drawings(drawings) => drawings.iter_mut().for_each(Drawing::unindex),
            Item::Either { pictured: inner, .. } | Item::WithoutStepper(inner) => unindex_drawings(inner),
            Item::Sequence { panels, .. } => panels.iter_mut().for_each(|panel| unindex_drawings(&mut panel.items)),
            Item::Stepper(stepper) => stepper.steps.iter_mut().for_each(|step| unindex_drawings(&mut step.picture)),
            Item::Legend(entries) => {
                entries.iter_mut().for_each(|(_, entry)| unindex_drawings(std::slice::from_mut(entry)))
            }
            Item::Heading(_)
            | Item::Note(_)
            | Item::Table(_)
            | Item::WorkedExample { .. }
            | Item::Output(_)
            | Item::MarkedOutput(_)
            | Item::Code(_) => {}
        }
    }
}
