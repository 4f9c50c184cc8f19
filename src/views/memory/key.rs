//! The legend of the pictures.

use super::measures::LEFT;
use crate::language::{Language, say};
use crate::trace::{ArrayState, Frame};
use crate::views::document::Item;
use crate::views::drawing::{Drawing, Face, Ink, rect};

/// The signs that these frames use and that do not explain themselves, each as a small drawing so that they can wrap.
pub(super) fn signs(frames: &[Frame], language: Language) -> Vec<(&'static str, Item)> {
    let arrays = || frames.iter().flat_map(|frame| frame.arrays.iter().map(move |array| (frame, array)));
    let cells = || arrays().flat_map(|(frame, array)| array.cells.iter().map(move |cell| (frame, array, cell)));
    let is_spare = cells().any(|(frame, array, cell)| {
        let mut windows =
            super::references(frame, Some(array)).filter_map(|reference| reference.refers.cells()).peekable();
        array.variable.is_none() && windows.peek().is_some() && windows.all(|(_, cells)| !cells.contains(&cell.index))
    });
    let signs = [
        (
            "written",
            cells().any(|(.., cell)| cell.is_written()),
            Ink::Stressed(0),
            say!(language, memory_key.cell_written),
        ),
        ("spare", is_spare, Ink::Hollow(0), say!(language, memory_key.outside)),
        (
            "unused",
            arrays().any(|(_, array)| matches!(array.state, ArrayState::Garbage | ArrayState::Temporary)),
            Ink::DashedRule,
            say!(language, memory_key.unused),
        ),
        (
            "set",
            frames.iter().flat_map(|frame| &frame.variables).any(|header| header.changed),
            Ink::Heavy,
            say!(language, memory_key.header_set),
        ),
        (
            "copied",
            frames.iter().any(|frame| !frame.copies.is_empty()),
            Ink::DashedRule,
            say!(language, memory_key.copied),
        ),
    ];
    let sign = |(name, _, ink, text): (_, bool, Ink, String)| {
        let mut drawing = Drawing { description: say!(language, memory_key.description, text), ..Drawing::default() };
        if name == "copied" {
            drawing.arrow(&[(LEFT, 10.0), (LEFT + 24.0, 10.0)], ink);
        } else {
            drawing.boxed(rect(LEFT, 3.0, 22.0, 14.0), ink);
        }
        if ink == Ink::Heavy {
            drawing.dot((LEFT + 15.0, 10.0), Ink::Mark);
        }
        drawing.datum_at((32.0, 10.0), Face::Small, text);
        (name, Item::Drawings(vec![drawing]))
    };
    signs.into_iter().filter(|sign| sign.1).map(sign).collect()
}
