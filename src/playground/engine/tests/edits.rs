//! Which blocks an edit reaches, and what they answer.

use serde_json::{Value, json};

use super::{answers, assert_has, assert_lacks};

const CHAIN: [(&str, &str); 5] = [
    ("go name=first", "var s []int\n"),
    ("go continue", "s = append(s, 1)\nprintln(cap(s)) // 4\n"),
    ("", "cap(s)"),
    ("go from=first go=1.20", "println(len(s))\n"),
    ("go", "println(7)\n"),
];

#[test]
fn an_edit_reaches_what_follows_and_no_claim_is_enforced() {
    let answers = answers(&CHAIN, json!({ "0": { "code": "s := make([]int, 5)" } }));
    assert_has(&answers["1"]["result"], "<samp>10</samp>");
    assert_eq!(answers["2"]["result"], "10");
    assert_has(&answers["3"]["result"], "<samp>5</samp>");
    assert_eq!(answers["4"], Value::Null);
}

#[test]
fn another_view_changes_no_other_block() {
    let answers = answers(&CHAIN, json!({ "1": { "show": "table" } }));
    assert_eq!(Vec::from_iter(answers.as_object().unwrap().keys()), ["1"]);
    assert_has(&answers["1"]["result"], "<table>");
}

#[test]
fn all_releases_are_merged_and_those_that_refuse_say_why() {
    let answers = answers(&CHAIN, json!({ "0": { "go": "all", "code": "var s []int\nfor range 0 {}" } }));
    assert_eq!(answers["2"]["result"], "1 (Go 1.22–1.24) / 4 (Go 1.25–1.27)");
    assert_has(&answers["1"]["result"], "Go 1.8–1.21");
    assert_has(&answers["3"]["problem"]["html"], "Another block");
}

#[test]
fn an_error_has_its_place_in_the_editors_units() {
    let answers = answers(&CHAIN, json!({ "1": { "code": "// 😀<\nprintln(t)" } }));
    assert_eq!(answers["1"]["problem"]["range"], json!([15, 16]));
    assert_has(&answers["1"]["problem"]["html"], "Line 2: undefined: t");
}

#[test]
fn a_panic_is_a_result_and_ends_the_chain() {
    let answers = answers(&CHAIN, json!({ "0": { "code": "var s []int\ns[0] = 1" } }));
    assert_has(&answers["0"]["result"], "index out of range");
    assert_has(&answers["1"]["problem"]["html"], "has ended");
}

#[test]
fn a_field_stays_one_value_and_gets_its_own_error() {
    let block = [("slicegrow", "go = ['<1.9', '>1.26']\nlen = 2\nappend = 3\nexpect = [6]")];
    let changed = answers(&block, json!({ "0": { "len": "512", "append": "1" } }));
    for phrase in ["Go 1.8", "Go 1.27", ">1024<", ">848<"] {
        assert_has(&changed["0"]["result"], phrase);
    }
    let smuggled = answers(&block, json!({ "0": { "len": "1\" caption=\"<b>" } }));
    assert_eq!(smuggled["0"]["problem"]["field"], "len");
}

#[test]
fn an_edited_benchmark_gets_a_new_table_and_its_pasted_results_are_not_enforced() {
    let code = "var sink []int\nfunc BenchmarkMake(b *testing.B) { for range b.N { sink = make([]int, 8) } }\n";
    let blocks = [("go", code), ("output", "BenchmarkMake-8 64 B/op 1 allocs/op\n")];
    let answers = answers(&blocks, json!({ "0": { "code": code.replace('8', "32") } }));
    assert_has(&answers["1"]["result"], ">256</td>");
}

#[test]
fn a_block_that_a_later_one_skips_says_so_once_its_program_is_edited() {
    const NOTE: &str = "does not see what this one does";
    let failing = [
        ("go", "b := make([]int, 0, 3)\n"),
        ("go,continue,should_panic", "b[0] = 1\n"),
        ("go,continue", "println(len(b))\n"),
        ("go,continue,should_panic", "b[5] = 1\n"),
    ];
    let mended = answers(&failing, json!({ "0": { "code": "b := make([]int, 1, 3)" } }));
    assert_has(&mended["1"]["result"], NOTE);
    for other in ["0", "2", "3"] {
        assert_lacks(&mended[other]["result"], NOTE);
    }
    assert_has(&answers(&CHAIN, json!({ "1": { "code": "s = nil" } }))["1"]["result"], NOTE);
    assert_lacks(&answers(&CHAIN, json!({ "0": { "go": "1.21" } }))["1"]["result"], NOTE);
}
