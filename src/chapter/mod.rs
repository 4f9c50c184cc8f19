//! A chapter in, and the same chapter out with each block replaced by its results.

mod code_blocks;
mod fences;
mod heads;
mod live_values;
mod missed;
mod originals;
mod outline;
mod splice;
mod surroundings;
mod tidy;
mod values;

pub(crate) use code_blocks::{CodeBlock, code_blocks};
use outline::Outline;
pub(crate) use splice::process;

use crate::block::{Block, Mapped};
use crate::diagnostic::{Error, Span};

/// A chapter's text with its includes expanded, and what that text no longer shows.
#[derive(Default)]
pub(crate) struct Chapter {
    pub(crate) text: String,
    /// Where a `{{` has lost the backslash that its author wrote, in rising order.
    pub(crate) escaped: Vec<usize>,
    pub(crate) flaws: Vec<Flaw>,
}

/// Something that went wrong before the text reached us. It fails the block that it lies in.
pub(crate) struct Flaw {
    pub(crate) error: Error,
    /// Whether it also stands in the place of blocks, and so is an error outside any.
    pub(crate) hides_blocks: bool,
}

/// A block, and how it sits in its chapter.
pub(crate) struct Found {
    pub(crate) block: Block,
    pub(crate) span: Span,
    placement: Placement,
}

enum Placement {
    /// With what continues the enclosing lists and quotes on a new line.
    Fence(String),
    /// In raw HTML, Markdown's escapes mean nothing.
    Value { in_html: bool },
    /// Markdown sees no block there, so the text stays and the error goes at the top of the page.
    Missed,
}

impl Found {
    fn missed(error: Error) -> Self {
        let (span, info, body) = (error.span, String::new(), Mapped::default());
        let block = Block { head: span, info, body, is_value: false, flaw: Some(error) };
        Self { block, span, placement: Placement::Missed }
    }
}

impl Chapter {
    pub(crate) fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// The blocks in order, found as mdBook's own parser finds fences. Each that was meant but missed has a flaw.
    pub(crate) fn blocks(&self) -> Vec<Found> {
        let text = tidy::tidied(&self.text);
        let outline = Outline::of(&text);
        let mut blocks = values::find(&text, &outline, &self.escaped);
        blocks.extend(missed::find(&text, &outline, &self.escaped).into_iter().map(Found::missed));
        blocks.extend(outline.fences.into_iter().filter_map(|fence| fence.into_block(&text, &self.text)));
        blocks.sort_by_cached_key(|found| found.span.start);
        let mut outside = Vec::new();
        for Flaw { error, hides_blocks } in &self.flaws {
            let begun = blocks.partition_point(|found| found.span.start <= error.span.start);
            match blocks[..begun].last_mut().filter(|found| error.span.start < found.span.end) {
                Some(found) => found.block.flaw = Some(error.clone()),
                None => outside.extend(hides_blocks.then(|| Found::missed(error.clone()))),
            }
        }
        blocks.extend(outside);
        blocks.sort_by_cached_key(|found| found.span.start);
        blocks
    }
}
