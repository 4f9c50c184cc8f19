//! Splits source into tokens and comments, and adds the semicolons that Go infers at the ends of lines.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use super::token::{KEYWORDS, PUNCTUATION, Token, TokenKind};
use crate::diagnostic::{Error, Result, Span, invalid};
use crate::message::{Message, message};
use crate::punctuation;

/// Go allows this character only at the very start of a file.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A comment. Its span includes the `//`, or the `/*` and `*/`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Comment {
    pub(crate) span: Span,
    /// Whether there is code before the comment on its line.
    pub(crate) trailing: bool,
}

pub(super) struct Lexer<'a> {
    source: &'a str,
    /// The offset of the next byte to read.
    at: usize,
    /// Whether the current line has had a token yet.
    line_has_code: bool,
    pub(super) tokens: Vec<Token>,
    pub(super) comments: Vec<Comment>,
}

/// The identifiers in `source`. If it can't be split into tokens, there are none.
pub(crate) fn names(source: &str) -> impl Iterator<Item = &str> {
    let tokens = lex(source, 0).map(|lexer| lexer.tokens).unwrap_or_default();
    tokens.into_iter().filter(|token| token.kind == TokenKind::Name).map(|token| &source[token.span.range()])
}

/// The values of the decimal and hexadecimal integer literals in `source`.
pub(crate) fn number_literals(source: &str) -> impl Iterator<Item = u64> {
    let tokens = lex(source, 0).map(|lexer| lexer.tokens).unwrap_or_default();
    let texts =
        tokens.into_iter().filter(|token| token.kind == TokenKind::Number).map(|token| &source[token.span.range()]);
    texts.filter_map(|text| {
        text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)).ok()
    })
}

/// The identifiers in `source` that do not follow a dot: `fmt` and `x`, but not `Println`, in `fmt.Println(x)`.
pub(crate) fn unqualified_names(source: &str) -> Vec<&str> {
    let tokens = lex(source, 0).map(|lexer| lexer.tokens).unwrap_or_default();
    let is_selected = |at: usize| at > 0 && tokens[at - 1].kind == TokenKind::Symbol(".");
    (0..tokens.len())
        .filter(|at| tokens[*at].kind == TokenKind::Name && !is_selected(*at))
        .map(|at| &source[tokens[at].span.range()])
        .collect()
}

/// Splits `source`, from the offset `start` to its end, into tokens and comments.
pub(super) fn lex(source: &str, start: usize) -> Result<Lexer<'_>> {
    let at = source.len() - source[start..].trim_start_matches(BYTE_ORDER_MARK).len();
    let mut lexer = Lexer { source, at, line_has_code: false, tokens: Vec::new(), comments: Vec::new() };
    if let Some(offset) = source[at..].find(['\0', BYTE_ORDER_MARK]) {
        return Err(lexer.invalid_character(at + offset));
    }
    while let Some(next) = lexer.rest().chars().next() {
        lexer.scan(next)?;
    }
    lexer.end_line();
    lexer.push(TokenKind::End, 0);
    Ok(lexer)
}

fn is_letter(c: char) -> bool {
    use Category::*;
    if c.is_ascii() {
        return c == '_' || c.is_ascii_alphabetic();
    }
    matches!(
        get_general_category(c),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

fn is_digit(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_digit() } else { get_general_category(c) == Category::DecimalNumber }
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// Reads the token, comment or white space that starts with the character `next`.
    fn scan(&mut self, next: char) -> Result<()> {
        let rest = self.rest();
        match next {
            '\n' => {
                self.end_line();
                self.at += 1;
            }
            ' ' | '\t' | '\r' => self.at += 1,
            '/' if rest.starts_with("//") => self.comment(rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => {
                let len =
                    rest[2..].find("*/").ok_or_else(|| self.unterminated(message!(phrase.comment)))? + "/**/".len();
                if rest[..len].contains('\n') {
                    self.end_line();
                }
                self.comment(len);
            }
            '`' => {
                let inside = rest[1..].find('`').ok_or_else(|| self.unterminated(message!(phrase.string)))?;
                self.push(TokenKind::String, inside + "``".len());
            }
            '"' => self
                .push(TokenKind::String, quoted_len(rest).ok_or_else(|| self.unterminated(message!(phrase.string)))?),
            '\'' => self.push(
                TokenKind::Rune,
                quoted_len(rest).ok_or_else(|| self.unterminated(message!(phrase.rune_literal)))?,
            ),
            _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                self.push(TokenKind::Number, number_len(rest));
            }
            _ if is_letter(next) => {
                let is_part = |c| is_letter(c) || is_digit(c);
                let word = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
                let keyword = KEYWORDS.iter().find(|keyword| **keyword == word);
                self.push(keyword.map_or(TokenKind::Name, |keyword| TokenKind::Symbol(keyword)), word.len());
            }
            _ => {
                let symbol = PUNCTUATION.iter().find(|symbol| rest.starts_with(**symbol));
                let symbol = symbol.ok_or_else(|| self.invalid_character(self.at))?;
                self.push(TokenKind::Symbol(symbol), symbol.len());
            }
        }
        Ok(())
    }

    /// Adds a token for the next `len` bytes.
    fn push(&mut self, kind: TokenKind, len: usize) {
        self.tokens.push(Token { kind, span: Span::new(self.at, self.at + len) });
        self.at += len;
        self.line_has_code = true;
    }

    fn comment(&mut self, len: usize) {
        self.comments.push(Comment { span: Span::new(self.at, self.at + len), trailing: self.line_has_code });
        self.at += len;
    }

    /// Ends a line. If its last token can end a statement, this adds a semicolon with an empty span after that token.
    fn end_line(&mut self) {
        self.line_has_code = false;
        let Some(last) = self.tokens.last() else { return };
        let closes = match last.kind {
            TokenKind::Symbol(symbol) => {
                matches!(symbol, "break" | "continue" | "fallthrough" | "return" | "++" | "--" | ")" | "]" | "}")
            }
            _ => true,
        };
        if closes {
            self.tokens.push(Token { kind: TokenKind::Symbol(";"), span: Span::new(last.span.end, last.span.end) });
        }
    }

    fn unterminated(&self, what: Message) -> Error {
        invalid(Span::new(self.at, self.at + 1), message!(compiler.not_terminated, what))
    }

    /// The error for the character at the offset `at`. For punctuation such as `，`, the hint has the line in ASCII.
    fn invalid_character(&self, at: usize) -> Error {
        let character = self.source[at..].chars().next().unwrap_or_default();
        let span = Span::new(at, at + character.len_utf8());
        let error = invalid(
            span,
            message!(
                compiler.invalid_character,
                code = format!("{:04X}", u32::from(character)),
                character = format!("{character:?}")
            ),
        );
        if punctuation::ascii_twin(character).is_none() {
            return error.hint((character == '#').then(|| message!(hint.comment)));
        }
        let start = self.source[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.source[start..].lines().next().unwrap_or_default();
        error.hint(message!(hint.ascii, line = punctuation::to_ascii(line).trim()))
    }
}

/// The length of the string or rune literal at the start of `text`, with both quotes. `None` means that it is not
/// closed on its line.
fn quoted_len(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\n' => return None,
            b'\\' if bytes.get(at + 1) != Some(&b'\n') => at += 2,
            byte if byte == bytes[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The length of the number literal at the start of `text`. This takes every character that could belong to a number,
/// and leaves it to `literals::number` to reject a malformed one.
fn number_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent = if text.starts_with("0x") || text.starts_with("0X") { b'p' } else { b'e' };
    let belongs = |at: usize| match bytes[at] {
        b'.' => !bytes[..at].contains(&b'.'),
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|at| !belongs(*at)).unwrap_or(bytes.len())
}

/// The compiler stops counting columns at 255 (`colMax` in `cmd/internal/src/pos.go`). This is a little less, because
/// the exported program indents a block's lines.
const COLUMNS_SURELY_COUNTED: usize = 250;

/// The parts of the long lines in `block` that may lie past the last column that the compiler counts. The compiler
/// can't tell two positions apart there.
pub(crate) fn past_last_column(source: &str, block: Span) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut start = block.start;
    for line in source[block.range()].split_inclusive('\n') {
        if line.len() > COLUMNS_SURELY_COUNTED {
            parts.push(Span::new(start + COLUMNS_SURELY_COUNTED, start + line.len() - 1));
        }
        start += line.len();
    }
    parts
}
