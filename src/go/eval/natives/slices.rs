//! Package `slices`, other than its sorts.

use super::{Arguments, Given, Rows};
use crate::go::code::Item;
use crate::go::eval::context::Context;
use crate::go::eval::heap::ZERO_BASE;
use crate::go::eval::slices::Slice;
use crate::go::eval::{Flow, Value, prices};
use crate::go::syntax::BinaryOp;
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("slices.Clip", |_, args| args.give(Slice { cap: args.slice(0).len, ..args.slice(0) })),
    ("slices.Clone", clone),
    ("bytes.Clone", |cx, args| {
        args.give(append_all(
            cx,
            args.item(cx, 0),
            Slice { array: if args.slice(0).array == 0 { 0 } else { ZERO_BASE }, len: 0, cap: 0 },
            args.slice(0),
        )?)
    }),
    ("slices.Grow", |cx, args| args.give(grow(cx, args.item(cx, 0), args.slice(0), args.int(1))?)),
    ("slices.Concat", concat),
    ("slices.Insert", |cx, args| insert(cx, args, args.slice(2))),
    ("slices.Delete", delete),
    ("slices.Replace", replace),
    ("slices.Compact", compact),
    ("slices.Reverse", reverse),
    ("slices.Contains", |cx, args| args.give(index(cx, args)?.is_some())),
    ("slices.Index", |cx, args| args.give(index(cx, args)?)),
    ("slices.Equal", equal),
    ("slices.Compare", compare),
    ("slices.Max", |cx, args| extreme(cx, args, BinaryOp::Gt)),
    ("slices.Min", |cx, args| extreme(cx, args, BinaryOp::Lt)),
    ("slices.IsSorted sort.Float64sAreSorted sort.IntsAreSorted sort.StringsAreSorted", is_sorted),
    ("slices.BinarySearch", |cx, args| args.give(search(cx, args)?)),
    ("sort.SearchInts sort.SearchStrings", |cx, args| args.give(search(cx, args)?.0)),
];

pub(super) fn element(cx: &Context<'_>, slice: Slice, at: u64, item: Item) -> Flow<Value> {
    cx.spend(prices::PART).map(|()| cx.heap.read(slice.at(at, item), item.cells as usize))
}

pub(super) fn swap(cx: &mut Context<'_>, item: Item, slice: Slice, a: u64, b: u64) -> Flow {
    let (x, y) = (element(cx, slice, a, item)?, element(cx, slice, b, item)?);
    cx.heap.store(slice.at(a, item), &y);
    cx.heap.store(slice.at(b, item), &x);
    Ok(())
}

/// The first index below `len` at which `test` holds.
fn first(len: u64, mut test: impl FnMut(u64) -> Flow<bool>) -> Flow<Option<u64>> {
    (0..len).find_map(|at| test(at).map(|holds| holds.then_some(at)).transpose()).transpose()
}

fn append_all(cx: &mut Context<'_>, item: Item, slice: Slice, more: Slice) -> Flow<Slice> {
    let longer = cx.extend(item, slice, more.len)?;
    cx.copy_cells(longer.at(slice.len, item), more.array, more.len * u64::from(item.cells), false)?;
    Ok(longer)
}

fn clone(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let slice = args.slice(0);
    let keeps_pointer = slice.array == 0 || cx.target.has(LibraryFeature::AttachedClones);
    let empty = Slice { array: if keeps_pointer && slice.len == 0 { slice.array } else { ZERO_BASE }, len: 0, cap: 0 };
    args.give(append_all(cx, args.item(cx, 0), empty, slice)?)
}

fn grow(cx: &mut Context<'_>, item: Item, slice: Slice, count: i64) -> Flow<Slice> {
    let count = u64::try_from(count).map_err(|_| cx.panic_with_string("cannot be negative"))?;
    // The spare elements move along with the others.
    let grown = cx.extend(item, Slice { len: slice.cap, ..slice }, count.saturating_sub(slice.cap - slice.len))?;
    let grown = Slice { len: slice.len, ..grown };
    cx.note_reached(item, grown);
    Ok(grown)
}

fn concat(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (list, outer) = (args.slice(0), args.item(cx, 0));
    let (item, part) = (Item::of(cx.types.element(outer.ty), cx.types), |cx: &Context<'_>, at| {
        element(cx, list, at, outer).map(|part| Slice::of(&part))
    });
    let mut total = 0;
    for at in 0..list.len {
        total += part(cx, at)?.len;
        if total > cx.target.arch().max_int() {
            return Err(cx.panic_with_string("len out of range"));
        }
    }
    let whole = grow(cx, item, Slice::default(), total as i64)?;
    args.give((0..list.len).try_fold(whole, |whole, at| append_all(cx, item, whole, part(cx, at)?))?)
}

fn insert(cx: &mut Context<'_>, args: Arguments<'_>, values: Slice) -> Flow<Given> {
    let (item, slice, at) = (args.item(cx, 0), args.slice(0), args.int(1));
    if cx.target.has(LibraryFeature::CheckedEdits) {
        cx.cut(slice, at, slice.len as i64, None, item.cells)?;
    } else if values.len == 0 {
        return args.give(slice);
    } else if at as u64 > slice.len {
        // It fails in whichever slicing it comes to first.
        let fits = slice.len + values.len <= slice.cap;
        let (low, high) =
            if fits { (at.wrapping_add(values.len as i64), (slice.len + values.len) as i64) } else { (0, at) };
        cx.cut(slice, low, high, None, item.cells)?;
        return Err(cx.unsupported("this slices.Insert past the length in Go 1.21"));
    }
    splice(cx, args, [at as u64; 2], values, LibraryFeature::ClearedTails)
}

fn delete(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    cx.cut(
        slice,
        args.int(1),
        args.int(2),
        cx.target.has(LibraryFeature::CheckedEdits).then_some(slice.len as i64),
        item.cells,
    )?;
    splice(cx, args, [1, 2].map(|at| args.int(at) as u64), Slice::default(), LibraryFeature::ClearedTails)
}

fn replace(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    cx.cut(slice, args.int(1), args.int(2), None, item.cells)?;
    if args.int(1) == args.int(2) {
        return insert(cx, args, args.slice(3));
    }
    let clears =
        if args.int(2) as u64 == slice.len { LibraryFeature::ClearedReplacedEnd } else { LibraryFeature::ClearedTails };
    splice(cx, args, [1, 2].map(|at| args.int(at) as u64), args.slice(3), clears)
}

/// Replaces the elements from `start` to `end`. From the release with `clears` on, a shorter result zeroes the rest.
fn splice(
    cx: &mut Context<'_>,
    args: Arguments<'_>,
    [start, end]: [u64; 2],
    values: Slice,
    clears: LibraryFeature,
) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    let cells = |count: u64| count * u64::from(item.cells);
    cx.cut(slice, end as i64, slice.len as i64, None, item.cells)?;
    // The values may lie in the part that is about to shift.
    cx.borrow(8 * cells(values.len))?;
    let (inserted, kept) = (cx.heap.read(values.array, cells(values.len) as usize), slice.len - end);
    let result = cx.extend_keeping(item, Slice { len: start, ..slice }, values.len.saturating_add(kept), kept)?;
    if result.at(start + values.len, item) != slice.at(end, item) {
        cx.copy_cells(
            result.at(start + values.len, item),
            slice.at(end, item),
            cells(kept),
            result.array != slice.array,
        )?;
    }
    cx.heap.store(result.at(start, item), &inserted);
    drop_tail(cx, item, slice, result.len, clears).and_then(|()| args.give(result))
}

fn drop_tail(cx: &mut Context<'_>, item: Item, slice: Slice, len: u64, clears: LibraryFeature) -> Flow {
    let dropped = if cx.target.has(clears) { slice.len.saturating_sub(len) } else { 0 };
    cx.clear_cells(slice.at(len, item), dropped * u64::from(item.cells))
}

fn compact(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice, mut kept) = (args.item(cx, 0), args.slice(0), 0);
    for at in 0..slice.len {
        let value = element(cx, slice, at, item)?;
        let goes = at > 0 && cx.equal(item.ty, &value, &element(cx, slice, at - 1, item)?)?;
        if !goes && kept != at {
            cx.heap.store(slice.at(kept, item), &value);
        }
        kept += u64::from(!goes);
    }
    drop_tail(cx, item, slice, kept, LibraryFeature::ClearedTails)
        .and_then(|()| args.give(Slice { len: kept, ..slice }))
}

fn reverse(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    args.give((0..slice.len / 2).try_for_each(|at| swap(cx, item, slice, at, slice.len - 1 - at))?)
}

fn index(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Option<usize>> {
    let (item, slice, wanted) = (args.item(cx, 0), args.slice(0), args.cells(1));
    if let Some(words) =
        cx.heap.lying_words(slice.array, slice.len).filter(|_| item.cells == 1 && cx.types.layout(item.ty).bitwise)
    {
        let found = words.iter().position(|word| *word == wanted[0]);
        return cx.spend(prices::moved(8 * found.unwrap_or(words.len()) as u64)).map(|()| found);
    }
    Ok(first(slice.len, |at| cx.equal(item.ty, wanted, &element(cx, slice, at, item)?))?.map(|at| at as usize))
}

fn equal(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, a, b) = (args.item(cx, 0), args.slice(0), args.slice(1));
    args.give(
        a.len == b.len
            && first(a.len, |at| Ok(!cx.equal(item.ty, &element(cx, a, at, item)?, &element(cx, b, at, item)?)?))?
                .is_none(),
    )
}

fn compare(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, a, b) = (args.item(cx, 0), args.slice(0), args.slice(1));
    let order = |at| cx.compare(item.ty, &element(cx, a, at, item)?, &element(cx, b, at, item)?);
    args.give(first(a.len.min(b.len), |at| Ok(order(at)?.is_ne()))?.map_or(Ok(a.len.cmp(&b.len)), order)?)
}

fn extreme(cx: &mut Context<'_>, args: Arguments<'_>, op: BinaryOp) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    if slice.len == 0 {
        return Err(cx.panic_with_string(&format!("{}: empty list", args.path())));
    }
    let better =
        |best: Value, at| Ok(Value::from_slice(cx.extreme(op, item.ty, &best, &element(cx, slice, at, item)?)?));
    args.give((1..slice.len).try_fold(element(cx, slice, 0, item)?, better)?)
}

fn is_sorted(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    let descends =
        |at| Ok(cx.compare(item.ty, &element(cx, slice, at + 1, item)?, &element(cx, slice, at, item)?)?.is_lt());
    args.give(first(slice.len.saturating_sub(1), descends)?.is_none())
}

/// It halves as the library does, which shows in a slice that is not sorted.
fn search(cx: &Context<'_>, args: Arguments<'_>) -> Flow<(u64, bool)> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    let (order, mut range) = (|at| cx.compare(item.ty, &element(cx, slice, at, item)?, args.cells(1)), 0..slice.len);
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if order(middle)?.is_ge() { range.start..middle } else { middle + 1..range.end };
    }
    Ok((range.start, range.start < slice.len && order(range.start)?.is_eq()))
}
