//! Finds the plain assignments to variables that are never read (`deadlocals`). The compiler drops them, which is how
//! a function literal disappears once all its calls are inlined.
//!
//! They stay in the tree, since the memory view shows those variables too. The later passes skip them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::go::tree::{Class, ExprId, ExprKind, FuncId, Node, Stmt, Tree, VarId};

/// The right sides of the dead assignments.
pub(super) fn dead_values(tree: &Tree, roots: &[FuncId]) -> FxHashSet<ExprId> {
    let mut finder = Finder {
        tree,
        live: vec![false; tree.variables.len()],
        waiting: FxHashMap::default(),
        woken: Vec::new(),
        dropped: Vec::new(),
    };
    roots.iter().for_each(|func| finder.body(*func));
    while let Some(value) = finder.woken.pop() {
        finder.node(value.into());
    }
    finder.waiting.into_values().flatten().chain(finder.dropped).collect()
}

struct Finder<'a> {
    tree: &'a Tree,
    live: Vec<bool>,
    /// The values assigned to variables that nothing has read so far.
    waiting: FxHashMap<VarId, Vec<ExprId>>,
    woken: Vec<ExprId>,
    dropped: Vec<ExprId>,
}

impl Finder<'_> {
    fn read(&mut self, var: VarId) {
        if !std::mem::replace(&mut self.live[var.0 as usize], true) {
            self.woken.extend(self.waiting.remove(&var).into_iter().flatten());
        }
    }

    fn body(&mut self, func: FuncId) {
        self.tree[func].body.iter().for_each(|stmt| self.node((*stmt).into()));
    }

    fn node(&mut self, node: Node) {
        let tree = self.tree;
        match node {
            Node::Expr(id) => match &tree[id].kind {
                ExprKind::Var(var) => self.read(*var),
                ExprKind::Inlined { results, .. } => results.iter().for_each(|result| self.read(*result)),
                ExprKind::Closure(literal) => {
                    tree[*literal].captures.iter().for_each(|var| self.read(*var));
                    self.body(*literal);
                }
                _ => {}
            },
            Node::Stmt(id) => match &tree[id] {
                Stmt::Assign { targets, values, .. } => {
                    // `_ = x` keeps x alive, but `_, y = x, 1` does not.
                    let blank_is_use = targets.iter().all(|target| tree[*target].is_blank());
                    return targets
                        .iter()
                        .zip(values)
                        .for_each(|(target, value)| self.assign(*target, *value, blank_is_use));
                }
                stmt @ (Stmt::Unpack { .. } | Stmt::TypeSwitch(_)) => stmt.defines().for_each(|var| self.read(var)),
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
