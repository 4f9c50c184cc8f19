//! Replaces byte ranges, so that everything outside a block stays as it is.

use super::tidy::{line_start, tidied};
use super::{Chapter, Found, Placement};
use crate::block::{Evaluated, Plan, Workers, guarded};
use crate::diagnostic::{Error, Result, Span};
use crate::limits;
use crate::playground::{Deployment, Playable};
use crate::render::{self, Assets, Format, Rendered, Shown};
use crate::settings::BookConfig;
use crate::views::{Page, Section};

/// How far back the start of a tag or of a link's address is looked for.
const LONGEST_TAG: usize = 1_000;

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
    let mut splicer = Splicer { chapter, format, newline, text: String::new(), copied: 0, assets: Assets::default() };
    let mut top = String::new();
    let show = |at: usize, evaluated: Result<Evaluated>| {
        guarded(blocks[at].block.head, || Shown::of(&evaluated?, book.language))
    };
    let plan = Plan::of(blocks.iter().map(|found| &found.block), book);
    let (results, mut playable) =
        (plan.evaluate_all(workers, show), engine.map(|engine| Playable::of(&plan, book, engine)));
    let mut page = Page::default();
    for (at, (Found { span, placement, block }, result)) in blocks.iter().zip(results).enumerate() {
        let result = result.and_then(|shown| shown.on(&mut page, format, book, block.head));
        let playable = playable.as_mut().filter(|playable| result.is_ok() && playable.has(at));
        let result = result.unwrap_or_else(|error| match (describe(&error), placement) {
            (_, Placement::Value { .. }) => Shown::Value(format!("⚠ {}: {}", error.kind.name(), error.message)),
            (text, _) => Shown::Sections(Rendered::of(&[Section::Error(text)], format, book)),
        });
        match (placement, result) {
            (Placement::Missed, Shown::Sections(errors)) => top += &(errors.on_page(&mut splicer.assets) + "\n"),
            _ if span.start < splicer.copied => {}
            (Placement::Value { in_html }, Shown::Value(value)) => {
                splicer.value(*span, *in_html, &value, playable.map(|_| at))
            }
            (Placement::Fence(prefix), Shown::Sections(sections)) => {
                let text = match playable {
                    Some(playable) => {
                        splicer.assets.complete() + &playable.around(at, &sections.on_page(&mut splicer.assets))
                    }
                    None => sections.on_page(&mut splicer.assets),
                };
                splicer.sections(*span, prefix, text);
            }
            _ => unreachable!("only a value gives a value"),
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
    assets: Assets,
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
        // No element can stand in an attribute or in a link's address.
        let line = &self.text[self.text.char_indices().nth_back(LONGEST_TAG).map_or(0, |(at, _)| at)..];
        let is_open = |start: &str, end: &str| line.rfind(start) > line.rfind(end);
        if let Some(place) = place.filter(|_| !(in_html && is_open("<", ">") || is_open("](", ")"))) {
            return self.text += &Playable::around_value(place, &render::value(value, in_html, false));
        }
        // Only so few characters can be the markers of the lists and quotes around a line.
        let opens_line = || {
            self.text
                .chars()
                .rev()
                .take(limits::NESTING)
                .find(|c| *c == '\n' || c.is_alphabetic())
                .is_none_or(|c| c == '\n')
        };
        let may_start_list = self.chapter[span.end..].starts_with(['.', ')']) && opens_line();
        self.text += &render::value(value, in_html, may_start_list);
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
