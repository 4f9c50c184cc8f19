//! `classes`: the allocator's size classes.

use std::collections::BTreeSet;

use super::document::{Heading, Item, Row, Table};
use super::say;
use super::series::Subject;
use crate::runtime::{PAGE_BYTES, Rounding};
use crate::trace::Residence;

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let (language, settings) = (subject.language(), subject.context.settings);
    let whole = !subject.context.is_go && settings.append.is_none() && settings.until.is_none();
    let all = subject.series(|run, slice| {
        let on_heap = slice.arrays.iter().filter(|arrays| arrays.kind.residence == Residence::Heap);
        // An array's bytes have been rounded up already, with its header if it has one.
        let roundings: Vec<_> =
            on_heap.map(|arrays| run.target.allocate(arrays.kind.bytes, false).rounding).filter(|_| !whole).collect();
        let touched: BTreeSet<_> = roundings
            .iter()
            .filter_map(|rounding| if let Rounding::Class(class) = rounding { Some(class.number) } else { None })
            .collect();
        let near = |number: u8| whole || touched.range(number - 1..=number + 1).next().is_some();
        let classes: Vec<_> = run.target.release().size_classes().filter(|class| near(class.number)).collect();
        (classes, touched, roundings.iter().any(|rounding| matches!(rounding, Rounding::Pages(_))))
    });
    let headings = [
        say!(language, classes.class),
        say!(language, classes.bytes),
        say!(language, classes.span_bytes),
        say!(language, classes.objects),
        say!(language, classes.tail_waste),
    ];
    let mut items = Vec::new();
    for series in &all {
        let (classes, touched, pages) = &series.shown;
        let mut table = Table { columns: headings.iter().cloned().map(Heading::figures).collect(), ..Table::default() };
        for (at, class) in classes.iter().enumerate() {
            let mut row = Row::of(
                [class.number.into(), class.bytes, class.span, class.objects(), class.tail_waste()]
                    .map(|figure| figure.to_string()),
            );
            row.cells.iter_mut().for_each(|cell| cell.marked = touched.contains(&class.number));
            table.rows.push(Row { breaks: at > 0 && classes[at - 1].number + 1 < class.number, ..row });
        }
        items.extend((all.len() > 1).then(|| Item::Heading(series.label.clone())));
        items.extend((!classes.is_empty()).then_some(Item::Table(table)));
        let notes = [
            (!touched.is_empty(), say!(language, classes.used_in_bold)),
            (classes.is_empty(), say!(language, classes.none_used)),
            (*pages, say!(language, classes.whole_pages, page = PAGE_BYTES)),
        ];
        items.extend(notes.into_iter().filter(|note| note.0).map(|note| Item::Note(note.1.into())));
    }
    items
}
