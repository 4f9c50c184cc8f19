//! Tests of a Go block's errors, refusals and JSON. The numbers themselves are checked in `real_go.rs` and
//! `recorded.rs`.

use crate::support::{capacities, go, markdown, refused, runs};

#[test]
fn an_output_comment_must_hold_on_every_release() {
    let code = "s := append([]int{}, 1)\nfmt.Println(cap(s))\nfmt.Println(\"\\n b \")\n// Output:\n// 1\n//\n//  b";
    assert!(!markdown(&go("go=1.24", code)).contains("Output:"));
    assert!(markdown(&go("go=1.24 show=code", code)).contains("// Output:"));
    assert_eq!(
        refused(&go("go=1.24,1.25", code), "expectation", "is `4`, but the comment says `1` (Go 1.25 on amd64)").0,
        5
    );
    refused(&go("", "func main() {\n\tprintln(1)\n\t// output：2\n}"), "expectation", "write: // output：1");
}

#[test]
fn output_comments_along_the_way_must_hold_in_order() {
    let code = "println(1)\nprintln(2)\n// Output: 2\nprintln(3)\n// Output: 3\nprintln(4)";
    assert!(markdown(&go("", code)).contains("// Output: 2"));
    assert_eq!(refused(&go("", &code.replace("Output: 3", "Output: 1")), "expectation", "not in the output").0, 6);
}

#[test]
fn a_panic_needs_its_tag_and_the_tag_needs_a_panic() {
    assert_eq!(refused(&go("", "s := []int{}\n_ = s[1]"), "expectation", "add the tag should_panic"), (3, 5));
    refused(&go("should_panic", "println()"), "expectation", "does not panic");
    assert!(markdown(&go("should_panic", "print(\"a\\n\")\npanic(\"b\")")).contains("a\npanic: b\n"));
}

#[test]
fn what_is_outside_the_subset_is_refused_by_name() {
    for (code, name) in [
        ("go func() {}()", "goroutines"),
        ("c := make(chan int)\nc <- 1", "deadlock"),
        ("var stats runtime.MemStats\nprint(stats.HeapAlloc)", "MemStats.HeapAlloc"),
        ("rand.NormFloat64()", "fixed numbers"),
        ("os.Open(\"a\")", "os.Open"),
        ("time.Sleep(1)", "`time.Sleep`"),
        ("strings.Title(\"a\")", "strings.Title"),
        ("x := 2i", "complex numbers"),
        ("bufio.NewScanner(os.Stdin)", "no input"),
        ("type T int\nfunc (T) M[U any]() {}\n_ = T(1).M[int]", "a method with type parameters"),
        (
            "type A struct{ x, y int }\ntype B struct{ A; n int }\nfunc f() int { return 1 }\n_ = B{x: 1, n: f(), y: f()}",
            "next to each other",
        ),
        ("_ = *(*float32)(unsafe.Pointer(new(int32)))", "reinterpretation"),
        ("b := []byte{1, 2}\n_ = *(*[]int16)(unsafe.Pointer(&b))", "reinterpretation"),
    ] {
        refused(&go("", code), "unsupported", name);
    }
}

#[test]
fn goto_needs_a_recent_compiler_and_meets_the_step_limit() {
    refused(&go("go=1.20", "goto end\nend:"), "unsupported", "before Go 1.21");
    refused(&go("", "again:\ngoto again"), "limit", "steps");
}

#[test]
fn common_mistakes_get_their_fix() {
    refused(&go("", "s := []int{}\nappend(s, 1)"), "invalid", "s = append(s, 1)");
    refused(&go("", "a, b := []int{}, []int{}\na = append(a, b)"), "invalid", "b...");
    refused(&go("", "a := []int{}\n_ = a == a"), "invalid", "slices.Equal");
    refused(&go("go=1.20", "_ = slices.Clone([]int{})"), "invalid", "requires Go 1.21");
    refused(&go("", "var s []int\nfunc f() { s = nil }\nf()"), "invalid", "belong to main");
}

#[test]
fn a_result_that_is_left_to_chance_is_refused() {
    refused(&go("", "for k := range map[int]int{1: 1, 2: 2} {\n\tprint(k)\n}"), "undecidable", "sort");
    let half_collected = "old := make([]int, 1)\nkeys := old[:0]\nfor k := range map[int]int{1: 1, 2: 2} {\n\tkeys = append(keys, k)\n}\nsort.Ints(keys)\nprint(old[0])";
    refused(&go("", half_collected), "undecidable", "order of this map");
    refused(&go("go=1.11", "fmt.Println(map[int]int{1: 1, 2: 2})"), "undecidable", "random order");
    refused(&go("", "f := 1e30\nprint(int(f))"), "undecidable", "does not fit");
    refused(
        &go("", "s := make([]int, 20)\ns[3] = 1\nsort.Slice(s, func(i, j int) bool { return false })"),
        "undecidable",
        "stable",
    );
}

/// Real Go 1.10 reads the receiver before the call and the map's value after it. Go 1.20 does the opposite.
#[test]
fn an_order_that_older_compilers_disagree_on_is_refused_there() {
    let start = "type list []int\nfunc (l list) with(int) int { return len(l) }\ns := list{1, 2}\npop := func() int { s = s[:1]; return 1 }\n";
    for (statement, output) in [("print(s.with(pop()))", "1"), ("print(len(map[int]list{0: s, pop(): nil}[0]))", "2")] {
        refused(&go("go=1.10", &format!("{start}{statement}")), "undecidable", "a statement of its own");
        assert_eq!(runs(&go("go=1.20", &format!("{start}{statement}")))[0]["output"], output);
    }
}

#[test]
fn showing_a_slice_does_not_make_it_escape() {
    for show in ["output", "memory,table,explain,cost,chart"] {
        assert_eq!(capacities(&runs(&go(&format!("show={show}"), "var s []int\ns = append(s, 1)"))[0]), [4]);
    }
}

#[test]
fn growths_are_listed_by_variable_in_the_order_they_happen() {
    let run =
        &runs(&go("go=1.24", "var a []int\nvar b []byte\na = append(a, 1)\nb = append(b, 1)\na = append(a, 2)"))[0];
    let names: Vec<_> =
        run["growths"].as_array().unwrap().iter().map(|growth| growth["variable"].as_str().unwrap()).collect();
    assert_eq!((names, capacities(run)), (vec!["a", "b", "a"], vec![1, 8, 2]));
}

#[test]
fn garbage_is_collected_and_live_data_is_not() {
    let code = "type node struct {\n\tnext *node\n\tdata []byte\n}\nvar list *node\nm := map[int][]int{}\n\
                for i := 0; i < 2000; i++ {\n\t_ = make([]byte, 1<<20)\n\tlist = &node{list, []byte{1}}\n\tm[i] = []int{2}\n}\n\
                sum := 0\nfor i := 0; list != nil; list, i = list.next, i+1 {\n\tsum += int(list.data[0]) + m[i][0]\n}\nprint(sum)";
    assert_eq!(runs(&go("", code))[0]["output"], "6000");
}

#[test]
fn a_range_over_a_nil_pointer_to_an_empty_array_is_refused_where_go_panics() {
    let code = "var p *[0]int\nfor i, v := range p { println(i, v) }\nprintln(\"done\")";
    refused(&go("go=1.9", code), "unsupported", "pointer to an empty array");
    assert_eq!(runs(&go("go=1.10", code))[0]["output"], "done\n");
}

#[test]
fn a_result_that_a_panic_leaves_half_written_is_refused() {
    let program = |results: &str, body: &str| {
        let function = format!("func f(s []int) {results} {{\n\tdefer func() {{ recover() }}()\n\t{body}\n}}");
        go(
            "",
            &format!("type point struct{{ x, y int }}\n{function}\nfmt.Println(f([]int{{3: 5}}))\nfmt.Println(f(nil))"),
        )
    };
    // For the nil slice, real Go returns 7 and 0 from each of these.
    for (results, body) in [
        ("point", "return point{7, s[3]}"),
        ("(point, error)", "return point{7, s[3]}, nil"),
        ("(p [2]int)", "p = [2]int{7, s[3]}; return"),
    ] {
        refused(&program(results, body), "unsupported", "in the middle of a literal");
    }
    assert_eq!(runs(&program("point", "p := point{7, s[3]}; return p"))[0]["output"], "{7 5}\n{0 0}\n");
    assert_eq!(runs(&program("point", "n := s[3]; return point{7, n}"))[0]["output"], "{7 5}\n{0 0}\n");
}
