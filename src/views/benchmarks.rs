//! The `benchmarks` view: the B/op and allocs/op of each benchmark, with bars to compare them. It never shows a time.
//!
//! Runs with the same figures share a pair of columns. The bars of all columns of B/op have one scale, and so do those
//! of allocs/op.

use indexmap::IndexSet;

use super::document::{Bar, Cell, Code, ColumnHeading, Figure, Item, Row, Table, Text};
use super::{Context, Language, say};
use crate::diagnostic::Result;
use crate::trace::{Benchmark, PerOp, Run, Steady, Unsteady};

/// The units as `go test` prints them, in the order of [`Benchmark::figures`].
const UNITS: [&str; 2] = ["B/op", "allocs/op"];
/// The marks that refer to the notes `benchmarks.one_less` and `benchmarks.once`.
const ONE_LESS_MARK: char = '†';
const ONCE_MARK: char = '‡';
/// From this many B/op, what the garbage collector allocates for itself can show in a real figure. A benchmark that uses a
/// pool has the lower limit, because each collection empties the pool.
const NOISY_BYTES: u64 = 32 << 10;
const NOISY_BYTES_WITH_POOL: u64 = 4 << 10;

pub(super) fn figure(context: Context<'_>) -> Result<Figure> {
    let language = context.language;
    let names: IndexSet<_> = all_benchmarks(context.runs).map(|benchmark| benchmark.name.as_str()).collect();
    if names.is_empty() {
        return Ok(Figure::new(vec![Item::Note(say!(language, benchmarks.none).into())], context.block_caption()));
    }
    let mut items = vec![Item::Table(table(context, &names)?)];
    items.extend(context.notes_of_runs(|run| notes(run, language)));
    if context.runs.iter().any(|run| run.benchmarks.len() < names.len()) {
        items.push(Item::Note(say!(language, benchmarks.missing).into()));
    }
    let source = say!(language, benchmarks.caption, command = Code("go test -benchmem"), n = Code("b.N"));
    Ok(Figure::new(items, context.block_caption().and(Text::with_code(&source))))
}

fn all_benchmarks(runs: &[Run]) -> impl Iterator<Item = &Benchmark> {
    runs.iter().flat_map(|run| &run.benchmarks)
}

/// A benchmark's figures as the table marks them. The growths of a slice that keeps growing are too rare to show in its
/// allocs/op, but they are no set-up, so they get no mark.
fn figures(benchmark: &Benchmark) -> [PerOp; 2] {
    match benchmark.figures() {
        [bytes @ PerOp::Unsteady(Unsteady::KeepsGrowing), PerOp::Steady(allocs)] => {
            [bytes, PerOp::Steady(Steady { once: 0, ..allocs })]
        }
        figures => figures,
    }
}

fn table(context: Context<'_>, names: &IndexSet<&str>) -> Result<Table> {
    let language = context.language;
    let groups = context.group_runs(|run| {
        let texts = |benchmark: &Benchmark| benchmark.figures().map(|figure| text(figure, language));
        Vec::from_iter(run.benchmarks.iter().map(|benchmark| (&benchmark.name, texts(benchmark))))
    });
    context.check_size(names.len() * groups.len() * UNITS.len())?;

    let mut table = Table {
        groups: context.column_groups(1, &groups, UNITS.len()),
        columns: vec![ColumnHeading::wrapping(say!(language, benchmarks.name))],
        rows: names.iter().map(|name| Row::of([Text::code(*name)])).collect(),
    };
    // A lone figure has nothing to be compared with, so it gets no bar.
    let has_bars = names.len() * groups.len() > 1;
    let largest = [0, 1].map(|unit| {
        let values = all_benchmarks(context.runs).filter_map(|benchmark| benchmark.figures()[unit].steady());
        values.map(|steady| steady.value).max().filter(|largest| has_bars && *largest > 0)
    });
    for runs in &groups {
        for (unit, heading) in UNITS.into_iter().enumerate() {
            table.columns.push(ColumnHeading::numeric(heading));
            let mut figures_by_row = vec![Vec::new(); names.len()];
            for benchmark in runs.iter().flat_map(|run| &run.benchmarks) {
                let row = names.get_index_of(benchmark.name.as_str()).expect("each benchmark has a row");
                figures_by_row[row].push(figures(benchmark)[unit]);
            }
            for (row, of_runs) in table.rows.iter_mut().zip(figures_by_row) {
                row.cells.push(cell(&of_runs, largest[unit], language));
            }
        }
    }
    let runs = Vec::from_iter(groups.iter().map(|runs| runs[0]));
    context.mark_columns(&mut table, &runs, [1, UNITS.len()], |_| true);
    Ok(table)
}

/// The cell for one figure, as each run of a group has it. `largest` is the value of a full bar, if there are bars.
fn cell(figures: &[PerOp], largest: Option<u64>, language: Language) -> Cell {
    let Some(first) = figures.first() else { return Cell::new("–") };
    let any = |test: fn(Steady) -> bool| figures.iter().filter_map(|figure| figure.steady()).any(test);
    let marks = [(any(|steady| steady.may_print_one_less), ONE_LESS_MARK), (any(|steady| steady.once > 0), ONCE_MARK)];
    Cell {
        footnote_mark: marks.into_iter().find(|(applies, _)| *applies).map(|(_, mark)| mark),
        bar: first.steady().zip(largest).map(|(steady, largest)| Bar { value: steady.value, largest }),
        ..Cell::new(text(*first, language))
    }
}

fn text(figure: PerOp, language: Language) -> String {
    match figure {
        PerOp::Steady(steady) => steady.value.to_string(),
        PerOp::Unsteady(Unsteady::KeepsGrowing) => say!(language, benchmarks.keeps_growing),
        PerOp::Unsteady(Unsteady::DependsOnN) => say!(language, benchmarks.depends_on_n),
        PerOp::Unsteady(Unsteady::MapHash) => say!(language, benchmarks.by_chance),
    }
}

/// The notes that explain the marks and the words in a run's cells.
fn notes(run: &Run, language: Language) -> Vec<String> {
    let (n, reset) = (Code("b.N"), Code("b.ResetTimer()"));
    let note = |figure: PerOp| match figure {
        PerOp::Steady(Steady { may_print_one_less: true, .. }) => {
            Some(say!(language, benchmarks.one_less, mark = ONE_LESS_MARK))
        }
        PerOp::Steady(Steady { once: 1.., .. }) => Some(say!(language, benchmarks.once, mark = ONCE_MARK, n, reset)),
        PerOp::Steady(_) => None,
        PerOp::Unsteady(Unsteady::KeepsGrowing) => Some(say!(language, benchmarks.why_keeps_growing, n)),
        PerOp::Unsteady(Unsteady::DependsOnN) => Some(say!(language, benchmarks.why_depends_on_n, n)),
        PerOp::Unsteady(Unsteady::MapHash) => Some(say!(language, benchmarks.why_by_chance)),
    };
    let is_noisy = |benchmark: &Benchmark| {
        let least = if benchmark.uses_pool { NOISY_BYTES_WITH_POOL } else { NOISY_BYTES };
        benchmark.bytes.steady().is_some_and(|bytes| bytes.value >= least)
    };
    let about_collections = run.benchmarks.iter().any(is_noisy).then(|| say!(language, benchmarks.collections));
    run.benchmarks.iter().flat_map(figures).filter_map(note).chain(about_collections).collect()
}
