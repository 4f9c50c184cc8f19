//! Restores values in prose that earlier preprocessors have changed, by looking each one up in the author's own file.
//!
//! mdBook removes the backslash of `\{{#slicegrow …}}`. `mdbook-gettext` reads a value as Markdown and writes it again,
//! so that `[]int` becomes `\[\]int` and `2*3*4` becomes `2_3_4`, and a translator may move it within its paragraph.

use std::collections::HashMap;

use mdbook_markdown::pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::outline::Outline;
use super::{Chapter, Flaw, opening_lines, tidy, values};
use crate::diagnostic::{Span, invalid};

/// A value in the author's file.
#[derive(PartialEq)]
struct Original {
    /// The whole `{{#slicegrow …}}`, with any line breaks replaced by spaces.
    text: String,
    is_escaped: bool,
}

/// The author's values, grouped by their [`lookup_key`]. Each group is in the order of the chapter.
type Originals = HashMap<String, Vec<Original>>;

/// The part of a value's text that survives being read and written as Markdown. An original and its rewritten form have
/// the same key.
fn lookup_key(value: &str) -> String {
    let pieces = Parser::new(value).map(|event| match event {
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => text.into_string(),
        Event::Code(code) => format!("`{code}`"),
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => "_".to_owned(),
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => "__".to_owned(),
        _ => String::new(),
    });
    // `mdbook-gettext` does not write back every backslash that it read, so reading its output can remove more of them.
    // The key leaves out every backslash that could be an escape.
    let text: String = pieces.collect();
    let is_escape = |at: usize| text[at + 1..].starts_with(|c: char| c.is_ascii_punctuation());
    let kept = text.char_indices().filter(|(at, c)| *c != '\\' || !is_escape(*at));
    kept.map(|(_, c)| if c == '*' { '_' } else { c }).collect()
}

/// Cuts the chapter at the start of each value outside code. Each returned span runs from one value to the next, or to
/// the end.
fn stretches(chapter: &str) -> Vec<Span> {
    let outline = Outline::of(chapter);
    let starts = values::openings(chapter).map(|opening| opening.span.start).filter(|at| !outline.is_verbatim(*at));
    let starts: Vec<_> = starts.chain([chapter.len()]).collect();
    starts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect()
}

impl Chapter {
    fn originals(&self) -> Originals {
        let (chapter, mut originals) = (tidy::tidied(&self.text), Originals::new());
        for span in stretches(&chapter) {
            let text = values::on_one_line(&chapter[span.range()]).0;
            let is_escaped = values::is_escaped(&chapter, &self.escaped, span.start);
            originals.entry(lookup_key(&text)).or_default().push(Original { text, is_escaped });
        }
        originals
    }

    /// `self` is the chapter as the author wrote it, and `received` is the text that earlier preprocessors made from
    /// it. Returns the received chapter with its values, fences and flaws restored from `self`.
    pub(crate) fn as_received(&self, received: &str, is_translated: bool) -> Self {
        let restored = is_translated.then(|| opening_lines::restored(&tidy::tidied(&self.text), received));
        let received = restored.as_deref().unwrap_or(received);
        let (originals, tidied) = (self.originals(), tidy::tidied(received));
        let read = |stretch: Span| {
            let rest = &tidied[stretch.range()];
            let (text, len) = if is_translated { rewritten_value(rest, &originals) } else { values::on_one_line(rest) };
            (Span::new(stretch.start, stretch.start + len), lookup_key(&text), text)
        };
        let found: Vec<_> = stretches(&tidied).into_iter().map(read).collect();
        let mut counts = HashMap::<&str, usize>::new();
        for (_, key, _) in &found {
            *counts.entry(key).or_default() += 1;
        }
        let mut turns: HashMap<_, _> = counts
            .into_iter()
            .filter_map(|(key, count)| Some((key, in_turn(originals.get(key)?, count, is_translated).iter().cycle())))
            .collect();
        let (mut chapter, mut copied) = (Self::default(), 0);
        for (span, key, text) in &found {
            chapter.text += &tidied[copied..span.start];
            copied = span.end;
            let original = turns.get_mut(&**key).and_then(Iterator::next);
            if original.is_some_and(|original| original.is_escaped) {
                chapter.escaped.push(chapter.text.len());
            }
            match original {
                _ if !is_translated => chapter.text += &tidied[span.range()],
                Some(original) => chapter.text += &original.text,
                None => chapter.push_unmatched(text, originals.contains_key(key)),
            }
        }
        chapter.text += if found.is_empty() { received } else { &tidied[copied..] };
        chapter.place_flaws_of(self);
        chapter
    }

    /// Appends a value that matches no original, because the translator wrote or changed it. It gets a flaw if it has
    /// characters that Markdown may have altered, or if it could be any of several originals.
    fn push_unmatched(&mut self, rewritten: &str, has_lookalikes: bool) {
        let text =
            "[]*<>|#".chars().fold(rewritten.to_owned(), |text, c| text.replace(&format!("\\{c}"), &c.to_string()));
        let span = Span::new(0, text.len()).shifted(self.text.len());
        if has_lookalikes || text.contains(['_', '\\', '&', '`']) || text.contains("**") {
            let hint = if has_lookalikes {
                "two of the chapter's values are the same as Markdown; add a space to one"
            } else {
                "copy the value from the message to its translation unchanged"
            };
            let error = invalid(span, "mdbook-gettext may have changed this value, and its original is not clear");
            self.flaws.push(Flaw { error: error.author_hint(hint), hides_blocks: false });
        }
        self.text += &text;
    }

    /// Copies the flaws of the author's chapter `written` to this one. Each is about a link that mdBook could not
    /// follow. mdBook leaves such a link unchanged, so searching for its text finds its new position.
    fn place_flaws_of(&mut self, written: &Self) {
        let mut searched = 0;
        for Flaw { error, hides_blocks } in &written.flaws {
            let link = &written.text[error.span.range()];
            let found = self.text[searched..].find(link).map(|at| Span::new(at, at + link.len()).shifted(searched));
            let span = found.unwrap_or(Span::new(searched, searched));
            if found.is_some() || *hides_blocks {
                self.flaws.push(Flaw { error: error.clone().placed(|_| span), hides_blocks: *hides_blocks });
            }
            searched = span.end;
        }
    }
}

/// `all` are the originals with one key, and the received chapter has `count` values with that key. Returns the
/// originals to assign to those values in order, or an empty slice if the assignment would be a guess.
fn in_turn(all: &[Original], count: usize, is_translated: bool) -> &[Original] {
    let are_alike = all.iter().all(|one| *one == all[0]);
    let is_order_enough = !is_translated || all.iter().all(|one| one.text == all[0].text);
    if are_alike || all.len() == count && is_order_enough { all } else { &[] }
}

/// Reads the value at the start of `stretch`, like [`values::on_one_line`]. After `mdbook-gettext` the value's quotes
/// may no longer pair up, so its end is taken to be the first `}}` at which the text matches an original.
fn rewritten_value(stretch: &str, originals: &Originals) -> (String, usize) {
    /// Only this many `}}` are tried as the end. After that, the value is read by pairing its quotes.
    const MAX_ENDS: usize = 16;
    let line = stretch.lines().next().unwrap_or_default();
    let mut ends =
        line.match_indices('}').map(|(at, _)| at + 1).filter(|end| line[..*end].ends_with("}}")).take(MAX_ENDS);
    match ends.find(|end| originals.contains_key(&lookup_key(&line[..*end]))) {
        Some(end) => (line[..end].to_owned(), end),
        None => values::on_one_line(stretch),
    }
}
