//! The functions of package `maps` that take no callback, and whose result does not depend on the map's order.

use super::{Arguments, PendingTask, Rows};
use crate::go::code::MapType;
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::runtime::{Feature, LibraryFeature};

pub(super) const ROWS: Rows = &[
    ("maps.Clone", clone),
    ("maps.Copy", |cx, args| {
        cx.count_map_range(&MapType::of(args.ty(1), cx.types), args.cells(1)[0])?;
        args.give(copy_into(cx, args, args.cells(0)[0], 1)?)
    }),
    ("maps.Equal", equal),
];

/// `maps.Clone`, which is `mapclone` in the runtime.
fn clone(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (ty, original) = (MapType::of(args.ty(0), cx.types), args.cells(0)[0]);
    let Some(original_memory) = cx.table(original).map(|table| table.memory) else { return args.give(0u64) };
    let (copy, len) = (cx.new_map(&ty)?, cx.map_len(original));
    if cx.target.has(Feature::SwissMaps) && !cx.target.has(LibraryFeature::ClonesMapTables) {
        cx.count_new_map(&ty, copy, len as i64, true)?;
        copy_into(cx, args, copy, 0)?;
    } else {
        cx.without_counting(|cx| copy_into(cx, args, copy, 0))?;
        cx.count_map(&ty, copy, |memory, layout, len| memory.clone_of(original_memory, layout, len))?;
    }
    args.give(copy)
}

/// Inserts into the map `to` every entry of the map that is the argument with the index `from`.
fn copy_into(cx: &mut Context<'_>, args: Arguments<'_>, to: Pointer, from: usize) -> Flow {
    let (ty, from) = (MapType::of(args.ty(from), cx.types), args.cells(from)[0]);
    for number in 0..cx.map_len(from) {
        let entry = ty.entry(cx.table(from).expect("it has entries"), number).to_vec();
        cx.map_insert(&ty, to, &entry[..ty.key_cells], &entry[ty.key_cells..])?;
    }
    Ok(())
}

fn equal(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let (ty, a, b) = (MapType::of(args.ty(0), cx.types), args.cells(0)[0], args.cells(1)[0]);
    let mut are_equal = cx.map_len(a) == cx.map_len(b);
    // The loop goes on after a difference. In another order, Go might have reached a comparison that panics first.
    for own in cx.map_entries(&ty, a).filter(|_| cx.map_len(a) == cx.map_len(b)) {
        let other = cx.look_up(&ty, b, &own[..ty.key_cells])?;
        let compared = other
            .map_or(Ok(false), |other| cx.equal(cx.types.element(ty.ty), &own[ty.key_cells..], &other[ty.key_cells..]));
        are_equal &= compared.map_err(|stop| cx.refuse_if_panic(stop))?;
    }
    args.give(are_equal)
}
