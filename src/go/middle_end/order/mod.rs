//! Fixes the order of evaluation, by moving calls and a few other operations into statements of their own
//! (`walk/order.go`). What is left of an expression has no effects, and is read after them.
//!
//! ```go
//! fmt.Println(n, next()) // becomes t := next(); fmt.Println(n, t), so n is read after the call
//! ```
//!
//! Temporaries are reused as the compiler reuses them, because an append's buffer belongs to the variable that it
//! appends to: of two statements with `append(f(), 1)`, only the first has one.

mod addresses;
mod exprs;
mod initializer;
mod stmts;

use rustc_hash::{FxHashMap, FxHashSet};

use super::PassInput;
use super::static_init::Layout;
use crate::diagnostic::{Error, Result};
use crate::go::tree::{Expr, ExprId, ExprKind, Origin, Shaped, Stmt, StmtId, Tree, VarId};
use crate::go::types::Type;
use crate::runtime::Behaviour;

pub(super) fn rewrite(tree: &mut Tree, input: PassInput<'_>, layout: &Layout) -> Result<()> {
    let mut orderer = Orderer {
        tree,
        input,
        layout,
        out: Vec::new(),
        in_use: Vec::new(),
        free: FxHashMap::default(),
        has_effects: true,
        binds_arguments: false,
        receipts: FxHashSet::default(),
        refusal: None,
    };
    for func in &input.analysis.functions {
        orderer.free.clear();
        let body = std::mem::take(&mut orderer.tree[*func].body);
        orderer.tree[*func].body = match orderer.tree[*func].origin {
            Origin::Initializer => orderer.scoped(|own| own.apart(|own| own.initializer(&body)).0),
            _ => orderer.block(&body),
        };
    }
    orderer.refusal.map_or(Ok(()), Err)
}

/// A type as the compiler tells it from others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pool {
    Of(Type, Option<Shaped>),
    /// Slices of one shape are one type in generic code, whatever the type arguments are.
    Slices(Shaped),
}

struct Orderer<'a> {
    tree: &'a mut Tree,
    input: PassInput<'a>,
    layout: &'a Layout,
    out: Vec<StmtId>,
    in_use: Vec<(Pool, VarId)>,
    free: FxHashMap<Pool, Vec<VarId>>,
    /// Whether anything in the current statement can change a variable before the statement ends.
    has_effects: bool,
    /// Whether the next statement gives an inlined call its arguments, in a release whose order for them is not known.
    binds_arguments: bool,
    /// The assignments of what a select has received.
    receipts: FxHashSet<StmtId>,
    refusal: Option<Error>,
}

impl Orderer<'_> {
    fn has(&self, feature: impl Behaviour) -> bool {
        self.input.build.has(feature)
    }

    fn temporary(&mut self, ty: Type, shaped: Option<Shaped>) -> VarId {
        let is_slice = self.input.types.shape(ty).is_slice();
        let pool = shaped.filter(|_| is_slice).map_or(Pool::Of(ty, shaped), Pool::Slices);
        let var = self.free.get_mut(&pool).and_then(Vec::pop).unwrap_or_else(|| self.tree.temporary(ty));
        self.in_use.push((pool, var));
        var
    }

    /// The temporaries that `order` takes are free again after it.
    fn scoped<T>(&mut self, order: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.in_use.len();
        let ordered = order(self);
        self.in_use.drain(mark..).for_each(|(pool, var)| self.free.entry(pool).or_default().push(var));
        ordered
    }

    /// The statements that `order` emits, apart from those so far.
    fn apart<T>(&mut self, order: impl FnOnce(&mut Self) -> T) -> (Vec<StmtId>, T) {
        let outer = std::mem::take(&mut self.out);
        let ordered = order(self);
        (std::mem::replace(&mut self.out, outer), ordered)
    }

    fn block(&mut self, body: &[StmtId]) -> Vec<StmtId> {
        self.scoped(|own| own.apart(|own| own.statements(body)).0)
    }

    fn emit(&mut self, stmt: Stmt) {
        self.out.push(self.tree.add_stmt(stmt));
    }

    /// Stands for `id`, whose value is in `var`.
    fn stand_in(&mut self, id: ExprId, var: VarId) -> ExprId {
        self.tree.add(Expr { kind: ExprKind::Var(var), ..self.tree[id] })
    }

    /// Evaluates `id` now, into a temporary.
    fn save(&mut self, id: ExprId) -> VarId {
        let var = self.temporary(self.tree[id].ty, self.tree[id].shaped);
        self.out.push(self.tree.define(var, id));
        var
    }

    fn copy(&mut self, id: ExprId) -> ExprId {
        let var = self.save(id);
        self.stand_in(id, var)
    }

    /// `id` if it is a name or a constant, and else a copy.
    fn cheap(&mut self, id: ExprId) -> ExprId {
        match self.tree[id].kind {
            ExprKind::Var(_) | ExprKind::Const(_) | ExprKind::Zero | ExprKind::Func(_) => id,
            _ => self.copy(id),
        }
    }
}
