//! Processes a book's chapters, for mdBook as a library and as a program alike.

use std::cell::LazyCell;
use std::path::Path;

use mdbook_preprocessor::{Preprocessor, PreprocessorContext, book, errors};
use serde_json::Value;

use super::gettext::{EXTRACTOR, Translation};
use super::{Book, Report, SourceMap, streams, with_deep_stack};
use crate::chapter::{self, Chapter};
use crate::render::Format;
use crate::settings::OnError;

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
    translation: Translation,
    report: Report,
}

impl Pass {
    pub(super) fn new(root: &Path, config: &Value, renderer: &str) -> Result<Self, Report> {
        let translation = Translation::of(root, config, renderer);
        // A catalogue must hold the text that `mdbook-gettext` will meet in the HTML build.
        let format = if matches!(renderer, "html" | EXTRACTOR) { Format::Html } else { Format::Markdown };
        Ok(Self { book: Book::from_host(root, config)?, format, translation, report: Report::default() })
    }

    /// `path` is the chapter's file, which a chapter that another plugin made does not have.
    pub(super) fn chapter(&mut self, content: &mut String, path: Option<&Path>) {
        if self.translation == Translation::Extracting {
            return;
        }
        let on_disk = || path.and_then(|path| self.book.source_in_silence(path).ok());
        let is_translated = self.translation == Translation::Done;
        // Without a translation, only values and links can have lost something on the way here.
        let chapter = match (is_translated || content.contains("{{")).then(on_disk).flatten() {
            Some(written) if written.chapter.text == *content => written.chapter,
            Some(written) => written.chapter.as_received(content, is_translated),
            None => Chapter::of(std::mem::take(content)),
        };
        let name = || path.map_or("a generated chapter".into(), Path::to_string_lossy);
        let source = LazyCell::new(|| {
            on_disk().map_or_else(|| SourceMap::of_text(&name(), &chapter.text), |source| source.aligned(&chapter.text))
        });
        *content = chapter::process(&chapter, &self.book.config, self.format, |error| self.report.add(error, &source));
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
