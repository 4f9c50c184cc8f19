//! Decides where a concatenation, or a conversion to a string, puts the new string's bytes.
//!
//! ```go
//! kept = a + b          // escapes: the heap
//! println(a + b)        // does not escape: a stack buffer, if the result has at most 32 bytes
//! println(m[string(b)]) // no copy at all, because the string is gone before b can change
//! ```

use super::{Backing, Decider};
use crate::go::constant::Constant;
use crate::go::middle_end::escape::EscapeState;
use crate::go::tree::{Builtin, ExprId, ExprKind, Node, Stmt};
use crate::runtime::STACK_BUFFER_BYTES;

impl Decider<'_> {
    /// The backing of the string that `id` makes (`walkAddString` in `walk/expr.go`, and `walkBytesRunesToString` in
    /// `walk/convert.go`).
    pub(super) fn string_backing(&self, id: ExprId, state: EscapeState) -> Backing {
        if state.escapes || self.constant_bytes(id) >= STACK_BUFFER_BYTES { Backing::Heap } else { Backing::Buffer }
    }

    /// How many bytes the constant operands of the concatenation `id` have.
    fn constant_bytes(&self, id: ExprId) -> u64 {
        let length = |operand: &ExprId| match self.tree[*operand].constant() {
            Some(Constant::String(text)) => text.len() as u64,
            _ => 0,
        };

        self.tree.concatenated(id).iter().map(length).sum()
    }

    /// Decides the operands of `node` that make no string of their own. Those are the inner sums of `a + b + c`, and
    /// each `string(b)` that the compiler lets share the bytes of `b` (`OBYTES2STRTMP` in `walk/order.go`).
    pub(super) fn spare_strings(&mut self, node: Node) {
        let tree = self.tree;
        let id = match node {
            Node::Expr(id) => id,
            Node::Stmt(id) => {
                if let Stmt::Switch(switch) = &tree[id]
                    && let Some(subject) = switch.subject
                    && switch
                        .clauses
                        .iter()
                        .flat_map(|clause| &clause.cases)
                        .all(|case| tree[*case].constant().is_some())
                {
                    self.borrow_bytes(subject);
                }
                return;
            }
        };

        match tree[id].kind {
            ExprKind::Binary { op, left, right } if op.is_comparison() => {
                self.borrow_bytes(left);
                self.borrow_bytes(right);
            }
            ExprKind::Binary { .. } if self.input.types.shape(tree[id].ty).is_string() => self.spare_in_sum(id),
            ExprKind::MapIndex { key, .. } => self.borrow_in_key(key),
            ExprKind::Builtin { builtin: Builtin::Len, ref args } => self.borrow_bytes(args[0]),
            _ => {}
        }
    }

    fn spare_in_sum(&mut self, sum: ExprId) {
        // The outermost sum comes first in the walk, and deals with the whole chain.
        if self.inner_sums.remove(&sum) {
            return self.decide(sum, Backing::Borrowed);
        }
        let mut waiting = vec![sum];
        while let Some(id) = waiting.pop() {
            if let ExprKind::Binary { left, right, .. } = self.tree[id].kind {
                self.inner_sums.extend(Some(id).filter(|id| *id != sum));
                waiting.extend([left, right]);
            }
        }

        // If all other operands were empty, the result would be the borrowed string itself. A constant rules that out.
        if self.constant_bytes(sum) > 0 {
            for operand in self.tree.concatenated(sum) {
                self.borrow_bytes(operand);
            }
        }
    }

    /// Lets `key`, or each part of a key that is a struct or array literal, borrow its bytes (`mapKeyReplaceStrConv`).
    fn borrow_in_key(&mut self, key: ExprId) {
        if let ExprKind::Composite { elements } = &self.tree[key].kind {
            return elements.iter().for_each(|element| self.borrow_in_key(element.value));
        }
        self.borrow_bytes(key);
    }

    /// If `id` is `string(b)` for a slice of bytes, lets it share them. A string that escapes, as the key of
    /// `m[string(b)] = v` does, must be a copy.
    fn borrow_bytes(&mut self, id: ExprId) {
        if self.tree.is_string_of_bytes(id, self.input.types)
            && self.input.analysis.escapes.allocations.get(&id).is_some_and(|state| !state.escapes)
        {
            self.decide(id, Backing::Borrowed);
        }
    }
}
