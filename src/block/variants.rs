//! Runs a chain as another program than the page's, to tell the reader where the two differ.
//!
//! The compiler decides where a slice lives from all that its function does with it. So one more print, or one block
//! fewer, can change a capacity further up.

use std::rc::Rc;

use indexmap::IndexMap;

use super::Joined;
use super::plan::{Chain, Job, Plan};
use crate::diagnostic::Result;
use crate::go::{ShownViews, Source};
use crate::limits::Budget;
use crate::runtime::Target;
use crate::trace::{CapacityMismatch, Maker, Run};

impl Plan<'_> {
    /// The code of these blocks of the chapter as one text.
    pub(super) fn joined(&self, blocks: &[usize]) -> Joined {
        Joined::of(blocks.iter().map(|block| self.prepared(*block).code.text()))
    }

    /// The program of `joined`, with nothing watched. It has the settings of the block `leader`.
    pub(super) fn plain_source<'j>(&self, joined: &'j Joined, leader: usize) -> Result<Source<'j>> {
        let pieces: Vec<_> = joined.pieces.iter().map(|piece| (*piece, ShownViews::default())).collect();
        Source::parse(&joined.text, &pieces, self.prepared(leader).settings.storage.is_empty())
    }

    /// What `chain` prints for the value in prose `block`, when a print of it follows the member at `position`.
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

    /// The first slice that has another capacity in the `earlier` runs of a side `branch`, which are those of the
    /// blocks that it goes on from, than the page shows for those blocks.
    pub(super) fn capacity_mismatch(
        &self,
        branch: &Chain,
        earlier: &[Run],
        target: Target,
        budget: &Budget,
    ) -> Option<CapacityMismatch> {
        // The capacity of a literal or a `make` is the same wherever its array is.
        let may_differ =
            |run: &Run| run.arrays().any(|arrays| !matches!(arrays.kind.maker, Maker::Composite | Maker::Make));
        let Job::Chain(origin) = &self.jobs[branch.origin.filter(|_| earlier.iter().any(may_differ))?] else {
            unreachable!("a branch starts from a chain")
        };
        let settings = &self.prepared(origin.leader).settings;
        let is_on_page = origin.dependents.iter().any(|(_, position)| *position < earlier.len())
            || origin.members[..earlier.len()]
                .iter()
                .any(|block| !self.prepared(*block).settings.show.value.is_empty());
        let is_comparable = settings.targets().is_ok_and(|targets| targets.contains(&target))
            && settings.storage == self.prepared(branch.leader).settings.storage;
        if !is_on_page || !is_comparable {
            return None;
        }
        // If that chain can't run, the build stops at one of its own blocks.
        let joined = self.joined(&origin.members);
        let shown = self.plain_source(&joined, origin.leader).and_then(|source| source.run(target, budget)).ok()?;
        let (own, other) = (last_capacities(earlier), last_capacities(&shown.blocks[..earlier.len()]));
        own.into_iter().find_map(|(slice, cap_in_branch)| {
            let cap_in_chain = *other.get(&slice).filter(|cap| **cap != cap_in_branch)?;
            Some(CapacityMismatch { slice, cap_in_branch, cap_in_chain })
        })
    }
}

/// The capacity that each slice has last got in these runs.
fn last_capacities(runs: &[Run]) -> IndexMap<Rc<str>, u64> {
    let slices = runs.iter().flat_map(|run| &run.slices);
    slices.filter_map(|slice| Some((slice.name.clone()?, slice.end.cap))).collect()
}

impl Chain {
    /// Its members, with the value in prose `block` after the one at `position`.
    pub(super) fn with_value(&self, position: usize, block: usize) -> Vec<usize> {
        [&self.members[..=position], &[block], &self.members[position + 1..]].concat()
    }
}
