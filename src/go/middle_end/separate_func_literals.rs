//! Finds the function literals that the compiler treats as functions of their own. From Go 1.24, those are the function
//! literals that capture nothing.
//!
//! The compiler analyses such a function literal, and prints remarks on it, even if it is only called in place and that
//! call is inlined, as in `func() { println(1) }()`. The function literal then never runs, so the model needs these
//! only to [predict the remarks](mod@super::findings).

use rustc_hash::FxHashSet;

use super::{Build, call_graph};
use crate::go::tree::{ExprId, FuncId, Function, Node, Origin, Tree, VarId};

#[derive(Default)]
pub(super) struct SeparateFuncLiterals {
    /// Every function literal that is a function of its own.
    pub(super) all: Vec<FuncId>,
    /// The members of `all` that are in the value of a package variable, and not inside another function literal.
    outermost: Vec<FuncId>,
}

impl SeparateFuncLiterals {
    /// Finds the separate function literals in the author's code, before inlining.
    pub(super) fn of(tree: &Tree, build: Build) -> Self {
        let mut found = Self::default();
        let separate =
            |node| tree.func_literal_at(node).filter(|func_literal| is_separate(&tree[*func_literal], build));
        for func in tree.roots().into_iter().filter(|func| tree[*func].routine().is_none()) {
            tree.walk_nested(func, &mut |node| found.all.extend(separate(node)));
            if matches!(tree[func].origin, Origin::Initializer) {
                tree.walk_body(func, &mut |node| found.outermost.extend(separate(node)));
            }
        }
        found
    }

    /// Adds the separate function literals that inlining has copied. The copies have the ids from `first` on.
    pub(super) fn add_copies(&mut self, tree: &Tree, build: Build, first: usize) {
        let copies = (0..).map(FuncId).zip(&tree.functions).skip(first);
        self.all.extend(copies.filter(|(_, function)| is_separate(function, build)).map(|(func, _)| func));
    }

    /// The variables of the separate function literals that are no longer in any function, because they were inlined or
    /// are dead. The compiler collects the values of variables by walking down from the outermost function, so it does
    /// not know the values of these variables.
    pub(super) fn lost_variables(&self, tree: &Tree, dead: &FxHashSet<ExprId>) -> Vec<VarId> {
        let mut lost = Vec::new();
        if self.all.is_empty() {
            return lost;
        }
        let is_gone = |node| matches!(node, Node::Expr(id) if dead.contains(&id));
        let groups = call_graph::bottom_up(tree, &[&tree.roots()[..], &self.outermost].concat(), |_| false, is_gone);
        let reached: FxHashSet<_> = groups.into_iter().flat_map(|group| group.members).collect();
        for func_literal in self.all.iter().filter(|func_literal| !reached.contains(func_literal)) {
            tree.walk_nested(*func_literal, &mut |node| {
                if let Node::Stmt(id) = node {
                    lost.extend(tree[id].defines());
                }
            });
        }
        lost
    }
}

fn is_separate(function: &Function, build: Build) -> bool {
    matches!(function.origin, Origin::FuncLiteral) && !build.keeps_with_parent(function)
}
