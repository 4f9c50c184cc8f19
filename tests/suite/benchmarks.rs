//! Tests of the benchmarks that have no steady figure, and of those that are refused. The figures that real Go gives are
//! in `tests/recorded/src/benchmarks.md`.

use serde_json::{Value, json};

use crate::support::{entries, go, refused, runs};

const SINKS: &str = "var sink []int\nvar raw []byte\nvar text string\nvar boxed any\nvar count int\n";

/// A block whose one benchmark runs `set_up`, and then `body` in a loop with the counter `i`.
fn benchmark(set_up: &str, body: &str) -> String {
    go(
        "go=1.24",
        &format!("{SINKS}func BenchmarkIt(b *testing.B) {{\n{set_up}\nfor i := 0; i < b.N; i++ {{\n{body}\n}}\n}}"),
    )
}

fn figures(chapter: &str) -> Value {
    let result = &runs(chapter)[0]["benchmarks"][0];
    json!([result["bytes_per_op"], result["allocs_per_op"]])
}

/// For each of these, `go test` prints different B/op for `-benchtime=1000000x` and for some other large count.
#[test]
fn a_figure_that_depends_on_the_number_of_iterations_is_null() {
    for (set_up, body) in [
        ("var s []int", "s = append(s, i)"),
        ("", "sink = append(sink, i)"),
        ("s := make([]int, 0, 1e6); b.ResetTimer()", "s = append(s, i)"),
        ("var sb strings.Builder", "sb.WriteString(\"ab\")"),
        ("var buffer bytes.Buffer; buffer.Grow(1e6); b.ResetTimer()", "buffer.WriteByte(1)"),
        ("m := map[int]int{}", "m[i] = i"),
        ("", "text = strconv.Itoa(i)"),
    ] {
        assert_eq!(figures(&benchmark(set_up, body)), json!([null, 0]), "{body}");
    }
    assert_eq!(figures(&benchmark("", "text = fmt.Sprintf(\"id-%d\", i)")), json!([null, null]));
    assert_eq!(
        figures(&benchmark("", "raw = make([]byte, 48); if i%2 == 1 { raw = make([]byte, 48) }")),
        json!([null, 1])
    );
}

#[test]
fn a_change_that_comes_later_than_the_model_can_look_is_refused() {
    for (set_up, body) in [
        ("", "if i > 3e6 { raw = make([]byte, 100) }"),
        ("", "if count++; count%1e6 == 0 { raw = make([]byte, 1<<27) }"),
        ("", "if i>>20 > 0 { raw = make([]byte, 100) }"),
        ("", "if i&(1<<20) != 0 { raw = make([]byte, 100) }"),
        ("", "raw = make([]byte, max(i/1e6, 1))"),
        ("x := 0.0", "if x += 0.5; x > 1e6 { raw = make([]byte, 100) }"),
        ("s := make([]int, 1e6)", "s[i] = i"),
        ("s := make([]int, 1e6)", "s = s[1:]"),
        ("c := make(chan int, 1e6)", "c <- i"),
    ] {
        refused(&benchmark(set_up, body), "undecidable", "has not settled");
    }
}

#[test]
fn what_a_benchmark_leaves_behind_may_not_decide_a_figure() {
    let copies = "func BenchmarkCopy(b *testing.B) { for range b.N { raw = make([]byte, count) } }";
    for first in [
        "func BenchmarkCount(b *testing.B) { for range b.N { count++ } }",
        "func BenchmarkLast(b *testing.B) { for i := range b.N { count = i } }",
        "func BenchmarkRuns(b *testing.B) { count++; for range b.N {} }",
        "func BenchmarkLoop(b *testing.B) { p := &count; for b.Loop() { *p += 9 } }",
    ] {
        refused(&go("go=1.24", &format!("{SINKS}{first}\n{copies}")), "undecidable", "how often a benchmark runs");
    }
    let captured = "func BenchmarkBoth(b *testing.B) {\nn := 0\nb.Run(\"a\", func(b *testing.B) { for range b.N { n++ } })\n\
                    b.Run(\"b\", func(b *testing.B) { for range b.N { raw = make([]byte, n) } })\n}";
    refused(&go("go=1.24", &format!("{SINKS}{captured}")), "undecidable", "how often a benchmark runs");
}

#[test]
fn a_program_may_show_only_the_steady_figures_of_a_result() {
    let program = |shown: &str| {
        let work = "func work(b *testing.B) { for range b.N { count++; raw = make([]byte, 5) } }";
        let grow = "func grow(b *testing.B) { var s []int; for i := range b.N { s = append(s, i) } }";
        let results = "r, g := testing.Benchmark(work), testing.Benchmark(grow)\n_, _ = r, g";
        go("go=1.24", &format!("{SINKS}{work}\n{grow}\nfunc main() {{\n{results}\nprintln({shown})\n}}"))
    };
    assert_eq!(runs(&program("r.AllocedBytesPerOp(), r.AllocsPerOp(), g.AllocsPerOp()"))[0]["output"], "5 1 0\n");
    for shown in
        ["r.N", "r.N < g.N", "r.MemBytes", "float64(r.MemBytes)/float64(r.N)", "count", "g.AllocedBytesPerOp()"]
    {
        refused(&program(shown), "undecidable", "how often a benchmark runs");
    }
    refused(&program("r.String()"), "unsupported", "the time that a benchmark takes");
    refused(&program("r.NsPerOp()"), "unsupported", "NsPerOp");
}

#[test]
fn a_program_may_not_show_a_figure_that_real_go_may_give_as_one_less() {
    let body = "for range b.N { var s []int; for i := range 3 { s = append(s, i) } }";
    let program = format!("println(testing.Benchmark(func(b *testing.B) {{ {body} }}).AllocsPerOp())");
    assert_eq!(runs(&go("go=1.24", &program))[0]["output"], "3\n");
    refused(&go("go=1.25", &program), "undecidable", "how often a benchmark runs");
}

#[test]
fn a_value_in_prose_can_run_a_benchmark() {
    let values =
        "{{#slicegrow testing.Benchmark(BenchmarkIt).AllocsPerOp()}} {{#slicegrow testing.Benchmark(BenchmarkIt).N}}";
    let found = entries(&format!("{}\n{values}", benchmark("", "sink = append(make([]int, 1), 2)")));
    assert_eq!(found[1]["runs"][0]["output"], "2\n");
    assert_eq!(found[2]["error"]["kind"], "undecidable");
}

#[test]
fn a_random_value_that_can_matter_is_refused() {
    for (set_up, body) in [
        ("n := rand.Intn(9)", "raw = make([]byte, n)"),
        ("s := rand.Perm(9); t := make([]int, 9); copy(t, s)", "raw = make([]byte, t[0])"),
        ("s := rand.Perm(9); p := &s[1]", "boxed = *p"),
        ("", "if rand.Intn(1e9) == 0 { raw = make([]byte, 9) }"),
        ("n := 0; if rand.Intn(1e9) == 0 { n = 9 }", "raw = make([]byte, n)"),
        ("", "if rand.Intn(1e9) == 0 { continue }; raw = make([]byte, 9)"),
        (
            "sizes := []int{1, 1, 99}; rand.Shuffle(3, func(a, b int) { sizes[a], sizes[b] = sizes[b], sizes[a] })",
            "raw = make([]byte, sizes[0])",
        ),
        (
            "keys, sizes := rand.Perm(2), []int{1, 99}; sort.Slice(sizes, func(a, b int) bool { return keys[a] < keys[b] })",
            "raw = make([]byte, sizes[0])",
        ),
        ("m := map[int]int{1: rand.Int()}; f := func() int { return m[1] % 9 }", "raw = make([]byte, f())"),
        ("s := rand.Perm(9)", "sink = slices.Clone(s[:slices.Index(s, 3)])"),
        ("s := string(rune(rand.Intn(999)))", "text = s + s"),
        ("p := make([]byte, 9); rand.Read(p)", "text = fmt.Sprintf(\"%q\", string(p))"),
        (
            "p := make([]byte, 9); rand.Read(p); var sb strings.Builder; sb.Write(p)",
            "raw = make([]byte, sb.String()[0])",
        ),
        (
            "var pool sync.Pool; p := new(int); pool.Put(p); *p = rand.Intn(9); q := pool.Get().(*int)",
            "raw = make([]byte, *q)",
        ),
        ("c := make(chan *int, 1); p := new(int); c <- p; *p = rand.Intn(9); q := <-c", "raw = make([]byte, *q)"),
        ("n := time.Now().UnixNano() % 9", "raw = make([]byte, n)"),
        ("n := rand.IntN(9)", "raw = make([]byte, n)"),
    ] {
        refused(&benchmark(set_up, body), "undecidable", "a random number or on the clock");
    }
    for code in [
        "fmt.Println(rand.Intn(1e9) == 0)",
        "start := time.Now()\nfmt.Println(time.Since(start))",
        "n := rand.Int()\n_ = n",
    ] {
        refused(&go("", code), "undecidable", "a random number or on the clock");
    }
    refused(&go("show=output", "_ = []int{1}[rand.Intn(1e9)]"), "undecidable", "only for some random numbers");
}

#[test]
fn a_loop_that_real_go_fails_is_not_measured() {
    let block = |body: &str| go("go=1.24", &format!("func BenchmarkIt(b *testing.B) {{ {body} }}"));
    refused(&block("for b.Loop() { break }"), "expectation", "before b.Loop() has returned false");
    refused(&block("for b.Loop() { b.StopTimer() }"), "expectation", "timer is stopped");
    refused(&block("b.N = 7"), "unsupported", "changes b.N");
}
