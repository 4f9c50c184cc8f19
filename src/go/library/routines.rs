//! Loads the library's functions and variables from the Go files in `go/`. A function or method is called a *routine*
//! here, to tell it from a function of the program's tree.
//!
//! `book/adding-a-function.md` says how to add a function. Each is declared once, with its
//! [attributes](super::attributes). Its body is either written in Go, or is a row in `eval/natives`:
//!
//! ```go
//! //model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//! func ContainsFunc(text []byte, wanted func(rune) bool) bool { return IndexFunc(text, wanted) != -1 }
//!
//! //model:attributes pure=yes panics=yes allocations=modelled temporaries=none grows=none
//! func Repeat([]byte, int) []byte // its body is the row "bytes.Repeat" in eval/natives
//! ```
//!
//! # The Go in those files
//!
//! The bodies are our own, and not copies of Go's. They are ordinary Go, with these differences:
//!
//! - There are no imports. Every package can be named, and so can its unexported functions and fields.
//! - The primitives in `go/model.go` can be called without their package's name.
//! - The name of a `LibraryFeature` is a boolean constant, as in `if ClearedTails { … }`.
//! - Constants and types are not declared there, but in `definitions.rs`.
//! - What a body allocates is not entered in the ledger, unless the function is marked `//model:inline`. The body says
//!   what the real function allocates, with `countMemory` and the primitives next to it.
//!
//! # Inlining
//!
//! The compiler's passes normally don't look into a library function. They know it only by its attributes and its
//! recorded facts. A function that is marked `//model:inline` is different: wherever the real one is inlined, the
//! passes inline the body from `go/`. Mark a function that way if inlining it can inline a function that it is given,
//! or can put an array on the caller's stack. Its body must then make the same allocations as the real one.

use std::sync::OnceLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attributes::{self, Allocations, Attributes};
use crate::go::syntax::{LibraryFunction, parse_library_file};
use crate::runtime::{LibraryFeature, Target};
use crate::trace::Uncounted;

/// The text of a file in `go/`, which the build script has stripped of the comments that are only for people.
macro_rules! go_file {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

/// The text of each Go file, with the name of its package. The files of one package are next to each other.
const SOURCES: &[(&str, &str)] = &[
    ("binary", go_file!("binary.go")),
    ("bits", go_file!("bits.go")),
    ("bufio", go_file!("bufio.go")),
    ("bufio", go_file!("bufio_scanner.go")),
    ("bytes", go_file!("bytes.go")),
    ("bytes", go_file!("bytes_iterators.go")),
    ("cmp", go_file!("cmp.go")),
    ("errors", go_file!("errors.go")),
    ("fmt", go_file!("fmt.go")),
    ("heap", go_file!("heap.go")),
    ("io", go_file!("io.go")),
    ("ioutil", go_file!("ioutil.go")),
    ("json", go_file!("json.go")),
    ("maps", go_file!("maps.go")),
    ("math", go_file!("math.go")),
    ("model", go_file!("model.go")),
    ("os", go_file!("os.go")),
    ("rand", go_file!("rand.go")),
    ("randv2", go_file!("randv2.go")),
    ("reflect", go_file!("reflect.go")),
    ("reflect", go_file!("reflect_value.go")),
    ("runtime", go_file!("runtime.go")),
    ("slices", go_file!("slices.go")),
    ("sort", go_file!("sort.go")),
    ("strconv", go_file!("strconv.go")),
    ("strings", go_file!("strings.go")),
    ("sync", go_file!("sync.go")),
    ("testing", go_file!("testing.go")),
    ("testing", go_file!("test.go")),
    ("testing", go_file!("benchmark.go")),
    ("time", go_file!("time.go")),
    ("unicode", go_file!("unicode.go")),
    ("utf8", go_file!("utf8.go")),
];

/// A function or method of the library.
#[derive(Debug)]
pub(crate) struct Routine {
    /// The full name, such as `strings.Repeat` or `bytes.Buffer.Len`.
    pub(crate) path: &'static str,
    /// The minor number of the first release that has the function. It is 0 for one that is not in `declarations.txt`,
    /// such as a helper that only the library calls.
    pub(crate) since: u8,
    /// The Go text of the declaration, from `func` to its end.
    pub(crate) declaration: &'static str,
    /// Whether the body is written in Go. If not, a row in `eval::natives` implements the function.
    pub(crate) has_body: bool,
    /// Whether it is marked `//model:inline`, so that the compiler's passes analyse and inline its body.
    pub(crate) is_transparent: bool,
    /// Whether it is marked `//model:promoted`: the real method belongs to a struct that is the receiver's first field.
    pub(crate) is_promoted: bool,
    pub(crate) attributes: Attributes,
    pub(crate) use_of_values: UseOfValues,
}

/// What `middle_end/relevance` may assume about how a function uses the values that it is given. It matters only for
/// running a program with random numbers, and for how soon a benchmark is seen to repeat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum UseOfValues {
    /// The default, which is always safe: any value may decide what the function gives, writes and allocates.
    Any,
    /// `//model:rearranges`: what the function allocates, and the length of its result, depend on the lengths of its
    /// arguments and not on their elements. `sort.Ints` and `slices.Clone` are examples.
    Rearranges,
    /// `//model:copies-bytes`: the function copies bytes without looking at them, as `strings.Builder.WriteString` does.
    CopiesBytes,
    /// `//model:formats`: the function formats its operands. It copies bytes, if the verbs and the operands are plain.
    Formats,
    /// `//model:follow`: the function's Go body uses the values as the real function does.
    AsInBody,
    /// `//model:chance`: the function's result is left to chance.
    Chance,
}

impl Routine {
    /// Reads the path and the directives of a `function` that was parsed from `source`. Panics if the directives are
    /// not valid, since that is a mistake in this crate.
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
        let use_of_values = comments().find_map(|comment| match comment {
            "//model:rearranges" => Some(UseOfValues::Rearranges),
            "//model:copies-bytes" => Some(UseOfValues::CopiesBytes),
            "//model:formats" => Some(UseOfValues::Formats),
            "//model:follow" => Some(UseOfValues::AsInBody),
            "//model:chance" => Some(UseOfValues::Chance),
            _ => None,
        });
        let declaration = &source[function.span.range()];
        Self {
            path: path.leak(),
            since: 0,
            declaration,
            has_body: function.has_body,
            is_transparent,
            is_promoted: comments().any(|comment| comment == "//model:promoted"),
            attributes,
            use_of_values: use_of_values.unwrap_or(UseOfValues::Any),
        }
    }

    /// Whether an author can name the function. A method counts as exported only if its type is exported too, or is
    /// that of a variable with the same name but for the capital, such as `binary.BigEndian`.
    pub(crate) fn is_exported(&self) -> bool {
        let has_variable = |ty: &str| {
            let path = format!("{}.{}{}", self.package(), ty[..1].to_uppercase(), &ty[1..]);
            variable(&path).is_some_and(|variable| variable.ty == ty)
        };
        self.path.split('.').skip(1).all(|name| name.starts_with(char::is_uppercase) || has_variable(name))
    }

    /// Why no call of the function can be counted on `target`, if that is so.
    pub(crate) fn why_uncounted(&self, target: Target) -> Option<Uncounted> {
        let needed = match self.attributes.allocations {
            Allocations::Modelled => return None,
            Allocations::ModelledSince(feature) => feature,
            Allocations::ByEscape => LibraryFeature::ProbedAllocations,
            Allocations::Unknown => return Some(Uncounted::Library(self.path)),
        };
        (!target.has(needed)).then_some(Uncounted::OldRelease)
    }

    /// Whether it is a method with this name, of any type.
    pub(crate) fn is_method_named(&self, name: &str) -> bool {
        self.path.split('.').nth(2) == Some(name)
    }

    pub(crate) fn package(&self) -> &'static str {
        package_in(self.path)
    }
}

/// A package variable of the library, such as `io.EOF`, as the Go text of its type and of its initial value.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub(crate) ty: &'static str,
    pub(crate) value: &'static str,
}

/// The functions and variables that one package declares, by their paths.
#[derive(Default)]
struct Members {
    routines: IndexMap<&'static str, Routine, FxBuildHasher>,
    variables: FxHashMap<String, Variable>,
}

impl Members {
    /// The members of `package`. Its file is parsed on first use, since most programs need only a few packages.
    fn of(package: &str) -> Option<&'static Self> {
        static PARSED: [OnceLock<Members>; SOURCES.len()] = [const { OnceLock::new() }; SOURCES.len()];
        let at = SOURCES.iter().position(|(name, _)| *name == package)?;
        Some(PARSED[at].get_or_init(|| Self::parse(package)))
    }

    fn parse(package: &str) -> Self {
        let mut members = Self::default();
        for (_, source) in SOURCES.iter().filter(|(name, _)| *name == package) {
            members.add_file(package, source);
        }
        for line in include_str!("declarations.txt").lines().filter(|line| package_in(line) == package) {
            members.read_first_release(line);
        }
        members
    }

    fn add_file(&mut self, package: &str, source: &'static str) {
        let file = parse_library_file(source).unwrap_or_else(|error| {
            panic!("{}, in package {package} at: {:.60}", error.message.english(), &source[error.span.start..])
        });
        assert_eq!(&source[file.package.range()], package, "a file is listed under its package's name");
        for function in &file.functions {
            let routine = Routine::declared(package, source, function);
            self.routines.insert(routine.path, routine);
        }
        for variable in &file.variables {
            let [name, ty, value] = [variable.name, variable.ty, variable.value].map(|span| &source[span.range()]);
            self.variables.insert(format!("{package}.{name}"), Variable { ty, value });
        }
    }

    /// Takes a function's first release from its line in `declarations.txt`, such as `bits.Len 9 func Len(uint) (int)`.
    fn read_first_release(&mut self, line: &str) {
        let [path, since] = [0, 1].map(|at| line.split(' ').nth(at).expect("a line starts with a path and a release"));
        let routine = self.routines.get_mut(path).unwrap_or_else(|| panic!("{path} is recorded but not declared"));
        routine.since = since.parse().expect("it is a minor number");
    }
}

/// The name of the package at the start of `path`.
fn package_in(path: &str) -> &str {
    path.split_once('.').map_or(path, |(package, _)| package)
}

/// All functions and methods of the library. This parses every package.
pub(crate) fn routines() -> impl Iterator<Item = &'static Routine> {
    SOURCES.chunk_by(|one, next| one.0 == next.0).flat_map(|files| routines_of(files[0].0))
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
