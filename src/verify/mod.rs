//! The `verify` command, which checks a book's results against real Go.
//!
//! Each run of each block is written out as a whole Go program, which is called a [`Probe`]. A real toolchain builds
//! and runs that program ([`toolchain`]), or else a saved answer is looked up ([`recording`]). Then two things are
//! compared:
//!
//! - The output and the panic must be those that the model predicts ([`comparison`]).
//! - The compiler's remarks and the heap profile ([`evidence`]) must agree with the model's decisions and arrays
//!   ([`predictions`]).
//!
//! A block with tests or benchmarks is built and run as `go test` does it ([`go_test`]), and the figures of its benchmarks
//! are compared too ([`benchmarks`]).
//!
//! A block that shows its cost gets a second probe, which measures its allocations ([`totals`](crate::block::totals)).
//!
//! A run that can't be compared is reported as not checked, and never counts as agreeing.
//!
//! The tests use the same checks on programs that are in no book, through [`oracle`] and [`views`].

mod benchmarks;
mod comparison;
mod evidence;
mod go_test;
pub mod oracle;
mod predictions;
mod process;
mod recording;
mod toolchain;
mod version;
pub mod views;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};

use evidence::Evidence;
use go_test::Measured;
use indexmap::{IndexMap, IndexSet};
pub(crate) use recording::Recording;
use serde::{Deserialize, Serialize};
pub(crate) use toolchain::Toolchains;

use crate::block::{Outcome, Plan, Probe};
use crate::host::{Book, Report, streams};
use crate::limits::Budget;
use crate::runtime::{Release, Target};

/// What real Go does with a probe, or the reason why that could not be found out.
type Answer = Result<RealRun, String>;

/// The result of building and running one program with a real toolchain.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct RealRun {
    outcome: Outcome,
    /// The compiler's remarks and the heap profile, if they were asked for and the program compiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    benchmarks: Vec<Measured>,
}

impl RealRun {
    /// Gives the tests and benchmarks that `export` has `renamed` their own names back.
    fn restore_names(&mut self, renamed: &[(String, String)]) {
        let output = if let Outcome::Ran { output, .. } = &mut self.outcome { Some(output) } else { None };
        for text in self.benchmarks.iter_mut().map(|measured| &mut measured.name).chain(output) {
            // The last comes first, so that `TestA_21` is not taken for `TestA_2`.
            for (new, old) in renamed.iter().rev() {
                *text = text.replace(new, old);
            }
        }
    }
}

/// A program to build and run, with all the options that can affect the result. Equal requests are run only once.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct RunRequest<'a> {
    target: Target,
    program: &'a str,
    /// Whether the program is a `_test.go` file.
    is_test: bool,
    /// Whether the compiler must be told to give appends no stack buffers.
    heap_only: bool,
    /// Whether the compiler's remarks and a heap profile are needed too.
    wants_evidence: bool,
}

impl<'a> RunRequest<'a> {
    fn of(probe: &'a Probe) -> Self {
        Self {
            target: probe.target,
            program: &probe.program,
            is_test: probe.test_file.is_some(),
            heap_only: probe.heap_only,
            wants_evidence: probe.predictions.is_some(),
        }
    }
}

/// One probe to check.
pub(crate) struct Case {
    /// The file and line of the probe's block, such as `src/intro.md:12`.
    place: String,
    probe: Probe,
}

/// Where the answers of real Go come from.
pub(crate) enum AnswerSource {
    Toolchains(Toolchains),
    Recording(Recording),
}

/// The result of verifying a book.
pub(crate) struct Summary {
    /// The report to print.
    pub(crate) text: String,
    /// Whether no run differed, and at least one was checked. A book without any runs passes too.
    pub(crate) passed: bool,
    /// How many runs were compared.
    pub(crate) checked: usize,
    /// The real answers, for the caller to save.
    pub(crate) recording: Recording,
}

/// Compares every run of the book with real Go. With `compiler`, every decision of the compiler is compared, and not
/// only those that a block shows. If a run can't be checked now, the new recording keeps its `earlier` answer.
pub(crate) fn verify(
    book: &Book,
    answer_source: &AnswerSource,
    earlier: &Recording,
    compiler: bool,
) -> Result<Summary, Report> {
    let cases = cases(book, compiler)?;
    let answers = answers(&cases, answer_source);
    let (mut text, mut recording) = (String::new(), Recording::default());
    let mut unchecked = BTreeMap::<&str, IndexMap<&str, Vec<Release>>>::new();
    let (mut same, mut different) = (0, 0);
    for (case, answer) in cases.iter().zip(&answers) {
        let compared = match (&case.probe.expected, answer) {
            (Err(reason), _) | (_, Err(reason)) => {
                if let Ok(kept) = earlier.answer(RunRequest::of(&case.probe)) {
                    recording.add(case, &kept);
                }
                Err(reason.as_str())
            }
            (Ok(expected), Ok(real)) => {
                recording.add(case, real);
                differences(&case.probe, expected, real.clone(), compiler)
            }
        };
        match compared {
            Ok(differences) if differences.is_empty() => same += 1,
            Ok(differences) => {
                text += &format!("{}: {} differs\n{}\n", case.place, case.probe.target, differences.join("\n"));
                different += 1;
            }
            Err(reason) => {
                unchecked.entry(reason).or_default().entry(&case.place).or_default().push(case.probe.target.release())
            }
        }
    }
    for (reason, places) in unchecked {
        text += &format!("not checked, because {reason}:\n");
        text.extend(
            places.into_iter().map(|(place, releases)| format!("  {place} (Go {})\n", Release::list(releases))),
        );
    }
    text += &format!(
        "{same} runs agree with real Go, {different} differ, {} not checked\n",
        cases.len() - same - different
    );
    Ok(Summary { text, passed: different == 0 && (same > 0 || cases.is_empty()), checked: same + different, recording })
}

/// Describes each way in which the `real` run differs from what the model has `expected` and predicted for the probe.
/// Fails, with the reason, if the real run can't tell.
fn differences(
    probe: &Probe,
    expected: &Outcome,
    mut real: RealRun,
    compiler: bool,
) -> Result<Vec<String>, &'static str> {
    if let Some(file) = &probe.test_file {
        real.restore_names(&file.renamed);
    }
    if probe.is_measurement {
        comparison::keep_last_line(&mut real.outcome);
    }
    let mut differences =
        Vec::from_iter(comparison::difference(expected, &real.outcome, &probe.addresses, probe.is_unordered));
    if let Some((predicted, evidence)) = probe.predictions.as_ref().zip(real.evidence.as_ref()) {
        let lines = predictions::differences(predicted, evidence, probe.target, compiler);
        differences.extend(lines.iter().map(|line| format!("  {line}")));
    }
    match benchmarks::differences(&probe.benchmarks, &real.benchmarks) {
        Err(reason) if differences.is_empty() => Err(reason),
        of_benchmarks => Ok(differences.into_iter().chain(of_benchmarks.into_iter().flatten()).collect()),
    }
}

/// The probes of all the book's blocks, and those that check its values in prose. Fails if any block has an error.
fn cases(book: &Book, compiler: bool) -> Result<Vec<Case>, Report> {
    let (mut cases, mut report) = (Vec::new(), Report::default());
    for chapter in book.chapters()? {
        let source = book.source(&chapter)?;
        let found = source.chapter.blocks();
        let plan = Plan::of(found.iter().map(|found| &found.block), &book.config);
        for job in &plan.jobs {
            let mut each = vec![(job.blocks()[0], plan.probes(job, compiler))];
            for (block, evaluated) in
                if job.has_dependents() { plan.evaluate(job, &Budget::whole()) } else { Default::default() }
            {
                let shown = evaluated.as_ref().map(|evaluated| &evaluated.runs[..]);
                each.extend(
                    plan.value_probes(job, block, shown.ok())
                        .map(|probes| (block, shown.map_err(Clone::clone).and(probes))),
                );
            }
            for (block, probes) in each {
                let place = source.locate(found[block].block.head);
                let place = format!("{}:{}", place.file, place.line);
                match probes {
                    Ok(probes) => {
                        let measurements = Vec::from_iter(probes.iter().filter_map(Probe::measurement));
                        cases.extend(
                            probes.into_iter().chain(measurements).map(|probe| Case { place: place.clone(), probe }),
                        )
                    }
                    Err(error) => _ = report.add(&error, &source),
                }
            }
        }
    }
    report.or_ok(cases)
}

/// Gets the real answer for each case, in the same order. Toolchains are run on as many threads as there are cores.
fn answers(cases: &[Case], answer_source: &AnswerSource) -> Vec<Answer> {
    let toolchains = match answer_source {
        AnswerSource::Toolchains(toolchains) => toolchains,
        AnswerSource::Recording(recording) => {
            return cases.iter().map(|case| recording.answer(RunRequest::of(&case.probe))).collect();
        }
    };
    let mut distinct: IndexSet<_> =
        cases.iter().filter(|case| case.probe.expected.is_ok()).map(|case| RunRequest::of(&case.probe)).collect();
    // The first build for a target also compiles the standard library for it, and two workers should not both do that
    // work. So the targets take turns: the first program of each comes before the second program of any.
    let mut turns = BTreeMap::<Target, usize>::new();
    distinct.sort_by_cached_key(|request| *turns.entry(request.target).and_modify(|turn| *turn += 1).or_default());
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut answered = Vec::new();
        while let Some(request) = distinct.get_index(next.fetch_add(1, Ordering::Relaxed)) {
            answered.push((*request, toolchains.answer(*request)));
            show_progress(done.fetch_add(1, Ordering::Relaxed) + 1, distinct.len());
        }
        answered
    };
    let answered: BTreeMap<_, _> = std::thread::scope(|scope| {
        let workers: Vec<_> =
            (0..std::thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_default()).collect()
    });
    cases
        .iter()
        .map(|case| {
            answered.get(&RunRequest::of(&case.probe)).cloned().unwrap_or_else(|| Err("it was not run".to_owned()))
        })
        .collect()
}

/// Reports progress on standard error. A terminal gets one line that is updated in place, and a log gets a new line
/// after each tenth of the programs.
fn show_progress(done: usize, total: usize) {
    if std::io::stderr().is_terminal() {
        streams::tell(format_args!("\rran {done} of {total} programs{}", if done == total { "\n" } else { "" }));
    } else if done * 10 / total > (done - 1) * 10 / total {
        streams::tell_line(format_args!("ran {done} of {total} programs"));
    }
}
