//! `{{#slicegrow …}}` in prose.

use std::ops::Range;

use super::Found;
use crate::block::{Block, Mapped};
use crate::diagnostic::{Span, invalid};

const NAME: &str = "#slicegrow";

/// The one of some ordered `ranges` that holds `at`.
fn holding(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= at)).filter(|range| range.contains(&at))
}

/// Where the text after the name starts, if a value opens at `at`.
fn opening(chapter: &str, at: usize) -> Option<usize> {
    let rest = chapter[at + 2..].trim_start_matches(' ');
    let named = rest.get(..NAME.len())?.eq_ignore_ascii_case(NAME)
        && !rest[NAME.len()..].starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c));
    named.then_some(chapter.len() - rest.len() + NAME.len())
}

/// The values outside `code`, HTML comments and escapes.
pub(super) fn find(chapter: &str, code: &[Range<usize>], html: &[Range<usize>]) -> Vec<Found> {
    let literal: Vec<_> = html.iter().flat_map(|range| literal_parts(chapter, range.clone())).collect();
    let (mut values, mut end) = (Vec::new(), 0);
    for (at, _) in chapter.match_indices('{').filter(|(at, _)| chapter[*at..].starts_with("{{")) {
        let is_text =
            at < end || chapter[..at].ends_with('\\') || holding(code, at).or(holding(&literal, at)).is_some();
        let Some(start) = opening(chapter, at).filter(|_| !is_text) else { continue };
        let next_code = code[code.partition_point(|range| range.start < at)..]
            .iter()
            .find(|range| chapter[(*range).clone()].contains('\n'));
        let (body, closed) = expression(&chapter[..next_code.map_or(chapter.len(), |range| range.start)], start);
        end = body.end().unwrap_or(start) + if closed { 2 } else { 0 };
        let span = Span::new(at, if closed { end } else { start });
        let flaw = (!closed).then(|| invalid(span, "this value is never closed with }}"));
        let block = Block { head: span, info: String::new(), body, is_value: true, flaw };
        values.push(Found { block, span, prefix: String::new(), in_html: holding(html, at).is_some() });
    }
    values
}

/// The comments and code elements in some raw HTML.
fn literal_parts(chapter: &str, html: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut end) = (Vec::new(), html.start);
    for at in chapter.get(html.clone()).unwrap_or_default().match_indices('<').map(|(at, _)| html.start + at) {
        let kinds = [("<!--", "-->"), ("<code", "</code"), ("<pre", "</pre"), ("<script", "</script")];
        if let Some((_, close)) = kinds.iter().find(|(open, _)| at >= end && chapter[at..].starts_with(open)) {
            end = chapter[at..html.end].find(close).map_or(html.end, |len| at + len);
            parts.push(at..end);
        }
    }
    parts
}

/// Reads up to the `}}` that no Go brace or string accounts for, or else to the end of the paragraph.
fn expression(chapter: &str, start: usize) -> (Mapped, bool) {
    let (mut body, mut copied) = (Mapped::default(), start);
    let (mut braces, mut quote, mut at) = (0usize, None, start);
    let closed = loop {
        let rest = &chapter[at..];
        let Some(c) = rest.chars().next() else { break false };
        // A wrapped line goes on after its quote markers, and a table's `\|` is a bar.
        let (skipped, instead) = match c {
            '\n' | '\r' => {
                let next_line = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]).trim_start_matches([' ', '\t', '>']);
                if next_line.is_empty() || next_line.starts_with(['\n', '\r']) {
                    break false;
                }
                (rest.len() - next_line.len(), " ")
            }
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
