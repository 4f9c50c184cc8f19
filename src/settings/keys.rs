//! The keys of a block's settings, the values that each key takes, and the kinds of block that it applies to.

use super::{AS_WRITTEN, BlockKind, Column, Entry, Placed, Playground, Settings, View, releases};
use crate::diagnostic::{Error, Result, Span, closest, invalid};
use crate::go::parse_type;
use crate::runtime::{Arch, Storage};

#[derive(Clone, Copy)]
pub(super) enum Key {
    Go,
    Arch,
    Elem,
    Len,
    Cap,
    Append,
    Until,
    Storage,
    Show,
    Columns,
    Expect,
    Caption,
    Fold,
    Name,
    From,
    Hidelines,
    Claims,
    Strict,
    Vars,
    Calls,
    Places,
    Playground,
}

#[rustfmt::skip]
const KEYS: [(&str, Key); 22] = [
    ("go", Key::Go), ("arch", Key::Arch), ("elem", Key::Elem), ("len", Key::Len), ("cap", Key::Cap),
    ("append", Key::Append), ("until", Key::Until), ("storage", Key::Storage), ("show", Key::Show),
    ("columns", Key::Columns), ("expect", Key::Expect), ("caption", Key::Caption), ("fold", Key::Fold),
    ("name", Key::Name), ("from", Key::From), ("hidelines", Key::Hidelines), ("claims", Key::Claims), ("vars", Key::Vars), ("calls", Key::Calls),
    ("places", Key::Places), ("playground", Key::Playground),
    ("strict", Key::Strict),
];

/// At most this many of a block's entries are read. Each key may be set only once, so a longer list already has errors
/// to report.
pub(super) const MAX_ENTRIES: usize = 2 * KEYS.len();

/// Pairs a wrong key that people often type with the right one. The wrong key is an error whose hint gives the right
/// one.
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
const VIEWS: [(&str, View); 13] = [
    ("table", View::Table), ("explain", View::Explain), ("cost", View::Cost), ("classes", View::Classes),
    ("layout", View::Layout), ("chart", View::Chart), ("memory", View::Memory), ("code", View::Code),
    ("output", View::Output), ("values", View::Values), ("escape", View::Escape),
    ("steps", View::Steps), ("benchmarks", View::Benchmarks),
];

#[rustfmt::skip]
const COLUMNS: [(&str, Column); 10] = [
    ("len", Column::Len), ("old_cap", Column::OldCap), ("cap", Column::Cap), ("factor", Column::Factor),
    ("percent", Column::Percent), ("rule", Column::Rule), ("target", Column::Target), ("bytes", Column::Bytes),
    ("unused", Column::Unused), ("copied", Column::Copied),
];

impl Settings {
    pub(super) fn set(&mut self, kind: BlockKind, entry: &Entry) -> Result<()> {
        let key = Key::named(&entry.key).ok_or_else(|| unknown_key(entry, &KEYS.map(|key| key.0)))?;
        if let Some(hint) = key.misplaced_in(kind) {
            return Err(invalid(entry.key_span, format!("`{}` does not apply here", entry.key)).author_hint(hint));
        }
        self.read(kind, key, entry).map_err(|error| entry.with_ascii_hint(error))
    }

    fn read(&mut self, kind: BlockKind, key: Key, entry: &Entry) -> Result<()> {
        let span = entry.span;
        match key {
            Key::Go => self.go = Placed { value: releases::read(entry)?, span },
            Key::Arch => self.arch = Placed { value: architectures(entry)?, span },
            Key::Elem => self.elem = elements(entry)?,
            Key::Len => self.len = Some(entry.number()?),
            Key::Cap => self.cap = Some(entry.number()?),
            Key::Until => self.until = Some(entry.number()?),
            Key::Append => self.append = Some(entry.numbers(1)?),
            Key::Expect if entry.items.is_empty() => self.expect = Some(Placed { value: Vec::new(), span }),
            Key::Expect => self.expect = Some(entry.numbers(0)?),
            Key::Storage => {
                self.storage =
                    entry.choices(&Storage::ALL.map(|storage| (storage.name(), storage)), &[("stack", "local")])?;
                if kind != BlockKind::Settings && self.storage != [Storage::Heap] {
                    return Err(invalid(span, "Go code decides its own storage; only storage=heap overrides that"));
                }
            }
            Key::Show if entry.only().is_ok_and(|only| only.eq_ignore_ascii_case("none")) => {
                (self.show, self.is_as_written) = (Placed { value: Vec::new(), span }, false)
            }
            Key::Show if entry.only().is_ok_and(|only| only.replace('_', "-").eq_ignore_ascii_case(AS_WRITTEN)) => {
                if kind == BlockKind::Settings {
                    return Err(invalid(span, format!("`{AS_WRITTEN}` is for Go blocks and their output")));
                }
                (self.show, self.is_as_written) = (Placed { value: Vec::new(), span }, true)
            }
            Key::Show => {
                self.is_as_written = false;
                self.show = Placed {
                    value: entry.choices(
                        &VIEWS,
                        &[("graph", "chart"), ("diagram", "memory"), ("hidden", "none"), ("bench", "benchmarks")],
                    )?,
                    span,
                };
                let is_misplaced = |view: View| {
                    kind == BlockKind::Settings && view.is_for_go_alone() && self.show.value.contains(&view)
                };
                if let Some((name, _)) = VIEWS.iter().find(|(_, view)| is_misplaced(*view)) {
                    return Err(invalid(span, format!("`{name}` is for Go blocks")));
                }
            }
            Key::Name => self.name = Some(Placed { value: entry.word()?, span }),
            Key::From => self.from = Some(Placed { value: entry.word()?, span }),
            Key::Hidelines => self.hidelines = Some(entry.word()?),
            Key::Claims => self.claims = entry.truth()?,
            Key::Strict => self.strict = entry.truth()?,
            Key::Vars => {
                self.vars = entry
                    .list()?
                    .into_iter()
                    .map(|name| Placed { value: name.value.to_owned(), span: name.span })
                    .collect()
            }
            Key::Calls => {
                self.over_calls =
                    entry.choice(&[("into", false), ("over", true)], &[("in", "into"), ("skip", "over")])?
            }
            Key::Columns => {
                self.columns =
                    Some(entry.choices(&COLUMNS, &[("length", "len"), ("capacity", "cap"), ("new_cap", "cap")])?)
            }
            Key::Caption => self.caption = Some(entry.only()?.split_whitespace().collect::<Vec<_>>().join(" ")),
            Key::Playground => {
                let choices = [("true", Playground::Inline), ("false", Playground::Off), ("full", Playground::Full)];
                self.playground =
                    entry.choice(&choices, &[("yes", "true"), ("no", "false"), ("on", "true"), ("off", "false")])?;
                if self.playground == Playground::Full && kind != BlockKind::Go {
                    return Err(invalid(span, "`full` is for Go blocks"));
                }
            }
            Key::Places => self.places = entry.truth()?,
            Key::Fold => self.fold = entry.truth()?,
        }
        Ok(())
    }
}

impl Key {
    pub(super) fn named(name: &str) -> Option<Self> {
        KEYS.iter().find(|key| key.0 == name).map(|key| key.1)
    }

    /// If the key does not apply to this kind of block, returns a hint that says what to do instead.
    fn misplaced_in(self, kind: BlockKind) -> Option<&'static str> {
        use BlockKind::{Go, Output, Settings, Value};
        match (self, kind) {
            (Self::Storage, Output) => Some("the Go block sets that"),
            (Self::Go | Self::Arch | Self::Storage, _) => None,
            (_, Value) => Some("a value in prose takes go, arch and storage"),
            (Self::Show | Self::Columns | Self::Caption | Self::Fold | Self::Places | Self::Playground, _)
            | (Self::From | Self::Claims | Self::Vars | Self::Calls, Go | Output)
            | (Self::Name | Self::Hidelines | Self::Strict, Go) => None,
            (Self::Name | Self::From | Self::Hidelines | Self::Strict | Self::Claims | Self::Vars | Self::Calls, _) => {
                Some("the key belongs in a Go block")
            }
            (Self::Expect | Self::Elem | Self::Len | Self::Cap | Self::Append | Self::Until, Settings) => None,
            (Self::Expect, _) => Some("end the code with an // Output: comment"),
            (Self::Elem | Self::Len | Self::Cap | Self::Append | Self::Until, _) => {
                Some("the code says that; the key belongs in a settings block")
            }
        }
    }

    /// Whether the key's values are strings in TOML, so that a hint must put them in quotes.
    pub(super) fn takes_text(self) -> bool {
        match self {
            Self::Go
            | Self::Arch
            | Self::Elem
            | Self::Storage
            | Self::Show
            | Self::Columns
            | Self::Caption
            | Self::Name
            | Self::From
            | Self::Hidelines
            | Self::Vars
            | Self::Calls => true,
            Self::Len
            | Self::Cap
            | Self::Append
            | Self::Until
            | Self::Expect
            | Self::Fold
            | Self::Claims
            | Self::Places
            | Self::Strict
            | Self::Playground => false,
        }
    }
}

/// Guesses which of `keys` the author meant by `typed`, from the synonyms or else by similar spelling.
fn meant_among<'a>(typed: &str, keys: &[&'a str]) -> Option<&'a str> {
    let synonym =
        KEY_SYNONYMS.iter().find(|synonym| synonym.0.eq_ignore_ascii_case(typed) && keys.contains(&synonym.1));
    synonym.map(|synonym| synonym.1).or_else(|| closest(typed, keys.iter().copied()))
}

pub(super) fn meant_key(typed: &str) -> Option<&'static str> {
    meant_among(typed, &KEYS.map(|key| key.0))
}

pub(super) fn unknown_key(entry: &Entry, keys: &[&str]) -> Error {
    let hint = match meant_among(&entry.key, keys) {
        Some(meant) => entry.corrected(meant, str::to_owned),
        None => format!("the keys are {}", keys.join(", ")),
    };
    invalid(entry.key_span, format!("unknown key `{}`", entry.key)).author_hint(hint)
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
    /// Translates a span within the value's text to the place where it was written. If escapes make the text differ
    /// from what was written, returns the span of the whole value.
    pub(crate) fn locate(&self, part: Span) -> Span {
        if self.span.range().len() == self.value.len() { part.shifted(self.span.start) } else { self.span }
    }
}
