//! `audit`.

mod report;

use std::path::{Path, PathBuf};

use clap::Args;
use ignore::WalkBuilder;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::audit::{Audit, audit};
use crate::diagnostic::Span;
use crate::host::{Report, SourceMap, files, streams};
use crate::runtime::Release;

const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdown", "mkd", "mdx", "qmd"];

#[derive(Args)]
pub(super) struct Options {
    /// Print one JSON entry for each claim and each skipped block
    #[arg(long)]
    json: bool,
    /// Add slicegrow's tags to the fences that run
    #[arg(long)]
    adopt: bool,
    /// The release that the claims should hold on
    #[arg(long, value_name = "RELEASE", default_value_t = Release::NEWEST)]
    go: Release,
    /// Markdown files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// Tells whether nothing is stale or wrong, and every file could be read and written.
pub(super) fn run(options: &Options) -> Result<bool, Report> {
    let (paths, mut problems) = markdown_files(&options.paths);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} blocks").expect("the template is valid");
    let progress = ProgressBar::new(0).with_style(style);
    let audit_file = |path: &PathBuf| {
        let source = SourceMap::of_file(path, Path::new(""))?;
        let audited =
            audit(&source.chapter.text, options.go, |blocks| progress.inc_length(blocks as u64), || progress.inc(1));
        Ok((source, audited))
    };
    let results: Vec<_> = paths.par_iter().map(audit_file).collect();
    progress.finish_and_clear();
    let (mut audited, mut adopted) = (Vec::new(), 0);
    for (path, result) in paths.iter().zip(results) {
        let outcome = result.and_then(|file| {
            audited.push(file);
            audited.last().filter(|_| options.adopt).map_or(Ok(0), |(source, audit)| adopt(path, source, audit))
        });
        outcome.map_or_else(|problem| problems.push(problem), |fences| adopted += fences);
    }
    let entries = report::entries(&audited);
    streams::output(|out| {
        if options.json { report::write_json(&entries, out) } else { report::write_text(&entries, &audited, out) }
    })?;
    if options.adopt {
        streams::tell_line(format_args!("fences adopted: {adopted}"));
    }
    problems.iter().for_each(streams::tell_line);
    Ok(problems.is_empty() && !entries.iter().any(report::Entry::is_alarm))
}

/// A file that is named is taken whatever it is called or `.gitignore` says.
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
            if !entry.path().is_dir()
                && (is_markdown || entry.depth() == 0)
                && seen.insert(entry.path().canonicalize().unwrap_or(entry.path().to_owned()))
            {
                paths.push(entry.into_path());
            }
        }
    }
    (paths, problems)
}

/// Tells how many fences got tags. A fence in an included file is left to that file's own turn.
fn adopt(path: &Path, source: &SourceMap, audit: &Audit) -> Result<usize, Report> {
    let own_end = |fence: &Span| source.own_offset(fence.end - 1).map(|last| last + 1);
    let tags: Vec<_> = audit.tags.iter().filter_map(|(fence, tags)| Some((own_end(fence)?, tags))).collect();
    let (original, mut text, mut copied) = (source.own_text(), String::new(), 0);
    for (at, tags) in &tags {
        text.extend([&original[std::mem::replace(&mut copied, *at)..*at], tags]);
    }
    if !tags.is_empty() {
        files::replace(path, Some(original.as_bytes()), &(text + &original[copied..]))?;
    }
    Ok(tags.len())
}
