//! The functions of `strings` and `bytes` that search text, or build new text.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::runes::{count_rune_count, decoded, in_case};
use super::{Arguments, PendingTask, Rows, new_bytes};
use crate::go::code::ElementType;
use crate::go::eval::context::Context;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, prices};
use crate::go::types::Type;
use crate::go::utf8::{LONGEST_RUNE, last_rune, runes};
use crate::runtime::LibraryFeature;

/// The characters of which `strings.Repeat` has a run as a constant, each with the length of that run.
const CONSTANT_RUNS: [(u8, usize); 5] = [(b' ', 128), (b'-', 128), (b'0', 64), (b'=', 128), (b'\t', 64)];

pub(super) const ROWS: Rows = &[
    ("bytes.Equal", |cx, args| args.give(cx.equal(Type::STRING, args.cells(0), args.cells(1))?)),
    ("strings.EqualFold bytes.EqualFold", equal_fold),
    ("strings.Compare bytes.Compare", |cx, args| args.give(cx.compare(Type::STRING, args.cells(0), args.cells(1))?)),
    ("strings.Contains bytes.Contains", |cx, args| args.give(index(cx, args, false)?.is_some())),
    ("strings.Index bytes.Index", |cx, args| args.give(index(cx, args, false)?)),
    ("strings.LastIndex bytes.LastIndex", |cx, args| args.give(index(cx, args, true)?)),
    ("strings.IndexByte bytes.IndexByte", |cx, args| args.give(find(cx, args, &[args.int(1) as u8], false)?)),
    ("strings.LastIndexByte bytes.LastIndexByte", |cx, args| args.give(find(cx, args, &[args.int(1) as u8], true)?)),
    ("strings.IndexRune bytes.IndexRune", |cx, args| {
        args.give(find_rune(cx, args, false, |rune| Some(rune) == args.rune(1))?)
    }),
    ("strings.ContainsRune bytes.ContainsRune", |cx, args| {
        args.give(find_rune(cx, args, false, |rune| Some(rune) == args.rune(1))?.is_some())
    }),
    ("strings.IndexAny bytes.IndexAny", |cx, args| args.give(find_rune(cx, args, false, in_set(cx, args)?)?)),
    ("strings.LastIndexAny bytes.LastIndexAny", |cx, args| args.give(find_rune(cx, args, true, in_set(cx, args)?)?)),
    ("strings.ContainsAny bytes.ContainsAny", |cx, args| {
        args.give(find_rune(cx, args, false, in_set(cx, args)?)?.is_some())
    }),
    ("strings.Count bytes.Count", |cx, args| {
        count_counting(cx, args)?;
        args.give(matches(cx, args, usize::MAX)?.len())
    }),
    ("strings.HasPrefix bytes.HasPrefix", |cx, args| args.give(has_at_end(cx, args, false)?)),
    ("strings.HasSuffix bytes.HasSuffix", |cx, args| args.give(has_at_end(cx, args, true)?)),
    ("strings.Clone", |cx, args| {
        let residence = cx.take_result_residence();
        cx.count_make(args.pair(0)[1], residence);
        cx.count_copy(args.pair(0)[1]);
        cx.reserve_scratch(args.pair(0)[1])
            .and_then(|()| args.give(cx.new_unshared_string(cx.text(args.cells(0))?.into_owned())?))
    }),
    ("strings.Join bytes.Join", join),
    ("strings.Repeat bytes.Repeat", repeat),
    ("strings.Replace bytes.Replace", |cx, args| replace(cx, args, usize::try_from(args.int(3)).unwrap_or(usize::MAX))),
    ("strings.ReplaceAll bytes.ReplaceAll", |cx, args| replace(cx, args, usize::MAX)),
    ("strings.ToUpper bytes.ToUpper", |cx, args| change_case(cx, args, true)),
    ("strings.ToLower bytes.ToLower", |cx, args| change_case(cx, args, false)),
    ("bytes.Runes", to_runes),
];

/// The offset at which `wanted` first occurs in the first argument, or last occurs if `last` is set.
fn find(cx: &Context<'_>, args: Arguments<'_>, wanted: &[u8], last: bool) -> Flow<Option<usize>> {
    let text = cx.unpaid_text(args.cells(0))?;
    let found = if last { memmem::rfind(&text, wanted) } else { memmem::find(&text, wanted) };
    let passed = found.map_or(text.len(), |at| if last { text.len() - at } else { at });
    cx.spend(prices::searched(passed as u64) + prices::decoded(wanted.len() as u64)).map(|()| found)
}

/// The offset at which the second argument first occurs in the first argument, or last occurs if `last` is set.
pub(super) fn index(cx: &Context<'_>, args: Arguments<'_>, last: bool) -> Flow<Option<usize>> {
    find(cx, args, &cx.text(args.cells(1))?, last)
}

/// The offset of the first rune of the first argument for which `is_wanted` holds, or of the last such rune if `last`
/// is set.
pub(super) fn find_rune(
    cx: &Context<'_>,
    args: Arguments<'_>,
    last: bool,
    is_wanted: impl Fn(char) -> bool,
) -> Flow<Option<usize>> {
    let (text, mut passed) = (cx.unpaid_text(args.cells(0))?, 0);
    let found = loop {
        let next = if last { last_rune(&text[..text.len() - passed]) } else { runes(&text[passed..]).next() };
        let Some((rune, width)) = next else { break None };
        passed += width;
        if is_wanted(rune) {
            break Some(if last { text.len() - passed } else { passed - width });
        }
    };
    cx.spend(2 * prices::decoded(passed as u64)).map(|()| found)
}

/// Returns a test for whether a rune occurs in the second argument, which is the set of `Trim` or `IndexAny`.
pub(super) fn in_set(cx: &Context<'_>, args: Arguments<'_>) -> Flow<impl Fn(char) -> bool + use<>> {
    cx.spend(2 * prices::decoded(args.pair(1)[1]))?;
    let set: FxHashSet<_> = runes(&cx.text(args.cells(1))?).map(|(rune, _)| rune).collect();
    Ok(move |rune| set.contains(&rune))
}

/// The offsets of up to `most` occurrences of the second argument in the first, none overlapping another. An empty text
/// occurs at the start and after every rune.
pub(super) fn matches(cx: &Context<'_>, args: Arguments<'_>, most: usize) -> Flow<Vec<u32>> {
    let (text, wanted) = (cx.unpaid_text(args.cells(0))?, cx.text(args.cells(1))?);
    let mut found = Vec::new();
    let add = |at: usize| {
        found.push(at as u32);
        cx.reserve(CELL_BYTES * found.len() as u64).and_then(|()| cx.spend(prices::PART))
    };
    if wanted.is_empty() {
        let ends = runes(&text).scan(0, |end, (_, width)| Some(*end + width).inspect(|next| *end = *next));
        [0].into_iter().chain(ends).take(most).try_for_each(add)?;
    } else {
        memmem::find_iter(&text, &*wanted).take(most).try_for_each(add)?;
    }
    let passed = if found.len() < most { text.len() as u64 } else { found.last().copied().unwrap_or(0).into() };
    cx.spend(prices::searched(passed) + prices::decoded(wanted.len() as u64)).map(|()| found)
}

/// Whether the first argument starts with the second, or ends with it if `last` is set.
pub(super) fn has_at_end(cx: &Context<'_>, args: Arguments<'_>, last: bool) -> Flow<bool> {
    let ([text, len], [_, own]) = (args.pair(0), args.pair(1));
    Ok(own <= len && cx.equal(Type::STRING, &[if last { text + len - own } else { text }, own], args.cells(1))?)
}

fn equal_fold(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    cx.spend(prices::transformed(args.pair(0)[1] + args.pair(1)[1]))?;
    let (a, b) = (cx.text(args.cells(0))?, cx.text(args.cells(1))?);
    let folded = |rune| {
        // Unicode's simple case folding, which Go uses, does not equate these Turkish letters with `i` and `I`.
        if matches!(rune, 'İ' | 'ı') {
            Ok(rune)
        } else {
            in_case(cx, rune, true).and_then(|upper| in_case(cx, upper, false))
        }
    };
    for ((a, _), (b, _)) in runes(&a).zip(runes(&b)) {
        if a != b && folded(a)? != folded(b)? {
            return args.give(false);
        }
    }
    args.give(runes(&a).count() == runes(&b).count())
}

/// Counts what `Count` allocates. For an empty separator it counts runes.
fn count_counting(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow {
    if args.pair(1)[1] == 0 { count_rune_count(cx, args) } else { Ok(()) }
}

/// How the real function gets the array for a new text.
#[derive(Clone, Copy, PartialEq)]
enum Made {
    /// It appends the text to an empty slice, so the capacity is rounded up to a size class.
    ByAppend,
    /// It calls `make` with the text's length.
    ByMake,
    /// It asks for memory that is not zeroed, as a `strings.Builder` does. A slice's capacity is then its length.
    Unzeroed,
}

/// Gives `text` as a new string if the argument at `like` is a string, and otherwise as a new slice. `made` says how a
/// slice is made. A string is always built in a `strings.Builder` of the right size.
fn give_new(cx: &mut Context<'_>, args: Arguments<'_>, like: usize, text: Vec<u8>, made: Made) -> Flow<PendingTask> {
    if !args.is_string(cx, like) && made != Made::Unzeroed {
        return args.give(new_bytes(cx, &text, made == Made::ByAppend)?);
    }
    cx.count_unzeroed(text.len() as u64);
    match args.is_string(cx, like) {
        true => args.give(cx.new_string(text)?),
        false => args.give(cx.without_counting(|cx| new_bytes(cx, &text, false))?),
    }
}

fn join(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (parts, elem) = (args.slice(0), args.element_type(cx, 0));
    let separator = cx.text(args.cells(1))?;
    let mut joined = Vec::new();
    // `strings.Join` returns a single part itself, without copying it.
    if parts.len == 1 && args.is_string(cx, 1) {
        return args.give(cx.heap.read(parts.array, 2));
    }
    for at in 0..parts.len {
        let part = cx.heap.read(parts.at(at, elem), 2);
        cx.reserve(2 * (joined.len() + separator.len()) as u64 + 2 * part[1])?;
        joined.extend(if at > 0 { &*separator } else { &[] });
        joined.extend(&*cx.text(&part)?);
    }
    cx.count_copy(joined.len() as u64);
    give_new(cx, args, 1, joined, if parts.len == 1 { Made::ByAppend } else { Made::Unzeroed })
}

fn repeat(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let package = args.signature.routine.package();
    let times =
        u64::try_from(args.int(1)).map_err(|_| cx.panic_with_string(&format!("{package}: negative Repeat count")))?;
    if times == 1 && args.is_string(cx, 0) && cx.target.has(LibraryFeature::RepeatOnceShares) {
        return args.give(args.pair(0));
    }
    cx.reserve_scratch(args.pair(0)[1].saturating_mul(times))?;
    let repeated = cx.text(args.cells(0))?.repeat(times as usize);
    let is_in_run = |(byte, len): &(u8, usize)| repeated.len() <= *len && repeated.iter().all(|own| own == byte);
    if args.is_string(cx, 0)
        && cx.target.has(LibraryFeature::RepeatsFromConstants)
        && CONSTANT_RUNS.iter().any(is_in_run)
    {
        return args.give(cx.new_string(repeated)?);
    }
    cx.count_copy(repeated.len() as u64);
    give_new(cx, args, 0, repeated, Made::Unzeroed)
}

/// `Replace`, for up to `most` occurrences. If nothing changes, `strings.Replace` returns its argument, while
/// `bytes.Replace` returns a copy.
fn replace(cx: &mut Context<'_>, args: Arguments<'_>, most: usize) -> Flow<PendingTask> {
    let found = matches(cx, args, most)?;
    if most > 0 {
        count_counting(cx, args)?;
    }
    if args.is_string(cx, 0) && (found.is_empty() || cx.text(args.cells(1))? == cx.text(args.cells(2))?) {
        return args.give(args.pair(0));
    }
    let (text, width, new) = (cx.text(args.cells(0))?, args.pair(1)[1] as usize, cx.text(args.cells(2))?);
    let len = (text.len() - found.len() * width) as u64 + found.len() as u64 * new.len() as u64;
    // Besides the new text, the list of offsets takes four bytes for each occurrence.
    cx.reserve_scratch(len + 4 * found.len() as u64)?;
    let (mut replaced, mut copied) = (Vec::with_capacity(len as usize), 0);
    for at in found.iter().map(|at| *at as usize) {
        replaced.extend(&text[std::mem::replace(&mut copied, at + width)..at]);
        replaced.extend(&*new);
    }
    replaced.extend(&text[copied..]);
    cx.count_copy(replaced.len() as u64);
    give_new(cx, args, 0, replaced, if found.is_empty() { Made::ByAppend } else { Made::ByMake })
}

fn change_case(cx: &mut Context<'_>, args: Arguments<'_>, upper: bool) -> Flow<PendingTask> {
    cx.reserve_scratch(2 * args.pair(0)[1])?;
    let text = decoded(cx, args)?;
    let changed = match str::from_utf8(&text) {
        Ok(ascii) if ascii.is_ascii() => {
            if upper {
                ascii.to_ascii_uppercase()
            } else {
                ascii.to_ascii_lowercase()
            }
        }
        Ok(text) => cx
            .spend(prices::transformed(text.len() as u64))
            .and_then(|()| text.chars().map(|rune| in_case(cx, rune, upper)).collect())?,
        Err(_) => return Err(cx.unsupported("changing the case of text that is not UTF-8")),
    };
    if !args.is_string(cx, 0) {
        if !text.is_ascii() {
            return Err(cx.unsupported("changing the case of bytes outside ASCII"));
        }
        let is_copied =
            changed.as_bytes() == &*text && !text.is_empty() && cx.target.has(LibraryFeature::CopiesUnchangedCase);
        return give_new(cx, args, 0, changed.into_bytes(), if is_copied { Made::ByAppend } else { Made::Unzeroed });
    }
    if changed.as_bytes() == &*text {
        return args.give(args.pair(0));
    }
    if text.is_ascii() {
        return give_new(cx, args, 0, changed.into_bytes(), Made::Unzeroed);
    }
    // For other text Go calls `Map`, which leaves room for one more rune. The changed runes may still be wider.
    let mut builder = cx.count_unzeroed(args.pair(0)[1] + LONGEST_RUNE as u64);
    cx.count_appends(&mut builder, changed.chars().map(char::len_utf8));
    args.give(cx.new_string(changed.into_bytes())?)
}

fn to_runes(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    count_rune_count(cx, args)?;
    // Each byte may become a rune's cell, in a vector that may have twice the capacity that it uses.
    cx.reserve_scratch(2 * CELL_BYTES * args.pair(0)[1])?;
    let cells: Vec<u64> = runes(&decoded(cx, args)?).map(|(rune, _)| rune.into()).collect();
    let (len, array) =
        (cells.len() as u64, cx.library_array(ElementType::of(Type::RUNE, cx.types), cells.len() as u64)?);
    cx.heap.store(array, &cells);
    args.give(Slice { array, len, cap: len })
}
