//! Sorting numbers and strings, and what `library/go/sort.go` needs to sort anything else.

use std::cmp::Ordering;

use super::slices::{element, swap};
use super::{Arguments, PendingTask, Rows};
use crate::go::code::ElementType;
use crate::go::eval::context::Context;
use crate::go::eval::recording::arrays::Miscounted;
use crate::go::eval::values::interfaces::{Interface, dynamic_type};
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{Flow, Stop, prices};
use crate::go::types::{Shape, Type};
use crate::runtime::LibraryFeature;

pub(super) const ROWS: Rows = &[
    ("slices.Sort sort.Ints sort.Strings sort.Float64s", natural),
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
        let (ty, offset, falls) = key(cx, args, elem);
        args.give(
            cx.compare(ty, &a?[offset..], &b?[offset..])? == if falls { Ordering::Greater } else { Ordering::Less },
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
];

/// Go sorts no more than this by insertion, which is stable from Go 1.19, and before that up to half as many.
const BY_INSERTION: u64 = 12;

fn open_order(cx: &Context<'_>) -> Stop {
    let hint = "use a stable sort, with a comparison that is a strict order of the elements and has no effects";
    cx.undecidable("the result depends on the steps that this release's sort takes", hint)
}

impl Context<'_> {
    pub(crate) fn unknown_comparisons(&self) -> Stop {
        let hint = "sort no more than 12 elements, or show only the output";
        self.undecidable("the view depends on which comparisons this release's sort makes", hint)
    }
}

fn unwatch(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    cx.recorder.trial_sorts -= 1;
    let had_effects =
        cx.heap.stop_watching((args.cells(1)[0], args.int(2) == 1)) || cx.output.all.len() as i64 != args.int(0);
    if had_effects || args.int(3) == 0 {
        return Err(open_order(cx));
    }
    let block = cx.recorder.current_block();
    let is_shown = cx.shown.get(block).is_some_and(|shown| match cx.recorder.miscounted(block) {
        Miscounted::None => false,
        Miscounted::Unnamed => shown.placements || shown.has_frames(),
        Miscounted::Named => shown.placements || shown.has_frames() || shown.growths || shown.allocations,
    });
    if is_shown { Err(cx.unknown_comparisons()) } else { args.give(()) }
}

/// The slice in the first argument, which is an interface.
fn held(cx: &Context<'_>, args: Arguments<'_>) -> Flow<(ElementType, Slice)> {
    slice_in(cx, args.pair(0))
}

fn slice_in(cx: &Context<'_>, interface: Interface) -> Flow<(ElementType, Slice)> {
    let held = cx.unboxed(interface).filter(|held| cx.types.shape(held.0).is_slice());
    let (ty, cells) = held.ok_or_else(|| cx.unsupported("sort.Slice on anything but a slice"))?;
    Ok((ElementType::of(cx.types.element(ty), cx.types), Slice::of(&cells)))
}

fn duplicate(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let ((elem, slice), ty) = (held(cx, args)?, dynamic_type(args.pair(0)[0]).expect("it holds a slice"));
    let (array, cells) = (cx.allocate(elem.ty, slice.len)?, slice.len * u64::from(elem.cells));
    cx.spend(prices::PART * cells)?;
    cx.heap.unobserved(|heap| heap.copy(array, slice.array, cells, false));
    args.give(cx.boxed(ty, &[array, slice.len, slice.len])?)
}

fn are_alike(cx: &Context<'_>, elem: ElementType, slice: Slice, a: u64, b: u64) -> Flow<bool> {
    let (a, b) = (element(cx, slice, a, elem)?, element(cx, slice, b, elem)?);
    Ok(a == b || cx.types.shape(elem.ty).is_string() && cx.equal(elem.ty, &a, &b)?)
}

/// Puts the elements that were at `order` side by side.
fn arrange(cx: &mut Context<'_>, elem: ElementType, slice: Slice, order: &[u64]) -> Flow {
    let cells = elem.cells as usize;
    cx.reserve_scratch(8 * slice.len * (1 + cells as u64)).and_then(|()| cx.spend(prices::PART * slice.len))?;
    let unsorted = cx.heap.read(slice.array, slice.len as usize * cells);
    let moved = order.iter().zip(0..).filter(|(from, to)| *from != to);
    moved.for_each(|(from, to)| cx.heap.store(slice.at(to, elem), &unsorted[*from as usize * cells..][..cells]));
    Ok(())
}

/// A type, where it is in an element, and whether it is to fall.
type Key = (Type, usize, bool);

fn keys<'a>(cx: &Context<'a>, ty: Type) -> impl Iterator<Item = (Type, usize)> + use<'a> {
    let types = cx.types;
    let fields = types
        .fields(ty)
        .iter()
        .take(8)
        .scan(0, |end, field| Some((field.ty, std::mem::replace(end, *end + types.cells(field.ty)))));
    [(ty, 0)].into_iter().chain(fields).filter(|(ty, _)| types.shape(*ty).is_ordered())
}

fn key(cx: &Context<'_>, args: Arguments<'_>, elem: ElementType) -> Key {
    let (ty, offset) = keys(cx, elem.ty).nth(args.int(1) as usize / 2).expect("it is one of them");
    (ty, offset, args.int(1) % 2 == 1)
}

/// The positions in stable order.
fn order_by(cx: &Context<'_>, elem: ElementType, slice: Slice, (ty, offset, falls): Key) -> Flow<Vec<u64>> {
    let cells = elem.cells as usize;
    cx.reserve_scratch((32 + 8 * cells as u64) * slice.len).and_then(|()| cx.spend(2 * prices::sorted(slice.len)))?;
    let (values, mut order) = (cx.heap.read(slice.array, slice.len as usize * cells), Vec::from_iter(0..slice.len));
    let value = |at: &u64| &values[*at as usize * cells + offset..];
    match cx.types.shape(ty) {
        Shape::Int(int) => {
            order.sort_by_cached_key(|at| value(at)[0] ^ u64::from(int.signed) << 63 ^ u64::from(falls).wrapping_neg())
        }
        _ => cx.sort_by(&mut order, &|a, b| {
            if falls { cx.compare(ty, value(b), value(a)) } else { cx.compare(ty, value(a), value(b)) }
        })?,
    }
    Ok(order)
}

fn natural(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (elem, slice) = (args.element_type(cx, 0), args.slice(0));
    let was_shuffled = cx.take_shuffled(elem, slice);
    let order = order_by(cx, elem, slice, (elem.ty, 0, false))?;
    // Only floats can be tied and yet differ.
    let is_stable = !was_shuffled
        && slice.len
            <= if cx.target.has(LibraryFeature::PatternDefeatingSort) { BY_INSERTION } else { BY_INSERTION / 2 };
    for pair in order.windows(2).filter(|_| !is_stable && matches!(cx.types.shape(elem.ty), Shape::Float(_))) {
        let [a, b] = [0, 1].map(|at| element(cx, slice, pair[at], elem));
        if cx.compare(elem.ty, &a?, &b?)?.is_eq() && !are_alike(cx, elem, slice, pair[0], pair[1])? {
            return Err(open_order(cx));
        }
    }
    args.give(arrange(cx, elem, slice, &order)?)
}
