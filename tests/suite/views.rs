//! Tests of the text that each view writes, in its Markdown form.

use insta::assert_snapshot;
use mdbook_slicegrow::Format;

use crate::support::{folder, go, markdown, page, run_in, settings};

#[test]
fn comparisons_line_up_by_length_and_merge_equal_releases() {
    assert_snapshot!(markdown(&settings("go = 'all'\nelem = 'string'\nlen = 32\nuntil = 600")));
}

#[test]
fn every_column_and_a_panic() {
    let columns =
        "columns = ['len', 'old_cap', 'cap', 'factor', 'percent', 'rule', 'target', 'bytes', 'unused', 'copied']";
    assert_snapshot!(markdown(&settings(&format!("append = [1, 300, 100, 1_000_000_000_000_000]\n{columns}"))));
}

#[test]
fn explain_cost_classes_and_layout() {
    let body = "elem = 'struct{ ok bool; name string }'\nlen = 32\nappend = 1\nshow = ['explain', 'cost', 'classes', 'layout']";
    assert_snapshot!(markdown(&settings(body)));
}

#[test]
fn memory_shows_sharing_moves_calls_and_garbage() {
    let code = "func grow(t []int) {\n\tt = append(t, 8, 9)\n}\nvar none []int\ngrid := [3]int{1, 2, 3}\ntwin := grid\na := append(grid[:1], 7)\ngrow(a)";
    assert_snapshot!(markdown(&go("go=1.24 show=memory", code)));
}

#[test]
fn snapshots_choose_the_frames_and_are_hidden() {
    let code =
        "func set(t []int) {\n\tt[40] = 7 // snapshot\n}\ns := make([]int, 50, 100)\nset(s)\n// Snapshot\ns = nil";
    assert_snapshot!(markdown(&go("show=code,memory", code)));
}

#[test]
fn a_result_on_its_way_to_a_variable_is_not_garbage() {
    let page = markdown(&go(
        "show=memory",
        "func one() []int {\n\ts := make([]int, 1, 2)\n\treturn s\n}\nboth := [][]int{one(), one()}",
    ));
    assert!(page.contains("array #2") && !page.contains("garbage"), "{page}");
}

#[test]
fn labels_follow_the_books_language() {
    let chapter = settings("len = 2\nappend = 3\nshow = ['table', 'explain']\nfold = true");
    let book = folder(&[("book.toml", "[book]\nlanguage = 'zh-CN'"), ("src/a.md", &chapter)]);
    assert_snapshot!(run_in(book.path(), &["render", "src/a.md"], "").out);
}

#[test]
fn each_distinct_outcome_is_shown_once_with_its_releases() {
    let page = markdown(&go("go=all show=code,output,memory", "s := append([]int{}, 1, 2, 3)\nprint(cap(s))"));
    assert_eq!((page.matches("```go").count(), page.matches("print(cap").count()), (1, 1));
    assert!(page.contains("Go 1.8–1.15, 1.25–1.27:\n\n```text\n4\n```\n\nGo 1.16–1.24:\n\n```text\n3\n```"), "{page}");
    assert_eq!(page.matches("array #1").count(), 3);
}

#[test]
fn a_fold_hides_the_results_but_not_the_question() {
    let html = page(&go("fold=true", "print(6 * 7)\n// Output: 42"), Format::Html);
    let (question, answer) = html.split_once("<details>").unwrap();
    assert!(
        question.contains("print(6 * 7)") && !question.contains("42\n") && answer.contains("data-folded=\"42\""),
        "{html}"
    );
}

#[test]
fn the_prose_of_an_answer_is_kept_from_the_search_index_unless_that_could_change_it() {
    let is_indexed = |prose: &str| {
        let chapter = format!("<details>\n\n{}\n{prose}\n\n</details>\n\n[secret]: a.md\n", go("", "print(1)"));
        let html = page(&chapter, Format::Html);
        let attributes = regex::Regex::new(r#"data-folded="[^"]*"|\[secret\]: a.md"#).unwrap();
        attributes.replace_all(&html, "").contains("secret")
    };
    for prose in
        ["A secret.", "It's a \"secret\", isn't it?", "- *secret*", "`secret`", "是**secret**个", "[secret](a.md)"]
    {
        assert!(!is_indexed(prose), "{prose}");
    }
    for prose in ["# secret", "[secret]", "![secret](a.png)", "$secret$", "{{#other secret}}", "    secret"] {
        assert!(is_indexed(prose), "{prose}");
    }
}

#[test]
fn only_what_a_reader_must_unfold_is_kept_from_the_search_index() {
    let is_indexed = |before: &str, after: &str| {
        let html = page(&format!("{before}\n\n{}\n{after}\n", go("", "print(6 * 7)")), Format::Html);
        assert_ne!(html.contains("<samp>42</samp>"), html.contains("data-folded=\"42\""), "{html}");
        html.contains("<samp>42</samp>")
    };
    assert!(!is_indexed("<DETAILS><div>", "</div></DETAILS>"));
    assert!(!is_indexed("<details title='click to open it'>", "</details>"));
    assert!(!is_indexed("<details><details open>", "</details></details>"));
    assert!(is_indexed("<details class=\"a\" open>", "</details>"));
    assert!(is_indexed("<details></details><div>", "</div>"));
}

#[test]
fn a_caption_owns_up_to_made_up_addresses() {
    assert!(markdown(&go("", "fmt.Printf(\"%p\", []int{1})")).contains("addresses are made up"));
}
