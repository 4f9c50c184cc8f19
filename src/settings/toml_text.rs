//! Reads TOML into entries. For a line that is not valid TOML, the error's hint gives the corrected line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Placed, keys};
use crate::diagnostic::{Error, Result, Span, invalid};
use crate::limits::Limit;
use crate::punctuation;

pub(crate) fn entries(text: &str) -> Result<Vec<Entry>> {
    let table = parse(text, |key| keys::meant_key(key).unwrap_or(key))?;
    table.iter().map(|(key, value)| entry(key, value, text)).collect::<Result<Vec<_>>>().map(|mut entries| {
        entries.sort_by_cached_key(|entry| entry.key_span.start);
        entries
    })
}

/// Maps a key as it was typed to the key that a corrected line should have. A settings block and `book.toml` have
/// different keys.
type MeantKey = fn(&str) -> &str;

pub(super) fn parse(text: &str, meant_key: MeantKey) -> Result<DeTable<'_>> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|problem| syntax_error(&problem, text, meant_key))
}

pub(super) fn entry(
    key: &Spanned<std::borrow::Cow<'_, str>>,
    value: &Spanned<DeValue<'_>>,
    text: &str,
) -> Result<Entry> {
    let items = match value.get_ref() {
        DeValue::Array(items) => items.iter().map(|inner| item(inner, text)).collect::<Result<_>>()?,
        _ => vec![item(value, text)?],
    };
    Ok(Entry {
        key: key.get_ref().to_string(),
        key_span: key.span().into(),
        items,
        span: value.span().into(),
        is_toml: true,
    })
}

fn item(value: &Spanned<DeValue<'_>>, text: &str) -> Result<Placed<String>> {
    let span = Span::from(value.span());
    Ok(match value.get_ref() {
        DeValue::String(string) if string.len() + 2 == span.range().len() => {
            Placed { value: string.to_string(), span: Span::new(span.start + 1, span.end - 1) }
        }
        DeValue::String(string) => Placed { value: string.to_string(), span },
        DeValue::Integer(integer) => {
            let decimal = i64::from_str_radix(integer.as_str(), integer.radix()).map(|number| number.to_string());
            Placed { value: decimal.unwrap_or_else(|_| text[span.range()].to_owned()), span }
        }
        DeValue::Array(_) | DeValue::Table(_) => return Err(invalid(span, "a setting is one value or a flat list")),
        // A float or a boolean keeps the text that the author wrote, because parsing would turn the release 1.20 into
        // 1.2.
        _ => Placed { value: text[span.range()].to_owned(), span },
    })
}

fn syntax_error(problem: &toml::de::Error, text: &str, meant_key: MeantKey) -> Error {
    let at = (0..=problem.span().map_or(0, |span| span.start).min(text.len()))
        .rfind(|at| text.is_char_boundary(*at))
        .unwrap_or(0);
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let span = Span::new(at, (start + line.trim_end().len()).max(at));
    if problem.message().contains("recurs") {
        return Limit::Nesting.at(span);
    }
    if punctuation::to_ascii(line) != line {
        let error =
            invalid(span, "this line has full-width or curly punctuation or a special space, and TOML needs ASCII");
        return error.author_hint(format!(
            "write: {}",
            corrected(line, meant_key).unwrap_or_else(|| punctuation::to_ascii(line))
        ));
    }
    let error = invalid(span, format!("this is not valid TOML: {}", problem.message().trim_end()));
    match corrected(line, meant_key).filter(|corrected| corrected != line.trim()) {
        _ if line.contains(":=") || line.starts_with("package ") => {
            error.author_hint("Go code needs the tags go,slicegrow")
        }
        Some(corrected) => error.author_hint(format!("write: {corrected}")),
        None => error,
    }
}

/// Guesses the valid line of TOML that the author meant by `line`.
fn corrected(line: &str, meant_key: MeantKey) -> Option<String> {
    let line = punctuation::to_ascii(line);
    let (key, value) = line.trim().split_once(['=', ':']).or_else(|| line.trim().split_once(' '))?;
    let (key, value) = (meant_key(key.trim()), value.split(" #").next()?.trim());
    let is_toml = |value: &str| DeValue::parse(value).is_ok();
    let plain = |value: &str| toml_value(key, value.trim().trim_matches(['"', '\'']));
    let value = match value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        _ if is_toml(value) && !value.starts_with(|c: char| c.is_ascii_digit()) => value.to_owned(),
        Some(list) => format!("[{}]", list.split(',').map(plain).collect::<Vec<_>>().join(", ")),
        None if matches!(key, "len" | "cap" | "until") => plain(&value.replace(',', "_")),
        None if value.contains(',') && !value.contains(['{', '(']) && key != "caption" => {
            format!("[{}]", value.split(',').map(plain).collect::<Vec<_>>().join(", "))
        }
        None => plain(value),
    };
    Some(format!("{key} = {value}")).filter(|line| DeTable::parse(line).is_ok())
}

/// Writes `text` as a TOML value for `key`. It gets quotes, unless the key takes numbers or booleans.
pub(super) fn toml_value(key: &str, text: &str) -> String {
    let is_bare = keys::Key::named(key).is_some_and(|key| !key.takes_text()) && DeValue::parse(text).is_ok();
    if is_bare { text.to_owned() } else { toml::Value::from(text).to_string() }
}
