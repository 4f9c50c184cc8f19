//! The functions of `strconv` that format and quote.
//!
//! The capacity that an `Append` function leaves depends on the pieces in which it appends its text, since one append
//! of many bytes may grow a slice to another size than many appends of one byte. So each function here appends the same
//! pieces as Go's does.

use super::{Arguments, PendingTask, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::fmt::{float_text, quoted};
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, prices};
use crate::go::types::Type;
use crate::runtime::{LibraryFeature, STACK_BUFFER_BYTES};
use crate::trace::Residence;

/// `FormatFloat` is refused for this precision and higher ones, to bound the length of its text.
const TOO_HIGH_PRECISION: i64 = 1000;

pub(super) const ROWS: Rows = &[
    ("strconv.Itoa", |cx, args| text(cx, args, itoa::Buffer::new().format(args.int(0)).to_owned())),
    ("strconv.FormatBool", |cx, args| text(cx, args, (args.int(0) == 1).to_string())),
    ("strconv.FormatInt strconv.FormatUint", |cx, args| integer(cx, args, 0).and_then(|digits| text(cx, args, digits))),
    ("strconv.FormatFloat", |cx, args| float(cx, args, 0).and_then(|digits| text(cx, args, digits))),
    ("strconv.Quote strconv.QuoteToASCII strconv.QuoteRune strconv.QuoteRuneToASCII", |cx, args| {
        quote(cx, args, 0).and_then(|quoted| text(cx, args, quoted))
    }),
    ("strconv.AppendBool", |cx, args| append(cx, args, args.slice(0), [&*(args.int(1) == 1).to_string()])),
    ("strconv.AppendInt strconv.AppendUint", |cx, args| {
        let number = integer(cx, args, 1)?;
        let (sign, digits) =
            number.split_at((number.starts_with('-') && cx.target.has(LibraryFeature::SignFirst)).into());
        append(cx, args, args.slice(0), [sign, digits])
    }),
    ("strconv.AppendFloat", append_float),
    (
        "strconv.AppendQuote strconv.AppendQuoteToASCII strconv.AppendQuoteRune strconv.AppendQuoteRuneToASCII",
        append_quoted,
    ),
];

/// Gives `text` as a new Go string.
#[inline(always)]
fn text(cx: &mut Context<'_>, args: Arguments<'_>, text: String) -> Flow<PendingTask> {
    cx.spend(prices::decoded(text.len() as u64))?;
    args.give(cx.new_string(text.into_bytes())?)
}

/// Appends each of `pieces` to `start` with an append of its own, and gives the resulting slice.
fn append<'t>(
    cx: &mut Context<'_>,
    args: Arguments<'_>,
    start: Slice,
    pieces: impl IntoIterator<Item = &'t str>,
) -> Flow<PendingTask> {
    args.give(pieces.into_iter().try_fold(start, |slice, piece| {
        cx.spend(prices::LIBRARY_CALL).and_then(|()| cx.append_bytes(slice, piece.as_bytes()))
    })?)
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// Formats the integer that is the argument at `first`, in the base that the next argument gives.
fn integer(cx: &Context<'_>, args: Arguments<'_>, first: usize) -> Flow<String> {
    let number =
        if args.path().ends_with("Uint") { i128::from(args.cells(first)[0]) } else { i128::from(args.int(first)) };
    match args.int(first + 1) {
        10 => Ok(itoa::Buffer::new().format(number).to_owned()),
        base @ 2..=36 => {
            cx.spend(4 * prices::FORMATTED).map(|()| num_bigint::BigInt::from(number).to_str_radix(base as u32))
        }
        _ => Err(cx.unsupported("a base outside 2 to 36")),
    }
}

/// Formats the float that is the argument at `first`. The next three arguments are the format, the precision and the
/// size in bits.
fn float(cx: &Context<'_>, args: Arguments<'_>, first: usize) -> Flow<String> {
    let (value, [format, precision, bits]) = (args.float(first), [1, 2, 3].map(|at| args.int(first + at)));
    if !(b"eEfgG".contains(&(format as u8)) && precision < TOO_HIGH_PRECISION && matches!(bits, 32 | 64)) {
        return Err(cx.unsupported(format_args!("{} with these arguments", args.path())));
    }
    let text = float_text(
        if bits == 32 { f64::from(value as f32) } else { value },
        bits as u8,
        char::from(format as u8),
        usize::try_from(precision).ok(),
    );
    cx.spend(prices::float_digits(text.len() + precision.max(0) as usize)).map(|()| text)
}

/// `strconv.AppendFloat`, after `fmtE` and `fmtF` in Go's `ftoa.go`. They append most of the text byte by byte, but one
/// run of significant digits and the digits of the exponent each go in at once:
///
/// ```text
/// -1.2345e+06   -  1  .  2345  e  +  06
/// 1200.5        1200  .  5
/// ```
///
/// From Go 1.27, a number without an exponent goes in byte by byte throughout.
fn append_float(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let text = float(cx, args, 1)?;
    let start = usize::from(text.starts_with('-'));
    // `run` is the range of the text that is appended at once, and `exponent` is where the exponent's digits start.
    let (run, exponent) = match text.find(['e', 'E']) {
        // The text is `+Inf`, `-Inf` or `NaN`.
        _ if text.ends_with(['f', 'N']) => (0..text.len(), text.len()),
        Some(mark) => {
            ((start + 2).min(mark)..text[..mark].trim_end_matches('0').len().max(start + 2).min(mark), mark + 2)
        }
        None if cx.target.has(LibraryFeature::BytewiseFloats) => (0..0, text.len()),
        None => (
            start..text.trim_end_matches(['0', '.']).len().min(text.find('.').unwrap_or(text.len())).max(start),
            text.len(),
        ),
    };
    let pieces = characters(&text[..run.start]).chain([&text[run.clone()]]).chain(characters(&text[run.end..exponent]));
    // In Go 1.26, the append of the minus sign to a slice with no capacity uses a stack buffer. A text that fits in the
    // buffer is then moved to the heap in one piece, and a longer text grows out of the buffer.
    let has_buffer =
        args.slice(0).cap == 0 && start == 1 && cx.target.has(LibraryFeature::NegativeFloatsUseStackBuffer);
    let first = match has_buffer {
        true if text.len() as u64 <= STACK_BUFFER_BYTES => return append(cx, args, args.slice(0), [&*text]),
        true => Slice {
            array: cx.allocate_in(Residence::Stack, Type::BYTE, STACK_BUFFER_BYTES)?,
            len: 0,
            cap: STACK_BUFFER_BYTES,
        },
        false => args.slice(0),
    };
    append(cx, args, first, pieces.chain([&text[exponent..]]))
}

/// Quotes the string or rune that is the argument at `at`.
fn quote(cx: &mut Context<'_>, args: Arguments<'_>, at: usize) -> Flow<String> {
    let (text, quote) = match args.is_string(cx, at) {
        true => (cx.reserve_scratch(args.pair(at)[1]).and_then(|()| cx.text(args.cells(at)))?.into_owned(), '"'),
        false => (args.rune(at).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().into_bytes(), '\''),
    };
    quoted(cx, &text, quote, args.path().ends_with("ASCII"))
}

/// `strconv.AppendQuote` and its relatives. Go appends one character at a time, except that the backslash and letter of
/// an escape such as `\n` or `\x` go in together.
fn append_quoted(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (text, mut start) = (quote(cx, args, 1)?, args.slice(0));
    cx.check_capacity(start.cap)?;
    if args.is_string(cx, 1)
        && start.cap - start.len < args.pair(1)[1]
        && cx.target.has(LibraryFeature::QuotingPrepares)
    {
        // The new array has space for the text and its two quotation marks.
        start = cx.regrow(start.header(), start, start.len + args.pair(1)[1] + 2, false, start.len)?;
    }
    let mut is_escaped = false;
    let ends_piece = |c: char| {
        is_escaped = c == '\\' && !is_escaped;
        !is_escaped
    };
    // In `\\`, `\"` and `\'`, Go appends the backslash on its own.
    let pieces = text
        .split_inclusive(ends_piece)
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(usize::from(matches!(piece, "\\\\" | "\\\"" | "\\'")))));
    append(cx, args, start, pieces)
}
