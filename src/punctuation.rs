//! Recognises the punctuation that a Chinese keyboard or a word processor types in place of ASCII, so that an error can show
//! the author the corrected line.

/// The distance in Unicode from an ASCII character to its full-width form, as from `!` to `！`.
const FULL_WIDTH_OFFSET: u32 = 0xFEE0;

/// If `c` looks like an ASCII character but is not one, the ASCII character that the author probably meant.
pub(crate) fn ascii_twin(c: char) -> Option<char> {
    Some(match c {
        '！'..='～' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET)?,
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

/// Replaces the look-alike punctuation in a line of Go or TOML with ASCII. The text inside strings and comments stays as it is.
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
            // A curly quote closes the string only if no straight quote follows on the line. Otherwise it is part of the text.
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
