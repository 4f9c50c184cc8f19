//! The functions of `strconv` that format and quote.
//!
//! The capacity that an `Append` function leaves depends on the pieces in which it appends its text. So each function
//! here appends the same pieces as Go's does.

use super::{Arguments, PendingTask, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::fmt::{float_pieces, quoted, quoted_pieces};
use crate::go::eval::library_memory::{BYTE, Scratch};
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, prices};
use crate::go::types::Type;
use crate::runtime::{LibraryFeature, STACK_BUFFER_BYTES};
use crate::trace::Residence;

/// `FormatFloat` is refused for this precision and higher ones, to bound the length of its text.
const TOO_HIGH_PRECISION: i64 = 1000;
/// The decimal text of a number in this range comes from a table (`nSmalls` in Go's `itoa.go`).
const SMALL_NUMBERS: std::ops::Range<i128> = 0..100;
/// Most integers have no more digits than this.
const USUAL_DIGITS: usize = 8;
/// `FormatFloat` builds its text in a slice with at least this capacity, and with 4 bytes more than the precision.
const FLOAT_BYTES: i64 = 24;

pub(super) const ROWS: Rows = &[
    ("strconv.Itoa", |cx, args| format_integer(cx, args, args.int(0).into(), 10)),
    ("strconv.FormatBool", |cx, args| text(cx, args, (args.int(0) == 1).to_string())),
    ("strconv.FormatInt strconv.FormatUint", |cx, args| {
        integer(cx, args, 0).and_then(|(number, base)| format_integer(cx, args, number, base))
    }),
    ("strconv.FormatFloat", format_float),
    ("strconv.Quote strconv.QuoteToASCII strconv.QuoteRune strconv.QuoteRuneToASCII", format_quoted),
    ("strconv.AppendBool", |cx, args| append(cx, args, args.slice(0), [&*(args.int(1) == 1).to_string()])),
    ("strconv.AppendInt strconv.AppendUint", |cx, args| {
        let number = integer(cx, args, 1).map(|(number, base)| cx.integer_text(number, base))?;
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
    text_in(cx, args, text, Residence::Heap)
}

/// Like [`text`], for a result that real Go has in this `residence`.
fn text_in(cx: &mut Context<'_>, args: Arguments<'_>, text: String, residence: Residence) -> Flow<PendingTask> {
    cx.spend(prices::decoded(text.len() as u64))?;
    let text = cx.new_string(text.into_bytes())?;
    args.give(cx.placed_text(text, residence))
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

/// The integer that is the argument at `first`, and the base that the next argument gives.
fn integer(cx: &Context<'_>, args: Arguments<'_>, first: usize) -> Flow<(i128, u32)> {
    let number =
        if args.path().ends_with("Uint") { i128::from(args.cells(first)[0]) } else { i128::from(args.int(first)) };
    match args.int(first + 1) {
        10 => Ok((number, 10)),
        base @ 2..=36 => cx.spend(4 * prices::FORMATTED).map(|()| (number, base as u32)),
        _ => Err(cx.unsupported("a base outside 2 to 36")),
    }
}

/// `Itoa`, `FormatInt` and `FormatUint`. The function that makes the string is never inlined, so the string is on the
/// heap even if the caller drops it.
fn format_integer(cx: &mut Context<'_>, args: Arguments<'_>, number: i128, base: u32) -> Flow<PendingTask> {
    let mut digits = Vec::with_capacity(USUAL_DIGITS);
    cx.format_integer(number, base, &mut digits);
    if base != 10 || !SMALL_NUMBERS.contains(&number) {
        cx.count_conversion_to_string(digits.len() as u64, Residence::Heap);
    }
    cx.spend(prices::decoded(digits.len() as u64))?;
    args.give(cx.new_string(digits)?)
}

/// `FormatFloat`, which appends to a slice of its own and converts that to a string.
fn format_float(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (residence, digits) = (cx.take_result_residence(), float(cx, args, 0)?);
    let residence = if cx.target.has(LibraryFeature::FormatsFloatsApart) { Residence::Heap } else { residence };
    if cx.ledger.is_on {
        let mut scratch = cx.count_make(FLOAT_BYTES.max(args.int(2) + 4) as u64, Residence::Stack);
        cx.count_appends(&mut scratch, float_pieces(cx.target, &digits).map(str::len));
        cx.count_conversion_to_string(digits.len() as u64, residence);
    }
    text_in(cx, args, digits, residence)
}

/// `Quote` and its relatives, which append to a slice of their own and convert that to a string. For a string, the
/// slice starts with half as much again as the string's length (`quoteWith` in `strconv/quote.go`).
fn format_quoted(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (residence, quoted) = (cx.take_result_residence(), quote(cx, args, 0)?);
    let mut scratch = match args.is_string(cx, 0) {
        true => cx.count_make(3 * args.pair(0)[1] / 2, Residence::Stack),
        false => Scratch::with_capacity(BYTE, 0),
    };
    cx.count_appends(&mut scratch, quoted_pieces(&quoted).map(str::len));
    cx.count_conversion_to_string(quoted.len() as u64, residence);
    text_in(cx, args, quoted, residence)
}

/// Formats the float that is the argument at `first`. The next three arguments are the format, the precision and the
/// size in bits.
fn float(cx: &mut Context<'_>, args: Arguments<'_>, first: usize) -> Flow<String> {
    let (value, [format, precision, bits]) = (args.float(first), [1, 2, 3].map(|at| args.int(first + at)));
    if !(b"eEfgG".contains(&(format as u8)) && precision < TOO_HIGH_PRECISION && matches!(bits, 32 | 64)) {
        return Err(cx.unsupported(format_args!("{} with these arguments", args.path())));
    }
    let value = if bits == 32 { f64::from(value as f32) } else { value };
    cx.format_float(value, bits as u8, char::from(format as u8), usize::try_from(precision).ok())
}

fn append_float(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let text = float(cx, args, 1)?;
    // In Go 1.26, the append of the minus sign to a slice with no capacity uses a stack buffer. A text that fits in the
    // buffer is then moved to the heap in one piece, and a longer text grows out of the buffer.
    let has_buffer =
        args.slice(0).cap == 0 && text.starts_with('-') && cx.target.has(LibraryFeature::NegativeFloatsUseStackBuffer);
    let first = match has_buffer {
        true if text.len() as u64 <= STACK_BUFFER_BYTES => return append(cx, args, args.slice(0), [&*text]),
        true => Slice {
            array: cx.allocate_in(Residence::Stack, Type::BYTE, STACK_BUFFER_BYTES)?,
            len: 0,
            cap: STACK_BUFFER_BYTES,
        },
        false => args.slice(0),
    };
    append(cx, args, first, float_pieces(cx.target, &text))
}

/// Quotes the string or rune that is the argument at `at`.
fn quote(cx: &mut Context<'_>, args: Arguments<'_>, at: usize) -> Flow<String> {
    let (text, quote) = match args.is_string(cx, at) {
        true => (cx.reserve_scratch(args.pair(at)[1]).and_then(|()| cx.text(args.cells(at)))?.into_owned(), '"'),
        false => (args.rune(at).unwrap_or(char::REPLACEMENT_CHARACTER).to_string().into_bytes(), '\''),
    };
    quoted(cx, &text, quote, args.path().ends_with("ASCII"))
}

/// `strconv.AppendQuote` and its relatives.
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
    append(cx, args, start, quoted_pieces(&text))
}
