//! Whether a callee is cheap enough to be inlined (`inlineCostOK` in `inline/inl.go`).
//!
//! | Callee | Budget | Budget in a big caller |
//! |---|---|---|
//! | A declared function, or any function before Go 1.24 | 80 | 20 |
//! | A function literal | 160 | 40 |
//! | A function literal with only one call | 800 | 800 |

use super::Inliner;
use super::call_sites::KnownCallee;
use super::cost::{self, Cost, PROHIBITIVE, SYMBOL_ADDRESS, UNKNOWN};
use crate::go::library::Facts;
use crate::go::middle_end::library;
use crate::go::tree::FuncId;
use crate::go::uncertainty::Ternary;
use crate::runtime::{Arch, InlinerFeature, Target};

/// The most that a declared function may cost if it is to be inlined (`inlineMaxBudget`).
pub(in crate::go::middle_end) const BUDGET: u32 = 80;
/// The budget of a function literal is this many times that of a declared function.
const FUNC_LITERAL_FACTOR: u32 = 2;
/// The budget of a function literal that has only one call (`inlineClosureCalledOnceCost`).
const CALLED_ONCE_BUDGET: u32 = 10 * BUDGET;
/// A function with at least this many nodes is a big caller (`inlineBigFunctionNodes`).
const BIG_CALLER_NODES: u32 = 5_000;
/// The most that a declared function may cost if it is to be inlined into a big caller (`inlineBigFunctionMaxCost`).
const BIG_CALLER_BUDGET: u32 = 20;

impl Inliner<'_> {
    /// Works out the cost and the number of nodes of `func`, unless that is already done or under way.
    pub(super) fn measure(&mut self, func: FuncId) {
        let state = self.state(func);
        if state.size.is_some() || state.measuring {
            return;
        }
        state.measuring = true;
        let mut size = cost::measure(self, func);
        let function = &self.tree[func];
        if function.noinline {
            size.cost = PROHIBITIVE;
        } else if let Some(facts) = self.recorded_facts(func) {
            size.cost = self.recorded_cost(func, &facts);
        } else if function.is_opaque() {
            size.cost = PROHIBITIVE;
        }
        self.state(func).size = Some(size);
    }

    /// What the real compiler has reported about `func`, if it is a library function.
    fn recorded_facts(&self, func: FuncId) -> Option<Facts> {
        let routine = self.tree[func].routine()?;
        Facts::of(routine, library::works_on_pointers(self.tree, self.types, func, 0), self.build.target)
    }

    /// The cost of a library function's body, going by what a call of it was recorded to add to its caller.
    fn recorded_cost(&self, func: FuncId, facts: &Facts) -> Cost {
        let Some(cost_of_call) = facts.cost else {
            // Old compilers don't report costs, so only whether the function is inlined is known.
            return if facts.inlined { Cost { least: 0, most: BUDGET } } else { UNKNOWN };
        };
        // The recorded cost includes the call's own node, the function's name and a generic function's dictionary.
        let function = &self.tree[func];
        let name = if function.is_method { 0 } else { 1 };
        let dictionary = if function.shaped { SYMBOL_ADDRESS } else { 0 };
        let body = cost_of_call.saturating_sub(1 + name + dictionary);
        // The compiler turns an intrinsic, such as `bits.Len`, into instructions, and charges only for the call's nodes.
        let is_intrinsic = body == 0;
        if facts.inlined || is_intrinsic { Cost::exactly(body.min(BUDGET)) } else { PROHIBITIVE }
    }

    /// The cost of the body of `func`, if it is a method such as `binary.BigEndian.PutUint64`. On most architectures the
    /// compiler charges a caller nothing for such a method, but still holds the body to the budget. The recording for arm
    /// has the body's cost.
    fn cost_of_byte_order_method(&self, func: FuncId) -> Option<Cost> {
        let routine =
            self.tree[func].routine().filter(|routine| routine.package() == "binary" && self.tree[func].is_method)?;
        let on_arm = Target::new(self.build.target.release(), Arch::Arm).ok()?;
        Some(self.recorded_cost(func, &Facts::of(routine, false, on_arm)?))
    }

    /// Whether `caller` has so many nodes that less is inlined into it (`IsBigFunc` in `inline/inl.go`).
    pub(super) fn is_big(&mut self, caller: FuncId) -> Ternary {
        if self.old_ignores_caller_size() {
            return Ternary::No;
        }
        let size = self.state(caller).size.expect("a function is measured before its calls are tried");
        !size.nodes.is_at_most(BIG_CALLER_NODES - 1)
    }

    /// The cost of `func` as a callee. Function literals and opaque library functions are measured on demand. Any other
    /// function that has not been measured yet can't be inlined.
    pub(super) fn cost_as_callee(&mut self, func: FuncId) -> Cost {
        if self.tree[func].is_func_literal() || self.tree[func].is_opaque() {
            let state = self.state(func);
            if state.is_measured_when_called {
                state.is_measured_when_called = false;
                state.size = None;
                state.measuring = false;
            }
            self.measure(func);
        }
        self.state(func).size.map_or(PROHIBITIVE, |size| size.cost)
    }

    /// Whether the compiler knows `callee`, and finds its cost within the budget.
    pub(super) fn fits_budget(&mut self, callee: KnownCallee, is_big_caller: Ternary, is_called_once: bool) -> Ternary {
        let cost = self.cost_of_byte_order_method(callee.func).unwrap_or_else(|| self.cost_as_callee(callee.func));
        let is_preferred =
            self.tree[callee.func].is_func_literal() && self.build.has(InlinerFeature::PrefersFuncLiterals);
        let fits = |budget: u32| match (is_preferred, is_called_once) {
            (true, true) => cost.is_at_most(CALLED_ONCE_BUDGET),
            (true, false) => cost.is_at_most(FUNC_LITERAL_FACTOR * budget),
            (false, _) => cost.is_at_most(budget),
        };
        let fits_caller = match is_big_caller {
            Ternary::No => fits(BUDGET),
            Ternary::Yes => fits(BIG_CALLER_BUDGET),
            Ternary::Maybe if fits(BUDGET) == fits(BIG_CALLER_BUDGET) => fits(BUDGET),
            Ternary::Maybe => Ternary::Maybe,
        };
        fits_caller.and(callee.is_seen)
    }
}
