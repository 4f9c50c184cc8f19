//! Tests of `{{#include}}` and mdBook's other links, both where `render` expands them and where mdBook has done so
//! first.

use std::path::Path;

use mdbook_driver::MDBook;
use tempfile::TempDir;

use crate::mdbook::build;
use crate::support::{folder, run_in};

fn book(chapter: &str) -> TempDir {
    folder(&[
        ("book.toml", "[preprocessor.slicegrow]\nafter = ['links']"),
        ("src/SUMMARY.md", "- [A](a.md)"),
        ("src/a.md", chapter),
        ("src/x", "1\r\n// ANCHOR: a\n3\nANCHOR: b\n5\nANCHOR_END: b\nANCHOR_END: a\n8\nANCHOR: a\n10\n"),
        ("src/sub/outer", "<{{#include\ninner}} \\{{#include inner}}>"),
        ("src/sub/inner", "inner"),
        ("src/empty", ""),
    ])
}

/// Expands the chapter with mdBook's own `links` preprocessor, whose result ours must match.
fn by_mdbook(root: &Path) -> String {
    std::fs::write(root.join("book.toml"), "[output.markdown]").unwrap();
    MDBook::load(root).unwrap().build().unwrap();
    std::fs::read_to_string(root.join("book/a.md")).unwrap()
}

#[test]
fn render_expands_links_as_mdbook_does() {
    let selections = ["", ":3", ":0", ":2:4", ":4:2", ":8:", "::2", ":2:x", ":a", ":b", ":none", ":99", ":1:2:3"];
    let selecting =
        ["include", "rustdoc_include"].map(|kind| selections.map(|it| format!("[{{{{#{kind} x{it}}}}}]\n")));
    for chapter in [
        &selecting.concat().concat(),
        "\\{{#include x}} and {{#include x}}\n{{#include x:1}} and \\{{#include x}} and }}\n",
        "\\{{ #include x:1}} \\\\{{#include x}}\n\\{{#include\nx:1}} {{{#include x:1}}} {{ #include  x:1 more }}",
        "{{#include sub/outer}}{{#include empty}}{{#include missing}}{{#include sub}}{{#Include x}}{{#include }}",
        "\u{feff}{{#title A title}}{{#other {{#include x}} {{#playground sub/inner editable no_run}}{{#playground x}}",
        "once \\{{#title T}}\n{{#include a.md}}",
        "twice {{#include a.md}} {{#include ./a.md}}",
        "part\n{{#include a.md:1}}",
    ] {
        let book = book(chapter);
        let rendered = run_in(book.path(), &["render", "src/a.md"], "");
        assert_eq!(rendered.out, by_mdbook(book.path()), "{chapter}\n{}", rendered.err);
    }
}

#[test]
fn a_chapter_that_multiplies_itself_meets_a_limit() {
    for (filler, copies) in [(1, 3), (1, 300), (1 << 20, 2)] {
        let book = book(&format!("{}\n{}", "a".repeat(filler), "{{#include a.md}}\n".repeat(copies)));
        for args in [&["render", "src/a.md"][..], &["export", "src/a.md:1"], &["verify", "--replay", "src/empty"]] {
            let error = run_in(book.path(), args, "").err;
            assert!(error.starts_with("error[limit]") && error.contains("--> src/a.md:"), "{error:.500}");
        }
    }
}

#[test]
fn an_escaped_value_stays_however_it_is_written() {
    let book = book(
        "\\{{#SliceGrow 1+1}} is {{#SliceGrow 1+1}}, \\{{#slicegrow 3}}\n\n\\{{ #slicegrow 4}} {{ #slicegrow 5}}\n\n\
         \\{{#slicegrow opens {{#slicegrow 6}}\n\n\\{{#slicegow 7}} {{#include sub/inner}}\n\n<div>\\{{#slicegrow 8}}</div>",
    );
    let html = build(book.path()).unwrap();
    for part in [
        "<p>{{#SliceGrow 1+1}} is 2, {{#slicegrow 3}}</p>",
        "<p>{{ #slicegrow 4}} 5</p>",
        "<p>{{#slicegrow opens 6</p>",
        "<p>{{#slicegow 7}} {{#include sub/inner}}</p>",
        "<div>{{#slicegrow 8}}</div>",
    ] {
        assert!(html.contains(part), "{part} is not in {html}");
    }
    let json = run_in(book.path(), &["render", "--json", "src/a.md"], "");
    assert_eq!((json.code, json.out.matches("\"runs\"").count()), (Some(0), 3));
}

#[test]
fn an_include_that_cannot_be_read_is_named() {
    let gbk = b"// \xc7\xd0\xc6\xac\nprint(1)\n".to_vec();
    let utf16 = "\u{feff}```slicegrow\n```\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (chapter, bytes, cause) in [
        ("```go,slicegrow\n{{#include part}}\n```", gbk.clone(), "src/part, because it is not UTF-8"),
        ("```slicegrow\n{{#include missing}}\n```", Vec::new(), "cannot include src/missing: "),
        ("text\n{{#include part}}", [&gbk[..], b"```slicegrow\n```\n"].concat(), "not UTF-8"),
        ("text\n{{#include part}}", utf16, "not UTF-8"),
    ] {
        let book = book(chapter);
        std::fs::write(book.path().join("src/part"), bytes).unwrap();
        let rendered = run_in(book.path(), &["render", "src/a.md"], "");
        assert_eq!(rendered.code, Some(1));
        for error in [rendered.err, build(book.path()).unwrap_err()] {
            assert!(error.contains(cause) && error.contains("--> src/a.md:2:1"), "{error}");
        }
    }
    // If the unreadable file holds no block, the plugin only warns, as mdBook does.
    let book = book("text\n{{#include part}}");
    std::fs::write(book.path().join("src/part"), gbk).unwrap();
    let rendered = run_in(book.path(), &["render", "src/a.md"], "");
    assert!(rendered.code == Some(0) && rendered.err.starts_with("warning: src/a.md:2: cannot include"));
    assert!(build(book.path()).is_ok());
}
