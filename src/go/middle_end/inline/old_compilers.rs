//! What only the inliners before Go 1.21 need. For today's Go, every seam here does nothing, or gives the answer that
//! changes nothing.
//!
//! The model does not follow these compilers node by node. It widens each cost to bounds, and answers `Maybe` wherever
//! such a compiler may see less than today's. See [`uncertainty`](crate::go::uncertainty) for what follows from that.
//!
//! | Seam | What an old compiler does |
//! |---|---|
//! | [`Inliner::old_inline_package`] | Measures each function just before it inlines into it |
//! | [`Meter::old_size`] | Counts other nodes than the model |
//! | [`Meter::old_reject_if`] | Never inlines a function with a loop, a `panic` and so on |
//! | [`Meter::old_func_literal_body`] | Counts the body of a function literal |
//! | [`Inliner::old_visits`], [`Inliner::old_may_miss`] | May overlook a call, or its callee |
//! | [`Inliner::old_skips_devirtualizing`] | May learn the type in an interface too late |
//! | [`Inliner::old_refuse_stale_callee`] | May call the wrong function |

use super::Inliner;
use super::call_sites::CallSite;
use super::cost::{Meter, PROHIBITIVE, Size, UNKNOWN};
use crate::diagnostic::{Kind, Result};
use crate::go::middle_end::call_graph::Group;
use crate::go::middle_end::static_value::{self, Root, StaticValue};
use crate::go::tree::{Callee, ExprId, ExprKind, FuncId, Node, Origin, Stmt, StmtId};
use crate::go::uncertainty::{Bounds, Ternary};
use crate::message::message;
use crate::runtime::{InlinerFeature, OldBacking, OldFrontEnd, OldInliner};

impl Inliner<'_> {
    /// Whether the release is one before Go 1.21.
    pub(super) fn is_old_compiler(&self) -> bool {
        self.build.has(OldInliner::KnownWithinBounds)
    }

    /// Runs the pass once all calls are listed. The compiler measures a function and inlines into it before it measures
    /// the next function, even within a group.
    pub(super) fn old_inline_package(&mut self, groups: &[Group]) -> Result<()> {
        self.count_callers(groups);
        self.await_turns(groups);
        for group in groups {
            self.begin_turn(group);
            for func in &group.members {
                self.measure_member(group, *func);
                self.try_all_calls(*func)?;
            }
            self.inline_with_copies(&group.members)?;
        }
        Ok(())
    }

    /// Inlines all that an old compiler could into `functions`, and into the function literals that this copies.
    fn inline_with_copies(&mut self, functions: &[FuncId]) -> Result<()> {
        self.inline_to_fixpoint(functions)?;
        if self.build.has(InlinerFeature::DevirtualizesAfterInlining) {
            for func in functions {
                self.devirtualize_all(*func);
            }
        }
        let copied = std::mem::take(&mut self.copied_func_literals);
        for func_literal in &copied {
            self.state(*func_literal).is_copy = true;
            self.collect_calls(*func_literal);
        }
        for func_literal in &copied {
            self.measure(*func_literal);
        }
        for func_literal in copied {
            self.inline_with_copies(&[func_literal])?;
        }
        Ok(())
    }

    pub(super) fn old_rejects_mutual_recursion(&self) -> bool {
        self.build.has(OldInliner::RejectsMutualRecursion)
    }

    pub(super) fn old_ignores_caller_size(&self) -> bool {
        self.build.has(OldInliner::IgnoresCallerSize)
    }

    /// Whether the compiler may overlook all calls in `func`, because it initializes the package's variables.
    pub(super) fn old_may_overlook_calls_in(&self, func: FuncId) -> bool {
        self.build.has(OldInliner::MaySkipInitializers) && matches!(self.tree[func].origin, Origin::Initializer)
    }

    /// Whether the compiler may overlook the calls below `node`. Those are the calls in the operands of a `defer`, and
    /// in the receiver of a method value in generic code.
    pub(super) fn old_may_overlook_calls_below(&self, node: Node) -> bool {
        match node {
            // `simplify` has made a block of the statements that save the operands, and the `defer` itself.
            Node::Stmt(id) => {
                let is_defer = |last: &StmtId| matches!(self.tree[*last], Stmt::Defer { .. });
                self.build.has(OldFrontEnd::WrapsDeferAfterEscapeAnalysis)
                    && matches!(&self.tree[id], Stmt::Block(steps) if steps.last().is_some_and(is_defer))
            }
            Node::Expr(_) => self.build.has(OldBacking::InlinesGenericCodeDifferently) && self.saves_receiver(node),
        }
    }

    /// Whether the compiler's inliner comes to `call` in `func` at all.
    pub(super) fn old_visits(&mut self, func: FuncId, call: CallSite) -> Ternary {
        if self.state(func).is_copy || call.may_be_overlooked { Ternary::Maybe } else { Ternary::Yes }
    }

    /// Whether the compiler may fail to follow a function value to `value`. Go 1.20 surely follows variables, but
    /// perhaps not the result of an inlined call.
    pub(super) fn old_may_miss(&self, value: StaticValue) -> bool {
        self.build.has(OldInliner::MayMissFunctionValues) || self.is_old_compiler() && value.through_result
    }

    /// Whether to leave `call` in `within` a call through `interface`, although the model knows that it calls `method`.
    pub(super) fn old_skips_devirtualizing(
        &mut self,
        within: FuncId,
        call: ExprId,
        interface: ExprId,
        method: Option<FuncId>,
    ) -> bool {
        if !self.is_old_compiler() {
            return false;
        }
        // If only inlining has revealed the type, the compiler may already have passed the call.
        let is_late = self.state(within).is_copy || self.static_values(within).follow(interface).through_result;
        if is_late && !self.assumption.assumes_best(self.tree[call].span) {
            return true;
        }
        // Go 1.18 and 1.19 analyse the wrapper of a generic method after its callers, so a direct call gains nothing.
        self.build.has(OldBacking::InlinesGenericCodeDifferently)
            && method.is_some_and(|func| matches!(self.tree[func].origin, Origin::Wrapper))
    }

    /// Refuses a `call` that Go 1.16 to 1.18 may send to the wrong function. They overlook assignments in an inlined
    /// body, and so take a variable that is declared there to keep its first value:
    ///
    /// ```go
    /// func run() { f := first; f = second; f() } // where run is inlined, this may call first
    /// ```
    pub(super) fn old_refuse_stale_callee(&self, caller: FuncId, call: ExprId) -> Result<()> {
        let ExprKind::Call { callee: Callee::Value(function), .. } = self.tree[call].kind else { return Ok(()) };
        // The model's library reassigns a function variable only to keep a call from being inlined. Real Go's library
        // has no such variable, so only the author's code is checked.
        if !self.build.has(OldInliner::OverlooksInlinedAssignments) || self.tree[function].span.is_none() {
            return Ok(());
        }
        // For a changing variable of an inlined body, this gives the value that the variable is declared with.
        let first_value = |root: &Root| match *root {
            Root::Var(var) if var.0 as usize >= self.first_copied_variable => {
                let usage = self.found.usages.get(var);
                let value = usage.definition.filter(|_| usage.reassigned || usage.addressed)?;
                Some(self.static_values(caller).follow(value).root)
            }
            _ => None,
        };
        let true_root = self.static_values(caller).follow(function).root;
        if let Some(Root::Expr(stale)) = std::iter::successors(first_value(&true_root), first_value).last()
            && static_value::function_named(&self.tree[stale].kind).is_some()
        {
            let release = self.build.target.release();
            let message = message!(error.calls_first_value, release);
            return Err(Kind::Undecidable.at(self.tree[function].span, message).hint(message!(hint.noinline_assigner)));
        }
        Ok(())
    }
}

/// What [`Meter`] notes only in order to work out the bounds for an old compiler.
#[derive(Default)]
pub(super) struct OldCounts {
    /// How many of the counted nodes the compiler may not have. See [`Meter::old_note_unpacking`].
    perhaps_absent: u32,
    /// Whether the function uses a generic function or method as a value.
    has_generic_value: bool,
}

impl Meter<'_, '_> {
    /// The size of the measured function for an old compiler, or `None` for today's.
    pub(super) fn old_size(&self) -> Option<Size> {
        if !self.inliner.is_old_compiler() {
            return None;
        }
        let function = &self.inliner.tree[self.func];
        let is_generic = function.shaped || self.old.has_generic_value;
        let is_rejected = function.declares_types && self.has(OldInliner::RejectsTypeDeclarations)
            || function.is_variadic && self.has(OldInliner::RejectsVariadics);
        let cost = if is_generic && self.has(OldBacking::InlinesGenericCodeDifferently) {
            UNKNOWN
        } else if is_rejected {
            PROHIBITIVE
        } else {
            self.widened(self.node_cost as u32) + self.extra_cost
        };
        Some(Size { cost, nodes: self.widened(self.nodes as u32) })
    }

    /// The bounds for what an old compiler counts where today's counts `count`. They are a margin of safety, and no rule
    /// of Go's: a factor of 1.5 either way, and a few nodes more, since a factor leaves little room in a tiny function.
    /// The recorded cases check that real costs lie within the bounds.
    fn widened(&self, count: u32) -> Bounds {
        const MARGIN_FOR_TINY_FUNCTIONS: u32 = 6;
        let least = count.saturating_sub(self.old.perhaps_absent) * 2 / 3;
        let most = count * 3 / 2 + MARGIN_FOR_TINY_FUNCTIONS;
        Bounds { least, most }
    }

    /// Makes the measured function impossible to inline, if the release has the behaviour `rejects`.
    pub(super) fn old_reject_if(&mut self, rejects: OldInliner) {
        if self.has(rejects) {
            self.extra_cost = PROHIBITIVE;
        }
    }

    /// Notes a statement `t1, t2 := pair()` of this many `nodes`. The oldest compilers have neither that statement nor
    /// the later reads of its `temporaries`.
    pub(super) fn old_note_unpacking(&mut self, nodes: u32, temporaries: u32) {
        if self.has(OldFrontEnd::UnpacksAfterInlining) {
            self.old.perhaps_absent += nodes + temporaries;
        }
    }

    /// Notes that `func` is used as a value. If it is the wrapper of generic code, Go 1.18 and 1.19 make a function
    /// literal for it, whose cost the model does not know.
    pub(super) fn old_note_function_value(&mut self, func: FuncId) {
        self.old.has_generic_value |= matches!(self.inliner.tree[func].origin, Origin::Wrapper);
    }

    /// Adds the body of `func_literal` to the cost of the function around it, but not to that function's nodes.
    pub(super) fn old_func_literal_body(&mut self, func_literal: FuncId) {
        if self.has(OldInliner::CountsFuncLiteralBodies) {
            let (outer_func, outer_nodes) = (self.func, self.nodes);
            self.func = func_literal;
            self.body();
            (self.func, self.nodes) = (outer_func, outer_nodes);
        }
    }
}
