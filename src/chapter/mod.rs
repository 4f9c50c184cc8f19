//! Finds the blocks in a chapter's Markdown, and replaces each block by its results.
//!
//! [`Chapter::blocks`] finds fences (`fences`), values in prose (`values`) and blocks that Markdown misses (`missed`).
//! [`process`] has them evaluated and splices the results in. All text outside the blocks stays byte for byte as it is,
//! except for the words in the answer to a quiz (`folded_prose`).

mod code_blocks;
mod fences;
mod folded_prose;
mod live_values;
mod missed;
mod opening_lines;
mod originals;
mod outline;
#[cfg(test)]
mod scaling_tests;
mod splice;
mod surroundings;
mod tidy;
mod values;

pub(crate) use code_blocks::{CodeBlock, code_blocks};
use outline::Outline;
pub(crate) use splice::process;

use crate::block::{Block, Mapped, Version};
use crate::diagnostic::{Error, Span};

/// A chapter's text with its includes expanded, together with facts about the author's file that the text no longer
/// shows.
#[derive(Default)]
pub(crate) struct Chapter {
    pub(crate) text: String,
    /// The offsets, in rising order, of each `{{` that the author escaped as `\{{`. mdBook has removed the backslash,
    /// but the text must still not be read as a value.
    pub(crate) escaped: Vec<usize>,
    pub(crate) flaws: Vec<Flaw>,
}

/// An error from before the text reached us, such as an include that mdBook could not read. It fails the block that it
/// lies in.
pub(crate) struct Flaw {
    pub(crate) error: Error,
    /// Whether the missing text may have held blocks. The flaw is then an error even if it lies outside every block.
    pub(crate) hides_blocks: bool,
}

/// A block, and the part of the chapter that its results replace.
pub(crate) struct Found {
    pub(crate) block: Block,
    pub(crate) span: Span,
    placement: Placement,
}

/// The Markdown context of a block, which decides how its results must be written.
enum Placement {
    /// A fenced block. The string is the prefix, such as `> `, that keeps a new line inside the enclosing lists and
    /// quotes.
    Fence(String),
    /// A value in prose. Inside raw HTML its text must not use Markdown's escapes, which mean nothing there.
    Value { in_html: bool },
    /// A block that Markdown does not see as one. Its text stays, and its error goes at the top of the page.
    Missed,
}

impl Found {
    fn missed(error: Error) -> Self {
        let (span, info, body) = (error.span, String::new(), Mapped::default());
        let block = Block { head: span, info, body, is_value: false, flaw: Some(error), version: Version::Authors };
        Self { block, span, placement: Placement::Missed }
    }
}

impl Chapter {
    pub(crate) fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// Returns the blocks in order. Fences are found with mdBook's own parser. A block that the author meant but that
    /// the parser misses is returned with a flaw.
    pub(crate) fn blocks(&self) -> Vec<Found> {
        let text = tidy::tidied(&self.text);
        let outline = Outline::of(&text);
        let mut blocks = values::find(&text, &outline, &self.escaped);
        blocks.extend(missed::find(&text, &outline, &self.escaped).into_iter().map(Found::missed));
        blocks.extend(outline.fences.into_iter().filter_map(|fence| fence.into_block(&text, &self.text)));
        blocks.sort_by_key(|found| found.span.start);
        let mut outside = Vec::new();
        for Flaw { error, hides_blocks } in &self.flaws {
            let begun = blocks.partition_point(|found| found.span.start <= error.span.start);
            match blocks[..begun].last_mut().filter(|found| error.span.start < found.span.end) {
                Some(found) => found.block.flaw = Some(error.clone()),
                None if *hides_blocks => outside.push(Found::missed(error.clone())),
                None => {}
            }
        }
        blocks.extend(outside);
        blocks.sort_by_key(|found| found.span.start);
        blocks
    }
}
