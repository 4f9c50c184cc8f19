//! Reads, makes and concatenates strings, and converts other values to strings.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::go::eval::ledger::Request;
use crate::go::eval::{CELL_BYTES, Flow, prices};
use crate::go::middle_end::Backing;
use crate::go::types::{Shape, Type};
use crate::go::utf8::{LONGEST_RUNE, first_rune};
use crate::runtime::{BackingFeature, STACK_BUFFER_BYTES};
use crate::trace::Residence;

/// Converts bytes to text for the page, with U+FFFD in place of anything that is not valid UTF-8.
pub(crate) fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The character with this code, or U+FFFD if there is none, as in Go's `string(rune(code))`.
pub(crate) fn rune_from(code: u64) -> char {
    u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Context<'_> {
    /// The bytes of the string or `[]byte` whose cells start `cells`. This pays for reading all of them once.
    #[inline]
    pub(crate) fn text(&self, cells: &[u64]) -> Flow<Cow<'_, [u8]>> {
        self.spend(prices::ACCESS + prices::moved(cells[1])).and_then(|()| self.unpaid_text(cells))
    }

    /// Like [`Self::text`], but the caller pays for the bytes that it reads. This suits a search, which may stop early.
    #[inline]
    pub(crate) fn unpaid_text(&self, cells: &[u64]) -> Flow<Cow<'_, [u8]>> {
        match self.heap.bytes_in_place(cells[0], cells[1]) {
            Some(bytes) => Ok(bytes.into()),
            None => self.reserve_scratch(cells[1]).map(|()| self.heap.bytes(cells[0], cells[1])),
        }
    }

    /// Makes a string whose bytes real Go might share with an equal string.
    pub(crate) fn new_string(&mut self, bytes: Vec<u8>) -> Flow<[u64; 2]> {
        let len = bytes.len() as u64;
        Ok([if len == 0 { 0 } else { self.allocate_bytes(bytes)? }, len])
    }

    /// Makes a string for which real Go certainly allocates new bytes, so that their address differs from any other.
    pub(crate) fn new_unshared_string(&mut self, bytes: Vec<u8>) -> Flow<[u64; 2]> {
        self.new_string(bytes).inspect(|[text, _]| self.heap.mark_text(*text, false))
    }

    /// Computes `a + b + …`. If only one of the strings is not empty, the result shares its bytes, as in Go. But a result
    /// that may escape can't share bytes on the stack (`concatstrings` in Go's `runtime/string.go`).
    pub(crate) fn concatenate(&mut self, operands: impl Iterator<Item = [u64; 2]>, backing: Backing) -> Flow<[u64; 2]> {
        let operands: SmallVec<[_; 4]> = operands.filter(|[_, len]| *len > 0).collect();
        match operands[..] {
            [] => return Ok([0, 0]),
            [only] if backing != Backing::Heap || !self.is_on_stack(only[0]) => return Ok(only),
            _ => {}
        }

        let len = operands.iter().map(|[_, len]| len).sum();
        self.reserve(len)?;
        let mut bytes = Vec::with_capacity(len as usize);
        for operand in &operands {
            bytes.extend_from_slice(&self.text(operand)?);
        }

        self.new_unshared_string(bytes).inspect(|[text, _]| self.count_string(*text, len, backing))
    }

    fn is_on_stack(&self, text: Pointer) -> bool {
        let object = self.heap.object(text);
        object.is_buffered_text || object.residence == Residence::Stack
    }

    /// Notes where real Go has the new string at `text`, for which its runtime asks for `size` bytes.
    fn count_string(&mut self, text: Pointer, size: u64, backing: Backing) {
        let is_buffered = backing == Backing::Buffer && size <= STACK_BUFFER_BYTES;
        if is_buffered && text != 0 {
            self.heap.mark_buffered_text(text);
        }
        // Older compilers copy in more places.
        if !(is_buffered || backing == Backing::Borrowed) || !self.target.has(BackingFeature::CountableValues) {
            self.count_value(Request::object(size, false));
        }
    }

    /// For a range over a string: the rune that starts at the byte `offset`, and the offset of the next rune.
    pub(crate) fn decode_at(&self, [text, len]: [u64; 2], offset: u64) -> [u64; 2] {
        let next = first_rune(&self.heap.bytes(text + offset, (len - offset).min(LONGEST_RUNE as u64)));
        next.map_or([0, len], |(rune, width)| [rune.into(), offset + width as u64])
    }

    /// Computes `string(value)`, where `ty` is a slice of bytes, a slice of runes or an integer type.
    pub(crate) fn convert_to_string(&mut self, ty: Type, value: &[u64], backing: Backing) -> Flow<[u64; 2]> {
        let bytes = match self.types.shape(ty) {
            Shape::Slice(element) if self.types.layout(*element).size == 1 => {
                self.reserve(value[1])?;
                self.text(value)?.into_owned()
            }
            Shape::Slice(_) => {
                // Each rune is copied as a cell, and then encoded.
                self.reserve_scratch((CELL_BYTES + LONGEST_RUNE as u64) * value[1])?;
                self.spend(prices::decoded(value[1]))?;
                self.heap.read(value[0], value[1] as usize).into_iter().map(rune_from).collect::<String>().into_bytes()
            }
            _ => rune_from(value[0]).to_string().into_bytes(),
        };
        // What the runtime asks for follows `slicebytetostring`, `slicerunetostring` and `intstring` in its
        // `runtime/string.go`. It takes the string of a single byte from a shared table.
        let len = bytes.len() as u64;
        let size = match self.types.shape(ty) {
            Shape::Slice(element) if self.types.layout(*element).size == 1 => Some(len).filter(|len| *len > 1),
            Shape::Slice(_) => Some(len + LONGEST_RUNE as u64 - 1),
            _ => Some(LONGEST_RUNE as u64),
        };
        let text = if len > 1 { self.new_unshared_string(bytes) } else { self.new_string(bytes) }?;
        if let Some(size) = size {
            self.count_string(text[0], size, backing);
        }

        Ok(text)
    }
}
