//! Sorting numbers and strings, and what `library/go/sort.go` needs to sort anything else.

use super::slices::{element, swap};
use super::{Arguments, Given, Rows};
use crate::go::code::Item;
use crate::go::eval::context::Context;
use crate::go::eval::slices::Slice;
use crate::go::eval::{Flow, Stop, prices};
use crate::go::types::Shape;
use crate::runtime::Feature;

pub(super) const ROWS: Rows = &[
    ("slices.Sort sort.Ints sort.Strings sort.Float64s", natural),
    ("model.length", |cx, args| args.give(held(cx, args)?.1.len)),
    ("model.swap", |cx, args| {
        held(cx, args)
            .and_then(|(item, slice)| args.give(swap(cx, item, slice, args.int(1) as u64, args.int(2) as u64)?))
    }),
    ("model.arrange", |cx, args| {
        let ((item, slice), order) = (held(cx, args)?, cx.heap.read(args.slice(1).array, args.slice(1).len as usize));
        args.give(arrange(cx, item, slice, &order)?)
    }),
    ("model.alike", |cx, args| {
        held(cx, args)
            .and_then(|(item, slice)| args.give(are_alike(cx, item, slice, args.int(1) as u64, args.int(2) as u64)?))
    }),
    ("model.takeShuffled", |cx, args| {
        held(cx, args).and_then(|(item, slice)| args.give(cx.take_shuffled(item, slice)))
    }),
    ("model.watch", |cx, args| args.give((cx.output.len(), cx.heap.start_watching()))),
    ("model.unwatch", |cx, args| {
        let had_effects =
            cx.heap.stop_watching((args.cells(1)[0], args.int(2) == 1)) || cx.output.len() as i64 != args.int(0);
        if had_effects || args.int(3) == 0 { Err(open_order(cx)) } else { args.give(()) }
    }),
];

/// Go sorts no more than this by insertion, which is stable from Go 1.19, and before that up to half as many.
const BY_INSERTION: u64 = 12;

fn open_order(cx: &Context<'_>) -> Stop {
    let hint = "use a stable sort, with a comparison that is strict and has no effects";
    cx.undecidable("the result depends on the steps that this release's sort takes", hint)
}

/// The slice in the first argument, which is an interface.
fn held(cx: &Context<'_>, args: Arguments<'_>) -> Flow<(Item, Slice)> {
    let held = cx.unboxed(args.pair(0)).filter(|held| cx.types.shape(held.0).is_slice());
    let (ty, cells) = held.ok_or_else(|| cx.unsupported("sort.Slice on anything but a slice"))?;
    Ok((Item::of(cx.types.element(ty), cx.types), Slice::of(&cells)))
}

fn are_alike(cx: &Context<'_>, item: Item, slice: Slice, a: u64, b: u64) -> Flow<bool> {
    let (a, b) = (element(cx, slice, a, item)?, element(cx, slice, b, item)?);
    Ok(a == b || cx.types.shape(item.ty).is_string() && cx.equal(item.ty, &a, &b)?)
}

/// Puts the elements that were at `order` side by side.
fn arrange(cx: &mut Context<'_>, item: Item, slice: Slice, order: &[u64]) -> Flow {
    let cells = item.cells as usize;
    cx.borrow(8 * slice.len * (1 + cells as u64)).and_then(|()| cx.spend(prices::PART * slice.len))?;
    let unsorted = cx.heap.read(slice.array, slice.len as usize * cells);
    let moved = order.iter().zip(0..).filter(|(from, to)| *from != to);
    moved.for_each(|(from, to)| cx.heap.store(slice.at(to, item), &unsorted[*from as usize * cells..][..cells]));
    Ok(())
}

fn natural(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<Given> {
    let (item, slice) = (args.item(cx, 0), args.slice(0));
    let (was_shuffled, cells) = (cx.take_shuffled(item, slice), item.cells as usize);
    cx.borrow(32 * slice.len).and_then(|()| cx.spend(prices::sorted(slice.len)))?;
    let mut values = cx.heap.read(slice.array, slice.len as usize * cells);
    if let (Shape::Int(int), true) = (cx.types.shape(item.ty), slice.len > BY_INSERTION) {
        values.sort_unstable_by_key(|number| number ^ u64::from(int.signed) << 63);
        cx.heap.store(slice.array, &values);
        return args.give(());
    }
    let (mut order, compare) = (Vec::from_iter(0..slice.len), |a: &u64, b: &u64| {
        cx.compare(item.ty, &values[*a as usize * cells..], &values[*b as usize * cells..])
    });
    cx.sort_by(&mut order, &compare)?;
    // Only floats can be tied and yet differ.
    let is_stable = !was_shuffled
        && slice.len <= if cx.target.has(Feature::PatternDefeatingSort) { BY_INSERTION } else { BY_INSERTION / 2 };
    for pair in order.windows(2).filter(|_| !is_stable && matches!(cx.types.shape(item.ty), Shape::Float(_))) {
        if compare(&pair[0], &pair[1])?.is_eq() && !are_alike(cx, item, slice, pair[0], pair[1])? {
            return Err(open_order(cx));
        }
    }
    args.give(arrange(cx, item, slice, &order)?)
}
