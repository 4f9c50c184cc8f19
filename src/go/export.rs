//! Writes the blocks of a chain out as one whole program that real Go can compile.
//!
//! A fragment leaves out things that Go requires, and the checker lists them as [`Omissions`]. They are added here. The
//! block `s := []int{1}`, followed by the block `s := "a"; n := 1; fmt.Println(s)`, becomes:
//!
//! ```go
//! package main
//!
//! import "fmt"
//!
//! func main() {
//!     s := []int{1}; if false { _ = s }
//!     s_2 := "a"; n := 1; if false { _ = n }; fmt.Println(s_2)
//! }
//! ```
//!
//! A chain with tests or benchmarks becomes a `_test.go` file. If it runs anything besides those of one block, the file
//! gets a `TestMain` that keeps the order of the blocks.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::check::Omissions;
use super::library::{PACKAGES, implied_by};
use super::syntax;
use super::syntax::ast::{Entry, File};
use crate::diagnostic::Span;

/// The imports of [`TEST_MAIN`]. They have names of their own, so that they can't clash with the author's names.
const TEST_MAIN_IMPORTS: &str = "import goflag \"flag\"\nimport goos \"os\"\nimport gotesting \"testing\"\n";
/// The declarations that make `go test` call `main`, which calls `runTestsOfBlock` for each block with tests.
const TEST_MAIN: &str = r#"
var runTestsOfBlock func(names string)

// TestMain runs the blocks in their order, where go test would run all tests first and no statements.
func TestMain(m *gotesting.M) {
	goflag.Parse()
	status := 0
	runTestsOfBlock = func(names string) {
		goflag.Set("test.run", names)
		if goflag.Lookup("test.bench").Value.String() != "" {
			goflag.Set("test.bench", names)
		}
		status |= m.Run()
	}
	main()
	goos.Exit(status)
}
"#;

/// What there is to know about an exported program that is a `_test.go` file.
#[derive(Debug, Clone, Default)]
pub(crate) struct TestFile {
    /// Whether the file has the [`TEST_MAIN`], which the model itself can't read.
    pub(crate) has_test_main: bool,
    /// The name in the file and the author's name of each test or benchmark that a later block has declared again.
    pub(crate) renamed: Vec<(String, String)>,
}

/// Describes the program for the blocks `files`, if it is a `_test.go` file.
pub(super) fn test_file(source: &str, files: &[File], omissions: &Omissions) -> Option<TestFile> {
    let text = Text::new(source, omissions);
    let names = Vec::from_iter(files.iter().flat_map(File::test_names));
    let both_names = names.iter().map(|name| (text.of(name.span), name.name.to_string()));
    let renamed = both_names.filter(|(new, old)| new != old).collect();
    (!names.is_empty()).then(|| TestFile { has_test_main: needs_test_main(files), renamed })
}

/// Whether the blocks have tests or benchmarks, and `go test` would not run just what the chain runs, in the same order.
fn needs_test_main(files: &[File]) -> bool {
    let only_declares = |file: &&File| matches!(&file.entry, Entry::Statements(block) if block.only_declares());
    files.iter().any(File::is_for_go_test) && files.iter().filter(|file| !only_declares(file)).count() > 1
}

/// The whole program for the blocks `files`, which are parts of `source`.
pub(super) fn program(source: &str, files: &[File], omissions: &Omissions) -> String {
    if let Some(span) = File::whole_program(files) {
        return source[span.range()].to_owned();
    }
    let has_test_main = needs_test_main(files);
    let text = Text::new(source, omissions);
    let mut declarations = String::new();
    let mut body = String::new();
    for file in files {
        let has_statements = file.statements(files.len() == 1).is_some();
        for span in &file.package_level {
            // A `main` whose statements are copied into the program's `main` is not declared a second time.
            let is_copied_main = has_statements && matches!(file.entry, Entry::Main(_, main) if main == *span);
            if !is_copied_main {
                declarations += &(text.of(*span) + "\n\n");
            }
        }
        let call = |name: Span| format!("\t{}()\n", text.of(name));
        body += &match &file.entry {
            Entry::Statements(_) => indented(&text.between_declarations(file)),
            Entry::Main(main, _) if !has_statements => call(main.name.span),
            Entry::Main(main, _) => {
                let inside_braces = text.of(Span::new(main.body.span.start + 1, main.body.span.end - 1));
                format!("{}\n", inside_braces.trim_end().trim_start_matches('\n'))
            }
            Entry::Tests { .. } if has_test_main => {
                let names = Vec::from_iter(file.test_names().iter().map(|name| text.of(name.span)));
                format!("\trunTestsOfBlock(\"^({})$\")\n", names.join("|"))
            }
            Entry::Tests { .. } => String::new(),
            Entry::Examples(names) => names.iter().map(|name| call(name.span)).collect(),
        };
    }
    let build_lines = match files[0].constraint {
        Some(line) if line.has_old_form_too => format!("{}\n// +build ignore\n\n", &source[line.span.range()]),
        Some(line) => format!("{}\n\n", &source[line.span.range()]),
        None => String::new(),
    };
    let (more_imports, test_main) = if has_test_main { (TEST_MAIN_IMPORTS, TEST_MAIN) } else { ("", "") };
    let start = format!("{build_lines}package main\n\n{more_imports}{}{declarations}", import_lines(omissions));
    if body.trim().is_empty() && files.iter().any(File::is_for_go_test) {
        return format!("{}\n", start.trim_end());
    }
    format!("{start}func main() {{\n{body}}}\n{test_main}")
}

/// The program's imports, with an empty line after them if there are any.
fn import_lines(omissions: &Omissions) -> String {
    let mut lines = String::new();
    for (path, alias) in &omissions.imports {
        lines += &match alias {
            Some(alias) => format!("import {alias} \"{path}\"\n"),
            None => format!("import \"{path}\"\n"),
        };
    }
    if !lines.is_empty() {
        lines.push('\n');
    }
    lines
}

/// Wraps code that does not parse in a package clause and a `main`, as far as it lacks them. The real compiler then
/// rejects it for the author's mistake, and not for being a fragment.
pub(crate) fn unparsed_program(code: &str) -> String {
    let starts = |word: &str| code.lines().any(|line| line.starts_with(word));
    match (starts("package "), starts("func ")) {
        (true, _) => code.to_owned(),
        (false, true) => format!("package main\n\n{code}"),
        (false, false) => format!("package main\n\nfunc main() {{\n{}}}\n", indented(code)),
    }
}

/// Adds an import for each package that `source` seems to use. This is for code that fails to check, where the checker
/// stopped at the first error and so did not see the packages that later code names.
pub(super) fn add_named_packages(source: &str, omissions: &mut Omissions) {
    let named: HashSet<_> = syntax::names(source).collect();
    let is_used = |name: &str| named.contains(name) && source.contains(&format!("{name}."));
    omissions.imports.extend(
        PACKAGES
            .iter()
            .filter(|package| {
                package.runs && is_used(package.name()) && implied_by(package.name(), source) == Some(package)
            })
            .map(|package| (package.path, None)),
    );
}

/// `code` with a tab before each line, to be the body of a function.
fn indented(code: &str) -> String {
    // Code with a raw string is not indented, because a tab inside the string would become part of it.
    let indent = if code.contains('`') { "" } else { "\t" };
    let line = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") };
    code.trim_matches('\n').lines().map(line).collect()
}

/// A suffix such as `_2` for each declaration that has to be renamed, by the offset at which its name ends. The new
/// names differ from each other and from all names in `source`.
fn suffixes_for_renamed(source: &str, omissions: &Omissions) -> BTreeMap<usize, String> {
    let mut taken: HashSet<String> = syntax::names(source).map(str::to_owned).collect();
    let mut last_numbers = BTreeMap::new();
    let mut suffixes = BTreeMap::new();
    for end in omissions.renamed.values().copied().collect::<BTreeSet<_>>() {
        let name = source[..end].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let number = last_numbers.entry(name).or_insert(1);
        *number += 1;
        while !taken.insert(format!("{name}_{number}")) {
            *number += 1;
        }
        suffixes.insert(end, format!("_{number}"));
    }
    suffixes
}

/// The source of the blocks, together with the pieces of text that the exported program inserts in it.
struct Text<'a> {
    source: &'a str,
    /// Each piece of text, by the offset in `source` at which it is inserted.
    additions: BTreeMap<usize, String>,
}

impl<'a> Text<'a> {
    fn new(source: &'a str, omissions: &Omissions) -> Self {
        let suffixes = suffixes_for_renamed(source, omissions);
        let mut additions: BTreeMap<_, _> =
            omissions.renamed.iter().map(|(end, declared)| (*end, suffixes[declared].clone())).collect();
        // Go rejects an unused variable, so each gets a use under `if false`. The compiler drops that branch early, so
        // the use changes none of its decisions.
        for (at, declared, name) in &omissions.unused {
            let used = format!("if false {{ _ = {name}{} }}", suffixes.get(declared).map_or("", String::as_str));
            let opens_block = source[..*at].ends_with(['{', ':']);
            *additions.entry(*at).or_default() += &if opens_block { format!(" {used};") } else { format!("; {used}") };
        }
        Self { source, additions }
    }

    /// The text at `span` with its additions. One at the very end of the span is included, and one at its start is not.
    fn of(&self, span: Span) -> String {
        let mut text = String::new();
        let mut copied = span.start;
        for (at, addition) in self.additions.range(span.start + 1..span.end.max(span.start) + 1) {
            text.extend([&self.source[copied..*at], addition]);
            copied = *at;
        }
        text + &self.source[copied..span.end]
    }

    /// The text of a fragment without its header and its package-level declarations, which leaves the statements of
    /// `main`.
    fn between_declarations(&self, file: &File) -> String {
        let gaps = || file.header.iter().chain(&file.package_level);
        let starts = [file.span.start].into_iter().chain(gaps().map(|span| span.end));
        let ends = gaps().map(|span| span.start).chain([file.span.end]);
        starts.zip(ends).map(|(start, end)| self.of(Span::new(start, end))).collect::<String>().replace('\u{feff}', "")
    }
}
