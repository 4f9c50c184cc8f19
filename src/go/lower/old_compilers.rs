//! What only the compilers before Go 1.21 do when they generate code. For today's Go, every seam here does nothing or
//! answers no.

use super::Lowerer;
use crate::go::tree::{ExprId, ExprKind};
use crate::runtime::{OldOrder, Target};

/// Whether `for i := range array` leaves its operand unevaluated, even where `len(array)` would evaluate a part of it.
pub(super) fn skips_ranged_array(target: Target) -> bool {
    target.has(OldOrder::RangeSkipsArrayOperand)
}

/// Whether an assignment to any variable counts as a write to memory, for the later operands of the same statement.
pub(super) fn variables_count_as_memory(target: Target) -> bool {
    target.has(OldOrder::VariablesCountAsMemory)
}

/// Whether `m[k] = v` and `m[k] += v` add the entry to the map before they evaluate `v`.
pub(super) fn adds_entry_before_value(target: Target) -> bool {
    target.has(OldOrder::MakesEntryBeforeValue)
}

impl Lowerer<'_> {
    /// If `target` is `m[k]`, emits `m[k] = m[k]`, so that the entry exists even if evaluating `value` then panics.
    pub(super) fn old_add_entry_before_value(&mut self, target: ExprId, value: ExprId) {
        if adds_entry_before_value(self.target)
            && matches!(self.tree[target].kind, ExprKind::MapIndex { .. })
            && self.tree[value].var().is_none()
        {
            let unchanged = self.value(target);
            self.store(target, unchanged);
        }
    }
}
