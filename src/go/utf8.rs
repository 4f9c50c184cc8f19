//! Go's reading of bytes as text.

/// The runes of Go text, each with its length in bytes. Every invalid byte is one U+FFFD.
pub(super) fn runes(bytes: &[u8]) -> impl Iterator<Item = (char, usize)> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().map(|_| (char::REPLACEMENT_CHARACTER, 1));
        chunk.valid().chars().map(|rune| (rune, rune.len_utf8())).chain(invalid)
    })
}
