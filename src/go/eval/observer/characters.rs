//! Guesses whether an array of bytes or runes holds text, and if so gives its elements as characters.
//!
//! The type does not tell. `[]byte("hi")` is best drawn as `'h' 'i'`, but `[]byte{104, 105}` as `104 105`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::scene::{ArrayKey, Scene};
use crate::go::types::Type;
use crate::trace::{Refers, Residence};

/// The length of the longest UTF-8 sequence.
const MOST_UTF8_BYTES: u64 = 4;

/// The code points that suggest that an array of runes holds text. `rune` is the same type as `int32`, and almost any
/// small number is some character, so only the scripts that are common in tutorials count.
const COMMON_CHARACTERS: [RangeInclusive<u64>; 4] = [
    0x41..=0x7A,       // ASCII from `A` to `z`
    0x3040..=0x9FFF,   // Japanese kana and Chinese characters
    0xAC00..=0xD7A3,   // Korean syllables
    0x1F300..=0x1FAFF, // emoji
];

impl Scene<'_, '_> {
    /// The texts for the elements at `indexes` of the array `key`, which is at `position` in the scene. Returns `None`
    /// if the array does not seem to hold text. A byte that starts a UTF-8 sequence of several bytes is given in hex,
    /// together with the character that the sequence encodes.
    pub(super) fn as_characters(
        &self,
        position: usize,
        key: ArrayKey,
        indexes: &BTreeSet<u64>,
    ) -> Option<Vec<(String, Option<char>)>> {
        let (element, heap) = (self.cx.types.underlying(key.element), &self.cx.heap);
        if element != Type::BYTE && element != Type::RUNE {
            return None;
        }
        let code = |index: u64| heap.read(key.start + index, 1)[0];
        let is_string = heap.object(key.start).residence == Residence::Borrowed
            || self
                .references
                .iter()
                .any(|reference| matches!(reference.refers, Refers::Substring(array, ..) if array == position));
        let is_legible = |c: &char| !c.is_control() || "\n\t\r".contains(*c);
        let starting_at = |index: u64| {
            let bytes = heap.bytes(key.start + index, (key.len - index).min(MOST_UTF8_BYTES));
            bytes.utf8_chunks().next()?.valid().chars().next()
        };
        let cell = |index: &u64| match code(*index) {
            0 => Some(("0".to_owned(), None)),
            byte @ 0x80.. if element == Type::BYTE => {
                let is_inside = (1..=(MOST_UTF8_BYTES - 1).min(*index))
                    .any(|back| starting_at(index - back).is_some_and(|c| c.len_utf8() as u64 > back));
                let starts = starting_at(*index).filter(is_legible);
                (is_string || is_inside || starts.is_some()).then(|| (format!("0x{byte:02x}"), starts))
            }
            code => {
                let c = char::from_u32(code.try_into().ok()?).filter(|c| is_string || is_legible(c))?;
                Some((if c == '"' { "'\"'".to_owned() } else { format!("'{}'", c.escape_debug()) }, None))
            }
        };
        // An array that is not a string's counts as text if fewer than half of its nonzero values are written as
        // numbers in the source, and the source has a string or a character that they could have come from.
        let codes: Vec<_> = indexes.iter().map(|index| code(*index)).filter(|code| *code != 0).collect();
        let numbers = codes.iter().filter(|code| self.observed.numbers.contains(code)).count();
        let is_common = |code: &u64| COMMON_CHARACTERS.iter().any(|range| range.contains(code));
        let is_usual = element == Type::BYTE || codes.iter().any(is_common);
        let is_text =
            is_string || 2 * numbers < codes.len() && is_usual && self.observed.source.contains(['"', '\'', '`']);
        indexes.iter().map(cell).collect::<Option<_>>().filter(|_| is_text)
    }
}
