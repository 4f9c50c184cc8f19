//! Writes random Go programs, to compare the model with real Go. One seed and release always give the same program.
//!
//! Generation is directed by types. [`Generator::value`] writes an expression of a wanted type, and declares a
//! function, a method or a closure on the spot if it wants to call one. Most methods return Go source as text, or
//! `None` if they can't write their construct at this point.
//!
//! A choice between constructs is a list of *productions*, each with a relative weight. This one writes `nil` once in
//! four times, and also whenever there is no function to call:
//!
//! ```text
//! self.one_of(&[(3, &|g| g.call_for(ty)), (1, &|_| Some("nil".to_owned()))])
//! ```
//!
//! The weights and percentages only set how often a construct occurs. Three modules keep the programs useful:
//!
//! - `fuel` makes every program end soon, and keeps its slices short.
//! - `access_paths` avoids most panics, which would end a program before it has printed much.
//! - `observations` prints lengths and capacities without making the slices escape to the heap.

mod access_paths;
mod aliases;
mod allocations;
mod bodies;
mod branches;
mod calls;
mod closures;
mod first_arrays;
mod fuel;
mod functions;
mod generics;
mod interfaces;
mod leaving_slices;
mod library;
mod library_allocations;
mod loops;
mod observations;
mod package;
mod padding;
mod random;
mod round_trips;
mod scalars;
mod slices;
mod statements;
mod text;
mod type_choices;
mod types;
mod values;

use std::collections::BTreeSet;

use fastrand::Rng;

use access_paths::AccessPath;
use bodies::FunctionState;
use functions::Function;
use interfaces::Interface;
use types::Type;

/// The packages that a program may import.
const PACKAGES: [&str; 19] = [
    "bytes",
    "cmp",
    "errors",
    "fmt",
    "io",
    "iter",
    "maps",
    "math",
    "reflect",
    "encoding/json",
    "runtime",
    "unicode",
    "io/ioutil",
    "slices",
    "sort",
    "strconv",
    "strings",
    "unicode/utf8",
    "unsafe",
];

/// How many lines may go to types, interfaces and package variables. The rest are for the start function and its
/// callees.
const PACKAGE_LINES: usize = 16;

/// No compound statement or function is begun inside this many blocks, apart from a few small ones.
const DEEPEST_FULL_BLOCK: u32 = 4;

/// Inside this many blocks, expressions no longer nest and a function's body has hardly more than its `return`.
const DEEPEST_BLOCK: u32 = 6;

/// One program, without its package clause, imports and `main`.
pub(crate) struct Generated {
    /// The program's declarations. Every package-level name contains the seed, so that many programs can share a file.
    /// The function `start{seed}` runs the program.
    pub(crate) declarations: String,
    /// The packages that the declarations use, and no others.
    pub(crate) imports: BTreeSet<&'static str>,
}

impl Generated {
    /// A complete Go file with only this program, in which the start function is renamed to `main`.
    pub(crate) fn alone(&self, seed: u64) -> String {
        let imports: String = self.imports.iter().map(|path| format!("{path:?};")).collect();
        let declarations = self.declarations.replace(&format!("func start{seed}()"), "func main()");
        format!("package main\n\nimport ({imports})\n\n{declarations}")
    }
}

/// The program for `seed`, using only what Go 1.`minor` compiles. With `allocates_more`, it also has the
/// statements of `allocations`, which change little in its output.
pub(crate) fn program(seed: u64, minor: u8, allocates_more: bool) -> Generated {
    let mut generator = Generator { allocates_more, ..Generator::new(seed, minor) };
    generator.within_lines(PACKAGE_LINES, Generator::declare_package);
    generator.declare_start();
    let mut declarations = text::indent(&generator.declarations.concat());
    if minor >= 18 {
        declarations = declarations.replace("interface{}", "any");
    }
    let is_used = |path: &&str| path.rsplit('/').next().is_some_and(|name| text::mentions(&declarations, name));
    Generated { imports: PACKAGES.into_iter().filter(is_used).collect(), declarations }
}

/// The state of one program while it is being written.
#[derive(Default)]
struct Generator {
    rng: Rng,
    seed: u64,
    /// The minor number of the release that has to compile the program, such as 22 for Go 1.22.
    minor: u8,
    /// How many names have been made. Each name has its number in it, so no two are the same.
    names_taken: u32,
    /// Roughly how many more lines the program should get.
    lines_left: usize,
    /// The percentage of observations that pass a whole value to `fmt`, which makes the value escape.
    escape_rate: u32,
    /// Whether calls may be nested among other operands. The model refuses some such expressions before Go 1.20, so few
    /// programs for those releases have them.
    mixes_effects: bool,
    /// Whether the program gets statements that are there only to allocate.
    allocates_more: bool,

    declarations: Vec<String>,
    named_types: Vec<Type>,
    interfaces: Vec<Interface>,
    /// The one declared type that has a `String` method, if there is one.
    stringer: Option<Type>,
    package_variables: Vec<AccessPath>,
    functions: Vec<Function>,
    /// For each slice type that has one, the name of the declared function that prints its elements.
    printers: Vec<(Type, String)>,
    /// Whether the tally has been declared; see [`Self::tally_variable`].
    has_tally: bool,
    /// Whether the sink has been declared; see [`Self::sink`].
    has_sink: bool,

    /// The innermost function or function literal being written.
    current: FunctionState,
    /// Whether the current code runs in a package variable's initializer, where it must neither print nor panic.
    in_initializer: bool,
    /// The fuel that the current code may still burn.
    fuel: u32,
    /// The conditions under which the current statement does not panic. It is `None` if the statement can't be put
    /// inside an `if`, and so must not need any.
    guards: Option<Vec<String>>,
    /// How many expressions are around the current one.
    expression_depth: u32,
    /// How many blocks are open. A function is written in the middle of its first caller, whose blocks count too.
    block_depth: u32,
}

impl Generator {
    fn new(seed: u64, minor: u8) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (lines_left, escape_rate) = (rng.usize(32..60), [0, 0, 5, 10, 40][rng.usize(..5)]);
        let mixes_effects = minor >= 20 || rng.u32(..100) < 15;
        Self { rng, seed, minor, lines_left, escape_rate, mixes_effects, fuel: fuel::PROGRAM, ..Self::default() }
    }

    /// A new name such as `v12`.
    fn local_name(&mut self, stem: &str) -> String {
        self.names_taken += 1;
        format!("{stem}{}", self.names_taken)
    }

    /// A new name such as `f12_7`, which ends in the seed and so differs from the names of other programs in the file.
    fn package_name(&mut self, stem: &str) -> String {
        format!("{}_{}", self.local_name(stem), self.seed)
    }

    /// Adds a package-level declaration.
    fn declare(&mut self, declaration: &str) {
        // The compiler's decisions can depend on the order of the functions in the source, so that order is varied.
        // Variables always go at the end, so that they are initialized in the order in which they were written.
        let moves = !declaration.starts_with("var") && self.chance(50);
        let at = if moves { self.rng.usize(..=self.declarations.len()) } else { self.declarations.len() };
        self.declarations.insert(at, format!("{declaration}\n\n"));
        self.count_lines(2);
    }

    /// Counts `lines` against the lines that the program may still get.
    fn count_lines(&mut self, lines: usize) {
        self.lines_left = self.lines_left.saturating_sub(lines);
    }

    /// Runs `write`, and lets it use at most about `limit` of the lines that are left.
    fn within_lines<T>(&mut self, limit: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let reserved = self.lines_left.saturating_sub(limit);
        self.lines_left -= reserved;
        let written = write(self);
        self.lines_left += reserved;
        written
    }

    /// Whether there are lines left for another compound statement or function, and the nesting allows one.
    fn may_open_block(&self) -> bool {
        self.lines_left > 0 && self.block_depth < DEEPEST_FULL_BLOCK
    }
}
