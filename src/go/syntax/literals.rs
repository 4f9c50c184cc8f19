//! The values of number, rune and string literals.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Pow;

use super::ast::{ExprKind, Number};
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::limits::{self, Limit};
use crate::message::message;

/// The exact value of the number literal `text`.
pub(super) fn number(text: &str, span: Span) -> Result<ExprKind> {
    let malformed = || invalid(span, message!(compiler.number, text));
    if text.len() > limits::DIGITS {
        return Err(Limit::Digits.at(span));
    }
    let lower = text.to_ascii_lowercase();
    if lower.ends_with('i') {
        return Err(unsupported(span, message!(phrase.complex)));
    }
    let (radix, body) = match lower.get(..2) {
        Some("0x") => (16, &lower[2..]),
        Some("0o") => (8, &lower[2..]),
        Some("0b") => (2, &lower[2..]),
        _ => (10, &lower[..]),
    };
    let is_digit = |byte: Option<&u8>| byte.is_some_and(|byte| char::from(*byte).is_digit(radix.max(10)));
    let bytes = body.as_bytes();
    // An underscore must stand between two digits, or between a prefix such as `0x` and a digit.
    let is_between_digits = |at: usize| (at == 0 || is_digit(bytes.get(at - 1))) && is_digit(bytes.get(at + 1));
    if !body.match_indices('_').all(|(at, _)| is_between_digits(at)) {
        return Err(malformed());
    }
    let body = body.replace('_', "");
    let (mantissa, exponent) = match body.split_once(if radix == 16 { 'p' } else { 'e' }) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i32>().map_err(|_| malformed())?)),
        None => (&body[..], None),
    };
    let is_float = exponent.is_some() || mantissa.contains('.');
    // A float is decimal, or else hexadecimal with an exponent.
    if is_float && !(radix == 10 || radix == 16 && exponent.is_some()) {
        return Err(malformed());
    }
    if exponent.is_some_and(|exponent| !(-limits::EXPONENT..=limits::EXPONENT).contains(&exponent)) {
        return Err(Limit::Exponent.at(span));
    }
    let modern = text.contains('_') || radix < 10 || radix == 16 && is_float;
    // An integer with a leading zero, such as `0755`, is octal.
    let radix = if radix == 10 && !is_float && body.starts_with('0') { 8 } else { radix };
    let digits = BigInt::parse_bytes(mantissa.replace('.', "").as_bytes(), radix).ok_or_else(malformed)?;
    let mut value = BigRational::from_integer(digits);
    if is_float {
        let fraction_digits = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        // The exponent of a hexadecimal float is a power of 2, and each digit after the point counts as 4 bits.
        let (base, shift) = if radix == 16 { (2, fraction_digits * 4) } else { (10, fraction_digits) };
        value *= Pow::pow(BigRational::from_integer(base.into()), exponent.unwrap_or(0) - shift);
    }
    Ok(ExprKind::Number(Box::new(Number { value, is_float, modern })))
}

/// The value of the rune literal `text`, which includes its quotes.
pub(super) fn rune(text: &str, span: Span) -> Result<ExprKind> {
    match unescape(text, span)?[..] {
        [Piece::Byte(byte)] => Ok(ExprKind::Rune(byte.into())),
        [Piece::Char(c)] => Ok(ExprKind::Rune(c)),
        _ => Err(invalid(span, message!(compiler.rune)).hint(message!(hint.double_quotes))),
    }
}

/// The bytes of the string literal `text`, which includes its quotes.
pub(super) fn string(text: &str, span: Span) -> Result<Vec<u8>> {
    if text.starts_with('`') {
        return Ok(text[1..text.len() - 1].replace('\r', "").into_bytes());
    }
    let mut bytes = Vec::new();
    for piece in unescape(text, span)? {
        match piece {
            Piece::Byte(byte) => bytes.push(byte),
            Piece::Char(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Ok(bytes)
}

/// What one character or escape sequence in quotes stands for. `\xff` is one byte, but `\u00ff` is a character that
/// takes two.
#[derive(Clone, Copy)]
enum Piece {
    Byte(u8),
    Char(char),
}

/// Decodes all that stands between the quotes of `quoted`.
fn unescape(quoted: &str, span: Span) -> Result<Vec<Piece>> {
    let quote = char::from(quoted.as_bytes()[0]);
    let mut chars = quoted[1..quoted.len() - 1].chars();
    let mut pieces = Vec::new();
    while let Some(c) = chars.next() {
        let piece = if c == '\\' { escape(&mut chars, quote) } else { Some(Piece::Char(c)) };
        pieces.push(piece.ok_or_else(|| invalid(span, message!(compiler.escape)))?);
    }
    Ok(pieces)
}

/// Reads the escape sequence that follows a backslash. `None` means that it is not valid between these quotes.
fn escape(chars: &mut std::str::Chars<'_>, quote: char) -> Option<Piece> {
    let first = chars.next()?;
    let mut digits = |start: u32, count, radix| {
        (0..count).try_fold(start, |sum, _| Some(sum * radix + chars.next()?.to_digit(radix)?))
    };
    Some(match first {
        '0'..='7' => Piece::Byte(digits(first.to_digit(8)?, 2, 8)?.try_into().ok()?),
        'x' => Piece::Byte(digits(0, 2, 16)?.try_into().ok()?),
        'u' => Piece::Char(char::from_u32(digits(0, 4, 16)?)?),
        'U' => Piece::Char(char::from_u32(digits(0, 8, 16)?)?),
        _ if first == quote || first == '\\' => Piece::Char(first),
        // The escapes `\a`, `\b`, `\t`, `\n`, `\v`, `\f` and `\r` stand for the codes 7 to 13, in this order.
        _ => Piece::Byte(7 + "abtnvfr".find(first)? as u8),
    })
}
