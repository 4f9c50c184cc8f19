//! Writes a frame as a text diagram, for renderers that can't draw:
//!
//! ```text
//! array #1 [4]int: on the heap
//!   index  0  1   2  3
//!   value  1  9*  3  0
//!   was       2
//!   t         =======... len 2 cap 3
//! ```

use unicode_width::UnicodeWidthStr;

use super::columns::{Column, Window, columns};
use super::{phrases, references};
use crate::language::{Language, say};
use crate::trace::{Array, Change, Frame, Reference};
use crate::views::document::Text;

/// The number of spaces after the widest text of a column.
const COLUMN_SPACING: usize = 2;

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

pub(super) fn frame(frame: &Frame, language: Language) -> String {
    let title = |reference: &Reference| phrases::name_with_scope(reference, language);
    let row_names =
        [say!(language, memory.index_row), say!(language, memory.value_row), say!(language, memory.was_row)];
    let all_names = frame.variables.iter().map(title).chain(row_names.clone());
    let name_width = all_names.map(|name| name.width() + COLUMN_SPACING).max().unwrap_or(0);
    let mut lines = Vec::new();
    for array in &frame.arrays {
        let status = phrases::status(array, frame, false, language);
        let colon = if status.is_empty() { String::new() } else { say!(language, punctuation.colon) };
        lines.push(format!("{} {}{colon}{status}", phrases::array_name(array, language), phrases::array_type(array)));
        let (columns, rows) = (columns(array), rows(array));
        let width = |column: usize| rows.iter().map(|row| row[column].width() + COLUMN_SPACING).max().unwrap_or(0);
        let widths: Vec<_> = (0..columns.len()).map(width).collect();
        for (name, row) in row_names.iter().zip(&rows).filter(|(_, row)| row.iter().any(|text| !text.is_empty())) {
            let cells: String = row.iter().zip(&widths).map(|(text, width)| padded(text, *width)).collect();
            lines.push(format!("  {}{cells}", padded(name, name_width)));
        }
        for reference in references(frame, Some(array)) {
            let (name, bar) = (padded(&title(reference), name_width), bar(Window::of(reference, &columns), &widths));
            lines.push(format!("  {name}{bar} {}", phrases::len_and_cap(reference, language)));
        }
    }
    for reference in references(frame, None) {
        let (text, aside) = (phrases::destination(reference, language), phrases::len_and_cap(reference, language));
        lines.push(format!("{} -> {}", title(reference), say!(language, punctuation.aside, text, aside)));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A bar with `=` under the columns of a slice's length, and `.` under the rest of its capacity.
fn bar(window: Window, column_widths: &[usize]) -> String {
    let mut bar = String::new();
    for (column, &width) in column_widths.iter().enumerate() {
        bar += &if column == window.start && window.start == window.cap_end {
            // A slice without capacity covers no cell, but still points at one.
            padded("|", width)
        } else if window.has_within_len(column) {
            "=".repeat(width)
        } else if (window.len_end..window.cap_end).contains(&column) {
            ".".repeat(width)
        } else {
            " ".repeat(width)
        };
    }
    bar
}

/// The texts of an array's three rows: the indexes, the values, and the old values of the cells that have changed.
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
        for (row, text) in rows.iter_mut().zip(texts) {
            row.push(text);
        }
    }
    rows
}

/// The sentence that explains the characters of a text diagram.
pub(super) fn legend(language: Language) -> Text {
    let meanings = [
        ("===", say!(language, memory_key.plain_length)),
        ("...", say!(language, memory_key.plain_spare_capacity)),
        ("*", say!(language, memory_key.plain_written)),
    ];
    Text::joined(meanings.map(|(sign, meaning)| Text::code(sign).and(meaning)), "")
}
