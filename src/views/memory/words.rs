//! What the picture and the plain diagram both say.

use crate::language::{Language, say};
use crate::trace::{Array, ArrayState, Cell, Change, Frame, Occasion, Reference, Refers, Residence};
use crate::views::document::Text;

/// A, B, …, Z, A2, B2, …, or the variable's name.
fn short_name(array: &Array) -> String {
    let (letter, round) = (char::from(b'A' + (array.letter % 26) as u8), array.letter / 26);
    array
        .variable
        .clone()
        .unwrap_or_else(|| if round == 0 { letter.to_string() } else { format!("{letter}{}", round + 1) })
}

pub(super) fn name(array: &Array, language: Language) -> String {
    let name = short_name(array);
    if array.variable.is_some() { name } else { say!(language, memory.array, name) }
}

pub(super) fn ty(array: &Array) -> String {
    format!("[{}]{}", array.len, array.element)
}

/// Where an array lives, and what has just happened to it.
pub(super) fn status(array: &Array, frame: &Frame, language: Language) -> String {
    let kind = array.variable.as_ref().map(|_| say!(language, memory.array_variable));
    let place = match array.residence {
        Residence::Stack => Some(say!(language, memory.on_stack)),
        Residence::Heap => Some(say!(language, memory.on_heap)),
        Residence::Static => Some(say!(language, memory.in_static_data)),
        Residence::Borrowed => Some(say!(language, memory.borrowed)),
        Residence::Unknown => None,
    };
    let state = match array.state {
        ArrayState::New => Some(say!(language, memory.new)),
        ArrayState::StillInUse => Some(say!(language, memory.still_in_use)),
        ArrayState::Garbage if !matches!(array.residence, Residence::Heap) => {
            Some(say!(language, memory.no_longer_used))
        }
        ArrayState::Garbage => Some(say!(language, memory.garbage)),
        ArrayState::Unchanged => None,
    };
    let copies = frame.copies.iter().filter(|copy| copy.to == array.number).filter_map(|copy| {
        let (count, source) =
            (language.elements(copy.count), short_name(frame.arrays.iter().find(|source| source.number == copy.from)?));
        Some(say!(language, memory.copied_from, count, source))
    });
    state
        .into_iter()
        .chain(kind)
        .chain(place)
        .chain(copies)
        .collect::<Vec<_>>()
        .join(&say!(language, punctuation.comma))
}

pub(super) fn owner(reference: &Reference, language: Language) -> Option<String> {
    reference.owner.as_ref().map(|function| say!(language, memory.owner, function))
}

/// What a reference holds besides its pointer.
pub(super) fn contents(reference: &Reference, language: Language) -> String {
    match &reference.refers {
        Refers::Nil => "len 0 cap 0".to_owned(),
        Refers::Nothing(header) | Refers::Window(_, _, header) => format!("len {} cap {}", header.len, header.cap),
        Refers::Element(..) | Refers::Variable(_) => say!(language, memory.pointer),
    }
}

/// Where a reference leads, if to no array.
pub(super) fn destination(reference: &Reference, language: Language) -> String {
    match &reference.refers {
        Refers::Nil => say!(language, memory.nil),
        Refers::Nothing(header) if header.cap == 0 => say!(language, memory.empty),
        Refers::Nothing(_) => say!(language, memory.zero_size),
        Refers::Variable(name) => say!(language, memory.variable_itself, name),
        _ => String::new(),
    }
}

/// The whole frame in sentences.
pub(super) fn description(frame: &Frame, language: Language) -> String {
    let (colon, full_stop) = (say!(language, punctuation.colon), say!(language, punctuation.full_stop));
    let about = |reference: &Reference| {
        let (name, contents) = (
            [Some(reference.name.clone()), owner(reference, language)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" "),
            contents(reference, language),
        );
        match reference.refers {
            Refers::Window(_, start, _) | Refers::Element(_, start) => {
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
        let heading = [name(array, language), ty(array), status(array, frame, language)];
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
    match occasion {
        Occasion::After => String::new(),
        Occasion::Snapshot => say!(language, occasion.snapshot),
        Occasion::InLoop => say!(language, occasion.in_loop),
        Occasion::Entered(function) => {
            say!(language, occasion.entered, function)
        }
        Occasion::Inside(function) => say!(language, occasion.inside, function),
        Occasion::Returned => say!(language, occasion.returned),
    }
}

/// Names each array's first overwritten cell as all the slices that can see it do, if there are several.
pub(super) fn shared_writes(frame: &Frame, language: Language) -> impl Iterator<Item = Text> {
    frame.arrays.iter().filter(|array| array.state != ArrayState::New).filter_map(move |array| {
        let names = |index: u64| {
            let through = |reference: &Reference| match reference.refers {
                Refers::Window(_, start, header) if (start..start + header.len).contains(&index) => {
                    Some(format!("{}[{}]", reference.name, index - start))
                }
                _ => None,
            };
            let own = array.variable.iter().map(|name| format!("{name}[{index}]"));
            own.chain(super::references(frame, Some(array)).filter_map(through)).collect::<indexmap::IndexSet<_>>()
        };
        let written = array.cells.iter().filter(|cell| matches!(cell.change, Change::Written(_)));
        let (cell, names) = written.map(|cell| (cell, names(cell.index))).find(|(_, names)| names.len() > 1)?;
        let names = Text::joined(names.into_iter().map(Text::code), &say!(language, memory.and));
        Some(
            names
                .and(say!(language, memory.same_cell))
                .and(Text::code(&cell.text))
                .and(say!(language, punctuation.full_stop)),
        )
    })
}
