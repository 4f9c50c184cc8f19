//! Most of the primitives that `library/go/model.go` declares and documents, and `runtime.KeepAlive`, which has no
//! effect in the model.

use super::{Arguments, PendingTask, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::values::interfaces::dynamic_type;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Stop};
use crate::go::types::{Shape, Type};

pub(super) const ROWS: Rows = &[
    ("runtime.KeepAlive", |_, args| args.give(())),
    ("model.refuse", |cx, args| Err(cx.unsupported(lossy(&cx.text(args.cells(0))?)))),
    ("model.block", |cx, _| Err(cx.deadlock())),
    ("model.write", |cx, args| {
        cx.reserve_scratch(args.slice(0).len)?;
        let text = cx.text(args.cells(0))?.into_owned();
        if args.int(1) == 1 { cx.print_error(&text) } else { cx.print(&text) }?;
        args.give(())
    }),
    ("model.exit", |cx, _| Err(if cx.go_test.is_running() { cx.unsupported("os.Exit in a test") } else { Stop::Exit })),
    ("model.view", |_, args| args.give(args.pair(0))),
    ("model.alias", |_, args| args.give((args.pair(0), args.pair(0)[1]))),
    ("model.regrow", |cx, args| {
        args.give(cx.regrow(
            args.slice(0).header(),
            args.slice(0),
            args.int(1) as u64,
            args.int(2) == 1,
            args.slice(0).len,
        )?)
    }),
    ("model.gather", |cx, args| args.give(cx.gather(args.int(0) as u64)?)),
    ("model.reached", |cx, args| {
        cx.note_reached(args.element_type(cx, 0), args.slice(0));
        args.give(())
    }),
    ("model.scratch", |cx, args| {
        let len = args.int(0) as u64;
        args.give(Slice { array: cx.allocate(Type::INT, len)?, len, cap: len })
    }),
    ("model.isComparable", |cx, args| {
        args.give(dynamic_type(args.cells(0)[0]).is_some_and(|ty| cx.types.layout(ty).comparable))
    }),
    ("model.assign", assign),
    ("model.typeOf", |_, args| args.give(args.cells(0)[0])),
];

/// The core of `errors.As`: stores the error in the variable that the first argument points to, if its type fits, and
/// gives whether it did. With a nil error, this only checks that the first argument is a valid target.
fn assign(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let ([pointer, address], error) = (args.pair(0), args.pair(1));
    let wanted =
        dynamic_type(pointer).and_then(|ty| if let Shape::Pointer(to) = cx.types.shape(ty) { Some(*to) } else { None });
    let is_valid =
        |ty: &Type| address != 0 && (cx.types.shape(*ty).is_interface() || cx.types.implements(*ty, args.ty(1)));
    let wanted = wanted
        .filter(is_valid)
        .ok_or_else(|| cx.unsupported("errors.As on anything but a pointer to an interface or an error"))?;
    let value = match cx.unboxed(error) {
        Some((held, value)) if held == wanted => value,
        _ if cx.types.shape(wanted).is_interface() && cx.implements(error[0], wanted)? => error[..].into(),
        _ => return args.give(false),
    };
    cx.heap.store(address, &value);
    args.give(true)
}
