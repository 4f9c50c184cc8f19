//! The parser's entry points, its state, and the helpers with which the other files read tokens.

use std::collections::HashSet;

use super::ast::{Anchor, Expr, File, Ident, ValueLine};
use super::lexer::{Comment, lex};
use super::token::{Token, TokenKind};
use crate::diagnostic::{Error, Result, Span, invalid};
use crate::limits::{self, Limit};
use crate::message::{Message, message};

/// Parses the block that is the part of `source` at `span`.
pub(crate) fn parse_file(source: &str, span: Span) -> Result<File> {
    Parser::new(&source[..span.end], span.start)?.file(span, &HashSet::new())
}

/// Parses the blocks of a chain, which are the parts of `source` at `spans`.
pub(crate) fn parse_chain(source: &str, spans: &[Span]) -> Result<Vec<File>> {
    let mut files: Vec<File> = Vec::new();
    let mut earlier_names = HashSet::new();
    for span in spans {
        if let Some(previous) = files.last() {
            earlier_names.extend(previous.names());
        }
        files.push(Parser::new(&source[..span.end], span.start)?.file(*span, &earlier_names)?);
    }
    Ok(files)
}

pub(crate) fn parse_type(source: &str) -> Result<Expr> {
    parse_type_at(source, 0)
}

/// Parses the type that fills `source` from the offset `start` on.
pub(crate) fn parse_type_at(source: &str, start: usize) -> Result<Expr> {
    Parser::new(source, start)?.whole(Parser::ty)
}

pub(crate) fn parse_expression(source: &str) -> Result<Expr> {
    Parser::new(source, 0)?.whole(Parser::expr)
}

pub(crate) fn parse_expression_at(source: &str, span: Span) -> Result<Expr> {
    Parser::new(&source[..span.end], span.start)?.whole(Parser::expr)
}

pub(super) struct Parser<'a> {
    pub(super) source: &'a str,
    pub(super) tokens: Vec<Token>,
    pub(super) comments: Vec<Comment>,
    /// The statements read so far, for [`File::anchors`].
    pub(super) anchors: Vec<Anchor>,
    pub(super) value_lines: Vec<ValueLine>,
    /// The index of the current token.
    pub(super) at: usize,
    /// How deep in the tree the node is that is being read. It is limited, because every later pass recurses that deep.
    pub(super) depth: usize,
    /// The depth of the deepest node so far in the expression that is being read.
    pub(super) deepest: usize,
    /// Whether the parser is in the header of an `if`, `for` or `switch`. There, the brace in `T {` opens the body and
    /// not a composite literal.
    pub(super) in_header: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Result<Self> {
        let lexer = lex(source, start)?;
        let (tokens, comments) = (lexer.tokens, lexer.comments);
        Ok(Self {
            source,
            tokens,
            comments,
            anchors: Vec::new(),
            value_lines: Vec::new(),
            at: 0,
            depth: 0,
            deepest: 0,
            in_header: false,
        })
    }

    /// Reads one expression or type with `parse`, and fails if anything follows it.
    fn whole(mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let expr = parse(&mut self)?;
        self.eat(";");
        if self.token().kind == TokenKind::End { Ok(expr) } else { Err(self.expected(message!(phrase.nothing_more))) }
    }

    pub(super) fn token(&self) -> Token {
        self.peek(0)
    }

    /// The token that is `ahead` places after the current one. Past the end of the input, that is the `End` token.
    pub(super) fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    /// The keyword or punctuation that is `ahead` places after the current token, or `""` if that token is of another
    /// kind.
    pub(super) fn symbol_at(&self, ahead: usize) -> &'static str {
        if let TokenKind::Symbol(symbol) = self.peek(ahead).kind { symbol } else { "" }
    }

    pub(super) fn symbol(&self) -> &'static str {
        self.symbol_at(0)
    }

    pub(super) fn text(&self, token: Token) -> &'a str {
        &self.source[token.span.range()]
    }

    /// Moves past the current token, and returns it.
    pub(super) fn advance(&mut self) -> Token {
        let token = self.token();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    /// Moves past the current token if it is `symbol`, and says whether it was.
    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == symbol;
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(message!(phrase.code, code = symbol))) }
    }

    pub(super) fn ident(&mut self) -> Result<Ident> {
        if self.token().kind != TokenKind::Name {
            return Err(self.expected(message!(phrase.name)));
        }
        let token = self.advance();
        Ok(Ident { name: self.text(token).into(), span: token.span })
    }

    /// The span from `start` to the end of the last token that was read.
    pub(super) fn since(&self, start: Span) -> Span {
        Span::new(start.start, self.tokens[self.at.saturating_sub(1)].span.end.max(start.start))
    }

    /// The syntax error for finding the current token where `what` should be.
    pub(super) fn expected(&self, what: Message) -> Error {
        let token = self.token();
        let found = match (token.kind, self.text(token)) {
            (TokenKind::End, _) => message!(phrase.end_of_input),
            (_, "") => message!(phrase.end_of_line),
            (_, text) if text.starts_with('`') => message!(phrase.raw_string),
            (_, code) => message!(phrase.code, code),
        };
        invalid(token.span, message!(compiler.unexpected, found, what)).hint(self.syntax_hint())
    }

    /// Runs `parse` for a node one level further down the tree, and fails if that is too deep.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.depth > limits::NESTING {
            return Err(Limit::Nesting.at(self.token().span));
        }
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Notes that the expression read so far becomes the left operand of a new one, as `a+b` does in `a+b+c`. That
    /// makes the tree one level deeper although the parser does not recurse.
    pub(super) fn deepen_left_operand(&mut self) -> Result<()> {
        self.deepest += 1;
        if self.deepest > limits::NESTING { Err(Limit::Nesting.at(self.token().span)) } else { Ok(()) }
    }

    /// Runs `parse` with [`Self::in_header`] set as given.
    pub(super) fn with_header<T>(&mut self, in_header: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.in_header, in_header);
        let parsed = parse(self);
        self.in_header = outer;
        parsed
    }

    /// Reads items up to and including `close`, with `separator` between them and optionally after the last.
    pub(super) fn list<T>(
        &mut self,
        separator: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.with_header(false, |parser| {
            let mut items = Vec::new();
            while !parser.eat(close) {
                items.push(item(parser)?);
                if parser.symbol() != close && !parser.eat(separator) {
                    let lacks_comma =
                        separator == "," && parser.text(parser.token()).is_empty() && parser.symbol_at(1) == close;
                    let error = parser.expected(message!(phrase.either, first = separator, second = close));
                    return Err(error.hint(lacks_comma.then(|| message!(hint.closing_comma))));
                }
            }
            Ok(items)
        })
    }

    pub(super) fn comma_separated<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips from the opening bracket that is `ahead` places after the current token to its closing bracket, and
    /// returns how far ahead the token after that is.
    pub(super) fn past_brackets(&self, mut ahead: usize) -> usize {
        let mut open = 0;
        loop {
            match self.symbol_at(ahead) {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
            ahead += 1;
            if open <= 0 || self.peek(ahead).kind == TokenKind::End {
                return ahead;
            }
        }
    }
}
