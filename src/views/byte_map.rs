//! The picture of the `layout` view: a map of one element's bytes, eight to a row.
//!
//! For `struct { ok bool; name string }` on a 64-bit machine, it looks like this:
//!
//! ```text
//!      +0   +1  +2  +3  +4  +5  +6  +7
//!  0 | ok |         padding           |
//!  8 | name: ptr                  •-> |
//! 16 | name: len                      |
//! ```

use std::collections::BTreeSet;
use std::ops::Range;

use super::drawing::{Anchor, Drawing, Font, Paint, Rect, rect};
use super::layout::ByteRange;
use super::{Language, say};
use crate::trace::Part;

const BYTES_PER_ROW: u64 = 8;
/// If a field has more rows than this between its first row and its last, the picture leaves those inner rows out.
const MOST_INNER_ROWS: u64 = 2;

// These lengths are in pixels.
const BYTE_WIDTH: f64 = 42.0;
const ROW_HEIGHT: f64 = 30.0;
const ROW_GAP: f64 = 4.0;
/// The height of the line above the first row, which numbers the columns.
const HEADING_HEIGHT: f64 = 20.0;
/// The height of the line that stands for rows that are left out.
const SKIPPED_HEIGHT: f64 = 18.0;
/// The width at the right end of a pointer's box that is kept free for the pointer symbol.
const POINTER_SYMBOL_WIDTH: f64 = 30.0;

/// Draws the `ranges` of an element. `word_size` is the size of a pointer in bytes, and `summary` describes the element
/// for a screen reader.
pub(super) fn drawing(ranges: &[ByteRange<'_>], word_size: u64, summary: &str, language: Language) -> Drawing {
    let ranges: Vec<_> = ranges.iter().filter(|range| range.size > 0).collect();
    let rows = rows_to_draw(&ranges);
    let last_offset = rows.last().map_or(0, |last| last * BYTES_PER_ROW);
    let left = Font::Small.width(&last_offset.to_string()) + 10.0;
    let mut drawing = Drawing { description: say!(language, layout.map_description, summary), ..Drawing::default() };
    for column in 0..BYTES_PER_ROW {
        let area = rect(left + width_of(column), 2.0, BYTE_WIDTH, 16.0);
        drawing.text_in(area, Anchor::Middle, Font::Small, format!("+{column}"));
    }

    let (mut y, mut next_row) = (HEADING_HEIGHT, 0);
    for row in rows {
        if row > next_row {
            let skipped = language.bytes((row - next_row) * BYTES_PER_ROW);
            let area = rect(left, y, width_of(BYTES_PER_ROW), SKIPPED_HEIGHT);
            drawing.text_in(area, Anchor::Middle, Font::Small, say!(language, layout.skipped_bytes, skipped));
            y += SKIPPED_HEIGHT + ROW_GAP;
        }
        let (start, end) = (row * BYTES_PER_ROW, (row + 1) * BYTES_PER_ROW);
        drawing.text_in(rect(0.0, y, left - 6.0, ROW_HEIGHT), Anchor::End, Font::Small, start.to_string());
        let first = ranges.partition_point(|range| range.end() <= start);
        for (colour, range) in ranges.iter().enumerate().skip(first).take_while(|(_, range)| range.offset < end) {
            let bytes = range.offset.max(start)..range.end().min(end);
            let area = rect(left + width_of(bytes.start - start), y, width_of(bytes.end - bytes.start), ROW_HEIGHT);
            let (name, size) = (range.part.map_or("", |part| &part.path), range.size);
            drawing.fact(format!("{name} {bytes:?}"), &format!("{} {size}", range.offset), area.inside(), false);
            match range.part {
                Some(part) => draw_field(&mut drawing, area, part, bytes, word_size, colour),
                None => draw_padding(&mut drawing, area, language),
            }
        }
        y += ROW_HEIGHT + ROW_GAP;
        next_row = row + 1;
    }

    if ranges.iter().filter_map(|range| range.part).any(|part| !part.pointer_words.is_empty()) {
        draw_pointer_symbol(&mut drawing, left + 32.0, y + 10.0);
        drawing.label((left + 34.0, y + 10.0), Anchor::Start, Font::Small, say!(language, layout.pointer_word));
    }
    drawing
}

fn width_of(bytes: u64) -> f64 {
    bytes as f64 * BYTE_WIDTH
}

/// The numbers of the rows that the picture shows, counted from 0.
fn rows_to_draw(ranges: &[&ByteRange<'_>]) -> BTreeSet<u64> {
    let mut rows = BTreeSet::new();
    for range in ranges {
        let (first, last) = (range.offset / BYTES_PER_ROW, (range.end() - 1) / BYTES_PER_ROW);
        if last - first > MOST_INNER_ROWS + 1 {
            rows.extend([first, last]);
        } else {
            rows.extend(first..=last);
        }
    }
    rows
}

/// Draws the `bytes` of a field that fall in one row. A slice, a string or an interface gets a box for each of its
/// machine words, and any other field gets a single box.
fn draw_field(drawing: &mut Drawing, area: Rect, part: &Part, bytes: Range<u64>, word_size: u64, colour: usize) {
    let box_size = if part.words.is_empty() { bytes.end - bytes.start } else { word_size };
    for start in bytes.clone().step_by(box_size as usize) {
        let x = area.x + width_of(start - bytes.start);
        let pointers = part.pointer_words.iter().map(|offset| part.offset + offset);
        let pointers = pointers.filter(|offset| (start..start + box_size).contains(offset));
        let pointer_ends = Vec::from_iter(pointers.map(|offset| x + width_of(offset - start + word_size)));
        let word_name = part.words.get(((start - part.offset) / word_size) as usize);
        let name = match (&*part.path, word_name) {
            ("", None) => part.ty.clone(),
            ("", Some(word_name)) => (*word_name).to_owned(),
            (path, None) => path.to_owned(),
            (path, Some(word_name)) => format!("{path}: {word_name}"),
        };
        draw_box(drawing, Rect { x, width: width_of(box_size), ..area }, colour, &name, &pointer_ends);
    }
}

/// Draws one named box. `pointer_ends` has the x coordinate of the right edge of each word in it that holds a pointer.
fn draw_box(drawing: &mut Drawing, area: Rect, colour: usize, name: &str, pointer_ends: &[f64]) {
    drawing.rectangle(area, Paint::Tinted(colour));
    draw_byte_ticks(drawing, area);
    for end in pointer_ends {
        draw_pointer_symbol(drawing, *end, area.y + area.height / 2.0);
    }
    let free_width = pointer_ends.first().map_or(area.width, |end| end - area.x - POINTER_SYMBOL_WIDTH);
    let font = if Font::Normal.width(name) + 8.0 > free_width { Font::Small } else { Font::Normal };
    let (anchor, inset) = if area.width > BYTE_WIDTH { (Anchor::Start, 8.0) } else { (Anchor::Middle, 1.0) };
    let text_width = free_width - inset - 1.0;
    drawing.text_in(rect(area.x + inset, area.y, text_width, area.height), anchor, font, font.fit(name, text_width));
}

fn draw_padding(drawing: &mut Drawing, area: Rect, language: Language) {
    drawing.rectangle(area, Paint::DashedLine);
    draw_byte_ticks(drawing, area);
    let text =
        if area.width > BYTE_WIDTH { say!(language, layout.padding) } else { say!(language, layout.short_padding) };
    drawing.text_in(area, Anchor::Middle, Font::Small, text);
}

/// Draws a small mark on the bottom edge of `area` wherever one byte ends and the next starts.
fn draw_byte_ticks(drawing: &mut Drawing, area: Rect) {
    for byte in 1..(area.width / BYTE_WIDTH).round() as u64 {
        let (x, bottom) = (area.x + width_of(byte), area.y + area.height);
        drawing.line([(x, bottom - 4.0), (x, bottom)], Paint::Line);
    }
}

/// Draws a dot with a short arrow, which ends just before the x coordinate `right`.
fn draw_pointer_symbol(drawing: &mut Drawing, right: f64, y: f64) {
    drawing.dot((right - 25.0, y), Paint::Foreground);
    drawing.arrow(&[(right - 25.0, y), (right - 6.0, y)], Paint::Line);
}
