//! Parses declarations of functions, imports, constants, variables and types.

use std::rc::Rc;

use super::ast::{Block, Decl, FuncDecl, Ident, Import, TypeSpec, ValueLine, ValueSpec};
use super::literals;
use super::parser::Parser;
use super::token::TokenKind;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::message::message;

impl Parser<'_> {
    /// The comments that stand on lines of their own between the previous token and the current one.
    pub(super) fn leading_comments(&self) -> impl Iterator<Item = Span> {
        let after = self.at.checked_sub(1).map_or(0, |last| self.tokens[last].span.end);
        let first = self.comments.partition_point(|comment| comment.span.start < after);
        let before = self.comments[first..].iter().take_while(|comment| comment.span.start < self.token().span.start);
        before.filter(|comment| !comment.trailing).map(|comment| comment.span)
    }

    /// The span at which the next declaration starts: its first leading comment, or else its first token. Comments that
    /// belong to the file's `header`, such as a `//go:build` line, are not counted.
    pub(super) fn with_leading_comments(&self, header: &[Span]) -> Span {
        let after = header.last().map_or(0, |last| last.end);
        self.leading_comments().find(|comment| comment.start >= after).unwrap_or(self.token().span)
    }

    /// Whether a function or method declaration starts here. A fragment can also have a statement that starts with
    /// `func`, namely a function literal, but that has no name before its parameters.
    pub(super) fn starts_function_declaration(&self) -> bool {
        let has_receiver = self.symbol_at(1) == "(";
        let name = if has_receiver { self.past_brackets(1) } else { 1 };
        self.symbol() == "func"
            && self.peek(name).kind == TokenKind::Name
            && (!has_receiver || matches!(self.symbol_at(name + 1), "(" | "["))
    }

    pub(super) fn function(&mut self) -> Result<FuncDecl> {
        let start = self.token().span;
        self.function_with(|parser, name| {
            // Some releases accept `func _()` without a body and others don't, so it is refused and not called invalid.
            if parser.symbol() == ";" && name.is_blank() {
                return Err(unsupported(parser.since(start), message!(phrase.no_body)));
            }
            parser.block()
        })
    }

    /// Reads a function up to the end of its signature, and then calls `body` with the function's name to read the
    /// rest.
    pub(super) fn function_with(&mut self, body: impl FnOnce(&mut Self, &Ident) -> Result<Block>) -> Result<FuncDecl> {
        let is_noinline = |span: Span| self.source[span.range()].split_whitespace().next() == Some("//go:noinline");
        let noinline = self.leading_comments().any(is_noinline);
        let start = self.advance().span;
        let mut receiver = None;
        if self.symbol() == "(" {
            let mut fields = self.plain_parameters()?;
            if fields.len() != 1 || fields[0].names.len() > 1 {
                return Err(invalid(self.since(start), message!(compiler.one_receiver)));
            }
            receiver = fields.pop();
        }
        let name = self.ident()?;
        let type_params = if self.symbol() == "[" { self.type_parameters()? } else { Vec::new() };
        let signature = self.signature()?;
        let body = body(self, &name)?;
        Ok(FuncDecl { name, receiver, type_params, signature, body, noinline })
    }

    pub(super) fn import(&mut self) -> Result<Import> {
        if self.symbol() == "." {
            return Err(unsupported(self.token().span, message!(phrase.dot_imports)));
        }
        let alias = self.ident().ok();
        if self.token().kind != TokenKind::String {
            return Err(self.expected(message!(phrase.import_path)));
        }
        let token = self.advance();
        let path = String::from_utf8_lossy(&literals::string(self.text(token), token.span)?).into_owned();
        Ok(Import { alias, path, span: token.span })
    }

    /// Reads what follows a keyword such as `const`: one line, or several in parentheses. `spec` reads one line, and is
    /// given its position in the group.
    pub(super) fn group<T>(&mut self, mut spec: impl FnMut(&mut Self, usize) -> Result<T>) -> Result<Vec<T>> {
        if !self.eat("(") {
            return Ok(vec![spec(self, 0)?]);
        }
        let mut positions = 0..;
        self.list(";", ")", |parser| spec(parser, positions.next().unwrap_or_default()))
    }

    /// Reads a `const`, `var` or `type` declaration.
    pub(super) fn declaration(&mut self) -> Result<Decl> {
        if self.eat("type") {
            return self.group(|parser, _| parser.type_spec().map(Rc::new)).map(Decl::Type);
        }
        let constant = self.symbol() == "const";
        self.advance();
        let mut previous: Option<Rc<ValueSpec>> = None;
        let specs = self.group(|parser, iota| {
            let names = parser.comma_separated(Self::ident)?;
            let ty = if matches!(parser.symbol(), "=" | ";" | ")") { None } else { Some(Rc::new(parser.ty()?)) };
            let (ty, values) = if parser.eat("=") {
                (ty, parser.comma_separated(Self::expr)?.into())
            } else if let Some(previous) = &previous
                && constant
                && ty.is_none()
            {
                // A constant with neither a type nor a value repeats those of the line above.
                (previous.ty.clone(), previous.values.clone())
            } else if !constant && ty.is_some() {
                (ty, Rc::default())
            } else {
                return Err(parser.expected(if constant {
                    message!(phrase.code, code = "=")
                } else {
                    message!(phrase.type_or_value)
                }));
            };
            if let [only] = &names[..] {
                let (span, iota) = (parser.since(only.span), constant.then_some(iota));
                parser.value_lines.push(ValueLine { span, name: only.span, iota });
            }
            let spec = Rc::new(ValueSpec { names, ty, values, iota });
            previous = Some(spec.clone());
            Ok(spec)
        })?;
        Ok(if constant { Decl::Const(specs) } else { Decl::Var(specs) })
    }

    fn type_spec(&mut self) -> Result<TypeSpec> {
        let name = self.ident()?;
        // After a type's name, `[T any]` opens type parameters, while `[N]` and `[N * 2]` open an array type.
        let generic = self.symbol() == "["
            && self.peek(1).kind == TokenKind::Name
            && (self.starts_type(2) && !matches!(self.symbol_at(2), "*" | "(")
                || matches!(self.symbol_at(2), "," | "~"));
        let params = if generic { self.type_parameters()? } else { Vec::new() };
        Ok(TypeSpec { name, params, alias: self.eat("="), ty: self.ty()? })
    }
}
