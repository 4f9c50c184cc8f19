//! Tests of translated books, with chapters as the tools of mdbook-i18n-helpers hand them over. `.ci/translation` runs
//! the real tools.

use serde_json::{Value, json};

use crate::mdbook::chapter;
use crate::support::{folder, markdown, run};

fn usual() -> Value {
    json!({ "gettext": { "after": ["links"] }, "slicegrow": { "after": ["links"] } })
}

fn preprocess(renderer: &str, preprocessors: Value, written: &str, received: &str) -> Result<String, String> {
    let book = folder(&[("src/a.md", written), ("po/da.po", "")]);
    let config = json!({ "book": { "language": "da" }, "preprocessor": preprocessors });
    let context = json!({ "root": book.path(), "renderer": renderer, "mdbook_version": "0.5.4", "config": config });
    let finished = run(&[], &json!([context, { "items": [chapter(received, &[])] }]).to_string());
    let book: Value = serde_json::from_str(&finished.out).map_err(|_| finished.err)?;
    Ok(book["items"][0]["Chapter"]["content"].as_str().unwrap().to_owned())
}

#[test]
fn a_rewritten_value_is_evaluated_as_it_was_written() {
    for (written, received, value) in [
        ("cap(append([]*int{nil}, nil))", r"cap(append(\[\]\*int{nil}, nil))", "2"),
        ("2*3*4", "2_3_4", "24"),
        (r#"len("&lt;")"#, r#"len("\<")"#, "4"),
        (r#"len("\"}}\\n")"#, r#"len(""}}\\n")"#, "5"),
        ("1 +\n  2", "1 + 2", "3"),
    ] {
        let [written, received] = [written, received].map(|code| format!("{{{{#slicegrow {code}}}}}"));
        let page = preprocess(
            "html",
            usual(),
            &format!("a {written} b {{{{#slicegrow 7}}}}"),
            &format!("{{{{#slicegrow 7}}}} x {received} y"),
        );
        assert_eq!(page, Ok(format!("7 x {value} y")));
    }
}

#[test]
fn a_rewritten_info_string_is_read_as_it_was_written() {
    for (written, received) in [(r#""a \"b\" &amp;""#, r#""a "b" &""#), ("'`append`'", "'`append`'")] {
        let block = |marker: &str, caption: &str| {
            let example = format!("````text\n```go,slicegrow caption={received}\n```\n````\n");
            format!("{example}\n> {marker}go,slicegrow caption={caption}\n> print(1) /*\n> ~~~\n> */\n> {marker}\n")
        };
        let (written, received) = (block("~~~~", written), block("````", received));
        assert_eq!(preprocess("markdown", usual(), &written, &received).unwrap(), markdown(&written));
    }
}

#[test]
fn an_escaped_value_stays_wherever_the_translator_puts_it() {
    let written = "\\{{#slicegrow 1}}\n{{#slicegrow 2}}\n\n\\{{#slicegrow 3}} gives {{#slicegrow 3}}";
    let received = "{{#slicegrow 2}} {{#slicegrow 1}}\n\n{{#slicegrow 3}} giver {{#slicegrow 3}}";
    assert_eq!(
        preprocess("html", usual(), written, received).unwrap(),
        "2 {{#slicegrow 1}}\n\n{{#slicegrow 3}} giver 3"
    );
}

#[test]
fn a_value_whose_original_is_in_doubt_is_refused() {
    assert_eq!(preprocess("html", usual(), "none", r"{{#slicegrow len(\[\]int{1})\*2}}").unwrap(), "2");
    for (written, hint) in
        [("{{#slicegrow 2*3*5}}", "copy the value"), ("{{#slicegrow 2*3*4}} {{#slicegrow 2_3_4}}", "add a space")]
    {
        let error = preprocess("html", usual(), written, "{{#slicegrow 2_3_4}} {{#slicegrow 2_3_4}}").unwrap_err();
        assert!(error.contains(hint) && error.contains("src/a.md:1:"), "{error}");
    }
}

#[test]
fn the_catalogue_gets_the_text_that_gettext_will_meet() {
    let text = "{{#slicegrow 1 + 1}}";
    for (preprocessors, extracted) in [
        (usual(), text),
        (json!({ "slicegrow": {} }), text),
        (json!({ "gettext": { "after": ["links"] }, "slicegrow": { "after": ["links"], "before": ["gettext"] } }), "2"),
        (
            json!({ "gettext": { "after": ["z"] }, "z": { "after": ["links"] }, "slicegrow": { "after": ["links"] } }),
            "2",
        ),
        (json!({ "gettext": { "after": ["links"] }, "slicegrow": {} }), "2"),
    ] {
        assert_eq!(preprocess("xgettext", preprocessors.clone(), text, text).unwrap(), extracted, "{preprocessors}");
    }
}
