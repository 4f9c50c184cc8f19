//! Gives our fences back their opening lines, which `mdbook-gettext` writes with backticks and without escapes.

use std::collections::HashMap;

use super::outline::Outline;
use crate::settings::mentions_slicegrow;

/// What stands before a line's backticks, those, and the rest. The rewriting starts every fence on a new line.
fn fence_line(line: &str) -> Option<(&str, &str, &str)> {
    let rest = line.trim_start_matches([' ', '>']);
    let info = rest.trim_start_matches('`');
    let (lead, marker) = (&line[..line.len() - rest.len()], &rest[..rest.len() - info.len()]);
    (marker.len() >= 3).then_some((lead, marker, info.trim_end()))
}

/// `written` is the author's chapter, and `received` is its translation.
pub(super) fn restored(written: &str, received: &str) -> String {
    let fences = Outline::of(written).fences;
    let infos: HashMap<_, _> = fences.iter().map(|fence| (&*fence.unescaped_info, &*fence.info)).collect();
    // Tildes allow any info string, and no line of code may have as many.
    let tildes = "~".repeat(received.split(|c| c != '~').map(str::len).max().unwrap_or(0).max(2) + 1);
    let (mut text, mut open) = (String::new(), None);
    for line in received.split_inclusive('\n') {
        let mut replaced = None;
        match (fence_line(line), open) {
            (Some((lead, marker, info)), None) => {
                let meant = infos.get(info).copied().unwrap_or(info);
                let is_damaged = mentions_slicegrow(meant) && (meant != info || info.contains('`'));
                replaced = is_damaged.then(|| format!("{lead}{tildes}{meant}\n"));
                open = Some((marker, is_damaged));
            }
            (Some((lead, marker, "")), Some((opening, is_damaged))) if marker == opening => {
                replaced = is_damaged.then(|| format!("{lead}{tildes}\n"));
                open = None;
            }
            _ => {}
        }
        text += replaced.as_deref().unwrap_or(line);
    }
    text
}
