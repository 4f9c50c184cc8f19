//! Tests that following the hint of a refusal makes the block build. Real Go's answers for the changed blocks are in
//! `tests/recorded`.

use crate::support::{entries, go, refused, runs};

#[test]
fn each_block_gets_the_hint_above_it_unless_it_follows_that_hint() {
    let sections = Vec::from_iter(include_str!("../recorded/src/hints.md").split("\n## ").skip(1));
    assert!(sections.len() > 20, "the headings were not found");
    for section in sections {
        let (hint, blocks) = section.split_once('\n').unwrap();
        let is_refused = blocks.split("```go,").skip(1).map(|block| block.starts_with("refused"));
        let wanted = Vec::from_iter(is_refused.map(|is_refused| is_refused.then_some(hint)));
        assert!(matches!(wanted[..], [Some(_), .., None]), "{hint}");
        let entries = entries(&blocks.replace("```go,refused", "```go,slicegrow"));
        let hints = entries.iter().map(|entry| Some(entry.get("error")?["hint"].as_str().unwrap_or_default()));
        assert_eq!(Vec::from_iter(hints), wanted);
    }
}

/// Real Go 1.27 prints `4 1400` for the split program.
#[test]
fn splitting_settles_a_caller_of_doubtful_size() {
    let program = |in_main: usize, apart: usize| {
        let steps = |count| "{ n++ }\n".repeat(count);
        let pair = "func pair() []int { n += n*2 - n*2 + n*3 - n*3; return append([]int(nil), 1, 2) }";
        let (apart, in_main) = (steps(apart), steps(in_main));
        let functions =
            format!("func apart() {{\n{apart}}}\nfunc main() {{\n{in_main}apart()\nprintln(cap(pair()), n)\n}}");
        go("go=1.27", &format!("package main\nvar n int\n{pair}\n{functions}"))
    };
    refused(&program(1400, 0), "undecidable", "split the calling function");
    assert_eq!(runs(&program(700, 700))[0]["output"], "4 1400\n");
}

/// The compiler may put `"hello"` in place of `text` at compile time, which changes the conversion's capacity. Go 1.27
/// is already the newest release, so the hint must not ask for a newer one. Real Go 1.27 prints `8` with the directive.
#[test]
fn noinline_settles_a_call_in_a_package_variable() {
    let program = |directive: &str| {
        let constructor = "func newBuffer(text string) *buffer { return &buffer{append([]byte(text), 0)} }";
        let rest = "var greeting = newBuffer(\"hello\")\nfunc main() { println(cap(greeting.data)) }";
        let code = format!("package main\ntype buffer struct{{ data []byte }}\n{directive}\n{constructor}\n{rest}");
        go("go=1.27 show=escape,output", &code)
    };
    refused(&program(""), "undecidable", "\nput //go:noinline above each function that makes or takes the slice");
    assert_eq!(runs(&program("//go:noinline"))[0]["output"], "8\n");
}
