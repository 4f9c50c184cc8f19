//! A chain of Go blocks as the text of one program, with what each block's views need recorded.

use super::plan::{Chain, Plan};
use super::{Joined, Prepared};
use crate::claims::{self, Claim};
use crate::diagnostic::{Error, Result};
use crate::go::{ShownViews, Source};
use crate::settings::{BlockKind, Need, View};

/// The joined code of a chain. The members come first, and the expressions of the values in prose follow them.
pub(super) struct ChainProgram<'p, 'a> {
    pub(super) plan: &'p Plan<'a>,
    pub(super) chain: &'p Chain,
    pub(super) joined: Joined,
    /// For each piece of `joined`, the index in the chapter of the block that it came from.
    owners: Vec<usize>,
}

impl<'p, 'a> ChainProgram<'p, 'a> {
    pub(super) fn new(plan: &'p Plan<'a>, chain: &'p Chain) -> Self {
        let dependents = chain.dependents.iter().map(|dependent| dependent.block);
        let values = dependents.filter(|block| plan.prepared(*block).kind == BlockKind::Value);
        let owners: Vec<_> = chain.members.iter().copied().chain(values).collect();
        Self { plan, chain, joined: plan.joined(&owners), owners }
    }

    pub(super) fn member(&self, position: usize) -> &'p Prepared<'a> {
        self.plan.prepared(self.chain.members[position])
    }

    pub(super) fn leader(&self) -> &'p Prepared<'a> {
        self.plan.prepared(self.chain.leader)
    }

    /// Translates the spans of an error from the joined text to the chapter.
    pub(super) fn locate_in_chapter(&self, error: Error) -> Error {
        error.placed(|span| {
            let (piece, span) = self.joined.locate(span);
            self.plan.prepared(self.owners[piece]).in_chapter(span)
        })
    }

    /// For each member, the blocks that show its results. These are the member itself, unless it is shared with another
    /// chain, and the `output` blocks that refer to it.
    pub(super) fn showing_blocks(&self) -> Vec<Vec<&'p Prepared<'a>>> {
        let mut showing = vec![Vec::new(); self.chain.members.len()];
        for (position, blocks) in showing.iter_mut().enumerate().skip(self.chain.shared) {
            blocks.push(self.member(position));
        }
        for dependent in &self.chain.dependents {
            showing[dependent.position].push(self.plan.prepared(dependent.block));
        }
        for blocks in &mut showing {
            blocks.retain(|block| block.kind != BlockKind::Value);
        }
        showing
    }

    /// Parses the program. Also returns the claims that each member's comments make.
    pub(super) fn source(&self) -> Result<(Source<'_>, Vec<Vec<Claim>>)> {
        let mut blocks = Vec::new();
        for (position, showing) in self.showing_blocks().iter().enumerate() {
            blocks.push((self.joined.pieces[position], self.shown_views(position, showing)));
        }
        let has_stack_buffers = self.leader().settings.storage.is_empty();
        let mut source = Source::parse(&self.joined.text, &blocks, has_stack_buffers)?;
        let claims = (0..blocks.len())
            .map(|position| claims::read(&mut source, position, self.member(position).settings.quoting()))
            .collect();
        Ok((source, claims))
    }

    /// Says what a run must record for the member at `position`, given the blocks that show its results.
    fn shown_views(&self, position: usize, showing: &[&Prepared<'_>]) -> ShownViews {
        let needs = |need| showing.iter().any(|block| block.settings.needs(need));
        // A member is drawn only once, so the first block with a picture chooses the variables.
        let picture = showing.iter().map(|block| &block.settings).find(|settings| settings.needs(Need::Frames));
        let start = self.joined.pieces[position].start;
        ShownViews {
            growths: needs(Need::Growths),
            allocations: needs(Need::Allocations),
            placements: needs(Need::Placements),
            reasons: needs(Need::Reasons),
            memory: needs(Need::Frames),
            steps: needs(Need::Steps),
            picked: picture.iter().flat_map(|settings| &settings.vars).map(|name| name.value.clone()).collect(),
            over_calls: picture.is_some_and(|settings| settings.over_calls),
            hidden: self.member(position).code.hidden_lines().map(|line| line.shifted(start)).collect(),
            values: needs(Need::Values),
            // After an edit, the playground gives a block that shows only its code the default view too.
            values_if_silent: needs(Need::ValuesIfSilent)
                || showing.iter().any(|block| block.book.is_readers && block.settings.show.value == [View::Code]),
            is_lenient: self.member(position).code.is_lenient(),
            must_pass: self.member(position).tags.should_fail.is_none() && !self.member(position).book.is_readers,
            ..ShownViews::default()
        }
    }
}
