//! Groups the runs of a block, so that a view shows each distinct result only once.
//!
//! A block that compares Go 1.16, 1.17 and 1.18 has three runs. If the first two give the same table, the `table` view
//! shows two series: one for 1.16 and 1.17 together, and one for 1.18. Each view passes in a function that gives what it
//! would show of a run, and runs are grouped where that is equal.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use super::document::{Item, Text};
use super::{Context, Language, say};
use crate::runtime::Growth;
use crate::trace::{Run, SliceHistory};

/// The slice that a figure is about, with its history in each run that has it.
pub(super) struct Subject<'a> {
    pub(super) context: Context<'a>,
    /// The name of the slice's variable. The slice of a settings block has no name.
    pub(super) name: Option<&'a str>,
    pub(super) histories: Vec<(&'a Run, &'a SliceHistory)>,
}

/// A group of runs for which a view shows the same thing. They differ only in their release and architecture.
pub(super) struct Series<'a, K> {
    /// The text that tells this series from the others, such as the list of its releases.
    pub(super) label: Text,
    pub(super) runs: Vec<&'a Run>,
    /// The slice's history in the first of the runs.
    pub(super) slice: &'a SliceHistory,
    /// What the view shows, which is equal for all the runs.
    pub(super) shown: K,
}

/// Identifies a growth across runs. In a comparison, growths with the same key share a row of the table.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct GrowthKey {
    /// How often the slice has started over before this growth, as a local slice does in each call of its function. A
    /// growth counts as starting over if its length is not greater than that of the growth before it.
    pub(super) restarts: usize,
    /// The slice's length after the growth.
    pub(super) len: u64,
}

/// The slice's growths in order, each with its key.
pub(super) fn keyed_growths(slice: &SliceHistory) -> impl Iterator<Item = (GrowthKey, &Growth)> {
    let mut key = GrowthKey::default();
    slice.growths.iter().map(move |growth| {
        if growth.new.len <= key.len {
            key.restarts += 1;
        }
        key.len = growth.new.len;
        (key, growth)
    })
}

impl<'a> Context<'a> {
    /// The element type and the storage of a settings block's run. Runs that differ in either are never grouped, even if
    /// their results are equal. All runs of a Go block give the same value.
    fn element_and_storage(self, run: &'a Run) -> impl Hash + Eq + use<'a> {
        run.slices.first().filter(|_| !self.is_go_block).map(|slice| (&slice.element.name, slice.storage))
    }

    /// Groups the runs for which `shown` gives equal values. The groups are in the order of their first runs.
    pub(super) fn group_runs<K: Hash + Eq>(self, shown: impl Fn(&'a Run) -> K) -> Vec<Vec<&'a Run>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for run in self.runs {
            groups.entry((self.element_and_storage(run), shown(run))).or_default().push(run);
        }
        groups.into_values().collect()
    }

    /// Given one run of each group, returns the sets of at least two groups that differ only in their targets. A group is
    /// given by its index.
    pub(super) fn comparable(self, runs: &[&'a Run]) -> Vec<Vec<usize>> {
        let mut sets = IndexMap::<_, Vec<_>>::new();
        for (at, run) in runs.iter().enumerate() {
            sets.entry(self.element_and_storage(run)).or_default().push(at);
        }
        sets.into_values().filter(|set| set.len() > 1).collect()
    }

    /// The upper headings of a table that has `leading` columns, and then `width` columns for each group of runs. There
    /// are none for a single group, since the caption names its runs.
    pub(super) fn column_groups(self, leading: usize, groups: &[Vec<&Run>], width: usize) -> Vec<(Text, usize)> {
        if groups.len() == 1 {
            return Vec::new();
        }
        [(Text::default(), leading)].into_iter().chain(groups.iter().map(|runs| (self.label(runs), width))).collect()
    }

    /// Each distinct note that `notes` gives for some run. One that is not true of all runs is followed by the label of
    /// those that it is true of. The notes may contain [`Code`](super::document::Code).
    pub(super) fn notes_of_runs(self, notes: impl Fn(&'a Run) -> Vec<String>) -> Vec<Item> {
        let mut runs_by_note = IndexMap::<_, Vec<_>>::new();
        for run in self.runs {
            for note in IndexSet::<_>::from_iter(notes(run)) {
                runs_by_note.entry(note).or_default().push(run);
            }
        }
        let labelled = |(text, runs): (String, Vec<&Run>)| {
            if runs.len() == self.runs.len() {
                return text;
            }
            say!(self.language, punctuation.aside, text, aside = self.label(&runs).plain())
        };
        runs_by_note.into_iter().map(|note| Item::Note(Text::with_code(&labelled(note)))).collect()
    }
}

impl<'a> Subject<'a> {
    /// One subject for each slice that passes `is_shown`. A Go block's slices are matched across runs by their name and
    /// element type. A settings block has a single subject, even if it compares several element types.
    pub(super) fn all(context: Context<'a>, is_shown: fn(&SliceHistory) -> bool) -> Vec<Self> {
        let mut subjects = IndexMap::<_, Self>::new();
        for run in context.runs {
            for slice in run.slices_that(is_shown) {
                let name = slice.name.as_deref();
                let key = name.map(|name| (name, &slice.element.name));
                let subject = subjects.entry(key).or_insert(Self { context, name, histories: Vec::new() });
                subject.histories.push((run, slice));
            }
        }
        subjects.into_values().collect()
    }

    pub(super) fn language(&self) -> Language {
        self.context.language
    }

    /// Groups the runs for which `shown` gives equal values. The series are in the order of their first runs.
    pub(super) fn series<K: Hash + Eq>(&self, shown: impl Fn(&'a Run, &'a SliceHistory) -> K) -> Vec<Series<'a, K>> {
        let mut groups = IndexMap::new();
        for (run, slice) in &self.histories {
            let key = (self.context.element_and_storage(run), shown(run, slice));
            let (runs, _) = groups.entry(key).or_insert((Vec::new(), *slice));
            runs.push(*run);
        }
        groups
            .into_iter()
            .map(|((_, shown), (runs, slice))| Series { label: self.context.label(&runs), runs, slice, shown })
            .collect()
    }
}
