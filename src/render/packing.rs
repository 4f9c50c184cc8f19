//! Compresses markup that repeats itself, such as the steps of a stepper. `packing.js` restores it.
//!
//! The method is LZ77. The formats that browsers can decompress by themselves look back only 32 KiB, which is less than
//! one large picture, so with them a step could not refer to the step before it.
//!
//! The packed text is Base64. Its bytes are the length of the whole text, and then any number of these four:
//!
//! 1. a count of bytes that are new,
//! 2. those bytes,
//! 3. a count of bytes that are repeated from earlier in the text,
//! 4. how far back those start.
//!
//! A number takes seven bits of each byte, lowest first. The eighth bit is set if more bytes follow.

use std::hash::BuildHasher;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxBuildHasher;

/// A shorter repetition takes less space if it is written out.
const SHORTEST_REPETITION: usize = 6;
/// Earlier text is looked up by its first so many bytes. The long key finds the same shape in the step before, and the
/// short key finds the parts that all shapes have in common.
const KEY_LENGTHS: [usize; 3] = [8, 32, 128];
const SLOTS: usize = 1 << 18;

/// Remembers the latest position at which each key of one length was seen. Keys with the same slot replace each other.
struct Index {
    key_length: usize,
    positions: Vec<u32>,
}

impl Index {
    /// Records the key at the position `at`, and returns the position that its slot had before.
    fn replace(&mut self, text: &[u8], at: usize) -> usize {
        let key = &text[at..text.len().min(at + self.key_length)];
        std::mem::replace(&mut self.positions[FxBuildHasher.hash_one(key) as usize % SLOTS], at as u32) as usize
    }
}

pub(super) fn pack(text: &str) -> String {
    let (text, mut packed) = (text.as_bytes(), Vec::new());
    let mut indexes = KEY_LENGTHS.map(|key_length| Index { key_length, positions: vec![0; SLOTS] });
    push_number(&mut packed, text.len());
    let mut done = 0;
    // Looking only at the ends of words and of values is several times faster than looking at every byte.
    for at in memchr::memchr3_iter(b'"', b' ', b';', text).filter(|at| *at > 0) {
        let candidates = indexes.each_mut().map(|index| index.replace(text, at));
        if at < done {
            continue;
        }
        let length_from = |from: usize| common_length(text[from..].iter(), text[at..].iter());
        let (after, from) = candidates.map(|from| (length_from(from), from)).into_iter().max().unwrap_or_default();
        let before = common_length(text[..from].iter().rev(), text[done..at].iter().rev());
        if before + after >= SHORTEST_REPETITION {
            push_part(&mut packed, &text[done..at - before], before + after, at - from);
            done = at + after;
        }
    }
    push_part(&mut packed, &text[done..], 0, 0);
    STANDARD.encode(packed)
}

fn common_length<'t>(first: impl Iterator<Item = &'t u8>, second: impl Iterator<Item = &'t u8>) -> usize {
    first.zip(second).take_while(|(first, second)| first == second).count()
}

fn push_part(packed: &mut Vec<u8>, new: &[u8], repeated: usize, distance: usize) {
    push_number(packed, new.len());
    packed.extend_from_slice(new);
    push_number(packed, repeated);
    push_number(packed, distance);
}

fn push_number(packed: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        packed.push(number as u8 | 0x80);
        number >>= 7;
    }
    packed.push(number as u8);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn take_number(bytes: &mut impl Iterator<Item = u8>) -> usize {
        let byte = usize::from(bytes.next().unwrap());
        if byte < 0x80 { byte } else { byte - 0x80 + 0x80 * take_number(bytes) }
    }

    /// Follows the description at the top of this file. The browser's tests check `packing.js` on whole pages.
    fn unpack(packed: &str) -> String {
        let (mut bytes, mut text) = (STANDARD.decode(packed).unwrap().into_iter(), Vec::new());
        let length = take_number(&mut bytes);
        while text.len() < length {
            let new = take_number(&mut bytes);
            text.extend(bytes.by_ref().take(new));
            let (repeated, distance) = (take_number(&mut bytes), take_number(&mut bytes));
            for _ in 0..repeated {
                text.push(text[text.len() - distance]);
            }
        }
        String::from_utf8(text).unwrap()
    }

    proptest! {
        #[test]
        fn nothing_is_lost(text in "(<p class=\"[abé]\">|[ ;切功]|( a){0,90}|x{0,200}){0,40}") {
            prop_assert_eq!(unpack(&pack(&text)), text);
        }
    }
}
