//! Compares the model with real toolchains on random programs: their output, the arrays that they make, and what the
//! compiler reports on inlining and escapes.
//!
//! `cargo run --release --example differential -- --programs 1000 --go GOROOT --go GOROOT`

mod generator;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use generator::Generated;
use mdbook_slicegrow::oracle::{self, Oracle, Verdict};
use mdbook_slicegrow::runtime::{Arch, Target};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Programs that share one file, since linking takes far longer than compiling one. With many more, the function
/// that gives the package's variables their values grows so large that the compiler inlines less into it.
const BATCH: usize = 50;
const SEPARATOR: &str = "-- next program --\n";
const MOST_REFUSED: f64 = 0.03;

#[derive(Parser)]
struct Options {
    /// How many programs to run on each toolchain
    #[arg(long, default_value_t = 200)]
    programs: u64,
    /// The seed of the first program. Each later one, on each toolchain, has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// A GOROOT
    #[arg(long, required = true)]
    go: Vec<PathBuf>,
    /// A GOARCH
    #[arg(long, default_value = "amd64")]
    arch: String,
    /// Check the pictures, values and call stacks of each program, in place of the compiler's decisions
    #[arg(long)]
    views: bool,
    /// Where to save each program that is wrong or refused, with the reason
    #[arg(long, default_value = "target/differential")]
    keep: PathBuf,
}

#[derive(Default)]
struct Tally {
    exact: u32,
    refused: u32,
    wrong: u32,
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
            let programs: Vec<_> =
                batch.iter().map(|seed| (*seed, generator::program(*seed, release.minor()))).collect();
            if options.views {
                compare_views(&programs, &oracle, target, &options, &mut tally)?;
            } else {
                compare(&programs, &oracle, target, &options, &mut tally)?;
            }
        }
        println!("{target}: {} exact, {} refused, {} wrong", tally.exact, tally.refused, tally.wrong);
        passed &= tally.wrong == 0 && f64::from(tally.refused) < MOST_REFUSED * options.programs as f64;
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A file that runs all of `programs`, and the lines of each.
fn file(programs: &[(u64, Generated)]) -> (String, Vec<Range<u32>>) {
    let imports: BTreeSet<_> = programs.iter().flat_map(|program| &program.1.imports).chain(&["fmt"]).collect();
    let mut text =
        format!("package main\n\nimport ({})\n\n", imports.iter().map(|path| format!("{path:?};")).collect::<String>());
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

fn compare(
    programs: &[(u64, Generated)],
    oracle: &Oracle,
    target: Target,
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    let (whole, places) = file(programs);
    let ran = oracle.run(&whole, target).and_then(|ran| match ran.0.matches(SEPARATOR).count() == programs.len() {
        true => Ok(ran),
        false => Err("a program is missing from the output".to_owned()),
    });
    let (output, evidence) = match (ran, programs) {
        (Ok(ran), _) => ran,
        // Old compilers crash on a few valid programs.
        (Err(reason), [(seed, _)]) => {
            eprintln!("{target} gives no answer for program {seed}: {reason}");
            return save(options, "unanswered", target, *seed, &whole, &reason);
        }
        (Err(_), _) => {
            return programs
                .chunks(programs.len().div_ceil(2))
                .try_for_each(|half| compare(half, oracle, target, options, tally));
        }
    };
    for ((program, output), lines) in programs.iter().zip(output.split_inclusive(SEPARATOR)).zip(places) {
        let (source, own) = file(std::slice::from_ref(program));
        match oracle::judge(&source, target, output, &evidence.part(lines, own[0].start), own[0].clone()) {
            // What shares a file can differ, since the package's variables get their values in one function.
            Verdict::Wrong(_) if programs.len() > 1 => {
                compare(std::slice::from_ref(program), oracle, target, options, tally)?
            }
            verdict => count(verdict, &source, program.0, target, options, tally)?,
        }
    }
    Ok(())
}

/// Each program is built on its own, since the stacks of its calls start at `main`.
fn compare_views(
    programs: &[(u64, Generated)],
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

fn save(options: &Options, verdict: &str, target: Target, seed: u64, source: &str, reason: &str) -> Result<()> {
    let path = options.keep.join(format!("{verdict}-{}-{}-{seed}", target.release(), target.arch()));
    std::fs::write(format!("{}.go", path.display()), source)?;
    Ok(std::fs::write(format!("{}.txt", path.display()), reason)?)
}
