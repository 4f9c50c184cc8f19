//! Turns the checker's tree, which is faithful to the source, into the tree that a release's compiler analyses.
//!
//! | Step | Job |
//! |---|---|
//! | [`commuting`] | Finds the loops over a map that give the same result in any order |
//! | [`iterators`] | Turns a range over a function into a call of that function |
//! | [`prune`] | Drops dead code |
//! | [`instance_constants`] | Folds what is constant only in an instance of generic code |
//! | [`sugar`] | Spells out shorthand, such as variadic arguments and `defer f(x)` |
//! | [`keep_alive`] | Keeps the values in a loop over `b.Loop()` alive |
//! | [`captures`] | Lists the variables that each function literal captures |
//! | [`wrappers`] | Makes the functions that pass calls on, for method values and interfaces |
//!
//! Afterwards, no function that is compiled has a [`Sugar`] or a range over a function in it, a deferred call has no
//! arguments, and every function literal knows its captures. The nodes must be the compiler's own, and not just
//! equivalent ones, because the inliner counts them.
//!
//! ```go
//! if debug { log(s) } // dropped, if debug is the constant false
//! defer use(1, n)     // with a variadic use, becomes t := n; defer func() { use([]int{1, t}) }()
//! ```
//!
//! [`Sugar`]: super::tree::Sugar

mod captures;
mod commuting;
mod instance_constants;
mod iterators;
mod keep_alive;
mod old_compilers;
mod prune;
mod sugar;
mod wrappers;

use rustc_hash::FxHashMap;

use super::tree::{FuncId, Origin, Program, Stmt, Tree, VarId};
use super::types::Types;
use crate::diagnostic::{Error, Result, unsupported};
use crate::message::message;
use crate::runtime::{FrontEndFeature, InlinerFeature, Target};

/// Simplifies every function of the program, and fills in its table of methods.
pub(super) fn simplify(program: &mut Program, target: Target) -> Result<()> {
    commuting::mark(&mut program.tree, &program.types);
    let has_iterators =
        program.tree.stmts.iter().any(|stmt| iterators::is_over_function(stmt, &program.tree, &program.types));
    let mut simplifier = Simplifier {
        has_iterators,
        has_benchmarks: program.uses.benchmarks,
        tree: &mut program.tree,
        types: &mut program.types,
        target,
        unpacked: Vec::new(),
        instance_wrappers: FxHashMap::default(),
        in_initializer: false,
        refusal: None,
    };
    for func in simplifier.tree.roots() {
        simplifier.function(func);
    }
    program.methods = simplifier.implementations();
    simplifier.refusal.map_or(Ok(()), Err)?;
    refuse_goto_with_emptied_branch(&program.tree)
}

/// Go 1.21 keeps an `if` whose condition is constant, and its escape analysis ends the loop of a `goto` with that `if`. The
/// model has removed the `if`, and would take the statements after it to be in the loop. The `goto` may also come into the
/// branch with an inlined call, so a program that has both anywhere is refused.
fn refuse_goto_with_emptied_branch(tree: &Tree) -> Result<()> {
    let emptied = tree.functions.iter().find(|function| function.has_emptied_branch && function.routine().is_none());
    match emptied.filter(|_| tree.stmts.iter().any(|stmt| matches!(stmt, Stmt::GotoTarget(_)))) {
        Some(function) => Err(unsupported(function.span, message!(phrase.goto_and_constant_if))),
        None => Ok(()),
    }
}

struct Simplifier<'a> {
    tree: &'a mut Tree,
    types: &'a mut Types,
    target: Target,
    /// Whether the program has a range over a function anywhere.
    has_iterators: bool,
    has_benchmarks: bool,
    /// The temporaries that hold the values of the last `Sugar::Unpack`, for the `Sugar::Unpacked` nodes after it.
    unpacked: Vec<VarId>,
    /// The wrapper that has been made for each instance of generic code, by the instance.
    instance_wrappers: FxHashMap<FuncId, FuncId>,
    /// Whether the current function is the one that gives the package's variables their values.
    in_initializer: bool,
    /// The first reason found why the program can't be run on this release.
    refusal: Option<Error>,
}

impl Simplifier<'_> {
    /// Simplifies one function, and the function literals inside it.
    fn function(&mut self, func: FuncId) {
        if self.has_iterators {
            iterators::rewrite(self.tree, self.types, self.target, func);
        }
        if matches!(self.tree[func].origin, Origin::FuncLiteral) {
            self.tree[func].captures = captures::as_written(self.tree, func, self.target);
        }
        // From Go 1.22 the compiler looks for dead code in the generic source, before an instance has its constants.
        if self.target.has(FrontEndFeature::DropsUnreachableCode) {
            prune::function(self.tree, func, self.target);
            instance_constants::fold(self.tree, self.types, func, self.target);
        } else {
            instance_constants::fold(self.tree, self.types, func, self.target);
            prune::function(self.tree, func, self.target);
        }
        let body = std::mem::take(&mut self.tree[func].body);
        let outer = std::mem::replace(&mut self.in_initializer, matches!(self.tree[func].origin, Origin::Initializer));
        for stmt in &body {
            self.desugar((*stmt).into());
        }
        self.in_initializer = outer;
        self.tree[func].body = body;
        if self.has_benchmarks && self.target.has(InlinerFeature::KeepsBenchmarkValuesAlive) {
            keep_alive::rewrite(self.tree, self.types, func);
        }
        if self.tree[func].is_func_literal() {
            self.tree[func].captures = captures::of(self.tree, func);
        }
    }
}
