//! Processes all chapters of a book. It serves both a program that uses mdBook as a library and the `mdbook` command.

use std::cell::LazyCell;
use std::path::{Component, Path, PathBuf};

use mdbook_preprocessor::{Preprocessor, PreprocessorContext, book, errors};
use rayon::prelude::*;
use serde_json::Value;

use super::gettext::{EXTRACTOR, Translation};
use super::{Book, Report, SourceMap, engine_file, streams, workers};
use crate::chapter::{self, Chapter};
use crate::playground::Deployment;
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
        let mut chapters = Vec::new();
        book.for_each_chapter_mut(|chapter| {
            chapters.push((std::mem::take(&mut chapter.content), chapter.source_path.clone()))
        });
        workers::in_pool(|| {
            BookRun::new(root, &config, renderer)?
                .run(chapters.iter_mut().map(|(content, path)| (content, path.take())).collect())
        })?;
        let mut contents = chapters.into_iter();
        book.for_each_chapter_mut(|chapter| chapter.content = contents.next().expect("the same chapters").0);
        Ok(book)
    }
}

/// The settings for one run of the preprocessor. mdBook runs it once for each renderer.
pub(super) struct BookRun {
    book: Book,
    format: Format,
    translation: Translation,
    /// The name of the engine's file, if the book has the playground and is rendered as HTML.
    engine: Option<String>,
}

impl BookRun {
    pub(super) fn new(root: &Path, config: &Value, renderer: &str) -> Result<Self, Report> {
        let translation = Translation::of(root, config, renderer);
        // The extractor counts as HTML, because its catalogue must hold the text that `mdbook-gettext` later meets in
        // the HTML build.
        let format = if matches!(renderer, "html" | EXTRACTOR) { Format::Html } else { Format::Markdown };
        let book = Book::from_host(root, config)?;
        let sources = root.join(&book.config.src);
        let engine = match (renderer, book.config.playground) {
            ("html", Some(_)) => engine_file::deploy(&sources)?,
            ("html", None) => {
                engine_file::remove_engines(&sources, None);
                None
            }
            _ => None,
        };
        Ok(Self { book, format, translation, engine })
    }

    /// Replaces the blocks in each chapter's text. A chapter comes with the path of its file, unless another plugin
    /// generated it.
    pub(super) fn run(&self, chapters: Vec<(&mut String, Option<PathBuf>)>) -> Result<(), Report> {
        if self.translation == Translation::Extracting {
            return Ok(());
        }
        let reports =
            chapters.into_par_iter().with_max_len(1).map(|(content, path)| self.chapter(content, path.as_deref()));
        let report = reports.reduce(Report::default, Report::and);
        if self.book.config.on_error == OnError::Show && !report.is_empty() {
            streams::tell_line(format_args!(
                "{report}\n\nwarning: these errors are drawn on their pages, because on-error is \"show\""
            ));
            return Ok(());
        }
        report.or_ok(())
    }

    fn chapter(&self, content: &mut String, path: Option<&Path>) -> Report {
        let on_disk = || path.and_then(|path| self.book.source_without_warnings(path).ok());
        let is_translated = self.translation == Translation::Done;
        // The author's file is read to recover what earlier preprocessors changed. Without a translation they change
        // only text in `{{ }}`, so other chapters are not read again.
        let chapter = match (is_translated || content.contains("{{")).then(on_disk).flatten() {
            Some(written) if written.chapter.text == *content => written.chapter,
            Some(written) => written.chapter.as_received(content, is_translated),
            None => Chapter::of(std::mem::take(content)),
        };
        let name = || path.map_or("a generated chapter".into(), Path::to_string_lossy);
        let source = LazyCell::new(|| {
            on_disk().map_or_else(|| SourceMap::of_text(&name(), &chapter.text), |source| source.aligned(&chapter.text))
        });
        let mut report = Report::default();
        let depth = path.map_or(0, |path| {
            path.components().filter(|part| matches!(part, Component::Normal(_))).count().saturating_sub(1)
        });
        // A book may be built on Windows and later elsewhere, and its readers' edits must still be found.
        let chapter_name = name().replace('\\', "/");
        let engine = self.engine.as_deref().map(|file| Deployment { file, depth, chapter: &chapter_name });
        *content = chapter::process(&chapter, &self.book.config, self.format, engine, workers::in_parallel, |error| {
            report.add(error, &source)
        });
        report
    }
}
