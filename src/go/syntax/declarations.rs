//! Declarations, whole files and fragments.

use std::collections::HashSet;
use std::rc::Rc;

use super::ast::{Block, Decl, File, Form, FuncDecl, Ident, Import, Signature, Stmt, StmtKind, TypeSpec, ValueSpec};
use super::literals;
use super::parser::Parser;
use super::token::TokenKind;
use crate::diagnostic::{Kind, Result, Span, invalid, unsupported};

impl<'a> Parser<'a> {
    pub(super) fn file(mut self) -> Result<File> {
        let whole = self.package_clause()?;
        let mut file = File { form: Form::Program, imports: Vec::new(), decls: Vec::new(), funcs: Vec::new() };
        let (mut stmts, mut outside_main) = (Vec::new(), Vec::new());
        while self.token().kind != TokenKind::End {
            let start = self.with_leading_comments();
            if self.symbol() == "import" && file.funcs.is_empty() && stmts.is_empty() {
                self.advance();
                file.imports.extend(self.group(|parser, _| parser.import())?);
                outside_main.push(self.since(start));
            } else if self.starts_function_declaration() {
                file.funcs.push(Rc::new(self.function()?));
                outside_main.push(self.since(start));
            } else {
                stmts.push(self.statement()?);
            }
            self.expect(";")?;
        }
        self.reject_directives()?;
        if whole || file.funcs.iter().any(|func| &*func.name.name == "main" && func.receiver.is_none()) {
            file.form = if whole { Form::Program } else { Form::Declarations };
            for stmt in stmts {
                let StmtKind::Decl(decl) = stmt.kind else {
                    return Err(invalid(stmt.span, "syntax error: statement outside a function body"));
                };
                file.decls.push(decl);
            }
            return Ok(file);
        }
        Ok(self.fragment(file, stmts, outside_main))
    }

    fn package_clause(&mut self) -> Result<bool> {
        if !self.eat("package") {
            return Ok(false);
        }
        let name = self.ident()?;
        if &*name.name != "main" {
            return Err(invalid(name.span, "only `package main` can run"));
        }
        self.expect(";")?;
        Ok(true)
    }

    /// Wraps the statements in `main`. Types, and the constants that declarations use, stay outside it.
    fn fragment(&self, mut file: File, stmts: Vec<Stmt>, mut outside_main: Vec<Span>) -> File {
        let is_type = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Decl(Decl::Type(_)));
        outside_main.extend(stmts.iter().filter(is_type).map(|stmt| stmt.span));
        let mut needed: HashSet<&str> = outside_main.iter().flat_map(|span| self.names_in(*span)).collect();
        let mut body = Vec::new();
        for stmt in stmts.into_iter().rev() {
            match stmt.kind {
                StmtKind::Decl(decl @ Decl::Type(_)) => file.decls.push(decl),
                StmtKind::Decl(Decl::Const(specs))
                    if specs.iter().flat_map(|spec| &spec.names).any(|name| needed.contains(&*name.name)) =>
                {
                    needed.extend(self.names_in(stmt.span));
                    outside_main.push(stmt.span);
                    file.decls.push(Decl::Const(specs));
                }
                _ => body.push(stmt),
            }
        }
        body.reverse();
        file.decls.reverse();
        outside_main.sort_by_key(|span| span.start);
        file.form = Form::Fragment(outside_main);
        file.funcs.push(Rc::new(FuncDecl {
            name: Ident { name: "main".into(), span: Span::default() },
            receiver: None,
            type_params: Vec::new(),
            signature: Signature::default(),
            body: Block { stmts: body, span: Span::new(0, self.source.len()) },
            noinline: false,
        }));
        file
    }

    fn names_in(&self, span: Span) -> impl Iterator<Item = &'a str> {
        let first = self.tokens.partition_point(|token| token.span.start < span.start);
        let inside = self.tokens[first..].iter().take_while(move |token| token.span.start < span.end);
        inside.filter(|token| token.kind == TokenKind::Name).map(|token| self.text(*token))
    }

    /// The comments on lines of their own between the last token and this one.
    fn leading_comments(&self) -> impl Iterator<Item = Span> {
        let after = self.at.checked_sub(1).map_or(0, |last| self.tokens[last].span.end);
        let first = self.comments.partition_point(|comment| comment.span.start < after);
        let before = self.comments[first..].iter().take_while(|comment| comment.span.start < self.token().span.start);
        before.filter(|comment| !comment.trailing).map(|comment| comment.span)
    }

    fn with_leading_comments(&self) -> Span {
        self.leading_comments().next().unwrap_or(self.token().span)
    }

    /// Other directives change what the compiler does in ways that are not modelled.
    fn reject_directives(&self) -> Result<()> {
        for comment in &self.comments {
            let word = self.source[comment.span.range()].split_whitespace().next().unwrap_or_default();
            if word.starts_with("//go:") && !matches!(word, "//go:noinline" | "//go:generate") {
                return Err(unsupported(comment.span, format_args!("the directive `{word}`")));
            }
            if word == "//go:noinline" {
                let next = self.tokens[self.tokens.partition_point(|token| token.span.start < comment.span.end)];
                if comment.trailing || next.kind != TokenKind::Symbol("func") {
                    let message = "`//go:noinline` belongs on the line before a function declaration";
                    return Err(Kind::Invalid.at(comment.span, message));
                }
            }
        }
        Ok(())
    }

    /// Tells `func name(` and `func (r T) name(` from a function literal.
    fn starts_function_declaration(&self) -> bool {
        let name = if self.symbol_at(1) == "(" { self.past_brackets(1) } else { 1 };
        self.symbol() == "func"
            && self.peek(name).kind == TokenKind::Name
            && (name == 1 || matches!(self.symbol_at(name + 1), "(" | "["))
    }

    fn function(&mut self) -> Result<FuncDecl> {
        let is_noinline = |span: Span| self.source[span.range()].split_whitespace().next() == Some("//go:noinline");
        let noinline = self.leading_comments().any(is_noinline);
        let start = self.advance().span;
        let mut receiver = None;
        if self.symbol() == "(" {
            let mut fields = self.plain_parameters()?;
            if fields.len() != 1 || fields[0].names.len() > 1 {
                return Err(invalid(self.since(start), "a method has exactly one receiver"));
            }
            receiver = fields.pop();
        }
        let name = self.ident()?;
        let type_params = if self.symbol() == "[" { self.type_parameters()? } else { Vec::new() };
        let signature = self.signature()?;
        // Releases differ on whether this one is allowed.
        if self.symbol() == ";" && name.is_blank() {
            return Err(unsupported(self.since(start), "a function with no body"));
        }
        Ok(FuncDecl { name, receiver, type_params, signature, body: self.block()?, noinline })
    }

    fn import(&mut self) -> Result<Import> {
        if self.symbol() == "." {
            return Err(unsupported(self.token().span, "dot imports"));
        }
        let alias = self.ident().ok();
        if self.token().kind != TokenKind::String {
            return Err(self.expected("a quoted import path"));
        }
        let token = self.advance();
        let path = String::from_utf8_lossy(&literals::string(self.text(token), token.span)?).into_owned();
        Ok(Import { alias, path, span: token.span })
    }

    /// One spec, or several in parentheses. `spec` is told its position.
    fn group<T>(&mut self, mut spec: impl FnMut(&mut Self, usize) -> Result<T>) -> Result<Vec<T>> {
        if !self.eat("(") {
            return Ok(vec![spec(self, 0)?]);
        }
        let mut positions = 0..;
        self.list(";", ")", |parser| spec(parser, positions.next().unwrap_or_default()))
    }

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
            let (ty, values) = match &previous {
                _ if parser.eat("=") => (ty, parser.comma_separated(Self::expr)?.into()),
                Some(previous) if constant && ty.is_none() => (previous.ty.clone(), previous.values.clone()),
                _ if !constant && ty.is_some() => (ty, Rc::default()),
                _ => return Err(parser.expected(if constant { "`=`" } else { "a type or `=`" })),
            };
            Ok(previous.insert(Rc::new(ValueSpec { names, ty, values, iota })).clone())
        })?;
        Ok(if constant { Decl::Const(specs) } else { Decl::Var(specs) })
    }

    fn type_spec(&mut self) -> Result<TypeSpec> {
        let name = self.ident()?;
        // `[T any]` opens type parameters, while `[N]` and `[N * 2]` open an array type.
        let generic = self.symbol() == "["
            && self.peek(1).kind == TokenKind::Name
            && (self.starts_type(2) && !matches!(self.symbol_at(2), "*" | "(")
                || matches!(self.symbol_at(2), "," | "~"));
        let params = if generic { self.type_parameters()? } else { Vec::new() };
        Ok(TypeSpec { name, params, alias: self.eat("="), ty: self.ty()? })
    }
}
