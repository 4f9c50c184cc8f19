//! The punctuation that a Chinese keyboard or a word processor types in place of ASCII.

/// The ASCII character that `c` was meant to be.
pub(crate) fn ascii_twin(c: char) -> Option<char> {
    Some(match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0)?,
        '“' | '”' | '「' | '」' => '"',
        '‘' | '’' => '\'',
        '【' => '[',
        '】' => ']',
        '《' => '<',
        '》' => '>',
        '。' => '.',
        '、' => ',',
        '\u{3000}' | '\u{a0}' => ' ',
        _ => return None,
    })
}

/// Corrects a line of code, but not the words in its strings and comment.
pub(crate) fn to_ascii(line: &str) -> String {
    let mut corrected = String::new();
    let mut open_quote = None;
    let mut escaped = false;
    for (at, c) in line.char_indices() {
        let twin = ascii_twin(c).unwrap_or(c);
        match open_quote {
            None if c == '#' || line[at..].starts_with("//") => return corrected + &line[at..],
            None => {
                open_quote = matches!(twin, '"' | '\'' | '`').then_some(twin);
                corrected.push(twin);
            }
            // A curly quote closes the string only if no straight one does.
            Some(quote) if !escaped && (c == quote || twin == quote && !line[at..].contains(quote)) => {
                open_quote = None;
                corrected.push(quote);
            }
            Some(_) => corrected.push(c),
        }
        escaped = c == '\\' && !escaped;
    }
    corrected
}
