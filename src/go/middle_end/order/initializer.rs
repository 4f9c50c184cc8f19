//! The code that gives the package's variables what the linker has not laid out.
//!
//! ```go
//! var pair = []int{n, next()} // becomes pair[0] = n; pair[1] = next(), so n is read before the call
//! ```

use rustc_hash::FxHashMap;

use super::Orderer;
use crate::go::choices::Question;
use crate::go::tree::{ExprId, ExprKind, Stmt, StmtId, VarId};

impl Orderer<'_> {
    /// Where the compiler reads a variable at another time than the program says, it must not have changed in between.
    pub(super) fn initializer(&mut self, body: &[StmtId]) {
        let (layout, mut first_values) = (self.layout, FxHashMap::<VarId, Vec<(VarId, ExprId)>>::default());
        for stmt in body {
            let before = layout.substituted.get(stmt).into_iter().flatten();
            let before: Vec<_> = before.map(|read| (self.keep(*read), *read)).collect();
            let target = if let Stmt::Assign { targets, .. } = &self.tree[*stmt] { Some(targets[0]) } else { None };
            self.stmt(*stmt);
            before.into_iter().for_each(|(early, read)| self.compare(early, read, Question::Order));
            for (early, read) in layout.copies.of.get(stmt).into_iter().flatten().flat_map(|var| &first_values[var]) {
                self.compare(*early, *read, Question::FirstValue);
            }
            if let Some((var, reads)) = target.and_then(|id| layout.copies.reads.get_key_value(&self.tree[id].var()?)) {
                first_values.insert(*var, reads.iter().map(|read| (self.keep(*read), *read)).collect());
            }
        }
    }

    /// A part of a value that is laid out has a statement of its own.
    pub(super) fn part(&mut self, id: ExprId) -> ExprId {
        let var = self.tree.temporary(self.tree[id].ty);
        self.scoped(|own| {
            let value = own.whole(id, None);
            own.out.push(own.tree.define(var, value));
        });
        self.stand_in(id, var)
    }

    fn keep(&mut self, read: ExprId) -> VarId {
        let (var, value) = (self.tree.temporary(self.tree[read].ty), self.tree.add(self.tree[read].clone()));
        self.out.push(self.tree.define(var, value));
        var
    }

    fn compare(&mut self, early: VarId, read: ExprId, doubt: Question) {
        let mut expr = self.tree[read].clone();
        expr.kind = ExprKind::ReadTwice { early, late: self.tree.add(expr.clone()), doubt };
        let comparison = self.tree.add(expr);
        self.emit(Stmt::Eval(comparison));
    }
}
