//! Orders the package's initializer, which computes the parts of package variables that are not static data.
//!
//! Each such part is assigned in a statement of its own, so the order differs from that in a function:
//!
//! ```go
//! var pair = []int{n, next()} // becomes pair[0] = n; pair[1] = next(), so n is read before the call
//! ```

use rustc_hash::FxHashMap;

use super::Orderer;
use crate::go::choices::Question;
use crate::go::tree::{ExprId, ExprKind, Stmt, StmtId, VarId};

impl Orderer<'_> {
    /// Orders the initializer's statements, and adds checks for the two cases in which the compiler may read a package
    /// variable at another time than the source says. The program is refused if that would change the value.
    ///
    /// - An argument that is substituted for a parameter is read where the parameter is used. It is compared before and
    ///   after the statement.
    /// - For `var y = x`, the compiler may repeat the initializer of `x`. So `x`, and the variables that its
    ///   initializer reads, are compared with the values that they had when `x` was initialized.
    pub(super) fn initializer(&mut self, body: &[StmtId]) {
        let static_data = self.static_data;
        // For each variable that may be copied: the reads to check, each with the temporary that has its first value.
        let mut first_values = FxHashMap::<VarId, Vec<(VarId, ExprId)>>::default();
        for stmt in body {
            let substituted = static_data.substituted.get(stmt).into_iter().flatten();
            let before: Vec<_> = substituted.map(|read| (self.save_for_comparison(*read), *read)).collect();
            let target = if let Stmt::Assign { targets, .. } = &self.tree[*stmt] { Some(targets[0]) } else { None };
            self.stmt(*stmt);
            for (early, read) in before {
                self.compare(early, read, Question::Order);
            }
            for copied in static_data.copies.by_statement.get(stmt).into_iter().flatten() {
                for (early, read) in &first_values[copied] {
                    self.compare(*early, *read, Question::FirstValue);
                }
            }
            if let Some(var) = target.and_then(|target| self.tree[target].var())
                && let Some(reads) = static_data.copies.reads.get(&var)
            {
                first_values.insert(var, reads.iter().map(|read| (self.save_for_comparison(*read), *read)).collect());
            }
        }
    }

    /// Evaluates `id`, which is a computed part of otherwise static data, in a statement of its own.
    pub(super) fn dynamic_part(&mut self, id: ExprId) -> ExprId {
        let var = self.tree.temporary(self.tree[id].ty);
        self.with_temporaries(|this| {
            let value = this.operation(id, None);
            this.out.push(this.tree.define(var, value));
        });
        self.read_of(id, var)
    }

    /// Saves the current value of `read` in a new variable, for a later [`Self::compare`].
    fn save_for_comparison(&mut self, read: ExprId) -> VarId {
        let (var, value) = (self.tree.temporary(self.tree[read].ty), self.tree.add(self.tree[read].clone()));
        self.out.push(self.tree.define(var, value));
        var
    }

    /// Emits a check that `read` still has the value that is saved in `early`.
    fn compare(&mut self, early: VarId, read: ExprId, doubt: Question) {
        let mut expr = self.tree[read].clone();
        expr.kind = ExprKind::ReadTwice { early, late: self.tree.add(expr.clone()), doubt };
        let comparison = self.tree.add(expr);
        self.emit(Stmt::Eval(comparison));
    }
}
