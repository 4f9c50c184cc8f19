//! Prints the tree as text that looks like Go, so that a person or a test can see what a pass has done.
//!
//! The text is for reading, and need not compile. It differs from Go in these ways:
//!
//! | Text | Meaning |
//! |---|---|
//! | `~t1` | A variable without a name. Most are temporaries of the compiler |
//! | `s#2` | The second variable named `s` in this function, such as the copy in an inlined call |
//! | `inline f { … } (r)` | An inlined call of `f`, whose value is its result variable `r` |
//! | `do { … } (x)` | Runs the statements, and then gives `x` |
//! | `L1: block { … }` | A block that `break L1` leaves |
//! | `/* … */` | What the pass has decided about the thing before it |

mod exprs;
mod stmts;

use rustc_hash::FxHashMap;

use super::{ExprId, FuncId, Label, Origin, StmtId, Tree, VarId};
use crate::go::types::Types;

/// What a pass has decided, in words. Passes keep such decisions in tables of their own, and not in the tree.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) exprs: FxHashMap<ExprId, String>,
    /// Each is printed where its variable is declared.
    pub(crate) variables: FxHashMap<VarId, String>,
    pub(crate) functions: FxHashMap<FuncId, String>,
}

/// Prints the author's functions, and the code that initializes the package's variables. The library's functions and
/// the compiler's wrappers appear only where they are inlined.
pub(crate) fn dump(tree: &Tree, types: &Types, notes: &Notes) -> String {
    let mut functions = Vec::new();
    for func in tree.roots() {
        let is_shown = match tree[func].origin {
            Origin::Declared => true,
            Origin::Initializer => !tree[func].body.is_empty(),
            _ => false,
        };
        if is_shown {
            let mut printer = Printer { tree, types, notes, variables: Vec::new(), labels: Vec::new() };
            functions.push(printer.function(func, &format!("func {}", tree[func].name)) + "\n");
        }
    }
    functions.join("\n")
}

/// Prints one declared function, with the function literals in it.
struct Printer<'a> {
    tree: &'a Tree,
    types: &'a Types,
    notes: &'a Notes,
    /// The variables and the labels that have been printed so far. They are numbered in this order and not by their
    /// ids, so that a change in one function does not change the text of another.
    variables: Vec<VarId>,
    labels: Vec<Label>,
}

impl Printer<'_> {
    /// The function's signature and body, after `head`.
    fn function(&mut self, func: FuncId, head: &str) -> String {
        let function = &self.tree[func];
        let mut text = format!("{head}({})", self.typed_declarations(&function.params));
        if !function.results.is_empty() {
            text += &format!(" ({})", self.typed_declarations(&function.results));
        }
        format!("{} {}", with_note(text, self.notes.functions.get(&func)), self.block(&function.body))
    }

    /// The statements in braces, each on lines of its own.
    fn block(&mut self, body: &[StmtId]) -> String {
        format!("{{\n{}}}", self.indented(body))
    }

    fn indented(&mut self, body: &[StmtId]) -> String {
        let mut text = String::new();
        for stmt in body {
            for line in self.stmt(*stmt).lines() {
                text += &format!("\t{line}\n");
            }
        }
        text
    }

    /// The name under which `var` is printed, which no other variable of the function has.
    fn variable(&mut self, var: VarId) -> String {
        let position = position_in(&mut self.variables, var);
        let name = &self.tree[var].name;
        let number = self.variables[..=position].iter().filter(|other| self.tree[**other].name == *name).count();
        match name {
            None => format!("~t{number}"),
            Some(name) if number == 1 => name.to_string(),
            Some(name) => format!("{name}#{number}"),
        }
    }

    /// The variable's name and its note, for the place that declares it.
    fn declaration(&mut self, var: VarId) -> String {
        with_note(self.variable(var), self.notes.variables.get(&var))
    }

    /// A list such as `a int, b string`.
    fn typed_declarations(&mut self, variables: &[VarId]) -> String {
        let typed = |var: &VarId| {
            let text = format!("{} {}", self.variable(*var), self.types.name(self.tree[*var].ty));
            with_note(text, self.notes.variables.get(var))
        };
        comma_separated(variables.iter().map(typed))
    }

    fn label(&mut self, label: Label) -> String {
        format!("L{}", position_in(&mut self.labels, label) + 1)
    }
}

/// The index of `item` in `seen`, where it is added if it is new.
fn position_in<T: Copy + PartialEq>(seen: &mut Vec<T>, item: T) -> usize {
    if let Some(position) = seen.iter().position(|other| *other == item) {
        return position;
    }
    seen.push(item);
    seen.len() - 1
}

fn with_note(text: String, note: Option<&String>) -> String {
    match note {
        Some(note) => format!("{text} /* {note} */"),
        None => text,
    }
}

fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
