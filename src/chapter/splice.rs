//! Replaces byte ranges, so that everything outside a block stays as it is.

use super::fences::line_start;
use super::{Found, blocks};
use crate::block::{self, Evaluated};
use crate::diagnostic::{Error, Result};
use crate::render::{self, Format};
use crate::settings::BookConfig;
use crate::views::{self, Section};

/// A failed block is replaced by what `describe` says of its error. Blocks that start at an offset in `escaped` stay.
pub(crate) fn process(
    chapter: &str,
    book: &BookConfig,
    format: Format,
    escaped: &[usize],
    mut describe: impl FnMut(&Error) -> String,
) -> String {
    let newline = if chapter.find('\n').is_some_and(|at| chapter[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let mut splicer = Splicer { chapter, format, newline, text: String::new(), copied: 0, styled: false };
    for found in blocks(chapter).iter().filter(|found| !escaped.contains(&found.span.start)) {
        if found.span.start < splicer.copied {
            continue;
        }
        splicer.text += &chapter[splicer.copied..found.span.start];
        splicer.copied = found.span.end;
        if let Err(error) =
            block::evaluate(&found.block, book).and_then(|evaluated| splicer.results(found, &evaluated, book))
        {
            let description = describe(&error);
            if found.block.is_value {
                splicer.value(found, &format!("⚠ {}: {}", error.kind.name(), error.message));
            } else {
                splicer.sections(found, &[Section::Error(description)]);
            }
        }
    }
    splicer.text + &chapter[splicer.copied..]
}

struct Splicer<'a> {
    chapter: &'a str,
    format: Format,
    newline: &'static str,
    text: String,
    copied: usize,
    /// Whether the chapter has its style sheet.
    styled: bool,
}

impl Splicer<'_> {
    fn results(&mut self, found: &Found, evaluated: &Evaluated, book: &BookConfig) -> Result<()> {
        if found.block.is_value {
            self.value(found, evaluated.runs[0].output.trim_end_matches('\n'));
        } else {
            self.sections(found, &views::sections(evaluated, book.language)?);
        }
        Ok(())
    }

    fn value(&mut self, found: &Found, value: &str) {
        let before = &self.text[line_start(&self.text, self.text.len())..];
        let opens_line = !before.contains(char::is_alphabetic);
        self.text +=
            &render::value(value, found.in_html, opens_line && self.chapter[found.span.end..].starts_with(['.', ')']));
    }

    fn sections(&mut self, found: &Found, sections: &[Section]) {
        let mut rendered = render::sections(sections, self.format, &mut self.styled);
        let line = line_start(self.chapter, found.span.start);
        let above = self.chapter[..line].lines().next_back().unwrap_or_default();
        // A table or a caption would otherwise join the paragraph above.
        let follows_text =
            self.chapter[line..found.span.start] == found.prefix && !above.trim_matches(['>', ' ', '\t']).is_empty();
        if follows_text && self.format == Format::Markdown {
            rendered.insert(0, '\n');
        }
        // After `>` the parser takes one space for itself, which must not be the first of a line of code.
        let prefix = if found.prefix.ends_with('>') { format!("{} ", found.prefix) } else { found.prefix.clone() };
        for (at, line) in rendered.split('\n').enumerate() {
            if at > 0 {
                self.text += self.newline;
                self.text += if line.is_empty() { prefix.trim_end() } else { &prefix };
            }
            self.text += line;
        }
    }
}
