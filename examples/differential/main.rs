//! Compares the model with real toolchains on random programs. It compares each program's output, the arrays that the
//! program makes, and what the compiler reports about inlining and escapes. With `--allocations`, it compares the
//! number of all heap allocations and their bytes instead.
//!
//! `cargo run --release --example differential -- --programs 1000 --go GOROOT --go GOROOT`

mod allocations;
mod generator;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use generator::Generated;
use mdbook_slicegrow::oracle::{self, Oracle, Verdict};
use mdbook_slicegrow::runtime::{Arch, Target};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How many programs share one Go file, since linking takes far longer than compiling one program. With many more, the
/// function that initializes the package's variables grows so large that the compiler inlines less into it.
const BATCH: usize = 50;
/// The line that is printed after each program, so that the output of a shared file can be split up.
const SEPARATOR: &str = "-- next program --\n";
/// The command fails if the model refuses this share of the programs on any toolchain.
const MOST_REFUSED: f64 = 0.03;

#[derive(Parser)]
struct Options {
    /// How many programs to run on each toolchain
    #[arg(long, default_value_t = 200)]
    programs: u64,
    /// The seed of the first program. The seeds count up from there, and go on from one toolchain to the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The GOROOT of a toolchain to compare with. It can be given several times
    #[arg(long, required = true)]
    go: Vec<PathBuf>,
    /// The GOARCH to build for
    #[arg(long, default_value = "amd64")]
    arch: String,
    /// Check the pictures, values and call stacks of each program, instead of the compiler's decisions
    #[arg(long)]
    views: bool,
    /// Check the total of each program's heap allocations and their bytes, instead of its output
    #[arg(long, conflicts_with = "views")]
    allocations: bool,
    /// The folder in which to save each program that the model gets wrong or refuses, along with the reason
    #[arg(long, default_value = "target/differential")]
    keep: PathBuf,
}

/// How many programs have had each verdict on one toolchain.
#[derive(Default)]
struct Tally {
    exact: u32,
    refused: u32,
    wrong: u32,
    /// The programs whose allocations could not be compared, by the reason.
    uncounted: BTreeMap<String, u32>,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let arch = Arch::ALL.into_iter().find(|arch| arch.name() == options.arch).ok_or("no such architecture")?;
    std::fs::create_dir_all(&options.keep)?;
    let (mut seeds, mut passed) = (options.seed.., true);
    for root in &options.go {
        let (oracle, release) = Oracle::at(root)?;
        let (target, mut tally) = (Target::new(release, arch)?, Tally::default());
        for batch in seeds.by_ref().take(options.programs as usize).collect::<Vec<_>>().chunks(BATCH) {
            let programs: Vec<_> = batch
                .iter()
                .map(|seed| (*seed, generator::program(*seed, release.minor(), options.allocations)))
                .collect();
            if options.views {
                compare_views(&programs, &oracle, target, &options, &mut tally)?;
            } else if options.allocations {
                allocations::compare(&programs, &oracle, target, &options, &mut tally)?;
            } else {
                compare(&programs, &oracle, target, &options, &mut tally)?;
            }
        }
        println!("{target}: {} exact, {} refused, {} wrong", tally.exact, tally.refused, tally.wrong);
        for (reason, programs) in &tally.uncounted {
            println!("  {programs} not compared, because {reason}");
        }
        passed &= tally.wrong == 0 && f64::from(tally.refused) < MOST_REFUSED * options.programs as f64;
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The package clause of a file with all of `programs`, and its imports. Those include the packages `also_used`.
fn header(programs: &Batch, also_used: &[&'static str]) -> String {
    let imports: BTreeSet<_> = programs.iter().flat_map(|(_, program)| &program.imports).chain(also_used).collect();
    format!("package main\n\nimport ({})\n\n", imports.iter().map(|path| format!("{path:?};")).collect::<String>())
}

/// Writes a Go file that runs all of `programs`. Also returns the range of line numbers that each program takes up.
fn shared_file(programs: &Batch) -> (String, Vec<Range<u32>>) {
    let mut text = header(programs, &["fmt"]);
    let (mut line, mut lines) = (text.lines().count() as u32 + 1, Vec::new());
    for (_, program) in programs {
        text += &program.declarations;
        lines.push(line..line + program.declarations.lines().count() as u32);
        line = lines[lines.len() - 1].end;
    }
    let calls: String = programs.iter().map(|(seed, _)| format!("\trun(start{seed})\n")).collect();
    let report = format!("defer func() {{ fmt.Print(recover(), \"\\n\", {SEPARATOR:?}) }}()");
    (
        format!(
            "{text}\n//go:noinline\nfunc run(start func()) {{\n\t{report}\n\tstart()\n}}\n\nfunc main() {{\n{calls}}}\n"
        ),
        lines,
    )
}

/// Builds and runs `programs` together with real Go, and then judges the model on each of them. Each program comes with
/// its seed.
fn compare(programs: &Batch, oracle: &Oracle, target: Target, options: &Options, tally: &mut Tally) -> Result<()> {
    let run = |batch: &Batch| {
        let (output, evidence) = oracle.run(&shared_file(batch).0, target)?;
        if output.matches(SEPARATOR).count() == batch.len() {
            Ok((output, evidence))
        } else {
            Err("a program is missing from the output".to_owned())
        }
    };
    for (batch, (output, evidence)) in answered_batches(programs, &run, &|batch| shared_file(batch).0, target, options)?
    {
        let line_ranges = shared_file(batch).1;
        for ((program, output), lines) in batch.iter().zip(output.split_inclusive(SEPARATOR)).zip(line_ranges) {
            let (source, own) = shared_file(std::slice::from_ref(program));
            match oracle::judge(&source, target, output, &evidence.part(lines, own[0].start), own[0].clone()) {
                // A program can be compiled differently in a shared file, since one function initializes the variables of
                // all the programs. So it counts as wrong only if it is still wrong when it is built alone.
                Verdict::Wrong(_) if batch.len() > 1 => {
                    compare(std::slice::from_ref(program), oracle, target, options, tally)?
                }
                verdict => count(verdict, &source, program.0, target, options, tally)?,
            }
        }
    }
    Ok(())
}

/// Programs that are built together in one Go file, each with its seed.
type Batch = [(u64, Generated)];

/// Gets real Go's answer for `programs` from `ask`. A batch that gets none is halved until the program that makes it fail
/// is alone. Returns the batches that have an answer, each with that answer. `file` gives the Go file of a batch.
fn answered_batches<'p, Answer>(
    programs: &'p Batch,
    ask: &impl Fn(&Batch) -> std::result::Result<Answer, String>,
    file: &impl Fn(&Batch) -> String,
    target: Target,
    options: &Options,
) -> Result<Vec<(&'p Batch, Answer)>> {
    let mut answered = Vec::new();
    match (ask(programs), programs) {
        (Ok(answer), _) => answered.push((programs, answer)),
        // Old compilers crash on a few valid programs. Such a program is saved, but does not count against the model.
        (Err(reason), [(seed, _)]) => {
            eprintln!("{target} gives no answer for program {seed}: {reason}");
            save(options, "unanswered", target, *seed, &file(programs), &reason)?;
        }
        (Err(_), _) => {
            for half in programs.chunks(programs.len().div_ceil(2)) {
                answered.extend(answered_batches(half, ask, file, target, options)?);
            }
        }
    }
    Ok(answered)
}

/// Checks the views of `programs` against real Go. Each program is built on its own, because the call stacks in the
/// views must start at `main`.
fn compare_views(
    programs: &Batch,
    oracle: &Oracle,
    target: Target,
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    for (seed, program) in programs {
        let source = program.alone(*seed);
        count(oracle::views::judge_with(oracle, &source, target), &source, *seed, target, options, tally)?;
    }
    Ok(())
}

/// Adds a program's verdict to `tally`, and saves the program if the model refuses it or gets it wrong.
fn count(
    verdict: Verdict,
    source: &str,
    seed: u64,
    target: Target,
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    match verdict {
        Verdict::Exact => tally.exact += 1,
        Verdict::Uncounted(reason) => *tally.uncounted.entry(reason).or_default() += 1,
        Verdict::Refused(reason) => {
            tally.refused += 1;
            save(options, "refused", target, seed, source, &reason)?;
        }
        Verdict::Wrong(reason) => {
            tally.wrong += 1;
            save(options, "wrong", target, seed, source, &reason)?;
        }
    }
    Ok(())
}

/// Saves a program and the reason for its verdict, in files such as `wrong-1.25-amd64-7.go` and `.txt`.
fn save(options: &Options, verdict: &str, target: Target, seed: u64, source: &str, reason: &str) -> Result<()> {
    let path = options.keep.join(format!("{verdict}-{}-{}-{seed}", target.release(), target.arch()));
    std::fs::write(format!("{}.go", path.display()), source)?;
    Ok(std::fs::write(format!("{}.txt", path.display()), reason)?)
}
