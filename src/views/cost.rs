//! The `cost` view of a settings block: the allocations and copies that its slice's growth takes. For comparison it also
//! shows a baseline, which is the cost of a single `make` that is large enough from the start.

use super::document::{Cell, ColumnHeading, Item, Row, Table, Text};
use super::series::Subject;
use super::{Language, notes, say};
use crate::runtime::Storage;
use crate::trace::{Residence, Run, SliceHistory};

/// The numbers in one column of the table. The totals can exceed 64 bits for a slice of the greatest possible size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cost {
    allocations: u128,
    bytes_allocated: u128,
    bytes_copied: u128,
    final_len: u64,
    final_cap: u64,
    unused_bytes: u64,
}

impl Cost {
    /// What the slice has cost in this run.
    fn actual(slice: &SliceHistory) -> Self {
        let on_heap = || slice.arrays.iter().filter(|arrays| arrays.kind.residence == Residence::Heap);
        Self {
            allocations: on_heap().map(|arrays| u128::from(arrays.count)).sum(),
            bytes_allocated: on_heap().map(|arrays| u128::from(arrays.count) * u128::from(arrays.kind.bytes)).sum(),
            bytes_copied: slice.arrays.iter().map(|arrays| u128::from(arrays.copied)).sum(),
            final_len: slice.end.len,
            final_cap: slice.end.cap,
            unused_bytes: (slice.end.cap - slice.end.len) * slice.element.growth.size,
        }
    }

    /// What the slice would cost with one `make` on the heap, whose capacity is the slice's greatest length.
    fn baseline(run: &Run, slice: &SliceHistory) -> Self {
        let (element, len, cap) = (slice.element.growth, slice.end.len, slice.greatest_len);
        let bytes = run.target.allocate(cap * element.size, element.pointers).bytes;
        Self {
            allocations: (bytes > 0).into(),
            bytes_allocated: bytes.into(),
            bytes_copied: 0,
            final_len: len,
            final_cap: cap,
            unused_bytes: (cap - len) * element.size,
        }
    }

    /// The numbers in the order of [`row_names`].
    fn column(self) -> [u128; 7] {
        let unused_slots = self.final_cap - self.final_len;
        [
            self.allocations,
            self.bytes_allocated,
            self.bytes_copied,
            self.final_len.into(),
            self.final_cap.into(),
            unused_slots.into(),
            self.unused_bytes.into(),
        ]
    }
}

/// What the view shows for one run. Runs for which this is equal share their columns.
#[derive(PartialEq, Eq, Hash)]
struct Costs {
    actual: Cost,
    baseline: Cost,
    panics: bool,
}

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let language = subject.language();
    let all_series = subject.series(|run, slice| Costs {
        actual: Cost::actual(slice),
        baseline: Cost::baseline(run, slice),
        panics: run.panic.is_some(),
    });
    let is_comparison = all_series.len() > 1;
    // If all series have the same baseline, it is shown only once, in the last column.
    let first_baseline = all_series[0].shown.baseline;
    let has_shared_baseline = is_comparison && all_series.iter().all(|series| series.shown.baseline == first_baseline);
    let has_own_baselines = !has_shared_baseline;

    let mut table = Table {
        groups: Vec::new(),
        columns: vec![ColumnHeading::textual("")],
        rows: row_names(language).into_iter().map(|name| Row::of([name])).collect(),
    };
    let actual_heading = say!(language, cost.by_append);
    let baseline_heading = say!(language, cost.by_one_make);
    let mut groups = vec![(Text::default(), 1)];
    for series in &all_series {
        add_column(&mut table, &actual_heading, series.shown.actual);
        if has_own_baselines {
            add_column(&mut table, &baseline_heading, series.shown.baseline);
        }
        groups.push((series.label.clone(), if has_own_baselines { 2 } else { 1 }));
    }
    if has_shared_baseline {
        add_column(&mut table, &baseline_heading, first_baseline);
        groups.push((Text::default(), 1));
    }
    if is_comparison {
        table.groups = groups;
        let runs = Vec::from_iter(all_series.iter().map(|series| series.runs[0]));
        subject.context.mark_columns(&mut table, &runs, [1, if has_own_baselines { 2 } else { 1 }], |_| true);
    }

    let mut items = vec![Item::Table(table)];
    if subject.histories.iter().any(|(_, slice)| slice.storage == Storage::Local) {
        items.push(Item::Note(say!(language, cost.small_make).into()));
    }
    for series in all_series.iter().filter(|series| series.shown.panics) {
        items.extend(notes::ending(subject, series.runs[0], series.slice).map(Item::Note));
    }
    items
}

/// The texts of the first column.
fn row_names(language: Language) -> [String; 7] {
    [
        say!(language, cost.allocations),
        say!(language, cost.bytes_allocated),
        say!(language, cost.bytes_copied),
        say!(language, cost.final_len),
        say!(language, cost.final_cap),
        say!(language, cost.unused_slots),
        say!(language, cost.unused_bytes),
    ]
}

fn add_column(table: &mut Table, heading: &str, cost: Cost) {
    table.columns.push(ColumnHeading::numeric(heading));
    for (row, number) in table.rows.iter_mut().zip(cost.column()) {
        row.cells.push(Cell::new(number.to_string()));
    }
}
