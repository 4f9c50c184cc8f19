//! The library's functions and variables.
//!
//! A function is declared once, in its package's file in `go/`, with its [attributes](super::attributes). If it has no
//! body there, a row in `eval/natives` is its body, as an assembly file is in Go's own library. `scripts/record` then
//! gets its first release and real signature into `declarations.txt`, and what the compiler makes of it into
//! `facts.txt`.
//!
//! The files in `go/` are Go with no imports. There, the name of a `Feature` is a constant, all packages' unexported
//! names are in sight, and `model.go` has some primitives. The compiler's passes know a function by its facts and
//! attributes alone, unless it is marked `//model:inline`. It needs that if inlining it can inline a function that it
//! is given, or put an array on the caller's stack.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attributes::{self, Allocations, Attributes};
use crate::go::syntax::{LibraryFunction, parse_library_file};

const SOURCES: [&str; 23] = [
    include_str!("go/bits.go"),
    include_str!("go/bytes.go"),
    include_str!("go/cmp.go"),
    include_str!("go/errors.go"),
    include_str!("go/fmt.go"),
    include_str!("go/heap.go"),
    include_str!("go/io.go"),
    include_str!("go/ioutil.go"),
    include_str!("go/json.go"),
    include_str!("go/maps.go"),
    include_str!("go/math.go"),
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
    pub(crate) attributes: Attributes,
}

impl Routine {
    fn declared(package: &str, source: &'static str, function: &LibraryFunction) -> Self {
        let name = &function.decl.name.name;
        let path = match function.receiver_name() {
            Some(receiver) => format!("{package}.{receiver}.{name}"),
            None => format!("{package}.{name}"),
        };
        let comments = || function.comments.iter().map(|comment| &source[comment.range()]);
        let attributes = match comments().find_map(|comment| comment.strip_prefix(attributes::DIRECTIVE)) {
            Some(text) => Attributes::parse(text),
            None if name.starts_with(char::is_uppercase) => None,
            None => Some(Attributes::OF_HELPER),
        };
        let attributes =
            attributes.unwrap_or_else(|| panic!("{path} needs a valid `{}` comment", attributes::DIRECTIVE));
        let is_transparent = comments().any(|comment| comment == "//model:inline");
        assert!(
            !is_transparent || attributes.allocations == Allocations::Modelled,
            "once {path} is inlined its allocations are counted as the caller's, so they must be modelled"
        );
        let (declaration, has_body) = (&source[function.span.range()], function.has_body);
        Self { path: path.leak(), since: 0, declaration, has_body, is_transparent, attributes }
    }

    /// A method counts as exported only if its type is too.
    pub(crate) fn is_exported(&self) -> bool {
        self.path.split('.').skip(1).all(|name| name.starts_with(char::is_uppercase))
    }

    /// Whether it is a method with this name, of any type.
    pub(crate) fn is_method_named(&self, name: &str) -> bool {
        self.path.split('.').nth(2) == Some(name)
    }

    pub(crate) fn package(&self) -> &'static str {
        self.path.split('.').next().unwrap_or_default()
    }
}

/// A variable of a package, as the Go text of its type and of its value.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub(crate) ty: &'static str,
    pub(crate) value: &'static str,
}

/// All that the library declares, by path.
#[derive(Default)]
struct Members {
    routines: IndexMap<&'static str, Routine, FxBuildHasher>,
    variables: FxHashMap<String, Variable>,
}

static MEMBERS: LazyLock<Members> = LazyLock::new(|| {
    let mut members = Members::default();
    SOURCES.into_iter().for_each(|source| members.add_file(source));
    include_str!("declarations.txt").lines().for_each(|line| members.add_recorded(line));
    members
});

impl Members {
    fn add_file(&mut self, source: &'static str) {
        let file = parse_library_file(source).unwrap_or_else(|error| {
            panic!("{}, in the library at: {:.60}", error.message, &source[error.span.start..])
        });
        let package = &source[file.package.range()];
        for function in &file.functions {
            let routine = Routine::declared(package, source, function);
            self.routines.insert(routine.path, routine);
        }
        for variable in &file.variables {
            let [name, ty, value] = [variable.name, variable.ty, variable.value].map(|span| &source[span.range()]);
            self.variables.insert(format!("{package}.{name}"), Variable { ty, value });
        }
    }

    /// Reads a line of `declarations.txt`.
    fn add_recorded(&mut self, line: &'static str) {
        let [path, since] = [0, 1].map(|at| line.split(' ').nth(at).expect("a line starts with a path and a release"));
        let routine = self.routines.get_mut(path).unwrap_or_else(|| panic!("{path} is recorded but not declared"));
        routine.since = since.parse().expect("it is a minor number");
    }
}

pub(crate) fn routines() -> impl Iterator<Item = &'static Routine> {
    MEMBERS.routines.values()
}

pub(crate) fn routine(path: &str) -> Option<&'static Routine> {
    MEMBERS.routines.get(path)
}

pub(crate) fn variable(path: &str) -> Option<Variable> {
    MEMBERS.variables.get(path).copied()
}
