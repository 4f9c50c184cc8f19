//! Assignments with several targets (`ascompatee` in `walk/assign.go`).
//!
//! The compiler performs the assignments from left to right. It first saves each operand that an earlier assignment of
//! the same statement may change, and reads the others only when their turn comes. That decides which panic comes
//! first:
//!
//! ```go
//! s[i], s[j] = s[j], s[i] // reads s[i] first, so with both out of range the panic names i
//! ```

use rustc_hash::FxHashSet;

use super::{Lowerer, old_compilers};
use crate::go::code::Slot;
use crate::go::tree::{Class, Conversion, ExprId, ExprKind, Node, VarId};
use crate::trace::Residence;

/// What the earlier assignments of the statement may have changed.
#[derive(Default)]
struct Written {
    /// The variables that were assigned, among those that no pointer can reach.
    variables: FxHashSet<VarId>,
    /// Whether anything was assigned that a pointer can reach.
    memory: bool,
    /// Whether a result was assigned in a function that defers. If a later operand panicked, a deferred call could see
    /// the statement half done, so all later operands are saved first.
    result: bool,
}

impl Lowerer<'_> {
    pub(super) fn assign_in_parallel(&mut self, targets: &[ExprId], values: &[ExprId], defines: &[VarId]) {
        let (mut written, mut early) = (Written::default(), Vec::<Option<Slot>>::new());
        for (target, value) in targets.iter().zip(values) {
            self.save_operands(*target, &written);
            early.push(self.is_affected(*value, &written).then(|| self.saved(*value)));
            match self.tree.variable_around(*target, self.types) {
                _ if self.tree[*target].is_blank() => {}
                Some(var) if self.tree[var].class == Class::Result && self.current.defers => written.result = true,
                Some(var) if !self.is_in_memory(var) => {
                    written.variables.insert(var);
                    written.memory |= old_compilers::variables_count_as_memory(self.target);
                }
                _ => written.memory = true,
            }
        }
        let defines: FxHashSet<_> = defines.iter().collect();
        for ((target, value), early) in targets.iter().zip(values).zip(early) {
            let defined = self.tree[*target].var().filter(|var| defines.contains(var));
            self.with_scratch_slots(|this| match early {
                None if defined.is_some() || this.in_frame(*target).is_some() => {
                    this.assign(*target, *value, defined.as_slice())
                }
                _ => {
                    let value = early.unwrap_or_else(|| this.value(*value));
                    if let Some(var) = defined {
                        this.create(var);
                    }
                    this.store(*target, value);
                }
            });
        }
        self.current.saved_operands.clear();
    }

    /// Saves every operand of `target`, such as the `s` and `i` of `s[i]`, so that no assignment can change them.
    pub(super) fn save_all_operands(&mut self, target: ExprId) {
        self.save_operands(target, &Written { result: true, ..Written::default() });
    }

    /// Saves those operands of `target` that the assignments in `written` may change. The array or struct that `target`
    /// is a part of is not copied, but its own operands are saved.
    fn save_operands(&mut self, target: ExprId, written: &Written) {
        let enclosing = self.tree.enclosing(&self.tree[target], self.types);
        for child in self.tree.children(target) {
            match child {
                Node::Expr(operand) if Some(operand) == enclosing => self.save_operands(operand, written),
                Node::Expr(operand) if self.is_affected(operand, written) => {
                    let saved = self.saved(operand);
                    self.current.saved_operands.insert(operand, saved);
                }
                Node::Expr(_) => {}
                Node::Stmt(_) => unreachable!("a target holds no statements once it is ordered"),
            }
        }
    }

    /// Whether a write through a pointer, or by another function, may change `var`.
    fn is_in_memory(&self, var: VarId) -> bool {
        self.tree[var].class == Class::Global
            || self.plan.usages.get(var).addressed
            || self.plan.is_shared(var)
            || self.plan.residence(var) != Residence::Stack
    }

    /// Whether the assignments in `written` may change the value of `operand`.
    fn is_affected(&self, operand: ExprId, written: &Written) -> bool {
        written.result
            || self.tree.any(operand, &|part| match part.kind {
                ExprKind::Var(var) => written.variables.contains(&var) || written.memory && self.is_in_memory(var),
                ExprKind::Closure(func_literal) => {
                    written.memory || self.tree[func_literal].captures.iter().any(|var| written.variables.contains(var))
                }
                ExprKind::ReadTwice { early, .. } => written.memory || written.variables.contains(&early),
                ExprKind::Binary { op, left, .. } => {
                    written.memory && (op.is_comparison() || self.types.shape(self.tree[left].ty).is_string())
                }
                ExprKind::Const(_)
                | ExprKind::Zero
                | ExprKind::Func(_)
                | ExprKind::Field { .. }
                | ExprKind::Unary { .. }
                | ExprKind::Logical { .. }
                | ExprKind::Assert { .. }
                | ExprKind::Convert {
                    how:
                        Conversion::Identity
                        | Conversion::Retype
                        | Conversion::Number
                        | Conversion::ToInterface
                        | Conversion::BetweenInterfaces,
                    ..
                } => false,
                _ => written.memory,
            })
    }
}
