//! Helpers that run the plugin and check its results, for all the test modules.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use mdbook_markdown::pulldown_cmark::html::push_html;
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use mdbook_slicegrow::{Format, render};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Finished {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn run_in(folder: &Path, args: &[&str], input: &str) -> Finished {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mdbook-slicegrow"));
    let mut child = command
        .current_dir(folder)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    Finished {
        code: output.status.code(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

pub(crate) fn run(args: &[&str], input: &str) -> Finished {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), args, input)
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Writes a shell script that stands in for a program.
#[cfg(unix)]
pub(crate) fn script(path: &Path, body: &str) {
    // A shell writes the file. If this process opened it, a child that another test starts could inherit the open
    // handle, and running the script would fail with "text file busy".
    let write = r#"mkdir -p "${0%/*}" && printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(path).arg(body).status().unwrap().success());
}

/// Makes a book with this chapter, and a fake `./go` in it. The fake prints `version`, and its `build` copies the file
/// `built` as the program.
#[cfg(unix)]
pub(crate) fn book_with_go(chapter: &str, version: &str) -> TempDir {
    let book = folder(&[("book.toml", ""), ("src/SUMMARY.md", "- [A](a.md)"), ("src/a.md", chapter)]);
    let build = r#"while [ "$1" != -o ]; do shift; done; ln -s "${0%/*}/built" "$2""#;
    script(&book.path().join("go"), &format!("[ $1 = version ] && echo 'go version {version}' && exit\n{build}"));
    script(&book.path().join("built"), "echo 42");
    book
}

pub(crate) fn settings(body: &str) -> String {
    format!("```slicegrow\n{body}\n```\n")
}

pub(crate) fn go(info: &str, code: &str) -> String {
    format!("````go,slicegrow {info}\n{code}\n````\n")
}

/// The JSON entries of a chapter's blocks.
pub(crate) fn entries(chapter: &str) -> Vec<Value> {
    let finished = run(&["render", "--json", "-"], chapter);
    let entries: Vec<Value> = serde_json::from_str(&finished.out).unwrap_or_else(|_| panic!("{}", finished.err));
    assert_eq!(finished.code, Some(entries.iter().any(|entry| entry.get("error").is_some()).into()));
    entries
}

/// The JSON entry of a chapter's only block.
pub(crate) fn entry(chapter: &str) -> Value {
    let mut entries = entries(chapter);
    assert_eq!(entries.len(), 1, "{chapter}");
    entries.remove(0)
}

pub(crate) fn runs(chapter: &str) -> Vec<Value> {
    let entry = entry(chapter);
    entry["runs"].as_array().unwrap_or_else(|| panic!("{entry}")).clone()
}

pub(crate) fn capacities(run: &Value) -> Vec<u64> {
    run["growths"].as_array().unwrap().iter().map(|growth| growth["cap"].as_u64().unwrap()).collect()
}

/// Asserts that the block's error has this kind, and that its message or hint contains `words`. Returns the error's
/// line and column.
#[track_caller]
pub(crate) fn refused(chapter: &str, kind: &str, words: &str) -> (u64, u64) {
    let entry = entry(chapter);
    let error = &entry["error"];
    let text =
        format!("{}\n{}", error["message"].as_str().unwrap_or_default(), error["hint"].as_str().unwrap_or_default());
    assert!(
        error["kind"] == kind && text.contains(words),
        "wanted {kind} with {words:?}, got {:.600}",
        entry.to_string()
    );
    (error["line"].as_u64().unwrap(), error["column"].as_u64().unwrap())
}

#[track_caller]
pub(crate) fn markdown(chapter: &str) -> String {
    render(chapter, Format::Markdown).unwrap_or_else(|report| panic!("{report}"))
}

/// Asserts that `page` contains each phrase. A phrase that starts with `!` must be absent instead. Any run of white
/// space counts as one space.
#[track_caller]
pub(crate) fn assert_says(page: &str, phrases: &[&str]) {
    let words = page.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        let (is_wanted, phrase) = phrase.strip_prefix('!').map_or((true, *phrase), |phrase| (false, phrase));
        assert_eq!(words.contains(phrase), is_wanted, "{phrase:?} in\n{page}");
    }
}

/// Renders the plugin's result to HTML with mdBook's own Markdown parser.
#[track_caller]
pub(crate) fn page(chapter: &str, format: Format) -> String {
    let (spliced, mut html) = (render(chapter, format).unwrap_or_else(|report| panic!("{report}")), String::new());
    push_html(&mut html, new_cmark_parser(&spliced, &MarkdownOptions::default()));
    html
}
