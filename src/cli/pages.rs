//! Makes the GitHub Actions workflow that `install --github-pages` writes, by filling in the template `pages.yml`.

use std::path::{Path, PathBuf};
use std::process::Command;

use toml_edit::{DocumentMut, Item};

use crate::host::files::Draft;
use crate::host::{Book, Report, display_name, streams};

const TEMPLATE: &str = include_str!("pages.yml");
/// The newest version of each mdBook series. The workflow pins one of them if `mdbook` is not installed on this
/// computer.
const MDBOOK_0_4: &str = "0.4.52";
const MDBOOK_0_5: &str = "0.5.4";
const FILE: &str = ".github/workflows/mdbook.yml";

pub(super) struct Workflow {
    path: PathBuf,
    /// The workflow's text. It is `None` if the file already exists, since that file is never overwritten.
    text: Option<String>,
    /// Lines to print after the file is written, such as a reminder to install another plugin.
    notes: String,
}

fn git(folder: &Path, args: &[&str]) -> Option<String> {
    output_of(Command::new("git").current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").args(args))
}

/// Runs a command and returns what it prints, or `None` if it fails or prints nothing.
fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .map(|text| text.trim().to_owned())
        .filter(|text| output.status.success() && !text.is_empty())
}

/// Writes `text` as a YAML string. The workflow passes such strings to its commands only through environment variables,
/// so the shell does not interpret them either.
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
        // `mdbook init` of 0.4 wrote the key `multilingual`, which 0.5 rejects. A book that has it must be built with
        // 0.4.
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
        // A placeholder in the template is written `@@NAME@@`, so every second piece of the split is a name.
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

/// The version of the `mdbook` on this computer, which is the one that the author builds with.
fn installed_mdbook(folder: &Path) -> Option<String> {
    let printed = output_of(Command::new("mdbook").current_dir(folder).arg("--version"))?;
    let version = printed.split_whitespace().nth(1)?.trim_start_matches('v');
    semver::Version::parse(version).ok().map(|version| version.to_string())
}

/// The preprocessors and renderers in `book.toml` that are not part of mdBook and that the workflow does not install.
fn other_plugins(config: &DocumentMut) -> impl Iterator<Item = &str> {
    let tables = ["preprocessor", "output"].into_iter().filter_map(|kind| config.get(kind)?.as_table_like());
    let names = tables.flat_map(|table| table.iter().map(|plugin| plugin.0));
    names.filter(|name| !["links", "index", "slicegrow", "html", "markdown"].contains(name))
}

/// Refuses a URL that holds a user name or a token. The workflow is committed, so the token would be published.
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

/// Chooses the revision for the workflow's `cargo install --rev`. Cargo accepts a commit or a tag there but not a
/// branch, so a branch is replaced by its current commit.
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

/// The branch whose pushes should publish the book. It is the remote's default branch if git knows that, because GitHub
/// by default lets only that branch deploy. Otherwise it is the current branch.
fn branch_filter(repository: &Path) -> String {
    let target = |name, prefix| Some(git(repository, &["symbolic-ref", name])?.strip_prefix(prefix)?.to_owned());
    let branch = target("refs/remotes/origin/HEAD", "refs/remotes/origin/").or_else(|| target("HEAD", "refs/heads/"));
    // GitHub reads the name as a pattern, so `+` and `!` are escaped. Git does not allow the other special characters
    // in a branch's name.
    branch.as_deref().unwrap_or("main").replace('+', "\\+").replace('!', "\\!")
}

/// The folder in which mdBook puts the HTML, relative to the repository's root.
fn site(root: &Path, repository: &Path, config: &DocumentMut) -> Result<String, Report> {
    let build_dir =
        config.get("build").and_then(|build| build.get("build-dir")).and_then(Item::as_str).unwrap_or("book");
    if Path::new(build_dir).has_root() {
        return Err(Report::about("`build-dir` names a folder of this computer", "make it relative to book.toml"));
    }
    // With several renderers, mdBook gives each a subfolder. HTML is always one of them, because the workflow sets
    // `output.html.site-url`.
    let outputs = config.get("output").and_then(Item::as_table_like);
    let several = outputs.is_some_and(|outputs| outputs.iter().any(|(name, _)| name != "html"));
    Ok(display_name(&root.join(build_dir).join(if several { "html" } else { "" }), repository))
}
