//! Runs a variant of a chain, with one print added or other blocks at its end, to tell the reader where the results
//! differ.
//!
//! The compiler decides where a slice lives from everything that its function does with it. So one more print, or one
//! block fewer, can change a capacity further up in the program.

use std::rc::Rc;

use indexmap::IndexMap;

use super::Joined;
use super::plan::{Chain, Job, Plan};
use crate::diagnostic::Result;
use crate::go::Source;
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::{CapacityMismatch, Maker, Run};

impl Plan<'_> {
    /// Joins the code of these blocks of the chapter into one text.
    pub(super) fn joined(&self, blocks: &[usize]) -> Joined {
        Joined::of(blocks.iter().map(|block| &self.prepared(*block).code))
    }

    /// Parses `joined` as a program that records nothing for any view. It takes its `storage` from the block `leader`.
    pub(super) fn plain_source<'j>(&self, joined: &'j Joined, leader: usize) -> Result<Source<'j>> {
        joined.plain_source(self.prepared(leader).settings.storage.is_empty())
    }

    /// Runs `chain` with a statement that prints the value in prose `block` after the member at `position`. Returns the
    /// text that this statement prints.
    pub(super) fn printed_value(
        &self,
        chain: &Chain,
        position: usize,
        block: usize,
        target: Target,
        budget: &Budget,
    ) -> Result<String> {
        let joined = self.joined(&chain.with_value(position, block));
        let ran = self.plain_source(&joined, block).and_then(|source| source.run(target, budget));
        let mut ran = ran.map_err(|error| error.placed(|_| self.prepared(block).block.head))?;
        Ok(ran.blocks.swap_remove(position + 1).output)
    }

    /// Finds a slice whose capacity at the start of a side `branch` is not the capacity that the page showed earlier.
    ///
    /// `earlier` holds the branch's own runs of the blocks that it shares with its origin. The page shows those blocks
    /// as they run in the origin, where they are followed by other code.
    pub(super) fn capacity_mismatch(
        &self,
        branch: &Chain,
        earlier: &[Run],
        target: Target,
        budget: &Budget,
    ) -> Option<CapacityMismatch> {
        // A composite literal or a `make` has the same capacity on the stack and on the heap, so only other arrays can
        // differ.
        let may_differ =
            |run: &Run| run.arrays().any(|arrays| !matches!(arrays.kind.maker, Maker::Composite | Maker::Make));
        let Job::Chain(origin) = &self.jobs[branch.origin.filter(|_| earlier.iter().any(may_differ))?] else {
            unreachable!("a branch starts from a chain")
        };
        let settings = &self.prepared(origin.leader).settings;
        let is_on_page = origin.dependents.iter().any(|dependent| dependent.position < earlier.len())
            || origin.members[..earlier.len()]
                .iter()
                .any(|block| !self.prepared(*block).settings.show.value.is_empty());
        let is_comparable = settings.targets().is_ok_and(|targets| targets.contains(&target))
            && settings.storage == self.prepared(branch.leader).settings.storage;
        if !is_on_page || !is_comparable {
            return None;
        }
        // An error is ignored here. If the origin can't run, the build stops at one of the origin's own blocks.
        let joined = self.joined(&origin.members);
        let shown = self.plain_source(&joined, origin.leader).and_then(|source| source.run(target, budget)).ok()?;
        let (own, other) = (last_capacities(earlier), last_capacities(&shown.blocks[..earlier.len()]));
        own.into_iter().find_map(|(slice, cap_in_branch)| {
            let cap_in_chain = *other.get(&slice).filter(|cap| **cap != cap_in_branch)?;
            Some(CapacityMismatch { slice, cap_in_branch, cap_in_chain })
        })
    }
}

/// The capacity of each named slice at the end of these runs.
fn last_capacities(runs: &[Run]) -> IndexMap<Rc<str>, u64> {
    let slices = runs.iter().flat_map(|run| &run.slices);
    slices.filter_map(|slice| Some((slice.name.clone()?, slice.end.cap))).collect()
}

impl Chain {
    /// The chain's members, with the value in prose `block` inserted after the member at `position`.
    pub(super) fn with_value(&self, position: usize, block: usize) -> Vec<usize> {
        [&self.members[..=position], &[block], &self.members[position + 1..]].concat()
    }
}
