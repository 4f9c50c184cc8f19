//! The backings that only compilers before Go 1.21 give. For today's Go, every seam here does nothing or answers no.

use super::{Backing, Decider};
use crate::go::middle_end::escape::EscapeState;
use crate::go::middle_end::{Build, PassInput};
use crate::go::tree::{Expr, ExprId, ExprKind, FuncId, Origin, Stmt, Tree};
use crate::runtime::OldBacking;

/// Whether `len([]rune(s))` makes the slice, where later compilers only count the runes.
pub(super) fn makes_runes_to_count(build: Build) -> bool {
    build.has(OldBacking::MakesRunesToCount)
}

/// Whether `[]byte("hello")` is converted like a string that is not constant.
pub(super) fn rounds_constant_bytes(build: Build) -> bool {
    build.has(OldBacking::RoundsConstantBytes)
}

/// The constructs anywhere in the program that make the model unsure about all of its allocations.
pub(super) struct Doubts {
    /// The program has a method value of a generic type, and the compiler may inline calls of that value.
    binds_generic_methods: bool,
    /// The program has a type switch, through which the old escape analysis can lose track of a value.
    switches_on_types: bool,
}

impl Doubts {
    pub(super) fn of(tree: &Tree, input: PassInput<'_>) -> Self {
        Self {
            binds_generic_methods: input.build.has(OldBacking::SeesThroughGenericMethodValues)
                && input.analysis.functions.iter().any(|func| binds_generic_method(tree, *func)),
            switches_on_types: tree.stmts.iter().any(|stmt| matches!(stmt, Stmt::TypeSwitch(_))),
        }
    }
}

/// Whether `func` has a method value such as `stack.Push`, where `stack` has a generic type such as `Stack[int]`.
fn binds_generic_method(tree: &Tree, func: FuncId) -> bool {
    let is_generic = |method: FuncId| tree[method].shaped || matches!(tree[method].origin, Origin::Wrapper);
    let binds =
        |expr: &Expr| matches!(expr.kind, ExprKind::MethodValue { method: Some(method), .. } if is_generic(method));
    tree[func].body.iter().any(|stmt| tree.any(*stmt, &binds))
}

impl Decider<'_> {
    /// Whether any allocation in `func` may stay on the stack, because Go 1.18 and 1.19 inline generic code in ways
    /// that the model does not follow.
    pub(super) fn old_inlining_is_unknown(&self, func: FuncId) -> bool {
        self.tree[func].shaped && self.has(OldBacking::InlinesGenericCodeDifferently)
            || self.old_doubts.binds_generic_methods
    }

    /// The backing that the allocation `id` gets if the compiler fails to see that it escapes, where that can happen.
    /// Before Go 1.13 it can for a composite literal or through a type switch, and before Go 1.21 for an operand that a
    /// deferred call builds.
    pub(super) fn old_backing_if_escape_is_missed(
        &self,
        func: FuncId,
        id: ExprId,
        state: EscapeState,
    ) -> Option<Backing> {
        let is_composite = matches!(self.tree[id].kind, ExprKind::Composite { .. });
        let is_lost = (is_composite || self.old_doubts.switches_on_types) && self.has(OldBacking::LosesTrackOfArrays);
        let is_overlooked = matches!(self.tree[func].origin, Origin::DeferWrapper)
            && self.has(OldBacking::MayKeepDeferredOperandsOnStack);
        if !is_lost && !is_overlooked {
            return None;
        }
        Some(match self.tree[id].kind {
            ExprKind::Make { .. } => Backing::Stack,
            _ => self.backing(func, id, EscapeState { escapes: false, ..state }),
        })
    }
}
