//! From Go 1.24 a literal that captures nothing is a function of its own. The compiler reports on it even when inlining
//! has used it up, though it then never runs.

use rustc_hash::FxHashSet;

use super::{Build, call_graph};
use crate::go::tree::{ExprId, FuncId, Function, Node, Origin, Tree, VarId};

#[derive(Default)]
pub(super) struct SeparateLiterals {
    pub(super) all: Vec<FuncId>,
    /// Those that stand in the value of a package variable, and in no other literal.
    outermost: Vec<FuncId>,
}

impl SeparateLiterals {
    /// Those that the author wrote.
    pub(super) fn of(tree: &Tree, build: Build) -> Self {
        let mut found = Self::default();
        let separate = |node| tree.func_literal_at(node).filter(|literal| is_separate(&tree[*literal], build));
        for func in tree.roots().into_iter().filter(|func| tree[*func].routine().is_none()) {
            tree.walk_nested(func, &mut |node| found.all.extend(separate(node)));
            if matches!(tree[func].origin, Origin::Initializer) {
                tree.walk_body(func, &mut |node| found.outermost.extend(separate(node)));
            }
        }
        found
    }

    /// Adds those that came with inlined calls, which are the functions from the `first` on.
    pub(super) fn add_copies(&mut self, tree: &Tree, build: Build, first: usize) {
        let copies = (0..).map(FuncId).zip(&tree.functions).skip(first);
        self.all.extend(copies.filter(|(_, function)| is_separate(function, build)).map(|(func, _)| func));
    }

    /// The compiler looks for a variable's value from the outermost function, which no longer leads to these.
    pub(super) fn lost_variables(&self, tree: &Tree, dead: &FxHashSet<ExprId>) -> Vec<VarId> {
        let mut lost = Vec::new();
        if self.all.is_empty() {
            return lost;
        }
        let is_gone = |node| matches!(node, Node::Expr(id) if dead.contains(&id));
        let groups = call_graph::bottom_up(tree, &[&tree.roots()[..], &self.outermost].concat(), |_| false, is_gone);
        let reached: FxHashSet<_> = groups.into_iter().flat_map(|group| group.members).collect();
        for literal in self.all.iter().filter(|literal| !reached.contains(literal)) {
            tree.walk_nested(*literal, &mut |node| {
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
