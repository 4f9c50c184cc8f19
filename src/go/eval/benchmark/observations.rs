//! Sums up the operands of a benchmark's decisions, such as the two sides of a comparison, or an index and its length.
//!
//! The summary has two parts. One hash of all operands tells whether an iteration is a repeat of an earlier one. And for
//! each decision, the [`Extremes`] of a whole run tell whether it is getting closer to another outcome.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::Span;
use crate::go::code::{Decision, DecisionKind};
use crate::go::eval::context::Context;

/// An odd number with well-mixed bits, by which the hash is multiplied. It is 2⁶⁴ divided by the golden ratio.
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// What the operands of one decision have been during a run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extremes {
    /// The smallest distance between the two operands. It is `u64::MAX` if the decision has not been made.
    pub(super) closest: u64,
    /// The largest first operand.
    pub(super) largest: u64,
}

impl Extremes {
    const NONE: Self = Self { closest: u64::MAX, largest: 0 };

    #[inline(always)]
    fn add(&mut self, kind: DecisionKind, first: u64, second: u64) {
        let distance = match kind {
            // The bits of positive floats are ordered as the floats are.
            DecisionKind::FloatComparison => (f64::from_bits(first) - f64::from_bits(second)).abs().to_bits(),
            _ => (first as i64).abs_diff(second as i64),
        };
        self.closest = self.closest.min(distance);
        self.largest = self.largest.max(first);
    }
}

#[derive(Default)]
pub(crate) struct Observations {
    /// The hash of the operands since the last boundary between two iterations.
    hash: u64,
    /// The extremes of each of `Executable::decisions`. The list is empty until a benchmark runs.
    in_code: Vec<Extremes>,
    /// The extremes of the decisions that are made in Rust, such as whether a `strings.Builder` has to grow.
    in_evaluator: IndexMap<Decision, Extremes, FxBuildHasher>,
}

impl Observations {
    /// Starts a new run of a program that has this many decisions in its code.
    pub(super) fn reset(&mut self, decisions: usize) {
        self.in_code = vec![Extremes::NONE; decisions];
        self.in_evaluator.clear();
    }

    /// Adds a number to the hash.
    #[inline(always)]
    pub(crate) fn mix(&mut self, number: u64) {
        // Adding 1 makes a run of zeros count, too.
        self.hash = (self.hash.rotate_left(23) ^ number).wrapping_add(1).wrapping_mul(MULTIPLIER);
    }

    pub(super) fn take_hash(&mut self) -> u64 {
        std::mem::take(&mut self.hash)
    }

    #[inline(always)]
    fn mix_operands(&mut self, kind: DecisionKind, first: u64, second: u64) {
        if kind != DecisionKind::Remainder {
            self.mix(first);
        }
        self.mix(second);
    }

    /// Notes the operands of the decision with this index in `Executable::decisions`.
    #[inline(always)]
    pub(crate) fn observe(&mut self, decision: u32, kind: DecisionKind, first: u64, second: u64) {
        self.mix_operands(kind, first, second);
        if let Some(extremes) = self.in_code.get_mut(decision as usize) {
            extremes.add(kind, first, second);
        }
    }

    /// The extremes of each decision that has been made in this run. `decisions` are those of the code.
    pub(super) fn extremes(&self, decisions: &[Decision]) -> ExtremesByDecision {
        let in_code = decisions.iter().zip(&self.in_code).enumerate().map(|(at, pair)| (Some(at), pair));
        let in_evaluator = self.in_evaluator.iter().map(|pair| (None, pair));
        let made = in_code.chain(in_evaluator).filter(|(_, (_, extremes))| extremes.closest != u64::MAX);
        made.map(|(at, (decision, extremes))| ((at, *decision), *extremes)).collect()
    }
}

/// Extremes by the index of their decision in the code, if it has one, and by the decision itself.
pub(super) type ExtremesByDecision = IndexMap<(Option<usize>, Decision), Extremes, FxBuildHasher>;

impl Context<'_> {
    /// Notes the operands of a decision that the evaluator makes for the running expression, if a benchmark is running.
    #[inline]
    pub(crate) fn observe_decision(&mut self, kind: DecisionKind, first: u64, second: u64) {
        if !self.benchmarks.running.is_empty() {
            self.benchmarks.observations.observe_at(self.here, kind, first, second);
        }
    }

    /// Adds the arguments of a library function that is written in Rust to the hash, since any of them may decide
    /// something there. Pointers are left out, because they differ even between iterations that are alike.
    #[inline]
    pub(crate) fn observe_arguments(&mut self, cells: &[u64]) {
        if !self.benchmarks.running.is_empty() {
            for cell in cells.iter().filter(|cell| !self.heap.is_pointer(**cell)) {
                self.benchmarks.observations.mix(*cell);
            }
        }
    }
}

impl Observations {
    fn observe_at(&mut self, span: Span, kind: DecisionKind, first: u64, second: u64) {
        self.mix_operands(kind, first, second);
        self.in_evaluator.entry(Decision { span: Some(span), kind }).or_insert(Extremes::NONE).add(kind, first, second);
    }
}
