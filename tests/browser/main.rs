//! Opens built books in Chromium, in every theme and at two widths, and audits their figures.
//!
//! It needs `chromium` on PATH, so it runs only with `cargo test --test browser -- --ignored`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use mdbook_driver::MDBook;
use mdbook_slicegrow::Slicegrow;
use serde_json::{Value, json};

const THEMES: [&str; 5] = ["light", "rust", "coal", "navy", "ayu"];
const WIDTHS: [u32; 2] = [375, 1280];

/// The flags with which every test starts Chromium. `drivers.js` reads the same file.
fn chromium_flags() -> Vec<String> {
    let flags: BTreeMap<String, Vec<String>> = serde_json::from_str(include_str!("chromium-flags.json")).unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    [&flags["always"][..], if is_root { &flags["asRoot"] } else { &[] }].concat()
}

/// The problems that `audit.js` finds in `pages` of a book, and what the pages wrote to the console.
fn problems(book: &str, pages: &[&str], extra_style: &str) -> Vec<String> {
    let (site, profile) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut book = MDBook::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(book)).unwrap();
    book.config.build.build_dir = site.path().to_owned();
    book.with_preprocessor(Slicegrow).build().unwrap();
    let plan = json!({ "pages": pages, "themes": THEMES, "widths": WIDTHS, "extraStyle": extra_style });
    let harness = site.path().join("audit.html");
    std::fs::write(
        &harness,
        format!(
            "<!doctype html><meta charset=utf-8><body><script>{}\nvoid auditAll({plan})</script>",
            include_str!("audit.js")
        ),
    )
    .unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(chromium_flags()).args([
        "--allow-file-access-from-files",
        "--enable-logging=stderr",
        "--window-size=1400,1000",
        "--virtual-time-budget=600000",
        "--dump-dom",
    ]);
    let output = chromium
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(&harness)
        .output()
        .expect("chromium is on PATH");
    let (dom, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let result = dom
        .split_once("<body><pre>")
        .and_then(|(_, rest)| rest.split_once("</pre>"))
        .unwrap_or_else(|| panic!("the audit did not finish:\n{log}"));
    let result: Value = serde_json::from_str(result.0).unwrap();
    assert!(result["labels"].as_u64() > Some(100), "too few labels were found: {result}");
    let found = result["problems"].as_array().unwrap().iter().map(|problem| problem.as_str().unwrap());
    found.chain(log.lines().filter(|line| line.contains(":CONSOLE"))).map(str::to_owned).collect()
}

#[test]
#[ignore = "needs Chromium"]
fn figures_are_legible() {
    for (book, pages) in [
        ("", &["gallery.html", "print.html"][..]),
        ("examples/zh-book", &["print.html"]),
        ("tests/browser/book", &["awkward.html", "print.html"]),
    ] {
        let problems = problems(book, pages, "");
        assert!(
            problems.is_empty(),
            "{} in the book at {book:?}:\n{}",
            problems.len(),
            problems[..problems.len().min(30)].join("\n")
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_audit_notices_each_kind_of_problem() {
    let broken = ".slicegrow .sg-small{font-size:40px!important} .slicegrow .sg-bold{font-size:9px} .slicegrow td{color:var(--quote-bg)} .table-wrapper{overflow:visible!important} pre{background:none!important}";
    let problems = problems("tests/browser/book", &["awkward.html"], broken).join("\n");
    for kind in ["overlaps", "is clipped", "is too small", "has contrast", "scrolls sideways", "with no cue"] {
        assert!(problems.contains(kind), "nothing {kind}");
    }
}
