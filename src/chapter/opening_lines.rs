//! Repairs the opening lines of our fences in a translated chapter.
//!
//! `mdbook-gettext` rewrites every fence with backticks, and resolves the escapes in its info string. That breaks a
//! setting which holds a backtick or a backslash, such as a `caption`.

use std::collections::HashMap;

use super::outline::Outline;
use crate::settings::mentions_slicegrow;

/// Splits a fence's line into its prefix, its backticks and its info string. A list marker can't be part of the prefix,
/// because `mdbook-gettext` starts every fence on a new line.
fn fence_line(line: &str) -> Option<(&str, &str, &str)> {
    let rest = line.trim_start_matches([' ', '>']);
    let info = rest.trim_start_matches('`');
    let (lead, marker) = (&line[..line.len() - rest.len()], &rest[..rest.len() - info.len()]);
    (marker.len() >= 3).then_some((lead, marker, info.trim_end()))
}

/// Returns the translated chapter `received`, with the info strings of the author's chapter `written`.
pub(super) fn restored(written: &str, received: &str) -> String {
    let fences = Outline::of(written).fences;
    let infos: HashMap<_, _> = fences.iter().map(|fence| (&*fence.unescaped_info, &*fence.info)).collect();
    // A fence of tildes allows any info string. It must be longer than every run of tildes in the chapter, so that no
    // line of code closes it.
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
