//! The `classes` view: a table of the allocator's size classes, with those that the slice uses in bold.

use std::collections::BTreeSet;

use super::document::{ColumnHeading, Item, Row, Table};
use super::series::Subject;
use super::{Language, say};
use crate::runtime::{PAGE_BYTES, Rounding, SizeClass};
use crate::trace::{Residence, Run, SliceHistory};

/// The column of the table that has a class's size. A comparison matches the rows by it, since a new class changes the
/// numbers of all larger ones.
const BYTES_COLUMN: usize = 1;

/// What the view shows for one run. Runs for which this is equal share a table.
#[derive(Default, PartialEq, Eq, Hash)]
struct Classes {
    /// The classes that get a row.
    listed: Vec<SizeClass>,
    /// The numbers of the classes that the slice's arrays are in.
    used: BTreeSet<u8>,
    /// Whether one of the arrays is too large for any class.
    uses_whole_pages: bool,
}

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let (language, settings) = (subject.language(), subject.context.settings);
    // A settings block that does not say what to append is a request for the full list.
    let lists_all = !subject.context.is_go_block && settings.append.is_none() && settings.until.is_none();
    let all_series = subject.series(|run, slice| if lists_all { all_classes(run) } else { classes_near(run, slice) });
    let mut groups = Vec::new();
    for series in &all_series {
        let mut items = Vec::new();
        let classes = &series.shown;
        if classes.listed.is_empty() {
            items.push(Item::Note(say!(language, classes.none_used).into()));
        } else {
            items.push(Item::Table(table(classes, language)));
        }
        if !classes.used.is_empty() {
            items.push(Item::Note(say!(language, classes.used_in_bold).into()));
        }
        if classes.uses_whole_pages {
            items.push(Item::Note(say!(language, classes.whole_pages, page = PAGE_BYTES).into()));
        }
        groups.push((series.runs.clone(), items));
    }
    subject.context.compared(groups, BYTES_COLUMN)
}

fn all_classes(run: &Run) -> Classes {
    Classes { listed: run.target.release().size_classes().collect(), ..Classes::default() }
}

/// The classes that the slice's heap arrays use, and the class on either side of each.
fn classes_near(run: &Run, slice: &SliceHistory) -> Classes {
    let mut classes = Classes::default();
    for arrays in slice.arrays.iter().filter(|arrays| arrays.kind.residence == Residence::Heap) {
        // The recorded size includes any allocation header already. Asking as if for memory without pointers keeps the
        // allocator from adding a second one.
        match run.target.allocate(arrays.kind.bytes, false).rounding {
            Rounding::Class(class) => _ = classes.used.insert(class.number),
            Rounding::Pages(_) => classes.uses_whole_pages = true,
            Rounding::Nothing => {}
        }
    }
    let is_near = |class: &SizeClass| classes.used.range(class.number - 1..=class.number + 1).next().is_some();
    classes.listed = run.target.release().size_classes().filter(is_near).collect();
    classes
}

fn table(Classes { listed, used, .. }: &Classes, language: Language) -> Table {
    let headings = [
        say!(language, classes.class),
        say!(language, classes.bytes),
        say!(language, classes.span_bytes),
        say!(language, classes.objects),
        say!(language, classes.tail_waste),
    ];
    let mut table = Table { columns: headings.map(ColumnHeading::numeric).into(), ..Table::default() };
    for (at, class) in listed.iter().enumerate() {
        let numbers = [class.number.into(), class.bytes, class.span, class.objects(), class.tail_waste()];
        let mut row = Row::of(numbers.map(|number| number.to_string()));
        if used.contains(&class.number) {
            row.highlight();
        }
        row.has_line_above = at > 0 && listed[at - 1].number + 1 < class.number;
        table.rows.push(row);
    }
    table
}
