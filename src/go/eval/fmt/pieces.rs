//! Splits a formatted text into the pieces in which `strconv` appends it.
//!
//! One append of many bytes may grow a slice to another size than many appends of one byte. So the pieces decide both
//! the capacity that an `Append` function leaves, and what formatting allocates.

use crate::runtime::{LibraryFeature, Target};

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// The pieces of a float, after `fmtE` and `fmtF` in Go's `ftoa.go`. They append most of the text byte by byte, but one
/// run of significant digits and the digits of the exponent each go in at once:
///
/// ```text
/// -1.2345e+06   -  1  .  2345  e  +  06
/// 1200.5        1200  .  5
/// ```
///
/// From Go 1.27, a number without an exponent goes in byte by byte throughout.
pub(crate) fn float_pieces(target: Target, text: &str) -> impl Iterator<Item = &str> {
    let start = usize::from(text.starts_with('-'));
    // `run` is the range of the text that is appended at once, and `exponent` is where the exponent's digits start.
    let (run, exponent) = match text.find(['e', 'E']) {
        // The text is `+Inf`, `-Inf` or `NaN`.
        _ if text.ends_with(['f', 'N']) => (0..text.len(), text.len()),
        Some(mark) => {
            ((start + 2).min(mark)..text[..mark].trim_end_matches('0').len().max(start + 2).min(mark), mark + 2)
        }
        None if target.has(LibraryFeature::BytewiseFloats) => (0..0, text.len()),
        None => (
            start..text.trim_end_matches(['0', '.']).len().min(text.find('.').unwrap_or(text.len())).max(start),
            text.len(),
        ),
    };
    let before_exponent = characters(&text[run.end..exponent]);
    characters(&text[..run.start]).chain([&text[run]]).chain(before_exponent).chain([&text[exponent..]])
}

/// The pieces of a quoted string or rune. Go appends one character at a time, except that the backslash and letter of an
/// escape such as `\n` or `\x` go in together.
pub(crate) fn quoted_pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    let ends_piece = move |c: char| {
        is_escaped = c == '\\' && !is_escaped;
        !is_escaped
    };
    // In `\\`, `\"` and `\'`, Go appends the backslash on its own.
    text.split_inclusive(ends_piece)
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(usize::from(matches!(piece, "\\\\" | "\\\"" | "\\'")))))
}
