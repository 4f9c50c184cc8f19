//! Runs a variant of a chain, with one print added or other blocks at its end, to tell the reader where the results
//! differ.
//!
//! The compiler decides where a slice lives from everything that its function does with it. So one more print, or one
//! block fewer, can change a capacity further up in the program.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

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
        let job = branch.origin.filter(|_| earlier.iter().any(may_differ))?;
        let Job::Chain(origin) = &self.jobs[job] else { unreachable!("a branch starts from a chain") };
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
        let shown = self.capacities_in(job, origin, target, budget)?;
        let own = IndexMap::<_, _>::from_iter(capacities(earlier).map(|capacity| (capacity.slice, capacity.cap)));
        let shown = shown.iter().take_while(|capacity| capacity.position < earlier.len());
        let shown = FxHashMap::from_iter(shown.map(|capacity| (&capacity.slice, capacity.cap)));
        own.into_iter().find_map(|(slice, cap_in_branch)| {
            let cap_in_chain = *shown.get(&slice).filter(|cap| **cap != cap_in_branch)?;
            Some(CapacityMismatch { slice: slice.into(), cap_in_branch, cap_in_chain })
        })
    }

    /// The capacities in the chain `origin`, which is the job with the index `job`. The chain is run only once on each
    /// target, however many branches ask. An error is ignored, since the build stops at one of the origin's own blocks.
    fn capacities_in(&self, job: usize, origin: &Chain, target: Target, budget: &Budget) -> Option<Arc<[Capacity]>> {
        let entry = Arc::clone(locked(&self.origins.0).entry(job).or_default());
        let mut known = locked(&entry);
        if let Some((_, capacities)) = known.iter().find(|(known, _)| *known == target) {
            return capacities.clone();
        }
        // An author's chain fails as a whole, so an endless loop need not be run on each of its targets.
        if !self.prepared(origin.leader).book.is_readers && known.iter().any(|(_, capacities)| capacities.is_none()) {
            return None;
        }
        // The run has steps of its own, so that no result depends on which branch comes first.
        let (joined, own_budget) = (self.joined(&origin.members), Budget::with_memory(budget.memory));
        let ran = self.plain_source(&joined, origin.leader).and_then(|source| source.run(target, &own_budget));
        let found = ran.ok().map(|ran| capacities(&ran.blocks).collect());
        if own_budget.was_short_of_memory() {
            // The branch is then run again with the whole memory limit, and asks again.
            budget.note_memory_shortage();
        } else {
            known.push((target, found.clone()));
        }
        found
    }
}

/// The capacity of a named slice at the end of the chain's member at `position`.
struct Capacity {
    position: usize,
    slice: String,
    cap: u64,
}

/// The capacities in one chain on each target that it has been run on. They are `None` if that run has failed.
type CapacitiesByTarget = Vec<(Target, Option<Arc<[Capacity]>>)>;

/// The capacities in the chains that side branches start from, by the index of each chain's job. Each chain has its own
/// lock, which is held while it runs.
#[derive(Default)]
pub(super) struct Origins(Mutex<FxHashMap<usize, Arc<Mutex<CapacitiesByTarget>>>>);

/// Locks `mutex`, even if a bug has made an earlier run panic while it held the lock.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The capacities at the end of each of a chain's `runs`, in order.
fn capacities(runs: &[Run]) -> impl Iterator<Item = Capacity> {
    runs.iter().enumerate().flat_map(|(position, run)| {
        run.slices.iter().filter_map(move |slice| {
            Some(Capacity { position, slice: slice.name.as_deref()?.to_owned(), cap: slice.end.cap })
        })
    })
}

impl Chain {
    /// The chain's members, with the value in prose `block` inserted after the member at `position`.
    pub(super) fn with_value(&self, position: usize, block: usize) -> Vec<usize> {
        [&self.members[..=position], &[block], &self.members[position + 1..]].concat()
    }
}
