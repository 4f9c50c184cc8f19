//! The supported part of package `reflect`. The model's `reflect.rtype` is one cell, which holds the [`type_cell`] of
//! the type that it describes.

use rustc_hash::FxHashSet;

use super::{Arguments, PendingTask, Rows};
use crate::go::code::{MapType, type_cell};
use crate::go::eval::context::Context;
use crate::go::eval::values::interfaces::dynamic_type;
use crate::go::eval::{CELL_BYTES, Flow, Value, prices};
use crate::go::library::KINDS;
use crate::go::types::{Shape, Type};
use crate::trace::Uncounted;

pub(super) const ROWS: Rows = &[
    ("reflect.DeepEqual", deep_equal),
    ("reflect.rtype.String", |cx, args| args.give(cx.new_string(cx.type_name(described(args))?.into_bytes())?)),
    ("reflect.rtype.Name", name),
    ("reflect.rtype.Kind", |cx, args| args.give(kind(cx, described(args)))),
    ("reflect.rtype.Size", |cx, args| args.give(cx.types.layout(described(args)).size)),
    ("reflect.rtype.Align", |cx, args| args.give(cx.types.layout(described(args)).align)),
    ("reflect.rtype.Comparable", |cx, args| args.give(cx.types.layout(described(args)).comparable)),
    ("reflect.rtype.Len", |cx, args| {
        args.give(
            cx.types
                .length(described(args))
                .ok_or_else(|| cx.unsupported("the panic of Len on a type that is no array"))?,
        )
    }),
    ("reflect.rtype.element", |cx, args| match cx.types.shape(described(args)) {
        Shape::Pointer(_) | Shape::Slice(_) | Shape::Array(..) | Shape::Map(..) | Shape::Chan(..) => {
            args.give(type_cell(cx.types.element(described(args))))
        }
        _ => Err(cx.unsupported("the panic of Elem on a type that has no elements")),
    }),
    ("reflect.Kind.String", |cx, args| {
        let name = KINDS.get(args.int(0) as usize).map_or(format!("kind{}", args.int(0)), |name| {
            name.to_lowercase().replace("unsafepointer", "unsafe.Pointer")
        });
        if args.cells(0)[0] >= KINDS.len() as u64 {
            cx.leave_uncounted(Uncounted::Library(args.path()));
        }
        args.give(cx.new_string(name.into_bytes())?)
    }),
];

/// About how much memory `DeepEqual` needs to remember one pair of values, apart from any cells beyond the first few.
const BYTES_PER_PAIR: u64 = 128;

/// The type that the receiver, a `reflect.rtype`, describes.
fn described(args: Arguments<'_>) -> Type {
    dynamic_type(args.cells(0)[0]).expect("nil has no rtype")
}

fn name(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let whole = if cx.types.has_name(described(args)) { cx.type_name(described(args))? } else { String::new() };
    args.give(cx.new_string(whole.split_once('.').map_or(&*whole, |parts| parts.1).into())?)
}

/// A type's `reflect.Kind`, which is its index in [`KINDS`].
fn kind(cx: &Context<'_>, ty: Type) -> Option<usize> {
    let basic;
    let name = match cx.types.shape(ty) {
        Shape::Pointer(_) => "Ptr",
        Shape::Slice(_) => "Slice",
        Shape::Array(..) => "Array",
        Shape::Map(..) => "Map",
        Shape::Chan(..) => "Chan",
        Shape::Func(_) => "Func",
        Shape::Struct(_) => "Struct",
        Shape::Interface(_) => "Interface",
        _ => {
            basic = cx.types.runtime_name(cx.types.underlying(ty)).replace('.', "");
            &basic
        }
    };
    Some(KINDS.iter().position(|kind| kind.eq_ignore_ascii_case(name)).expect("each type has a kind"))
}

/// `reflect.DeepEqual`. It keeps a list of the pairs of values that are still to be compared, so that deep data can't
/// overflow Rust's stack.
fn deep_equal(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (types, mut seen) = (cx.types, FxHashSet::default());

    let mut waiting = vec![(args.ty(0), Value::from_slice(&args.pair(0)), Value::from_slice(&args.pair(1)))];
    while let Some((ty, a, b)) = waiting.pop() {
        cx.reserve(BYTES_PER_PAIR * (waiting.len() + seen.len()) as u64)?;
        cx.spend(prices::FORMATTED)?;
        cx.check_not_reflected(ty)?;
        let stored = |ty: Type, at: u64| {
            cx.reserve(2 * CELL_BYTES * types.cells(ty) as u64)
                .map(|()| (ty, cx.heap.read(a[0] + at, types.cells(ty)), cx.heap.read(b[0] + at, types.cells(ty))))
        };
        let part = |ty: Type, at: usize| (ty, a[at..][..types.cells(ty)].into(), b[at..][..types.cells(ty)].into());
        // Two references need no comparing if they are the same, or if this pair has come up before, as it does in a
        // cycle.
        let mut is_new = || a[0] != b[0] && seen.insert((ty, a[0], b[0], a.get(1).copied()));
        match *types.shape(ty) {
            _ if types.cells(ty) == 0 && types.layout(ty).comparable => {}
            Shape::Func(_) if a[0] == 0 && b[0] == 0 => {}
            Shape::Func(_) => return args.give(false),
            Shape::Pointer(_) | Shape::Slice(_) | Shape::Map(..)
                if (a[0] == 0) != (b[0] == 0) || a.get(1) != b.get(1) =>
            {
                return args.give(false);
            }
            Shape::Pointer(_) | Shape::Slice(_) | Shape::Map(..) if !is_new() => {}
            Shape::Pointer(to) => waiting.push(stored(to, 0)?),
            Shape::Slice(element) => {
                cx.reserve_scratch(a[1].saturating_mul(BYTES_PER_PAIR + 2 * CELL_BYTES * types.cells(element) as u64))?;
                for at in (0..a[1]).rev() {
                    waiting.push(stored(element, at * types.cells(element) as u64)?);
                }
            }
            Shape::Map(..) if cx.map_len(a[0]) != cx.map_len(b[0]) => return args.give(false),
            Shape::Map(_, value) => {
                let map = MapType::of(ty, types);
                for own in cx.map_entries(&map, a[0]) {
                    let Some(other) = cx.look_up(&map, b[0], &own[..map.key_cells])? else { return args.give(false) };
                    waiting.push((value, own[map.key_cells..].into(), other[map.key_cells..].into()));
                }
            }
            Shape::Interface(_) if a[0] != b[0] => return args.give(false),
            Shape::Interface(_) => waiting
                .extend(cx.unboxed([a[0], a[1]]).zip(cx.unboxed([b[0], b[1]])).map(|((ty, a), (_, b))| (ty, a, b))),
            Shape::Array(len, element) if !types.layout(ty).bitwise => {
                cx.reserve_scratch(len.saturating_mul(BYTES_PER_PAIR))?;
                waiting.extend((0..len as usize).map(|at| part(element, at * types.cells(element))))
            }
            Shape::Struct(ref fields) => waiting.extend(
                fields.iter().zip(types.offsets(ty)).map(|(field, offset)| part(field.ty, offset.cells as usize)),
            ),
            _ if cx.equal(ty, &a, &b)? => {}
            _ => return args.give(false),
        }
    }
    args.give(true)
}
