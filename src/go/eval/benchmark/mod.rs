//! Works out the B/op and allocs/op that a benchmark reports when `b.N` is large, from a few runs with a small `b.N`.
//!
//! Real Go runs a benchmark for a second, which may be a billion iterations. The model can't, and it must not assume
//! that the first iterations are typical, either. This one allocates nothing in its first 4,999:
//!
//! ```go
//! for i := 0; i < b.N; i++ {
//!     if count++; count%5000 == 0 {
//!         sink = make([]byte, 1<<20)
//!     }
//! }
//! ```
//!
//! So besides the allocations, the model [observes](observations) the operands of every decision that could change
//! them, such as the two sides of that `==`. It then has two ways to reach a figure:
//!
//! 1. If the operands and the allocations start to repeat, they repeat for ever, and one period gives the figure. Most
//!    benchmarks have a period of one iteration. See [`periodic`].
//! 2. Otherwise something changes with each iteration, as `len(s)` does in a loop of appends. Three runs, each twice as
//!    long as the one before, then show whether the totals grow in proportion to `b.N`, and whether any decision is on
//!    its way to another outcome. See [`trend`].
//!
//! [`schedule`] picks the next `b.N` until one of the two gives an answer. `library/go/benchmark.go` has the loop that
//! calls the benchmark's function, and `natives/benchmarks.rs` connects that loop to this module.

mod figures;
mod observations;
mod periodic;
mod sample;
mod schedule;
mod trend;

use self::figures::Figures;
pub(super) use self::observations::Observations;
use self::sample::{Sample, Timer};
use self::schedule::{Next, Schedule};
use super::context::Context;
use super::ledger::Request;
use super::{Flow, Stop};
use crate::diagnostic::{Kind, Span};
use crate::go::choices::Question;
use crate::message::message;
use crate::runtime::TinyBlock;
use crate::trace::{Benchmark, Uncounted};

/// The state of a program's benchmarks.
#[derive(Default)]
pub(super) struct Benchmarks {
    /// The benchmarks that have begun and not ended. There are several while `b.Run` runs a sub-benchmark.
    pub(super) running: Vec<Measurement>,
    pub(super) observations: Observations,
    /// The result lines so far, each with the number of its block.
    results: Vec<(usize, Benchmark)>,
    /// Whether each benchmark runs once more than it needs to. It is `None` as long as that can't make a difference.
    runs_once_more: Option<bool>,
}

/// One benchmark that is being measured.
pub(super) struct Measurement {
    schedule: Schedule,
    /// The number of iterations that the current run is to have. With `b.Loop`, it is the number after which the next
    /// sample is taken.
    length: u64,
    timer: Timer,
    /// The steps that the program had used when the current run began.
    steps_at_start: u64,
    /// How often `b.Loop` has returned true, or `None` if it has not been called.
    loop_count: Option<u64>,
    figures: Option<Figures>,
    /// Whether the benchmark needs no more iterations.
    is_done: bool,
}

impl Benchmarks {
    /// Notes an allocation that has added `bytes` to the ledger.
    #[inline]
    pub(super) fn note_allocation(&mut self, span: Span, request: Request, bytes: u64) {
        if let Some(measurement) = self.running.last_mut() {
            self.observations.mix(request.size);
            measurement.timer.add_allocation(span, request, bytes);
        }
    }

    pub(super) fn note_uncounted(&mut self, span: Span, why: Uncounted) {
        if let Some(measurement) = self.running.last_mut() {
            measurement.timer.add_uncounted(span, why);
        }
    }

    /// Notes that the running code uses a `sync.Pool`, such as the one behind `fmt`.
    pub(super) fn note_use_of_pool(&mut self) {
        if let Some(measurement) = self.running.last_mut() {
            measurement.timer.counts.uses_pool |= measurement.timer.is_on;
        }
    }

    /// Notes that an append has taken its stack buffer.
    pub(super) fn note_stack_buffer(&mut self) {
        if let Some(measurement) = self.running.last_mut() {
            measurement.timer.add_stack_buffer();
        }
    }

    /// Notes that the author's code reads `b.N` other than as the limit of a loop, so an iteration may depend on it.
    pub(super) fn note_use_of_n(&mut self) {
        if let Some(measurement) = self.running.last_mut() {
            measurement.timer.is_regular = false;
        }
    }

    /// Takes the result lines of one block.
    pub(super) fn take_results(&mut self, block: usize) -> Vec<Benchmark> {
        self.results.extract_if(.., |(own, _)| *own == block).map(|(_, result)| result).collect()
    }
}

/// What the benchmark's function can do with its timer.
#[derive(Clone, Copy)]
pub(super) enum TimerCall {
    Start,
    Stop,
    Reset,
}

impl Context<'_> {
    /// The innermost running benchmark. A program can get at a `*testing.B` outside one only by making it itself.
    fn measurement(&mut self) -> Flow<&mut Measurement> {
        if self.benchmarks.running.is_empty() {
            return Err(self.unsupported("a testing.B outside a running benchmark"));
        }
        Ok(self.benchmarks.running.last_mut().expect("one is running"))
    }

    /// Whether this run of the program is the one in which each benchmark runs once more than it needs to.
    ///
    /// How often real Go runs a benchmark depends on the machine, and what the benchmark leaves in a package variable
    /// may depend on that. So the program is run both ways, and is refused if a later result shows the difference.
    pub(super) fn benchmarks_run_once_more(&mut self) -> bool {
        let (choices, here) = (&mut *self.choices, self.here);
        *self.benchmarks.runs_once_more.get_or_insert_with(|| choices.pick(2, Question::BenchmarkLength, here) == 1)
    }

    /// `may_print` says that the page may show what the benchmark prints, as it does under `testing.Benchmark`, or the
    /// messages with which it fails.
    pub(super) fn begin_benchmark(&mut self, may_print: bool) {
        if may_print || !self.executable.benchmarks_leave_nothing {
            self.benchmarks_run_once_more();
        }
        self.benchmarks.running.push(Measurement {
            schedule: Schedule::default(),
            length: 1,
            timer: Timer::default(),
            steps_at_start: 0,
            loop_count: None,
            figures: None,
            is_done: false,
        });
    }

    /// Starts the next run of the benchmark's function, and returns its `b.N`. Returns 0 if no more runs are needed.
    pub(super) fn start_benchmark_run(&mut self) -> Flow<u64> {
        if self.measurement()?.is_done {
            return Ok(0);
        }
        self.restart_sample()?;
        Ok(self.measurement()?.length)
    }

    fn restart_sample(&mut self) -> Flow {
        let steps = self.meter.steps_used() as u64;
        self.benchmarks.observations.reset(self.executable.decisions.len());
        self.ledger.tiny = TinyBlock::default();
        let measurement = self.measurement()?;
        measurement.timer = Timer::started();
        measurement.steps_at_start = steps;
        Ok(())
    }

    /// Ends a run of the benchmark's function, after which `b.N` is `n`.
    pub(super) fn end_benchmark_run(&mut self, n: u64) -> Flow {
        let measurement = self.measurement()?;
        match measurement.loop_count {
            None if n == measurement.length => self.take_sample(),
            None => Err(self.unsupported("a benchmark that changes b.N")),
            Some(_) if measurement.is_done => Ok(()),
            Some(_) => {
                let message = message!(error.loop_left);
                Err(Stop::Refuse(Kind::Expectation.at(self.here, message).hint(message!(hint.no_break))))
            }
        }
    }

    /// Hands what has been measured so far to the schedule, and sets up the next run or the end.
    fn take_sample(&mut self) -> Flow {
        self.read_ledger_for_benchmark();
        let (steps, once_more) = (self.meter.steps_used() as u64, self.benchmarks.runs_once_more == Some(true));
        let extremes = self.benchmarks.observations.extremes(&self.executable.decisions);
        self.spend(extremes.len() as u64)?;
        let here = self.here;
        let measurement = self.measurement()?;
        if measurement.figures.is_some() {
            measurement.is_done = true;
            return Ok(());
        }
        let sample = Sample {
            length: measurement.length,
            steps: steps - measurement.steps_at_start,
            counts: measurement.timer.counts.clone(),
            extremes,
        };
        match measurement.schedule.next(sample, measurement.timer.iterations(measurement.length), here) {
            Next::Run(length) => measurement.length = length,
            Next::Done(figures) => {
                measurement.figures = Some(figures);
                measurement.is_done = !once_more;
                measurement.length = measurement.loop_count.unwrap_or(0) + measurement.schedule.extra_run();
            }
            Next::Refuse(error) => return Err(Stop::Refuse(error)),
        }
        Ok(())
    }

    /// `b.Loop()`. Returns whether to go on, and the value that `b.N` has afterwards.
    ///
    /// The function of such a benchmark is called only once, so its samples are taken while the one loop goes on.
    pub(super) fn benchmark_loop(&mut self) -> Flow<(bool, u64)> {
        let measurement = self.measurement()?;
        if measurement.is_done {
            return Err(self.unsupported("a second loop over b.Loop() in one benchmark"));
        }
        if !measurement.timer.is_on {
            let message = message!(error.timer_stopped);
            return Err(Stop::Refuse(Kind::Expectation.at(self.here, message).hint(message!(hint.start_timer))));
        }
        let count = measurement.loop_count.unwrap_or(0);
        if count == 0 {
            self.restart_sample()?;
        }
        self.pass_iteration_boundary(self.here);
        if count == self.measurement()?.length {
            self.take_sample()?;
        }
        let measurement = self.measurement()?;
        measurement.loop_count = Some(count + 1);
        Ok(if measurement.is_done { (false, count) } else { (true, 0) })
    }

    /// Notes that the loop over `b.N` or `b.Loop()` at `span` is about to start an iteration, or to end.
    pub(super) fn pass_iteration_boundary(&mut self, span: Span) {
        self.read_ledger_for_benchmark();
        let Benchmarks { running, observations, .. } = &mut self.benchmarks;
        if let Some(measurement) = running.last_mut() {
            // The room in the tiny allocator's block carries over to the next iteration, so it has to repeat too.
            observations.mix(self.ledger.tiny.free);
            self.chance.restart();
            measurement.timer.pass_boundary(span, observations.take_hash());
        }
    }

    pub(super) fn call_timer(&mut self, call: TimerCall) -> Flow {
        self.read_ledger_for_benchmark();
        let timer = &mut self.measurement()?.timer;
        let was_on = timer.is_on;
        match call {
            TimerCall::Start => timer.is_on = true,
            TimerCall::Stop => timer.is_on = false,
            TimerCall::Reset => timer.reset(),
        }
        // The real timer calls `runtime.ReadMemStats` unless it has nothing to do, and that drops the tiny block.
        if was_on != matches!(call, TimerCall::Start) {
            self.ledger.tiny = TinyBlock::default();
        }
        Ok(())
    }

    /// Ends the innermost benchmark, and returns its result. It has none if it failed, skipped or called `b.Run`.
    pub(super) fn end_benchmark(&mut self, name: String) -> Option<Benchmark> {
        let Figures { bytes, allocs, uses_pool } = self.benchmarks.running.pop()?.figures?;
        Some(Benchmark { name, bytes, allocs, uses_pool })
    }

    /// Adds a result line to the running block.
    pub(super) fn report_benchmark(&mut self, result: Benchmark) {
        self.benchmarks.results.push((self.recorder.current_block(), result));
    }
}
