//! Every sentence that a view can write is written under its stated condition, and not where that condition fails.
//! `sentences.toml` has the conditions and the chapters.

use std::collections::{BTreeMap, BTreeSet};

use mdbook_slicegrow::Format;
use regex::Regex;
use serde::Deserialize;

use crate::support::page;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// The sections and messages that are only labels, such as a column's heading. They state nothing, so they need no
    /// condition.
    labels: Vec<String>,
    sentences: BTreeMap<String, BTreeMap<String, Sentence>>,
    chapters: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sentence {
    when: String,
    /// A chapter in which the condition holds. The next field is a similar chapter in which it fails.
    holds: String,
    fails: String,
    /// The text to look for on the page, if the message alone is too short to be told apart from others.
    text: Option<String>,
}

fn table() -> Table {
    toml::from_str(include_str!("sentences.toml")).unwrap()
}

/// The English texts, by section and name.
fn messages() -> BTreeMap<String, BTreeMap<String, String>> {
    let mut catalogue: toml::Table = include_str!("../../locales/en.toml").parse().unwrap();
    catalogue.remove("tags");
    catalogue.try_into().unwrap()
}

/// The page's HTML, with its code spans as plain text and without its styles and scripts.
fn words_of(chapter: &str) -> String {
    let markup = Regex::new("(?s)<style>.*?</style>|<script>.*?</script>|</?code>").unwrap();
    markup.replace_all(&page(chapter, Format::Html), "").replace("&quot;", "\"").replace("&amp;", "&")
}

#[test]
fn every_message_is_a_label_or_has_a_condition() {
    let table = table();
    let mut unaccounted = BTreeSet::new();
    for (section, names) in messages() {
        for name in names.keys() {
            let key = format!("{section}.{name}");
            let is_label = table.labels.contains(&section) || table.labels.contains(&key);
            let has_condition = table.sentences.get(&section).is_some_and(|own| own.contains_key(name));
            if is_label == has_condition {
                unaccounted.insert(key);
            }
        }
    }
    assert!(unaccounted.is_empty(), "{unaccounted:?}");
}

#[test]
fn a_sentence_is_written_only_under_its_condition() {
    let (table, messages, placeholder) = (table(), messages(), Regex::new(r"\\\{\w+\\\}").unwrap());
    let pages: BTreeMap<_, _> = table.chapters.iter().map(|(name, chapter)| (name, words_of(chapter))).collect();
    let mut faults = Vec::new();
    for (section, sentences) in &table.sentences {
        for (name, Sentence { when, holds, fails, text }) in sentences {
            let text = text.as_ref().unwrap_or(&messages[section][name]);
            let pattern = Regex::new(&placeholder.replace_all(&regex::escape(text), "[^<>]*")).unwrap();
            if !pattern.is_match(&pages[holds]) {
                faults.push(format!("`{holds}` lacks {section}.{name}, which is for when {when}"));
            }
            if pattern.is_match(&pages[fails]) {
                faults.push(format!("`{fails}` has {section}.{name}, which is only for when {when}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
