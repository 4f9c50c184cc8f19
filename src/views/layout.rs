//! The `layout` view: the fields, padding and pointers of a slice's element type, as a picture and as a table.

use super::document::{Code, ColumnHeading, Item, Row, Table, Text};
use super::series::Subject;
use super::{Language, byte_map, say};
use crate::trace::{ElementType, Part};

/// The column of the table that has a field's name, by which a comparison matches the rows.
const FIELD_COLUMN: usize = 2;

/// The bytes of an element that hold either one field or padding.
pub(super) struct ByteRange<'a> {
    pub(super) offset: u64,
    pub(super) size: u64,
    /// The field, or `None` for padding.
    pub(super) part: Option<&'a Part>,
}

impl ByteRange<'_> {
    pub(super) fn end(&self) -> u64 {
        self.offset + self.size
    }
}

/// Divides all the bytes of an element into fields and padding, in order of offset.
fn byte_ranges(element: &ElementType) -> Vec<ByteRange<'_>> {
    let padding =
        |start: u64, end: u64| (start < end).then(|| ByteRange { offset: start, size: end - start, part: None });
    let (mut ranges, mut end) = (Vec::new(), 0);
    for part in &element.parts {
        ranges.extend(padding(end, part.offset));
        ranges.push(ByteRange { offset: part.offset, size: part.size, part: Some(part) });
        end = part.offset + part.size;
    }
    ranges.extend(padding(end, element.growth.size));
    ranges
}

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let (language, all_series) = (subject.language(), subject.series(|_, slice| &slice.element));
    let mut groups = Vec::new();
    for series in &all_series {
        let mut items = Vec::new();
        let (element, ranges) = (series.shown, byte_ranges(series.shown));
        let summary = summary(element, &ranges, language);
        if element.growth.size > 0 {
            let word_size = series.runs[0].target.arch().word();
            items.push(Item::Drawings(vec![byte_map::drawing(&ranges, word_size, &summary, language)]));
        }
        items.extend([Item::Table(table(&ranges, language)), Item::Note(summary.into())]);
        groups.push((series.runs.clone(), items));
    }
    subject.context.compared(groups, FIELD_COLUMN)
}

/// A table with one row for each range. The rows of padding are highlighted.
fn table(ranges: &[ByteRange<'_>], language: Language) -> Table {
    let columns = vec![
        ColumnHeading::numeric(say!(language, layout.offset)),
        ColumnHeading::numeric(say!(language, layout.bytes)),
        ColumnHeading::textual(say!(language, layout.field)),
        ColumnHeading::textual(say!(language, layout.field_type)),
        ColumnHeading::numeric(say!(language, layout.align)),
        ColumnHeading::textual(say!(language, layout.pointers)),
    ];
    let row = |range: &ByteRange<'_>| {
        let details: [Text; 4] = match range.part {
            Some(part) => [
                if part.path.is_empty() { "–".into() } else { Text::code(&part.path) },
                match part.words {
                    [] => Text::code(&part.ty),
                    words => Text::with_code(&say!(
                        language,
                        punctuation.aside,
                        text = Code(&part.ty),
                        aside = words.join(", ")
                    )),
                },
                part.align.to_string().into(),
                if part.pointers { say!(language, layout.yes) } else { say!(language, layout.no) }.into(),
            ],
            None => [say!(language, layout.padding).into(), Text::default(), Text::default(), Text::default()],
        };
        let numbers = [range.offset, range.size].map(|number| Text::from(number.to_string()));
        let mut row = Row::of(numbers.into_iter().chain(details));
        if range.part.is_none() {
            row.highlight();
        }
        row
    };
    Table { groups: Vec::new(), columns, rows: ranges.iter().map(row).collect() }
}

/// Two sentences on the element's size, padding and alignment, and on whether it holds pointers.
fn summary(element: &ElementType, ranges: &[ByteRange<'_>], language: Language) -> String {
    let padding = ranges.iter().filter(|range| range.part.is_none()).map(|range| range.size).sum();
    let padding = match (padding, language.bytes(padding)) {
        (0, _) => String::new(),
        (_, bytes) => say!(language, layout.including_padding, bytes),
    };
    let (size, align) = (language.bytes(element.growth.size), element.align);
    let pointers = if element.growth.pointers {
        say!(language, layout.holds_pointers)
    } else {
        say!(language, layout.holds_no_pointers)
    };
    say!(language, layout.summary, size, padding, align, pointers)
}
