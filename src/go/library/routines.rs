//! The library's functions and variables.
//!
//! A function is declared once: by a body in `go/`, or else by a row in `eval/natives`. `scripts/record` then gets its
//! signature and first release into `declarations.txt`, and what the compiler makes of it into `facts.txt`.
//!
//! The files in `go/` are Go with no imports. There, the name of a `Feature` is a constant, all packages' unexported
//! names are in sight, and `model.go` has some primitives. The compiler's passes know a function by its facts alone,
//! unless it is marked `//model:inline`. It needs that if inlining it can inline a function that it is given, or put an
//! array on the caller's stack.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

const SOURCES: [&str; 19] = [
    include_str!("go/bytes.go"),
    include_str!("go/errors.go"),
    include_str!("go/fmt.go"),
    include_str!("go/heap.go"),
    include_str!("go/io.go"),
    include_str!("go/ioutil.go"),
    include_str!("go/maps.go"),
    include_str!("go/model.go"),
    include_str!("go/os.go"),
    include_str!("go/reflect.go"),
    include_str!("go/runtime.go"),
    include_str!("go/slices.go"),
    include_str!("go/sort.go"),
    include_str!("go/strconv.go"),
    include_str!("go/strings.go"),
    include_str!("go/sync.go"),
    include_str!("go/testing.go"),
    include_str!("go/unicode.go"),
    include_str!("go/utf8.go"),
];

/// A library function.
#[derive(Debug)]
pub(crate) struct Routine {
    /// `package.Name`, or `package.Type.Method`.
    pub(crate) path: &'static str,
    /// The minor number of its first release.
    pub(crate) since: u8,
    /// From `func` on.
    pub(crate) declaration: &'static str,
    /// With none, `eval::natives` holds what it does.
    pub(crate) has_body: bool,
    /// Whether the compiler's passes see its body.
    pub(crate) is_transparent: bool,
}

impl Routine {
    pub(crate) fn package(&self) -> &'static str {
        self.path.split('.').next().unwrap_or_default()
    }
}

/// Each package's name and text.
fn sources() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCES.into_iter().filter_map(|text| Some((text.lines().find_map(|line| line.strip_prefix("package "))?, text)))
}

fn written(package: &str, text: &'static str, start: usize) -> Routine {
    let line = text[start..].lines().next().unwrap_or_default();
    let len =
        if line.ends_with('{') { text[start..].find("\n}").map_or(line.len(), |end| end + 2) } else { line.len() };
    let (owner, rest) = match line["func ".len()..].strip_prefix('(').and_then(|rest| rest.split_once(") ")) {
        Some((receiver, rest)) => (format!("{}.", receiver.rsplit([' ', '*']).next().unwrap_or_default()), rest),
        None => (String::new(), &line["func ".len()..]),
    };
    let path = format!("{package}.{owner}{}", rest.split(['(', '[']).next().unwrap_or_default()).leak();
    let (declaration, is_transparent) = (&text[start..start + len], text[..start].ends_with("//model:inline\n"));
    Routine { path, since: 0, declaration, has_body: declaration.ends_with('}'), is_transparent }
}

pub(crate) static ROUTINES: LazyLock<IndexMap<&str, Routine, FxBuildHasher>> = LazyLock::new(|| {
    let own = sources()
        .flat_map(|(package, text)| text.match_indices("\nfunc ").map(move |(at, _)| written(package, text, at + 1)));
    let mut routines: IndexMap<_, _, _> = own.map(|routine| (routine.path, routine)).collect();
    for line in include_str!("declarations.txt").lines() {
        let [path, since, declaration] =
            [0, 1, 2].map(|at| line.splitn(3, ' ').nth(at).expect("a line has three parts"));
        let routine = routines.entry(path).or_insert(Routine {
            path,
            since: 0,
            declaration,
            has_body: false,
            is_transparent: false,
        });
        routine.since = since.parse().expect("it is a minor number");
    }
    routines
});

/// A package's variable, as its type and its value.
pub(crate) fn variable(path: &str) -> Option<(&'static str, &'static str)> {
    let (package, name) = path.split_once('.')?;
    let mut declarations = sources()
        .find(|source| source.0 == package)?
        .1
        .lines()
        .filter_map(|line| line.strip_prefix("var ")?.split_once(' '));
    declarations.find(|declaration| declaration.0 == name)?.1.split_once(" = ")
}
