//! The names and phrases that the drawings and the text diagrams share.

use super::columns::{Column, columns};
use crate::language::{Language, say};
use crate::trace::{Array, ArrayState, Cell, Change, Frame, Occasion, Reference, Refers, Residence, Scope};

/// The name of the array's variable, or else a name such as "array #1", or "bytes #1" for the bytes of a string. No
/// variable can be called `#1`, so the reader can't take one kind of name for the other.
pub(super) fn array_name(array: &Array, language: Language) -> String {
    let name = format!("#{}", array.ordinal + 1);
    match &array.variable {
        Some((variable, _)) => variable.clone(),
        None if array.is_text => say!(language, memory.text, name),
        None => say!(language, memory.array, name),
    }
}

pub(super) fn array_type(array: &Array) -> String {
    format!("[{}]{}", array.len, array.element)
}

/// Where an array lives, if the picture says so.
pub(super) fn residence(array: &Array, language: Language) -> Option<String> {
    match array.residence {
        _ if array.is_text => Some(say!(language, memory.read_only)),
        _ if array.hides_residence => None,
        Residence::Stack => Some(say!(language, memory.on_stack)),
        Residence::Heap => Some(say!(language, memory.on_heap)),
        Residence::Static => Some(say!(language, memory.in_static_data)),
        Residence::Borrowed | Residence::Unknown => None,
    }
}

/// Phrases on what has just happened to an array, whether it is a variable, and where it lives.
fn state(array: &Array, language: Language) -> Vec<String> {
    // An array that is held by an interface has a name such as `x.([2]int)`. It is a value, and not a variable.
    let variable = array.variable.as_ref().filter(|(name, _)| !name.ends_with(')'));
    let kind = variable.map(|(_, scope)| match scope_text(scope, false, false, language) {
        scope if scope.is_empty() => say!(language, memory.array_variable),
        scope => say!(language, memory.array_variable_in, scope),
    });
    let state = match array.state {
        ArrayState::New => Some(say!(language, memory.new)),
        ArrayState::StillInUse => Some(say!(language, memory.still_in_use)),
        ArrayState::Garbage if !matches!(array.residence, Residence::Heap) => {
            Some(say!(language, memory.no_longer_used))
        }
        ArrayState::Garbage => Some(say!(language, memory.garbage)),
        ArrayState::Temporary => Some(say!(language, memory.temporary)),
        ArrayState::Unchanged => None,
    };
    state.into_iter().chain(kind).chain(residence(array, language)).collect()
}

/// The words after an array's name, such as "new, on the heap, 2 elements copied from array #1". With `has_arrows`,
/// copies from other arrays are left out, because the drawing shows each of them as an arrow.
pub(super) fn status(array: &Array, frame: &Frame, has_arrows: bool, language: Language) -> String {
    let mut phrases = state(array, language);
    for copy in frame.copies.iter().filter(|copy| copy.to.0 == array.number) {
        let ((source, from), (_, to), count) = (copy.from, copy.to, language.elements(copy.count));
        if source == array.number {
            phrases.push(say!(language, memory.copied_within, count, from, to));
        } else if !has_arrows {
            let source = frame.arrays.iter().find(|other| other.number == source);
            let source = source.map(|source| array_name(source, language));
            phrases.extend(source.map(|source| say!(language, memory.copied_from, count, source)));
        }
    }
    phrases.join(&say!(language, punctuation.comma))
}

/// Says what a variable belongs to, as in "in grow" or "package-level". The text is empty for a variable of `main`,
/// unless `names_main` is true.
pub(super) fn scope_text(scope: &Scope, is_shadowed: bool, names_main: bool, language: Language) -> String {
    match scope {
        _ if is_shadowed => say!(language, memory.shadowed),
        Scope::Main if !names_main => String::new(),
        Scope::Main => say!(language, memory.owner, function = "main"),
        Scope::Package => say!(language, memory.package),
        Scope::Range => say!(language, memory.ranged),
        Scope::Call(function) => say!(language, memory.owner, function),
        Scope::Closure(function) => say!(language, memory.captured, function),
    }
}

/// The small text under a header's name. It mentions `main` only if another call has a variable of the same name.
pub(super) fn scope(reference: &Reference, language: Language) -> String {
    scope_text(&reference.scope, reference.is_shadowed, reference.shares_name_with_other_call, language)
}

/// A header's name, followed by its [`scope`] in parentheses if that is not empty.
pub(super) fn name_with_scope(reference: &Reference, language: Language) -> String {
    match scope(reference, language) {
        aside if aside.is_empty() => reference.name.clone(),
        aside => say!(language, punctuation.aside, text = reference.name, aside),
    }
}

/// The names and values of a header's fields: `ptr`, and then `len` and `cap` if it has them. `ptr` has no value, since
/// it is drawn as an arrow.
pub(super) fn header_fields(reference: &Reference) -> Vec<(&'static str, Option<u64>)> {
    let (len, cap) = match reference.refers {
        Refers::Nil => (Some(0), Some(0)),
        Refers::SliceWithoutArray(header) | Refers::Slice(_, _, header) => (Some(header.len), Some(header.cap)),
        Refers::Substring(_, _, len) | Refers::Text(_, len) => (Some(len), None),
        Refers::Element(..) | Refers::Variable(_) => (None, None),
    };
    [("ptr", None)]
        .into_iter()
        .chain([("len", len), ("cap", cap)].into_iter().filter(|field| field.1.is_some()))
        .collect()
}

/// The small text under a cell's value. It is the old value if the cell has changed, or else the character whose UTF-8
/// encoding starts in this cell.
pub(super) fn second_line(cell: &Cell, language: Language) -> Option<String> {
    match &cell.change {
        Change::Written(Some(old)) | Change::Indirect(old) => Some(say!(language, memory.was, old)),
        _ => cell.character.map(String::from),
    }
}

/// A header's numbers, as in "len 2 cap 4". A pointer has none, and gives the word "pointer".
pub(super) fn len_and_cap(reference: &Reference, language: Language) -> String {
    let numbers: Vec<_> =
        header_fields(reference).into_iter().filter_map(|(field, value)| Some(format!("{field} {}", value?))).collect();
    if numbers.is_empty() { say!(language, memory.pointer) } else { numbers.join(" ") }
}

/// Says what a reference points to if that is not a drawn array, as in "empty, but not nil".
pub(super) fn destination(reference: &Reference, language: Language) -> String {
    match &reference.refers {
        Refers::Nil => say!(language, memory.nil),
        Refers::SliceWithoutArray(header) if header.cap == 0 => say!(language, memory.empty),
        Refers::SliceWithoutArray(_) => say!(language, memory.zero_size),
        Refers::Text(text, _) => text.clone(),
        Refers::Variable(name) => say!(language, memory.variable_itself, name),
        _ => String::new(),
    }
}

/// What a reference points at: a cell such as `array #1[2]`, or else its [`destination`].
pub(super) fn target(reference: &Reference, frame: &Frame, language: Language) -> String {
    let cell = reference.refers.cells().and_then(|(number, cells)| {
        let array = frame.arrays.iter().find(|array| array.number == number)?;
        Some(format!("{}[{}]", array_name(array, language), cells.start))
    });
    cell.unwrap_or_else(|| destination(reference, language))
}

/// Describes the whole frame in sentences, for a screen reader.
pub(super) fn description(frame: &Frame, language: Language) -> String {
    let (colon, full_stop) = (say!(language, punctuation.colon), say!(language, punctuation.full_stop));
    let about = |reference: &Reference| {
        let (name, contents) = (name_with_scope(reference, language), len_and_cap(reference, language));
        match reference.refers {
            Refers::Slice(_, start, _) | Refers::Substring(_, start, _) | Refers::Element(_, start) => {
                say!(language, memory.points_at, name, contents, start)
            }
            _ => {
                say!(language, punctuation.aside, text = name, aside = contents)
                    + &colon
                    + &destination(reference, language)
                    + &full_stop
            }
        }
    };
    let mut sentences = Vec::new();
    for array in &frame.arrays {
        let cells = columns(array).into_iter().map(|column| match column {
            Column::Gap => "…".to_owned(),
            Column::Cell(cell) if cell.is_written() => say!(language, memory.just_written, text = cell.text),
            Column::Cell(cell) => cell.text.clone(),
        });
        let heading = [array_name(array, language), array_type(array), status(array, frame, false, language)];
        let heading = heading
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(&say!(language, punctuation.comma));
        let cells = cells.collect::<Vec<_>>().join(&say!(language, punctuation.between_items));
        sentences.push(format!("{heading}{colon}{cells}{full_stop}"));
        sentences.extend(super::references(frame, Some(array)).map(about));
    }
    sentences.extend(super::references(frame, None).map(about));
    sentences.join(" ")
}

/// The words that follow the statement in a frame's title, such as " after the call returns".
pub(super) fn occasion(occasion: &Occasion, language: Language) -> String {
    // The trace names every function literal `func`.
    let named = |function: &str| if function == "func" { say!(language, why.a_literal) } else { function.to_owned() };
    match occasion {
        Occasion::After => String::new(),
        Occasion::Start => say!(language, occasion.start),
        Occasion::Inside(function) => say!(language, occasion.inside, function = named(function)),
        Occasion::InLoop => say!(language, occasion.in_loop),
        Occasion::InDeepCall(function) => say!(language, occasion.in_deep_call, function = named(function)),
        Occasion::Header => say!(language, occasion.header),
        Occasion::Deferred => say!(language, occasion.deferred),
        Occasion::Entered { function, takes_slice: true } => {
            say!(language, occasion.entered_with_slice, function = named(function))
        }
        Occasion::Entered { function, takes_slice: false } => {
            say!(language, occasion.entered, function = named(function))
        }
        Occasion::EnteredDeferred(function) => say!(language, occasion.entered_deferred, function = named(function)),
        Occasion::EnteredLoopBody => say!(language, occasion.entered_loop_body),
        Occasion::Panicked => say!(language, occasion.panicked),
        Occasion::Returned => say!(language, occasion.returned),
        Occasion::EarlierIterations => say!(language, occasion.earlier_iterations),
        Occasion::LaterIterations => say!(language, occasion.later_iterations),
    }
}
