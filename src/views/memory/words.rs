//! What the picture and the plain diagram both say.

use crate::language::{Language, say};
use crate::trace::{Array, ArrayState, Cell, Change, Frame, Occasion, Reference, Refers, Residence, Scope};

/// A, B, …, Z, A2, B2, …, or the variable's name.
fn short_name(array: &Array) -> String {
    let (letter, round) = (char::from(b'A' + (array.letter % 26) as u8), array.letter / 26);
    array
        .variable
        .as_ref()
        .map(|(name, _)| name.clone())
        .unwrap_or_else(|| if round == 0 { letter.to_string() } else { format!("{letter}{}", round + 1) })
}

pub(super) fn name(array: &Array, language: Language) -> String {
    let name = short_name(array);
    if array.variable.is_some() {
        name
    } else if array.is_text {
        say!(language, memory.text, name)
    } else {
        say!(language, memory.array, name)
    }
}

pub(super) fn ty(array: &Array) -> String {
    format!("[{}]{}", array.len, array.element)
}

/// Where an array lives, and what has just happened to it.
fn state(array: &Array, language: Language) -> Vec<String> {
    // An array in an interface, such as `x.([2]int)`, is a value and no variable.
    let variable = array.variable.as_ref().filter(|(name, _)| !name.ends_with(')'));
    let kind = variable.map(|(_, scope)| match scope_of(scope, false, false, language) {
        scope if scope.is_empty() => say!(language, memory.array_variable),
        scope => say!(language, memory.array_variable_in, scope),
    });
    let place = match array.residence {
        _ if array.is_text => Some(say!(language, memory.read_only)),
        Residence::Stack => Some(say!(language, memory.on_stack)),
        Residence::Heap => Some(say!(language, memory.on_heap)),
        Residence::Static => Some(say!(language, memory.in_static_data)),
        Residence::Borrowed | Residence::Unknown => None,
    };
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
    state.into_iter().chain(kind).chain(place).collect()
}

/// The same, and what was copied into it. Where arrows tell of other arrays, that is only what it `moved_itself`.
pub(super) fn status(array: &Array, frame: &Frame, moved_itself: bool, language: Language) -> String {
    let copies = frame
        .copies
        .iter()
        .filter(|copy| copy.to.0 == array.number && (!moved_itself || copy.from.0 == array.number))
        .filter_map(|copy| {
            let (count, source) =
                (language.elements(copy.count), frame.arrays.iter().find(|source| source.number == copy.from.0)?);
            Some(match source.number == array.number {
                true => say!(language, memory.copied_within, count, from = copy.from.1, to = copy.to.1),
                false => say!(language, memory.copied_from, count, source = short_name(source)),
            })
        });
    state(array, language).into_iter().chain(copies).collect::<Vec<_>>().join(&say!(language, punctuation.comma))
}

/// Empty for a variable of `main`, unless that is to be told too.
pub(super) fn scope_of(scope: &Scope, is_shadowed: bool, tells_main: bool, language: Language) -> String {
    match scope {
        _ if is_shadowed => say!(language, memory.shadowed),
        Scope::Main if !tells_main => String::new(),
        Scope::Main => say!(language, memory.owner, function = "main"),
        Scope::Package => say!(language, memory.package),
        Scope::Range => say!(language, memory.ranged),
        Scope::Call(function) => say!(language, memory.owner, function),
        Scope::Closure(function) => say!(language, memory.captured, function),
    }
}

pub(super) fn scope(reference: &Reference, language: Language) -> String {
    scope_of(&reference.scope, reference.is_shadowed, reference.shares_name_with_other_call, language)
}

/// Its name, and its scope if that is not `main`.
pub(super) fn title(reference: &Reference, language: Language) -> String {
    match scope(reference, language) {
        aside if aside.is_empty() => reference.name.clone(),
        aside => say!(language, punctuation.aside, text = reference.name, aside),
    }
}

/// The words of a header. The pointer has no number.
pub(super) fn fields(reference: &Reference) -> Vec<(&'static str, Option<u64>)> {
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

/// The second line of a cell.
pub(super) fn gloss(cell: &Cell, language: Language) -> Option<String> {
    match &cell.change {
        Change::Written(Some(old)) | Change::Indirect(old) => Some(say!(language, memory.was, old)),
        _ => cell.character.map(String::from),
    }
}

/// What a reference holds besides its pointer.
pub(super) fn contents(reference: &Reference, language: Language) -> String {
    let numbers: Vec<_> =
        fields(reference).into_iter().filter_map(|(field, value)| Some(format!("{field} {}", value?))).collect();
    if numbers.is_empty() { say!(language, memory.pointer) } else { numbers.join(" ") }
}

/// Where a reference leads, if to no array.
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

/// The whole frame in sentences.
pub(super) fn description(frame: &Frame, language: Language) -> String {
    let (colon, full_stop) = (say!(language, punctuation.colon), say!(language, punctuation.full_stop));
    let about = |reference: &Reference| {
        let (name, contents) = (title(reference, language), contents(reference, language));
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
        let cells = super::columns(array).into_iter().map(|column| match column {
            super::Column::Gap => "…".to_owned(),
            super::Column::Cell(Cell { text, change: Change::Written(_), .. }) => {
                say!(language, memory.just_written, text)
            }
            super::Column::Cell(cell) => cell.text.clone(),
        });
        let heading = [name(array, language), ty(array), status(array, frame, false, language)];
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

/// What follows a frame's statement in its title.
pub(super) fn occasion(occasion: &Occasion, language: Language) -> String {
    // A function literal has no name of its own.
    let named = |function: &str| if function == "func" { say!(language, why.a_literal) } else { function.to_owned() };
    match occasion {
        Occasion::After => String::new(),
        Occasion::Start => say!(language, occasion.start),
        Occasion::Inside(function) => say!(language, occasion.inside, function = named(function)),
        Occasion::InLoop => say!(language, occasion.in_loop),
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
