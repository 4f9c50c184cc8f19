//! The data that the build puts in a page, and that the page's script passes on to the engine. A page and its engine
//! always come from the same build, so this format needs no version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The settings for which a settings block offers the reader an input field.
pub(super) const FIELDS: [&str; 6] = ["elem", "len", "cap", "append", "until", "storage"];

/// The book's settings that the engine needs.
#[derive(Serialize, Deserialize)]
pub(super) struct Book {
    pub(super) go: Vec<String>,
    pub(super) arch: Vec<String>,
    pub(super) show: Option<String>,
    pub(super) types: Vec<(String, String)>,
    pub(super) language: String,
    pub(super) hidelines: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Go,
    Settings,
    Output,
    Value,
}

/// A block as the author wrote it.
#[derive(Serialize, Deserialize)]
pub(super) struct Written {
    /// The block's index in the chapter. `root` and `leader` are such indexes too, and [`Member`](crate::block::Member)
    /// explains them.
    pub(super) id: usize,
    pub(super) root: usize,
    pub(super) leader: usize,
    /// The [aside](crate::views::Page::part) that the block stands in, if any.
    pub(super) aside: Option<usize>,
    pub(super) kind: Kind,
    pub(super) tags: Vec<String>,
    pub(super) settings: BTreeMap<String, String>,
    pub(super) body: String,
    /// The text that the editor starts with, if it differs from `body`. It does if the block has hidden lines, which
    /// the editor shows without their prefix.
    pub(super) code: Option<String>,
    /// The indexes of the lines that have no number until the reader changes the code. Those are the hidden lines, and
    /// the comments that the page leaves out.
    pub(super) unnumbered: Vec<usize>,
    /// The labels of the release and architecture pickers while the reader has not changed them.
    pub(super) labels: BTreeMap<String, String>,
}
