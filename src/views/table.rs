//! The `table` view: one row for each growth of a slice.
//!
//! If the block's runs give different tables, these stand side by side as a comparison. Their rows are lined up by the
//! slice's length, and the numbers that differ are highlighted.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Cell, ColumnHeading, Item, Row, Table, Text};
use super::notes::{self, TurningPoint};
use super::series::{GrowthKey, Series, Subject, keyed_growths};
use super::{Language, say};
use crate::diagnostic::Result;
use crate::runtime::{Growth, Rule};
use crate::settings::Column;
use crate::trace::Move;

const DEFAULT_COLUMNS: [Column; 5] = [Column::Len, Column::OldCap, Column::Cap, Column::Factor, Column::Bytes];
/// A comparison of more series than this shows only their capacities, unless the author names the columns.
const MOST_SERIES_IN_FULL: usize = 2;
/// The text of a cell that has no value.
const ABSENT: &str = "–";

/// What the view shows for one run. Runs for which this is equal share their columns.
#[derive(PartialEq, Eq, Hash)]
struct Growths<'a> {
    /// For each growth, its text in each of the chosen columns.
    rows: BTreeMap<GrowthKey, Vec<String>>,
    /// The panic that ends the appends of a settings block. Like `moves`, it is told in a note under the table.
    panic: Option<&'a String>,
    moves: &'a [Move],
}

impl Growths<'_> {
    /// The text of one cell, or `None` if the slice does not grow at `key` in this series.
    fn text(&self, key: GrowthKey, column: usize) -> Option<&str> {
        self.rows.get(&key).map(|cells| &*cells[column])
    }
}

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let chosen = subject.context.settings.columns.as_deref();
    let columns = chosen.unwrap_or(&DEFAULT_COLUMNS);
    let all_series = group(subject, columns);
    if chosen.is_none() && all_series.len() > MOST_SERIES_IN_FULL {
        return with_columns(subject, &[Column::Len, Column::Cap]);
    }
    table_and_notes(subject, columns, &all_series)
}

/// The view with these columns, whichever columns the author has named.
pub(super) fn with_columns(subject: &Subject<'_>, columns: &[Column]) -> Result<Vec<Item>> {
    table_and_notes(subject, columns, &group(subject, columns))
}

/// The first `most` rows in which the capacities differ between targets, if there are any.
pub(super) fn first_differences(subject: &Subject<'_>, most: usize) -> Result<Option<Table>> {
    let Some(Item::Table(mut table)) = with_columns(subject, &[Column::Len, Column::Cap])?.into_iter().next() else {
        return Ok(None);
    };
    table.rows.retain(|row| row.cells.iter().any(|cell| cell.text.has_marks()));
    table.rows.truncate(most);
    // The notes that these refer to are not shown.
    for row in &mut table.rows {
        row.has_line_above = false;
        row.cells.iter_mut().for_each(|cell| cell.footnote_mark = None);
    }
    Ok((!table.rows.is_empty()).then_some(table))
}

/// Groups the runs that look the same in `columns`.
fn group<'a>(subject: &Subject<'a>, columns: &[Column]) -> Vec<Series<'a, Growths<'a>>> {
    subject.series(|run, slice| {
        let cells = |growth| columns.iter().map(|column| cell_text(*column, growth, subject.language())).collect();
        Growths {
            rows: keyed_growths(slice).map(|(key, growth)| (key, cells(growth))).collect(),
            panic: run.panic.as_ref().filter(|_| !subject.context.is_go_block),
            moves: &slice.moves,
        }
    })
}

fn table_and_notes(
    subject: &Subject<'_>,
    columns: &[Column],
    all_series: &[Series<'_, Growths<'_>>],
) -> Result<Vec<Item>> {
    let language = subject.language();
    let keys: BTreeSet<GrowthKey> = all_series.iter().flat_map(|series| series.shown.rows.keys().copied()).collect();
    subject.context.check_size(keys.len() * all_series.len() * columns.len())?;
    let mut table = table(&keys, columns, all_series, language);
    if all_series.len() > 1 {
        let (runs, width) = (
            Vec::from_iter(all_series.iter().map(|series| series.runs[0])),
            (table.columns.len() - 1) / all_series.len(),
        );
        subject.context.mark_columns(&mut table, &runs, [1, width], |_| true);
    }

    let mut notes = Vec::new();
    if table.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.is_highlighted) {
        let has_gaps = all_series.iter().any(|series| series.shown.rows.len() < keys.len());
        let gaps = if has_gaps { say!(language, table.gaps) } else { String::new() };
        notes.push(say!(language, table.legend, gaps).into());
    }
    notes.extend(notes::turning_point_notes(subject));
    notes.extend(notes::move_notes(subject, all_series));
    notes.extend(notes::endings(subject, all_series));
    notes.extend(notes::if_local_note(subject));

    let mut items = if keys.is_empty() { Vec::new() } else { vec![Item::Table(table)] };
    items.extend(notes.into_iter().map(Item::Note));
    Ok(items)
}

/// The table, with one row for each of the `keys`.
fn table(
    keys: &BTreeSet<GrowthKey>,
    columns: &[Column],
    all_series: &[Series<'_, Growths<'_>>],
    language: Language,
) -> Table {
    let is_comparison = all_series.len() > 1;
    // These are the indexes of the columns that each series has for itself. In a comparison the length is not among
    // them, since it stands once at the start of the row.
    let repeated: Vec<_> = (0..columns.len()).filter(|at| !is_comparison || columns[*at] != Column::Len).collect();
    let mut table = Table::default();
    if is_comparison {
        table.columns.push(heading(Column::Len, language));
        table.groups.push((Text::default(), 1));
    }
    for series in all_series {
        if is_comparison && !repeated.is_empty() {
            table.groups.push((series.label.clone(), repeated.len()));
        }
        table.columns.extend(repeated.iter().map(|at| heading(columns[*at], language)));
    }

    let turning_points: Vec<_> = all_series.iter().map(|series| TurningPoint::all(series.slice)).collect();
    let footnote_column = repeated.iter().find(|at| columns[**at] == Column::Cap).or(repeated.first());
    for &key in keys {
        let mut row = Row::default();
        if is_comparison {
            row.cells.push(Cell::new(key.len.to_string()));
        }
        let differs: Vec<_> = (0..columns.len())
            .map(|at| all_series.windows(2).any(|pair| pair[0].shown.text(key, at) != pair[1].shown.text(key, at)))
            .collect();
        for (series, turning_points) in all_series.iter().zip(&turning_points) {
            let mark = turning_points.iter().find(|(at, _)| *at == key).map(|(_, point)| point.footnote_mark());
            row.has_line_above |= mark.is_some();
            for at in &repeated {
                let text = series.shown.text(key, *at);
                row.cells.push(Cell {
                    is_highlighted: differs[*at] && text.is_some(),
                    footnote_mark: mark.filter(|_| Some(at) == footnote_column),
                    ..Cell::new(text.unwrap_or(ABSENT))
                });
            }
        }
        table.rows.push(row);
    }
    table
}

fn heading(column: Column, language: Language) -> ColumnHeading {
    ColumnHeading::numeric(match column {
        Column::Len => say!(language, column.len),
        Column::OldCap => say!(language, column.old_cap),
        Column::Cap => say!(language, column.cap),
        Column::Factor => say!(language, column.factor),
        Column::Percent => say!(language, column.percent),
        Column::Rule => return ColumnHeading::textual(say!(language, column.rule)),
        Column::Target => say!(language, column.target),
        Column::Bytes => say!(language, column.bytes),
        Column::Unused => say!(language, column.unused),
        Column::Copied => say!(language, column.copied),
    })
}

fn cell_text(column: Column, growth: &Growth, language: Language) -> String {
    let (old, new) = (growth.old.cap as f64, growth.new.cap as f64);
    match column {
        Column::Len => growth.new.len.to_string(),
        Column::OldCap => growth.old.cap.to_string(),
        Column::Cap => growth.new.cap.to_string(),
        Column::Factor | Column::Percent if growth.old.cap == 0 => ABSENT.to_owned(),
        Column::Factor => format!("{:.3}", new / old),
        Column::Percent => format!("{:.2}%", 100.0 * new / old),
        Column::Target => growth.target.to_string(),
        Column::Bytes => growth.allocation.bytes.to_string(),
        Column::Unused => (growth.new.cap - growth.new.len).to_string(),
        Column::Copied => growth.copied.to_string(),
        Column::Rule => match growth.rule {
            Rule::Needed | Rule::Overflow => say!(language, rule.needed),
            Rule::Double => say!(language, rule.double),
            Rule::Quarter => "+ cap/4".to_owned(),
            Rule::Smooth => "+ (cap+768)/4".to_owned(),
            Rule::Library { .. } => say!(language, rule.library),
            Rule::ZeroSize => say!(language, rule.zero_size),
            Rule::Stack(_) => say!(language, rule.stack),
        },
    }
}
