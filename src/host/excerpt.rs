//! Cuts out the part of a file that a link such as `{{#include file.go:2:5}}` selects, exactly as mdBook does.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

static ANCHOR: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    ["ANCHOR", "ANCHOR_END"].map(|marker| Regex::new(&format!(r"{marker}:\s*([-\w]+)")).expect("it is valid"))
});

/// Text that was taken from one file, with the position in the file of each piece of it.
pub(super) struct Excerpt {
    /// The file's index in the source map.
    pub(super) file: usize,
    pub(super) text: String,
    /// For each run of text that is contiguous in the file, its offset in `text` and its offset in the file.
    starts: Vec<(usize, usize)>,
}

/// The part of a link after the file's name and a colon: `2`, `2:5`, `2:`, `:5` or an anchor's name.
enum Selection<'a> {
    /// A range of lines, counted from 0.
    Lines(Range<usize>),
    Anchor(&'a str),
}

impl<'a> Selection<'a> {
    fn parse(text: &'a str) -> Self {
        let mut parts = text.split(':');
        let (first, last) = (parts.next().unwrap_or_default(), parts.next());
        let start = first.parse::<usize>().ok().map(|line| line.saturating_sub(1));
        if start.is_none() && !first.is_empty() {
            return Self::Anchor(first);
        }
        let end = last.map_or(start.map(|only| only + 1), |last| last.parse().ok());
        Self::Lines(start.unwrap_or(0)..end.unwrap_or(usize::MAX))
    }
}

/// The name after `ANCHOR:` and the name after `ANCHOR_END:`, if the line has them.
fn anchors(line: &str) -> [Option<&str>; 2] {
    ANCHOR.each_ref().map(|marker| Some(marker.captures(line)?.get(1)?.as_str()))
}

impl Excerpt {
    fn empty(file: usize) -> Self {
        Self { file, text: String::new(), starts: vec![(0, 0)] }
    }

    /// A whole chapter. mdBook drops the byte order mark of a chapter, although it keeps that of an included file.
    pub(super) fn chapter(file: usize, text: &str) -> Self {
        let mut excerpt = Self::empty(file);
        excerpt.push(text.strip_prefix('\u{feff}').unwrap_or(text), text);
        excerpt
    }

    /// The lines that an `{{#include}}` selects.
    pub(super) fn selected(file: usize, text: &str, selection: &str) -> Self {
        let plain = |line| ("", line);
        match Selection::parse(selection) {
            Selection::Lines(range) => {
                Self::of_lines(file, text, text.lines().take(range.end).skip(range.start).map(plain))
            }
            Selection::Anchor(name) => {
                let after = text.lines().skip_while(|line| anchors(line)[0] != Some(name)).skip(1);
                let inside = after.take_while(|line| anchors(line)[1] != Some(name));
                Self::of_lines(file, text, inside.filter(|line| anchors(line) == [None; 2]).map(plain))
            }
        }
    }

    /// The lines of a `{{#rustdoc_include}}`. Lines that are not selected are kept, but hidden by a `# ` before them.
    pub(super) fn for_rustdoc(file: usize, text: &str, selection: &str) -> Self {
        let (selection, mut is_inside) = (Selection::parse(selection), false);
        let lines = text.lines().enumerate().filter_map(|(at, line)| {
            match selection {
                Selection::Lines(ref range) => is_inside = range.contains(&at),
                Selection::Anchor(name) => {
                    let [opens, closes] = anchors(line);
                    if opens.or(closes).is_some() {
                        is_inside = if is_inside { closes != Some(name) } else { opens == Some(name) };
                        return None;
                    }
                }
            }
            Some((if is_inside { "" } else { "# " }, line))
        });
        Self::of_lines(file, text, lines)
    }

    /// The fenced block that mdBook makes for a `{{#playground}}` link.
    pub(super) fn playground(file: usize, text: &str, attributes: &[&str]) -> Self {
        let mut excerpt = Self::empty(file);
        excerpt.text = format!("```{}\n", [&["rust"], attributes].concat().join(","));
        excerpt.push(text, text);
        excerpt.text += if text.ends_with('\n') { "```\n" } else { "\n```\n" };
        excerpt
    }

    /// Joins `lines` of the file's `whole` text. Each line is given as a prefix to add and the line itself.
    fn of_lines<'a>(file: usize, whole: &'a str, lines: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut excerpt = Self::empty(file);
        for (at, (lead, line)) in lines.enumerate() {
            excerpt.text.extend([if at > 0 { "\n" } else { "" }, lead]);
            excerpt.push(line, whole);
        }
        excerpt
    }

    /// Appends `part`, which must be a slice of `whole`, the file's text. Its address gives its offset in the file.
    fn push(&mut self, part: &str, whole: &str) {
        let start = (self.text.len(), part.as_ptr().addr() - whole.as_ptr().addr());
        if self.starts.last().is_none_or(|last| last.1 + start.0 - last.0 != start.1) {
            self.starts.push(start);
        }
        self.text += part;
    }

    /// Splits a range of the text into pieces that are contiguous in the file, and yields each with its offset in the
    /// file. An empty range yields one empty piece.
    pub(super) fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = (&str, usize)> {
        let first = self.starts.partition_point(|start| start.0 <= range.start) - 1;
        let last = self.starts.partition_point(|start| start.0 < range.end).max(first + 1);
        (first..last).map(move |at| {
            let (start, start_in_file) = self.starts[at];
            let (from, to) =
                (start.max(range.start), self.starts.get(at + 1).map_or(range.end, |next| next.0.min(range.end)));
            (&self.text[from..to], start_in_file + from - start)
        })
    }
}
