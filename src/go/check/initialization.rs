//! Decides the order in which the package's variables get their values.
//!
//! Go repeatedly initializes the earliest variable that depends on no uninitialized one (`initOrder` in
//! `types2/initorder.go`). A variable depends on those that its value mentions, directly or in the functions it names:
//!
//! ```go
//! var a = f() // second, because f mentions b
//! var b = g() // first
//! func f() int { return b }
//! ```
//!
//! A call through an interface creates no dependency, so the method may read a variable too early. It then sees the
//! final value if the variable is initialized statically, which means that its value is already in the executable.

use std::collections::BTreeSet;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::diagnostic::{Kind, Result, Span, invalid};
use crate::go::check::budget::Budget;
use crate::go::check::dialect::Dialect;
use crate::go::check::{Checker, old_compilers};
use crate::go::tree::{
    Callee, Class, Conversion, ExprId, ExprKind, FuncId, Function, Node, Origin, Stmt, StmtId, Sugar, Tree, VarId,
};
use crate::go::types::Types;
use crate::message::message;

/// A set of variables, in the order in which they were added.
pub(super) type Variables = indexmap::IndexSet<VarId, FxBuildHasher>;

/// The initialization of one package-level variable, or of several from one value, as in `var a, b = f()`.
pub(crate) struct Initializer {
    /// The position of its declaration in the source, as an index among the globals.
    pub(crate) order: usize,
    pub(crate) span: Span,
    pub(crate) targets: Vec<VarId>,
    pub(crate) values: Vec<ExprId>,
}

/// What some code refers to, directly or through the functions that it names.
#[derive(Default)]
pub(super) struct Reach {
    /// The variables, in the order of their first mentions.
    pub(super) variables: Variables,
    /// Whether the code may also call a method without naming it. It does so through an interface or a type parameter,
    /// or by passing a value of the author's type in an interface to code such as `fmt.Println`.
    dispatches: bool,
}

impl Checker<'_> {
    /// The statements that give the package's variables their values, in the order in which they run.
    pub(crate) fn ordered_initializers(&mut self) -> Result<Vec<StmtId>> {
        let mut all = std::mem::take(&mut self.declarations.initializers);
        all.sort_by_cached_key(|initializer| initializer.order);
        let order = InitializerSorter { tree: &self.tree, types: &self.types, budget: &mut self.budget }
            .sort(&all, &self.target)?;
        let mut body = Vec::new();
        for index in order {
            let Initializer { span, targets, values, .. } = &mut all[index];
            body.extend(self.mark_before_main(*span));
            if !values.is_empty() {
                let (parallel, values) = (targets.len() > 1, std::mem::take(values));
                let targets = targets.iter().map(|var| self.tree.mention(*var, Some(*span))).collect();
                self.emit(Stmt::Assign { parallel, targets, values, defines: Vec::new() }, &mut body);
            }
        }
        Ok(body)
    }
}

/// Sorts initializers by what they depend on. An order is a list of indexes into the slice of all initializers.
pub(super) struct InitializerSorter<'a> {
    pub(super) tree: &'a Tree,
    types: &'a Types,
    budget: &'a mut Budget,
}

impl InitializerSorter<'_> {
    /// The order in which the initializers run. `all` is in source order.
    fn sort(&mut self, all: &[Initializer], target: &Dialect) -> Result<Vec<usize>> {
        let reach = |initializer: &Initializer| self.reach(&initializer.values, &[], initializer.span);
        let reaches = all.iter().map(reach).collect::<Result<Vec<_>>>()?;
        let needs = needs(all, reaches.iter().map(|reach| &reach.variables));
        let mut order =
            by_readiness(&needs).map_err(|stuck| invalid(all[stuck].span, message!(compiler.initialization_cycle)))?;
        // All releases agree if the source order works. Not asking then lets more releases share the checked program.
        if !order.is_sorted()
            && let Some(old_order) = old_compilers::initialization_order(self, all, &needs, target)?
        {
            order = old_order;
        }
        if let Some(first) = order.iter().position(|index| reaches[*index].dispatches) {
            self.move_static_first(all, &mut order[first..])?;
        }
        Ok(order)
    }

    /// Moves the statically initialized variables that the author's methods use to the front of `order`, whose first
    /// initializer may call such a method through an interface. Fails if a variable that the methods use may be only
    /// partly static, because the model does not know which parts the method would see.
    fn move_static_first(&mut self, all: &[Initializer], order: &mut [usize]) -> Result<()> {
        let functions = (0..).map(FuncId).zip(&self.tree.functions);
        let is_own_method = |(func, function): (FuncId, &Function)| {
            (function.is_method && matches!(function.origin, Origin::Declared)).then_some(func)
        };
        let (methods, first) = (Vec::from_iter(functions.filter_map(is_own_method)), order[0]);
        let used = self.reach(&[], &methods, all[first].span)?.variables;
        let is_used_and_static = |index: &usize| {
            let Initializer { targets, values, .. } = &all[*index];
            targets.iter().any(|var| used.contains(var)) && values.iter().all(|value| self.is_static(*value))
        };
        let is_partly_static = |index: &&usize| {
            let Initializer { targets, values, .. } = &all[**index];
            let has_parts = |value: &ExprId| {
                let kind = &self.tree[self.tree.unconverted(*value)].kind;
                matches!(kind, ExprKind::Composite { .. } | ExprKind::CompositeAddress { .. } | ExprKind::Var(_))
            };
            targets.iter().any(|var| used.contains(var)) && values.iter().any(has_parts) && !is_used_and_static(index)
        };
        if let Some(index) = order[1..].iter().find(is_partly_static) {
            let message = message!(error.method_before_value);
            return Err(Kind::Undecidable.at(all[*index].span, message).hint(message!(hint.declare_first)));
        }
        let (early, late): (Vec<_>, Vec<_>) = order.iter().copied().partition(is_used_and_static);
        order.copy_from_slice(&[early, late].concat());
        Ok(())
    }

    /// Whether every release initializes all of this value statically, without running code.
    pub(super) fn is_static(&self, id: ExprId) -> bool {
        match &self.tree[id].kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Func(_) | ExprKind::Closure(_) => true,
            ExprKind::Address { place } => {
                self.tree[*place].var().is_some_and(|var| self.tree[var].class == Class::Global)
            }
            ExprKind::Composite { elements } => elements.iter().all(|element| self.is_static(element.value)),
            ExprKind::CompositeAddress { composite } => self.is_static(*composite),
            ExprKind::Convert { how, operand, .. } => {
                (how.is_free() || *how == Conversion::ToInterface) && self.is_static(*operand)
            }
            _ => false,
        }
    }

    /// Finds what `values` and the bodies of `functions` refer to. If that is too much work, the error is at `span`.
    pub(super) fn reach(&mut self, values: &[ExprId], functions: &[FuncId], span: Span) -> Result<Reach> {
        let (tree, mut reach, mut seen) = (self.tree, Reach::default(), FxHashSet::default());
        let body = |func: FuncId| tree[func].body.iter().map(|stmt| Node::Stmt(*stmt));
        let roots = values.iter().map(|value| Node::Expr(*value)).chain(functions.iter().flat_map(|func| body(*func)));
        let mut waiting: Vec<_> = roots.rev().collect();
        while let Some(node) = waiting.pop() {
            self.budget.count_node();
            waiting.extend(tree.children(node).into_iter().rev());
            let func = match tree.kind_at(node) {
                Some(ExprKind::Closure(func)) => *func,
                Some(
                    ExprKind::Func(named)
                    | ExprKind::Call { callee: Callee::Static(named), .. }
                    | ExprKind::Sugar(Sugar::Selection { method: Callee::Static(named), .. }),
                ) => named.func,
                kind => {
                    reach.variables.extend(kind.and_then(variable));
                    reach.dispatches = reach.dispatches
                        || match kind {
                            Some(ExprKind::Convert { how: Conversion::ToInterface, operand, .. }) => {
                                self.types.runtime_name(tree[*operand].ty).contains("main.")
                            }
                            Some(ExprKind::Call { callee, .. }) => !matches!(callee, Callee::Value(_)),
                            _ => false,
                        };
                    continue;
                }
            };
            if seen.insert(func) {
                waiting.extend(body(func).rev());
            }
        }
        self.budget.check_dependencies(span)?;
        Ok(reach)
    }
}

pub(super) fn variable(kind: &ExprKind) -> Option<VarId> {
    if let ExprKind::Var(var) = kind { Some(*var) } else { None }
}

/// For each initializer, the indexes of the initializers that it depends on, given the variables that each has
/// `mentioned`. An index may appear twice.
pub(super) fn needs<'a>(all: &[Initializer], mentioned: impl IntoIterator<Item = &'a Variables>) -> Vec<Vec<usize>> {
    let mut owners = FxHashMap::default();
    for (index, initializer) in all.iter().enumerate() {
        owners.extend(initializer.targets.iter().map(|var| (*var, index)));
    }
    let needed = |variables: &Variables| variables.iter().filter_map(|var| owners.get(var).copied()).collect();
    mentioned.into_iter().map(needed).collect()
}

/// Sorts initializers by repeatedly taking the earliest one whose `needs` have all been taken. If there is a cycle, the
/// error is the first initializer that never became ready.
fn by_readiness(needs: &[Vec<usize>]) -> std::result::Result<Vec<usize>, usize> {
    let (mut waits_for, mut awaited_by) = (Vec::from_iter(needs.iter().map(Vec::len)), vec![Vec::new(); needs.len()]);
    for (index, needed) in needs.iter().enumerate() {
        for other in needed {
            awaited_by[*other].push(index);
        }
    }
    let mut ready: BTreeSet<_> = (0..needs.len()).filter(|index| waits_for[*index] == 0).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop_first() {
        order.push(index);
        for other in &awaited_by[index] {
            waits_for[*other] -= 1;
            if waits_for[*other] == 0 {
                ready.insert(*other);
            }
        }
    }
    waits_for.iter().position(|count| *count > 0).map_or(Ok(order), Err)
}
