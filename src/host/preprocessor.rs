//! Processes a book's chapters, for mdBook as a library and as a program alike.

use std::cell::LazyCell;
use std::path::Path;

use mdbook_preprocessor::{Preprocessor, PreprocessorContext, book, errors};
use serde_json::Value;

use super::{Book, Report, SourceMap, streams, with_deep_stack};
use crate::chapter::{self, Chapter};
use crate::render::Format;
use crate::settings::OnError;

const VALUE: &str = "{{#slicegrow";

/// The preprocessor, for `MDBook::with_preprocessor`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Slicegrow;

impl Preprocessor for Slicegrow {
    fn name(&self) -> &str {
        "slicegrow"
    }

    fn run(&self, context: &PreprocessorContext, mut book: book::Book) -> errors::Result<book::Book> {
        let (root, renderer, config) = (&context.root, &context.renderer, serde_json::to_value(&context.config)?);
        with_deep_stack(|| {
            let mut pass = Pass::new(root, &config, renderer)?;
            book.for_each_chapter_mut(|chapter| pass.chapter(&mut chapter.content, chapter.source_path.as_deref()));
            pass.finish()
        })?;
        Ok(book)
    }
}

/// One pass over a book.
pub(super) struct Pass {
    book: Book,
    format: Format,
    report: Report,
}

impl Pass {
    pub(super) fn new(root: &Path, config: &Value, renderer: &str) -> Result<Self, Report> {
        let format = if renderer == "html" { Format::Html } else { Format::Markdown };
        Ok(Self { book: Book::from_host(root, config)?, format, report: Report::default() })
    }

    /// `path` is the chapter's file, which a chapter that another plugin made does not have.
    pub(super) fn chapter(&mut self, content: &mut String, path: Option<&Path>) {
        let on_disk = || path.and_then(|path| self.book.source_in_silence(path).ok());
        let name = || path.map_or("a generated chapter".into(), Path::to_string_lossy);
        let source = LazyCell::new(|| {
            on_disk().map_or_else(|| SourceMap::of_text(&name(), content), |source| source.aligned(content))
        });
        let escaped = content
            .contains(VALUE)
            .then(on_disk)
            .flatten()
            .map(|written| escaped_values(content, &written.chapter.text))
            .unwrap_or_default();
        let chapter = Chapter { escaped, ..Chapter::of(content.clone()) };
        let processed =
            chapter::process(&chapter, &self.book.config, self.format, |error| self.report.add(error, &source));
        drop(source);
        *content = processed;
    }

    pub(super) fn finish(self) -> Result<(), Report> {
        if self.book.config.on_error == OnError::Show && !self.report.is_empty() {
            streams::tell_line(format_args!(
                "{}\n\nwarning: these errors are drawn on their pages, because on-error is \"show\"",
                self.report
            ));
            return Ok(());
        }
        self.report.or_ok(())
    }
}

/// Where `content` has a value that the author wrote with a backslash, which mdBook has since removed.
fn escaped_values(content: &str, written: &str) -> Vec<usize> {
    let [ours, theirs] = [content, written].map(|text| text.match_indices(VALUE).map(|(at, _)| at).collect::<Vec<_>>());
    let pairs = ours.iter().zip(&theirs).filter(|_| ours.len() == theirs.len());
    pairs.filter(|(_, at)| written[..**at].ends_with('\\')).map(|(at, _)| *at).collect()
}
