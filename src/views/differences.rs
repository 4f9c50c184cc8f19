//! Marks what differs between the groups of a comparison.
//!
//! A mark means one thing in every view: this part is not the same in all the groups. Only groups that differ in their
//! release or architecture are compared. A table of `[]int` beside one of `[]byte` would be nothing but marks.

use std::hash::Hash;

use similar::DiffOp;
use similar::algorithms::{Capture, myers};

use super::document::{Inline, Item, Table, Text};
use super::drawing::Drawing;
use super::{Context, say};
use crate::trace::Run;

/// Lists that are longer than this are matched position by position, since looking for the best match could take long.
const LONGEST_SEARCHED: usize = 2_000;

impl<'a> Context<'a> {
    /// The items of each group of runs, under a heading if there are several groups, and with their differences marked.
    /// The rows of tables are matched by their cell in `key_column`.
    pub(super) fn compared(self, mut groups: Vec<(Vec<&'a Run>, Vec<Item>)>, key_column: usize) -> Vec<Item> {
        let runs = Vec::from_iter(groups.iter().map(|(runs, _)| runs[0]));
        for set in self.comparable(&runs) {
            let of_set = groups.iter_mut().enumerate().filter(|(at, _)| set.contains(at));
            mark_items(of_set.map(|(_, (_, items))| &mut items[..]).collect(), key_column);
        }
        self.under_headings(groups)
    }

    /// The items of each group of runs. If there are several groups, each that has any items gets a heading.
    pub(super) fn under_headings(self, groups: Vec<(Vec<&Run>, Vec<Item>)>) -> Vec<Item> {
        let is_comparison = groups.len() > 1;
        let mut all = Vec::new();
        for (runs, items) in groups {
            if is_comparison && !items.is_empty() {
                all.push(Item::Heading(self.label(&runs)));
            }
            all.extend(items);
        }
        all
    }

    /// Marks the cells that differ in a table whose groups stand side by side. It has `leading` columns, and then `width`
    /// columns for each of the `runs`. A cell for which `is_known` is false says nothing about Go, so it is not compared.
    pub(super) fn mark_columns(
        self,
        table: &mut Table,
        runs: &[&'a Run],
        [leading, width]: [usize; 2],
        is_known: fn(&str) -> bool,
    ) {
        for set in self.comparable(runs) {
            for row in &mut table.rows {
                for column in leading..leading + width {
                    let mut cells = Vec::from_iter(set.iter().map(|group| column + group * width));
                    cells.retain(|at| is_known(&row.cells[*at].text.plain()));
                    if cells.iter().any(|at| row.cells[*at].text != row.cells[cells[0]].text) {
                        cells.into_iter().for_each(|at| row.cells[at].text.mark());
                    }
                }
            }
        }
    }

    /// The note that says what a mark means. Markdown has no marks, so it does not get the note.
    pub(super) fn legend_of_marks(self) -> Item {
        let note = Item::Note(
            Text::from(say!(self.language, comparison.mark)).marked().and(say!(self.language, comparison.legend)),
        );
        Item::Either { pictured: vec![note], plain: Vec::new() }
    }
}

/// Matches the parts of several lists with each other. Each match has one index for each list. A part that is in no match
/// is missing from at least one list.
///
/// Equal parts are matched first. If all lists then have equally many parts between two matches, those are matched in
/// order, although they differ.
pub(super) fn counterparts<K: Hash + Ord>(lists: &[Vec<K>]) -> Vec<Vec<usize>> {
    let lengths = Vec::from_iter(lists.iter().map(Vec::len));
    let in_order = |start: &[usize], count: usize| {
        Vec::from_iter((0..count).map(|step| Vec::from_iter(start.iter().map(|at| at + step))))
    };
    let mut next = vec![0; lists.len()];
    if lengths.iter().all(|length| *length == lengths[0]) || lengths.iter().any(|length| *length > LONGEST_SEARCHED) {
        return in_order(&next, lengths.iter().copied().min().unwrap_or(0));
    }
    let mut equal = Vec::from_iter((0..lengths[0]).map(|at| vec![at]));
    for other in &lists[1..] {
        // Naming the algorithm's own module keeps the crate's other algorithms out of the browser's engine.
        let mut operations = Capture::new();
        let Ok(()) = myers::diff(&mut operations, &lists[0], 0..lengths[0], other, 0..other.len());
        for operation in operations.into_ops() {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                (0..len).for_each(|step| equal[old_index + step].push(new_index + step));
            }
        }
    }
    equal.retain(|indexes| indexes.len() == lists.len());
    let mut matches = Vec::new();
    // The ends of the lists count as one more match here, so that the last parts are looked at too.
    for indexes in equal.into_iter().chain([lengths]) {
        let between = indexes[0] - next[0];
        if indexes.iter().zip(&next).all(|(at, next)| at - next == between) {
            matches.extend(in_order(&next, between));
        }
        next = indexes.iter().map(|at| at + 1).collect();
        matches.push(indexes);
    }
    matches.pop();
    matches
}

/// Calls `compare` with each set of [`counterparts`] in `lists`, and `alone` with each part that has none.
fn each_match<T, K: Hash + Ord>(
    mut lists: Vec<&mut [T]>,
    key: impl Fn(&T) -> K,
    compare: impl Fn(Vec<&mut T>),
    alone: impl Fn(&mut T),
) {
    let keys = Vec::from_iter(lists.iter().map(|list| Vec::from_iter(list.iter().map(&key))));
    let matches = counterparts(&keys);
    for indexes in &matches {
        compare(lists.iter_mut().zip(indexes).map(|(list, at)| &mut list[*at]).collect());
    }
    for (number, list) in lists.into_iter().enumerate() {
        let is_alone = |at: usize| matches.binary_search_by_key(&at, |indexes| indexes[number]).is_err();
        list.iter_mut().enumerate().filter(|(at, _)| is_alone(*at)).for_each(|(_, part)| alone(part));
    }
}

/// Marks the differences between the items of several groups.
pub(super) fn mark_items(groups: Vec<&mut [Item]>, key_column: usize) {
    let key = |item: &Item| match item {
        Item::Note(text) | Item::WorkedExample { title: text, .. } => text.plain(),
        _ => String::new(),
    };
    // Worked examples come first. They are matched by themselves, so that a note in one group does not keep them apart.
    let (mut examples, mut others) = (Vec::new(), Vec::new());
    for items in groups {
        let count = items.iter().take_while(|item| matches!(item, Item::WorkedExample { .. })).count();
        let (first, rest) = items.split_at_mut(count);
        examples.push(first);
        others.push(rest);
    }
    for lists in [examples, others] {
        each_match(lists, key, |items| mark_counterparts(items, key_column), mark_whole);
    }
}

fn mark_counterparts(items: Vec<&mut Item>, key_column: usize) {
    if items.iter().any(|item| std::mem::discriminant(&**item) != std::mem::discriminant(&*items[0])) {
        return items.into_iter().for_each(mark_whole);
    }
    let (mut texts, mut lists, mut tables, mut outputs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut drawings = Vec::new();
    for item in items {
        match item {
            Item::Drawings(own) => drawings.extend(own.first_mut()),
            Item::Note(text) => texts.push(text),
            Item::WorkedExample { title, steps } => {
                texts.push(title);
                lists.push(&mut steps[..]);
            }
            Item::Table(table) => tables.push(table),
            Item::Output(_) => outputs.push(item),
            _ => {}
        }
    }
    mark_drawings(drawings);
    mark_words(texts);
    mark_lines(lists);
    mark_rows(tables, key_column);
    let mut lines = Vec::from_iter(outputs.iter().map(|output| lines_of(output)));
    mark_lines(lines.iter_mut().map(|lines| &mut lines[..]).collect());
    for (output, lines) in outputs.into_iter().zip(lines) {
        *output = Item::MarkedOutput(Text::joined(lines, "\n"));
    }
}

/// Marks each [fact](super::drawing::Fact) that is not the same in all the `drawings`. Returns whether there is any.
pub(super) fn mark_drawings(mut drawings: Vec<&mut Drawing>) -> bool {
    let mut has_marked = false;
    for at in 0..drawings.len() {
        let mut areas = Vec::new();
        for (name, fact) in &drawings[at].facts {
            let in_all = Option::<Vec<_>>::from_iter(drawings.iter().map(|other| other.facts.get(name)));
            if in_all.map_or(!fact.is_optional, |all| all.iter().any(|other| other.text != fact.text)) {
                areas.push(fact.area);
            }
        }
        has_marked |= !areas.is_empty();
        areas.into_iter().for_each(|area| drawings[at].mark_difference(area));
    }
    has_marked
}

/// Marks an item that some group lacks.
fn mark_whole(item: &mut Item) {
    match item {
        Item::Note(text) | Item::WorkedExample { title: text, .. } => text.mark(),
        Item::Table(table) => table.rows.iter_mut().flat_map(|row| &mut row.cells).for_each(|cell| cell.text.mark()),
        Item::Output(_) => *item = Item::MarkedOutput(Text::joined(lines_of(item).into_iter().map(Text::marked), "\n")),
        _ => {}
    }
}

fn lines_of(output: &Item) -> Vec<Text> {
    let Item::Output(text) = output else { unreachable!("only an output has lines") };
    text.strip_suffix('\n').unwrap_or(text).split('\n').map(Text::from).collect()
}

fn mark_lines(lists: Vec<&mut [Text]>) {
    each_match(lists, Text::plain, mark_words, Text::mark);
}

/// Compares tables that have the same columns. A row that is bold in only some of them has its key marked.
fn mark_rows(tables: Vec<&mut Table>, key_column: usize) {
    each_match(
        tables.into_iter().map(|table| &mut table.rows[..]).collect(),
        |row| row.cells[key_column].text.plain(),
        |mut rows| {
            for column in 0..rows[0].cells.len() {
                let first = &rows[0].cells[column];
                let differs = rows.iter().map(|row| &row.cells[column]).any(|cell| {
                    cell.text != first.text || column == key_column && cell.is_highlighted != first.is_highlighted
                });
                rows.iter_mut().filter(|_| differs).for_each(|row| row.cells[column].text.mark());
            }
        },
        |row| row.cells.iter_mut().for_each(|cell| cell.text.mark()),
    );
}

/// Marks the words in which texts differ. If they have different numbers of words, the mark covers everything between
/// the start and the end that they all share.
pub(super) fn mark_words(texts: Vec<&mut Text>) {
    if texts.iter().all(|text| *text == texts[0]) {
        return;
    }
    let all = Vec::from_iter(texts.iter().map(|text| words(text)));
    let shortest = all.iter().map(Vec::len).min().unwrap_or(0);
    let agree_at = |at: usize| all.iter().all(|words| words[at] == all[0][at]);
    let agree_from_end =
        |back: usize| all.iter().all(|words| words.iter().nth_back(back) == all[0].iter().nth_back(back));
    let start = (0..shortest).take_while(|at| agree_at(*at)).count();
    let end = (0..shortest - start).take_while(|back| agree_from_end(*back)).count();
    let are_equally_long = all.iter().all(|words| words.len() == shortest);
    for (text, words) in texts.into_iter().zip(&all) {
        let differs = |at: usize| (start..words.len() - end).contains(&at) && !(are_equally_long && agree_at(at));
        *text = Text::default();
        for (at, word) in words.iter().enumerate() {
            let word = Text(vec![word.clone()]);
            text.push(if differs(at) { word.marked() } else { word });
        }
        // This text only lacks some words of another. It has no word of its own to mark, but it is not the same.
        if start + end == words.len() {
            text.mark();
        }
    }
}

/// Splits a text into words, numbers and single other characters. A piece of code stays whole.
fn words(text: &Text) -> Vec<Inline> {
    let mut words = Vec::new();
    for inline in &text.0 {
        let Inline::Plain(plain) = inline else {
            words.push(inline.clone());
            continue;
        };
        let characters = Vec::from_iter(plain.chars());
        let belong_together = |a: &char, b: &char| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
        words.extend(characters.chunk_by(belong_together).map(|word| Inline::Plain(word.iter().collect())));
    }
    words
}
