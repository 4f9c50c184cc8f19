//! The entry points of package `fmt`. Each starts a [`Job`], which does the formatting.

use super::{Arguments, PendingTask, Rows, start};
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::fmt::{Destination, Job};
use crate::go::eval::values::interfaces::{Interface, dynamic_type};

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
    ("fmt.wrapping", |cx, args| format(cx, args, Destination::Wrapping)),
    ("fmt.lendPrint", |cx, args| print(cx, args, false, lent_to_writer(cx, args))),
    ("fmt.lendPrintln", |cx, args| print(cx, args, true, lent_to_writer(cx, args))),
    ("fmt.lendPrintf", |cx, args| format(cx, args, lent_to_writer(cx, args))),
    ("fmt.revoke", |cx, args| {
        cx.heap.revoke(args.slice(0).array);
        cx.printers.take_back();
        args.give(())
    }),
];

/// The path of the function that the program has called, which may have called this one as its helper.
fn called(args: Arguments<'_>) -> &'static str {
    match args.path() {
        "fmt.wrapping" => "fmt.Errorf",
        "fmt.lendPrint" => "fmt.Fprint",
        "fmt.lendPrintln" => "fmt.Fprintln",
        "fmt.lendPrintf" => "fmt.Fprintf",
        path => path,
    }
}

/// The destination of a text for the writer that is the first argument. A file can only be the program's output.
fn lent_to_writer(cx: &Context<'_>, args: Arguments<'_>) -> Destination {
    let pointer = dynamic_type(args.cells(0)[0]).filter(|ty| cx.types.shape(*ty).is_pointer());
    let named = pointer.and_then(|pointer| cx.types.named(cx.types.element(pointer)));
    Destination::Lent { is_output: named.is_some_and(|named| named.package == "os") }
}

/// About how much memory a job needs for each operand, for its entries on the stack of work.
const BYTES_PER_OPERAND: u64 = 256;

/// The values in the `...any` parameter, which is the last one.
fn operands(cx: &Context<'_>, args: Arguments<'_>) -> Flow<Vec<Interface>> {
    let list = args.slice(args.signature.params.len() - 1);
    cx.reserve_scratch(BYTES_PER_OPERAND * (1 + list.len))?;
    Ok(cx.heap.read(list.array, 2 * list.len as usize).chunks(2).map(|pair| [pair[0], pair[1]]).collect())
}

fn print(cx: &Context<'_>, args: Arguments<'_>, line: bool, destination: Destination) -> Flow<PendingTask> {
    start(Job::print(cx, &operands(cx, args)?, line, destination).called_as(called(args)))
}

fn format(cx: &Context<'_>, args: Arguments<'_>, destination: Destination) -> Flow<PendingTask> {
    let format = args.cells(args.signature.params.len() - 2);
    // The memory is for a copy of the format, and for the job's text, which may have twice the capacity that it uses.
    cx.reserve_scratch(3 * format[1])?;
    start(Job::format(cx.text(format)?.into_owned(), operands(cx, args)?, destination).called_as(called(args)))
}
