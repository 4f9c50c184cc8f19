//! How a chapter's blocks hang together, for running some of them again.

use super::{Block, Job, Plan};
use crate::settings::{BlockKind, Entry, Settings, Tags};

/// A block that has been read. Other blocks are named by their place in the chapter.
pub(crate) struct Member<'p> {
    pub(crate) place: usize,
    pub(crate) block: &'p Block,
    pub(crate) kind: BlockKind,
    pub(crate) tags: Tags,
    pub(crate) entries: &'p [Entry],
    pub(crate) settings: &'p Settings,
    /// What runs of a Go block.
    pub(crate) code: &'p str,
    /// The first of all the blocks that it goes on from.
    pub(crate) root: usize,
    /// The one of those that chooses its releases.
    pub(crate) leader: usize,
}

impl Plan<'_> {
    /// In order, without the values in prose that see no chain.
    pub(crate) fn members(&self) -> Vec<Member<'_>> {
        let mut kin = vec![None::<(usize, usize)>; self.blocks.len()];
        for job in &self.jobs {
            let (root, leader) = match job {
                Job::Alone(block) => (*block, *block),
                Job::Chain(chain) => {
                    let earlier = chain.members[..chain.borrowed].last().and_then(|block| kin[*block]);
                    let inherits = !self.prepared(chain.leader).settings.names_targets();
                    (chain.members[0], earlier.filter(|_| inherits).map_or(chain.leader, |(_, leader)| leader))
                }
            };
            job.blocks().into_iter().for_each(|block| kin[block] = Some((root, leader)));
        }
        let member = |(place, (root, leader)): (usize, (usize, usize))| {
            let own = self.blocks[place].as_ref().ok().filter(|own| own.kind != BlockKind::Value || root != place)?;
            let (block, kind, tags, entries, settings, code) =
                (own.block, own.kind, own.tags, &own.entries, &own.settings, own.code.text());
            Some(Member { place, block, kind, tags, entries, settings, code, root, leader })
        };
        kin.into_iter().map(|kin| kin.expect("each block has a job")).enumerate().filter_map(member).collect()
    }
}

impl Job {
    /// Whether its results can change with the code or the releases of `block`.
    pub(crate) fn runs(&self, block: impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Alone(own) => block(*own),
            Self::Chain(chain) => chain.members.iter().copied().any(block),
        }
    }
}
