//! Comparing releases marks what differs, and accounts for every release.

use scraper::Selector;
use serde_json::{Value, json};

use super::{answer, answers, assert_has, assert_lacks, html, text, texts};

/// From Go 1.25 this slice starts in a stack buffer, with capacity 4. Before, it gets capacity 1 on the heap.
const LOCAL: &str = "var s []int\ns = append(s, 7)\nprintln(\"same\")\nprintln(\"cap\", cap(s), \"of s\")\n";

/// The same slice in code that prints nothing, so that all marks are those of the chosen view.
const SILENT: &str = "var s []int\ns = append(s, 7)\n";

fn compared(code: &str, go: &str, show: &str) -> Value {
    answer("go", code, json!({ "go": go, "show": show }))
}

/// The marked texts, without the example in the legend.
fn marks(answer: &Value) -> Vec<String> {
    let mut marks = texts(answer, "mark");
    assert_eq!(marks.pop().as_deref(), Some("Marked like this"), "{answer}");
    marks
}

#[test]
fn only_the_words_that_differ_are_marked() {
    assert_eq!(marks(&compared(LOCAL, "all", "output")), ["1", "4"]);
    assert_eq!(marks(&compared(SILENT, "all", "values")), ["1", "4"]);
}

#[test]
fn a_line_that_one_group_lacks_does_not_mark_those_after_it() {
    let code = format!("{LOCAL}if cap(s) > 1 {{ println(\"spare\") }}\nprintln(\"end\")");
    let marks = marks(&compared(&code, "all", "output"));
    assert_eq!(marks, ["cap 1 of s", "cap 4 of s", "spare"]);
}

#[test]
fn every_view_marks_its_differences_and_none_where_there_are_none() {
    for view in ["values", "table", "chart", "explain", "cost", "classes", "escape", "memory", "steps"] {
        assert!(!marks(&compared(SILENT, "1.24,1.25", view)).is_empty(), "{view}");
        assert_eq!(texts(&compared(SILENT, "1.23,1.24", view), "mark"), [""; 0], "{view}");
    }
}

#[test]
fn tables_mark_the_cells_that_differ() {
    assert_eq!(marks(&compared(SILENT, "1.24,1.25", "table")), ["1", "8", "4", "0"]);
    let sizes = answer("slicegrow elem=\"struct{ a int32; b int }\" arch=386,amd64", "", json!({ "show": "layout" }));
    assert!(!marks(&sizes).contains(&"a".to_owned()), "{sizes}");
    assert!(marks(&sizes).contains(&"padding".to_owned()), "{sizes}");
    let benchmark = "var sink []int\nfunc BenchmarkAppend(b *testing.B) {\nfor n := 0; n < b.N; n++ {\nsink = nil\nfor i := 0; i < 1000; i++ { sink = append(sink, i) }\n}\n}\n";
    assert_eq!(marks(&compared(benchmark, "1.17,1.18", "benchmarks")), ["16376", "11", "25208", "12"]);
}

#[test]
fn other_element_types_are_no_difference_between_releases() {
    for view in ["explain", "layout", "classes", "cost", "chart", "memory"] {
        let answer = answer("slicegrow elem=int,byte until=9", "", json!({ "show": view }));
        assert_eq!(texts(&answer, ".sg-differs"), [""; 0], "{view}");
    }
}

#[test]
fn a_picture_says_what_differs_in_it() {
    let answer = compared(SILENT, "1.24,1.25", "memory");
    assert_has(&text(&answer), "What differs: s: len 1 cap 4 → array #1[0]; array #1: [4]int, on the stack");
    assert_eq!(marks(&answer), ["1", "1", "heap", "4", "4", "stack"]);
}

/// How many marks each picture has, apart from the legend.
fn marks_in_pictures(answer: &Value) -> Vec<usize> {
    let [pictures, marks] =
        [":not(.sg-key) > .sg-drawings svg", "rect.sg-differs"].map(|selector| Selector::parse(selector).unwrap());
    html(answer).select(&pictures).map(|picture| picture.select(&marks).count()).collect()
}

#[test]
fn a_picture_marks_what_differs_in_it_and_the_legend_has_the_mark() {
    // The nil slice is the same in both groups. After the append, its capacity and its array's type and place differ.
    let memory = compared(SILENT, "1.24,1.25", "memory");
    assert_eq!(marks_in_pictures(&memory), [0, 3, 0, 3]);
    assert_eq!(texts(&memory, ".sg-key rect.sg-differs").len(), 1);
    assert!(!texts(&compared(SILENT, "1.24,1.25", "steps"), ".sg-stepper rect.sg-differs").is_empty());
    // The chart has one growth for each group, and a sample of the mark under its axes.
    assert_eq!(marks_in_pictures(&compared(SILENT, "1.24,1.25", "chart")), [3]);
    // Only `a` has the same bytes on both architectures, and only amd64 has padding.
    let sizes = answer("slicegrow elem=\"struct{ a int32; b int }\" arch=386,amd64", "", json!({ "show": "layout" }));
    let mut counts = marks_in_pictures(&sizes);
    counts.sort();
    assert_eq!(counts, [1, 2]);
}

#[test]
fn a_cell_is_marked_only_if_its_value_differs() {
    let code = format!("{SILENT}fixed := [3]int{{1, cap(s), 3}}\n_ = fixed");
    let answer = answer("go vars=fixed", &code, json!({ "go": "1.24,1.25", "show": "memory" }));
    assert_eq!(marks_in_pictures(&answer), [1, 1]);
}

#[test]
fn what_the_model_does_not_count_is_no_difference() {
    let code = "var sink *[9]int\nfunc main() { sink = new([9]int) }";
    let answer = compared(code, "1.20,1.21", "cost");
    assert_has(&text(&answer), "?");
    assert_eq!(texts(&answer, "mark"), [""; 0]);
}

#[test]
fn a_release_that_runs_into_a_limit_is_listed_and_the_others_run() {
    let code = format!("{LOCAL}for cap(s) == 1 {{ println(\"{}\") }}", "x".repeat(999));
    let answer = text(&compared(&code, "all", "output"));
    assert_has(&answer, "cap 4 of s");
    assert_has(&answer, "No result for Go 1.8–1.24: Line 5: the program prints more than 256 KiB");
}

#[test]
fn an_endless_loop_takes_its_whole_time_on_only_one_release() {
    let answer = text(&compared(&format!("{LOCAL}for cap(s) == 4 {{}}"), "all", "output"));
    assert_has(&answer, "cap 1 of s");
    assert_has(&answer, "No result for Go 1.25–1.26: Line 5: the program was stopped early");
    assert_has(&answer, "No result for Go 1.27: Line 5: the program has used up");
}

#[test]
fn all_reasons_are_listed_if_no_release_has_a_result() {
    let answer = compared("for range 3 {}\nprintln(x)\n", "all", "output");
    assert_eq!(answer["problem"]["range"], json!([23, 24]));
    assert_has(&text(&answer), "No result for Go 1.8–1.21: Line 1: range over an integer requires Go 1.22 or later");
    assert_has(&text(&answer), "No result for Go 1.22–1.27: Line 2: undefined: x");
    assert_lacks(&text(&compared("println(x)\n", "all", "output")), "No result for");
}

#[test]
fn a_release_without_the_port_or_the_type_is_listed() {
    for info in ["go", "slicegrow"] {
        let answer = answer(info, "", json!({ "go": "all", "arch": "wasm" }));
        assert_has(&answer["result"], "No result for Go 1.8–1.10: Go has a port to wasm only from 1.11");
    }
    let answer = answer("slicegrow", "", json!({ "go": "all", "elem": "strings.Builder" }));
    assert_has(&answer["result"], "No result for Go 1.8–1.9: ");
}

#[test]
fn a_release_that_ends_before_a_block_is_not_said_to_print_nothing() {
    let chain = [("go", LOCAL), ("go continue", "println(\"later\")\n")];
    let answers = answers(&chain, json!({ "0": { "go": "all", "code": format!("{LOCAL}s = s[:4]") } }));
    assert_eq!(texts(&answers["1"], "samp"), ["later"]);
    assert_has(&text(&answers["1"]), "No result for Go 1.8–1.24: the program has ended before");
}
