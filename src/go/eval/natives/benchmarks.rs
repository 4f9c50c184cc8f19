//! The timer of `testing.B`, and the primitives with which `library/go/benchmark.go` runs a benchmark.

use super::{Arguments, PendingTask, Rows};
use crate::go::eval::Flow;
use crate::go::eval::benchmark::TimerCall;
use crate::go::eval::context::Context;
use crate::go::eval::values::strings::lossy;
use crate::trace::PerOp;

pub(super) const ROWS: Rows = &[
    ("testing.B.StartTimer", |cx, args| args.give(cx.call_timer(TimerCall::Start)?)),
    ("testing.B.StopTimer", |cx, args| args.give(cx.call_timer(TimerCall::Stop)?)),
    ("testing.B.ResetTimer", |cx, args| args.give(cx.call_timer(TimerCall::Reset)?)),
    ("testing.beginBenchmark", |cx, args| {
        cx.begin_benchmark(args.int(0) == 1);
        args.give(())
    }),
    ("testing.startRun", |cx, args| args.give(cx.start_benchmark_run()?)),
    ("testing.endRun", |cx, args| args.give(cx.end_benchmark_run(args.cells(0)[0])?)),
    ("testing.nextIteration", |cx, args| args.give(cx.benchmark_loop()?)),
    ("testing.reportBenchmark", |cx, args| {
        let name = lossy(&cx.text(args.cells(0))?);
        if let Some(result) = cx.end_benchmark(name) {
            cx.report_benchmark(result);
        }
        args.give(())
    }),
    ("testing.benchmarkTotals", totals),
];

/// Ends the benchmark of `testing.Benchmark`, and gives its result's `N`, `MemAllocs` and `MemBytes`.
///
/// Those depend on the machine, and only their quotients don't. The program is run twice (see
/// `Context::benchmarks_run_once_more`), so the two runs get numbers that agree in nothing but the steady quotients.
/// Whatever else the program shows of them then differs, and is refused.
fn totals(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let result = cx
        .end_benchmark(String::new())
        .ok_or_else(|| cx.unsupported("testing.Benchmark with a function that fails, skips or calls b.Run"))?;
    let is_second = cx.benchmarks_run_once_more();
    // The number of objects so far only grows. So of two results, each has the larger `N` in one of the runs.
    let later = cx.heap.births() % (1 << 20);
    let n = if is_second { (1 << 24) - later } else { 2 + later };
    let total = |figure: PerOp| match (figure.steady(), is_second) {
        (Some(steady), false) => steady.value * n,
        (Some(steady), true) => steady.value * n + n - 1,
        (None, false) => 0,
        (None, true) => n << 32,
    };
    args.give((n, (total(result.allocs), total(result.bytes))))
}
