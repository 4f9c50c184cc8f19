//! Replaces byte ranges, so that everything outside a block stays as it is.

use super::tidy::{line_start, tidied};
use super::{Chapter, Found, Placement};
use crate::block;
use crate::diagnostic::{Error, Span};
use crate::render::{self, Format};
use crate::settings::BookConfig;
use crate::views::{self, Section};

/// A failed block is replaced by what `describe` says of its error.
pub(crate) fn process(
    chapter: &Chapter,
    book: &BookConfig,
    format: Format,
    mut describe: impl FnMut(&Error) -> String,
) -> String {
    let blocks = chapter.blocks();
    if blocks.is_empty() {
        return chapter.text.clone();
    }
    // mdBook must find the fences around our results where we found them.
    let chapter = &*tidied(&chapter.text);
    let newline = if chapter.find('\n').is_some_and(|at| chapter[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let mut splicer = Splicer { chapter, format, newline, text: String::new(), copied: 0, styled: false };
    let mut top = String::new();
    for Found { block, span, placement } in &blocks {
        let evaluated = block::evaluate(block, book);
        match placement {
            Placement::Missed => {
                let errors = Vec::from_iter(evaluated.err().map(|error| Section::Error(describe(&error))));
                top += &(render::sections(&errors, format, &mut splicer.styled) + "\n");
            }
            _ if span.start < splicer.copied => {}
            Placement::Value { in_html } => {
                let value = evaluated.map(|evaluated| evaluated.runs[0].output.trim_end_matches('\n').to_owned());
                let value = value.unwrap_or_else(|error| {
                    describe(&error);
                    format!("⚠ {}: {}", error.kind.name(), error.message)
                });
                splicer.value(*span, *in_html, &value);
            }
            Placement::Fence(prefix) => {
                let sections = evaluated.and_then(|evaluated| views::sections(&evaluated, book.language));
                splicer.sections(
                    *span,
                    prefix,
                    &sections.unwrap_or_else(|error| vec![Section::Error(describe(&error))]),
                );
            }
        }
    }
    splicer.text.insert_str(0, &top);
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
    /// Copies the text up to `span`, and goes on after it.
    fn cut(&mut self, span: Span) {
        self.text += &self.chapter[self.copied..span.start];
        self.copied = span.end;
    }

    fn value(&mut self, span: Span, in_html: bool, value: &str) {
        self.cut(span);
        let opens_line = self.text.chars().rfind(|c| *c == '\n' || c.is_alphabetic()).is_none_or(|c| c == '\n');
        self.text += &render::value(value, in_html, opens_line && self.chapter[span.end..].starts_with(['.', ')']));
    }

    fn sections(&mut self, span: Span, prefix: &str, sections: &[Section]) {
        self.cut(span);
        let mut rendered = render::sections(sections, self.format, &mut self.styled);
        let line = line_start(self.chapter, span.start);
        let above = self.chapter[..line].lines().next_back().unwrap_or_default();
        // A table or a caption would otherwise join the paragraph above.
        let follows_text =
            self.chapter[line..span.start] == *prefix && !above.trim_matches(['>', ' ', '\t']).is_empty();
        if follows_text && self.format == Format::Markdown {
            rendered.insert(0, '\n');
        }
        // After `>` the parser takes one space for itself, which must not be the first of a line of code.
        let prefix = if prefix.ends_with('>') { format!("{prefix} ") } else { prefix.to_owned() };
        for (at, line) in rendered.split('\n').enumerate() {
            if at > 0 {
                self.text += self.newline;
                self.text += if line.is_empty() { prefix.trim_end() } else { &prefix };
            }
            self.text += line;
        }
    }
}
