//! Tests that send the engine what a page's script would, and read its answers.

mod comparing;
mod edits;
mod examples;
mod lines;
mod mistakes;
mod printing;

use scraper::{Html, Selector};
use serde_json::{Value, json};

use crate::block::{Block, Mapped, Plan};
use crate::language::Language;
use crate::playground::page::{describe, written};
use crate::settings::BookConfig;

/// Runs the engine on blocks that are each given as an info string and a body, and returns its answers by id. An empty
/// info string makes the block a value in prose.
fn answers(blocks: &[(&str, &str)], edits: Value) -> Value {
    answers_in(Language::En, blocks, edits)
}

fn answers_in(language: Language, blocks: &[(&str, &str)], edits: Value) -> Value {
    let block = |(info, body): &(&str, &str)| Block {
        body: Mapped::verbatim(body, 0),
        is_value: info.is_empty(),
        ..Block::of_info(info)
    };
    let (blocks, book) = (Vec::from_iter(blocks.iter().map(block)), BookConfig { language, ..BookConfig::default() });
    answers_for(&Plan::of(&blocks, &book), &book, edits)
}

fn answers_for(plan: &Plan<'_>, book: &BookConfig, edits: Value) -> Value {
    let members = Vec::from_iter(plan.members().iter().map(|member| written(member, None, book.language)));
    let request = json!({ "book": describe(book), "blocks": members, "edits": edits }).to_string();
    let answers = super::answers(&serde_json::from_str(&request).unwrap());
    answers.iter().map(|answer| (answer.id.to_string(), json!(answer))).collect()
}

/// The answer for a lone block, after the reader has made the `edit`.
fn answer(info: &str, body: &str, edit: Value) -> Value {
    answers(&[(info, body)], json!({ "0": edit }))["0"].take()
}

fn html(answer: &Value) -> Html {
    Html::parse_fragment(answer["result"].as_str().or(answer["problem"]["html"].as_str()).unwrap())
}

/// The text of each element in an answer's result or problem that `selector` matches.
fn texts(answer: &Value, selector: &str) -> Vec<String> {
    html(answer).select(&Selector::parse(selector).unwrap()).map(|element| element.text().collect()).collect()
}

/// All the text of an answer.
fn text(answer: &Value) -> Value {
    html(answer).root_element().text().collect::<String>().into()
}

#[track_caller]
fn assert_has(text: &Value, phrase: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(phrase)), "{phrase:?} is not in {text}");
}

#[track_caller]
fn assert_lacks(text: &Value, phrase: &str) {
    assert!(text.as_str().is_some_and(|text| !text.contains(phrase)), "{phrase:?} is in {text}");
}
