//! mdBook's protocol for preprocessors. The book is read as untyped JSON, and everything but the chapters' text is sent
//! back unchanged. So one binary serves mdBook 0.4 and 0.5, whose JSON differs.

use std::path::{Path, PathBuf};

use semver::{Version, VersionReq};
use serde_json::Value;

use super::preprocessor::BookRun;
use super::{Report, streams};

const KNOWN_HOSTS: &str = ">=0.4.0, <0.6.0";

/// Takes the JSON array `[context, book]` that mdBook sends, and returns the book to send back.
pub(crate) fn preprocess(input: String) -> Result<Value, Report> {
    let unexpected = |problem: &dyn std::fmt::Display| {
        Report::about("expected a book from mdBook on standard input (see --help)", problem)
    };
    let (context, mut book): (Value, Value) = serde_json::from_str(&input).map_err(|problem| unexpected(&problem))?;
    drop(input);
    let field =
        |name: &str| context[name].as_str().ok_or_else(|| unexpected(&format_args!("the context has no {name}")));
    warn_about_unknown_host(field("mdbook_version")?);
    let pass = BookRun::new(Path::new(field("root")?), &context["config"], field("renderer")?)?;
    let list = if book.get("items").is_some() { "items" } else { "sections" };
    let mut found = Vec::new();
    chapters(book.get_mut(list).ok_or_else(|| unexpected(&"the book has no list of chapters"))?, &mut found);
    pass.run(found).map(|()| book)
}

fn warn_about_unknown_host(version: &str) {
    let release = Version::parse(version).map(|version| Version::new(version.major, version.minor, version.patch));
    if !release.is_ok_and(|release| VersionReq::parse(KNOWN_HOSTS).is_ok_and(|known| known.matches(&release))) {
        streams::tell_line(format_args!(
            "warning: mdbook-slicegrow knows mdBook 0.4 and 0.5, and this is {version}; carrying on"
        ));
    }
}

/// Collects the text and the path of each chapter in `items`, including nested chapters.
fn chapters<'b>(items: &'b mut Value, found: &mut Vec<(&'b mut String, Option<PathBuf>)>) {
    for chapter in items.as_array_mut().into_iter().flatten().filter_map(|item| item.get_mut("Chapter")) {
        let mut path = chapter["source_path"].as_str().or(chapter["path"].as_str()).map(PathBuf::from);
        let mut nested = None;
        for (key, value) in chapter.as_object_mut().into_iter().flatten() {
            match (&**key, value) {
                ("content", Value::String(content)) => found.push((content, path.take())),
                ("sub_items", items) => nested = Some(items),
                _ => {}
            }
        }
        if let Some(items) = nested {
            chapters(items, found);
        }
    }
}
