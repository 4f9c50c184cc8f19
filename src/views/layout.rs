//! `layout`: an element's fields, padding and pointers.

use super::document::{Code, Heading, Item, Row, Table, Text};
use super::series::Subject;
use super::{Language, byte_map, say};
use crate::trace::{ElementType, Part};

/// A field, or the padding where there is none.
pub(super) struct Stretch<'a> {
    pub(super) offset: u64,
    pub(super) size: u64,
    pub(super) part: Option<&'a Part>,
}

fn stretches(element: &ElementType) -> Vec<Stretch<'_>> {
    let (mut stretches, mut end) = (Vec::new(), 0);
    for (offset, part) in
        element.parts.iter().map(|part| (part.offset, Some(part))).chain([(element.growth.size, None)])
    {
        stretches.extend((offset > end).then(|| Stretch { offset: end, size: offset - end, part: None }));
        stretches.extend(part.map(|part| Stretch { offset, size: part.size, part: Some(part) }));
        end = offset + part.map_or(0, |part| part.size);
    }
    stretches
}

pub(super) fn items(subject: &Subject<'_>) -> Vec<Item> {
    let (language, all) = (subject.language(), subject.series(|_, slice| &slice.element));
    let mut items = Vec::new();
    for series in &all {
        let (element, stretches) = (series.shown, stretches(series.shown));
        let summary = summary(element, &stretches, language);
        items.extend((all.len() > 1).then(|| Item::Heading(series.label.clone())));
        if element.growth.size > 0 {
            let word = series.runs[0].target.arch().word();
            items.push(Item::Drawings(vec![byte_map::drawing(&stretches, word, &summary, language)]));
        }
        items.extend([Item::Table(table(&stretches, language)), Item::Note(summary.into())]);
    }
    items
}

fn table(stretches: &[Stretch<'_>], language: Language) -> Table {
    let columns = vec![
        Heading::figures(say!(language, layout.offset)),
        Heading::figures(say!(language, layout.bytes)),
        Heading::words(say!(language, layout.field)),
        Heading::words(say!(language, layout.field_type)),
        Heading::figures(say!(language, layout.align)),
        Heading::words(say!(language, layout.pointers)),
    ];
    let row = |stretch: &Stretch<'_>| {
        let details: [Text; 4] = match stretch.part {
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
        let mut row = Row::of(
            [stretch.offset, stretch.size].map(|figure| Text::from(figure.to_string())).into_iter().chain(details),
        );
        row.cells.iter_mut().for_each(|cell| cell.marked = stretch.part.is_none());
        row
    };
    Table { groups: Vec::new(), columns, rows: stretches.iter().map(row).collect() }
}

fn summary(element: &ElementType, stretches: &[Stretch<'_>], language: Language) -> String {
    let padding = stretches.iter().filter(|stretch| stretch.part.is_none()).map(|stretch| stretch.size).sum();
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
