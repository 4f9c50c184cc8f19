//! The notes under a picture, which point out what the picture alone does not explain.

use indexmap::IndexSet;

use super::{phrases, references};
use crate::language::{Language, say};
use crate::trace::{Array, ArrayState, Event, Frame, Reference, Refers, Scope};
use crate::views::document::{Code, Text};
use crate::views::results;

/// The notes for `frame`. A note about a lasting state, such as retained memory, is left out if that state was the same
/// in the `previous` frame.
pub(super) fn of(frame: &Frame, previous: Option<&Frame>, language: Language) -> Vec<Text> {
    let mut messages: Vec<_> = frame.events.iter().map(|event| event_note(*event, language)).collect();
    for array in &frame.arrays {
        messages.extend(shared_write_note(frame, array, language));
        let old = previous.iter().flat_map(|frame| &frame.arrays).find(|old| old.number == array.number);
        if old.is_none_or(|old| old.retained != array.retained) {
            messages.extend(retention_notes(frame, array, language));
        }
    }
    let mut notes = Vec::from_iter(messages.iter().map(|message| Text::with_code(message)));
    for reference in &frame.variables {
        let Some(cap) = reference.cap_if_read else { continue };
        let old = previous.iter().flat_map(|frame| &frame.variables).find(|old| old.is_same_variable(reference));
        if old.is_none_or(|old| old.cap_if_read != Some(cap)) {
            notes.push(results::cap_if_read(&reference.name, cap, language));
        }
    }
    notes
}

fn event_note(event: Event, language: Language) -> String {
    match event {
        Event::ShortCopy(dst_len, src_len) => say!(
            language,
            memory.short_copy,
            copy = Code("copy"),
            count = language.elements(dst_len.min(src_len)),
            rule = Code(&format!("min(len(dst), len(src)) = min({dst_len}, {src_len})"))
        ),
        Event::Outgrown(len, cap) => say!(language, memory.outgrown, len, cap),
        Event::GrownInBuffer => say!(language, memory.grown_in_buffer),
        Event::LeftStack => say!(language, memory.left_stack),
        Event::LeftOut(count) => say!(language, memory.left_out, count),
        Event::CallsLeftOut(count) => say!(language, memory.calls_left_out, count),
    }
}

/// A Go expression that a note mentions, with the scope of the variable in it.
struct Name<'a> {
    expression: String,
    scope: &'a Scope,
    is_shadowed: bool,
}

impl<'a> Name<'a> {
    fn through(reference: &'a Reference, expression: String) -> Self {
        Self { expression, scope: &reference.scope, is_shadowed: reference.is_shadowed }
    }
}

/// The texts of `names`, without duplicates. If the names are not all in one scope, each is followed by its scope. A
/// shadowed name is always marked as such.
fn name_texts(names: &[Name<'_>], language: Language) -> Vec<String> {
    let scopes_differ = names.iter().any(|name| name.scope != names[0].scope);
    let text = |Name { expression, scope, is_shadowed }: &Name<'_>| {
        if scopes_differ || *is_shadowed {
            let aside = phrases::scope_text(scope, *is_shadowed, scopes_differ, language);
            say!(language, punctuation.aside, text = Code(expression), aside)
        } else {
            Code(expression).to_string()
        }
    };
    names.iter().map(text).collect::<IndexSet<_>>().into_iter().collect()
}

/// Every way to write the array's cell at `index` as an index expression, such as `a[2]` and `s[1]`.
fn names_of_cell<'a>(frame: &'a Frame, array: &'a Array, index: u64) -> Vec<Name<'a>> {
    let mut names = Vec::new();
    if let Some((name, scope)) = &array.variable {
        names.push(Name { expression: format!("{name}[{index}]"), scope, is_shadowed: false });
    }
    for reference in references(frame, Some(array)) {
        let Some((_, cells)) = reference.refers.cells() else { continue };
        if cells.contains(&index) && !matches!(reference.refers, Refers::Element(..)) {
            let (name, index) = (&reference.name, index - cells.start);
            let expression =
                if name.starts_with('*') { format!("({name})[{index}]") } else { format!("{name}[{index}]") };
            names.push(Name::through(reference, expression));
        }
    }
    names
}

/// A note on the array's first overwritten cell that has several names: "`s[1]` and `t[0]` are the same cell, which now
/// holds `9`."
fn shared_write_note(frame: &Frame, array: &Array, language: Language) -> Option<String> {
    if array.state == ArrayState::New {
        return None;
    }
    let written = array.cells.iter().filter(|cell| cell.is_written());
    let mut with_names = written.map(|cell| (cell, name_texts(&names_of_cell(frame, array, cell.index), language)));
    let (cell, names) = with_names.find(|(_, names)| names.len() > 1)?;
    // If the cell holds a slice that is drawn too, its text is that slice's name, such as `rows[0]`. The note would then
    // only say that `rows[0]` holds `rows[0]`.
    if frame.variables.iter().any(|reference| reference.name == cell.text) {
        return None;
    }
    Some(say!(language, memory.same_cell, names = names.join(&say!(language, memory.and)), value = Code(&cell.text)))
}

/// Notes on the memory that the array's slices don't use but keep from being freed. See [`Retained`](crate::trace::Retained).
fn retention_notes(frame: &Frame, array: &Array, language: Language) -> Vec<String> {
    let slices = references(frame, Some(array)).map(|reference| Name::through(reference, reference.name.clone()));
    let names = name_texts(&Vec::from_iter(slices), language);
    let (is_plural, names) = (names.len() > 1, names.join(&say!(language, memory.and)));
    let mut notes = Vec::new();
    if let Some((used, whole)) = array.retained.itself {
        let (used, whole) = (size_text(used, language), size_text(whole, language));
        notes.push(if is_plural {
            say!(language, memory.keep, names, used, whole)
        } else {
            say!(language, memory.keeps, names, used, whole)
        });
    }
    if array.retained.through_elements > 0 {
        let bytes = size_text(array.retained.through_elements, language);
        notes.push(say!(language, memory.elements_keep, names, bytes));
    }
    notes
}

/// A size in the largest unit that gives a whole number.
fn size_text(bytes: u64, language: Language) -> String {
    const KIB: u64 = 1 << 10;
    const MIB: u64 = 1 << 20;
    match bytes {
        0 => language.bytes(0),
        _ if bytes.is_multiple_of(MIB) => format!("{} MiB", bytes / MIB),
        _ if bytes.is_multiple_of(KIB) => format!("{} KiB", bytes / KIB),
        _ => language.bytes(bytes),
    }
}
