//! Finds the `// snapshot` comments, with which an author asks the memory view for a picture at that point.

use super::syntax::Comment;
use crate::diagnostic::Span;

/// The snapshot comments among `comments`, each with the span of its title. In `// snapshot: after the append` the
/// title is what follows the colon. A plain `// snapshot` has an empty one.
pub(crate) fn snapshots(source: &str, comments: &[Comment]) -> impl Iterator<Item = (Comment, Span)> {
    comments.iter().filter_map(|comment| Some((*comment, snapshot_title(source, *comment)?)))
}

fn snapshot_title(source: &str, comment: Comment) -> Option<Span> {
    let text = source[comment.span.range()].strip_prefix("//")?.trim_start();
    let (word, title) = text.split_once([':', '：']).unwrap_or((text, ""));
    if !word.trim_end().eq_ignore_ascii_case("snapshot") {
        return None;
    }
    let start = comment.span.end - title.trim_start().len();
    Some(Span::new(start, start + title.trim().len()))
}
