//! Writes random Go programs that cover the whole subset.
//!
//! Generation is directed by types: `value` writes any expression of a wanted type, and declares a function, a
//! method or a closure on the spot when it wants to call one. `fuel` keeps programs short-running, `places` keeps
//! them from panicking, and `observations` makes them print capacities without letting the slices escape.

mod aliases;
mod bodies;
mod branches;
mod building;
mod calls;
mod closures;
mod fuel;
mod functions;
mod generics;
mod growers;
mod interfaces;
mod library;
mod loops;
mod observations;
mod package;
mod padding;
mod palette;
mod passages;
mod places;
mod random;
mod scalars;
mod slices;
mod statements;
mod text;
mod types;
mod values;

use std::collections::BTreeSet;

use fastrand::Rng;

use bodies::Frame;
use functions::Function;
use interfaces::Interface;
use places::Place;
use types::Type;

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

/// The lines for types, interfaces and package variables, which leave the rest to `start` and what it calls.
const PACKAGE_LINES: usize = 16;

/// One program, without its package clause, imports and `main`.
pub(crate) struct Generated {
    /// Every name declared here contains the seed, so that programs can share a file. `start{seed}` runs it.
    pub(crate) declarations: String,
    /// Exactly the packages that the declarations use.
    pub(crate) imports: BTreeSet<&'static str>,
}

impl Generated {
    /// A file of its own, in which `main` has the statements of the function that starts the program for `seed`.
    pub(crate) fn alone(&self, seed: u64) -> String {
        let imports: String = self.imports.iter().map(|path| format!("{path:?};")).collect();
        let declarations = self.declarations.replace(&format!("func start{seed}()"), "func main()");
        format!("package main\n\nimport ({imports})\n\n{declarations}")
    }
}

/// The program for `seed`, using only what Go 1.`minor` compiles.
pub(crate) fn program(seed: u64, minor: u8) -> Generated {
    let mut generator = Generator::new(seed, minor);
    generator.within_lines(PACKAGE_LINES, Generator::declare_package);
    generator.declare_start();
    let mut declarations = text::indent(&generator.declarations.concat());
    if minor >= 18 {
        declarations = declarations.replace("interface{}", "any");
    }
    let is_used = |path: &&str| path.rsplit('/').next().is_some_and(|name| text::mentions(&declarations, name));
    Generated { imports: PACKAGES.into_iter().filter(is_used).collect(), declarations }
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    seed: u64,
    minor: u8,
    names_taken: u32,
    /// Roughly how many more lines the program should get.
    lines_left: usize,
    /// In 100, how often an observation hands a whole value to `fmt`, which makes it escape.
    escape_rate: u32,
    /// Whether calls may stand beside other operands. Before Go 1.20 the model refuses some, so few programs have them.
    mixes_effects: bool,

    declarations: Vec<String>,
    named_types: Vec<Type>,
    interfaces: Vec<Interface>,
    /// The type with a `String` method.
    stringer: Option<Type>,
    package_variables: Vec<Place>,
    functions: Vec<Function>,
    /// For a slice type, the function that prints its elements.
    printers: Vec<(Type, String)>,
    /// Whether the tally is declared: the package variable to which functions that don't print add what they see.
    has_tally: bool,

    /// The innermost function or function literal being written.
    frame: Frame,
    /// Whether this code runs in a package variable's initialiser, where it must neither print nor panic.
    initialising: bool,
    fuel: u32,
    /// The conditions under which the current statement is safe, or `None` if it can't be put inside an `if`.
    guards: Option<Vec<String>>,
    expression_depth: u32,
    /// How many blocks are open, counting those of the functions that wait for this one to be written.
    block_depth: u32,
}

impl Generator {
    fn new(seed: u64, minor: u8) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (lines_left, escape_rate) = (rng.usize(32..60), [0, 0, 5, 10, 40][rng.usize(..5)]);
        let mixes_effects = minor >= 20 || rng.u32(..100) < 15;
        Self { rng, seed, minor, lines_left, escape_rate, mixes_effects, fuel: fuel::PROGRAM, ..Self::default() }
    }

    fn local_name(&mut self, stem: &str) -> String {
        self.names_taken += 1;
        format!("{stem}{}", self.names_taken)
    }

    fn package_name(&mut self, stem: &str) -> String {
        format!("{}_{}", self.local_name(stem), self.seed)
    }

    fn declare(&mut self, declaration: &str) {
        // The compiler reaches functions in the order of the source. Variables keep theirs, which is that of their values.
        let moves = !declaration.starts_with("var") && self.chance(50);
        let at = if moves { self.rng.usize(..=self.declarations.len()) } else { self.declarations.len() };
        self.declarations.insert(at, format!("{declaration}\n\n"));
        self.count_lines(2);
    }

    fn count_lines(&mut self, lines: usize) {
        self.lines_left = self.lines_left.saturating_sub(lines);
    }

    /// Writes something that may take at most about `limit` of the lines that are left.
    fn within_lines<T>(&mut self, limit: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let reserved = self.lines_left.saturating_sub(limit);
        self.lines_left -= reserved;
        let written = write(self);
        self.lines_left += reserved;
        written
    }

    /// Whether another block or function fits.
    fn has_room(&self) -> bool {
        self.lines_left > 0 && self.block_depth < 4
    }
}
