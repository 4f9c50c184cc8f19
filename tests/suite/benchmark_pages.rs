//! Tests of what a page shows of benchmarks, and of the result lines that authors paste. The figures, and the pasted lines
//! that are meant to hold, are from real Go.

use insta::assert_snapshot;
use mdbook_slicegrow::Format;
use serde_json::{Value, json};

use crate::support::{assert_says, entries, folder, go, markdown, page, refused, run_in, runs};

const CODE: &str = r#"var sink []int
var text string
func grow(n int) { var s []int; for i := 0; i < n; i++ { s = append(s, i) }; sink = s }
func BenchmarkGrow(b *testing.B) {
	for _, n := range []int{8, 1000} {
		b.Run(fmt.Sprint("n-", n), func(b *testing.B) { for i := 0; i < b.N; i++ { grow(n) } })
	}
}
func BenchmarkOneSlice(b *testing.B) { var s []int; for i := 0; i < b.N; i++ { s = append(s, i) } }
func BenchmarkSetUp(b *testing.B) { sink = make([]int, 1024); for i := 0; i < b.N; i++ { sink = make([]int, 8) } }
func BenchmarkLocal(b *testing.B) { for i := 0; i < b.N; i++ { var s []int; for j := 0; j < 3; j++ { s = append(s, j) } } }
func BenchmarkLarge(b *testing.B) { for i := 0; i < b.N; i++ { sink = make([]int, 1<<17) } }
func BenchmarkFormat(b *testing.B) { for i := 0; i < b.N; i++ { text = fmt.Sprintf("%s-%d", "abcdefghijklmnopqrst", 7) } }"#;

const ONE: &str = "var sink []int\nfunc BenchmarkMake(b *testing.B) {\n\tfor i := 0; i < b.N; i++ {\n\t\tsink = make([]int, 8)\n\t}\n}";

/// The error for an `output` block with this text, or `null`.
fn pasting(releases: &str, pasted: &str) -> Value {
    let chapter = format!("{}\n```slicegrow,output\n{pasted}\n```\n", go(&format!("go={releases}"), CODE));
    let entries = entries(&chapter);
    assert!(entries[0].get("error").is_none(), "{}", entries[0]);
    entries[1]["error"].clone()
}

#[test]
fn the_table_has_bars_reasons_and_a_pair_of_columns_for_each_group_of_releases() {
    assert_snapshot!(markdown(&go("go=1.24-1.26 show=benchmarks", CODE)));
}

#[test]
fn json_has_null_for_a_figure_that_is_not_steady() {
    let benchmarks = &runs(&go("go=1.24", CODE))[0]["benchmarks"];
    assert_eq!(benchmarks[1], json!({ "name": "BenchmarkGrow/n-1000", "bytes_per_op": 25208, "allocs_per_op": 12 }));
    assert_eq!(benchmarks[2], json!({ "name": "BenchmarkOneSlice", "bytes_per_op": null, "allocs_per_op": 0 }));
}

#[test]
fn the_table_is_the_output_and_is_shown_once() {
    for show in ["", "show=output", "show=benchmarks", "show=output,benchmarks"] {
        let shown = markdown(&go(show, &ONE.replace("\tfor", "\tfmt.Print(\"at\", \"work\")\n\tfor")));
        assert_eq!(shown.matches("| `BenchmarkMake` |").count(), 1, "{shown}");
        assert_says(&shown, &["| 64 | 1 |", "!atwork", "!prints nothing", "!ns/op"]);
    }
}

#[test]
fn a_bar_is_as_long_as_its_share_of_the_largest_figure() {
    let code = format!("{ONE}\nfunc BenchmarkMore(b *testing.B) {{ for range b.N {{ sink = make([]int, 32) }} }}");
    assert_says(&page(&go("", &code), Format::Html), &["--sg-bar:25\">64<", "--sg-bar:100\">256<"]);
}

#[test]
fn views_that_would_depend_on_the_number_of_iterations_are_refused() {
    for view in ["cost", "table", "chart", "explain", "classes", "layout", "escape", "memory", "steps", "values"] {
        refused(&go(&format!("show={view}"), ONE), "undecidable", "an ordinary block");
    }
}

#[test]
fn a_comment_in_a_benchmark_is_not_judged_by_the_models_few_iterations() {
    let code = "func BenchmarkFill(b *testing.B) {\n\ts := make([]int, 1) // len(s) == 1000000\n\tfor range b.N { s[0]++ }\n\tfmt.Println(s[0]) // Output: 1000000\n}";
    assert_says(&markdown(&go("", code)), &["| 0 | 0 |"]);
}

#[test]
fn what_real_go_prints_is_accepted() {
    for pasted in [
        "$ go test -bench . -benchmem\ngoos: linux\nBenchmarkGrow/n-1000-8 \t 10000\t 9416 ns/op\t 25208 B/op\t 12 allocs/op\nPASS\nok  \tn\t1.2s",
        "BenchmarkGrow/n-8 120 B/op 4 allocs/op\nBenchmarkGrow/n-8-8 120 B/op 4 allocs/op",
        "BenchmarkGrow/n-1000 9416 ns/op 849.62 MB/s 25,208 B/op 12 allocs/op",
        "BenchmarkGrow/n-1000 1 9416 ns/op 25216 B/op 12 allocs/op",
        "BenchmarkGrow/n-1000-2 \tprinted\n 10000 9416 ns/op 25208 B/op 12 allocs/op",
        "BenchmarkGrow/n-1000-2 10000 9416 ns/op",
        "BenchmarkOneSlice-2 100000000 10.1 ns/op 45 B/op 0 allocs/op",
        "BenchmarkSetUp 100 48 ns/op 145 B/op 1 allocs/op",
        "BenchmarkLarge-8 10 28892 ns/op 1048604 B/op 1 allocs/op",
        "BenchmarkFormat-32 100 414 ns/op 75 B/op 1 allocs/op",
    ] {
        assert_eq!(pasting("1.24", pasted), Value::Null, "{pasted}");
    }
    assert_eq!(pasting("1.25", "BenchmarkLocal-2 20000000 51 ns/op 55 B/op 2 allocs/op"), Value::Null);
}

#[test]
fn a_false_figure_gets_the_corrected_line() {
    for (name, rest, stated, real) in [
        ("BenchmarkGrow/n-1000-8", "100000 9416 ns/op", "16376 B/op 11", "25208 B/op 12"),
        ("BenchmarkGrow/n-1000-8", "100000 9416 ns/op", "25216 B/op 12", "25208 B/op 12"),
        ("BenchmarkGrow/n-8", "100 50 ns/op", "121 B/op 4", "120 B/op 4"),
        ("BenchmarkLocal-2", "20000000 51 ns/op", "55 B/op 2", "56 B/op 3"),
        ("BenchmarkOneSlice", "10.1 ns/op", "45 B/op 1", "45 B/op 0"),
        ("BenchmarkSetUp", "20000000 48 ns/op", "145 B/op 1", " 64 B/op 1"),
        ("BenchmarkFormat-8", "2000000 414 ns/op", "32 B/op 2", "24 B/op 1"),
    ] {
        let error = pasting("1.24", &format!("PASS\n{name} {rest} {stated} allocs/op"));
        assert_eq!(error["kind"], "expectation", "{name} {stated}");
        assert_eq!(error["hint"], format!("write: {name} {rest} {real} allocs/op"));
        assert_eq!(error["line"], CODE.lines().count() + 6);
    }
}

#[test]
fn a_pasted_block_must_be_about_these_benchmarks_on_all_their_targets() {
    let hint = |releases, pasted| pasting(releases, pasted)["hint"].as_str().unwrap().to_owned();
    assert_eq!(hint("1.24", "BenchmarkLocall-8 56 B/op"), "did you mean `BenchmarkLocal`?");
    assert!(hint("1.24", "PASS").contains("leave the block empty"));
    assert!(hint("1.24 arch=amd64,386", "BenchmarkLarge 1048576 B/op").contains("not true of all the block's targets"));
}

#[test]
fn audit_judges_each_line_by_the_nearest_block_that_has_its_benchmark() {
    let grow = "func BenchmarkGrow(b *testing.B) {\n\tfor i := 0; i < b.N; i++ {\n\t\tvar s []int\n\t\tfor j := 0; j < 1000; j++ { s = append(s, j) }\n\t}\n}";
    let article = format!(
        "```go\n{grow}\n```\n\n```go\n{ONE}\n```\n\n```sh\ngo test -bench .\n```\n\n```go\n\
        BenchmarkMake-4 100000 40 ns/op 48 B/op 1 allocs/op\n\
        BenchmarkGrow-4 100000 9000 ns/op 16376 B/op 11 allocs/op\n\
        BenchmarkOther-4 100000 9000 ns/op 1 B/op 1 allocs/op\n```\n\nWith a larger array:\n\n```\n\
        BenchmarkMake-4 100000 40 ns/op 8192 B/op 1 allocs/op\n\
        BenchmarkGrow-4 100000 9000 ns/op 25208 B/op 12 allocs/op\n```\n"
    );
    let finished = run_in(folder(&[("a.md", &article)]).path(), &["audit", "--json", "a.md"], "");
    let findings: Vec<Value> = serde_json::from_str(&finished.out).unwrap();
    let verdicts = Vec::from_iter(findings.iter().map(|finding| json!([finding["line"], finding["verdict"]])));
    assert_eq!(verdicts, [json!([24, "wrong"]), json!([25, "stale"]), json!([33, "holds"])]);
    assert_eq!(findings[1]["actual"], "BenchmarkGrow-4 100000 9000 ns/op 25208 B/op 12 allocs/op");
}
