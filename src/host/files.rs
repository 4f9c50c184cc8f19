//! Reads files, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Report;

pub(crate) fn read(path: &Path) -> Result<String, Report> {
    fs::read_to_string(path).map_err(|problem| Report::about(format_args!("cannot read {}", path.display()), problem))
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Report {
    move |problem| Report::about(format_args!("cannot write {}", path.display()), problem)
}

pub(crate) fn replace(path: &Path, text: &str) -> Result<(), Report> {
    // A pipe or a device has no contents to lose, and a file must not take its place.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, text).map_err(cannot_write(path));
    }
    Draft::replacing(path, text)?.commit()
}

/// A file's text, safely on disk under a temporary name. Dropping it leaves everything as it was.
pub(crate) struct Draft {
    temporary: NamedTempFile,
    path: PathBuf,
    may_replace: bool,
}

impl Draft {
    /// For the file that `path` leads to, with that file's mode and owner.
    pub(crate) fn replacing(path: &Path, text: &str) -> Result<Self, Report> {
        let draft = || {
            // A rename would get round a read-only mode, so the file is first opened as if to write to it.
            let old = match File::options().write(true).open(path) {
                Err(problem) if problem.kind() == io::ErrorKind::NotFound => None,
                opened => Some(opened?.metadata()?),
            };
            let path = behind_links(std::path::absolute(path)?);
            let temporary = written(path.parent().unwrap_or(&path), text, old.as_ref())?;
            Ok(Self { temporary, path, may_replace: true })
        };
        draft().map_err(cannot_write(path))
    }

    /// For a file that must not exist yet. Its folders are made only when it is committed.
    pub(crate) fn creating(path: &Path, text: &str) -> Result<Self, Report> {
        let folder = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
        let temporary = written(folder, text, None).map_err(cannot_write(path))?;
        Ok(Self { temporary, path: path.to_owned(), may_replace: false })
    }

    pub(crate) fn commit(self) -> Result<(), Report> {
        let Self { temporary, path, may_replace } = self;
        let persisted = if may_replace {
            temporary.persist(&path)
        } else {
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(cannot_write(&path))?;
            temporary.persist_noclobber(&path)
        };
        persisted.map(drop).map_err(|problem| cannot_write(&path)(problem.error))
    }
}

/// Unlike `canonicalize`, this follows a link to a file that is yet to be made. Opening `path` has ruled out a loop.
fn behind_links(mut path: PathBuf) -> PathBuf {
    while let Ok(target) = fs::read_link(&path) {
        path.set_file_name(target);
    }
    path
}

fn written(folder: &Path, text: &str, like: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    // `create_new` gives a new file the usual mode, where `tempfile`'s own would be private.
    let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut file = temporary.as_file();
    if let Some(old) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only a group's members may give it that group.
            _ = fchown(file, None, Some(old.gid())).and_then(|()| fchown(file, Some(old.uid()), None));
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    Ok(temporary)
}
