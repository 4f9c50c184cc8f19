//! Guesses which blocks go on from which, by the names that they use.
//!
//! A block that lacks a name is joined to the block that last declared it, with all those between, since a chain
//! of `continue` blocks has no gaps.

use rustc_hash::FxHashMap;

use super::Standing;
use super::examples::Example;
use crate::go;

/// Blocks are known by their place among the examples.
pub(super) struct Links {
    /// The block that each goes on from.
    pub(super) parents: Vec<Option<usize>>,
    /// Whether it may need what a block that does not run has done.
    pub(super) doubts: Vec<bool>,
    /// Those that need a name which no block before them has.
    pub(super) orphans: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Declared {
    block: usize,
    is_in_doubt: bool,
}

impl Links {
    pub(super) fn of(examples: &[Example], standings: &[Standing]) -> Self {
        let mut links =
            Self { parents: vec![None; examples.len()], doubts: vec![false; examples.len()], orphans: Vec::new() };
        let (mut declared, mut named) = (FxHashMap::<&str, Declared>::default(), FxHashMap::default());
        // The first block of each chain, with the last block of the chain before it.
        let (mut starts, mut last) = (Vec::<(usize, Option<usize>)>::new(), None);
        for (block, (example, standing)) in examples.iter().zip(standings).enumerate() {
            for name in &example.set_in_prose {
                declared.get_mut(&**name).into_iter().for_each(|declared| declared.is_in_doubt = true);
            }
            let names = go::unqualified_names(example.code.text());
            let lacks = standing.result.as_ref().map_or_else(|failure| failure.lacks.as_deref(), |_| None);
            let is_needed = |name: &&&str| {
                !standing.runs_alone && (lacks == Some(**name) || !example.declared.iter().any(|own| own == **name))
            };
            let needed: Vec<_> =
                names.iter().filter(is_needed).filter_map(|name| declared.get(name).copied()).collect();
            let first = match example.settings().and_then(|settings| settings.from.as_ref()) {
                Some(from) => named.get(&from.value).copied(),
                None if example.goes_on() => last,
                None => needed.iter().map(|declared| declared.block).min(),
            };
            let is_orphan = standing.is_pending && first.is_none();
            links.orphans.extend(is_orphan.then_some(block));
            links.doubts[block] = needed.iter().any(|declared| declared.is_in_doubt);
            let has_failed = standing.result.is_err() && (is_orphan || !standing.is_pending);
            if has_failed || links.doubts[block] {
                names.iter().for_each(|name| {
                    declared.get_mut(name).into_iter().for_each(|declared| declared.is_in_doubt = true)
                });
            }
            if let Some(first) = first.filter(|_| !has_failed) {
                links.parents[block] = if example.goes_on() { Some(first) } else { last };
                while let Some((start, before)) = starts.pop_if(|(start, _)| *start > first && !example.goes_on()) {
                    links.parents[start] = before;
                }
            }
            if standing.is_link && !is_orphan {
                starts.extend(links.parents[block].is_none().then_some((block, last)));
                declared.extend(
                    example.declared.iter().map(|name| (&**name, Declared { block, is_in_doubt: links.doubts[block] })),
                );
                named.extend(
                    example.settings().and_then(|settings| settings.name.as_ref()).map(|name| (&name.value, block)),
                );
                last = Some(block);
            }
        }
        links
    }

    /// From each first block to each last one.
    pub(super) fn chains(&self, is_link: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut is_last: Vec<_> = (0..self.parents.len()).map(&is_link).collect();
        let linked = self.parents.iter().enumerate().filter(|(block, _)| is_link(*block));
        linked.filter_map(|(_, parent)| *parent).for_each(|parent| is_last[parent] = false);
        let chain = |last| {
            Vec::from_iter(std::iter::successors(Some(last), |block| self.parents[*block])).into_iter().rev().collect()
        };
        (0..is_last.len()).filter(|block| is_last[*block]).map(chain).collect()
    }
}
