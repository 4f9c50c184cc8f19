//! Reads files, and writes them whole or not at all. A file that has changed since it was read is never replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Report;

pub(crate) fn read(path: &Path) -> Result<String, Report> {
    fs::read_to_string(path).map_err(cannot_read(path))
}

/// The bytes of a file that a command may go on to replace. `None` if there is no file yet, or only a pipe or a device.
pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Report> {
    path.is_file().then(|| fs::read(path)).transpose().map_err(cannot_read(path))
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Report {
    move |problem| Report::about(format_args!("cannot read {}", path.display()), problem)
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Report {
    move |problem| Report::about(format_args!("cannot write {}", path.display()), problem)
}

/// Puts `text` in place of `original`, which is what the command read there, or `None` if it found no file.
pub(crate) fn replace(path: &Path, original: Option<&[u8]>, text: &str) -> Result<(), Report> {
    // A pipe or a device has no contents to lose, and a file must not take its place.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, text).map_err(cannot_write(path));
    }
    Draft::replacing(path, original, text)?.commit()
}

/// Fails if someone has saved, made or removed the file since the command read `original` there.
fn check_unchanged(path: &Path, original: Option<&[u8]>) -> Result<(), Report> {
    if read_if_present(path)?.as_deref() == original {
        return Ok(());
    }
    Err(Report::about(
        format_args!("{} changed while this command ran", path.display()),
        "it is left as it is now, so run the command again",
    ))
}

/// A file's text, safely on disk under a temporary name. Dropping it leaves everything as it was.
pub(crate) struct Draft<'a> {
    temporary: NamedTempFile,
    path: PathBuf,
    /// What the file held when the command read it. `None` for a file that did not exist.
    original: Option<&'a [u8]>,
}

impl<'a> Draft<'a> {
    /// For the file that `path` leads to, with that file's mode and owner.
    pub(crate) fn replacing(path: &Path, original: Option<&'a [u8]>, text: &str) -> Result<Self, Report> {
        // A command that writes several files learns of a change here, before it has committed any of them.
        check_unchanged(path, original)?;
        let draft = || {
            // A rename would get round a read-only mode, so the file is first opened as if to write to it.
            let old = match File::options().write(true).open(path) {
                Err(problem) if problem.kind() == io::ErrorKind::NotFound => None,
                opened => Some(opened?.metadata()?),
            };
            let path = behind_links(std::path::absolute(path)?);
            let temporary = written(path.parent().unwrap_or(&path), text, old.as_ref())?;
            Ok(Self { temporary, path, original })
        };
        draft().map_err(cannot_write(path))
    }

    /// For a file that must not exist yet. Its folders are made only when it is committed.
    pub(crate) fn creating(path: &Path, text: &str) -> Result<Self, Report> {
        let folder = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
        let temporary = written(folder, text, None).map_err(cannot_write(path))?;
        Ok(Self { temporary, path: path.to_owned(), original: None })
    }

    pub(crate) fn commit(self) -> Result<(), Report> {
        let Self { temporary, path, original } = self;
        // Editors take no locks, so the best that can be done is to compare right before the rename.
        check_unchanged(&path, original)?;
        let persisted = if original.is_some() {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_between_the_draft_and_its_commit_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.md");
        fs::write(&path, "one").unwrap();
        let draft = Draft::replacing(&path, Some(b"one"), "ours").unwrap();
        fs::write(&path, "two").unwrap();
        assert!(draft.commit().unwrap_err().to_string().contains("changed while"));
        assert_eq!(read(&path).unwrap(), "two");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
