//! What each of the model's passes does to a small program, as `export --after` prints it. The recorded cases check the
//! same decisions against real Go; these snapshots show which pass has changed.

use insta::assert_snapshot;

use crate::support::{go, run};

#[track_caller]
fn after(pass: &str, release: &str, code: &str) -> String {
    let finished = run(&["export", "--after", pass, "--", "-:1"], &go(&format!("go={release}"), code));
    assert_eq!(finished.code, Some(0), "{}", finished.err);
    finished.out
}

/// A program with the things that the simplifier rewrites: dead code, a call with two results, a variadic call, a
/// method value and a `defer` with an operand.
const SHORTHAND: &str = "
type counter struct{ n int }
func (c *counter) add(steps ...int) { c.n += len(steps) }
func pair() (int, int) { return 1, 2 }
func main() {
    c := &counter{n: 1}
    if false { c.n = 0 }
    c.add(pair())
    defer println(c.n)
    add := c.add
    add()
}";

#[test]
fn check_keeps_the_source_as_it_is() {
    assert_snapshot!(after("check", "1.24", SHORTHAND));
}

#[test]
fn simplify_drops_dead_code_and_spells_out_shorthand() {
    assert_snapshot!(after("simplify", "1.24", SHORTHAND));
}

#[test]
fn simplify_turns_a_range_over_a_function_into_a_call() {
    let code = "func one(yield func(int) bool) { yield(1) }\nfor n := range one { println(n) }";
    assert_snapshot!(after("simplify", "1.24", code));
}

#[test]
fn inline_copies_cheap_callees_and_leaves_others() {
    let code = "func first(s []int) int { return s[0] }\nfunc guarded() { defer println() }\n\
        s := []int{7}\nprintln(first(s))\nguarded()";
    assert_snapshot!(after("inline", "1.24", code));
}

#[test]
fn loop_variables_are_copied_where_their_address_is_taken() {
    let code = "var last *int\nfor i := 0; i < 2; i++ { last = &i }\nfor j := 0; j < 2; j++ { *last += j }";
    assert_snapshot!(after("loop-variables", "1.24", code));
}

#[test]
fn dead_locals_finds_a_function_literal_whose_call_was_inlined() {
    assert_snapshot!(after("dead-locals", "1.24", "n := 1\ndouble := func() { n *= 2 }\ndouble()\nprintln(n)"));
}

#[test]
fn escape_marks_allocations_variables_and_parameters() {
    let code = "var kept *int\n//go:noinline\nfunc keep(p *int, s []int) []int { kept = p; return s }\n\
        func main() {\nn := 1\nlocal := keep(&n, make([]int, 2))\nkept = &make([]int, len(local))[0]\n}";
    assert_snapshot!(after("escape", "1.24", code));
}

#[test]
fn backings_depend_on_size_and_on_writes() {
    let code = "n, text := 3, \"abc\"\nn++\ntext += \"d\"\nsmall := make([]int, 4)\nsized := make([]int, n)\n\
        read, written := []byte(text), []byte(text)\nwritten[0] = read[1]\nprintln(len(small), len(sized))";
    assert_snapshot!(after("backings", "1.25", code));
}

#[test]
fn static_init_lays_out_a_composite_literal_and_no_make() {
    let code = "var primes = []int{2, 3}\nvar table = make([]int, 2)\nfunc main() { copy(table, primes) }";
    assert_snapshot!(after("static-init", "1.24", code));
}

#[test]
fn leaving_moves_a_slice_to_the_heap_where_it_is_returned() {
    let code = "//go:noinline\nfunc build() []int {\nvar s []int\nfor i := range 3 { s = append(s, i) }\nreturn s\n}\n\
        println(len(build()))";
    assert_snapshot!(after("leaving", "1.26", code));
}

#[test]
fn order_runs_calls_before_it_reads_variables() {
    let code = "var n int\n//go:noinline\nfunc next() int { n++; return n }\n\
        func main() { s := []int{0, 0}; s[n] = n + next() }";
    assert_snapshot!(after("order", "1.24", code));
}

#[test]
fn buffers_go_to_the_first_append_of_a_variable() {
    assert_snapshot!(after("buffers", "1.25", "var s []int\ns = append(s, 1)\ns = append(s, 2)\nprintln(cap(s))"));
}

#[test]
fn the_rest_of_the_language_is_printed_too() {
    let code = "var x any = map[string][2]int{\"a\": {1: 5}}\nswitch m := x.(type) {\ncase map[string][2]int:\n\
        for _, pair := range m { if !(pair[0] > 0 && -pair[1] < 0) { continue } else { println(pair[:1:2]) } }\ndefault:\n}\n\
        switch p := new(int); *p {\ncase 0, 1:\nfallthrough\ndefault:\n_ = x.(error).Error()\n}";
    assert_snapshot!(after("check", "1.24", code));
}
