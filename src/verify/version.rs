//! Parses the output of `go version`, such as `go version go1.22.12 linux/amd64`.

use crate::runtime::Release;

pub(super) struct Version {
    pub(super) release: Release,
    /// The `GOOS` and `GOARCH` that the toolchain itself runs on.
    pub(super) os: String,
    pub(super) arch: String,
}

impl Version {
    /// Ignores the patch number, and whatever a packager has added to the release's name, as in `go1.27.3-X:nodwarf5`,
    /// `go1.26rc2` or `go1.21.13 (Red Hat …)`.
    pub(super) fn parse(output: &str) -> Result<Self, String> {
        let unexpected = || format!("`go version` printed {output:?}");
        let line = output.lines().find_map(|line| line.strip_prefix("go version ")).ok_or_else(unexpected)?;
        if line.split_whitespace().any(|word| word == "gccgo" || word == "gollvm") {
            return Err(format!("the model is of the standard compiler, and {}", unexpected()));
        }
        let name = line.split_whitespace().find_map(|word| word.strip_prefix("go")).ok_or_else(unexpected)?;
        let number = name.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
        let release = number.split('.').take(2).collect::<Vec<_>>().join(".").parse::<Release>();
        let (os, arch) = line.split_whitespace().rev().find_map(|word| word.split_once('/')).ok_or_else(unexpected)?;
        Ok(Self { release: release.map_err(|unknown| unknown.to_string())?, os: os.to_owned(), arch: arch.to_owned() })
    }
}
