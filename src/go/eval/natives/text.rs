//! Searching, trimming and splitting text. A piece shares the bytes of the whole.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{Arguments, Given, Rows};
use crate::go::code::Item;
use crate::go::eval::context::Context;
use crate::go::eval::slices::Slice;
use crate::go::eval::{Flow, prices};
use crate::go::types::Type;
use crate::go::utf8::{last_rune, runes};

pub(super) const ROWS: Rows = &[
    ("bytes.Equal", |cx, args| args.give(cx.equal(Type::STRING, args.cells(0), args.cells(1))?)),
    ("strings.Compare", |cx, args| args.give(cx.compare(Type::STRING, args.cells(0), args.cells(1))?)),
    ("strings.Contains", |cx, args| args.give(index(cx, args, false)?.is_some())),
    ("strings.Index", |cx, args| args.give(index(cx, args, false)?)),
    ("strings.LastIndex", |cx, args| args.give(index(cx, args, true)?)),
    ("strings.Count", |cx, args| args.give(matches(cx, args, usize::MAX)?.len())),
    ("strings.HasPrefix", |cx, args| args.give(without_prefix(cx, args)?.is_some())),
    ("strings.HasSuffix", |cx, args| args.give(without_suffix(cx, args)?.is_some())),
    ("strings.TrimPrefix", |cx, args| args.give(piece(args, without_prefix(cx, args)?.unwrap_or(whole(args))))),
    ("strings.TrimSuffix", |cx, args| args.give(piece(args, without_suffix(cx, args)?.unwrap_or(whole(args))))),
    ("strings.TrimSpace", |cx, args| args.give(piece(args, trimmed(cx, args, [true, true], char::is_whitespace)?))),
    ("strings.Trim", |cx, args| trim_set(cx, args, [true, true])),
    ("strings.TrimLeft", |cx, args| trim_set(cx, args, [true, false])),
    ("strings.TrimRight", |cx, args| trim_set(cx, args, [false, true])),
    ("strings.Split", split),
    ("strings.Fields", fields),
    ("strings.Join", join),
    ("strings.Repeat", repeat),
    ("strings.Replace", |cx, args| replace(cx, args, usize::try_from(args.int(3)).unwrap_or(usize::MAX))),
    ("strings.ReplaceAll", |cx, args| replace(cx, args, usize::MAX)),
    ("strings.ToUpper", |cx, args| change_case(cx, args, u8::to_ascii_uppercase)),
    ("strings.ToLower", |cx, args| change_case(cx, args, u8::to_ascii_lowercase)),
    ("utf8.RuneCountInString", |cx, args| {
        cx.spend(prices::decoded(args.pair(0)[1])).and_then(|()| args.give(runes(&cx.text(args.cells(0))?).count()))
    }),
];

fn whole(args: Arguments<'_>) -> Range<usize> {
    0..args.pair(0)[1] as usize
}

/// Of the first argument.
fn piece(args: Arguments<'_>, range: Range<usize>) -> [u64; 2] {
    let [text, len] = args.pair(0);
    let cut = Slice::cut(text, len, [range.start as u64, range.end as u64, range.end as u64], 1).expect("it is a part");
    [cut.array, cut.len]
}

fn index(cx: &Context<'_>, args: Arguments<'_>, last: bool) -> Flow<Option<usize>> {
    let (text, wanted) = (cx.unpaid_text(args.cells(0))?, cx.text(args.cells(1))?);
    let found = if last { memmem::rfind(&text, &wanted) } else { memmem::find(&text, &wanted) };
    let passed = found.map_or(text.len(), |at| if last { text.len() - at } else { at });
    cx.spend(prices::searched(passed as u64) + prices::decoded(wanted.len() as u64)).map(|()| found)
}

/// Where the second argument is in the first, at most this many times. An empty one is around every rune.
fn matches(cx: &Context<'_>, args: Arguments<'_>, most: usize) -> Flow<Vec<usize>> {
    let (text, wanted) = (cx.text(args.cells(0))?, cx.text(args.cells(1))?);
    cx.spend(prices::searched(text.len() as u64) + prices::decoded(wanted.len() as u64))?;
    let mut found = Vec::new();
    let add = |at: usize| {
        found.push(at);
        cx.reserve(16 * found.len() as u64).and_then(|()| cx.spend(prices::PART))
    };
    if wanted.is_empty() {
        let ends = runes(&text).scan(0, |end, (_, width)| Some(*end + width).inspect(|next| *end = *next));
        [0].into_iter().chain(ends).take(most).try_for_each(add)?;
    } else {
        memmem::find_iter(&text, &*wanted).take(most).try_for_each(add)?;
    }
    Ok(found)
}

fn without_prefix(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Option<Range<usize>>> {
    let ([text, len], [_, own]) = (args.pair(0), args.pair(1));
    Ok((own <= len && cx.equal(Type::STRING, &[text, own], args.cells(1))?).then_some(own as usize..len as usize))
}

fn without_suffix(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Option<Range<usize>>> {
    let ([text, len], [_, own]) = (args.pair(0), args.pair(1));
    Ok((own <= len && cx.equal(Type::STRING, &[text + len - own, own], args.cells(1))?)
        .then(|| 0..(len - own) as usize))
}

fn trimmed(
    cx: &Context<'_>,
    args: Arguments<'_>,
    [left, right]: [bool; 2],
    goes: impl Fn(char) -> bool,
) -> Flow<Range<usize>> {
    let text = cx.unpaid_text(args.cells(0))?;
    let start = runes(&text).take_while(|(rune, _)| left && goes(*rune)).map(|(_, width)| width).sum();
    let mut end = text.len();
    while let Some((_, width)) = last_rune(&text[start..end]).filter(|(rune, _)| right && goes(*rune)) {
        end -= width;
    }
    cx.spend(2 * prices::decoded((start + text.len() - end) as u64)).map(|()| start..end)
}

fn trim_set(cx: &mut Context<'_>, args: Arguments<'_>, sides: [bool; 2]) -> Flow<Given> {
    cx.spend(2 * prices::decoded(args.pair(1)[1]))?;
    let set: FxHashSet<_> = runes(&cx.text(args.cells(1))?).map(|(rune, _)| rune).collect();
    args.give(piece(args, trimmed(cx, args, sides, |rune| set.contains(&rune))?))
}

fn pieces(
    cx: &mut Context<'_>,
    args: Arguments<'_>,
    ranges: impl ExactSizeIterator<Item = Range<usize>>,
) -> Flow<Given> {
    let len = ranges.len() as u64;
    cx.reserve(16 * len)?;
    let array = cx.library_array(Item::of(Type::STRING, cx.types), len)?;
    ranges.zip(0..).for_each(|(range, at)| cx.heap.store(array + 2 * at, &piece(args, range)));
    args.give(Slice { array, len, cap: len })
}

fn split(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (found, width) = (matches(cx, args, usize::MAX)?, args.pair(1)[1] as usize);
    if width == 0 {
        return pieces(cx, args, found.windows(2).map(|pair| pair[0]..pair[1]));
    }
    let between = |at: usize| {
        at.checked_sub(1).map_or(0, |before| found[before] + width)..found.get(at).copied().unwrap_or(whole(args).end)
    };
    pieces(cx, args, (0..found.len() + 1).map(between))
}

fn fields(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    cx.spend(prices::decoded(args.pair(0)[1]))?;
    let (mut ranges, mut at) = (Vec::<Range<usize>>::new(), 0);
    for (rune, width) in runes(&cx.text(args.cells(0))?) {
        match ranges.last_mut().filter(|last| last.end == at) {
            _ if rune.is_whitespace() => {}
            Some(last) => last.end += width,
            None => cx.reserve(32 * ranges.len() as u64).map(|()| ranges.push(at..at + width))?,
        }
        at += width;
    }
    pieces(cx, args, ranges.into_iter())
}

fn join(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (parts, separator, mut joined) = (args.slice(0), cx.text(args.cells(1))?, Vec::new());
    for at in 0..parts.len {
        let part = cx.heap.read(parts.array + 2 * at, 2);
        cx.reserve(2 * (joined.len() + separator.len()) as u64 + 2 * part[1])?;
        joined.extend(if at > 0 { &*separator } else { &[] });
        joined.extend(&*cx.text(&part)?);
    }
    args.give(cx.new_string(joined)?)
}

fn repeat(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let times = u64::try_from(args.int(1)).map_err(|_| cx.panic_with_string("strings: negative Repeat count"))?;
    cx.borrow(args.pair(0)[1].saturating_mul(times))?;
    args.give(cx.new_string(cx.text(args.cells(0))?.repeat(times as usize))?)
}

fn replace(cx: &mut Context<'_>, args: Arguments<'_>, most: usize) -> Flow<Given> {
    let found = matches(cx, args, most)?;
    if found.is_empty() {
        return args.give(args.pair(0));
    }
    let (text, width, new) = (cx.text(args.cells(0))?, args.pair(1)[1] as usize, cx.text(args.cells(2))?);
    let len = (text.len() - found.len() * width) as u64 + found.len() as u64 * new.len() as u64;
    cx.borrow(len + 8 * found.len() as u64)?;
    let (mut replaced, mut copied) = (Vec::with_capacity(len as usize), 0);
    for at in found {
        replaced.extend(&text[std::mem::replace(&mut copied, at + width)..at]);
        replaced.extend(&*new);
    }
    replaced.extend(&text[copied..]);
    args.give(cx.new_string(replaced)?)
}

fn change_case(cx: &mut Context<'_>, args: Arguments<'_>, change: fn(&u8) -> u8) -> Flow<Given> {
    cx.borrow(args.pair(0)[1]).and_then(|()| cx.spend(prices::decoded(args.pair(0)[1])))?;
    let text = cx.text(args.cells(0))?;
    let is_cased = |rune: char| !rune.is_ascii() && (rune.is_lowercase() || rune.is_uppercase());
    if !str::from_utf8(&text).is_ok_and(|text| !text.contains(is_cased)) {
        return Err(cx.unsupported("changing the case of letters outside ASCII, or of text that is not UTF-8"));
    }
    let changed: Vec<_> = text.iter().map(change).collect();
    args.give(if changed == *text { args.pair(0) } else { cx.new_string(changed)? })
}
