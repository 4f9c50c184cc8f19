//! Everything between the outside world and a chapter's text: mdBook, files and error reports.

mod config;
mod excerpt;
pub(crate) mod files;
mod gettext;
mod includes;
mod preprocessor;
pub(crate) mod protocol;
mod report;
mod source_map;
pub(crate) mod streams;

pub(crate) use config::Book;
pub(crate) use includes::display_name;
pub use preprocessor::Slicegrow;
pub use report::Report;
pub(crate) use source_map::SourceMap;

use crate::chapter;
use crate::render::Format;
use crate::settings::BookConfig;

/// The passes over Go code recurse as deep as the nesting limit allows, which is more than a default stack holds.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` in a pool with a thread for each core.
pub(crate) fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Report> + Send) -> Result<T, Report> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|problem| Report::about("cannot start a thread", problem))?.install(work)
}

/// Replaces each block in one chapter of Markdown with its results, under the default settings.
pub fn render(chapter: &str, format: Format) -> Result<String, Report> {
    with_deep_stack(|| render_source(&SourceMap::of_text("chapter", chapter), &BookConfig::default(), format))
}

pub(crate) fn render_source(source: &SourceMap, config: &BookConfig, format: Format) -> Result<String, Report> {
    let mut report = Report::default();
    let text = chapter::process(&source.chapter, config, format, |error| report.add(error, source));
    report.or_ok(text)
}
