//! Builds a chapter with the tags that `audit --adopt` proposes, before they are written to its file.
//!
//! It uses the same code as a real build. A false claim that the audit has reported is no obstacle, because the author is
//! meant to correct it.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Task;
use crate::block::{Job, Plan};
use crate::chapter::{Chapter, Found};
use crate::diagnostic::{Diagnostic, Error, Kind, Span};
use crate::host::workers;
use crate::render::Shown;

/// The text to add to one opening fence.
pub(super) struct Tag {
    pub(super) fence: Span,
    pub(super) text: String,
    /// The index of the example that the block is, or whose output it shows.
    pub(super) example: usize,
    pub(super) is_output: bool,
}

pub(super) struct Rehearsal<'a> {
    task: &'a Task<'a>,
    /// The offsets of the claims that the audit has found to be stale or wrong.
    alarms: FxHashSet<usize>,
    /// The offsets of the tagged blocks that fail even before anything is adopted.
    failing: FxHashSet<usize>,
    /// The stretches of the text in which tagged blocks depend on each other.
    chains: Vec<Range<usize>>,
    /// The jobs that are known to pass, each as the offsets and the info strings of its blocks.
    passed: FxHashSet<Vec<(usize, String)>>,
}

/// A chapter with tags added.
struct Draft<'t> {
    tags: &'t [Tag],
    /// For each tag, the offset in the draft at which its text ends.
    ends: Vec<usize>,
    blocks: Vec<Found>,
}

impl<'t> Draft<'t> {
    fn new(original: &str, tags: &'t [Tag]) -> Self {
        let (mut text, mut ends, mut copied) = (String::new(), Vec::new(), 0);
        for tag in tags {
            text.extend([&original[std::mem::replace(&mut copied, tag.fence.end)..tag.fence.end], &tag.text]);
            ends.push(text.len());
        }
        Self { tags, ends, blocks: Chapter::of(text + &original[copied..]).blocks() }
    }

    /// Translates an offset in the draft to one in the original.
    fn original(&self, at: usize) -> usize {
        let before = self.ends.partition_point(|end| *end <= at).checked_sub(1);
        before.map_or(at, |tag| self.tags[tag].fence.end + at - self.ends[tag])
    }

    fn start_of(&self, block: usize) -> usize {
        self.original(self.blocks[block].block.head.start)
    }

    /// The index of the block's tag or, if it was tagged before, that of the last tag above it.
    fn tag_of(&self, block: usize) -> usize {
        self.tags.partition_point(|tag| tag.fence.start <= self.start_of(block)).saturating_sub(1)
    }
}

impl<'a> Rehearsal<'a> {
    pub(super) fn new(task: &'a Task<'a>, alarms: Vec<Span>) -> Self {
        let alarms = alarms.into_iter().map(|span| span.start).collect();
        let mut rehearsal =
            Self { task, alarms, failing: FxHashSet::default(), chains: Vec::new(), passed: FxHashSet::default() };
        let draft = Draft::new(task.text, &[]);
        let plan = Plan::of(draft.blocks.iter().map(|found| &found.block), task.book);
        rehearsal.chains =
            plan.members().iter().map(|own| draft.start_of(own.root)..draft.start_of(own.index)).collect();
        let errors: Vec<_> = plan.jobs.par_iter().flat_map(|job| rehearsal.errors(&draft, &plan, job)).collect();
        rehearsal.failing = errors.iter().map(|(block, _)| draft.start_of(*block)).collect();
        rehearsal
    }

    /// Whether a tag at `fence` would come between a block and a later block or value that goes on from it.
    pub(super) fn is_inside_chain(&self, fence: Span) -> bool {
        self.chains.iter().any(|chain| chain.contains(&fence.start))
    }

    /// For each chain that would stop the build, the index of the tag to blame, and the reason.
    pub(super) fn refusals(&mut self, tags: &[Tag]) -> Vec<(usize, String)> {
        if tags.is_empty() {
            return Vec::new();
        }
        let draft = Draft::new(self.task.text, tags);
        let plan = Plan::of(draft.blocks.iter().map(|found| &found.block), self.task.book);
        let identity = |job: &Job| {
            Vec::from_iter(
                job.needed_blocks().into_iter().map(|at| (draft.start_of(at), draft.blocks[at].block.info.clone())),
            )
        };
        let untried = plan.jobs.par_iter().filter(|job| !self.passed.contains(&identity(job)));
        let tried: Vec<_> = untried.map(|job| (job, self.blame(&draft, &plan, job))).collect();
        self.passed.extend(tried.iter().filter(|(_, blamed)| blamed.is_none()).map(|(job, _)| identity(job)));
        tried.into_iter().filter_map(|(_, blamed)| blamed).collect()
    }

    /// The errors of a job's blocks that are new, in the order of the blocks.
    fn errors(&self, draft: &Draft<'_>, plan: &Plan<'_>, job: &Job) -> Vec<(usize, Error)> {
        let is_reported = |error: &Diagnostic| {
            error.kind == Kind::Expectation && self.alarms.contains(&draft.original(error.span.start))
        };
        let mut errors = Vec::new();
        for (block, evaluated) in workers::within_memory(|budget| plan.evaluate(job, budget)) {
            let Err(error) = evaluated.and_then(|evaluated| Shown::of(&evaluated, self.task.book.language)) else {
                continue;
            };
            if !error.all().all(is_reported) && !self.failing.contains(&draft.start_of(block)) {
                errors.push((block, error));
            }
        }
        errors
    }

    /// If the job has a new error, the tag to blame and the reason.
    fn blame(&self, draft: &Draft<'_>, plan: &Plan<'_>, job: &Job) -> Option<(usize, String)> {
        let (block, error) = self.errors(draft, plan, job).into_iter().next()?;
        let reason = format!("the build would stop: {}", error.message.english());
        // A later block can change the results of an earlier one, as a print does that makes a slice escape. So the chain
        // is run again with fewer and fewer blocks, to see whether the error goes away.
        let fails_with_blocks_up_to = |last: &usize| {
            let plan = Plan::of(draft.blocks[..=*last].iter().map(|found| &found.block), self.task.book);
            let own = plan.jobs.iter().filter(|job| job.blocks().contains(&block));
            own.flat_map(|job| self.errors(draft, &plan, job))
                .any(|(own, error)| own == block && error.kind == Kind::Expectation)
        };
        let mut later: Vec<_> = job.needed_blocks().into_iter().filter(|other| *other >= block).collect();
        later.sort_unstable();
        let passing = if error.kind == Kind::Expectation {
            later.partition_point(|last| !fails_with_blocks_up_to(last))
        } else {
            0
        };
        Some(match later.get(passing).filter(|_| passing > 0) {
            Some(culprit) => {
                (draft.tag_of(*culprit), "joining it to the blocks above would change one of their results".to_owned())
            }
            None => (draft.tag_of(block), reason),
        })
    }
}
