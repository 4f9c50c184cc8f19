//! The parsing behind `strconv.ParseInt`, `ParseUint` and `ParseFloat`. Each function gives a number and a status,
//! which `library/go/strconv.go` turns into an error.

use super::runes::decoded;
use super::{Arguments, PendingTask, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::{Flow, prices};
use crate::runtime::LibraryFeature;
use crate::trace::Uncounted;

pub(super) const ROWS: Rows = &[("model.parseInteger", integer), ("model.parseFloat", float)];

// These are the statuses.
const GOOD: u64 = 0;
const BAD_SYNTAX: u64 = 1;
const OUT_OF_RANGE: u64 = 2;

/// A longer text is refused as a float. Go's parser keeps only 800 digits, so it might round such a text differently
/// from Rust's.
const LONGEST_FLOAT: usize = 700;

/// `parseInteger(text, base, bits, signed)`. A base of 0 is taken from the text's prefix, and 0 bits mean the size of
/// `int`.
fn integer(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (text, signed) = (decoded(cx, args)?.to_ascii_lowercase(), args.int(3) == 1);
    let bits = if args.int(2) == 0 { 8 * cx.target.arch().word() as i64 } else { args.int(2) };
    let (negative, digits) = match &text[..] {
        [sign @ (b'-' | b'+'), digits @ ..] if signed => (*sign == b'-', digits),
        digits => (false, digits),
    };
    let (base, digits) = match (args.int(1), digits) {
        (0, [b'0', b'x', rest @ ..]) if !rest.is_empty() => (16, rest),
        (0, [b'0', b'b', rest @ ..]) if !rest.is_empty() && cx.target.has(LibraryFeature::ParsesBasePrefixes) => {
            (2, rest)
        }
        (0, [b'0', b'o', rest @ ..]) if !rest.is_empty() && cx.target.has(LibraryFeature::ParsesBasePrefixes) => {
            (8, rest)
        }
        (0, [b'0', ..]) => (8, digits),
        (0, _) => (10, digits),
        (base, _) => (base, digits),
    };
    if !(2..=36).contains(&base) || !(2..=64).contains(&bits) || args.int(1) == 0 && digits.contains(&b'_') {
        return Err(cx.unsupported("parsing with this base or size, or with `_` in the number"));
    }
    let values = || digits.iter().map_while(|digit| char::from(*digit).to_digit(base as u32));
    // The sum stops growing at 2⁶⁴, which is out of range for every size.
    let magnitude = values().fold(0u128, |sum, digit| (sum * base as u128 + u128::from(digit)).min(1 << 64));
    // This is the largest magnitude that fits, such as 127 for a positive `int8` and 128 for a negative one.
    let most = (1 << (bits - i64::from(signed))) - u128::from(!negative);
    let number = |magnitude: u128| if negative { (magnitude as u64).wrapping_neg() } else { magnitude as u64 };
    let is_malformed = digits.is_empty() || values().count() < digits.len();
    args.give(match (is_malformed, magnitude > most) {
        (true, true) => return Err(cx.unsupported("parsing a number that is both too large and misspelt")),
        (true, false) => (0, BAD_SYNTAX),
        (false, true) if !signed && !cx.target.has(LibraryFeature::ClampedParsing) => (u64::MAX, OUT_OF_RANGE),
        (false, true) => (number(most), OUT_OF_RANGE),
        (false, false) => (number(magnitude), GOOD),
    })
}

/// `parseFloat(text, bits)`.
fn float(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let text = String::from_utf8_lossy(&decoded(cx, args)?).to_ascii_lowercase();
    if text.contains('_') || text.trim_start_matches(['+', '-']).starts_with("0x") || text.len() > LONGEST_FLOAT {
        return Err(cx.unsupported("parsing a float that is hexadecimal, has `_`, or is this long"));
    }
    let parse = |text: &str| if args.int(1) == 32 { text.parse::<f32>().map(f64::from) } else { text.parse() };
    let parsed = parse(&text);
    // For a number that is too large and is followed by other text, some releases make two errors.
    let is_too_large = |end: usize| text.get(..end).is_some_and(|start| parse(start).is_ok_and(f64::is_infinite));
    if cx.ledger.is_on && parsed.is_err() {
        cx.spend(prices::decoded(text.len().pow(2) as u64))?;
        if (1..text.len()).any(is_too_large) {
            cx.leave_uncounted(Uncounted::Library("strconv.ParseFloat"));
        }
    }
    args.give(match parsed {
        Ok(number) if number.is_infinite() && !text.contains("inf") => (number, OUT_OF_RANGE),
        // Rust accepts a sign before `nan`, and Go does not.
        Ok(number) if !number.is_nan() || text == "nan" => (number, GOOD),
        _ => (0.0, BAD_SYNTAX),
    })
}
