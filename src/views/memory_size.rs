//! Estimates how much memory a block's sections take until they are rendered.

use super::document::{Item, Section};

/// About the bytes of a shape, a table cell or a line of text, with the allocations that it owns.
const PIECE: usize = 150;

pub(crate) fn memory_size(sections: &[Section]) -> usize {
    let of_section = |section: &Section| match section {
        Section::Code { lines, .. } => lines.iter().map(|(line, _)| PIECE + line.len()).sum(),
        Section::Error(text) => text.len(),
        Section::Figure(_) | Section::Fold(..) => section.items().map(of_item).sum(),
    };
    sections.iter().map(of_section).sum()
}

fn of_items(items: &[Item]) -> usize {
    items.iter().map(of_item).sum()
}

fn of_item(item: &Item) -> usize {
    match item {
        Item::Heading(text) | Item::Note(text) | Item::MarkedOutput(text) => PIECE + text.plain().len(),
        Item::Output(text) | Item::Code(text) => PIECE + text.len(),
        Item::Table(table) => PIECE * table.rows.len() * table.columns.len(),
        Item::WorkedExample { steps, .. } => PIECE * (1 + steps.len()),
        Item::Drawings(drawings) => drawings.iter().map(|drawing| PIECE * drawing.shapes.len()).sum(),
        Item::Either { pictured, plain } => of_items(pictured) + of_items(plain),
        Item::Sequence { panels, .. } => panels.iter().map(|panel| of_items(&panel.items)).sum(),
        Item::Legend(entries) => entries.iter().map(|(_, entry)| of_item(entry)).sum(),
        Item::WithoutStepper(items) => of_items(items),
        Item::Stepper(stepper) => {
            let variables =
                stepper.steps.iter().flat_map(|step| &step.variables).map(|group| PIECE * group.lines.len());
            let steps =
                stepper.steps.iter().map(|step| of_items(&step.picture) + step.printed.len() + step.announcement.len());
            variables.chain(steps).sum()
        }
    }
}
