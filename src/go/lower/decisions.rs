//! The instructions that let the evaluator measure a benchmark. They are emitted only in a program that has one.
//!
//! `eval/benchmark` needs to know where the iterations of the benchmark's loop begin and end, and the operands of each
//! *decision*. A decision is an operation whose outcome can stay the same for a long time while its operands change, as
//! that of `n > 1000` or `n / 1000` does.

use super::Lowerer;
use crate::go::code::{Decision, DecisionKind, Instr, Other, Slot};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{ExprId, ExprKind};
use crate::go::types::{Shape, Type};

impl Lowerer<'_> {
    /// Emits an instruction that notes the operands of a decision.
    pub(super) fn observe(&mut self, kind: DecisionKind, first: Slot, second: Slot) {
        if self.current.is_observed {
            let decision = self.executable.decisions.len() as u32;
            self.executable.decisions.push(Decision { span: self.current.span, kind });
            self.emit(Instr::Observe { kind, decision, first, second });
        }
    }

    /// Observes the operation `id`, which applies `op` to two values of type `ty`, if it is a decision. `right` is the
    /// expression of the second operand.
    pub(super) fn observe_operator(&mut self, id: ExprId, op: BinaryOp, ty: Type, right: ExprId, slots: [Slot; 2]) {
        if !self.current.is_observed || !self.plan.relevance.matters(id) {
            return;
        }
        let [first, second] = slots;
        // `x & 255` is the remainder of `x / 256`.
        let mask = self.tree[right].constant().and_then(|mask| mask.to_i128());
        let is_low_bits = mask.is_some_and(|mask| mask & (mask + 1) == 0);
        match (self.types.shape(ty), op) {
            (Shape::Int(_), BinaryOp::Rem) => self.observe(DecisionKind::Remainder, first, second),
            (Shape::Int(_), BinaryOp::And) if is_low_bits => self.observe(DecisionKind::Remainder, first, second),
            (Shape::Int(_), BinaryOp::Shr) => {
                let one = self.constant(1);
                let divisor = self.operate(BinaryOp::Shl, Type::INT64, one, second, None);
                self.observe(DecisionKind::Comparison, first, divisor);
            }
            (Shape::Int(_), BinaryOp::Div | BinaryOp::And | BinaryOp::AndNot | BinaryOp::Or) => {
                self.observe(DecisionKind::Comparison, first, second)
            }
            _ if op.is_comparison() => self.observe_comparison(ty, first, second),
            _ => {}
        }
    }

    /// Emits instructions that record the operands of a comparison of two values of type `ty`. From those, a benchmark's
    /// measurement can tell whether a later iteration may go another way.
    pub(super) fn observe_comparison(&mut self, ty: Type, first: Slot, second: Slot) {
        let types = self.types;
        match types.shape(ty) {
            Shape::Int(_) | Shape::Bool => self.observe(DecisionKind::Comparison, first, second),
            Shape::Float(_) => self.observe(DecisionKind::FloatComparison, first, second),
            // The second cell of a string is its length.
            Shape::String => self.observe(DecisionKind::Comparison, first + 1, second + 1),
            Shape::Struct(fields) if self.current.is_observed => {
                for (index, field) in fields.iter().enumerate() {
                    let offset = self.field_offset(ty, index);
                    self.observe_comparison(field.ty, first + offset, second + offset);
                }
            }
            _ => {}
        }
    }

    /// Observes the key of type `ty` that is looked up in a map. There is no second operand, so this is only a part of the
    /// hash by which iterations are compared.
    pub(super) fn observe_key(&mut self, ty: Type, key: Slot) {
        self.observe_comparison(ty, key, key);
    }

    /// Observes the check of the index in `id` against a length. A benchmark such as `s[i] = 0` would panic for a large
    /// `b.N`. But `s[i%len(s)]` can't, so there the index is observed only if the element's value matters.
    pub(super) fn observe_index(&mut self, id: ExprId, index: ExprId, slots: [Slot; 2]) {
        let wraps_around = matches!(self.tree[index].kind, ExprKind::Binary { op: BinaryOp::Rem | BinaryOp::And, .. });
        if self.tree[index].constant().is_none() && (!wraps_around || self.plan.relevance.matters(id)) {
            self.observe(DecisionKind::Comparison, slots[0], slots[1]);
        }
    }

    /// Whether `id` is the `b.N` of a `*testing.B` in the author's code.
    pub(super) fn is_benchmark_length(&self, id: ExprId) -> bool {
        self.program.uses.benchmarks && self.tree.is_benchmark_length(id, self.types)
    }

    /// The `b.N` in `left op right`, if that is the condition of a benchmark's loop, such as `i < b.N`.
    ///
    /// Any such comparison counts, even outside a loop. The evaluator then checks that there is only one, and that it is
    /// made exactly `b.N + 1` times.
    pub(super) fn limit_of_benchmark_loop(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprId> {
        [right, left].into_iter().find(|side| op.is_comparison() && self.is_benchmark_length(*side))
    }

    /// Evaluates `id`, which is the limit of a loop. If it is `b.N`, that does not count as a
    /// use of `b.N` which could make the iterations depend on it.
    pub(super) fn loop_limit(&mut self, id: ExprId) -> Slot {
        if !self.is_benchmark_length(id) {
            return self.value(id);
        }
        let storage = self.storage_of(id);
        self.read(storage, Type::INT, None)
    }

    /// Emits the boundary between two iterations of a loop whose limit is the `b.N` at `limit`.
    pub(super) fn iteration_boundary(&mut self, limit: ExprId) {
        self.emit_effect(Other::IterationBoundary(self.tree[limit].span.expect("the author wrote it")));
    }
}
