//! Reads files, and writes them whole or not at all. A file that has changed since it was read is never replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Report;

pub(crate) fn read(path: &Path) -> Result<String, Report> {
    fs::read_to_string(path).map_err(cannot_read(path))
}

/// Reads a file that a command may later replace. Returns `None` if there is no such file, or if the path is a pipe or
/// a device.
pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Report> {
    path.is_file().then(|| fs::read(path)).transpose().map_err(cannot_read(path))
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Report {
    move |problem| Report::about(format_args!("cannot read {}", path.display()), problem)
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Report {
    move |problem| Report::about(format_args!("cannot write {}", path.display()), problem)
}

/// Replaces the file's contents by `text`. `original` is the content that the command read earlier, or `None` if it
/// found no file. If the file no longer matches that, nothing is written.
pub(crate) fn replace(path: &Path, original: Option<&[u8]>, text: &str) -> Result<(), Report> {
    // A pipe or a device, such as `/dev/stdout`, is written to directly. It has no contents to lose, and must not be
    // replaced by a file.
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

/// The new text of a file, written to disk under a temporary name. [`Draft::commit`] puts it in place. If the draft is
/// dropped instead, nothing changes.
pub(crate) struct Draft<'a> {
    temporary: NamedTempFile,
    path: PathBuf,
    /// The content that the command read from the file, or `None` if the file did not exist.
    original: Option<&'a [u8]>,
}

impl<'a> Draft<'a> {
    /// Makes a draft that will replace the file at `path`, with that file's mode and owner. If `path` is a symbolic
    /// link, the file that it points at is replaced.
    pub(crate) fn replacing(path: &Path, original: Option<&'a [u8]>, text: &str) -> Result<Self, Report> {
        // Checking here as well as at the commit lets a command that writes several files stop before it has changed
        // any of them.
        check_unchanged(path, original)?;
        let draft = || {
            // Renaming over a file succeeds even if the file is read-only. Opening it for writing first makes a
            // read-only file an error.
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

    /// Makes a draft of a file that must not exist yet. Its missing folders are made only when the draft is committed.
    pub(crate) fn creating(path: &Path, text: &str) -> Result<Self, Report> {
        let folder = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
        let temporary = written(folder, text, None).map_err(cannot_write(path))?;
        Ok(Self { temporary, path: path.to_owned(), original: None })
    }

    pub(crate) fn commit(self) -> Result<(), Report> {
        let Self { temporary, path, original } = self;
        // Editors don't lock the files that they save. Comparing right before the rename keeps the chance of losing a
        // save as small as possible.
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

/// Follows symbolic links to the final path. Unlike `canonicalize`, this works if the final file does not exist yet.
/// The caller has opened `path`, which would have failed if the links formed a loop.
fn behind_links(mut path: PathBuf) -> PathBuf {
    while let Ok(target) = fs::read_link(&path) {
        path.set_file_name(target);
    }
    path
}

/// Writes `text` to a new temporary file in `folder`. The file gets the mode and owner in `like`, if that is given.
fn written(folder: &Path, text: &str, like: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    // `tempfile` would make the file readable only by its owner. `File::create_new` gives it the usual mode.
    let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut file = temporary.as_file();
    if let Some(old) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Failures are ignored, because only root may change a file's owner, and only a member of a group may give
            // it that group.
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
