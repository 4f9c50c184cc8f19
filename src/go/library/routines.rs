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

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attributes::{self, Allocations, Attributes};
use crate::go::syntax::{LibraryFunction, parse_library_file};

/// Each package's name and text.
const SOURCES: [(&str, &str); 23] = [
    ("bits", include_str!("go/bits.go")),
    ("bytes", include_str!("go/bytes.go")),
    ("cmp", include_str!("go/cmp.go")),
    ("errors", include_str!("go/errors.go")),
    ("fmt", include_str!("go/fmt.go")),
    ("heap", include_str!("go/heap.go")),
    ("io", include_str!("go/io.go")),
    ("ioutil", include_str!("go/ioutil.go")),
    ("json", include_str!("go/json.go")),
    ("maps", include_str!("go/maps.go")),
    ("math", include_str!("go/math.go")),
    ("model", include_str!("go/model.go")),
    ("os", include_str!("go/os.go")),
    ("reflect", include_str!("go/reflect.go")),
    ("runtime", include_str!("go/runtime.go")),
    ("slices", include_str!("go/slices.go")),
    ("sort", include_str!("go/sort.go")),
    ("strconv", include_str!("go/strconv.go")),
    ("strings", include_str!("go/strings.go")),
    ("sync", include_str!("go/sync.go")),
    ("testing", include_str!("go/testing.go")),
    ("unicode", include_str!("go/unicode.go")),
    ("utf8", include_str!("go/utf8.go")),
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
        package_in(self.path)
    }
}

/// A variable of a package, as the Go text of its type and of its value.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub(crate) ty: &'static str,
    pub(crate) value: &'static str,
}

/// All that one package declares, by path.
#[derive(Default)]
struct Members {
    routines: IndexMap<&'static str, Routine, FxBuildHasher>,
    variables: FxHashMap<String, Variable>,
}

impl Members {
    /// A package is parsed when it is first needed, since most programs use few.
    fn of(package: &str) -> Option<&'static Self> {
        static PARSED: [OnceLock<Members>; SOURCES.len()] = [const { OnceLock::new() }; SOURCES.len()];
        let at = SOURCES.iter().position(|(name, _)| *name == package)?;
        Some(PARSED[at].get_or_init(|| Self::parse(package, SOURCES[at].1)))
    }

    fn parse(package: &str, source: &'static str) -> Self {
        let file = parse_library_file(source).unwrap_or_else(|error| {
            panic!("{}, in package {package} at: {:.60}", error.message, &source[error.span.start..])
        });
        assert_eq!(&source[file.package.range()], package, "a file is listed under its package's name");
        let mut members = Self::default();
        for function in &file.functions {
            let routine = Routine::declared(package, source, function);
            members.routines.insert(routine.path, routine);
        }
        for variable in &file.variables {
            let [name, ty, value] = [variable.name, variable.ty, variable.value].map(|span| &source[span.range()]);
            members.variables.insert(format!("{package}.{name}"), Variable { ty, value });
        }
        let recorded = include_str!("declarations.txt").lines().filter(|line| package_in(line) == package);
        recorded.for_each(|line| members.add_recorded(line));
        members
    }

    /// Reads a line of `declarations.txt`.
    fn add_recorded(&mut self, line: &str) {
        let [path, since] = [0, 1].map(|at| line.split(' ').nth(at).expect("a line starts with a path and a release"));
        let routine = self.routines.get_mut(path).unwrap_or_else(|| panic!("{path} is recorded but not declared"));
        routine.since = since.parse().expect("it is a minor number");
    }
}

fn package_in(path: &str) -> &str {
    path.split_once('.').map_or(path, |(package, _)| package)
}

pub(crate) fn routines() -> impl Iterator<Item = &'static Routine> {
    SOURCES.into_iter().flat_map(|(package, _)| routines_of(package))
}

pub(crate) fn routines_of(package: &str) -> impl Iterator<Item = &'static Routine> + use<> {
    Members::of(package).into_iter().flat_map(|members| members.routines.values())
}

pub(crate) fn routine(path: &str) -> Option<&'static Routine> {
    Members::of(package_in(path))?.routines.get(path)
}

pub(crate) fn variable(path: &str) -> Option<Variable> {
    Members::of(package_in(path))?.variables.get(path).copied()
}
