//! The legend under the pictures. [`picture`](super::picture) notes each [`Mark`] as it draws it, and the legend has an
//! entry for each of those.

use std::collections::BTreeSet;

use super::layout::LEFT_MARGIN;
use super::picture::{draw_nil, draw_ruler};
use crate::language::{Language, say};
use crate::trace::{Cell, Change, UNKNOWN_BYTE};
use crate::views::document::Item;
use crate::views::drawing::{Anchor, Drawing, Font, Paint, Rect, rect};

/// Where an entry has its sample of the mark.
const SAMPLE: Rect = Rect { x: LEFT_MARGIN, y: 3.0, width: 26.0, height: 14.0 };

/// Something in a picture that needs explaining. The legend lists the marks in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Header,
    ChangedHeader,
    Nil,
    Length,
    Capacity,
    UsedCell,
    SpareCell,
    WrittenCell,
    OldValue,
    SharedWrite,
    Copy,
    UnusedArray,
    Gap,
    UnknownByte,
    Character,
    Difference,
}

impl Mark {
    /// The marks among the texts in a cell, as opposed to its outline and its fill.
    pub(super) fn of_text(cell: &Cell) -> impl Iterator<Item = Self> {
        let second_line = match cell.change {
            Change::Written(Some(_)) | Change::Indirect(_) => Some(Self::OldValue),
            Change::Written(None) | Change::None => cell.character.map(|_| Self::Character),
        };
        second_line.into_iter().chain((cell.text == UNKNOWN_BYTE).then_some(Self::UnknownByte))
    }

    /// The id of the mark's entry, and its text.
    fn meaning(self, language: Language) -> (&'static str, String) {
        match self {
            Self::Header => ("header", say!(language, memory_key.header)),
            Self::ChangedHeader => ("set", say!(language, memory_key.header_set)),
            Self::Nil => ("nil", say!(language, memory_key.nil)),
            Self::Length => ("length", say!(language, memory_key.length)),
            Self::Capacity => ("capacity", say!(language, memory_key.capacity)),
            Self::UsedCell => ("used", say!(language, memory_key.in_use)),
            Self::SpareCell => ("spare", say!(language, memory_key.outside)),
            Self::WrittenCell => ("written", say!(language, memory_key.cell_written)),
            Self::OldValue => ("was", say!(language, memory_key.old_value)),
            Self::SharedWrite => ("shared", say!(language, memory_key.shared_write)),
            Self::Copy => ("copied", say!(language, memory_key.copied)),
            Self::UnusedArray => ("unused", say!(language, memory_key.unused)),
            Self::Gap => ("gap", say!(language, memory_key.gap)),
            Self::UnknownByte => ("unknown", say!(language, memory_key.unknown_byte)),
            Self::Character => ("character", say!(language, memory_key.character)),
            Self::Difference => ("differs", say!(language, memory_key.differs)),
        }
    }

    fn draw_sample(self, drawing: &mut Drawing, language: Language) {
        let (left, right, middle) = (SAMPLE.x, SAMPLE.x + SAMPLE.width, SAMPLE.y + SAMPLE.height / 2.0);
        let pointer = (left + 5.0, middle);
        let mut write = |text: &str| {
            let width = Font::Small.width(text).max(SAMPLE.width);
            drawing.text_in(Rect { width, ..SAMPLE }, Anchor::Middle, Font::Small, text);
        };
        match self {
            Self::OldValue => write(&say!(language, memory.was, old = "x")),
            Self::Gap => write("…"),
            Self::UnknownByte => write(UNKNOWN_BYTE),
            Self::Character => write("é"),
            Self::Header | Self::ChangedHeader => {
                let outline = if self == Self::Header { Paint::Line } else { Paint::HeavyLine };
                drawing.rectangle(rect(left, SAMPLE.y, 12.0, SAMPLE.height), outline);
                drawing.dot(pointer, Paint::Foreground);
                drawing.arrow(&[pointer, (right, middle)], Paint::Line);
            }
            Self::Nil => {
                drawing.dot(pointer, Paint::Foreground);
                draw_nil(drawing, pointer, right);
            }
            Self::Length => draw_ruler(drawing, left, right, middle, Paint::Ruler(0)),
            Self::Capacity => draw_ruler(drawing, left, right, middle, Paint::Dashed(0)),
            Self::UsedCell => drawing.rectangle(SAMPLE, Paint::Tinted(0)),
            Self::SpareCell => drawing.rectangle(SAMPLE, Paint::Hollow(0)),
            Self::WrittenCell => drawing.rectangle(SAMPLE, Paint::Highlighted(0)),
            Self::SharedWrite => drawing.rectangle(SAMPLE, Paint::Shade),
            Self::Difference => drawing.mark_difference(SAMPLE),
            Self::UnusedArray => drawing.rectangle(SAMPLE, Paint::DashedLine),
            Self::Copy => drawing.arrow(&[(left, middle), (right, middle)], Paint::DashedLine),
        }
    }
}

/// An entry for each of the `marks`, with its id. Each entry is a separate drawing, so that the legend can wrap on a narrow
/// page.
pub(super) fn entries(marks: &BTreeSet<Mark>, language: Language) -> Vec<(&'static str, Item)> {
    let entry = |mark: &Mark| {
        let (id, text) = mark.meaning(language);
        let mut drawing = Drawing { description: say!(language, memory_key.description, text), ..Drawing::default() };
        mark.draw_sample(&mut drawing, language);
        drawing.text_at((drawing.width + 4.0, SAMPLE.y + SAMPLE.height / 2.0), Font::Small, text);
        (id, Item::Drawings(vec![drawing]))
    };
    marks.iter().map(entry).collect()
}
