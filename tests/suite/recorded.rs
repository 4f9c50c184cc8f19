//! The model against the recorded answers of real toolchains, with one test for each file of `tests/recorded/src`.
//! `scripts/record` records the answers again.

use std::fs::read_to_string;

use crate::support::{folder, run};

/// Replays the answers for a book that has only this chapter.
fn replay(chapter: &str) {
    let read = |name: &str| read_to_string(format!("tests/recorded/{name}")).unwrap();
    let path = format!("src/{chapter}.md");
    let book = folder(&[
        ("book.toml", &read("book.toml")),
        ("src/SUMMARY.md", &format!("- [Cases]({chapter}.md)")),
        (&path, &read(&path)),
    ]);
    let book_path = book.path().to_str().unwrap();
    let finished = run(&["verify", "--compiler", "--replay", "tests/recorded/answers.jsonl", book_path], "");
    let agrees = finished.out.ends_with(" 0 differ, 0 not checked\n") && !finished.out.starts_with("0 runs");
    assert!(agrees, "if a case is new or has changed, run scripts/record\n{}{}", finished.out, finished.err);
}

macro_rules! chapters {
    ($($chapter:ident),* $(,)?) => {
        const CHAPTERS: &[&str] = &[$(stringify!($chapter)),*];

        $(
            #[test]
            fn $chapter() {
                replay(stringify!($chapter));
            }
        )*
    };
}

chapters! {
    allocations, attributes, benchmarks, buffered, buffers, chains, closures, compiler, escapes, growth, headers, hints,
    instructions, iterators, jumps, language, layouts, library, library_allocations, newest, operands, panics, rejected,
    tests, types, values, writers,
}

#[test]
fn every_file_has_a_test_and_is_recorded() {
    let summary = read_to_string("tests/recorded/src/SUMMARY.md").unwrap();
    for entry in std::fs::read_dir("tests/recorded/src").unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != "SUMMARY.md" {
            assert!(CHAPTERS.contains(&name.trim_end_matches(".md")), "add {name} to the chapters of this file");
            assert!(summary.contains(&format!("({name})")), "add {name} to tests/recorded/src/SUMMARY.md");
        }
    }
}
