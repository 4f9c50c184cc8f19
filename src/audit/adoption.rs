//! Works out the tags that `audit --adopt` adds, so that a build runs each block as the audit did.

use super::BlockState;
use super::examples::{Example, Fence};
use super::links::Links;
use crate::diagnostic::Span;

/// The opening fence of each block that can be tagged, with the text to add to its end.
pub(super) fn tags(examples: &[Example], states: &[BlockState], links: &Links) -> Vec<(Span, String)> {
    // Don't tag a block that stands between an existing `continue` block and its predecessor: it would join that chain.
    let mut is_in_chain = vec![false; examples.len() + 1];
    for (block, example) in examples.iter().enumerate().rev() {
        is_in_chain[block] = match &example.fence {
            Fence::Ours(tags, _) if tags.continues.is_some() => true,
            Fence::Ours(tags, _) if !tags.is_side_branch() => false,
            _ => is_in_chain[block + 1],
        };
    }
    // `trunk` is the block that a `continue` would follow at this point, provided that its whole chain is tagged.
    let (mut added, mut trunk) = (Vec::new(), None);
    for (block, (example, state)) in examples.iter().zip(states).enumerate() {
        let failure_tag = state.result.as_ref().ok().and_then(|outcome| outcome.failure_tag);
        let (parent, fails) = (links.parents[block], failure_tag.is_some());
        // If the block fails and the author does not mention a panic, the chain was probably guessed wrongly.
        let continues =
            parent.is_some() && parent == trunk && (!fails || example.code.text().to_lowercase().contains("panic"));
        let is_whole = match &example.fence {
            Fence::Plain(lead) if state.result.is_ok() && (continues || state.runs_alone) && !is_in_chain[block] => {
                let tags = [Some("slicegrow"), continues.then_some("continue"), failure_tag].into_iter().flatten();
                added.push((example.start, format!("{lead}{}", Vec::from_iter(tags).join(","))));
                continues || parent.is_none()
            }
            Fence::Ours(..) => parent.is_none() || example.is_continuation(),
            Fence::Plain(_) | Fence::Foreign => continue,
        };
        if !fails {
            trunk = Some(block).filter(|_| is_whole);
        }
    }
    added
}
