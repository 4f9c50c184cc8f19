//! Sending, receiving and `select`.

use crate::diagnostic::{Result, Span, invalid};
use crate::go::check::Checker;
use crate::go::constant::Constant;
use crate::go::syntax::UnaryOp;
use crate::go::syntax::ast::{self, ExprKind as Written, StmtKind};
use crate::go::tree::{Builtin, Class, Clause, Expr, ExprKind, Label, Stmt, StmtId, Switch};
use crate::go::types::{Shape, Type};
use crate::message::message;

impl Checker<'_> {
    fn operation(&mut self, builtin: Builtin, args: impl IntoIterator<Item = Expr>, ty: Type, span: Span) -> Expr {
        Expr::new(ExprKind::Builtin { builtin, args: self.add_all(args) }, ty, span)
    }

    /// Checks `channel <- value`. `builtin` tells whether it is a statement or a case of a `select`.
    pub(crate) fn send(
        &mut self,
        builtin: Builtin,
        channel: &ast::Expr,
        value: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        let channel = self.value(channel)?;
        let Shape::Chan("chan" | "chan<-", element) = self.types.core(channel.ty) else {
            return Err(self.cannot(message!(action.send), &channel));
        };
        let (value, nothing) = (self.assigned(value, element, &message!(phrase.send))?, self.types.tuple(&[]));
        Ok(self.operation(builtin, [channel, value], nothing, span))
    }

    pub(crate) fn receive(&mut self, channel: Expr, span: Span) -> Result<Expr> {
        let Shape::Chan("chan" | "<-chan", element) = self.types.core(channel.ty) else {
            return Err(self.cannot(message!(action.receive), &channel));
        };
        Ok(self.operation(Builtin::Receive, [channel], element, span))
    }

    /// Checks a `select`. It becomes a switch on [`Builtin::Select`], which takes the cases' channel operations and
    /// returns the number of the case that it chose.
    pub(crate) fn select(&mut self, written: &[ast::Communication], label: Label, span: Span) -> Result<Stmt> {
        if let Some(second) = written.iter().filter(|clause| clause.case.is_none()).nth(1) {
            return Err(invalid(second.body.span, message!(compiler.select_defaults)));
        }
        let (mut operations, mut clauses) = (Vec::new(), Vec::new());
        for clause in written {
            let (number, mut body) =
                (Expr::new(ExprKind::Const(Constant::int(operations.len())), Type::INT, None), Vec::new());
            self.scoped(|checker| {
                operations.extend(
                    clause
                        .case
                        .as_ref()
                        .map(|case| checker.communication(case, clause.body.span.start + 1, &mut body))
                        .transpose()?,
                );
                checker.statements(&clause.body, &mut body)
            })?;
            clauses.push(Clause {
                cases: self.add_all(clause.case.as_ref().map(|_| number)),
                body,
                falls_through: false,
            });
        }
        let subject = self.operation(
            Builtin::Select { has_default: operations.len() < written.len() },
            operations,
            Type::INT,
            span,
        );
        Ok(Stmt::Switch(Box::new(Switch { label, subject: Some(self.tree.add(subject)), clauses })))
    }

    /// Checks one case of a `select`, and returns its channel operation. A case that receives saves its channel in a
    /// temporary, and adds `v, ok := <-saved` to `body` as the clause's first statement.
    fn communication(&mut self, case: &ast::Stmt, in_scope_at: usize, body: &mut Vec<StmtId>) -> Result<Expr> {
        let (targets, values) = match &case.kind {
            StmtKind::Send(channel, value) => return self.send(Builtin::SendCase, channel, value, case.span),
            StmtKind::Expr(only) => (&[][..], std::slice::from_ref(only)),
            StmtKind::Define(targets, values) | StmtKind::Assign(targets, values) => (&targets[..], &values[..]),
            _ => (&[][..], &[][..]),
        };
        let (Some(Written::Unary(UnaryOp::Receive, channel)), 1, ..=2) =
            (values.first().map(|value| &value.unparen().kind), values.len(), targets.len())
        else {
            return Err(invalid(case.span, message!(compiler.select_case)));
        };
        let value = self.value(channel)?;
        let saved = self.variable(None, value.ty, Class::Local);
        let received = self.receive(self.read(saved, channel.span), values[0].span)?;
        let blank = ast::Expr { kind: Written::Name("_".into()), span: Span::default() };
        let both: Vec<_> = targets.iter().chain([&blank; 2]).take(2).cloned().collect();
        let values = self.spread_over(vec![received], 2, values)?;
        let assignment = match case.kind {
            StmtKind::Define(..) => self.define(&both, values, in_scope_at)?,
            _ => self.targets(&both).and_then(|targets| self.assign_each(targets, values))?,
        };
        self.emit(assignment, body);
        let (ty, value, nothing) = (value.ty, self.tree.add(value), self.types.tuple(&[]));
        let saving = ExprKind::Sequence {
            first: vec![self.tree.define(saved, value)],
            value: self.tree.mention(saved, Some(channel.span)),
        };
        Ok(self.operation(
            Builtin::ReceiveCase { comma_ok: targets.len() == 2 },
            [Expr::new(saving, ty, channel.span)],
            nothing,
            case.span,
        ))
    }
}
