//! Times whole runs of the plugin's binary. The results are ratios, which depend less on the machine than times do. The
//! plugin is compared with a full build of the same book, and with `go run` if `go` is on the PATH.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use mdbook_driver::MDBook;
use mdbook_preprocessor::PreprocessorContext;
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PLUGIN: &str = env!("CARGO_BIN_EXE_mdbook-slicegrow");
const BLOCKS_PER_CHAPTER: usize = 10;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    time_books(folder.path())?;
    if Command::new("go").arg("version").status().is_err() {
        println!("go is not on PATH, so Go blocks are not compared with it");
        return Ok(());
    }
    let small = include_str!("programs/small.go");
    let [one, all] = ["", "go=all"].map(|keys| seconds_per_block(folder.path(), keys, small, 200));
    println!("A small Go block on every release: {:.1} times one release", all? / one?);
    let heavy = include_str!("programs/heavy/sorting.go");
    let [one, twenty] = [1, 20].map(|copies| seconds_per_block(folder.path(), "", heavy, copies));
    println!("20 heavy blocks: {:.1} times as fast as one after another", one? / twenty?);
    compare_with_go_run(folder.path(), "A small Go block", small, 1000)?;
    compare_heavy_programs(folder.path())?;
    compare_with_go_test(folder.path())
}

/// The median time in seconds of `runs` runs of `work`. An extra run before them warms the caches.
fn seconds(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    work()?;
    let timed = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64())
    };
    let mut times = (0..runs).map(timed).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

/// Runs `command` to its end, and returns its peak memory use in bytes.
fn run(command: &mut Command, output: impl Into<Stdio>) -> Result<u64> {
    let usage = command.stdout(output).spawn()?.wait4()?;
    if usage.status.success() { Ok(usage.rusage.maxrss) } else { Err(format!("{command:?} failed").into()) }
}

/// Writes a book of growth tables to `root`. It also writes `input.json`, with what mdBook would send to the plugin.
fn write_book(root: &Path, chapters: usize) -> Result<MDBook> {
    fs::create_dir_all(root.join("src"))?;
    fs::write(root.join("book.toml"), format!("[preprocessor.slicegrow]\ncommand = '\"{PLUGIN}\"'\n"))?;
    fs::write(
        root.join("src/SUMMARY.md"),
        (0..chapters).map(|at| format!("- [Chapter {at}]({at}.md)\n")).collect::<String>(),
    )?;
    for chapter in 0..chapters {
        let block = |at: usize| {
            // The element sizes, lengths and capacities vary, so that no two of up to 20,000 blocks are the same.
            let (size, len) = (1 + at % 200, at / 200);
            format!(
                "## Case {at}\n\nA sentence about the table.\n\n```slicegrow\nelem = \"[{size}]int16\"\nlen = {}\ncap = {}\n```\n\n",
                len % 10,
                len % 10 + len / 10 % 10
            )
        };
        fs::write(
            root.join(format!("src/{chapter}.md")),
            (0..BLOCKS_PER_CHAPTER).map(|at| block(chapter * BLOCKS_PER_CHAPTER + at)).collect::<String>(),
        )?;
    }
    let book = MDBook::load(root)?;
    fs::write(
        root.join("input.json"),
        serde_json::to_vec(&(
            PreprocessorContext::new(root.to_owned(), book.config.clone(), "html".to_owned()),
            &book.book,
        ))?,
    )?;
    Ok(book)
}

/// Prints the plugin's time for a book of 2,000 tables, and how its time and memory grow for a book ten times as large.
fn time_books(folder: &Path) -> Result<()> {
    let [small, large] = ["small", "large"].map(|name| folder.join(name));
    let (book, _) = (write_book(&small, 200)?, write_book(&large, 2000)?);
    let plugin =
        |root: &Path, output: Stdio| run(Command::new(PLUGIN).stdin(File::open(root.join("input.json"))?), output);
    // The peak memory of a child process includes what its parent held when the child started. So it is measured before
    // this process builds a book.
    let peak = plugin(&large, File::create(large.join("output.json"))?.into())? as f64 / 1e6;
    let returned = fs::metadata(large.join("output.json"))?.len() as f64 / 1e6;
    let (once, tenfold) = (
        seconds(15, || plugin(&small, Stdio::null()).map(drop))?,
        seconds(7, || plugin(&large, Stdio::null()).map(drop))?,
    );
    let build = seconds(3, || Ok(book.build()?))?;
    println!(
        "2,000 tables: the plugin takes {:.0} ms, {:.1}% of a {build:.2} s build",
        once * 1e3,
        100.0 * once / build
    );
    println!(
        "20,000 tables: {:.1} times as long; {peak:.0} MB at the peak, {:.1} times the {returned:.0} MB returned",
        tenfold / once,
        peak / returned
    );
    Ok(())
}

/// Renders a chapter with `copies` blocks of `program`, each with the settings `keys`. Returns the seconds per block.
fn seconds_per_block(folder: &Path, keys: &str, program: &str, copies: usize) -> Result<f64> {
    fs::write(folder.join("chapter.md"), format!("```go,slicegrow {keys}\n{program}```\n\n").repeat(copies))?;
    Ok(seconds(9, || {
        run(Command::new(PLUGIN).current_dir(folder).args(["render", "chapter.md"]), Stdio::null()).map(drop)
    })? / copies as f64)
}

/// Compares each program in `programs/heavy` with `go run`, and prints the geometric mean and the least of the ratios.
fn compare_heavy_programs(folder: &Path) -> Result<()> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs/heavy"))?;
    let mut ratios = Vec::new();
    for path in files.map(|file| Ok(file?.path())).collect::<Result<BTreeSet<_>>>()? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ratios.push(compare_with_go_run(folder, &name, &fs::read_to_string(&path)?, 1)?);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    println!("Heavy programs: {mean:.1} times as fast as a warm go run on average, and at least {least:.1} times");
    Ok(())
}

/// Prints and returns how much faster the plugin runs `program` than `go run` does.
///
/// The plugin starts only once for a whole book, so a small block is timed in a chapter with many `copies` of it. The
/// plugin caches nothing, and runs every copy.
fn compare_with_go_run(folder: &Path, name: &str, program: &str, copies: usize) -> Result<f64> {
    fs::write(folder.join("main.go"), program)?;
    let real =
        seconds(15, || run(Command::new("go").current_dir(folder).args(["run", "main.go"]), Stdio::null()).map(drop))?;
    let ours = seconds_per_block(folder, "", program, copies)?;
    println!("{name}: {:.3} ms, {:.1} times as fast as a warm go run of {:.0} ms", ours * 1e3, real / ours, real * 1e3);
    Ok(real / ours)
}

/// Prints how much faster the plugin works out a block of benchmarks than `go test` does with its default settings.
fn compare_with_go_test(folder: &Path) -> Result<()> {
    let program = include_str!("programs/preallocating_test.go");
    fs::write(folder.join("main_test.go"), program)?;
    let arguments = ["test", "-bench=.", "-benchmem", "main_test.go"];
    let real = seconds(3, || run(Command::new("go").current_dir(folder).args(arguments), Stdio::null()).map(drop))?;
    let ours = seconds_per_block(folder, "", program, 1)?;
    println!("Three benchmarks: {:.1} ms, {:.0} times as fast as go test, of {real:.1} s", ours * 1e3, real / ours);
    Ok(())
}
