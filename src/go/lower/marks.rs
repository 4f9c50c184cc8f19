//! Marks: the points at which the page looks at the running program, to draw a frame or to answer an inquiry. An
//! inquiry asks for the values of some expressions after a statement, so that a comment's claim can be checked.

use rustc_hash::FxHashSet;

use super::storage::Storage;
use super::{Lowerer, Observed};
use crate::go::code::{self, InquiryCall, Other};
use crate::go::middle_end::Plan;
use crate::go::tree::{FuncId, Mark, Moment, Origin, Stmt, Tree, VarId};
use crate::runtime::Buffer;

/// The variables that are passed by address to the function that answers an inquiry. For such a variable, the
/// function's parameter has another type than the variable.
pub(super) fn inquired(tree: &Tree) -> FxHashSet<VarId> {
    let mut found = FxHashSet::default();
    for stmt in &tree.stmts {
        if let Stmt::Mark(mark) = stmt
            && let Moment::Answers(_, Some(func)) = mark.moment
        {
            for (var, param) in mark.visible.iter().zip(&tree[func].params) {
                if tree[*var].ty != tree[*param].ty {
                    found.insert(*var);
                }
            }
        }
    }
    found
}

/// The slices that the page looks at, and that would grow in another way if their function read their capacity.
///
/// ```go
/// var s []int
/// s = append(s, 1) // cap 4, or cap 1 if the function has `cap(s)` anywhere
/// s = append(s, 2)
/// return s
/// ```
pub(super) fn sensitive_to_reads(tree: &Tree, plan: &Plan, observed: Observed) -> FxHashSet<VarId> {
    let unread = plan.offers.values().filter(|offer| offer.leaves && offer.buffer == Buffer::Whole);
    let unread: FxHashSet<VarId> = unread.filter_map(|offer| offer.owner).collect();
    let mut found = FxHashSet::default();
    if unread.is_empty() {
        return found;
    }
    for stmt in &tree.stmts {
        if let Stmt::Mark(mark) = stmt
            && (observed.values || !matches!(mark.moment, Moment::Ends(_)))
        {
            found.extend(mark.visible.iter().filter(|var| unread.contains(var)));
        }
    }
    found
}

impl Lowerer<'_> {
    pub(super) fn mark(&mut self, mark: &Mark) {
        self.set_span(mark.span);
        if let Moment::Answers(number, func) = mark.moment {
            return self.answer(number, func, &mark.visible);
        }
        let watched = |var: &VarId| self.watched_at(*var, *self.current.homes.get(var)?);
        let inlined_depth = self.current.calls.len() - 1;
        let function = &self.tree[self.current.calls[inlined_depth]];
        let mark = code::Mark {
            span: mark.span,
            moment: mark.moment,
            in_loop: mark.in_loop,
            function: function.name.clone(),
            is_in_loop_body: matches!(function.origin, Origin::LoopBody),
            takes_slice: function.params.iter().any(|param| self.types.shape(self.tree[*param].ty).is_slice()),
            inlined_depth,
            variables: mark.visible.iter().filter_map(watched).collect(),
            operands: mark.operands.clone(),
            ranged: self.current.ranged.clone(),
            operands_end: self.current.top,
        };
        self.emit_effect(Other::Mark(mark));
    }

    /// Tells the memory view that the innermost call, inlined or not, is returning. The view does not show calls of
    /// library functions, so nothing is emitted for those.
    pub(super) fn mark_return(&mut self) {
        let inlined_depth = self.current.calls.len() - 1;
        if self.draws_frames && self.tree[self.current.calls[inlined_depth]].routine().is_none() {
            self.emit_effect(Other::Returns(inlined_depth));
        }
    }

    /// Emits the end of the inquiry with this number, which calls `func` on `variables`. The call is left out if one of
    /// the variables is not in this frame, as happens in a function literal that does not capture it.
    fn answer(&mut self, number: usize, func: Option<FuncId>, variables: &[VarId]) {
        let call = func.filter(|_| variables.iter().all(|var| self.current.homes.contains_key(var))).map(|func| {
            let (args, mut caps_if_read) = (self.current.top, Vec::new());
            for (var, param) in variables.iter().zip(&self.tree[func].params) {
                let (ty, to) = (self.tree[*param].ty, self.reserve(self.tree[*param].ty));
                let is_by_value = ty == self.tree[*var].ty;
                let from = match self.variable(*var) {
                    Storage::Memory(address, _) if !is_by_value => address,
                    storage => self.read(storage, ty, Some(to)),
                };
                self.copy(to, from, ty);
                caps_if_read.extend(self.current.caps_if_read.get(var).filter(|_| is_by_value).map(|cap| (to, *cap)));
            }
            InquiryCall { code: self.code_of(func), args, caps_if_read }
        });
        self.emit_effect(Other::Answer(number, call));
    }
}
