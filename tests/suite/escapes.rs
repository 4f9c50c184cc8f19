//! Tests of the reasons that the `escape` view gives. Real Go confirms the verdicts and the costs in
//! `tests/recorded/src/escapes.md`.

use insta::assert_snapshot;

use crate::support::{go, markdown, refused, settings};

#[test]
fn each_verdict_has_its_reason() {
    let page = markdown(include_str!("../recorded/src/escapes.md"));
    let mut in_code = false;
    let is_prose = |line: &&str| {
        in_code ^= line.starts_with("```");
        !in_code && !line.starts_with("```") && !line.is_empty()
    };
    assert_snapshot!(page.lines().filter(is_prose).collect::<Vec<_>>().join("\n"));
}

#[test]
fn lines_are_counted_as_the_reader_sees_them() {
    let chain = go("show=none", "func keep(s []int) { fmt.Println(s) }")
        + &go("continue show=escape", "# n := 1\n# hidden := []int{1}\n// snapshot\ns := []int{n}\nkeep(s)");
    let page = markdown(&chain);
    assert!(page.contains("`[]int{n}` on line 1: heap") && page.contains("passed to `keep` on line 2"), "{page}");
    assert!(page.contains("passed to `fmt.Println`, which") && !page.contains("[]int{1}"), "{page}");
}

#[test]
fn explain_has_the_reason_in_one_sentence() {
    let page = markdown(&go("show=explain", "var s []int\ns = append(s, 1)\nfmt.Println(s)"));
    assert!(
        page.contains("`append(s, 1)`: heap. Why: it is passed to `fmt.Println` on line 3, which lets it escape."),
        "{page}"
    );
}

#[test]
fn it_is_for_go_blocks() {
    refused(&settings("show = 'escape'"), "invalid", "`escape` is for Go blocks");
}
