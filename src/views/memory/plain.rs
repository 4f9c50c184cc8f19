//! A frame as a text diagram.

use unicode_width::UnicodeWidthStr;

use super::{Column, columns, references, window, words};
use crate::language::{Language, say};
use crate::trace::{Array, Change, Frame, Reference};
use crate::views::document::Text;

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub(super) fn frame(frame: &Frame, language: Language) -> String {
    let title = |reference: &Reference| words::title(reference, language);
    let names = [say!(language, memory.index_row), say!(language, memory.value_row), say!(language, memory.was_row)];
    let margin = frame.variables.iter().map(title).chain(names.clone()).map(|name| name.width() + 2).max().unwrap_or(0);
    let mut lines = Vec::new();
    for array in &frame.arrays {
        let status = words::status(array, frame, false, language);
        lines.push(format!(
            "{} {}{}{status}",
            words::name(array, language),
            words::ty(array),
            if status.is_empty() { String::new() } else { say!(language, punctuation.colon) }
        ));
        let (columns, rows) = (columns(array), rows(array));
        let widths: Vec<_> =
            (0..columns.len()).map(|at| rows.iter().map(|row| row[at].width() + 2).max().unwrap_or(0)).collect();
        for (name, row) in names.iter().zip(&rows).filter(|(_, row)| row.iter().any(|text| !text.is_empty())) {
            lines.push(format!(
                "  {}{}",
                padded(name, margin),
                row.iter().zip(&widths).map(|(text, width)| padded(text, *width)).collect::<String>()
            ));
        }
        for reference in references(frame, Some(array)) {
            let [start, len, cap] = window(&columns, reference);
            let stroke = |(at, width): (usize, &usize)| {
                if at == start && start == cap {
                    // A slice without capacity covers no cell, but still points at one.
                    return padded("|", *width);
                }
                if (start..len).contains(&at) {
                    "="
                } else if (len..cap).contains(&at) {
                    "."
                } else {
                    " "
                }
                .repeat(*width)
            };
            let bar: String = widths.iter().enumerate().map(stroke).collect();
            lines.push(format!(
                "  {}{bar} {}",
                padded(&title(reference), margin),
                words::contents(reference, language)
            ));
        }
    }
    lines.extend(references(frame, None).map(|reference| {
        let (text, aside) = (words::destination(reference, language), words::contents(reference, language));
        format!("{} -> {}", title(reference), say!(language, punctuation.aside, text, aside))
    }));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// The indexes, the values, and the values that were overwritten.
fn rows(array: &Array) -> [Vec<String>; 3] {
    let mut rows = [Vec::new(), Vec::new(), Vec::new()];
    for column in columns(array) {
        let texts = match column {
            Column::Gap => ["…".to_owned(), "…".to_owned(), String::new()],
            Column::Cell(cell) => match &cell.change {
                Change::Written(old) => {
                    [cell.index.to_string(), format!("{}*", cell.text), old.clone().unwrap_or_default()]
                }
                Change::Indirect(old) => [cell.index.to_string(), cell.text.clone(), old.clone()],
                Change::None => [cell.index.to_string(), cell.text.clone(), String::new()],
            },
        };
        rows.iter_mut().zip(texts).for_each(|(row, text)| row.push(text));
    }
    rows
}

pub(super) fn legend(language: Language) -> Text {
    let meanings = [
        ("===", say!(language, memory_key.plain_length)),
        ("...", say!(language, memory_key.plain_spare_capacity)),
        ("*", say!(language, memory_key.plain_written)),
    ];
    Text::joined(meanings.map(|(sign, meaning)| Text::code(sign).and(meaning)), "")
}
