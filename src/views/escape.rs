//! The `escape` view: whether each array is on the stack or on the heap, and why.
//!
//! Each [`Placement`] becomes a title, such as "`make([]int, 3)` on line 1: heap", and a numbered list with a clause
//! for each of its reasons.

use indexmap::IndexMap;

use super::differences::mark_items;
use super::document::{Code, Figure, Item, Text};
use super::{Context, Language, say};
use crate::diagnostic::Result;
use crate::runtime::{BackingFeature, STACK_BUFFER_BYTES};
use crate::trace::{Maker, Placement, Quote, Reason, Residence, Run, SliceHistory, Why};

/// The size above which Go keeps the array of a `make` or a composite literal off the stack. Older releases also reject
/// an array of exactly this size, which needs a sentence of its own.
const IMPLICIT_STACK_LIMIT_BYTES: u64 = 64 << 10;

pub(super) fn figure(context: Context<'_>) -> Result<Figure> {
    let (language, groups) = (context.language, context.group_runs(|run| &run.placements));
    let shown = groups.iter().flat_map(|runs| &runs[0].placements);
    context.check_size(shown.map(|placement| 1 + placement.reasons.len()).sum())?;
    let items_of =
        |runs: &Vec<&Run>| Vec::from_iter(runs[0].placements.iter().map(|placement| item(placement, language)));
    let mut items = Vec::from_iter(groups.iter().map(items_of));
    mark_differences(&groups, &mut items);
    for own in items.iter_mut().filter(|own| own.is_empty()) {
        own.push(Item::Note(say!(language, escape.nothing).into()));
    }
    let mut items = context.under_headings(groups.into_iter().zip(items).collect());
    if context.runs.iter().flat_map(|run| &run.placements).any(has_earlier_reason) {
        items.push(Item::Note(say!(language, escape.ignores_order).into()));
    }
    Ok(Figure::new(items, context.block_caption()))
}

/// Compares the `items` that the `groups` have for each expression, of which there is one for each placement. Where the
/// model does not know a release's verdict, that release takes no part.
fn mark_differences(groups: &[Vec<&Run>], items: &mut [Vec<Item>]) {
    let mut by_site = IndexMap::<_, Vec<Option<&mut [Item]>>>::new();
    for (group, (runs, items)) in groups.iter().zip(items).enumerate() {
        for (placements, items) in same_sites(&runs[0].placements, items) {
            let of_groups = by_site
                .entry(placements[0].site.span)
                .or_insert_with(|| groups.iter().map(|_| Some(&mut [][..])).collect());
            let is_known = placements.iter().all(|placement| !placement.residences.contains(&Residence::Unknown));
            of_groups[group] = is_known.then_some(items);
        }
    }
    for of_groups in by_site.into_values() {
        mark_items(of_groups.into_iter().flatten().collect(), 0);
    }
}

/// Splits the `placements` and their `items` into those of each expression.
fn same_sites<'p, 'i>(
    placements: &'p [Placement],
    mut items: &'i mut [Item],
) -> impl Iterator<Item = (&'p [Placement], &'i mut [Item])> {
    placements
        .chunk_by(|a, b| a.site.span == b.site.span)
        .map(move |same| (same, items.split_off_mut(..same.len()).expect("each placement has an item")))
}

/// Whether the array is said to escape on a line above the one that makes it. That surprises readers, so it gets a
/// note.
///
/// ```go
/// fmt.Println(s)
/// s = append(s, 1)
/// ```
fn has_earlier_reason(placement: &Placement) -> bool {
    let Some(Reason { why, at: Some(line) }) = reasons_without_assignments(placement).next() else { return false };
    // These two reasons point at another append, and not at a place where the slice escapes.
    let is_about_buffer = matches!(why, Why::BufferTaken | Why::BufferTakenByCopy);
    placement.residences == [Residence::Heap] && !is_about_buffer && line.span.end <= placement.site.span.start
}

/// The quoted code, followed by its line number.
fn quoted(quote: &Quote, language: Language) -> String {
    say!(language, escape.quoted, code = Code(&quote.text), place = on_line(Some(quote), language))
}

/// Says where the arrays of the expression `site` are. If that differs between inlined calls, it also names the calls.
fn title(site: &str, placement: &Placement, language: Language) -> String {
    let verdict = verdict(placement, language);
    let calls = Vec::from_iter(placement.calls.iter().map(|call| quoted(call, language)));
    if calls.is_empty() {
        say!(language, escape.title, site, verdict)
    } else {
        let calls = calls.join(&say!(language, punctuation.between_items));
        say!(language, escape.inlined_title, site, calls, verdict)
    }
}

fn item(placement: &Placement, language: Language) -> Item {
    let title = title(&quoted(&placement.site, language), placement, language);
    let step = |reason: &Reason| {
        let mut text = reason_text(reason, language);
        // The reason's line is quoted, unless the expression in the title is on that line.
        if let Some(line) = reason.at.as_ref().filter(|line| !line.span.range().contains(&placement.site.span.start)) {
            text += &format!("{}{}", say!(language, punctuation.colon), Code(&line.text));
        }
        Text::with_code(&text)
    };
    Item::WorkedExample { title: Text::with_code(&title), steps: known_reasons(placement).iter().map(step).collect() }
}

/// The placement's reasons. None are given if the model does not know where the arrays are.
fn known_reasons(placement: &Placement) -> &[Reason] {
    if placement.residences.contains(&Residence::Unknown) { &[] } else { &placement.reasons }
}

/// The reasons that decide where the array goes. An assignment to a local variable only shows the path that the slice
/// takes.
fn reasons_without_assignments(placement: &Placement) -> impl Iterator<Item = &Reason> {
    known_reasons(placement).iter().filter(|reason| !matches!(reason.why, Why::Assigned(_)))
}

/// For the `explain` view, a sentence on whether the first append in the source that grows `slice` uses the stack, and
/// why. There is none for a release without stack buffers, where every append grows on the heap.
pub(super) fn in_one_sentence(run: &Run, slice: &SliceHistory, language: Language) -> Option<Text> {
    let appends = slice.arrays.iter().filter(|arrays| arrays.kind.maker == Maker::Append);
    let first = appends.map(|arrays| arrays.span).min_by_key(|span| span.start)?;
    let sentence = |placement: &Placement| {
        let reasons = reasons_without_assignments(placement);
        let reasons = Vec::from_iter(reasons.map(|reason| reason_text(reason, language)));
        let reasons = reasons.join(&say!(language, punctuation.semicolon));
        let title = title(&Code(&placement.site.text).to_string(), placement, language);
        say!(language, escape.sentence, title, reasons)
    };
    let of_first_append = run.placements.iter().filter(|placement| {
        placement.site.span == first
            && placement.elements.contains(&slice.element.name)
            && run.target.has(BackingFeature::LocalBuffers)
            && reasons_without_assignments(placement).next().is_some()
    });
    let sentences: Vec<_> = of_first_append.map(sentence).collect();
    (!sentences.is_empty()).then(|| Text::with_code(&sentences.join(" ")))
}

/// Where the placement's arrays are, in a few words such as "stack, then heap".
fn verdict(placement: &Placement, language: Language) -> String {
    let has = |residence| placement.residences.contains(&residence);
    match (has(Residence::Stack), has(Residence::Heap)) {
        _ if has(Residence::Unknown) => say!(language, escape.unknown),
        (true, false) if placement.moves => say!(language, escape.moved),
        (true, true) if placement.maker == Maker::Append && placement.residences[0] == Residence::Stack => {
            say!(language, escape.stack_then_heap)
        }
        (true, true) if placement.maker == Maker::Append => say!(language, escape.heap_then_stack),
        (true, true) => say!(language, escape.stack_or_heap),
        (true, false) => say!(language, escape.stack),
        (false, true) => say!(language, escape.heap),
        (false, false) if has(Residence::Static) => say!(language, escape.static_data),
        (false, false) if has(Residence::Borrowed) => say!(language, escape.no_copy),
        (false, false) => say!(language, escape.no_array),
    }
}

/// The words " on line 3", or nothing if there is no line that the reader can see.
fn on_line(quote: Option<&Quote>, language: Language) -> String {
    quote.and_then(|quote| quote.line).map(|line| say!(language, escape.on_line, line)).unwrap_or_default()
}

fn reason_text(reason: &Reason, language: Language) -> String {
    let place = on_line(reason.at.as_ref(), language);
    let (since, buffer) = (BackingFeature::LocalBuffers.since(), STACK_BUFFER_BYTES);
    // The trace names every function literal `func`.
    let named =
        |function: &str| if function == "func" { say!(language, why.a_literal) } else { Code(function).to_string() };
    match &reason.why {
        Why::Assigned(name) => say!(language, why.assigned, name = Code(name), place),
        Why::Passed(function) => say!(language, why.passed, function = named(function), place),
        Why::PassedThrough(function) => say!(language, why.passed_through, function = named(function), place),
        Why::Captured => say!(language, why.captured, place),
        Why::Returned(function) => say!(language, why.returned, function = named(function), place),
        Why::PassedToLibrary(function) => say!(language, why.passed_to_library, function = named(function), place),
        Why::PassedToUnknown => say!(language, why.passed_to_unknown, place),
        Why::Global(name) => say!(language, why.global, name = Code(name), place),
        Why::Stored => say!(language, why.stored, place),
        Why::InMap => say!(language, why.in_map, place),
        Why::Appended => say!(language, why.appended, place),
        Why::Sent => say!(language, why.sent, place),
        Why::Panicked => say!(language, why.panicked, place),
        Why::DeferredInLoop => say!(language, why.deferred_in_loop, place),
        Why::OutlivesIteration => say!(language, why.outlives_turn),
        Why::OutlivesFuncLiteral => say!(language, why.outlives_literal),
        Why::InLargeValue => say!(language, why.in_large_value, place),
        Why::Initializer => say!(language, why.initializer),
        Why::OverBudget { function, cost, budget } => {
            say!(language, why.over_budget, function = named(function), cost, budget)
        }
        Why::Noinline(function) => {
            say!(language, why.noinline, function = named(function), directive = Code("//go:noinline"))
        }
        Why::NotInlinable(function) => say!(language, why.not_inlinable, function = named(function)),
        Why::NotInlinedHere(function) => say!(language, why.not_inlined_here, function = named(function)),
        Why::TooLarge { bytes: IMPLICIT_STACK_LIMIT_BYTES } => say!(language, why.at_the_limit),
        Why::TooLarge { bytes } => say!(language, why.too_large, bytes = language.bytes(*bytes)),
        Why::VariableSize => say!(language, why.variable_size, since = BackingFeature::MakeBuffers.since()),
        Why::SmallVariableSize { capacity: most } => {
            say!(language, why.small_variable_size, buffer, most = language.elements(*most))
        }
        Why::StaysLocal => say!(language, why.stays_local),
        Why::MovedToHeap => say!(language, why.handed_on),
        Why::Inlined => say!(language, why.inlined, place),
        Why::StaticData => say!(language, why.linker),
        Why::Borrowed => say!(language, why.borrowed),
        Why::ConversionBuffer => say!(language, why.conversion_buffer),
        Why::Concatenation => say!(language, why.concatenation),
        Why::Buffer { capacity } => say!(language, why.buffer, buffer, room = language.elements(*capacity)),
        Why::BufferUntilMove { capacity } => {
            say!(language, why.leaves, place, buffer, room = language.elements(*capacity))
        }
        Why::NoBuffersYet => say!(language, why.no_buffers_yet, since),
        Why::BuffersOff => say!(language, why.buffers_off, setting = Code("storage=heap")),
        Why::Spread => say!(language, why.spread, dots = Code("...")),
        Why::LargeElement => say!(language, why.large_element, buffer),
        Why::InMemory => say!(language, why.in_memory),
        Why::BufferTaken => say!(language, why.buffer_taken, place),
        Why::BufferTakenByCopy => say!(language, why.buffer_taken_by_copy),
        Why::NotEmpty => say!(language, why.not_empty),
        Why::OutgrowsBuffer { capacity } => {
            say!(language, why.outgrows_buffer, buffer, room = language.elements(*capacity))
        }
        Why::BufferUsed => say!(language, why.buffer_used),
        Why::TooLargeForBuffer { capacity: most } => {
            say!(language, why.too_large_for_buffer, buffer, most = language.elements(*most))
        }
        Why::TextTooLong => say!(language, why.text_too_long),
    }
}
