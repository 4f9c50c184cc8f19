//! Parses types and function signatures.

use std::rc::Rc;

use super::ast::{Expr, ExprKind, Fields, InterfaceItem, Signature};
use super::parser::Parser;
use super::token::TokenKind;
use super::{BinaryOp, UnaryOp, literals};
use crate::diagnostic::{Result, invalid};
use crate::message::message;

/// One comma-separated entry of a parameter list. Only the whole list tells whether a lone `a` is a name, as in `(a, b
/// int)`, or a type, as in `(a, b)`.
struct Parameter {
    /// The parameter's name if `second` is there, and otherwise a name or a type.
    first: Expr,
    /// The type that follows a name.
    second: Option<Expr>,
    variadic: bool,
}

impl Parser<'_> {
    /// Whether the token that is `ahead` places after the current one can be the first of a type.
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        let symbol = self.symbol_at(ahead);
        self.peek(ahead).kind == TokenKind::Name
            || matches!(symbol, "*" | "[" | "(" | "<-" | "map" | "chan" | "func" | "struct" | "interface")
    }

    pub(super) fn ty(&mut self) -> Result<Expr> {
        let start = self.token().span;
        if !self.starts_type(0) {
            return Err(self.expected(message!(phrase.a_type)));
        }
        if self.token().kind == TokenKind::Name {
            return self.type_name();
        }
        let kind = self.nested(Self::type_literal)?;
        Ok(Expr { kind, span: self.since(start) })
    }

    fn boxed_type(&mut self) -> Result<Box<Expr>> {
        self.ty().map(Box::new)
    }

    /// Reads a type such as `int`, `bytes.Buffer` or `Stack[int]`.
    fn type_name(&mut self) -> Result<Expr> {
        let name = self.ident()?;
        let mut ty = Expr { kind: ExprKind::Name(name.name), span: name.span };
        if self.eat(".") {
            ty = Expr { kind: ExprKind::Selector(Box::new(ty), self.ident()?), span: self.since(name.span) };
        }
        if self.eat("[") {
            let arguments = self.nested(|parser| parser.list(",", "]", Self::ty))?;
            ty = Expr { kind: ExprKind::Index(Box::new(ty), arguments), span: self.since(name.span) };
        }
        Ok(ty)
    }

    /// Reads a type that does not start with a name, such as `[]int` or `struct{}`.
    fn type_literal(&mut self) -> Result<ExprKind> {
        let opener = self.symbol();
        self.advance();
        Ok(match opener {
            "*" => ExprKind::Unary(UnaryOp::Star, self.boxed_type()?),
            "(" => {
                let inner = self.boxed_type()?;
                self.expect(")")?;
                ExprKind::Paren(inner)
            }
            "[" if self.eat("]") => ExprKind::SliceType(self.boxed_type()?),
            "[" => {
                let len = if self.eat("...") { None } else { Some(Box::new(self.with_header(false, Self::expr)?)) };
                self.expect("]")?;
                ExprKind::ArrayType(len, self.boxed_type()?)
            }
            "map" => {
                self.expect("[")?;
                let key = self.boxed_type()?;
                self.expect("]")?;
                ExprKind::MapType(key, self.boxed_type()?)
            }
            "<-" => {
                self.expect("chan")?;
                ExprKind::ChanType("<-chan", self.boxed_type()?)
            }
            "chan" => ExprKind::ChanType(if self.eat("<-") { "chan<-" } else { "chan" }, self.boxed_type()?),
            "func" => ExprKind::FuncType(Rc::new(self.signature()?)),
            "struct" => {
                self.expect("{")?;
                ExprKind::StructType(self.list(";", "}", Self::struct_fields)?)
            }
            _ => {
                self.expect("{")?;
                ExprKind::InterfaceType(self.list(";", "}", Self::interface_item)?)
            }
        })
    }

    /// Whether the current token is a name with a type after it, as in `a []int`. In `List[int]` it is part of a type.
    fn name_precedes_type(&self) -> bool {
        self.token().kind == TokenKind::Name
            && match self.symbol_at(1) {
                "[" => self.starts_type(self.past_brackets(1)),
                "..." | "~" => true,
                _ => self.starts_type(1),
            }
    }

    fn struct_fields(&mut self) -> Result<Fields> {
        let named = self.name_precedes_type() || self.symbol_at(1) == ",";
        let names = if named { self.comma_separated(Self::ident)? } else { Vec::new() };
        let ty = self.ty()?;
        let token = self.token();
        let mut tag = None;
        if token.kind == TokenKind::String {
            self.advance();
            tag = Some(literals::string(self.text(token), token.span)?.into());
        }
        Ok(Fields { names, ty, tag })
    }

    fn interface_item(&mut self) -> Result<InterfaceItem> {
        if self.token().kind == TokenKind::Name && self.symbol_at(1) == "(" {
            return Ok(InterfaceItem::Method(self.ident()?, self.signature()?));
        }
        self.constraint().map(InterfaceItem::Embedded)
    }

    /// Reads a type, or a union such as `~int | string`. `a | b | c` is read as `a | (b | c)`.
    fn constraint(&mut self) -> Result<Expr> {
        let start = self.token().span;
        let term = if self.eat("~") {
            Expr { kind: ExprKind::Unary(UnaryOp::Tilde, self.boxed_type()?), span: self.since(start) }
        } else {
            self.ty()?
        };
        if !self.eat("|") {
            return Ok(term);
        }
        let rest = self.nested(Self::constraint)?;
        Ok(Expr { kind: ExprKind::Binary(BinaryOp::Or, Box::new(term), Box::new(rest)), span: self.since(start) })
    }

    pub(super) fn type_parameters(&mut self) -> Result<Vec<Fields>> {
        self.expect("[")?;
        if self.symbol() == "]" {
            return Err(self.expected(message!(phrase.type_parameter)));
        }
        self.list(",", "]", |parser| {
            Ok(Fields { names: parser.comma_separated(Self::ident)?, ty: parser.constraint()?, tag: None })
        })
    }

    pub(super) fn signature(&mut self) -> Result<Signature> {
        let (params, variadic) = self.parameters()?;
        let results = if self.symbol() == "(" {
            self.plain_parameters()?
        } else if self.starts_type(0) {
            vec![Fields { names: Vec::new(), ty: self.ty()?, tag: None }]
        } else {
            Vec::new()
        };
        Ok(Signature { params, results, variadic })
    }

    /// Reads a list of results or a receiver, which is a parameter list in which `...` is not allowed.
    pub(super) fn plain_parameters(&mut self) -> Result<Vec<Fields>> {
        let start = self.token().span;
        match self.parameters()? {
            (fields, false) => Ok(fields),
            (_, true) => Err(invalid(self.since(start), message!(compiler.dots))),
        }
    }

    /// Reads a parameter list in parentheses. Returns its groups, and whether the last parameter is variadic.
    fn parameters(&mut self) -> Result<(Vec<Fields>, bool)> {
        self.expect("(")?;
        let entries = self.list(",", ")", |parser| {
            if parser.name_precedes_type() {
                let name = parser.ident()?;
                let first = Expr { kind: ExprKind::Name(name.name), span: name.span };
                return Ok(Parameter { first, variadic: parser.eat("..."), second: Some(parser.ty()?) });
            }
            Ok(Parameter { variadic: parser.eat("..."), first: parser.ty()?, second: None })
        })?;
        let named = entries.iter().any(|entry| entry.second.is_some());
        let count = entries.len();
        let variadic = entries.last().is_some_and(|entry| entry.variadic);
        let mut groups = Vec::new();
        // These names are still waiting for the type that ends their group.
        let mut names = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            let span = entry.first.span;
            let last = index + 1 == count;
            if entry.variadic && !(last && names.is_empty()) {
                return Err(invalid(span, message!(compiler.last_dots)));
            }
            if !named {
                groups.push(Fields { names: Vec::new(), ty: entry.first, tag: None });
                continue;
            }
            let name = entry.first.ident().filter(|_| entry.second.is_some() || !last);
            names.push(name.ok_or_else(|| invalid(span, message!(compiler.mixed_parameters)))?);
            if let Some(ty) = entry.second {
                groups.push(Fields { names: std::mem::take(&mut names), ty, tag: None });
            }
        }
        Ok((groups, variadic))
    }
}
