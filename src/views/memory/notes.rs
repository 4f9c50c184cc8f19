//! The remarks under a frame.

use indexmap::IndexSet;

use super::{references, words};
use crate::language::{Language, say};
use crate::trace::{Array, ArrayState, Event, Frame, Reference, Refers, Scope};
use crate::views::document::{Code, Text};
use crate::views::results;

/// What is kept alive is told only when it has changed since the frame `before`.
pub(super) fn of(frame: &Frame, before: Option<&Frame>, language: Language) -> Vec<Text> {
    let event = |event: &Event| match *event {
        Event::ShortCopy(room, len) => say!(
            language,
            memory.short_copy,
            copy = Code("copy"),
            count = language.elements(room.min(len)),
            rule = Code(&format!("min(len(dst), len(src)) = min({room}, {len})"))
        ),
        Event::Outgrown(len, cap) => say!(language, memory.outgrown, len, cap),
        Event::GrownInBuffer => say!(language, memory.grown_in_buffer),
        Event::LeftStack => say!(language, memory.left_stack),
        Event::LeftOut(count) => say!(language, memory.left_out, count),
    };
    let mut notes: Vec<_> = frame.events.iter().map(event).collect();
    for array in &frame.arrays {
        notes.extend(shared_write(frame, array, language));
        let old = before.iter().flat_map(|frame| &frame.arrays).find(|old| old.number == array.number);
        if old.is_none_or(|old| old.retained != array.retained) {
            notes.extend(kept(frame, array, language));
        }
    }
    let is_news = |reference: &&Reference| {
        let old = before.iter().flat_map(|frame| &frame.variables).find(|old| old.is_same_variable(reference));
        old.is_none_or(|old| old.cap_if_read != reference.cap_if_read)
    };
    let if_read = |reference: &Reference| Some(results::cap_if_read(&reference.name, reference.cap_if_read?, language));
    let if_read = frame.variables.iter().filter(is_news).filter_map(if_read);
    notes.iter().map(|note| Text::with_code(note)).chain(if_read).collect()
}

/// Each with its scope, unless they share one.
fn listed<'a>(names: impl Iterator<Item = (String, &'a Scope, bool)>, language: Language) -> Vec<String> {
    let names: Vec<_> = names.collect();
    let differ = names.iter().any(|(_, scope, _)| *scope != names[0].1);
    let told = |(name, scope, is_shadowed): &(String, &Scope, bool)| match words::scope_of(
        scope,
        *is_shadowed,
        differ,
        language,
    ) {
        aside if aside.is_empty() || !differ && !is_shadowed => Code(name).to_string(),
        aside => say!(language, punctuation.aside, text = Code(name), aside),
    };
    names.iter().map(told).collect::<IndexSet<_>>().into_iter().collect()
}

/// Names the array's first overwritten cell as all the slices that can see it do, if there are several.
fn shared_write(frame: &Frame, array: &Array, language: Language) -> Option<String> {
    let names = |index: u64| {
        let through = references(frame, Some(array)).filter_map(|reference| {
            let (_, cells) = reference.refers.cells().filter(|(_, cells)| cells.contains(&index))?;
            let name = match reference.refers {
                Refers::Element(..) => return None,
                _ => format!(
                    "{}[{}]",
                    if reference.name.starts_with('*') {
                        format!("({})", reference.name)
                    } else {
                        reference.name.clone()
                    },
                    index - cells.start
                ),
            };
            Some((name, &reference.scope, reference.is_shadowed))
        });
        listed(
            array.variable.iter().map(|(name, scope)| (format!("{name}[{index}]"), scope, false)).chain(through),
            language,
        )
    };
    let written = array.cells.iter().filter(|cell| cell.is_written() && array.state != ArrayState::New);
    let (cell, names) = written.map(|cell| (cell, names(cell.index))).find(|(_, names)| names.len() > 1)?;
    // A cell that holds a drawn slice goes by the name of that, which is one of these names again.
    if frame.variables.iter().any(|reference| reference.name == cell.text) {
        return None;
    }
    Some(say!(language, memory.same_cell, names = names.join(&say!(language, memory.and)), value = Code(&cell.text)))
}

fn kept(frame: &Frame, array: &Array, language: Language) -> impl Iterator<Item = String> {
    let size = |bytes: u64| match bytes.trailing_zeros() {
        _ if bytes == 0 => language.bytes(0),
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => language.bytes(bytes),
    };
    let names =
        listed(references(frame, Some(array)).map(|own| (own.name.clone(), &own.scope, own.is_shadowed)), language);
    let (several, names) = (names.len() > 1, names.join(&say!(language, memory.and)));
    let itself = array.retained.itself.map(|(used, whole)| (size(used), size(whole))).map(|(used, whole)| {
        if several {
            say!(language, memory.keep, names, used, whole)
        } else {
            say!(language, memory.keeps, names, used, whole)
        }
    });
    let bytes = Some(array.retained.through_elements).filter(|bytes| *bytes > 0).map(size);
    itself.into_iter().chain(bytes.map(|bytes| say!(language, memory.elements_keep, names, bytes)))
}
