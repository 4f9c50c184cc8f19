//! Tests with mdBook as the host, both over its JSON protocol and as a library.

use std::path::Path;

use mdbook_driver::MDBook;
use mdbook_slicegrow::Slicegrow;
use serde_json::{Value, json};

use crate::support::{Finished, folder, go, run, run_in, settings};

pub(crate) fn chapter(content: &str, nested: &[Value]) -> Value {
    json!({ "Chapter": { "name": "A", "content": content, "sub_items": nested, "path": "a.md", "source_path": "a.md", "future": 1 } })
}

fn preprocess(root: &Path, version: &str, renderer: &str, config: Value, book: &Value) -> Finished {
    let context = json!({ "root": root, "renderer": renderer, "mdbook_version": version, "config": { "preprocessor": { "slicegrow": config } } });
    run(&[], &json!([context, book]).to_string())
}

pub(crate) fn build(root: &Path) -> Result<String, String> {
    let mut book = MDBook::load(root).unwrap();
    book.with_preprocessor(Slicegrow).build().map_err(|error| format!("{error:#}"))?;
    Ok(std::fs::read_to_string(root.join("book/a.html")).unwrap())
}

const SUMMARY: (&str, &str) = ("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)");
const CONFIG: &str = "[preprocessor.slicegrow]\nafter = ['links']\n";

#[test]
fn both_protocols_are_echoed_without_a_warning() {
    let items = |text: &str| json!([{ "PartTitle": "P" }, "Separator", chapter("plain", &[chapter(text, &[])])]);
    type Wrap = fn(Value) -> Value;
    let books: [(&str, Wrap); 2] = [
        ("0.4.52", |items| json!({ "sections": items, "__non_exhaustive": null })),
        ("0.5.4", |items| json!({ "items": items })),
    ];
    for (version, book) in books {
        let finished = preprocess(
            Path::new("nowhere"),
            version,
            "html",
            json!({ "optional": null }),
            &book(items("{{#slicegrow 2 * 3}}")),
        );
        assert_eq!((serde_json::from_str::<Value>(&finished.out).unwrap(), &*finished.err), (book(items("6")), ""));
    }
    let later = preprocess(Path::new("nowhere"), "0.9.0", "html", json!({}), &json!({ "items": [] }));
    assert!(later.code == Some(0) && later.err.starts_with("warning"));
    assert!(run(&[], "not json").err.contains("expected a book from mdBook"));
}

#[test]
fn other_renderers_get_markdown_that_mdbook_test_leaves_alone() {
    let book = json!({ "items": [chapter(&go("show=code,output,memory,chart,explain", "s := append([]int{1}, 2)\nprint(1)"), &[])] });
    for renderer in ["test", "markdown", "epub"] {
        assert_eq!(run(&["supports", renderer], "").code, Some(0));
        let out = preprocess(Path::new("nowhere"), "0.5.4", renderer, json!({}), &book).out;
        let content =
            serde_json::from_str::<Value>(&out).unwrap()["items"][0]["Chapter"]["content"].as_str().unwrap().to_owned();
        let openings: Vec<_> = content.lines().filter(|line| line.starts_with("```")).step_by(2).collect();
        assert!(
            openings == ["```go", "```text", "```text"] && !content.contains('<') && content.contains("| factor |"),
            "{content}"
        );
    }
}

#[test]
fn an_unquoted_release_keeps_its_zero() {
    let book =
        folder(&[("book.toml", &format!("{CONFIG}go = 1.20")), SUMMARY, ("src/a.md", &settings("")), ("src/b.md", "")]);
    assert!(build(book.path()).unwrap().contains("Go 1.20 · amd64"));
    // mdBook sends this configuration for MDBOOK_PREPROCESSOR__SLICEGROW__GO=1.10.
    let overridden = preprocess(
        book.path(),
        "0.4.52",
        "html",
        json!({ "go": 1.1 }),
        &json!({ "sections": [chapter(&settings(""), &[])] }),
    );
    assert!(overridden.out.contains("Go 1.10 · amd64"), "{}", overridden.err);
}

#[test]
fn included_blocks_are_evaluated_and_escaped_values_are_not() {
    let book = folder(&[
        ("book.toml", CONFIG),
        SUMMARY,
        (
            "src/a.md",
            "{{#include part.txt}}\n\n```go,slicegrow\n{{#include main.go:body}}\n```\n\n\\{{#slicegrow 1}}\n\nsix: {{#slicegrow 6}}",
        ),
        ("src/b.md", ""),
        ("src/part.txt", "\u{feff}```slicegrow\r\nlen = 512\r\nappend = 1\r\n```\r\n"),
        ("src/main.go", "func main() {\n// ANCHOR: body\nprint(12 * 12)\n// ANCHOR_END: body\n}"),
    ]);
    let html = build(book.path()).unwrap();
    assert!(
        [">848<", "<samp>144</samp>", "{{#slicegrow 1}}", "six: 6"].iter().all(|part| html.contains(part)),
        "{html}"
    );
}

#[test]
fn all_errors_fail_the_build_with_their_true_places() {
    let book = folder(&[
        ("book.toml", CONFIG),
        SUMMARY,
        ("src/a.md", "{{#title T}}\n{{#include ../parts/long.md:2:}}\n\n```slicegrow\nnope = 1\n```\n"),
        (
            "src/b.md",
            "```go,slicegrow\n{{#include ../parts/main.go:2:3}}\n```\n\n{{#include ../parts/main.go:1}} and {{#slicegrow y}}",
        ),
        ("parts/long.md", "1\n2\n\n```slicegrow\nnope = 1\n```\n"),
        ("parts/main.go", "text\r\nn := 1\r\nn = \"一\"\r\n"),
    ]);
    let report = build(book.path()).unwrap_err();
    let places: Vec<_> = report.lines().filter_map(|line| line.trim().strip_prefix("--> ")).collect();
    assert_eq!(places, ["parts/long.md:5:1", "src/a.md:5:1", "parts/main.go:3:5", "src/b.md:5:50"], "{report}");
    let failed =
        preprocess(book.path(), "0.5.4", "html", json!({}), &json!({ "items": [chapter(&settings("nope = 1"), &[])] }));
    assert_eq!((failed.code, &*failed.out), (Some(1), ""));
}

#[test]
fn on_error_show_draws_the_error_and_writes_no_sources() {
    let book = folder(&[
        ("book.toml", &format!("{CONFIG}on-error = 'show'")),
        SUMMARY,
        ("src/a.md", "```slicegrow\n'<b>' = 1\n```\nafter"),
        ("src/b.md", ""),
    ]);
    let html = build(book.path()).unwrap();
    assert!(
        html.contains("error[invalid]: unknown key `&lt;b&gt;`")
            && html.contains("src/a.md:2:1")
            && html.contains("<p>after</p>"),
        "{html}"
    );
    assert_eq!(std::fs::read_dir(book.path().join("src")).unwrap().count(), 3);
}

#[test]
fn mistakes_in_book_toml_have_their_place() {
    for (line, place, words) in [
        ("version = '1.20'", "book.toml:3:1", "write: go = \"1.20\""),
        ("types.User = 'struct{ a Nope }'", "book.toml:3:14", "undefined: Nope"),
        ("[book]\ntitle\u{a0}= 'x'", "book.toml:4:6", "write: title = 'x'"),
    ] {
        let book = folder(&[("book.toml", &format!("{CONFIG}{line}")), ("src/a.md", "")]);
        let report = run_in(book.path(), &["render", "src/a.md"], "").err;
        assert!(report.contains(place) && report.contains(words), "{report}");
    }
}

#[test]
fn diagram_cells_stay_out_of_the_search_index() {
    let book = folder(&[
        ("book.toml", CONFIG),
        SUMMARY,
        ("src/a.md", &format!("# A\n\nfindable\n\n{}", go("show=memory", "s := []int{1111 * 7}"))),
        ("src/b.md", ""),
    ]);
    assert!(build(book.path()).unwrap().contains("7777"));
    let files = std::fs::read_dir(book.path().join("book")).unwrap().map(|file| file.unwrap().path());
    let index = std::fs::read_to_string({ files }.find(|path| path.to_string_lossy().contains("searchindex")).unwrap())
        .unwrap();
    assert!(index.contains("findable") && !index.contains("7777") && !index.contains("color-mix"));
}

#[test]
fn without_the_playground_no_engine_is_published_and_the_authors_files_are() {
    let engine = "self.slicegrowEngine = [];";
    let files = [
        ("src/slicegrow-engine-0000000000000000.js", engine, false),
        ("src/slicegrow-engine-1111111111111111.js", &engine[..7], false),
        ("src/slicegrow-engine-2222222222222222.js", "the author's", true),
        ("src/slicegrow-engine-copy.js", engine, true),
    ];
    let book = folder(&[("book.toml", CONFIG), SUMMARY, ("src/a.md", ""), ("src/b.md", "")]);
    for (name, text, _) in &files {
        std::fs::write(book.path().join(name), text).unwrap();
    }
    build(book.path()).unwrap();
    for (name, _, is_published) in files {
        assert_eq!(book.path().join(name.replace("src/", "book/")).exists(), is_published, "{name}");
    }
}

#[test]
fn the_books_hidelines_takes_nothing_from_a_visible_line() {
    let config = format!("{CONFIG}[output.html.code.hidelines]\ngo = '~'");
    let constraint = "type Key interface {\n\t~int | ~string\n}\ns := []int{1}";
    for block in [
        go("hidelines=!! show=code", constraint),
        go("hidelines=!! show=steps", constraint),
        go("show=code", "text := `\n~int | ~string`"),
        go("show=steps", "text := `\n~int | ~string`"),
    ] {
        let book = folder(&[("book.toml", &config), SUMMARY, ("src/a.md", &block), ("src/b.md", "")]);
        let page = build(book.path()).unwrap();
        assert!(page.contains("~int | ~string") && !page.contains("class=\"boring\""), "{block}");
    }
}
