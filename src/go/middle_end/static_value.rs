//! Follows a value back through variables that never change (`ir.StaticValue`).
//!
//! ```go
//! double := func(n int) int { return 2 * n }
//! f := double
//! f(1) // is known to call the literal
//! ```

use super::Build;
use crate::go::tree::{self, ExprId, ExprKind, FuncId, Source, Tree, Usages, VarId};
use crate::runtime::{Behaviour, InlinerFeature, ToolchainFeature};

/// Where the trail ends.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Expr(ExprId),
    /// A variable that may change, or whose value the compiler can't see.
    Var(VarId),
}

#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub(super) origin: Origin,
    /// Whether it went through the result of an inlined call.
    pub(super) through_result: bool,
}

/// What the compiler knows inside one function.
#[derive(Clone, Copy)]
pub(super) struct StaticValues<'a> {
    pub(super) tree: &'a Tree,
    pub(super) usages: &'a Usages,
    pub(super) build: Build,
    pub(super) within: FuncId,
    pub(super) is_blind: bool,
}

impl StaticValues<'_> {
    /// From that release on, a literal does not see the values of [`Usages::hidden_from_func_literals`].
    pub(super) fn blind_from(self, feature: impl Behaviour) -> Self {
        Self { is_blind: self.build.has(feature) && self.tree[self.within].is_func_literal(), ..self }
    }

    pub(super) fn follow(self, id: ExprId) -> Trail {
        let mut trail = Trail { origin: Origin::Expr(id), through_result: false };
        loop {
            trail.origin = match trail.origin {
                Origin::Expr(id) => match &self.tree[id].kind {
                    ExprKind::Convert { how, operand, .. } if how.is_free() => Origin::Expr(*operand),
                    ExprKind::Sequence { value, .. } => Origin::Expr(*value),
                    ExprKind::Var(var) => Origin::Var(*var),
                    ExprKind::Inlined { results, .. } => {
                        trail.through_result = true;
                        Origin::Var(results[0])
                    }
                    _ => return trail,
                },
                Origin::Var(var) => match self.usages.only_value(self.tree, var).filter(|_| self.can_see(var)) {
                    Some(value) => Origin::Expr(value),
                    None => match self.inlined_result_in(var) {
                        Some(result) => {
                            trail.through_result = true;
                            Origin::Var(result)
                        }
                        None => return trail,
                    },
                },
            };
        }
    }

    /// Older front ends can also see through one of several results.
    fn inlined_result_in(self, var: VarId) -> Option<VarId> {
        let sources =
            self.usages.sources(self.tree, var).filter(|_| !self.build.has(ToolchainFeature::UnifiedCompiler))?;
        let &[Source::Part { values, index }] = sources else { return None };
        if let ExprKind::Inlined { results, .. } = &self.tree[values].kind { Some(results[index]) } else { None }
    }

    pub(super) fn can_see(self, var: VarId) -> bool {
        if self.is_blind && self.usages.hidden_from_func_literals.contains(&var) {
            return false;
        }
        let function = &self.tree[self.within];
        // Older releases analyse a deferred call before they wrap it in a literal.
        let is_deferral = matches!(function.origin, tree::Origin::DeferWrapper);
        self.build.has(InlinerFeature::TracksCapturedFunctions) || is_deferral || !function.captures.contains(&var)
    }

    /// The expression that `id` always has the value of.
    pub(super) fn value(&self, id: ExprId) -> Option<&ExprKind> {
        match self.follow(id).origin {
            Origin::Expr(origin) => Some(&self.tree[origin].kind),
            Origin::Var(_) => None,
        }
    }

    /// The function that `id` always is.
    pub(super) fn function(self, id: ExprId) -> Option<FuncId> {
        self.value(id).and_then(function_named)
    }
}

pub(super) fn function_named(kind: &ExprKind) -> Option<FuncId> {
    match kind {
        ExprKind::Func(named) => Some(named.func),
        ExprKind::Closure(literal) => Some(*literal),
        _ => None,
    }
}
