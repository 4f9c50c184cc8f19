//! Refuses a run in which a function returns a result that a panic has left half written.
//!
//! The compiler writes a struct or array literal straight into a result, one element after another (`oaslit` in
//! `walk/complit.go`). So this function returns `{7 0}` for an empty slice:
//!
//! ```go
//! func first(s []int) point {
//!     defer func() { recover() }()
//!     return point{7, s[0]}
//! }
//! ```
//!
//! The model does not follow the order of those writes. Each such statement has a flag that is set while it runs, and the
//! function's epilogue, where a recovered panic goes on, checks that no flag is still set.

use super::Lowerer;
use crate::diagnostic::unsupported;
use crate::go::code::{Instr, Other};
use crate::go::tree::{Class, ExprId, ExprKind, FuncId, Node, Stmt, StmtId, VarId};
use crate::go::types::Type;
use crate::message::message;

impl Lowerer<'_> {
    /// Presets a flag for each statement of `func` that may write a literal straight into a result.
    pub(super) fn preset_literal_flags(&mut self, func: FuncId) {
        let tree = self.tree;
        tree.walk_body(func, &mut |node| {
            let Node::Stmt(id) = node else { return };
            let is_in_place = |(var, value): &(Option<VarId>, &ExprId)| {
                var.is_some_and(|var| self.is_written_in_place(var)) && self.is_fixed_literal(**value)
            };
            let found = match &tree[id] {
                Stmt::Assign { targets, values, .. } => {
                    targets.iter().map(|target| tree[*target].var()).zip(values).find(is_in_place)
                }
                Stmt::Return(values) => tree[func].results.iter().copied().map(Some).zip(values).find(is_in_place),
                _ => None,
            };
            if let Some((_, literal)) = found {
                let flag = self.preset(&[0]);
                self.current.literal_flags.insert(id, (flag, tree[*literal].span));
            }
        });
    }

    /// Whether `var` is a result whose address is not taken. A literal for any other is built in a temporary first.
    fn is_written_in_place(&self, var: VarId) -> bool {
        self.tree[var].class == Class::Result && !self.plan.usages.get(var).addressed && !self.plan.is_shared(var)
    }

    /// Whether `id` is the literal of a struct or an array.
    fn is_fixed_literal(&self, id: ExprId) -> bool {
        match self.tree[id].kind {
            ExprKind::Composite { .. } => !self.types.shape(self.tree[id].ty).is_slice(),
            ExprKind::Convert { how, operand, .. } => how.is_free() && self.is_fixed_literal(operand),
            _ => false,
        }
    }

    /// Sets or clears the flag of the statement `id`, if it has one.
    pub(super) fn set_literal_flag(&mut self, id: StmtId, is_set: bool) {
        if let Some((flag, _)) = self.current.literal_flags.get(&id) {
            self.emit(Instr::Const(*flag, is_set.into()));
        }
    }

    /// Emits the checks that no flag is set.
    pub(super) fn check_literal_flags(&mut self) {
        for (flag, span) in std::mem::take(&mut self.current.literal_flags).into_values() {
            let error =
                unsupported(span, message!(phrase.half_written_result)).hint(message!(hint.literal_in_variable));
            let cleared = self.constant(0);
            self.emit_other(flag, Other::CheckSameValue(Type::BOOL, cleared, error));
        }
    }
}
