//! Turns the checker's tree into the one that a release's compiler analyses: dead code gone, [`Sugar`] spelled out,
//! and wrappers made for the methods that are looked up at run time.
//!
//! [`Sugar`]: super::tree::Sugar

mod captures;
mod commuting;
mod instance_constants;
mod iterators;
mod prune;
mod sugar;
mod wrappers;

use rustc_hash::FxHashMap;

use super::tree::{FuncId, Origin, Program, Tree, VarId};
use super::types::Types;
use crate::diagnostic::{Error, Result};
use crate::runtime::{FrontEndFeature, Target};

pub(super) fn simplify(program: &mut Program, target: Target) -> Result<()> {
    commuting::mark(&mut program.tree, &program.types);
    let has_iterators =
        program.tree.stmts.iter().any(|stmt| iterators::is_over_function(stmt, &program.tree, &program.types));
    let mut simplifier = Simplifier {
        has_iterators,
        tree: &mut program.tree,
        types: &mut program.types,
        target,
        unpacked: Vec::new(),
        instance_wrappers: FxHashMap::default(),
        in_initializer: false,
        refusal: None,
    };
    simplifier.tree.roots().into_iter().for_each(|func| simplifier.function(func));
    program.methods = simplifier.implementations();
    simplifier.refusal.map_or(Ok(()), Err)
}

struct Simplifier<'a> {
    tree: &'a mut Tree,
    types: &'a mut Types,
    target: Target,
    has_iterators: bool,
    /// The temporaries of the last call with several values.
    unpacked: Vec<VarId>,
    instance_wrappers: FxHashMap<FuncId, FuncId>,
    in_initializer: bool,
    refusal: Option<Error>,
}

impl Simplifier<'_> {
    fn function(&mut self, func: FuncId) {
        if self.has_iterators {
            iterators::rewrite(self.tree, self.types, self.target, func);
        }
        if matches!(self.tree[func].origin, Origin::FuncLiteral) {
            self.tree[func].captures = captures::as_written(self.tree, func, self.target);
        }
        // Later compilers look for dead code in the generic source.
        if self.target.has(FrontEndFeature::DropsUnreachableCode) {
            prune::function(self.tree, func, self.target);
            instance_constants::fold(self.tree, self.types, func, self.target);
        } else {
            instance_constants::fold(self.tree, self.types, func, self.target);
            prune::function(self.tree, func, self.target);
        }
        let body = std::mem::take(&mut self.tree[func].body);
        let outer = std::mem::replace(&mut self.in_initializer, matches!(self.tree[func].origin, Origin::Initializer));
        body.iter().for_each(|stmt| self.desugar((*stmt).into()));
        self.in_initializer = outer;
        self.tree[func].body = body;
        if self.tree[func].is_func_literal() {
            self.tree[func].captures = captures::of(self.tree, func);
        }
    }
}
