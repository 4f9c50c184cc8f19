//! Finds a book's root and reads its settings, either from `book.toml` or from the configuration that mdBook sends.

use std::path::{Path, PathBuf};

use mdbook_summary::SummaryItem;
use serde_json::{Value, json};

use super::files::read;
use super::{Report, SourceMap, engine_file};
use crate::diagnostic::Kind;
use crate::language::Language;
use crate::settings::BookConfig;

pub(crate) struct Book {
    pub(crate) root: PathBuf,
    pub(crate) config: BookConfig,
}

fn parse(name: &str, text: &str) -> Result<BookConfig, Report> {
    BookConfig::parse(text).map_err(|error| Report::of(&error, &SourceMap::of_text(name, text)))
}

/// Like [`parse`], but also refuses `playground = true` if this binary has no engine to publish.
fn parse_for_build(name: &str, text: &str) -> Result<BookConfig, Report> {
    let config = parse(name, text)?;
    let Some(span) = config.playground.filter(|_| !engine_file::IS_EMBEDDED) else { return Ok(config) };
    let error = Kind::Unsupported
        .at(span, "this mdbook-slicegrow was built without the playground")
        .author_hint(engine_file::HOW_TO_INSTALL);
    Err(Report::of(&error, &SourceMap::of_text(name, text)))
}

impl Book {
    pub(crate) fn open(root: &Path) -> Result<Self, Report> {
        Ok(Self { root: root.to_owned(), config: parse("book.toml", &read(&root.join("book.toml"))?)? })
    }

    /// Opens the book that contains `file`. If no folder above the file has a `book.toml`, gives the default settings.
    pub(crate) fn around(file: &Path) -> Result<Self, Report> {
        let absolute = std::path::absolute(file).map_err(|problem| Report::about(file.display(), problem))?;
        let root = absolute.ancestors().skip(1).find(|folder| folder.join("book.toml").is_file());
        root.map_or(Ok(Self { root: PathBuf::new(), config: BookConfig::default() }), Self::open)
    }

    /// Reads the settings from the `config` that mdBook passes to a preprocessor. It can differ from `book.toml`,
    /// because `MDBOOK_…` variables or a calling program may have changed it.
    pub(super) fn from_host(root: &Path, config: &Value) -> Result<Self, Report> {
        let relevant = |config: &Value| {
            without_nulls(json!({ "preprocessor": { "slicegrow": config["preprocessor"]["slicegrow"] } }))
        };
        let text = read(&root.join("book.toml")).unwrap_or_default();
        let on_disk = toml::from_str::<Value>(&text).unwrap_or_default();
        // If the settings are those of the file, the file's own text is parsed. Only that text has positions for
        // errors, and tells an unquoted 1.20 from 1.2.
        let mut own = if relevant(&on_disk) == relevant(config) {
            parse_for_build("book.toml", &text)?
        } else {
            let text = toml::to_string(&with_release_names(relevant(config)))
                .map_err(|problem| Report::about("mdBook's configuration", problem))?;
            parse_for_build("mdBook's configuration", &text)?
        };
        own.language = Language::from_tag(config["book"]["language"].as_str().unwrap_or_default());
        own.hidelines = config["output"]["html"]["code"]["hidelines"]["go"].as_str().map(str::to_owned);
        own.src = config["book"]["src"].as_str().unwrap_or("src").into();
        Ok(Self { root: root.to_owned(), config: own })
    }

    /// Reads a chapter with its includes, and prints a warning for each include that can't be read.
    pub(crate) fn source(&self, chapter: &Path) -> Result<SourceMap, Report> {
        self.source_without_warnings(chapter).map(SourceMap::with_warnings)
    }

    /// Reads a chapter with its includes, and prints nothing. During a build, mdBook prints those warnings itself.
    pub(super) fn source_without_warnings(&self, chapter: &Path) -> Result<SourceMap, Report> {
        SourceMap::of_file(&self.root.join(&self.config.src).join(chapter), &self.root)
    }

    /// The chapters that `SUMMARY.md` lists, in order.
    pub(crate) fn chapters(&self) -> Result<Vec<PathBuf>, Report> {
        let text = read(&self.root.join(&self.config.src).join("SUMMARY.md"))?;
        let summary = mdbook_summary::parse_summary(&text)
            .map_err(|problem| Report::about("SUMMARY.md", format_args!("{problem:#}")))?;
        let mut waiting: Vec<_> = [summary.prefix_chapters, summary.numbered_chapters, summary.suffix_chapters]
            .into_iter()
            .flatten()
            .rev()
            .collect();
        let mut chapters = Vec::new();
        while let Some(item) = waiting.pop() {
            if let SummaryItem::Link(link) = item {
                chapters.extend(link.location);
                waiting.extend(link.nested_items.into_iter().rev());
            }
        }
        Ok(chapters)
    }
}

/// Removes the entries whose value is null, which TOML can't express.
fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(table) => table
            .into_iter()
            .filter(|entry| !entry.1.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other,
    }
}

/// Restores the releases 1.10 and 1.20, which arrive as the JSON numbers 1.1 and 1.2 if they were written without
/// quotes. This is safe because no release before 1.8 is supported.
fn with_release_names(mut config: Value) -> Value {
    let Some(go) = config.pointer_mut("/preprocessor/slicegrow/go") else { return config };
    for release in if let Value::Array(list) = go { &mut list[..] } else { std::slice::from_mut(go) } {
        if let Some(number) = release.as_f64().filter(|number| *number < 1.8) {
            *release = format!("{number:.2}").into();
        }
    }
    config
}
