//! The functions of package `slices` that take no callback, and those of `sort` that only read a slice. The sorts are
//! in [`sorting`](super::sorting).

use super::sorting::count_sort_interface;
use super::{Arguments, PendingTask, Rows};
use crate::go::code::ElementType;
use crate::go::eval::context::Context;
use crate::go::eval::heap::ZERO_BASE;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, Value, prices};
use crate::go::syntax::BinaryOp;
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("slices.Clip", |_, args| args.give(Slice { cap: args.slice(0).len, ..args.slice(0) })),
    ("slices.Clone", clone),
    ("bytes.Clone", |cx, args| {
        args.give(append_all(
            cx,
            args.element_type(cx, 0),
            Slice { array: if args.slice(0).array == 0 { 0 } else { ZERO_BASE }, len: 0, cap: 0 },
            args.slice(0),
        )?)
    }),
    ("slices.Grow", |cx, args| args.give(grow(cx, args.element_type(cx, 0), args.slice(0), args.int(1))?)),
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
    ("slices.Max", |cx, args| min_or_max(cx, args, BinaryOp::Gt)),
    ("slices.Min", |cx, args| min_or_max(cx, args, BinaryOp::Lt)),
    ("slices.IsSorted sort.Float64sAreSorted sort.IntsAreSorted sort.StringsAreSorted", is_sorted),
    ("slices.BinarySearch", |cx, args| args.give(search(cx, args)?)),
    ("sort.SearchInts sort.SearchStrings", |cx, args| args.give(search(cx, args)?.0)),
];

/// A copy of the element at the index `at`, which is not checked against the length.
pub(super) fn element(cx: &Context<'_>, slice: Slice, at: u64, elem: ElementType) -> Flow<Value> {
    cx.spend(prices::PART).map(|()| cx.heap.read(slice.at(at, elem), elem.cells as usize))
}

pub(super) fn swap(cx: &mut Context<'_>, elem: ElementType, slice: Slice, a: u64, b: u64) -> Flow {
    let (x, y) = (element(cx, slice, a, elem)?, element(cx, slice, b, elem)?);
    cx.heap.store(slice.at(a, elem), &y);
    cx.heap.store(slice.at(b, elem), &x);
    Ok(())
}

/// The first index below `len` for which `test` returns true.
fn first(len: u64, mut test: impl FnMut(u64) -> Flow<bool>) -> Flow<Option<u64>> {
    (0..len).find_map(|at| test(at).map(|holds| holds.then_some(at)).transpose()).transpose()
}

/// Computes `append(slice, more...)`.
fn append_all(cx: &mut Context<'_>, elem: ElementType, slice: Slice, more: Slice) -> Flow<Slice> {
    let longer = cx.extend(elem, slice, more.len)?;
    cx.count_copy(more.len * elem.layout.size);
    cx.copy_cells(longer.at(slice.len, elem), more.array, more.len * u64::from(elem.cells), false)?;
    Ok(longer)
}

/// `slices.Clone`, which appends the elements to an empty slice. That empty slice is nil if the original is nil.
fn clone(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let slice = args.slice(0);
    let keeps_pointer = slice.array == 0 || cx.target.has(LibraryFeature::AttachedClones);
    let empty = Slice { array: if keeps_pointer && slice.len == 0 { slice.array } else { ZERO_BASE }, len: 0, cap: 0 };
    args.give(append_all(cx, args.element_type(cx, 0), empty, slice)?)
}

/// `slices.Grow`, which makes sure of spare capacity for `count` more elements.
fn grow(cx: &mut Context<'_>, elem: ElementType, slice: Slice, count: i64) -> Flow<Slice> {
    let count = u64::try_from(count).map_err(|_| cx.panic_with_string("cannot be negative"))?;
    // Go appends to `s[:cap(s)]`, so the elements beyond the length are copied too, and count for the new capacity.
    let grown = cx.extend(elem, Slice { len: slice.cap, ..slice }, count.saturating_sub(slice.cap - slice.len))?;
    let grown = Slice { len: slice.len, ..grown };
    cx.note_reached(elem, grown);
    Ok(grown)
}

fn concat(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (list, outer) = (args.slice(0), args.element_type(cx, 0));
    let elem = ElementType::of(cx.types.element(outer.ty), cx.types);
    let part = |cx: &Context<'_>, at| element(cx, list, at, outer).map(|part| Slice::of(&part));
    let mut total = 0;
    for at in 0..list.len {
        total += part(cx, at)?.len;
        if total > cx.target.arch().max_int() {
            return Err(cx.panic_with_string("len out of range"));
        }
    }
    let whole = grow(cx, elem, Slice::default(), total as i64)?;
    args.give((0..list.len).try_fold(whole, |whole, at| append_all(cx, elem, whole, part(cx, at)?))?)
}

fn insert(cx: &mut Context<'_>, args: Arguments<'_>, values: Slice) -> Flow<PendingTask> {
    let (elem, slice, at) = (args.element_type(cx, 0), args.slice(0), args.int(1));
    if cx.target.has(LibraryFeature::CheckedEdits) {
        cx.reslice(slice, at, slice.len as i64, None, elem.cells)?;
    } else if values.len == 0 {
        return args.give(slice);
    } else if at as u64 > slice.len {
        // Go 1.21 does not check the index first. It panics in the first slice expression that is out of range, and
        // which one that is depends on whether the values fit in the capacity.
        let fits = slice.len + values.len <= slice.cap;
        let (low, high) =
            if fits { (at.wrapping_add(values.len as i64), (slice.len + values.len) as i64) } else { (0, at) };
        cx.reslice(slice, low, high, None, elem.cells)?;
        return Err(cx.unsupported("this slices.Insert past the length in Go 1.21"));
    }
    splice(cx, args, [at as u64; 2], values, LibraryFeature::ClearedTails)
}

fn delete(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    cx.reslice(
        slice,
        args.int(1),
        args.int(2),
        cx.target.has(LibraryFeature::CheckedEdits).then_some(slice.len as i64),
        elem.cells,
    )?;
    splice(cx, args, [1, 2].map(|at| args.int(at) as u64), Slice::default(), LibraryFeature::ClearedTails)
}

fn replace(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    cx.reslice(slice, args.int(1), args.int(2), None, elem.cells)?;
    if args.int(1) == args.int(2) {
        return insert(cx, args, args.slice(3));
    }
    let clears =
        if args.int(2) as u64 == slice.len { LibraryFeature::ClearedReplacedEnd } else { LibraryFeature::ClearedTails };
    splice(cx, args, [1, 2].map(|at| args.int(at) as u64), args.slice(3), clears)
}

/// Replaces the elements from `start` to `end` of the first argument by `values`, and gives the result. If that makes
/// the slice shorter and the release has the feature `clears`, the elements past the new end are zeroed.
fn splice(
    cx: &mut Context<'_>,
    args: Arguments<'_>,
    [start, end]: [u64; 2],
    values: Slice,
    clears: LibraryFeature,
) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    let cells = |count: u64| count * u64::from(elem.cells);
    cx.reslice(slice, end as i64, slice.len as i64, None, elem.cells)?;
    // The values are copied out first, because they may lie in the part of the array that is about to shift.
    cx.reserve_scratch(CELL_BYTES * cells(values.len))?;
    let (inserted, kept) = (cx.heap.read(values.array, cells(values.len) as usize), slice.len - end);
    let result = cx.extend_keeping(elem, Slice { len: start, ..slice }, values.len.saturating_add(kept), kept)?;
    if result.at(start + values.len, elem) != slice.at(end, elem) {
        cx.copy_cells(
            result.at(start + values.len, elem),
            slice.at(end, elem),
            cells(kept),
            result.array != slice.array,
        )?;
    }
    // If the slice has grown, the ledger already has the elements that came from its old array.
    let is_shifted = result.array == slice.array && start + values.len != end;
    cx.count_copy((values.len + if is_shifted { kept } else { 0 }) * elem.layout.size);
    cx.heap.store(result.at(start, elem), &inserted);
    drop_tail(cx, elem, slice, result.len, clears).and_then(|()| args.give(result))
}

/// Zeroes the elements of `slice` from the index `len` on, if the release has the feature `clears`.
fn drop_tail(cx: &mut Context<'_>, elem: ElementType, slice: Slice, len: u64, clears: LibraryFeature) -> Flow {
    let dropped = if cx.target.has(clears) { slice.len.saturating_sub(len) } else { 0 };
    cx.clear_cells(slice.at(len, elem), dropped * u64::from(elem.cells))
}

fn compact(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice, mut kept) = (args.element_type(cx, 0), args.slice(0), 0);
    for at in 0..slice.len {
        let value = element(cx, slice, at, elem)?;
        let is_repeat = at > 0 && cx.equal(elem.ty, &value, &element(cx, slice, at - 1, elem)?)?;
        if is_repeat {
            continue;
        }
        if kept != at {
            cx.heap.store(slice.at(kept, elem), &value);
        }
        kept += 1;
    }
    drop_tail(cx, elem, slice, kept, LibraryFeature::ClearedTails)
        .and_then(|()| args.give(Slice { len: kept, ..slice }))
}

fn reverse(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    args.give((0..slice.len / 2).try_for_each(|at| swap(cx, elem, slice, at, slice.len - 1 - at))?)
}

fn index(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Option<usize>> {
    let (elem, slice, wanted) = (args.element_type(cx, 0), args.slice(0), args.cells(1));
    // Elements such as integers are searched for directly in the array, which is much faster.
    if let Some(words) =
        cx.heap.words_in_place(slice.array, slice.len).filter(|_| elem.cells == 1 && cx.types.layout(elem.ty).bitwise)
    {
        let found = words.iter().position(|word| *word == wanted[0]);
        return cx.spend(prices::moved_cells(found.unwrap_or(words.len()) as u64)).map(|()| found);
    }
    Ok(first(slice.len, |at| cx.equal(elem.ty, wanted, &element(cx, slice, at, elem)?))?.map(|at| at as usize))
}

fn equal(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, a, b) = (args.element_type(cx, 0), args.slice(0), args.slice(1));
    args.give(
        a.len == b.len
            && first(a.len, |at| Ok(!cx.equal(elem.ty, &element(cx, a, at, elem)?, &element(cx, b, at, elem)?)?))?
                .is_none(),
    )
}

fn compare(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, a, b) = (args.element_type(cx, 0), args.slice(0), args.slice(1));
    let order = |at| cx.compare(elem.ty, &element(cx, a, at, elem)?, &element(cx, b, at, elem)?);
    args.give(first(a.len.min(b.len), |at| Ok(order(at)?.is_ne()))?.map_or(Ok(a.len.cmp(&b.len)), order)?)
}

fn min_or_max(cx: &mut Context<'_>, args: Arguments<'_>, op: BinaryOp) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    if slice.len == 0 {
        return Err(cx.panic_with_string(&format!("{}: empty list", args.path())));
    }
    let better =
        |best: Value, at| Ok(Value::from_slice(cx.min_or_max(op, elem.ty, &best, &element(cx, slice, at, elem)?)?));
    args.give((1..slice.len).try_fold(element(cx, slice, 0, elem)?, better)?)
}

fn is_sorted(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    count_sort_interface(cx, args);
    let descends =
        |at| Ok(cx.compare(elem.ty, &element(cx, slice, at + 1, elem)?, &element(cx, slice, at, elem)?)?.is_lt());
    args.give(first(slice.len.saturating_sub(1), descends)?.is_none())
}

/// `slices.BinarySearch`. It probes the same elements as Go does, so the result is Go's even for a slice that is not
/// sorted.
fn search(cx: &Context<'_>, args: Arguments<'_>) -> Flow<(u64, bool)> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    let (order, mut range) = (|at| cx.compare(elem.ty, &element(cx, slice, at, elem)?, args.cells(1)), 0..slice.len);
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if order(middle)?.is_ge() { range.start..middle } else { middle + 1..range.end };
    }
    Ok((range.start, range.start < slice.len && order(range.start)?.is_eq()))
}
