//! Sorts slices of numbers and strings, and provides the primitives with which `library/go/sort.go` sorts by a
//! program's own comparison. That file explains the method, and `library/go/model.go` documents each primitive.
//!
//! The model does not follow Go's algorithms for long inputs. It accepts a result only if every correct sort gives it.

use std::cmp::Ordering;

use super::slices::{element, swap};
use super::{Arguments, PendingTask, Rows};
use crate::go::code::ElementType;
use crate::go::eval::context::Context;
use crate::go::eval::ledger::Request;
use crate::go::eval::recording::arrays::Miscounted;
use crate::go::eval::values::interfaces::{Interface, dynamic_type};
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, Stop, prices};
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("slices.Sort sort.Ints sort.Strings sort.Float64s", sort_ascending),
    ("model.isSlice", |cx, args| args.give(held(cx, args).is_ok())),
    ("model.length", |cx, args| args.give(held(cx, args)?.1.len)),
    ("model.swap", |cx, args| {
        held(cx, args)
            .and_then(|(elem, slice)| args.give(swap(cx, elem, slice, args.int(1) as u64, args.int(2) as u64)?))
    }),
    ("model.arrange", |cx, args| {
        let ((elem, slice), order) = (held(cx, args)?, cx.heap.read(args.slice(1).array, args.slice(1).len as usize));
        args.give(arrange(cx, elem, slice, &order)?)
    }),
    ("model.duplicate", duplicate),
    ("model.unmoved", |cx, args| {
        let ((elem, twin), (_, slice)) = (held(cx, args)?, slice_in(cx, args.pair(1))?);
        let [a, b] = [twin, slice].map(|slice| element(cx, slice, args.int(2) as u64, elem));
        args.give(a? == b?)
    }),
    ("model.keys", |cx, args| args.give(keys(cx, held(cx, args)?.0.ty).count())),
    ("model.precedes", |cx, args| {
        let (elem, slice) = held(cx, args)?;
        let [a, b] = [2, 3].map(|at| element(cx, slice, args.int(at) as u64, elem));
        let Key { ty, offset, is_descending } = key(cx, args, elem);
        args.give(
            cx.compare(ty, &a?[offset..], &b?[offset..])?
                == if is_descending { Ordering::Greater } else { Ordering::Less },
        )
    }),
    ("model.orderBy", |cx, args| {
        let (elem, slice) = held(cx, args)?;
        let order = order_by(cx, elem, slice, key(cx, args, elem))?;
        args.give(Slice { array: cx.heap.add_words(order), len: slice.len, cap: slice.len })
    }),
    ("model.alike", |cx, args| {
        held(cx, args)
            .and_then(|(elem, slice)| args.give(are_alike(cx, elem, slice, args.int(1) as u64, args.int(2) as u64)?))
    }),
    ("model.takeShuffled", |cx, args| {
        held(cx, args).and_then(|(elem, slice)| args.give(cx.take_shuffled(elem, slice)))
    }),
    ("model.watch", |cx, args| {
        cx.recorder.trial_sorts += 1;
        args.give((cx.output.all.len(), cx.heap.start_watching()))
    }),
    ("model.unwatch", unwatch),
    ("model.countSwapper", count_swapper),
];

/// Go sorts up to this many elements by insertion, which is stable. Before Go 1.19 it first swaps elements that are six
/// places apart, so only up to half as many are sorted stably.
const BY_INSERTION: u64 = 12;
/// Only this many of a struct's first fields are tried as the key that it is sorted by.
const MOST_KEY_FIELDS: usize = 8;

/// The refusal for a sort that could correctly end in more than one way.
fn ambiguous_order(cx: &Context<'_>) -> Stop {
    let hint = message!(hint.stable_sort);
    cx.undecidable(message!(error.sort_steps), hint)
}

impl Context<'_> {
    /// The refusal for a view that would show what the comparison of a long sort did.
    pub(crate) fn unknown_comparisons(&self) -> Stop {
        let hint = message!(hint.sort_fewer);
        self.undecidable(message!(error.sort_comparisons), hint)
    }
}

/// `unwatch(printed, outer, disturbed, sound)`, which ends the model's own calls of a comparison. The program is
/// refused if those calls had side effects, if the order is not `sound`, or if a view would show arrays that they made.
fn unwatch(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    cx.recorder.trial_sorts -= 1;
    let had_effects =
        cx.heap.stop_watching((args.cells(1)[0], args.int(2) == 1)) || cx.output.all.len() as i64 != args.int(0);
    if had_effects || args.int(3) == 0 {
        return Err(ambiguous_order(cx));
    }
    let block = cx.recorder.current_block();
    let is_shown = cx.shown.get(block).is_some_and(|shown| match cx.recorder.miscounted(block) {
        Miscounted::None => false,
        Miscounted::Unnamed => shown.placements || shown.has_frames() || shown.allocations,
        Miscounted::Named => shown.placements || shown.has_frames() || shown.growths || shown.allocations,
    });
    if is_shown { Err(cx.unknown_comparisons()) } else { args.give(()) }
}

/// Counts the copy of the slice's header that a function such as `sort.Ints` puts in a `sort.Interface`, in the releases
/// in which it does. A nil slice needs no copy (`convTslice` in `runtime/iface.go`).
pub(super) fn count_sort_interface(cx: &mut Context<'_>, args: Arguments<'_>) {
    if !cx.target.has(LibraryFeature::SortCallsSlices) && args.path().starts_with("sort.") && args.slice(0).array != 0 {
        cx.count_value(Request::array(cx.types.as_element(args.ty(0)), 1));
    }
}

/// Counts the closure with which `sort.Slice` swaps two elements (`Swapper` in `internal/reflectlite/swapper.go`).
fn count_swapper(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let ((elem, slice), word) = (held(cx, args)?, cx.target.arch().word());
    let has_own_closure = match elem.layout.pointers {
        true => elem.layout.size == word || cx.types.shape(elem.ty).is_string(),
        false => matches!(elem.layout.size, 1 | 2 | 4 | 8),
    };
    match slice.len {
        0 | 1 => {}
        // The closure has its code and the slice.
        _ if has_own_closure => cx.count_value(Request::object(4 * word, true)),
        // The closure has its code, a pointer to the slice, the element's size and type, and a spare element.
        _ => {
            cx.count_value(Request::array(elem.layout, 1));
            cx.count_value(Request::object(5 * word, true));
        }
    }
    args.give(())
}

/// The slice that the first argument, an interface, holds.
fn held(cx: &Context<'_>, args: Arguments<'_>) -> Flow<(ElementType, Slice)> {
    slice_in(cx, args.pair(0))
}

fn slice_in(cx: &Context<'_>, interface: Interface) -> Flow<(ElementType, Slice)> {
    let held = cx.unboxed(interface).filter(|held| cx.types.shape(held.0).is_slice());
    let (ty, cells) = held.ok_or_else(|| cx.unsupported(message!(phrase.sort_slice)))?;
    Ok((ElementType::of(cx.types.element(ty), cx.types), Slice::of(&cells)))
}

fn duplicate(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let ((elem, slice), ty) = (held(cx, args)?, dynamic_type(args.pair(0)[0]).expect("it holds a slice"));
    let (array, cells) = (cx.allocate(elem.ty, slice.len)?, slice.len * u64::from(elem.cells));
    cx.spend(prices::PART * cells)?;
    cx.heap.unobserved(|heap| heap.copy(array, slice.array, cells, false));
    args.give(cx.boxed(ty, &[array, slice.len, slice.len])?)
}

/// Whether the elements at `a` and `b` are identical, so that no program could notice if they were swapped.
fn are_alike(cx: &Context<'_>, elem: ElementType, slice: Slice, a: u64, b: u64) -> Flow<bool> {
    let (a, b) = (element(cx, slice, a, elem)?, element(cx, slice, b, elem)?);
    Ok(a == b || cx.types.shape(elem.ty).is_string() && cx.equal(elem.ty, &a, &b)?)
}

/// Rearranges the slice, so that the element that was at `order[i]` ends up at `i`. Elements that stay in place are not
/// written.
fn arrange(cx: &mut Context<'_>, elem: ElementType, slice: Slice, order: &[u64]) -> Flow {
    let cells = elem.cells as usize;
    cx.reserve_scratch(CELL_BYTES * slice.len * (1 + cells as u64))
        .and_then(|()| cx.spend(prices::PART * slice.len))?;
    let unsorted = cx.heap.read(slice.array, slice.len as usize * cells);
    for (&from, to) in order.iter().zip(0..) {
        if from != to {
            cx.heap.store(slice.at(to, elem), &unsorted[from as usize * cells..][..cells]);
        }
    }
    Ok(())
}

/// The number or string in each element that a slice is sorted by.
struct Key {
    ty: Type,
    /// Where the key starts among the element's cells.
    offset: usize,
    is_descending: bool,
}

/// The possible keys of an element of type `ty`, each with its offset: the element itself, or its fields, where those
/// are numbers or strings.
fn keys<'a>(cx: &Context<'a>, ty: Type) -> impl Iterator<Item = (Type, usize)> + use<'a> {
    let types = cx.types;
    let fields = types
        .fields(ty)
        .iter()
        .take(MOST_KEY_FIELDS)
        .scan(0, |end, field| Some((field.ty, std::mem::replace(end, *end + types.cells(field.ty)))));
    [(ty, 0)].into_iter().chain(fields).filter(|(ty, _)| types.shape(*ty).is_ordered())
}

/// The key that the second argument names: 2n is the nth of the [`keys`] in ascending order, and 2n + 1 is the same in
/// descending order.
fn key(cx: &Context<'_>, args: Arguments<'_>, elem: ElementType) -> Key {
    let (ty, offset) = keys(cx, elem.ty).nth(args.int(1) as usize / 2).expect("it is one of them");
    Key { ty, offset, is_descending: args.int(1) % 2 == 1 }
}

/// The indexes of the slice's elements, sorted stably by `key`. The slice itself is not changed.
fn order_by(cx: &Context<'_>, elem: ElementType, slice: Slice, key: Key) -> Flow<Vec<u64>> {
    let Key { ty, offset, is_descending } = key;
    let cells = elem.cells as usize;
    // Each element is copied, and its index and the sort's own buffers take about four more cells.
    cx.reserve_scratch(CELL_BYTES * (4 + cells as u64) * slice.len)?;
    cx.spend(2 * prices::sorted(slice.len))?;
    let (values, mut order) = (cx.heap.read(slice.array, slice.len as usize * cells), Vec::from_iter(0..slice.len));
    let value = |at: &u64| &values[*at as usize * cells + offset..];
    match cx.types.shape(ty) {
        Shape::Int(int) => {
            // Flipping the sign bit makes signed numbers sort as unsigned ones, and flipping all bits reverses the
            // order.
            let flipped_bits = u64::from(int.signed) << 63 ^ if is_descending { u64::MAX } else { 0 };
            order.sort_by_cached_key(|at| value(at)[0] ^ flipped_bits)
        }
        _ => cx.sort_by(&mut order, &|a, b| {
            if is_descending { cx.compare(ty, value(b), value(a)) } else { cx.compare(ty, value(a), value(b)) }
        })?,
    }
    Ok(order)
}

/// Sorts a slice of numbers or strings in ascending order, as `slices.Sort` does.
fn sort_ascending(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    count_sort_interface(cx, args);
    let was_shuffled = cx.take_shuffled(elem, slice);
    let order = order_by(cx, elem, slice, Key { ty: elem.ty, offset: 0, is_descending: false })?;
    // Two floats can be tied and yet differ, as +0 and −0 do. Their order is known only if Go's sort is stable here.
    let is_stable = !was_shuffled
        && slice.len
            <= if cx.target.has(LibraryFeature::PatternDefeatingSort) { BY_INSERTION } else { BY_INSERTION / 2 };
    for pair in order.windows(2).filter(|_| !is_stable && matches!(cx.types.shape(elem.ty), Shape::Float(_))) {
        let [a, b] = [0, 1].map(|at| element(cx, slice, pair[at], elem));
        if cx.compare(elem.ty, &a?, &b?)?.is_eq() && !are_alike(cx, elem, slice, pair[0], pair[1])? {
            return Err(ambiguous_order(cx));
        }
    }
    args.give(arrange(cx, elem, slice, &order)?)
}
