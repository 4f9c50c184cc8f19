//! The order in which a package's variables get their values.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Checker;
use crate::diagnostic::{Kind, Result, Span, invalid};
use crate::go::ir::{Callee, Expr, Op, Stmt, VarId};
use crate::go::walk::{Node, walk};
use crate::limits;

pub(super) struct Initializer {
    /// Its place among the declarations.
    pub(super) order: usize,
    pub(super) span: Span,
    pub(super) targets: Vec<VarId>,
    pub(super) values: Vec<Expr>,
}

impl Checker<'_> {
    /// Again and again, the earliest variable that depends on none still waiting.
    pub(super) fn ordered_initializers(&mut self) -> Result<Vec<Stmt>> {
        let mut all = std::mem::take(&mut self.initializers);
        all.sort_by_key(|initializer| initializer.order);
        let mut owners = HashMap::new();
        for (index, initializer) in all.iter().enumerate() {
            owners.extend(initializer.targets.iter().map(|var| (*var, index)));
        }
        let (mut waits_for, mut awaited_by) = (Vec::new(), vec![Vec::new(); all.len()]);
        for (index, initializer) in all.iter().enumerate() {
            let needed: HashSet<_> = self.mentioned(initializer)?.iter().filter_map(|var| owners.get(var)).collect();
            waits_for.push(needed.len());
            needed.into_iter().for_each(|other| awaited_by[*other].push(index));
        }
        let mut ready: BTreeSet<_> = (0..all.len()).filter(|index| waits_for[*index] == 0).collect();
        let mut body = Vec::new();
        while let Some(index) = ready.pop_first() {
            let next = &mut all[index];
            let targets = next.targets.iter().map(|var| self.read(*var, next.span)).collect();
            body.push(Stmt::Assign(targets, std::mem::take(&mut next.values), Vec::new()));
            for other in &awaited_by[index] {
                waits_for[*other] -= 1;
                if waits_for[*other] == 0 {
                    ready.insert(*other);
                }
            }
        }
        match waits_for.iter().position(|count| *count > 0) {
            Some(stuck) => Err(invalid(all[stuck].span, "initialization cycle: this variable depends on itself")),
            None => Ok(body),
        }
    }

    /// The variables that an initializer names, itself or through the functions it names.
    fn mentioned(&mut self, initializer: &Initializer) -> Result<HashSet<VarId>> {
        let (mut variables, mut seen, mut waiting) = (HashSet::new(), HashSet::new(), Vec::new());
        let mut note = |node: Node<'_>, waiting: &mut Vec<_>| {
            self.work += 1;
            let Node::Expr(expr) = node else { return };
            match expr.op {
                Op::Var(var) => drop(variables.insert(var)),
                Op::Func(func) | Op::Call(Callee::Static(func)) | Op::Bind(Callee::Static(func))
                    if seen.insert(func) =>
                {
                    waiting.push(func);
                }
                _ => {}
            }
        };
        initializer.values.iter().for_each(|value| value.walk(&mut |node| note(node, &mut waiting)));
        while let Some(func) = waiting.pop() {
            walk(&self.functions[func.0].body, &mut |node| note(node, &mut waiting));
        }
        if self.work > 20 * limits::CODE_NODES {
            return Err(Kind::Limit.at(initializer.span, "the package's variables depend on too much code"));
        }
        Ok(variables)
    }
}
