//! Statements other than loops.

use super::{Exits, Home, Lowerer};
use crate::go::code::{self, Instr, Other};
use crate::go::ir::{Clause, Expr, Label, Mark, Op, Stmt, VarId};
use crate::go::stack::Site;
use crate::go::syntax::BinaryOp;

impl Lowerer<'_> {
    pub(super) fn body(&mut self, body: &[Stmt]) {
        let top = self.unit.top;
        self.statements(body);
        self.unit.top = top;
    }

    /// Leaves the slots of the variables that they declare in use.
    pub(super) fn statements(&mut self, body: &[Stmt]) {
        for (at, stmt) in body.iter().enumerate() {
            stmt.declared().iter().for_each(|var| self.house(*var));
            let top = self.unit.top;
            self.move_leaving_slices(Site::of(stmt));
            self.stmt(stmt, body.get(at + 1));
            self.unit.top = top;
        }
    }

    fn stmt(&mut self, stmt: &Stmt, next: Option<&Stmt>) {
        match stmt {
            Stmt::Declare(var) => self.create(*var, true),
            Stmt::Assign(targets, values, declared) => self.assign(targets, values, declared),
            Stmt::Update(op, operands) => self.update(*op, &operands[0], &operands[1]),
            Stmt::Eval(expr) => _ = self.full_value(expr),
            Stmt::If(condition, then, otherwise) => {
                let condition = self.full_value(condition);
                let mut skip = self.emit(Instr::JumpIf(condition, false, 0));
                self.body(then);
                if !otherwise.is_empty() {
                    let end = self.emit(Instr::Jump(0));
                    self.land(std::mem::replace(&mut skip, end));
                    self.body(otherwise);
                }
                self.land(skip);
            }
            Stmt::Loop(each) => self.breakable(each.label, |lowerer| lowerer.for_loop(each)),
            Stmt::Range(range) => self.breakable(range.label, |lowerer| lowerer.range_loop(range, next)),
            Stmt::Switch(label, clauses) => self.breakable(*label, |lowerer| lowerer.switch(*label, clauses)),
            Stmt::Break(label) => self.leave(*label, false),
            Stmt::Continue(label) => self.leave(*label, true),
            Stmt::Return(values) => {
                self.hoist_all(values, false);
                let mut next = self.row(values);
                for (result, value) in self.unit.results.clone().into_iter().zip(values) {
                    self.write_variable(result, next);
                    next += self.cells(value.ty);
                }
                let jump = self.emit(Instr::Jump(0));
                self.unit.returns.push(jump);
            }
            Stmt::Defer(function, is_wrapper) => {
                let function = match &function.op {
                    Op::Closure(literal) => self.closure(literal, *is_wrapper),
                    _ => self.full_value(function),
                };
                self.other(0, Other::Defer(function));
                self.unit.defers = true;
            }
            Stmt::Mark(mark) => self.mark(mark),
        }
    }

    fn assign(&mut self, targets: &[Expr], values: &[Expr], declared: &[VarId]) {
        self.hoist_all(targets.iter().chain(values), false);
        if let ([target], [value]) = (targets, values) {
            // An array goes straight from place to place, so that the memory view can tell where it came from.
            if self.types.shape(value.ty).is_array() && [target, value].iter().all(|place| self.is_in_memory(place)) {
                let from = self.address(value);
                declared.iter().for_each(|var| self.create(*var, false));
                let to = self.address(target);
                self.other(0, Other::CopyValue { to, from, cells: self.cells(value.ty) });
                return;
            }
        } else {
            targets.iter().for_each(|target| self.pin_operands(target));
            values.iter().for_each(|value| self.evaluate_now(value));
        }
        let is_one_operation = matches!(values, [Expr { op: Op::Append(_) | Op::Binary(_), .. }]);
        let values: Vec<_> = values.iter().map(|value| self.value(value)).collect();
        if is_one_operation && self.redirect(values[0], &targets[0]) {
            return;
        }
        declared.iter().for_each(|var| self.create(*var, false));
        targets.iter().zip(values).for_each(|(target, value)| self.store(target, value));
    }

    fn is_in_memory(&self, place: &Expr) -> bool {
        let home = place.outermost(self.types).var().and_then(|var| self.unit.homes.get(&var));
        place.is_addressable(self.types) && !matches!(home, Some(Home::Frame(_)))
    }

    fn update(&mut self, op: BinaryOp, target: &Expr, value: &Expr) {
        self.hoist_all([target, value], false);
        self.pin_operands(target);
        let (old, operand) = (self.value(target), self.value(value));
        self.unit.span = target.span.to(value.span);
        self.check_shift(op, value, operand);
        let new = self.operate(op, target.ty, old, operand);
        if !self.redirect(new, target) {
            self.store(target, new);
        }
    }

    pub(super) fn breakable(&mut self, label: Label, lower: impl FnOnce(&mut Self)) {
        self.unit.exits.push(Exits { label, breaks: Vec::new(), continues: Vec::new() });
        lower(self);
        self.unit.exits.pop().into_iter().flat_map(|exits| exits.breaks).for_each(|jump| self.land(jump));
    }

    fn leave(&mut self, label: Label, continues: bool) {
        let jump = self.emit(Instr::Jump(0));
        if let Some(exits) = self.unit.exits.iter_mut().rfind(|exits| exits.label == label) {
            if continues { exits.continues.push(jump) } else { exits.breaks.push(jump) }
        }
    }

    fn switch(&mut self, label: Label, clauses: &[Clause]) {
        let mut entries = vec![Vec::new(); clauses.len()];
        for (clause, entries) in clauses.iter().zip(&mut entries) {
            for condition in &clause.conditions {
                let holds = self.full_value(condition);
                entries.push(self.emit(Instr::JumpIf(holds, true, 0)));
            }
        }
        match clauses.iter().position(|clause| clause.conditions.is_empty()) {
            Some(default) => entries[default].push(self.emit(Instr::Jump(0))),
            None => self.leave(label, false),
        }
        for (clause, entries) in clauses.iter().zip(entries) {
            entries.into_iter().for_each(|jump| self.land(jump));
            self.body(&clause.body);
            if !clause.falls_through {
                self.leave(label, false);
            }
        }
    }

    fn mark(&mut self, mark: &Mark) {
        let located = |var: &VarId| match self.unit.homes.get(var) {
            Some(Home::Boxed(slot)) => Some((self.program.variables[var.0].name.clone(), self.type_of(*var), *slot)),
            _ => None,
        };
        let inlined_depth = self.unit.names.len() - 1;
        let (function, variables) =
            (self.unit.names[inlined_depth].clone(), mark.visible.iter().filter_map(located).collect());
        self.unit.span = mark.span;
        self.other(
            0,
            Other::Mark(code::Mark {
                span: mark.span,
                moment: mark.moment,
                in_loop: mark.in_loop,
                function,
                inlined_depth,
                variables,
            }),
        );
    }
}
