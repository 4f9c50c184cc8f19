//! The GitHub Pages workflow that `install` writes.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use toml_edit::{DocumentMut, Item};

use crate::host::{Book, Report};

const TEMPLATE: &str = include_str!("pages.yml");
const MDBOOK_VERSION: &str = "0.5.4";
const FILE: &str = ".github/workflows/mdbook.yml";

pub(super) struct Workflow {
    path: PathBuf,
    text: String,
}

fn git(folder: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new("git").current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").args(args).output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .map(|text| text.trim().to_owned())
        .filter(|text| output.status.success() && !text.is_empty())
}

/// A YAML string. The workflow hands it to commands only through variables, so it stays text there too.
fn quoted(text: &str) -> Result<String, Report> {
    if text.contains("${{") || text.contains(char::is_control) {
        return Err(Report::about(
            format_args!("{text:?} can't go in a workflow"),
            "GitHub would not read it as plain text",
        ));
    }
    Ok(format!("'{}'", text.replace('\'', "''")))
}

impl Workflow {
    pub(super) fn prepare(book: &Book, config: &DocumentMut, url: &str, rev: Option<&str>) -> Result<Self, Report> {
        let root = book.root.canonicalize().map_err(|problem| Report::about(book.root.display(), problem))?;
        let repository = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&root);
        let path = repository.join(FILE);
        check_url(url)?;
        if path.exists() {
            return Ok(Self { path, text: String::new() });
        }
        let folder = crate::host::display_name(&root, repository);
        let rev = rev
            .map(str::to_owned)
            .or_else(|| Some(git(&root, &["ls-remote", "--", url, "HEAD"])?.split_whitespace().next()?.to_owned()));
        let rev = rev.unwrap_or_else(|| {
            let tag = format!("v{}", env!("CARGO_PKG_VERSION"));
            eprintln!(
                "warning: git could not read {url}, so the workflow pins this version's tag, {tag}; --rev names another"
            );
            tag
        });
        let remote_default = git(repository, &["symbolic-ref", "--short", "refs/remotes/origin/HEAD"])
            .and_then(|name| Some(name.strip_prefix("origin/")?.to_owned()));
        let branch = remote_default
            .or_else(|| git(repository, &["symbolic-ref", "--short", "HEAD"]))
            .unwrap_or_else(|| "main".to_owned());
        let values = [
            ("BRANCH", &*branch),
            ("MDBOOK", MDBOOK_VERSION),
            ("URL", url),
            ("REV", &rev),
            ("BOOK", if folder.is_empty() { "." } else { &folder }),
            ("SITE", &site(&root, repository, config)),
        ];
        // The template's text and the names of its gaps take turns.
        let fill = |(at, piece): (usize, &str)| {
            values
                .iter()
                .find(|value| at % 2 == 1 && value.0 == piece)
                .map_or(Ok(piece.to_owned()), |value| quoted(value.1))
        };
        Ok(Self { path, text: TEMPLATE.split("@@").enumerate().map(fill).collect::<Result<_, _>>()? })
    }

    pub(super) fn write(self) -> Result<String, Report> {
        let path = self.path.display();
        if self.text.is_empty() {
            return Ok(format!("{path} already exists, and is left as it is\n"));
        }
        let folder = self.path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| std::fs::File::create_new(&self.path)?.write_all(self.text.as_bytes()));
        written.map_err(|problem| Report::about(format_args!("cannot write {path}"), problem))?;
        Ok(format!(
            "wrote {path}\nnext: in the repository's Settings > Pages, set Source to \"GitHub Actions\", then push\n"
        ))
    }
}

/// The workflow is committed, so a token in the URL would be published.
fn check_url(url: &str) -> Result<(), Report> {
    let problem = match url.split_once("://") {
        None => "Cargo needs a URL with a scheme, such as https://",
        Some((scheme, rest))
            if scheme.starts_with("http") && rest.split('/').next().is_some_and(|host| host.contains('@')) =>
        {
            "the URL holds a user name or a token, which the workflow would publish"
        }
        Some(_) => return Ok(()),
    };
    Err(Report::about("--from", problem))
}

/// Where mdBook puts the HTML, from the repository's root. With several renderers, each has a folder of its own.
fn site(root: &Path, repository: &Path, config: &DocumentMut) -> String {
    let build_dir =
        config.get("build").and_then(|build| build.get("build-dir")).and_then(Item::as_str).unwrap_or("book");
    let renderers = config.get("output").and_then(Item::as_table_like).map_or(0, |outputs| outputs.len());
    crate::host::display_name(&root.join(build_dir).join(if renderers > 1 { "html" } else { "" }), repository)
}
