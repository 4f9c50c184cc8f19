//! Lists the calls in a function, finds their callees, and decides for each call whether it is inlined (`inlCallee` and
//! `canInlineCallExpr` in `inline/inl.go`).

use super::Inliner;
use crate::diagnostic::{Kind, Result, Span};
use crate::go::middle_end::static_value::{self, Root};
use crate::go::tree::{Callee, ExprId, ExprKind, FuncId, Node, Origin, Stmt};
use crate::go::uncertainty::Ternary;
use crate::limits::{self, Limit};
use crate::message::message;
use crate::runtime::{FrontEndFeature, InlinerFeature};

/// One call in the body of a function.
#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub(super) expr: ExprId,
    /// The innermost inlined call whose body has this call, as an index into [`Inliner::expansions`].
    inside: Option<usize>,
    /// The function that is called, once that is known.
    callee: Option<KnownCallee>,
    /// Whether the call is in a place where a compiler before Go 1.21 may not look for calls.
    pub(super) may_be_overlooked: bool,
    /// Whether the call has been inlined, or is known to stay a call.
    is_decided: bool,
}

/// The function that a call is known to call.
#[derive(Clone, Copy)]
pub(super) struct KnownCallee {
    pub(super) func: FuncId,
    /// Whether the real compiler knows it too. This is `Maybe` for some function values before Go 1.21.
    pub(super) is_seen: Ternary,
}

/// A call that has been inlined.
pub(super) struct Expansion {
    callee: FuncId,
    span: Option<Span>,
    /// The call as it was written. This identifies a call in the library, which has no span.
    written: ExprId,
    /// The next inlined call further out, as an index into [`Inliner::expansions`].
    inside: Option<usize>,
}

impl Inliner<'_> {
    /// Adds the calls in the body of `func` to its list. The calls inside a function literal belong to that function
    /// literal.
    pub(super) fn collect_calls(&mut self, func: FuncId) {
        for at in 0..self.tree[func].body.len() {
            self.collect(func, self.tree[func].body[at].into(), None);
        }
    }

    /// Adds the calls at and below `node` to the list of `func`, operands first.
    fn collect(&mut self, func: FuncId, node: Node, inside: Option<usize>) {
        // A deferred call is never inlined, so only the calls in its operands are listed.
        let parent = if let Node::Stmt(id) = node
            && let Stmt::Defer { call, .. } = self.tree[id]
        {
            call.into()
        } else {
            node
        };
        let first_new = self.state(func).calls.len();
        for child in self.tree.children(parent) {
            let first_of_child = self.state(func).calls.len();
            self.collect(func, child, inside);
            if self.build.has(InlinerFeature::SkipsBenchmarkLoops)
                && let (Some(each), Node::Stmt(child)) = (self.tree.benchmark_loop_at(node), child)
                && each.body.contains(&child)
            {
                for call in &mut self.state(func).calls[first_of_child..] {
                    call.is_decided = true;
                }
            }
        }
        if self.old_may_overlook_calls_below(node) {
            for call in &mut self.state(func).calls[first_new..] {
                call.may_be_overlooked = true;
            }
        } else if self.saves_receiver(node) && !self.build.has(InlinerFeature::InlinesSavedReceivers) {
            for call in &mut self.state(func).calls[first_new..] {
                call.is_decided = true;
            }
        }
        if let Some(func_literal) = self.tree.func_literal_at(node) {
            self.state(func_literal).parent = Some(func);
        }
        if let (Node::Expr(expr), Some(ExprKind::Call { .. })) = (node, self.tree.kind_at(node)) {
            let may_be_overlooked = self.old_may_overlook_calls_in(func);
            self.state(func).calls.push(CallSite { expr, inside, callee: None, may_be_overlooked, is_decided: false });
        }
    }

    /// Whether `node` is a method value in generic code, such as `get().Method`, which `simplify` has rewritten to a
    /// statement that saves the receiver and a function literal that captures it.
    pub(super) fn saves_receiver(&self, node: Node) -> bool {
        let Some(&ExprKind::Sequence { value, .. }) = self.tree.kind_at(node) else { return false };
        self.tree.func_literal_at(value.into()).is_some_and(|func| matches!(self.tree[func].origin, Origin::Curried))
    }

    /// The callee of the call with this `index` in `func`. It is `None` if the callee is not known yet, or if the call
    /// is already decided. When the callee first becomes known, the call is counted among its callers.
    pub(super) fn resolve(&mut self, func: FuncId, index: usize) -> Option<KnownCallee> {
        let call = self.state(func).calls[index];
        if call.is_decided {
            return None;
        }
        if call.callee.is_some() {
            return call.callee;
        }
        if self.build.has(InlinerFeature::InlinesDevirtualized) {
            self.devirtualize(func, call.expr);
        }
        let callee = self.callee(func, call.expr)?;
        self.state(callee.func).callers += 1;
        self.state(func).calls[index].callee = Some(callee);
        Some(callee)
    }

    /// The function that `call` in `caller` calls, if the inliner can tell and could inline it there.
    pub(super) fn callee(&mut self, caller: FuncId, call: ExprId) -> Option<KnownCallee> {
        let function = match self.tree[call].kind {
            ExprKind::Call { callee: Callee::Static(named), .. } => {
                return Some(KnownCallee { func: named.func, is_seen: Ternary::Yes });
            }
            ExprKind::Call { callee: Callee::Value(function), .. } => function,
            _ => return None,
        };
        let value = self.static_values(caller).follow(function);
        let Root::Expr(root) = value.root else { return None };
        let func = static_value::function_named(&self.tree[root].kind)?;
        // A closure can only be inlined into the function that makes it, because its captured variables are there.
        if self.tree[func].is_closure() && self.state(func).parent != Some(caller) {
            return None;
        }
        let is_seen = if self.old_may_miss(value) { Ternary::Maybe } else { Ternary::Yes };
        Some(KnownCallee { func, is_seen })
    }

    /// Inlines the call with this `index` in `func`, if the compiler does. Returns whether the tree has changed.
    pub(super) fn try_call(&mut self, func: FuncId, index: usize) -> Result<bool> {
        let Some(callee) = self.resolve(func, index) else {
            let call = self.state(func).calls[index].expr;
            self.old_refuse_stale_callee(func, call)?;
            return Ok(false);
        };
        // A later round can only find more callers, which never raises the budget. So one try decides the call.
        self.state(func).calls[index].is_decided = true;
        let call = self.state(func).calls[index];
        let span = self.tree[call.expr].span;
        match self.is_inlined(func, call, callee) {
            Ternary::No => return Ok(false),
            Ternary::Maybe if !self.assumption.assumes_best(span) => {
                self.found.perhaps_inlined.insert(callee.func);
                return Ok(false);
            }
            Ternary::Maybe | Ternary::Yes => {}
        }
        self.refuse_same_position(call, span)?;
        if self.tree[callee.func].is_opaque() {
            self.found.inlined_opaque_calls.insert(call.expr);
            return Ok(false);
        }
        if self.tree.nodes() > limits::INLINED_NODES {
            return Err(Limit::InlinedNodes.at(span));
        }
        // The library's code has no spans, so the nearest call that has one is the author's call into the library.
        let library_call_site = match self.tree[callee.func].routine() {
            Some(_) => span.or_else(|| self.expansions_around(call).find_map(|outer| outer.span)),
            None => None,
        };
        let written = self.as_written(call.expr);
        let body = self.expand(func, call.expr, callee.func, library_call_site);
        self.expansions.push(Expansion { callee: callee.func, span, written, inside: call.inside });
        self.collect(func, body.into(), Some(self.expansions.len() - 1));
        Ok(true)
    }

    /// Whether the compiler inlines `call`, which is in `func` and calls `callee`.
    fn is_inlined(&mut self, func: FuncId, call: CallSite, callee: KnownCallee) -> Ternary {
        // The model has always wrapped `defer f(x)` in a function literal by now. Compilers before Go 1.22 do that only
        // after inlining, so to them `f(x)` is still a deferred call.
        let is_deferred = matches!(self.tree[func].origin, Origin::DeferWrapper) && call.inside.is_none();
        if is_deferred && !self.build.has(FrontEndFeature::WrapsDeferBeforeInlining) {
            return Ternary::No;
        }
        let is_big_caller = self.is_big(func);
        let is_called_once = self.state(callee.func).callers == 1;
        let fits = self.fits_budget(callee, is_big_caller, is_called_once);
        if self.is_recursion(call, callee.func) {
            self.recursive_calls.insert(call.expr);
            return Ternary::No;
        }
        if self.is_same_function(callee.func, func) && !self.build.has(InlinerFeature::InlinesSelfRecursion) {
            return Ternary::No;
        }
        fits.and(self.old_visits(func, call)).and(self.is_measured_in_time(func, call.expr, callee.func))
    }

    /// The inlined calls whose bodies `call` is in, from the innermost outwards.
    fn expansions_around(&self, call: CallSite) -> impl Iterator<Item = &Expansion> {
        std::iter::successors(call.inside, |at| self.expansions[*at].inside).map(|at| &self.expansions[at])
    }

    /// The call that `call` was copied from, by inlining or for an instance of the library's generic code.
    fn as_written(&self, call: ExprId) -> ExprId {
        let original = self.found.original(call);
        self.tree.written_calls.get(&original).copied().unwrap_or(original)
    }

    /// Whether the compiler takes `call` for a recursion, and so does not inline it. That is the case inside an inlined
    /// call of the same function and, from Go 1.24, inside an inlined call at the same position in the source.
    fn is_recursion(&self, call: CallSite, callee: FuncId) -> bool {
        // Go 1.21 to 1.23 only ask whether the callee is the same, so they inline all of `twice(twice(f))(x)`.
        let compares_positions = self.build.has(InlinerFeature::RecursionByPosition) || self.is_old_compiler();
        let span = self.tree[call.expr].span;
        let written = self.as_written(call.expr);
        self.expansions_around(call).any(|outer| {
            let is_same_position = outer.span == span && (span.is_some() || outer.written == written);
            self.is_same_function(outer.callee, callee) || is_same_position && compares_positions
        })
    }

    /// Whether `a` and `b` are one function to the compiler, which shares an instance of generic code among all types
    /// of one shape. If `apply` is generic and `Name` is declared as `type Name string`, both calls here have the same
    /// callee, so only the outer call is inlined:
    ///
    /// ```go
    /// apply(text, func(s string) int { return apply(Name(s), count) })
    /// ```
    fn is_same_function(&self, a: FuncId, b: FuncId) -> bool {
        self.tree[a].shares_code_with.unwrap_or(a) == self.tree[b].shares_code_with.unwrap_or(b)
    }

    /// Refuses a program in which the compiler may take `call` for a recursion by mistake. The compiler stops counting
    /// columns far along a line, so there a call can have the same position as a different inlined call around it.
    fn refuse_same_position(&self, call: CallSite, span: Option<Span>) -> Result<()> {
        let Some(span) = span.filter(|_| self.build.has(InlinerFeature::RecursionByPosition)) else { return Ok(()) };
        let overlaps = |line_end: &Span, call: Span| call.start <= line_end.end && line_end.start <= call.end;
        let all_line_ends = &self.tree.past_last_column;
        let first = all_line_ends.partition_point(|line_end| line_end.end < span.start);
        let line_ends = all_line_ends[first..].iter().take_while(|line_end| overlaps(line_end, span));
        for outer in self.expansions_around(call) {
            let Some(outer_call) = outer.span else { continue };
            // The position of a call is that of its parenthesis. In `func() {…}()`, that is after the function literal.
            let position = match self.tree[outer.callee].span {
                Some(callee) if callee.start == outer_call.start => Span::new(callee.end, outer_call.end),
                _ => outer_call,
            };
            if line_ends.clone().any(|line_end| overlaps(line_end, position)) {
                return Err(Kind::Undecidable.at(span, message!(error.long_line)).hint(message!(hint.break_line)));
            }
        }
        Ok(())
    }
}
