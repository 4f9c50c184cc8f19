//! Limits the work of checking, so that no program can hang the checker or overflow its stack.

use std::cell::Cell;

use crate::diagnostic::{Result, Span};
use crate::go::constant::Constant;
use crate::limits::{self, Limit};

/// The deepest recursion. It is more than the parser allows, because declarations that refer to each other nest too.
const DEEPEST: usize = 2 * limits::NESTING;
/// The most that the nodes visited and the nodes in the tree may add up to while generic code is copied.
const MOST_WITH_INSTANCES: usize = 2 * limits::CODE_NODES;

/// The work that the checker has done so far.
#[derive(Default)]
pub(super) struct Budget {
    /// The current depth of recursion.
    depth: usize,
    visited_nodes: usize,
    /// The cost of the constants, in the steps that also limit a run.
    constant_steps: Cell<i64>,
}

impl Budget {
    /// Counts the node at `span`, and goes one level deeper until [`Self::leave`].
    pub(super) fn enter(&mut self, span: Span) -> Result<()> {
        self.count_node();
        if self.visited_nodes > limits::CODE_NODES {
            return Err(Limit::CodeNodes.at(span));
        }
        if self.depth > DEEPEST {
            return Err(Limit::Nesting.at(span));
        }
        self.depth += 1;
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn count_node(&mut self) {
        self.visited_nodes += 1;
    }

    /// Fails if copying generic code has made the tree too large. The tree now has `tree_nodes` nodes.
    pub(super) fn check_instances(&self, tree_nodes: usize, span: Span) -> Result<()> {
        if self.visited_nodes + tree_nodes > MOST_WITH_INSTANCES { Err(Limit::CodeNodes.at(span)) } else { Ok(()) }
    }

    /// Fails if finding the dependencies of the package's variables has visited too many nodes.
    pub(super) fn check_dependencies(&self, span: Span) -> Result<()> {
        if self.visited_nodes > limits::INITIALIZER_NODES {
            return Err(Limit::InitializerNodes.at(span));
        }
        Ok(())
    }

    /// Charges for having computed `constant`. An integer or a string costs one step per bit, for the memory that it
    /// takes. A fraction costs quadratically more, because it is reduced by a greatest common divisor.
    pub(super) fn charge_constant(&self, constant: &Constant, span: Span) -> Result<()> {
        let bits = constant.bits().min(8 * limits::BLOCK_BYTES as u64);
        let steps = if constant.number().is_some_and(|number| !number.is_integer()) { bits * bits / 8 } else { bits };
        self.constant_steps.set(self.constant_steps.get() + steps as i64);
        if self.constant_steps.get() > limits::STEPS_PER_RUN {
            return Err(Limit::ConstantSteps.at(span));
        }
        Ok(())
    }

    pub(super) fn constant_steps(&self) -> i64 {
        self.constant_steps.get()
    }
}
