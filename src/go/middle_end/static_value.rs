//! Follows a value back through variables that never change, to the expression that made it (`StaticValue` in
//! `ir/expr.go`). The inliner and escape analysis use this to find the callee of a call, and the size of a `make`.
//!
//! ```go
//! double := func(n int) int { return 2 * n }
//! f := double
//! f(1) // is known to call the function literal
//! ```

use super::Build;
use crate::go::tree::{ExprId, ExprKind, FuncId, Origin, Source, Tree, Usages, VarId};
use crate::runtime::{Behaviour, InlinerFeature, OldInliner};

/// The furthest point to which a value can be followed back.
#[derive(Clone, Copy)]
pub(super) enum Root {
    /// The expression that makes the value.
    Expr(ExprId),
    /// A variable that may change, or whose value the compiler can't see.
    Var(VarId),
}

/// The result of following a value back.
#[derive(Clone, Copy)]
pub(super) struct StaticValue {
    pub(super) root: Root,
    /// Whether the value has come through the result of an inlined call. Old compilers may lose track of it there.
    pub(super) through_result: bool,
}

/// Follows values back as far as the compiler can from inside the function `within`.
#[derive(Clone, Copy)]
pub(super) struct StaticValues<'a> {
    pub(super) tree: &'a Tree,
    usages: &'a Usages,
    pub(super) build: Build,
    within: FuncId,
    /// Whether the variables in [`Usages::hidden_from_func_literals`] count as unknown.
    hides_variables: bool,
}

impl<'a> StaticValues<'a> {
    pub(super) fn new(tree: &'a Tree, usages: &'a Usages, build: Build, within: FuncId) -> Self {
        Self { tree, usages, build, within, hides_variables: false }
    }

    /// If the release has `feature` and the current function is a function literal, makes the values of the variables
    /// in [`Usages::hidden_from_func_literals`] unknown.
    pub(super) fn hiding_variables_if(self, feature: impl Behaviour) -> Self {
        Self { hides_variables: self.build.has(feature) && self.tree[self.within].is_func_literal(), ..self }
    }

    /// Follows the value of `id` back through variables, inlined calls and conversions that change nothing.
    pub(super) fn follow(self, id: ExprId) -> StaticValue {
        let mut found = StaticValue { root: Root::Expr(id), through_result: false };
        loop {
            found.root = match found.root {
                Root::Expr(id) => match &self.tree[id].kind {
                    ExprKind::Convert { how, operand, .. } if how.is_free() => Root::Expr(*operand),
                    ExprKind::Sequence { value, .. } => Root::Expr(*value),
                    ExprKind::Var(var) => Root::Var(*var),
                    ExprKind::Inlined { results, .. } => {
                        found.through_result = true;
                        Root::Var(results[0])
                    }
                    _ => return found,
                },
                Root::Var(var) => match self.usages.only_value(self.tree, var).filter(|_| self.can_see(var)) {
                    Some(value) => Root::Expr(value),
                    None => match self.old_inlined_result_in(var) {
                        Some(result) => {
                            found.through_result = true;
                            Root::Var(result)
                        }
                        None => return found,
                    },
                },
            };
        }
    }

    /// For the `f` in `f, g := pair()`, where `pair` is inlined, the result variable that `f` gets its value from. Only
    /// compilers before Go 1.20 follow a value there.
    fn old_inlined_result_in(self, var: VarId) -> Option<VarId> {
        if !self.build.has(OldInliner::SeesThroughSeveralResults) {
            return None;
        }
        let sources = self.usages.sources(self.tree, var)?;
        let &[Source::Part { values, index }] = sources else { return None };
        if let ExprKind::Inlined { results, .. } = &self.tree[values].kind { Some(results[index]) } else { None }
    }

    /// Whether the compiler looks up the value of `var` from inside the current function. Before Go 1.22 it does not do
    /// that for a captured variable.
    pub(super) fn can_see(self, var: VarId) -> bool {
        if self.hides_variables && self.usages.hidden_from_func_literals.contains(&var) {
            return false;
        }
        let function = &self.tree[self.within];
        // Compilers before Go 1.22 analyse a deferred call before they wrap it in a function literal, so to them its
        // operands are not captured variables.
        let is_deferral = matches!(function.origin, Origin::DeferWrapper);
        self.build.has(InlinerFeature::TracksCapturedFunctions) || is_deferral || !function.captures.contains(&var)
    }

    /// The expression whose value `id` always has, if the compiler knows it.
    pub(super) fn value(&self, id: ExprId) -> Option<&ExprKind> {
        match self.follow(id).root {
            Root::Expr(origin) => Some(&self.tree[origin].kind),
            Root::Var(_) => None,
        }
    }

    /// The function that `id` always evaluates to, if the compiler knows it.
    pub(super) fn function(self, id: ExprId) -> Option<FuncId> {
        self.value(id).and_then(function_named)
    }
}

/// The function that an expression of this `kind` is, if it is a function's name or a function literal.
pub(super) fn function_named(kind: &ExprKind) -> Option<FuncId> {
    match kind {
        ExprKind::Func(named) => Some(named.func),
        ExprKind::Closure(func_literal) => Some(*func_literal),
        _ => None,
    }
}
