//! Works out the tags that `audit --adopt` adds, so that a build runs each block as the audit did.
//!
//! It proposes tags for every block that ran, and has the build rehearsed with them. A block that the build would refuse is
//! left untagged. That can take the ground from under later blocks, so the tags are proposed again until the build passes.

use super::examples::{Example, Fence, Output};
use super::links::{Links, Standing};
use super::named_releases::Named;
use super::rehearsal::{Rehearsal, Tag};
use super::{BlockState, Finding, Task, Verdict};
use crate::diagnostic::Span;
use crate::settings::{AS_WRITTEN, Settings};

/// What becomes of the results of an adopted block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Results {
    /// They are only checked, and the page stays as it is.
    Checked,
    Shown,
}

#[derive(Default)]
pub(crate) struct Adoption {
    /// Each opening fence that gets tags, with the text to add to its end, in the order of the file.
    pub(crate) tags: Vec<(Span, String)>,
    /// The opening fence of each block that has run and gets no tags, with the reason.
    pub(crate) left: Vec<(Span, String)>,
}

/// What `audit --adopt` does with one Go block: nothing, tag it, or leave it untagged and report the reason.
#[derive(Clone, PartialEq)]
enum Choice {
    /// The block is tagged already, or has not run.
    Nothing,
    Adopt(Results),
    Leave(String),
}

struct Adopter<'a> {
    task: &'a Task<'a>,
    examples: &'a [Example],
    states: &'a [BlockState],
    choices: Vec<Choice>,
    /// The opening fences of the output blocks that the build would refuse.
    refused_outputs: Vec<Span>,
}

pub(super) fn adopt(task: &Task<'_>, results: Results, examples: &[Example], states: &[BlockState]) -> Adoption {
    let findings = states.iter().flat_map(|state| &state.result).flat_map(|outcome| &outcome.findings);
    let mut rehearsal =
        Rehearsal::new(task, findings.filter(|finding| finding.is_alarm()).map(Finding::span).collect());
    let choice = |(example, state)| first_choice(example, state, results, &rehearsal);
    let choices = examples.iter().zip(states).map(choice).collect();
    let mut adopter = Adopter { task, examples, states, choices, refused_outputs: Vec::new() };
    loop {
        let tags = adopter.tags();
        let refusals = rehearsal.refusals(&tags);
        if refusals.is_empty() {
            let reason = |(example, choice): (&Example, Choice)| match choice {
                Choice::Leave(reason) => Some((example.start, reason)),
                Choice::Nothing | Choice::Adopt(_) => None,
            };
            let left = examples.iter().zip(adopter.choices).filter_map(reason).collect();
            return Adoption { tags: tags.into_iter().map(|tag| (tag.fence, tag.text)).collect(), left };
        }
        for (at, reason) in refusals {
            adopter.back_off(&tags[at], reason);
        }
    }
}

fn first_choice(example: &Example, state: &BlockState, results: Results, rehearsal: &Rehearsal<'_>) -> Choice {
    let Ok(outcome) = &state.result else { return Choice::Nothing };
    let is_guessed = !state.standing.runs_alone;
    let disagrees = |output: &Output| {
        outcome.findings.iter().any(|finding| finding.span() == output.start)
            && verdict(state, output.start) != Some(Verdict::Holds)
    };
    let is_failure_meant = ["panic", "运行时"].iter().any(|word| example.code.text().to_lowercase().contains(word))
        || example.outputs.iter().any(|output| verdict(state, output.start) == Some(Verdict::Holds));
    let reason = match example.fence {
        Fence::Ours(..) => return Choice::Nothing,
        Fence::Foreign if !example.is_surely_go => return Choice::Nothing,
        Fence::Foreign => "it is indented, is included from another file, or has another tool's attributes",
        _ if rehearsal.is_inside_chain(example.start) => "it stands between blocks that are tagged to run together",
        _ if is_guessed && example.outputs.iter().any(disagrees) => {
            "with the blocks around it, it does not give the output that follows it"
        }
        _ if is_guessed && outcome.failure_tag.is_some() && !is_failure_meant => {
            "with the blocks around it, it fails, and nothing says that it should"
        }
        _ => {
            // An output that the author shows must not be on the page twice. It can be replaced only if it is tagged.
            let can_be_replaced = |output: &Output| {
                let is_output = output.is_announced || verdict(state, output.start).is_some();
                !is_output || can_be_tagged(output, state) && output.named == Named::None
            };
            let shows = example.outputs.iter().all(can_be_replaced) && example.results.is_empty();
            return Choice::Adopt(if shows { results } else { Results::Checked });
        }
    };
    Choice::Leave(reason.to_owned())
}

/// The verdict on the output block whose opening fence is `start`, if it has one.
fn verdict(state: &BlockState, start: Span) -> Option<Verdict> {
    state.result.iter().flat_map(|outcome| &outcome.findings).find_map(|finding| match finding {
        Finding::Claim(checked) if checked.span == start => Some(checked.verdict),
        _ => None,
    })
}

/// Whether a build should check `output`. It should not if the output may be that of other code.
fn can_be_tagged(output: &Output, state: &BlockState) -> bool {
    let is_claim = verdict(state, output.start).is_some_and(|verdict| verdict == Verdict::Holds || output.is_announced);
    matches!(output.fence, Fence::Plain { .. }) && is_claim && output.named != Named::Unclear
}

impl Adopter<'_> {
    /// Asks for less of the block that has `tag`, since the build would refuse it for `reason`.
    fn back_off(&mut self, tag: &Tag, reason: String) {
        let choice = &mut self.choices[tag.example];
        if *choice == Choice::Adopt(Results::Shown) {
            *choice = Choice::Adopt(Results::Checked);
        } else if tag.is_output {
            self.refused_outputs.push(tag.fence);
        } else {
            *choice = Choice::Leave(reason);
        }
    }

    /// How a block stands for guessing the chains. One that gets no tag counts as code that does not run.
    fn standing(&self, block: usize) -> Standing {
        let standing = self.states[block].standing.clone();
        // A new member could change the results that a chain shows.
        let is_open = self.examples[block].settings().is_some_and(Settings::is_as_written);
        match self.choices[block] {
            Choice::Adopt(_) => Standing { is_pending: !standing.runs_alone, ..standing },
            Choice::Nothing if is_open => standing,
            _ => Standing { has_run: false, is_chainable: false, is_pending: false, ..standing },
        }
    }

    /// The tags for the choices so far. Blocks that can't be part of a chain any more are left first.
    fn tags(&mut self) -> Vec<Tag> {
        loop {
            let standings = Vec::from_iter((0..self.examples.len()).map(|block| self.standing(block)));
            match self.tags_for(&Links::of(self.examples, &standings)) {
                Ok(tags) => return tags,
                Err((block, reason)) => self.choices[block] = Choice::Leave(reason.to_owned()),
            }
        }
    }

    /// Fails with the first block that has to be left, and the reason.
    fn tags_for(&self, links: &Links) -> Result<Vec<Tag>, (usize, &'static str)> {
        // `trunk` is the block that a `continue` would follow at this point.
        let (mut tags, mut trunk) = (Vec::new(), None);
        for (block, (example, state)) in self.examples.iter().zip(self.states).enumerate() {
            let failure_tag = state.result.as_ref().ok().and_then(|outcome| outcome.failure_tag);
            let (Choice::Adopt(results), Fence::Plain { has_language }) = (&self.choices[block], &example.fence) else {
                if matches!(example.fence, Fence::Ours(tags, _) if !tags.is_side_branch()) {
                    trunk = Some(block);
                }
                continue;
            };
            let parent = links.parents[block];
            if links.orphans.contains(&block) || links.doubts[block] {
                return Err((block, "it needs a block that is not adopted, or code that did not run"));
            }
            if parent.is_some() && parent != trunk && !state.standing.runs_alone {
                return Err((block, "a tagged block stands between it and the block that it needs"));
            }
            let continues = parent.is_some() && parent == trunk;
            let mut words = Vec::from_iter((!has_language).then_some("go").into_iter().map(str::to_owned));
            words.extend(
                [Some("slicegrow"), continues.then_some("continue"), failure_tag]
                    .into_iter()
                    .flatten()
                    .map(str::to_owned),
            );
            if !continues && self.task.book.go != [self.task.release] {
                words.push(format!("go={}", self.task.release));
            }
            if !example.code.is_strict() {
                words.push("strict=false".to_owned());
            }
            if *results == Results::Checked && self.task.book.show.as_deref() != Some(AS_WRITTEN) {
                words.push(format!("show={AS_WRITTEN}"));
            }
            tags.push(Tag {
                fence: example.start,
                text: appended(*has_language, &words),
                example: block,
                is_output: false,
            });
            tags.extend(self.output_tags(block, *results));
            if failure_tag.is_none() {
                trunk = Some(block);
            }
        }
        tags.sort_by_key(|tag| tag.fence.start);
        // A block with no language can be read both as an example and as the output of the one before.
        tags.dedup_by_key(|tag| tag.fence);
        Ok(tags)
    }

    fn output_tags(&self, block: usize, results: Results) -> Vec<Tag> {
        let example = &self.examples[block];
        let outputs = example.outputs.iter().filter(|output| can_be_tagged(output, &self.states[block]));
        let pasted = example.results_fence.iter().filter(|_| example.results.iter().any(|pasted| pasted.is_sure));
        let fences = outputs.map(|output| (output.start, &output.fence, output.named));
        let tag = |(start, fence, named): (Span, &Fence, Named)| {
            let Fence::Plain { has_language } = *fence else { return None };
            let mut words = Vec::from_iter((!has_language).then(|| "text".to_owned()));
            words.push("slicegrow output".to_owned());
            match named {
                Named::Last(release) => words.push(format!("go={release}")),
                Named::Since(first) if first > self.task.release => words.push(format!("go={first}")),
                Named::Since(_) | Named::None | Named::Unclear => {}
            }
            if results == Results::Checked {
                words.push(format!("show={AS_WRITTEN}"));
            }
            Some(Tag { fence: start, text: appended(has_language, &words), example: block, is_output: true })
        };
        let all = fences.chain(pasted.map(|(start, fence)| (*start, fence, Named::None)));
        all.filter(|(start, ..)| !self.refused_outputs.contains(start)).filter_map(tag).collect()
    }
}

/// The text to add to a fence. The words are separated by spaces, since Hugo takes `go,slicegrow` for an unknown language.
fn appended(has_language: bool, words: &[String]) -> String {
    format!("{}{}", if has_language { " " } else { "" }, words.join(" "))
}
