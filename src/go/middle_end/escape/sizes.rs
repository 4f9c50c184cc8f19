//! What goes to the heap for its size alone (`HeapAllocReason`).

use super::Code;
use crate::go::middle_end::static_value::StaticValues;
use crate::go::tree::{Builtin, Element, ExprId, ExprKind, FuncId, VarId};
use crate::go::types::Types;
use crate::runtime::{BackingFeature, EscapeFeature, LARGEST_STACK_VARIABLE};

const LARGEST_ALLOCATION: u64 = 64 << 10;

impl Code<'_> {
    pub(super) fn is_too_large_a_variable(self, var: VarId) -> bool {
        let largest = self.build.target.release().figure(LARGEST_STACK_VARIABLE);
        self.types.layout(self.tree[var].ty).size > largest
    }

    pub(super) fn is_too_large(self, within: FuncId, id: ExprId) -> bool {
        let (expr, at_limit_fits) = (&self.tree[id], self.build.has(EscapeFeature::LimitFitsTheStack));
        let size = self.types.layout(self.types.element(expr.ty)).size;
        let exceeds = |amount: u64, limit: u64| amount > limit || amount == limit && !at_limit_fits;
        match expr.kind {
            ExprKind::New | ExprKind::CompositeAddress { .. } => exceeds(size, LARGEST_ALLOCATION),
            ExprKind::Make { .. } => {
                match (
                    constant_capacity(self.static_values(within), self.types, id),
                    LARGEST_ALLOCATION.checked_div(size),
                ) {
                    (Some(cap), Some(most)) => exceeds(cap, most),
                    (Some(_), None) => self.build.has(BackingFeature::MakeBuffers),
                    (None, most) => most.is_none() || !self.build.has(BackingFeature::MakeBuffers),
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
    tracer: StaticValues<'_>,
    types: &Types,
    make: ExprId,
) -> Option<u64> {
    let tracer = tracer.blind_from(EscapeFeature::InitializerApart);
    let ExprKind::Make { len, cap } = tracer.tree[make].kind else { return None };
    let size = cap.or(len)?;
    if tracer.tree[len?].constant().is_none() && !tracer.build.has(EscapeFeature::MakeOfVariableLength) {
        return None;
    }
    let known =
        if tracer.build.has(EscapeFeature::MakeSeesConstants) { tracer.value(size)? } else { &tracer.tree[size].kind };
    match known {
        ExprKind::Const(constant) => u64::try_from(i32::try_from(constant.to_i128()?).ok()?).ok(),
        ExprKind::Builtin { builtin: Builtin::Len, args } if tracer.build.has(EscapeFeature::MakeSeesLengths) => {
            match tracer.value(args[0])? {
                ExprKind::Composite { elements } if types.shape(tracer.tree[args[0]].ty).is_slice() => {
                    Some(Element::extent(elements))
                }
                _ => None,
            }
        }
        _ => None,
    }
}
