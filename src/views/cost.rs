//! `cost`: what growing costs, beside one `make` that has room for all.

use super::document::{Cell, Heading, Item, Row, Table, Text};
use super::series::{Subject, keyed};
use super::{notes, say};
use crate::runtime::Storage;
use crate::trace::{Maker, Residence, Run, SliceHistory};

/// Allocations, bytes allocated, bytes copied, the final length and capacity, and the unused elements and bytes.
type Figures = [u128; 7];

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let (language, is_go) = (subject.language(), subject.context.is_go);
    let all = subject.series(|run, slice| (as_written(slice), by_one_make(run, slice), run.panic.is_some()));
    let mut names =
        vec![say!(language, cost.allocations), say!(language, cost.bytes_allocated), say!(language, cost.bytes_copied)];
    let has_ending = subject.histories.iter().all(|(_, slice)| slice.ends_with_append);
    if !is_go {
        names.extend([
            say!(language, cost.final_len),
            say!(language, cost.final_cap),
            say!(language, cost.unused_slots),
            say!(language, cost.unused_bytes),
        ]);
    } else if has_ending {
        names.extend([
            say!(language, cost.last_len),
            say!(language, cost.last_cap),
            say!(language, cost.last_unused_slots),
            say!(language, cost.last_unused_bytes),
        ]);
    }
    let mut table = Table {
        columns: vec![Heading::words("")],
        rows: names.into_iter().map(|name| Row::of([name])).collect(),
        ..Table::default()
    };
    // A queue gives up capacity at its front, so it would outgrow a `make` of its greatest length too.
    let has_baseline = has_ending && subject.histories.iter().all(|(_, slice)| is_one_slice(slice) && !slice.was_cut);
    // The column to compare with stands once, if it is the same for all.
    let has_one_baseline = has_baseline && all.len() > 1 && all.iter().all(|series| series.shown.1 == all[0].shown.1);
    let has_own_baselines = has_baseline && !has_one_baseline;
    let (own, baseline) = (
        if is_go { say!(language, cost.as_written) } else { say!(language, cost.by_append) },
        say!(language, cost.by_one_make),
    );
    let mut columns = Vec::new();
    for series in &all {
        columns.push((&own, series.shown.0));
        columns.extend(has_own_baselines.then_some((&baseline, series.shown.1)));
    }
    columns.extend(has_one_baseline.then(|| (&baseline, all[0].shown.1)));
    if all.len() > 1 {
        let groups = all.iter().map(|series| (series.label.clone(), 1 + usize::from(has_own_baselines)));
        table.groups = [(Text::default(), 1)]
            .into_iter()
            .chain(groups)
            .chain(has_one_baseline.then(|| (Text::default(), 1)))
            .collect();
    }
    for (heading, figures) in columns {
        table.columns.push(Heading::figures(heading));
        for (row, figure) in table.rows.iter_mut().zip(figures) {
            row.cells.push(Cell::new(figure.to_string()));
        }
    }
    let may_be_local = is_go || subject.histories.iter().any(|(_, slice)| slice.storage == Storage::Local);
    let caveat = (may_be_local && has_baseline).then(|| say!(language, cost.small_make).into());
    let scope = is_go.then(|| say!(language, cost.scope).into());
    let panics = all
        .iter()
        .filter(|series| series.shown.2)
        .filter_map(|series| notes::ending(subject, series.runs[0], series.slice));
    [Item::Table(table)].into_iter().chain(scope.into_iter().chain(caveat).chain(panics).map(Item::Note)).collect()
}

/// A name such as `rows[i]` stands for many slices, and one `make` can't take the place of them all.
fn is_one_slice(slice: &SliceHistory) -> bool {
    let starts = slice.arrays.iter().filter(|arrays| matches!(arrays.kind.maker, Maker::Make | Maker::Composite));
    starts.map(|arrays| arrays.count).sum::<u64>() <= 1 && keyed(slice).all(|((restarts, _), _)| restarts == 0)
}

fn as_written(slice: &SliceHistory) -> Figures {
    let (element, end) = (slice.element.growth, slice.end);
    let on_heap = || slice.arrays.iter().filter(|arrays| arrays.kind.residence == Residence::Heap);
    let unused = end.cap - end.len;
    [
        on_heap().map(|arrays| u128::from(arrays.count)).sum(),
        on_heap().map(|arrays| u128::from(arrays.count) * u128::from(arrays.kind.bytes)).sum(),
        slice.arrays.iter().map(|arrays| u128::from(arrays.copied)).sum(),
        end.len.into(),
        end.cap.into(),
        unused.into(),
        (unused * element.size).into(),
    ]
}

/// The `make` has room for the slice at its longest.
fn by_one_make(run: &Run, slice: &SliceHistory) -> Figures {
    let (element, len, cap) = (slice.element.growth, slice.end.len, slice.greatest_len);
    let bytes = run.target.allocate(cap * element.size, element.pointers).bytes;
    [(bytes > 0).into(), bytes, 0, len, cap, cap - len, (cap - len) * element.size].map(u128::from)
}
