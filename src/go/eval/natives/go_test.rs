//! The primitives with which `library/go/test.go` runs tests, and the flags of package `testing`.

use super::{Arguments, Rows, start};
use crate::go::eval::context::Context;
use crate::go::eval::go_test::TestKind;
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::machine::tasks::{Step, Task};
use crate::go::eval::values::strings::lossy;
use crate::go::eval::{Flow, Value};
use crate::trace::Residence;

pub(super) const ROWS: Rows = &[
    ("testing.newT", |cx, args| args.give(cx.allocate_variable(Residence::Heap, cx.types.element(args.ty(0)))?)),
    ("testing.beginTest", |cx, args| {
        let name = text(cx, args, 1)?;
        args.give(cx.begin_test(TestKind::Test, id(args), name)?)
    }),
    ("testing.beginExample", |cx, args| {
        let name = text(cx, args, 0)?;
        args.give(cx.begin_test(TestKind::Example, 0, name)?)
    }),
    ("testing.checkExample", |cx, args| {
        let wanted = text(cx, args, 1)?;
        args.give(cx.check_example(id(args), &wanted, args.int(2) == 1)?)
    }),
    ("testing.endTest", |cx, args| args.give(!cx.end_test(id(args), args.int(1) == 1)?.has_failed)),
    ("testing.endBlock", |cx, args| args.give(cx.end_tests_of_block()?)),
    ("testing.call testing.callTest testing.callBenchmark", |_, args| {
        start(Goroutine { call: Value::from_slice(&args.cells[..args.signature.params.len()]), state: State::New })
    }),
    ("testing.stop", |cx, args| args.give(cx.stop_test(id(args), args.int(1) == 1)?)),
    ("testing.fail", |cx, args| {
        let message = text(cx, args, 1)?;
        args.give(cx.fail_test(id(args), &message)?)
    }),
    ("testing.logMessage", |cx, args| {
        let message = text(cx, args, 1)?;
        args.give(cx.log_message(id(args), &message)?)
    }),
    ("testing.hasFailed", |cx, args| args.give(cx.test(id(args))?.has_failed)),
    ("testing.isSkipped", |cx, args| args.give(cx.test(id(args))?.is_skipped)),
    ("testing.nameOf", |cx, args| {
        let name = cx.test(id(args))?.name.clone();
        args.give(cx.new_string(name.into_bytes())?)
    }),
    ("testing.requireRunning", |cx, args| args.give(cx.test(id(args)).map(drop)?)),
    // The page shows tests as `go test -v` runs them. It says nothing about that flag for benchmarks.
    ("testing.Short", |cx, args| match cx.go_test.is_running() {
        true => args.give(false),
        false => Err(cx.unsupported("testing.Short outside a test or a benchmark")),
    }),
    ("testing.Verbose", |cx, args| match cx.go_test.is_running() && !cx.go_test.is_in_benchmark() {
        true => args.give(true),
        false => Err(cx.unsupported("testing.Verbose outside a test")),
    }),
];

/// The first argument, which is the id of a test.
pub(super) fn id(args: Arguments<'_>) -> u64 {
    args.cells(0)[0]
}

pub(super) fn text(cx: &Context<'_>, args: Arguments<'_>, at: usize) -> Flow<String> {
    Ok(lossy(&cx.text(args.cells(at))?))
}

/// A call that Go makes on a goroutine of its own, while the caller waits. Its result is whether the function has returned.
struct Goroutine {
    /// The function value, and then its argument if it takes one.
    call: Value,
    state: State,
}

#[derive(PartialEq)]
enum State {
    New,
    Called,
    Exited,
}

impl Task for Goroutine {
    fn resume(&mut self, _: &mut Context<'_>, _: &[u64]) -> Flow<Step> {
        if self.state == State::New {
            self.state = State::Called;
            return Ok(Step::Call(Callee::Value(self.call[0]), Value::from_slice(&self.call[1..])));
        }
        Ok(Step::Done(Value::from_slice(&[(self.state == State::Called).into()])))
    }

    fn is_goroutine(&self) -> bool {
        true
    }

    fn catch(&mut self, _: &mut Context<'_>) -> Flow<bool> {
        self.state = State::Exited;
        Ok(true)
    }

    fn add_roots(&self, held: &mut Vec<u64>) {
        held.extend(&self.call);
    }
}
