//! Reads one file of `locales/`, and checks that it has the same messages and placeholders as the English one.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

/// The messages of one language.
pub(crate) struct Catalogue {
    /// The values of `book.language` that choose this language.
    pub(crate) tags: Vec<String>,
    /// The text of each message, by its section and then by its key.
    pub(crate) sections: BTreeMap<String, BTreeMap<String, String>>,
}

impl Catalogue {
    pub(crate) fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let mut table: toml::Table = text.parse()?;
        let tags = table.remove("tags").ok_or("`tags` is missing")?;
        Ok(Self { tags: tags.try_into()?, sections: table.try_into()? })
    }

    /// The text of each message, by its full name, such as `memory.was`.
    fn messages(&self) -> BTreeMap<String, &str> {
        let mut messages = BTreeMap::new();
        for (section, texts) in &self.sections {
            for (key, text) in texts {
                messages.insert(format!("{section}.{key}"), text.as_str());
            }
        }
        messages
    }

    /// An error message for each message of this catalogue that is missing, is not in the English catalogue, or has other
    /// placeholders than the English one.
    pub(crate) fn faults(&self, english: &Self) -> Vec<String> {
        let own = self.messages();
        let english = english.messages();
        let mut faults = Vec::new();
        for (key, original) in &english {
            match own.get(key).map(|text| placeholders(text)) {
                None => faults.push(format!("{key} is missing")),
                Some(None) => {
                    faults.push(format!("{key} has a brace that is not part of a placeholder such as {{count}}"))
                }
                Some(names) if names != placeholders(original) => {
                    faults.push(format!("{key} must have the same placeholders as {original:?}"));
                }
                Some(_) => {}
            }
        }
        for key in own.keys().filter(|key| !english.contains_key(*key)) {
            faults.push(format!("{key} is not among the English messages"));
        }
        faults
    }
}

/// The names of the placeholders in `text`, such as `count` in `{count} bytes`. Returns `None` if the text has a brace that
/// is not part of a well-formed placeholder.
pub(crate) fn placeholders(text: &str) -> Option<BTreeSet<&str>> {
    if text.matches('{').count() != text.matches('}').count() {
        return None;
    }
    let mut names = BTreeSet::new();
    for after_brace in text.split('{').skip(1) {
        let (name, _) = after_brace.split_once('}')?;
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
            return None;
        }
        names.insert(name);
    }
    Some(names)
}
