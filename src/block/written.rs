//! A block as its author wrote it.

use super::Mapped;
use crate::diagnostic::{Error, Span};

/// A fenced block, or a `{{#slicegrow …}}` in prose.
pub(crate) struct Block {
    /// The span in the chapter at which errors about the whole block point. It is the opening fence with its info
    /// string, or the whole `{{#slicegrow …}}`.
    pub(crate) head: Span,
    /// The text after the backticks of the opening fence, such as `go slicegrow show=table`.
    pub(crate) info: String,
    pub(crate) body: Mapped,
    pub(crate) is_value: bool,
    /// An error that was found while the block was located, such as a fence that is never closed. The block is then not
    /// evaluated.
    pub(crate) flaw: Option<Error>,
    pub(crate) version: Version,
}

/// Whose code a block has, which decides how its lines are numbered.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Version {
    /// The book is being built.
    Authors,
    /// The author's code in the playground, with its [unnumbered lines](super::Member::unnumbered). Those stay as they
    /// were in the build, even if the reader chooses another view.
    Published(Vec<usize>),
    /// A reader's code. None of its lines is hidden or left out.
    Rewritten,
}

impl Block {
    /// A block with an info string and an empty body. Its spans count from the start of the info string.
    pub(crate) fn of_info(info: &str) -> Self {
        let head = Span::new(0, info.len());
        Self {
            head,
            info: info.to_owned(),
            body: Mapped::default(),
            is_value: false,
            flaw: None,
            version: Version::Authors,
        }
    }
}
