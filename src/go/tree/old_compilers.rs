//! What only compilers before Go 1.21 need from the tree's queries. The one seam is [`makes_appended_zeros`].

use super::Expr;
use crate::go::types::Type;
use crate::runtime::{OldBacking, Target};

/// Whether an old compiler makes the second slice in `append(s, make([]T, len)...)`, where today's makes none.
pub(super) fn makes_appended_zeros(len: &Expr, target: Target) -> bool {
    let is_constant_or_int = len.constant().is_some() || len.ty == Type::INT;
    target.has(OldBacking::MakesAppendedZeros) || target.has(OldBacking::AppendOfMakeNeedsInt) && !is_constant_or_int
}
