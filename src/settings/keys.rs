//! The keys, and the values that each takes.

use super::{BlockKind, Column, Entry, Placed, Settings, View, releases};
use crate::diagnostic::{Error, Result, Span, closest, invalid};
use crate::go::parse_type;
use crate::runtime::{Arch, Storage};

const KEYS: [&str; 13] =
    ["go", "arch", "elem", "len", "cap", "append", "until", "storage", "show", "columns", "expect", "caption", "fold"];

/// Among more entries than this some must be wrong, so later ones need not be read.
pub(super) const MOST_ENTRIES: usize = 2 * KEYS.len();

#[rustfmt::skip]
const KEY_SYNONYMS: [(&str, &str); 17] = [
    ("type", "elem"), ("element", "elem"), ("types", "elem"), ("version", "go"), ("release", "go"), ("go_version", "go"),
    ("go-version", "go"), ("goarch", "arch"), ("length", "len"), ("capacity", "cap"), ("step", "append"),
    ("max", "until"), ("view", "show"), ("title", "caption"), ("类型", "elem"), ("版本", "go"), ("架构", "arch"),
];

#[rustfmt::skip]
const ARCH_SYNONYMS: [(&str, &str); 11] = [
    ("x64", "amd64"), ("x86_64", "amd64"), ("x86-64", "amd64"), ("aarch64", "arm64"), ("x86", "386"), ("i386", "386"),
    ("i686", "386"), ("arm32", "arm"), ("armv7", "arm"), ("wasm32", "wasm"), ("webassembly", "wasm"),
];

#[rustfmt::skip]
const VIEWS: [(&str, View); 9] = [
    ("table", View::Table), ("explain", View::Explain), ("cost", View::Cost), ("classes", View::Classes),
    ("layout", View::Layout), ("chart", View::Chart), ("memory", View::Memory), ("code", View::Code),
    ("output", View::Output),
];

#[rustfmt::skip]
const COLUMNS: [(&str, Column); 10] = [
    ("len", Column::Len), ("old_cap", Column::OldCap), ("cap", Column::Cap), ("factor", Column::Factor),
    ("percent", Column::Percent), ("rule", Column::Rule), ("target", Column::Target), ("bytes", Column::Bytes),
    ("unused", Column::Unused), ("copied", Column::Copied),
];

impl Settings {
    pub(super) fn set(&mut self, kind: BlockKind, entry: &Entry) -> Result<()> {
        check_applies(kind, entry)?;
        self.read(kind, entry).map_err(|error| entry.with_ascii_hint(error))
    }

    fn read(&mut self, kind: BlockKind, entry: &Entry) -> Result<()> {
        let span = entry.span;
        match &*entry.key {
            "go" => self.go = Placed { value: releases::read(entry)?, span },
            "arch" => self.arch = Placed { value: architectures(entry)?, span },
            "elem" => self.elem = elements(entry)?,
            "len" => self.len = Some(entry.number()?),
            "cap" => self.cap = Some(entry.number()?),
            "until" => self.until = Some(entry.number()?),
            "append" => self.append = Some(entry.numbers(1)?),
            "expect" if entry.items.is_empty() => self.expect = Some(Placed { value: Vec::new(), span }),
            "expect" => self.expect = Some(entry.numbers(0)?),
            "storage" => {
                self.storage =
                    entry.choices(&Storage::ALL.map(|storage| (storage.name(), storage)), &[("stack", "local")])?;
                if kind != BlockKind::Settings && self.storage != [Storage::Heap] {
                    return Err(invalid(span, "Go code decides its own storage; only storage=heap overrides that"));
                }
            }
            "show" => {
                self.show = Placed { value: entry.choices(&VIEWS, &[("graph", "chart"), ("diagram", "memory")])?, span }
            }
            "columns" => {
                self.columns =
                    Some(entry.choices(&COLUMNS, &[("length", "len"), ("capacity", "cap"), ("new_cap", "cap")])?)
            }
            "caption" => self.caption = Some(entry.only()?.split_whitespace().collect::<Vec<_>>().join(" ")),
            _ => self.fold = entry.choice(&[("true", true), ("false", false)], &[("yes", "true"), ("no", "false")])?,
        }
        Ok(())
    }
}

fn check_applies(kind: BlockKind, entry: &Entry) -> Result<()> {
    let hint = match (kind, &*entry.key) {
        (_, key) if !KEYS.contains(&key) => return Err(unknown_key(entry, &KEYS)),
        (BlockKind::Settings, _)
        | (_, "go" | "arch" | "storage")
        | (BlockKind::Go, "show" | "columns" | "caption" | "fold") => return Ok(()),
        (BlockKind::Go, "expect") => "end the code with an // Output: comment",
        (BlockKind::Go, _) => "the code says that; the key belongs in a settings block",
        (BlockKind::Value, _) => "a value in prose takes go, arch and storage",
    };
    Err(invalid(entry.key_span, format!("`{}` does not apply here", entry.key)).hint(hint))
}

/// The one of `keys` that `typed` stands for.
fn meant_among<'a>(typed: &str, keys: &[&'a str]) -> Option<&'a str> {
    let synonym =
        KEY_SYNONYMS.iter().find(|synonym| synonym.0.eq_ignore_ascii_case(typed) && keys.contains(&synonym.1));
    synonym.map(|synonym| synonym.1).or_else(|| closest(typed, keys.iter().copied()))
}

pub(super) fn meant_key(typed: &str) -> Option<&'static str> {
    meant_among(typed, &KEYS)
}

pub(super) fn unknown_key(entry: &Entry, keys: &[&str]) -> Error {
    let hint = match meant_among(&entry.key, keys) {
        Some(meant) => entry.corrected(meant, str::to_owned),
        None => format!("the keys are {}", keys.join(", ")),
    };
    invalid(entry.key_span, format!("unknown key `{}`", entry.key)).hint(hint)
}

pub(super) fn architectures(entry: &Entry) -> Result<Vec<Arch>> {
    entry.choices(&Arch::ALL.map(|arch| (arch.name(), arch)), &ARCH_SYNONYMS)
}

fn elements(entry: &Entry) -> Result<Vec<Placed<String>>> {
    let (mut elements, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for Placed { value, span } in entry.list()?.into_iter().filter(|item| seen.insert(item.value)) {
        let element = Placed { value: value.to_owned(), span };
        parse_type(value).map_err(|error| error.placed(|inner| element.locate(inner)))?;
        elements.push(element);
    }
    Ok(elements)
}

impl Placed<String> {
    /// Where a part of the text was written: exactly, unless escapes make the two differ.
    pub(crate) fn locate(&self, part: Span) -> Span {
        if self.span.range().len() == self.value.len() { part.shifted(self.span.start) } else { self.span }
    }
}
