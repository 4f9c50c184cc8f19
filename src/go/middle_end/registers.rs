//! Tells which variables the compiler can keep in registers (`canSSA` in `ssagen/ssa.go`).
//!
//! That shows in a program's output in two ways. A variable in registers is copied before the runtime gets its address,
//! which changes when it is read. And `s = append(s, v)` can use a stack buffer only if `s` is in registers.

use super::PassInput;
use crate::go::tree::{Builtin, Class, Conversion, ExprId, ExprKind, Tree, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::BackingFeature;

/// A value in registers has at most this many words, and a struct in registers at most this many fields.
const MOST_PARTS: u64 = 4;

impl PassInput<'_> {
    /// Whether `var` is a local variable, parameter or result whose address is never taken, and whose type is small
    /// enough. The results of a function that defers are in memory all the same, and callers must check that
    /// themselves.
    pub(super) fn is_in_registers(self, tree: &Tree, var: VarId) -> bool {
        let has_address =
            self.analysis.inlining.usages.get(var).addressed || self.analysis.escapes.variable(var).shared;
        tree[var].class != Class::Global && !has_address && self.fits_registers(tree[var].ty)
    }

    /// Whether the operation of `id`, apart from its operands, is sure to write only to registers and to call nothing.
    pub(super) fn only_reads(self, tree: &Tree, id: ExprId) -> bool {
        match tree[id].kind {
            ExprKind::Binary { left, .. } => self.types.shape(tree[left].ty).is_number(),
            ExprKind::Convert { how, .. } => how.is_free() || how == Conversion::Number,
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Deref { .. }
            | ExprKind::Index { .. }
            | ExprKind::Slice { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap, .. } => true,
            _ => false,
        }
    }

    /// Whether a value of type `ty` can be split into registers (`CanSSA` in `ssa/value.go`).
    pub(super) fn fits_registers(self, ty: Type) -> bool {
        let size = self.types.layout(ty).size;
        match self.types.shape(ty) {
            _ if size == 0 && self.build.has(BackingFeature::EmptyValuesInRegisters) => true,
            _ if size > MOST_PARTS * self.build.target.arch().word() => false,
            Shape::Array(len, element) => *len <= 1 && self.fits_registers(*element),
            Shape::Struct(fields) => {
                fields.len() as u64 <= MOST_PARTS && fields.iter().all(|field| self.fits_registers(field.ty))
            }
            _ => true,
        }
    }
}
