//! The points at which the program is looked at.

use rustc_hash::FxHashSet;

use super::Lowerer;
use super::places::Place;
use crate::go::code::{self, Other, Watched};
use crate::go::tree::{FuncId, Mark, Moment, Stmt, Tree, VarId};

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

impl Lowerer<'_> {
    pub(super) fn mark(&mut self, mark: &Mark) {
        self.blame(mark.span);
        if let Moment::Answers(number, func) = mark.moment {
            return self.answer(number, func, &mark.visible);
        }
        let watched = |var: &VarId| {
            let variable = &self.tree[*var];
            Some(Watched {
                name: variable.name.clone()?,
                ty: variable.ty,
                span: variable.span,
                home: *self.unit.homes.get(var)?,
            })
        };
        let inlined_depth = self.unit.names.len() - 1;
        let (function, variables) =
            (self.unit.names[inlined_depth].clone(), mark.visible.iter().filter_map(watched).collect());
        let (Mark { span, moment, in_loop, .. }, operands, ranged) =
            (mark, mark.operands.clone(), self.unit.ranged.clone());
        self.other(
            0,
            Other::Mark(code::Mark {
                span: *span,
                moment: *moment,
                in_loop: *in_loop,
                function,
                inlined_depth,
                variables,
                operands,
                ranged,
            }),
        );
    }

    /// A function literal can't tell the value of a variable that it does not capture.
    fn answer(&mut self, number: usize, func: Option<FuncId>, variables: &[VarId]) {
        let call = func.filter(|_| variables.iter().all(|var| self.unit.homes.contains_key(var))).map(|func| {
            let first = self.unit.top;
            for (var, param) in variables.iter().zip(&self.tree[func].params) {
                let (ty, to) = (self.tree[*param].ty, self.reserve(self.tree[*param].ty));
                let from = match self.variable(*var) {
                    Place::Memory(address, _) if ty != self.tree[*var].ty => address,
                    place => self.read(place, ty, Some(to)),
                };
                self.copy(to, from, ty);
            }
            (self.code_of(func), first)
        });
        self.other(0, Other::Answer(number, call));
    }
}
