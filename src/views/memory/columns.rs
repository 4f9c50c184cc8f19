//! Maps an array's indexes to the columns of its row. The two differ because a long array is drawn with only some of
//! its cells, as in `0 1 2 … 98 99`.

use crate::trace::{Array, Cell, Reference, Refers};

/// What stands at one position of an array's row.
pub(super) enum Column<'a> {
    Cell(&'a Cell),
    /// An ellipsis, which stands for one or more cells that are left out.
    Gap,
}

pub(super) fn columns(array: &Array) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (at, cell) in array.cells.iter().enumerate() {
        if at > 0 && array.cells[at - 1].index + 1 < cell.index {
            columns.push(Column::Gap);
        }
        columns.push(Column::Cell(cell));
    }
    columns
}

/// The column of the first drawn cell whose index is at least `index`. If there is no such cell, this is the number of
/// columns.
pub(super) fn column_of(columns: &[Column<'_>], index: u64) -> usize {
    columns
        .iter()
        .position(|column| matches!(column, Column::Cell(cell) if cell.index >= index))
        .unwrap_or(columns.len())
}

/// The columns that a slice, a string or a pointer covers. Its length covers `start..len_end`, and its capacity covers
/// `start..cap_end`.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    pub(super) start: usize,
    pub(super) len_end: usize,
    pub(super) cap_end: usize,
}

impl Window {
    pub(super) fn of(reference: &Reference, columns: &[Column<'_>]) -> Self {
        let (first_index, len, cap) = match reference.refers {
            Refers::Slice(_, start, header) => (start, header.len, header.cap),
            Refers::Substring(_, start, len) => (start, len, len),
            Refers::Element(_, index) => (index, 1, 1),
            Refers::Nil | Refers::SliceWithoutArray(_) | Refers::Text(..) | Refers::Variable(_) => {
                return Self::default();
            }
        };
        let start = column_of(columns, first_index);
        let end = |count: u64| if count == 0 { start } else { column_of(columns, first_index + count - 1) + 1 };
        Self { start, len_end: end(len), cap_end: end(cap) }
    }

    pub(super) fn has_within_len(self, column: usize) -> bool {
        (self.start..self.len_end).contains(&column)
    }
}
