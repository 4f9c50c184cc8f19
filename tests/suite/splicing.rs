//! Tests that results are spliced in correctly inside lists, quotes and other Markdown, where other mdBook plugins are
//! known to go wrong.

use mdbook_slicegrow::{Format, render};

use crate::support::{go, markdown, page, refused, runs, settings};

const FORMATS: [Format; 2] = [Format::Html, Format::Markdown];

fn indented(first: &str, rest: &str, block: &str) -> String {
    block.lines().enumerate().map(|(at, line)| format!("{}{line}\n", if at == 0 { first } else { rest })).collect()
}

#[test]
fn results_stay_inside_their_container() {
    let block = go(
        "show=code,output,table,memory",
        "var s []int\n\nif true {\n\ts = append(s, 1)\n}\nfmt.Println(s, \"\\n\\nend\")",
    );
    for (before, first, rest, closing) in [
        ("", "- ", "  ", "</li>"),
        ("10. text\n", "    ", "    ", "</li>"),
        ("", "> ", "> ", "</blockquote>"),
        ("", ">", ">", "</blockquote>"),
        ("", "> 1. ", ">    ", "</li>"),
        ("> [!NOTE]\n", "> ", "> ", "</blockquote>"),
        ("a[^n]\n\n", "[^n]: ", "    ", "</div>\n<p>after"),
        ("term\n", ": ", "  ", "</dd>"),
        ("- text\n\n", "\t", "\t", "</li>"),
    ] {
        for format in FORMATS {
            let html = page(&format!("{before}{}{rest}inside\n\nafter\n", indented(first, rest, &block)), format);
            let positions = ["language-go", "\nif true {\n", "<table", "Go 1.27", "<p>inside</p>", closing]
                .map(|part| html.rfind(part));
            assert!(positions[0].is_some() && positions.is_sorted(), "{first:?} {format:?} {positions:?}\n{html}");
        }
    }
}

#[test]
fn a_block_does_not_restart_list_numbering() {
    for format in FORMATS {
        let html = page(&format!("1. one\n{}2. two\n", indented("   ", "   ", &settings("until = 2"))), format);
        assert_eq!((html.matches("<ol").count(), html.matches("<li>").count()), (1, 2), "{html}");
    }
}

#[test]
fn bytes_outside_a_block_are_unchanged() {
    let (before, after) =
        ("\u{feff}# 标题\r\n\r\n*  odd   list\r\n\r\nSetext\r\n===\r\n\r\n", "\r\n\r\n<b>\t中文</b>  \r\nno line end");
    for format in FORMATS {
        let result = render(&format!("{before}```slicegrow\r\ncaption = '扩容（一）'\r\n```{after}"), format).unwrap();
        assert!(
            result.starts_with(before)
                && result.ends_with(after)
                && result.contains("扩容（一）")
                && result.contains("2560"),
            "{result}"
        );
        assert!(!result.replace("\r\n", "").contains('\n'));
    }
}

#[test]
fn an_empty_fence_has_the_defaults_and_not_the_previous_block() {
    let result = markdown(&format!("{}\n```slicegrow\n```\n", settings("elem = 'byte'")));
    assert_eq!((result.matches("`[]byte`").count(), result.matches("`[]int`").count()), (1, 1));
}

#[test]
fn an_unclosed_fence_is_an_error() {
    assert_eq!(refused("text\n\n```slicegrow\nuntil = 3\n\n# Next\n", "invalid", "never closed"), (3, 1));
    refused("> ```slicegrow\n> until = 3\n\ntext\n", "invalid", "never closed");
    refused("so {{#slicegrow len(\"a\")\n\n}}", "invalid", "never closed");
}

#[test]
fn examples_of_blocks_stay_as_typed() {
    let chapter = "````markdown\n```slicegrow\nbad\n```\n{{#slicegrow 1}}\n````\n\n    ```slicegrow\n    ```\n\n`{{#slicegrow 1}}` \\{{#slicegrow 1}}\n\n\
                   <!--\n```slicegrow\n```\n{{#slicegrow 1}}\n-->\n\n```slicegrow-notes\n```\n\n```go title=slicegrow\n```\n";
    assert_eq!(markdown(chapter), chapter);
}

#[test]
fn values_in_prose() {
    assert_eq!(markdown("A {{#slicegrow cap(append([]int{1, 2}, 3, 4, 5))}}-cell array."), "A 6-cell array.");
    assert_eq!(markdown("容量是{{#slicegrow go=1.17 cap(append(make([]int, 512), 1))}}。"), "容量是1024。");
    assert_eq!(markdown("> a {{#slicegrow len(\"}}\") +\n> len([]int{1})}} b"), "> a 3 b");
    assert_eq!(page("{{#slicegrow [][]int{{1}, {2}}}}(x)", Format::Html), "<p>[[1] [2]](x)</p>\n");
    assert_eq!(page("{{#slicegrow 6}}. Yes.", Format::Html), "<p>6. Yes.</p>\n");
    assert!(
        page("|a|\n|-|\n|{{#slicegrow 1\\|2}} {{#slicegrow \"x\\x7cy\"}}|\n", Format::Html).contains("<td>3 x|y</td>")
    );
    assert_eq!(markdown("<div>{{#slicegrow \"<b>*\"}}</div>"), "<div>&#60;b&#62;*</div>");
    assert_eq!(refused("ab {{#slicegrow go=1.20 len(nope)}}", "invalid", "undefined: nope"), (1, 29));
    refused(
        "{{#slicegrow go=1.17,1.18 cap(append(make([]int, 512), 1))}}",
        "invalid",
        "1024 with Go 1.17 on amd64 but 848",
    );
    refused("{{#slicegrow []int{}[0]}}", "expectation", "index out of range");
    assert_eq!(runs("{{#slicegrow arch=386 unsafe.Sizeof(0)}}")[0]["output"], "4\n");
}

#[test]
fn an_authors_text_stays_text() {
    let hostile = "<script>*a* `b` [c](d) | e... -- &amp; $x$";
    let blocks = [
        settings(&format!(
            "caption = '1. {hostile}'\nelem = ['struct{{ a int \"<script>|\" }}', 'int']\nshow = ['table', 'layout', 'chart']"
        )),
        go("show=output,memory", &format!("s := []string{{{hostile:?}}}\nfmt.Println(s, \"\\n```\\n\\n<script>\")")),
    ];
    for (block, format) in blocks.iter().flat_map(|block| FORMATS.map(|format| (block, format))) {
        let html = page(block, format);
        assert!(html.contains("&lt;script&gt;*a* `b` [c](d) | e... -- &amp;amp; $x$"), "{html}");
        assert!(["<script", "<em>", "<a ", "<ol"].iter().all(|markup| !html.contains(markup)), "{html}");
    }
}

#[test]
fn a_chapter_has_one_style_sheet_whose_colours_are_the_themes() {
    let html = page(
        &format!("{}\n{}", settings("show = ['chart', 'layout']"), go("show=memory", "s := []int{1}")),
        Format::Html,
    );
    assert_eq!(html.matches("<style>").count(), 1);
    // Print has colours of its own, since paper is white in every theme.
    let html = regex::Regex::new(r"@media print\{.*</style>").unwrap().replace(&html, "");
    assert!(
        ["<script", " id=", "<link", "<?xml", "rgb(", "fill=", ":#"].iter().all(|unwanted| !html.contains(unwanted)),
        "{html}"
    );
    assert_eq!(html.matches("<svg ").count(), html.matches("role=\"img\" aria-label=\"").count());
}
