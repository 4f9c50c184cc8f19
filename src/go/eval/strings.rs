//! Strings, and conversions between them and slices.

use std::borrow::Cow;

use super::slices::Slice;
use super::{Flow, Machine};
use crate::go::choices::Question;
use crate::go::code::Item;
use crate::go::stack::Room;
use crate::go::types::{Shape, Type};
use crate::trace::Residence;

/// The elements in the stack buffer of a conversion.
const BUFFER_ELEMENTS: u64 = 32;

/// The runes of Go text, each with its length in bytes. Every invalid byte is one U+FFFD.
pub(super) fn runes(bytes: &[u8]) -> impl Iterator<Item = (char, usize)> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().map(|_| (char::REPLACEMENT_CHARACTER, 1));
        chunk.valid().chars().map(|rune| (rune, rune.len_utf8())).chain(invalid)
    })
}

/// Output as a terminal shows it.
pub(super) fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub(super) fn rune_from(code: u64) -> char {
    u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Machine<'_> {
    /// The bytes of a string, or of a slice of bytes.
    pub(super) fn text(&self, cells: &[u64]) -> Cow<'_, [u8]> {
        self.heap.bytes(cells[0], cells[1])
    }

    pub(super) fn new_string(&mut self, bytes: Vec<u8>) -> Flow<[u64; 2]> {
        let len = bytes.len() as u64;
        Ok([self.allocate_bytes(bytes)?, len])
    }

    pub(super) fn concatenate(&mut self, a: [u64; 2], b: [u64; 2]) -> Flow<[u64; 2]> {
        self.reserve(a[1] + b[1])?;
        self.new_string([self.text(&a), self.text(&b)].concat())
    }

    pub(super) fn decode_at(&self, [text, len]: [u64; 2], offset: u64) -> [u64; 2] {
        let next = runes(&self.heap.bytes(text + offset, (len - offset).min(4))).next();
        next.map_or([0, len], |(rune, width)| [rune.into(), offset + width as u64])
    }

    pub(super) fn convert_to_string(&mut self, ty: Type, value: &[u64]) -> Flow<[u64; 2]> {
        let bytes = match self.types.shape(ty) {
            Shape::Slice(element) if self.types.layout(*element).size == 1 => {
                self.reserve(value[1])?;
                self.text(value).into_owned()
            }
            Shape::Slice(_) => {
                self.reserve(12 * value[1])?;
                self.heap.read(value[0], value[1] as usize).into_iter().map(rune_from).collect::<String>().into_bytes()
            }
            _ => rune_from(value[0]).to_string().into_bytes(),
        };
        self.new_string(bytes)
    }

    pub(super) fn convert_to_slice(&mut self, item: Item, text: [u64; 2], rooms: &[Room]) -> Flow<Slice> {
        let to_bytes = item.growth.size == 1;
        self.reserve(text[1] * if to_bytes { 1 } else { 16 })?;
        let decoded: Vec<u64> =
            if to_bytes { Vec::new() } else { runes(&self.text(&text)).map(|(rune, _)| rune.into()).collect() };
        let len = if to_bytes { text[1] } else { decoded.len() as u64 };
        let outcome = |room: &Room| match room {
            Room::BufferUnlessEmpty if len == 0 => (0, Residence::Unknown),
            Room::Buffer | Room::BufferUnlessEmpty if len <= BUFFER_ELEMENTS => (BUFFER_ELEMENTS, Residence::Stack),
            Room::Exact => (len, Residence::Unknown),
            _ => (self.target.rounded_capacity(item.growth, len), Residence::Heap),
        };
        let mut outcomes: Vec<_> = rooms.iter().map(outcome).collect();
        outcomes.dedup();
        let span = self.span();
        let (cap, residence) = outcomes[self.choices.pick(outcomes.len(), Question::Buffer, span)];
        let array = self.array_in(residence, item, cap)?;
        if to_bytes {
            self.heap.copy(array, text[0], len, false)
        } else {
            self.heap.store(array, &decoded)
        }
        Ok(Slice { array, len, cap })
    }
}
