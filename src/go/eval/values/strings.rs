//! Strings, and conversions to them.

use std::borrow::Cow;

use crate::go::eval::context::Context;
use crate::go::eval::{Flow, prices};
use crate::go::types::{Shape, Type};
use crate::go::utf8::first_rune;

/// Output as a terminal shows it.
pub(crate) fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub(crate) fn rune_from(code: u64) -> char {
    u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Context<'_> {
    /// The bytes of a string, or of a slice of bytes.
    #[inline]
    pub(crate) fn text(&self, cells: &[u64]) -> Flow<Cow<'_, [u8]>> {
        self.spend(prices::ACCESS + prices::moved(cells[1])).and_then(|()| self.unpaid_text(cells))
    }

    /// For a function that may stop early, and pays for what it has looked at.
    #[inline]
    pub(crate) fn unpaid_text(&self, cells: &[u64]) -> Flow<Cow<'_, [u8]>> {
        match self.heap.bytes_in_place(cells[0], cells[1]) {
            Some(bytes) => Ok(bytes.into()),
            None => self.reserve_scratch(cells[1]).map(|()| self.heap.bytes(cells[0], cells[1])),
        }
    }

    pub(crate) fn new_string(&mut self, bytes: Vec<u8>) -> Flow<[u64; 2]> {
        let len = bytes.len() as u64;
        Ok([if len == 0 { 0 } else { self.allocate_bytes(bytes)? }, len])
    }

    /// One whose bytes real Go surely makes anew.
    pub(crate) fn new_unshared_string(&mut self, bytes: Vec<u8>) -> Flow<[u64; 2]> {
        self.new_string(bytes).inspect(|[text, _]| self.heap.mark_text(*text, false))
    }

    pub(crate) fn concatenate(&mut self, a: [u64; 2], b: [u64; 2]) -> Flow<[u64; 2]> {
        if a[1] == 0 || b[1] == 0 {
            return Ok(if a[1] == 0 { b } else { a });
        }
        self.reserve(a[1] + b[1])?;
        self.new_unshared_string([self.text(&a)?, self.text(&b)?].concat())
    }

    pub(crate) fn decode_at(&self, [text, len]: [u64; 2], offset: u64) -> [u64; 2] {
        let next = first_rune(&self.heap.bytes(text + offset, (len - offset).min(4)));
        next.map_or([0, len], |(rune, width)| [rune.into(), offset + width as u64])
    }

    pub(crate) fn convert_to_string(&mut self, ty: Type, value: &[u64]) -> Flow<[u64; 2]> {
        let bytes = match self.types.shape(ty) {
            Shape::Slice(element) if self.types.layout(*element).size == 1 => {
                self.reserve(value[1])?;
                self.text(value)?.into_owned()
            }
            Shape::Slice(_) => {
                self.reserve_scratch(12 * value[1]).and_then(|()| self.spend(prices::decoded(value[1])))?;
                self.heap.read(value[0], value[1] as usize).into_iter().map(rune_from).collect::<String>().into_bytes()
            }
            _ => rune_from(value[0]).to_string().into_bytes(),
        };
        // Strings of one byte come from a table.
        if bytes.len() > 1 { self.new_unshared_string(bytes) } else { self.new_string(bytes) }
    }
}
