//! The code of several blocks as one text, with the way back.

use crate::diagnostic::Span;

#[derive(Default)]
pub(crate) struct Joined {
    pub(crate) text: String,
    /// Where each piece is in `text`.
    pub(crate) pieces: Vec<Span>,
}

impl Joined {
    pub(crate) fn of<'t>(pieces: impl IntoIterator<Item = &'t str>) -> Self {
        let mut joined = Self::default();
        for piece in pieces {
            joined.pieces.push(Span::new(joined.text.len(), joined.text.len() + piece.len()));
            joined.text += piece;
        }
        joined
    }

    /// The number of the piece that `span` starts in, and where it is in that. The end of a piece is the place of an
    /// error that the piece is cut short.
    pub(crate) fn locate(&self, span: Span) -> (usize, Span) {
        let is_before = |piece: &Span| piece.end < span.start || piece.end == span.start && span.start < span.end;
        let at = self.pieces.partition_point(is_before).min(self.pieces.len() - 1);
        let piece = self.pieces[at];
        let [start, end] = [span.start, span.end].map(|offset| offset.clamp(piece.start, piece.end) - piece.start);
        (at, Span::new(start, end))
    }
}
