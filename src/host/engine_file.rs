//! The playground's engine, as a file among a book's sources. A preprocessor has no other way into the built site.

use std::fs;
use std::path::Path;

use super::Report;
use super::files::Draft;

/// A digest of its text, and the text.
#[cfg(feature = "playground")]
const ENGINE: Option<(&str, &str)> =
    Some((env!("SLICEGROW_ENGINE_DIGEST"), include_str!(concat!(env!("OUT_DIR"), "/engine.js"))));
#[cfg(not(feature = "playground"))]
const ENGINE: Option<(&str, &str)> = None;

/// What stands around the digest in the file's name.
pub(crate) const NAME: [&str; 2] = ["slicegrow-engine-", ".js"];
const TEXT_START: &str = "self.slicegrowEngine = ";
pub(crate) const HOW_TO_INSTALL: &str = "run `rustup target add wasm32-unknown-unknown`, and then install the plugin again, from \
    its checkout with `cargo install --locked --features playground --path .` or else with `cargo install --locked --features \
    playground --git GIT_URL mdbook-slicegrow`";

pub(crate) const IS_EMBEDDED: bool = ENGINE.is_some();

/// Makes sure that `folder` has this engine and no older one. Gives its name.
pub(super) fn deploy(folder: &Path) -> Result<Option<String>, Report> {
    ENGINE.map(|(digest, text)| put(folder, digest, text)).transpose()
}

/// A file that is there already stays untouched, or `mdbook serve` would build again and again.
fn put(folder: &Path, digest: &str, text: &str) -> Result<String, Report> {
    let name = NAME.join(digest);
    if !folder.join(&name).exists() {
        Draft::replacing(&folder.join(&name), None, text)?.commit()?;
    }
    let cannot =
        |problem| Report::about(format_args!("cannot remove an old engine from {}", folder.display()), problem);
    for entry in fs::read_dir(folder).map_err(cannot)? {
        let path = entry.map_err(cannot)?.path();
        let own = path.file_name().and_then(|own| own.to_str()?.strip_prefix(NAME[0])?.strip_suffix(NAME[1]));
        let is_older = own.is_some_and(|own| {
            own != digest && own.len() == digest.len() && own.bytes().all(|digit| digit.is_ascii_hexdigit())
        });
        if is_older && fs::read_to_string(&path).is_ok_and(|text| text.starts_with(TEXT_START)) {
            fs::remove_file(path).map_err(cannot)?;
        }
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_is_written_once_and_only_our_older_ones_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let (engine, path) = (format!("{TEXT_START}\"\""), |digest: &str| folder.path().join(NAME.join(digest)));
        for (digest, text) in [("0000", &*engine), ("1111", "the author's"), ("mine", &engine), ("2222", "as it was")] {
            fs::write(path(digest), text).unwrap();
        }
        assert_eq!(put(folder.path(), "2222", &engine).unwrap(), "slicegrow-engine-2222.js");
        assert_eq!(fs::read_to_string(path("2222")).unwrap(), "as it was");
        put(folder.path(), "3333", &engine).unwrap();
        assert_eq!(["0000", "1111", "mine", "3333"].map(|digest| path(digest).exists()), [false, true, true, true]);
    }
}
