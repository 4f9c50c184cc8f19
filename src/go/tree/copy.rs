//! Copies code, as inlining and instantiating generic code do.

use rustc_hash::FxHashMap;

use super::{Class, Expr, ExprId, ExprKind, FuncId, Part, Stmt, StmtId, Tree, VarId};

/// What one copy has made so far.
#[derive(Default)]
pub(crate) struct Renaming {
    /// From each variable that the code declares to its copy.
    pub(crate) variables: FxHashMap<VarId, VarId>,
    /// Each expression with its copy, operands first.
    pub(crate) exprs: Vec<(ExprId, ExprId)>,
    pub(crate) func_literals: Vec<FuncId>,
}

/// Expressions that a pass has overwritten, as they were before.
pub(crate) type Originals = FxHashMap<ExprId, Expr>;

/// The parameters, results and body of a function.
pub(crate) struct Copied {
    pub(crate) params: Vec<VarId>,
    pub(crate) results: Vec<VarId>,
    pub(crate) body: Vec<StmtId>,
}

impl Renaming {
    pub(crate) fn copy_code(&mut self, tree: &mut Tree, originals: &Originals, func: FuncId) -> Copied {
        let function = &tree[func];
        let (mut params, mut results, mut body) =
            (function.params.clone(), function.results.clone(), function.body.clone());
        params.iter_mut().chain(&mut results).for_each(|var| self.declare(tree, var));
        body.iter_mut().for_each(|stmt| *stmt = self.stmt(tree, originals, *stmt));
        Copied { params, results, body }
    }

    fn declare(&mut self, tree: &mut Tree, var: &mut VarId) {
        debug_assert_ne!(tree[*var].class, Class::Global);
        *var = *self.variables.entry(*var).or_insert_with(|| tree.add_variable(tree[*var].clone()));
    }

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
        let mut stmt = tree[id].clone();
        match &mut stmt {
            Stmt::Declare(var) => self.declare(tree, var),
            Stmt::Assign { defines, .. } | Stmt::Unpack { defines, .. } => {
                defines.iter_mut().for_each(|var| self.declare(tree, var))
            }
            Stmt::Range(range) => range.defines.iter_mut().for_each(|var| self.declare(tree, var)),
            Stmt::TypeSwitch(switch) => switch
                .clauses
                .iter_mut()
                .flat_map(|clause| &mut clause.variable)
                .for_each(|var| self.declare(tree, var)),
            Stmt::Mark(mark) => mark.visible.iter_mut().for_each(|var| self.rename(var)),
            Stmt::MoveToHeap { .. } => unreachable!("code is not copied once its slices are placed"),
            Stmt::Update { .. }
            | Stmt::Eval(_)
            | Stmt::Block(_)
            | Stmt::Breakable { .. }
            | Stmt::If { .. }
            | Stmt::For(_)
            | Stmt::Switch(_)
            | Stmt::Labeled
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
        if let ExprKind::Closure(literal) = &mut expr.kind {
            let mut function = tree[*literal].clone();
            Copied { params: function.params, results: function.results, body: function.body } =
                self.copy_code(tree, originals, *literal);
            function.captures.iter_mut().for_each(|var| self.rename(var));
            *literal = tree.add_function(function);
            self.func_literals.push(*literal);
        }
        let copy = tree.add(expr);
        self.exprs.push((id, copy));
        copy
    }
}
