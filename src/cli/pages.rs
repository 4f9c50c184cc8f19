//! The GitHub Pages workflow that `install` writes.

use std::path::{Path, PathBuf};
use std::process::Command;

use toml_edit::{DocumentMut, Item};

use crate::host::files::Draft;
use crate::host::{Book, Report, display_name, streams};

const TEMPLATE: &str = include_str!("pages.yml");
/// The newest of each series, for a computer that has no mdBook to ask.
const MDBOOK_0_4: &str = "0.4.52";
const MDBOOK_0_5: &str = "0.5.4";
const FILE: &str = ".github/workflows/mdbook.yml";

pub(super) struct Workflow {
    path: PathBuf,
    /// Nothing, if the file exists.
    text: Option<String>,
    /// What the author should know about it.
    notes: String,
}

fn git(folder: &Path, args: &[&str]) -> Option<String> {
    output_of(Command::new("git").current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").args(args))
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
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
        if path.symlink_metadata().is_ok() {
            return Ok(Self { path, text: None, notes: String::new() });
        }
        let folder = display_name(&root, repository);
        let (mdbook, mut notes) = (installed_mdbook(&root), String::new());
        // 0.4's `init` wrote this key, and 0.5 rejects it.
        let is_old = config.get("book").is_some_and(|book| book.get("multilingual").is_some());
        let guess = if is_old { MDBOOK_0_4 } else { MDBOOK_0_5 };
        if mdbook.is_none() {
            notes += &format!("note: `mdbook --version` gave no version, so PINNED_MDBOOK is {guess}\n");
        }
        notes.extend(
            other_plugins(config).map(|name| format!("note: the book uses `{name}`; add a step that installs it\n")),
        );
        let values = [
            ("BRANCH", &*branch_filter(repository)),
            ("MDBOOK", mdbook.as_deref().unwrap_or(guess)),
            ("URL", url),
            ("REV", &pin(&root, url, rev)?),
            ("BOOK", if folder.is_empty() { "." } else { &folder }),
            ("SITE", &site(&root, repository, config)?),
        ];
        // The template's text and the names of its gaps take turns.
        let fill = |(at, piece): (usize, &str)| {
            values
                .iter()
                .find(|value| at % 2 == 1 && value.0 == piece)
                .map_or(Ok(piece.to_owned()), |value| quoted(value.1))
        };
        let text = TEMPLATE.split("@@").enumerate().map(fill).collect::<Result<_, _>>()?;
        Ok(Self { path, text: Some(text), notes })
    }

    pub(super) fn write(self) -> Result<String, Report> {
        let (path, notes) = (self.path.display(), self.notes);
        let Some(text) = self.text else {
            return Ok(format!("{path} already exists, and is left as it is\n"));
        };
        Draft::creating(&self.path, &text)?.commit()?;
        Ok(format!(
            "wrote {path}\n{notes}next: in the repository's Settings > Pages, set Source to \"GitHub Actions\", then push\n"
        ))
    }
}

/// The version that the author builds with.
fn installed_mdbook(folder: &Path) -> Option<String> {
    let printed = output_of(Command::new("mdbook").current_dir(folder).arg("--version"))?;
    let version = printed.split_whitespace().nth(1)?.trim_start_matches('v');
    semver::Version::parse(version).ok().map(|version| version.to_string())
}

/// The preprocessors and renderers that neither mdBook nor the workflow brings.
fn other_plugins(config: &DocumentMut) -> impl Iterator<Item = &str> {
    let tables = ["preprocessor", "output"].into_iter().filter_map(|kind| config.get(kind)?.as_table_like());
    let names = tables.flat_map(|table| table.iter().map(|plugin| plugin.0));
    names.filter(|name| !["links", "index", "slicegrow", "html", "markdown"].contains(name))
}

/// The workflow is committed, so a token in the URL would be published.
fn check_url(url: &str) -> Result<(), Report> {
    let (scheme, rest) = url
        .split_once("://")
        .ok_or_else(|| Report::about("--from", "Cargo needs a URL with a scheme, such as https://"))?;
    let user = rest.split('/').next().and_then(|host| host.rsplit_once('@')).map(|(user, _)| user);
    if user.is_some_and(|user| user.contains(':') || !scheme.eq_ignore_ascii_case("ssh")) {
        return Err(Report::about("--from", "the URL holds a user name or a token, which the workflow would publish"));
    }
    Ok(())
}

/// What `cargo install --rev` is given. It finds commits and tags but no branches, so a branch becomes its commit.
fn pin(folder: &Path, url: &str, rev: Option<&str>) -> Result<String, Report> {
    let is_commit = |rev: &str| rev.len() >= 7 && rev.bytes().all(|byte| byte.is_ascii_hexdigit());
    if let Some(commit) = rev.filter(|rev| is_commit(rev)) {
        return Ok(commit.to_owned());
    }
    let Some(listing) = git(folder, &["ls-remote", "--", url]) else {
        let tag = rev.unwrap_or(concat!("v", env!("CARGO_PKG_VERSION")));
        streams::tell_line(format_args!(
            "warning: git could not read {url}, so the workflow pins the tag {tag}, which may not exist there"
        ));
        return Ok(tag.to_owned());
    };
    let commit_of = |name: &str| listing.lines().find_map(|line| line.strip_suffix(name)?.strip_suffix('\t'));
    let name = rev.unwrap_or("HEAD");
    let tag = commit_of(&format!("refs/tags/{name}")).map(|_| name);
    let found = tag.or_else(|| commit_of(&format!("refs/heads/{name}"))).or_else(|| commit_of(name));
    found.map(str::to_owned).ok_or_else(|| Report::about("--rev", format_args!("{url} has no tag or branch `{name}`")))
}

/// The branch that GitHub lets deploy: the remote's default if git knows it, or else the current one.
fn branch_filter(repository: &Path) -> String {
    let target = |name, prefix| Some(git(repository, &["symbolic-ref", name])?.strip_prefix(prefix)?.to_owned());
    let branch = target("refs/remotes/origin/HEAD", "refs/remotes/origin/").or_else(|| target("HEAD", "refs/heads/"));
    // GitHub reads a pattern here. Git allows no other of its special characters in a name.
    branch.as_deref().unwrap_or("main").replace('+', "\\+").replace('!', "\\!")
}

/// Where mdBook puts the HTML, from the repository's root.
fn site(root: &Path, repository: &Path, config: &DocumentMut) -> Result<String, Report> {
    let build_dir =
        config.get("build").and_then(|build| build.get("build-dir")).and_then(Item::as_str).unwrap_or("book");
    if Path::new(build_dir).has_root() {
        return Err(Report::about("`build-dir` names a folder of this computer", "make it relative to book.toml"));
    }
    // With several renderers, each has a folder. The workflow's `site-url` turns HTML on even if book.toml does not.
    let outputs = config.get("output").and_then(Item::as_table_like);
    let several = outputs.is_some_and(|outputs| outputs.iter().any(|(name, _)| name != "html"));
    Ok(display_name(&root.join(build_dir).join(if several { "html" } else { "" }), repository))
}
