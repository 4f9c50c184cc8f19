//! Tests of what the memory view and the stepper draw. They read the pictures' text, not their pixels.

use mdbook_slicegrow::Format;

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
            "array B [4]int: temporary, on the heap, 2 elements copied from A",
            "value 1 2 10* 0",
            "The new length, 3, is more than the capacity, 2",
        ],
    );
    assert_says(&memory("from := []int{1, 2}\nvar to []int\ncopy(to, from)"), &["`copy` copies 0 elements"]);
    let insert = memory("s := []int{1, 2, 4}\ni := 2\ns = append(s[:i], append([]int{3}, s[i:]...)...)");
    assert_says(&insert, &["with i = 2", "array C [2]int: temporary", "2 elements copied from C"]);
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
fn a_stepper_is_the_memory_view_for_other_renderers() {
    assert_eq!(markdown(&go("show=steps", STEPPED)), markdown(&go("show=memory", STEPPED)));
}

#[test]
fn a_stepper_shows_the_first_turns_of_a_long_loop_and_brings_its_script_once() {
    let html = page(&go("show=steps", STEPPED).repeat(2), Format::Html);
    assert_says(
        &html,
        &["Step 16 of 16", "i = 11", "!i = 12", "some steps before it are left out", "&lt;end&gt;", "!<end>"],
    );
    assert_eq!([html.matches("<script>").count(), html.matches("class=\"sg-still\"").count()], [1, 2]);
    assert!(!page(&go("show=memory", STEPPED), Format::Html).contains("<script>"));
}
