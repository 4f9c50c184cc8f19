//! Tests of what the memory view and the stepper draw. They read the pictures' text, not their pixels.

use std::collections::BTreeSet;

use mdbook_slicegrow::Format;
use regex::{Captures, Regex};

use crate::support::{assert_says, go, markdown, page, refused};

fn memory(code: &str) -> String {
    markdown(&go("go=1.24 show=memory", code))
}

fn frames(page: &str) -> usize {
    page.matches("```text").count()
}

#[test]
fn a_snapshot_marks_only_what_its_statement_did() {
    let page = memory("s := make([]int, 3, 6); s[1] = 1; s = append(s, 2) // snapshot");
    assert_says(&page, &["value 0 1 0 2* 0 0", "!new", "!since"]);
}

#[test]
fn variables_of_one_name_have_their_scopes() {
    let page = memory("func f(s []int) { s[0] = 5 }\ns := []int{1, 2, 3}\nf(s[2:])");
    assert_says(&page, &["`s[2]` (in main) and `s[0]` (in f) are the same cell"]);
    assert_says(&memory("s := []int{1, 2}\n{\n\ts := s[1:]\n\ts[0] = 7\n}"), &["`s[1]` (shadowed) and `s[0]` are"]);
    let recursion = "func f(s []int) { if len(s) > 1 { f(s[1:]) } else { s[0] = 9 } }\nf([]int{1, 2})";
    assert_says(&memory(recursion), &["`s[1]` (in f) and `s[0]` (in f \\#2)"]);
}

#[test]
fn a_package_variable_is_not_blamed_on_main() {
    let page = memory("package main\nvar all = []int{1, 2}\nfunc main() { top := all[:1]; _ = top }");
    assert_says(&page, &["all (package-level)", "!new", "!1*"]);
}

#[test]
fn what_a_loop_changed_is_marked() {
    let code = "all := []int{1, 2}\ns := all[:1]\nfor i := range 2 { s = append(s, i) }\nfor range 2 { s = s[1:] }";
    assert_says(&memory(code), &["value 1 0* was 2"]);
    let html = page(&go("go=1.24 show=memory", code), Format::Html);
    let last = html.rsplit_once("sg-statement").unwrap().1.split("sg-key").next().unwrap();
    assert_eq!(last.matches("sg-heavy").count(), 1, "{last}");
}

#[test]
fn a_dropped_result_an_empty_copy_and_a_temporary_have_frames() {
    let dropped = memory("func f(s []int) { _ = append(s, 10) }\ns := []int{1, 2, 3}\nf(s[:2:2])");
    assert_says(
        &dropped,
        &[
            "array #2 [4]int: temporary, on the heap, 2 elements copied from array #1",
            "value 1 2 10* 0",
            "The new length, 3, is more than the capacity, 2",
        ],
    );
    assert_says(&memory("from := []int{1, 2}\nvar to []int\ncopy(to, from)"), &["`copy` copies 0 elements"]);
    let insert = memory("s := []int{1, 2, 4}\ni := 2\ns = append(s[:i], append([]int{3}, s[i:]...)...)");
    assert_says(&insert, &["with i = 2", "array #3 [2]int: temporary", "2 elements copied from array #3"]);
}

#[test]
fn written_cells_are_hidden_last() {
    assert_says(&memory("b := append(make([]byte, 0, 120), 2, 3, 5, 7, 11, 13)"), &["2* 3* 5* 7* 11* 13* 0 … 0"]);
}

#[test]
fn text_shows_as_characters_and_numbers_do_not() {
    let page = memory("s := \"hé\"\nt := s[1:]\nr := []rune(s)\nb := []byte{50, 60, 70}\nu := strings.ToUpper(s)");
    assert_says(&page, &["value 'h' 0xc3 0xa9", "t ============ len 2", "'h' 'é' 0", "value 50 60 70", "u -> \"HÉ\""]);
}

#[test]
fn slices_are_found_in_maps_interfaces_and_closures() {
    let code = "func maker() func() { own := []int{7}; return func() { own[0]++ } }\nm := map[string][]int{\"a\": {1, 2}}\n\
        var x any = m[\"a\"][:1]\np := &m[\"a\"][1]\nnext := maker() // snapshot";
    assert_says(
        &memory(code),
        &["m[\"a\"] ====== len 2", "x.([]int) ===... len 1", "p === pointer", "own (in closure next)"],
    );
}

#[test]
fn what_is_kept_alive_is_told() {
    assert_says(
        &memory("head := make([]byte, 1<<20)[:4]"),
        &["`head` uses only 4 bytes of the array, but keeps all 1 MiB from being freed"],
    );
    let rows = "rows := [][]byte{make([]byte, 1024), make([]byte, 2048)}\nfmt.Sprint(rows)\n";
    assert_says(&memory(&format!("{rows}rows = rows[:1]")), &["still point to at least 2 KiB", "rows[:2][1] ="]);
    assert_says(&memory(&format!("{rows}rows[1] = nil\nrows = rows[:1]")), &["!still point"]);
}

#[test]
fn an_array_that_a_loop_ranges_over_is_no_garbage() {
    let page = memory("s := []int{1, 2}\nfor _, v := range s {\n\ts = append(s, v)\n}");
    assert_says(page.split("`for").next().unwrap(), &["range (the loop's copy)", "!no longer used"]);
}

#[test]
fn vars_and_calls_choose_what_is_drawn() {
    let code = "func add(s []int) []int { s = append(s, 1); s[0] = 7; return s }\na := []int{1}\nother := []int{2}\na = add(a)";
    let page = markdown(&go("show=memory vars=a calls=over", code));
    assert_says(&page, &["!other", "!in add", "value 7* 1* was 1"]);
    assert_eq!(frames(&page), 2);
    refused(&go("show=memory vars=a,othr", code), "invalid", "did you mean `other`?");
}

#[test]
fn hidden_lines_have_no_frames() {
    let page = memory("# a := []int{1, 2}\n# a[0] = 5\nb := a[:1]");
    assert_eq!(frames(&page), 1);
    assert_says(&memory("# a := []int{1, 2}\nprint(a[0])"), &["At the start", "value 1 2"]);
}

#[test]
fn a_page_has_its_legend_once_and_repeats_no_caption() {
    let (block, other) = (go("show=memory", "s := []int{1}\ns[0] = 2"), go("go=1.20", "print(1)"));
    let html = page(&[&*block, &block, &other, &block].concat(), Format::Html);
    assert_eq!([html.matches("data-text=\"cell just written").count(), html.matches("<figcaption>").count()], [1, 3]);
    // A reader may never open a folded block, so later blocks must not rely on its legend.
    let folded = go("show=memory fold=true", "s := []int{1}\ns[0] = 2");
    let html = page(&[folded, block].concat(), Format::Html);
    assert_eq!([html.matches("data-text=\"cell just written").count(), html.matches("<figcaption>").count()], [2, 2]);
}

#[test]
fn architectures_with_one_output_share_it() {
    let page = markdown(&go("go=1.24 arch=amd64,386,arm64 show=output", "print(cap(append([]int(nil), 1)))"));
    assert!(page.starts_with("amd64, arm64:\n\n```text\n1\n```\n\n386:\n\n```text\n2\n```"), "{page}");
}

const STEPPED: &str = "s := []int{1}\nfor i := range 100 {\n\ts[0] = i\n}\nprint(\"<end>\")";

#[test]
fn a_stepper_is_its_code_frames_and_output_for_other_renderers() {
    let whole = markdown(&go("show=code,memory,output", STEPPED));
    for views in ["steps", "code,steps", "steps,output", "code,steps,output"] {
        assert_eq!(markdown(&go(&format!("show={views}"), STEPPED)), whole, "{views}");
    }
}

/// For each step that marks a line as panicking, the lines that its calls have reached.
fn panicking_lines(info: &str, code: &str) -> Vec<String> {
    let html = page(&go(&format!("show=steps {info}"), code), Format::Html);
    let marked = Regex::new(r#"data-lines="([\d ]+)" data-panics"#).unwrap();
    marked.captures_iter(&html).map(|found| found[1].to_owned()).collect()
}

#[test]
fn a_stepper_marks_the_line_that_panics_up_to_its_last_step() {
    let in_call = "func at(s []int) int {\n\treturn s[3]\n}\nat(nil)";
    assert_eq!(panicking_lines("should_panic", in_call), ["4 2", "4 2"]);
    let with_defer = "# var s []int\ndefer fmt.Println(1)\ns[0] = 1";
    assert_eq!(panicking_lines("should_panic", with_defer), ["2", "2"]);
    assert_eq!(panicking_lines("should_panic", "s := []int{1} // snapshot\ns = s[:0]\ns[0] = 1"), ["3"]);
    // The panic that ends this program is on a hidden line, and the one that the reader sees is recovered.
    let recovered = "func f() {\n\tdefer func() { recover() }()\n\tpanic(1)\n}\nf()\n# panic(2)";
    assert_eq!(panicking_lines("should_panic", recovered), ["5 3"]);
    assert!(panicking_lines("", STEPPED).is_empty());
}

#[test]
fn a_release_that_rejects_the_code_is_named_beside_a_stepper() {
    let page = markdown(&go("go=1.21,1.22 show=steps,output compile_fail", STEPPED));
    assert_says(&page, &["does not compile: line 2"]);
    assert_eq!(page.matches("```text\n<end>").count(), 1, "{page}");
}

#[test]
fn places_false_says_nothing_of_the_stack_or_the_heap() {
    let code = "var table = []int{1}\n//go:noinline\nfunc f() []int {\n\tvar s []int\n\tfor i := range 3 { s = append(s, i) }\n\treturn s\n}\n\
        func main() {\n\ta := f()\n\ta = append(a, table[0], 5)\n}";
    let with = page(&go("show=memory,steps", code), Format::Html);
    assert_says(&with, &["on the stack", "on the heap", "in static data", "from the stack to the heap", "now garbage"]);
    let without = page(&go("show=memory,steps places=false", code), Format::Html);
    assert_says(
        without.rsplit_once("</script>").unwrap().1,
        &["!stack", "!heap", "!static", "array #2", "now garbage"],
    );
    refused(&go("show=memory places=none", code), "invalid", "false");
}

#[test]
fn releases_that_differ_only_in_places_share_their_pictures_without_them() {
    let code = "n := len(fmt.Sprint(10))\ns := make([]int, n)\ns[0] = 1";
    let count = |places: &str| frames(&markdown(&go(&format!("go=1.24,1.25 show=memory places={places}"), code)));
    assert_eq!([count("true"), count("false")], [4, 2]);
}

#[test]
fn the_legend_has_every_mark_that_a_figure_draws_and_no_other() {
    let programs = [
        "s := []int{1}",
        "var s []int\ns = append(s, 1)\ns = append(s, 2, 3, 4, 5)\nt := s[:1]\nt[0] = 9",
        "a := [3]int{1, 2, 3}\np := &a[1]\n*p = 7\ncopy(a[1:], a[:])",
        "s := make([]int, 1, 100)\n_ = append(s[:1:1], 2)",
        "s := \"hé\"\nt := s[1:]\n_ = t",
        "var b strings.Builder\nb.Grow(8)\nb.WriteByte('x')",
        // Only the stepper has a frame for each iteration, and so only it draws the write that `t` sees too.
        "s := []int{1, 2}\nfor i := range s {\n\tt := s\n\tt[i] = 0\n}",
    ];
    let shape = Regex::new(r#"<(rect|path|circle) class="([^"]*?)(?: sg-c\d)?"|data-text="(was|…|\?|é)[ "]"#).unwrap();
    // A patch of background behind a label, and the lines between a header's fields, mean nothing.
    let is_mark = |mark: &String| !mark.ends_with("sg-paper") && !mark.ends_with("sg-grid");
    let marks = |html: &str| -> BTreeSet<String> {
        let name = |found: Captures<'_>| found.iter().skip(1).flatten().map(|part| part.as_str()).collect();
        shape.captures_iter(html).map(name).filter(is_mark).collect()
    };
    for (view, code) in ["memory", "steps"].into_iter().flat_map(|view| programs.map(|code| (view, code))) {
        let html = page(&go(&format!("show={view}"), code), Format::Html);
        let (pictures, legend) = html.split_once("class=\"sg-key\"").unwrap();
        // The entry for a header also explains its arrow, and so it is there even if all headers are drawn as changed.
        let mut drawn = marks(pictures);
        drawn.insert("rectsg-rule".to_owned());
        assert_eq!(drawn, marks(legend), "{view}:\n{code}");
    }
}

#[test]
fn a_stepper_explains_the_marks_in_its_code_and_its_variables() {
    let legend = |code: &str| {
        let html = page(&go("show=steps should_panic", code), Format::Html);
        let marks = Regex::new(r#"<span data-mark="(\w+)""#).unwrap();
        Vec::from_iter(marks.captures_iter(&html).map(|found| found[1].to_owned()))
    };
    assert_eq!(legend("print(1)\npanic(1)"), ["line", "panic"]);
    assert_eq!(legend("func f(n int) { panic(n) }\nf(1)"), ["line", "call", "panic", "changed"]);
}

#[test]
fn a_stepper_shows_the_first_turns_of_a_long_loop_and_brings_its_script_once() {
    let html = page(&go("show=steps", STEPPED).repeat(2), Format::Html);
    assert_says(
        &html,
        &["Step 16 of 16", "i = 11", "!i = 12", "some steps before it are left out", "&lt;end&gt;", "!<end>"],
    );
    assert_eq!([html.matches("<script>").count(), html.matches("class=\"sg-stepper\"").count()], [1, 2]);
    assert!(!page(&go("show=memory", STEPPED), Format::Html).contains("<script>"));
}

/// A stepper with this many slices of 16 elements, and a loop that runs `statement` in 23 variants, twelve times each.
fn large_stepper(slices: usize, statement: impl Fn(usize) -> String) -> String {
    let names = Vec::from_iter((0..slices).map(|at| format!("s{at}"))).join(", ");
    let body = String::from_iter((0..23).map(|at| statement(at) + "\n"));
    let values = vec!["make([]int, 16)"; slices].join(", ");
    go("show=steps", &format!("{names} := {values}\nfor i := range 12 {{\n{body}}}"))
}

#[test]
fn a_step_costs_about_what_it_changes() {
    let size = |chapter: String| page(&chapter, Format::Html).len();
    let writing = |slices: usize| size(large_stepper(slices, |at| format!("s{}[(i+{at})%16] = i * {at}", at % slices)));
    let (few, many) = (writing(3), writing(24));
    assert!(many < 500_000 && many < 3 * few, "{few} and {many}");
    let printing = size(large_stepper(2, |at| format!("fmt.Println(strings.Repeat(fmt.Sprint(i, {at}, s0), 20))")));
    assert!(printing < 500_000, "{printing}");
}

#[test]
fn the_large_frames_that_stand_in_for_a_stepper_need_no_script() {
    let slices = String::from_iter((0..20).map(|at| format!("s{at} := []int{{{at}, 15: 7}}\n")));
    let html = page(&go("show=steps", &slices), Format::Html);
    assert!(html.len() < 300_000, "{}", html.len());
    assert_says(&html, &["<code>s19 := []int{19, 15: 7}</code>", "array #20", "<code>===</code> length"]);
}

const WALK: &str =
    "func walk(s []int, n int) {\n\ts = append(s, n)\n\tif n < DEPTH {\n\t\twalk(s, n+1)\n\t}\n}\nwalk(nil, 1)";

#[test]
fn a_deep_recursion_is_drawn_without_its_middle_calls() {
    let walk = |info: &str, depth: &str| go(info, &WALK.replace("DEPTH", depth));
    // Real Go 1.24 grows the slice from 32 to 64 elements in the 33rd call.
    let frames = markdown(&walk("go=1.24 show=memory vars=s", "40"));
    let deepest = frames.rsplit_once("deeper calls of walk").unwrap().1;
    assert_says(deepest, &["walk #33", "walk #27", "!walk #26", "len 33 cap 64", "whose number is 26."]);
    page(&walk("show=steps vars=s", "40"), Format::Html);

    refused(&walk("show=memory vars=s", "2000"), "limit", "calls=over");
    markdown(&walk("show=memory vars=s calls=over", "2000"));
}

#[test]
fn a_call_that_comes_back_into_a_stepper_has_only_its_changes_marked() {
    let code = "func f(n int) int {\n\tif n == 0 {\n\t\tprint()\n\t\treturn 0\n\t}\n\treturn f(n-1) + 1\n}";
    let code = format!("{code}\nfunc g(kept int) {{\n\tgot := f(9)\n}}\ng(5)");
    let html = page(&go("show=steps", &code), Format::Html);
    let after_call = html.split("<dl").skip(1).find(|list| list.contains("got = 9")).unwrap();
    assert_says(after_call, &["\"sg-changed\">got = 9", "kept = 5", "!\"sg-changed\">kept = 5"]);
}

#[test]
fn the_hint_for_too_many_slices_goes_beyond_what_the_block_has_done() {
    let code = "var other []int\ns := [][][]int{}\nfor range 6 {\n\ts = append(s, make([][]int, 6))\n}";
    refused(&go("show=memory", code), "limit", "choose some with vars");
    refused(&go("show=memory vars=s,other", code), "limit", "name fewer variables");
    refused(&go("show=memory vars=s", code), "limit", "`part := s[0]`");
    markdown(&go("show=memory vars=part", &format!("{code}\npart := s[0]")));
}
