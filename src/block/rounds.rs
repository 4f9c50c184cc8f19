//! Runs a chapter's jobs in parallel, and hands out their results in the order of the blocks.
//!
//! The results of a large chapter may not fit in memory together. So the jobs run in rounds. A round keeps the results of
//! as many of the next blocks as fit, and the next round starts when those have been handed out. A real chapter takes one
//! round.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Evaluated, Plan, Workers};
use crate::diagnostic::Result;

/// About how much memory the results of one round may take.
const BYTES_PER_ROUND: usize = 64 << 20;

/// The results that a round has so far.
struct Round<T> {
    /// Each result with its size, by its block's index.
    results: BTreeMap<usize, (T, usize)>,
    bytes: usize,
    /// The blocks from this index on are left to a later round.
    end: usize,
}

impl<T> Round<T> {
    /// Stores a result. If the round is then too large, it gives up its last blocks, but never its only one.
    fn add(&mut self, block: usize, result: T, bytes: usize) {
        if block >= self.end {
            return;
        }
        let replaced = self.results.insert(block, (result, bytes));
        self.bytes = self.bytes + bytes - replaced.map_or(0, |(_, bytes)| bytes);
        while self.bytes > BYTES_PER_ROUND
            && self.results.len() > 1
            && let Some((last, (_, bytes))) = self.results.pop_last()
        {
            (self.end, self.bytes) = (last, self.bytes - bytes);
        }
    }
}

impl Plan<'_> {
    /// Runs all jobs, and passes each block's result to `finish` on the worker's thread. Returns the values from
    /// `finish` in the order of the blocks.
    pub(crate) fn evaluate_all<T: Send>(
        &self,
        workers: Workers,
        finish: impl Fn(usize, Result<Evaluated>) -> T + Sync,
    ) -> Vec<T> {
        self.evaluate_in_rounds(workers, finish, |_| 0).collect()
    }

    /// Like [`Self::evaluate_all`], but runs a round only when its first value is asked for. `size` tells about how much
    /// memory a value takes.
    pub(crate) fn evaluate_in_rounds<T: Send>(
        &self,
        workers: Workers,
        finish: impl Fn(usize, Result<Evaluated>) -> T + Sync,
        size: fn(&T) -> usize,
    ) -> impl Iterator<Item = T> {
        let mut start = 0;
        let next_round = move || {
            let round = (start < self.blocks.len()).then(|| self.round(start, workers, &finish, size))?;
            assert_eq!(round.results.len(), round.end - start, "each block has a job");
            start = round.end;
            Some(round.results.into_values().map(|(result, _)| result))
        };
        std::iter::from_fn(next_round).flatten()
    }

    /// Runs the round whose first block has the index `start`.
    fn round<T: Send>(
        &self,
        start: usize,
        workers: Workers,
        finish: &(impl Fn(usize, Result<Evaluated>) -> T + Sync),
        size: fn(&T) -> usize,
    ) -> Round<T> {
        let round = Mutex::new(Round { results: BTreeMap::new(), bytes: 0, end: self.blocks.len() });
        let locked = || round.lock().expect("storing can't fail");
        let is_wanted = |block: usize| (start..locked().end).contains(&block);
        let jobs = Vec::from_iter(self.jobs.iter().filter(|job| job.blocks().into_iter().any(is_wanted)));
        workers(jobs.len(), &|job, budget| {
            if !jobs[job].blocks().into_iter().any(is_wanted) {
                return;
            }
            self.evaluate_each(jobs[job], budget, &mut |block, evaluated| {
                if is_wanted(block) {
                    let result = finish(block, evaluated);
                    let bytes = size(&result);
                    locked().add(block, result, bytes);
                }
            });
        });
        round.into_inner().expect("storing can't fail")
    }
}
