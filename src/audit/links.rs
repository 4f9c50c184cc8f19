//! Guesses which blocks continue which, from the names that they use.
//!
//! If a block uses a name that it does not declare, it is joined to the nearest earlier block that declares that name.
//! The blocks in between join the chain too, because a chain of `continue` blocks can't skip any. A function or a type may
//! also be declared a little further down, since all blocks of a chain see those.

use rustc_hash::FxHashMap;

use super::examples::Example;
use crate::go;

/// A function or a type that no earlier block declares is looked for in this many blocks below.
const BLOCKS_AHEAD: usize = 4;

/// What is known about a block, as far as its place in a chain depends on that.
#[derive(Clone)]
pub(super) struct Standing {
    pub(super) runs_alone: bool,
    /// Whether the block has run, alone or in a chain.
    pub(super) has_run: bool,
    /// Whether the block can be part of a chain. A block that has failed or panicked can't.
    pub(super) is_chainable: bool,
    /// Whether the block still has to be run in a chain.
    pub(super) is_pending: bool,
    /// The name that the block lacked when it ran alone.
    pub(super) missing_name: Option<String>,
}

impl Standing {
    pub(super) fn leave_chain(&mut self) {
        (self.is_pending, self.is_chainable) = (false, false);
    }
}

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
    pub(super) fn of(examples: &[Example], states: &[Standing]) -> Self {
        let mut links =
            Self { parents: vec![None; examples.len()], doubts: vec![false; examples.len()], orphans: Vec::new() };
        let (mut declared, mut named) = (FxHashMap::<&str, Declared>::default(), FxHashMap::default());
        // `starts` has the first block of each chain so far, with the block that comes before that chain. `last` is the
        // latest block that can be continued.
        let (mut starts, mut last) = (Vec::<(usize, Option<usize>)>::new(), None);
        // For each block, the first of the blocks above it that need one of its functions or types.
        let mut needed_by = vec![None::<usize>; examples.len()];
        for (block, (example, state)) in examples.iter().zip(states).enumerate() {
            for name in &example.set_in_prose {
                if let Some(declared) = declared.get_mut(&**name) {
                    declared.is_in_doubt = true;
                }
            }
            let names = go::unqualified_names(example.code.runnable());
            let missing_name = state.missing_name.as_deref();
            let is_needed = |name: &&&str| {
                !state.runs_alone && (missing_name == Some(**name) || !example.declared.iter().any(|own| own == **name))
            };
            let needed: Vec<_> =
                names.iter().filter(is_needed).filter_map(|name| declared.get(name).copied()).collect();
            let first = match example.settings().and_then(|settings| settings.from.as_ref()) {
                Some(from) => named.get(&from.value).copied(),
                None if example.is_continuation() => last,
                None => needed.iter().map(|declared| declared.block).chain(needed_by[block]).min(),
            };
            let defining = |name: &&str| {
                let mut below = block + 1..examples.len().min(block + 1 + BLOCKS_AHEAD);
                below
                    .find(|later| states[*later].is_chainable && examples[*later].defined.iter().any(|own| own == name))
            };
            let undeclared = names.iter().filter(is_needed).filter(|name| !declared.contains_key(*name));
            let later: Vec<_> = undeclared.filter_map(defining).filter(|_| state.is_chainable).collect();
            for later in &later {
                needed_by[*later].get_or_insert(block);
            }
            let is_orphan = state.is_pending && first.is_none() && later.is_empty();
            if is_orphan {
                links.orphans.push(block);
            }
            links.doubts[block] = needed.iter().any(|declared| declared.is_in_doubt);
            let has_failed = !state.has_run && (is_orphan || !state.is_pending);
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
