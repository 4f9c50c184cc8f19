//! Which variables the compiler keeps in registers (`canSSA`).

use super::PassInput;
use crate::go::tree::{Class, Tree, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::BackingFeature;

/// The most words, and the most fields.
const MOST_PARTS: u64 = 4;

impl PassInput<'_> {
    /// A function that defers keeps its results in memory besides.
    pub(super) fn is_in_registers(self, tree: &Tree, var: VarId) -> bool {
        let has_address =
            self.analysis.inlining.usages.get(var).addressed || self.analysis.escapes.variable(var).shared;
        tree[var].class != Class::Global && !has_address && self.fits_registers(tree[var].ty)
    }

    fn fits_registers(self, ty: Type) -> bool {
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
