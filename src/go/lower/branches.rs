//! Conditions, `if` and both kinds of `switch`.

use super::{Exits, Lowerer};
use crate::go::code::{Instr, Other, Slot, type_cell};
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::tree::{ExprId, ExprKind, Label, StmtId, Switch, TypeSwitch};
use crate::go::types::Type;

impl Lowerer<'_> {
    /// Gives the jumps that are taken if `condition` comes out as `when`.
    pub(super) fn jump_if(&mut self, condition: ExprId, when: bool) -> Vec<usize> {
        match &self.tree[condition].kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => self.jump_if(*operand, !when),
            ExprKind::Sequence { first, value } => {
                self.statements(first);
                self.jump_if(*value, when)
            }
            ExprKind::Logical { op, left, right, .. } if (*op == BinaryOp::OrOr) == when => {
                [self.jump_if(*left, when), self.jump_if(*right, when)].concat()
            }
            ExprKind::Logical { left, right, .. } => {
                let (settled, jumps) = (self.jump_if(*left, !when), self.jump_if(*right, when));
                self.land_all(settled);
                jumps
            }
            ExprKind::Binary { op, left, right } if op.is_comparison() => vec![self.briefly(|own| {
                let (ty, a, b) = own.operands(condition, *left, *right);
                own.jump_on(*op, ty, a, b, when)
            })],
            _ => {
                let value = self.briefly(|own| own.value(condition));
                vec![self.emit(Instr::JumpIf(value, when, 0))]
            }
        }
    }

    pub(super) fn land_all(&mut self, jumps: Vec<usize>) {
        jumps.into_iter().for_each(|jump| self.land(jump));
    }

    /// The value of `&&` or `||`.
    pub(super) fn truth(&mut self, condition: ExprId) -> Slot {
        let (to, fails) = (self.starting_as(0), self.jump_if(condition, false));
        self.emit(Instr::Const(to, 1));
        self.land_all(fails);
        to
    }

    pub(super) fn if_statement(&mut self, condition: ExprId, then: &[StmtId], otherwise: &[StmtId]) {
        let mut skips = self.jump_if(condition, false);
        self.statements(then);
        if !otherwise.is_empty() {
            let end = vec![self.emit(Instr::Jump(0))];
            self.land_all(std::mem::replace(&mut skips, end));
            self.statements(otherwise);
        }
        self.land_all(skips);
    }

    pub(super) fn breakable(&mut self, label: Label, lower: impl FnOnce(&mut Self)) {
        self.unit.exits.push(Exits { label, breaks: Vec::new(), continues: Vec::new() });
        lower(self);
        let exits = self.unit.exits.pop().expect("it was just pushed");
        self.land_all(exits.breaks);
    }

    pub(super) fn exits(&mut self, label: Label) -> &mut Exits {
        self.unit.exits.iter_mut().rfind(|exits| exits.label == label).expect("a jump is inside what it leaves")
    }

    pub(super) fn leave(&mut self, label: Label) {
        let jump = self.emit(Instr::Jump(0));
        self.exits(label).breaks.push(jump);
    }

    /// For each clause, the jumps that lead to it. `test` gives those for one case.
    fn dispatch<'c>(
        &mut self,
        label: Label,
        clauses: impl Iterator<Item = &'c [ExprId]>,
        mut test: impl FnMut(&mut Self, ExprId) -> Vec<usize>,
    ) -> Vec<Vec<usize>> {
        let mut entries: Vec<Vec<_>> =
            clauses.map(|cases| cases.iter().flat_map(|case| self.briefly(|own| test(own, *case))).collect()).collect();
        match entries.iter_mut().find(|jumps| jumps.is_empty()) {
            Some(default) => default.push(self.emit(Instr::Jump(0))),
            None => self.leave(label),
        }
        entries
    }

    pub(super) fn switch(&mut self, switch: &Switch) {
        let subject = switch.subject.map(|subject| (subject, self.saved(subject)));
        let entries =
            self.dispatch(switch.label, switch.clauses.iter().map(|clause| &clause.cases[..]), |own, case| {
                let Some((subject, slot)) = subject else { return own.jump_if(case, true) };
                let (value, ty) = (own.value(case), own.operand_type(subject, case));
                own.blame(own.tree[case].span);
                vec![own.jump_on(BinaryOp::Eq, ty, slot, value, true)]
            });
        for (clause, jumps) in switch.clauses.iter().zip(entries) {
            self.land_all(jumps);
            self.statements(&clause.body);
            if !clause.falls_through {
                self.leave(switch.label);
            }
        }
    }

    pub(super) fn jump_if_holds(&mut self, interface: Slot, ty: Type, when: bool) -> usize {
        let instr = match ty {
            Type::NIL => Instr::JumpIf(interface, !when, 0),
            _ if self.types.shape(ty).is_interface() => {
                Instr::JumpIf(self.compute(Type::BOOL, Other::Implements(ty, interface)), when, 0)
            }
            _ => Instr::JumpIfEqual(interface, self.constant(type_cell(ty)), when, 0),
        };
        self.emit(instr)
    }

    pub(super) fn type_switch(&mut self, switch: &TypeSwitch) {
        let subject = self.saved(switch.subject);
        let entries =
            self.dispatch(switch.label, switch.clauses.iter().map(|clause| &clause.cases[..]), |own, case| {
                vec![own.jump_if_holds(subject, own.tree[case].ty, true)]
            });
        for (clause, jumps) in switch.clauses.iter().zip(entries) {
            self.land_all(jumps);
            if let Some(var) = clause.variable {
                let value = self.unboxed(subject, self.tree[var].ty, None);
                self.create(var);
                self.write_variable(var, value);
            }
            self.statements(&clause.body);
            self.leave(switch.label);
        }
    }
}
