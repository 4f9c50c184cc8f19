//! Where this run stands among the tools of mdbook-i18n-helpers.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

/// The renderer that gathers a book's messages.
pub(super) const EXTRACTOR: &str = "xgettext";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Translation {
    /// The text is the author's.
    Absent,
    /// `mdbook-gettext` has rewritten the text.
    Done,
    /// The text is on its way to the catalogue, which must have blocks and values as they were written.
    Extracting,
}

impl Translation {
    /// `config` is mdBook's own.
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

/// mdBook runs preprocessors in rounds, each once all that it must follow have run, and by name within a round.
fn is_gettext_first(preprocessors: &Value) -> bool {
    let mut orders = Vec::new();
    for (name, table) in preprocessors.as_object().into_iter().flatten() {
        let exists = |other: &&str| matches!(*other, "links" | "index") || preprocessors[other].is_object();
        let others = |key: &str| table[key].as_array().into_iter().flatten().filter_map(Value::as_str).filter(exists);
        orders.extend(others("before").map(|later| (&**name, later)));
        orders.extend(others("after").map(|earlier| (earlier, &**name)));
    }
    let mut rounds = HashMap::<&str, usize>::new();
    // No chain is longer than all the orders together.
    for (earlier, later) in orders.iter().flat_map(|_| &orders) {
        let round = rounds.get(later).copied().unwrap_or(0).max(rounds.get(earlier).map_or(1, |round| round + 1));
        rounds.insert(later, round);
    }
    rounds.get("gettext") <= rounds.get("slicegrow")
}
