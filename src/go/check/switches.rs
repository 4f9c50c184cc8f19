//! Expression switches and type switches. Both become a list of conditions.

use std::collections::HashSet;

use super::Checker;
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::constant::Constant;
use crate::go::ir::{Clause, Conversion, Expr, Label, Op, Stmt};
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::{self, ExprKind, Ident, StmtKind};
use crate::go::types::{Shape, Type};

impl Checker<'_> {
    pub(super) fn switch(&mut self, switch: &ast::Switch, label: Label, out: &mut Vec<Stmt>) -> Result<()> {
        let first_body = switch.clauses.first().map(|clause| clause.body.span).unwrap_or_default();
        self.header_statement(switch.init.as_ref(), first_body, out)?;
        if let Some(second) = switch.clauses.iter().filter(|clause| clause.cases.is_empty()).nth(1) {
            return Err(invalid(second.body.span, "multiple defaults in a switch"));
        }
        let guard = |expr: &ast::Expr| {
            if let ExprKind::Assert(value, None) = &expr.kind { Some((**value).clone()) } else { None }
        };
        let clauses = match switch.subject.as_ref().map(|subject| (&subject.kind, subject.span)) {
            None => {
                self.value_switch(switch, Expr::leaf(Op::Const(Constant::Bool(true)), Type::BOOL, first_body), out)?
            }
            Some((StmtKind::Expr(expr), _)) => match guard(expr) {
                Some(value) => self.type_switch(switch, None, &value, out)?,
                None => {
                    let subject = self.value(expr)?;
                    let subject = self.defaulted(subject)?;
                    self.value_switch(switch, subject, out)?
                }
            },
            Some((kind, span)) => {
                let parts = match kind {
                    StmtKind::Define(names, values) if names.len() + values.len() == 2 => {
                        names[0].ident().zip(guard(&values[0]))
                    }
                    _ => None,
                };
                let (name, value) = parts.ok_or_else(|| invalid(span, "a switch needs an expression here"))?;
                self.type_switch(switch, Some(&name), &value, out)?
            }
        };
        out.push(Stmt::Switch(label, clauses));
        Ok(())
    }

    /// Evaluates the subject once.
    fn saved(&mut self, subject: Expr, out: &mut Vec<Stmt>) -> Expr {
        if subject.constant().is_some() {
            return subject;
        }
        let var = self.temporary(subject.ty);
        let read = self.read(var, subject.span);
        out.push(Stmt::Assign(vec![read.clone()], vec![subject], vec![var]));
        read
    }

    fn value_switch(&mut self, switch: &ast::Switch, subject: Expr, out: &mut Vec<Stmt>) -> Result<Vec<Clause>> {
        if matches!(self.types.core(subject.ty), Shape::Slice(_) | Shape::Map(..) | Shape::Func(_)) {
            return Err(unsupported(subject.span, "a switch on a slice, map or function"));
        }
        let subject = self.saved(subject, out);
        let (mut clauses, mut seen) = (Vec::new(), HashSet::new());
        for (at, clause) in switch.clauses.iter().enumerate() {
            let mut conditions = Vec::new();
            for case in &clause.cases {
                let value = self.value(case)?;
                let constant = value.constant().filter(|constant| !matches!(constant, Constant::Bool(_)));
                let ty = if self.types.shape(subject.ty).is_interface() { value.ty.defaulted() } else { subject.ty };
                if constant.is_some_and(|constant| !seen.insert((constant.clone(), ty))) {
                    return Err(invalid(case.span, format!("duplicate case {} in a switch", self.text(case.span))));
                }
                let mut condition = self.binary(BinaryOp::Eq, subject.clone(), value, case.span)?;
                if switch.subject.is_none() && condition.args.get(1).is_some_and(|case| case.ty == Type::BOOL) {
                    condition = condition.args.remove(1);
                }
                conditions.push(self.defaulted(condition)?);
            }
            let mut block = clause.body.clone();
            let is_last = at + 1 == switch.clauses.len();
            let falls_through =
                block.stmts.pop_if(|last| matches!(last.kind, StmtKind::Fallthrough) && !is_last).is_some();
            clauses.push(Clause { conditions, body: self.block(&block)?, falls_through });
        }
        Ok(self.without_dead_clauses(clauses, subject.constant().is_some()))
    }

    /// Where constants pick the clause, the compiler keeps only that one.
    fn without_dead_clauses(&mut self, mut clauses: Vec<Clause>, constant_subject: bool) -> Vec<Clause> {
        let cases = clauses
            .iter()
            .enumerate()
            .flat_map(|(at, clause)| clause.conditions.iter().map(move |case| (at, case.constant())));
        let chosen = match { cases }.find(|(_, outcome)| *outcome != Some(&Constant::Bool(false))) {
            _ if !constant_subject => return clauses,
            Some((_, None)) => return clauses,
            Some((at, Some(_))) => Some(at),
            None => clauses.iter().position(|clause| clause.conditions.is_empty()),
        };
        if chosen.is_some_and(|at| clauses[at].falls_through) {
            return clauses;
        }
        let kept = chosen.map(|at| Clause { conditions: Vec::new(), ..clauses.remove(at) });
        clauses.iter().for_each(|dead| self.discard(&dead.body));
        kept.into_iter().collect()
    }

    fn type_switch(
        &mut self,
        switch: &ast::Switch,
        name: Option<&Ident>,
        value: &ast::Expr,
        out: &mut Vec<Stmt>,
    ) -> Result<Vec<Clause>> {
        let subject = self.interface_value(value)?;
        let subject = self.saved(subject, out);
        let (mut clauses, mut bound, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for clause in &switch.clauses {
            let mut conditions = Vec::new();
            for case in &clause.cases {
                let ty = self.case_type(&subject, case)?;
                if !seen.insert(ty) {
                    return Err(invalid(
                        case.span,
                        format!("duplicate case {} in a type switch", self.text(case.span)),
                    ));
                }
                conditions.push(subject.clone().wrap(Op::Holds(ty), Type::BOOL));
            }
            let value = match conditions[..] {
                [Expr { op: Op::Holds(Some(ty)), .. }] => subject.clone().wrap(Op::Assert, ty),
                _ => subject.clone().wrap(Op::Convert(Conversion::Retype), subject.ty),
            };
            let mut body = Vec::new();
            self.scoped(|checker| {
                if let Some(name) = name {
                    let var = checker.declare_local(name, value.ty, clause.body.span.start + 1)?;
                    body.push(Stmt::Assign(vec![checker.read(var, name.span)], vec![value], vec![var]));
                    bound.push(var);
                }
                checker.statements(&clause.body, &mut body)
            })?;
            clauses.push(Clause { conditions, body, falls_through: false });
        }
        if let Some(name) = name.filter(|name| name.is_blank() || bound.is_empty()) {
            return Err(invalid(name.span, format!("declared and not used: {}", name.name)));
        }
        // One use in any clause counts for all.
        let used = bound.iter().any(|var| self.locals[var.0].used);
        bound.iter().enumerate().for_each(|(at, var)| self.locals[var.0].used = used || at > 0);
        Ok(clauses)
    }

    /// `None` for `case nil`.
    fn case_type(&mut self, subject: &Expr, case: &ast::Expr) -> Result<Option<Type>> {
        if case.unparen().ident().is_some_and(|name| &*name.name == "nil") && self.declared("nil").is_none() {
            return Ok(None);
        }
        let (ty, span): (Type, Span) = (self.ty(case)?, case.span);
        self.check_assertable(subject, ty, span)?;
        Ok(Some(ty))
    }
}
