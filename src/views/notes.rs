//! The notes under a view of a slice's growths. They say where the growth rule changes, when the slice moves to the
//! heap, how its appends end, and what it would do if it did not escape.

use indexmap::{IndexMap, IndexSet};

use super::document::Text;
use super::series::{GrowthKey, Series, Subject, keyed_growths};
use super::{Language, say};
use crate::runtime::{BackingFeature, Feature, Release, Rule};
use crate::trace::{Run, SliceHistory};

/// A growth at which a slice starts to grow in a different way. The table gives it a footnote.
#[derive(Clone, Copy)]
pub(super) enum TurningPoint {
    /// The first growth that takes the slice from a stack buffer to the heap.
    LeavesStack,
    /// The first growth at which the slice is large enough to grow in steps of less than double.
    StopsDoubling,
}

impl TurningPoint {
    /// The slice's turning points, each with the key of its growth.
    pub(super) fn all(slice: &SliceHistory) -> Vec<(GrowthKey, Self)> {
        let mut points = Vec::new();
        let mut growths = keyed_growths(slice).zip(&slice.circumstances);
        if let Some(((key, _), _)) = growths.find(|(_, circumstances)| circumstances.leaves_buffer) {
            points.push((key, Self::LeavesStack));
        }
        let mut growths = keyed_growths(slice);
        if let Some((key, _)) = growths.find(|(_, growth)| matches!(growth.rule, Rule::Quarter | Rule::Smooth)) {
            points.push((key, Self::StopsDoubling));
        }
        points
    }

    /// The mark in the table. The footnote's text in `locales/` starts with the same character.
    pub(super) fn footnote_mark(self) -> char {
        match self {
            Self::LeavesStack => '‡',
            Self::StopsDoubling => '†',
        }
    }

    fn footnote(self, release: Release, language: Language) -> String {
        let threshold = release.threshold();
        let measure = if release.has(Feature::ThresholdOnCapacity) {
            say!(language, notes.capacity)
        } else {
            say!(language, notes.length)
        };
        match self {
            Self::LeavesStack => say!(language, notes.leaves_stack),
            Self::StopsDoubling if release.has(Feature::SmoothGrowth) => {
                say!(language, notes.smooth_rule, measure, threshold)
            }
            Self::StopsDoubling => say!(language, notes.quarter_rule, measure, threshold),
        }
    }
}

/// The footnotes for the slice's turning points. A footnote that holds for only some of the block's releases names them.
pub(super) fn turning_point_notes(subject: &Subject<'_>) -> Vec<Text> {
    let language = subject.language();
    let mut releases_by_note = IndexMap::<String, IndexSet<Release>>::new();
    for (run, slice) in &subject.histories {
        let release = run.target.release();
        for (_, point) in TurningPoint::all(slice) {
            releases_by_note.entry(point.footnote(release, language)).or_default().insert(release);
        }
    }
    let with_releases = |(note, releases): (String, IndexSet<Release>)| {
        if releases.len() < subject.context.settings.go.value.len() {
            say!(language, notes.for_releases, note, list = Release::list(releases))
        } else {
            note
        }
    };
    releases_by_note.into_iter().map(with_releases).map(Text::from).collect()
}

/// A note for each time that the slice was copied from the stack to the heap without growing. Equal notes are given once.
pub(super) fn move_notes<K>(subject: &Subject<'_>, all_series: &[Series<'_, K>]) -> Vec<Text> {
    let language = subject.language();
    let mut notes = IndexSet::new();
    for series in all_series {
        for moved in &series.slice.moves {
            let bytes = language.bytes(moved.allocation.bytes);
            let note = say!(language, notes.moves, len = moved.new.len, cap = moved.new.cap, bytes);
            notes.insert(labelled_if(all_series.len() > 1, &series.label, note.into(), language));
        }
    }
    notes.into_iter().collect()
}

/// The [`ending`] of each series that has one.
pub(super) fn endings<K>(subject: &Subject<'_>, all_series: &[Series<'_, K>]) -> Vec<Text> {
    let labelled_ending = |series: &Series<'_, K>| {
        let note = ending(subject, series.runs[0], series.slice)?;
        Some(labelled_if(all_series.len() > 1, &series.label, note, subject.language()))
    };
    all_series.iter().filter_map(labelled_ending).collect()
}

/// A note for a settings block whose slice never grows, or whose `make` or `append` panics.
pub(super) fn ending(subject: &Subject<'_>, run: &Run, slice: &SliceHistory) -> Option<Text> {
    let (language, len, cap) = (subject.language(), slice.end.len, slice.end.cap);
    // A slice's history does not hold what a Go block does between its appends. So a Go block's panic may have nothing to
    // do with this slice.
    if subject.context.is_go_block {
        return None;
    }
    let Some(panic) = &run.panic else {
        return match slice.made {
            _ if !slice.growths.is_empty() => None,
            Some(made) if made.len == len => Some(say!(language, notes.never_appends, len, cap).into()),
            _ => Some(say!(language, notes.never_grows, len, cap).into()),
        };
    };
    let when =
        if slice.made.is_some() { say!(language, notes.append_panics, len) } else { say!(language, notes.make_panics) };
    let note = Text::from(when).and(Text::code(panic));
    Some(match super::panics::explanation(run, language) {
        Some(explanation) => note.and(say!(language, punctuation.aside, text = "", aside = explanation.plain())),
        None => note,
    })
}

/// For a settings block about a slice on the heap, a note with the capacities that the slice would get if it did not
/// escape. A reader who tries the appends in a small program of their own is likely to see those instead.
pub(super) fn if_local_note(subject: &Subject<'_>) -> Option<Text> {
    let (language, settings) = (subject.language(), subject.context.settings);
    let needs_labels = settings.elem.len() * settings.arch.value.len() > 1;
    let mut cases = Vec::new();
    for series in subject.series(|_, slice| &slice.if_local) {
        if !series.shown.is_empty() {
            let capacities = Vec::from_iter(series.shown.iter().map(u64::to_string));
            let capacities = capacities.join(&say!(language, punctuation.between_items));
            cases.push(labelled_if(needs_labels, &series.label, capacities.into(), language));
        }
    }
    if cases.is_empty() {
        return None;
    }
    let opening = Text::from(say!(language, notes.if_local, since = BackingFeature::LocalBuffers.since()));
    let cases = Text::joined(cases, &say!(language, punctuation.semicolon));
    Some(opening.and(cases).and(say!(language, punctuation.full_stop)))
}

fn labelled_if(needs_label: bool, label: &Text, note: Text, language: Language) -> Text {
    if needs_label { label.clone().and(say!(language, punctuation.colon)).and(note) } else { note }
}
