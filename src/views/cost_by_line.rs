//! The `cost` view of a Go block: what each line allocates on the heap and copies, and the total.
//!
//! Runs with the same cost share a group of three columns. The notes under the table name all that it leaves out.

use indexmap::{IndexMap, IndexSet};

use super::document::{Cell, Code, ColumnHeading, Figure, Item, Row, Table, Text};
use super::series::keyed_growths;
use super::{Context, Language, say};
use crate::diagnostic::Result;
use crate::runtime::TINY_BLOCK_BYTES;
use crate::trace::{ArrayKind, Cost, LineCost, Maker, Quote, Residence, Run, SliceHistory, Tally, Uncounted};

/// What one row of the table is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    Line(&'a Quote),
    /// All the lines that the author has hidden, which the table must not give away.
    Hidden,
}

impl<'a> Place<'a> {
    fn of(line: &'a LineCost) -> Self {
        if line.is_hidden { Self::Hidden } else { Self::Line(&line.quote) }
    }

    /// The row's first two cells: the line's number on the page, and its code.
    fn cells(self, language: Language) -> [Text; 2] {
        match self {
            Self::Line(Quote { line: Some(number), text, .. }) => [number.to_string().into(), Text::code(text)],
            _ => [Text::default(), Text::with_code(&self.name(language))],
        }
    }

    /// What a note calls the place.
    fn name(self, language: Language) -> String {
        match self {
            Self::Line(Quote { line: Some(line), .. }) => say!(language, cost.on_line, line),
            Self::Line(Quote { text, .. }) => say!(language, cost.in_other_block, code = Code(text)),
            Self::Hidden => say!(language, cost.hidden_lines),
        }
    }
}

fn cost_of(run: &Run) -> &Cost {
    run.cost.as_ref().expect("a run records its cost if a view needs it")
}

pub(super) fn figure(context: Context<'_>) -> Result<Figure> {
    let language = context.language;
    let mut lines = Vec::from_iter(context.runs.iter().flat_map(|run| &cost_of(run).lines));
    lines.retain(|line| line.has_figures());
    lines.sort_by_cached_key(|line| if line.is_hidden { usize::MAX } else { line.quote.span.start });
    let places: IndexSet<_> = lines.into_iter().map(Place::of).collect();

    let mut items = Vec::new();
    if places.is_empty() {
        items.push(Item::Note(say!(language, cost.nothing).into()));
    } else {
        items.push(Item::Table(table(context, &places)?));
    }
    items.extend(context.notes_of_runs(|run| uncounted_notes(cost_of(run), language)));
    items.extend(context.notes_of_runs(|run| comparisons_with_one_make(run, language)));
    let mut scope = say!(language, cost.without_printing);
    if context.runs.iter().any(|run| cost_of(run).has_tiny_objects) {
        scope += &say!(language, cost.tiny_objects, block = TINY_BLOCK_BYTES);
    }
    items.push(Item::Note(scope.into()));
    Ok(Figure::new(items, context.block_caption()))
}

fn table(context: Context<'_>, places: &IndexSet<Place<'_>>) -> Result<Table> {
    let language = context.language;
    let groups = context.group_runs(|run| figures_by_row(cost_of(run), places));
    context.check_size(places.len() * groups.len() * 3)?;

    let mut table = Table {
        groups: context.column_groups(2, &groups, 3),
        columns: vec![ColumnHeading::numeric(say!(language, cost.line)), ColumnHeading::wrapping("")],
        rows: places.iter().map(|place| Row::of(place.cells(language))).collect(),
    };
    table.rows.push(Row::of([String::new(), say!(language, cost.total)]));
    for runs in &groups {
        let headings = [say!(language, cost.allocs), say!(language, column.bytes), say!(language, column.copied)];
        table.columns.extend(headings.map(ColumnHeading::numeric));
        for (row, figures) in table.rows.iter_mut().zip(figures_by_row(cost_of(runs[0]), places)) {
            row.cells.extend(figures.map(Cell::new));
        }
    }
    table.rows[places.len()].highlight();
    let runs = Vec::from_iter(groups.iter().map(|runs| runs[0]));
    context.mark_columns(&mut table, &runs, [2, 3], |figure| !figure.ends_with('?'));
    Ok(table)
}

/// The allocations, the bytes allocated and the bytes copied, for each of the `places` and then for the whole block.
fn figures_by_row(cost: &Cost, places: &IndexSet<Place<'_>>) -> Vec<[String; 3]> {
    let mut lines_by_row = vec![Vec::new(); places.len()];
    for line in &cost.lines {
        if let Some(row) = places.get_index_of(&Place::of(line)) {
            lines_by_row[row].push(line);
        }
    }
    lines_by_row.push(cost.lines.iter().collect());
    lines_by_row.iter().map(|lines| figures(lines)).collect()
}

/// The sums over some lines. A question mark stands for what is not counted, so that a part never passes for the whole.
fn figures(lines: &[&LineCost]) -> [String; 3] {
    let sum: Tally = lines.iter().map(|line| line.tally).sum();
    let is_complete = lines.iter().all(|line| line.is_complete());
    let with_doubt = |counted: u64| match counted {
        _ if is_complete => counted.to_string(),
        0 => "?".to_owned(),
        _ => format!("{counted} + ?"),
    };
    [with_doubt(sum.allocs), with_doubt(sum.bytes), sum.copied.to_string()]
}

/// One note for each reason why something is not counted, with the places that it applies to.
fn uncounted_notes(cost: &Cost, language: Language) -> Vec<String> {
    let mut places_by_reason = IndexMap::<_, IndexSet<_>>::new();
    for line in &cost.lines {
        for why in &line.uncounted {
            places_by_reason.entry(*why).or_default().insert(Place::of(line));
        }
    }
    let note = |(why, places): (Uncounted, IndexSet<Place<'_>>)| {
        let places = Vec::from_iter(places.iter().map(|place| place.name(language)));
        let places = places.join(&say!(language, punctuation.between_items));
        say!(language, cost.not_counted, places, what = what_is_uncounted(why, language))
    };
    places_by_reason.into_iter().map(note).collect()
}

fn what_is_uncounted(why: Uncounted, language: Language) -> String {
    match why {
        Uncounted::Library(path) => say!(language, uncounted.library, function = Code(path)),
        Uncounted::OldRelease => say!(language, uncounted.old_release),
        Uncounted::UnknownPlace => say!(language, uncounted.unknown_place),
        Uncounted::MapHash => say!(language, uncounted.map_hash),
        Uncounted::MapOrder => say!(language, uncounted.map_order),
        Uncounted::Panic => say!(language, uncounted.panic),
        Uncounted::ColdPool => say!(language, uncounted.cold_pool),
    }
}

/// For each slice that grows by appends, a note on what it would cost to make it with its greatest length as capacity.
fn comparisons_with_one_make(run: &Run, language: Language) -> Vec<String> {
    let note = |slice: &SliceHistory| {
        let (name, len) = (slice.name.as_deref()?, slice.greatest_len);
        let array = ArrayKind::new(Maker::Make, Residence::Heap, run.target, slice.element.growth, len);
        // What a tiny array takes from the heap depends on the allocations before it.
        (!array.is_tiny).then(|| say!(language, cost.one_make, name = Code(name), len, bytes = array.bytes))
    };
    run.slices_that(grows_by_appends).filter(|_| run.all_arrays_known).filter_map(note).collect()
}

/// Whether this is one slice that has outgrown an array by the author's appends, so that a single `make` could take the
/// place of all its arrays. That is not so for any of these:
///
/// ```go
/// rows[i] = append(rows[i], x) // the name stands for many slices
/// s = append([]int{x}, s...)   // each prepend starts a new slice
/// q = append(q[1:], x)         // a queue loses capacity, and would outgrow even its greatest length
/// b := append(a, x)            // the first array is that of another slice
/// ```
fn grows_by_appends(slice: &SliceHistory) -> bool {
    let count = |makers: &[Maker]| -> u64 {
        slice.arrays.iter().filter(|arrays| makers.contains(&arrays.kind.maker)).map(|arrays| arrays.count).sum()
    };
    let Some(first) = slice.growths.first() else { return false };
    let starts = count(&[Maker::Make, Maker::Composite, Maker::Conversion]);
    starts == u64::from(first.old.cap > 0)
        && starts + count(&[Maker::Append, Maker::Move]) > 1
        && count(&[Maker::Library]) == 0
        && slice.arrays.iter().any(|arrays| arrays.kind.residence == Residence::Heap)
        && slice.ends_with_append
        && !slice.was_cut
        && keyed_growths(slice).all(|(key, _)| key.restarts == 0)
}
