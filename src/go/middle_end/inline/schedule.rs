//! The order in which functions are measured and their calls are tried (`DevirtualizeAndInlinePackage` in
//! `inline/interleaved/interleaved.go`).
//!
//! The order changes the result in three ways. A callee that has not been measured yet is not inlined. The callee of
//! `f()` may become known only once another call is inlined. And a function literal has a larger budget while only one
//! call of it is known.
//!
//! | Go | Functions are measured | Calls are tried |
//! |---|---|---|
//! | 1.21, 1.22 | just before their [`Group`] is inlined into | in one pass over each function; see [`single_pass`](super::single_pass) |
//! | 1.23 | all at the start | function by function, each until nothing changes |
//! | from 1.24 | all at the start | in rounds over a whole group, until nothing changes |

use super::Inliner;
use super::cost::{PROHIBITIVE, UNKNOWN};
use crate::diagnostic::Result;
use crate::go::middle_end::Build;
use crate::go::middle_end::call_graph::Group;
use crate::go::tree::{Callee, ExprId, ExprKind, FuncId, Origin, Tree};
use crate::go::uncertainty::Ternary;
use crate::runtime::InlinerFeature;

/// The top-level functions in the order of the compiler's list, which is mostly that of the source.
pub(super) fn roots_in_order(tree: &Tree, build: Build) -> Vec<FuncId> {
    let mut roots = tree.roots();
    roots.sort_by_cached_key(|func| match tree[*func].origin {
        Origin::Initializer if build.has(InlinerFeature::InitializerFirst) => 0,
        Origin::Declared if tree.declared_last == Some(*func) => usize::MAX - 1,
        Origin::Declared if !tree[*func].shaped => 1 + tree[*func].span.map_or(0, |span| span.start),
        // Instances of generic code, wrappers and the library come after all declared functions.
        _ => usize::MAX,
    });
    roots
}

pub(super) fn all_members(groups: &[Group]) -> impl Iterator<Item = FuncId> {
    groups.iter().flat_map(|group| &group.members).copied()
}

impl Inliner<'_> {
    /// Runs the whole pass. `groups` has callees before their callers.
    pub(super) fn inline_package(&mut self, groups: &[Group]) -> Result<()> {
        for func in all_members(groups) {
            self.collect_calls(func);
        }
        if self.is_old_compiler() {
            return self.old_inline_package(groups);
        }
        for group in groups {
            self.measure_group(group);
        }
        if self.build.has(InlinerFeature::PrefersFuncLiterals) {
            self.count_callers(groups);
        }
        // The model has measured everything by now. Before Go 1.23 it hides each cost until the compiler would know it.
        if !self.build.has(InlinerFeature::MeasuresAllFirst) {
            self.await_turns(groups);
            if self.build.has(InlinerFeature::InlinesDevirtualized) {
                self.mark_unknown_turns(groups);
            }
        }
        for group in groups {
            self.begin_turn(group);
            self.inline_group(&group.members)?;
        }
        Ok(())
    }

    /// Finds the callee of every call that has a known one before any inlining, so that each function's callers are
    /// counted.
    pub(super) fn count_callers(&mut self, groups: &[Group]) {
        for func in all_members(groups) {
            for index in 0..self.state(func).calls.len() {
                self.resolve(func, index);
            }
        }
    }

    fn measure_group(&mut self, group: &Group) {
        for func in &group.members {
            self.measure_member(group, *func);
        }
        // The compiler skips the function literals of such a group too, but measures one when it meets a call of it.
        if self.is_skipped_for_recursion(group) {
            for func in &group.members {
                self.state(*func).is_measured_when_called = self.tree[*func].is_func_literal();
            }
        }
    }

    pub(super) fn measure_member(&mut self, group: &Group, func: FuncId) {
        self.measure(func);
        if self.is_skipped_for_recursion(group) {
            // A function literal may still be measured later, with calls inlined into it, so its cost is not known.
            let cost = if self.tree[func].is_func_literal() { UNKNOWN } else { PROHIBITIVE };
            if let Some(size) = &mut self.state(func).size {
                size.cost = cost;
            }
        }
    }

    /// Whether the compiler does not measure the functions of `group`, because they are recursive. Before Go 1.24 that
    /// holds for a single function that calls itself (`CanInlineFuncs` in `inline/inl.go`).
    fn is_skipped_for_recursion(&self, group: &Group) -> bool {
        if !group.recursive {
            return false;
        }
        let top_level_functions = group.members.iter().filter(|func| !self.tree[**func].is_func_literal()).count();
        if top_level_functions > 1 {
            self.old_rejects_mutual_recursion()
        } else {
            !self.build.has(InlinerFeature::InlinesSelfRecursion)
        }
    }

    /// Marks the package's own functions as not yet measured by the compiler.
    pub(super) fn await_turns(&mut self, groups: &[Group]) {
        for func in all_members(groups) {
            self.state(func).awaits_turn = matches!(self.tree[func].origin, Origin::Declared | Origin::Wrapper);
        }
    }

    pub(super) fn begin_turn(&mut self, group: &Group) {
        for func in &group.members {
            self.state(*func).awaits_turn = false;
        }
    }

    /// Go 1.22 inlines a devirtualized call only if it has already measured the method. It comes last to the instances
    /// of generic code that no declared function refers to, in an order that the model does not follow. This marks them.
    fn mark_unknown_turns(&mut self, groups: &[Group]) {
        let has_place_in_source = |func: &FuncId| {
            matches!(self.tree[*func].origin, Origin::Declared | Origin::Initializer) && !self.tree[*func].shaped
        };
        let last_known = groups.iter().rposition(|group| group.members.iter().any(has_place_in_source));
        for func in all_members(&groups[last_known.map_or(0, |last| last + 1)..]) {
            self.state(func).has_unknown_turn = true;
        }
    }

    /// Whether the compiler has measured `callee` by the time that it comes to `call` in `caller`.
    pub(super) fn is_measured_in_time(&mut self, caller: FuncId, call: ExprId, callee: FuncId) -> Ternary {
        let was_devirtualized =
            matches!(self.before_inlining(call), Some(ExprKind::Call { callee: Callee::Interface(_), .. }));
        let is_order_unknown = self.state(caller).has_unknown_turn && self.state(callee).has_unknown_turn;
        let awaits_turn = self.state(callee).awaits_turn;
        if is_order_unknown && (was_devirtualized || awaits_turn) {
            Ternary::Maybe
        } else if awaits_turn {
            Ternary::No
        } else {
            Ternary::Yes
        }
    }

    /// Inlines the calls in the functions of one group.
    fn inline_group(&mut self, members: &[FuncId]) -> Result<()> {
        if self.build.has(InlinerFeature::PrefersFuncLiterals) {
            self.inline_to_fixpoint(members)?;
        } else if self.build.has(InlinerFeature::InlinesToFixpoint) {
            for func in self.in_order_of_reading(members) {
                self.inline_to_fixpoint(&[func])?;
            }
        } else {
            for func in members {
                self.inline_in_single_pass(*func)?;
            }
        }
        // The inliner never visits a copied function literal, so the calls in it stay calls unless the function literal
        // is inlined itself. Only the separate devirtualization pass of Go 1.21 looks into it.
        let copied = std::mem::take(&mut self.copied_func_literals);
        if self.build.has(InlinerFeature::DevirtualizesAfterInlining) {
            for func in members {
                self.devirtualize_all(*func);
            }
            for func_literal in copied {
                self.collect_calls(func_literal);
                self.devirtualize_all(func_literal);
            }
        }
        Ok(())
    }

    /// Goes over `functions` again and again, until a whole round inlines nothing.
    pub(super) fn inline_to_fixpoint(&mut self, functions: &[FuncId]) -> Result<()> {
        loop {
            let mut changed = false;
            for func in functions {
                changed |= self.try_all_calls(*func)?;
            }
            if !changed {
                return Ok(());
            }
        }
    }

    /// Tries each call in `func` once, then the calls in the bodies that this has inlined, and so on. Returns whether
    /// any call was inlined.
    pub(super) fn try_all_calls(&mut self, func: FuncId) -> Result<bool> {
        let mut changed = false;
        let mut untried = 0..self.state(func).calls.len();
        while !untried.is_empty() {
            for index in untried.clone() {
                changed |= self.try_call(func, index)?;
            }
            untried = untried.end..self.state(func).calls.len();
            // All the new calls count as callers before any of them is tried.
            for index in untried.clone() {
                self.resolve(func, index);
            }
        }
        Ok(changed)
    }

    /// The order in which Go 1.23 finishes the functions of a group, which is that of the package's list. A declared
    /// function is listed before its function literals, but an instance of generic code only after them (`readBodies`
    /// in `noder/unified.go`):
    ///
    /// ```go
    /// func run[T any]() {
    ///     f := maker()
    ///     defer func() { f() }() // f() is not inlined, because maker() has not been inlined yet
    /// }
    /// ```
    fn in_order_of_reading(&self, members: &[FuncId]) -> Vec<FuncId> {
        let is_instance = |func: &FuncId| self.tree[*func].shaped && !self.tree[*func].is_func_literal();
        let (instances, others): (Vec<_>, Vec<_>) = members.iter().copied().partition(is_instance);
        [others, instances].concat()
    }
}
