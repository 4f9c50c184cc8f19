//! Guesses which blocks continue which, from the names that they use.
//!
//! If a block uses a name that it does not declare, it is joined to the nearest earlier block that declares that name.
//! The blocks in between join the chain too, because a chain of `continue` blocks can't skip any.

use rustc_hash::FxHashMap;

use super::BlockState;
use super::examples::Example;
use crate::go;

/// The guessed chains. A block is identified by its index among the examples.
pub(super) struct Links {
    /// For each block, the block that it continues.
    pub(super) parents: Vec<Option<usize>>,
    /// For each block, whether it uses a variable that code which did not run may have changed.
    pub(super) doubts: Vec<bool>,
    /// The blocks that need a name which no earlier block declares.
    pub(super) orphans: Vec<usize>,
}

/// The latest declaration of a name.
#[derive(Clone, Copy)]
struct Declared {
    block: usize,
    /// Whether code that did not run has mentioned the name since: a failed block, or an assignment in the prose.
    is_in_doubt: bool,
}

impl Links {
    pub(super) fn of(examples: &[Example], states: &[BlockState]) -> Self {
        let mut links =
            Self { parents: vec![None; examples.len()], doubts: vec![false; examples.len()], orphans: Vec::new() };
        let (mut declared, mut named) = (FxHashMap::<&str, Declared>::default(), FxHashMap::default());
        // `starts` has the first block of each chain so far, with the block that comes before that chain. `last` is the
        // latest block that can be continued.
        let (mut starts, mut last) = (Vec::<(usize, Option<usize>)>::new(), None);
        for (block, (example, state)) in examples.iter().zip(states).enumerate() {
            for name in &example.set_in_prose {
                if let Some(declared) = declared.get_mut(&**name) {
                    declared.is_in_doubt = true;
                }
            }
            let names = go::unqualified_names(example.code.text());
            let missing_name = state.result.as_ref().map_or_else(|failure| failure.missing_name.as_deref(), |_| None);
            let is_needed = |name: &&&str| {
                !state.runs_alone && (missing_name == Some(**name) || !example.declared.iter().any(|own| own == **name))
            };
            let needed: Vec<_> =
                names.iter().filter(is_needed).filter_map(|name| declared.get(name).copied()).collect();
            let first = match example.settings().and_then(|settings| settings.from.as_ref()) {
                Some(from) => named.get(&from.value).copied(),
                None if example.is_continuation() => last,
                None => needed.iter().map(|declared| declared.block).min(),
            };
            let is_orphan = state.is_pending && first.is_none();
            if is_orphan {
                links.orphans.push(block);
            }
            links.doubts[block] = needed.iter().any(|declared| declared.is_in_doubt);
            let has_failed = state.result.is_err() && (is_orphan || !state.is_pending);
            if has_failed || links.doubts[block] {
                for name in &names {
                    if let Some(declared) = declared.get_mut(name) {
                        declared.is_in_doubt = true;
                    }
                }
            }
            if let Some(first) = first.filter(|_| !has_failed) {
                links.parents[block] = if example.is_continuation() { Some(first) } else { last };
                // Merge every chain that starts after the needed block into the chain before it.
                while let Some((start, before)) =
                    starts.pop_if(|(start, _)| *start > first && !example.is_continuation())
                {
                    links.parents[start] = before;
                }
            }
            if state.is_chainable && !is_orphan {
                if links.parents[block].is_none() {
                    starts.push((block, last));
                }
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

    /// All chains of the blocks for which `is_chainable` holds. Each runs from a block with no parent to one with no child.
    pub(super) fn chains(&self, is_chainable: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut is_last: Vec<_> = (0..self.parents.len()).map(&is_chainable).collect();
        let linked = self.parents.iter().enumerate().filter(|(block, _)| is_chainable(*block));
        for parent in linked.filter_map(|(_, parent)| *parent) {
            is_last[parent] = false;
        }
        let chain = |last| {
            Vec::from_iter(std::iter::successors(Some(last), |block| self.parents[*block])).into_iter().rev().collect()
        };
        (0..is_last.len()).filter(|block| is_last[*block]).map(chain).collect()
    }
}
