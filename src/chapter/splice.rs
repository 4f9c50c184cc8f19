//! Replaces byte ranges, so that everything outside a block stays as it is.

use super::tidy::{line_start, tidied};
use super::{Chapter, Found, Placement};
use crate::block::Plan;
use crate::diagnostic::{Error, Span};
use crate::render::{self, Format};
use crate::settings::{BlockKind, BookConfig};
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
    let results = Plan::of(blocks.iter().map(|found| &found.block), book).evaluate_all(|evaluated| match evaluated? {
        value if value.kind == BlockKind::Value => {
            Ok(Shown::Value(value.runs[0].output.trim_end_matches('\n').to_owned()))
        }
        evaluated => views::sections(&evaluated, book.language).map(Shown::Sections),
    });
    for (Found { span, placement, .. }, result) in blocks.iter().zip(results) {
        let result = result.unwrap_or_else(|error| match (describe(&error), placement) {
            (_, Placement::Value { .. }) => Shown::Value(format!("⚠ {}: {}", error.kind.name(), error.message)),
            (text, _) => Shown::Sections(vec![Section::Error(text)]),
        });
        match (placement, result) {
            (Placement::Missed, Shown::Sections(errors)) => {
                top += &(render::sections(&errors, format, &mut splicer.styled) + "\n")
            }
            _ if span.start < splicer.copied => {}
            (Placement::Value { in_html }, Shown::Value(value)) => splicer.value(*span, *in_html, &value),
            (Placement::Fence(prefix), Shown::Sections(sections)) => splicer.sections(*span, prefix, &sections),
            _ => unreachable!("only a value gives a value"),
        }
    }
    splicer.text.insert_str(0, &top);
    splicer.text + &chapter[splicer.copied..]
}

/// What takes a block's place.
enum Shown {
    Value(String),
    Sections(Vec<Section>),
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
