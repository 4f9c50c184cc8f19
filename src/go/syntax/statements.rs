//! Parses statements.

use super::BinaryOp;
use super::ast::{
    Anchor, Block, Clause, Communication, Decl, Expr, ExprKind, For, Ident, If, Range, Stmt, StmtKind, Switch,
};
use super::parser::Parser;
use super::token::TokenKind;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::message::message;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<Block> {
        let start = self.token().span;
        self.expect("{")?;
        let stmts = self.with_header(false, Self::statements)?;
        self.expect("}")?;
        Ok(Block { stmts, span: self.since(start) })
    }

    fn statements(&mut self) -> Result<Vec<Stmt>> {
        let mut stmts = Vec::new();
        while !matches!(self.symbol(), "}" | "case" | "default") && self.token().kind != TokenKind::End {
            stmts.push(self.statement()?);
            if self.symbol() != "}" && !self.eat(";") {
                return Err(self.expected(message!(phrase.end_of_statement)));
            }
        }
        Ok(stmts)
    }

    pub(super) fn statement(&mut self) -> Result<Stmt> {
        let start = self.token().span;
        let kind = self.nested(Self::statement_kind)?;
        let span = self.since(start);
        self.anchors.push(Anchor {
            span,
            assigned: assigned_target(&kind),
            is_deferred: matches!(kind, StmtKind::Defer(_)),
        });
        Ok(Stmt { kind, span })
    }

    fn statement_kind(&mut self) -> Result<StmtKind> {
        let span = self.token().span;
        Ok(match self.symbol() {
            ";" | "}" => StmtKind::Empty,
            // A fragment may end in a label, as the body of a function may.
            _ if self.token().kind == TokenKind::End => StmtKind::Empty,
            "const" | "var" | "type" => StmtKind::Decl(self.declaration()?),
            "{" => StmtKind::Block(self.block()?),
            "go" => {
                return Err(unsupported(span, message!(phrase.goroutines)).hint(message!(hint.call_directly)));
            }
            _ if self.eat("select") => self.select_statement()?,
            _ if self.eat("if") => self.if_statement()?,
            _ if self.eat("for") => self.for_statement()?,
            _ if self.eat("switch") => self.switch_statement()?,
            _ if self.eat("break") => StmtKind::Break(self.optional_label()),
            _ if self.eat("continue") => StmtKind::Continue(self.optional_label()),
            _ if self.eat("goto") => StmtKind::Goto(self.ident()?),
            _ if self.eat("fallthrough") => StmtKind::Fallthrough,
            _ if self.eat("defer") => StmtKind::Defer(self.expr()?),
            _ if self.eat("return") => match self.symbol() {
                ";" | "}" => StmtKind::Return(Vec::new()),
                _ => StmtKind::Return(self.comma_separated(Self::expr)?),
            },
            _ if self.token().kind == TokenKind::Name && self.symbol_at(1) == ":" => {
                let label = self.ident()?;
                self.advance();
                StmtKind::Labeled(label, Box::new(self.statement()?))
            }
            _ => self.simple_statement()?.kind,
        })
    }

    fn optional_label(&mut self) -> Option<Ident> {
        self.ident().ok()
    }

    fn simple_statement(&mut self) -> Result<Stmt> {
        let left = self.comma_separated(Self::expr)?;
        self.finish_simple_statement(left)
    }

    /// Reads the rest of a simple statement whose first expressions, `left`, have been read.
    fn finish_simple_statement(&mut self, mut left: Vec<Expr>) -> Result<Stmt> {
        let start = left[0].span;
        let update = self.symbol().strip_suffix('=').and_then(BinaryOp::from_symbol);
        let kind = if self.eat(":=") {
            StmtKind::Define(left, self.comma_separated(Self::expr)?)
        } else if self.eat("=") {
            StmtKind::Assign(left, self.comma_separated(Self::expr)?)
        } else if left.len() > 1 {
            return Err(self.expected(message!(phrase.either, first = ":=", second = "=")));
        } else if self.eat("++") {
            StmtKind::Update(BinaryOp::Add, left.remove(0), None)
        } else if self.eat("--") {
            StmtKind::Update(BinaryOp::Sub, left.remove(0), None)
        } else if let Some(op) = update {
            self.advance();
            StmtKind::Update(op, left.remove(0), Some(Box::new(self.expr()?)))
        } else if self.eat("<-") {
            StmtKind::Send(left.remove(0), Box::new(self.expr()?))
        } else {
            StmtKind::Expr(left.remove(0))
        };
        Ok(Stmt { kind, span: self.since(start) })
    }

    /// Reads the part of an `if`, `for` or `switch` header before the next `;` or `{`, which may be empty.
    fn header_part(&mut self) -> Result<Option<Stmt>> {
        if matches!(self.symbol(), ";" | "{") {
            return Ok(None);
        }
        self.with_header(true, Self::simple_statement).map(Some)
    }

    /// Reads the header of an `if` or `switch`, and returns its init statement and the part after that.
    fn header(&mut self) -> Result<(Option<Stmt>, Option<Stmt>)> {
        let first = self.header_part()?;
        Ok(if self.eat(";") { (first, self.header_part()?) } else { (None, first) })
    }

    fn if_statement(&mut self) -> Result<StmtKind> {
        let (init, condition) = self.header()?;
        let condition = as_condition(condition.ok_or_else(|| self.expected(message!(phrase.condition)))?)?;
        let then = self.block()?;
        let mut otherwise = None;
        if self.eat("else") {
            if !matches!(self.symbol(), "if" | "{") {
                return Err(self.expected(message!(phrase.either, first = "if", second = "{")));
            }
            otherwise = Some(self.statement()?);
        }
        Ok(StmtKind::If(Box::new(If { init, condition, then, otherwise })))
    }

    fn for_statement(&mut self) -> Result<StmtKind> {
        let mut first = None;
        if self.eat("range") {
            return self.range_statement(Vec::new(), false);
        }
        if !matches!(self.symbol(), ";" | "{") {
            let left = self.with_header(true, |parser| parser.comma_separated(Self::expr))?;
            if matches!(self.symbol(), ":=" | "=") && self.symbol_at(1) == "range" {
                let define = self.symbol() == ":=";
                self.at += 2;
                return self.range_statement(left, define);
            }
            first = Some(self.with_header(true, |parser| parser.finish_simple_statement(left))?);
        }
        let (init, condition, post) = if self.eat(";") {
            let condition = self.header_part()?;
            self.expect(";")?;
            (first, condition, self.header_part()?)
        } else {
            (None, first, None)
        };
        if let Some(Stmt { kind: StmtKind::Define(..), span }) = post {
            return Err(invalid(span, message!(compiler.declaration_in_post)));
        }
        let condition = condition.map(as_condition).transpose()?;
        Ok(StmtKind::For(Box::new(For { init, condition, post, body: self.block()? })))
    }

    fn range_statement(&mut self, targets: Vec<Expr>, define: bool) -> Result<StmtKind> {
        let over = self.with_header(true, Self::expr)?;
        Ok(StmtKind::Range(Box::new(Range { targets, define, over, body: self.block()? })))
    }

    fn switch_statement(&mut self) -> Result<StmtKind> {
        let (init, subject) = self.header()?;
        self.expect("{")?;
        let mut clauses = Vec::new();
        while !self.eat("}") {
            let (cases, body) =
                self.with_header(false, |parser| parser.clause(|parser| parser.comma_separated(Self::expr)))?;
            clauses.push(Clause { cases: cases.unwrap_or_default(), body });
        }
        Ok(StmtKind::Switch(Box::new(Switch { init, subject, clauses })))
    }

    fn select_statement(&mut self) -> Result<StmtKind> {
        self.expect("{")?;
        let mut clauses = Vec::new();
        while !self.eat("}") {
            let (case, body) = self.with_header(false, |parser| parser.clause(Self::simple_statement))?;
            clauses.push(Communication { case, body });
        }
        Ok(StmtKind::Select(clauses))
    }

    /// Reads one clause of a `switch` or `select`. Returns what `case` read after the keyword, or `None` for `default`,
    /// and the clause's body.
    fn clause<T>(&mut self, case: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Option<T>, Block)> {
        let case = if self.eat("default") {
            None
        } else {
            self.expect("case")?;
            Some(case(self)?)
        };
        let colon = self.token().span;
        self.expect(":")?;
        Ok((case, Block { stmts: self.statements()?, span: self.since(colon) }))
    }
}

fn as_condition(stmt: Stmt) -> Result<Expr> {
    match stmt.kind {
        StmtKind::Expr(expr) => Ok(expr),
        kind => {
            let is_assignment = matches!(kind, StmtKind::Assign(..));
            Err(invalid(stmt.span, message!(compiler.statement_as_condition))
                .did_you_mean(is_assignment.then_some("==")))
        }
    }
}

/// Where the statement names its target, if it assigns to just one. For `s[i] = v`, that is the `s`.
fn assigned_target(kind: &StmtKind) -> Option<Span> {
    let target = match kind {
        StmtKind::Decl(decl @ Decl::Var(_)) => {
            return if let [only] = decl.names()[..] { Some(only.span) } else { None };
        }
        StmtKind::Define(targets, _) | StmtKind::Assign(targets, _) if targets.len() == 1 => &targets[0],
        StmtKind::Update(_, target, _) => target,
        _ => return None,
    };
    Some(if let ExprKind::Index(base, _) = &target.kind { base.span } else { target.span })
}
