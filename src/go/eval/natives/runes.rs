//! Packages `unicode` and `unicode/utf8`.

use std::borrow::Cow;

use unicode_general_category::get_general_category;

use super::{Arguments, PendingTask, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::fmt::{category, is_printable};
use crate::go::eval::library_memory::counting_of_runes;
use crate::go::eval::{Flow, prices};
use crate::go::utf8::{LONGEST_RUNE, first_rune, last_rune, runes};
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("utf8.RuneCount utf8.RuneCountInString", |cx, args| {
        count_rune_count(cx, args)?;
        args.give(runes(&decoded(cx, args)?).count())
    }),
    ("utf8.Valid utf8.ValidString", |cx, args| args.give(str::from_utf8(&decoded(cx, args)?).is_ok())),
    ("utf8.DecodeRune utf8.DecodeRuneInString", |cx, args| {
        args.give(first_rune(&end(cx, args, false)?).unwrap_or(NO_RUNE))
    }),
    ("utf8.DecodeLastRune utf8.DecodeLastRuneInString", |cx, args| {
        args.give(last_rune(&end(cx, args, true)?).unwrap_or(NO_RUNE))
    }),
    ("utf8.FullRune utf8.FullRuneInString", |cx, args| {
        let start = end(cx, args, false)?;
        args.give(
            !start.is_empty()
                && !str::from_utf8(&start).is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none()),
        )
    }),
    ("utf8.RuneLen", |_, args| args.give(args.rune(0).map(char::len_utf8))),
    // Every byte of a rune but the first has the bits 10xxxxxx.
    ("utf8.RuneStart", |_, args| args.give(args.int(0) & 0xC0 != 0x80)),
    ("utf8.ValidRune", |_, args| args.give(args.rune(0).is_some())),
    ("utf8.EncodeRune", encode),
    ("unicode.IsSpace", |_, args| args.give(args.rune(0).is_some_and(char::is_whitespace))),
    ("unicode.IsControl", |_, args| args.give(args.rune(0).is_some_and(char::is_control))),
    ("unicode.IsLetter", |cx, args| is_in(cx, args, "L")),
    ("unicode.IsUpper", |cx, args| is_in(cx, args, "Lu")),
    ("unicode.IsLower", |cx, args| is_in(cx, args, "Ll")),
    ("unicode.IsNumber", |cx, args| is_in(cx, args, "N")),
    ("unicode.IsDigit", |cx, args| is_in(cx, args, "Nd")),
    ("unicode.IsPunct", |cx, args| is_in(cx, args, "P")),
    ("unicode.IsSymbol", |cx, args| is_in(cx, args, "S")),
    ("unicode.IsPrint strconv.IsPrint", |cx, args| {
        args.give(args.rune(0).map_or(Ok(false), |rune| is_printable(cx, rune))?)
    }),
    ("unicode.Is", is_han),
    ("unicode.ToUpper", |cx, args| {
        args.give(args.rune(0).map_or(Ok(args.int(0)), |rune| in_case(cx, rune, true).map(|rune| rune as i64))?)
    }),
    ("unicode.ToLower", |cx, args| {
        args.give(args.rune(0).map_or(Ok(args.int(0)), |rune| in_case(cx, rune, false).map(|rune| rune as i64))?)
    }),
];

/// What the decoding functions return for an empty text: `utf8.RuneError` and a width of 0.
const NO_RUNE: (char, usize) = (char::REPLACEMENT_CHARACTER, 0);

/// The bytes of the first argument. This pays for decoding all of them.
pub(super) fn decoded<'c>(cx: &'c Context<'_>, args: Arguments<'_>) -> Flow<Cow<'c, [u8]>> {
    cx.spend(prices::decoded(args.pair(0)[1])).and_then(|()| cx.text(args.cells(0)))
}

/// Counts what the real function allocates to count the runes of the first argument, if that is a slice of bytes.
pub(super) fn count_rune_count(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow {
    if cx.ledger.is_on && cx.target.has(LibraryFeature::RuneCountConverts) && !args.is_string(cx, 0) {
        let request = counting_of_runes(cx.target, &cx.text(args.cells(0))?);
        cx.count_value(request);
    }
    Ok(())
}

/// Enough bytes from the start of the first argument to hold one rune, or from its end if `last` is set.
fn end<'c>(cx: &'c Context<'_>, args: Arguments<'_>, last: bool) -> Flow<Cow<'c, [u8]>> {
    let ([text, len], longest) = (args.pair(0), LONGEST_RUNE as u64);
    cx.text(&[if last { text + len.saturating_sub(longest) } else { text }, len.min(longest)])
}

fn encode(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (into, rune) = (args.slice(0), args.rune(1).unwrap_or(char::REPLACEMENT_CHARACTER));
    if rune.len_utf8() as u64 > into.len {
        return Err(cx.index_panic(rune.len_utf8() as u64 - 1, false, into.len));
    }
    cx.heap.store_bytes(into.array, rune.encode_utf8(&mut [0; 4]).as_bytes());
    args.give(rune.len_utf8())
}

/// Gives whether the rune's Unicode category starts with `wanted`. So `L` matches every letter, and `Lu` only capitals.
fn is_in(cx: &Context<'_>, args: Arguments<'_>, wanted: &str) -> Flow<PendingTask> {
    args.give(
        args.rune(0)
            .map(|rune| category(cx, rune))
            .transpose()?
            .is_some_and(|own| own.abbreviation().starts_with(wanted)),
    )
}

/// `unicode.Is`. The model declares no range table but `unicode.Han`, so the first argument can only be that or nil.
fn is_han(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    cx.check_not_nil(args.cells(0)[0])?;
    // The category is not needed, but asking for it refuses a rune on which releases may differ.
    args.rune(1).map(|rune| category(cx, rune)).transpose()?;
    args.give(matches!(args.int(1), 0x3005 | 0x3007 | 0x3021..=0x3029 | 0x3038..=0x303B | 0x3400..=0x9FFF))
}

/// A rune in upper case if `upper` is set, and otherwise in lower case. This knows the basic Latin, Greek and Cyrillic
/// letters, whose cases are the same in every release. Any other letter that has a case is refused.
pub(super) fn in_case(cx: &Context<'_>, rune: char, upper: bool) -> Flow<char> {
    match u32::from(rune) {
        // Rust turns each of these into several capitals, such as ß into SS, while Go leaves them as they are.
        0xDF | 0x149 | 0x390 | 0x3B0 => Ok(rune),
        ..=0x17F | 0x386..=0x3CE | 0x400..=0x45F | 0xFF21..=0xFF5A => {
            Ok(if upper { rune.to_uppercase().next() } else { rune.to_lowercase().next() }.unwrap_or(rune))
        }
        _ if !rune.is_lowercase() && !rune.is_uppercase() && get_general_category(rune).abbreviation() != "Lt" => {
            Ok(rune)
        }
        _ => Err(cx.unsupported(format_args!(
            "changing the case of U+{:04X}, which depends on the release's Unicode tables",
            u32::from(rune)
        ))),
    }
}
