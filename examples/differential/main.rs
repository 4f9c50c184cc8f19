//! Compares the model with real toolchains on random slice programs.
//!
//! `cargo run --release --example differential -- --programs 1000 --go GOROOT --go GOROOT`

mod expressions;
mod generator;
mod statements;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use mdbook_slicegrow::runtime::Release;
use mdbook_slicegrow::{Format, render};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Programs that share one file, since linking takes far longer than compiling one.
const BATCH: usize = 100;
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
    /// amd64 or 386
    #[arg(long, default_value = "amd64")]
    arch: String,
    /// Where to save each program that is wrong or refused, with both answers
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
    std::fs::create_dir_all(&options.keep)?;
    let (mut seeds, mut passed) = (options.seed.., true);
    for root in &options.go {
        let version = String::from_utf8(go(root).arg("version").output()?.stdout)?;
        let release: Release = version.split(' ').nth(2).unwrap_or_default().parse()?;
        let mut tally = Tally::default();
        for batch in seeds.by_ref().take(options.programs as usize).collect::<Vec<_>>().chunks(BATCH) {
            let programs: Vec<_> = batch.iter().map(|seed| (*seed, generator::declarations(*seed, release))).collect();
            for (program, real) in programs.iter().zip(real_outputs(&programs, root, release, &options)?) {
                compare(program, &real, release, &options, &mut tally)?;
            }
        }
        println!("Go {release}: {} exact, {} refused, {} wrong", tally.exact, tally.refused, tally.wrong);
        passed &= tally.wrong == 0 && f64::from(tally.refused) < MOST_REFUSED * options.programs as f64;
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn go(root: &Path) -> Command {
    let mut command = Command::new(root.join("bin/go"));
    command.env("GOROOT", root).envs([
        ("CGO_ENABLED", "0"),
        ("GOTOOLCHAIN", "local"),
        ("GOFLAGS", ""),
        ("GO111MODULE", "auto"),
    ]);
    command
}

fn file(programs: &[(u64, String)], release: Release) -> String {
    let imports =
        if generator::has_slices_package(release) { "import \"slices\"\n\nvar _ = slices.Clip[[]int]\n" } else { "" };
    let declarations: String = programs.iter().map(|program| &*program.1).collect();
    let calls: String = programs.iter().map(|(seed, _)| format!("\trun(start{seed})\n")).collect();
    let run = format!(
        "//go:noinline\nfunc run(start func()) {{\n\tdefer func() {{ fmt.Print(recover(), \"\\n\", {SEPARATOR:?}) }}()\n\tstart()\n}}"
    );
    format!("package main\n\nimport \"fmt\"\n{imports}\n{declarations}{run}\n\nfunc main() {{\n{calls}}}\n")
}

fn real_outputs(programs: &[(u64, String)], root: &Path, release: Release, options: &Options) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.go"), file(programs, release))?;
    let ran = go(root).current_dir(&folder).env("GOARCH", &options.arch).args(["run", "main.go"]).output()?;
    let outputs: Vec<_> = String::from_utf8_lossy(&ran.stdout).split_inclusive(SEPARATOR).map(str::to_owned).collect();
    if !ran.status.success() || outputs.len() != programs.len() {
        return Err(
            format!("Go failed in {}:\n{}", folder.keep().display(), String::from_utf8_lossy(&ran.stderr)).into()
        );
    }
    Ok(outputs)
}

fn compare(program: &(u64, String), real: &str, release: Release, options: &Options, tally: &mut Tally) -> Result<()> {
    let source = file(std::slice::from_ref(program), release);
    let block = format!("```go,slicegrow go={release} arch={} show=output\n{source}```\n", options.arch);
    let (verdict, count, model) = match render(&block, Format::Markdown).map_err(|report| report.to_string()) {
        Ok(page) if page.starts_with(&format!("```text\n{real}```\n")) => {
            tally.exact += 1;
            return Ok(());
        }
        Err(report)
            if ["undecidable", "unsupported", "limit"]
                .iter()
                .any(|kind| report.starts_with(&format!("error[{kind}]"))) =>
        {
            ("refused", &mut tally.refused, report)
        }
        Ok(answer) | Err(answer) => ("wrong", &mut tally.wrong, answer),
    };
    *count += 1;
    let path = options.keep.join(format!("{verdict}-{release}-{}", program.0));
    [("go", &*source), ("real", real), ("model", &model)]
        .iter()
        .try_for_each(|(ending, text)| std::fs::write(format!("{}.{ending}", path.display()), text))?;
    Ok(())
}
