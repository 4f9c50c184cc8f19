//! Tests of `audit --adopt`, and of the settings that it writes.

use std::fs;

use crate::audit::ARTICLE;
use crate::support::{assert_says, entries, folder, go, markdown, refused, run_in, runs};

/// What adopting an article has done.
struct Adopted {
    text: String,
    /// The lines of the article that have the tag `slicegrow`, without their backticks.
    tags: Vec<String>,
    /// What the command has said about the blocks that it left.
    report: String,
    /// The article with its blocks evaluated, or the errors.
    page: Result<String, String>,
}

fn adopt_in(book: Option<&str>, article: &str, options: &[&str]) -> Adopted {
    let site = folder(&Vec::from_iter([("a.md", article)].into_iter().chain(book.map(|book| ("book.toml", book)))));
    let report = run_in(site.path(), &[&["audit", "--adopt", "a.md"], options].concat(), "").err;
    let text = fs::read_to_string(site.path().join("a.md")).unwrap();
    let tagged = text.lines().filter(|line| line.contains("slicegrow"));
    let rendered = run_in(site.path(), &["render", "a.md"], "");
    Adopted {
        tags: tagged.map(|line| line.trim_start_matches('`').to_owned()).collect(),
        page: if rendered.code == Some(0) { Ok(rendered.out) } else { Err(rendered.err) },
        text,
        report,
    }
}

fn adopt(article: &str) -> Adopted {
    adopt_in(None, article, &[])
}

fn blocks(codes: &[&str]) -> String {
    codes.iter().map(|code| format!("```go\n{code}\n```\n\n")).collect()
}

#[test]
fn adopting_adds_tags_and_changes_no_page() {
    let original = format!("\u{feff}{}", ARTICLE.replace('\n', "\r\n").replace("1280", "1536").replace("//5", "//2"));
    let Adopted { text, tags, page, .. } = adopt(&original);
    assert_eq!(
        tags,
        [
            "go slicegrow show=as-written",
            "Go slicegrow continue show=as-written",
            "golang slicegrow continue show=as-written",
            "go slicegrow continue show=as-written",
            "text slicegrow output show=as-written",
            "go slicegrow continue should_panic show=as-written",
        ]
    );
    assert_eq!(page.unwrap().trim_start_matches('\u{feff}'), original.trim_start_matches('\u{feff}'));
    assert_eq!(adopt(&text).text, text);
    // From now on, the build checks the comments and the output.
    for (true_text, false_text) in [("1536", "1280"), ("[1]\r\n```", "[7]\r\n```")] {
        let errors = entries(&text.replace(true_text, false_text));
        assert_eq!(errors.iter().filter(|entry| entry["error"]["kind"] == "expectation").count(), 1, "{false_text}");
    }
}

#[test]
fn a_block_with_a_false_claim_is_adopted_so_that_the_build_points_at_it() {
    let adopted = adopt(&blocks(&["println(1) // 2"]));
    assert_eq!(adopted.tags.len(), 1);
    assert!(adopted.page.unwrap_err().contains("write: println(1) // 1"));
}

#[test]
fn with_results_shown_an_output_is_on_the_page_once() {
    let article = |output: &str| {
        format!("{}It prints:\n\n```console\n{output}\n```\n", blocks(&["println(6 * 7)", "println(8 * 9)"]))
    };
    for (output, tag) in
        [("72", "console slicegrow output"), ("$ go run .\n72", "console slicegrow output show=as-written")]
    {
        let Adopted { tags, page, .. } = adopt_in(None, &article(output), &["--show-results"]);
        assert_eq!([&tags[0], &tags[2]], ["go slicegrow", tag]);
        assert_eq!(["42", "72"].map(|number| page.as_ref().unwrap().matches(number).count()), [1, 1]);
    }
}

#[test]
fn a_doubtful_continue_is_left_with_its_reason() {
    let grown = "var s []int\ns = append(s, 1)\nfmt.Println(cap(s)) // 4";
    for (article, reason) in [
        (blocks(&[grown, "fmt.Println(s)"]), "would change one of their results"),
        (blocks(&["s := []int{1}", "s = append(s, read())", "println(len(s))"]), "code that did not run"),
        (blocks(&["s := []int{1}", "println(len(s))"]) + "It prints:\n\n```\nnone\n```\n", "the output that follows"),
        (blocks(&["s := []int{1}", "s[4] = 1"]), "nothing says that it should"),
        (blocks(&["s := []int{1}"]) + "Set `s[0]` to 2.\n\n" + &blocks(&["println(s[0])"]), "code that did not run"),
    ] {
        let Adopted { tags, report, page, .. } = adopt(&article);
        assert_eq!(tags, ["go slicegrow show=as-written"], "{article}");
        assert!(report.contains("left untagged") && report.contains(reason), "{report}");
        assert_eq!(page.unwrap(), article);
    }
}

#[test]
fn blocks_as_articles_write_them_build_once_adopted() {
    let old_and_new = "Before Go 1.18:\n\n```text\n1024\n```\n\nGo 1.18 and later:\n\n```text\n848\n```\n";
    for (article, tags) in [
        (blocks(&["println(twice(4))", "func twice(n int) int { return 2 * n }"]), &["", "continue "][..]),
        (blocks(&["package main\nfunc main() { fmt.Println(1) }"]), &["strict=false "]),
        (blocks(&["\u{a0}println(1)"]), &["strict=false "]),
        (blocks(&["n := 1\nn = \"a\" // compile error\nprintln(n) // 1"]), &[""]),
        (blocks(&["n := 1\nn = \"a\" // 错误\nprintln(n) // 1"]), &["strict=false "]),
        (blocks(&["println(cap(append(make([]int, 512), 1)))"]) + old_and_new, &["", "output go=1.17 ", "output "]),
    ] {
        let adopted = adopt(&article);
        let written =
            adopted.tags.iter().map(|tags| tags.split_once("slicegrow ").unwrap().1.replace("show=as-written", ""));
        assert_eq!(Vec::from_iter(written), tags);
        assert_eq!(adopted.page.unwrap(), article);
    }
}

#[test]
fn the_books_own_settings_count() {
    let article = blocks(&["println(cap(append(make([]int, 512), 1))) // 1024"]);
    let book = "[preprocessor.slicegrow]\ngo = \"1.17\"\nshow = \"as-written\"\n";
    for (book, options, tag) in
        [(Some(book), &[][..], "go slicegrow"), (None, &["--go", "1.17"], "go slicegrow go=1.17 show=as-written")]
    {
        let adopted = adopt_in(book, &article, options);
        assert_eq!((&adopted.tags[..], adopted.page.unwrap()), (&[tag.to_owned()][..], article.clone()));
    }
    let with_default = "[preprocessor.slicegrow]\nshow = [\"output\"]\n";
    let page = adopt_in(Some(with_default), &(go("", "println(6 * 7)") + &go("show=code", "println(8 * 9)")), &[])
        .page
        .unwrap();
    assert_says(&page, &["42", "!6 * 7", "8 * 9", "!72"]);
}

#[test]
fn some_fences_are_left_alone() {
    for article in [
        "```go,slicegrow\na := 1\n```\n```go\nb := 2\n```\n```go,slicegrow,continue\na++\n```\n```go {x}\nc := 3\n```\n```go\nc++\n```\n",
        "```go,slicegrow\na := 1\n```\n```go\na := 2\n```\n{{#slicegrow a}}\n",
        "---\nsummary: |\n  ```go\n  println(1)\n  ```\n---\n",
        "+++\nsummary = '''\n```go\nprintln(1)\n```\n'''\n+++\n",
        "{/*\n\n```go\nprintln(1)\n```\n\n*/}\n",
    ] {
        assert_eq!(adopt(article).text, article);
    }
}

#[test]
fn an_output_block_can_name_a_release_of_its_own() {
    let chapter = |old: &str| {
        let code = go("", "println(cap(append(make([]int, 512), 1)))");
        format!("{code}```slicegrow,output go=1.17\n{old}\n```\n```slicegrow,output\n848\n```\n")
    };
    assert_says(&markdown(&chapter("1024")), &["1024", "Go 1.17", "848", "Go 1.27"]);
    assert_eq!(entries(&chapter("848"))[1]["error"]["kind"], "expectation");
}

#[test]
fn a_line_that_is_marked_as_a_compile_error_is_left_out_and_the_page_says_so() {
    let code =
        "package main\nfunc main() {\n\tq := [3]int{}\n\tprintln([2]int{} == q) // compile error\n\tprintln(7)\n}";
    assert_eq!(runs(&go("", code))[0]["output"], "7\n");
    assert_says(&markdown(&go("", code)), &["== q) // compile error", "did not run. Go 1.27 rejects it", "mismatched"]);
    refused(&go("", "println(1) // does not compile"), "expectation", "does not compile, but it does");
    // Without `strict=false`, only a comment that says so in as many words leaves a line out.
    refused(&go("", "n := 1\nn = \"a\" // error handling"), "invalid", "cannot use");
    refused(&go("", "println(typo) // compile error: the types differ"), "invalid", "undefined: typo");
}
