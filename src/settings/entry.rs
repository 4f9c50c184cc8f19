//! One `key = value` setting as it was written, in TOML or in an info string, and the ways to read its value.

use super::Placed;
use crate::diagnostic::{Error, Result, Span, closest, invalid};
use crate::message::message;
use crate::punctuation::ascii_twin;

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) key_span: Span,
    /// The value as text. There is one item for each element of a TOML array, and otherwise one item. A number such as
    /// `1.20` keeps the author's own digits.
    pub(crate) items: Vec<Placed<String>>,
    pub(crate) span: Span,
    /// Whether the entry is a line of TOML. Otherwise it is a `key=value` word in an info string. A hint must use the
    /// same syntax.
    pub(crate) is_toml: bool,
}

impl Entry {
    /// Translates each of the entry's spans with `place`, for example from the info string to the chapter.
    pub(crate) fn placed(mut self, place: impl Fn(Span) -> Span) -> Self {
        for item in &mut self.items {
            item.span = place(item.span);
        }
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
        match &items.iter().map(|item| super::toml_text::toml_value(key, item)).collect::<Vec<_>>()[..] {
            [only] => format!("write: {key} = {only}"),
            several => format!("write: {key} = [{}]", several.join(", ")),
        }
    }

    /// If the value has full-width or curly punctuation, adds a hint to `error` that shows the entry in ASCII.
    pub(super) fn with_ascii_hint(&self, error: Error) -> Error {
        if !self.items.iter().any(|item| item.value.chars().any(|c| ascii_twin(c).is_some())) {
            return error;
        }
        let in_ascii = |item: &str| {
            item.chars().map(|c| ascii_twin(c).unwrap_or(c)).collect::<String>().trim_matches('"').to_owned()
        };
        let value = Vec::from_iter(self.items.iter().map(|item| in_ascii(&item.value))).join(",");
        error.hint(message!(hint.ascii_value, value)).author_hint(self.corrected(&self.key, in_ascii))
    }

    /// Reads the value as a list, by splitting each item at its commas. Commas inside brackets don't count, so a Go
    /// type such as `struct{ a, b int }` stays whole.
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
                    if !value.is_empty() {
                        pieces.push(Placed { value, span });
                    }
                    start = at + 1;
                }
            }
        }
        if pieces.is_empty() {
            Err(invalid(self.span, format!("`{}` needs a value", self.key)).for_reader(message!(error.no_value)))
        } else {
            Ok(pieces)
        }
    }

    /// Reads the value as one piece of text, which may be empty.
    pub(super) fn only(&self) -> Result<&str> {
        match &self.items[..] {
            [only] => Ok(&only.value),
            _ => Err(invalid(self.span, format!("`{}` takes one value, not a list", self.key))),
        }
    }

    /// Reads the value as one piece of text that is not empty.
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

    /// Reads the value as a list of whole numbers, none of them below `least`.
    pub(super) fn numbers(&self, least: u64) -> Result<Placed<Vec<u64>>> {
        let number = |item: Placed<&str>| {
            let number = item.value.replace('_', "").parse::<i64>().ok().and_then(|number| u64::try_from(number).ok());
            let message =
                format!("`{}` takes whole numbers from {least} to {}, not `{}`", self.key, i64::MAX, item.value);
            number.filter(|number| *number >= least).ok_or_else(|| {
                invalid(item.span, message).for_reader(message!(
                    error.whole_number,
                    least,
                    most = i64::MAX,
                    value = item.value
                ))
            })
        };
        Ok(Placed { value: self.list()?.into_iter().map(number).collect::<Result<_>>()?, span: self.span })
    }

    pub(super) fn number(&self) -> Result<Placed<u64>> {
        match self.numbers(0)?.value[..] {
            [value] => Ok(Placed { value, span: self.span }),
            _ => Err(invalid(self.span, format!("`{}` takes one number", self.key))
                .for_reader(message!(error.one_number))
                .hint(message!(hint.thousands))),
        }
    }

    /// Reads the value as a list of names from `choices`, and drops repeats. `synonyms` pairs a wrong name that people
    /// often type with the right one, which the error's hint then gives.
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
                    Some(meant) => {
                        error.author_hint(self.corrected(&self.key, |text| text.replacen(item.value, meant, 1)))
                    }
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
