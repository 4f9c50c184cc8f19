//! Fixes the order of evaluation, by moving calls and a few other operations into statements of their own
//! (`walk/order.go`).
//!
//! The language says that calls happen from left to right, but not when the variables between them are read. The
//! compiler's order pass decides that: whatever it leaves in an expression is evaluated after everything that it has
//! moved out.
//!
//! ```go
//! fmt.Println(n, next()) // becomes t := next(); fmt.Println(n, t), so n is read after the call
//! ```
//!
//! After the pass, a call or an `append` is a statement, or the whole value of an assignment. An inlined call has
//! become the statements of its body. An expression that runs repeatedly or only sometimes, such as a loop's condition,
//! keeps its statements with it in an [`ExprKind::Sequence`].
//!
//! The pass takes and frees temporaries in the same order as the compiler, because a program can tell which one it
//! gets. An append's stack buffer belongs to the variable that is appended to, and each variable has one buffer:
//!
//! ```go
//! a := append(f(), 1) // t := f(); a := append(t, 1), which takes the buffer of t
//! b := append(f(), 1) // t = f(); b := append(t, 1), which has no buffer
//! ```
//!
//! The model leaves out some of the compiler's copies where nothing in the statement could change the copied value.

mod addresses;
mod exprs;
mod initializer;
mod old_compilers;
mod stmts;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::addresses::LARGEST_FAST_ELEMENT;
use super::PassInput;
use super::static_init::StaticData;
use crate::diagnostic::{Error, Result};
use crate::go::tree::{Expr, ExprId, ExprKind, Origin, Shaped, Stmt, StmtId, Tree, VarId};
use crate::go::types::Type;
use crate::runtime::Behaviour;

/// Orders the body of every compiled function. It fails if the result depends on an order that the model does not know
/// for this release.
pub(super) fn rewrite(tree: &mut Tree, input: PassInput<'_>, static_data: &StaticData) -> Result<()> {
    let mut orderer = Orderer {
        tree,
        input,
        static_data,
        out: Vec::new(),
        in_use: Vec::new(),
        free: FxHashMap::default(),
        has_effects: true,
        binds_arguments: false,
        select_assignments: FxHashSet::default(),
        refusal: None,
    };
    for func in &input.analysis.functions {
        orderer.free.clear();
        let body = std::mem::take(&mut orderer.tree[*func].body);
        orderer.tree[*func].body = match orderer.tree[*func].origin {
            Origin::Initializer => {
                orderer.with_temporaries(|this| this.collect_statements(|this| this.initializer(&body)).0)
            }
            _ => {
                let given = [&orderer.tree[*func].params[..], &orderer.tree[*func].results].concat();
                [allocations(orderer.tree, input, given), orderer.block(&body)].concat()
            }
        };
    }
    orderer.refusal.map_or(Ok(()), Err)
}

/// Makes a [`Stmt::Allocate`] for each of the `variables` that is moved to the heap.
fn allocations(tree: &mut Tree, input: PassInput<'_>, variables: impl IntoIterator<Item = VarId>) -> Vec<StmtId> {
    let moved = variables.into_iter().filter(|var| input.analysis.escapes.variable(*var).escapes);
    moved.map(|var| tree.add_stmt(Stmt::Allocate(var))).collect()
}

/// The key of a list of free temporaries. A temporary is reused only for a type that the compiler takes to be the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pool {
    /// A type, with its shape if it is a type of generic code.
    Of(Type, Option<Shaped>),
    /// A slice type of generic code. Slices of one shape are one type there, whatever the type arguments are.
    Slices(Shaped),
}

struct Orderer<'a> {
    tree: &'a mut Tree,
    input: PassInput<'a>,
    static_data: &'a StaticData,
    /// The ordered statements of the current block so far.
    out: Vec<StmtId>,
    /// The temporaries that are taken, as a stack.
    in_use: Vec<(Pool, VarId)>,
    /// The function's free temporaries. The last one that was freed is the first to be reused.
    free: FxHashMap<Pool, Vec<VarId>>,
    /// Whether the current statement has an operand that can change a variable, such as a call. Without one, it makes
    /// no difference when the other operands are read.
    has_effects: bool,
    /// Whether the next statement assigns the arguments of an inlined call to its parameters, and an old compiler does
    /// so in an order that the model does not know.
    binds_arguments: bool,
    /// The assignments in `case v = <-channel` of the `select` statements seen so far.
    select_assignments: FxHashSet<StmtId>,
    refusal: Option<Error>,
}

impl Orderer<'_> {
    fn has(&self, feature: impl Behaviour) -> bool {
        self.input.build.has(feature)
    }

    /// Takes a temporary of type `ty`, which is a free one if possible (`newTemp`).
    fn temporary(&mut self, ty: Type, shaped: Option<Shaped>) -> VarId {
        let is_slice = self.input.types.shape(ty).is_slice();
        let pool = shaped.filter(|_| is_slice).map_or(Pool::Of(ty, shaped), Pool::Slices);
        let var = self.free.get_mut(&pool).and_then(Vec::pop).unwrap_or_else(|| self.tree.temporary(ty));
        self.in_use.push((pool, var));
        var
    }

    /// Runs `order`, and then frees the temporaries that it has taken (`markTemp` and `popTemp`).
    fn with_temporaries<T>(&mut self, order: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.in_use.len();
        let ordered = order(self);
        for (pool, var) in self.in_use.drain(mark..) {
            self.free.entry(pool).or_default().push(var);
        }
        ordered
    }

    /// Runs `order`, and returns the statements that it emits in place of adding them to the current block.
    fn collect_statements<T>(&mut self, order: impl FnOnce(&mut Self) -> T) -> (Vec<StmtId>, T) {
        let outer = std::mem::take(&mut self.out);
        let ordered = order(self);
        (std::mem::replace(&mut self.out, outer), ordered)
    }

    /// Orders a block, and returns its new statements (`orderBlock`).
    fn block(&mut self, body: &[StmtId]) -> Vec<StmtId> {
        self.with_temporaries(|this| this.collect_statements(|this| this.statements(body)).0)
    }

    fn emit(&mut self, stmt: Stmt) {
        self.out.push(self.tree.add_stmt(stmt));
    }

    /// Makes an expression that reads `var`, with the type and the span of `id`, whose value `var` holds.
    fn read_of(&mut self, id: ExprId, var: VarId) -> ExprId {
        self.tree.add(Expr { kind: ExprKind::Var(var), ..self.tree[id] })
    }

    /// Emits a statement that evaluates `id` into a temporary, and returns the temporary.
    fn save(&mut self, id: ExprId) -> VarId {
        let var = self.temporary(self.tree[id].ty, self.tree[id].shaped);
        self.out.push(self.tree.define(var, id));
        var
    }

    /// Evaluates `id` into a temporary, and returns an expression that reads the temporary (`copyExpr`).
    fn copy_to_temporary(&mut self, id: ExprId) -> ExprId {
        let var = self.save(id);
        self.read_of(id, var)
    }

    /// Returns `id` if it is a name or a constant, and otherwise a copy in a temporary (`cheapExpr`).
    fn cheap(&mut self, id: ExprId) -> ExprId {
        match self.tree[id].kind {
            ExprKind::Var(_) | ExprKind::Const(_) | ExprKind::Zero | ExprKind::Func(_) => id,
            _ => self.copy_to_temporary(id),
        }
    }
}
