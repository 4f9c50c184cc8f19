//! Cuts short pieces out of the source, for views to quote.

use crate::diagnostic::Span;
use crate::trace::Quote;

/// A quotation is cut off after this many characters.
const MOST_CHARACTERS: usize = 160;

/// Quotes the first line of the code at `span`, with `…` if there is more.
pub(crate) fn start(source: &str, span: Span) -> Quote {
    let whole = &source[span.range()];
    let end = whole.char_indices().enumerate().find(|(count, (_, c))| *c == '\n' || *count == MOST_CHARACTERS);
    let text = match end.map(|(_, (end, _))| whole[..end].trim_end()) {
        Some(first) if first.ends_with('{') && whole.ends_with('}') => format!("{first} … }}"),
        Some(first) => format!("{first} …"),
        None => whole.to_owned(),
    };
    Quote { span, text, line: None }
}

/// Quotes the whole line that `span` starts on, without its indentation or a comment at its end.
pub(crate) fn line(source: &str, span: Span) -> Quote {
    let first = source[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let whole = source[first..].lines().next().unwrap_or_default();
    // A `//` inside the span, or with quotation marks on both sides, may be in a string and so is not taken for a comment.
    let starts_comment = |at: &usize| {
        first + at >= span.end && [&whole[..*at], &whole[*at..]].iter().any(|side| !side.contains(['"', '`']))
    };
    let end = whole.match_indices("//").map(|(at, _)| at).find(starts_comment).unwrap_or(whole.len());
    let code = whole[..end].trim_end();
    start(source, Span::new(first + code.len() - code.trim_start().len(), first + code.len()))
}
