//! Tests of the `cost` view of a Go block. The expected allocations and bytes are those of real Go's `MemStats`.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{assert_says, go, markdown, runs};

const GROWING: &str =
    "var s []int\nfor i := range 1000 {\n\ts = append(s, i) // one at a time\n}\nt := make([]int, len(s))\ncopy(t, s)";

#[test]
fn each_line_has_a_row_and_releases_stand_side_by_side() {
    assert_snapshot!(markdown(&go("go=1.23-1.25 show=cost", GROWING)));
}

#[test]
fn prepending_copies_the_whole_slice_each_time() {
    let block = go("go=1.24 show=cost", "var s []int\nfor i := range 1000 {\n\ts = append([]int{i}, s...)\n}");
    assert_eq!(runs(&block)[0]["cost"]["copied"], 8 * (999 * 1000 / 2 + 999));
    assert_says(&markdown(&block), &["!One make"]);
}

#[test]
fn more_growths_than_a_table_could_list_still_have_a_cost() {
    let run = &runs(&go("go=1.24 show=cost", "for i := range 50000 {\n\tvar s []int\n\ts = append(s, i, i)\n}"))[0];
    assert_eq!(run["growths_omitted"], "limit");
    assert_eq!(run["cost"], json!({ "allocs": 50000, "bytes": 800_000, "copied": 0 }));
}

#[test]
fn hidden_lines_share_a_row_and_are_neither_quoted_nor_numbered() {
    let first = go(
        "show=code",
        "var kept []int\nfunc keep() { kept = make([]int, 4) }\n# func secret() { kept = make([]int, 6) }",
    );
    let second = go("continue show=cost", "# kept = make([]int, 8)\nkeep()\nsecret()\nkept = make([]int, 2)");
    let rows = [
        "| | `func keep() { kept = make([]int, 4) }` in another block | 1 | 32 | 0 |",
        "| 3 | `kept = make([]int, 2)` | 1 | 16 | 0 |",
        "| | hidden lines | 2 | 112 | 0 | | | **Total** | **4** | **160** | **0** |",
    ];
    assert_says(&markdown(&(first + &second)), &[&rows.join(" "), "!int, 6", "!int, 8"]);
}

#[test]
fn a_total_that_lacks_something_does_not_pass_for_the_whole() {
    let block = go("go=1.24 should_panic show=cost", "var s []int\ns = append(s, 1, 2)\ns[2] = 3");
    let cost = &runs(&block)[0]["cost"];
    assert_eq!((&cost["allocs"], &cost["bytes"], &cost["copied"]), (&json!(null), &json!(null), &json!(0)));
    assert_eq!((&cost["uncounted"][0]["line"], &cost["uncounted"][0]["code"]), (&json!(3), &json!("s[2] = 3")));
    assert_says(&markdown(&block), &["`s[2] = 3` | ? | ? |", "**1 + ?** | **16 + ?**", "Not counted (line 3)"]);
}

#[test]
fn one_make_has_room_for_the_slice_at_its_longest() {
    let code = "var s []int\ns = append(s, 1)\ns = append(s, 2, 3, 4, 5)\ns = append(s[:0], 6)";
    assert_says(
        &markdown(&go("go=1.24 show=cost", code)),
        &["to a length of 5.", "at most one heap allocation, of 48 bytes"],
    );
}

#[test]
fn one_make_is_offered_only_to_a_slice_that_grows_by_appends() {
    for code in [
        "q := []int{1}\nq = q[1:]\nq = append(q, 2, 3)",
        "var q []int\nq = append(q, 1, 2, 3, 4, 5)\nq = q[1:]\nq = append(q, 6, 7)",
        "q := make([]int, 2, 8)\nq = append(q[:2:2], 3)",
        "a := []int{1, 2}\nb := append(a, 3)\nb = append(b, 4, 5)",
        "s := []int{1, 2, 3}\ns = slices.Insert(s, 1, 9)",
        "var s []int\ns = append(s, 1, 2)\ns = append([]int{0}, s...)",
        "rows := make([][]int, 3)\nfor i := range rows { rows[i] = append(rows[i], 1, 2) }",
    ] {
        assert_says(&markdown(&go("go=1.24 show=cost", code)), &["Total", "!One make"]);
    }
    let returned = "//go:noinline\nfunc f() []int {\n\tvar s []int\n\tfor i := range 3 { s = append(s, i) }\n\treturn s\n}\nprint(len(f()))";
    assert_says(&markdown(&go("show=cost", returned)), &["One make"]);
}

#[test]
fn the_array_for_variadic_arguments_counts_under_its_call() {
    let code = "var kept []int\n//go:noinline\nfunc keep(all ...int) { kept = all }\nfunc main() {\n\tkept = nil\n\tkeep(1)\n}";
    let page = markdown(&go("show=cost", code));
    assert!(page.contains("| `keep(1)`") && !page.contains("| `kept = nil`"), "{page}");
}

#[test]
fn operands_that_are_only_printed_cost_nothing() {
    let cost = |code| runs(&go("go=1.24 show=cost", &format!("n := 1000\nn++\n{code}")))[0]["cost"]["allocs"].clone();
    for printing in ["fmt.Println(n)", "fmt.Fprintf(os.Stderr, \"%d\", n)", "defer fmt.Println(n)"] {
        assert_eq!(cost(printing), 0, "{printing}");
    }
    assert_eq!(cost("var kept any = n\nfmt.Println(kept)"), 1);
}

#[test]
fn a_map_is_counted_unless_the_block_ends_while_its_tables_split() {
    let cost = |entries| {
        let code = format!("m := map[int]int{{}}\nfor i := range {entries} {{\n\tm[i] = i\n}}");
        runs(&go("go=1.24 show=cost", &code))[0]["cost"].clone()
    };
    assert!(cost(1800)["uncounted"].is_array());
    assert_eq!(cost(10_000), json!({ "allocs": 79, "bytes": 591_480, "copied": 0 }));
}
