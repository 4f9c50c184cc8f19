//! Recognizes the ways of updating a variable whose order does not matter, such as `sum += v` and `s = append(s, v)`.
//!
//! Each of them reads its target too. That read is not recorded, since it is a part of the [`Change`].

use super::aliasing::Change;
use super::stmts::is_passive_mark;
use super::{Analysis, Result, require};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, ExprId, ExprKind, Stmt, StmtId};
use crate::go::types::{Shape, Type};

/// The two statements `slice[counter] = value; counter++`.
pub(super) struct Fill {
    slice: ExprId,
    counter: ExprId,
    value: ExprId,
    element: Type,
}

/// An assignment to `target` that combines it with `operand`, in the way that `change` says.
pub(super) struct Update {
    pub(super) target: ExprId,
    pub(super) operand: ExprId,
    pub(super) change: Change,
}

impl Analysis<'_> {
    /// Recognizes `s[i] = v; i++`, where the slice `s` and the `int` counter `i` are variables from outside the loop.
    pub(super) fn as_fill(&self, first: StmtId, second: StmtId) -> Option<Fill> {
        let tree = self.tree;
        let (target, value) = single_assignment(&tree[first])?;
        let ExprKind::Index { base: slice, index } = tree[target].kind else { return None };
        let Stmt::Update { op: BinaryOp::Add, target: counter, value: step } = tree[second] else { return None };
        let is_outer_variable = |id: ExprId| tree[id].var().is_some() && !self.is_local(id);
        let is_fill = tree[step].constant().and_then(|step| step.to_i128()) == Some(1)
            && tree[counter].ty == Type::INT
            && tree.is_same(index, counter)
            && is_outer_variable(counter)
            && is_outer_variable(slice)
            && self.types.shape(tree[slice].ty).is_slice();
        is_fill.then_some(Fill { slice, counter, value, element: tree[target].ty })
    }

    /// Records a [`Fill`]. A loop may have only one, since the evaluator tracks one range of filled elements.
    pub(super) fn fill(&mut self, fill: Fill) -> Result {
        require(!self.effects.fills)?;
        self.effects.fills = true;
        self.may_panic = true;
        self.expr(fill.slice)?;
        self.expr(fill.value)?;
        self.write(fill.counter, Some(Change::Append))?;
        self.write_class(self.memory(fill.element), Some(Change::Append))
    }

    /// Recognizes `if v > most { most = v }`, with any of `<`, `<=`, `>` and `>=`, and the operands either way round.
    pub(super) fn as_min_or_max(&self, condition: ExprId, then: &[StmtId], otherwise: &[StmtId]) -> Option<Update> {
        use BinaryOp::{Ge, Gt, Le, Lt};
        let tree = self.tree;
        let ExprKind::Binary { op: op @ (Gt | Ge | Lt | Le), left, right } = tree[condition].kind else { return None };
        let then: Vec<_> = then.iter().map(|stmt| &tree[*stmt]).filter(|stmt| !is_passive_mark(stmt)).collect();
        let ([only], []) = (&then[..], otherwise) else { return None };
        let (target, value) = single_assignment(only)?;
        if !self.is_totally_ordered(target) {
            return None;
        }
        let left_is_greater = matches!(op, Gt | Ge);
        let value_is_greater = if self.is_same_value(left, value) && tree.is_same(right, target) {
            left_is_greater
        } else if self.is_same_value(right, value) && tree.is_same(left, target) {
            !left_is_greater
        } else {
            return None;
        };
        let change = if value_is_greater { Change::Maximum } else { Change::Minimum };
        Some(Update { target, operand: value, change })
    }

    /// Whether `a` and `b` are the same expression, or the `len` or `cap` of the same expression.
    fn is_same_value(&self, a: ExprId, b: ExprId) -> bool {
        match (&self.tree[a].kind, &self.tree[b].kind) {
            (
                ExprKind::Builtin { builtin: measure @ (Builtin::Len | Builtin::Cap), args: a },
                ExprKind::Builtin { builtin, args: b },
            ) => builtin == measure && self.tree.is_same(a[0], b[0]),
            _ => self.tree.is_same(a, b),
        }
    }

    /// Recognizes `s = append(s, v)`, `x = x + v` and `x = max(x, v)`, given the two sides of the assignment.
    pub(super) fn as_update(&self, target: ExprId, value: ExprId) -> Option<Update> {
        let is_target = |id: &ExprId| self.tree.is_same(*id, target);
        let (change, operand) = match &self.tree[value].kind {
            ExprKind::Append { slice, items, spread: false }
                if items.len() == 1 && is_target(slice) && !self.is_local(target) =>
            {
                (Change::Append, items[0])
            }
            ExprKind::Binary { op, left, right } if is_target(left) => (self.operation(*op, target)?, *right),
            ExprKind::Builtin { builtin: builtin @ (Builtin::Min | Builtin::Max), args }
                if args.len() == 2 && args.iter().any(is_target) && self.is_totally_ordered(target) =>
            {
                let change = if *builtin == Builtin::Max { Change::Maximum } else { Change::Minimum };
                (change, if is_target(&args[0]) { args[1] } else { args[0] })
            }
            _ => return None,
        };
        Some(Update { target, operand, change })
    }

    /// Records what an [`Update`] reads and writes.
    pub(super) fn update(&mut self, Update { target, operand, change }: Update) -> Result {
        if let Change::Append = change {
            // A target such as `groups[v]` may be another slice in each iteration.
            let may_be_several = self.tree[target].var().is_none();
            self.effects.interleaves_growths |= self.effects.appends || may_be_several;
            self.effects.appends = true;
        }
        self.expr(operand)?;
        self.write(target, Some(change))
    }

    /// The kind of change that `target op= v` is, if its order does not matter. That takes integers: a sum of floats is
    /// rounded differently in another order, and `+` on strings keeps the order.
    pub(super) fn operation(&self, op: BinaryOp, target: ExprId) -> Option<Change> {
        use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
        if !self.types.shape(self.tree[target].ty).is_integer() {
            return None;
        }
        match op {
            Add | Sub => Some(Change::Operation(Add)),
            Mul | And | Or | Xor => Some(Change::Operation(op)),
            _ => None,
        }
    }

    /// Whether `id` is an integer or a string. Floats are left out, since NaN and -0 make their minimum depend on the
    /// order.
    fn is_totally_ordered(&self, id: ExprId) -> bool {
        matches!(self.types.shape(self.tree[id].ty), Shape::Int(_) | Shape::String)
    }
}

/// The target and the value of `stmt`, if it assigns to just one target.
fn single_assignment(stmt: &Stmt) -> Option<(ExprId, ExprId)> {
    let Stmt::Assign { targets, values, .. } = stmt else { return None };
    let (&[target], &[value]) = (&targets[..], &values[..]) else { return None };
    Some((target, value))
}
