//! The playground's engine, which runs a page's blocks with a reader's edits applied.
//!
//! It rebuilds the blocks from the page's data, and then evaluates and renders them with the same code as the build.

use std::collections::{BTreeMap, BTreeSet};

use maud::html;
use serde::{Deserialize, Serialize};

use super::protocol::{Book, FIELDS, Kind, Written};
use crate::block::{Block, Mapped, Plan};
use crate::diagnostic::{Error, Span};
use crate::go::element::NamedType;
use crate::language::{Language, say};
use crate::limits::Budget;
use crate::render::{Format, Position, Shown};
use crate::runtime::Arch;
use crate::settings::BookConfig;
use crate::views::Page;

#[derive(Deserialize)]
struct Request {
    book: Book,
    /// The blocks to run. With each block come all the blocks that it continues.
    blocks: Vec<Written>,
    /// The reader's edits, by a block's id and then by a control's name. A change of release or architecture is stored
    /// under the id of the block's leader.
    edits: BTreeMap<usize, BTreeMap<String, String>>,
}

/// The new result of one block. The engine gives one for each block that an edit may have changed.
#[derive(Serialize)]
struct Answer {
    id: usize,
    /// The block's HTML, or the text of a value in prose. It is `None` if there is a problem.
    result: Option<String>,
    problem: Option<Problem>,
}

#[derive(Serialize)]
struct Problem {
    html: String,
    /// The start and end of the error in the editor's text. They count UTF-16 code units, as JavaScript does.
    range: Option<[usize; 2]>,
    /// The name of the setting that is at fault, so that the script can mark its field.
    field: Option<String>,
}

/// A block with the reader's edits applied. Its spans are offsets in an imaginary chapter that holds only the blocks,
/// one after another.
struct Edited<'r> {
    written: &'r Written,
    block: Block,
    /// The key and the span of each setting in the block's info string.
    settings: Vec<(&'r str, Span)>,
    /// Whether the block's body is exactly the text in the editor, so that an error's position can be marked there.
    is_in_editor: bool,
    /// Whether the reader changed the code or a setting that can change the run.
    runs_anew: bool,
    /// Whether the reader chose another view.
    shows_anew: bool,
}

impl Request {
    fn edit(&self, id: usize, name: &str) -> Option<&str> {
        Some(self.edits.get(&id)?.get(name)?)
    }

    /// Applies the reader's edits to a block, which starts at the offset `start` of the imaginary chapter.
    fn edited<'r>(&'r self, written: &'r Written, start: usize) -> Edited<'r> {
        let (tag, own): (_, &[&str]) = match written.kind {
            Kind::Go => ("go", &["go", "arch", "show"]),
            Kind::Settings => ("slicegrow", &["go", "arch", "show"]),
            Kind::Output => ("output", &["show"]),
            Kind::Value => ("", &[]),
        };
        let fields = FIELDS.iter().filter(|_| written.kind == Kind::Settings);
        let change = |key: &&'static str| {
            Some((*key, self.edit(if matches!(*key, "go" | "arch") { written.leader } else { written.id }, key)?))
        };
        let changes: BTreeMap<_, _> = own.iter().chain(fields).filter_map(change).collect();
        let mut values: BTreeMap<_, _> = written.settings.iter().map(|(key, value)| (&**key, &**value)).collect();
        values.extend(&changes);
        let (mut info, mut settings) = (format!("{tag} {}", written.tags.join(" ")), Vec::new());
        for (key, value) in
            values.into_iter().filter(|(key, value)| !value.trim().is_empty() || !changes.contains_key(key))
        {
            let first = info.len();
            info += &format!(" {key}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""));
            settings.push((key, Span::new(first, info.len()).shifted(start)));
        }
        let code = self.edit(written.id, "code").filter(|_| written.kind == Kind::Go);
        let head = Span::new(start, start + info.len());
        let body = Mapped::verbatim(code.unwrap_or(&written.body), head.end + 1);
        Edited {
            written,
            block: Block { head, info, body, is_value: written.kind == Kind::Value, flaw: None },
            settings,
            is_in_editor: written.kind == Kind::Go && (code.is_some() || written.code.is_none()),
            runs_anew: code.is_some() || changes.keys().any(|key| *key != "show"),
            shows_anew: changes.contains_key("show"),
        }
    }

    fn chapter(&self) -> Vec<Edited<'_>> {
        let mut end = 0;
        let next = |written| {
            let edited = self.edited(written, end);
            end = edited.end() + 1;
            edited
        };
        self.blocks.iter().map(next).collect()
    }
}

impl Edited<'_> {
    fn end(&self) -> usize {
        self.block.head.end + 1 + self.block.body.text.len()
    }

    fn problem(&self, error: &Error, language: Language) -> Problem {
        let (body, first) = (&self.block.body.text, self.block.head.end + 1);
        let is_own = (self.block.head.start..=self.end()).contains(&error.span.start);
        let before = |at: usize| body.get(..at.checked_sub(first)?.min(body.len()));
        let ends =
            before(error.span.start).zip(before(error.span.end)).filter(|_| is_own && self.written.kind == Kind::Go);
        let message = match ends {
            Some((before, _)) => say!(
                language,
                playground.at_line,
                line = (before.matches('\n').count() + 1).min(body.lines().count().max(1)),
                message = error.message.english()
            ),
            None if is_own => error.message.english(),
            None => say!(language, playground.elsewhere, message = error.message.english()),
        };
        let hint = error.hint.as_ref().filter(|_| is_own);
        Problem {
            html: html! { p { (message) } @if let Some(hint) = hint { p { (say!(language, playground.hint, hint = hint.say(language))) } } }
                .into_string(),
            range: ends
                .filter(|_| self.is_in_editor)
                .map(|(start, end)| [start, end].map(|text| text.encode_utf16().count())),
            field: self
                .settings
                .iter()
                .find(|(_, span)| span.range().contains(&error.span.start))
                .map(|(key, _)| (*key).to_owned()),
        }
    }
}

fn config(book: &Book) -> BookConfig {
    BookConfig {
        go: book.go.iter().filter_map(|release| release.parse().ok()).collect(),
        arch: book.arch.iter().filter_map(|name| Arch::ALL.into_iter().find(|arch| arch.name() == name)).collect(),
        types: book
            .types
            .iter()
            .map(|(name, definition)| NamedType { name: name.clone(), definition: definition.clone() })
            .collect(),
        language: Language::from_tag(&book.language),
        hidelines: book.hidelines.clone(),
        is_readers: true,
        ..BookConfig::default()
    }
}

/// Takes the JSON request that a page's script sends, and returns the JSON answer.
pub fn respond(request: &[u8]) -> Result<Vec<u8>, serde_json::Error> {
    serde_json::to_vec(&answers(&serde_json::from_slice(request)?))
}

fn answers(request: &Request) -> Vec<Answer> {
    let (book, chapter) = (config(&request.book), request.chapter());
    let (plan, budget) = (Plan::of(chapter.iter().map(|edited| &edited.block), &book), Budget::whole());
    let mut wanted: BTreeSet<_> = (0..chapter.len()).filter(|at| chapter[*at].shows_anew).collect();
    // Every value in prose is evaluated again. If an edit removed its variable, the value is no longer part of the
    // edited chain, but it must still be updated.
    let is_value = |at: usize| chapter[at].written.kind == Kind::Value;
    wanted.extend(
        plan.jobs
            .iter()
            .filter(|job| job.runs(|at| chapter[at].runs_anew || is_value(at)))
            .flat_map(|job| job.blocks()),
    );
    let jobs = plan.jobs.iter().filter(|job| job.blocks().iter().any(|at| wanted.contains(at)));
    let results: BTreeMap<_, _> =
        jobs.flat_map(|job| plan.evaluate(job, budget.renew())).filter(|(at, _)| wanted.contains(at)).collect();
    let mut page = Page::default();
    let answer = |(at, evaluated): (usize, Result<_, Error>)| {
        let edited = &chapter[at];
        let (aside, is_fence) = (edited.written.aside, edited.written.kind != Kind::Value);
        let shown = evaluated.and_then(|evaluated| Shown::of(&evaluated, book.language));
        let position = Position { aside, head: edited.block.head, is_fence };
        let shown = Shown::on(shown, &mut page, position, Format::Html, &book);
        let result = shown.map(|shown| match shown {
            Shown::Value(text) => text,
            Shown::Sections(rendered) => rendered.in_place(edited.written.kind == Kind::Go),
        });
        Answer {
            id: edited.written.id,
            problem: result.as_ref().err().map(|error| edited.problem(error, book.language)),
            result: result.ok(),
        }
    };
    results.into_iter().map(answer).collect()
}

#[cfg(test)]
mod tests;
