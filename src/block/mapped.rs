//! Text that was put together from pieces of another text, and that remembers where each piece came from.
//!
//! A block's body is not one range of its chapter, because Markdown strips the `> ` or the indentation from each of its
//! lines. An error in the body must still point at the right column of the chapter.

use crate::diagnostic::Span;

#[derive(Clone, Default)]
pub(crate) struct Mapped {
    pub(crate) text: String,
    /// For each piece, its offset in `text` and its span in the text that it came from.
    pieces: Vec<(usize, Span)>,
}

impl Mapped {
    /// Text that stands unchanged at the offset `at` of the original.
    pub(crate) fn verbatim(text: &str, at: usize) -> Self {
        let mut mapped = Self::default();
        mapped.push(text, Span::new(at, at + text.len()));
        mapped
    }

    pub(crate) fn push(&mut self, text: &str, source: Span) {
        self.pieces.push((self.text.len(), source));
        self.text += text;
    }

    /// Given that this text came from `outer`, returns the same text mapped to the original of `outer`.
    pub(crate) fn within(&self, outer: &Self) -> Self {
        let mut mapped = Self::default();
        for line in self.text.split_inclusive('\n') {
            let at = mapped.text.len();
            mapped.push(line, outer.locate(self.locate(Span::new(at, at + line.len()))));
        }
        mapped
    }

    /// The offset in the original at which the last piece ends.
    pub(crate) fn end(&self) -> Option<usize> {
        self.pieces.last().map(|piece| piece.1.end)
    }

    /// Translates a span of this text into a span of the original.
    pub(crate) fn locate(&self, span: Span) -> Span {
        let locate = |at: usize, piece: usize| {
            self.pieces
                .get(piece.saturating_sub(1))
                .map_or(0, |(start, source)| (source.start + at - start).min(source.end))
        };
        let start = locate(span.start, self.pieces.partition_point(|piece| piece.0 <= span.start));
        Span::new(start, locate(span.end, self.pieces.partition_point(|piece| piece.0 < span.end)).max(start))
    }
}
