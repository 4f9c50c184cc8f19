//! The tags that make a build run each block as the audit did.

use super::Standing;
use super::examples::{Example, Fence};
use super::links::Links;
use crate::diagnostic::Span;

pub(super) fn tags(examples: &[Example], standings: &[Standing], links: &Links) -> Vec<(Span, String)> {
    // A new block would come between a `continue` that is there already and the block that it goes on from.
    let mut is_in_chain = vec![false; examples.len() + 1];
    for (block, example) in examples.iter().enumerate().rev() {
        is_in_chain[block] = match &example.fence {
            Fence::Ours(tags, _) if tags.continues.is_some() => true,
            Fence::Ours(tags, _) if !tags.is_side_branch() => false,
            _ => is_in_chain[block + 1],
        };
    }
    // The block that a `continue` would go on from, if the build has all of the chain up to there.
    let (mut added, mut trunk) = (Vec::new(), None);
    for (block, (example, standing)) in examples.iter().zip(standings).enumerate() {
        let (parent, panics) = (links.parents[block], standing.result.as_ref().is_ok_and(|tried| tried.panics));
        // A panic that the author does not mention shows that the chain is guessed wrongly.
        let continues =
            parent.is_some() && parent == trunk && (!panics || example.code.text().to_lowercase().contains("panic"));
        let is_whole = match &example.fence {
            Fence::Plain(lead)
                if standing.result.is_ok() && (continues || standing.runs_alone) && !is_in_chain[block] =>
            {
                let others = [(continues, ",continue"), (panics, ",should_panic")]
                    .map(|(is_on, tag)| if is_on { tag } else { "" });
                added.push((example.start, format!("{lead}slicegrow{}", others.concat())));
                continues || parent.is_none()
            }
            Fence::Ours(..) => parent.is_none() || example.goes_on(),
            Fence::Plain(_) | Fence::Foreign => continue,
        };
        if !panics {
            trunk = Some(block).filter(|_| is_whole);
        }
    }
    added
}
