//! The values of number, rune and string literals.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Pow;

use super::ast::{ExprKind, Number};
use crate::diagnostic::{Kind, Result, Span, invalid, unsupported};

const MAX_DIGITS: usize = 400;
const MAX_EXPONENT: i32 = 1200;

pub(super) fn number(text: &str, span: Span) -> Result<ExprKind> {
    let malformed = || invalid(span, format!("`{text}` is not a valid number"));
    if text.len() > MAX_DIGITS {
        return Err(Kind::Limit.at(span, format!("a number may have at most {MAX_DIGITS} digits")));
    }
    let lower = text.to_ascii_lowercase();
    if lower.ends_with('i') {
        return Err(unsupported(span, "complex numbers"));
    }
    let (radix, body) = match lower.get(..2) {
        Some("0x") => (16, &lower[2..]),
        Some("0o") => (8, &lower[2..]),
        Some("0b") => (2, &lower[2..]),
        _ => (10, &lower[..]),
    };
    let is_digit = |byte: Option<&u8>| byte.is_some_and(|byte| char::from(*byte).is_digit(radix.max(10)));
    let bytes = body.as_bytes();
    let separates = |at: usize| (at == 0 || is_digit(bytes.get(at - 1))) && is_digit(bytes.get(at + 1));
    if !body.match_indices('_').all(|(at, _)| separates(at)) {
        return Err(malformed());
    }
    let body = body.replace('_', "");
    let (mantissa, exponent) = match body.split_once(if radix == 16 { 'p' } else { 'e' }) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i32>().map_err(|_| malformed())?)),
        None => (&body[..], None),
    };
    let is_float = exponent.is_some() || mantissa.contains('.');
    if is_float && !(radix == 10 || radix == 16 && exponent.is_some()) {
        return Err(malformed());
    }
    if exponent.is_some_and(|exponent| !(-MAX_EXPONENT..=MAX_EXPONENT).contains(&exponent)) {
        return Err(Kind::Limit.at(span, format!("an exponent may be at most {MAX_EXPONENT}")));
    }
    let modern = text.contains('_') || radix < 10 || radix == 16 && is_float;
    let radix = if radix == 10 && !is_float && body.starts_with('0') { 8 } else { radix };
    let digits = BigInt::parse_bytes(mantissa.replace('.', "").as_bytes(), radix).ok_or_else(malformed)?;
    let mut value = BigRational::from_integer(digits);
    if is_float {
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        let (base, places) = if radix == 16 { (2, places * 4) } else { (10, places) };
        value *= Pow::pow(BigRational::from_integer(base.into()), exponent.unwrap_or(0) - places);
    }
    Ok(ExprKind::Number(Box::new(Number { value, is_float, modern })))
}

pub(super) fn rune(text: &str, span: Span) -> Result<ExprKind> {
    match unescape(text, span)?[..] {
        [Piece::Byte(byte)] => Ok(ExprKind::Rune(byte.into())),
        [Piece::Char(c)] => Ok(ExprKind::Rune(c)),
        _ => Err(invalid(span, "a rune literal holds exactly one character").hint("a string takes double quotes")),
    }
}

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

#[derive(Clone, Copy)]
enum Piece {
    Byte(u8),
    Char(char),
}

fn unescape(quoted: &str, span: Span) -> Result<Vec<Piece>> {
    let quote = char::from(quoted.as_bytes()[0]);
    let mut chars = quoted[1..quoted.len() - 1].chars();
    let mut pieces = Vec::new();
    while let Some(c) = chars.next() {
        let piece = if c == '\\' { escape(&mut chars, quote) } else { Some(Piece::Char(c)) };
        pieces.push(piece.ok_or_else(|| invalid(span, "invalid escape sequence"))?);
    }
    Ok(pieces)
}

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
        // These seven letters stand for the codes 7 to 13, in this order.
        _ => Piece::Byte(7 + "abtnvfr".find(first)? as u8),
    })
}
