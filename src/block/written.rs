//! A block as its author wrote it.

use super::Mapped;
use crate::diagnostic::{Error, Span};

/// A fenced block, or a `{{#slicegrow …}}` in prose.
pub(crate) struct Block {
    /// The opening fence with its info string, or the whole of a value.
    pub(crate) head: Span,
    pub(crate) info: String,
    pub(crate) body: Mapped,
    pub(crate) is_value: bool,
    /// Why it can't be read at all, such as a fence that is never closed.
    pub(crate) flaw: Option<Error>,
}

impl Block {
    /// A block that is only an info string. Its spans count from the start of that.
    pub(crate) fn of_info(info: &str) -> Self {
        let head = Span::new(0, info.len());
        Self { head, info: info.to_owned(), body: Mapped::default(), is_value: false, flaw: None }
    }
}
