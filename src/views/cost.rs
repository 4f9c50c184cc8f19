//! `cost`: what growing costs, beside one `make` of the final length.

use super::document::{Heading, Item, Row, Table, Text};
use super::series::Subject;
use super::{notes, say};
use crate::runtime::{Buffer, Rule, Storage};
use crate::trace::{Run, SliceHistory};

/// Allocations, bytes allocated, bytes copied, the final length and capacity, and the unused elements and bytes.
type Figures = [u128; 7];

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let (language, is_go) = (subject.language(), subject.context.is_go);
    let all =
        subject.series(|run, slice| (by_appending(run, slice, is_go), by_one_make(run, slice), run.panic.is_some()));
    let names = [
        say!(language, cost.allocations),
        say!(language, cost.bytes_allocated),
        say!(language, cost.bytes_copied),
        say!(language, cost.final_len),
        say!(language, cost.final_cap),
        say!(language, cost.unused_slots),
        say!(language, cost.unused_bytes),
    ];
    let mut table = Table {
        columns: vec![Heading::words("")],
        rows: names.into_iter().map(|name| Row::of([name])).collect(),
        ..Table::default()
    };
    if all.len() > 1 {
        table.groups =
            [(Text::default(), 1)].into_iter().chain(all.iter().map(|series| (series.label.clone(), 2))).collect();
    }
    for series in &all {
        table.columns.extend([say!(language, cost.by_append), say!(language, cost.by_one_make)].map(Heading::figures));
        for (at, row) in table.rows.iter_mut().enumerate() {
            row.cells.extend(Row::of([series.shown.0[at], series.shown.1[at]].map(|figure| figure.to_string())).cells);
        }
    }
    let may_be_local = is_go || subject.histories.iter().any(|(_, slice)| slice.storage == Storage::Local);
    let caveat = may_be_local.then(|| say!(language, cost.small_make).into());
    let scope = is_go.then(|| say!(language, cost.scope).into());
    let panics = all
        .iter()
        .filter(|series| series.shown.2)
        .filter_map(|series| notes::ending(subject, series.runs[0], series.slice));
    [Item::Table(table)].into_iter().chain(scope.into_iter().chain(caveat).chain(panics).map(Item::Note)).collect()
}

fn by_appending(run: &Run, slice: &SliceHistory, is_go: bool) -> Figures {
    let (element, end) = (slice.element.growth, slice.end);
    let array = |cap: u64| run.target.allocate(cap * element.size, element.pointers).bytes;
    // A returned slice that is still in its buffer is copied to the heap on its way out.
    let moved = !is_go && slice.growths.last().is_some_and(|last| last.rule == Rule::Stack(Buffer::ByClass));
    let made = slice.made.map(|made| made.cap).into_iter().chain(moved.then_some(end.cap)).map(array);
    let allocations: Vec<u128> = made
        .chain(slice.growths.iter().map(|growth| growth.allocation.bytes))
        .filter(|bytes| *bytes > 0)
        .map(u128::from)
        .collect();
    let copied = slice
        .growths
        .iter()
        .map(|growth| growth.copied)
        .chain(moved.then(|| end.cap * element.size))
        .map(u128::from)
        .sum();
    let unused = end.cap - end.len;
    [
        allocations.len() as u128,
        allocations.iter().sum(),
        copied,
        end.len.into(),
        end.cap.into(),
        unused.into(),
        (unused * element.size).into(),
    ]
}

fn by_one_make(run: &Run, slice: &SliceHistory) -> Figures {
    let (element, len) = (slice.element.growth, slice.end.len);
    let bytes = run.target.allocate(len * element.size, element.pointers).bytes;
    [(bytes > 0).into(), bytes, 0, len, len, 0, 0].map(u128::from)
}
