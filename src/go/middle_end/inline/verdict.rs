//! Whether a call is inlined.

use super::cost::{self, BUDGET, Cost, Size};
use super::{Call, Inliner};
use crate::diagnostic::{Kind, Result, Span};
use crate::go::library::Facts;
use crate::go::middle_end::library;
use crate::go::middle_end::static_value::{self, Origin as End};
use crate::go::tree::{Callee, ExprId, ExprKind, FuncId};
use crate::runtime::{InlinerFeature, ToolchainFeature};

/// A function literal has twice the budget, or ten times if it is called once.
const LITERAL_BUDGET: u32 = 2 * BUDGET;
const CALLED_ONCE_BUDGET: u32 = 10 * BUDGET;
/// Into a function of this many nodes, only what costs at most [`BIG_CALLER_BUDGET`] is inlined.
const BIG_CALLER: u32 = 5_000;
const BIG_CALLER_BUDGET: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Never,
    Unsure,
    Always,
}

impl Verdict {
    fn within(cost: Cost, budget: u32) -> Self {
        match cost {
            _ if cost.most <= budget => Self::Always,
            _ if cost.least > budget => Self::Never,
            _ => Self::Unsure,
        }
    }
}

/// The function that a call is known to reach.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) func: FuncId,
    /// `Unsure` if the release may not see that far.
    pub(super) seen: Verdict,
}

impl Inliner<'_> {
    /// Measures `func`, unless that is done or under way.
    pub(super) fn measure(&mut self, func: FuncId) {
        if self.state(func).size.is_none() && !std::mem::replace(&mut self.state(func).measuring, true) {
            let mut size = cost::measure(self, func);
            let function = &self.tree[func];
            if function.noinline {
                size.cost = Cost::PROHIBITIVE;
            } else if let Some(facts) = self.facts(func) {
                size.cost = self.recorded_cost(func, &facts);
            } else if function.is_opaque() {
                size.cost = Cost::PROHIBITIVE;
            }
            self.state(func).size = Some(size);
        }
    }

    fn facts(&self, func: FuncId) -> Option<Facts> {
        Facts::of(
            self.tree[func].routine()?,
            library::works_on_pointers(self.tree, self.types, func, 0),
            self.build.target,
        )
    }

    /// What the body of a library function costs. An intrinsic has none, and one that is not inlined is dear.
    fn recorded_cost(&self, func: FuncId, facts: &Facts) -> Cost {
        let function = &self.tree[func];
        let naming = 1 + u32::from(!function.is_method) + 2 * u32::from(function.shaped);
        match facts.cost.map(|cost| cost.saturating_sub(naming)) {
            Some(body) if facts.inlined || body == 0 => Cost::exactly(body.min(BUDGET)),
            Some(_) => Cost::PROHIBITIVE,
            None => Cost::default().or(if facts.inlined { Cost::exactly(BUDGET) } else { Cost::PROHIBITIVE }),
        }
    }

    /// The function that the inliner takes `call` in `caller` to reach.
    pub(super) fn callee(&mut self, caller: FuncId, call: ExprId) -> Option<Target> {
        let function = match self.tree[call].kind {
            ExprKind::Call { callee: Callee::Static(named), .. } => {
                return Some(Target { func: named.func, seen: Verdict::Always });
            }
            ExprKind::Call { callee: Callee::Value(function), .. } => function,
            _ => return None,
        };
        let trail = self.static_values(caller).follow(function);
        let End::Expr(origin) = trail.origin else { return None };
        let func = static_value::function_named(&self.tree[origin].kind)?;
        // What a closure captured is in the frame that made it.
        if self.tree[func].is_closure() && self.state(func).made_in != Some(caller) {
            return None;
        }
        let sure = self.build.has(ToolchainFeature::SettledNodes)
            || self.build.has(ToolchainFeature::UnifiedCompiler) && !trail.through_result;
        Some(Target { func, seen: if sure { Verdict::Always } else { Verdict::Unsure } })
    }

    /// Inside an inlined body, some compilers overlook its assignments, and call what a variable held first.
    pub(super) fn refuse_stale_callee(&self, caller: FuncId, call: ExprId) -> Result<()> {
        let ExprKind::Call { callee: Callee::Value(function), .. } = self.tree[call].kind else { return Ok(()) };
        if !self.build.has(InlinerFeature::OverlooksInlinedAssignments)
            || self.build.has(InlinerFeature::SeesInlinedAssignments)
        {
            return Ok(());
        }
        // The model of the library assigns to a function variable only to hide a call that the real one makes apart.
        if self.tree[function].span.is_none() {
            return Ok(());
        }
        let first_value = |end: &End| match *end {
            End::Var(var) if var.0 as usize >= self.written_variables => {
                let usage = self.found.usages.get(var);
                let value = usage.definition.filter(|_| usage.reassigned || usage.addressed)?;
                Some(self.static_values(caller).follow(value).origin)
            }
            _ => None,
        };
        match std::iter::successors(Some(self.static_values(caller).follow(function).origin), first_value)
            .skip(1)
            .last()
        {
            Some(End::Expr(first)) if static_value::function_named(&self.tree[first].kind).is_some() => {
                let release = self.build.target.release();
                let message =
                    format!("Go {release} may call this variable's first value, once it inlines the function");
                Err(Kind::Undecidable
                    .at(self.tree[function].span, message)
                    .hint("put //go:noinline above the function that assigns to it, or choose Go 1.19 or later"))
            }
            _ => Ok(()),
        }
    }

    /// The compiler takes a call for a recursion if it has the line and column of an inlined one around it.
    pub(super) fn refuse_same_position(&self, call: Call, span: Option<Span>) -> Result<()> {
        let Some(span) = span else { return Ok(()) };
        let ends = &self.tree.past_last_column;
        let is_at = |end: &Span, call: Span| call.start <= end.end && end.start <= call.end;
        let own = ends[ends.partition_point(|end| end.end < span.start)..].iter().take_while(|end| is_at(end, span));
        let mut around = self.around(call).filter_map(|outer| {
            // A call is where its parenthesis is, so not inside the literal that it calls.
            let call = outer.span?;
            let callee = self.tree[outer.callee].span.filter(|callee| callee.start == call.start);
            Some(callee.map_or(call, |callee| Span::new(callee.end, call.end)))
        });
        if self.build.has(InlinerFeature::RecursionByPosition)
            && around.any(|outer| own.clone().any(|end| is_at(end, outer)))
        {
            return Err(Kind::Undecidable
                .at(span, "so far along a line, the compiler can't tell this call from the one that leads to it")
                .hint("break the line before the call"));
        }
        Ok(())
    }

    /// What inlining `target` would add to the cost of `caller`, and whether the cost counts on that.
    pub(super) fn weigh(&mut self, target: Target, caller: FuncId) -> (Cost, Verdict) {
        let (cost, verdict) = self.judge(target, Verdict::Never, false);
        (cost, if target.func == caller { Verdict::Never } else { verdict })
    }

    pub(super) fn is_big(&self, size: Size) -> Verdict {
        match Verdict::within(size.nodes, BIG_CALLER - 1) {
            _ if !self.build.has(InlinerFeature::SparesBigCallers) => Verdict::Never,
            Verdict::Always => Verdict::Never,
            Verdict::Unsure => Verdict::Unsure,
            Verdict::Never => Verdict::Always,
        }
    }

    /// The cost of `target`, and whether it is inlined into a caller that may be `big`.
    pub(super) fn judge(&mut self, target: Target, big: Verdict, called_once: bool) -> (Cost, Verdict) {
        let function = &self.tree[target.func];
        let is_literal = function.is_func_literal();
        if is_literal || function.is_opaque() {
            if std::mem::take(&mut self.state(target.func).is_measured_when_called) {
                (self.state(target.func).size, self.state(target.func).measuring) = (None, false);
            }
            self.measure(target.func);
        }
        let Some(Size { cost, .. }) = self.state(target.func).size else { return (Cost::PROHIBITIVE, Verdict::Never) };
        let (usual, sparing) = match is_literal && self.build.has(InlinerFeature::PrefersLiterals) {
            true if called_once => (CALLED_ONCE_BUDGET, CALLED_ONCE_BUDGET),
            true => (LITERAL_BUDGET, 2 * BIG_CALLER_BUDGET),
            false => (BUDGET, BIG_CALLER_BUDGET),
        };
        let [usual, sparing] = [usual, sparing].map(|budget| Verdict::within(cost, budget));
        let verdict = match big {
            Verdict::Never => usual,
            Verdict::Always => sparing,
            Verdict::Unsure if usual == sparing => usual,
            Verdict::Unsure => Verdict::Unsure,
        };
        (cost, verdict.min(target.seen))
    }
}
