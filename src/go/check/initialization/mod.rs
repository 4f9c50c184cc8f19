//! The order in which a package's variables get their values.

use std::collections::BTreeSet;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::diagnostic::{Kind, Result, Span, invalid};
use crate::go::check::Checker;
use crate::go::tree::{
    Callee, Class, Conversion, Expr, ExprId, ExprKind, FuncId, Function, Node, Origin, Stmt, StmtId, Sugar, VarId,
};
use crate::limits;
use crate::runtime::OldOrder;

type Variables = indexmap::IndexSet<VarId, FxBuildHasher>;

pub(crate) struct Initializer {
    /// Its place among the declarations.
    pub(crate) order: usize,
    pub(crate) span: Span,
    pub(crate) targets: Vec<VarId>,
    pub(crate) values: Vec<ExprId>,
}

/// What some code leads to, itself or through the functions that it names.
#[derive(Default)]
struct Reach {
    /// In the order of their first mentions.
    variables: Variables,
    /// Whether it may also call a method that it does not name.
    dispatches: bool,
}

impl Checker<'_> {
    pub(crate) fn ordered_initializers(&mut self) -> Result<Vec<StmtId>> {
        let mut all = std::mem::take(&mut self.initializers);
        all.sort_by_cached_key(|initializer| initializer.order);
        let reach = |initializer: &Initializer| self.reach(&initializer.values, &[], initializer.span);
        let reaches = all.iter().map(reach).collect::<Result<Vec<_>>>()?;
        let needs = needs(&all, reaches.iter().map(|reach| &reach.variables));
        let mut order = by_readiness(&needs)
            .map_err(|stuck| invalid(all[stuck].span, "initialization cycle: this variable depends on itself"))?;
        // Looking at the release only where it matters keeps one checked program good for many.
        if !order.is_sorted() && self.target.has(OldOrder::InitializesDepthFirst) {
            order = self.as_needed(&all, &needs)?;
        }
        if let Some(first) = order.iter().position(|index| reaches[*index].dispatches) {
            self.bring_forward(&all, &mut order[first..])?;
        }
        let mut body = Vec::new();
        for index in order {
            let Initializer { span, targets, values, .. } = &mut all[index];
            body.extend(self.preparation(*span));
            if !values.is_empty() {
                let (parallel, values) = (targets.len() > 1, std::mem::take(values));
                let targets = targets.iter().map(|var| self.tree.mention(*var, Some(*span))).collect();
                self.emit(Stmt::Assign { parallel, targets, values, defines: Vec::new() }, &mut body);
            }
        }
        Ok(body)
    }

    /// Older compilers give each variable its value right after those that it mentions. They read a function's
    /// statements in an order of their own, so that must make no difference.
    fn as_needed(&mut self, all: &[Initializer], forward: &[Vec<usize>]) -> Result<Vec<usize>> {
        let mut reordered = Vec::new();
        for initializer in all {
            let mut variables = Variables::default();
            for value in &initializer.values {
                self.tree.walk(*value, &mut |node| variables.extend(self.tree.kind_at(node).and_then(variable)));
            }
            variables.extend(self.reach(&initializer.values, &[], initializer.span)?.variables.into_iter().rev());
            reordered.push(variables);
        }
        let (order, other) = (depth_first(forward), depth_first(&needs(all, &reordered)));
        let computed = |index: &&usize| !all[**index].values.iter().all(|value| self.is_laid_out(*value));
        let calls =
            |index: &usize| all[*index].values.iter().any(|value| self.tree.any(*value, &Expr::is_written_as_call));
        let pairs = order.iter().filter(computed).zip(other.iter().filter(computed));
        match pairs.filter(|(a, b)| a != b).map(|(index, _)| index).find(|index| calls(index)) {
            Some(index) => Err(Kind::Undecidable
                .at(all[*index].span, "before Go 1.13, it is not known when this variable gets its value")
                .hint("declare each variable above those that need it")),
            None => Ok(order),
        }
    }

    /// The first of `order` may call a method through an interface, and Go does not count what that needs as needed.
    /// It finds the values that the linker has laid out, and which others is left open.
    fn bring_forward(&mut self, all: &[Initializer], order: &mut [usize]) -> Result<()> {
        let functions = (0..).map(FuncId).zip(&self.tree.functions);
        let is_own_method = |(func, function): (FuncId, &Function)| {
            (function.is_method && matches!(function.origin, Origin::Declared)).then_some(func)
        };
        let (methods, first) = (Vec::from_iter(functions.filter_map(is_own_method)), order[0]);
        let used = self.reach(&[], &methods, all[first].span)?.variables;
        let is_early = |index: &usize| {
            let Initializer { targets, values, .. } = &all[*index];
            targets.iter().any(|var| used.contains(var)) && values.iter().all(|value| self.is_laid_out(*value))
        };
        let is_partly_early = |index: &&usize| {
            let Initializer { targets, values, .. } = &all[**index];
            let has_parts = |value: &ExprId| {
                let kind = &self.tree[self.tree.unconverted(*value)].kind;
                matches!(kind, ExprKind::Composite { .. } | ExprKind::CompositeAddress { .. } | ExprKind::Var(_))
            };
            targets.iter().any(|var| used.contains(var)) && values.iter().any(has_parts) && !is_early(index)
        };
        if let Some(index) = order[1..].iter().find(is_partly_early) {
            let message = "a method may be called through an interface before this variable has its whole value";
            return Err(Kind::Undecidable.at(all[*index].span, message).hint("declare it above the other variables"));
        }
        let (early, late): (Vec<_>, Vec<_>) = order.iter().copied().partition(is_early);
        order.copy_from_slice(&[early, late].concat());
        Ok(())
    }

    /// Whether the linker lays all of a value out, in every release.
    fn is_laid_out(&self, id: ExprId) -> bool {
        match &self.tree[id].kind {
            ExprKind::Const(_) | ExprKind::Zero | ExprKind::Func(_) | ExprKind::Closure(_) => true,
            ExprKind::Address { place } => {
                self.tree[*place].var().is_some_and(|var| self.tree[var].class == Class::Global)
            }
            ExprKind::Composite { elements } => elements.iter().all(|element| self.is_laid_out(element.value)),
            ExprKind::CompositeAddress { composite: literal } => self.is_laid_out(*literal),
            ExprKind::Convert { how, operand, .. } => {
                (how.is_free() || *how == Conversion::ToInterface) && self.is_laid_out(*operand)
            }
            _ => false,
        }
    }

    fn reach(&mut self, values: &[ExprId], functions: &[FuncId], span: Span) -> Result<Reach> {
        let (tree, mut reach, mut seen) = (&self.tree, Reach::default(), FxHashSet::default());
        let body = |func: FuncId| tree[func].body.iter().map(|stmt| Node::Stmt(*stmt));
        let roots = values.iter().map(|value| Node::Expr(*value)).chain(functions.iter().flat_map(|func| body(*func)));
        let mut waiting: Vec<_> = roots.rev().collect();
        while let Some(node) = waiting.pop() {
            self.work += 1;
            waiting.extend(tree.children(node).into_iter().rev());
            let func = match tree.kind_at(node) {
                Some(ExprKind::Closure(literal)) => *literal,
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
        if self.work > 20 * limits::CODE_NODES {
            return Err(Kind::Limit.at(span, "the package's variables depend on too much code"));
        }
        Ok(reach)
    }
}

fn variable(kind: &ExprKind) -> Option<VarId> {
    if let ExprKind::Var(var) = kind { Some(*var) } else { None }
}

/// For each initializer, those that give values to the variables that it has `mentioned`. One may come twice.
fn needs<'a>(all: &[Initializer], mentioned: impl IntoIterator<Item = &'a Variables>) -> Vec<Vec<usize>> {
    let mut owners = FxHashMap::default();
    for (index, initializer) in all.iter().enumerate() {
        owners.extend(initializer.targets.iter().map(|var| (*var, index)));
    }
    let needed = |variables: &Variables| variables.iter().filter_map(|var| owners.get(var).copied()).collect();
    mentioned.into_iter().map(needed).collect()
}

/// Again and again, the earliest that needs none still waiting. Fails with one that is left over.
fn by_readiness(needs: &[Vec<usize>]) -> std::result::Result<Vec<usize>, usize> {
    let (mut waits_for, mut awaited_by) = (Vec::from_iter(needs.iter().map(Vec::len)), vec![Vec::new(); needs.len()]);
    for (index, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|other| awaited_by[*other].push(index));
    }
    let mut ready: BTreeSet<_> = (0..needs.len()).filter(|index| waits_for[*index] == 0).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop_first() {
        order.push(index);
        for other in &awaited_by[index] {
            waits_for[*other] -= 1;
            ready.extend((waits_for[*other] == 0).then_some(*other));
        }
    }
    waits_for.iter().position(|count| *count > 0).map_or(Ok(order), Err)
}

/// Each in turn, after those that it needs. There is no cycle.
fn depth_first(needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; needs.len()]);
    let mut waiting: Vec<_> = (0..needs.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, is_ready)) = waiting.pop() {
        if is_ready {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            waiting.push((index, true));
            waiting.extend(needs[index].iter().rev().map(|other| (*other, false)));
        }
    }
    order
}
