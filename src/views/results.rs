//! `output` and `values`: what a block printed, and what it left in its variables.

use std::hash::Hash;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::document::{Code, Figure, Item, Text};
use super::{Context, Language, say};
use crate::runtime::{Release, Target};
use crate::trace::{CapacityMismatch, Run, Value};

/// A longer line does not push the others' remarks further right.
const WIDEST_ALIGNED: usize = 40;

/// The items for each group of runs that `shown` finds alike. A group without any is left out.
fn compared<'a, K: Hash + Eq>(
    context: Context<'a>,
    shown: impl Fn(&'a Run) -> K,
    items: impl Fn(&Run) -> Vec<Item>,
) -> Vec<Item> {
    let groups = context.merged_runs(shown);
    let mut all = Vec::new();
    for runs in &groups {
        let own = items(runs[0]);
        if groups.len() > 1 && !own.is_empty() {
            all.push(Item::Heading(context.label(runs)));
        }
        all.extend(own);
    }
    all
}

pub(super) fn output(context: Context<'_>) -> Figure {
    let language = context.language;
    let items = |run: &Run| {
        if let Some(rejection) = rejection(run, language) {
            return vec![rejection];
        }
        let panic = run.panic.as_ref().map(|panic| format!("panic: {panic}\n")).unwrap_or_default();
        let (own, deferred) = run.output.split_at(run.deferred_output.unwrap_or(run.output.len()));
        let parts = [
            (None, own),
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
        items
    };
    let items = compared(
        context,
        |run| (&run.output, run.deferred_output, &run.earlier_deferred_output, &run.panic, &run.rejection),
        items,
    );
    Figure::new(items, context.caption_of_all().and(caveats(context.runs, language)))
}

/// What a caption says of printed text that a reader's own run will not repeat exactly.
pub(super) fn caveats<'r>(runs: impl IntoIterator<Item = &'r Run> + Clone, language: Language) -> String {
    let any = |test: fn(&Run) -> bool| runs.clone().into_iter().any(test);
    let caveats = [
        (any(|run| !run.addresses.is_empty()), say!(language, caption.made_up_addresses)),
        (any(|run| run.has_stack_address), say!(language, caption.stack_addresses)),
        (any(|run| run.is_unordered), say!(language, caption.any_order)),
    ];
    caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
}

fn rejection(run: &Run, language: Language) -> Option<Item> {
    let (line, message) = run.rejection.as_ref()?;
    Some(Item::Output(match line {
        Some(line) => say!(language, block.rejected, line, message),
        None => say!(language, block.rejected_hidden, message),
    }))
}

/// For a block that does not show its output: the runs that panic, or whose code does not compile.
pub(super) fn failures(context: Context<'_>) -> Vec<Item> {
    let language = context.language;
    let items = |run: &Run| {
        let panic = run.panic.as_ref().map(|panic| say!(language, block.panics, message = Code(panic)));
        rejection(run, language).into_iter().chain(panic.map(|note| Item::Note(Text::with_code(&note)))).collect()
    };
    compared(context, |run| (&run.panic, &run.rejection), items)
}

/// Why a side branch starts from another capacity than the blocks that it goes on from have shown.
pub(super) fn capacity_mismatches(context: Context<'_>) -> Vec<Item> {
    let note = |CapacityMismatch { slice, cap_in_branch, cap_in_chain }: &CapacityMismatch| {
        let note = say!(context.language, block.departs, name = Code(slice), own = cap_in_branch, other = cap_in_chain);
        Item::Note(Text::with_code(&note))
    };
    compared(context, |run| &run.capacity_mismatch, |run| run.capacity_mismatch.iter().map(note).collect())
}

/// The note for a slice whose capacity depends on whether its function reads it.
pub(super) fn cap_if_read(name: &str, cap: u64, language: Language) -> Text {
    let print = format!("println(cap({name}))");
    Text::with_code(&say!(language, notes.cap_if_read, print = Code(&print), cap, name = Code(name)))
}

pub(super) fn values(context: Context<'_>) -> Figure {
    let language = context.language;
    let items = |run: &Run| match run.values.as_deref() {
        None => vec![Item::Note(say!(language, values.cut_short).into())],
        Some([]) => vec![Item::Note(say!(language, values.none).into())],
        Some(values) => {
            let notes = values.iter().filter_map(|value| Some(cap_if_read(&value.name, value.cap_if_read?, language)));
            [Item::Output(lines(values, language))].into_iter().chain(notes.map(Item::Note)).collect()
        }
    };
    Figure::new(compared(context, |run| &run.values, items), context.caption_of_all())
}

/// Nothing, for a block that only declares.
pub(super) fn outcome(context: Context<'_>) -> Option<Figure> {
    let is_silent = |run: &Run| run.output.is_empty() && run.earlier_deferred_output.is_empty() && run.panic.is_none();
    let silent = |run: &Run| run.values.as_ref().filter(|_| is_silent(run)).map(Vec::len);
    match context.runs.iter().map(silent).sum::<Option<usize>>() {
        None => Some(output(context)),
        Some(0) => None,
        Some(_) => Some(values(context)),
    }
}

/// Why some of the releases that a reader compares give no result.
pub(super) fn refusals(refusals: &[(Target, String)], language: Language) -> Option<Figure> {
    let mut by_reason = IndexMap::<_, Vec<_>>::new();
    for (target, reason) in refusals {
        let reason = reason.replace(&format!("Go {}", target.release()), &say!(language, playground.this_release));
        by_reason.entry(reason).or_default().push(target.release());
    }
    let note = |(reason, releases)| {
        Item::Note(say!(language, playground.refused, list = Release::list(releases), reason).into())
    };
    (!refusals.is_empty()).then(|| Figure::new(by_reason.into_iter().map(note).collect(), Text::default()))
}

/// A value in prose. Only a reader's can differ between its runs.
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
    let is_alike = by_value.len() == 1;
    let told = |(text, releases): (String, _)| {
        if is_alike {
            text
        } else {
            say!(language, punctuation.aside, text, aside = format!("Go {}", Release::list(releases)))
        }
    };
    Vec::from_iter(by_value.into_iter().map(told)).join(" / ")
}

fn lines(values: &[Value], language: Language) -> String {
    let equations: Vec<_> = values.iter().map(|value| format!("{} = {}", value.name, value.text)).collect();
    let remarked = equations.iter().zip(values).filter(|(_, value)| value.header.is_some());
    let width =
        remarked.map(|(equation, _)| equation.width()).filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let line = |(equation, value): (&String, &Value)| {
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
    equations.iter().zip(values).map(line).collect()
}
