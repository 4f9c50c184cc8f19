//! The last two steps from a block's runs to the text that takes its place.
//!
//! [`Shown::of`] builds the views, and can run for many blocks in parallel. [`Shown::on`] then renders them. It must be
//! called in the order of the page, because a figure leaves out what earlier figures have said.

use super::{Format, Rendered, portable};
use crate::block::Evaluated;
use crate::diagnostic::{Result, Span};
use crate::language::Language;
use crate::limits::{self, Limit};
use crate::settings::{BlockKind, BookConfig};
use crate::views::{self, Page, Section};

/// What takes a block's place. `T` is a list of [`Section`]s before rendering, and a [`Rendered`] after it.
pub(crate) enum Shown<T> {
    /// The text of a value in prose.
    Value(String),
    Sections(T),
}

/// Where a block stands in its chapter.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// The [aside](Page::part) that the block is in, such as a footnote. This is `None` in the main text.
    pub(crate) aside: Option<usize>,
    /// The span that an error about the whole block points at.
    pub(crate) head: Span,
    /// Whether the block is a fenced code block, as opposed to a value in prose.
    pub(crate) is_fence: bool,
}

impl Shown<Vec<Section>> {
    pub(crate) fn of(evaluated: &Evaluated, language: Language) -> Result<Self> {
        Ok(match evaluated.kind {
            BlockKind::Value => Self::Value(views::in_prose(&evaluated.runs, language)),
            BlockKind::Settings | BlockKind::Go | BlockKind::Output => {
                Self::Sections(views::sections(evaluated, language)?)
            }
        })
    }

    /// Keeps the results that a reader has to unfold out of mdBook's search index. `is_in_fold` tells whether the author
    /// has put the whole block in a `<details>` element.
    pub(crate) fn with_folds_unindexed(mut self, is_in_fold: bool) -> Self {
        if let Self::Sections(sections) = &mut self {
            views::unindex_folded(sections, is_in_fold);
        }
        self
    }

    /// Renders a block's `result` as the next thing on `page`. An error is passed on, after the page has taken note of
    /// it.
    pub(crate) fn on(
        result: Result<Self>,
        page: &mut Page,
        position: Position,
        format: Format,
        book: &BookConfig,
    ) -> Result<Shown<Rendered>> {
        let rendered = result.and_then(|shown| shown.rendered(page, position, format, book));
        if rendered.is_err() && position.is_fence {
            page.part(position.aside).note_error();
        }
        rendered
    }

    fn rendered(
        self,
        page: &mut Page,
        Position { aside, head, .. }: Position,
        format: Format,
        book: &BookConfig,
    ) -> Result<Shown<Rendered>> {
        let mut sections = match self {
            Self::Value(value) => return Ok(Shown::Value(value)),
            Self::Sections(sections) => sections,
        };
        page.part(aside).remove_repetitions(&mut sections);
        if book.is_for_other_site {
            portable::adapt(&mut sections);
        }
        let rendered = Rendered::of(&sections, format, book);
        if rendered.text.len() > limits::PAGE_BYTES {
            return Err(Limit::PageBytes.at(head));
        }
        Ok(Shown::Sections(rendered))
    }
}
