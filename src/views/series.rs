//! Groups runs for comparison, and names the groups.

use std::collections::BTreeSet;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::document::Text;
use super::{Context, Language, say};
use crate::runtime::{Growth, Release, Storage};
use crate::trace::{Run, SliceHistory};

/// One slice across all the runs that have it.
pub(super) struct Subject<'a> {
    pub(super) context: Context<'a>,
    name: Option<&'a str>,
    pub(super) histories: Vec<(&'a Run, &'a SliceHistory)>,
}

/// Runs that differ only in their release and architecture, and that a view shows alike.
pub(super) struct Series<'a, K> {
    pub(super) label: Text,
    pub(super) runs: Vec<&'a Run>,
    pub(super) slice: &'a SliceHistory,
    pub(super) shown: K,
}

/// What lines growths up across runs: how often the slice has started over, and the length.
pub(super) type Key = (usize, u64);

pub(super) fn keyed(slice: &SliceHistory) -> impl Iterator<Item = (Key, &Growth)> {
    slice.growths.iter().scan((0, 0), |key: &mut Key, growth| {
        *key = (key.0 + usize::from(growth.new.len <= key.1), growth.new.len);
        Some((*key, growth))
    })
}

fn storage_name(slice: &SliceHistory, Context { language, is_go, .. }: Context<'_>) -> String {
    let is_mixed = slice.circumstances.iter().any(|growth| growth.storage != slice.storage);
    match slice.storage {
        Storage::Heap => say!(language, caption.heap),
        _ if is_mixed => say!(language, caption.mixed),
        Storage::Local => say!(language, caption.local),
        Storage::Returned if is_go => say!(language, caption.leaves),
        Storage::Returned => say!(language, caption.returned),
    }
}

fn distinct<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> IndexSet<T> {
    items.into_iter().collect()
}

fn releases<'r>(runs: impl IntoIterator<Item = &'r Run>) -> String {
    format!("Go {}", Release::list(runs.into_iter().map(|run| run.target.release())))
}

impl<'a> Context<'a> {
    /// What sets some runs apart from the block's others.
    pub(super) fn label(self, runs: &[&Run]) -> Text {
        let Context { settings, language, .. } = self;
        let slice = runs[0].slices.first().filter(|_| !self.is_go);
        let storage = |slice: &SliceHistory| match slice.storage {
            Storage::Heap => say!(language, label.heap),
            Storage::Local => say!(language, label.local),
            Storage::Returned => say!(language, label.returned),
        };
        let mut by_arch = IndexMap::<_, Vec<_>>::new();
        runs.iter().for_each(|run| by_arch.entry(run.target.arch().name()).or_default().push(*run));
        let mut by_releases = IndexMap::<_, Vec<_>>::new();
        by_arch.into_iter().for_each(|(arch, runs)| by_releases.entry(releases(runs)).or_default().push(arch));
        let targets = by_releases.into_iter().map(|(releases, arches)| {
            let parts = [
                (settings.go.value.len() > 1).then_some(releases),
                (settings.arch.value.len() > 1).then(|| arches.join(", ")),
            ];
            Vec::from_iter(parts.into_iter().flatten()).join(" · ")
        });
        let targets = Vec::from_iter(targets).join(&say!(language, punctuation.semicolon));
        let parts = [
            (!targets.is_empty()).then(|| targets.into()),
            slice.filter(|_| settings.elem.len() > 1).map(|slice| Text::code(format!("[]{}", slice.element.name))),
            slice.filter(|_| settings.storage.len() > 1).map(|slice| storage(slice).into()),
        ];
        Text::joined(parts.into_iter().flatten(), " · ")
    }

    /// What makes a run another case, whatever its results.
    fn case(self, run: &'a Run) -> impl Hash + Eq + use<'a> {
        run.slices.first().filter(|_| !self.is_go).map(|slice| (&slice.element.name, slice.storage))
    }

    pub(super) fn merged_runs<K: Hash + Eq>(self, shown: impl Fn(&'a Run) -> K) -> Vec<Vec<&'a Run>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        self.runs.iter().for_each(|run| groups.entry((self.case(run), shown(run))).or_default().push(run));
        groups.into_values().collect()
    }

    pub(super) fn targets_caption<'r>(self, runs: impl IntoIterator<Item = &'r Run> + Clone) -> Text {
        let bugs: BTreeSet<_> = runs.clone().into_iter().flat_map(|run| &run.bugs).collect();
        let bugs = bugs.into_iter().map(|bug| {
            let list = Release::list(
                runs.clone().into_iter().filter(|run| run.bugs.contains(bug)).map(|run| run.target.release()),
            );
            say!(self.language, caption.go_bug, list, issue = bug.issue())
        });
        let bugs: String = bugs.collect();
        let arches: Vec<_> =
            distinct(runs.clone().into_iter().map(|run| run.target.arch().name())).into_iter().collect();
        let forced = self.is_go && !self.settings.storage.is_empty();
        let note = if forced { say!(self.language, caption.without_buffers) } else { String::new() };
        format!("{} · {}{note}{bugs}", releases(runs), arches.join(", ")).into()
    }
}

impl<'a> Subject<'a> {
    pub(super) fn all(context: Context<'a>, counts: fn(&SliceHistory) -> bool) -> Vec<Self> {
        let mut subjects = IndexMap::<_, Vec<_>>::new();
        for run in context.runs {
            for slice in run.slices_that(counts) {
                subjects
                    .entry(slice.name.as_deref().map(|name| (name, &slice.element.name)))
                    .or_default()
                    .push((run, slice));
            }
        }
        subjects
            .into_iter()
            .map(|(name, histories)| Self { context, name: name.map(|name| name.0), histories })
            .collect()
    }

    pub(super) fn language(&self) -> Language {
        self.context.language
    }

    /// Releases for which `shown` gives the same share a series.
    pub(super) fn series<K: Hash + Eq>(&self, shown: impl Fn(&'a Run, &'a SliceHistory) -> K) -> Vec<Series<'a, K>> {
        let mut groups = IndexMap::new();
        for (run, slice) in &self.histories {
            groups.entry((self.context.case(run), shown(run, slice))).or_insert((Vec::new(), *slice)).0.push(*run);
        }
        groups
            .into_iter()
            .map(|((_, shown), (runs, slice))| Series { label: self.context.label(&runs), runs, slice, shown })
            .collect()
    }

    pub(super) fn caption(&self) -> Text {
        let language = self.language();
        let mut sizes = IndexMap::<_, IndexMap<_, IndexSet<_>>>::new();
        for (run, slice) in &self.histories {
            sizes
                .entry(&slice.element.name)
                .or_default()
                .entry(slice.element.growth.size)
                .or_default()
                .insert(run.target.arch().name());
        }
        let elements = sizes.into_iter().map(|(name, sizes)| {
            let several = sizes.len() > 1;
            let each = sizes.into_iter().map(|(size, arches)| {
                let (size, arches) = (language.bytes(size), arches.into_iter().collect::<Vec<_>>().join(", "));
                if several { say!(language, caption.size_on, size, arches) } else { size }
            });
            let each = each.collect::<Vec<_>>().join(&say!(language, punctuation.semicolon));
            Text::code(format!("[]{name}")).and(say!(language, caption.elements_of, each))
        });
        // Elements of size zero are neither on the stack nor on the heap.
        let placed = self.histories.iter().filter(|(_, slice)| !self.context.is_go || slice.element.growth.size > 0);
        let storages = distinct(placed.map(|(_, slice)| storage_name(slice, self.context)));
        let storages = storages.into_iter().map(Text::from);
        let targets = self.context.targets_caption(self.histories.iter().map(|history| history.0));
        let parts = self
            .name
            .map(Text::code)
            .into_iter()
            .chain([targets])
            .chain(elements)
            .chain(Some(Text::joined(storages, " / ")).filter(|text| !text.0.is_empty()));
        Text::joined(parts, " · ")
    }
}
