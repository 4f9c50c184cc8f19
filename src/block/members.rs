//! Describes how a chapter's blocks depend on each other.
//!
//! The playground needs this to run again just those blocks whose results a reader's edit can change.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::chain_program::ChainProgram;
use super::{Block, Job, Plan};
use crate::settings::{BlockKind, Entry, Need, Playground, Settings, Tags};

/// A block whose settings were read without an error. Blocks are identified by their index in the chapter.
pub(crate) struct Member<'p> {
    pub(crate) index: usize,
    pub(crate) block: &'p Block,
    pub(crate) kind: BlockKind,
    pub(crate) tags: Tags,
    pub(crate) entries: &'p [Entry],
    pub(crate) settings: &'p Settings,
    /// The code that runs, with its hidden lines. It is empty for a block that is not Go.
    pub(crate) code: &'p str,
    /// The indexes of the lines of `code` that get no number, because the page hides them or leaves them out.
    pub(crate) unnumbered: Vec<usize>,
    /// The first block of the program that this block is part of. A side branch has the root of the chain that it
    /// branches from.
    pub(crate) root: usize,
    /// The block whose `go` and `arch` settings apply to this block.
    pub(crate) leader: usize,
}

impl Plan<'_> {
    /// The chapter's blocks in order. A value in prose that uses no block's variables is left out, since no edit can
    /// change it.
    pub(crate) fn members(&self) -> Vec<Member<'_>> {
        #[derive(Clone, Copy)]
        struct Ancestors {
            root: usize,
            leader: usize,
        }

        let mut ancestors = vec![None::<Ancestors>; self.blocks.len()];
        let mut unnumbered = FxHashMap::default();
        for job in &self.jobs {
            if let Job::Chain(chain) = job {
                unnumbered.extend(ChainProgram::new(self, chain).unnumbered_lines());
            }
            let found = match job {
                Job::Alone(block) => Ancestors { root: *block, leader: *block },
                Job::Chain(chain) => {
                    let branched_from = chain.members[..chain.shared].last().and_then(|block| ancestors[*block]);
                    let leader = match branched_from {
                        Some(earlier) if !self.prepared(chain.leader).settings.names_targets() => earlier.leader,
                        _ => chain.leader,
                    };
                    Ancestors { root: chain.members[0], leader }
                }
            };
            for block in job.blocks() {
                ancestors[block] = Some(found);
            }
        }
        let mut members = Vec::new();
        for (index, found) in ancestors.into_iter().enumerate() {
            let Ancestors { root, leader } = found.expect("each block has a job");
            let Ok(prepared) = &self.blocks[index] else { continue };
            if prepared.kind == BlockKind::Value && root == index {
                continue;
            }
            members.push(Member {
                index,
                block: prepared.block,
                kind: prepared.kind,
                tags: prepared.tags,
                entries: &prepared.entries,
                settings: &prepared.settings,
                code: prepared.code.text(),
                unnumbered: unnumbered.remove(&index).unwrap_or_default(),
                root,
                leader,
            });
        }
        members
    }

    /// The Go blocks that a later block with the same root leaves out of its program. Such a block fails on purpose, or
    /// the later one branches off before it with `from`.
    pub(crate) fn skipped_by_later_blocks(&self) -> BTreeSet<usize> {
        let chains = || self.jobs.iter().filter_map(|job| if let Job::Chain(chain) = job { Some(chain) } else { None });
        let mut by_root = FxHashMap::<_, BTreeSet<_>>::default();
        for chain in chains() {
            by_root.entry(chain.members[0]).or_default().extend(&chain.members[chain.shared..]);
        }
        let mut skipped = BTreeSet::new();
        for chain in chains() {
            for pair in chain.members[chain.shared.saturating_sub(1)..].windows(2) {
                skipped.extend(by_root[&chain.members[0]].range(pair[0] + 1..pair[1]));
            }
        }
        skipped
    }

    /// Whether an `output` block that follows a reader's changes shows what the Go block `block` prints.
    pub(crate) fn leaves_output_to_later_block(&self, block: usize) -> bool {
        let shows_output = |dependent: usize| {
            let prepared = self.prepared(dependent);
            prepared.kind == BlockKind::Output
                && prepared.settings.needs(Need::OutputOnPage)
                && prepared.settings.playground != Playground::Off
        };
        self.jobs.iter().any(|job| match job {
            Job::Alone(_) => false,
            Job::Chain(chain) => {
                chain.dependents.iter().any(|later| chain.members[later.position] == block && shows_output(later.block))
            }
        })
    }
}

impl Job {
    /// Whether the job runs the code of any block for which `is_wanted` returns true.
    pub(crate) fn runs(&self, is_wanted: impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Alone(own) => is_wanted(*own),
            Self::Chain(chain) => chain.members.iter().copied().any(is_wanted),
        }
    }
}
