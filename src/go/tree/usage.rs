//! How each variable is used, and so which always hold the value that they start with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Class, ExprId, ExprKind, FuncId, Node, Stmt, Tree, VarId};
use crate::go::types::{Shape, Types};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The value in `x := value`.
    pub(crate) definition: Option<ExprId>,
    /// It gets a value anywhere but where it is defined.
    pub(crate) reassigned: bool,
    pub(crate) addressed: bool,
    /// An array in it is indexed.
    pub(crate) indexed: bool,
    /// A function literal uses it from outside.
    pub(crate) captured: bool,
}

/// One of the ways in which a variable gets a value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Source {
    Assignment {
        value: ExprId,
        parallel: bool,
    },
    /// One of the values of a call, or of `v, ok`.
    Part {
        values: ExprId,
        index: usize,
    },
    Range,
}

#[derive(Default)]
pub(crate) struct Usages {
    each: Vec<Usage>,
    /// Only of interfaces and functions.
    sources: FxHashMap<VarId, Vec<Source>>,
    /// Those that inlining has put into the code that gives the package's variables their values, and those of
    /// literals that it has used up.
    pub(crate) hidden_from_func_literals: FxHashSet<VarId>,
}

impl Usages {
    /// Of the variables in `functions` and their literals.
    pub(crate) fn of(tree: &Tree, types: &Types, functions: impl IntoIterator<Item = FuncId>) -> Self {
        let mut usages = Self::default();
        for func in functions {
            tree.walk_nested(func, &mut |node| usages.note(tree, types, node));
        }
        usages
    }

    /// Forgets the assignments in the literals that `is_gone`.
    pub(crate) fn drop_assignments(
        &mut self,
        tree: &Tree,
        types: &Types,
        roots: &[FuncId],
        is_gone: impl Fn(ExprId) -> bool,
    ) {
        let (mut left, mut waiting, mut seen) = (Self::default(), roots.to_vec(), FxHashSet::default());
        while let Some(func) = waiting.pop() {
            if !seen.insert(func) {
                continue;
            }
            tree.walk_body(func, &mut |node| {
                left.note(tree, types, node);
                waiting.extend(tree.func_literal_at(node).filter(|_| !matches!(node, Node::Expr(id) if is_gone(id))));
            });
        }
        (0..).map(VarId).zip(&mut self.each).for_each(|(var, usage)| usage.reassigned &= left.get(var).reassigned);
        self.sources = left.sources;
    }

    pub(crate) fn get(&self, var: VarId) -> Usage {
        self.each.get(var.0 as usize).copied().unwrap_or_default()
    }

    fn entry(&mut self, var: VarId) -> &mut Usage {
        self.each.resize(self.each.len().max(var.0 as usize + 1), Usage::default());
        &mut self.each[var.0 as usize]
    }

    /// Takes in what one node does by itself.
    pub(crate) fn note(&mut self, tree: &Tree, types: &Types, node: Node) {
        let mut mark = |place: ExprId, set: fn(&mut Usage)| {
            tree.variable_around(place, types).into_iter().for_each(|var| set(self.entry(var)));
        };
        match node {
            Node::Expr(id) => match &tree[id].kind {
                ExprKind::Address { place } => mark(*place, |usage| usage.addressed = true),
                ExprKind::Index { .. } => mark(id, |usage| usage.indexed = true),
                ExprKind::Closure(literal) => {
                    tree[*literal].captures.iter().for_each(|var| self.entry(*var).captured = true)
                }
                _ => {}
            },
            Node::Stmt(id) => match &tree[id] {
                Stmt::Update { target, .. } => mark(*target, |usage| usage.reassigned = true),
                Stmt::Range(range) => {
                    for var in
                        [range.key, range.value].into_iter().flatten().filter_map(|to| tree.variable_around(to, types))
                    {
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
                    stmt.defines().for_each(|var| self.add_source(tree, types, var, source));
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

    /// Every way in which an interface or a function gets a value, if the compiler can see them all.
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
