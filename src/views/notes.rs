//! Remarks on a slice's growths: where the rule changes, how they end, and what a local slice would do.

use indexmap::{IndexMap, IndexSet};

use super::document::Text;
use super::say;
use super::series::{Key, Series, Subject, keyed};
use crate::runtime::{BackingFeature, Feature, Release, Rule};
use crate::trace::{Move, Run, SliceHistory};

/// The first growth on the heap after a stack buffer, and the first that no longer doubles.
pub(super) fn turning_points(slice: &SliceHistory) -> Vec<(Key, char)> {
    let mut growths = keyed(slice).zip(&slice.circumstances);
    let leaves_stack = growths.find(|(_, circumstances)| circumstances.leaves_buffer).map(|(growth, _)| growth);
    let slows = keyed(slice).find(|(_, growth)| matches!(growth.rule, Rule::Quarter | Rule::Smooth));
    leaves_stack.map(|turn| (turn.0, '‡')).into_iter().chain(slows.map(|turn| (turn.0, '†'))).collect()
}

pub(super) fn rule_notes(subject: &Subject<'_>) -> Vec<Text> {
    let language = subject.language();
    let mut notes = IndexMap::<String, IndexSet<Release>>::new();
    for (run, slice) in &subject.histories {
        let release = run.target.release();
        let (threshold, measure) = (
            release.threshold(),
            if release.has(Feature::ThresholdOnCapacity) {
                say!(language, notes.capacity)
            } else {
                say!(language, notes.length)
            },
        );
        for (_, sign) in turning_points(slice) {
            let note = match (sign, release.has(Feature::SmoothGrowth)) {
                ('‡', _) => say!(language, notes.leaves_stack),
                (_, true) => say!(language, notes.smooth_rule, measure, threshold),
                _ => say!(language, notes.quarter_rule, measure, threshold),
            };
            notes.entry(note).or_default().insert(release);
        }
    }
    let all = subject.context.settings.go.value.len();
    let scoped = |(note, releases): (String, IndexSet<Release>)| {
        let (some, list) = (releases.len() < all, Release::list(releases));
        if some { say!(language, notes.for_releases, note, list) } else { note }
    };
    notes.into_iter().map(scoped).map(Text::from).collect()
}

/// The different ways in which a slice went from its stack buffer to the heap.
pub(super) fn move_notes<K>(subject: &Subject<'_>, series: &[Series<'_, K>]) -> Vec<Text> {
    let language = subject.language();
    let note = |(one, moved): (&Series<'_, K>, &Move)| {
        let bytes = language.bytes(moved.allocation.bytes);
        prefixed(
            subject,
            &one.label,
            series.len() > 1,
            say!(language, notes.moves, len = moved.new.len, cap = moved.new.cap, bytes).into(),
        )
    };
    let moves = series.iter().flat_map(|one| one.slice.moves.iter().map(move |moved| (one, moved)));
    moves.map(note).collect::<IndexSet<_>>().into_iter().collect()
}

/// Says so where a slice never grows, or where a panic ends its rows.
pub(super) fn endings<K>(subject: &Subject<'_>, series: &[Series<'_, K>]) -> Vec<Text> {
    let ending = |one: &Series<'_, K>| {
        Some(prefixed(subject, &one.label, series.len() > 1, ending(subject, one.runs[0], one.slice)?))
    };
    series.iter().filter_map(ending).collect()
}

pub(super) fn ending(subject: &Subject<'_>, run: &Run, slice: &SliceHistory) -> Option<Text> {
    let (language, len, cap) = (subject.language(), slice.end.len, slice.end.cap);
    // What a Go block does between its appends is not in the slice's history, so nothing can be said of that.
    if subject.context.is_go {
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
    Some(Text::from(when).and(Text::code(panic)))
}

fn prefixed(subject: &Subject<'_>, label: &Text, needed: bool, note: Text) -> Text {
    if needed { label.clone().and(say!(subject.language(), punctuation.colon)).and(note) } else { note }
}

/// What a reader's own experiment would print instead.
pub(super) fn local_note(subject: &Subject<'_>) -> Option<Text> {
    let (language, settings, since) =
        (subject.language(), subject.context.settings, BackingFeature::LocalBuffers.since());
    let case = |series: Series<'_, &Vec<u64>>| {
        let capacities = series
            .shown
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(&say!(language, punctuation.between_items));
        prefixed(subject, &series.label, settings.elem.len() * settings.arch.value.len() > 1, capacities.into())
    };
    let cases: Vec<_> = subject
        .series(|_, slice| &slice.if_local)
        .into_iter()
        .filter(|series| !series.shown.is_empty())
        .map(case)
        .collect();
    let opening = say!(language, notes.if_local, since);
    (!cases.is_empty()).then(|| {
        Text::from(opening)
            .and(Text::joined(cases, &say!(language, punctuation.semicolon)))
            .and(say!(language, punctuation.full_stop))
    })
}
