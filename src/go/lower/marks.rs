//! The points at which the program is looked at.

use rustc_hash::FxHashSet;

use super::places::Place;
use super::{Lowerer, Observed};
use crate::go::code::{self, InquiryCall, Other};
use crate::go::middle_end::Plan;
use crate::go::tree::{FuncId, Mark, Moment, Origin, Stmt, Tree, VarId};
use crate::runtime::Buffer;

/// The variables whose address an inquiry takes.
pub(super) fn inquired(tree: &Tree) -> FxHashSet<VarId> {
    let mut found = FxHashSet::default();
    for stmt in &tree.stmts {
        if let Stmt::Mark(mark) = stmt
            && let Moment::Answers(_, Some(func)) = mark.moment
        {
            found.extend(
                mark.visible
                    .iter()
                    .zip(&tree[func].params)
                    .filter(|(var, param)| tree[**var].ty != tree[**param].ty)
                    .map(|pair| pair.0),
            );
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
    for stmt in tree.stmts.iter().filter(|_| !unread.is_empty()) {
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
        self.blame(mark.span);
        if let Moment::Answers(number, func) = mark.moment {
            return self.answer(number, func, &mark.visible);
        }
        let watched = |var: &VarId| self.watched_at(*var, *self.unit.homes.get(var)?);
        let inlined_depth = self.unit.calls.len() - 1;
        let function = &self.tree[self.unit.calls[inlined_depth]];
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
            ranged: self.unit.ranged.clone(),
            operands_end: self.unit.top,
        };
        self.other(0, Other::Mark(mark));
    }

    /// Tells the memory view that the innermost call is over. Library functions are not among the calls that it shows.
    pub(super) fn mark_return(&mut self) {
        let inlined_depth = self.unit.calls.len() - 1;
        if self.watched && self.tree[self.unit.calls[inlined_depth]].routine().is_none() {
            self.other(0, Other::Returns(inlined_depth));
        }
    }

    /// A function literal can't tell the value of a variable that it does not capture.
    fn answer(&mut self, number: usize, func: Option<FuncId>, variables: &[VarId]) {
        let call = func.filter(|_| variables.iter().all(|var| self.unit.homes.contains_key(var))).map(|func| {
            let (args, mut caps_if_read) = (self.unit.top, Vec::new());
            for (var, param) in variables.iter().zip(&self.tree[func].params) {
                let (ty, to) = (self.tree[*param].ty, self.reserve(self.tree[*param].ty));
                let is_by_value = ty == self.tree[*var].ty;
                let from = match self.variable(*var) {
                    Place::Memory(address, _) if !is_by_value => address,
                    place => self.read(place, ty, Some(to)),
                };
                self.copy(to, from, ty);
                caps_if_read.extend(self.unit.caps_if_read.get(var).filter(|_| is_by_value).map(|cap| (to, *cap)));
            }
            InquiryCall { code: self.code_of(func), args, caps_if_read }
        });
        self.other(0, Other::Answer(number, call));
    }
}
