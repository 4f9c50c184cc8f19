//! Parses expressions.

use std::rc::Rc;

use super::ast::{Call, Expr, ExprKind, Keyed};
use super::parser::Parser;
use super::token::TokenKind;
use super::{BinaryOp, UnaryOp, literals};
use crate::diagnostic::{Result, invalid};
use crate::message::message;

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Result<Expr> {
        self.binary(1)
    }

    /// Reads operands that are joined by binary operators of at least `min_precedence`.
    fn binary(&mut self, min_precedence: u8) -> Result<Expr> {
        let deepest_outside = std::mem::replace(&mut self.deepest, self.depth);
        let mut left = self.unary()?;
        while let Some(op) = BinaryOp::from_symbol(self.symbol()).filter(|op| op.precedence() >= min_precedence) {
            self.advance();
            self.deepen_left_operand()?;
            let right = self.nested(|parser| parser.binary(op.precedence() + 1))?;
            left = Expr { span: left.span.to(right.span), kind: ExprKind::Binary(op, Box::new(left), Box::new(right)) };
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        let is_channel_type = self.symbol() == "<-" && self.symbol_at(1) == "chan";
        let Some(op) = UnaryOp::from_symbol(self.symbol()).filter(|_| !is_channel_type) else { return self.primary() };
        let start = self.advance().span;
        let operand = self.nested(Self::unary)?;
        Ok(Expr { kind: ExprKind::Unary(op, Box::new(operand)), span: self.since(start) })
    }

    /// Reads an operand and all that follows it: selectors, indexes, calls and the braces of a composite literal.
    fn primary(&mut self) -> Result<Expr> {
        let mut expr = self.operand()?;
        while matches!(self.symbol(), "." | "[" | "(") || self.symbol() == "{" && self.opens_composite(&expr) {
            let start = expr.span;
            self.deepen_left_operand()?;
            let kind = self.nested(|parser| parser.suffix(expr))?;
            expr = Expr { kind, span: self.since(start) };
        }
        Ok(expr)
    }

    /// Whether a `{` after `ty` opens a composite literal. In `if x == limit {` it opens the body of the `if`.
    fn opens_composite(&self, ty: &Expr) -> bool {
        match ty.kind {
            ExprKind::Name(_) | ExprKind::Selector(..) | ExprKind::Index(..) => !self.in_header,
            ExprKind::ArrayType(..) | ExprKind::SliceType(_) | ExprKind::MapType(..) | ExprKind::StructType(_) => true,
            _ => false,
        }
    }

    fn operand(&mut self) -> Result<Expr> {
        let token = self.token();
        let (text, span) = (self.text(token), token.span);
        let kind = match token.kind {
            TokenKind::Name => ExprKind::Name(text.into()),
            TokenKind::Number => literals::number(text, span)?,
            TokenKind::Rune => literals::rune(text, span)?,
            TokenKind::String => ExprKind::String(literals::string(text, span)?.into()),
            TokenKind::Symbol("(") => {
                self.advance();
                let inner = self.nested(|parser| parser.with_header(false, Self::expr))?;
                self.expect(")")?;
                return Ok(Expr { kind: ExprKind::Paren(Box::new(inner)), span: self.since(span) });
            }
            _ if self.starts_type(0) => return self.type_or_function(),
            _ => return Err(self.expected(message!(phrase.expression))),
        };
        self.advance();
        Ok(Expr { kind, span })
    }

    /// Reads a type, or a function literal if the type is a function type with a body after it.
    fn type_or_function(&mut self) -> Result<Expr> {
        let ty = self.ty()?;
        match ty.kind {
            ExprKind::FuncType(signature) if self.symbol() == "{" => {
                let body = self.nested(Self::block)?;
                Ok(Expr { kind: ExprKind::Func(signature, Rc::new(body)), span: self.since(ty.span) })
            }
            _ => Ok(ty),
        }
    }

    /// Reads one selector, assertion, index, call or list of composite elements that follows `base`.
    fn suffix(&mut self, base: Expr) -> Result<ExprKind> {
        let opener = self.symbol();
        self.advance();
        match opener {
            "." if self.eat("(") => {
                let ty = if self.eat("type") { None } else { Some(Box::new(self.ty()?)) };
                self.expect(")")?;
                Ok(ExprKind::Assert(Box::new(base), ty))
            }
            "." => Ok(ExprKind::Selector(Box::new(base), self.ident()?)),
            "[" => self.with_header(false, |parser| parser.index_or_slice(Box::new(base))),
            "(" => self.call(base),
            _ => Ok(ExprKind::Composite(Some(Box::new(base)), self.list(",", "}", Self::keyed)?)),
        }
    }

    fn call(&mut self, callee: Expr) -> Result<ExprKind> {
        let mut spread = false;
        let args = self.list(",", ")", |parser| {
            if spread {
                return Err(parser.expected(message!(phrase.after_dots)));
            }
            let arg = parser.expr()?;
            spread = parser.eat("...");
            Ok(arg)
        })?;
        Ok(ExprKind::Call(Box::new(Call { callee, args, spread })))
    }

    /// Reads what follows the `[` after `base`: an index, type arguments, or the bounds of a slice.
    fn index_or_slice(&mut self, base: Box<Expr>) -> Result<ExprKind> {
        let mut bounds = Box::new([None, None, None]);
        if self.symbol() != ":" {
            let first = self.expr()?;
            if self.symbol() != ":" {
                let mut indexes = vec![first];
                if self.eat(",") {
                    indexes.extend(self.list(",", "]", Self::ty)?);
                } else {
                    self.expect("]")?;
                }
                return Ok(ExprKind::Index(base, indexes));
            }
            bounds[0] = Some(first);
        }
        self.expect(":")?;
        if !matches!(self.symbol(), ":" | "]") {
            bounds[1] = Some(self.expr()?);
        }
        if self.eat(":") {
            if bounds[1].is_none() || self.symbol() == "]" {
                return Err(invalid(self.since(base.span), message!(compiler.three_indexes)));
            }
            bounds[2] = Some(self.expr()?);
        }
        self.expect("]")?;
        Ok(ExprKind::Slice(base, bounds))
    }

    /// Reads one element of a composite literal, with its key if it has one.
    fn keyed(&mut self) -> Result<Keyed> {
        let first = self.element()?;
        Ok(if self.eat(":") {
            Keyed { key: Some(first), value: self.element()? }
        } else {
            Keyed { key: None, value: first }
        })
    }

    /// Reads a key or a value in a composite literal. It may be a composite literal without its type, such as `{1, 2}`.
    fn element(&mut self) -> Result<Expr> {
        let start = self.token().span;
        if !self.eat("{") {
            return self.expr();
        }
        let elements = self.nested(|parser| parser.list(",", "}", Self::keyed))?;
        Ok(Expr { kind: ExprKind::Composite(None, elements), span: self.since(start) })
    }
}
