//! `output` and `values`: what a block printed, and what it left in its variables.

use std::hash::Hash;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::document::{Figure, Item, Text};
use super::{Context, Language, say};
use crate::runtime::{Release, Target};
use crate::trace::{Run, Value};

/// A longer line does not push the others' remarks further right.
const WIDEST_ALIGNED: usize = 40;

/// One item for each group of runs that `shown` finds alike.
fn compared<'a, K: Hash + Eq>(
    context: Context<'a>,
    shown: impl Fn(&'a Run) -> K,
    item: impl Fn(&Run) -> Item,
) -> Vec<Item> {
    let groups = context.merged_runs(shown);
    let labelled = |runs: &Vec<&Run>| {
        (groups.len() > 1).then(|| Item::Heading(context.label(runs))).into_iter().chain([item(runs[0])])
    };
    groups.iter().flat_map(labelled).collect()
}

pub(super) fn output(context: Context<'_>) -> Figure {
    let language = context.language;
    let items = compared(
        context,
        |run| (&run.output, &run.panic, &run.rejection),
        |run| match run {
            Run { rejection: Some((line, message)), .. } => Item::Output(say!(language, block.rejected, line, message)),
            Run { output, panic: Some(panic), .. } => Item::Output(format!("{output}panic: {panic}\n")),
            Run { output, .. } if output.is_empty() => Item::Note(say!(language, block.prints_nothing).into()),
            Run { output, .. } => Item::Output(output.clone()),
        },
    );
    let mut caption = context.caption_of_all();
    if context.runs.iter().any(|run| !run.addresses.is_empty()) {
        caption.push(say!(language, caption.made_up_addresses));
    }
    if context.runs.iter().any(|run| run.is_unordered) {
        caption.push(say!(language, caption.any_order));
    }
    Figure::new(items, caption)
}

pub(super) fn values(context: Context<'_>) -> Figure {
    let items = compared(
        context,
        |run| &run.values,
        |run| match run.values.as_deref() {
            None => Item::Note(say!(context.language, values.cut_short).into()),
            Some([]) => Item::Note(say!(context.language, values.none).into()),
            Some(values) => Item::Output(lines(values, context.language)),
        },
    );
    Figure::new(items, context.caption_of_all())
}

/// Nothing, for a block that only declares.
pub(super) fn outcome(context: Context<'_>) -> Option<Figure> {
    let silent = |run: &Run| run.values.as_ref().filter(|_| run.output.is_empty() && run.panic.is_none()).map(Vec::len);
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
    let mut by_value = IndexMap::<_, Vec<_>>::new();
    runs.iter()
        .for_each(|run| by_value.entry(run.output.trim_end_matches('\n')).or_default().push(run.target.release()));
    let is_alike = by_value.len() == 1;
    let told = |(text, releases): (&str, _)| {
        if is_alike {
            text.to_owned()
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
        let Some(header) = value.header else { return format!("{equation}\n") };
        let aside =
            value.spelling.as_ref().map(|text| format!("\"{text}\"")).or(value.is_nil.then(|| "nil".to_owned()));
        let remarks: Vec<_> =
            [say!(language, values.header, len = header.len, cap = header.cap)].into_iter().chain(aside).collect();
        format!("{equation}{}  {}\n", " ".repeat(width.saturating_sub(equation.width())), remarks.join(", "))
    };
    equations.iter().zip(values).map(line).collect()
}
