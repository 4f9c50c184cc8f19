//! The order in which a package's variables get their values.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Checker;
use crate::diagnostic::{Kind, Result, Span, invalid};
use crate::go::tree::{Callee, ExprId, ExprKind, Node, Stmt, StmtId, Sugar, VarId};
use crate::limits;

pub(super) struct Initializer {
    /// Its place among the declarations.
    pub(super) order: usize,
    pub(super) span: Span,
    pub(super) targets: Vec<VarId>,
    pub(super) values: Vec<ExprId>,
}

impl Checker<'_> {
    /// Again and again, the earliest variable that depends on none still waiting.
    pub(super) fn ordered_initializers(&mut self) -> Result<Vec<StmtId>> {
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
            body.extend(self.preparation(next.span));
            if !next.values.is_empty() {
                let targets = next.targets.iter().map(|var| self.tree.mention(*var, next.span)).collect();
                self.emit(
                    Stmt::Assign {
                        parallel: next.targets.len() > 1,
                        targets,
                        values: std::mem::take(&mut next.values),
                        defines: Vec::new(),
                    },
                    &mut body,
                );
            }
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
        let (mut variables, mut seen) = (HashSet::new(), HashSet::new());
        let mut roots: Vec<Node> = initializer.values.iter().map(|value| (*value).into()).collect();
        while let Some(root) = roots.pop() {
            self.tree.walk(root, &mut |node| {
                self.work += 1;
                let func = match self.tree.kind_at(node) {
                    Some(ExprKind::Var(var)) => return variables.extend([*var]),
                    Some(ExprKind::Closure(literal)) => *literal,
                    Some(
                        ExprKind::Func(named)
                        | ExprKind::Call { callee: Callee::Static(named), .. }
                        | ExprKind::Sugar(Sugar::Selection { method: Callee::Static(named), .. }),
                    ) => named.func,
                    _ => return,
                };
                if seen.insert(func) {
                    roots.extend(self.tree[func].body.iter().map(|stmt| Node::Stmt(*stmt)));
                }
            });
        }
        if self.work > 20 * limits::CODE_NODES {
            return Err(Kind::Limit.at(initializer.span, "the package's variables depend on too much code"));
        }
        Ok(variables)
    }
}
