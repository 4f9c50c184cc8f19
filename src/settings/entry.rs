//! One `key = value`, wherever it was written, and the ways to read its value.

use super::Placed;
use crate::diagnostic::{Error, Result, Span, closest, invalid};
use crate::punctuation::ascii_twin;

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) key_span: Span,
    /// One item, or those of a TOML array. Numbers keep the author's own digits.
    pub(crate) items: Vec<Placed<String>>,
    pub(crate) span: Span,
    /// Whether it is a line of TOML, and not a word after the tags.
    pub(crate) is_toml: bool,
}

impl Entry {
    /// Moves it into the coordinates of an enclosing text.
    pub(crate) fn placed(mut self, place: impl Fn(Span) -> Span) -> Self {
        self.items.iter_mut().for_each(|item| item.span = place(item.span));
        Self { key_span: place(self.key_span), span: place(self.span), ..self }
    }

    /// A hint that shows the entry as it should be typed, with `fix` applied to each item.
    pub(super) fn corrected(&self, key: &str, fix: impl Fn(&str) -> String) -> String {
        let items: Vec<_> = self.items.iter().map(|item| fix(&item.value)).collect();
        if !self.is_toml {
            let value = items.join(",");
            return if value.contains(' ') {
                format!("write: {key}=\"{value}\"")
            } else {
                format!("write: {key}={value}")
            };
        }
        match &items.iter().map(|item| super::toml_text::literal(key, item)).collect::<Vec<_>>()[..] {
            [only] => format!("write: {key} = {only}"),
            several => format!("write: {key} = [{}]", several.join(", ")),
        }
    }

    /// Shows the entry with ASCII punctuation, if it has any other.
    pub(super) fn with_ascii_hint(&self, error: Error) -> Error {
        if !self.items.iter().any(|item| item.value.chars().any(|c| ascii_twin(c).is_some())) {
            return error;
        }
        error.hint(self.corrected(&self.key, |item| {
            item.chars().map(|c| ascii_twin(c).unwrap_or(c)).collect::<String>().trim_matches('"').to_owned()
        }))
    }

    /// The items, each split at its commas. A Go type has none outside its brackets.
    pub(super) fn list(&self) -> Result<Vec<Placed<&str>>> {
        let mut pieces = Vec::new();
        for item in &self.items {
            let (mut open, mut start) = (0i32, 0);
            for (at, c) in item.value.char_indices().chain([(item.value.len(), ',')]) {
                open += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
                if c == ',' && (open <= 0 || at == item.value.len()) {
                    let value = item.value[start..at].trim();
                    let offset = at - item.value[start..at].trim_start().len();
                    let verbatim = item.span.range().len() == item.value.len();
                    let span = if verbatim {
                        Span::new(offset, offset + value.len()).shifted(item.span.start)
                    } else {
                        item.span
                    };
                    pieces.extend((!value.is_empty()).then_some(Placed { value, span }));
                    start = at + 1;
                }
            }
        }
        if pieces.is_empty() { Err(invalid(self.span, format!("`{}` needs a value", self.key))) } else { Ok(pieces) }
    }

    pub(super) fn only(&self) -> Result<&str> {
        match &self.items[..] {
            [only] => Ok(&only.value),
            _ => Err(invalid(self.span, format!("`{}` takes one value, not a list", self.key))),
        }
    }

    pub(super) fn word(&self) -> Result<String> {
        let word = Some(self.only()?).filter(|word| !word.trim().is_empty());
        word.map(str::to_owned).ok_or_else(|| invalid(self.key_span, format!("`{}` needs a value", self.key)))
    }

    pub(super) fn truth(&self) -> Result<bool> {
        self.choice(
            &[("true", true), ("false", false)],
            &[("yes", "true"), ("no", "false"), ("on", "true"), ("off", "false")],
        )
    }

    pub(super) fn numbers(&self, least: u64) -> Result<Placed<Vec<u64>>> {
        let number = |item: Placed<&str>| {
            let number = item.value.replace('_', "").parse::<i64>().ok().and_then(|number| u64::try_from(number).ok());
            let message =
                format!("`{}` takes whole numbers from {least} to {}, not `{}`", self.key, i64::MAX, item.value);
            number.filter(|number| *number >= least).ok_or_else(|| invalid(item.span, message))
        };
        Ok(Placed { value: self.list()?.into_iter().map(number).collect::<Result<_>>()?, span: self.span })
    }

    pub(super) fn number(&self) -> Result<Placed<u64>> {
        match self.numbers(0)?.value[..] {
            [value] => Ok(Placed { value, span: self.span }),
            _ => Err(invalid(self.span, format!("`{}` takes one number", self.key))
                .hint("separate thousands with _, as in 1_000")),
        }
    }

    /// The items as some of `choices`, each once. `synonyms` are what people type for them.
    pub(super) fn choices<T: Copy + PartialEq>(
        &self,
        choices: &[(&str, T)],
        synonyms: &[(&str, &str)],
    ) -> Result<Vec<T>> {
        let names = || choices.iter().map(|choice| choice.0);
        let mut chosen = Vec::new();
        for item in self.list()? {
            let Some((_, choice)) = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(item.value)) else {
                let synonym =
                    synonyms.iter().find(|synonym| synonym.0.eq_ignore_ascii_case(item.value)).map(|synonym| synonym.1);
                let all = names().collect::<Vec<_>>().join(", ");
                let error =
                    invalid(item.span, format!("`{}` is not a value of `{}`, which takes {all}", item.value, self.key));
                return Err(match synonym.or_else(|| closest(item.value, names())) {
                    Some(meant) => error.hint(self.corrected(&self.key, |text| text.replacen(item.value, meant, 1))),
                    None => error,
                });
            };
            if !chosen.contains(choice) {
                chosen.push(*choice);
            }
        }
        Ok(chosen)
    }

    pub(super) fn choice<T: Copy + PartialEq>(&self, choices: &[(&str, T)], synonyms: &[(&str, &str)]) -> Result<T> {
        match self.choices(choices, synonyms)?[..] {
            [only] => Ok(only),
            _ => Err(invalid(self.span, format!("`{}` takes one value, not a list", self.key))),
        }
    }
}
