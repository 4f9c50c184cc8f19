//! The picture of `layout`: an element's bytes, eight to a row.

use std::collections::BTreeSet;

use super::drawing::{Anchor, Drawing, Face, Ink, Rect, rect};
use super::layout::Stretch;
use super::{Language, say};

const PER_ROW: u64 = 8;
const BYTE_WIDTH: f64 = 42.0;
const ROW_HEIGHT: f64 = 30.0;
const ROW_GAP: f64 = 4.0;
const TOP: f64 = 20.0;
/// A field's rows are left out of the picture if there are more than this between its first and last.
const MOST_INNER_ROWS: u64 = 2;

pub(super) fn drawing(stretches: &[Stretch<'_>], word: u64, summary: &str, language: Language) -> Drawing {
    let stretches: Vec<_> = stretches.iter().filter(|stretch| stretch.size > 0).collect();
    let ends = |stretch: &&Stretch<'_>| {
        let (first, last) = (stretch.offset / PER_ROW, (stretch.offset + stretch.size - 1) / PER_ROW);
        [first, last].into_iter().chain(if last - first > MOST_INNER_ROWS + 1 { 0..0 } else { first..last })
    };
    let rows: BTreeSet<u64> = stretches.iter().flat_map(ends).collect();
    let left = Face::Small.width(&rows.last().map_or(0, |last| last * PER_ROW).to_string()) + 10.0;
    let mut drawing = Drawing { description: say!(language, layout.map_description, summary), ..Drawing::default() };
    for column in 0..PER_ROW {
        drawing.datum(
            rect(left + column as f64 * BYTE_WIDTH, 2.0, BYTE_WIDTH, 16.0),
            Anchor::Middle,
            Face::Small,
            format!("+{column}"),
        );
    }
    let (mut y, mut next) = (TOP, 0);
    for row in rows {
        if row > next {
            let skipped = language.bytes((row - next) * PER_ROW);
            drawing.datum(
                rect(left, y, PER_ROW as f64 * BYTE_WIDTH, 18.0),
                Anchor::Middle,
                Face::Small,
                say!(language, layout.skipped_bytes, skipped),
            );
            y += 18.0 + ROW_GAP;
        }
        let (start, end) = (row * PER_ROW, (row + 1) * PER_ROW);
        drawing.datum(rect(0.0, y, left - 6.0, ROW_HEIGHT), Anchor::End, Face::Small, start.to_string());
        let first = stretches.partition_point(|stretch| stretch.offset + stretch.size <= start);
        for (colour, stretch) in
            stretches.iter().enumerate().skip(first).take_while(|(_, stretch)| stretch.offset < end)
        {
            let bytes = stretch.offset.max(start)..(stretch.offset + stretch.size).min(end);
            let area = rect(
                left + (bytes.start - start) as f64 * BYTE_WIDTH,
                y,
                (bytes.end - bytes.start) as f64 * BYTE_WIDTH,
                ROW_HEIGHT,
            );
            match stretch.part {
                None => padding(&mut drawing, area, language),
                Some(part) => {
                    let step = if part.words.is_empty() { bytes.end - bytes.start } else { word };
                    for first in bytes.clone().step_by(step as usize) {
                        let x = area.x + (first - bytes.start) as f64 * BYTE_WIDTH;
                        let pointers = part
                            .pointer_words
                            .iter()
                            .map(|at| part.offset + at)
                            .filter(|at| (first..first + step).contains(at));
                        let pointers: Vec<_> = pointers.map(|at| x + (at - first + word) as f64 * BYTE_WIDTH).collect();
                        let name = match (&*part.path, part.words.get(((first - part.offset) / word) as usize)) {
                            ("", own) => own.map_or(&*part.ty, |own| own).to_owned(),
                            (path, own) => format!("{path}{}", own.map(|own| format!(": {own}")).unwrap_or_default()),
                        };
                        field(
                            &mut drawing,
                            Rect { x, width: step as f64 * BYTE_WIDTH, ..area },
                            colour,
                            &name,
                            &pointers,
                        );
                    }
                }
            }
        }
        (y, next) = (y + ROW_HEIGHT + ROW_GAP, row + 1);
    }
    if stretches.iter().filter_map(|stretch| stretch.part).any(|part| !part.pointer_words.is_empty()) {
        pointer_sign(&mut drawing, left + 32.0, y + 10.0);
        drawing.label((left + 34.0, y + 10.0), Anchor::Start, Face::Small, say!(language, layout.pointer_word));
    }
    drawing
}

/// `pointers` are the right edges of the words that hold one.
fn field(drawing: &mut Drawing, area: Rect, colour: usize, name: &str, pointers: &[f64]) {
    drawing.boxed(area, Ink::Tinted(colour));
    ticks(drawing, area);
    pointers.iter().for_each(|edge| pointer_sign(drawing, *edge, area.y + area.height / 2.0));
    let room = pointers.first().map_or(area.width, |edge| edge - area.x - 30.0);
    let face = if Face::Normal.width(name) + 8.0 > room { Face::Small } else { Face::Normal };
    let anchor = if area.width > BYTE_WIDTH { Anchor::Start } else { Anchor::Middle };
    let inset = if anchor == Anchor::Start { 8.0 } else { 1.0 };
    drawing.datum(
        rect(area.x + inset, area.y, room - inset - 1.0, area.height),
        anchor,
        face,
        face.fit(name, room - inset - 1.0),
    );
}

fn padding(drawing: &mut Drawing, area: Rect, language: Language) {
    drawing.boxed(area, Ink::DashedRule);
    ticks(drawing, area);
    let text =
        if area.width > BYTE_WIDTH { say!(language, layout.padding) } else { say!(language, layout.short_padding) };
    drawing.datum(area, Anchor::Middle, Face::Small, text);
}

/// Small marks between the bytes.
fn ticks(drawing: &mut Drawing, area: Rect) {
    for byte in 1..(area.width / BYTE_WIDTH).round() as u32 {
        let (x, bottom) = (area.x + f64::from(byte) * BYTE_WIDTH, area.y + area.height);
        drawing.line([(x, bottom - 4.0), (x, bottom)], Ink::Rule);
    }
}

fn pointer_sign(drawing: &mut Drawing, right: f64, y: f64) {
    drawing.dot((right - 25.0, y), Ink::Mark);
    drawing.arrow(&[(right - 25.0, y), (right - 6.0, y)], Ink::Rule);
}
