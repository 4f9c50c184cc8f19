//! Statement lists and simple statements.

pub(super) mod channels;
pub(super) mod control;
pub(super) mod labels;
pub(super) mod switches;
pub(super) mod termination;

use std::collections::HashSet;

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::scope::Entity;
use crate::go::constant::Constant;
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::{self, ExprKind as Written, StmtKind};
use crate::go::tree::{Builtin, Expr, ExprKind, Moment, Stmt, StmtId, VarId};
use crate::go::types::Type;
use crate::message::message;
use crate::runtime::{InlinerFeature, LanguageFeature};

impl Checker<'_> {
    /// Checks a block's statements in the current scope.
    pub(crate) fn statements(&mut self, block: &ast::Block, out: &mut Vec<StmtId>) -> Result<()> {
        let mut previous = Span::new(block.span.start, block.span.start);
        self.with_labels_of(block, |checker| {
            for stmt in &block.stmts {
                checker.snapshot(previous, stmt.span.start, out);
                let stmt = checker.leading_labels(stmt, out)?;
                checker.inquired_statement(stmt, out)?;
                previous = stmt.span;
            }
            Ok(())
        })?;
        self.snapshot(previous, block.span.end, out);
        Ok(())
    }

    /// Checks a block's statements in a new scope.
    pub(crate) fn block(&mut self, block: &ast::Block) -> Result<Vec<StmtId>> {
        let mut out = Vec::new();
        self.scoped(|checker| checker.statements(block, &mut out))?;
        Ok(out)
    }

    pub(crate) fn statement(&mut self, stmt: &ast::Stmt, out: &mut Vec<StmtId>) -> Result<()> {
        // An empty statement, such as the one after a last label, gives the views nothing to quote.
        if matches!(stmt.kind, StmtKind::Empty) {
            return Ok(());
        }
        let first = out.len();
        self.mark(stmt.span, Moment::Before, out);
        self.nested(stmt.span, |checker| match &stmt.kind {
            StmtKind::Block(block) => checker.block(block).map(|body| checker.emit(Stmt::Block(body), out)),
            StmtKind::If(branch) => checker.scoped(|checker| checker.if_statement(branch, out)),
            StmtKind::For(_) | StmtKind::Range(_) | StmtKind::Switch(_) | StmtKind::Select(_) => {
                checker.breakable(stmt, None, out)
            }
            StmtKind::Labeled(label, inner) => checker.breakable(inner, Some(label.name.clone()), out),
            StmtKind::Break(label) => {
                checker.jump_target(label.as_ref(), false, stmt.span).map(|to| checker.emit(Stmt::Break(to), out))
            }
            StmtKind::Continue(label) => {
                let target = checker.jump_target(label.as_ref(), true, stmt.span)?;
                checker.mark_header(target, out);
                checker.emit(Stmt::Continue(target), out);
                Ok(())
            }
            StmtKind::Goto(label) => checker.goto(label, stmt.span).map(|jump| checker.emit(jump, out)),
            StmtKind::Fallthrough => Err(invalid(stmt.span, message!(compiler.fallthrough))),
            StmtKind::Return(values) => checker.return_statement(values, stmt.span).map(|stmt| checker.emit(stmt, out)),
            StmtKind::Defer(call) => checker.defer(call, out).map(|()| checker.mark(stmt.span, Moment::After, out)),
            _ => {
                checker.simple_statement(stmt, stmt.span.end, out)?;
                checker.name_operands(&out[first..]);
                checker.mark(stmt.span, Moment::After, out);
                Ok(())
            }
        })
    }

    /// Checks an assignment, a declaration, a send or an expression statement. `in_scope_at` is an offset at which the
    /// variables that it declares are in scope.
    pub(crate) fn simple_statement(
        &mut self,
        stmt: &ast::Stmt,
        in_scope_at: usize,
        out: &mut Vec<StmtId>,
    ) -> Result<()> {
        let checked = match &stmt.kind {
            StmtKind::Decl(decl) => return self.local_declaration(decl, stmt.span, out),
            StmtKind::Define(names, values) => {
                self.right_side(values, names.len()).and_then(|values| self.define(names, values, in_scope_at))?
            }
            StmtKind::Send(channel, value) => {
                self.send(Builtin::Send, channel, value, stmt.span).map(|send| Stmt::Eval(self.tree.add(send)))?
            }
            StmtKind::Expr(expr) => self.expression_statement(expr).map(|effect| Stmt::Eval(self.tree.add(effect)))?,
            StmtKind::Update(op, target, value) => self.update(*op, target, value.as_deref(), stmt.span)?,
            StmtKind::Assign(targets, values) => {
                let targets = self.targets(targets).map_err(|error| self.suggest_define(error, targets, values))?;
                self.right_side(values, targets.len()).and_then(|values| self.assign_each(targets, values))?
            }
            _ => return Ok(()),
        };
        self.emit(checked, out);
        Ok(())
    }

    pub(crate) fn targets(&mut self, written: &[ast::Expr]) -> Result<Vec<Expr>> {
        written.iter().map(|target| self.target(target)).collect()
    }

    pub(crate) fn assign_each(&mut self, mut targets: Vec<Expr>, values: Vec<Expr>) -> Result<Stmt> {
        let values = targets
            .iter_mut()
            .zip(values)
            .map(|(target, value)| self.value_for(target, value))
            .collect::<Result<_>>()?;
        Ok(self.assignment(targets, values, Vec::new()))
    }

    /// Checks an expression that is used as a statement, which only a receive and most calls may be.
    fn expression_statement(&mut self, expr: &ast::Expr) -> Result<Expr> {
        use Builtin::*;
        let value = self.values(expr)?;
        if matches!(
            value.kind,
            ExprKind::Call { .. }
                | ExprKind::Builtin {
                    builtin: Copy | Clear | Delete | Panic | Recover | Print | Println | Receive | Close,
                    ..
                }
        ) {
            return Ok(value);
        }
        let error = invalid(expr.span, message!(compiler.unused_value, value = self.describe(&value)));
        Err(match value.kind {
            ExprKind::Append { slice, .. } => error.hint(message!(
                hint.keep_result,
                slice = self.text(self.tree[slice].span),
                code = self.text(expr.span)
            )),
            _ => error,
        })
    }

    /// Checks a target on the left of an assignment. Assigning to a variable does not count as using it, except that
    /// old releases count an assignment inside a function literal to a variable from outside.
    pub(crate) fn target(&mut self, expr: &ast::Expr) -> Result<Expr> {
        if let Some(name) = expr.unparen().ident() {
            if name.is_blank() {
                return Ok(Expr::new(ExprKind::Blank, Type::NIL, expr.span));
            }
            if let Entity::Var(var) = self.lookup(&name.name, name.span)? {
                self.locals[var.0 as usize].used |= (var.0 as usize) < self.context.first_variable
                    && !self.target.has(LanguageFeature::AssignmentIsNoUse);
                return Ok(self.read(var, expr.span));
            }
        }
        let place = self.value(expr)?;
        self.check_assignable_place(&place)?;
        Ok(place)
    }

    fn check_assignable_place(&self, place: &Expr) -> Result<()> {
        if self.tree.is_addressable(place, &self.types) || matches!(place.kind, ExprKind::MapIndex { .. }) {
            Ok(())
        } else {
            Err(self.cannot(message!(action.assign), place))
        }
    }

    /// Converts `value` to the type of `target`. A blank target instead takes the value's type.
    fn value_for(&mut self, target: &mut Expr, value: Expr) -> Result<Expr> {
        let value = self.assign_or_default(
            value,
            Some(target.ty).filter(|_| !target.is_blank()),
            &message!(phrase.assignment),
        )?;
        target.ty = value.ty;
        Ok(value)
    }

    /// Builds an assignment from checked targets and values. `defines` lists the variables that it declares.
    pub(crate) fn assignment(&mut self, targets: Vec<Expr>, values: Vec<Expr>, defines: Vec<VarId>) -> Stmt {
        for (target, value) in targets.iter().zip(&values).filter(|(target, _)| !target.is_blank()) {
            self.name_assigned_slice(value, target.span);
        }
        Stmt::Assign {
            parallel: targets.len() > 1,
            targets: self.add_all(targets),
            values: self.add_all(values),
            defines,
        }
    }

    /// Checks `names := values`, where the values are already checked.
    pub(crate) fn define(&mut self, names: &[ast::Expr], values: Vec<Expr>, in_scope_at: usize) -> Result<Stmt> {
        let (mut targets, mut assigned, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let mut declared = Vec::new();
        let replaces_before = self.redeclares_before(names, &values);
        for (written, value) in names.iter().zip(values) {
            let name = written.ident().ok_or_else(|| invalid(written.span, message!(compiler.only_names)))?;
            if !name.is_blank() && !seen.insert(name.name.clone()) {
                return Err(invalid(name.span, message!(compiler.repeated_name, name = name.name)));
            }
            if name.is_blank() || self.scope.own(&name.name).is_some_and(|old| old.span.start >= replaces_before) {
                let mut target = self.target(written)?;
                assigned.push(self.value_for(&mut target, value)?);
                targets.push(target);
            } else {
                let value = self.defaulted(value)?;
                let var = self.declare_local(&name, value.ty, in_scope_at)?;
                declared.push(var);
                targets.push(self.read(var, name.span));
                assigned.push(value);
            }
        }
        if declared.is_empty() {
            return Err(invalid(names[0].span, message!(compiler.no_new_variables)).hint(message!(hint.use_assignment)));
        }
        Ok(self.assignment(targets, assigned, declared))
    }

    /// Checks `target op= value`. Without a value, the statement is `target++` or `target--`.
    fn update(&mut self, op: BinaryOp, target: &ast::Expr, value: Option<&ast::Expr>, span: Span) -> Result<Stmt> {
        let place = self.value(target)?;
        self.check_assignable_place(&place)?;
        let value = match value {
            Some(value) => self.value(value)?,
            None => self.constant_of(Constant::int(1), Type::UNTYPED_INT, span)?,
        };
        match self.binary(op, place, value, span)?.kind {
            ExprKind::Binary { op, left, right } => Ok(Stmt::Update { op, target: left, value: right }),
            _ => unreachable!("a place is no constant"),
        }
    }

    fn return_statement(&mut self, exprs: &[ast::Expr], span: Span) -> Result<Stmt> {
        let results: Vec<_> = self.context.results.iter().map(|var| (*var, self.tree[*var].clone())).collect();
        if exprs.is_empty() && results.iter().all(|(_, result)| result.name.is_some()) {
            let is_shadowed =
                |var, name| name != "_" && !matches!(self.declared(name), Some(Entity::Var(found)) if found == var);
            let mut names = results.iter().filter_map(|(var, result)| Some((*var, result.name.as_deref()?)));
            return match names.find(|(var, name)| is_shadowed(*var, *name)) {
                Some((_, name)) => Err(invalid(span, message!(compiler.shadowed_result, name))),
                None => Ok(Stmt::Return(Vec::new())),
            };
        }
        let values = self.value_list(exprs)?;
        if values.len() != results.len() {
            return Err(invalid(span, message!(compiler.return_count, have = values.len(), want = results.len())));
        }
        let values = values
            .into_iter()
            .zip(results)
            .map(|(value, (_, result))| self.assign(value, result.ty, &message!(phrase.return_statement)));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok(Stmt::Return(self.add_all(values)))
    }

    fn defer(&mut self, written: &ast::Expr, out: &mut Vec<StmtId>) -> Result<()> {
        if !matches!(written.kind, Written::Call(_)) {
            return Err(invalid(written.span, message!(compiler.defer)));
        }
        let may_move = self.context.in_func_literal && self.target.has(InlinerFeature::InlinesRangeDefers);
        if may_move && self.context.breakable.iter().any(|enclosing| enclosing.calls_body) {
            let what = message!(phrase.defer_in_range);
            return Err(unsupported(written.span, what).hint(message!(hint.declared_function)));
        }
        let call = self.expression_statement(written)?;
        let call = self.tree.add(call);
        self.emit(Stmt::Defer { call, frame: None }, out);
        Ok(())
    }
}
