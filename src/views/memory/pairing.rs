//! Decides which frames of the `memory` view stand side by side. A short frame beside a tall one would leave a hole under
//! it, so only neighbours of similar height share a row.

use unicode_width::UnicodeWidthStr;

use crate::views::document::Text;
use crate::views::drawing::Drawing;

/// The greatest difference in height between two frames of one row, in pixels. It allows for one more header or for a
/// note, but not for one more array with its header.
const LARGEST_HOLE: f64 = 100.0;
/// About this many Latin letters of a note fit on a line, in a panel that has half the page's width.
const LETTERS_PER_LINE: usize = 52;
const NOTE_LINE_HEIGHT: f64 = 21.0;

/// An estimate of a frame's height under its title, in pixels.
pub(super) fn height(drawing: &Drawing, notes: &[Text]) -> f64 {
    let lines: usize = notes.iter().map(|note| note.plain().width().div_ceil(LETTERS_PER_LINE)).sum();
    drawing.height + NOTE_LINE_HEIGHT * lines as f64
}

/// For frames with these `heights`, whether each has a row to itself.
pub(super) fn alone(heights: &[f64]) -> Vec<bool> {
    let mut alone = Vec::new();
    while alone.len() < heights.len() {
        match heights[alone.len()..] {
            [left, right, ..] if (left - right).abs() <= LARGEST_HOLE => alone.extend([false, false]),
            _ => alone.push(true),
        }
    }
    alone
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_neighbours_of_similar_height_share_a_row() {
        let alone = super::alone(&[140.0, 200.0, 140.0, 360.0, 300.0, 300.0]);
        assert_eq!(alone, [false, false, true, false, false, true]);
    }
}
