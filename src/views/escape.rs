//! `escape`: whether each array is on the stack or on the heap, and why.

use super::document::{Code, Figure, Item, Text};
use super::{Context, Language, say};
use crate::diagnostic::Result;
use crate::runtime::{BackingFeature, STACK_BUFFER_BYTES};
use crate::trace::{Maker, Placement, Quote, Reason, Residence, Run, SliceHistory, Why};

pub(super) fn figure(context: Context<'_>) -> Result<Figure> {
    let (language, groups) = (context.language, context.merged_runs(|run| &run.placements));
    context.check_size(
        groups.iter().flat_map(|runs| &runs[0].placements).map(|placement| 1 + placement.reasons.len()).sum(),
    )?;
    let mut items = Vec::new();
    for runs in &groups {
        items.extend((groups.len() > 1).then(|| Item::Heading(context.label(runs))));
        items.extend(runs[0].placements.is_empty().then(|| Item::Note(say!(language, escape.nothing).into())));
        items.extend(runs[0].placements.iter().map(|placement| item(placement, language)));
    }
    if context.runs.iter().flat_map(|run| &run.placements).any(has_earlier_reason) {
        items.push(Item::Note(say!(language, escape.ignores_order).into()));
    }
    Ok(Figure::new(items, context.caption_of_all()))
}

/// Whether the array is said to escape on a line above the one that makes it, as here:
///
/// ```go
/// fmt.Println(s)
/// s = append(s, 1)
/// ```
fn has_earlier_reason(placement: &Placement) -> bool {
    let first = reasons_without_assignments(placement).next();
    let line = first.filter(|_| placement.residences == [Residence::Heap]).and_then(|reason| reason.at.as_ref());
    let is_about_buffer = first.is_some_and(|reason| matches!(reason.why, Why::BufferTaken | Why::BufferTakenByCopy));
    !is_about_buffer && line.is_some_and(|line| line.span.end <= placement.site.span.start)
}

fn quoted(quote: &Quote, language: Language) -> String {
    say!(language, escape.quoted, code = Code(&quote.text), place = place(Some(quote), language))
}

/// Where the arrays of `site` are, and for which calls if that matters.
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
        let is_elsewhere = |line: &&Quote| !line.span.range().contains(&placement.site.span.start);
        let line = reason
            .at
            .as_ref()
            .filter(is_elsewhere)
            .map(|line| say!(language, punctuation.colon) + &Code(&line.text).to_string());
        Text::with_code(&(words(reason, language) + &line.unwrap_or_default()))
    };
    Item::Steps(Text::with_code(&title), known_reasons(placement).iter().map(step).collect())
}

fn known_reasons(placement: &Placement) -> &[Reason] {
    if placement.residences.contains(&Residence::Unknown) { &[] } else { &placement.reasons }
}

/// An assignment only shows the way that a slice takes. It does not decide where the array goes.
fn reasons_without_assignments(placement: &Placement) -> impl Iterator<Item = &Reason> {
    known_reasons(placement).iter().filter(|reason| !matches!(reason.why, Why::Assigned(_)))
}

/// Why the first append that grows `slice` does so where it does. A release without buffers leaves nothing to explain.
pub(super) fn in_one_sentence(run: &Run, slice: &SliceHistory, language: Language) -> Option<Text> {
    let appends = slice.arrays.iter().filter(|arrays| arrays.kind.maker == Maker::Append);
    let first = appends.map(|arrays| arrays.span).min_by_key(|span| span.start)?;
    let sentence = |placement: &Placement| {
        let reasons = reasons_without_assignments(placement);
        let reasons =
            Vec::from_iter(reasons.map(|reason| words(reason, language))).join(&say!(language, punctuation.semicolon));
        let title = title(&Code(&placement.site.text).to_string(), placement, language);
        say!(language, escape.sentence, title, reasons)
    };
    let own = run.placements.iter().filter(|placement| {
        placement.site.span == first
            && placement.elements.contains(&slice.element.name)
            && run.target.has(BackingFeature::LocalBuffers)
            && reasons_without_assignments(placement).next().is_some()
    });
    let sentences: Vec<_> = own.map(sentence).collect();
    (!sentences.is_empty()).then(|| Text::with_code(&sentences.join(" ")))
}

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

fn place(quote: Option<&Quote>, language: Language) -> String {
    quote.and_then(|quote| quote.line).map(|line| say!(language, escape.on_line, line)).unwrap_or_default()
}

fn words(reason: &Reason, language: Language) -> String {
    let place = place(reason.at.as_ref(), language);
    let (since, buffer) = (BackingFeature::LocalBuffers.since(), STACK_BUFFER_BYTES);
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
        Why::TooLarge { bytes: 0x1_0000 } => say!(language, why.at_the_limit),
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
        Why::Buffer { capacity: room } => say!(language, why.buffer, buffer, room = language.elements(*room)),
        Why::BufferUntilMove { capacity: room } => {
            say!(language, why.leaves, place, buffer, room = language.elements(*room))
        }
        Why::NoBuffersYet => say!(language, why.no_buffers_yet, since),
        Why::BuffersOff => say!(language, why.buffers_off, setting = Code("storage=heap")),
        Why::Spread => say!(language, why.spread, dots = Code("...")),
        Why::LargeElement => say!(language, why.large_element, buffer),
        Why::InMemory => say!(language, why.in_memory),
        Why::BufferTaken => say!(language, why.buffer_taken, place),
        Why::BufferTakenByCopy => say!(language, why.buffer_taken_by_copy),
        Why::NotEmpty => say!(language, why.not_empty),
        Why::OutgrowsBuffer { capacity: room } => {
            say!(language, why.outgrows_buffer, buffer, room = language.elements(*room))
        }
        Why::BufferUsed => say!(language, why.buffer_used),
        Why::TooLargeForBuffer { capacity: most } => {
            say!(language, why.too_large_for_buffer, buffer, most = language.elements(*most))
        }
        Why::TextTooLong => say!(language, why.text_too_long),
    }
}
