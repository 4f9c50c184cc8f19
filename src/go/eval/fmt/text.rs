//! Formats and quotes strings and runes.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use super::allocations::{NUMBER_BYTES, Written};
use super::{Printer, quoted_pieces};
use crate::go::eval::context::Context;
use crate::go::eval::ledger::Request;
use crate::go::eval::library_memory::{BYTE, Scratch};
use crate::go::eval::{Flow, prices};
use crate::go::utf8::runes;
use crate::runtime::LibraryFeature;

/// Whether the rune is in a range for which all supported releases of Go agree on the Unicode categories. Go updates
/// its Unicode tables every few releases, so elsewhere a character may be a letter in one release and unassigned in
/// another.
fn is_same_in_all_releases(rune: char) -> bool {
    matches!(u32::from(rune),
        0..=0x294 | 0x296..=0x52F | 0x1E00..=0x209F | 0x20A0..=0x20BE | 0x2100..=0x23FE | 0x2460..=0x2B4F | 0x3000..=0x30FF | 0x3400..=0x4DB5
        | 0x4E00..=0x9FD5 | 0xAC00..=0xD7A3 | 0xE000..=0xF8FF | 0xFE00..=0x10000 | 0x1F300..=0x1F6C5 | 0x1F910..=0x1F91E)
}

/// The Unicode category of a rune. The program is refused if the answer may depend on the release.
pub(crate) fn category(cx: &Context<'_>, rune: char) -> Flow<Category> {
    if is_same_in_all_releases(rune) {
        return Ok(get_general_category(rune));
    }
    Err(cx.unsupported(format_args!(
        "asking what kind of character U+{:04X} is, which depends on the release's Unicode tables",
        u32::from(rune)
    )))
}

/// Go's `unicode.IsPrint`: true for the ASCII space, and for everything outside the categories of controls (C) and
/// separators (Z).
pub(crate) fn is_printable(cx: &Context<'_>, rune: char) -> Flow<bool> {
    Ok(rune == ' ' || !category(cx, rune)?.abbreviation().starts_with(['C', 'Z']))
}

impl Printer<'_, '_> {
    /// How many bytes of `text` the directive's precision lets through.
    pub(super) fn shown_len(&self, text: &[u8]) -> usize {
        self.job.spec.precision.map_or(text.len(), |most| runes(text).take(most).map(|rune| rune.1).sum())
    }

    /// Prints a string. Returns false, and prints nothing, if the verb is not one for strings.
    pub(super) fn string(&mut self, text: &[u8], verb: char) -> Flow<bool> {
        let cut = self.shown_len(text);
        match verb {
            's' => self.pad(&text[..cut])?,
            'v' if !self.job.spec.go_syntax => self.pad(&text[..cut])?,
            'v' | 'q' if self.job.spec.sharp => return Err(self.cx.unsupported("%#q")),
            'v' | 'q' => {
                let quoted = self.quote(&text[..cut], '"')?;
                self.count_quoting(cut as u64, &quoted);
                self.pad(quoted)?;
            }
            'x' | 'X' => {
                // A byte takes up to five characters, as in ` 0xff`.
                self.cx.reserve(text.len() as u64 * 5)?;
                self.cx.spend(prices::FORMATTED * text.len() as u64)?;
                let bytes = text[..self.job.spec.precision.unwrap_or(usize::MAX).min(text.len())].iter().enumerate();
                let pairs = bytes.map(|(at, byte)| {
                    let (gap, prefix) =
                        (self.job.spec.space && at > 0, self.job.spec.sharp && (self.job.spec.space || at == 0));
                    format!("{}{}{byte:02x}", " ".repeat(gap.into()), "0x".repeat(prefix.into()))
                });
                let hex: String = pairs.collect();
                let hex = if verb == 'X' { hex.to_ascii_uppercase() } else { hex };
                self.pad_as(hex.as_bytes(), Written::InPieces)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Counts what it takes to turn a text of `len` bytes into `quoted` (`fmtQ` in `fmt/format.go`).
    fn count_quoting(&mut self, len: u64, quoted: &str) {
        if self.job.printer.is_none() {
            return;
        }
        // A text that can't fit in the printer's array gets one with space for the two quotation marks.
        let cap = if len > NUMBER_BYTES { len + 2 } else { NUMBER_BYTES };
        if cap > NUMBER_BYTES {
            self.count(Request::array(BYTE, cap));
        }
        self.count_pieces(Scratch::with_capacity(BYTE, cap), quoted_pieces(quoted));
        self.count_measuring(quoted.as_bytes());
    }

    /// Prints an integer as a character: `'a'` for `%q`, or `U+0061` for `%U`.
    pub(super) fn code_point(&mut self, value: u64, verb: char) -> Flow {
        let rune = u32::try_from(value).ok().and_then(char::from_u32);
        let rune = rune.ok_or_else(|| self.cx.unsupported(format_args!("%{verb} on a number that is no character")))?;
        if verb == 'q' {
            let quoted = self.quote(rune.to_string().as_bytes(), '\'')?;
            return self.pad(quoted);
        }
        let shown =
            if self.job.spec.sharp && is_printable(self.cx, rune)? { format!(" '{rune}'") } else { String::new() };
        let (digits, fewest) = (self.cx.integer_text(value.into(), 16), self.job.spec.precision.unwrap_or(0).max(4));
        // Besides the digits, Go makes space for `U+` and a quoted character.
        if fewest as u64 + 9 > NUMBER_BYTES {
            self.leave_call_uncounted();
        }
        self.pad_with_spaces(&format!("U+{:0>fewest$}{shown}", digits.to_ascii_uppercase()))
    }

    /// Puts `text` between two `quote` characters with Go's escapes, as `appendQuotedWith` in `strconv/quote.go` does.
    /// The `+` flag also escapes everything outside ASCII.
    pub(super) fn quote(&mut self, text: &[u8], quote: char) -> Flow<String> {
        // A byte takes up to four characters, as in `\xff`.
        self.cx.reserve(text.len() as u64 * 4)?;
        self.cx.spend(prices::transformed(text.len() as u64))?;
        let mut quoted = String::from(quote);
        for chunk in text.utf8_chunks() {
            for rune in chunk.valid().chars() {
                let code = u32::from(rune);
                quoted += &match code {
                    _ if rune == quote || rune == '\\' => format!("\\{rune}"),
                    // The codes 7 to 13 have the short escapes `\a` to `\r`.
                    7..=13 => format!("\\{}", char::from(b"abtnvfr"[code as usize - 7])),
                    _ if (rune.is_ascii() || !self.job.spec.plus) && is_printable(self.cx, rune)? => rune.to_string(),
                    0x7F if !self.cx.target.has(LibraryFeature::ShortDeleteEscape) => "\\u007f".to_owned(),
                    _ if rune.is_ascii() => format!("\\x{code:02x}"),
                    ..=0xFFFF => format!("\\u{code:04x}"),
                    _ => format!("\\U{code:08x}"),
                };
            }
            quoted.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
        }
        quoted.push(quote);
        Ok(quoted)
    }
}
