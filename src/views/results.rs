//! The `output` and `values` views, which show what a block printed and what it left in its variables. This module also
//! writes values in prose, and the remarks on a whole block, such as that it panics.

use std::hash::Hash;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::document::{Code, Figure, Item, Text};
use super::{Context, Language, panics, say};
use crate::runtime::Release;
use crate::trace::{CapacityMismatch, Run, Value};

/// The `values` view aligns its remarks in one column. A `name = value` that is wider than this many characters does
/// not push that column further right.
const WIDEST_ALIGNED: usize = 40;

/// Groups the runs for which `shown` is equal, and gives the `items` of each group.
fn grouped<'a, K: Hash + Eq>(
    context: Context<'a>,
    shown: impl Fn(&'a Run) -> K,
    items: impl Fn(&Run) -> Vec<Item>,
) -> Vec<(Vec<&'a Run>, Vec<Item>)> {
    context
        .group_runs(shown)
        .into_iter()
        .map(|runs| (items(runs[0]), runs))
        .map(|(items, runs)| (runs, items))
        .collect()
}

/// The `items` of each group of runs for which `shown` is equal, with their differences marked.
fn compared<'a, K: Hash + Eq>(
    context: Context<'a>,
    shown: impl Fn(&'a Run) -> K,
    items: impl Fn(&Run) -> Vec<Item>,
) -> Vec<Item> {
    context.compared(grouped(context, shown, items), 0)
}

/// The `output` view.
pub(super) fn output(context: Context<'_>) -> Figure {
    let language = context.language;
    let items = compared(
        context,
        |run| (&run.output, run.deferred_output, &run.earlier_deferred_output, &run.panic, &run.rejection),
        |run| output_of(run, language),
    );
    Figure::new(items, context.block_caption().and(caveats(context.runs, language)))
}

/// What one run prints. What deferred calls print after later blocks have run is set apart, under a note.
pub(super) fn output_of(run: &Run, language: Language) -> Vec<Item> {
    if run.rejection.is_some() {
        return rejection(run, language);
    }
    let panic = panics::panic_line(run);
    let (direct, deferred) = run.output.split_at(run.deferred_output.unwrap_or(run.output.len()));
    let parts = [
        (None, direct),
        (Some(say!(language, block.deferred)), deferred),
        (Some(say!(language, block.deferred_earlier)), &run.earlier_deferred_output),
    ];
    let mut items = Vec::new();
    for (note, text) in parts.into_iter().filter(|(_, text)| !text.is_empty()) {
        items.extend(note.map(|note| Item::Note(note.into())));
        items.push(Item::Output(text.to_owned()));
    }
    match items.last_mut() {
        Some(Item::Output(text)) => text.push_str(&panic),
        _ if panic.is_empty() => items.push(Item::Note(say!(language, block.prints_nothing).into())),
        _ => items.push(Item::Output(panic)),
    }
    items.extend(panics::explanation(run, language).map(Item::Note));
    items
}

/// The warnings that a caption needs if a reader's own run would print something different, such as other addresses.
pub(super) fn caveats<'r>(runs: impl IntoIterator<Item = &'r Run> + Clone, language: Language) -> String {
    let any = |test: fn(&Run) -> bool| runs.clone().into_iter().any(test);
    let caveats = [
        (any(|run| !run.addresses.is_empty()), say!(language, caption.made_up_addresses)),
        (any(|run| run.has_stack_address), say!(language, caption.stack_addresses)),
        (any(Run::has_test_results), say!(language, caption.test_results)),
        (any(|run| run.is_unordered), say!(language, caption.any_order)),
    ];
    caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
}

/// The compiler's error message, if the run's release rejects the code. It is in English as Go's is, with a translation
/// under it in a book of another language.
fn rejection(run: &Run, language: Language) -> Vec<Item> {
    let Some((line, original)) = &run.rejection else { return Vec::new() };
    let (message, translation) = (original.english(), original.say(language));
    let mut items = vec![Item::Output(match line {
        Some(line) => say!(language, block.rejected, line, message),
        None => say!(language, block.rejected_hidden, message),
    })];
    items.extend((translation != message).then(|| Item::Note(translation.into())));
    items
}

/// Remarks on the runs that panic or do not compile, for a block whose views do not show that themselves.
pub(super) fn failures(context: Context<'_>) -> Vec<Item> {
    let language = context.language;
    let items = |run: &Run| {
        let panic = run.panic.as_ref().map(|panic| say!(language, block.panics, message = Code(panic)));
        let notes = panic.map(|note| Text::with_code(&note)).into_iter().chain(panics::explanation(run, language));
        rejection(run, language).into_iter().chain(notes.map(Item::Note)).collect()
    };
    compared(context, |run| (&run.panic, &run.rejection), items)
}

/// Remarks on the runs that do not compile, for a block whose views show only those that do.
pub(super) fn rejections(context: Context<'_>) -> Vec<Item> {
    compared(context, |run| &run.rejection, |run| rejection(run, context.language))
}

/// A note for each run that has a [`CapacityMismatch`], which explains why a side branch starts from a different
/// capacity than the earlier blocks have shown.
pub(super) fn capacity_mismatches(context: Context<'_>) -> Vec<Item> {
    let note = |CapacityMismatch { slice, cap_in_branch, cap_in_chain }: &CapacityMismatch| {
        let note = say!(context.language, block.departs, name = Code(slice), own = cap_in_branch, other = cap_in_chain);
        Item::Note(Text::with_code(&note))
    };
    context.under_headings(grouped(
        context,
        |run| &run.capacity_mismatch,
        |run| run.capacity_mismatch.iter().map(note).collect(),
    ))
}

/// The note for a slice whose capacity depends on whether its function reads it.
pub(super) fn cap_if_read(name: &str, cap: u64, language: Language) -> Text {
    let print = format!("println(cap({name}))");
    Text::with_code(&say!(language, notes.cap_if_read, print = Code(&print), cap, name = Code(name)))
}

/// The `values` view.
pub(super) fn values(context: Context<'_>) -> Figure {
    let language = context.language;
    // All groups align their remarks alike, so that the spaces before them are no difference.
    let remarked =
        context.runs.iter().flat_map(|run| run.values.iter().flatten()).filter(|value| value.header.is_some());
    let width =
        remarked.map(|value| equation(value).width()).filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let items = |run: &Run| match run.values.as_deref() {
        None => vec![Item::Note(say!(language, values.cut_short).into())],
        Some([]) => vec![Item::Note(say!(language, values.none).into())],
        Some(values) => {
            let notes = values.iter().filter_map(|value| Some(cap_if_read(&value.name, value.cap_if_read?, language)));
            [Item::Output(lines(values, width, language))].into_iter().chain(notes.map(Item::Note)).collect()
        }
    };
    Figure::new(compared(context, |run| &run.values, items), context.block_caption())
}

/// Whether the run neither prints nor panics.
pub(super) fn is_silent(run: &Run) -> bool {
    run.output.is_empty() && run.earlier_deferred_output.is_empty() && run.panic.is_none()
}

/// The default view of a Go block. It is the output if the block prints or panics, and otherwise the values. A block
/// that only declares functions and types has neither, and gets no figure.
pub(super) fn outcome(context: Context<'_>) -> Option<Figure> {
    if !context.runs.iter().all(|run| is_silent(run) && run.values.is_some()) {
        return Some(output(context));
    }
    let has_values = context.runs.iter().flat_map(|run| &run.values).any(|values| !values.is_empty());
    has_values.then(|| values(context))
}

/// The text of a value in prose. It can differ between runs only when a reader compares releases in the playground, and
/// each text is then followed by its releases.
pub(crate) fn in_prose(runs: &[Run], language: Language) -> String {
    let text = |run: &Run| {
        let text = run.output.trim_end_matches('\n');
        match &run.output_if_printed {
            Some(other) => say!(language, values.if_printed, text, other = other.trim_end_matches('\n')),
            None => text.to_owned(),
        }
    };
    let mut by_value = IndexMap::<_, Vec<_>>::new();
    for run in runs {
        by_value.entry(text(run)).or_default().push(run.target.release());
    }
    if by_value.len() == 1 {
        return by_value.into_keys().collect();
    }
    let with_releases = |(text, releases): (String, _)| {
        say!(language, punctuation.aside, text, aside = format!("Go {}", Release::list(releases)))
    };
    Vec::from_iter(by_value.into_iter().map(with_releases)).join(" / ")
}

fn equation(value: &Value) -> String {
    format!("{} = {}", value.name, value.text)
}

/// One line for each variable, such as `s = [1 2]  len 2, cap 4`. An equation is padded to `width` before its remarks.
fn lines(values: &[Value], width: usize, language: Language) -> String {
    let line = |value: &Value| {
        let equation = equation(value);
        let header = value.header.map(|header| say!(language, values.header, len = header.len, cap = header.cap));
        let aside = value
            .spelling
            .as_ref()
            .map(|text| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
            .or(value.is_nil.then(|| "nil".to_owned()));
        let elements = value.changed_elements.iter().map(|(index, text)| format!("{}[{index}] = {text}", value.name));
        let remarks: Vec<_> = header.into_iter().chain(aside).chain(elements).collect();
        if remarks.is_empty() {
            return format!("{equation}\n");
        }
        format!("{equation}{}  {}\n", " ".repeat(width.saturating_sub(equation.width())), remarks.join(", "))
    };
    values.iter().map(line).collect()
}
