//! Finds the assignments that the compiler drops because nothing reads their variable (`deadlocals/deadlocals.go`).
//! Only a value without effects is dropped: a name, a constant or a function literal.
//!
//! This is how a function literal disappears once all its calls are inlined, along with its hold on what it captures:
//!
//! ```go
//! add := func(v int) { s = append(s, v) } // dropped, so s is no longer captured
//! add(1)                                  // inlined
//! ```
//!
//! A value is searched for reads only once its variable is known to be read, so a variable that only dead assignments
//! read is dead too. The assignments stay in the tree, since the memory view shows their variables. Later passes skip
//! them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::go::tree::{Class, ExprId, ExprKind, FuncId, Node, Stmt, Tree, VarId};

/// Gives the right sides of the dead assignments.
pub(super) fn dead_values(tree: &Tree, roots: &[FuncId]) -> FxHashSet<ExprId> {
    let mut finder = Finder {
        tree,
        live: vec![false; tree.variables.len()],
        waiting: FxHashMap::default(),
        to_search: Vec::new(),
        dropped: Vec::new(),
    };
    for func in roots {
        finder.body(*func);
    }
    while let Some(value) = finder.to_search.pop() {
        finder.node(value.into());
    }
    finder.waiting.into_values().flatten().chain(finder.dropped).collect()
}

struct Finder<'a> {
    tree: &'a Tree,
    /// For each variable, by its id, whether a read of it has been found.
    live: Vec<bool>,
    /// The values that are assigned to variables of which no read has been found so far.
    waiting: FxHashMap<VarId, Vec<ExprId>>,
    /// The values whose variables have turned out to be live, and which have yet to be searched for reads.
    to_search: Vec<ExprId>,
    /// The values that are discarded by an assignment to `_`.
    dropped: Vec<ExprId>,
}

impl Finder<'_> {
    fn read(&mut self, var: VarId) {
        if !std::mem::replace(&mut self.live[var.0 as usize], true) {
            self.to_search.extend(self.waiting.remove(&var).into_iter().flatten());
        }
    }

    fn body(&mut self, func: FuncId) {
        for stmt in &self.tree[func].body {
            self.node((*stmt).into());
        }
    }

    fn node(&mut self, node: Node) {
        let tree = self.tree;
        match node {
            Node::Expr(id) => match &tree[id].kind {
                ExprKind::Var(var) => self.read(*var),
                ExprKind::Inlined { results, .. } => {
                    for result in results {
                        self.read(*result);
                    }
                }
                ExprKind::Closure(function) => {
                    for var in &tree[*function].captures {
                        self.read(*var);
                    }
                    self.body(*function);
                }
                _ => {}
            },
            Node::Stmt(id) => match &tree[id] {
                Stmt::Assign { targets, values, .. } => {
                    // `_ = x` counts as a deliberate read of `x`, but `_, y = x, 1` does not.
                    let blank_is_use = targets.iter().all(|target| tree[*target].is_blank());
                    for (target, value) in targets.iter().zip(values) {
                        self.assign(*target, *value, blank_is_use);
                    }
                    return;
                }
                stmt @ (Stmt::Unpack { .. } | Stmt::TypeSwitch(_)) => {
                    for var in stmt.defines() {
                        self.read(var);
                    }
                }
                _ => {}
            },
        }
        tree.each_child(node, |child| self.node(child));
    }

    fn assign(&mut self, target: ExprId, value: ExprId, blank_is_use: bool) {
        let is_plain = match self.tree[value].kind {
            ExprKind::Var(_) | ExprKind::Const(_) | ExprKind::Zero | ExprKind::Closure(_) => true,
            ExprKind::Func(named) => !self.tree[named.func].is_method,
            _ => false,
        };
        match self.tree[target].kind {
            ExprKind::Blank if is_plain && !blank_is_use => return self.dropped.push(value),
            ExprKind::Var(var)
                if is_plain
                    && !self.live[var.0 as usize]
                    && matches!(self.tree[var].class, Class::Local | Class::Parameter) =>
            {
                return self.waiting.entry(var).or_default().push(value);
            }
            ExprKind::Var(_) => {}
            _ => self.node(target.into()),
        }
        self.node(value.into());
    }
}
