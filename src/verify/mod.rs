//! Compares what the model says of a book with what real toolchains do.

mod comparison;
mod recording;
mod toolchain;
mod version;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
pub(crate) use recording::Recording;
pub(crate) use toolchain::Toolchains;

use crate::block::{Outcome, Prepared, Probe};
use crate::chapter::Found;
use crate::host::{Book, Report, streams};
use crate::runtime::{Release, Target};

/// What real Go does with a probe, or why that is not known.
type Answer = Result<Outcome, String>;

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
pub(crate) fn verify(book: &Book, authority: &Authority, earlier: &Recording) -> Result<Findings, Report> {
    let cases = cases(book)?;
    let answers = answers(&cases, authority);
    let (mut text, mut recording) = (String::new(), Recording::default());
    let mut unchecked = BTreeMap::<&str, IndexMap<&str, Vec<Release>>>::new();
    let (mut same, mut different) = (0, 0);
    for (case, answer) in cases.iter().zip(&answers) {
        match (&case.probe.expected, answer) {
            (Err(reason), _) | (_, Err(reason)) => {
                unchecked.entry(reason).or_default().entry(&case.place).or_default().push(case.probe.target.release());
                earlier.answer(&case.probe).iter().for_each(|kept| recording.add(case, kept));
            }
            (Ok(expected), Ok(real)) => {
                recording.add(case, real);
                match comparison::difference(expected, real, &case.probe.addresses) {
                    Some(difference) => {
                        text += &format!("{}: {} differs\n{difference}\n", case.place, case.probe.target);
                        different += 1;
                    }
                    None => same += 1,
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

fn cases(book: &Book) -> Result<Vec<Case>, Report> {
    let (mut cases, mut report) = (Vec::new(), Report::default());
    for chapter in book.chapters()? {
        let source = book.source(&chapter)?;
        for Found { block, .. } in source.chapter.blocks() {
            let place = source.locate(block.head);
            let place = format!("{}:{}", place.file, place.line);
            match Prepared::new(&block, &book.config).and_then(|prepared| prepared.probes()) {
                Ok(probes) => cases.extend(probes.into_iter().map(|probe| Case { place: place.clone(), probe })),
                Err(error) => _ = report.add(&error, &source),
            }
        }
    }
    report.or_ok(cases)
}

fn answers(cases: &[Case], authority: &Authority) -> Vec<Answer> {
    let toolchains = match authority {
        Authority::Toolchains(toolchains) => toolchains,
        Authority::Recording(recording) => return cases.iter().map(|case| recording.answer(&case.probe)).collect(),
    };
    fn key(probe: &Probe) -> (Target, bool, &str) {
        (probe.target, probe.heap_only, &probe.program)
    }
    let mut distinct: IndexMap<_, _> = cases
        .iter()
        .map(|case| &case.probe)
        .filter(|probe| probe.expected.is_ok())
        .map(|probe| (key(probe), probe))
        .collect();
    // A target's first build also compiles its standard library, which no two workers should do side by side.
    let mut turns = BTreeMap::<Target, usize>::new();
    distinct.sort_by_cached_key(|key, _| *turns.entry(key.0).and_modify(|turn| *turn += 1).or_default());
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let taken = std::iter::from_fn(|| distinct.get_index(next.fetch_add(1, Ordering::Relaxed)));
        let answered = taken.map(|(key, probe)| (*key, toolchains.answer(probe)));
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
        .map(|case| answered.get(&key(&case.probe)).cloned().unwrap_or_else(|| Err("it was not run".to_owned())))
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
