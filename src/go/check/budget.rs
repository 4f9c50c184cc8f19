//! Limits the work of checking, so that no program can hang the checker or overflow its stack.

use std::cell::Cell;

use crate::diagnostic::{Error, Kind, Result, Span};
use crate::go::constant::Constant;
use crate::limits;
use crate::message::message;

/// The deepest recursion. It is more than the parser allows, because declarations that refer to each other nest too.
const DEEPEST: usize = 2 * limits::NESTING;
/// The most that the nodes visited and the nodes in the tree may add up to while generic code is copied.
const MOST_WITH_INSTANCES: usize = 2 * limits::CODE_NODES;
/// The most nodes that may be visited by the time the initializers are sorted. Sorting visits a function once for each
/// initializer that reaches it.
const MOST_WITH_DEPENDENCIES: usize = 20 * limits::CODE_NODES;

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
            return Err(too_large(span));
        }
        if self.depth > DEEPEST {
            return Err(limits::too_deep(span));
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
        if self.visited_nodes + tree_nodes > MOST_WITH_INSTANCES { Err(too_large(span)) } else { Ok(()) }
    }

    /// Fails if finding the dependencies of the package's variables has visited too many nodes.
    pub(super) fn check_dependencies(&self, span: Span) -> Result<()> {
        if self.visited_nodes > MOST_WITH_DEPENDENCIES {
            return Err(Kind::Limit.at(span, message!(error.initializers_too_large)));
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
            return Err(Kind::Limit.at(span, message!(error.constants_too_slow)));
        }
        Ok(())
    }

    pub(super) fn constant_steps(&self) -> i64 {
        self.constant_steps.get()
    }
}

fn too_large(span: Span) -> Error {
    Kind::Limit.at(span, message!(error.instances_too_large))
}
