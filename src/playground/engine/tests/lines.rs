//! Errors, views and the editor give a line the same number.

use serde_json::json;

use super::{answer, assert_has, text, texts};
use crate::block::{Block, Mapped, Plan};
use crate::settings::BookConfig;

const CODE: &str = "# var sink []int\nn := 1\n// snapshot\nsink = make([]int, 9999)\nfor range n {}\n// Output:\n";

#[test]
fn the_authors_code_is_numbered_as_the_page_shows_it() {
    let (block, book) = (Block { body: Mapped::verbatim(CODE, 0), ..Block::of_info("go") }, BookConfig::default());
    assert_eq!(Plan::of([&block], &book).members()[0].unnumbered, [0, 2, 5]);
    assert_has(&text(&answer("go", CODE, json!({ "go": "1.21" }))), "Line 3: range over an integer");
    assert_has(&text(&answer("go", CODE, json!({ "show": "escape" }))), "make([]int, 9999) on line 2");
    assert_eq!(texts(&answer("go", CODE, json!({ "show": "cost" })), "td")[0], "2");
}

#[test]
fn every_line_of_a_readers_code_counts() {
    let code = CODE.replace("# ", "");
    assert_has(&text(&answer("go", CODE, json!({ "code": code, "go": "1.21" }))), "Line 5: range over an integer");
    assert_has(&text(&answer("go", CODE, json!({ "code": code, "show": "escape" }))), "make([]int, 9999) on line 4");
    assert_eq!(texts(&answer("go", CODE, json!({ "code": code, "show": "cost" })), "td")[0], "4");
}

#[test]
fn a_listing_has_numbers_if_its_results_name_lines() {
    let page =
        |info: &str| crate::render(&format!("```go,slicegrow {info}\n{CODE}```\n"), crate::Format::Html).unwrap();
    for info in ["show=code,escape", "show=code,cost"] {
        let page = page(info);
        assert!(page.contains("```go,sg-numbered,sg-lines-h1-4,hidelines=#\n"), "{page}");
        assert!(page.contains(r#".sg-lines-h1-4::before{content:"\a 1\a 2\a 3\a 4\a "}"#), "{page}");
        assert!(page.contains(r#".sg-lines-h1-4.hide-boring::before{content:"1\a 2\a 3\a 4\a "}"#), "{page}");
    }
    assert!(!page("show=code,memory").contains("sg-lines-"));
}
