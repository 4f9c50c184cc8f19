//! Expression switches and type switches.

use std::collections::HashSet;

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::{Checker, old_compilers};
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::{self, ExprKind as Written, Ident, StmtKind};
use crate::go::tree::{Clause, Conversion, Expr, ExprKind, Label, Stmt, StmtId, Switch, TypeClause, TypeSwitch};
use crate::go::types::{Shape, Type};
use crate::message::message;
use crate::runtime::LanguageFeature;

impl Checker<'_> {
    pub(crate) fn switch(&mut self, switch: &ast::Switch, label: Label, out: &mut Vec<StmtId>) -> Result<()> {
        let first_body = switch.clauses.first().map(|clause| clause.body.span).unwrap_or_default();
        self.header_statement(switch.init.as_ref(), first_body, out)?;
        if let Some(second) = switch.clauses.iter().filter(|clause| clause.cases.is_empty()).nth(1) {
            return Err(invalid(second.body.span, message!(compiler.switch_defaults)));
        }
        let guard = |expr: &ast::Expr| {
            if let Written::Assert(value, None) = &expr.kind { Some((**value).clone()) } else { None }
        };
        let checked = match switch.subject.as_ref().map(|subject| (&subject.kind, subject.span)) {
            None => self.value_switch(switch, label, None)?,
            Some((StmtKind::Expr(expr), _)) => match guard(expr) {
                Some(value) => self.type_switch(switch, label, None, &value)?,
                None => {
                    let subject = self.value(expr)?;
                    let subject = self.defaulted(subject)?;
                    self.value_switch(switch, label, Some(subject))?
                }
            },
            Some((kind, span)) => {
                let parts = match kind {
                    StmtKind::Define(names, values) if names.len() + values.len() == 2 => {
                        names[0].ident().zip(guard(&values[0]))
                    }
                    _ => None,
                };
                let (name, value) = parts.ok_or_else(|| invalid(span, message!(compiler.switch_expression)))?;
                self.type_switch(switch, label, Some(&name), &value)?
            }
        };
        self.emit(checked, out);
        Ok(())
    }

    /// Checks an expression switch. The subject and all cases are converted to one type: that of the subject, or `any`
    /// if some case is not assignable to it.
    fn value_switch(&mut self, switch: &ast::Switch, label: Label, subject: Option<Expr>) -> Result<Stmt> {
        if let Some(subject) = &subject
            && matches!(self.types.core(subject.ty), Shape::Slice(_) | Shape::Map(..) | Shape::Func(_))
        {
            return Err(unsupported(subject.span, message!(phrase.switch_on_slice)));
        }
        let subject_type = subject.as_ref().map_or(Type::BOOL, |subject| subject.ty);
        let (mut clauses, mut seen, mut compared_as) = (Vec::new(), HashSet::new(), subject_type);
        for (at, clause) in switch.clauses.iter().enumerate() {
            let mut cases = Vec::new();
            for case in &clause.cases {
                let mut value = self.value(case)?;
                let constant = value.constant().filter(|constant| !matches!(constant, Constant::Bool(_)));
                let ty =
                    if self.types.shape(subject_type).is_interface() { value.ty.defaulted() } else { subject_type };
                if constant.is_some_and(|constant| !seen.insert((constant.clone(), ty))) {
                    return Err(invalid(case.span, message!(compiler.duplicate_case, code = self.text(case.span))));
                }
                if value.ty.is_untyped() {
                    value = self.assign(value, subject_type, &message!(phrase.case))?;
                }
                let stand_in = |ty| Expr::new(ExprKind::Zero, ty, case.span);
                self.binary(BinaryOp::Eq, stand_in(subject_type), stand_in(value.ty), case.span)?;
                if value.ty != subject_type && self.is_compared_directly(subject_type, value.ty) {
                    value = self.wrap(value, subject_type, |operand| ExprKind::Convert {
                        how: Conversion::Retype,
                        operand,
                        implicit: true,
                    });
                }
                if !self.assignable(value.ty, subject_type) {
                    compared_as = self.types.any();
                }
                cases.push(self.tree.add(value));
            }
            let mut block = clause.body.clone();
            let is_last = at + 1 == switch.clauses.len();
            let falls_through =
                block.stmts.pop_if(|last| matches!(last.kind, StmtKind::Fallthrough) && !is_last).is_some();
            clauses.push(Clause { cases, body: self.block(&block)?, falls_through });
        }
        // The compiler would put such a channel in an interface with its shape type, and not its real type. The model
        // does not follow that.
        if compared_as != subject_type
            && self.types.shape(subject_type).is_channel()
            && self.types.is_generic(subject_type)
            && self.target.has(LanguageFeature::SwitchesCompareChannels)
        {
            let span = subject.as_ref().and_then(|subject| subject.span);
            return Err(unsupported(span, message!(phrase.switch_on_channel)));
        }
        let truth = || Expr::new(ExprKind::Const(Constant::Bool(true)), Type::BOOL, None);
        let subject =
            subject.or_else(|| (compared_as != subject_type).then(truth)).map(|subject| self.tree.add(subject));
        for operand in subject.iter().chain(clauses.iter().flat_map(|clause| &clause.cases)) {
            self.tree[*operand] = self.assign(self.tree[*operand].clone(), compared_as, &message!(phrase.switch))?;
        }
        Ok(Stmt::Switch(Box::new(Switch { label, subject, clauses })))
    }

    /// Whether a case is compared with the subject as `==` would compare them, whatever the other cases are.
    ///
    /// Otherwise one case that can't be assigned to the subject's type has them all converted to `any`, and values of
    /// different types are then never equal. On Go 1.22 this prints nothing:
    ///
    /// ```go
    /// jobs := make(chan int)
    /// switch jobs {
    /// case (<-chan int)(jobs):
    ///     println("same")
    /// }
    /// ```
    fn is_compared_directly(&self, subject: Type, case: Type) -> bool {
        let types = &self.types;
        if types.shape(subject).is_interface() || types.shape(case).is_interface() {
            return false;
        }
        if old_compilers::compares_switch_cases_separately(&self.target) {
            !types.is_generic(subject) && !types.is_generic(case)
        } else {
            types.shape(subject).is_channel() && self.target.has(LanguageFeature::SwitchesCompareChannels)
        }
    }

    fn type_switch(
        &mut self,
        switch: &ast::Switch,
        label: Label,
        name: Option<&Ident>,
        value: &ast::Expr,
    ) -> Result<Stmt> {
        let subject = self.interface_value(value)?;
        let (mut clauses, mut bound, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for clause in &switch.clauses {
            let mut cases = Vec::new();
            for case in &clause.cases {
                let ty = self.case_type(&subject, case)?;
                if !seen.insert(ty) {
                    return Err(invalid(
                        case.span,
                        message!(compiler.duplicate_type_case, code = self.text(case.span)),
                    ));
                }
                cases.push(Expr::new(ExprKind::Zero, ty.unwrap_or(Type::NIL), case.span));
            }
            let ty = match &cases[..] {
                [only] if only.ty != Type::NIL => only.ty,
                _ => subject.ty,
            };
            let mut body = Vec::new();
            let variable = self.scoped(|checker| {
                let variable =
                    name.map(|name| checker.declare_local(name, ty, clause.body.span.start + 1)).transpose()?;
                checker.statements(&clause.body, &mut body).map(|()| variable)
            })?;
            bound.extend(variable);
            clauses.push(TypeClause { cases: self.add_all(cases), variable, body });
        }
        if let Some(name) = name.filter(|name| name.is_blank() || bound.is_empty()) {
            return Err(invalid(name.span, message!(compiler.unused_variable, name = name.name)));
        }
        // Each clause has its own copy of the variable, and a use in any clause counts for all. If there is no use,
        // only the first copy is reported.
        let used = bound.iter().any(|var| self.locals[var.0 as usize].used);
        for (at, var) in bound.iter().enumerate() {
            self.locals[var.0 as usize].used = used || at > 0;
        }
        Ok(Stmt::TypeSwitch(Box::new(TypeSwitch { label, subject: self.tree.add(subject), clauses })))
    }

    /// Resolves the type in a case of a type switch. Returns `None` for `case nil`.
    fn case_type(&mut self, subject: &Expr, case: &ast::Expr) -> Result<Option<Type>> {
        if case.unparen().ident().is_some_and(|name| &*name.name == "nil") && self.declared("nil").is_none() {
            return Ok(None);
        }
        let (ty, span): (Type, Span) = (self.ty(case)?, case.span);
        self.check_assertable(subject, ty, span)?;
        Ok(Some(ty))
    }
}
