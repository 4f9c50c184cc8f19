//! The timer of `testing.B`, and the primitives with which `library/go/benchmark.go` runs a benchmark.

use super::go_test::{id, text};
use super::{Arguments, PendingTask, Rows};
use crate::go::eval::Flow;
use crate::go::eval::benchmark::TimerCall;
use crate::go::eval::context::Context;
use crate::go::eval::go_test::TestKind;
use crate::trace::PerOp;

pub(super) const ROWS: Rows = &[
    ("testing.B.StartTimer", |cx, args| args.give(cx.call_timer(TimerCall::Start)?)),
    ("testing.B.StopTimer", |cx, args| args.give(cx.call_timer(TimerCall::Stop)?)),
    ("testing.B.ResetTimer", |cx, args| args.give(cx.call_timer(TimerCall::Reset)?)),
    ("testing.beginBenchmark", |cx, args| {
        let name = text(cx, args, 1)?;
        let kind = if id(args) == 0 && name.is_empty() { TestKind::Unnamed } else { TestKind::Benchmark };
        cx.begin_benchmark(kind == TestKind::Unnamed || !cx.tests_must_pass());
        args.give(cx.begin_test(kind, id(args), name)?)
    }),
    ("testing.hasFailedTest", |cx, args| args.give(cx.go_test.has_failed_test)),
    ("testing.repeat", |cx, args| {
        cx.test(id(args))?.is_repeating = true;
        args.give(())
    }),
    ("testing.startRun", |cx, args| args.give(cx.start_benchmark_run()?)),
    ("testing.endRun", |cx, args| args.give(cx.end_benchmark_run(args.cells(0)[0])?)),
    ("testing.nextIteration", |cx, args| args.give(cx.benchmark_loop()?)),
    ("testing.reportBenchmark", |cx, args| {
        let test = cx.end_test(id(args), false)?;
        if let Some(result) = cx.end_benchmark(test.name).filter(|_| !test.has_failed && !test.is_skipped) {
            cx.report_benchmark(result);
        }
        args.give(!test.has_failed)
    }),
    ("testing.benchmarkTotals", totals),
];

/// Ends the benchmark of `testing.Benchmark`, and gives its result's `N`, `MemAllocs` and `MemBytes`.
///
/// Those depend on the machine, and only their quotients don't. The program is run twice (see
/// `Context::benchmarks_run_once_more`), so the two runs get numbers that agree in nothing but the steady quotients.
/// Whatever else the program shows of them then differs, and is refused. So is a figure that real Go may give as one less,
/// since a program's output has no place for the table's note about that.
fn totals(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let test = cx.end_test(id(args), false)?;
    let result = cx
        .end_benchmark(test.name)
        .filter(|_| !test.is_skipped)
        .ok_or_else(|| cx.unsupported("testing.Benchmark with a function that fails, skips or calls b.Run"))?;
    let is_second = cx.benchmarks_run_once_more();
    // The number of objects so far only grows. So of two results, each has the larger `N` in one of the runs.
    let later = cx.heap.births() % (1 << 20);
    let n = if is_second { (1 << 24) - later } else { 2 + later };
    let total = |figure: PerOp| match (figure.steady(), is_second) {
        (Some(steady), false) => steady.value * n,
        (Some(steady), true) if steady.may_print_one_less => steady.value * n - 1,
        (Some(steady), true) => steady.value * n + n - 1,
        (None, false) => 0,
        (None, true) => n << 32,
    };
    args.give((n, (total(result.allocs), total(result.bytes))))
}
