//! One file of `locales/`, and what makes it complete.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

pub(crate) struct Catalogue {
    /// The values of `book.language` that choose it.
    pub(crate) tags: Vec<String>,
    /// The texts by section and name.
    pub(crate) sections: BTreeMap<String, BTreeMap<String, String>>,
}

impl Catalogue {
    pub(crate) fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let mut table: toml::Table = text.parse()?;
        let tags = table.remove("tags").ok_or("`tags` is missing")?;
        Ok(Self { tags: tags.try_into()?, sections: table.try_into()? })
    }

    fn messages(&self) -> BTreeMap<String, &str> {
        let sections = self.sections.iter();
        sections
            .flat_map(|(section, texts)| texts.iter().map(move |(name, text)| (format!("{section}.{name}"), &**text)))
            .collect()
    }

    /// Each way in which its messages differ from the English ones.
    pub(crate) fn faults(&self, english: &Self) -> Vec<String> {
        let (own, english) = (self.messages(), english.messages());
        let wrong = english.iter().filter_map(|(key, original)| match own.get(key).map(|text| placeholders(text)) {
            None => Some(format!("{key} is missing")),
            Some(None) => Some(format!("{key} has a brace that is not part of a placeholder such as {{count}}")),
            Some(names) => (names != placeholders(original))
                .then(|| format!("{key} must have the same placeholders as {original:?}")),
        });
        let spare = own.keys().filter(|key| !english.contains_key(*key));
        wrong.chain(spare.map(|key| format!("{key} is not among the English messages"))).collect()
    }
}

/// The names in braces, unless a brace holds no name or has no partner.
pub(crate) fn placeholders(text: &str) -> Option<BTreeSet<&str>> {
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let names = text.split('{').skip(1).map(|piece| Some(piece.split_once('}')?.0).filter(|name| is_name(name)));
    names.collect::<Option<_>>().filter(|_| text.matches('{').count() == text.matches('}').count())
}
