//! `memory`: slice headers and the arrays that they point into, statement by statement.

mod picture;
mod plain;
mod words;

use super::document::{Figure, Item, Text};
use super::{Context, say};
use crate::trace::{Array, Cell, Frame, Reference, Refers, Run};

pub(super) fn figures(context: Context<'_>) -> Vec<Figure> {
    let mut outcomes: Vec<&[Frame]> = Vec::new();
    for run in context.runs {
        if !outcomes.contains(&&run.frames[..]) {
            outcomes.push(&run.frames);
        }
    }
    let groups = context.merged_runs(|run| outcomes.iter().position(|frames| *frames == run.frames));
    groups.iter().map(|runs| figure(context, runs, groups.len() > 1)).collect()
}

fn figure(context: Context<'_>, runs: &[&Run], comparing: bool) -> Figure {
    let (language, frames) = (context.language, &runs[0].frames);
    let measures = picture::Measures::of(frames, language);
    let mut items: Vec<_> = comparing.then(|| Item::Heading(context.label(runs))).into_iter().collect();
    let (mut moments, mut width) = (Vec::new(), 0.0);
    for frame in frames {
        let drawing = picture::frame(frame, &measures, language);
        width = drawing.width.max(width);
        let either = Item::Either {
            pictured: vec![Item::Drawings(vec![drawing])],
            plain: vec![Item::Output(plain::frame(frame, language))],
        };
        let title = match &frame.title {
            Some(words) => words.into(),
            None => Text::code(&frame.statement).and(words::occasion(&frame.occasion, language)),
        };
        moments
            .push((title, [either].into_iter().chain(words::shared_writes(frame, language).map(Item::Note)).collect()));
    }
    items.push(Item::Sequence(moments, width));
    items.push(if frames.is_empty() {
        Item::Note(say!(language, memory.nothing_to_draw).into())
    } else {
        Item::Either {
            pictured: vec![Item::Drawings(picture::legend(frames, language))],
            plain: vec![Item::Note(plain::legend(language))],
        }
    });
    Figure::new(
        items,
        if context.is_go || comparing {
            context.targets_caption(runs.iter().copied())
        } else {
            context.caption_of_all()
        },
    )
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
        Refers::Window(_, start, header) => (start, header.len, header.cap),
        Refers::Element(_, index) => (index, 1, 1),
        _ => return [0; 3],
    };
    let first = column_of(columns, start);
    let end = |count: u64| if count == 0 { first } else { column_of(columns, start + count - 1) + 1 };
    [first, end(len), end(cap)]
}

/// The references into an array or, for `None`, those into none.
fn references<'a>(frame: &'a Frame, array: Option<&'a Array>) -> impl Iterator<Item = &'a Reference> {
    frame.variables.iter().filter(move |reference| match reference.refers {
        Refers::Window(number, ..) | Refers::Element(number, _) => array.is_some_and(|array| array.number == number),
        _ => array.is_none(),
    })
}
