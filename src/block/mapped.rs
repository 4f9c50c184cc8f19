//! Text that was gathered from pieces of a chapter, with the way back.

use crate::diagnostic::Span;

#[derive(Default)]
pub(crate) struct Mapped {
    pub(crate) text: String,
    /// Where each piece starts in `text`, and where it came from.
    pieces: Vec<(usize, Span)>,
}

impl Mapped {
    pub(crate) fn verbatim(text: &str, at: usize) -> Self {
        let mut mapped = Self::default();
        mapped.push(text, Span::new(at, at + text.len()));
        mapped
    }

    pub(crate) fn push(&mut self, text: &str, source: Span) {
        self.pieces.push((self.text.len(), source));
        self.text += text;
    }

    /// The same text, mapped on through the text that it was gathered from.
    pub(crate) fn within(&self, outer: &Self) -> Self {
        let mut mapped = Self::default();
        for line in self.text.split_inclusive('\n') {
            let at = mapped.text.len();
            mapped.push(line, outer.locate(self.locate(Span::new(at, at + line.len()))));
        }
        mapped
    }

    /// Where the last piece ended in the chapter.
    pub(crate) fn end(&self) -> Option<usize> {
        self.pieces.last().map(|piece| piece.1.end)
    }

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
