//! `memory`: slice headers and the arrays that they point into, statement by statement.

mod grouping;
mod key;
mod measures;
mod notes;
mod picture;
mod plain;
mod steps;
mod words;

use self::grouping::Group;
use super::document::{Figure, Item, Text};
use super::{Context, Language, results, say};
use crate::block::Listing;
use crate::trace::{Array, Cell, Frame, Occasion, Reference, Refers};

/// With the `code`, they are steppers.
pub(super) fn figures(context: Context<'_>, code: Option<&Listing>) -> Vec<Figure> {
    let groups = grouping::alike(context, code.is_some());
    groups.iter().map(|group| figure(context, group, code, groups.len() > 1)).collect()
}

fn figure(context: Context<'_>, group: &Group<'_>, code: Option<&Listing>, comparing: bool) -> Figure {
    let (language, runs, run) = (context.language, &group.runs, &*group.drawn);
    let mut items: Vec<_> = comparing.then(|| Item::Heading(context.label(runs))).into_iter().collect();
    let still = if run.frames.is_empty() {
        Item::Note(say!(language, memory.nothing_to_draw).into())
    } else {
        sequence(&run.frames, language)
    };
    items.push(match code.filter(|_| !run.steps.is_empty()) {
        Some(code) => Item::Stepper(steps::stepper(run, code, language), vec![still]),
        None => still,
    });
    items.extend((!run.frames.is_empty()).then(|| Item::Either {
        pictured: vec![Item::Key(key::signs(&run.frames, language))],
        plain: vec![Item::Key(vec![("plain", Item::Note(plain::legend(language)))])],
    }));
    let mut caption = if context.is_go || comparing {
        context.targets_caption(runs.iter().copied())
    } else {
        context.caption_of_all()
    };
    if code.is_some() {
        caption.push(results::caveats(runs.iter().copied(), language));
    }
    Figure::new(items, caption)
}

fn sequence(frames: &[Frame], language: Language) -> Item {
    let drawings = picture::frames(frames, false, language);
    let width = drawings[0].width;
    let moment = |(at, drawing): (usize, _)| {
        let frame = &frames[at];
        let either = Item::Either {
            pictured: vec![Item::Drawings(vec![drawing])],
            plain: vec![Item::Output(plain::frame(frame, language))],
        };
        let notes = notes::of(frame, frames[..at].last(), language).into_iter().map(Item::Note);
        (title(frame, language), [either].into_iter().chain(notes).collect())
    };
    Item::Sequence(drawings.into_iter().enumerate().map(moment).collect(), width)
}

fn title(frame: &Frame, language: Language) -> Text {
    let operands = Vec::from_iter(frame.operands.iter().map(|(name, value)| format!("{name} = {value}")));
    let operands = (!operands.is_empty())
        .then(|| say!(language, occasion.with, operands = operands.join(&say!(language, punctuation.between_items))));
    match &frame.title {
        Some(words) => words.into(),
        None if frame.statement.is_empty() => words::occasion(&Occasion::Start, language).into(),
        None => Text::code(&frame.statement)
            .and(operands.unwrap_or_default())
            .and(words::occasion(&frame.occasion, language)),
    }
}

/// What stands at one position of an array's row.
enum Column<'a> {
    Cell(&'a Cell),
    /// Cells that are left out.
    Gap,
}

fn columns(array: &Array) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (at, cell) in array.cells.iter().enumerate() {
        columns.extend((at > 0 && array.cells[at - 1].index + 1 < cell.index).then_some(Column::Gap));
        columns.push(Column::Cell(cell));
    }
    columns
}

/// The column of the cell with this index or, past the last cell, the number of columns.
fn column_of(columns: &[Column<'_>], index: u64) -> usize {
    columns
        .iter()
        .position(|column| matches!(column, Column::Cell(cell) if cell.index >= index))
        .unwrap_or(columns.len())
}

/// The columns where a reference starts, where its length ends and where its capacity ends.
fn window(columns: &[Column<'_>], reference: &Reference) -> [usize; 3] {
    let (start, len, cap) = match reference.refers {
        Refers::Slice(_, start, header) => (start, header.len, header.cap),
        Refers::Substring(_, start, len) => (start, len, len),
        Refers::Element(_, index) => (index, 1, 1),
        _ => return [0; 3],
    };
    let first = column_of(columns, start);
    let end = |count: u64| if count == 0 { first } else { column_of(columns, start + count - 1) + 1 };
    [first, end(len), end(cap)]
}

/// The references into an array or, for `None`, those into none.
fn references<'a>(frame: &'a Frame, array: Option<&'a Array>) -> impl Iterator<Item = &'a Reference> {
    frame
        .variables
        .iter()
        .filter(move |reference| reference.refers.cells().map(|(number, _)| number) == array.map(|array| array.number))
}
