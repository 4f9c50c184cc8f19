//! Assignments with several targets (`ascompatee` in `walk/assign.go`).
//!
//! An operand is read ahead only if an earlier assignment of the statement may change it, which decides what panics:
//!
//! ```go
//! s[i], s[j] = s[j], s[i] // reads s[i] first, so with both out of range the panic names i
//! ```

use rustc_hash::FxHashSet;

use super::Lowerer;
use crate::go::code::Slot;
use crate::go::tree::{Class, Conversion, ExprId, ExprKind, Node, VarId};
use crate::runtime::OldOrder;
use crate::trace::Residence;

/// What the assignments so far may have changed.
#[derive(Default)]
struct Written {
    variables: FxHashSet<VarId>,
    memory: bool,
    /// A result, which a deferred call may see after any later panic.
    result: bool,
}

impl Lowerer<'_> {
    pub(super) fn assign_in_parallel(&mut self, targets: &[ExprId], values: &[ExprId], defines: &[VarId]) {
        let (mut written, mut early) = (Written::default(), Vec::<Option<Slot>>::new());
        for (target, value) in targets.iter().zip(values) {
            self.pin_operands(*target, &written);
            early.push(self.is_affected(*value, &written).then(|| self.saved(*value)));
            match self.tree.variable_around(*target, self.types) {
                _ if self.tree[*target].is_blank() => {}
                Some(var) if self.tree[var].class == Class::Result && self.unit.defers => written.result = true,
                Some(var) if !self.is_in_memory(var) => {
                    written.variables.insert(var);
                    written.memory |= self.target.has(OldOrder::VariablesCountAsMemory);
                }
                _ => written.memory = true,
            }
        }
        let defines: FxHashSet<_> = defines.iter().collect();
        for ((target, value), early) in targets.iter().zip(values).zip(early) {
            let defined = self.tree[*target].var().filter(|var| defines.contains(var));
            self.briefly(|own| match early {
                None if defined.is_some() || own.in_frame(*target).is_some() => {
                    own.assign(*target, *value, defined.as_slice())
                }
                _ => {
                    let value = early.unwrap_or_else(|| own.value(*value));
                    defined.into_iter().for_each(|var| own.create(var));
                    own.store(*target, value);
                }
            });
        }
        self.unit.pinned.clear();
    }

    pub(super) fn pin_all_operands(&mut self, target: ExprId) {
        self.pin_operands(target, &Written { result: true, ..Written::default() });
    }

    fn pin_operands(&mut self, target: ExprId, written: &Written) {
        let enclosing = self.tree.enclosing(&self.tree[target], self.types);
        for child in self.tree.children(target) {
            match child {
                Node::Expr(operand) if Some(operand) == enclosing => self.pin_operands(operand, written),
                Node::Expr(operand) if self.is_affected(operand, written) => {
                    let saved = self.saved(operand);
                    self.unit.pinned.insert(operand, saved);
                }
                Node::Expr(_) => {}
                Node::Stmt(_) => unreachable!("a target holds no statements once it is ordered"),
            }
        }
    }

    fn is_in_memory(&self, var: VarId) -> bool {
        self.tree[var].class == Class::Global
            || self.plan.usages.get(var).addressed
            || self.plan.is_shared(var)
            || self.plan.residence(var) != Residence::Stack
    }

    fn is_affected(&self, operand: ExprId, written: &Written) -> bool {
        written.result
            || self.tree.any(operand, &|part| match part.kind {
                ExprKind::Var(var) => written.variables.contains(&var) || written.memory && self.is_in_memory(var),
                ExprKind::Closure(literal) => {
                    written.memory || self.tree[literal].captures.iter().any(|var| written.variables.contains(var))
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
