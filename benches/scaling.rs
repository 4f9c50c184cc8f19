//! Measures how the plugin's work and its pages grow with a book. The results are sizes, and ratios of processor times,
//! which depend less on the machine than times do.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use mdbook_slicegrow::{Format, render};
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PLUGIN: &str = env!("CARGO_BIN_EXE_mdbook-slicegrow");

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    size_steppers()?;
    time_audits(folder.path())?;
    time_branches(folder.path())
}

fn go(info: &str, code: &str) -> String {
    format!("```go,slicegrow {info}\n{code}\n```\n\n")
}

/// The least processor time in seconds, of `runs` runs, that `command` takes for a chapter. Also returns what it prints.
fn seconds(folder: &Path, command: &str, chapter: &str, runs: usize) -> Result<(f64, String)> {
    let (input, output, mut least) = (folder.join("chapter.md"), folder.join("output.txt"), f64::INFINITY);
    fs::write(&input, chapter)?;
    for _ in 0..runs {
        let mut plugin = Command::new(PLUGIN);
        let usage =
            plugin.arg(command).arg(&input).stdin(Stdio::null()).stdout(File::create(&output)?).spawn()?.wait4()?;
        // `audit` exits with an error status if it finds a false claim.
        if command != "audit" && !usage.status.success() {
            return Err(format!("{plugin:?} failed").into());
        }
        least = least.min((usage.rusage.utime + usage.rusage.stime).as_secs_f64());
    }
    Ok((least, fs::read_to_string(output)?))
}

/// Prints the sizes of pages with one stepper of nearly 300 steps, which has 23 statements in a loop.
fn size_steppers() -> Result<()> {
    let stepper = |slices: usize, statement: &dyn Fn(usize) -> String| {
        let names = Vec::from_iter((0..slices).map(|at| format!("s{at}"))).join(", ");
        let values = Vec::from_iter((0..slices).map(|at| format!("[]int{{{at}, 7, 4, 1, 9, 2, 99: 5}}"))).join(", ");
        let body = String::from_iter((0..23).map(|at| format!("\t{}\n", statement(at))));
        go("show=steps", &format!("{names} := {values}\nfor i := range 12 {{\n{body}}}"))
    };
    for (name, chapter) in [
        ("writes to 4 slices", stepper(4, &|at| format!("s{}[i+{at}] = i * {at}", at % 4))),
        ("writes to 24 slices", stepper(24, &|at| format!("s{at}[i+{at}] = i * {at}"))),
        ("copies between 12 slices", stepper(12, &|at| format!("copy(s{}, s{}[i%3:])", at % 12, (5 * at + 1) % 12))),
        ("prints 3 slices", stepper(3, &|at| format!("fmt.Println(i, {at}, s0, s1, s2)"))),
    ] {
        println!("A stepper that {name}: {} kB", render(&chapter, Format::Html)?.len() / 1000);
    }
    Ok(())
}

/// Prints how much longer `audit` takes than a build, for heavy blocks that end in a false claim.
fn time_audits(folder: &Path) -> Result<()> {
    for (name, code) in [
        ("a long loop", "n := 0\nfor i := 0; i < 30000000; i++ { n += i % 7 }"),
        ("appends", "var s []int\nfor i := 0; i < 3000000; i++ { s = append(s, i) }\nn := cap(s)"),
        ("a large map", "m := map[int]string{}\nfor i := 0; i < 300000; i++ { m[i] = fmt.Sprint(i) }\nn := len(m)"),
    ] {
        let code = format!("{code}\nfmt.Println(n) // 5");
        let (build, _) = seconds(folder, "render", &go("claims=false", &code), 3)?;
        let (audit, report) = seconds(folder, "audit", &format!("```go\n{code}\n```\n"), 3)?;
        if !report.contains("1 wrong") {
            return Err(format!("the false claim was not found: {report}").into());
        }
        println!("Auditing {name}: {:.1} times a build", audit / build);
    }
    Ok(())
}

/// Prints how much longer a chapter of 1,000 blocks takes than one of 250, beside how much larger its programs are.
fn time_branches(folder: &Path) -> Result<()> {
    // Given a block's number and the number of blocks, each of these says which block it branches from. With `None`, it
    // continues the block before it.
    type Origin = fn(usize, usize) -> Option<usize>;
    let shapes: [(&str, Origin); 5] = [
        ("in one chain", |_, _| None),
        ("that branch from the first", |_, _| Some(0)),
        ("in a binary tree", |at, _| Some((at - 1) / 2)),
        ("of which half are a chain and half branch from its start", |at, count| (at >= count / 2).then_some(0)),
        ("that each branch from the one before", |at, _| Some(at - 1)),
    ];
    for (name, origin) in shapes {
        let measure = |count: usize| -> Result<[f64; 2]> {
            let (mut chapter, mut lengths, mut size) = (go("name=b0", "var s []int\ns = append(s, 0)"), vec![1], 1);
            for at in 1..count {
                let origin = origin(at, count);
                let tag = origin.map_or("continue".to_owned(), |origin| format!("from=b{origin}"));
                chapter += &go(&format!("name=b{at} {tag}"), "s = append(s, 1)\nfmt.Println(len(s), cap(s))");
                lengths.push(lengths[origin.unwrap_or(at - 1)] + 1);
                // A branch is a new program that repeats all the blocks that lead to it.
                size += if origin.is_some() { lengths[at] } else { 1 };
            }
            let runs = if size > 100_000 { 1 } else { 3 };
            Ok([seconds(folder, "render", &chapter, runs)?.0, size as f64])
        };
        let (small, large) = (measure(250)?, measure(1000)?);
        let [time, size] = [0, 1].map(|at| large[at] / small[at]);
        println!("1,000 blocks {name}, against 250: {time:.1} times as long, for {size:.1} times the code");
    }
    Ok(())
}
