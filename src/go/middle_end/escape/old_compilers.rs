//! What only the escape analyses before Go 1.21 need. For today's Go, every seam here does nothing, or gives the answer
//! that changes nothing.
//!
//! Go 1.13 to 1.20 have today's algorithm, with a few gaps. Before Go 1.13 there was a different one, called *the first
//! analysis* here (`gc/esc.go`). The model does not copy it, and knows only two bounds for it:
//!
//! - At best, the first analysis finds all that today's does, and in a few places more.
//! - At worst it is *coarse*: it follows numbers as if they were pointers, and loses count of dereferences.
//!
//! The [`Assumption`] says which bound is being worked out. See [`uncertainty`](crate::go::uncertainty).

use rustc_hash::FxHashSet;

use super::graph::{HEAP, Hole, Leaks, Location, MUTATOR, Role};
use super::{Analyser, OUTSIDE_LOOPS};
use crate::diagnostic::Span;
use crate::go::library::Leak;
use crate::go::middle_end::Build;
use crate::go::middle_end::call_graph::Group;
use crate::go::tree::{Expr, ExprId, ExprKind, FuncId, Origin, VarId};
use crate::go::uncertainty::Assumption;
use crate::runtime::{Behaviour, OldEscape, OldFrontEnd, OldInliner, OldOrder};

/// Whether this analysis of the program is to be the coarse one, which is the worse bound for the first analysis.
pub(super) fn is_coarse(build: Build, assumption: &mut Assumption) -> bool {
    build.has(OldEscape::FirstAnalysis) && !assumption.assumes_best(None)
}

impl Analyser<'_> {
    /// Whether the release has a `weakness` that may matter for the code at `span`, and the model is to assume that it
    /// does.
    fn suffers_from(&mut self, weakness: impl Behaviour, span: Option<Span>) -> bool {
        self.build.has(weakness) && !self.assumption.assumes_best(span)
    }

    pub(super) fn old_is_first_analysis(&self) -> bool {
        self.build.has(OldEscape::FirstAnalysis)
    }

    /// Whether to assume that the first analysis fails to follow the code at `span` as today's does.
    pub(super) fn old_loses_track(&mut self, span: Option<Span>) -> bool {
        self.suffers_from(OldEscape::FirstAnalysis, span)
    }

    /// Sends to the heap the parameters and results of `batch` that the first analysis does not follow. These are the
    /// parameters without a name and, at worst, the results of recursive functions.
    pub(super) fn old_leak_signatures(&mut self, batch: &Group) {
        if !self.old_is_first_analysis() {
            return;
        }
        for func in &batch.members {
            self.leak_blank_parameters(*func, batch.recursive);
        }
        if self.is_coarse && batch.recursive {
            let tree = self.tree;
            for result in batch.members.iter().flat_map(|func| &tree[*func].results) {
                self.read(HEAP, *result);
            }
        }
    }

    /// The oldest compilers record no leaks for a parameter without a name, so callers must assume that it escapes.
    fn leak_blank_parameters(&mut self, func: FuncId, is_recursive: bool) {
        let tree = self.tree;
        let function = &tree[func];
        for (position, param) in function.params.iter().enumerate() {
            let is_receiver = function.is_method && position == 0;
            let weakness = if is_receiver { OldEscape::BlankReceiversEscape } else { OldEscape::BlankParametersEscape };
            if !(tree[*param].is_blank() && function.is_written() && self.build.has(weakness)) {
                continue;
            }
            // A call within a batch does not use the recorded leaks, so its argument may stay on the stack after all.
            let may_be_called_in_batch = is_recursive || function.is_func_literal();
            if !(may_be_called_in_batch && self.assumption.assumes_best(function.span)) {
                self.read(HEAP, *param);
            }
        }
    }

    /// Makes the solved graph coarse. The first analysis stops counting dereferences once it has passed two `&`. So at
    /// worst, a location whose address is taken escapes if any path leads from it to a location that escapes.
    ///
    /// ```go
    /// return &Pair{first: &Item{s[0]}} // lets s escape, though only a number is taken from it
    /// ```
    pub(super) fn old_flood(&mut self) {
        if !self.is_coarse {
            return;
        }
        let graph = &mut self.graph;
        // The flood starts at the program's own memory, and not at the heap's location, which comes before `MUTATOR`'s.
        let after_heap = (MUTATOR.destination.0..graph.locations.len() as u32).map(Location);
        let mut waiting: Vec<_> = after_heap.filter(|at| graph[*at].escapes && graph[*at].role != Role::Box).collect();
        let mut reached: FxHashSet<_> = waiting.iter().copied().collect();
        while let Some(location) = waiting.pop() {
            graph.work += 1 + graph[location].edges.len();
            for edge in graph[location].edges.clone() {
                if graph[edge.source].address_taken && !graph[edge.source].escapes {
                    graph.escape(edge.source, |_| Vec::new());
                }
                graph[edge.source].leaks = Leaks::from_slice(&[(Leak::Heap, 0)]);
                if reached.insert(edge.source) {
                    waiting.push(edge.source);
                }
            }
        }
    }

    /// If the coarse analysis follows more operands of `id` than today's does, lets them flow and returns true. It
    /// follows the numbers in `a + b`, and the map in `m[key]`.
    pub(super) fn old_coarse_expr(&mut self, hole: Hole, id: ExprId) -> bool {
        if !self.is_coarse {
            return false;
        }
        match self.tree[id].kind {
            ExprKind::Unary { .. } | ExprKind::Binary { .. } if self.types.shape(self.tree[id].ty).is_number() => {
                self.operands(hole, id);
            }
            ExprKind::MapIndex { map, key } => {
                self.expr(hole.deref(), map);
                self.discard(key);
            }
            _ => return false,
        }
        true
    }

    /// Whether the analysis takes an interface for the value in it, and not for a pointer to a copy of that value. The
    /// first analysis does so at best.
    pub(super) fn old_ignores_boxes(&self) -> bool {
        self.old_is_first_analysis() && !self.is_coarse
    }

    /// The dereferences that a caller uses for a `leak` with so many `derefs`. For a leak to the heap, the first analysis
    /// only records whether the parameter itself leaks, or something that it points to.
    pub(super) fn old_leak_derefs(&self, leak: Leak, derefs: i32) -> i32 {
        if self.is_coarse && leak == Leak::Heap { derefs.min(1) } else { derefs }
    }

    /// The hole for the elements of the slice literal `id`. Today that is the hole of its `array`.
    pub(super) fn old_elements_hole(&mut self, array: Hole, id: ExprId) -> Hole {
        let span = self.tree[id].span;
        // The first analysis counts one dereference too few between a slice literal and its elements.
        let elements = if self.old_loses_track(span) { Hole { derefs: -1, ..array } } else { array };
        // A slice literal without a span is the one that the compiler makes for the arguments of a variadic call.
        if span.is_some() || !self.build.has(OldInliner::PassesVariadicsThroughVariables) {
            elements
        } else if self.is_coarse {
            HEAP
        } else {
            self.perhaps_also_outside_loops(elements, id)
        }
    }

    /// The hole for `callee`, which is the function value or the receiver of a call. Today that is `hole`. If the
    /// expression has a call in it, as in `pick()(x)`, Go 1.19 also saves its value in a variable outside all loops.
    pub(super) fn old_callee_hole(&mut self, hole: Hole, callee: ExprId) -> Hole {
        let may_be_saved =
            self.build.has(OldFrontEnd::SavesCalleeOutsideLoops) && self.tree.any(callee, &Expr::was_call);
        if may_be_saved { self.perhaps_also_outside_loops(hole, callee) } else { hole }
    }

    /// A hole for `id` that leads to `hole` and, at worst, also to a variable that is declared outside all loops.
    fn perhaps_also_outside_loops(&mut self, hole: Hole, id: ExprId) -> Hole {
        if self.loop_depth == OUTSIDE_LOOPS || self.assumption.assumes_best(self.tree[id].span) {
            return hole;
        }
        let variable = self.graph.add(Role::Plain, self.function, OUTSIDE_LOOPS);
        self.tee(&[hole, variable.as_hole()])
    }

    /// Whether to assume that the allocation `id` is never analysed, because it is in the value of a package variable.
    pub(super) fn old_may_skip_allocation(&mut self, id: ExprId) -> bool {
        matches!(self.tree[self.function].origin, Origin::Initializer)
            && self.suffers_from(OldEscape::MaySkipInitializers, self.tree[id].span)
    }

    /// Whether to assume that the compiler does not see which function the variable `callee` holds.
    pub(super) fn old_may_miss_function_variable(&mut self, callee: ExprId) -> bool {
        self.suffers_from(OldEscape::MayMissFunctionVariables, self.tree[callee].span)
    }

    /// Whether `func` is a method, and the compiler takes a call such as `(*T).Method(x)` to have an unknown callee.
    pub(super) fn old_misses_method_expression(&self, func: FuncId) -> bool {
        self.tree[func].is_method && self.build.has(OldEscape::MissesMethodExpressions)
    }

    /// Whether the receiver in `f := x.Method` escapes, whatever the method does with it.
    pub(super) fn old_leaks_bound_receivers(&self) -> bool {
        self.build.has(OldEscape::MethodValueReceiversEscape)
    }

    /// Whether the compiler may assign to the captured variable `var` through a pointer, as `*p = value`, which makes
    /// the value escape. Go 1.16 and earlier do that where they inline the current function literal.
    pub(super) fn old_may_assign_through_pointer(&self, var: VarId) -> bool {
        self.build.has(OldOrder::InlinesCapturesAsPointers)
            && self.code.perhaps_inlined.contains(&self.function)
            && self.tree[self.function].captures.contains(&var)
    }

    /// How much deeper in loops than a `range` statement its operand is. Today the operand is outside the loop, but the
    /// first analysis may count it as a part of the loop.
    pub(super) fn old_depth_of_range_operand(&self) -> u32 {
        u32::from(self.is_coarse)
    }
}
