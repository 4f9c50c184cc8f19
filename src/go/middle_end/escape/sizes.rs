//! Finds the variables and allocations that go to the heap because of their size, even if no pointer to them escapes
//! (`HeapAllocReason` in `escape/utils.go`).

use super::Code;
use crate::go::middle_end::static_value::StaticValues;
use crate::go::tree::{Builtin, Element, ExprId, ExprKind, FuncId, VarId};
use crate::go::types::Types;
use crate::runtime::{BackingFeature, EscapeFeature, LARGEST_STACK_VARIABLE, OldEscape};

/// The most bytes that a `make`, a `new` or a `&T{…}` may take on the stack (`MaxImplicitStackVarSize` in `ir/cfg.go`).
const LARGEST_ALLOCATION: u64 = 64 << 10;

impl Code<'_> {
    pub(super) fn is_too_large_a_variable(self, var: VarId) -> bool {
        let largest = self.build.target.release().figure(LARGEST_STACK_VARIABLE);
        self.types.layout(self.tree[var].ty).size > largest
    }

    /// Whether the allocation `id` in the function `within` is too large for the stack, or has a size that the compiler
    /// needs to know and does not.
    pub(super) fn is_too_large(self, within: FuncId, id: ExprId) -> bool {
        let expr = &self.tree[id];
        let size = self.types.layout(self.types.element(expr.ty)).size;
        let exceeds =
            |amount: u64, limit: u64| amount > limit || amount == limit && self.build.has(OldEscape::LimitGoesToHeap);
        match expr.kind {
            ExprKind::New | ExprKind::CompositeAddress { .. } => exceeds(size, LARGEST_ALLOCATION),
            ExprKind::Make { .. } => {
                // From Go 1.25 a `make` of variable size can use a stack buffer. The same release sends every `make`
                // whose elements have a size of zero to the heap, where it takes no memory.
                let has_buffers = self.build.has(BackingFeature::MakeBuffers);
                match constant_capacity(self.static_values(within), self.types, id) {
                    Some(_) if size == 0 => has_buffers,
                    Some(capacity) => exceeds(capacity, LARGEST_ALLOCATION / size),
                    None => size == 0 || !has_buffers,
                }
            }
            _ => false,
        }
    }
}

/// The capacity of a `make`, if the compiler knows it.
///
/// ```go
/// n := 8
/// s := make([]int, n) // as good as make([]int, 8) from Go 1.25
/// ```
pub(in crate::go::middle_end) fn constant_capacity(
    values: StaticValues<'_>,
    types: &Types,
    make: ExprId,
) -> Option<u64> {
    let values = values.hiding_variables_if(EscapeFeature::InitializerApart);
    let StaticValues { tree, build, .. } = values;
    let ExprKind::Make { len, cap } = tree[make].kind else { return None };
    let size = cap.or(len)?;
    if tree[len?].constant().is_none() && build.has(OldEscape::MakeNeedsConstantLength) {
        return None;
    }
    let known = if build.has(EscapeFeature::MakeSeesConstants) { values.value(size)? } else { &tree[size].kind };
    match known {
        // The compiler uses a constant only if it fits in an `int32` and is not negative.
        ExprKind::Const(constant) => u64::try_from(i32::try_from(constant.to_i128()?).ok()?).ok(),
        ExprKind::Builtin { builtin: Builtin::Len, args } if build.has(EscapeFeature::MakeSeesLengths) => {
            match values.value(args[0])? {
                ExprKind::Composite { elements } if types.shape(tree[args[0]].ty).is_slice() => {
                    Some(Element::extent(elements))
                }
                _ => None,
            }
        }
        _ => None,
    }
}
