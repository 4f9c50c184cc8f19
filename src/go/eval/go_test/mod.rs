//! Keeps the state of a block's tests, examples and benchmarks, and prints their results as `go test` does.
//!
//! Tests and examples are printed as with `-v`, but without times, and without the file and line before a message. A block
//! is in no file, so there would be no true ones to give.
//!
//! ```text
//! === RUN   TestSum
//! === RUN   TestSum/empty
//!     got 1, want 0
//! --- FAIL: TestSum
//!     --- FAIL: TestSum/empty
//! FAIL
//! ```
//!
//! What a benchmark prints or logs depends on how often it runs, so it is dropped. Only one that fails in its first run
//! is reported, with the messages of that run. `library/go/test.go` calls the functions, by way of `natives/go_test.rs`.

mod names;

use rustc_hash::FxHashMap;

use self::names::Names;
use super::context::Context;
use super::values::panics::PanicValue;
use super::values::strings::lossy;
use super::{Flow, Stop};
use crate::diagnostic::{Kind, unsupported};
use crate::limits;
use crate::message::message;
use crate::runtime::LibraryFeature;
use crate::trace::Verdict;

const INDENT: &str = "    ";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TestKind {
    Test,
    Example,
    Benchmark,
    /// The function that a program gives to `testing.Benchmark`.
    Unnamed,
}

/// A test, example or benchmark that has begun and not ended.
pub(super) struct Test {
    /// The number by which its `testing.T` or `testing.B` refers to it. It is never 0.
    id: u64,
    kind: TestKind,
    pub(super) name: String,
    pub(super) has_failed: bool,
    pub(super) is_skipped: bool,
    /// Whether this is a benchmark whose function has been called before.
    pub(super) is_repeating: bool,
    /// What is printed below its result line: the results of a test's subtests, or the messages of a benchmark.
    details: String,
    /// What an example has printed.
    printed: Vec<u8>,
}

#[derive(Default)]
pub(super) struct GoTest {
    /// The tests that are running, each after its parent.
    running: Vec<Test>,
    latest_id: u64,
    names: Names,
    /// The test that the latest `===` line has named. A message of any other test needs such a line first.
    latest_named: u64,
    /// Whether the running block has run a test or an example.
    has_tested: bool,
    /// Whether one of the running block's tests or examples has failed. `go test` then runs no benchmarks.
    pub(super) has_failed_test: bool,
    has_failed_benchmark: bool,
    /// The verdict of each block with tests or benchmarks, by its number.
    pub(super) verdicts: FxHashMap<usize, Verdict>,
}

impl GoTest {
    /// Whether a test, an example or one of a block's benchmarks is running.
    pub(super) fn is_running(&self) -> bool {
        self.running.first().is_some_and(|test| test.kind != TestKind::Unnamed)
    }

    /// Whether one of a block's `Benchmark…` functions is at work.
    pub(super) fn is_in_benchmark(&self) -> bool {
        self.running.first().is_some_and(|test| test.kind == TestKind::Benchmark)
    }

    /// Where standard output goes while an example is running.
    pub(super) fn output_of_example(&mut self) -> Option<&mut Vec<u8>> {
        self.running.first_mut().filter(|test| test.kind == TestKind::Example).map(|test| &mut test.printed)
    }
}

impl Context<'_> {
    /// The position of a test among those that are running.
    fn depth_of_test(&self, id: u64) -> Flow<usize> {
        let depth = self.go_test.running.iter().rposition(|test| test.id == id);
        depth.ok_or_else(|| self.unsupported("a testing.T or testing.B whose test is not running"))
    }

    pub(super) fn test(&mut self, id: u64) -> Flow<&mut Test> {
        self.depth_of_test(id).map(|depth| &mut self.go_test.running[depth])
    }

    /// Like [`Self::test`], for a call of `method` that only the test's own goroutine may make.
    fn innermost_test(&mut self, id: u64, method: &str) -> Flow<&mut Test> {
        if self.depth_of_test(id)? + 1 < self.go_test.running.len() {
            let error = unsupported(self.here, format_args!("{method} on the parent of the running test"));
            return Err(Stop::Refuse(error.hint(message!(hint.own_parameter))));
        }
        self.test(id)
    }

    /// Begins a test, and returns its id. `parent` is the id of the test that calls `Run`, or 0.
    pub(super) fn begin_test(&mut self, kind: TestKind, parent: u64, mut name: String) -> Flow<u64> {
        if parent != 0 {
            let parent = self.innermost_test(parent, "Run")?.name.clone();
            name = self.subtest_name(&parent, &name)?;
        }
        self.go_test.latest_id += 1;
        let id = self.go_test.latest_id;
        if matches!(kind, TestKind::Test | TestKind::Example) {
            self.print_result(&format!("=== RUN   {name}\n"))?;
            (self.go_test.latest_named, self.go_test.has_tested) = (id, true);
        }
        if kind != TestKind::Unnamed {
            // This verdict stands if a panic ends the program.
            self.go_test.verdicts.insert(self.recorder.current_block(), Verdict::Failed);
        }
        let (details, printed) = Default::default();
        let test = Test { id, kind, name, has_failed: false, is_skipped: false, is_repeating: false, details, printed };
        self.go_test.running.push(test);
        Ok(id)
    }

    /// Prints lines of package `testing` itself.
    fn print_result(&mut self, lines: &str) -> Flow {
        if !self.target.has(LibraryFeature::StreamedTestLogs) {
            let error = unsupported(self.here, message!(phrase.old_tests));
            return Err(Stop::Refuse(
                error.hint(message!(hint.newer_release, since = 15)).author_hint("choose go=\">=1.15\""),
            ));
        }
        self.spend(lines.len() as u64)?;
        self.show_output(lines.as_bytes())
    }

    /// `t.Log`. The lines of a message after its first are indented twice.
    pub(super) fn log_message(&mut self, id: u64, message: &str) -> Flow {
        // From Go 1.21, package `testing` panics here in a program that is not a test, because its flags are not set up.
        if !self.go_test.is_running() && self.test(id).is_ok() {
            return Err(self.unsupported("b.Log under testing.Benchmark in a program that is not a test"));
        }
        let message = message.strip_suffix('\n').unwrap_or(message).replace('\n', &format!("\n{INDENT}{INDENT}"));
        let mut lines = format!("{INDENT}{message}\n");
        self.spend(lines.len() as u64)?;
        let test = self.test(id)?;
        if test.kind != TestKind::Test {
            if !test.is_repeating && test.details.len() <= limits::OUTPUT_BYTES {
                test.details += &lines;
            }
            return Ok(());
        }
        let name = test.name.clone();
        if std::mem::replace(&mut self.go_test.latest_named, id) != id {
            let word = if self.target.has(LibraryFeature::NameLinesInTestLogs) { "NAME" } else { "CONT" };
            lines.insert_str(0, &format!("=== {word}  {name}\n"));
        }
        self.print_result(&lines)
    }

    /// Whether a failure in the running block stops the build.
    pub(super) fn tests_must_pass(&self) -> bool {
        self.shown.get(self.recorder.current_block()).is_some_and(|shown| shown.must_pass)
    }

    /// `t.Fail`, which fails the test's parents too. Stops the build, with the `message`, if the block must pass.
    pub(super) fn fail_test(&mut self, id: u64, message: &str) -> Flow {
        let depth = self.depth_of_test(id)?;
        let Test { kind, name, is_repeating, .. } = &self.go_test.running[depth];
        if *kind == TestKind::Unnamed {
            return Err(self.unsupported("testing.Benchmark with a function that fails"));
        }
        if self.tests_must_pass() || *is_repeating {
            let words = Vec::from_iter(message.split_whitespace()).join(" ");
            let text = if words.is_empty() {
                message!(error.test_fails, name)
            } else {
                message!(error.test_fails_with, name, words)
            };
            return Err(Stop::Refuse(Kind::Expectation.at(self.here, text).author_hint(if *is_repeating {
                "it passes with b.N = 1, and should_fail can't show a failure that depends on how often a benchmark runs"
            } else {
                "if that is the point, add the tag should_fail"
            })));
        }
        for test in &mut self.go_test.running[..=depth] {
            test.has_failed = true;
        }
        Ok(())
    }

    /// Ends the goroutine of a test, for `t.FailNow` or, if it `skips`, for `t.SkipNow`.
    pub(super) fn stop_test(&mut self, id: u64, skips: bool) -> Flow {
        let test = self.innermost_test(id, if skips { "Skip" } else { "Fatal or FailNow" })?;
        test.is_skipped |= skips;
        if test.is_repeating {
            return Err(self.unsupported("a benchmark that is skipped only after its first run"));
        }
        Err(Stop::Panic(PanicValue::Goexit.into()))
    }

    /// Makes an example fail unless it has printed the `wanted` text (`processRunResult` in `testing/example.go`).
    pub(super) fn check_example(&mut self, id: u64, wanted: &str, is_unordered: bool) -> Flow {
        let printed = lossy(&self.test(id)?.printed);
        let [got, want] = [&printed, wanted].map(|text| {
            let mut lines = Vec::from_iter(text.trim().split('\n'));
            if is_unordered {
                lines.sort_unstable();
            }
            lines
        });
        if got == want {
            return Ok(());
        }
        let (got, want) = (printed.trim(), wanted.trim());
        self.test(id)?.details = match is_unordered {
            true => format!("got:\n{printed}\nwant (unordered):\n{wanted}\n"),
            false => format!("got:\n{got}\nwant:\n{want}\n"),
        };
        self.fail_test(id, &format!("it prints `{got}`, but its comment says `{want}`"))
    }

    /// Ends the innermost test, reports its result, and returns it. A subtest's result is printed with its parent's.
    pub(super) fn end_test(&mut self, id: u64, has_panicked: bool) -> Flow<Test> {
        // A panic may have left benchmarks that this test had begun.
        self.go_test.running.truncate(self.depth_of_test(id)? + 1);
        let mut test = self.go_test.running.pop().expect("it is running");
        test.has_failed |= has_panicked;
        let result = match test {
            Test { has_failed: true, .. } => "FAIL",
            Test { is_skipped: true, .. } => "SKIP",
            _ => "PASS",
        };
        let report = format!("--- {result}: {}\n{}", test.name, test.details);
        match (test.kind, self.go_test.running.last_mut()) {
            (TestKind::Test, Some(parent)) => {
                parent.has_failed |= has_panicked;
                parent.details.extend(report.split_inclusive('\n').flat_map(|line| [INDENT, line]));
                self.spend(report.len() as u64)?;
            }
            (TestKind::Test | TestKind::Example, _) => {
                self.go_test.has_failed_test |= test.has_failed;
                self.print_result(&report)?;
            }
            (TestKind::Benchmark, _) if test.has_failed => {
                self.go_test.has_failed_benchmark = true;
                self.print_result(&report)?;
            }
            (TestKind::Benchmark | TestKind::Unnamed, _) => {}
        }
        Ok(test)
    }

    /// Prints the last line of a block's results. A block with only benchmarks that pass has none, since it has a table.
    pub(super) fn end_tests_of_block(&mut self) -> Flow {
        let GoTest { has_tested, has_failed_test, has_failed_benchmark, latest_id, mut verdicts, .. } =
            std::mem::take(&mut self.go_test);
        let has_failed = has_failed_test || has_failed_benchmark;
        verdicts.insert(self.recorder.current_block(), if has_failed { Verdict::Failed } else { Verdict::Passed });
        self.go_test = GoTest { latest_id, verdicts, ..GoTest::default() };
        if has_failed || has_tested { self.print_result(if has_failed { "FAIL\n" } else { "PASS\n" }) } else { Ok(()) }
    }
}
