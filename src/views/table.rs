//! `table`: one row for each growth.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Cell, Heading, Item, Row, Table, Text};
use super::notes::{endings, local_note, move_notes, rule_notes, turning_points};
use super::series::{Key, Series, Subject, keyed};
use super::{Language, say};
use crate::diagnostic::Result;
use crate::runtime::{Growth, Rule};
use crate::settings::Column;
use crate::trace::Move;

const USUAL: [Column; 5] = [Column::Len, Column::OldCap, Column::Cap, Column::Factor, Column::Bytes];
/// More results than this are compared by their capacities alone, unless the author names the columns.
const MOST_IN_FULL: usize = 2;
const ABSENT: &str = "–";

/// The cells of each growth, the panic after the last, and the moves to the heap.
type Shown<'a> = (BTreeMap<Key, Vec<String>>, Option<&'a String>, &'a [Move]);

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let chosen = subject.context.settings.columns.as_deref();
    let series = series(subject, chosen.unwrap_or(&USUAL));
    if chosen.is_none() && series.len() > MOST_IN_FULL {
        return with_columns(subject, &[Column::Len, Column::Cap]);
    }
    compared(subject, chosen.unwrap_or(&USUAL), &series)
}

pub(super) fn with_columns(subject: &Subject<'_>, columns: &[Column]) -> Result<Vec<Item>> {
    compared(subject, columns, &series(subject, columns))
}

fn series<'a>(subject: &Subject<'a>, columns: &[Column]) -> Vec<Series<'a, Shown<'a>>> {
    subject.series(|run, slice| {
        let cells = |growth| columns.iter().map(|column| cell(*column, growth, subject.language())).collect();
        (
            keyed(slice).map(|(key, growth)| (key, cells(growth))).collect(),
            run.panic.as_ref().filter(|_| !subject.context.is_go),
            &slice.moves[..],
        )
    })
}

fn compared(subject: &Subject<'_>, columns: &[Column], series: &[Series<'_, Shown<'_>>]) -> Result<Vec<Item>> {
    let (language, comparing) = (subject.language(), series.len() > 1);
    let keys: BTreeSet<Key> = series.iter().flat_map(|series| series.shown.0.keys().copied()).collect();
    subject.context.check_size(keys.len() * series.len() * columns.len())?;
    // In a comparison the length comes first, once for all.
    let own: Vec<_> = (0..columns.len()).filter(|at| !comparing || columns[*at] != Column::Len).collect();
    let mut table = Table::default();
    if comparing {
        table.columns.push(heading(Column::Len, language));
        table.groups = [(Text::default(), 1)]
            .into_iter()
            .chain(series.iter().filter(|_| !own.is_empty()).map(|series| (series.label.clone(), own.len())))
            .collect();
    }
    series.iter().for_each(|_| table.columns.extend(own.iter().map(|at| heading(columns[*at], language))));
    let turns: Vec<_> = series.iter().map(|series| turning_points(series.slice)).collect();
    let signed = own.iter().find(|at| columns[**at] == Column::Cap).or(own.first());
    for key in &keys {
        let mut row = Row::of(comparing.then(|| key.1.to_string()));
        let differs: Vec<_> = (0..columns.len())
            .map(|at| series.windows(2).any(|pair| text(&pair[0], key, at) != text(&pair[1], key, at)))
            .collect();
        for (series, turns) in series.iter().zip(&turns) {
            let sign = turns.iter().find(|turn| turn.0 == *key).map(|turn| turn.1);
            row.breaks |= sign.is_some();
            row.cells.extend(own.iter().map(|at| Cell {
                text: text(series, key, *at).unwrap_or(ABSENT).into(),
                marked: differs[*at] && text(series, key, *at).is_some(),
                sign: sign.filter(|_| Some(at) == signed),
            }));
        }
        table.rows.push(row);
    }
    let is_marked = table.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.marked);
    let has_gaps = series.iter().any(|series| series.shown.0.len() < keys.len());
    let gaps = if has_gaps { say!(language, table.gaps) } else { String::new() };
    let legend = say!(language, table.legend, gaps);
    let notes = is_marked
        .then(|| legend.into())
        .into_iter()
        .chain(rule_notes(subject))
        .chain(move_notes(subject, series))
        .chain(endings(subject, series))
        .chain(local_note(subject));
    Ok((!keys.is_empty()).then_some(Item::Table(table)).into_iter().chain(notes.map(Item::Note)).collect())
}

fn text<'a>(series: &'a Series<'_, Shown<'_>>, key: &Key, column: usize) -> Option<&'a str> {
    series.shown.0.get(key).map(|cells| &*cells[column])
}

fn heading(column: Column, language: Language) -> Heading {
    Heading::figures(match column {
        Column::Len => say!(language, column.len),
        Column::OldCap => say!(language, column.old_cap),
        Column::Cap => say!(language, column.cap),
        Column::Factor => say!(language, column.factor),
        Column::Percent => say!(language, column.percent),
        Column::Rule => return Heading::words(say!(language, column.rule)),
        Column::Target => say!(language, column.target),
        Column::Bytes => say!(language, column.bytes),
        Column::Unused => say!(language, column.unused),
        Column::Copied => say!(language, column.copied),
    })
}

fn cell(column: Column, growth: &Growth, language: Language) -> String {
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
