//! The primitives with which a library function that is written in Go says what the real one allocates.
//! `library/go/model.go` documents each.

use super::{Arguments, Rows};
use crate::go::eval::context::Context;
use crate::go::eval::ledger::Request;
use crate::go::eval::library_memory::{BYTE, Scratch};
use crate::go::eval::values::strings::lossy;
use crate::go::library;
use crate::go::types::Shape;
use crate::runtime::Element;
use crate::trace::{Residence, Uncounted};

pub(super) const ROWS: Rows = &[
    ("model.countMemory", |cx, args| {
        let request = request_for(cx, args);
        cx.count_value(request);
        args.give(())
    }),
    ("model.countGrowth", |cx, args| {
        let request = request_for(cx, args);
        cx.count_value(Request { is_growth: true, ..request });
        args.give(())
    }),
    ("model.countWords", |cx, args| {
        cx.count_value(Request::object(args.cells(0)[0] * cx.target.arch().word(), args.int(1) == 1));
        args.give(())
    }),
    ("model.countBuilder", |cx, args| args.give(cx.count_unzeroed(args.cells(0)[0]).header.cap)),
    ("model.countAppend", |cx, args| {
        let mut scratch = Scratch::with_capacity(BYTE, args.cells(1)[0]);
        scratch.header.len = args.cells(0)[0];
        cx.count_appends(&mut scratch, [args.int(2) as usize]);
        args.give(scratch.header.cap)
    }),
    ("model.countString", |cx, args| {
        cx.count_conversion_to_string(args.cells(0)[0], Residence::Heap);
        args.give(())
    }),
    ("model.countCopy", |cx, args| {
        cx.count_copy(args.cells(0)[0]);
        args.give(())
    }),
    ("model.countFields", |cx, args| {
        count_fields(cx, args.int(0) as usize);
        args.give(())
    }),
    ("model.isResultLocal", |cx, args| {
        let residence = cx.take_result_residence();
        if residence == Residence::Unknown {
            cx.leave_uncounted(Uncounted::UnknownPlace);
        }
        args.give(residence == Residence::Stack)
    }),
    ("model.keepResultLocal", |cx, args| {
        cx.ledger.result_residence = Some(Residence::Stack);
        args.give(())
    }),
    ("model.leaveUncounted", |cx, args| {
        let routine = library::routine(&lossy(&cx.text(args.cells(0))?)).expect("it is the path of a function");
        cx.leave_uncounted(Uncounted::Library(routine.path));
        args.give(())
    }),
];

/// How many fields `FieldsFunc` can note on its stack.
const FIELDS_ON_STACK: u64 = 32;

/// Counts the list in which `FieldsFunc` notes where each of `count` fields starts and ends.
pub(super) fn count_fields(cx: &mut Context<'_>, count: usize) {
    let bounds = Element { size: 2 * cx.target.arch().word(), pointers: false };
    cx.count_appends(&mut Scratch::with_capacity(bounds, FIELDS_ON_STACK), std::iter::repeat_n(1, count));
}

/// The request for the memory that the pointer, slice or string in the first argument refers to.
fn request_for(cx: &Context<'_>, args: Arguments<'_>) -> Request {
    let (ty, cells) = cx.unboxed(args.pair(0)).expect("it is not nil");
    match *cx.types.shape(ty) {
        Shape::Pointer(to) => Request::array(cx.types.as_element(to), 1),
        Shape::Slice(element) => Request::array(cx.types.as_element(element), cells[2]),
        Shape::String => Request::array(BYTE, cells[1]),
        _ => unreachable!("no other value refers to memory of a known size"),
    }
}
