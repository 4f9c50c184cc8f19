//! Remarks on a slice's growths: where the rule changes, how they end, and what a local slice would do.

use indexmap::{IndexMap, IndexSet};

use super::document::Text;
use super::say;
use super::series::{Key, Series, Subject, keyed};
use crate::runtime::{Feature, Growth, Release, Rule};
use crate::trace::{Run, SliceHistory};

/// The first growth on the heap after a stack buffer, and the first that no longer doubles.
pub(super) fn turning_points(slice: &SliceHistory) -> Vec<(Key, char)> {
    let on_stack = |growth: &Growth| matches!(growth.rule, Rule::Stack(_));
    let leaves_stack = keyed(slice).skip_while(|(_, growth)| !on_stack(growth)).find(|(_, growth)| !on_stack(growth));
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
                say!(language, "capacity", "容量")
            } else {
                say!(language, "length", "长度")
            },
        );
        for (_, sign) in turning_points(slice) {
            let note = match (sign, release.has(Feature::SmoothGrowth)) {
                ('‡', _) => say!(
                    language,
                    "‡ The slice leaves its 32-byte stack buffer for the heap.",
                    "‡ 切片从这里起离开 32 字节的栈缓冲区，搬到堆上。"
                ),
                (_, true) => say!(
                    language,
                    "† The rule changes: from a {measure} of {threshold} on, Go adds (cap + 768) ÷ 4, then rounds up.",
                    "† 规则改变：{measure}达到 {threshold} 后，每次增加 (cap + 768) ÷ 4，然后向上取整。"
                ),
                _ => say!(
                    language,
                    "† The rule changes: from a {measure} of {threshold} on, Go adds cap ÷ 4, then rounds up.",
                    "† 规则改变：{measure}达到 {threshold} 后，每次增加 cap ÷ 4，然后向上取整。"
                ),
            };
            notes.entry(note).or_default().insert(release);
        }
    }
    let all = subject.context.settings.go.value.len();
    let scoped = |(note, releases): (String, IndexSet<Release>)| {
        let (some, list) = (releases.len() < all, Release::list(releases));
        if some { say!(language, "{note} (Go {list})", "{note}（Go {list}）") } else { note }
    };
    notes.into_iter().map(scoped).map(Text::from).collect()
}

/// Says so where a slice never grows, or where a panic ends its rows.
pub(super) fn endings<K>(subject: &Subject<'_>, series: &[Series<'_, K>]) -> Vec<Text> {
    let ending =
        |one: &Series<'_, K>| Some(prefixed(&one.label, series.len() > 1, ending(subject, one.runs[0], one.slice)?));
    series.iter().filter_map(ending).collect()
}

pub(super) fn ending(subject: &Subject<'_>, run: &Run, slice: &SliceHistory) -> Option<Text> {
    let (language, len, cap) = (subject.language(), slice.end.len, slice.end.cap);
    let Some(panic) = run.panic.as_ref().filter(|_| !subject.context.is_go) else {
        return slice.growths.is_empty().then(|| {
            say!(
                language,
                "Everything fits, so the slice never grows: len {len}, cap {cap}.",
                "容量足够，没有扩容：len {len}，cap {cap}。"
            )
            .into()
        });
    };
    let when = if slice.made.is_some() {
        say!(language, "At len {len} the next append panics: ", "长度为 {len} 时，下一次 append 引发 panic：")
    } else {
        say!(language, "make panics: ", "make 引发 panic：")
    };
    Some(Text::from(when).and(Text::code(panic)))
}

fn prefixed(label: &Text, needed: bool, note: Text) -> Text {
    if needed { label.clone().and(": ").and(note) } else { note }
}

/// What a reader's own experiment would print instead.
pub(super) fn local_note(subject: &Subject<'_>) -> Option<Text> {
    let (language, settings, since) = (subject.language(), subject.context.settings, Feature::LocalBuffers.since());
    let case = |series: Series<'_, &Vec<u64>>| {
        let capacities = series.shown.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
        prefixed(&series.label, settings.elem.len() * settings.arch.value.len() > 1, capacities.into())
    };
    let cases: Vec<_> = subject
        .series(|_, slice| &slice.if_local)
        .into_iter()
        .filter(|series| !series.shown.is_empty())
        .map(case)
        .collect();
    let opening = say!(
        language,
        "From Go {since}, a slice that never escapes its function starts in a stack buffer, and its capacity goes to ",
        "从 Go {since} 起，不逃逸的切片先使用栈缓冲区，容量依次为 "
    );
    (!cases.is_empty()).then(|| Text::from(opening).and(Text::joined(cases, "; ")).and(say!(language, ".", "。")))
}
