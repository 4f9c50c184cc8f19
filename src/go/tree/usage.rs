//! Finds how each variable is used: whether it is reassigned, captured or has its address taken.
//!
//! That tells which variables always hold the value that they start with, so that a call of `f` after `f := func() {…}`
//! can be inlined (`StaticValue` in `ir/expr.go`).

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Class, ExprId, ExprKind, FuncId, Node, Stmt, Tree, VarId};
use crate::go::types::{Shape, Types};

/// How one variable is used.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The `value` of the statement `x := value` that declares the variable.
    pub(crate) definition: Option<ExprId>,
    /// The variable, or a part of it, is assigned to anywhere but in its declaration.
    pub(crate) reassigned: bool,
    /// The address of the variable, or of a part of it, is taken.
    pub(crate) addressed: bool,
    /// The variable is an array that is indexed, or has such an array in it.
    pub(crate) indexed: bool,
    /// A function literal captures the variable.
    pub(crate) captured: bool,
}

/// One of the ways in which a variable gets a value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Source {
    /// The variable is assigned `value`. `parallel` is as in [`Stmt::Assign`].
    Assignment { value: ExprId, parallel: bool },
    /// The variable gets the value at `index` of a call with several results, or of a comma-ok expression.
    Part { values: ExprId, index: usize },
    /// The variable is the key or the value of a `range`.
    Range,
}

/// How all variables are used.
#[derive(Default)]
pub(crate) struct Usages {
    /// The usage of each variable, by its id. The list ends after the last variable that is used.
    each: Vec<Usage>,
    /// Every way in which a variable gets a value. It is kept only for variables of an interface or function type.
    sources: FxHashMap<VarId, Vec<Source>>,
    /// The variables whose constant values the compiler can't see from inside a function literal. They are those that
    /// inlining has put into the package's initializer, and those of function literals that are gone because all their
    /// calls were inlined.
    pub(crate) hidden_from_func_literals: FxHashSet<VarId>,
}

impl Usages {
    /// Finds the usages in `functions` and in the function literals inside them.
    pub(crate) fn of(tree: &Tree, types: &Types, functions: impl IntoIterator<Item = FuncId>) -> Self {
        let mut usages = Self::default();
        for func in functions {
            tree.walk_nested(func, &mut |node| usages.note(tree, types, node));
        }
        usages
    }

    /// Forgets the assignments in the function literals that the compiler has dropped, which `is_gone` tells. A
    /// variable that only they assign to no longer counts as reassigned.
    pub(crate) fn drop_assignments(
        &mut self,
        tree: &Tree,
        types: &Types,
        roots: &[FuncId],
        is_gone: impl Fn(ExprId) -> bool,
    ) {
        let mut remaining = Self::default();
        let mut waiting = roots.to_vec();
        let mut seen = FxHashSet::default();
        while let Some(func) = waiting.pop() {
            if !seen.insert(func) {
                continue;
            }
            tree.walk_body(func, &mut |node| {
                remaining.note(tree, types, node);
                if let Node::Expr(id) = node
                    && let ExprKind::Closure(func_literal) = tree[id].kind
                    && !is_gone(id)
                {
                    waiting.push(func_literal);
                }
            });
        }
        for (var, usage) in (0..).map(VarId).zip(&mut self.each) {
            usage.reassigned &= remaining.get(var).reassigned;
        }
        self.sources = remaining.sources;
    }

    pub(crate) fn get(&self, var: VarId) -> Usage {
        self.each.get(var.0 as usize).copied().unwrap_or_default()
    }

    fn entry(&mut self, var: VarId) -> &mut Usage {
        self.each.resize(self.each.len().max(var.0 as usize + 1), Usage::default());
        &mut self.each[var.0 as usize]
    }

    /// Records how `node` itself uses variables. It does not look at the nodes below it.
    pub(crate) fn note(&mut self, tree: &Tree, types: &Types, node: Node) {
        let mut mark = |place: ExprId, set: fn(&mut Usage)| {
            if let Some(var) = tree.variable_around(place, types) {
                set(self.entry(var));
            }
        };
        match node {
            Node::Expr(id) => match &tree[id].kind {
                ExprKind::Address { place } => mark(*place, |usage| usage.addressed = true),
                ExprKind::Index { .. } => mark(id, |usage| usage.indexed = true),
                ExprKind::Closure(func_literal) => {
                    for var in &tree[*func_literal].captures {
                        self.entry(*var).captured = true;
                    }
                }
                _ => {}
            },
            Node::Stmt(id) => match &tree[id] {
                Stmt::Update { target, .. } => mark(*target, |usage| usage.reassigned = true),
                Stmt::Range(range) => {
                    for target in range.key.into_iter().chain(range.value) {
                        let Some(var) = tree.variable_around(target, types) else { continue };
                        self.entry(var).reassigned = true;
                        self.add_source(tree, types, var, Source::Range);
                    }
                }
                Stmt::Assign { targets, values, defines, parallel } => {
                    for (target, &value) in targets.iter().zip(values) {
                        let Some(var) = tree.variable_around(*target, types) else { continue };
                        match defines.contains(&var) {
                            true => self.entry(var).definition = Some(value),
                            false => self.entry(var).reassigned = true,
                        }
                        self.add_source(tree, types, var, Source::Assignment { value, parallel: *parallel });
                    }
                }
                Stmt::Unpack { defines, values } => {
                    for (index, var) in defines.iter().enumerate() {
                        self.add_source(tree, types, *var, Source::Part { values: *values, index });
                    }
                }
                stmt @ Stmt::TypeSwitch(switch) => {
                    let source = Source::Assignment { value: switch.subject, parallel: true };
                    for var in stmt.defines() {
                        self.add_source(tree, types, var, source);
                    }
                }
                _ => {}
            },
        }
    }

    fn add_source(&mut self, tree: &Tree, types: &Types, var: VarId, source: Source) {
        if matches!(types.shape(tree[var].ty), Shape::Interface(_) | Shape::Func(_)) {
            self.sources.entry(var).or_default().push(source);
        }
    }

    /// Every way in which a variable of an interface or function type gets a value. It is `None` if the compiler can't
    /// see them all, because the variable is not local or its address is taken.
    pub(crate) fn sources(&self, tree: &Tree, var: VarId) -> Option<&[Source]> {
        let is_in_view = tree[var].class == Class::Local && !self.get(var).addressed;
        is_in_view.then(|| self.sources.get(&var).map_or(&[][..], Vec::as_slice))
    }

    /// The value that `var` holds for all its life, if the compiler can tell.
    pub(crate) fn only_value(&self, tree: &Tree, var: VarId) -> Option<ExprId> {
        let usage = self.get(var);
        usage.definition.filter(|_| tree[var].class == Class::Local && !usage.reassigned && !usage.addressed)
    }
}
