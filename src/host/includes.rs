//! Expands `{{#include …}}` and its kin as mdBook does, but remembers where each line came from.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::SourceMap;
use super::excerpt::Excerpt;
use crate::chapter::Flaw;
use crate::diagnostic::{Kind, Result, Span, invalid};

/// mdBook's own limit.
const DEEPEST: usize = 10;
/// These stop a file that includes itself several times over.
const MOST_INCLUDES: usize = 10_000;
const MOST_BYTES: usize = 64 << 20;

/// As in mdBook, an escaped link reaches to the last `}}` on its line, and has no space before its `#`.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\[{]{2}#.*[}]{2}|[{]{2}\s*#([0-9A-Z_a-z]+)\s+([^}]+)[}]{2}").expect("it is valid"));

/// The error's place is in `map`, which then holds the text up to there.
pub(super) fn expand_file(map: &mut SourceMap, path: &Path, text: String, root: &Path) -> Result<()> {
    let file = map.add_file(display_name(path, root), text);
    let excerpt = Excerpt::chapter(file, &map.files[file].text);
    let mut expander = Expander { map, root, files: HashMap::new(), includes: 0, has_met_bottom: false };
    expander.expand(&excerpt, path.parent().unwrap_or(root), 0)
}

/// The path from `root`, with `/` between its parts and no `..` that can be avoided.
pub(crate) fn display_name(path: &Path, root: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in path.strip_prefix(root).unwrap_or(path).components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && plain.file_name().is_some() { _ = plain.pop() } else { plain.push(part) }
    }
    plain.to_string_lossy().replace('\\', "/")
}

struct Expander<'a> {
    map: &'a mut SourceMap,
    root: &'a Path,
    /// Each included file's number in the map.
    files: HashMap<PathBuf, usize>,
    includes: usize,
    has_met_bottom: bool,
}

enum Link<'a> {
    Escaped,
    Title,
    File(&'a str, Shape<'a>),
}

/// With the lines or the anchor that follow the name, or a playground's attributes.
enum Shape<'a> {
    Plain(&'a str),
    Rustdoc(&'a str),
    Playground(Vec<&'a str>),
}

impl<'a> Link<'a> {
    /// Nothing, if the link is another preprocessor's.
    fn of(parts: &regex::Captures<'a>) -> Option<Self> {
        let Some((kind, arguments)) = parts.get(1).zip(parts.get(2)) else { return Some(Self::Escaped) };
        let mut words = arguments.as_str().split_whitespace();
        let selecting = |target: &'a str| target.split_once(':').unwrap_or((target, ""));
        match kind.as_str() {
            "title" => Some(Self::Title),
            "include" => words.next().map(selecting).map(|(name, lines)| Self::File(name, Shape::Plain(lines))),
            "rustdoc_include" => {
                words.next().map(selecting).map(|(name, lines)| Self::File(name, Shape::Rustdoc(lines)))
            }
            "playground" | "playpen" => Some(Self::File(words.next()?, Shape::Playground(words.collect()))),
            _ => None,
        }
    }
}

impl Expander<'_> {
    fn expand(&mut self, excerpt: &Excerpt, folder: &Path, depth: usize) -> Result<()> {
        let mut copied = 0;
        for parts in LINK.captures_iter(&excerpt.text) {
            let Some(link) = Link::of(&parts) else { continue };
            let range = parts.get_match().range();
            self.copy(excerpt, copied..range.start);
            copied = range.end;
            match link {
                Link::File(name, shape) => self.include(excerpt, range, &folder.join(name), &shape, depth)?,
                Link::Escaped if depth < DEEPEST => {
                    let span = self.copy(excerpt, range.start + 1..range.end);
                    self.map.chapter.escaped.push(span.start);
                }
                Link::Escaped | Link::Title => {}
            }
        }
        self.copy(excerpt, copied..excerpt.text.len());
        Ok(())
    }

    fn include(
        &mut self,
        from: &Excerpt,
        link: Range<usize>,
        path: &Path,
        shape: &Shape<'_>,
        depth: usize,
    ) -> Result<()> {
        self.includes += 1;
        if self.includes > MOST_INCLUDES || self.map.chapter.text.len() > MOST_BYTES {
            let message = format!("a chapter may have {MOST_INCLUDES} includes and {} MiB", MOST_BYTES >> 20);
            return Err(Kind::Limit.at(self.copy(from, link), message).hint("check whether a file includes itself"));
        }
        match self.read(path) {
            Err(problem) => {
                let span = self.copy(from, link);
                self.map.chapter.flaws.push(unreadable(span, path, self.root, &problem));
            }
            // mdBook drops the link.
            Ok(_) if depth == DEEPEST => {
                let span = self.copy(from, link.start..link.start);
                if !std::mem::replace(&mut self.has_met_bottom, true) {
                    let error = invalid(
                        span,
                        format!("includes nest more than {DEEPEST} deep, as when a file includes itself"),
                    );
                    self.map.chapter.flaws.push(Flaw { error, hides_blocks: false });
                }
            }
            Ok(file) => {
                let text = &self.map.files[file].text;
                let excerpt = match shape {
                    Shape::Plain(selection) => Excerpt::selected(file, text, selection),
                    Shape::Rustdoc(selection) => Excerpt::for_rustdoc(file, text, selection),
                    Shape::Playground(attributes) => Excerpt::playground(file, text, attributes),
                };
                self.expand(&excerpt, path.parent().unwrap_or(self.root), depth + 1)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<usize> {
        if let Some(file) = self.files.get(path) {
            return Ok(*file);
        }
        let file = self.map.add_file(display_name(path, self.root), std::fs::read_to_string(path)?);
        self.files.insert(path.to_owned(), file);
        Ok(file)
    }

    /// Gives where the copy is in the chapter.
    fn copy(&mut self, excerpt: &Excerpt, range: Range<usize>) -> Span {
        let start = self.map.chapter.text.len();
        excerpt.pieces(range).for_each(|(text, start_in_file)| self.map.push(text, excerpt.file, start_in_file));
        Span::new(start, self.map.chapter.text.len())
    }
}

/// mdBook logs this, leaves the link as it is and carries on.
fn unreadable(link: Span, path: &Path, root: &Path, problem: &io::Error) -> Flaw {
    let name = display_name(path, root);
    if problem.kind() != io::ErrorKind::InvalidData {
        return Flaw { error: invalid(link, format!("cannot include {name}: {problem}")), hides_blocks: false };
    }
    let error = invalid(link, format!("cannot include {name}, because it is not UTF-8")).hint("save it as UTF-8");
    // The letters of the tag are the same bytes in GBK and Big5, and have zeros between them in UTF-16.
    let letters: Vec<_> = std::fs::read(path).unwrap_or_default().into_iter().filter(|byte| *byte != 0).collect();
    Flaw { error, hides_blocks: letters.windows(9).any(|word| word.eq_ignore_ascii_case(b"slicegrow")) }
}
