//! The texts that say which runs a result is about.
//!
//! A caption stands under a figure, and states everything that the figure depends on:
//! "Go 1.27 · amd64 · `[]int`, elements of 8 bytes · heap". A label names one series inside a figure, and has only the
//! parts that the block compares: "Go 1.17".

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::document::Text;
use super::series::Subject;
use super::{Context, say};
use crate::runtime::{Release, Storage};
use crate::trace::{Run, SliceHistory};

const SEPARATOR: &str = " · ";

fn releases<'r>(runs: impl IntoIterator<Item = &'r Run>) -> String {
    format!("Go {}", Release::list(runs.into_iter().map(|run| run.target.release())))
}

impl Context<'_> {
    /// The label that tells `runs` from the block's other runs. It is empty if the block compares nothing.
    pub(super) fn label(self, runs: &[&Run]) -> Text {
        let Context { settings, language, .. } = self;
        let mut parts = Vec::new();
        let targets = self.targets_label(runs);
        if !targets.is_empty() {
            parts.push(targets.into());
        }
        if let Some(slice) = runs[0].slices.first().filter(|_| !self.is_go_block) {
            if settings.elem.len() > 1 {
                parts.push(Text::code(format!("[]{}", slice.element.name)));
            }
            if settings.storage.len() > 1 {
                parts.push(Text::from(match slice.storage {
                    Storage::Heap => say!(language, label.heap),
                    Storage::Local => say!(language, label.local),
                    Storage::Returned => say!(language, label.returned),
                }));
            }
        }
        Text::joined(parts, SEPARATOR)
    }

    /// The part of a label that names releases and architectures. Architectures that have the same releases are listed
    /// together, as in "Go 1.17 · amd64, arm64; Go 1.18 · wasm".
    fn targets_label(self, runs: &[&Run]) -> String {
        let mut runs_by_arch = IndexMap::<_, Vec<_>>::new();
        for run in runs {
            runs_by_arch.entry(run.target.arch().name()).or_default().push(*run);
        }
        let mut arches_by_releases = IndexMap::<_, Vec<_>>::new();
        for (arch, runs) in runs_by_arch {
            arches_by_releases.entry(releases(runs)).or_default().push(arch);
        }
        let mut targets = Vec::new();
        for (releases, arches) in arches_by_releases {
            let mut parts = Vec::new();
            if self.settings.go.value.len() > 1 {
                parts.push(releases);
            }
            if self.settings.arch.value.len() > 1 {
                parts.push(arches.join(", "));
            }
            targets.push(parts.join(SEPARATOR));
        }
        targets.join(&say!(self.language, punctuation.semicolon))
    }

    /// The caption for a figure about the whole block. For a settings block it also describes the block's one slice.
    pub(super) fn block_caption(self) -> Text {
        match Subject::all(self, SliceHistory::grew).first() {
            Some(subject) if !self.is_go_block => subject.caption(),
            _ => self.targets_caption(self.runs),
        }
    }

    /// A caption that names the releases and architectures of `runs`. It also says so if stack buffers are turned off,
    /// or if a bug in Go changes the result.
    pub(super) fn targets_caption<'r>(self, runs: impl IntoIterator<Item = &'r Run>) -> Text {
        let runs = Vec::from_iter(runs);
        let arches: IndexSet<_> = runs.iter().map(|run| run.target.arch().name()).collect();
        let mut caption = releases(runs.iter().copied()) + SEPARATOR + &Vec::from_iter(arches).join(", ");
        // In a Go block, the `storage` setting serves only to turn the stack buffers off.
        if self.is_go_block && !self.settings.storage.is_empty() {
            caption += &say!(self.language, caption.without_buffers);
        }
        for bug in BTreeSet::from_iter(runs.iter().flat_map(|run| &run.bugs)) {
            let affected = runs.iter().filter(|run| run.bugs.contains(bug));
            let list = Release::list(affected.map(|run| run.target.release()));
            caption += &say!(self.language, caption.go_bug, list, issue = bug.issue());
        }
        caption.into()
    }
}

impl Subject<'_> {
    /// The caption for a figure about this slice: its name, the targets, its element types, and where it lives.
    pub(super) fn caption(&self) -> Text {
        let mut parts = Vec::from_iter(self.name.map(Text::code));
        parts.push(self.context.targets_caption(self.histories.iter().map(|(run, _)| *run)));
        parts.extend(self.element_types());
        let storages: IndexSet<_> = self.histories.iter().filter_map(|(_, slice)| self.storage_name(slice)).collect();
        if !storages.is_empty() {
            parts.push(Text::joined(storages.into_iter().map(Text::from), " / "));
        }
        Text::joined(parts, SEPARATOR)
    }

    /// Describes each element type with its size. If the size depends on the architecture, each size is listed.
    fn element_types(&self) -> impl Iterator<Item = Text> {
        let language = self.language();
        let mut sizes_by_type = IndexMap::<_, IndexMap<_, IndexSet<_>>>::new();
        for (run, slice) in &self.histories {
            let arches_by_size = sizes_by_type.entry(&slice.element.name).or_default();
            arches_by_size.entry(slice.element.growth.size).or_default().insert(run.target.arch().name());
        }
        sizes_by_type.into_iter().map(move |(name, arches_by_size)| {
            let has_several_sizes = arches_by_size.len() > 1;
            let sizes = arches_by_size.into_iter().map(|(size, arches)| {
                let (size, arches) = (language.bytes(size), Vec::from_iter(arches).join(", "));
                if has_several_sizes { say!(language, caption.size_on, size, arches) } else { size }
            });
            let each = Vec::from_iter(sizes).join(&say!(language, punctuation.semicolon));
            Text::code(format!("[]{name}")).and(say!(language, caption.elements_of, each))
        })
    }

    /// Says where the slice lives. A Go block's slice with elements of size zero gets no such text, since its array is
    /// neither on the stack nor on the heap.
    fn storage_name(&self, slice: &SliceHistory) -> Option<String> {
        let Context { language, is_go_block, .. } = self.context;
        if is_go_block && slice.element.growth.size == 0 {
            return None;
        }
        let is_mixed = slice.circumstances.iter().any(|growth| growth.storage != slice.storage);
        Some(match slice.storage {
            Storage::Heap => say!(language, caption.heap),
            _ if is_mixed => say!(language, caption.mixed),
            Storage::Local => say!(language, caption.local),
            Storage::Returned if is_go_block => say!(language, caption.leaves),
            Storage::Returned => say!(language, caption.returned),
        })
    }
}
