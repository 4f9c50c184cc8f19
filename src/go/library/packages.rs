//! The packages of the standard library that blocks may name, and advice about those that they may not.

use super::routine;
use crate::message::{Message, message};

/// A package that blocks may name.
#[derive(Debug, PartialEq)]
pub(crate) struct Package {
    /// The import path, such as `unicode/utf8`.
    pub(crate) path: &'static str,
    /// The minor number of the first release that has the package.
    pub(crate) since: u8,
    /// Whether Go blocks may use the package. If not, it may only be named in the `elem` of a settings block, which
    /// needs no more than a type's layout.
    pub(crate) runs: bool,
}

impl Package {
    const fn runnable(path: &'static str, since: u8) -> Self {
        Self { path, since, runs: true }
    }

    const fn types_only(path: &'static str, since: u8) -> Self {
        Self { path, since, runs: false }
    }

    /// The name by which code refers to the package, such as `utf8`.
    pub(crate) fn name(&self) -> &'static str {
        self.path.trim_end_matches("/v2").rsplit('/').next().unwrap_or_default()
    }

    /// The start of the paths of its members. It is the package's name, unless two packages have that name.
    pub(crate) fn prefix(&self) -> &'static str {
        if self.path == "math/rand/v2" { "randv2" } else { self.name() }
    }
}

/// Every package that blocks may name, with the minor number of its first release.
pub(crate) const PACKAGES: &[Package] = &[
    Package::runnable("bufio", 8),
    Package::runnable("bytes", 8),
    Package::runnable("cmp", 21),
    Package::runnable("container/heap", 8),
    Package::runnable("encoding/binary", 8),
    Package::runnable("encoding/json", 8),
    Package::runnable("errors", 8),
    Package::runnable("fmt", 8),
    Package::runnable("io", 8),
    Package::runnable("io/ioutil", 8),
    Package::runnable("iter", 23),
    Package::runnable("maps", 21),
    Package::runnable("math", 8),
    Package::runnable("math/bits", 9),
    Package::runnable("math/rand", 8),
    Package::runnable("math/rand/v2", 22),
    Package::runnable("os", 8),
    Package::runnable("reflect", 8),
    Package::runnable("runtime", 8),
    Package::runnable("slices", 21),
    Package::runnable("sort", 8),
    Package::runnable("strconv", 8),
    Package::runnable("strings", 8),
    Package::runnable("sync", 8),
    Package::runnable("testing", 8),
    Package::runnable("time", 8),
    Package::runnable("unicode", 8),
    Package::runnable("unicode/utf8", 8),
    Package::runnable("unsafe", 8),
    Package::types_only("context", 8),
    Package::types_only("database/sql", 8),
    Package::types_only("log", 8),
    Package::types_only("math/big", 8),
    Package::types_only("net", 8),
    Package::types_only("net/http", 8),
    Package::types_only("regexp", 8),
    Package::types_only("sync/atomic", 8),
];

/// The package that `name` stands for in the code `source`, which does not import it. For `rand`, that is
/// `math/rand/v2` if the code uses a function that only that package has.
pub(crate) fn implied_by(name: &str, source: &str) -> Option<&'static Package> {
    let is_only_in_v2 = |(at, _): (usize, &str)| {
        let member = source[at + "rand.".len()..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        routine(&format!("randv2.{member}")).is_some() && routine(&format!("rand.{member}")).is_none()
    };
    package_named(if name == "rand" && source.match_indices("rand.").any(is_only_in_v2) { "randv2" } else { name })
        .filter(|package| package.name() == name)
}

/// The package of [`PACKAGES`] whose members' paths start with this name.
pub(crate) fn package_named(name: &str) -> Option<&'static Package> {
    PACKAGES.iter().find(|package| package.prefix() == name)
}

/// Whether Go's real standard library has a package with this name, whether or not it is modelled.
pub(crate) fn is_standard_package(name: &str) -> bool {
    include_str!("packages.txt").split_whitespace().any(|known| known == name)
}

/// A hint at what to use in place of the unsupported package or member `path`, if there is a good replacement.
pub(crate) fn alternative(path: &str) -> Option<Message> {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| path.starts_with(prefix));
    if ["testing.T.Parallel", "testing.B.RunParallel", "testing.B.SetParallelism", "testing.PB"].contains(&path) {
        Some(message!(hint.one_goroutine))
    } else if path == "testing.M" {
        Some(message!(hint.no_test_main))
    } else if path == "testing.F" {
        Some(message!(hint.no_fuzzing))
    } else if path == "testing.B.Elapsed" {
        Some(message!(hint.no_elapsed))
    } else if path == "os.Stdin" {
        Some(message!(hint.no_input))
    } else if starts_with_any(&["time"]) {
        Some(message!(hint.no_times))
    } else if starts_with_any(&["rand", "math/rand"]) {
        Some(message!(hint.fixed_numbers))
    } else if starts_with_any(&["log"]) {
        Some(message!(hint.no_log))
    } else {
        None
    }
}
