//! Programs on which a view could easily say something false. Capacities and outputs are those that real Go prints.

use mdbook_slicegrow::Format;

use crate::support::{assert_says, go, markdown, page, refused, runs};

fn memory(code: &str) -> String {
    markdown(&go("show=memory", code))
}

fn last_frame(page: &str) -> &str {
    page.rsplit_once("```text").unwrap().1
}

#[test]
fn an_array_that_a_temporary_holds_is_no_garbage() {
    let push = "s := []int{1, 2}\npush := func() int { s = append(s, 3); return 0 }\n";
    assert_says(&memory(&format!("{push}fmt.Println(s[:2], push())")), &["array #1", "!garbage", "!still in use"]);
    assert_says(&memory(&format!("{push}fmt.Println(len(s), push())\nfmt.Println(s)")), &["now garbage"]);
    let in_header = "s := []int{1}\ngrow := func() bool { s = append(s, 2); return len(s) < 3 }\n\
        for old := s; grow(); { print(old[0]) }";
    assert_says(memory(in_header).split_once("array #2").unwrap().0, &["!no longer used", "!garbage"]);
}

#[test]
fn a_pointer_or_a_slice_without_capacity_keeps_its_array_in_the_picture() {
    let pointer = memory("s := []int{1}\np := &s[0]\ns = append(s, 2)\n*p = 55");
    assert_says(last_frame(&pointer), &["value 55* was 1 p ===== pointer"]);
    let empty = memory("s := []int{1}\nkept := s[:0:0]\ns = append(s, 2)\ns[0] = 3");
    assert_says(last_frame(&empty), &["array #1", "kept | len 0 cap 0"]);
    assert_says(&empty, &["!no longer used"]);
}

#[test]
fn what_an_append_writes_is_marked_in_a_new_array_too() {
    assert_says(
        &memory("s := []int{1, 2}\nt := append(s[:0:0], s...)"),
        &["2 elements copied from array #1", "value 1* 2*"],
    );
    assert_says(&memory("var s []int\ns = append(s, 7)\nfmt.Println(s)"), &["value 7* s"]);
}

#[test]
fn every_write_outside_a_loop_has_a_frame() {
    for code in [
        "sort.Slice(s, func(i, j int) bool { return s[i] < s[j] })",
        "defer sort.Ints(s)",
        "if copy(s, []int{1, 2, 3}) == 0 { print(1) }",
        "switch s[0], s[1], s[2] = 1, 2, 3; {}",
        "for i := range s { s[i] = i + 1; if i == 2 { return } }",
        "for i := range s { s[i] = i + 1; if i == 2 { os.Exit(0) } }",
    ] {
        assert_says(last_frame(&memory(&format!("s := []int{{3, 1, 2}}\n{code}"))), &["value 1* 2* 3* was 3 1 2"]);
    }
    let panics = go("should_panic show=memory", "s := []int{3, 1, 2}\nfor i := range 9 { s[i] = i + 1 }");
    assert_says(&markdown(&panics), &["up to the point where it panics", "value 1* 2* 3*", "index out of range"]);
}

#[test]
fn a_frame_in_a_loop_marks_only_its_own_statement() {
    let page = memory("s := make([]int, 0, 2)\nfor i := range 3 {\n\ts = append(s, i+1)\n}\nfmt.Println(s)");
    assert_says(last_frame(&page), &["value 1 2 array #2", "value 1 2 3* 0"]);
}

#[test]
fn a_write_through_an_element_does_not_mark_the_element() {
    let page = memory("type P struct{ x int }\nall := []*P{{1}}\nall[0].x = 2");
    assert_says(last_frame(&page), &["value &{2} was &{1}", "!&{2}*"]);
}

#[test]
fn a_call_that_has_returned_leaves_the_stack() {
    let sorted = "type H []int\nfunc (h H) Len() int { return len(h) }\nfunc (h H) Less(i, j int) bool { return h[i] < h[j] }\n\
        func (h H) Swap(i, j int) { h[i], h[j] = h[j], h[i] }\nsort.Sort(&H{2, 1})";
    assert_says(&memory(sorted), &["h (in Swap)", "!in Len", "!in Less"]);
}

#[test]
fn a_deferred_call_is_marked_under_the_closing_brace() {
    let code = "func main() {\n\tx := 1\n\tdefer func() {\n\t\tx++\n\t}()\n\tx = 5\n}";
    // Real Go's traceback in the deferred call has the lines 7 and 4.
    assert_says(&page(&go("show=steps", code), Format::Html), &["data-lines=\"7 4\"", "!data-lines=\"6 4\""]);
    assert_says(&markdown(&go("show=values", code)), &["x = 6"]);
}

#[test]
fn watching_refuses_nothing_that_the_view_would_not_show() {
    let fib = "func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }\ns := []int{fib(24)}";
    assert_says(&memory(fib), &["value 46368"]);
    let garbage = "s := []int{1}\nfor range 9000 { b := make([]byte, 1<<20); b[0] = 1 }\ns[0] = 2";
    assert_says(&memory(garbage), &["value 2*"]);
    let many: String = (0..100).map(|at| format!("v{at} := []int{{{at}}}\n")).collect();
    assert_says(&markdown(&go("show=memory vars=v99", &many)), &["value 99"]);
    let inside = "func f(n int, s []int) { if n > 0 { f(n-1, s) } else { s[0] = 2 } }\ns := []int{1}\nf(40, s)";
    assert_says(&markdown(&go("show=memory calls=over", inside)), &["value 2*"]);
}

#[test]
fn values_are_what_the_variables_hold() {
    let code = "push := func() {}\npush()\nvar p *int\nvar e any = p\ns := \"a\\\"\\xff\"";
    assert_says(
        &markdown(&go("go=1.23,1.27 show=values", code)),
        &["push = func", "e = (*int)(nil)", r#"s = "a\"\xff""#],
    );
    let set_up = go("show=none", "big := make([]int, 100)\nnested := [][]int{big}\nother := make([]int, 100)");
    let chain = markdown(&(set_up + &go("continue show=values", "big[50] = 7")));
    assert_says(&chain, &["big[50] = 7", "nested =", "!other"]);
}

#[test]
fn a_capacity_that_a_print_would_change_says_so() {
    let code = |claim: &str| format!("var s []int\ns = append(s, 1)\ns = append(s, 2) {claim}\n");
    let chain = |claim: &str| {
        go("show=values", &code(claim)) + "\nIt is {{#slicegrow cap(s)}}.\n" + &go("continue", "t := s\nprint(len(t))")
    };
    assert_says(&markdown(&chain("")), &["len 2, cap 4", "here would show 2", "It is 4 (a print here would show 2)"]);
    for claim in ["// cap=2", "// cap=4", "// cap(s) == 2"] {
        markdown(&chain(claim));
    }
    assert!(mdbook_slicegrow::render(&chain("// cap=3"), Format::Markdown).is_err());
}

#[test]
fn a_value_in_prose_changes_no_string_and_has_no_address() {
    let chain = go("show=none", "s := \"hello\"\nb := []byte(s)");
    assert_says(
        &markdown(&(chain + "\n{{#slicegrow string(append(b[:1], 'a')) + \" \" + s}} {{#slicegrow s}}")),
        &["ha hello hello"],
    );
    refused("{{#slicegrow &[]int{1}[0]}}", "undecidable", "has an address");
    let report = mdbook_slicegrow::render(&(go("", "s := []int{1}") + "\n{{#slicegrow &s[0]}}"), Format::Markdown);
    assert!(report.unwrap_err().to_string().contains("has an address"));
}

#[test]
fn a_block_that_is_never_reached_stops_the_build() {
    let returns = go("", "if n := 1; n > 0 {\n\treturn\n}");
    let report = mdbook_slicegrow::render(&(returns.clone() + &go("continue", "print(1)")), Format::Markdown);
    assert!(report.unwrap_err().to_string().contains("error[expectation]: this block never runs"));
    markdown(&(returns + &go("continue", "func unused() {}")));
}

#[test]
fn variables_beside_functions_belong_to_the_package() {
    let declarations = go("show=none", "var sink []int\nfunc fill() []int { return make([]int, 0, 1000) }");
    assert_says(
        &markdown(&(declarations + &go("continue show=escape", "sink = fill()"))),
        &["package variable `sink`"],
    );
    let later = go("show=none", "a := []int{1, 2}") + &go("continue show=none", "var b = a[1:]\nfunc unused() {}");
    assert_says(&markdown(&(later + &go("continue show=output", "fmt.Println(b)"))), &["[2]"]);
}

#[test]
fn a_library_function_s_own_arrays_are_not_the_result_s() {
    let code = "b, _ := io.ReadAll(strings.NewReader(strings.Repeat(\"x\", 3000)))";
    assert_says(&markdown(&go("show=table", code)), &["`[]byte`", "![][]byte"]);
}

#[test]
fn an_unknown_place_is_no_difference_between_releases() {
    let page = markdown(&go("go=all show=memory", "s := []int{1, 2}\ns = append(s, 3, 4, 5)\nfmt.Println(s)"));
    assert_says(&page, &["Go 1.8–1.27 · amd64", "!1.12", "!new, on the heap index 0 1 value 1 2 s"]);
}

#[test]
fn a_release_that_rejects_the_code_has_no_picture() {
    let page = markdown(&go("compile_fail go=1.20,1.21 show=memory,values", "s := []int{min(1, 2)}"));
    assert_says(&page, &["value 1", "Go 1.20: ```text does not compile: line 1", "!no picture", "!does not run"]);
}

#[test]
fn an_append_that_may_overwrite_what_another_iteration_reads_is_refused() {
    let code = |read: &str, key: u32| {
        format!(
            "m := map[int]bool{{}}\nfor i := range 50 {{ m[i] = true }}\nt := []int{{1}}\ns, n := t[:0], 0\n\
            for k := range m {{ n += {read}; if k == {key} {{ s = append(s, 7) }} }}\nfmt.Println(n, len(s))"
        )
    };
    for key in [0, 25, 49] {
        refused(&go("", &code("t[0]", key)), "undecidable", "order of this map");
        assert_eq!(runs(&go("", &code("1", key)))[0]["output"], "50 1\n");
    }
}

#[test]
fn an_array_is_garbage_as_soon_as_its_statement_is_over() {
    let code = "s := []int{1, 2}\ns = append(s[:1], append([]int{9}, s[1:]...)...)\ns = append(s[:1], s[2:]...)";
    let page = memory(code);
    assert_says(page.split("`s = append(s[:1], s[2:]").next().unwrap(), &["no longer used", "temporary"]);
}

#[test]
fn a_call_that_panics_is_not_said_to_return() {
    let boom = "func boom(s []int) {\n\tdefer print(1)\n\ts[0] = 2\n\ts[5] = 1\n}\n";
    for (tags, code) in [("should_panic", "boom([]int{1})"), ("", "defer func() { recover() }()\nboom([]int{1})")] {
        let html = page(&go(&format!("{tags} show=steps"), &format!("{boom}{code}")), Format::Html);
        assert_says(
            &html,
            &["s[5] = 1</code> up to the point where it panics", "!boom([]int{1})</code> after the call returns"],
        );
    }
}

#[test]
fn a_recovered_error_shows_its_text() {
    let code = "var r any\nfunc() {\n\tdefer func() { r = recover() }()\n\t_ = []int{}[len(fmt.Sprint(r))]\n}()";
    assert_says(
        &markdown(&go("show=values", code)),
        &["r = error(\"runtime error: index out of range [5] with length 0\")"],
    );
}

#[test]
fn the_array_that_is_copied_to_the_heap_is_the_one_said_to_be() {
    let page = markdown(&go(
        "show=escape,cost",
        "s := []int{1, 2, 3}\nfor i := range s {\n\tif i == 0 { s = append(s, 4) }\n}",
    ));
    assert_says(
        &page,
        &["on line 1: stack, then copied to the heap", "on line 3: stack**", "**Total** | **1** | **24** | **48** |"],
    );
}

#[test]
fn an_append_in_a_deferred_literal_is_not_said_to_be_returned() {
    let code =
        "func f() []int {\n\ts := []int{1}\n\tdefer func() { s = append(s, 3) }()\n\treturn s\n}\nprint(len(f()))";
    assert_says(
        markdown(&go("show=escape", code)).split_once("append(s, 3)").unwrap().1,
        &["function literal", "!returned from"],
    );
}

#[test]
fn a_slice_of_an_inner_array_is_drawn_on_that_element() {
    let page = memory("var grid [2][3]int\nrow := grid[1][:]\nrow[0] = 7");
    assert_says(&page, &["`grid[1][0]` and `row[0]` are the same cell", "!array #1"]);
}

#[test]
fn a_far_cell_has_its_old_value_too() {
    assert_says(last_frame(&memory("s := make([]int, 100)\ns[50] = 7")), &["7*", "was 0"]);
}

#[test]
fn garbage_is_drawn_once() {
    let code = "func f(s []int) []int {\n\ts = append(s, 1)\n\treturn s\n}\n\
        a := []int{0}\nb := make([]int, 1, 4)\nfmt.Println(len(f(a)), len(f(b)))";
    assert_says(&memory(code), &["array #3", "!array #4"]);
}

#[test]
fn a_change_of_a_nested_slice_s_capacity_is_a_change() {
    let chain = go("show=none", "var stack struct{ items []int }")
        + &go("continue show=values", "stack.items = make([]int, 0, 9)");
    assert_says(&markdown(&chain), &["stack =", "!changes no variable"]);
}

#[test]
fn a_side_branch_tells_of_another_capacity_from_any_earlier_block() {
    let chain = go("", "var s []int\ns = append(s, 1)") + &go("continue name=second", "s = append(s, 2)");
    let branch = go("from=second", "fmt.Println(s, cap(s))");
    assert_says(&markdown(&(chain + &branch)), &["give `s` cap 2, and not the 4"]);
}

#[test]
fn the_closing_step_has_no_calls_that_have_returned() {
    let code = "func cleanup() { print(1) }\ndefer cleanup()\ns := []int{1}\ns[5] = 1";
    let html = page(&go("should_panic show=steps", code), Format::Html);
    assert_says(html.rsplit_once("<dl").unwrap().1, &["!<dt>"]);
}

#[test]
fn a_copy_of_a_pointer_leads_to_what_that_points_to() {
    let code = "type Stack struct{ items []int }\nfunc (s *Stack) Push() { s.items = append(s.items, 1) }\nst := &Stack{}\nst.Push()";
    assert_says(&memory(code), &["the variable *st itself", "!the variable st itself"]);
}

#[test]
fn a_part_of_an_array_is_not_drawn_as_another_array() {
    let left = memory("var grid [2][3]int\nrow := grid[0][:]\nrow = append(row, 7)\ngrid[0][0] = 9");
    assert_says(&left, &["array #1 [6]int", "!array #2"]);
    assert_says(
        &memory("items := make([]struct{ id int; last [2]int }, 2)\nh := items[1].last[:]"),
        &["items[1].last [2]int", "!array #2"],
    );
    assert_says(&memory("s := []int{1, 2, 3}\np := (*[2]int)(s[1:])"), &["p === pointer", "!*p [2]int"]);
}

#[test]
fn bytes_that_go_does_not_clear_are_not_drawn_as_zeros() {
    assert_says(last_frame(&memory("var b strings.Builder\nb.Grow(8)\nb.WriteByte('x')")), &["'x'* ? ?", "!was"]);
}

#[test]
fn a_deferred_append_is_in_the_table_of_the_block_that_draws_it() {
    let first = go("show=none", "s := []int{1}\ndefer func() { s = append(s, 2) }()");
    assert_says(
        &markdown(&(first + &go("continue show=values,table", "s[0] = 7"))),
        &["s = [7 2]", "old cap", "!No append"],
    );
}

#[test]
fn a_map_s_order_is_refused_only_where_a_picture_would_show_it() {
    for len in [3, 9] {
        let filled = format!("m := map[int]int{{}}\n# for i := range {len} {{ m[i] = i }}\n");
        for view in ["memory", "steps"] {
            let sorted =
                markdown(&go(&format!("show={view}"), &format!("{filled}keys := slices.Sorted(maps.Keys(m))")));
            assert_says(&sorted, &["value 0", &format!("len {len} cap")]);
        }
        let collected =
            format!("{filled}var keys []int\nfor k := range m {{\n\tkeys = append(keys, k)\n}}\nsort.Ints(keys)");
        refused(&go("show=memory", &collected), "undecidable", "order of this map");
        let summed = format!("{filled}s, sum := []int{{1}}, 0\nfor k := range m {{\n\tsum += k\n}}");
        assert_says(&memory(&summed), &["value 1"]);
        refused(&go("show=steps", &summed), "undecidable", "order of this map");
    }
}

#[test]
fn a_variable_that_only_points_elsewhere_has_changed() {
    for (first, second, line) in [
        ("s := []int{1, 2, 3}", "s = slices.Clone(s)", "s = [1 2 3]"),
        ("f := func() int { return 1 }", "f = func() int { return 2 }", "f = "),
    ] {
        let page = markdown(&(go("show=none", first) + &go("continue show=values", second)));
        assert_says(page.rsplit_once("```text").unwrap().1, &[line]);
    }
}

#[test]
fn a_side_branch_shows_what_earlier_deferred_calls_print_after_it() {
    let first = go("", "s := []int{1, 2, 3}\ndefer fmt.Println(s)");
    let page = markdown(&(first + &go("continue should_panic", "s[0] = 9\ns[5] = 1")));
    assert_says(&page, &["[1 2 3]", "[9 2 3] panic: runtime error"]);
}

#[test]
fn the_marks_of_sorted_keys_do_not_depend_on_the_map_s_order() {
    for entries in ["1: 0, 2: 0, 3: 0", "3: 0, 2: 0, 1: 0"] {
        let code = format!("m := map[int]int{{{entries}}}\nkeys := slices.Sorted(maps.Keys(m))");
        assert_says(&memory(&code), &["value 1* 2* 3*"]);
    }
}

#[test]
fn each_instance_of_a_generic_function_is_explained_by_its_own_reasons() {
    let code = "func twice[T any](v T) int {\n\tvar out []T\n\tout = append(out, v, v)\n\treturn cap(out)\n}\n\
        print(twice(\"a\"), twice(byte(1)))";
    let page = markdown(&go("show=explain", code));
    let (strings, bytes) = page.split_once("`[]string`").unwrap();
    assert_says(strings, &["holds 2 elements", "!holds 32 elements"]);
    assert_says(bytes, &["holds 32 elements", "!holds 2 elements"]);
}

#[test]
fn a_place_on_the_stack_that_is_used_again_is_not_drawn_with_its_old_contents() {
    let page = memory("for _, w := range []string{\"ab\", \"c\"} {\n\tk := []byte(w)\n\tk[0] -= 32 // snapshot\n}");
    assert_says(last_frame(&page), &["'C'*", "!'A'"]);
}

#[test]
fn a_slice_in_a_linked_list_has_a_reason_to_escape() {
    let code = "type L struct { vals []int; next *L }\nvar head *L\nfor i := range 2 { head = &L{[]int{i}, head} }\n\
        head.next.vals = append(head.next.vals, 5)\nhead = head.next\nfmt.Println(head.vals)";
    assert_says(&markdown(&go("show=escape", code)), &["on line 3: heap** 1. "]);
}

#[test]
fn watching_a_program_takes_none_of_its_steps() {
    let fib = "func fib(n int) int {\n\tif n < 2 {\n\t\treturn n\n\t}\n\treturn fib(n-1) + fib(n-2)\n}\n";
    assert_says(&memory(&format!("{fib}s := []int{{0}}\ns[0] = fib(30)")), &["832040*"]);
    refused(&go("show=memory", "s := []int{0}\nfor {\n\ts[0]++\n}"), "limit", "leave memory and steps out of show");
}

#[test]
fn what_an_init_function_writes_has_a_frame() {
    let code = "var s = []int{1, 2}\nfunc init() { s[0] = 7 }\nfunc main() { s[1] = 8 }";
    assert_says(&memory(code), &["`s[0] = 7` inside init", "7* 2 was 1", "7 8* was 2"]);
}

#[test]
fn the_stepper_says_when_it_leaves_out_the_start_of_a_loop_body() {
    let code =
        "rows := [][]int{{1}, {2, 3}}\nfor range 7 {\n\tfor _, row := range slices.All(rows) {\n\t\trow = row\n\t}\n}";
    let page = page(&go("show=steps", code), Format::Html);
    let count = |news: &str| page.matches(news).count();
    // Each step of the body follows either the step that sets `row`, or a note that steps are left out.
    assert_eq!(
        count("After row = row"),
        count("s body;") + count("After row = row (some steps before it are left out)")
    );
}
