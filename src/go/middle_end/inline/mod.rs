//! Puts the bodies of small functions in place of their calls, in the compiler's order (`inline/interleaved`).
//!
//! The order matters because a function literal has a larger budget while only one call of it is known. Go 1.21 and
//! 1.22 have no such budget, but go over a function only once; see [`single_pass`].

mod cost;
mod devirtualize;
mod expand;
mod single_pass;
mod verdict;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::cost::BUDGET;
pub(crate) use self::cost::Cost;
use self::cost::Size;
use self::verdict::{Target, Verdict};
use super::call_graph::{self, Group};
use super::namesakes::Namesake;
use super::static_value::StaticValues;
use super::{Build, Outlook};
use crate::diagnostic::{Kind, Result, Span};
use crate::go::syntax::ast::Name;
use crate::go::tree::{Callee, ExprId, ExprKind, FuncId, Implementation, Node, Origin, Originals, Stmt, Tree, Usages};
use crate::go::types::{Type, Types};
use crate::limits;
use crate::runtime::{FrontEndFeature, InlinerFeature, OldFrontEnd, ToolchainFeature};

/// What inlining leaves for the later passes.
#[derive(Default)]
pub(super) struct Inlining {
    pub(super) usages: Usages,
    /// The calls of library functions that the compiler inlines, and that the model still runs as calls.
    pub(super) inlined_opaque_calls: FxHashSet<ExprId>,
    /// The functions with a call that is left as it is, though the compiler may inline it.
    pub(super) perhaps_inlined: FxHashSet<FuncId>,
    /// For an expression that inlining made: the one that it is a copy of, and the call that it came with.
    copies: FxHashMap<ExprId, (ExprId, ExprId)>,
    /// For the copies of a library function's own appends and makes: the author's call that brought them.
    pub(super) library_call_sites: FxHashMap<ExprId, Span>,
    pub(super) costs: FxHashMap<FuncId, Cost>,
    pub(super) namesakes: FxHashMap<FuncId, Namesake>,
}

impl Inlining {
    fn original(&self, id: ExprId) -> ExprId {
        self.copies.get(&id).map_or(id, |(original, _)| self.original(*original))
    }

    /// The expression of the source that `id` is a copy of, and the calls in the source that brought it here, outermost
    /// first.
    pub(super) fn provenance(&self, mut id: ExprId) -> (ExprId, Vec<ExprId>) {
        let mut calls = Vec::new();
        while let Some((original, call)) = self.copies.get(&id) {
            let (call, around) = self.provenance(*call);
            calls.extend(around.into_iter().chain([call]));
            id = *original;
        }
        (id, calls)
    }
}

pub(super) fn inline(
    tree: &mut Tree,
    types: &Types,
    methods: &FxHashMap<(Type, Name), Implementation>,
    build: Build,
    outlook: &mut Outlook,
) -> Result<Inlining> {
    let mut roots = tree.roots();
    // The compiler goes in the order of the source.
    roots.sort_by_cached_key(|func| match tree[*func].origin {
        Origin::Initializer if build.has(InlinerFeature::InitializerFirst) => 0,
        Origin::Declared if tree.declared_last == Some(*func) => usize::MAX - 1,
        Origin::Declared if !tree[*func].shaped => 1 + tree[*func].span.map_or(0, |span| span.start),
        _ => usize::MAX,
    });
    let groups = call_graph::bottom_up(tree, &roots, |func| build.keeps_with_parent(&tree[func]), |_| false);
    let found = Inlining { usages: Usages::of(tree, types, roots.iter().copied()), ..Inlining::default() };
    let mut inliner = Inliner {
        written_variables: tree.variables.len(),
        tree,
        types,
        methods,
        build,
        outlook,
        found,
        states: Vec::new(),
        originals: Originals::default(),
        enclosing: Vec::new(),
        copied_literals: Vec::new(),
        repeating_calls: FxHashSet::default(),
    };
    let functions = || groups.iter().flat_map(|group| &group.members).copied();
    functions().for_each(|func| inliner.collect_calls(func));
    if build.has(InlinerFeature::MeasuresGroupsFirst) {
        groups.iter().for_each(|group| inliner.measure_group(group));
    }
    // Go 1.21 to 1.23 count no callers, and make no call direct before it is its function's turn.
    let looks_ahead = build.has(InlinerFeature::PrefersLiterals) || !build.has(ToolchainFeature::SettledNodes);
    for func in functions().filter(|_| looks_ahead) {
        (0..inliner.state(func).calls.len()).for_each(|call| _ = inliner.resolve(func, call));
    }
    if !build.has(InlinerFeature::MeasuresAllFirst) {
        for func in functions() {
            inliner.state(func).awaits_turn = matches!(inliner.tree[func].origin, Origin::Declared | Origin::Wrapper);
        }
    }
    if build.has(InlinerFeature::InlinesDevirtualized) && !build.has(InlinerFeature::MeasuresAllFirst) {
        inliner.note_unknown_turns(&groups);
    }
    for group in &groups {
        group.members.iter().for_each(|func| inliner.state(*func).awaits_turn = false);
        for func in group.members.iter().filter(|_| !build.has(InlinerFeature::MeasuresGroupsFirst)) {
            inliner.measure_member(group, *func);
            inliner.inline_function(*func)?;
        }
        inliner.inline_group(&group.members)?;
    }
    let sizes = (0..).map(FuncId).zip(&inliner.states).filter_map(|(func, state)| Some((func, state.size?.cost)));
    Ok(Inlining { costs: sizes.collect(), ..inliner.found })
}

/// A call that may yet be inlined.
#[derive(Clone, Copy)]
struct Call {
    expr: ExprId,
    /// The innermost inlined call around it, among [`Inliner::enclosing`].
    within: Option<usize>,
    target: Option<Target>,
    /// Older compilers inline only in functions, and not always in the operands of `defer`.
    is_out_of_sight: bool,
    done: bool,
}

/// An inlined call.
struct Enclosing {
    callee: FuncId,
    span: Option<Span>,
    /// Tells where a call is that has no span.
    written: ExprId,
    within: Option<usize>,
}

#[derive(Default)]
struct State {
    size: Option<Size>,
    measuring: bool,
    /// Whether the compiler has yet to measure it. Only a call that was made direct can reach it that early.
    awaits_turn: bool,
    /// Whether it is among the last functions, whose order the model does not know.
    has_unknown_turn: bool,
    /// For a literal, the function that it now stands in.
    made_in: Option<FuncId>,
    /// How many calls are known to reach it.
    callers: usize,
    /// Those in its body, operands first.
    calls: Vec<Call>,
    /// Whether it is a literal whose cost the compiler works out only when it finds a call of it.
    is_measured_when_called: bool,
    /// Whether it is a literal that came with an inlined call.
    is_copy: bool,
}

struct Inliner<'a> {
    tree: &'a mut Tree,
    types: &'a Types,
    methods: &'a FxHashMap<(Type, Name), Implementation>,
    build: Build,
    outlook: &'a mut Outlook,
    found: Inlining,
    states: Vec<State>,
    /// Any later variable came with an inlined call.
    written_variables: usize,
    /// A call always inlines the callee as it was written.
    originals: Originals,
    enclosing: Vec<Enclosing>,
    /// The literals that came with inlined calls, and whose own calls have not been looked at.
    copied_literals: Vec<FuncId>,
    /// The calls that stay calls because they came with an inlined call of the same function.
    repeating_calls: FxHashSet<ExprId>,
}

impl Inliner<'_> {
    fn state(&mut self, func: FuncId) -> &mut State {
        self.states.resize_with(self.tree.functions.len(), State::default);
        &mut self.states[func.0 as usize]
    }

    fn static_values(&self, within: FuncId) -> StaticValues<'_> {
        StaticValues { tree: self.tree, usages: &self.found.usages, build: self.build, within, is_blind: false }
    }

    /// The inlined calls that `call` came with, from the innermost.
    fn around(&self, call: Call) -> impl Iterator<Item = &Enclosing> {
        std::iter::successors(call.within, |at| self.enclosing[*at].within).map(|at| &self.enclosing[at])
    }

    /// Whether the compiler has one function for both. It does not inline a function inside an inlined call of itself,
    /// so here it inlines only the outer call, if `Name` is a kind of `string`:
    ///
    /// ```go
    /// apply(text, func(s string) int { return apply(Name(s), count) })
    /// ```
    fn is_same_function(&self, a: FuncId, b: FuncId) -> bool {
        self.tree[a].shares_code_with.unwrap_or(a) == self.tree[b].shares_code_with.unwrap_or(b)
    }

    /// The call as it was before this pass made it direct or inlined it, if it has done either.
    fn before_inlining(&self, call: ExprId) -> Option<&ExprKind> {
        self.originals.get(&call).map(|expr| &expr.kind)
    }

    fn collect_calls(&mut self, func: FuncId) {
        for at in 0..self.tree[func].body.len() {
            self.collect(func, self.tree[func].body[at].into(), None);
        }
    }

    fn collect(&mut self, func: FuncId, node: Node, within: Option<usize>) {
        let operands_of = match node {
            // The deferred call itself is never inlined.
            Node::Stmt(id) => {
                if let Stmt::Defer { call, .. } = self.tree[id] {
                    call.into()
                } else {
                    node
                }
            }
            Node::Expr(_) => node,
        };
        let earlier = self.state(func).calls.len();
        self.tree.children(operands_of).into_iter().for_each(|child| self.collect(func, child, within));
        if let Node::Stmt(id) = node
            && let Stmt::Block(steps) = &self.tree[id]
            && steps.last().is_some_and(|last| matches!(self.tree[*last], Stmt::Defer { .. }))
            && self.build.has(OldFrontEnd::WrapsDeferAfterEscapeAnalysis)
        {
            self.state(func).calls[earlier..].iter_mut().for_each(|call| call.is_out_of_sight = true);
        }
        if let Some(&ExprKind::Sequence { value, .. }) = self.tree.kind_at(node)
            && self
                .tree
                .func_literal_at(value.into())
                .is_some_and(|func| matches!(self.tree[func].origin, Origin::Curried))
            && !self.build.has(InlinerFeature::InlinesSavedReceivers)
        {
            let is_sure = self.build.has(ToolchainFeature::UnifiedCompiler);
            for call in &mut self.state(func).calls[earlier..] {
                (call.is_out_of_sight, call.done) = (true, is_sure);
            }
        }
        if let Some(literal) = self.tree.func_literal_at(node) {
            self.state(literal).made_in = Some(func);
        }
        if let (Node::Expr(expr), Some(ExprKind::Call { .. })) = (node, self.tree.kind_at(node)) {
            let is_out_of_sight = !self.build.has(ToolchainFeature::UnifiedCompiler)
                && (matches!(self.tree[func].origin, Origin::Initializer));
            self.state(func).calls.push(Call { expr, within, target: None, is_out_of_sight, done: false });
        }
    }

    /// Before Go 1.24 the compiler passes over a function that calls itself, and the literals in it (`CanInlineFuncs` in
    /// `inline/inl.go`). It still measures such a literal when it meets a call of it.
    fn measure_group(&mut self, group: &Group) {
        group.members.iter().for_each(|func| self.measure_member(group, *func));
        if self.is_passed_over(group) {
            for func in &group.members {
                self.state(*func).is_measured_when_called = self.tree[*func].is_func_literal();
            }
        }
    }

    fn is_passed_over(&self, Group { members, recursive }: &Group) -> bool {
        let is_mutual = || members.iter().filter(|func| !self.tree[**func].is_func_literal()).nth(1).is_some();
        let allows =
            || if is_mutual() { InlinerFeature::InlinesMutualRecursion } else { InlinerFeature::InlinesSelfRecursion };
        *recursive && !self.build.has(allows())
    }

    fn measure_member(&mut self, group: &Group, func: FuncId) {
        self.measure(func);
        if self.is_passed_over(group) {
            // A literal is measured when a call of it is, whatever the group, and perhaps after inlining.
            let least = if self.tree[func].is_func_literal() { Cost::default() } else { Cost::PROHIBITIVE };
            self.state(func).size.iter_mut().for_each(|size| size.cost = least.or(Cost::PROHIBITIVE));
        }
    }

    /// Go 1.22 inlines a call that it has made direct only if it has come to the method before. It comes last to the
    /// instances of generic code that no declared function leads to, in an order that the model does not follow.
    fn note_unknown_turns(&mut self, groups: &[Group]) {
        let has_place_in_source = |func: &FuncId| {
            matches!(self.tree[*func].origin, Origin::Declared | Origin::Initializer) && !self.tree[*func].shaped
        };
        let known = groups.iter().rposition(|group| group.members.iter().any(has_place_in_source));
        for func in groups[known.map_or(0, |last| last + 1)..].iter().flat_map(|group| &group.members) {
            self.state(*func).has_unknown_turn = true;
        }
    }

    /// Whether the compiler has measured `callee` when it comes to `call` in `caller`.
    fn is_measured_in_time(&mut self, caller: FuncId, call: ExprId, callee: FuncId) -> Verdict {
        let was_made_direct =
            matches!(self.before_inlining(call), Some(ExprKind::Call { callee: Callee::Interface(_), .. }));
        let is_order_unknown = self.state(caller).has_unknown_turn && self.state(callee).has_unknown_turn;
        let awaits_turn = self.state(callee).awaits_turn;
        if is_order_unknown && (was_made_direct || awaits_turn) {
            Verdict::Unsure
        } else if awaits_turn {
            Verdict::Never
        } else {
            Verdict::Always
        }
    }

    /// The function that a call reaches. The first time that is known, it counts as one of its callers.
    fn resolve(&mut self, func: FuncId, index: usize) -> Option<Target> {
        let call = self.state(func).calls[index];
        if call.done || call.target.is_some() {
            return call.target.filter(|_| !call.done);
        }
        if self.build.has(InlinerFeature::InlinesDevirtualized) {
            self.devirtualize(func, call.expr);
        }
        let target = self.callee(func, call.expr)?;
        self.state(target.func).callers += 1;
        self.state(func).calls[index].target = Some(target);
        Some(target)
    }

    fn inline_group(&mut self, members: &[FuncId]) -> Result<()> {
        if self.build.has(InlinerFeature::PrefersLiterals) || !self.build.has(ToolchainFeature::SettledNodes) {
            self.inline_to_fixpoint(members)?;
        } else if self.build.has(InlinerFeature::InlinesToFixpoint) {
            self.in_order_of_reading(members).into_iter().try_for_each(|func| self.inline_to_fixpoint(&[func]))?;
        } else {
            members.iter().try_for_each(|func| self.inline_in_single_pass(*func))?;
        }
        members.iter().for_each(|func| self.devirtualize_after_inlining(*func));
        let copied = std::mem::take(&mut self.copied_literals);
        copied.iter().for_each(|literal| self.state(*literal).is_copy = true);
        if !self.build.has(ToolchainFeature::SettledNodes) {
            copied.iter().for_each(|literal| self.collect_calls(*literal));
            copied.iter().for_each(|literal| self.measure(*literal));
            return copied.iter().try_for_each(|literal| self.inline_group(&[*literal]));
        }
        // The inliner never comes to a copied literal, so its calls stay calls unless the literal is inlined itself.
        for literal in
            copied.into_iter().filter(|_| !self.build.has(InlinerFeature::InlinesDevirtualized)).collect::<Vec<_>>()
        {
            self.collect_calls(literal);
            self.devirtualize_after_inlining(literal);
        }
        Ok(())
    }

    fn inline_to_fixpoint(&mut self, functions: &[FuncId]) -> Result<()> {
        while functions.iter().try_fold(false, |changed, func| self.inline_function(*func).map(|now| changed || now))? {
        }
        Ok(())
    }

    /// Go 1.23 finishes one function after another, in the order of the package's list. A declared function is there
    /// before its literals, but an instance of generic code only after them (`readBodies` in `noder/unified.go`):
    ///
    /// ```go
    /// func run[T any]() {
    ///     f := maker()
    ///     defer func() { f() }() // f() is not inlined, since maker() is not yet
    /// }
    /// ```
    fn in_order_of_reading(&self, members: &[FuncId]) -> Vec<FuncId> {
        let is_instance = |func: &FuncId| self.tree[*func].shaped && !self.tree[*func].is_func_literal();
        let (instances, others): (Vec<_>, Vec<_>) = members.iter().copied().partition(is_instance);
        [others, instances].concat()
    }

    /// Up to Go 1.21, making calls direct is a pass of its own over all functions and literals.
    fn devirtualize_after_inlining(&mut self, func: FuncId) {
        if self.build.has(InlinerFeature::Devirtualizes) && !self.build.has(InlinerFeature::InlinesDevirtualized) {
            self.state(func).calls.clone().into_iter().for_each(|call| self.devirtualize(func, call.expr));
        }
    }

    /// Tries each call once, then those that came with the inlined ones. Tells whether any was inlined.
    fn inline_function(&mut self, func: FuncId) -> Result<bool> {
        let (mut changed, mut batch) = (false, 0..self.state(func).calls.len());
        while !batch.is_empty() {
            for index in batch.clone() {
                changed |= self.try_call(func, index)?;
            }
            batch = batch.end..self.state(func).calls.len();
            batch.clone().for_each(|index| _ = self.resolve(func, index));
        }
        Ok(changed)
    }

    /// Whether the compiler takes `call` for a recursion. `written` is the call in the source that it is a copy of.
    fn repeats(&self, call: Call, callee: FuncId, written: ExprId) -> bool {
        // Go 1.21 to 1.23 ask only whether the callee is the same, so they inline all of `twice(twice(f))(x)`.
        let stops_at_same_call =
            self.build.has(InlinerFeature::RecursionByPosition) || !self.build.has(ToolchainFeature::SettledNodes);
        let span = self.tree[call.expr].span;
        self.around(call).any(|outer| {
            let is_same_call = outer.span == span && (span.is_some() || outer.written == written);
            self.is_same_function(outer.callee, callee) || is_same_call && stops_at_same_call
        })
    }

    fn try_call(&mut self, func: FuncId, index: usize) -> Result<bool> {
        let Some(target) = self.resolve(func, index) else {
            let call = self.state(func).calls[index].expr;
            return self.refuse_stale_callee(func, call).map(|()| false);
        };
        let (call, size) = (self.state(func).calls[index], self.state(func).size.expect("a caller is measured"));
        // Older compilers wrap a deferred call only after inlining, and never look at its callee.
        let is_deferred = matches!(self.tree[func].origin, Origin::DeferWrapper) && call.within.is_none();
        if is_deferred && !self.build.has(FrontEndFeature::WrapsDeferBeforeInlining) {
            self.state(func).calls[index].done = true;
            return Ok(false);
        }
        let (span, called_once) = (self.tree[call.expr].span, self.state(target.func).callers == 1);
        let (_, mut verdict) = self.judge(target, self.is_big(size), called_once);
        let original = self.found.original(call.expr);
        let written = self.tree.written_calls.get(&original).copied().unwrap_or(original);
        if self.repeats(call, target.func, written) {
            self.repeating_calls.insert(call.expr);
            verdict = Verdict::Never;
        } else if self.is_same_function(target.func, func) && !self.build.has(InlinerFeature::InlinesSelfRecursion) {
            verdict = Verdict::Never;
        } else if self.state(func).is_copy || call.is_out_of_sight {
            verdict = verdict.min(Verdict::Unsure);
        }
        verdict = verdict.min(self.is_measured_in_time(func, call.expr, target.func));
        // A later round can only find more callers, so the verdict stands.
        self.state(func).calls[index].done = true;
        if verdict == Verdict::Never || verdict == Verdict::Unsure && !self.outlook.hopes(span) {
            self.found.perhaps_inlined.extend((verdict == Verdict::Unsure).then_some(target.func));
            return Ok(false);
        }
        self.refuse_same_position(call, span)?;
        if self.tree[target.func].is_opaque() {
            self.found.inlined_opaque_calls.insert(call.expr);
            return Ok(false);
        }
        if self.tree.nodes() > 4 * limits::CODE_NODES {
            return Err(Kind::Limit.at(span, "the program is too large once its calls are inlined"));
        }
        let around = self.around(call).map(|outer| outer.span);
        let library_call_sites =
            self.tree[target.func].routine().and([span].into_iter().chain(around).flatten().next());
        let body = self.expand(func, call.expr, target.func, library_call_sites);
        self.enclosing.push(Enclosing { callee: target.func, span, written, within: call.within });
        self.collect(func, body.into(), Some(self.enclosing.len() - 1));
        Ok(true)
    }
}
