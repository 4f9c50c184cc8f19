//! Works out whether mdbook-i18n-helpers has translated the chapters that we receive, or is about to extract messages
//! from them.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

/// The name of the renderer that extracts a book's messages for translators.
pub(super) const EXTRACTOR: &str = "xgettext";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Translation {
    /// The text is as the author wrote it.
    Absent,
    /// `mdbook-gettext` has rewritten the text.
    Done,
    /// The text goes to the message extractor next. It must be left unchanged, so that the catalogue has the blocks and
    /// values as the author wrote them.
    Extracting,
}

impl Translation {
    /// `config` is the whole configuration that mdBook passes to a preprocessor.
    pub(super) fn of(root: &Path, config: &Value, renderer: &str) -> Self {
        let (all, gettext) = (&config["preprocessor"], &config["preprocessor"]["gettext"]);
        let catalogue = |language| root.join(gettext["po-dir"].as_str().unwrap_or("po")).join(format!("{language}.po"));
        let has_catalogue = || config["book"]["language"].as_str().is_some_and(|language| catalogue(language).exists());
        if gettext.is_object() && !is_gettext_first(all) {
            Self::Absent
        } else if renderer == EXTRACTOR {
            Self::Extracting
        } else if gettext.is_object() && has_catalogue() {
            Self::Done
        } else {
            Self::Absent
        }
    }
}

/// Whether mdBook runs `gettext` before `slicegrow`.
///
/// mdBook runs preprocessors in rounds. A preprocessor's round is the first one after all those that `before` and
/// `after` make it follow. Within a round they run in the order of their names, which puts `gettext` first.
fn is_gettext_first(preprocessors: &Value) -> bool {
    let mut orders = Vec::new();
    for (name, table) in preprocessors.as_object().into_iter().flatten() {
        let exists = |other: &&str| matches!(*other, "links" | "index") || preprocessors[other].is_object();
        let others = |key: &str| table[key].as_array().into_iter().flatten().filter_map(Value::as_str).filter(exists);
        orders.extend(others("before").map(|later| (&**name, later)));
        orders.extend(others("after").map(|earlier| (earlier, &**name)));
    }
    let mut rounds = HashMap::<&str, usize>::new();
    // Each pass over the constraints moves a preprocessor behind its predecessors. As many passes as there are
    // constraints settle even the longest chain.
    for (earlier, later) in orders.iter().flat_map(|_| &orders) {
        let round = rounds.get(later).copied().unwrap_or(0).max(rounds.get(earlier).map_or(1, |round| round + 1));
        rounds.insert(later, round);
    }
    rounds.get("gettext") <= rounds.get("slicegrow")
}
