//! Copies the body of a function, for inlining it and for instantiating generic code.
//!
//! The copy gets new variables for all that the function declares, and keeps referring to those from outside. It keeps
//! its labels, so a label is not unique in the tree.

use rustc_hash::FxHashMap;

use super::{Class, Expr, ExprId, ExprKind, FuncId, Part, Stmt, StmtId, Tree, VarId};

/// Makes one copy of a function, and records which new node stands for which old one.
#[derive(Default)]
pub(crate) struct Renaming {
    /// Maps each variable that the function declares to its copy.
    pub(crate) variables: FxHashMap<VarId, VarId>,
    /// Each expression with its copy. Operands come before the expressions that use them.
    pub(crate) exprs: Vec<(ExprId, ExprId)>,
    /// The copies of the function literals, inner ones first.
    pub(crate) func_literals: Vec<FuncId>,
}

/// Expressions that a pass has overwritten, as they were before. A copy is made from these, so that it has the calls
/// that the inliner has since replaced in the original.
pub(crate) type Originals = FxHashMap<ExprId, Expr>;

/// The parameters, results and body of the copy of a function.
pub(crate) struct Copied {
    pub(crate) params: Vec<VarId>,
    pub(crate) results: Vec<VarId>,
    pub(crate) body: Vec<StmtId>,
}

impl Renaming {
    pub(crate) fn copy_code(&mut self, tree: &mut Tree, originals: &Originals, func: FuncId) -> Copied {
        let function = &tree[func];
        let mut params = function.params.clone();
        let mut results = function.results.clone();
        let mut body = function.body.clone();
        for var in params.iter_mut().chain(&mut results) {
            self.declare(tree, var);
        }
        for stmt in &mut body {
            *stmt = self.stmt(tree, originals, *stmt);
        }
        Copied { params, results, body }
    }

    /// Replaces `var` with its copy, which is made at the first declaration.
    fn declare(&mut self, tree: &mut Tree, var: &mut VarId) {
        debug_assert_ne!(tree[*var].class, Class::Global);
        *var = *self.variables.entry(*var).or_insert_with(|| tree.add_variable(tree[*var].clone()));
    }

    /// Replaces `var` with its copy, unless it is declared outside the function and so has none.
    fn rename(&self, var: &mut VarId) {
        *var = self.variables.get(var).copied().unwrap_or(*var);
    }

    fn part(&mut self, tree: &mut Tree, originals: &Originals, part: Part<&mut ExprId, &mut StmtId>) {
        match part {
            Part::Expr(id) => *id = self.expr(tree, originals, *id),
            Part::Stmt(id) => *id = self.stmt(tree, originals, *id),
        }
    }

    fn stmt(&mut self, tree: &mut Tree, originals: &Originals, id: StmtId) -> StmtId {
        let mut stmt = tree.before_keep_alive.get(&id).unwrap_or(&tree[id]).clone();
        match &mut stmt {
            Stmt::Declare(var) => self.declare(tree, var),
            Stmt::Assign { defines, .. } | Stmt::Unpack { defines, .. } => {
                for var in defines {
                    self.declare(tree, var);
                }
            }
            Stmt::Range(range) => {
                for var in &mut range.defines {
                    self.declare(tree, var);
                }
            }
            Stmt::TypeSwitch(switch) => {
                for var in switch.clauses.iter_mut().flat_map(|clause| &mut clause.variable) {
                    self.declare(tree, var);
                }
            }
            Stmt::Mark(mark) => {
                for var in &mut mark.visible {
                    self.rename(var);
                }
            }
            Stmt::MoveToHeap { .. } | Stmt::Allocate(_) => {
                unreachable!("no function is copied after the pass that adds these")
            }
            Stmt::Update { .. }
            | Stmt::Eval(_)
            | Stmt::Block(_)
            | Stmt::Breakable { .. }
            | Stmt::If { .. }
            | Stmt::For(_)
            | Stmt::Switch(_)
            | Stmt::Labeled
            | Stmt::GotoTarget(_)
            | Stmt::Goto(_)
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Return(_)
            | Stmt::Defer { .. }
            | Stmt::CheckNil { .. } => {}
        }
        stmt.parts_mut(|part| self.part(tree, originals, part));
        tree.add_stmt(stmt)
    }

    fn expr(&mut self, tree: &mut Tree, originals: &Originals, id: ExprId) -> ExprId {
        let mut expr = originals.get(&id).unwrap_or(&tree[id]).clone();
        expr.parts_mut(|part| self.part(tree, originals, part));
        if let ExprKind::Var(var) = &mut expr.kind {
            self.rename(var);
        }
        if let ExprKind::Closure(func_literal) = &mut expr.kind {
            let mut function = tree[*func_literal].clone();
            Copied { params: function.params, results: function.results, body: function.body } =
                self.copy_code(tree, originals, *func_literal);
            for var in &mut function.captures {
                self.rename(var);
            }
            *func_literal = tree.add_function(function);
            self.func_literals.push(*func_literal);
        }
        let copy = tree.add(expr);
        self.exprs.push((id, copy));
        copy
    }
}
