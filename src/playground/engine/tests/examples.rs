//! The playground's examples and the tutorials' blocks work on every release that a reader may pick.

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{answer, answers_for, assert_has, assert_lacks, text, texts};
use crate::block::{Block, Mapped, Plan};
use crate::language::Language;
use crate::playground::controls;
use crate::settings::{BlockKind, BookConfig};

/// Each example's title, and the edit that the page's script sends for it.
fn examples() -> Vec<(String, Value)> {
    let mut examples: Vec<(String, Value)> = serde_json::from_value(controls::examples(Language::En, true)).unwrap();
    for (_, edit) in examples.iter_mut().filter(|(_, edit)| edit["compare"] == "on") {
        edit["go"] = "all".into();
    }
    examples
}

#[test]
fn every_example_has_a_result_on_every_release() {
    for (_, mut edit) in examples() {
        edit["go"] = "all".into();
        let answer = answer("go", "", edit);
        assert_lacks(&answer["result"], "No result for");
        assert_lacks(&answer["result"], "The chosen view");
    }
}

#[test]
fn an_example_shows_what_its_title_promises_whichever_release_the_book_has() {
    for ((title, edit), go) in examples().into_iter().flat_map(|example| [(example.clone(), "1.17"), (example, "1.27")])
    {
        let answer = answer(&format!("go go={go}"), "", edit);
        match &*title {
            "Two slices share an array" => assert_has(&text(&answer), "all[2] and top[2] are the same cell"),
            "How a slice grows" => assert_has(&text(&answer), "The rule changes here"),
            "Which release is this?" => assert_eq!(texts(&answer, "samp"), ["4 1", "3 1", "4 4"]),
            "An append inside a call" => assert_has(&text(&answer), "[0] [0 7]"),
            "Why 4 and not 1?" => {
                assert_eq!(texts(&answer, "samp"), ["4 1 [1]"]);
                assert_has(&text(&answer), "32-byte stack buffer that holds 4 elements");
            }
            "A small slice keeps a large array" => assert_has(&text(&answer), "but keeps all 1 MiB from being freed"),
            _ => panic!("nothing is tested of {title:?}"),
        }
    }
}

/// The functions that the tutorials teach although older releases lack them.
const TAUGHT: [&str; 6] =
    ["slices.Clone", "slices.Delete", "slices.Grow", "slices.Collect", "strings.Builder", "io.ReadAll"];

#[test]
fn a_tutorials_block_compiles_on_every_release_unless_it_teaches_something_newer() {
    let (book, mut faults, mut count) = (BookConfig::default(), Vec::new(), 0);
    let fence = Regex::new(r"(?m)^```(go,slicegrow.*)\n((?s:.*?))^```").unwrap();
    let block = |found: Captures<'_>| Block { body: Mapped::verbatim(&found[2], 0), ..Block::of_info(&found[1]) };
    for folder in ["book/tutorial", "examples/zh-book/src"] {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let blocks = Vec::from_iter(fence.captures_iter(&std::fs::read_to_string(&path).unwrap()).map(block));
            let plan = Plan::of(&blocks, &book);
            let mut members = plan.members();
            members.retain(|member| member.kind == BlockKind::Go);
            let edits =
                members.iter().map(|member| (member.index.to_string(), json!({ "go": "all", "show": "output" })));
            let answers = answers_for(&plan, &book, edits.collect());
            for member in &members {
                let mut program =
                    members.iter().filter(|other| other.root == member.root && other.index <= member.index);
                let teaches_newer = program.any(|other| TAUGHT.iter().any(|name| other.code.contains(name)));
                let answer = &answers[member.index.to_string()];
                let text = text(answer).to_string();
                if answer["result"].is_null() || !teaches_newer && text.contains("requires Go") {
                    faults.push(format!("{}: {} {text}", path.display(), member.code));
                }
                count += 1;
            }
        }
    }
    assert!(count > 40 && faults.is_empty(), "{count} blocks: {faults:#?}");
}
