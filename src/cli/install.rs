//! `install`: adds the plugin to `book.toml`.

use std::path::PathBuf;

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::pages;
use crate::host::{self, Book, Report};
use crate::runtime::Release;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The folder that holds book.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Also write a workflow that publishes the book on GitHub Pages
    #[arg(long, requires = "from")]
    github_pages: bool,
    /// The git repository of this plugin, from which the workflow installs it
    #[arg(long, value_name = "GIT_URL", requires = "github_pages")]
    from: Option<String>,
    /// The commit or tag to install [default: the repository's newest commit]
    #[arg(long, requires = "github_pages")]
    rev: Option<String>,
}

/// Gives an account of what it did.
pub(super) fn install(options: &Options) -> Result<String, Report> {
    let path = options.dir.join("book.toml");
    if !path.is_file() {
        return Err(Report::about(
            format_args!("there is no {}", path.display()),
            "make a book first, with `mdbook init`",
        ));
    }
    // Opening the book reports a mistake in the file with its position.
    let (book, before) = (Book::open(&options.dir)?, host::read(&path)?);
    let mut document: DocumentMut = before.parse().map_err(|problem| Report::about(path.display(), problem))?;
    let unchanged = document.to_string();
    add_preprocessor(&mut document).ok_or_else(|| {
        Report::about(path.display(), "`preprocessor.slicegrow` must be a table, and its `after` a list")
    })?;
    let workflow = options
        .from
        .as_ref()
        .map(|url| pages::Workflow::prepare(&book, &document, url, options.rev.as_deref()))
        .transpose()?;
    let mut account = if document.to_string() == unchanged {
        format!("{} already has the plugin\n", path.display())
    } else {
        std::fs::write(&path, in_the_style_of(&before, &document.to_string()))
            .map_err(|problem| Report::about(format_args!("cannot write {}", path.display()), problem))?;
        format!("added [preprocessor.slicegrow] to {}\n", path.display())
    };
    account.extend(workflow.map(pages::Workflow::write).transpose()?);
    Ok(account)
}

fn add_preprocessor(document: &mut DocumentMut) -> Option<()> {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let preprocessors = document.entry("preprocessor").or_insert(Item::Table(implicit));
    let empty =
        if preprocessors.is_inline_table() { value(toml_edit::InlineTable::new()) } else { Item::Table(Table::new()) };
    let own: &mut dyn TableLike =
        preprocessors.as_table_like_mut()?.entry("slicegrow").or_insert(empty).as_table_like_mut()?;
    let after = own.entry("after").or_insert(value(Array::new())).as_array_mut()?;
    if !after.iter().any(|name| name.as_str() == Some("links")) {
        after.push("links");
    }
    // Without a pin, upgrading the plugin would change the book's numbers under its text.
    own.entry("go").or_insert(value(Release::NEWEST.to_string()));
    Some(())
}

/// `toml_edit` drops a byte order mark and writes `\n`.
fn in_the_style_of(original: &str, edited: &str) -> String {
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let edited = edited.trim_start_matches('\u{feff}');
    if original.contains("\r\n") {
        format!("{mark}{}", edited.replace("\r\n", "\n").replace('\n', "\r\n"))
    } else {
        format!("{mark}{edited}")
    }
}
