//! What the build leaves in a page, and the page's script hands on to the engine. Both ends are always of one build.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The settings that a reader of a settings block has fields for.
pub(super) const FIELDS: [&str; 6] = ["elem", "len", "cap", "append", "until", "storage"];

#[derive(Serialize, Deserialize)]
pub(super) struct Book {
    pub(super) go: Vec<String>,
    pub(super) arch: Vec<String>,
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

#[derive(Serialize, Deserialize)]
pub(super) struct Written {
    /// Its place in the chapter, and those of the blocks that [`Member`](crate::block::Member) names.
    pub(super) id: usize,
    pub(super) root: usize,
    pub(super) leader: usize,
    /// The [aside](crate::views::Page::part) that it stands in.
    pub(super) aside: Option<usize>,
    pub(super) kind: Kind,
    pub(super) tags: Vec<String>,
    pub(super) settings: BTreeMap<String, String>,
    pub(super) body: String,
    /// What the editor starts with, where that is not the body.
    pub(super) code: Option<String>,
    /// What the pickers say while they are as the author set them.
    pub(super) labels: BTreeMap<String, String>,
}
