//! Parses the command line, and starts the command that it names.

mod audit;
mod export;
mod install;
mod json;
mod pages;
mod try_block;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::go::Pass;
use crate::host::{self, Book, Report, SourceMap, files, protocol, streams};
use crate::render::Format;
use crate::runtime::Release;
use crate::settings::BookConfig;
use crate::verify::{self, AnswerSource, Recording, Toolchains};

const EXAMPLES: &str = "Examples:
  mdbook-slicegrow install                             add the plugin to book.toml
  mdbook-slicegrow audit docs                          find claims that have gone stale
  mdbook-slicegrow try go=1.17,1.18 elem=int64         compare two releases
  mdbook-slicegrow try len=2 append=3 show=explain     see why the capacity is 6
  mdbook-slicegrow render src/growth.md                one chapter as plain Markdown
  mdbook-slicegrow export src/growth.md:12 > main.go   the Go program of a block
  mdbook-slicegrow export --svg post.md:12 > a.svg     its pictures as an image
  mdbook-slicegrow verify --go /usr/local/go           check the book against real Go";

/// An mdBook preprocessor that computes how Go slices grow, with no Go installed.
///
/// mdBook runs it with no command, and sends it the book.
#[derive(Parser)]
#[command(name = "mdbook-slicegrow", after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Add the plugin to book.toml, with the Go release pinned
    Install(install::Options),
    /// Check what any Markdown says that its Go blocks print, on every release
    Audit(audit::Options),
    /// Evaluate one settings block in the terminal
    Try {
        /// A block's settings, such as go=1.22 or elem="struct{ a, b int }"
        #[arg(value_name = "KEY=VALUE")]
        settings: Vec<String>,
    },
    /// Print one chapter as plain Markdown, with its blocks evaluated
    Render {
        /// Print one JSON entry for each block instead
        #[arg(long)]
        json: bool,
        /// Write the results as HTML with its styles, for Hugo, VitePress and other site generators
        #[arg(long, conflicts_with = "json")]
        html: bool,
        /// The chapter, or - for standard input
        file: PathBuf,
    },
    /// Print the Go program that a block stands for
    Export {
        /// Print what the compiler makes of each line instead: costs, inlined calls and escapes
        #[arg(long)]
        compiler: bool,
        /// Print the program as one of the model's passes leaves it instead, for debugging
        #[arg(long, value_name = "PASS", conflicts_with = "compiler")]
        after: Option<Pass>,
        /// Print the block's pictures or its chart instead, as one SVG file that stands alone
        #[arg(long, conflicts_with_all = ["compiler", "after"])]
        svg: bool,
        /// Any line of the block. FILE:LINE:COLUMN picks among several values on one line
        #[arg(value_name = "FILE:LINE")]
        place: String,
    },
    /// Run every block of a book on real Go toolchains, and report differences
    Verify {
        /// A go command or a GOROOT; give one for each release that the book uses
        #[arg(long, value_name = "PATH", default_value = "go")]
        go: Vec<PathBuf>,
        /// Also compare every inlining cost, inlined call and escape with what the compiler reports
        #[arg(long)]
        compiler: bool,
        /// Save the toolchains' answers in this file
        #[arg(long, value_name = "FILE")]
        record: Option<PathBuf>,
        /// Take the answers from a file that --record saved, and run nothing
        #[arg(long, value_name = "FILE", conflicts_with_all = ["go", "record"])]
        replay: Option<PathBuf>,
        /// The folder that holds book.toml
        #[arg(default_value = ".")]
        book: PathBuf,
    },
    /// Tell mdBook that a renderer is supported, as all are
    Supports {
        /// The renderer's name
        renderer: String,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let version = format!("{} (Go {} to {})", env!("CARGO_PKG_VERSION"), Release::OLDEST, Release::NEWEST);
    let mut parser = Cli::command().version(version);
    let cli = Cli::from_arg_matches(&parser.get_matches_mut()).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        None if io::stdin().is_terminal() => print(&parser.render_help().to_string()),
        command => host::workers::in_pool(|| run(command)),
    };
    outcome.unwrap_or_else(|report| {
        streams::tell_line(report);
        ExitCode::FAILURE
    })
}

fn run(command: Option<Command>) -> Result<ExitCode, Report> {
    match command {
        None => {
            let book = protocol::preprocess(streams::input()?)?;
            streams::output(|out| Ok(serde_json::to_writer(out, &book)?)).map(|()| ExitCode::SUCCESS)
        }
        Some(Command::Supports { .. }) => Ok(ExitCode::SUCCESS),
        Some(Command::Install(options)) => print(&install::install(&options)?),
        Some(Command::Audit(options)) => audit::run(&options).map(exit_code),
        Some(Command::Try { settings }) => print(&try_block::evaluate(&settings)?),
        Some(Command::Export { svg: true, place, .. }) => print(&export::image(&place)?),
        Some(Command::Export { compiler, after, place, .. }) => print(&export::program(&place, compiler, after)?),
        Some(Command::Render { json: false, html, file }) => {
            let (source, config) = chapter(&file)?;
            let format = if html { Format::Html } else { Format::Markdown };
            print(&host::render_source(&source, &BookConfig { is_for_other_site: html, ..config }, format)?)
        }
        Some(Command::Render { json: true, file, .. }) => {
            let (source, config) = chapter(&file)?;
            streams::output(|out| json::write_blocks(&source, &config, out)).map(exit_code)
        }
        Some(Command::Verify { go, compiler, record, replay, book }) => {
            verify_book(&Book::open(&book)?, &go, compiler, record.as_deref(), replay.as_deref())
        }
    }
}

/// Reads a chapter's file, and the settings of the book that the file is in. The name `-` means standard input.
fn chapter(file: &Path) -> Result<(SourceMap, BookConfig), Report> {
    if file == Path::new("-") {
        return Ok((SourceMap::of_text("<stdin>", &streams::input()?), BookConfig::default()));
    }
    Ok((SourceMap::of_file(file, Path::new(""))?.with_warnings(), Book::around(file)?.config))
}

fn verify_book(
    book: &Book,
    go: &[PathBuf],
    compiler: bool,
    record: Option<&Path>,
    replay: Option<&Path>,
) -> Result<ExitCode, Report> {
    let answer_source = match replay {
        Some(file) => AnswerSource::Recording(read_recording(file)?),
        None => AnswerSource::Toolchains(Toolchains::find(go)?),
    };
    let original = record.map(files::read_if_present).transpose()?.flatten();
    // Answers in an existing recording are kept. If the file is not a valid recording, the new one starts empty.
    let earlier = original.as_ref().and_then(|bytes| Recording::parse(str::from_utf8(bytes).ok()?).ok());
    let earlier = earlier.unwrap_or_default();
    let findings = verify::verify(book, &answer_source, &earlier, compiler)?;
    print(&findings.text)?;
    match record {
        Some(file) if findings.checked == 0 && (file.exists() || !findings.passed) => {
            streams::tell_line(format_args!("note: nothing was checked, so {} was not written", file.display()))
        }
        Some(file) => {
            let text = findings.recording.to_text().map_err(|problem| Report::about(file.display(), problem))?;
            files::replace(file, original.as_deref(), &text)?
        }
        None => {}
    }
    Ok(exit_code(findings.passed))
}

fn read_recording(file: &Path) -> Result<Recording, Report> {
    Recording::parse(&files::read(file)?).map_err(|problem| Report::about(file.display(), problem))
}

fn exit_code(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn print(text: &str) -> Result<ExitCode, Report> {
    streams::output(|out| out.write_all(text.as_bytes())).map(|()| ExitCode::SUCCESS)
}
