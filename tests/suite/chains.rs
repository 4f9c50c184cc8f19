//! Tests of chains: which blocks run together, and what the page shows for each. Real Go's answers for chains are in
//! `tests/recorded`.

use mdbook_slicegrow::Format;
use serde_json::json;

use crate::support::{capacities, entries, folder, go, markdown, page, refused, run, run_in, runs};

/// For each block, the text that it prints or else the kind of its error.
fn outputs(blocks: &[String]) -> Vec<String> {
    let text = |entry: &serde_json::Value| {
        entry["runs"][0]["output"].as_str().or(entry["error"]["kind"].as_str()).unwrap().trim_end().to_owned()
    };
    entries(&blocks.join("\n")).iter().map(text).collect()
}

#[test]
fn a_chain_is_compiled_whole_and_each_block_shows_its_own_part() {
    let first = go("go=1.25", "var s []int\ns = append(s, 1)\nfmt.Println(cap(s))");
    assert_eq!(outputs(std::slice::from_ref(&first)), ["4"]);
    let chain = [first, go("continue", "s = append(s, 2)\nfmt.Println(s)")];
    assert_eq!(outputs(&chain), ["1", "[1 2]"]);
    let both = entries(&chain.join("\n"));
    assert_eq!([0, 1].map(|at| capacities(&both[at]["runs"][0])), [[1], [2]]);
    assert_eq!(both[1]["runs"][0]["go"], "1.25");
    let exported = run(&["export", "--", "-:1"], &chain.join("\n")).out;
    assert!(exported.contains("cap(s)") && exported.contains("fmt.Println(s)"), "{exported}");
}

#[test]
fn a_later_block_may_declare_a_name_again() {
    let first = go("", "type T int\nfunc f() T { return 1 }\nfunc g() T { return f() }\ns := []T{f()}");
    let second = go("continue", "func f() string { return \"new\" }\ns := s[0] + 1\nfmt.Println(s, f(), g())");
    assert_eq!(outputs(&[first, second]), ["", "2 new 1"]);
    assert_eq!(outputs(&[go("", "a := 1"), go("continue", "b := 1\nb := 2")]), ["", "invalid"]);
}

#[test]
fn a_chain_goes_on_without_its_side_branches() {
    let blocks = [
        go("", "s := []int{1}"),
        go("continue should_panic", "s[0] = 7\nfmt.Println(s)\n_ = s[1]"),
        go("continue compile_fail", "s[0] = \"a\""),
        go("continue", "fmt.Println(s)"),
    ];
    assert_eq!(outputs(&blocks), ["", "[7]", "", "[1]"]);
}

#[test]
fn from_starts_again_at_a_named_block() {
    let blocks = [
        go("name=setup", "a := []int{1, 2, 3}"),
        go("from=setup", "a = a[1:]\nfmt.Println(a)"),
        go("continue", "fmt.Println(len(a))"),
        go("from=setup", "fmt.Println(a)"),
        go("from=setpu", "fmt.Println(a)"),
    ];
    assert_eq!(outputs(&blocks), ["", "[2 3]", "2", "[1 2 3]", "invalid"]);
    assert_eq!(entries(&blocks.join("\n"))[4]["error"]["hint"], "write: from=setup");
    refused(&go("continue", "println()"), "invalid", "no Go block before");
    assert_eq!(outputs(&[go("go=1.20", "a := 1"), go("continue go=1.21", "a++")]), ["", "invalid"]);
}

#[test]
fn a_whole_program_leaves_its_declarations_in_scope() {
    let program = "package main\nimport \"fmt\"\nvar n = 2\nfunc twice(x int) int { return n * x }\nfunc main() { s := []int{4}; fmt.Println(s) }";
    assert_eq!(outputs(&[go("", program), go("continue", "fmt.Println(twice(s[0]))")]), ["[4]", "8"]);
}

#[test]
fn a_value_sees_the_chain_and_changes_nothing_in_it() {
    let first = go("go=1.25", "var s []int\ns = append(s, 1)");
    let chapter = format!(
        "{first}\n<{{{{#slicegrow s}}}} {{{{#slicegrow append(s, 9)}}}} {{{{#slicegrow 1+1}}}}>\n\n{}",
        go("continue", "fmt.Println(cap(s), s[:2][1])")
    );
    assert_eq!(outputs(&[chapter]), ["", "[1]", "[1 9]", "2", "4 0"]);
}

#[test]
fn hidden_lines_run_and_are_left_to_the_eye_button() {
    let block = go("", "# s := []int{41}\nfmt.Println(s[0]+1, `\n# kept`)");
    let plain = markdown(&block);
    assert!(plain.contains("42") && !plain.contains("41") && plain.contains("# kept`"), "{plain}");
    assert!(page(&block, Format::Html).contains("hidelines="));
    assert!(!markdown(&go("hidelines=~", "~n := 41\nprintln(n + 1)")).contains("41"));
    let toml = "[output.html.code.hidelines]\ngo = \"!!\"";
    let book = folder(&[("book.toml", toml), ("src/a.md", &go("", "!!n := 41\nprintln(n + 1)"))]);
    let rendered = run_in(book.path(), &["render", "src/a.md"], "").out;
    assert!(rendered.contains("42") && !rendered.contains("41"), "{rendered}");
    assert_eq!(markdown(&go("show=none", "println(1)")).trim(), "");
    assert_eq!(refused(&go("", "# a := b"), "invalid", "undefined: b"), (2, 8));
}

#[test]
fn a_silent_block_shows_its_values_unless_it_only_declares() {
    let chapter = [go("", "a := []int{1, 2, 3, 4}\nn := 1"), go("continue", "b := a[1:]\nb[0] = 9")].join("\n");
    let values = &entries(&chapter)[1]["runs"][0]["values"];
    let expected = json!([{"name": "a", "value": "[1 9 3 4]", "len": 4, "cap": 4}, {"name": "b", "value": "[9 3 4]", "len": 3, "cap": 3}]);
    assert_eq!(*values, expected);
    assert!(markdown(&chapter).contains("b = [9 3 4]"));
    assert_eq!(markdown(&go("", "type T struct{}")).matches("```").count(), 2);
}

#[test]
fn compile_fail_needs_the_compiler_to_reject_the_code() {
    let both = runs(&go("compile_fail go=1.20,1.21", "fmt.Println(min(1, 2))"));
    assert!(both[0]["compile_error"].is_string() && both[1]["output"] == "1\n");
    refused(&go("compile_fail", "println()"), "expectation", "it compiles");
    refused(&go("compile_fail", "go println()"), "unsupported", "goroutines");
}

#[test]
fn files_run_as_their_authors_mean() {
    assert_eq!(outputs(&[go("", "package main\nfunc f() {}")]), [""]);
    let example = "func ExampleLen() {\n\tfmt.Println(len(\"ab\"))\n\t// Output: 2\n}";
    assert_eq!(outputs(&[go("", example), go("", &example.replace(": 2", ": 3"))]), ["2", "expectation"]);
}

#[test]
fn output_can_stand_below_prose() {
    let chapter = format!("{}\nWhat is it?\n\n```slicegrow,output\n```\n", go("", "println(6 * 7)"));
    let shown = markdown(&chapter);
    assert!(shown.find("42") > shown.find("What is it?") && shown.matches("42").count() == 1, "{shown}");
    assert_eq!(outputs(&[chapter.replace("output\n", "output\n41\n")]), ["42", "expectation"]);
}
