//! The parser's state and entry points.

use std::collections::HashSet;

use super::ast::{Anchor, Expr, File, Ident};
use super::lexer::{Comment, lex};
use super::token::{Token, TokenKind};
use crate::diagnostic::{Error, Result, Span, invalid};
use crate::limits;

/// Parses the part of `source` at `span`.
pub(crate) fn parse_file(source: &str, span: Span) -> Result<File> {
    Parser::new(&source[..span.end], span.start)?.file(span, &HashSet::new())
}

/// Parses the blocks of a chain, which are the parts of `source` at `spans`.
pub(crate) fn parse_chain(source: &str, spans: &[Span]) -> Result<Vec<File>> {
    let (mut files, mut earlier) = (Vec::<File>::new(), HashSet::new());
    for span in spans {
        earlier.extend(files.last().into_iter().flat_map(File::names));
        files.push(Parser::new(&source[..span.end], span.start)?.file(*span, &earlier)?);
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
    pub(super) anchors: Vec<Anchor>,
    pub(super) at: usize,
    /// How deep the tree is at this point. Every later pass recurses that deep.
    pub(super) depth: usize,
    /// The greatest depth reached inside the expression being read.
    pub(super) deepest: usize,
    /// In the header of an `if`, `for` or `switch`, where `T {` opens the body and not a literal.
    pub(super) in_header: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a str, start: usize) -> Result<Self> {
        let lexer = lex(source, start)?;
        let (tokens, comments) = (lexer.tokens, lexer.comments);
        Ok(Self { source, tokens, comments, anchors: Vec::new(), at: 0, depth: 0, deepest: 0, in_header: false })
    }

    fn whole(mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let expr = parse(&mut self)?;
        self.eat(";");
        if self.token().kind == TokenKind::End { Ok(expr) } else { Err(self.expected("nothing more")) }
    }

    pub(super) fn token(&self) -> Token {
        self.peek(0)
    }

    pub(super) fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    /// The symbol `ahead` tokens on, or "" for any other token.
    pub(super) fn symbol_at(&self, ahead: usize) -> &'static str {
        if let TokenKind::Symbol(symbol) = self.peek(ahead).kind { symbol } else { "" }
    }

    pub(super) fn symbol(&self) -> &'static str {
        self.symbol_at(0)
    }

    pub(super) fn text(&self, token: Token) -> &'a str {
        &self.source[token.span.range()]
    }

    pub(super) fn advance(&mut self) -> Token {
        let token = self.token();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == symbol;
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub(super) fn ident(&mut self) -> Result<Ident> {
        if self.token().kind != TokenKind::Name {
            return Err(self.expected("a name"));
        }
        let token = self.advance();
        Ok(Ident { name: self.text(token).into(), span: token.span })
    }

    /// From `start` to the end of the last token read.
    pub(super) fn since(&self, start: Span) -> Span {
        Span::new(start.start, self.tokens[self.at.saturating_sub(1)].span.end.max(start.start))
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let token = self.token();
        let found = match (token.kind, self.text(token)) {
            (TokenKind::End, _) => "end of input".to_owned(),
            (_, "") => "end of line".to_owned(),
            (_, text) if text.starts_with('`') => "raw string".to_owned(),
            (_, text) => format!("`{text}`"),
        };
        invalid(token.span, format!("syntax error: unexpected {found}, expected {what}"))
    }

    /// Reads something one level down the tree.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.depth > limits::NESTING {
            return Err(limits::too_deep(self.token().span));
        }
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Notes that the expression read so far has become the operand of a new one, as in `a+b+c` or `a.b.c`.
    pub(super) fn sink_operand(&mut self) -> Result<()> {
        self.deepest += 1;
        if self.deepest > limits::NESTING { Err(limits::too_deep(self.token().span)) } else { Ok(()) }
    }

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
                    return Err(parser.expected(&format!("`{separator}` or `{close}`")));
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

    /// How far ahead the token is that follows the bracket opened `ahead` tokens on.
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
