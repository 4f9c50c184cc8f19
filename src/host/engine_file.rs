//! Writes the playground's engine into the book's source folder, from where mdBook copies it to the site. A
//! preprocessor has no other way to add a file to the built site.

use std::path::Path;
use std::{fs, io};

use super::{Report, files, streams};

/// The digest and the text of the engine's script. It is `None` in a binary that was built without the playground.
#[cfg(feature = "playground")]
const ENGINE: Option<(&str, &str)> =
    Some((env!("SLICEGROW_ENGINE_DIGEST"), include_str!(concat!(env!("OUT_DIR"), "/engine.js"))));
#[cfg(not(feature = "playground"))]
const ENGINE: Option<(&str, &str)> = None;

/// The parts of the engine's file name before and after the digest.
pub(crate) const NAME: [&str; 2] = ["slicegrow-engine-", ".js"];
/// The length of the digest in the file's name. This and [`TEXT_START`] must match what `build/engine.rs` writes.
const DIGEST_LEN: usize = 16;
const TEXT_START: &[u8] = b"self.slicegrowEngine = ";
pub(crate) const HOW_TO_INSTALL: &str = "run `rustup target add wasm32-unknown-unknown`, and then install the plugin again, from \
    its checkout with `cargo install --locked --features playground --path .` or else with `cargo install --locked --features \
    playground --git GIT_URL mdbook-slicegrow`";

pub(crate) const IS_EMBEDDED: bool = ENGINE.is_some();

/// Makes sure that `folder` has this binary's engine and no older one. Returns the name of the engine's file.
pub(super) fn deploy(folder: &Path) -> Result<Option<String>, Report> {
    let Some((digest, text)) = ENGINE else { return Ok(None) };
    let name = NAME.join(digest);
    write_unless_intact(&folder.join(&name), text)?;
    remove_engines(folder, Some(&name));
    Ok(Some(name))
}

/// Writes the file unless it already has this text. Every write under the source folder makes `mdbook serve` build
/// again, so writing each time would never stop.
fn write_unless_intact(path: &Path, text: &str) -> Result<(), Report> {
    // The script is one line. Git may have changed its line ending on checkout, which does no harm.
    let is_intact = |found: &[u8]| found.trim_ascii_end() == text.trim_ascii_end().as_bytes();
    let found = files::read_if_present(path)?;
    if found.as_deref().is_some_and(is_intact) {
        return Ok(());
    }
    let written = files::replace(path, found.as_deref(), text);
    // Another build of the same book may have written the file first.
    if fs::read(path).is_ok_and(|found| is_intact(&found)) { Ok(()) } else { written }
}

/// Removes the engines that earlier builds left in `folder`, other than the one named `kept`, since mdBook would publish
/// them. No page loads them, so one that can't be removed is only worth a warning.
pub(super) fn remove_engines(folder: &Path, kept: Option<&str>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_str() == kept || !is_engine(&path) {
            continue;
        }
        match fs::remove_file(&path) {
            // Another build of the same book may have removed the file first.
            Err(problem) if problem.kind() != io::ErrorKind::NotFound => streams::tell_line(format_args!(
                "warning: no page needs {}, but it is published because it cannot be removed: {problem}",
                path.display()
            )),
            _ => {}
        }
    }
}

/// Whether a build wrote this file. An author's file may have a similar name, so the text must also start as an engine
/// does. A file that was cut short within that start counts too.
fn is_engine(path: &Path) -> bool {
    let digest = path.file_name().and_then(|name| name.to_str()?.strip_prefix(NAME[0])?.strip_suffix(NAME[1]));
    digest.is_some_and(|digest| digest.len() == DIGEST_LEN && digest.bytes().all(|digit| digit.is_ascii_hexdigit()))
        && fs::read(path).is_ok_and(|text| text.starts_with(TEXT_START) || TEXT_START.starts_with(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "self.slicegrowEngine = [\"AAAA\"];\n";

    #[test]
    fn a_damaged_engine_is_repaired_and_an_intact_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("engine.js");
        let checked_out = TEXT.replace('\n', "\r\n");
        for (found, expected) in
            [("", TEXT), (&TEXT[..26], TEXT), (&TEXT.replace('A', "B"), TEXT), (&checked_out, &checked_out)]
        {
            fs::write(&path, found).unwrap();
            write_unless_intact(&path, TEXT).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        }
    }

    #[test]
    fn builds_that_run_at_once_all_succeed_and_leave_one_engine() {
        let name = NAME.join("0123456789abcdef");
        for _ in 0..10 {
            let (folder, start) = (tempfile::tempdir().unwrap(), std::sync::Barrier::new(4));
            fs::write(folder.path().join(NAME.join("0000000000000000")), TEXT).unwrap();
            let build = || {
                start.wait();
                write_unless_intact(&folder.path().join(&name), TEXT).unwrap();
                remove_engines(folder.path(), Some(&name));
            };
            std::thread::scope(|scope| {
                for _ in 0..4 {
                    scope.spawn(build);
                }
            });
            let left: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
            assert_eq!(left, [&*name]);
        }
    }
}
