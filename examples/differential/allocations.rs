//! Compares the model's count of each program's heap allocations with `runtime.MemStats` in real Go.
//!
//! Go gives all package variables their values before it runs any program of a shared file. So each program is measured in
//! two laps, one for its variables and one for its start function.

use mdbook_slicegrow::oracle::{self, Oracle, Totals, Verdict};
use mdbook_slicegrow::runtime::Target;

use crate::{Batch, Options, Result, Tally, answered_batches, count, header};

/// How often a program is run alone before it counts as wrong. The runtime now and then allocates for itself, as when it
/// decides at random to cache the result of a type assertion.
const ATTEMPTS: usize = 2;

/// What the model runs for a lap. Like the real one, it makes the tiny allocator start a new block.
const MODEL_LAP: &str = "
var stats runtime.MemStats

//go:noinline
func slicegrowLap() int {
	runtime.ReadMemStats(&stats)
	return 0
}
";

/// Writes a Go file that runs all of `programs`, and ends a lap after the variables of each and after each start function.
fn shared_file(programs: &Batch, also_used: &[&'static str]) -> String {
    let declarations: String =
        programs.iter().map(|(_, program)| format!("{}var _ = slicegrowLap()\n\n", program.declarations)).collect();
    let calls: String = programs.iter().map(|(seed, _)| format!("\trun(start{seed})\n\tslicegrowLap()\n")).collect();
    let run = "//go:noinline\nfunc run(start func()) {\n\tdefer func() { recover() }()\n\tstart()\n}";

    format!("{}{declarations}{run}\n\nfunc main() {{\n{calls}}}\n", header(programs, also_used))
}

/// What each of `programs` allocates in real Go.
fn measure(programs: &Batch, oracle: &Oracle, target: Target) -> std::result::Result<Vec<Totals>, String> {
    let laps = oracle.laps(&shared_file(programs, &[]), target)?;
    if laps.len() != 2 * programs.len() {
        return Err("a lap is missing from the output".to_owned());
    }
    let (variables, starts) = laps.split_at(programs.len());

    Ok(variables
        .iter()
        .zip(starts)
        .map(|(a, b)| Totals { allocs: a.allocs + b.allocs, bytes: a.bytes + b.bytes })
        .collect())
}

/// Measures `programs` together with real Go, and then judges the model on each of them.
pub(crate) fn compare(
    programs: &Batch,
    oracle: &Oracle,
    target: Target,
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    let (ask, file) = (|batch: &Batch| measure(batch, oracle, target), |batch: &Batch| shared_file(batch, &[]));
    let answered = answered_batches(programs, &ask, &file, target, options)?;
    for (program, real) in answered.into_iter().flat_map(|(batch, totals)| batch.iter().zip(totals)) {
        let alone = std::slice::from_ref(program);
        let source = shared_file(alone, &["runtime"]) + MODEL_LAP;
        let mut verdict = oracle::judge_totals(&source, target, real);
        // A program can also be compiled differently in a shared file.
        for _ in 0..ATTEMPTS {
            if matches!(verdict, Verdict::Wrong(_)) {
                verdict = oracle::judge_totals(&source, target, measure(alone, oracle, target)?[0]);
            }
        }
        count(verdict, &source, program.0, target, options, tally)?;
    }

    Ok(())
}
