//! Removes line endings and invisible characters that would hide a fence from the Markdown parser. Every line keeps its
//! offset, so errors still point at the right line.

use std::borrow::Cow;

const BOM: &str = "\u{feff}";

/// Replaces each CR that no LF follows by an LF, and removes a byte order mark before a fence. Such a mark comes from
/// an included file. Spaces are added at the end of its line to keep the line's length.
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

/// How many bytes further right a fence's opening `line` is in the chapter than in the tidied text. The two differ if a
/// byte order mark was removed before the fence.
pub(super) fn shift(tidied: &str, chapter: &str, line: std::ops::Range<usize>) -> usize {
    if chapter.get(line.clone()) == Some(&tidied[line]) { 0 } else { BOM.len() }
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Yields the offset and the text of each line, without its line ending.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().map(move |line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// If `c` looks like a space, or like nothing, but is not a plain space, returns its name for an error message.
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
