//! Decides which appends get a stack buffer, as Go does from 1.25 (`append` in `ssagen/ssa.go`).
//!
//! An append whose result does not escape can put its first elements into a buffer of 32 bytes on the stack. Each
//! variable has one such buffer. It goes to the first append to that variable for which the compiler generates code, so
//! this pass visits the statements in the same order, and skips the same unreachable ones.
//!
//! ```go
//! var s []int
//! s = append(s, 1) // takes the one buffer of s: cap 4
//! s = nil
//! s = append(s, 1) // cap 1
//! ```
//!
//! The pass runs after the order pass, which has made every append the whole value of an assignment.

use rustc_hash::FxHashMap;

use super::PassInput;
use crate::diagnostic::Span;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Class, Conversion, Expr, ExprId, ExprKind, Stmt, StmtId, Tree, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::{BackingFeature, Buffer};
use crate::trace::Why;

/// The stack buffer that an append may use.
#[derive(Debug, Clone, Copy)]
pub(in crate::go) struct AppendBuffer {
    pub(in crate::go) buffer: Buffer,
    /// Whether the slice later leaves its function, and is then moved to the heap; see `leaving.rs`.
    pub(in crate::go) leaves: bool,
    /// The variable that the buffer belongs to. It is `None` if the append's first operand is not a variable.
    pub(in crate::go) owner: Option<VarId>,
}

#[derive(Default)]
pub(super) struct AppendBuffers {
    /// The buffer of each append that has one.
    pub(super) given: FxHashMap<ExprId, AppendBuffer>,
    /// Why an append has no buffer, with the span of the append that took it, if one did. Appends that escape or add
    /// nothing are not listed, and the table is empty unless the build explains its decisions.
    pub(super) denied: FxHashMap<ExprId, (Why, Option<Span>)>,
}

/// Hands out the buffers. `leaving` has the appends that may use a buffer although their slice escapes.
pub(super) fn assign(tree: &Tree, input: PassInput<'_>, leaving: &FxHashMap<ExprId, Buffer>) -> AppendBuffers {
    let mut offers = AppendBuffers::default();
    if !input.build.has_buffers(BackingFeature::LocalBuffers) {
        return offers;
    }
    for func in &input.analysis.functions {
        let mut defers = false;
        tree.walk_body(*func, &mut |node| defers |= tree.defers_at(node));
        Assigner { tree, input, leaving, offers: &mut offers, taken: FxHashMap::default(), defers }
            .statements(&tree[*func].body, true);
    }
    offers
}

/// The walk over one function that hands out its buffers.
struct Assigner<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    leaving: &'a FxHashMap<ExprId, Buffer>,
    offers: &'a mut AppendBuffers,
    /// For each variable whose buffer is taken, the append that has it.
    taken: FxHashMap<VarId, ExprId>,
    /// Whether the function has a `defer` statement, which keeps its results out of registers.
    defers: bool,
}

impl Assigner<'_> {
    /// Visits `body`. `generating` says whether the compiler is generating code at its start, which it does not between
    /// a jump and the next label. Returns whether it is generating code after `body`.
    fn statements(&mut self, body: &[StmtId], generating: bool) -> bool {
        body.iter().fold(generating, |generating, stmt| self.stmt(*stmt, generating))
    }

    fn stmt(&mut self, id: StmtId, generating: bool) -> bool {
        let tree = self.tree;
        match &tree[id] {
            Stmt::Block(body) => return self.statements(body, generating),
            Stmt::Breakable { body, .. } => _ = self.statements(body, generating),
            Stmt::Labeled | Stmt::GotoTarget(_) => {}
            _ if !generating => return false,
            Stmt::Break(_) | Stmt::Continue(_) | Stmt::Goto(_) | Stmt::Return(_) => return false,
            Stmt::Eval(effect) => {
                return !matches!(tree[*effect].kind, ExprKind::Builtin { builtin: Builtin::Panic, .. });
            }
            // The order pass has left each append as the whole value of an assignment.
            Stmt::Assign { targets, values, .. } => {
                for (target, value) in targets.iter().zip(values) {
                    self.assign(*target, *value);
                }
            }
            Stmt::If { condition, then, otherwise } => match self.outcome(*condition) {
                Some(outcome) => return self.statements(if outcome { then } else { otherwise }, true),
                None => {
                    self.statements(then, true);
                    self.statements(otherwise, true);
                }
            },
            Stmt::For(each) => {
                if let Some(condition) = each.condition {
                    self.in_place(condition);
                }
                self.statements(&each.body, true);
                self.statements(&each.post, true);
            }
            Stmt::Range(range) => {
                for target in range.key.into_iter().chain(range.value) {
                    self.in_place(target);
                }
                self.statements(&range.body, true);
            }
            Stmt::Switch(switch) => {
                for case in switch.clauses.iter().flat_map(|clause| &clause.cases) {
                    self.in_place(*case);
                }
                for clause in &switch.clauses {
                    self.statements(&clause.body, true);
                }
            }
            Stmt::TypeSwitch(switch) => {
                for clause in &switch.clauses {
                    self.statements(&clause.body, true);
                }
            }
            Stmt::Declare(_)
            | Stmt::Unpack { .. }
            | Stmt::Update { .. }
            | Stmt::Defer { .. }
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. }
            | Stmt::Allocate(_)
            | Stmt::Mark(_) => {}
        }
        true
    }

    /// The value of `condition`, if it compares two values with nothing to compare, such as two of type `struct{}`. The
    /// compiler has made that a constant by now, and generates code for only one branch.
    fn outcome(&self, condition: ExprId) -> Option<bool> {
        let ExprKind::Binary { op, left, .. } = self.tree[condition].kind else { return None };
        if self.has_nothing_to_compare(self.tree[left].ty) { Some(op == BinaryOp::Eq) } else { None }
    }

    /// Whether `==` on values of type `ty` has no field or element to compare.
    fn has_nothing_to_compare(&self, ty: Type) -> bool {
        match self.input.types.shape(ty) {
            Shape::Array(len, element) => *len == 0 || *len == 1 && self.has_nothing_to_compare(*element),
            Shape::Struct(fields) => fields.iter().all(|field| &*field.name == "_"),
            _ => false,
        }
    }

    /// Visits the statements that the order pass has kept inside the expression `id`, such as a loop's condition.
    fn in_place(&mut self, id: ExprId) {
        if let ExprKind::Sequence { first, .. } = &self.tree[id].kind {
            self.statements(first, true);
        }
    }

    /// If the value of an assignment to `target` is an append, gives it a buffer or records why it has none.
    fn assign(&mut self, target: ExprId, append: ExprId) {
        let (tree, types) = (self.tree, self.input.types);
        let ExprKind::Append { slice, ref items, spread } = tree[append].kind else { return };
        let leaving = self.leaving.get(&append).copied();
        let (buffer, owner) = (leaving.unwrap_or(Buffer::Whole), tree[slice].var());
        // All the appends to a slice that grows by size class share its buffer, so none of them takes it from the
        // others.
        let taker = owner.filter(|_| buffer != Buffer::ByClass).and_then(|owner| self.taken.get(&owner));
        let mut taken_at = None;
        let denial = if spread {
            Why::Spread
        } else if types.as_element(types.element(tree[append].ty)).per_stack_buffer() == 0 {
            Why::LargeElement
        } else if items.is_empty() || leaving.is_none() && self.input.analysis.escapes.allocations[&append].escapes {
            return;
        } else if self.updates_in_memory(target, slice) {
            Why::InMemory
        } else if let Some(taker) = taker {
            taken_at = tree[*taker].span;
            if taken_at == tree[append].span { Why::BufferTakenByCopy } else { Why::BufferTaken }
        } else {
            self.taken.extend(owner.filter(|_| buffer != Buffer::ByClass).map(|owner| (owner, append)));
            self.offers.given.insert(append, AppendBuffer { buffer, leaves: leaving.is_some(), owner });
            return;
        };
        if self.input.build.explains {
            self.offers.denied.insert(append, (denial, taken_at));
        }
    }

    /// Whether `target = append(slice, …)` is compiled as an update of the slice in memory, which never uses a buffer.
    /// That happens if both sides are the same expression and it is not in registers, as in
    /// `p.items = append(p.items, v)`.
    fn updates_in_memory(&self, target: ExprId, slice: ExprId) -> bool {
        let tree = self.tree;
        // The compiler computes anything but names, constants, fields, dereferences and indexes into a temporary first.
        // After that the two sides are no longer the same expression.
        let is_computed = |part: &Expr| {
            use ExprKind::{Const, Deref, Field, Index, PointerField, Var};
            !matches!(part.kind, Var(_) | Const(_) | Field { .. } | PointerField { .. } | Deref { .. } | Index { .. })
        };
        // By then the compiler has removed conversions to the same type from the target, but not from the appended
        // slice.
        let is_identity = |part: &Expr| matches!(part.kind, ExprKind::Convert { how: Conversion::Identity, .. });
        let stays = matches!(tree[target].kind, ExprKind::MapIndex { .. })
            || !tree.any(target, &|part| is_computed(part) && !is_identity(part)) && !tree.any(slice, &is_computed);
        let in_registers =
            |var| self.input.is_in_registers(tree, var) && !(self.defers && tree[var].class == Class::Result);
        tree.is_same(target, slice)
            && stays
            && !tree.variable_around(target, self.input.types).is_some_and(in_registers)
    }
}
