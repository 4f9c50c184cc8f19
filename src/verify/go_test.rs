//! Runs a test binary that `go test -c` has built, and reads its results.
//!
//! The binary runs once with `-test.v`, for the results of the tests. If it has benchmarks, it then runs without that
//! flag and with a fixed `b.N`, which is made ten times larger for as long as the runs stay short. Go's own way to choose
//! `b.N` would not do, because it ignores the time for which the timer is stopped, and so may take minutes.

use std::io;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::claims::without_times_and_places;
use crate::runtime::{Target, ToolchainFeature};

/// The environment of a test binary. One processor and rare garbage collections keep the runtime from allocating for
/// itself, which would be added to the figures. The limit on memory is for benchmarks that keep what they allocate.
pub(super) const ENVIRONMENT: [(&str, &str); 3] = [("GOMAXPROCS", "1"), ("GOGC", "3200"), ("GOMEMLIMIT", "1GiB")];

const FIRST_ITERATIONS: u64 = 100;
/// Each further `b.N`, with the time within which the run before it must have ended. The smaller ones are worth a wait,
/// because a benchmark's first few hundred iterations are often unlike the rest.
const FURTHER_ITERATIONS: [(u64, Duration); 4] = [
    (1000, Duration::from_secs(1)),
    (10_000, Duration::from_secs(1)),
    (100_000, Duration::from_millis(200)),
    (1_000_000, Duration::from_millis(200)),
];
/// A run with one of the [`FURTHER_ITERATIONS`] is given up after this time, and the run before it counts.
const LONGEST_FURTHER_RUN: Duration = Duration::from_secs(15);

/// What a test binary prints before `PASS` if it has only benchmarks.
const NO_TESTS: &str = "testing: warning: no tests to run\n";

/// One result line of a real benchmark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Measured {
    pub(super) name: String,
    pub(super) iterations: u64,
    /// The B/op and the allocs/op.
    pub(super) figures: [u64; 2],
}

/// Runs the binary of the test file `source`. `run` starts it with some arguments and perhaps a time limit, and returns
/// what it prints. The results are the output in the form that the model gives it, and the benchmarks' result lines.
pub(super) fn results(
    source: &str,
    target: Target,
    run: impl Fn(&[&str], Option<Duration>) -> io::Result<String>,
) -> io::Result<(String, Vec<Measured>)> {
    let tests = run(&["-test.v"], None)?;
    if !source.contains("Benchmark") {
        return Ok((combined(&tests, &tests), Vec::new()));
    }
    let measure = |length: String, limit| {
        let (start, length) = (Instant::now(), format!("-test.benchtime={length}"));
        run(&["-test.bench=.", "-test.benchmem", &length], limit).map(|printed| (printed, start.elapsed()))
    };
    let (mut benchmarks, mut took);
    if target.has(ToolchainFeature::FixedBenchmarkLength) {
        (benchmarks, took) = measure(format!("{FIRST_ITERATIONS}x"), None)?;
        for (iterations, longest_before) in FURTHER_ITERATIONS {
            if took > longest_before {
                break;
            }
            match measure(format!("{iterations}x"), Some(LONGEST_FURTHER_RUN)) {
                Err(problem) if problem.kind() == io::ErrorKind::TimedOut => break,
                longer => (benchmarks, took) = longer?,
            }
        }
    } else {
        (benchmarks, _) = measure("100ms".to_owned(), None)?;
    }
    Ok((combined(&tests, &benchmarks), result_lines(&benchmarks)))
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is fixed")
}

/// Finds the figures of each benchmark. Its name is printed first, and whatever it prints itself comes in between.
fn result_lines(printed: &str) -> Vec<Measured> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)(Benchmark\S*) *\t(?s:.*?)(\d+)\t[^\n]*?(\d+) B/op\t *(\d+) allocs/op$"));
    let measured = |found: regex::Captures<'_>| {
        let [iterations, bytes, allocs] = [2, 3, 4].map(|group| found[group].parse().ok());
        Some(Measured { name: found[1].to_owned(), iterations: iterations?, figures: [bytes?, allocs?] })
    };
    LINE.captures_iter(printed).filter_map(measured).collect()
}

/// Splits a binary's output after each line that is `PASS` or `FAIL`. There is one for each block with tests. Gives the
/// text before each such line with the line itself, and then the rest with an empty line.
fn by_verdict(printed: &str) -> Vec<(&str, &str)> {
    static VERDICT: LazyLock<Regex> = LazyLock::new(|| pattern("(?m)^(?:PASS|FAIL)\n"));
    let verdicts = VERDICT.find_iter(printed).map(|verdict| verdict.as_str());
    VERDICT.split(printed).zip(verdicts.chain([""])).collect()
}

/// The output of the run of the `tests`, with the failures or the panic from the run of the `benchmarks` added.
fn combined(tests: &str, benchmarks: &str) -> String {
    static FAILURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"--- FAIL: Benchmark\S*\n(?:    .*\n)*"));
    // Package testing recovers a test's panic to report the test, and then panics again.
    static REPANIC: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"panic: .* \[recovered\]\n\t| \[recovered, repanicked\]"));
    let mut output = String::new();
    for ((of_tests, tests_verdict), (of_benchmarks, verdict)) in
        by_verdict(tests).into_iter().zip(by_verdict(benchmarks))
    {
        let without_tests = of_tests.strip_suffix(NO_TESTS);
        output += without_tests.unwrap_or(of_tests);
        output.extend(FAILURE.find_iter(of_benchmarks).map(|failure| failure.as_str()));
        if verdict.is_empty() && !tests_verdict.is_empty() {
            output += of_benchmarks.find("panic: ").map_or(of_benchmarks, |start| &of_benchmarks[start..]);
        } else if without_tests.is_none() || verdict != "PASS\n" {
            output += verdict;
        }
    }
    without_times_and_places(&REPANIC.replace_all(&output, ""))
}
