//! Tests of blocks that Markdown does not read as blocks. Each must stop the build with its position, its cause and the
//! corrected line.

use mdbook_slicegrow::{Format, render};

use crate::mdbook::build;
use crate::support::{folder, markdown, page, refused, run};

const GOOD: &str = "```slicegrow\nuntil = 2\n```\n";

/// Asserts that the chapter has exactly one error, at this line and column.
#[track_caller]
fn assert_stops(chapter: &str, place: (u64, u64), cause: &str, fix: &str) {
    for chapter in [chapter.to_owned(), chapter.replace('\n', "\r\n"), chapter.replace('\n', "\r")] {
        assert_eq!(refused(&chapter, "invalid", cause), place, "{chapter:?}");
        refused(&chapter, "invalid", fix);
    }
}

#[test]
fn a_fence_that_html_runs_into() {
    for (before, place) in [
        ("<details>\n<summary>Answer</summary>\n", (3, 1)),
        ("<div class=\"warning\">\ntext\n  ", (3, 3)),
        ("<img src=\"a.png\">\n", (2, 1)),
        ("> <div>\n> ", (2, 3)),
        ("<details><summary>答案</summary>", (1, 31)),
    ] {
        // In the second case the blank line ends the HTML, so Markdown takes the closing fence for the opening of a
        // block.
        for code in ["print(1)", "print(1)\n\nprint(2)"] {
            let chapter = format!("{before}```go,slicegrow\n{code}\n```\n</details>\n");
            assert_stops(&chapter, place, "HTML before it", "blank line, and then write: ```go,slicegrow");
        }
    }
}

#[test]
fn a_fence_in_html_that_never_ends() {
    for (start, end) in [("<!-- note", "-->"), ("<pre class=\"a\">", "</pre>"), ("<STYLE>", "</style>")] {
        assert_stops(&format!("{start}\n\n{GOOD}"), (3, 1), "never closed", &format!("write {end} where"));
        assert!(markdown(&format!("{start}\n{end}\n\n{GOOD}")).contains("amd64"));
    }
}

#[test]
fn another_fence_that_markdown_misses_is_named_when_its_end_takes_in_ours() {
    for (opening, cause, fix) in [
        ("text\n```go title=\"`a`\"", "another backtick", "write: ~~~go title=\"`a`\""),
        ("<div>\n```go", "HTML before it", "blank line, and then write: ```go"),
    ] {
        let other = format!("{opening}\nx := 1\n\ny := 2\n```\n");
        assert_stops(&format!("{other}\n{GOOD}"), (2, 1), cause, fix);
        assert_eq!(markdown(&other), other);
    }
}

#[test]
fn a_backtick_in_the_info_string() {
    for caption in ["\"uses `append`\"", "'one ` alone'", "\"a ```fence``` too\"", "`append`"] {
        let (opening, rest) = (format!("go,slicegrow caption={caption}"), "\nprint(1)\n");
        let fix = format!("write: ~~~{opening}");
        assert_stops(&format!("text\n```{opening}{rest}```\n\n{GOOD}"), (2, 1), "another backtick", &fix);
        assert!(markdown(&format!("~~~{opening}{rest}~~~\n")).contains("amd64"));
    }
}

#[test]
fn a_fence_that_is_no_fence() {
    for (opening, closing, column, cause) in [
        ("···", "···", 1, "ASCII backticks"),
        ("｀｀｀", "｀｀｀", 1, "ASCII backticks"),
        ("～～～", "～～～", 1, "ASCII backticks"),
        ("'''", "'''", 1, "ASCII backticks"),
        ("``", "``", 1, "ASCII backticks"),
        ("\u{3000}```", "```", 2, "a full-width space (U+3000)"),
        ("\u{a0}\u{a0}```", "```", 3, "a no-break space"),
        ("\u{200b}```", "```", 2, "an invisible character"),
        ("    ```", "    ```", 5, "indented"),
        ("-```", "```", 2, "its own line"),
        ("例如：```", "```", 4, "its own line"),
    ] {
        let chapter = format!("text\n{opening}go,slicegrow\nprint(1)\n{closing}\n");
        assert_stops(&chapter, (2, column), cause, "write: ```go,slicegrow");
    }
}

#[test]
fn a_tag_that_is_not_quite_ours() {
    for (typed, meant) in [
        ("go,slicegow", "go,slicegrow"),
        ("SilceGrow", "slicegrow"),
        ("go slice grow", "go,slicegrow"),
        ("slice-grow go=1.17,1.18", "slicegrow go=1.17,1.18"),
        ("golang,slice_grow,should_panic", "go,slicegrow,should_panic"),
        ("go,show=memory,slicegow", "go,slicegrow show=memory"),
        ("go,slicegow,editable", "go,slicegrow"),
        ("{go,slicegrow} ", "go,slicegrow"),
        ("{.go .slicegrow show=memory}", "go,slicegrow show=memory"),
        ("go {slicegrow} caption=\"a {b}\"", "go,slicegrow caption=\"a {b}\""),
        ("slicegrow{until=3}", "slicegrow until=3"),
        ("go slicegrow=true", "go,slicegrow"),
        ("go;slicegrow", "go,slicegrow"),
        ("go：slicegrow", "go,slicegrow"),
        ("go.slicegrow", "go,slicegrow"),
        ("go-slicegrow", "go,slicegrow"),
        ("go/slicegrow", "go,slicegrow"),
        ("goslicegrow", "go,slicegrow"),
        ("mdbook-slicegrow", "slicegrow"),
        ("\"slicegrow\"", "slicegrow"),
        ("slicegrow\u{200b}", "slicegrow"),
        ("ｓｌｉｃｅｇｒｏｗ", "slicegrow"),
    ] {
        let chapter = format!("- ~~~~{typed}\n  ~~~~\n");
        assert_stops(&chapter, (1, 3), "misspelt", "write: ~~~~");
        let error = run(&["render", "-"], &chapter).err;
        assert!(error.ends_with(&format!("write: ~~~~{meant}\n")), "{error}");
    }
}

#[test]
fn a_value_that_is_not_quite_ours() {
    for opening in ["{{#slicegow", "{{slicegrow", "{{# slicegrow", "{{＃slicegrow", "｛｛#slicegrow", "{{#slice-grow"]
    {
        assert_stops(&format!("a {opening} 1 + 1}}}}"), (1, 3), "a value starts", "write: {{#slicegrow 1 + 1}}");
    }
}

#[test]
fn a_fence_above_that_is_not_closed() {
    let later = "~~~slicegrow\n~~~\n\n```go\ny := 2\n```\n";
    for (above, ours, cause) in [
        ("```go", GOOD, "not closed before the next"),
        ("```go", later, "not closed before the next"),
        ("~~~go", GOOD, "never closed"),
        ("````go\n```", GOOD, "never closed"),
        ("```go", "{{#slicegrow 1}}", "never closed"),
        ("```go,slicegrow", GOOD, "not closed before the next"),
        ("```slicegrow", "```go\n```", "not closed before the next"),
    ] {
        assert_stops(&format!("text\n\n{above}\nx := 1\n\n{ours}"), (3, 1), cause, "write a line with only");
    }
    let error = run(&["render", "-"], &format!("```go\nx := 1\n\n{GOOD}")).err;
    assert!(error.contains("<stdin>:1:1") && error.contains("<stdin>:4:1"), "{error}");
}

#[test]
fn a_closing_fence_with_the_wrong_kind_of_space() {
    for (closing, cause) in
        [("```\t", "a tab"), ("``` \u{a0}", "a no-break space"), ("\u{3000}```", "a full-width space")]
    {
        for (info, after) in [("slicegrow", ""), ("go,slicegrow", GOOD), ("slicegrow", "```\n```"), ("go", GOOD)] {
            assert_stops(&format!("```{info}\n\n{closing}\n\n{after}"), (3, 1), cause, "write only: ```");
        }
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = "```go,slicegrow\ns := []int{1}\nprint(len(s))\n```\n\n```text\nkept\n```\n\n> ```slicegrow\n> until = 2\n> ```\n";
    for format in [Format::Html, Format::Markdown] {
        assert_eq!(page(&clean.replace('\n', "\r"), format), page(clean, format));
        for (first, rest) in [("", ""), ("  ", ""), ("> ", "> "), ("1. ", "   ")] {
            let clean = format!("{first}```slicegrow\n{rest}until = 2\n{rest}```\n");
            let marked = [format!("\u{feff}{clean}"), clean.replacen("```", "\u{feff}```", 1)];
            assert_eq!(marked.map(|marked| page(&marked, format)), [page(&clean, format), page(&clean, format)]);
        }
    }
    assert_eq!(refused("\u{feff}  ```slicegrow nope=1\n```", "invalid", "unknown key"), (1, 16));
    assert_eq!(refused("a\r\r```slicegrow\rlen = 1\rnope = 1\r```", "invalid", "unknown key"), (5, 1));
}

#[test]
fn examples_and_mentions_draw_no_message() {
    for chapter in [
        "````markdown\n```go,slicegow caption=\"`a`\"\n```\t\n<div>\n```slicegrow\n```\n````\n",
        "~~~markdown\n```slicegrow\n{{#slicegow 1}}\n~~~\n",
        "```markdown\n> ```slicegrow\n> ```\n\n    ```slicegrow\n    ```\n```\n",
        "slicegrow is a plugin. Start a block with ```slicegrow\n\n```\nplain\n```\n",
        "```slicegrow``` opens a block, as does\n```go,slicegrow go=1.22``` or\n`` ```slicegrow `` or\n``slicegrow``.\n",
        "A span ``\nx ```slicegrow\n`` that wraps, <code>```slicegrow</code> and <b>```slicegrow</b>.\n",
        "<pre>\n```slicegrow\n```\n</pre>\n\n<div>\n<!--\n```slicegrow\n```\n-->\n</div>\n",
        "··· slicegrow 很好用\n\n~~slicegrow~~\n\n# Title {#slicegrow}\n\n{{ slicegrow }} {{#slicegrow-version 1}}\n",
        "```go slicegrow.go\n```\n```go slices.Grow\n```\n```go growslice\n```\n```console mdbook-slicegrow\n```\n",
        "```go title=\"slicegow\"\n```\n```slices\n```\n```go cmd/slicegrow\n```\n\\{{#slicegow 1}}",
        "slicegrow has no blocks here:\r\r```go\rnever closed\r",
    ] {
        assert_eq!(markdown(chapter), chapter);
    }
    assert!(markdown(&format!("{GOOD}\n```go\nnever closed")).ends_with("```go\nnever closed"));
    assert!(markdown("~~~go,slicegrow\nprint(len(`\n~~~ a\n`))\n~~~").contains("```text\n7\n```"));
}

#[test]
fn on_error_show_draws_a_missed_block_at_the_top() {
    let book = folder(&[
        ("book.toml", "[preprocessor.slicegrow]\non-error = 'show'"),
        ("src/SUMMARY.md", "- [A](a.md)"),
        ("src/a.md", &format!("# Title\n\n{{{{#slicegrow 6 * 7}}}}\n\n```go\nx := 1\n\n{GOOD}")),
    ]);
    let html = build(book.path()).unwrap();
    let places =
        ["\"slicegrow sg-error\"", "src/a.md:5:1", "Title</a></h1>", "<p>42</p>", "x := 1"].map(|part| html.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{places:?}");
}

#[test]
fn many_slips_take_no_more_than_their_share_of_time() {
    for piece in ["<div>\n```slicegrow\n", "{{#slicegow 1}} ", "```go\n```slicegrow\n```\n"] {
        let report = render(&piece.repeat(5_000), Format::Html).unwrap_err().to_string();
        assert!(report.matches("error[invalid]").count() >= 5_000);
    }
}
