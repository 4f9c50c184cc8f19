//! Statement lists and simple statements.

use std::collections::HashSet;
use std::rc::Rc;

use super::scope::Entity;
use super::{Checker, termination};
use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::constant::Constant;
use crate::go::ir::{Builtin, Callee, Expr, Function, Mark, Moment, Op, Stmt, VarId};
use crate::go::syntax::BinaryOp;
use crate::go::syntax::ast::{self, ExprKind, StmtKind};
use crate::go::types::{Shape, Signature, Type};
use crate::runtime::Feature;

impl Checker<'_> {
    /// Checks a block's statements in the current scope.
    pub(super) fn statements(&mut self, block: &ast::Block, out: &mut Vec<Stmt>) -> Result<()> {
        let mut dead = Vec::new();
        let mut reachable = true;
        let mut previous = Span::new(block.span.start, block.span.start);
        for stmt in &block.stmts {
            let out = if reachable { &mut *out } else { &mut dead };
            self.snapshot(previous, stmt.span.start, out);
            self.statement(stmt, out)?;
            reachable &= !termination::never_continues(out);
            previous = stmt.span;
        }
        self.snapshot(previous, block.span.end, out);
        self.discard(&dead);
        Ok(())
    }

    /// Notes that checked code was dropped, as the compiler drops it before it analyses anything.
    pub(super) fn discard(&mut self, dead: &[Stmt]) {
        self.pruned |= !dead.is_empty();
    }

    pub(super) fn block(&mut self, block: &ast::Block) -> Result<Vec<Stmt>> {
        let mut out = Vec::new();
        self.scoped(|checker| checker.statements(block, &mut out))?;
        Ok(out)
    }

    fn snapshot(&self, after: Span, before: usize, out: &mut Vec<Stmt>) {
        let later = &self.watch.snapshots[self.watch.snapshots.partition_point(|at| *at < after.end)..];
        // In a fragment, whole functions can stand between two statements of main.
        let is_elsewhere =
            |at: &usize| self.function_bodies.iter().any(|body| after.end <= body.start && body.range().contains(at));
        if !later.iter().take_while(|at| **at < before).all(is_elsewhere) {
            self.mark(after, Moment::Snapshot, out);
        }
    }

    pub(super) fn mark(&self, span: Span, moment: Moment, out: &mut Vec<Stmt>) {
        if self.watch.marks {
            let in_loop = self.context.breakable.iter().any(|enclosing| enclosing.is_loop);

            out.push(Stmt::Mark(Mark { span, moment, visible: self.context.visible[..].into(), in_loop }));
        }
    }

    pub(super) fn statement(&mut self, stmt: &ast::Stmt, out: &mut Vec<Stmt>) -> Result<()> {
        self.mark(stmt.span, Moment::Before, out);
        self.nested(stmt.span, |checker| match &stmt.kind {
            StmtKind::Block(block) => checker.block(block).map(|body| out.extend(body)),
            StmtKind::If(branch) => checker.scoped(|checker| checker.if_statement(branch, out)),
            StmtKind::For(_) | StmtKind::Range(_) | StmtKind::Switch(_) => checker.breakable(stmt, None, out),
            StmtKind::Labeled(label, inner) => checker.labeled(label, inner, out),
            StmtKind::Break(label) => {
                checker.jump_target(label.as_ref(), false, stmt.span).map(|to| out.push(Stmt::Break(to)))
            }
            StmtKind::Continue(label) => {
                checker.jump_target(label.as_ref(), true, stmt.span).map(|to| out.push(Stmt::Continue(to)))
            }
            StmtKind::Goto(label) => Err(unsupported(stmt.span, format_args!("`goto {}`", label.name))),
            StmtKind::Fallthrough => Err(invalid(stmt.span, "fallthrough statement out of place")),
            StmtKind::Return(values) => checker.return_statement(values, stmt.span).map(|stmt| out.push(stmt)),
            StmtKind::Defer(call) => checker.defer(call, out),
            _ => {
                checker.simple_statement(stmt, stmt.span.end, out)?;
                checker.mark(stmt.span, Moment::After, out);
                Ok(())
            }
        })
    }

    /// The variables that it declares can be used at the offset `in_scope_at`.
    pub(super) fn simple_statement(&mut self, stmt: &ast::Stmt, in_scope_at: usize, out: &mut Vec<Stmt>) -> Result<()> {
        let checked = match &stmt.kind {
            StmtKind::Decl(decl) => return self.local_declaration(decl, stmt.span, out),
            StmtKind::Define(names, values) => self.define(names, values, in_scope_at)?,
            StmtKind::Expr(expr) => Stmt::Eval(self.effect(expr)?),
            StmtKind::Update(op, target, value) => self.update(*op, target, value.as_deref(), stmt.span)?,
            StmtKind::Assign(targets, values) => {
                let mut targets = targets.iter().map(|target| self.target(target)).collect::<Result<Vec<_>>>()?;
                let values = self.right_side(values, targets.len())?;
                let values = targets.iter_mut().zip(values).map(|(target, value)| self.value_for(target, value));
                let values = values.collect::<Result<_>>()?;
                self.assignment(targets, values, Vec::new())
            }
            _ => return Ok(()),
        };
        out.push(checked);
        Ok(())
    }

    /// An expression that may stand as a statement.
    fn effect(&mut self, expr: &ast::Expr) -> Result<Expr> {
        use Builtin::*;
        let value = self.values(expr)?;
        if matches!(value.op, Op::Call(_) | Op::Builtin(Copy | Clear | Delete | Panic | Recover | Print | Println)) {
            return Ok(value);
        }
        let error = invalid(expr.span, format!("{} is not used", self.describe(&value)));
        Err(match value.op {
            Op::Append(_) => {
                error.hint(format!("keep the result: {} = {}", self.text(value.args[0].span), self.text(expr.span)))
            }
            _ => error,
        })
    }

    /// The left side of an assignment. Naming a variable there does not use it.
    pub(super) fn target(&mut self, expr: &ast::Expr) -> Result<Expr> {
        if let Some(name) = expr.unparen().ident() {
            if name.is_blank() {
                return Ok(Expr::leaf(Op::Absent, Type::NIL, expr.span));
            }
            if let Entity::Var(var) = self.lookup(&name.name, name.span)? {
                // Before 1.18 any mention in a function literal counts as a use.
                self.locals[var.0].used |= var.0 < self.context.first_variable && !self.target.has(Feature::Generics);
                return Ok(self.read(var, expr.span));
            }
        }
        let place = self.value(expr)?;
        self.check_assignable_place(&place)?;
        Ok(place)
    }

    fn check_assignable_place(&self, place: &Expr) -> Result<()> {
        if place.is_addressable(&self.types) || matches!(place.op, Op::MapIndex) {
            Ok(())
        } else {
            Err(self.cannot("assign to", place))
        }
    }

    fn value_for(&mut self, target: &mut Expr, value: Expr) -> Result<Expr> {
        let value = self.assign_or_default(value, Some(target.ty).filter(|_| !target.is_absent()), "assignment")?;
        target.ty = value.ty;
        Ok(value)
    }

    pub(super) fn assignment(&self, targets: Vec<Expr>, mut values: Vec<Expr>, declared: Vec<VarId>) -> Stmt {
        for (target, value) in targets.iter().zip(&mut values).filter(|(target, _)| !target.is_absent()) {
            if let Op::Append(site) = &mut value.op {
                site.name = self.slice_name(target.span);
            }
        }
        Stmt::Assign(targets, values, declared)
    }

    fn define(&mut self, names: &[ast::Expr], values: &[ast::Expr], in_scope_at: usize) -> Result<Stmt> {
        let (mut targets, mut assigned, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let mut declared = Vec::new();
        for (written, value) in names.iter().zip(self.right_side(values, names.len())?) {
            let name =
                written.ident().ok_or_else(|| invalid(written.span, "only names can stand on the left of :="))?;
            if !name.is_blank() && !seen.insert(name.name.clone()) {
                return Err(invalid(name.span, format!("{} repeated on the left of :=", name.name)));
            }
            if name.is_blank() || self.scope.own(&name.name).is_some() {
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
            return Err(invalid(names[0].span, "no new variables on the left of :=").hint("use = to assign"));
        }
        Ok(self.assignment(targets, assigned, declared))
    }

    fn update(&mut self, op: BinaryOp, target: &ast::Expr, value: Option<&ast::Expr>, span: Span) -> Result<Stmt> {
        let place = self.value(target)?;
        self.check_assignable_place(&place)?;
        let value = match value {
            Some(value) => self.value(value)?,
            None => self.constant_of(Constant::int(1), Type::UNTYPED_INT, span)?,
        };
        let mut operands = self.binary(op, place, value, span)?.args;
        let value = operands.remove(1);
        Ok(Stmt::Update(op, Box::new([operands.remove(0), value])))
    }

    fn return_statement(&mut self, exprs: &[ast::Expr], span: Span) -> Result<Stmt> {
        let results: Vec<_> = self.context.results.iter().map(|var| (*var, self.variables[var.0].clone())).collect();
        if exprs.is_empty() && results.iter().all(|(_, result)| !result.name.is_empty()) {
            let is_shadowed =
                |var, name| name != "_" && !matches!(self.declared(name), Some(Entity::Var(found)) if found == var);
            return match results.iter().find(|(var, result)| is_shadowed(*var, &*result.name)) {
                Some((_, result)) => Err(invalid(span, format!("result {} is shadowed at this return", result.name))),
                None => Ok(Stmt::Return(Vec::new())),
            };
        }
        let values = self.value_list(exprs)?;
        if values.len() != results.len() {
            return Err(invalid(
                span,
                format!("wrong number of return values: have {}, want {}", values.len(), results.len()),
            ));
        }
        let values = values
            .into_iter()
            .zip(results)
            .map(|(value, (_, result))| self.assign(value, result.ty, "return statement"));
        Ok(Stmt::Return(values.collect::<Result<_>>()?))
    }

    /// Saves the operands now, and defers a function that makes the call with them.
    fn defer(&mut self, written: &ast::Expr, out: &mut Vec<Stmt>) -> Result<()> {
        if !matches!(written.kind, ExprKind::Call(_)) {
            return Err(invalid(written.span, "defer needs a function call"));
        }
        let mut call = self.effect(written)?;
        if matches!(call.op, Op::Call(Callee::Value)) && self.types.core(call.args[0].ty).parts().is_empty() {
            out.push(Stmt::Defer(call.args.remove(0), false));
            return Ok(());
        }
        let (mut saved, mut values, mut declared) = (Vec::new(), Vec::new(), Vec::new());
        let mut operands: Vec<_> = call.args.iter_mut().rev().collect();
        while let Some(operand) = operands.pop() {
            // The slice of a variadic call is built when the call is made.
            if matches!(operand.op, Op::Literal(_)) && operand.span == written.span {
                operands.extend(operand.args.iter_mut().rev());
            } else if !matches!(operand.op, Op::Const(_) | Op::Zero) {
                let var = self.temporary(operand.ty);
                declared.push(var);
                saved.push(self.read(var, operand.span));
                values.push(std::mem::replace(operand, self.read(var, operand.span)));
            }
        }
        out.push(Stmt::Assign(saved, values, declared));
        let wrapper = Function { span: written.span, body: vec![Stmt::Eval(call)], ..Function::default() };
        let ty = self.types.intern(Shape::Func(Rc::new(Signature {
            params: Vec::new(),
            results: Vec::new(),
            variadic: false,
        })));
        out.push(Stmt::Defer(Expr::leaf(Op::Closure(Box::new(wrapper)), ty, written.span), true));
        Ok(())
    }
}
