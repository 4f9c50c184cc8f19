//! What takes a block's place.

use super::{Format, Rendered};
use crate::block::Evaluated;
use crate::diagnostic::{Kind, Result, Span};
use crate::language::Language;
use crate::limits;
use crate::settings::{BlockKind, BookConfig};
use crate::views::{self, Page, Section};

/// The sections are first a document, and then text.
pub(crate) enum Shown<T> {
    Value(String),
    Sections(T),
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

    /// As the next block of `page`, or of an [aside](Page::part) there. An error points at `head`.
    pub(crate) fn on(
        self,
        page: &mut Page,
        aside: Option<usize>,
        format: Format,
        book: &BookConfig,
        head: Span,
    ) -> Result<Shown<Rendered>> {
        let mut sections = match self {
            Self::Value(value) => return Ok(Shown::Value(value)),
            Self::Sections(sections) => sections,
        };
        page.part(aside).declutter(&mut sections);
        let rendered = Rendered::of(&sections, format, book);
        if rendered.text.len() > limits::PAGE_BYTES {
            let message = format!("a block may put at most {} MiB on the page", limits::PAGE_BYTES >> 20);
            return Err(Kind::Limit.at(head, message).hint("show fewer views, releases or rows"));
        }
        Ok(Shown::Sections(rendered))
    }
}
