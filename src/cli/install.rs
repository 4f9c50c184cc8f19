//! The `install` command, which adds the plugin to `book.toml` and keeps the rest of that file exactly as it is.

use std::path::PathBuf;

use similar::{Algorithm, DiffTag};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::pages;
use crate::host::files::{self, Draft};
use crate::host::{Book, Report, engine_file};
use crate::runtime::Release;

/// The byte order mark. `toml_edit` drops it, so it is put back after editing.
const MARK: char = '\u{feff}';

#[derive(clap::Args)]
pub(super) struct Options {
    /// The folder that holds book.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Let readers edit the blocks and switch release
    #[arg(long)]
    playground: bool,
    /// Also write a workflow that publishes the book on GitHub Pages
    #[arg(long, requires = "from")]
    github_pages: bool,
    /// The git repository of this plugin, from which the workflow installs it
    #[arg(long, value_name = "GIT_URL", requires = "github_pages")]
    from: Option<String>,
    /// The commit or tag to install, or a branch to pin as it is now [default: the repository's newest commit]
    #[arg(long, requires = "github_pages", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    rev: Option<String>,
}

/// Runs the command, and returns the text that tells the user what was done.
pub(super) fn install(options: &Options) -> Result<String, Report> {
    let path = options.dir.join("book.toml");
    if !path.is_file() {
        return Err(Report::about(
            format_args!("there is no {}", path.display()),
            "make a book first, with `mdbook init`",
        ));
    }
    // Opening the book reports a mistake in the file with its position.
    let (book, before) = (Book::open(&options.dir)?, files::read(&path)?);
    let document: DocumentMut = before.parse().map_err(|problem| Report::about(path.display(), problem))?;
    let after = with_plugin(&before, &document, options.playground)
        .map_err(|problem| Report::about(path.display(), problem))?;
    let workflow = options
        .from
        .as_ref()
        .map(|url| pages::Workflow::prepare(&book, &document, url, options.rev.as_deref()))
        .transpose()?;
    let mut account = match after {
        None => format!("{} already has the plugin\n", path.display()),
        Some(_) => format!("set up [preprocessor.slicegrow] in {}\n", path.display()),
    };
    if options.playground {
        let pattern = book.config.src.join(engine_file::NAME.join("*"));
        account += &format!("note: each build makes sure of {}, which you may add to .gitignore\n", pattern.display());
        if !engine_file::IS_EMBEDDED {
            account += &format!("next: this binary has no playground, so {}\n", engine_file::HOW_TO_INSTALL);
        }
    }
    // The new book.toml is put in place last, so that a failure to write the workflow leaves it as it was.
    let draft = after.map(|after| Draft::replacing(&path, Some(before.as_bytes()), &after)).transpose()?;
    account.extend(workflow.map(pages::Workflow::write).transpose()?);
    draft.map(Draft::commit).transpose()?;
    Ok(account)
}

/// Returns the text of `book.toml` with the plugin's table complete, or `None` if it needs no change.
fn with_plugin(original: &str, document: &DocumentMut, playground: bool) -> Result<Option<String>, &'static str> {
    let (mark, text) = original.split_at(if original.starts_with(MARK) { MARK.len_utf8() } else { 0 });
    let own = |item: &Item| item.get("slicegrow").is_some();
    let edited = if document.get("preprocessor").is_none_or(|all| all.is_table() && !own(all)) {
        // The new table is appended as text, because `toml_edit` would put it above the comments that end the file.
        let gap = text.lines().last().is_some_and(|line| !line.trim().is_empty()).then_some("");
        let table = completed(DocumentMut::new(), playground)?;
        text.lines().chain(gap).chain(table.lines()).collect::<Vec<_>>().join("\n")
    } else {
        let (unedited, edited) = (document.to_string(), completed(document.clone(), playground)?);
        if edited == unedited {
            return Ok(None);
        }
        // `toml_edit` moves dotted keys of one table next to each other. If it would reorder the author's lines, the
        // file is left alone.
        if !unedited.trim_start_matches(MARK).lines().eq(text.lines()) {
            return Err("editing it would rearrange other lines; set `after = [\"links\"]` and `go` in \
                        `preprocessor.slicegrow` yourself");
        }
        edited
    };
    Ok(Some(mark.to_owned() + &with_line_ends_of(text, edited.trim_start_matches(MARK))))
}

/// Adds the keys that `[preprocessor.slicegrow]` lacks to the document, and returns its text.
fn completed(mut document: DocumentMut, playground: bool) -> Result<String, &'static str> {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let all = document.entry("preprocessor").or_insert(Item::Table(implicit));
    let empty = if all.is_inline_table() { value(toml_edit::InlineTable::new()) } else { Item::Table(Table::new()) };
    let own: &mut dyn TableLike = all
        .as_table_like_mut()
        .and_then(|all| all.entry("slicegrow").or_insert(empty).as_table_like_mut())
        .ok_or("`preprocessor.slicegrow` must be a table")?;
    let has_links = |names: &Array| names.iter().any(|name| name.as_str() == Some("links"));
    if own.get("before").and_then(Item::as_array).is_some_and(has_links) {
        return Err("the plugin must run after `links` to see included text; remove \"links\" from its `before`");
    }
    let after = own.entry("after").or_insert(value(Array::new()));
    let after = after.as_array_mut().ok_or("`preprocessor.slicegrow.after` must be a list")?;
    if !has_links(after) {
        after.push("links");
    }
    // The release is pinned. Otherwise an upgrade of the plugin would change the book's numbers while its text stays
    // the same.
    own.entry("go").or_insert(value(Release::NEWEST.to_string()));
    if playground {
        let setting = own
            .entry("playground")
            .or_insert(value(true))
            .as_value_mut()
            .ok_or("`playground` must be true or false")?;
        let comments = setting.decor().clone();
        *setting = true.into();
        *setting.decor_mut() = comments;
    }
    Ok(document.to_string())
}

/// Restores the original's line endings, since `toml_edit` always writes `\n`. An unchanged line keeps its own ending,
/// and a new line gets the ending of the file's first line.
fn with_line_ends_of(original: &str, edited: &str) -> String {
    let whole: Vec<_> = original.split_inclusive('\n').collect();
    let usual = if whole.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let (old, new): (Vec<_>, Vec<_>) = (original.lines().collect(), edited.lines().collect());
    let mut text = String::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let kept = change.tag() == DiffTag::Equal;
        for line in if kept { &whole[change.old_range()] } else { &new[change.new_range()] } {
            text.extend([*line, if line.ends_with('\n') { "" } else { usual }]);
        }
    }
    text
}
