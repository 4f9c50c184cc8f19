//! Expands `{{#include …}}` as mdBook does, but remembers where each line came from.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::SourceMap;

/// mdBook's own limit.
const DEEPEST: usize = 10;
/// Stops files that include themselves several times over.
const MOST_FILES: usize = 10_000;

pub(super) fn expand_file(map: &mut SourceMap, path: &Path, text: String, root: &Path) {
    let whole = 0..text.len();
    let file = map.add_file(display_name(path, root), text);
    expand(map, Including { file, folder: path.parent().unwrap_or(root), root, depth: 0 }, whole);
}

/// The path from `root`, with `/` between its parts and no `..` that can be avoided.
pub(crate) fn display_name(path: &Path, root: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in path.strip_prefix(root).unwrap_or(path).components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && plain.file_name().is_some() { _ = plain.pop() } else { plain.push(part) }
    }
    plain.to_string_lossy().replace('\\', "/")
}

#[derive(Clone, Copy)]
struct Including<'a> {
    file: usize,
    folder: &'a Path,
    root: &'a Path,
    depth: usize,
}

fn expand(map: &mut SourceMap, including: Including<'_>, range: Range<usize>) {
    let (text, mut copied) = (map.files[including.file].text[range.clone()].to_owned(), 0);
    for (start, _) in text.match_indices("{{") {
        let Some((target, len)) = link(&text[start..]).filter(|_| start >= copied && !text[..start].ends_with('\\'))
        else {
            continue;
        };
        let (name, selection) = target.split_once(':').unwrap_or((target, ""));
        let path = including.folder.join(name);
        // mdBook reports a file that it can't read, and leaves the link as it is.
        let Some(included) =
            std::fs::read_to_string(&path).ok().filter(|_| including.depth < DEEPEST && map.files.len() < MOST_FILES)
        else {
            continue;
        };
        map.copy(including.file, range.start + copied..range.start + start);
        copied = start + len;
        let lines = selected(&included, selection);
        let file = map.add_file(display_name(&path, including.root), included);
        let inner = Including {
            file,
            folder: path.parent().unwrap_or(including.folder),
            depth: including.depth + 1,
            ..including
        };
        for (at, line) in lines.into_iter().enumerate() {
            map.push(if at > 0 { "\n" } else { "" });
            expand(map, inner, line);
        }
    }
    map.copy(including.file, range.start + copied..range.end);
}

/// The target of the include that `text` starts with, and the link's length.
fn link(text: &str) -> Option<(&str, usize)> {
    let rest = text[2..].trim_start().strip_prefix("#include").filter(|rest| rest.starts_with(char::is_whitespace))?;
    let (inside, after) = rest.split_at(rest.find('}')?);
    Some((inside.split_whitespace().next()?, text.len() - after.strip_prefix("}}")?.len()))
}

/// The lines that `file:2:5` or `file:anchor` picks.
fn selected(text: &str, selection: &str) -> Vec<Range<usize>> {
    let lines = text.lines().map(|line| (line, line.as_ptr().addr() - text.as_ptr().addr()));
    let range = |(line, start): (&str, usize)| start..start + line.len();
    let mut parts = selection.split(':');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next());
    if !first.is_empty() && first.parse::<usize>().is_err() {
        let inside = lines
            .skip_while(|line| anchor(line.0, "ANCHOR:") != Some(first))
            .skip(1)
            .take_while(|line| anchor(line.0, "ANCHOR_END:") != Some(first));
        return inside
            .filter(|line| anchor(line.0, "ANCHOR:").or(anchor(line.0, "ANCHOR_END:")).is_none())
            .map(range)
            .collect();
    }
    let (first, end) = (first.parse::<usize>().ok(), last.map(str::parse::<usize>));
    let end = end.map_or(first.map(|only| only.max(1)), Result::ok).unwrap_or(usize::MAX);
    lines.take(end).skip(first.unwrap_or(0).saturating_sub(1)).map(range).collect()
}

fn anchor<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let name =
        line.split_once(marker)?.1.trim_start().split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next();
    name.filter(|name| !name.is_empty())
}
