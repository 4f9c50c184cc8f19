//! What a page's script sends, and the blocks that result from applying the reader's edits to the author's.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::block::{Block, Mapped, Version};
use crate::diagnostic::Span;
use crate::go::element::NamedType;
use crate::go::unqualified_names;
use crate::language::Language;
use crate::playground::protocol::{Book, FIELDS, Kind, Written};
use crate::runtime::Arch;
use crate::settings::BookConfig;

#[derive(Deserialize)]
pub(super) struct Request {
    book: Book,
    /// The blocks to run. With each block come all the blocks that it continues.
    blocks: Vec<Written>,
    /// The reader's edits, by a block's id and then by a control's name. A change of release or architecture is stored
    /// under the id of the block's leader.
    edits: BTreeMap<usize, BTreeMap<String, String>>,
}

/// Which views the blocks are given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Views {
    /// Those that the reader or else the author has chosen.
    Chosen,
    /// The output of Go code, and the table of a settings block.
    Plainest,
}

/// A block with the reader's edits applied. Its spans are offsets in an imaginary chapter that holds only the blocks,
/// one after another.
pub(super) struct Edited<'r> {
    pub(super) written: &'r Written,
    pub(super) block: Block,
    /// The key and the span of each setting in the block's info string.
    pub(super) settings: Vec<(&'r str, Span)>,
    /// The value of the setting `show`, if the block has it.
    show: Option<&'r str>,
    /// Whether the reader changed the code or a setting that can change the run.
    pub(super) runs_anew: bool,
    /// Whether the reader chose another view.
    pub(super) shows_anew: bool,
}

impl Edited<'_> {
    pub(super) fn end(&self) -> usize {
        self.block.head.end + 1 + self.block.body.text.len()
    }

    /// Whether the reader changed the block's code.
    pub(super) fn is_rewritten(&self) -> bool {
        self.block.version == Version::Rewritten
    }

    /// Whether the block shows more than its code and its [plainest view](Views::Plainest).
    pub(super) fn has_elaborate_views(&self) -> bool {
        self.show.is_some_and(|show| is_elaborate(show, self.written.kind))
    }
}

fn plainest_view(kind: Kind) -> &'static str {
    if kind == Kind::Settings { "table" } else { "output" }
}

fn is_elaborate(show: &str, kind: Kind) -> bool {
    let plain = ["", "none", "code", plainest_view(kind)];
    show.split(',').any(|view| !plain.iter().any(|plain| plain.eq_ignore_ascii_case(view.trim())))
}

impl Request {
    pub(super) fn config(&self) -> BookConfig {
        let book = &self.book;
        let named =
            |(name, definition): &(String, String)| NamedType { name: name.clone(), definition: definition.clone() };
        BookConfig {
            go: book.go.iter().filter_map(|release| release.parse().ok()).collect(),
            arch: book.arch.iter().filter_map(|name| Arch::ALL.into_iter().find(|arch| arch.name() == name)).collect(),
            types: book.types.iter().map(named).collect(),
            language: Language::from_tag(&book.language),
            show: book.show.clone(),
            hidelines: book.hidelines.clone(),
            is_readers: true,
            ..BookConfig::default()
        }
    }

    pub(super) fn chapter(&self, views: Views) -> Vec<Edited<'_>> {
        let mut end = 0;
        let next = |written| {
            let edited = self.edited(written, views, end);
            end = edited.end() + 1;
            edited
        };
        self.blocks.iter().map(next).collect()
    }

    fn edit(&self, id: usize, name: &str) -> Option<&str> {
        Some(self.edits.get(&id)?.get(name)?)
    }

    /// Applies the reader's edits to a block, which starts at the offset `start` of the imaginary chapter.
    fn edited<'r>(&'r self, written: &'r Written, views: Views, start: usize) -> Edited<'r> {
        let (tag, own): (_, &[&str]) = match written.kind {
            Kind::Go => ("go", &["go", "arch", "show"]),
            Kind::Settings => ("slicegrow", &["go", "arch", "show"]),
            // An output block is its own leader if it names another release than its Go block.
            Kind::Output if written.leader == written.id => ("output", &["go", "arch", "show"]),
            Kind::Output => ("output", &["show"]),
            Kind::Value => ("", &[]),
        };
        let fields = FIELDS.iter().filter(|_| written.kind == Kind::Settings);
        let change = |key: &&'static str| {
            Some((*key, self.edit(if matches!(*key, "go" | "arch") { written.leader } else { written.id }, key)?))
        };
        let changes: BTreeMap<_, _> = own.iter().chain(fields).filter_map(change).collect();
        let mut values: BTreeMap<_, _> = written.settings.iter().map(|(key, value)| (&**key, &**value)).collect();
        values.extend(&changes);
        values.retain(|key, value| !value.trim().is_empty() || !changes.contains_key(key));
        if let Some(show) =
            values.get_mut("show").filter(|show| views == Views::Plainest && is_elaborate(show, written.kind))
        {
            *show = plainest_view(written.kind);
        }
        let show = values.get("show").copied();
        let (mut info, mut settings) = (format!("{tag} {}", written.tags.join(" ")), Vec::new());
        for (key, value) in values {
            let value = if key == "vars" { self.variables_to_draw(written, value) } else { Some(value.to_owned()) };
            let Some(value) = value else { continue };
            let first = info.len();
            info += &format!(" {key}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""));
            settings.push((key, Span::new(first, info.len()).shifted(start)));
        }
        let code = self.edit(written.id, "code").filter(|_| written.kind == Kind::Go);
        let head = Span::new(start, start + info.len());
        let body = Mapped::verbatim(code.unwrap_or(&written.body), head.end + 1);
        let version = if code.is_some() { Version::Rewritten } else { Version::Published(written.unnumbered.clone()) };
        Edited {
            written,
            block: Block { head, info, body, is_value: written.kind == Kind::Value, flaw: None, version },
            settings,
            show,
            runs_anew: code.is_some() || changes.keys().any(|key| *key != "show"),
            shows_anew: changes.contains_key("show"),
        }
    }

    /// The setting `vars` for a block whose author has given it the value `chosen`, or `None` to draw all variables.
    ///
    /// The author could not choose among the names that the reader has brought in, so those are drawn too. That covers
    /// a variable that the reader has renamed, unless its new name was in the code already.
    fn variables_to_draw(&self, written: &Written, chosen: &str) -> Option<String> {
        let (mut authors, mut readers) = (BTreeSet::new(), BTreeSet::new());
        for block in self.blocks.iter().filter(|block| block.root == written.root && block.kind == Kind::Go) {
            let original = block.code.as_ref().unwrap_or(&block.body);
            authors.extend(unqualified_names(original));
            readers.extend(unqualified_names(self.edit(block.id, "code").unwrap_or(original)));
        }
        let (kept, gone): (Vec<_>, Vec<_>) = chosen.split(',').map(str::trim).partition(|name| readers.contains(name));
        let added = Vec::from_iter(readers.difference(&authors).copied());
        let is_replaced = gone.iter().all(|name| name.is_empty()) || !kept.is_empty() && !added.is_empty();
        is_replaced.then(|| [kept, added].concat().join(","))
    }
}
