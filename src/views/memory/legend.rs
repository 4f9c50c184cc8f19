//! The legend under the pictures, which explains the ways in which cells, headers and arrows are drawn.

use super::layout::LEFT_MARGIN;
use crate::language::{Language, say};
use crate::trace::{Array, Cell, Frame};
use crate::views::document::Item;
use crate::views::drawing::{Drawing, Font, Paint, rect};

/// The small sample that a legend entry starts with.
enum Symbol {
    Cell(Paint),
    ChangedHeader,
    CopyArrow,
}

/// The legend entries that these frames need, each with its id. Each entry is a separate drawing, so that the legend can
/// wrap on a narrow page.
pub(super) fn entries(frames: &[Frame], language: Language) -> Vec<(&'static str, Item)> {
    let arrays = || frames.iter().flat_map(|frame| &frame.arrays);
    let mut entries = Vec::new();
    let mut add = |id, symbol, text| entries.push((id, entry(symbol, text, language)));
    if arrays().flat_map(|array| &array.cells).any(Cell::is_written) {
        add("written", Symbol::Cell(Paint::Highlighted(0)), say!(language, memory_key.cell_written));
    }
    if frames.iter().any(|frame| frame.arrays.iter().any(|array| has_spare_cell(frame, array))) {
        add("spare", Symbol::Cell(Paint::Hollow(0)), say!(language, memory_key.outside));
    }
    if arrays().any(|array| !array.state.is_alive()) {
        add("unused", Symbol::Cell(Paint::DashedLine), say!(language, memory_key.unused));
    }
    if frames.iter().flat_map(|frame| &frame.variables).any(|header| header.changed) {
        add("set", Symbol::ChangedHeader, say!(language, memory_key.header_set));
    }
    if frames.iter().any(|frame| !frame.copies.is_empty()) {
        add("copied", Symbol::CopyArrow, say!(language, memory_key.copied));
    }
    entries
}

/// Whether some slices point into the array, and it has a cell that is outside the length of all of them. An array
/// variable has no spare cells, since the variable itself covers them all.
fn has_spare_cell(frame: &Frame, array: &Array) -> bool {
    let references = super::references(frame, Some(array));
    let covered = Vec::from_iter(references.filter_map(|reference| reference.refers.cells()).map(|(_, cells)| cells));
    let is_spare = |cell: &Cell| !covered.iter().any(|cells| cells.contains(&cell.index));
    array.variable.is_none() && !covered.is_empty() && array.cells.iter().any(is_spare)
}

fn entry(symbol: Symbol, text: String, language: Language) -> Item {
    let mut drawing = Drawing { description: say!(language, memory_key.description, text), ..Drawing::default() };
    let (area, middle) = (rect(LEFT_MARGIN, 3.0, 22.0, 14.0), 10.0);
    match symbol {
        Symbol::Cell(paint) => drawing.rectangle(area, paint),
        Symbol::ChangedHeader => {
            drawing.rectangle(area, Paint::HeavyLine);
            drawing.dot((LEFT_MARGIN + 15.0, middle), Paint::Foreground);
        }
        Symbol::CopyArrow => drawing.arrow(&[(LEFT_MARGIN, middle), (LEFT_MARGIN + 24.0, middle)], Paint::DashedLine),
    }
    drawing.text_at((32.0, middle), Font::Small, text);
    Item::Drawings(vec![drawing])
}
