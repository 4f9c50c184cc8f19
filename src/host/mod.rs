//! Connects the library to the outside world: mdBook's protocol, files, threads and error reports.

mod config;
pub(crate) mod engine_file;
mod excerpt;
pub(crate) mod files;
mod gettext;
mod includes;
mod preprocessor;
pub(crate) mod protocol;
mod report;
mod source_map;
pub(crate) mod streams;
pub(crate) mod workers;

pub(crate) use config::Book;
pub(crate) use includes::display_name;
pub use preprocessor::Slicegrow;
pub use report::Report;
pub(crate) use source_map::SourceMap;

use crate::chapter;
use crate::render::Format;
use crate::settings::BookConfig;

/// Replaces each block in one chapter of Markdown with its results, under the default settings.
pub fn render(chapter: &str, format: Format) -> Result<String, Report> {
    workers::in_pool(|| render_source(&SourceMap::of_text("chapter", chapter), &BookConfig::default(), format))
}

pub(crate) fn render_source(source: &SourceMap, config: &BookConfig, format: Format) -> Result<String, Report> {
    let mut report = Report::default();
    let text = chapter::process(&source.chapter, config, format, None, workers::in_parallel, |error| {
        report.add(error, source)
    });
    report.or_ok(text)
}
