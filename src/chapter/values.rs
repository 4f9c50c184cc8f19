//! Finds the values in prose, which are written `{{#slicegrow expression}}`.

use super::outline::{Outline, holding};
use super::{Found, Placement};
use crate::block::{Block, Mapped, Version};
use crate::diagnostic::{Span, invalid};
use crate::settings::resembles_name;

const OPENING: &str = "{{#slicegrow";

/// The `{{#slicegrow` that starts a value, or a misspelling of it.
pub(super) struct Opening {
    pub(super) span: Span,
    is_misspelt: bool,
}

fn opening(chapter: &str, at: usize) -> Option<Opening> {
    let rest = chapter[at..].strip_prefix("{{").or(chapter[at..].strip_prefix("｛｛"))?;
    let name = rest.trim_start_matches(|c: char| c.is_whitespace() || "#＃".contains(c));
    let after = name.trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c));
    let span = Span::new(at, chapter.len() - after.len());
    let name = &name[..name.len() - after.len()];
    let is_exact = chapter[at..].starts_with("{{")
        && rest.trim_start_matches(' ').strip_prefix('#').is_some_and(|rest| rest.starts_with(name))
        && name.eq_ignore_ascii_case("slicegrow");
    // A similar name counts as a misspelling only if an expression follows. Otherwise it may be a variable of another
    // template language.
    let has_expression = || after.starts_with(char::is_whitespace) && !after.trim_start().starts_with('}');
    (is_exact || resembles_name(name) && has_expression()).then_some(Opening { span, is_misspelt: !is_exact })
}

/// Yields every opening in the chapter, including those inside code.
pub(super) fn openings(chapter: &str) -> impl Iterator<Item = Opening> {
    chapter.match_indices(['{', '｛']).filter_map(|(at, _)| opening(chapter, at))
}

/// Whether the author wrote a backslash before the opening at `at`. `escaped` lists the offsets at which mdBook has
/// already removed it.
pub(super) fn is_escaped(chapter: &str, escaped: &[usize], at: usize) -> bool {
    chapter[..at].ends_with('\\') || escaped.binary_search(&at).is_ok()
}

/// Reads the value at the start of `text`. Returns it with its line breaks replaced by spaces, and the number of bytes
/// that it takes up in `text`. If the value is never closed, returns only its opening.
pub(super) fn on_one_line(text: &str) -> (String, usize) {
    let start = opening(text, 0).map_or(0, |opening| opening.span.end);
    match expression(text, start) {
        (body, true) => (format!("{}{}}}}}", &text[..start], body.text), body.end().unwrap_or(start) + 2),
        (_, false) => (text[..start].to_owned(), start),
    }
}

/// Finds the values to evaluate, which are those that are not escaped and not inside code or an HTML comment.
pub(super) fn find(chapter: &str, outline: &Outline, escaped: &[usize]) -> Vec<Found> {
    let (mut values, mut end) = (Vec::new(), 0);
    for Opening { span: name, is_misspelt } in openings(chapter) {
        let (at, start) = (name.start, name.end);
        if at < end || is_escaped(chapter, escaped, at) || outline.is_verbatim(at) {
            continue;
        }
        let next_code = outline.code_blocks.get(outline.code_blocks.partition_point(|range| range.start < start));
        let (body, closed) = expression(&chapter[..next_code.map_or(chapter.len(), |range| range.start)], start);
        end = body.end().unwrap_or(start) + if closed { 2 } else { 0 };
        let span = Span::new(at, if closed { end } else { start });
        let flaw = if is_misspelt {
            let expression = if closed { body.text.trim() } else { "…" };
            let error = invalid(name, format!("a value starts with {OPENING}"));
            Some(error.author_hint(format!("write: {OPENING} {expression}}}}}")))
        } else {
            (!closed).then(|| invalid(span, "this value is never closed with }}"))
        };
        let block = Block { head: span, info: String::new(), body, is_value: true, flaw, version: Version::Authors };
        values.push(Found {
            block,
            span,
            placement: Placement::Value { in_html: holding(&outline.html, at).is_some() },
        });
    }
    values
}

/// Reads a value's expression from `start` up to the first `}}` that is not part of a Go string or of a pair of Go
/// braces. Returns the expression, and whether that `}}` was found before the end of the paragraph.
fn expression(chapter: &str, start: usize) -> (Mapped, bool) {
    let (mut body, mut copied) = (Mapped::default(), start);
    let (mut braces, mut quote, mut at) = (0usize, None, start);
    let closed = loop {
        let rest = &chapter[at..];
        let Some(c) = rest.chars().next() else { break false };
        // Some Markdown inside the value is not part of the expression. A line break and the `>` markers after it
        // become one space, and the `\|` that a table needs becomes `|`.
        let (skipped, instead) = match c {
            '\n' | '\r' => {
                let next_line = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]).trim_start_matches([' ', '\t', '>']);
                if next_line.is_empty() || next_line.starts_with(['\n', '\r']) {
                    break false;
                }
                (rest.len() - next_line.len(), " ")
            }
            ' ' if quote.is_none() && rest[1..].starts_with(['\n', '\r']) => (1, ""),
            '\\' if rest.starts_with("\\|") => (2, "|"),
            _ => (0, ""),
        };
        if skipped > 0 {
            body.push(&chapter[copied..at], Span::new(copied, at));
            body.push(instead, Span::new(at, at + skipped));
            (at, copied) = (at + skipped, at + skipped);
            continue;
        }
        match (quote, c) {
            (Some('"' | '\''), '\\') if rest[1..].starts_with(['"', '\'', '\\']) => at += 1,
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '{') => braces += 1,
            (None, '}') if braces == 0 && rest.starts_with("}}") => break true,
            (None, '}') => braces = braces.saturating_sub(1),
            _ => {}
        }
        at += c.len_utf8();
    };
    body.push(&chapter[copied..at], Span::new(copied, at));
    (body, closed)
}
