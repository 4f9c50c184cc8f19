//! The result lines of `go test -bench` that an author has pasted, as claims.
//!
//! ```text
//! BenchmarkGrow/n=10-8    9713214    121.5 ns/op    658.4 MB/s    248 B/op    5 allocs/op
//! ```
//!
//! Only B/op and allocs/op are claims. The other columns may be missing, and any white space may stand between them.
//! All other lines, such as `goos: linux`, `PASS` and the command itself, state nothing.

use super::Judgement;
use super::noise::{self, Conditions};
use crate::diagnostic::Span;
use crate::trace::{Benchmark, Run};

/// One pasted result.
#[derive(Debug, Clone)]
pub(crate) struct ResultLine {
    /// Where the line is in the pasted text, without the white space around it.
    pub(crate) span: Span,
    pub(crate) text: String,
    /// The benchmark's name as it was pasted, which may end in the number of processors.
    pub(crate) name: String,
    /// The B/op and the allocs/op, each with its span in `text`. Without `-benchmem` a line has neither.
    figures: [Option<(u64, Span)>; 2],
    /// The `b.N` of the run, if the line gives it or has a time from which it can be estimated.
    iterations: Option<u64>,
}

/// Finds the result lines in `pasted`.
///
/// If a benchmark prints something, `go test` puts that between its name and its figures. So figures on a line without a
/// name belong to the last name above them.
pub(crate) fn read_result_lines(pasted: &str) -> Vec<ResultLine> {
    let (mut results, mut latest_name) = (Vec::new(), None);
    for line in pasted.lines().map(str::trim) {
        let words = Vec::from_iter(line.split_whitespace());
        let own_name = words.first().copied().filter(|word| word.starts_with("Benchmark"));
        latest_name = own_name.or(latest_name);
        let before = |unit: &str| words.windows(2).find(|pair| pair[1] == unit).map(|pair| pair[0]);
        let figure = |unit| before(unit).and_then(|word| Some((whole_number(word)?, span_in(line, word))));
        let (figures, time) = (["B/op", "allocs/op"].map(figure), before("ns/op"));
        let Some(name) = latest_name.filter(|_| time.is_some() || figures != [None, None]) else { continue };

        // The count is the first number, unless a unit follows that number.
        let count = match words[usize::from(own_name.is_some())..] {
            [first, next, ..] if !next.contains('/') => whole_number(first),
            _ => None,
        };
        // By default `go test` runs a benchmark for at least a second.
        let in_one_second = time.and_then(|time| time.parse::<f64>().ok()).map(|time| (1e9 / time) as u64);
        results.push(ResultLine {
            span: span_in(pasted, line),
            text: line.to_owned(),
            name: name.to_owned(),
            figures,
            iterations: count.or(in_one_second).map(|iterations| iterations.max(1)),
        });
    }
    results
}

/// Parses digits, which an author may have grouped with commas.
fn whole_number(word: &str) -> Option<u64> {
    word.replace(',', "").parse().ok()
}

/// The span of `part`, which must be a substring of `whole`.
fn span_in(whole: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    Span::new(start, start + part.len())
}

impl ResultLine {
    /// Splits `BenchmarkGrow-8` into its name and its number of processors.
    fn name_and_processors(&self) -> Option<(&str, u64)> {
        let (name, suffix) = self.name.rsplit_once('-')?;
        Some((name, suffix.parse().ok()?))
    }

    /// The name of the Go function that the line is a result of.
    pub(crate) fn function(&self) -> &str {
        self.name.split(['/', '-']).next().unwrap_or_default()
    }

    /// The benchmark of `run` that the line is about, and the number of processors if the line gives it. A name such as
    /// `BenchmarkGrow/size-8` may be whole, so it is looked up as it is first.
    fn benchmark<'r>(&self, run: &'r Run) -> Option<(&'r Benchmark, Option<u64>)> {
        let named = |name: &str| run.benchmarks.iter().find(|benchmark| benchmark.name == name);
        let shortened = || self.name_and_processors().and_then(|(name, count)| Some((named(name)?, Some(count))));
        named(&self.name).map(|benchmark| (benchmark, None)).or_else(shortened)
    }

    /// Judges the line against `run`, or returns `None` if the run has no such benchmark. A line is a claim only if it
    /// states a figure that has a steady value. The corrected line has the steady figures.
    pub(crate) fn judge(&self, run: &Run) -> Option<Judgement> {
        let (benchmark, processors) = self.benchmark(run)?;
        let printable = noise::printable(benchmark, Conditions { iterations: self.iterations, processors });
        let mut judgement = Judgement { holds: true, is_claim: false, actual: self.text.clone() };
        let mut corrections = Vec::new();
        for ((stated, real), printable) in self.figures.into_iter().zip(benchmark.figures()).zip(printable) {
            let Some((((stated, span), real), printable)) = stated.zip(real.steady()).zip(printable) else { continue };
            judgement.is_claim = true;
            judgement.holds &= printable.contains(&stated);
            corrections.push((span, real.value));
        }
        // The later figure is replaced first, so that the span of the earlier one stays right.
        corrections.sort_by_key(|(span, _)| span.start);
        for (span, value) in corrections.into_iter().rev() {
            judgement.actual.replace_range(span.range(), &format!("{value:>0$}", span.range().len()));
        }
        Some(judgement)
    }
}
