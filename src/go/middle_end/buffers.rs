//! Hands out the appends' stack buffers, in the order in which the compiler generates code (`ssagen`).
//!
//! ```go
//! var s []int
//! s = append(s, 1) // takes the one buffer of s: cap 4
//! s = nil
//! s = append(s, 1) // cap 1
//! ```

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
    /// Whether the slice moves to the heap when it leaves.
    pub(in crate::go) leaves: bool,
    /// The variable that it belongs to, unless it is this append's alone.
    pub(in crate::go) owner: Option<VarId>,
}

#[derive(Default)]
pub(super) struct AppendBuffers {
    pub(super) given: FxHashMap<ExprId, AppendBuffer>,
    /// Why the others have none, unless it is that they escape.
    pub(super) denied: FxHashMap<ExprId, (Why, Option<Span>)>,
}

pub(super) fn assign(tree: &Tree, input: PassInput<'_>, leaving: &FxHashMap<ExprId, Buffer>) -> AppendBuffers {
    let mut offers = AppendBuffers::default();
    for func in input.analysis.functions.iter().filter(|_| input.build.has_buffers(BackingFeature::LocalBuffers)) {
        let mut defers = false;
        tree.walk_body(*func, &mut |node| defers |= tree.defers_at(node));
        Frame { tree, input, leaving, offers: &mut offers, taken: FxHashMap::default(), defers }
            .statements(&tree[*func].body, true);
    }
    offers
}

/// The function whose code is being generated.
struct Frame<'a> {
    tree: &'a Tree,
    input: PassInput<'a>,
    leaving: &'a FxHashMap<ExprId, Buffer>,
    offers: &'a mut AppendBuffers,
    /// The append that has got each variable's buffer.
    taken: FxHashMap<VarId, ExprId>,
    defers: bool,
}

impl Frame<'_> {
    /// No code is generated between a jump and the next label. Tells whether any is after `body`.
    fn statements(&mut self, body: &[StmtId], generating: bool) -> bool {
        body.iter().fold(generating, |generating, stmt| self.stmt(*stmt, generating))
    }

    fn stmt(&mut self, id: StmtId, generating: bool) -> bool {
        let tree = self.tree;
        match &tree[id] {
            Stmt::Block(body) => return self.statements(body, generating),
            Stmt::Breakable { body, .. } => _ = self.statements(body, generating),
            Stmt::Labeled => {}
            _ if !generating => return false,
            Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_) => return false,
            Stmt::Eval(effect) => {
                return !matches!(tree[*effect].kind, ExprKind::Builtin { builtin: Builtin::Panic, .. });
            }
            // `order` has left each append as the whole value of an assignment.
            Stmt::Assign { targets, values, .. } => {
                targets.iter().zip(values).for_each(|(target, value)| self.assign(*target, *value))
            }
            Stmt::If { condition, then, otherwise } => match self.outcome(*condition) {
                Some(outcome) => return self.statements(if outcome { then } else { otherwise }, true),
                None => [then, otherwise].into_iter().for_each(|body| _ = self.statements(body, true)),
            },
            Stmt::For(each) => {
                each.condition.into_iter().for_each(|condition| self.in_place(condition));
                [&each.body, &each.post].into_iter().for_each(|body| _ = self.statements(body, true));
            }
            Stmt::Range(range) => {
                range.key.into_iter().chain(range.value).for_each(|target| self.in_place(target));
                self.statements(&range.body, true);
            }
            Stmt::Switch(switch) => {
                switch.clauses.iter().flat_map(|clause| &clause.cases).for_each(|case| self.in_place(*case));
                switch.clauses.iter().for_each(|clause| _ = self.statements(&clause.body, true));
            }
            Stmt::TypeSwitch(switch) => {
                switch.clauses.iter().for_each(|clause| _ = self.statements(&clause.body, true))
            }
            Stmt::Declare(_)
            | Stmt::Unpack { .. }
            | Stmt::Update { .. }
            | Stmt::Defer { .. }
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. }
            | Stmt::Mark(_) => {}
        }
        true
    }

    /// A comparison of values with nothing in them has become a constant by now.
    fn outcome(&self, condition: ExprId) -> Option<bool> {
        let ExprKind::Binary { op, left, .. } = self.tree[condition].kind else { return None };
        self.is_hollow(self.tree[left].ty).then_some(op == BinaryOp::Eq)
    }

    fn is_hollow(&self, ty: Type) -> bool {
        match self.input.types.shape(ty) {
            Shape::Array(len, element) => *len == 0 || *len == 1 && self.is_hollow(*element),
            Shape::Struct(fields) => fields.iter().all(|field| &*field.name == "_"),
            _ => false,
        }
    }

    /// An expression that keeps its statements with it.
    fn in_place(&mut self, id: ExprId) {
        if let ExprKind::Sequence { first, .. } = &self.tree[id].kind {
            self.statements(first, true);
        }
    }

    fn assign(&mut self, target: ExprId, append: ExprId) {
        let (tree, types) = (self.tree, self.input.types);
        let ExprKind::Append { slice, ref items, spread } = tree[append].kind else { return };
        let leaving = self.leaving.get(&append).copied();
        let (buffer, owner) = (leaving.unwrap_or(Buffer::Whole), tree[slice].var());
        let taker = owner.filter(|_| buffer != Buffer::ByClass).and_then(|owner| self.taken.get(&owner));
        let mut blamed = None;
        let denial = if spread {
            Why::Spread
        } else if types.as_element(types.element(tree[append].ty)).per_stack_buffer() == 0 {
            Why::LargeElement
        } else if items.is_empty() || leaving.is_none() && self.input.analysis.escapes.allocations[&append].escapes {
            return;
        } else if self.updates_in_memory(target, slice) {
            Why::InMemory
        } else if let Some(taker) = taker {
            blamed = tree[*taker].span;
            if blamed == tree[append].span { Why::BufferTakenByCopy } else { Why::BufferTaken }
        } else {
            self.taken.extend(owner.filter(|_| buffer != Buffer::ByClass).map(|owner| (owner, append)));
            self.offers.given.insert(append, AppendBuffer { buffer, leaves: leaving.is_some(), owner });
            return;
        };
        self.offers.denied.extend(self.input.build.explains.then_some((append, (denial, blamed))));
    }

    /// `s = append(s, v)` has code of its own, with no buffer, unless `s` is in registers.
    fn updates_in_memory(&self, target: ExprId, slice: ExprId) -> bool {
        let tree = self.tree;
        // Any other part is computed into a temporary, after which the two sides are no longer the same.
        let is_computed = |part: &Expr| {
            use ExprKind::{Const, Deref, Field, Index, PointerField, Var};
            !matches!(part.kind, Var(_) | Const(_) | Field { .. } | PointerField { .. } | Deref { .. } | Index { .. })
        };
        // The target has lost its idle conversions by then, but the slice has not.
        let is_idle = |part: &Expr| matches!(part.kind, ExprKind::Convert { how: Conversion::Identity, .. });
        let stays = matches!(tree[target].kind, ExprKind::MapIndex { .. })
            || !tree.any(target, &|part| is_computed(part) && !is_idle(part)) && !tree.any(slice, &is_computed);
        let in_registers =
            |var| self.input.is_in_registers(tree, var) && !(self.defers && tree[var].class == Class::Result);
        tree.is_same(target, slice)
            && stays
            && !tree.variable_around(target, self.input.types).is_some_and(in_registers)
    }
}
