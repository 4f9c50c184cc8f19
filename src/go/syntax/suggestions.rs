//! Hints for the syntax errors that come from a misspelt keyword, or from the habits of another language.

use super::parser::Parser;
use super::token::{Token, TokenKind};
use crate::diagnostic::closest;
use crate::message::{Message, message};

/// The keywords that are long enough for a misspelling to be recognized.
#[rustfmt::skip]
const KEYWORDS: [&str; 16] = [
    "func", "for", "range", "return", "var", "const", "type", "struct", "interface", "else", "switch", "case", "default",
    "defer", "import", "package",
];

/// Pairs the keywords of other languages with what Go has in their place.
#[rustfmt::skip]
const FOREIGN_KEYWORDS: [(&str, &str); 8] = [
    ("while", "for"), ("foreach", "for"), ("elif", "else if"), ("elseif", "else if"), ("function", "func"),
    ("def", "func"), ("fn", "func"), ("let", "var"),
];

impl Parser<'_> {
    /// A hint for a syntax error at the current token.
    pub(super) fn syntax_hint(&self) -> Option<Message> {
        let token = self.token();
        let line_start = self.source[..token.span.start].rfind('\n').map_or(0, |end| end + 1);
        let earlier = &self.tokens[..self.at];
        let on_line = &earlier[earlier.partition_point(|token| token.span.start < line_start)..];
        let first = on_line.iter().find(|token| token.kind != TokenKind::Symbol("}"));
        let foreign = |token: &Token| FOREIGN_KEYWORDS.iter().find(|(word, _)| *word == self.text(*token));
        let misspelt = on_line.last().filter(|last| last.kind == TokenKind::Name && last.span.range().len() > 2);
        // Two words in a row are an error unless the first is a keyword, as in `retrun x`.
        let is_word = !matches!(token.kind, TokenKind::Symbol(_) | TokenKind::End);
        let keyword = first.into_iter().chain([&token]).find_map(foreign).map(|(_, keyword)| *keyword);
        let keyword = keyword.or_else(|| closest(self.text(*misspelt.filter(|_| is_word)?), KEYWORDS));
        if let Some(meant) = keyword {
            return Some(message!(hint.did_you_mean, meant));
        }
        let ends_line = |token: &Token| token.kind == TokenKind::Symbol(";") && token.span.range().is_empty();
        match (self.symbol(), self.symbol_at(1)) {
            (_, "{") if ends_line(&token) => Some(message!(hint.brace_on_same_line)),
            ("{", _) if earlier.last().is_some_and(ends_line) => Some(message!(hint.brace_on_same_line)),
            ("else", _) => Some(message!(hint.else_on_same_line)),
            _ if self.text(token) == "in" => Some(message!(hint.range_loop)),
            _ if matches!(on_line, [first, next, ..] if self.text(*first) == "for" && self.text(*next) == "(") => {
                Some(message!(hint.loop_without_parentheses, example = "for i := 0; i < n; i++ {"))
            }
            (",", _) if matches!(on_line, [.., sign, open, _] if self.text(*sign).ends_with('=') && self.text(*open) == "[") => {
                Some(message!(hint.slice_literal, example = "[]int{1, 2, 3}"))
            }
            _ => None,
        }
    }
}
