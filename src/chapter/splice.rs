//! Replaces byte ranges, so that everything outside a block stays as it is.

use super::live_values::{self, LiveValue};
use super::surroundings::Surroundings;
use super::tidy::{line_start, tidied};
use super::{Chapter, Found, Placement};
use crate::block::{Evaluated, Plan, Workers, guarded};
use crate::diagnostic::{Error, Result, Span};
use crate::limits;
use crate::playground::{Deployment, Playable};
use crate::render::{self, Assets, Format, Position, Rendered, Shown};
use crate::settings::BookConfig;
use crate::views::{Page, Section};

/// A failed block is replaced by what `describe` says of its error. With an `engine`, readers can change the others.
pub(crate) fn process(
    chapter: &Chapter,
    book: &BookConfig,
    format: Format,
    engine: Option<Deployment<'_>>,
    workers: Workers,
    mut describe: impl FnMut(&Error) -> String,
) -> String {
    let blocks = chapter.blocks();
    if blocks.is_empty() {
        return chapter.text.clone();
    }
    // mdBook must find the fences around our results where we found them.
    let chapter = &*tidied(&chapter.text);
    let newline = if chapter.find('\n').is_some_and(|at| chapter[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let mut splicer = Splicer { chapter, format, newline, text: String::new(), copied: 0, live_values: Vec::new() };
    let (mut top, mut assets, surroundings) = (String::new(), Assets::default(), Surroundings::of(chapter));
    let asides: Vec<_> = blocks.iter().map(|found| surroundings.aside(found.span.start)).collect();
    let show = |at: usize, evaluated: Result<Evaluated>| {
        guarded(blocks[at].block.head, || Shown::of(&evaluated?, book.language))
    };
    let plan = Plan::of(blocks.iter().map(|found| &found.block), book);
    let (results, mut playable) =
        (plan.evaluate_all(workers, show), engine.map(|engine| Playable::of(&plan, &asides, book, engine)));
    let mut page = Page::default();
    for (at, (Found { span, placement, block }, result)) in blocks.iter().zip(results).enumerate() {
        let position =
            Position { aside: asides[at], head: block.head, is_fence: matches!(placement, Placement::Fence(_)) };
        let result = Shown::on(result, &mut page, position, format, book);
        let playable = playable.as_mut().filter(|playable| result.is_ok() && playable.has(at));
        let result = result.unwrap_or_else(|error| match (describe(&error), placement) {
            (_, Placement::Value { .. }) => Shown::Value(format!("⚠ {}: {}", error.kind.name(), error.message)),
            (text, _) => Shown::Sections(Rendered::of(&[Section::Error(text)], format, book)),
        });
        match (placement, result) {
            (Placement::Missed, Shown::Sections(errors)) => top += &(errors.on_page(&mut assets) + "\n"),
            _ if span.start < splicer.copied => {}
            (Placement::Value { in_html }, Shown::Value(value)) => {
                splicer.value(*span, *in_html, &value, playable.map(|_| at))
            }
            (Placement::Fence(prefix), Shown::Sections(sections)) => {
                // A page gets its styles and scripts only once, so they must not be lost with the block that brings them.
                let may_be_dropped = surroundings.may_be_dropped(span.start);
                let mut text = String::new();
                let before_block = if may_be_dropped { &mut top } else { &mut text };
                match playable {
                    Some(playable) => {
                        before_block.extend([assets.complete(), playable.take_assets()]);
                        text += &playable.around(at, &sections.text);
                    }
                    None => {
                        before_block.extend(may_be_dropped.then(|| sections.missing_assets(&mut assets)));
                        text += &sections.on_page(&mut assets);
                    }
                }
                splicer.sections(*span, prefix, text);
            }
            _ => unreachable!("only a value gives a value"),
        }
    }
    let mut text = live_values::with_elements(splicer.text + &chapter[splicer.copied..], &splicer.live_values);
    text.insert_str(0, &top.replace('\n', newline));
    text
}

struct Splicer<'a> {
    chapter: &'a str,
    format: Format,
    newline: &'static str,
    text: String,
    copied: usize,
    /// The values in `text` that a reader's edits can change.
    live_values: Vec<LiveValue>,
}

impl Splicer<'_> {
    /// Copies the text up to `span`, and goes on after it.
    fn cut(&mut self, span: Span) {
        self.text += &self.chapter[self.copied..span.start];
        self.copied = span.end;
    }

    /// One that a reader can change has its `place` among the blocks.
    fn value(&mut self, span: Span, in_html: bool, value: &str, place: Option<usize>) {
        self.cut(span);
        // Only so few characters can be the markers of the lists and quotes around a line.
        let opens_line = || {
            self.text
                .chars()
                .rev()
                .take(limits::NESTING)
                .find(|c| *c == '\n' || c.is_alphabetic())
                .is_none_or(|c| c == '\n')
        };
        let is_number = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit());
        let would_open_list = !in_html && is_number && self.chapter[span.end..].starts_with(['.', ')']) && opens_line();
        let start = self.text.len();
        self.text += &render::value(value, in_html);
        self.live_values.extend(place.map(|place| LiveValue { place, range: start..self.text.len() }));
        if would_open_list {
            // This escapes the author's own `.` or `)`.
            self.text.push('\\');
        }
    }

    fn sections(&mut self, span: Span, prefix: &str, mut rendered: String) {
        self.cut(span);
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
