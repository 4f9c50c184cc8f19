//! The inliner: replaces calls of small functions with copies of their bodies.
//!
//! Inlining shows in a program's output because escape analysis runs afterwards. A slice that a function returns must
//! be on the heap, but once the function is inlined, the slice may stay on its caller's stack, with another capacity:
//!
//! ```go
//! func pair() []int { return append([]int(nil), 1, 2) }
//!
//! s := pair()
//! println(cap(s)) // on Go 1.25: 4 if the call is inlined, and 2 if it is not
//! ```
//!
//! For this program the pass does the following:
//!
//! 1. [`call_sites`] lists the calls in each function, and finds the callee of each. A call through an interface may
//!    first be made direct by [`devirtualize`].
//! 2. [`cost`] *measures* each function, callees first. The *cost* of `pair` is about the number of its nodes.
//! 3. [`budget`] compares the callee's cost with the *budget*, which is 80 for a declared function.
//! 4. [`expand`] overwrites the call with an [`ExprKind::Inlined`] that holds a copy of the body. The calls in the copy
//!    join the caller's list, and are tried in turn.
//!
//! [`schedule`] runs these steps in the order of the release's compiler. `export --after inline` prints the result, with
//! each function's cost. The pass follows `inline/inl.go` and `inline/interleaved/interleaved.go` in Go's compiler.
//!
//! # Invariants
//!
//! - A call gets a copy of its callee as that was written, without the calls that have since been inlined into the
//!   callee. [`Inliner::originals`] keeps the overwritten nodes for this.
//! - Each call is decided at most once, as soon as its callee is known and its turn has come.
//! - The body of an opaque library function is never copied. If the compiler inlines such a call, the call stays in
//!   the tree, and is listed in [`Inlining::inlined_opaque_calls`].
//! - From Go 1.21, costs and decisions are those of the real compiler, except in a few rare cases. In those, and for
//!   older compilers, the [`Assumption`] decides. What only the older compilers need is in [`old_compilers`].

mod budget;
mod call_sites;
mod cost;
mod devirtualize;
mod expand;
mod old_compilers;
mod schedule;
mod single_pass;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::budget::BUDGET;
use self::call_sites::{CallSite, Expansion};
use self::cost::Size;
pub(super) use self::cost::{Cost, PROHIBITIVE};
use super::Build;
use super::call_graph;
use super::shared_names::SharedName;
use super::static_value::StaticValues;
use crate::diagnostic::{Result, Span};
use crate::go::syntax::ast::Name;
use crate::go::tree::{ExprId, ExprKind, FuncId, Implementation, Originals, Tree, Usages};
use crate::go::types::{Type, Types};
use crate::go::uncertainty::Assumption;

/// What the inliner tells the later passes, besides its changes to the tree.
#[derive(Default)]
pub(super) struct Inlining {
    /// How each variable is used, including the variables of inlined bodies.
    pub(super) usages: Usages,
    /// The calls of library functions that the compiler inlines, and that the model still runs as calls.
    pub(super) inlined_opaque_calls: FxHashSet<ExprId>,
    /// The callees of the calls that the compiler may inline, but that the pessimistic assumption has left as calls.
    pub(super) perhaps_inlined: FxHashSet<FuncId>,
    /// Where each expression of an inlined body comes from.
    copies: FxHashMap<ExprId, CopiedExpr>,
    /// For each `append` and `make` in the inlined body of a library function: the author's call that led to it.
    pub(super) library_call_sites: FxHashMap<ExprId, Span>,
    /// The cost of each function that was measured.
    pub(super) costs: FxHashMap<FuncId, Cost>,
    /// The copies of function literals that have the same symbol name as their original.
    pub(super) shared_names: FxHashMap<FuncId, SharedName>,
}

/// Where an expression of an inlined body comes from.
#[derive(Clone, Copy)]
struct CopiedExpr {
    /// The expression in the callee that was copied. It may be a copy itself.
    from: ExprId,
    /// The call whose inlining made the copy.
    call: ExprId,
}

impl Inlining {
    /// The expression from before inlining that `id` is a copy of, or `id` itself if it is no copy.
    fn original(&self, id: ExprId) -> ExprId {
        self.copies.get(&id).map_or(id, |copy| self.original(copy.from))
    }

    /// The expression from before inlining that `id` is a copy of, and the inlined calls that brought the copy here,
    /// outermost first. The calls are also those from before inlining, so two analyses of one program agree on them.
    pub(super) fn provenance(&self, mut id: ExprId) -> (ExprId, Vec<ExprId>) {
        let mut calls = Vec::new();
        while let Some(copy) = self.copies.get(&id) {
            let (call, outer_calls) = self.provenance(copy.call);
            calls.extend(outer_calls);
            calls.push(call);
            id = copy.from;
        }
        (id, calls)
    }
}

/// Inlines calls throughout `tree`. Fails if the program grows too large, or may meet a bug in the release's inliner.
pub(super) fn inline(
    tree: &mut Tree,
    types: &Types,
    methods: &FxHashMap<(Type, Name), Implementation>,
    build: Build,
    assumption: &mut Assumption,
) -> Result<Inlining> {
    let roots = schedule::roots_in_order(tree, build);
    let groups = call_graph::bottom_up(tree, &roots, |func| build.keeps_with_parent(&tree[func]), |_| false);
    let found = Inlining { usages: Usages::of(tree, types, roots.iter().copied()), ..Inlining::default() };
    let mut inliner = Inliner {
        first_copied_variable: tree.variables.len(),
        tree,
        types,
        methods,
        build,
        assumption,
        found,
        states: Vec::new(),
        originals: Originals::default(),
        expansions: Vec::new(),
        copied_func_literals: Vec::new(),
        recursive_calls: FxHashSet::default(),
    };
    inliner.inline_package(&groups)?;
    let costs = (0..).map(FuncId).zip(&inliner.states).filter_map(|(func, state)| Some((func, state.size?.cost)));
    Ok(Inlining { costs: costs.collect(), ..inliner.found })
}

/// What the inliner knows about one function or function literal.
#[derive(Default)]
struct FunctionState {
    /// `None` until the function has been measured.
    size: Option<Size>,
    /// Whether measuring has begun. This stops the recursion when a function literal calls itself.
    measuring: bool,
    /// Before Go 1.23: whether the real compiler has yet to measure the function, and so can't inline it. Callees come
    /// before their callers, so only a devirtualized call can meet such a function.
    awaits_turn: bool,
    /// On Go 1.22: whether the function is among those that the compiler visits last, in an order that the model does
    /// not know.
    has_unknown_turn: bool,
    /// For a function literal, the function whose body it is in.
    parent: Option<FuncId>,
    /// How many call sites are known to call the function.
    callers: usize,
    /// The calls in the function's body, each after the calls in its operands. The calls of an inlined body are added
    /// at the end.
    calls: Vec<CallSite>,
    /// Whether this is a function literal that the compiler measures only when it finds a call of it.
    is_measured_when_called: bool,
    /// Before Go 1.21: whether this is a function literal that was copied with an inlined body.
    is_copy: bool,
}

struct Inliner<'a> {
    tree: &'a mut Tree,
    types: &'a Types,
    methods: &'a FxHashMap<(Type, Name), Implementation>,
    build: Build,
    assumption: &'a mut Assumption,
    /// The result so far.
    found: Inlining,
    /// The state of each function, by its id. Use [`Self::state`], which also covers newly copied function literals.
    states: Vec<FunctionState>,
    /// The variables from this id on were made by inlining.
    first_copied_variable: usize,
    /// Each call that this pass has overwritten, as it was before.
    originals: Originals,
    /// Every call that has been inlined so far.
    expansions: Vec<Expansion>,
    /// The function literals that were copied with inlined bodies, and whose own calls have not been listed.
    copied_func_literals: Vec<FuncId>,
    /// The calls that were not inlined because the compiler takes them for a recursion.
    recursive_calls: FxHashSet<ExprId>,
}

impl Inliner<'_> {
    fn state(&mut self, func: FuncId) -> &mut FunctionState {
        self.states.resize_with(self.tree.functions.len(), FunctionState::default);
        &mut self.states[func.0 as usize]
    }

    fn static_values(&self, within: FuncId) -> StaticValues<'_> {
        StaticValues::new(self.tree, &self.found.usages, self.build, within)
    }

    /// Replaces the call `id` with its devirtualized or inlined form, and remembers the call as it was written.
    fn overwrite(&mut self, id: ExprId, kind: ExprKind) {
        self.originals.entry(id).or_insert_with(|| self.tree[id].clone());
        self.tree[id].kind = kind;
    }

    /// The call as it was before this pass devirtualized or inlined it. `None` if the pass has done neither.
    fn before_inlining(&self, call: ExprId) -> Option<&ExprKind> {
        self.originals.get(&call).map(|expr| &expr.kind)
    }
}
