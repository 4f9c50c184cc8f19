//! Go's reading of bytes as text. Every invalid byte is one U+FFFD.

/// The first rune, with its width.
#[inline(always)]
pub(super) fn first_rune(text: &[u8]) -> Option<(char, usize)> {
    if text.first()?.is_ascii() {
        return Some((text[0].into(), 1));
    }
    wide_rune(text)
}

fn wide_rune(text: &[u8]) -> Option<(char, usize)> {
    let rune = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next();
    Some(rune.map_or((char::REPLACEMENT_CHARACTER, 1), |rune| (rune, rune.len_utf8())))
}

pub(super) fn last_rune(text: &[u8]) -> Option<(char, usize)> {
    let ending = |width: usize| first_rune(&text[text.len() - width..]).filter(|rune| rune.1 == width);
    (2..=text.len().min(4)).chain((1..=text.len()).take(1)).find_map(ending)
}

/// Each with its width.
pub(super) fn runes(mut text: &[u8]) -> impl Iterator<Item = (char, usize)> {
    std::iter::from_fn(
        #[inline(always)]
        move || first_rune(text).inspect(|(_, width)| text = &text[*width..]),
    )
}
