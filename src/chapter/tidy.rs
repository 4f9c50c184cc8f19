//! Undoes the ways of saving a file that would hide its fences from the parser. Every line keeps its offset.

use std::borrow::Cow;

const BOM: &str = "\u{feff}";

/// Lone CRs become LFs. The byte order mark of an included file, if a fence follows it, becomes spaces after that.
pub(super) fn tidied(chapter: &str) -> Cow<'_, str> {
    let is_lone = |at: usize| !chapter[at + 1..].starts_with('\n');
    if !chapter.contains(BOM) && !chapter.match_indices('\r').any(|(at, _)| is_lone(at)) {
        return chapter.into();
    }
    let text: String = chapter.char_indices().map(|(at, c)| if c == '\r' && is_lone(at) { '\n' } else { c }).collect();
    let lines = text.split_inclusive('\n').map(|line| {
        let (content, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        let lead = content.find("```").or(content.find("~~~")).map_or("", |fence| &content[..fence]);
        if lead.contains(BOM) && !lead.contains(char::is_alphabetic) {
            format!("{}{}{end}", content.replacen(BOM, "", 1), " ".repeat(BOM.len()))
        } else {
            line.to_owned()
        }
    });
    lines.collect::<String>().into()
}

/// How much further right a fence's line is in the chapter than in its tidied text.
pub(super) fn shift(tidied: &str, chapter: &str, line: std::ops::Range<usize>) -> usize {
    if chapter.get(line.clone()) == Some(&tidied[line]) { 0 } else { BOM.len() }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Each line with its offset, and without its end.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().map(move |line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// The name of a blank that Markdown does not take for a space.
pub(super) fn odd_blank(c: char) -> Option<String> {
    let name = match c {
        '\t' => "a tab",
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{3000}' => "a full-width space",
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "an invisible character",
        _ if c.is_whitespace() && c != ' ' => "a special space",
        _ => return None,
    };
    Some(format!("{name} (U+{:04X})", u32::from(c)))
}

pub(super) fn is_blank(c: char) -> bool {
    c == ' ' || odd_blank(c).is_some()
}
