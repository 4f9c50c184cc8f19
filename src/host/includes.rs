//! Expands `{{#include …}}` and mdBook's other links as mdBook does, and records which file each line came from.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::SourceMap;
use super::excerpt::Excerpt;
use crate::chapter::Flaw;
use crate::diagnostic::{Result, Span, invalid};
use crate::limits::{self, Limit};

/// mdBook expands includes only this many levels deep.
const MAX_DEPTH: usize = 10;

/// Matches a link or an escaped link, by mdBook's rules. An escaped link reaches to the last `}}` on its line, and has
/// no space before its `#`.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\[{]{2}#.*[}]{2}|[{]{2}\s*#([0-9A-Z_a-z]+)\s+([^}]+)[}]{2}").expect("it is valid"));

/// Adds the chapter at `path`, whose content is `text`, to `map` with its includes expanded. After an error, `map`
/// holds the text up to the error, so that the error's span can be located in it.
pub(super) fn expand_file(map: &mut SourceMap, path: &Path, text: String, root: &Path) -> Result<()> {
    let file = map.add_file(display_name(path, root), text);
    let excerpt = Excerpt::chapter(file, &map.files[file].text);
    let mut expander = Expander { map, root, files: HashMap::new(), includes: 0, has_reported_depth: false };
    expander.expand(&excerpt, path.parent().unwrap_or(root), 0)
}

/// The path relative to `root` as messages show it, with `/` between its parts and with `..` resolved where possible.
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
    /// The index in the map of each file that has been read, so that no file is read twice.
    files: HashMap<PathBuf, usize>,
    includes: usize,
    /// Whether the error about includes that nest too deep has been reported. It is reported only once.
    has_reported_depth: bool,
}

enum Link<'a> {
    Escaped,
    Title,
    File(&'a str, Shape<'a>),
}

/// The kind of link that includes a file. It holds the lines or the anchor after the file's name, or else the
/// attributes of a playground.
enum Shape<'a> {
    Plain(&'a str),
    Rustdoc(&'a str),
    Playground(Vec<&'a str>),
}

impl<'a> Link<'a> {
    /// Interprets a match of [`LINK`]. Returns `None` if the link is meant for another preprocessor.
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
                Link::Escaped if depth < MAX_DEPTH => {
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
        if self.includes > limits::INCLUDES || self.map.chapter.text.len() > limits::INCLUDED_BYTES {
            return Err(Limit::Includes.at(self.copy(from, link)));
        }
        match self.read(path) {
            Err(problem) => {
                let span = self.copy(from, link);
                self.map.chapter.flaws.push(unreadable(span, path, self.root, &problem));
            }
            // At its depth limit, mdBook removes the link and includes nothing.
            Ok(_) if depth == MAX_DEPTH => {
                let span = self.copy(from, link.start..link.start);
                if !std::mem::replace(&mut self.has_reported_depth, true) {
                    let error = invalid(
                        span,
                        format!("includes nest more than {MAX_DEPTH} deep, as when a file includes itself"),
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

    /// Appends this range of the excerpt to the chapter, and returns its span in the chapter.
    fn copy(&mut self, excerpt: &Excerpt, range: Range<usize>) -> Span {
        let start = self.map.chapter.text.len();
        for (text, start_in_file) in excerpt.pieces(range) {
            self.map.push(text, excerpt.file, start_in_file);
        }
        Span::new(start, self.map.chapter.text.len())
    }
}

/// The flaw for an include that can't be read. mdBook only logs such an error, and leaves the link in the text.
fn unreadable(link: Span, path: &Path, root: &Path, problem: &io::Error) -> Flaw {
    let name = display_name(path, root);
    if problem.kind() != io::ErrorKind::InvalidData {
        return Flaw { error: invalid(link, format!("cannot include {name}: {problem}")), hides_blocks: false };
    }
    let error =
        invalid(link, format!("cannot include {name}, because it is not UTF-8")).author_hint("save it as UTF-8");
    // The file hides blocks if it has the word `slicegrow`. That word has the same bytes in GBK and Big5 as in ASCII,
    // and in UTF-16 it has zero bytes between its letters.
    let letters: Vec<_> = std::fs::read(path).unwrap_or_default().into_iter().filter(|byte| *byte != 0).collect();
    Flaw { error, hides_blocks: letters.windows(9).any(|word| word.eq_ignore_ascii_case(b"slicegrow")) }
}
