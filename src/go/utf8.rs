//! Decodes UTF-8 as Go does: each byte that is not part of a valid sequence is read as one U+FFFD of width 1.

/// The most bytes that one rune takes in UTF-8.
pub(super) const LONGEST_RUNE: usize = 4;

/// The first rune of `text` and its width in bytes, or `None` if the text is empty.
#[inline(always)]
pub(super) fn first_rune(text: &[u8]) -> Option<(char, usize)> {
    if text.first()?.is_ascii() {
        return Some((text[0].into(), 1));
    }
    wide_rune(text)
}

/// The slow path of [`first_rune`], for a text that does not start with an ASCII character.
fn wide_rune(text: &[u8]) -> Option<(char, usize)> {
    let rune = text[..text.len().min(LONGEST_RUNE)].utf8_chunks().next()?.valid().chars().next();
    Some(rune.map_or((char::REPLACEMENT_CHARACTER, 1), |rune| (rune, rune.len_utf8())))
}

/// The last rune of `text` and its width in bytes, or `None` if the text is empty.
pub(super) fn last_rune(text: &[u8]) -> Option<(char, usize)> {
    let ending = |width: usize| first_rune(&text[text.len() - width..]).filter(|rune| rune.1 == width);
    if text.is_empty() {
        return None;
    }
    // Any byte decodes with a width of 1, if only as U+FFFD, so that width is tried last.
    (2..=text.len().min(LONGEST_RUNE)).find_map(ending).or_else(|| ending(1))
}

/// The runes of `text`, each with its width in bytes.
pub(super) fn runes(mut text: &[u8]) -> impl Iterator<Item = (char, usize)> {
    std::iter::from_fn(
        #[inline(always)]
        move || first_rune(text).inspect(|(_, width)| text = &text[*width..]),
    )
}
