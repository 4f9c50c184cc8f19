//! Blocks with tests. `tests/recorded/src/tests.md` compares their output with that of the real `go test`.

use crate::support::{assert_says, folder, go, markdown, refused, run, runs};

const FAILING: &str =
    "func TestSum(t *testing.T) {\n\tt.Run(\"a b\", func(t *testing.T) {\n\t\tt.Error(\"got\", 1)\n\t})\n}";

#[test]
fn a_failure_stops_the_build_unless_the_block_should_fail() {
    assert_eq!(refused(&go("", FAILING), "expectation", "TestSum/a_b fails: got 1").0, 4);
    assert_eq!(runs(&go("should_fail", FAILING))[0]["passed"], false);
    for code in [
        "func TestA(t *testing.T) { panic(1) }",
        "func BenchmarkA(b *testing.B) { b.Fatal(1) }",
        "func TestA(t *testing.T) {}\nfunc Example() {\n\t// Output: 1\n}",
    ] {
        refused(&go("", code), "expectation", "add the tag should_fail");
        assert_eq!(runs(&go("should_fail", code))[0]["passed"], false, "{code}");
    }
    refused(&go("should_fail", "func TestA(t *testing.T) { t.Skip() }"), "expectation", "no test or benchmark fails");
    refused(&go("should_fail", "panic(1)"), "expectation", "add the tag should_panic");
}

#[test]
fn a_failure_that_depends_on_the_number_of_iterations_is_not_shown() {
    let failing = |body: &str| go("should_fail", &format!("func BenchmarkA(b *testing.B) {{ {body} }}"));
    refused(&failing("for i := range b.N { if i == 2 { b.Fatal(i) } }"), "expectation", "passes with b.N = 1");
    refused(&failing("for b.Loop() { }; b.Fatal(b.N)"), "undecidable", "how often a benchmark runs");
}

#[test]
fn what_the_model_cannot_run_is_refused_with_advice() {
    for (code, words) in [
        ("func TestA(t *testing.T) { t.Parallel() }", "only one goroutine"),
        ("func BenchmarkA(b *testing.B) { b.RunParallel(func(*testing.PB) {}) }", "only one goroutine"),
        ("func BenchmarkA(b *testing.B) { _ = b.Elapsed() }", "depends on the machine"),
        ("func BenchmarkA(b *testing.B) { b.ReportMetric(0, \"B/op\") }", "ReportMetric for B/op"),
        ("func TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) {}", "leave TestMain out"),
        ("func FuzzA(f *testing.F) {}", "random inputs"),
        ("func dir(tb testing.TB) { tb.TempDir() }", "testing.TB.TempDir"),
        ("func TestA(t *testing.T) { t.Run(\"\", func(*testing.T) { t.SkipNow() }) }", "parent of the running test"),
        ("func TestA(t *testing.T) { os.Exit(0) }", "os.Exit in a test"),
        ("new(testing.T).Log()", "not running"),
        ("testing.Benchmark(func(b *testing.B) { b.Log() })", "not a test"),
        ("print(testing.Short())", "outside a test"),
    ] {
        refused(&go("", code), "unsupported", words);
    }
    refused(&go("go=1.14", "func TestA(t *testing.T) {}"), "unsupported", "before Go 1.15");
    refused(&go("show=steps", "func TestA(t *testing.T) { t.SkipNow() }"), "unsupported", "Fatal or Skip");
}

#[test]
fn views_show_the_authors_code_and_nothing_of_package_testing() {
    let code = "const unused = 1\nvar kept []int\nfunc TestA(t *testing.T) {\n\tkept = make([]int, 4)\n}";
    assert_says(&markdown(&go("show=memory", code)), &["kept", "!testing.T", "!t (in TestA)"]);
    let cost = &runs(&go("show=cost", code))[0]["cost"];
    assert_eq!([&cost["allocs"], &cost["bytes"]], [1, 32]);
}

#[test]
fn pasted_results_are_checked_without_their_times_and_places() {
    let pasted = |message: &str| {
        format!(
            "$ go test -v\n=== RUN   TestSum\n=== RUN   TestSum/a_b\n    sum_test.go:7: {message}\n\
             --- FAIL: TestSum (0.00s)\n    --- FAIL: TestSum/a_b (0.00s)\nFAIL\nexit status 1\nFAIL\tsum\t0.002s\n"
        )
    };
    let chapter = |message| format!("{}\n```slicegrow,output\n{}```\n", go("should_fail", FAILING), pasted(message));
    assert_says(&markdown(&chapter("got 1")), &["got 1 --- FAIL: TestSum ---", "!sum_test.go"]);
    assert!(run(&["render", "-"], &chapter("got 2")).err.contains("line 3 of the output"));

    for (message, summary) in [("got 1", "1 holds"), ("got 2", "1 wrong")] {
        let files = folder(&[("a.md", &format!("```go\n{FAILING}\n```\n\nOutput:\n\n```\n{}```\n", pasted(message)))]);
        let path = files.path().join("a.md");
        let audited = run(&["audit", "--adopt", path.to_str().unwrap()], "");
        assert!(audited.out.contains(summary), "{}", audited.out);
        assert!(std::fs::read_to_string(path).unwrap().starts_with("```go slicegrow should_fail show=as-written\n"));
    }
}

#[test]
fn export_gives_a_test_file() {
    let files = folder(&[("a.md", &go("", "func TestA(t *testing.T) {}"))]);
    let exported = run(&["export", &format!("{}:1", files.path().join("a.md").display())], "");
    assert_eq!(exported.out, "package main\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {}\n");
    assert!(exported.err.contains("main_test.go"));
}
