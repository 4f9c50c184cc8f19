//! The `audit` command. It finds the Markdown files, audits them in parallel, and with `--adopt` adds tags to their
//! fences.

mod report;

use std::path::{Path, PathBuf};

use clap::Args;
use ignore::WalkBuilder;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::audit::{Audit, Results, Task, audit};
use crate::host::{Book, Report, SourceMap, files, streams};
use crate::runtime::Release;

const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdown", "mkd", "mdx", "qmd"];

#[derive(Args)]
pub(super) struct Options {
    /// Print one JSON entry for each claim and each skipped block
    #[arg(long)]
    json: bool,
    /// List the claims that hold and everything that was skipped, too
    #[arg(long)]
    all: bool,
    /// Tag the blocks that run, so that each build checks them; the pages stay as they are
    #[arg(long)]
    adopt: bool,
    /// With --adopt, have the pages show the blocks' results
    #[arg(long, requires = "adopt")]
    show_results: bool,
    /// The release that the claims should hold on [default: the one in book.toml, or the newest]
    #[arg(long, value_name = "RELEASE")]
    go: Option<Release>,
    /// Markdown files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// Runs the command. Returns true if no claim is stale or wrong, and every file could be read and written.
pub(super) fn run(options: &Options) -> Result<bool, Report> {
    let (paths, mut problems) = markdown_files(&options.paths);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} blocks").expect("the template is valid");
    let progress = ProgressBar::new(0).with_style(style);
    let audit_file = |path: &PathBuf| {
        let source = SourceMap::of_file(path, Path::new(""))?;
        let book = &Book::around(path)?.config;
        let task = Task {
            text: &source.chapter.text,
            is_own: &|at| source.own_offset(at).is_some(),
            book,
            release: options.go.or(book.go.iter().copied().max()).unwrap_or(Release::NEWEST),
            adopts: options.adopt.then_some(if options.show_results { Results::Shown } else { Results::Checked }),
        };
        let audited = audit(&task, |blocks| progress.inc_length(blocks as u64), || progress.inc(1));
        Ok((source, audited))
    };
    let results: Vec<_> = paths.par_iter().map(audit_file).collect();
    progress.finish_and_clear();
    let (mut audited, mut adopted) = (Vec::new(), 0);
    for (path, result) in paths.iter().zip(results) {
        let file = match result {
            Ok(file) => file,
            Err(problem) => {
                problems.push(problem);
                continue;
            }
        };
        if options.adopt {
            match adopt(path, &file.0, &file.1) {
                Ok(fences) => adopted += fences,
                Err(problem) => problems.push(problem),
            }
        }
        audited.push(file);
    }
    let entries = report::entries(&audited);
    streams::output(|out| {
        if options.json {
            report::write_json(&entries, out)
        } else {
            report::write_text(&entries, &audited, options.all, out)
        }
    })?;
    if options.adopt {
        let left = report::left_untagged(&audited);
        for line in &left {
            streams::tell_line(line);
        }
        streams::tell_line(format_args!(
            "fences adopted: {adopted}; blocks that run but are left untagged: {}",
            left.len()
        ));
    }
    for problem in &problems {
        streams::tell_line(problem);
    }
    Ok(problems.is_empty() && !entries.iter().any(report::Entry::is_alarm))
}

/// Lists the Markdown files under `roots`, and the errors met on the way. A file that is named on the command line is
/// always included, whatever its extension is and even if `.gitignore` lists it.
fn markdown_files(roots: &[PathBuf]) -> (Vec<PathBuf>, Vec<Report>) {
    let (mut paths, mut problems, mut seen) = (Vec::new(), Vec::new(), std::collections::HashSet::new());
    for root in roots {
        for entry in WalkBuilder::new(root).require_git(false).sort_by_file_path(Path::cmp).build() {
            let Ok(entry) = entry.map_err(|problem| problems.push(Report::about("cannot read", problem))) else {
                continue;
            };
            let is_markdown = entry
                .path()
                .extension()
                .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
            let is_named = entry.depth() == 0 && !entry.path().is_dir();
            // Reading a named pipe may never end, and a pattern such as `*.md` can name one by accident. The pipe of
            // `audit <(command)` is meant to be read, and has no such extension.
            if is_markdown && !entry.path().is_file() {
                problems
                    .extend(is_named.then(|| Report::about(entry.path().display(), "this is not an ordinary file")));
            } else if (is_markdown || is_named)
                && seen.insert(entry.path().canonicalize().unwrap_or(entry.path().to_owned()))
            {
                paths.push(entry.into_path());
            }
        }
    }
    (paths, problems)
}

/// Writes the tags that the audit chose into the file, and returns how many fences got tags.
fn adopt(path: &Path, source: &SourceMap, audit: &Audit) -> Result<usize, Report> {
    let own_end = |end: usize| source.own_offset(end - 1).map(|last| last + 1);
    let tags: Vec<_> =
        audit.adoption.tags.iter().filter_map(|(fence, tags)| Some((own_end(fence.end)?, tags))).collect();
    let (original, mut text, mut copied) = (source.own_text(), String::new(), 0);
    for (at, tags) in &tags {
        text.extend([&original[std::mem::replace(&mut copied, *at)..*at], tags]);
    }
    if !tags.is_empty() {
        files::replace(path, Some(original.as_bytes()), &(text + &original[copied..]))?;
    }
    Ok(tags.len())
}
