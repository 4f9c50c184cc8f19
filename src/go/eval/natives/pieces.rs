//! The functions of `strings` and `bytes` that cut, trim and split. They copy nothing: each piece that they return
//! points into the array of their first argument.

use std::ops::Range;

use super::counting::count_fields;
use super::runes::decoded;
use super::text::{find_rune, has_at_end, in_set, index, matches};
use super::{Arguments, PendingTask, Rows};
use crate::go::code::ElementType;
use crate::go::eval::context::Context;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, Value};
use crate::go::utf8::{first_rune, runes};
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("strings.TrimPrefix bytes.TrimPrefix", |cx, args| args.give(without_end(cx, args, false)?.0)),
    ("strings.TrimSuffix bytes.TrimSuffix", |cx, args| args.give(without_end(cx, args, true)?.0)),
    ("strings.CutPrefix bytes.CutPrefix", |cx, args| args.give(without_end(cx, args, false)?)),
    ("strings.CutSuffix bytes.CutSuffix", |cx, args| args.give(without_end(cx, args, true)?)),
    ("strings.Cut bytes.Cut", |cx, args| cut(cx, args, false)),
    ("strings.CutLast bytes.CutLast", |cx, args| cut(cx, args, true)),
    ("strings.TrimSpace bytes.TrimSpace", |cx, args| trim(cx, args, [true, true], char::is_whitespace)),
    ("strings.Trim bytes.Trim", |cx, args| trim(cx, args, [true, true], in_set(cx, args)?)),
    ("strings.TrimLeft bytes.TrimLeft", |cx, args| trim(cx, args, [true, false], in_set(cx, args)?)),
    ("strings.TrimRight bytes.TrimRight", |cx, args| trim(cx, args, [false, true], in_set(cx, args)?)),
    ("strings.Split bytes.Split", |cx, args| split(cx, args, false, -1)),
    ("strings.SplitN bytes.SplitN", |cx, args| split(cx, args, false, args.int(2))),
    ("strings.SplitAfter bytes.SplitAfter", |cx, args| split(cx, args, true, -1)),
    ("strings.SplitAfterN bytes.SplitAfterN", |cx, args| split(cx, args, true, args.int(2))),
    ("strings.Fields bytes.Fields", fields),
];

/// The headers of the pieces are stored in the result about this many cells at a time, which is faster than one by one.
const BATCH_CELLS: usize = 4096;

/// The string or slice of bytes that is being cut, which is the function's first argument.
#[derive(Clone, Copy)]
struct Whole {
    /// For a string, the capacity here is its length.
    slice: Slice,
    /// How many cells the value takes: 2 for a string, and 3 for a slice.
    cells: usize,
}

impl Whole {
    fn of(cx: &Context<'_>, args: Arguments<'_>) -> Self {
        let ([array, len], cells) = (args.pair(0), cx.types.cells(args.ty(0)));
        Self { slice: Slice { array, len, cap: args.cells(0)[cells - 1] }, cells }
    }

    fn len(self) -> usize {
        self.slice.len as usize
    }

    /// The value `whole[start:end]`, or `whole[start:end:end]` if it is `clipped`.
    #[inline(always)]
    fn piece(self, range: Range<usize>, clipped: bool) -> Value {
        let (Slice { array, cap, .. }, end) = (self.slice, range.end as u64);
        let cut = Slice::reslice(
            array,
            cap,
            [range.start as u64, end, if clipped || self.cells == 2 { end } else { cap }],
            1,
        )
        .expect("it is a part");
        Value::from_buf_and_len([cut.array, cut.len, cut.cap, 0], self.cells)
    }

    /// A nil slice, or an empty string.
    fn nil(self) -> Value {
        Value::from_elem(0, self.cells)
    }
}

/// `CutPrefix`, or `CutSuffix` if `last` is set: the text without the second argument at that end, and whether it was
/// there.
fn without_end(cx: &Context<'_>, args: Arguments<'_>, last: bool) -> Flow<(Value, bool)> {
    let (whole, found) = (Whole::of(cx, args), has_at_end(cx, args, last)?);
    let cut = if found { args.pair(1)[1] as usize } else { 0 };
    Ok((whole.piece(if last { 0..whole.len() - cut } else { cut..whole.len() }, false), found))
}

/// `Cut`, or `CutLast` if `last` is set.
fn cut(cx: &Context<'_>, args: Arguments<'_>, last: bool) -> Flow<PendingTask> {
    let (whole, found) = (Whole::of(cx, args), index(cx, args, last)?);
    let after = found.map_or(whole.nil(), |at| whole.piece(at + args.pair(1)[1] as usize..whole.len(), false));
    args.give((whole.piece(0..found.unwrap_or(whole.len()), false), (after, found.is_some())))
}

/// Removes the runes for which `is_trimmed` holds from the `left` end, the `right` end or both. If trimming from the
/// left leaves nothing, the result is nil, as it is in package `bytes`.
fn trim(
    cx: &Context<'_>,
    args: Arguments<'_>,
    [left, right]: [bool; 2],
    is_trimmed: impl Fn(char) -> bool,
) -> Flow<PendingTask> {
    let whole = Whole::of(cx, args);
    let kept = |last| find_rune(cx, args, last, |rune| !is_trimmed(rune));
    let Some(start) = (if left { kept(false)? } else { Some(0) }) else { return args.give(whole.nil()) };
    let text = cx.unpaid_text(args.cells(0))?;
    let end = if right {
        kept(true)?.map_or(0, |last| last + first_rune(&text[last..]).map_or(0, |rune| rune.1))
    } else {
        whole.len()
    };
    args.give(whole.piece(start..end, false))
}

/// Gives a new slice of pieces, with the capacity `cap`. Each piece is a range of the text, and a flag for whether Go
/// clips its capacity to its length. Old releases clip no piece.
fn give_all(
    cx: &mut Context<'_>,
    args: Arguments<'_>,
    cap: u64,
    pieces: impl Iterator<Item = (Range<usize>, bool)>,
) -> Flow<PendingTask> {
    let whole = Whole::of(cx, args);
    let elem = ElementType::of(args.ty(0), cx.types);
    let clips = cx.target.has(LibraryFeature::ClippedPieces);
    let mut all = Slice { array: cx.library_array(elem, cap)?, len: 0, cap };
    let mut batch = Vec::new();
    for (range, clipped) in pieces {
        batch.extend_from_slice(&whole.piece(range, clipped && clips));
        all.len += 1;
        if batch.len() > BATCH_CELLS {
            cx.heap.store(all.at(all.len, elem) - batch.len() as u64, &batch);
            batch.clear();
            cx.reserve(0)?;
        }
    }
    cx.heap.store(all.at(all.len, elem) - batch.len() as u64, &batch);
    args.give(all)
}

/// `Split` and its relatives, after `genSplit` in Go's `strings` and `bytes`. There are at most `most` pieces, or any
/// number if `most` is negative.
fn split(cx: &mut Context<'_>, args: Arguments<'_>, keeps_separator: bool, most: i64) -> Flow<PendingTask> {
    let (len, width, limit) = (args.pair(0)[1] as usize, args.pair(1)[1] as usize, usize::try_from(most).ok());
    let clamped = |wanted: usize, most: usize| {
        (if cx.target.has(LibraryFeature::ClampedSplits) { wanted.min(most) } else { wanted }) as u64
    };
    if most == 0 {
        return args.give(Slice::default());
    }
    let found = matches(cx, args, limit.map_or(usize::MAX, |limit| limit - usize::from(width > 0)))?;
    // An empty separator splits the text into its runes, as Go's `explode` does.
    if width == 0 {
        if args.is_string(cx, 0)
            && !cx.target.has(LibraryFeature::ExplodesAnyBytes)
            && str::from_utf8(&decoded(cx, args)?).is_err()
        {
            return Err(cx.unsupported("splitting text that is not UTF-8 into characters before Go 1.20"));
        }
        let count = found.iter().filter(|start| (**start as usize) < len).count();
        let cap =
            if args.is_string(cx, 0) { count as u64 } else { limit.map_or(len as u64, |limit| clamped(limit, len)) };
        let is_rest = |at: usize| at as u64 + 1 >= cap;
        return give_all(
            cx,
            args,
            cap,
            (0..count)
                .map(|at| (found[at] as usize..found.get(at + 1).map_or(len, |next| *next as usize), !is_rest(at))),
        );
    }
    let start = |at: usize| at.checked_sub(1).map_or(0, |before| found[before] as usize + width);
    let end = |at: usize| found.get(at).map_or(len, |end| *end as usize + if keeps_separator { width } else { 0 });
    let cap = limit.map_or(found.len() as u64 + 1, |limit| clamped(limit, len + 1));
    give_all(cx, args, cap, (0..=found.len()).map(|at| (start(at)..end(at), at < found.len())))
}

/// `Fields`, which splits the text at runs of white space.
fn fields(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let text = decoded(cx, args)?;
    // The offsets at which fields start and end, in turn. Their number is odd while the loop is inside a field.
    let mut edges = Vec::new();
    let mut at = 0;
    if !text.is_ascii() && args.is_string(cx, 0) && cx.target.has(LibraryFeature::FieldsEstimatesCapacity) {
        return Err(cx.unsupported("strings.Fields on text outside ASCII in Go 1.9"));
    }
    cx.reserve_scratch(text.len() as u64 * 8)?;
    // An extra space at the end closes the last field.
    for (rune, width) in runes(&text).chain([(' ', 0)]) {
        if rune.is_whitespace() == (edges.len() % 2 == 1) {
            edges.push(at as u32);
        }
        at += width;
    }
    // For text outside ASCII, Go calls `FieldsFunc`.
    if !text.is_ascii() {
        count_fields(cx, edges.len() / 2);
    }
    give_all(cx, args, edges.len() as u64 / 2, edges.chunks(2).map(|pair| (pair[0] as usize..pair[1] as usize, true)))
}
