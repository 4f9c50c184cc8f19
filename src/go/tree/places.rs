//! Questions about expressions that name a place in memory.

use super::{Conversion, Expr, ExprId, ExprKind, FuncId, Tree, VarId};
use crate::go::types::{Shape, Type, Types};
use crate::runtime::{FrontEndFeature, OldBacking, OrderFeature, Target};

impl Tree {
    /// Looks through conversions that change nothing but the type.
    pub(crate) fn unconverted(&self, id: ExprId) -> ExprId {
        match self[id].kind {
            ExprKind::Convert { how, operand, .. } if how.is_free() => self.unconverted(operand),
            _ => id,
        }
    }

    /// A field of the struct that `base` is or points to.
    pub(crate) fn field(&self, base: ExprId, index: usize, types: &Types) -> Expr {
        let (owner, kind) = match types.shape(self[base].ty) {
            Shape::Pointer(owner) => (*owner, ExprKind::PointerField { pointer: base, index }),
            _ => (self[base].ty, ExprKind::Field { base, index }),
        };
        Expr::new(kind, types.fields(owner)[index].ty, None)
    }

    /// What `method` is given in `base.M()`, where embedded fields lead to it along `path`. An interface's is `None`.
    pub(crate) fn receiver(&mut self, base: ExprId, path: &[usize], method: Option<FuncId>, types: &Types) -> ExprId {
        let owner = path.iter().fold(base, |base, index| self.add(self.field(base, *index, types)));
        let wanted = method.map_or(self[owner].ty, |method| self[self[method].params[0]].ty);
        match (types.shape(self[owner].ty).is_pointer(), types.shape(wanted).is_pointer()) {
            (true, false) => self.synthesize(ExprKind::Deref { pointer: owner }, wanted),
            (false, true) => self.synthesize(ExprKind::Address { place: owner }, wanted),
            _ => owner,
        }
    }

    /// What is evaluated of an array, or a pointer to one, when only its length is needed and that is no constant.
    ///
    /// Before Go 1.25 the compiler picks the place and never reads it (`safeExpr` in `walk/expr.go`). So only the second
    /// of these panics there:
    ///
    /// ```go
    /// _ = len(grid[farTooLarge()])
    /// _ = len(grid[1/zero()])
    /// ```
    pub(crate) fn evaluated_for_length(&self, id: ExprId, types: &Types, target: Target) -> Vec<ExprId> {
        let operands = match self[id].kind {
            ExprKind::Var(_) | ExprKind::Const(_) => return Vec::new(),
            _ if target.has(OrderFeature::LenFollowsPointers) => return vec![id],
            ExprKind::Field { base: operand, .. }
            | ExprKind::PointerField { pointer: operand, .. }
            | ExprKind::Deref { pointer: operand } => vec![operand],
            ExprKind::Convert { how: Conversion::Identity, operand, .. } if is_built_once(self[id].ty, types) => {
                vec![operand]
            }
            ExprKind::Index { base, index } => vec![base, index],
            _ => return vec![id],
        };
        operands.into_iter().flat_map(|operand| self.evaluated_for_length(operand, types, target)).collect()
    }

    /// The struct or array that `expr` is a field or element of.
    pub(crate) fn enclosing(&self, expr: &Expr, types: &Types) -> Option<ExprId> {
        match expr.kind {
            ExprKind::Field { base, .. } => Some(base),
            ExprKind::Index { base, .. } if types.core(self[base].ty).is_array() => Some(base),
            _ => None,
        }
    }

    /// The `a` of `a.b[i].c`, as long as no pointer or slice is followed.
    pub(crate) fn outermost<'a>(&'a self, expr: &'a Expr, types: &Types) -> &'a Expr {
        self.enclosing(expr, types).map_or(expr, |base| self.outermost(&self[base], types))
    }

    /// The variable that `place` is, or is a part of.
    pub(crate) fn variable_around(&self, place: ExprId, types: &Types) -> Option<VarId> {
        self.outermost(&self[place], types).var()
    }

    /// The `s` of `s[i].a[j]`, if that is a slice.
    pub(crate) fn slice_around(&self, place: ExprId, types: &Types) -> Option<ExprId> {
        match self.outermost(&self[place], types).kind {
            ExprKind::Index { base, .. } if types.shape(self[base].ty).is_slice() => Some(base),
            _ => None,
        }
    }

    /// The `n` of `append(s, make([]T, n)...)`, if the compiler appends zeros there and makes nothing.
    pub(crate) fn zeros_appended(&self, spread: ExprId, types: &Types, target: Target) -> Option<ExprId> {
        let ExprKind::Make { len: Some(len), cap: None } = self[spread].kind else { return None };
        let fits = self[len].constant().is_some()
            || self[len].ty == Type::INT
            || !target.has(OldBacking::AppendOfMakeNeedsInt) && types.layout(self[len].ty).size <= target.arch().word();
        (fits && !target.has(OldBacking::MakesAppendedZeros)).then_some(len)
    }

    /// Whether the compiler takes the type of `asserted` as an operand when it looks for it in `interface`.
    pub(crate) fn is_dynamic_assertion(
        &self,
        asserted: ExprId,
        interface: ExprId,
        types: &Types,
        target: Target,
    ) -> bool {
        let (asserted, interface) = (&self[asserted], &self[interface]);
        let has_methods = matches!(types.shape(interface.ty), Shape::Interface(of) if !of.methods.is_empty());
        asserted.shaped.is_some()
            || has_methods && interface.shaped.is_some() && !types.shape(asserted.ty).is_interface()
            || has_methods && target.has(FrontEndFeature::DynamicAssertionsWithMethods)
    }

    /// The `h` of `h.Data`, if that points to one of `reflect`'s headers. The compiler takes the field for a pointer.
    pub(crate) fn header_behind(&self, id: ExprId, types: &Types) -> Option<ExprId> {
        let ExprKind::PointerField { pointer, index: 0 } = self[id].kind else { return None };
        types
            .named(types.element(self[pointer].ty))
            .is_some_and(|named| named.package == "reflect" && named.name.ends_with("Header"))
            .then_some(pointer)
    }

    pub(crate) fn is_addressable(&self, expr: &Expr, types: &Types) -> bool {
        match self.outermost(expr, types).kind {
            ExprKind::Var(_) | ExprKind::Deref { .. } | ExprKind::PointerField { .. } => true,
            ExprKind::Index { base, .. } => types.core(self[base].ty).is_slice(),
            _ => false,
        }
    }

    /// Whether the compiler can tell that both give the same, and that evaluating either has no effect.
    pub(crate) fn is_same(&self, a: ExprId, b: ExprId) -> bool {
        use ExprKind::*;
        let (a, b) = (&self[self.unconverted(a)], &self[self.unconverted(b)]);
        let same = |a: &ExprId, b: &ExprId| self.is_same(*a, *b);
        a.ty == b.ty
            && match (&a.kind, &b.kind) {
                (Var(a), Var(b)) => a == b,
                (Const(a), Const(b)) => a == b,
                (Zero, Zero) => true,
                (Field { base: a, index: i }, Field { base: b, index: j })
                | (PointerField { pointer: a, index: i }, PointerField { pointer: b, index: j }) => {
                    i == j && same(a, b)
                }
                (Deref { pointer: a }, Deref { pointer: b })
                | (
                    Convert { how: Conversion::Number, operand: a, .. },
                    Convert { how: Conversion::Number, operand: b, .. },
                ) => same(a, b),
                (Unary { op, operand: a }, Unary { op: other, operand: b }) => op == other && same(a, b),
                (Index { base: a, index: i }, Index { base: b, index: j })
                | (MapIndex { map: a, key: i }, MapIndex { map: b, key: j }) => same(a, b) && same(i, j),
                (Binary { op, left: a, right: i }, Binary { op: other, left: b, right: j }) => {
                    op == other && !op.is_comparison() && same(a, b) && same(i, j)
                }
                _ => false,
            }
    }
}

/// Whether the compiler has one object for all mentions of the type. Only then does it drop a conversion to that type
/// from itself.
fn is_built_once(ty: Type, types: &Types) -> bool {
    types.has_name(ty)
        || matches!(*types.shape(ty), Shape::Pointer(part) | Shape::Slice(part) if is_built_once(part, types))
}
