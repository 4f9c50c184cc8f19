//! Tests of the commands `try`, `render`, `export` and `verify`.

use std::process::Command;

use crate::support::{entry, folder, go, markdown, run, run_in, settings};

#[test]
fn try_is_a_settings_block() {
    let tried = run(&["try", "go=1.17,1.18", "elem=struct{ a, b int }", "append=[1, 2]"], "");
    assert_eq!(
        tried.out + "\n",
        markdown(&settings("go = [1.17, 1.18]\nelem = 'struct{ a, b int }'\nappend = [1, 2]"))
    );
    let slip = run(&["try", "type=int"], "");
    assert!(slip.code == Some(1) && slip.err.contains("write: elem=int"), "{}", slip.err);
}

#[test]
fn version_and_help() {
    assert!(run(&["--version"], "").out.contains("Go 1.8 to 1.27"));
    assert!(run(&["--help"], "").out.contains("mdbook-slicegrow try "));
}

#[test]
fn render_reports_every_error_and_prints_no_chapter() {
    let finished = run(&["render", "-"], &format!("{}\n{}", settings("nope = 1"), go("", "x")));
    assert_eq!((finished.code, &*finished.out, finished.err.matches("error[invalid]").count()), (Some(1), "", 2));
    assert!(run(&["render", "missing.md"], "").err.contains("cannot read missing.md"));
}

#[test]
fn an_exported_program_does_what_its_block_does() {
    let fragment = "const n = 2\ntype pair [n]int\n\n//go:noinline\nfunc one() pair { return pair{1} }\nunused := 1\nfor i, v := range one() {\n\tfmt.Print(i)\n}";
    let chapter = format!(
        "{}\n{}\nA {{{{#slicegrow 1}}}}, b {{{{#slicegrow 2}}}}.\n",
        go("", fragment),
        settings("elem = 'User'\nuntil = 3\nstorage = 'returned'")
    );
    let book =
        folder(&[("book.toml", "[preprocessor.slicegrow.types]\nUser = 'struct{ ID int32 }'"), ("src/a.md", &chapter)]);
    for (place, output) in [
        ("src/a.md:5", "01"),
        ("src/a.md:13", "len 1: cap 0 -> 2\nlen 3: cap 2 -> 4\n"),
        ("src/a.md:19", "1\n"),
        ("src/a.md:19:25", "2\n"),
    ] {
        let exported = run_in(book.path(), &["export", place], "");
        assert!(exported.out.starts_with("package main\n"), "{}", exported.err);
        assert_eq!(entry(&go("", &exported.out))["runs"][0]["output"], output, "{}", exported.out);
    }
    assert!(
        run_in(book.path(), &["export", "src/a.md:12"], "").err.contains("there are blocks at src/a.md:1, src/a.md:13")
    );
}

#[test]
fn verify_reports_differences_and_what_it_could_not_check() {
    let recorded = std::fs::read_to_string("tests/recorded/answers.jsonl")
        .unwrap()
        .replace("\"panic\":\"42\"", "\"panic\":\"43\"");
    let chapter = format!("{}\n{}", go("should_panic go=1.20", "panic(42)"), settings("until = 1_000_000_000_000"));
    let book =
        folder(&[("book.toml", ""), ("src/SUMMARY.md", "- [A](a.md)"), ("src/a.md", &chapter), ("answers", &recorded)]);
    let finished = run_in(book.path(), &["verify", "--compiler", "--replay", "answers"], "");
    assert_eq!(finished.code, Some(1));
    for part in [
        "src/a.md:1: Go 1.20 on amd64 differs",
        "real:  panic: 43",
        "more than 512 MiB:\n  src/a.md:5 (Go 1.27)",
        "1 differ, 1 not checked",
    ] {
        assert!(finished.out.contains(part), "{part} is not in {}", finished.out);
    }
    assert!(
        run_in(book.path(), &["verify", "--go", "no/such/go"], "")
            .err
            .contains("cannot use no/such/go as a Go toolchain")
    );
}

#[test]
fn a_reader_that_stops_listening_changes_no_exit_code() {
    // The good blocks print more than a pipe's buffer holds, so the pipe is closed before the command reaches the
    // error.
    let good = settings("go = 'all'").repeat(20);
    let book = folder(&[
        ("book.toml", ""),
        ("src/SUMMARY.md", "- [A](good.md)"),
        ("src/good.md", &good),
        ("bad.md", &(good.clone() + &settings("nope = 1"))),
        ("lists.md", &settings("elem = ['int', 'byte']")),
        ("answers", ""),
    ]);
    for (args, code) in [
        ("render src/good.md", 0),
        ("render --json src/good.md", 0),
        ("render bad.md", 1),
        ("render --json bad.md", 1),
        ("export lists.md:1", 0),
        ("try nope=1", 1),
        ("verify --replay answers", 1),
        ("--help", 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_mdbook-slicegrow"));
        command.current_dir(&book).args(args.split(' ')).stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(code), "{args}");
    }
}

#[test]
fn the_readmes_first_table_is_what_its_block_gives() {
    let readme = std::fs::read_to_string("README.md").unwrap();
    let block = readme.split("````").nth(1).unwrap().strip_prefix("markdown\n").unwrap();
    let page = run(&["render", "-"], block).out;
    let (table, _) = page.split_once("\n\n").unwrap();
    assert!(table.starts_with("| len |") && readme.contains(&format!("\n\n{table}\n\n")), "{table}");
}
