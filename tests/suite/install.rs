//! `install`, run as an author runs it, on temporary books and local git repositories.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{folder, run_in};

const WORKFLOW: &str = ".github/workflows/mdbook.yml";
const BOOK: &str = "[book]\ntitle = \"Slices\"\n";
const TABLE: &str = "[preprocessor.slicegrow]\nafter = [\"links\"]\ngo = \"NEWEST\"\n";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

struct Folder(TempDir);

struct Outcome {
    passed: bool,
    out: String,
    err: String,
}

impl Folder {
    fn with(file: &str, text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(file, text);
        folder
    }

    /// A repository with one commit, on the branch `trunk`.
    fn repository(file: &str, text: &str) -> Self {
        let folder = Self::with(file, text);
        folder.git(&["init", "--initial-branch", "trunk"]);
        folder.commit();
        folder
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn url(&self) -> String {
        format!("file://{}", self.0.path().display())
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Runs a program in this folder. Its environment hides the user's git settings and repository, and lets git reach
    /// only local files.
    fn run(&self, program: &str, args: &[&str]) -> Outcome {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", self.path("no-settings")).env("GIT_CONFIG_NOSYSTEM", "1");
        let path = std::env::var_os("PATH").unwrap();
        let folders = [self.path("bin")].into_iter().chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(folders).unwrap());
        let output = command.env("GIT_ALLOW_PROTOCOL", "file").current_dir(&self.0).args(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { passed: output.status.success(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn git(&self, args: &[&str]) -> String {
        let outcome = self.run("git", &[&["-c", "user.name=test", "-c", "user.email="], args].concat());
        assert!(outcome.passed, "{}", outcome.err);
        outcome.out.trim().to_owned()
    }

    fn commit(&self) -> String {
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn plugin(&self, args: &[&str]) -> Outcome {
        self.run(env!("CARGO_BIN_EXE_mdbook-slicegrow"), args)
    }

    fn install(&self, args: &[&str]) -> Outcome {
        let outcome = self.plugin(&[&["install"], args].concat());
        assert!(outcome.passed, "{}", outcome.err);
        outcome
    }

    /// The workflow that `install` writes for the book in `dir`.
    fn workflow(&self, dir: &str) -> String {
        self.install(&[dir, "--github-pages", "--from", &self.url(), "--rev", COMMIT]);
        self.read(WORKFLOW)
    }
}

#[track_caller]
fn assert_line(text: &str, line: &str) {
    assert!(text.lines().any(|candidate| candidate.trim() == line), "no line {line:?} in:\n{text}");
}

/// Asserts that `install` turns one `book.toml` into another. `NEWEST` in `after` stands for the last release that
/// `--version` names.
#[track_caller]
fn assert_edit(before: &str, after: &str) {
    let book = Folder::with("book.toml", before);
    let version = book.plugin(&["--version"]).out;
    let after = after.replace("NEWEST", version.trim_end().trim_end_matches(')').rsplit(' ').next().unwrap());
    assert!(book.install(&[]).out.starts_with("set up"));
    assert_eq!(book.read("book.toml"), after);
    assert!(book.install(&[]).out.contains("already has the plugin"));
    assert_eq!(book.read("book.toml"), after);
    assert!(!book.path(".github").exists());
}

/// Asserts that `install` fails with `reason` in its error, and returns the whole error text.
#[track_caller]
fn assert_refused(config: &str, args: &[&str], reason: &str) -> String {
    let book = Folder::repository("book.toml", config);
    let outcome = book.plugin(&[&["install"], args].concat());
    assert!(!outcome.passed && outcome.err.contains(reason), "{}{}", outcome.out, outcome.err);
    assert_eq!(book.read("book.toml"), config);
    assert!(!book.path(".github").exists());
    outcome.err
}

#[test]
fn the_table_goes_after_everything_that_the_author_wrote() {
    for before in [
        BOOK,
        "# 切片\n[output.html]  # first\n\n[book]\ntitle   = 'x'\n",
        "[output.html]\n# default-theme = \"navy\"\n",
        "book.title = \"x\"\nbuild.build-dir = \"out\"\nbook.src = \"text\"\n",
        "[preprocessor.other]\n[output.html]\n",
        "preprocessor.other.command = \"other\"\n",
    ] {
        assert_edit(before, &format!("{before}\n{TABLE}"));
    }
    assert_edit("", TABLE);
    assert_edit("[book]\n\n", &format!("[book]\n\n{TABLE}"));
    assert_edit("[book] # unended", &format!("[book] # unended\n\n{TABLE}"));
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    for (mark, end) in [("", "\r\n"), ("\u{feff}", "\n"), ("\u{feff}", "\r\n")] {
        let styled = |text: &str| format!("{mark}{}", text.replace('\n', end));
        let book = "[book]\ndescription = '''\none\ntwo'''\n";
        assert_edit(&styled(book), &styled(&format!("{book}\n{TABLE}")));
        assert_edit(&styled(&format!("[preprocessor.slicegrow]\n{book}")), &styled(&format!("{TABLE}{book}")));
    }
    let mixed = "[book]\ntitle = \"x\"\r\nsrc = \"text\"\n";
    assert_edit(mixed, &format!("{mixed}\n{TABLE}"));
    assert_edit(&format!("[preprocessor.slicegrow]\n{mixed}"), &format!("{TABLE}{mixed}"));
}

#[test]
fn an_existing_table_gets_only_what_it_lacks() {
    assert_edit(
        "[preprocessor.slicegrow] # ours\ngo = 1.20 # as in the text\nafter = [\"index\"]\n\n# Theirs\n[output.html]\n",
        "[preprocessor.slicegrow] # ours\ngo = 1.20 # as in the text\nafter = [\"index\", \"links\"]\n\n# Theirs\n[output.html]\n",
    );
    let types = "[preprocessor.slicegrow.types]\nID = \"int64\"\n";
    assert_edit(types, &format!("{TABLE}{types}"));
    assert_edit(
        "preprocessor.slicegrow.go = \"1.22\"\n",
        "preprocessor.slicegrow.go = \"1.22\"\npreprocessor.slicegrow.after = [\"links\"]\n",
    );
    assert_edit("preprocessor = {}\n", "preprocessor = { slicegrow = { after = [\"links\"], go = \"NEWEST\" } }\n");
}

#[test]
fn a_book_that_cannot_be_edited_is_left_alone() {
    assert_refused(BOOK, &["elsewhere"], "mdbook init");
    assert_refused("[book]\ntitle = \n", &[], "book.toml:2:");
    assert_refused("[preprocessor.slicegrow]\ngo = \"soon\"\n", &[], "book.toml:2:");
    assert_refused("preprocessor = 1\n", &[], "must be a table");
    assert_refused("[preprocessor]\nslicegrow = true\n", &[], "must be a table");
    assert_refused("[preprocessor.slicegrow]\nafter = \"links\"\n", &[], "must be a list");
    assert_refused("[preprocessor.slicegrow]\nbefore = [\"links\"]\n", &[], "must run after `links`");
    let scattered = "book.title = \"x\"\npreprocessor.slicegrow.go = \"1.22\"\nbook.src = \"text\"\n";
    assert_refused(scattered, &[], "would rearrange");
}

#[test]
fn the_workflow_pins_the_newest_commit() {
    let (book, plugin) = (Folder::repository("book.toml", BOOK), Folder::repository("README", ""));
    let newest = plugin.commit();
    let outcome = book.install(&["--github-pages", "--from", &plugin.url()]);
    assert!(outcome.out.contains("Settings > Pages"), "{}", outcome.out);
    assert_eq!(outcome.err, "");
    assert_line(&book.read("book.toml"), "[preprocessor.slicegrow]");
    let workflow = book.read(WORKFLOW);
    assert_line(&workflow, &format!("PLUGIN_URL: '{}'", plugin.url()));
    assert_line(&workflow, &format!("PLUGIN_REV: '{newest}'"));
    assert_line(&workflow, "working-directory: '.'");
    assert!(!workflow.contains("@@"), "{workflow}");
}

#[cfg(unix)]
#[test]
fn the_workflow_pins_the_authors_mdbook() {
    let old = "[book]\nmultilingual = false\n";
    for (mdbook, config, pinned, is_guess) in [
        ("echo mdbook v0.4.40", BOOK, "0.4.40", false),
        ("echo mdbook v0.5.0-beta.1", old, "0.5.0-beta.1", false),
        ("exit 127", BOOK, "0.5.4", true),
        ("echo \"mdbook v'1\"", old, "0.4.52", true),
    ] {
        let book = Folder::repository("book.toml", config);
        crate::support::script(&book.path("bin/mdbook"), mdbook);
        let account = book.install(&["--github-pages", "--from", &book.url()]).out;
        assert_line(&book.read(WORKFLOW), &format!("PINNED_MDBOOK: '{pinned}'"));
        assert_eq!(account.contains(&format!("PINNED_MDBOOK is {pinned}")), is_guess, "{account}");
    }
}

#[test]
fn plugins_that_the_workflow_lacks_are_named() {
    let book = Folder::repository("book.toml", "[preprocessor.gettext]\n[preprocessor.index]\n[output.epub]\n");
    let account = book.install(&["--github-pages", "--from", &book.url()]).out;
    let named: Vec<_> = account.split("the book uses `").skip(1).filter_map(|rest| rest.split('`').next()).collect();
    assert_eq!(named, ["gettext", "epub"]);
}

#[test]
fn a_tag_or_commit_stays_and_a_branch_becomes_its_commit() {
    let plugin = Folder::repository("README", "");
    let (first, url) = (plugin.commit(), plugin.url());
    plugin.git(&["tag", "--annotate", "--message", "Release", "1.10"]);
    plugin.git(&["branch", "stable"]);
    let second = plugin.commit();
    for (rev, pinned) in [("1.10", "1.10"), (&first[..7], &first[..7]), ("stable", &first), ("HEAD", &second)] {
        let book = Folder::repository("book.toml", BOOK);
        book.install(&["--github-pages", "--from", &url, "--rev", rev]);
        assert_line(&book.read(WORKFLOW), &format!("PLUGIN_REV: '{pinned}'"));
    }
    assert_refused(BOOK, &["--github-pages", "--from", &url, "--rev", "table"], "no tag or branch `table`");
}

#[test]
fn a_repository_that_cannot_be_read_gives_a_tag_and_a_warning() {
    for (rev, tag) in [(&[][..], concat!("v", env!("CARGO_PKG_VERSION"))), (&["--rev", "v9"], "v9")] {
        let book = Folder::repository("book.toml", BOOK);
        let outcome = book.install(&[&["--github-pages", "--from", &format!("{}/missing", book.url())], rev].concat());
        assert!(outcome.err.starts_with("warning: git could not read"), "{}", outcome.err);
        assert_line(&book.read(WORKFLOW), &format!("PLUGIN_REV: '{tag}'"));
    }
}

#[test]
fn the_workflow_uploads_the_folder_that_gets_the_html() {
    for (dir, config, site) in [
        (".", "", "book"),
        ("docs/go", "", "docs/go/book"),
        ("docs", "[build]\nbuild-dir = \"./../public/\"\n", "public"),
        ("docs", "[output.html.search]\nenable = false\n", "docs/book"),
        ("docs", "[output.html]\n[output.markdown]\n", "docs/book/html"),
        ("docs", "[output.markdown]\n", "docs/book/html"),
    ] {
        let workflow = Folder::repository(&format!("{dir}/book.toml"), config).workflow(dir);
        assert_line(&workflow, &format!("working-directory: '{dir}'"));
        assert_line(&workflow, &format!("path: '{site}'"));
    }
}

#[test]
fn the_workflow_follows_the_default_branch() {
    assert_line(&Folder::with("book.toml", BOOK).workflow("."), "- 'main'");

    let book = Folder::repository("book.toml", BOOK);
    book.git(&["tag", "trunk"]);
    assert_line(&book.workflow("."), "- 'trunk'");

    let book = Folder::repository("book.toml", BOOK);
    book.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/site/live"]);
    assert_line(&book.workflow("."), "- 'site/live'");

    let book = Folder::repository("book.toml", BOOK);
    book.git(&["switch", "--create", "!c++"]);
    assert_line(&book.workflow("."), r"- '\!c\+\+'");
}

#[test]
fn an_authors_text_stays_text_and_is_in_no_command() {
    let dir = "it's $HOME #1 @@REV@@ 切片";
    let workflow = Folder::repository(&format!("{dir}/book.toml"), BOOK).workflow(dir);
    let lines = |part| workflow.lines().filter(|line| line.contains(part)).map(str::trim).collect::<Vec<_>>();
    assert_eq!(
        lines("切片"),
        ["working-directory: 'it''s $HOME #1 @@REV@@ 切片'", "path: 'it''s $HOME #1 @@REV@@ 切片/book'"]
    );
    assert_eq!(lines(COMMIT), [format!("PLUGIN_REV: '{COMMIT}'")]);
    assert_eq!(lines("file://").len(), 1);
}

#[test]
fn bad_options_change_nothing() {
    let from = |url| ["--github-pages", "--rev", COMMIT, "--from", url];
    assert_refused(BOOK, &["--github-pages"], "--from");
    assert_refused(BOOK, &["--from", "file:///plugin"], "--github-pages");
    assert_refused(BOOK, &["--rev", "v1"], "--github-pages");
    assert_refused(BOOK, &["--github-pages", "--from", "file:///plugin", "--rev", ""], "--rev");
    assert_refused(BOOK, &from("../plugin"), "a URL with a scheme");
    assert_refused(BOOK, &from("file:///${{ github.sha }}"), "can't go in a workflow");
    assert_refused(BOOK, &from("file:///two\nlines"), "can't go in a workflow");
    assert_refused("[build]\nbuild-dir = \"/srv/site\"\n", &from("file:///plugin"), "make it relative");
    for url in ["https://secret@host.invalid/p", "HTTPS://me:secret@host.invalid/p", "ssh://me:secret@host.invalid/p"] {
        assert!(!assert_refused(BOOK, &from(url), "would publish").contains("secret"));
    }
}

#[test]
fn a_workflow_is_never_overwritten() {
    let book = Folder::repository("book.toml", BOOK);
    let first = book.workflow(".");
    let config = book.read("book.toml");
    book.commit();
    assert!(book.install(&["--github-pages", "--from", &book.url()]).out.contains("already exists"));
    assert_eq!((book.read(WORKFLOW), book.read("book.toml")), (first, config));

    for own in ["", "name: Mine\n"] {
        let book = Folder::repository("book.toml", BOOK);
        book.write(WORKFLOW, own);
        assert_eq!(book.workflow("."), own);
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_counts_as_a_workflow() {
    let book = Folder::repository("book.toml", BOOK);
    fs::create_dir_all(book.path(".github/workflows")).unwrap();
    std::os::unix::fs::symlink(book.path("missing"), book.path(WORKFLOW)).unwrap();
    assert!(book.install(&["--github-pages", "--from", &book.url()]).out.contains("already exists"));
    assert!(!book.path("missing").exists());
}

#[test]
fn playground_is_set_in_a_new_table_and_in_an_old_one() {
    let old = "[preprocessor.slicegrow]\nafter = ['links']\ngo = '1.22'\nplayground = false # why\n";
    for (before, line) in [("", "playground = true\n"), (old, "playground = true # why\n")] {
        let book = folder(&[("book.toml", before)]);
        assert_eq!(run_in(book.path(), &["install", "--playground"], "").code, Some(0));
        assert!(std::fs::read_to_string(book.path().join("book.toml")).unwrap().ends_with(line));
    }
}

#[test]
#[cfg(not(feature = "playground"))]
fn a_binary_without_the_playground_tells_how_to_get_it() {
    let book = folder(&[("book.toml", "[preprocessor.slicegrow]\nplayground = true\n"), ("src/a.md", "")]);
    let config = serde_json::json!({ "preprocessor": { "slicegrow": { "playground": true } } });
    let context = serde_json::json!({ "root": ".", "config": config, "renderer": "html", "mdbook_version": "0.5.4" });
    let finished = run_in(book.path(), &[], &format!("[{context}, {{\"items\": []}}]"));
    assert_eq!(finished.code, Some(1));
    assert!(finished.err.contains("book.toml:2") && finished.err.contains("--features playground"), "{}", finished.err);
    assert_eq!(book.path().join("src").read_dir().unwrap().count(), 1);
}
