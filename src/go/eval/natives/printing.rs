//! The entry points of package `fmt`. Each starts a [`Job`], which does the formatting.

use super::{Arguments, PendingTask, Rows, start};
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::fmt::{Destination, Job};
use crate::go::eval::values::interfaces::Interface;

pub(super) const ROWS: Rows = &[
    ("fmt.Print", |cx, args| print(cx, args, false, Destination::Output)),
    ("fmt.Println", |cx, args| print(cx, args, true, Destination::Output)),
    ("fmt.Printf", |cx, args| format(cx, args, Destination::Output)),
    ("fmt.Sprint", |cx, args| print(cx, args, false, Destination::String)),
    ("fmt.Sprintln", |cx, args| print(cx, args, true, Destination::String)),
    ("fmt.Sprintf", |cx, args| format(cx, args, Destination::String)),
    ("fmt.Append", |cx, args| print(cx, args, false, Destination::Bytes(args.slice(0)))),
    ("fmt.Appendln", |cx, args| print(cx, args, true, Destination::Bytes(args.slice(0)))),
    ("fmt.Appendf", |cx, args| format(cx, args, Destination::Bytes(args.slice(0)))),
    ("model.wrapping", |cx, args| format(cx, args, Destination::Wrapping)),
];

/// About how much memory a job needs for each operand, for its entries on the stack of work.
const BYTES_PER_OPERAND: u64 = 256;

/// The values in the `...any` parameter, which is the last one.
fn operands(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Vec<Interface>> {
    let list = args.slice(args.signature.params.len() - 1);
    cx.reserve_scratch(BYTES_PER_OPERAND * (1 + list.len))?;
    Ok(cx.heap.read(list.array, 2 * list.len as usize).chunks(2).map(|pair| [pair[0], pair[1]]).collect())
}

fn print(cx: &Context<'_>, args: Arguments<'_>, line: bool, destination: Destination) -> Flow<PendingTask> {
    start(Job::print(cx, &operands(cx, args)?, line, destination))
}

fn format(cx: &Context<'_>, args: Arguments<'_>, destination: Destination) -> Flow<PendingTask> {
    let format = args.cells(args.signature.params.len() - 2);
    // The memory is for a copy of the format, and for the job's text, which may have twice the capacity that it uses.
    cx.reserve_scratch(3 * format[1])?;
    start(Job::format(cx.text(format)?.into_owned(), operands(cx, args)?, destination))
}
