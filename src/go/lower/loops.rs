//! Loops.

use super::order::has_effect;
use super::{Home, Lowerer};
use crate::go::code::{Instr, MapOp, Other, Slot};
use crate::go::ir::{Callee, Expr, Loop, Op, Range, Stmt, VarId};
use crate::go::syntax::BinaryOp;
use crate::go::types::{Shape, Type};

impl Lowerer<'_> {
    fn leave_unless(&mut self, condition: Slot) {
        let jump = self.emit(Instr::JumpIf(condition, false, 0));
        self.unit.exits.last_mut().into_iter().for_each(|exits| exits.breaks.push(jump));
    }

    /// The body, after which `continue` lands.
    fn iteration(&mut self, body: &[Stmt]) {
        self.body(body);
        let continues = self.unit.exits.last_mut().map(|exits| std::mem::take(&mut exits.continues));
        continues.into_iter().flatten().for_each(|jump| self.land(jump));
    }

    pub(super) fn for_loop(&mut self, each: &Loop) {
        self.statements(&each.init);
        let start = self.here();
        if let Some(condition) = &each.condition {
            let condition = self.full_value(condition);
            self.leave_unless(condition);
        }
        self.iteration(&each.body);
        for var in &each.fresh {
            if matches!(self.unit.homes[var], Home::Boxed(_)) {
                let value = self.read_variable(*var);
                self.create(*var, false);
                self.write_variable(*var, value);
            }
        }
        self.body(&each.post);
        self.emit(Instr::Jump(start));
    }

    pub(super) fn range_loop(&mut self, range: &Range, next: Option<&Stmt>) {
        if !range.fresh {
            range.declared.iter().for_each(|var| self.create(*var, true));
        }
        let over = &range.over;
        match *self.types.shape(over.ty) {
            Shape::Map(key, _) => {
                let map = self.full_value(over);
                let map = self.saved(map, over.ty);
                let collector = self.sorted_collector(range, next).map(|var| self.read_variable(var));
                let iterator = self.compute(Type::UINTPTR, Other::Map(MapOp::Iterate(collector), over.ty, map));
                let entry = self.slots(1 + self.cells(key) + self.cells(self.types.element(over.ty)));
                let start = self.here();
                self.other(entry, Other::Map(MapOp::Next(iterator), over.ty, map));
                self.leave_unless(entry);
                self.range_iteration(range, [entry + 1, entry + 1 + self.cells(key)]);
                self.emit(Instr::Jump(start));
            }
            _ => self.counting_loop(range),
        }
    }

    /// The slice that the loop does nothing but collect into, if the next statement sorts it.
    fn sorted_collector(&self, range: &Range, next: Option<&Stmt>) -> Option<VarId> {
        let ([Stmt::Assign(targets, values, _)], Some(Stmt::Eval(sort))) = (&range.body[..], next) else {
            return None;
        };
        let ([collected], [Expr { op: Op::Append(site), args, .. }]) = (&targets[..], &values[..]) else {
            return None;
        };
        let Op::Call(Callee::Static(func)) = sort.op else { return None };
        let is_collected = |slice: &Expr| slice.var().is_some() && slice.var() == collected.var();
        let element = self.types.shape(self.types.element(collected.ty));
        let sorts = matches!(&*self.program.functions[func.0].name, "sort.Ints" | "sort.Strings" | "slices.Sort");
        let only_collects = sorts
            && (element.is_integer() || element.is_string())
            && is_collected(&sort.args[0])
            && is_collected(&args[0])
            && !site.spread
            && matches!(&args[1..], [item] if item.var().is_some_and(|var| range.declared.contains(&var)));
        collected.var().filter(|_| only_collects)
    }

    /// A range over an integer, string, slice or array.
    fn counting_loop(&mut self, range: &Range) {
        let (over, wants_value) = (&range.over, !range.targets[1].is_absent());
        let shape = self.types.shape(over.ty);
        let array = if matches!(shape, Shape::Pointer(_)) { self.types.element(over.ty) } else { over.ty };
        let (base, len) = if self.types.shape(array).is_array() {
            let value = if wants_value || has_effect(over) { self.full_value(over) } else { 0 };
            let base = if wants_value && shape.is_array() {
                self.boxed(value, over.ty)
            } else {
                self.saved(value, Type::UINTPTR)
            };
            (base, self.constant(self.array_length(array)))
        } else {
            let value = self.full_value(over);
            let base = self.saved(value, over.ty);
            (base, base + u32::from(!shape.is_integer()))
        };
        let counter_type = if shape.is_integer() { over.ty } else { Type::INT };
        let (counter, one, start) = (self.constant(0), self.constant(1), self.here());
        self.unit.span = over.span;
        let more = self.operate(BinaryOp::Lt, counter_type, counter, len);
        self.leave_unless(more);
        let (value, following) = if shape.is_string() {
            let decoded = self.slots(2);
            (self.other(decoded, Other::Decode(base, counter)), decoded + 1)
        } else {
            let element = self.types.element(array);
            let place = wants_value.then(|| self.element(base, len, counter, false, element));
            (
                place.map_or(0, |place| self.read(place, element)),
                self.operate(BinaryOp::Add, counter_type, counter, one),
            )
        };
        self.range_iteration(range, [counter, value]);
        self.copy(counter, following, counter_type);
        self.emit(Instr::Jump(start));
    }

    fn range_iteration(&mut self, range: &Range, values: [Slot; 2]) {
        if range.fresh {
            range.declared.iter().for_each(|var| self.create(*var, false));
        }
        self.hoist_all(&range.targets, false);
        range.targets.iter().for_each(|target| self.pin_operands(target));
        range.targets.iter().zip(values).for_each(|(target, value)| self.store(target, value));
        self.iteration(&range.body);
    }
}
