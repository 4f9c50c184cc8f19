//! Tests of what the model says about the compiler's decisions, and of where it refuses to say. Real Go's answers for
//! the same programs are in `tests/recorded`.

use serde_json::json;

use crate::support::{entry, folder, go, markdown, refused, run_in, runs};

const EXTRACT: &str = "//go:noinline
func extract(n int) []int { var s []int; for i := range n { s = append(s, i) }; return s }
fmt.Println(cap(extract(3)))";

/// A program that writes to a slice's element through the pointer `p`. A compiler that overlooks that pointer moves the
/// slice, and the write is lost.
const FIELD_ADDRESS: &str = "type point struct{ x int }
//go:noinline
func build() []point {
	var s []point
	s = append(s, point{1})
	s = append(s, point{2})
	p := &s[0].x
	t := s
	*p = 9
	return t
}
fmt.Println(build())";

#[test]
fn a_returned_slice_costs_the_allocation_that_moves_it() {
    let run = &runs(&go("go=1.26", EXTRACT))[0];
    assert_eq!(run["output"], "3\n");
    let arrays = json!([
        { "variable": "extract: s", "by": "append", "place": "stack", "bytes": 0, "count": 1 },
        { "variable": "extract: s", "by": "move", "place": "heap", "bytes": 24, "count": 1 },
    ]);
    assert_eq!(run["arrays"], arrays);
    insta::assert_snapshot!(markdown(&go("go=1.26 show=table,cost,explain", EXTRACT)));
}

#[test]
fn a_fault_of_go_that_shows_is_named() {
    for release in ["1.26", "1.27.0", "1.27.1"] {
        let page = markdown(&go(&format!("go={release}"), FIELD_ADDRESS));
        assert!(page.contains("[{1} {2}]") && page.contains("81612"), "{page}");
    }
    for release in ["1.25", "1.27", "1.27.2"] {
        let page = markdown(&go(&format!("go={release}"), FIELD_ADDRESS));
        assert!(page.contains("[{9} {2}]") && !page.contains("81612"), "{page}");
    }
    let ranged = "//go:noinline
func build() []int {
	var s []int
	s = append(s, 1)
	s = append(s, 2)
	for _, v := range s {
		s = nil
		s = append(s, 7, 8)
		fmt.Print(v, cap(s), \" \")
	}
	return s
}
build()";
    assert!(markdown(&go("go=1.26", ranged)).contains("79909"));
    assert!(!markdown(&go("go=1.27", ranged)).contains("79909"));
}

#[test]
fn a_read_of_a_dead_stack_has_no_answer() {
    let code = "type point struct{ x int }
//go:noinline
func build() ([]point, *int) {
	var s []point
	s = append(s, point{1})
	s = append(s, point{2})
	p := &s[0].x
	return s, p
}
_, p := build()
fmt.Println(*p)";
    assert_eq!(refused(&go("go=1.26", code), "undecidable", "81612").0, 8);
    let whole_element = code.replace("p := &s[0].x", "e := &s[0]\np := &e.x");
    for settled in [go("go=1.27", code), go("go=1.26", &whole_element)] {
        assert_eq!(runs(&settled)[0]["output"], "1\n");
    }
}

/// Real Go 1.16 prints 8 if `bytesOf` has `//go:noinline`, and 1.21 prints 32 if it does not.
#[test]
fn each_fix_in_the_hint_settles_an_old_compilers_inlining() {
    let code = "func bytesOf(s string) []byte {
	n := len(s)
	n = n + 1 ^ 2 + 3 ^ 4 + 5 ^ 6 + 7 ^ 8 + 9 ^ 1 + 2 ^ 3 + 4 ^ 5 + 6 ^ 7 + 8 ^ 9 + 1 ^ 2 + 3 ^ 4 + 5 ^ 6 + 7 ^ 8
	return []byte(s)
}
b := bytesOf(strings.Repeat(\"a\", 3))
b[0] = 1";
    let capacity = format!("{code}\nprint(cap(b))");
    refused(&go("go=1.16", &capacity), "undecidable", "//go:noinline");
    assert_eq!(runs(&go("go=1.16", &format!("//go:noinline\n{capacity}")))[0]["output"], "8");
    assert_eq!(runs(&go("go=1.21", &capacity))[0]["output"], "32");
    assert!(entry(&go("go=1.16", &format!("{code}\nprint(len(b))"))).get("error").is_none());
}

#[test]
fn export_shows_what_the_compiler_makes_of_each_line() {
    let code = "func add(s []int) []int { return append(s, 1) }\nfmt.Println(add(nil))";
    let book = folder(&[("a.md", &go("go=1.27", code))]);
    insta::assert_snapshot!(run_in(book.path(), &["export", "--compiler", "a.md:1"], "").out);
}

#[test]
fn a_package_that_is_not_modelled_is_unsupported_in_a_fragment() {
    refused(&go("", "data, _ := ioutil.ReadFile(\"a\")"), "unsupported", "ioutil.ReadFile");
    refused(&go("", "_ = filepath.Base(\"a\")"), "unsupported", "package filepath");
}

#[test]
fn a_slice_that_grows_in_the_statement_that_returns_it_is_refused() {
    let code = "//go:noinline\nfunc g() ([]int, int) {\n\tvar s []int\n\tadd := func() int { s = append(s, 7); return 1 }\n\treturn s, add() + add()\n}\nfmt.Println(g())";
    refused(&go("go=1.26", code), "undecidable", "dead stack");
}

/// Real Go 1.22 to 1.24 turn `open().items()` into a direct call and inline it, which keeps the array on the stack. Go
/// 1.21 does not inline it.
#[test]
fn an_interface_call_on_the_result_of_an_inlined_call_becomes_direct() {
    let code = "type row struct{ a, b int }
type source interface{ items() []int }
func (r row) items() []int { return make([]int, 3, 4) }
func open() source { return row{} }
fmt.Println(len(open().items()))";
    for (release, place) in [("1.21", "heap"), ("1.22", "stack"), ("1.24", "stack")] {
        let run = &runs(&go(&format!("go={release}"), code))[0];
        assert_eq!(run["arrays"][0]["place"], place, "{release}");
    }
}

/// The expected counts are those that `testing.AllocsPerRun` gives on real Go 1.24.
#[test]
fn the_cost_has_the_arrays_that_an_append_starts_from() {
    let cases = [
        ("s := append(make([]int, 0, 4), 1, 2)\nkept = s", 1),
        ("s := append([]int{1, 2}, 3)\nkept = s", 2),
        ("s := append(append([]int{1}, 2), 3)\nkept = s", 3),
        ("s := append(make([]int, 2)[:1], 2, 3)\nkept = s", 2),
        ("s := append(slices.Clone([]int{1, 2}), 3)\nkept = s", 2),
        ("c := &struct{ items []int }{make([]int, 1)}\nc.items = append(c.items, 2)\nkept = c.items", 2),
    ];
    for (code, count) in cases {
        let program =
            format!("package main\nimport \"slices\"\nvar kept = slices.Clip([]int(nil))\nfunc main() {{\n{code}\n}}");
        assert_eq!(runs(&go("go=1.24 show=cost", &program))[0]["cost"]["allocs"], count, "{code}");
    }
}

/// Real Go 1.19 prints 1, because it copies the receiver before it makes the call in the argument. Go 1.18 and 1.20
/// print 2.
#[test]
fn a_receiver_that_may_be_saved_is_refused_where_an_argument_changes_it() {
    let code = "type cell struct{ n int }
//go:noinline
func (c cell) show(int) { fmt.Print(c.n) }
s := []cell{{1}}
s[len(s)-1].show(func() int { s[0].n = 2; return 0 }())";
    refused(&go("go=1.19", code), "undecidable", "which comes first");
    for release in ["go=1.18", "go=1.20"] {
        assert_eq!(runs(&go(release, code))[0]["output"], "2", "{release}");
    }
}

/// Real Go 1.8 writes to the old map, and 1.9 to the new one.
#[test]
fn an_entry_that_may_be_picked_before_the_call_is_refused_where_the_call_changes_the_map() {
    let code = "m, n := map[int]int{}, 0
pair := func() (int, int) { m = map[int]int{}; return 1, 7 }
n, m[0] = pair()
fmt.Print(n, m[0])";
    for code in [code, &code.replace("{}, 0", "{}, interface{}(0)")] {
        refused(&go("go=1.8", code), "undecidable", "which comes first");
        assert_eq!(runs(&go("go=1.9", code))[0]["output"], "1 7");
    }
}

/// Real Go 1.16 inlines the function literal and prints `{2 2 2}`. Go 1.17 prints `{1 1 1}`.
#[test]
fn a_captured_variable_that_may_be_boxed_late_is_refused_where_a_call_changes_it() {
    let code = "type triple struct{ a, b, c int }
t := triple{1, 1, 1}
change := func() int { t = triple{2, 2, 2}; return 0 }
boxed, _ := func() (interface{}, int) { return t, change() }()
fmt.Print(boxed)";
    refused(&go("go=1.16", code), "undecidable", "which comes first");
    assert_eq!(runs(&go("go=1.17", code))[0]["output"], "{1 1 1}");
}

/// Real Go 1.16 to 1.18 print 1, while 1.15 and 1.19 print 2. If the parameter is assigned through a pointer, only 1.17
/// and 1.18 print 1.
#[test]
fn a_call_of_a_reassigned_parameter_is_refused_where_inlining_may_miss_the_assignment() {
    let code = "func call(get func() int) int { get = two; return get() }
func two() int { return 2 }
fmt.Print(call(func() int { return 1 }))";
    for release in ["go=1.16", "go=1.18"] {
        refused(&go(release, code), "undecidable", "first value");
        refused(&go(release, &code.replace("get = two", "p := &get; *p = two")), "undecidable", "first value");
        assert_eq!(runs(&go(release, &format!("//go:noinline\n{code}")))[0]["output"], "2", "{release}");
    }
    for release in ["go=1.15", "go=1.19"] {
        assert_eq!(runs(&go(release, code))[0]["output"], "2", "{release}");
    }
}

/// Real Go 1.12 keeps the array on the stack, and 1.13 does not.
#[test]
fn what_a_literal_returns_has_no_certain_place_under_the_old_escape_analysis() {
    let code = "type holder struct{ items []int }
//go:noinline
func size(h *holder) int {
	get := func() []int { return h.items }
	return len(get())
}
println(size(&holder{make([]int, 3, 36)}))";
    for (release, place) in [("go=1.12", "unknown"), ("go=1.13", "heap")] {
        assert_eq!(runs(&go(release, code))[0]["arrays"][0]["place"], place, "{release}");
    }
}

/// Real Go 1.25 prints 4 for the short line. For the long line it prints 1, because it does not inline the inner
/// function literal.
#[test]
fn nested_inlining_past_the_last_column_is_refused() {
    let code = |comment: &str| {
        format!(
            "size := 0\n/* {comment} */ func() {{ size = cap(func() []int {{ return append([]int(nil), 1) }}()) }}()\nprintln(size)"
        )
    };
    let long = "很长".repeat(45);
    assert_eq!(runs(&go("go=1.25", &code("short")))[0]["output"], "4\n");
    refused(&go("go=1.25", &code(&long)), "undecidable", "break the line");
    assert_eq!(runs(&go("go=1.25", &code(&long).replace("*/ ", "*/\n")))[0]["output"], "4\n");
    assert_eq!(runs(&go("go=1.23", &code(&long)))[0]["output"], "1\n");
}

/// Real Go prints 1 up to 1.22, and 2 from 1.23.
#[test]
fn a_copy_of_a_changed_package_variable_is_refused_where_it_may_be_of_the_first_value() {
    let code = |copy: &str| {
        format!(
            "package main\nvar x = 1\nvar _ = bump()\n{copy}\nfunc bump() int {{ x++; return 0 }}\nfunc main() {{ println(y) }}"
        )
    };
    for release in ["go=1.8", "go=1.22"] {
        refused(&go(release, &code("var y = x")), "undecidable", "func init");
        assert_eq!(runs(&go(release, &code("var y int\nfunc init() { y = x }")))[0]["output"], "2\n");
    }
    assert_eq!(runs(&go("go=1.23", &code("var y = x")))[0]["output"], "2\n");
}

/// Real Go 1.19 initializes `y` by reading `z` again, and so prints 1.
#[test]
fn a_copy_of_a_copy_is_refused_where_its_source_has_changed() {
    let code = "package main
var z int
var x = z
var _ = bump()
var y = x
func bump() int { z++; return 0 }
func main() { println(y) }";
    refused(&go("go=1.19", code), "undecidable", "first value");
    assert_eq!(runs(&go("go=1.27", code))[0]["output"], "0\n");
}

/// Real Go 1.16 prints `[false true]`.
#[test]
fn a_place_that_hangs_on_another_target_is_refused_where_it_may_be_picked_late() {
    let code = "seen, at := []bool{false, false}, 0\nat, seen[at] = map[int]int{0: 1}[0]\nfmt.Print(seen)";
    refused(&go("go=1.16", code), "undecidable", "picks this place");
    assert_eq!(runs(&go("go=1.22", code))[0]["output"], "[true false]");
    let pair =
        "//go:noinline\nfunc pair() (int, *int) { return 1, new(int) }\np := new(int)\n*p, p = pair()\nfmt.Print(*p)";
    refused(&go("go=1.8", pair), "undecidable", "picks this place");
    assert_eq!(runs(&go("go=1.9", pair))[0]["output"], "0");
}

/// Real Go 1.17 calls `loud` before it dereferences the nil pointer. Go 1.15 dereferences it first.
#[test]
fn a_panic_in_an_operand_that_may_be_read_before_a_call_is_refused() {
    let code = r#"type point struct{ x int }
func (point) move(int) {}
func loud() int { fmt.Print("call "); return 1 }
defer func() { fmt.Print(recover() != nil) }()
var p *point
p.move(loud())"#;
    refused(&go("go=1.17", code), "undecidable", "which comes first");
    assert_eq!(runs(&go("go=1.27", code))[0]["output"], "call true");
}

/// Real Go gives a capacity of 8 for each of these cases, on the release that the case names.
#[test]
fn a_conversion_that_an_older_compiler_may_let_escape_is_refused() {
    for (release, code) in [
        ("go=1.13", "b := []byte(s)\nadd := func(c byte) { b = append(b, c) }\nadd('d')\nfmt.Print(cap(b))"),
        ("go=1.11", "func first(v ...[]byte) int { return cap(v[0]) }\nfmt.Print(first([]byte(s)))"),
        ("go=1.9", "for _, b := range [][]byte{[]byte(s)} { fmt.Print(cap(b)) }"),
    ] {
        let code = format!("s := \"abc\"\n{code}");
        refused(&go(release, &code), "undecidable", "what it inlines");
        assert_eq!(runs(&go("go=1.21", &code))[0]["output"], "32", "{code}");
    }
}

#[test]
fn many_copies_of_a_value_with_many_variables_in_it_meet_a_limit() {
    let parts: Vec<_> = (0..300).map(|n| format!("part{n}")).collect();
    let (parts, copies) = (parts.join(", "), (0..300).map(|n| format!("var copy{} = copy{n}\n", n + 1)));
    let code = format!(
        "package main\nvar {parts} int\nvar copy0 = []int{{{parts}}}\n{}func main() {{}}",
        String::from_iter(copies)
    );
    refused(&go("go=1.19", &code), "limit", "copied too often");
}

/// A `//line` directive can change the language version, so it is refused. Real Go treats the other comments here as
/// ordinary ones.
#[test]
fn a_line_directive_is_refused() {
    let program = |comment: &str| go("", &format!("package main\n{comment}\nfunc main() {{ print(1) }}"));
    for directive in ["//line x.go:1", "//line 3: prints", "  /*line x.go:1:2*/"] {
        assert_eq!(refused(&program(directive), "unsupported", "line directives").0, 3);
    }
    for comment in ["// line x.go:1", " //line 3: prints", "//line 3 prints", "/* line x.go:0 */"] {
        assert_eq!(runs(&program(comment))[0]["output"], "1", "{comment}");
    }
}

/// Real Go prints the type's name as `main.Box[main.Local·1]`. It quotes U+007F as `\u007f` or as `\x7f`, depending on
/// the release.
#[test]
fn a_type_name_that_the_model_cannot_spell_is_refused() {
    for code in [
        "type Box[T any] struct{}\nfunc main() {\ntype Local int\nfmt.Printf(\"%T\", Box[Local]{})\n}",
        "fmt.Printf(\"%T\", struct{ N int \"\\x7f\" }{})",
    ] {
        refused(&go("", code), "unsupported", "printing the name");
    }
}

/// Real Go 1.18 prints `[]int`, and later releases `main.Ints`.
#[test]
fn a_second_argument_with_a_declared_type_is_refused_on_the_first_release_with_generics() {
    let code = "type Ints []int\nfunc last[T any](a, b T) T { return b }\nfmt.Printf(\"%T\", last([]int{}, Ints{}))";
    refused(&go("go=1.18", code), "unsupported", "different types");
    assert_eq!(runs(&go("go=1.19", code))[0]["output"], "main.Ints");
}

/// Real Go 1.23 does not take this `case`, although the interface holds the same channel.
#[test]
fn a_switch_that_compares_a_generic_channel_with_an_interface_is_refused() {
    let code = "func holds[T any](c chan T, x any) { switch c { case x: print(1) } }\nc := make(chan int)\nholds(c, c)";
    refused(&go("go=1.23", code), "unsupported", "channel of a generic type");
}
