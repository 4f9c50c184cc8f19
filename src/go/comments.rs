//! `// snapshot` comments.

use super::syntax::Comment;
use crate::diagnostic::Span;

/// Each with where its title is, as in `// snapshot: after the append`.
pub(crate) fn snapshots(source: &str, comments: &[Comment]) -> impl Iterator<Item = (Comment, Span)> {
    comments.iter().filter_map(|comment| {
        let text = source[comment.span.range()].strip_prefix("//")?.trim_start();
        let (word, title) = text.split_once([':', '：']).unwrap_or((text, ""));
        let start = comment.span.end - title.trim_start().len();
        word.trim_end()
            .eq_ignore_ascii_case("snapshot")
            .then_some((*comment, Span::new(start, start + title.trim().len())))
    })
}
