//! Compares what the model says of a book with what real toolchains do.

mod comparison;
mod evidence;
mod figures;
pub mod oracle;
mod recording;
mod toolchain;
mod version;
pub mod views;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};

use evidence::Evidence;
use indexmap::{IndexMap, IndexSet};
pub(crate) use recording::Recording;
use serde::{Deserialize, Serialize};
pub(crate) use toolchain::Toolchains;

use crate::block::{Outcome, Plan, Probe};
use crate::host::{Book, Report, streams};
use crate::limits::Budget;
use crate::runtime::{Release, Target};

/// What real Go does with a probe, or why that is not known.
type Answer = Result<Real, String>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Real {
    outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence>,
}

/// All that an answer depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Question<'a> {
    target: Target,
    program: &'a str,
    heap_only: bool,
    wants_evidence: bool,
}

impl<'a> Question<'a> {
    fn of(probe: &'a Probe) -> Self {
        Self {
            target: probe.target,
            program: &probe.program,
            heap_only: probe.heap_only,
            wants_evidence: probe.predictions.is_some(),
        }
    }
}

/// A probe, and the file and line of its block.
pub(crate) struct Case {
    place: String,
    probe: Probe,
}

/// Where the real answers come from.
pub(crate) enum Authority {
    Toolchains(Toolchains),
    Recording(Recording),
}

pub(crate) struct Findings {
    pub(crate) text: String,
    /// Whether something was checked, and nothing differed.
    pub(crate) passed: bool,
    /// How many runs were compared.
    pub(crate) checked: usize,
    pub(crate) recording: Recording,
}

/// The new recording keeps the `earlier` answer for each of the book's runs that can't be checked now.
/// With `compiler`, every decision of the compiler is compared, and not only those that a block shows.
pub(crate) fn verify(
    book: &Book,
    authority: &Authority,
    earlier: &Recording,
    compiler: bool,
) -> Result<Findings, Report> {
    let cases = cases(book, compiler)?;
    let answers = answers(&cases, authority);
    let (mut text, mut recording) = (String::new(), Recording::default());
    let mut unchecked = BTreeMap::<&str, IndexMap<&str, Vec<Release>>>::new();
    let (mut same, mut different) = (0, 0);
    for (case, answer) in cases.iter().zip(&answers) {
        match (&case.probe.expected, answer) {
            (Err(reason), _) | (_, Err(reason)) => {
                unchecked.entry(reason).or_default().entry(&case.place).or_default().push(case.probe.target.release());
                earlier.answer(Question::of(&case.probe)).iter().for_each(|kept| recording.add(case, kept));
            }
            (Ok(expected), Ok(real)) => {
                recording.add(case, real);
                let mut differences = Vec::from_iter(comparison::difference(
                    expected,
                    &real.outcome,
                    &case.probe.addresses,
                    case.probe.is_unordered,
                ));
                if let Some((figures, evidence)) = case.probe.predictions.as_ref().zip(real.evidence.as_ref()) {
                    differences.extend(
                        figures::differences(figures, evidence, case.probe.target, compiler)
                            .iter()
                            .map(|line| format!("  {line}")),
                    );
                }
                if differences.is_empty() {
                    same += 1;
                } else {
                    text += &format!("{}: {} differs\n{}\n", case.place, case.probe.target, differences.join("\n"));
                    different += 1;
                }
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
    Ok(Findings {
        text,
        passed: different == 0 && (same > 0 || cases.is_empty()),
        checked: same + different,
        recording,
    })
}

fn cases(book: &Book, compiler: bool) -> Result<Vec<Case>, Report> {
    let (mut cases, mut report) = (Vec::new(), Report::default());
    for chapter in book.chapters()? {
        let source = book.source(&chapter)?;
        let found = source.chapter.blocks();
        let plan = Plan::of(found.iter().map(|found| &found.block), &book.config);
        for job in &plan.jobs {
            let mut each = vec![(job.blocks()[0], plan.probes(job, compiler))];
            for (block, evaluated) in
                if job.has_dependents() { plan.evaluate(job, &Budget::whole()) } else { Vec::new() }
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
                    Ok(probes) => cases.extend(probes.into_iter().map(|probe| Case { place: place.clone(), probe })),
                    Err(error) => _ = report.add(&error, &source),
                }
            }
        }
    }
    report.or_ok(cases)
}

fn answers(cases: &[Case], authority: &Authority) -> Vec<Answer> {
    let toolchains = match authority {
        Authority::Toolchains(toolchains) => toolchains,
        Authority::Recording(recording) => {
            return cases.iter().map(|case| recording.answer(Question::of(&case.probe))).collect();
        }
    };
    let mut distinct: IndexSet<_> =
        cases.iter().filter(|case| case.probe.expected.is_ok()).map(|case| Question::of(&case.probe)).collect();
    // A target's first build also compiles its standard library, which no two workers should do side by side.
    let mut turns = BTreeMap::<Target, usize>::new();
    distinct.sort_by_cached_key(|question| *turns.entry(question.target).and_modify(|turn| *turn += 1).or_default());
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let taken = std::iter::from_fn(|| distinct.get_index(next.fetch_add(1, Ordering::Relaxed)));
        let answered = taken.map(|question| (*question, toolchains.answer(*question)));
        answered
            .inspect(|_| show_progress(done.fetch_add(1, Ordering::Relaxed) + 1, distinct.len()))
            .collect::<Vec<_>>()
    };
    let answered: BTreeMap<_, _> = std::thread::scope(|scope| {
        let workers: Vec<_> =
            (0..std::thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_default()).collect()
    });
    cases
        .iter()
        .map(|case| {
            answered.get(&Question::of(&case.probe)).cloned().unwrap_or_else(|| Err("it was not run".to_owned()))
        })
        .collect()
}

/// A counter on a terminal, and a line for each tenth in a log.
fn show_progress(done: usize, total: usize) {
    if std::io::stderr().is_terminal() {
        streams::tell(format_args!("\rran {done} of {total} programs{}", if done == total { "\n" } else { "" }));
    } else if done * 10 / total > (done - 1) * 10 / total {
        streams::tell_line(format_args!("ran {done} of {total} programs"));
    }
}
