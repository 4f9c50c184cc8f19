//! Loops.

use super::Lowerer;
use crate::go::code::{Instr, MapOp, MapOrder, Other, Pc, Slot};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Callee, ExprKind, For, IterationOrder, Label, Node, Range, Stmt, StmtId};
use crate::go::types::{Shape, Type};
use crate::runtime::OldOrder;
use crate::trace::Residence;

impl Lowerer<'_> {
    pub(super) fn looping(&mut self, label: Label, lower: impl FnOnce(&mut Self)) {
        self.unit.liveness.start_loop(self.here());
        self.breakable(label, lower);
        self.unit.liveness.end_loop(self.here());
    }

    fn leave_unless(&mut self, label: Label, condition: Slot) {
        let jump = self.emit(Instr::JumpIf(condition, false, 0));
        self.exits(label).breaks.push(jump);
    }

    /// The body, after which `continue` lands.
    fn iteration(&mut self, label: Label, body: &[StmtId]) {
        self.statements(body);
        let continues = std::mem::take(&mut self.exits(label).continues);
        self.land_all(continues);
    }

    /// The test stands below the body, so that a turn takes one jump.
    fn repeat(&mut self, turn: impl FnOnce(&mut Self), test: impl FnOnce(&mut Self) -> Vec<usize>) {
        let (first, start) = (self.emit(Instr::Jump(0)), self.here());
        turn(self);
        self.land(first);
        let tested = self.here();
        test(self).into_iter().for_each(|jump| self.aim(jump, start));
        if let [step @ Instr::Add(..), Instr::JumpIfLess(counter, limit, true, target)] =
            &mut self.unit.code.instrs[tested - 1..]
            && let Instr::Add(to, from, by) = *step
            && [to, from] == [*counter; 2]
        {
            *step = Instr::AddAndLoop { counter: to, by, limit: *limit, target: *target };
        }
    }

    pub(super) fn for_loop(&mut self, each: &For) {
        let turn = |own: &mut Self| {
            own.iteration(each.label, &each.body);
            own.statements(&each.post);
        };
        self.repeat(turn, |own| match each.condition {
            Some(condition) => own.jump_if(condition, true),
            None => vec![own.emit(Instr::Jump(0))],
        });
    }

    pub(super) fn range_loop(&mut self, range: &Range) {
        range.defines.iter().for_each(|var| self.declare(*var));
        let ty = self.tree[range.over].ty;
        if self.types.shape(ty).is_channel() {
            return self.receiving_loop(range);
        }
        let Shape::Map(key, value) = *self.types.shape(ty) else { return self.counting_loop(range) };
        let map = self.saved(range.over);
        let (order, has_key) = (self.order(range), range.key.is_some_and(|key| !self.tree[key].is_blank()));
        self.blame(self.tree[range.over].span);
        let iterator = self.compute(Type::UINTPTR, self.on_map(MapOp::Iterate(order, has_key), ty, map));
        let (entry, start) = (self.slots(1 + self.cells(key) + self.cells(value)), self.here());
        self.other(entry, self.on_map(MapOp::Next(iterator), ty, map));
        self.leave_unless(range.label, entry);
        self.range_iteration(range, [entry + 1, entry + 1 + self.cells(key)]);
        self.emit(Instr::Jump(start as Pc));
    }

    /// The slice that the loop does nothing but collect into, if the next statement sorts it.
    fn order(&mut self, range: &Range) -> MapOrder {
        let (tree, mut relay) = (self.tree, None);
        match range.iteration_order {
            IterationOrder::MayMatter => return MapOrder::Known(None),
            IterationOrder::Commutes(effects) => return MapOrder::Known(Some(effects)),
            IterationOrder::UpToCallee => {}
        }
        // The first call in the body is that of the function, inlined or not.
        for stmt in &range.body {
            tree.walk(*stmt, &mut |node| match (node, tree.kind_at(node)) {
                (_, Some(ExprKind::Call { callee: Callee::Value(function), .. })) => {
                    _ = relay.get_or_insert(Err(*function))
                }
                (Node::Stmt(id), _) => {
                    if let Stmt::Breakable { inlined: Some(call), .. } = tree[id] {
                        relay.get_or_insert(Ok(call.callee));
                    }
                }
                _ => {}
            });
        }
        match relay {
            Some(Err(function)) if tree[function].var().is_some_and(|var| self.unit.homes.contains_key(&var)) => {
                MapOrder::OfFunction(self.value(function))
            }
            relay => MapOrder::Known(relay.and_then(Result::ok).and_then(|callee| tree[callee].effects)),
        }
    }

    fn receiving_loop(&mut self, range: &Range) {
        let (over, channel, start) = (&self.tree[range.over], self.saved(range.over), self.here());
        self.blame(over.span);
        let received = self.receive(over.ty, channel);
        self.leave_unless(range.label, received + self.element_type(over.ty).cells);
        self.range_iteration(range, [received, 0]);
        self.emit(Instr::Jump(start as Pc));
    }

    /// A range over an integer, string, slice or array.
    fn counting_loop(&mut self, range: &Range) {
        let (over, wants_value) =
            (&self.tree[range.over], range.value.is_some_and(|value| !self.tree[value].is_blank()));
        let shape = self.types.shape(over.ty);
        let array = if shape.is_pointer() { self.types.element(over.ty) } else { over.ty };
        let (base, len) = match self.types.length(array) {
            Some(len) if !wants_value => {
                if !self.target.has(OldOrder::RangeSkipsArrayOperand) {
                    let parts = self.tree.evaluated_for_length(range.over, self.types, self.target);
                    parts.into_iter().for_each(|part| _ = self.briefly(|own| own.value(part)));
                }
                (0, self.constant(len))
            }
            Some(len) => {
                let value = self.saved(range.over);
                self.blame(over.span);
                let base = if shape.is_array() {
                    self.boxed(value, over.ty, Residence::Unknown)
                } else if len > 0 {
                    self.offset(value, 0)
                } else {
                    value
                };
                (base, self.constant(len))
            }
            None => {
                let base = self.saved(range.over);
                (base, base + u32::from(!shape.is_integer()))
            }
        };
        let counter_type = if shape.is_integer() { over.ty } else { Type::INT };
        let (counter, one) = (self.starting_as(0), self.constant(1));
        let turn = |own: &mut Self| {
            own.blame(over.span);
            if shape.is_string() {
                let decoded = own.slots(2);
                own.other(decoded, Other::Decode(base, counter));
                own.range_iteration(range, [counter, decoded]);
                return own.copy(counter, decoded + 1, counter_type);
            }
            // A variable that the loop itself declares can't be a part of the key's target.
            let element = own.types.element(array);
            let home =
                range.value.filter(|_| wants_value && !range.defines.is_empty()).and_then(|value| own.in_frame(value));
            let value =
                if wants_value { own.read(own.element(base, len, counter, false, element), element, home) } else { 0 };
            own.range_iteration(range, [counter, value]);
            own.operate(BinaryOp::Add, counter_type, counter, one, Some(counter));
        };
        let outer = self.unit.ranged.len();
        self.unit.ranged.extend((shape.is_slice() && wants_value).then_some((base, over.ty)));
        self.repeat(turn, |own| vec![own.jump_on(BinaryOp::Lt, counter_type, counter, len, true)]);
        self.unit.ranged.truncate(outer);
    }

    fn range_iteration(&mut self, range: &Range, values: [Slot; 2]) {
        let targets = [range.key, range.value].map(|target| match &self.tree[target?].kind {
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                Some(*value)
            }
            _ => target,
        });
        targets.iter().flatten().for_each(|target| self.pin_all_operands(*target));
        targets
            .iter()
            .zip(values)
            .for_each(|(target, value)| target.iter().for_each(|target| self.store(*target, value)));
        self.unit.pinned.clear();
        self.iteration(range.label, &range.body);
    }
}
