//! Every file that a command writes is replaced whole or not at all, and only if nobody has changed it meanwhile.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{book_with_go, folder, go, run_in, script};

const RECORD: [&str; 5] = ["verify", "--go", "./go", "--record", "answers"];
const PAGES: [&str; 6] = ["install", "--github-pages", "--from", "file:///plugin", "--rev", "0123456"];

fn book() -> TempDir {
    let book = book_with_go(&go("go=1.22,1.23", "println(42)"), "go1.22.1 linux/amd64");
    fs::write(book.path().join("book.toml"), "# mine\n").unwrap();
    fs::write(book.path().join("answers"), "# mine\n").unwrap();
    book
}

/// Every entry below `folder`, with its contents if it is a file.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<String>> {
    let mut entries = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        entries.extend(if path.is_dir() { tree(&path) } else { BTreeMap::new() });
        entries.insert(path.clone(), fs::read_to_string(path).ok());
    }
    entries
}

fn mode(path: PathBuf) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o7777
}

#[test]
fn a_full_disk_leaves_everything_as_it_was() {
    // The limit on a file's size is in blocks of 512 bytes. One block is enough for book.toml and a Go program, but not
    // for a workflow or a long output.
    for (blocks, args) in [(0, &PAGES[..1]), (0, &PAGES), (1, &PAGES), (1, &RECORD)] {
        let book = book();
        script(&book.path().join("built"), "printf '%500s' 42");
        let before = tree(book.path());
        let limited = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
        let mut command = Command::new("sh");
        command.current_dir(&book).args(["-c", &limited, env!("CARGO_BIN_EXE_mdbook-slicegrow")]).args(args);
        let output = command.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && error.contains("cannot write"), "{args:?}: {error}");
        assert_eq!(tree(book.path()), before, "{args:?}");
    }
}

#[test]
fn a_workflow_that_has_no_place_leaves_book_toml_alone() {
    let book = book();
    fs::write(book.path().join(".github"), "a file").unwrap();
    let before = tree(book.path());
    assert!(run_in(book.path(), &PAGES, "").err.contains("cannot write"));
    assert_eq!(tree(book.path()), before);
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    for (name, args, word) in [("book.toml", &PAGES[..1], "slicegrow"), ("answers", &RECORD, "42")] {
        let book = book();
        let at = |name: &str| book.path().join(name);
        fs::rename(at(name), at("src/real")).unwrap();
        fs::set_permissions(at("src/real"), Permissions::from_mode(0o750)).unwrap();
        symlink("real", at("src/link")).unwrap();
        symlink("src/link", at(name)).unwrap();
        assert_eq!(run_in(book.path(), args, "").code, Some(0));
        assert!(at(name).is_symlink() && at("src/link").is_symlink());
        assert!(fs::read_to_string(at("src/real")).unwrap().contains(word));
        assert_eq!(mode(at("src/real")), 0o750);
    }
}

#[test]
fn a_new_file_has_the_usual_mode_even_behind_a_link() {
    let book = book();
    let at = |name: &str| book.path().join(name);
    fs::remove_file(at("answers")).unwrap();
    symlink("src/new", at("answers")).unwrap();
    assert_eq!([&RECORD[..], &PAGES].map(|args| run_in(book.path(), args, "").code), [Some(0); 2]);
    assert_eq!([mode(at("src/new")), mode(at(".github/workflows/mdbook.yml"))], [mode(at("src/a.md")); 2]);
}

#[test]
fn a_recording_can_go_into_a_pipe() {
    let finished = run_in(book().path(), &["verify", "--go", "./go", "--record", "/dev/stdout"], "");
    assert!(finished.out.contains(r#""go":[22]"#), "{}{}", finished.out, finished.err);
}

#[test]
fn a_run_that_checks_nothing_records_nothing() {
    for (chapter, code) in [(&*go("go=1.9", "println(42)"), 1), ("No blocks.", 0)] {
        let book = book();
        fs::write(book.path().join("src/a.md"), chapter).unwrap();
        let before = tree(book.path());
        let finished = run_in(book.path(), &RECORD, "");
        assert!(finished.code == Some(code) && finished.err.contains("answers was not written"), "{}", finished.err);
        assert_eq!(tree(book.path()), before);
    }
}

#[test]
fn a_recording_keeps_the_answers_of_toolchains_that_are_absent() {
    let (book, other) = (book(), book_with_go("", "go1.23.0 linux/amd64"));
    run_in(book.path(), &RECORD, "");
    run_in(book.path(), &["verify", "--go", other.path().join("go").to_str().unwrap(), "--record", "answers"], "");
    let replayed = run_in(book.path(), &["verify", "--replay", "answers"], "").out;
    assert_eq!(replayed, "2 runs agree with real Go, 0 differ, 0 not checked\n");
}

#[test]
fn adopting_leaves_an_article_that_is_saved_or_removed_meanwhile() {
    let article = "```go\nprintln(1)\n```\n\n{{#include pipe}}\n";
    for saved in [Some("The author's new text."), None] {
        let articles = folder(&[("a.md", article), ("b.md", "```go\nprintln(2)\n```\n")]);
        let at = |name: &str| articles.path().join(name);
        assert!(Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());
        let finished = std::thread::scope(|scope| {
            let audit = scope.spawn(|| run_in(articles.path(), &["audit", "--adopt", "a.md", "b.md"], ""));
            // Opening the pipe returns only once the audit has read the article, and the audit then waits until the
            // pipe is closed. That leaves time to change the article.
            let pipe = fs::File::options().write(true).open(at("pipe")).unwrap();
            saved.map_or_else(|| fs::remove_file(at("a.md")), |text| fs::write(at("a.md"), text)).unwrap();
            drop(pipe);
            audit.join().unwrap()
        });
        assert!(finished.code == Some(1) && finished.err.contains("a.md changed while"), "{}", finished.err);
        assert!(finished.err.contains("fences adopted: 1"), "{}", finished.err);
        assert_eq!(fs::read_to_string(at("a.md")).ok().as_deref(), saved);
        assert!(fs::read_to_string(at("b.md")).unwrap().contains("slicegrow"));
    }
}

#[test]
fn recording_leaves_a_file_that_is_saved_or_made_meanwhile() {
    for existed in [true, false] {
        let book = book();
        let answers = book.path().join("answers");
        if !existed {
            fs::remove_file(&answers).unwrap();
        }
        script(&book.path().join("built"), &format!("echo 42; echo saved > '{}'", answers.display()));
        let finished = run_in(book.path(), &RECORD, "");
        assert!(finished.code == Some(1) && finished.err.contains("answers changed while"), "{}", finished.err);
        assert_eq!(fs::read_to_string(answers).unwrap(), "saved\n");
    }
}

#[test]
fn installing_writes_nothing_if_one_of_its_files_is_saved_meanwhile() {
    for name in ["book.toml", ".github/workflows/mdbook.yml"] {
        let book = book();
        let at = |name: &str| book.path().join(name);
        fs::create_dir_all(at(".github/workflows")).unwrap();
        // The fake `mdbook` changes the file. `install` runs it to learn the version, after it has read both files.
        script(&at("bin/mdbook"), &format!("echo saved > {name}"));
        let mut expected = tree(book.path());
        expected.insert(at(name), Some("saved\n".to_owned()));
        let mut command = Command::new(env!("CARGO_BIN_EXE_mdbook-slicegrow"));
        let output = command.current_dir(&book).env("PATH", at("bin")).args(PAGES).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && error.contains(&format!("{name} changed while")), "{error}");
        assert_eq!(tree(book.path()), expected);
    }
}

#[test]
fn an_old_engine_in_a_read_only_folder_does_not_fail_the_build() {
    let book = folder(&[("src/slicegrow-engine-0000000000000000.js", "self.slicegrowEngine = [];")]);
    let set_mode = |mode| fs::set_permissions(book.path().join("src"), Permissions::from_mode(mode)).unwrap();
    let context = json!({ "root": book.path(), "renderer": "html", "mdbook_version": "0.5.4", "config": {} });
    set_mode(0o555);
    let finished = run_in(book.path(), &[], &json!([context, { "items": [] }]).to_string());
    set_mode(0o755);
    // If the test runs as root, the file can be removed despite the read-only folder, and then no warning is due.
    let is_left = fs::read_dir(book.path().join("src")).unwrap().count() == 1;
    assert_eq!((finished.code, finished.err.starts_with("warning")), (Some(0), is_left), "{}", finished.err);
}
