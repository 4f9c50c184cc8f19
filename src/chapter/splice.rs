//! Replaces each block of a chapter by its results. Only the blocks' byte ranges are touched, so all other text stays
//! as it is.

use super::live_values::{self, LiveValue};
use super::surroundings::Surroundings;
use super::tidy::{line_start, tidied};
use super::{Chapter, Found, Placement};
use crate::block::{Evaluated, Plan, Workers, guarded};
use crate::diagnostic::{Diagnostic, Error, Result, Span};
use crate::limits::{self, Limit};
use crate::playground::{Deployment, Playable};
use crate::render::{self, Assets, Format, Position, Rendered, Shown};
use crate::settings::{BookConfig, OUTPUT_LANGUAGES};
use crate::views::{Page, Section, memory_size};

/// Evaluates the chapter's blocks, and returns its text with the results spliced in.
///
/// A block that fails is replaced by the text that `describe` gives for its error. If `engine` is given, the other
/// blocks get the playground's controls.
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
    // The output starts from the tidied text, so that mdBook finds the remaining fences at the same places as we did.
    let chapter = &*tidied(&chapter.text);
    let newline = if chapter.find('\n').is_some_and(|at| chapter[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let mut splicer = Splicer { chapter, format, newline, text: String::new(), copied: 0, live_values: Vec::new() };
    let (mut top, mut assets, surroundings) = (String::new(), Assets::default(), Surroundings::of(chapter));
    let asides: Vec<_> = blocks.iter().map(|found| surroundings.aside(found.span.start)).collect();
    let show = |at: usize, evaluated: Result<Evaluated>| {
        let shown = guarded(blocks[at].block.head, || Shown::of(&evaluated?, book.language))?;
        Ok(shown.with_folds_unindexed(surroundings.is_folded(blocks[at].span.start)))
    };
    let plan = Plan::of(blocks.iter().map(|found| &found.block), book);
    let results = plan.evaluate_in_rounds(workers, show, size_of_result);
    let mut playable = engine.map(|engine| Playable::of(&plan, &asides, book, engine));
    let (mut page, mut added_bytes) = (Page::default(), 0);
    for (at, (Found { span, placement, block }, result)) in blocks.iter().zip(results).enumerate() {
        let position =
            Position { aside: asides[at], head: block.head, is_fence: matches!(placement, Placement::Fence(_)) };
        if result.is_ok() && plan.is_as_written(at) {
            splicer.remove_tags(*span, &block.info);
            continue;
        }
        let result = Shown::on(result, &mut page, position, format, book);
        let playable = playable.as_mut().filter(|playable| result.is_ok() && playable.has(at));
        let result = result.unwrap_or_else(|error| match (describe(&error), placement) {
            (_, Placement::Value { .. }) => {
                Shown::Value(format!("⚠ {}: {}", error.kind.name(), error.message.english()))
            }
            (text, _) => Shown::Sections(Rendered::of(&[Section::Error(text)], format, book)),
        });
        added_bytes += match &result {
            Shown::Value(value) => value.len(),
            Shown::Sections(sections) => sections.text.len(),
        };
        if added_bytes > limits::CHAPTER_BYTES {
            // This block and the later ones stay as the author wrote them, so the error goes at the top of the page.
            let error = Section::Error(describe(&Limit::ChapterBytes.at(block.head)));
            top += &(Rendered::of(&[error], format, book).on_page(&mut assets) + "\n");
            break;
        }
        match (placement, result) {
            (Placement::Missed, Shown::Sections(errors)) => top += &(errors.on_page(&mut assets) + "\n"),
            _ if span.start < splicer.copied => {}
            (Placement::Value { in_html }, Shown::Value(value)) => {
                splicer.value(*span, *in_html, &value, playable.map(|_| at))
            }
            (Placement::Fence(prefix), Shown::Sections(sections)) => {
                // The first block on a page brings the styles and scripts for all blocks. If mdBook may drop this
                // block, as it does an unused footnote, they go at the top of the page instead.
                let may_be_dropped = surroundings.may_be_dropped(span.start);
                let mut text = String::new();
                let before_block = if may_be_dropped { &mut top } else { &mut text };
                match playable {
                    Some(playable) => {
                        before_block.extend([assets.complete(sections.language), playable.take_assets()]);
                        text += &playable.around(at, &sections.text);
                    }
                    None => {
                        if may_be_dropped {
                            *before_block += &sections.missing_assets(&mut assets);
                        }
                        text += &sections.on_page(&mut assets);
                    }
                }
                splicer.sections(*span, prefix, text);
            }
            _ => unreachable!("only a value gives a value"),
        }
    }
    let mut text = live_values::with_elements(splicer.text + &chapter[splicer.copied..], &splicer.live_values);
    if !book.is_for_other_site {
        text = super::folded_prose::unindexed(text);
    }
    if book.is_for_other_site && !top.is_empty() {
        // Other sites need their front matter to stay at the top.
        text += &format!("\n\n{top}").replace('\n', newline);
    } else {
        text.insert_str(0, &top.replace('\n', newline));
    }
    text
}

/// About how much memory a block's result takes until it is rendered.
fn size_of_result(result: &Result<Shown<Vec<Section>>>) -> usize {
    match result {
        Ok(Shown::Sections(sections)) => memory_size(sections),
        Ok(Shown::Value(value)) => value.len(),
        Err(error) => error.all().count() * size_of::<Diagnostic>(),
    }
}

/// Builds the output by copying the chapter from left to right, with results in place of the blocks.
struct Splicer<'a> {
    chapter: &'a str,
    format: Format,
    newline: &'static str,
    /// The output so far.
    text: String,
    /// The offset in `chapter` up to which the text has been copied or replaced.
    copied: usize,
    /// The values in `text` that a reader's edits can change.
    live_values: Vec<LiveValue>,
}

impl Splicer<'_> {
    /// Copies the chapter up to the start of `span`, and skips the span itself.
    fn cut(&mut self, span: Span) {
        self.text += &self.chapter[self.copied..span.start];
        self.copied = span.end;
    }

    /// Replaces a value in prose by its text. `live_index` is the value's index among the blocks, if a reader's edit
    /// can change it.
    fn value(&mut self, span: Span, in_html: bool, value: &str, live_index: Option<usize>) {
        self.cut(span);
        // A number at the start of a line, followed by `.` or `)`, would begin a numbered list. Markers of lists and
        // quotes may come before it, and the limit on nesting bounds how far back to look for a letter.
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
        if let Some(index) = live_index {
            self.live_values.push(LiveValue { index, range: start..self.text.len() });
        }
        if would_open_list {
            // The backslash escapes the `.` or `)` that follows in the author's text.
            self.text.push('\\');
        }
    }

    /// Leaves the fenced block at `span` as it is, but takes all except the language out of its `info` string.
    fn remove_tags(&mut self, span: Span, info: &str) {
        let Some(start) = self.chapter[span.range()].find(info).filter(|_| span.start >= self.copied) else { return };
        self.cut(Span::new(start, start + info.len()).shifted(span.start));
        let mut words = info.split(|c: char| c == ',' || c.is_whitespace());
        let is_language =
            |word: &&str| word.eq_ignore_ascii_case("golang") || OUTPUT_LANGUAGES.contains(&&*word.to_lowercase());
        self.text += words.find(is_language).unwrap_or("text");
    }

    /// Replaces a fenced block by its `rendered` results, with `prefix` before every line but the first.
    fn sections(&mut self, span: Span, prefix: &str, mut rendered: String) {
        self.cut(span);
        let line = line_start(self.chapter, span.start);
        let above = self.chapter[..line].lines().next_back().unwrap_or_default();
        // Markdown results need a blank line above them, or a table or a caption would join the paragraph before it.
        let follows_text =
            self.chapter[line..span.start] == *prefix && !above.trim_matches(['>', ' ', '\t']).is_empty();
        if follows_text && self.format == Format::Markdown {
            rendered.insert(0, '\n');
        }
        // Markdown removes one space after a quote's `>`. Adding that space here preserves the indentation of a line of
        // code.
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
