//! The code of several blocks joined into one text, which remembers where each block's code is.

use super::Code;
use crate::diagnostic::{Result, Span};
use crate::go::{ShownViews, Source};

/// The blocks of a chain are parsed as one program. This is that program's text.
#[derive(Default)]
pub(crate) struct Joined {
    pub(crate) text: String,
    /// Where each block's code is in `text`, in the order in which the blocks were joined.
    pub(crate) pieces: Vec<Span>,
    /// For each piece, whether its block may leave out imports and leave things unused.
    is_lenient: Vec<bool>,
}

impl Joined {
    pub(crate) fn of<'c>(codes: impl IntoIterator<Item = &'c Code>) -> Self {
        let mut joined = Self::default();
        for code in codes {
            joined.pieces.push(Span::new(joined.text.len(), joined.text.len() + code.runnable().len()));
            joined.is_lenient.push(code.is_lenient());
            joined.text += code.runnable();
        }
        joined
    }

    /// Parses the text as a program that records nothing for any view.
    pub(crate) fn plain_source(&self, has_stack_buffers: bool) -> Result<Source<'_>> {
        let shown =
            self.is_lenient.iter().map(|is_lenient| ShownViews { is_lenient: *is_lenient, ..ShownViews::default() });
        Source::parse(&self.text, &Vec::from_iter(self.pieces.iter().copied().zip(shown)), has_stack_buffers)
    }

    /// Returns the index of the piece in which `span` starts, and the span relative to the start of that piece.
    ///
    /// An empty span on the border between two pieces belongs to the earlier piece. The parser reports a block that is
    /// cut short with such a span, and the error must point at that block and not at the next one.
    pub(crate) fn locate(&self, span: Span) -> (usize, Span) {
        let is_before = |piece: &Span| piece.end < span.start || piece.end == span.start && span.start < span.end;
        let at = self.pieces.partition_point(is_before).min(self.pieces.len() - 1);
        let piece = self.pieces[at];
        let [start, end] = [span.start, span.end].map(|offset| offset.clamp(piece.start, piece.end) - piece.start);
        (at, Span::new(start, end))
    }
}
