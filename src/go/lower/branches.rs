//! Conditions, `if` and both kinds of `switch`.

use super::{Exits, Lowerer, UNPATCHED};
use crate::go::code::{Instr, Other, Slot, type_cell};
use crate::go::syntax::{BinaryOp, UnaryOp};
use crate::go::tree::{ExprId, ExprKind, Label, StmtId, Switch, TypeSwitch};
use crate::go::types::Type;

impl Lowerer<'_> {
    /// Emits code that jumps if `condition` evaluates to `when`, and otherwise goes on. Returns the jumps, for the
    /// caller to patch.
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
                // If `left` alone decides the result, it decides against jumping, so `right` is skipped.
                let skips_right = self.jump_if(*left, !when);
                let jumps = self.jump_if(*right, when);
                self.patch_all_to_here(skips_right);
                jumps
            }
            ExprKind::Binary { op, left, right } if op.is_comparison() => vec![self.with_scratch_slots(|this| {
                let (ty, a, b) = this.operands(condition, *op, *left, *right);
                this.jump_on(*op, ty, a, b, when)
            })],
            _ => {
                let value = self.with_scratch_slots(|this| this.value(condition));
                vec![self.emit(Instr::JumpIf(value, when, UNPATCHED))]
            }
        }
    }

    /// Points each of `jumps` at the next instruction.
    pub(super) fn patch_all_to_here(&mut self, jumps: Vec<usize>) {
        for jump in jumps {
            self.patch_to_here(jump);
        }
    }

    /// Computes an `&&` or `||` whose result is needed as a `bool`, and not only to branch on.
    pub(super) fn logical_value(&mut self, condition: ExprId) -> Slot {
        let (to, fails) = (self.writable_constant(0), self.jump_if(condition, false));
        self.emit(Instr::Const(to, 1));
        self.patch_all_to_here(fails);
        to
    }

    pub(super) fn if_statement(&mut self, condition: ExprId, then: &[StmtId], otherwise: &[StmtId]) {
        let mut skips = self.jump_if(condition, false);
        self.statements(then);
        if !otherwise.is_empty() {
            let end = vec![self.emit(Instr::Jump(UNPATCHED))];
            self.patch_all_to_here(std::mem::replace(&mut skips, end));
            self.statements(otherwise);
        }
        self.patch_all_to_here(skips);
    }

    /// Runs `lower` to emit a statement that `break` can leave, and then points those breaks at its end.
    pub(super) fn breakable(&mut self, label: Label, lower: impl FnOnce(&mut Self)) {
        self.current.exits.push(Exits { label, breaks: Vec::new(), continues: Vec::new() });
        lower(self);
        let exits = self.current.exits.pop().expect("it was just pushed");
        self.patch_all_to_here(exits.breaks);
    }

    /// The unpatched jumps of the enclosing statement that has this label.
    pub(super) fn exits(&mut self, label: Label) -> &mut Exits {
        self.current.exits.iter_mut().rfind(|exits| exits.label == label).expect("a jump is inside what it leaves")
    }

    /// Emits a `break` out of the statement that has this label.
    pub(super) fn emit_break(&mut self, label: Label) {
        let jump = self.emit(Instr::Jump(UNPATCHED));
        self.exits(label).breaks.push(jump);
    }

    /// Emits the tests of a `switch`, and returns for each clause the jumps that lead to its body. `test` emits the
    /// test for one case. If no case matches, the code jumps to the `default` clause or out of the statement.
    fn dispatch<'c>(
        &mut self,
        label: Label,
        clauses: impl Iterator<Item = &'c [ExprId]>,
        mut test: impl FnMut(&mut Self, ExprId) -> Vec<usize>,
    ) -> Vec<Vec<usize>> {
        let mut entries: Vec<Vec<_>> = clauses
            .map(|cases| cases.iter().flat_map(|case| self.with_scratch_slots(|this| test(this, *case))).collect())
            .collect();
        // The `default` clause is the one without cases, and so without jumps so far.
        match entries.iter_mut().find(|jumps| jumps.is_empty()) {
            Some(default) => default.push(self.emit(Instr::Jump(UNPATCHED))),
            None => self.emit_break(label),
        }
        entries
    }

    pub(super) fn switch(&mut self, switch: &Switch) {
        let subject = switch.subject.map(|subject| (subject, self.saved(subject)));
        let entries =
            self.dispatch(switch.label, switch.clauses.iter().map(|clause| &clause.cases[..]), |this, case| {
                let Some((subject, slot)) = subject else { return this.jump_if(case, true) };
                let (value, ty) = (this.value(case), this.operand_type(subject, case));
                this.set_span(this.tree[case].span);
                if this.plan.relevance.matters(subject) && !this.types.shape(this.tree[subject].ty).has_nil() {
                    this.observe_comparison(ty, slot, value);
                }
                vec![this.jump_on(BinaryOp::Eq, ty, slot, value, true)]
            });
        for (clause, jumps) in switch.clauses.iter().zip(entries) {
            self.patch_all_to_here(jumps);
            self.statements(&clause.body);
            if !clause.falls_through {
                self.emit_break(switch.label);
            }
        }
    }

    /// Emits a jump that is taken if `interface.(ty)` succeeds, or if it fails when `when` is false. The type
    /// [`Type::NIL`] stands for `case nil`.
    pub(super) fn jump_if_holds(&mut self, interface: Slot, ty: Type, when: bool) -> usize {
        self.count_assertion(interface, ty);
        let instr = match ty {
            Type::NIL => Instr::JumpIf(interface, !when, UNPATCHED),
            _ if self.types.shape(ty).is_interface() => {
                Instr::JumpIf(self.compute(Type::BOOL, Other::Implements(ty, interface)), when, UNPATCHED)
            }
            _ => Instr::JumpIfEqual(interface, self.constant(type_cell(ty)), when, UNPATCHED),
        };
        self.emit(instr)
    }

    pub(super) fn type_switch(&mut self, switch: &TypeSwitch) {
        let subject = self.saved(switch.subject);
        let entries =
            self.dispatch(switch.label, switch.clauses.iter().map(|clause| &clause.cases[..]), |this, case| {
                vec![this.jump_if_holds(subject, this.tree[case].ty, true)]
            });
        for (clause, jumps) in switch.clauses.iter().zip(entries) {
            self.patch_all_to_here(jumps);
            if let Some(var) = clause.variable {
                let value = self.unboxed(subject, self.tree[var].ty, None);
                self.create(var);
                self.write_variable(var, value);
            }
            self.statements(&clause.body);
            self.emit_break(switch.label);
        }
    }
}
