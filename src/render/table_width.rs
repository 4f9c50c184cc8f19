//! Estimates how wide a table is, so that it loses no column in print, where nothing scrolls. `style.css` shrinks a table
//! to the paper's width, and `printing.js` cuts a very wide one into parts.
//!
//! Widths are in ems, that is, in multiples of the table's font size. Each is an upper bound.

use unicode_width::UnicodeWidthStr;

use crate::views::document::{Cell, Table, Text};

/// A bold digit or a letter of code is at most this wide, and a Chinese character counts as two letters.
const LETTER: f64 = 0.62;
/// The padding and the border of a cell in print.
const AROUND_CELL: f64 = 1.2;
/// A text with more letters than this is broken into lines, at any letter if need be.
const LONGEST_LINE: usize = 28;
/// At this width a table still has letters of about 8 points on A4 or Letter paper.
pub(super) const WIDEST_PART: f64 = 62.0;

pub(super) struct TableWidth {
    pub(super) ems: f64,
    /// If the table is too wide for one page, the column at which each part starts. Every part repeats column 0.
    pub(super) parts: Vec<usize>,
}

/// Whether a cell's text may be broken in the middle of a word.
pub(super) fn is_long(cell: &Cell) -> bool {
    cell.text.plain().width() > LONGEST_LINE
}

impl TableWidth {
    pub(super) fn of(table: &Table) -> Self {
        let columns = column_widths(table);
        let ems = columns.iter().sum();
        Self { ems, parts: if ems > WIDEST_PART { parts(&columns, table) } else { Vec::new() } }
    }
}

fn column_widths(table: &Table) -> Vec<f64> {
    // Headings wrap between their words.
    let longest_word = |text: &Text| text.plain().split(' ').map(str::width).max().unwrap_or(0);
    let mut letters = Vec::from_iter(table.columns.iter().map(|column| longest_word(&column.text)));
    for (at, cell) in table.rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        let own = cell.text.plain().width();
        letters[at] = letters[at].max(if table.columns[at].numeric { own } else { own.min(LONGEST_LINE) });
    }
    let mut start = 0;
    for (heading, count) in &table.groups {
        let below: usize = letters[start..start + count].iter().sum();
        letters[start] += longest_word(heading).saturating_sub(below);
        start += count;
    }
    letters.into_iter().map(|letters| letters as f64 * LETTER + AROUND_CELL).collect()
}

/// Fills each part with as many columns as fit. The columns under one heading stay together if they fit in one part.
fn parts(columns: &[f64], table: &Table) -> Vec<usize> {
    let space = WIDEST_PART - columns[0];
    let mut group_widths = vec![0.0; columns.len()];
    let mut start = 0;
    for (_, count) in &table.groups {
        group_widths[start] = columns[start..start + count].iter().sum();
        start += count;
    }
    let (mut starts, mut used) = (vec![1], 0.0);
    for (at, width) in columns.iter().enumerate().skip(1) {
        let needed = if group_widths[at] <= space { width.max(group_widths[at]) } else { *width };
        if used > 0.0 && used + needed > space {
            starts.push(at);
            used = 0.0;
        }
        used += width;
    }
    starts
}
