//! What the checker notes so that `go/export.rs` can write a chain of blocks out as one valid Go file.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Span;
use crate::go::syntax::ast::Name;
use crate::go::types::Type;

/// What blocks may leave out, and a real Go program must spell out.
#[derive(Debug, Clone, Default)]
pub(crate) struct Omissions {
    /// The path of each package that the program uses, with the author's alias for it if there is one.
    pub(crate) imports: BTreeSet<(&'static str, Option<Name>)>,
    /// For each unused variable: the offset at which to add `_ = name`, the offset at which the name ends in its
    /// declaration, and the name.
    pub(crate) unused: BTreeSet<(usize, usize, Name)>,
    /// The mentions of names that a later block declares again, and that need a suffix such as `_2`. The key is the
    /// offset at which a mention ends, and the value is the offset at which the name ends in its declaration.
    pub(crate) renamed: BTreeMap<usize, usize>,
}

#[derive(Default)]
pub(super) struct ExportNotes {
    pub(super) omissions: Omissions,
    /// The types that have another name or package in the exported program, so that `%T` would print them differently.
    pub(super) renamed_types: Vec<Type>,
}

impl ExportNotes {
    /// Notes that the name at `mention` needs the suffix of the redeclared name at `declaration`.
    pub(super) fn note_renamed(&mut self, mention: Span, declaration: Span) {
        self.omissions.renamed.insert(mention.end, declaration.end);
    }

    /// Whether the name at `mention` gets a suffix.
    pub(super) fn is_renamed(&self, mention: Span) -> bool {
        self.omissions.renamed.contains_key(&mention.end)
    }
}
