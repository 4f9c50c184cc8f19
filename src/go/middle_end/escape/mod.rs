//! Escape analysis: finds the variables and allocations that must be on the heap. It follows `escape/escape.go` in Go's
//! compiler, and uses the same words.
//!
//! # Invariants
//!
//! Memory may stay on the stack only if both of these hold:
//!
//! 1. No pointer to it is ever stored on the heap.
//! 2. No pointer to it is still in use after its function has returned, or after its iteration of a loop has ended.
//!
//! # Words
//!
//! - A *location* is a variable, or the memory that an expression such as `make`, `new` or `a + b` allocates. A whole
//!   struct or array is one location, so the analysis does not tell its fields or elements apart.
//! - An *edge* says that the value of one location flows into another. Its weight, `derefs`, is the number of `*` on
//!   the way minus the number of `&`. So `p = &x` has −1, `p = x` has 0, and `p = *x` and `p = s[i]` have 1.
//! - A *hole* is where the value of an expression goes: a location, and the `derefs` so far. The walk over an
//!   expression hands a hole down to the operands, and adds an edge when it comes to a variable or an allocation.
//! - A *batch* is a group of functions that call each other, with the closures in them. Each batch gets one graph, and
//!   callees are analysed before their callers.
//! - The *leaks* of a parameter say where its function lets the argument flow, such as to the heap or to a result. A
//!   call uses the leaks, so the callee's body is analysed only once.
//!
//! The order of statements plays no part, and neither do conditions: every assignment counts as if it always ran.
//!
//! # An example
//!
//! ```go
//! func rest(s []int) []int { return s[1:] } // suppose that rest is not inlined
//!
//! var kept []int
//!
//! func main() {
//!     a := make([]int, 4)
//!     b := make([]int, 4)
//!     kept = rest(a)
//!     println(len(rest(b)))
//! }
//! ```
//!
//! The batch of `rest` has one edge, from `s` to the result with a weight of 0. So `s` leaks to the result. The batch
//! of `main` then has these edges:
//!
//! ```text
//! first make  ──(−1)──> a ──(0)──> heap   a slice holds its array's address, and a package variable counts as the heap
//! second make ──(−1)──> b                 len drops the result of rest, so b flows nowhere
//! ```
//!
//! The weights from the first `make` to the heap add up to −1. That means that its address gets there, so it escapes.
//! The second `make` stays on the stack. `export --after escape` prints these decisions for any program.
//!
//! # The files
//!
//! [`stmts`], [`exprs`] and [`calls`] walk over the code and build the [`graph`], and [`solve`] draws the conclusions.
//! [`sizes`] sends what is too large to the heap. [`notes`] records why each value escapes. What only compilers before
//! Go 1.21 need is in [`old_compilers`], in methods whose names start with `old_`.

mod calls;
mod exprs;
mod graph;
mod notes;
mod old_compilers;
mod sizes;
mod solve;
mod stmts;

use rustc_hash::{FxHashMap, FxHashSet};

use self::graph::{DISCARD, Graph, HEAP, Hole, Leaks, Location, Role};
pub(super) use self::notes::Note;
pub(super) use self::sizes::constant_capacity;
use super::Build;
use super::call_graph::Group;
use super::static_value::StaticValues;
use crate::diagnostic::{Result, Span};
use crate::go::tree::{Class, ExprId, FuncId, InlinedCall, LARGEST_COPIED_CAPTURE, Origin, Tree, Usages, VarId};
use crate::go::types::{Type, Types};
use crate::go::uncertainty::Assumption;
use crate::limits::{self, Limit};
use crate::runtime::{EscapeFeature, TRACKED_RESULTS};
use crate::trace::Why;

/// The loop depth of the code in a function that is inside no loop. Each loop around a statement adds 1.
const OUTSIDE_LOOPS: u32 = 1;

/// What escape analysis has found out about one allocation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct EscapeState {
    /// Whether the memory must be on the heap.
    pub(super) escapes: bool,
    /// Whether the program may write to the memory. If it does not, `[]byte(s)` can share the bytes of `s`.
    pub(super) mutated: bool,
}

/// What escape analysis has found out about one variable.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct VariableState {
    /// Whether the variable is moved to the heap.
    pub(super) escapes: bool,
    /// Whether closures capture the variable by reference. Otherwise each closure gets a copy of its value.
    pub(super) shared: bool,
}

/// The results of escape analysis for a whole program.
#[derive(Default)]
pub(super) struct Escapes {
    pub(super) allocations: FxHashMap<ExprId, EscapeState>,
    /// For each inlined call of a library function with `allocations=by-escape`: the function, and whether its
    /// result escapes.
    pub(super) library_results: FxHashMap<ExprId, (FuncId, bool)>,
    /// The state of each variable, by its id.
    variables: Vec<VariableState>,
    /// For each function that has been analysed, the leaks of each of its parameters.
    leaks: FxHashMap<FuncId, Vec<Leaks>>,
    /// Why each escaping allocation escapes. This is empty unless [`Build::explains`] is set.
    pub(super) causes: FxHashMap<ExprId, Vec<Note>>,
    /// Why a parameter leaks to the heap, by its function and its position. This is empty unless [`Build::explains`] is
    /// set.
    pub(super) leak_causes: FxHashMap<(FuncId, usize), Vec<Note>>,
    /// How many locations and edges the analysis has visited.
    pub(super) work: usize,
}

impl Escapes {
    /// The state of `var`. A temporary that a later pass has added neither escapes nor is shared.
    pub(super) fn variable(&self, var: VarId) -> VariableState {
        self.variables.get(var.0 as usize).copied().unwrap_or_default()
    }
}

/// The input of escape analysis: the program after inlining, and what the earlier passes know about it.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub(super) tree: &'a Tree,
    pub(super) types: &'a Types,
    pub(super) build: Build,
    pub(super) usages: &'a Usages,
    /// The values of the assignments that the compiler drops before escape analysis.
    pub(super) dead: &'a FxHashSet<ExprId>,
    /// The calls of library functions that the compiler inlines, and that the model still runs as calls.
    pub(super) inlined_opaque_calls: &'a FxHashSet<ExprId>,
    /// The functions that an old compiler may inline at a call where the model has not.
    pub(super) perhaps_inlined: &'a FxHashSet<FuncId>,
}

impl<'a> Code<'a> {
    fn static_values(self, within: FuncId) -> StaticValues<'a> {
        StaticValues::new(self.tree, self.usages, self.build, within)
    }
}

/// Analyses each of the `batches`, which must have callees before their callers. Fails if that takes too many steps.
pub(super) fn analyse(code: Code<'_>, batches: &[Group], assumption: &mut Assumption) -> Result<Escapes> {
    let Code { tree, types, build, .. } = code;
    let mut analyser = Analyser {
        is_coarse: old_compilers::is_coarse(build, assumption),
        code,
        tree,
        types,
        build,
        assumption,
        graph: Graph::default(),
        found: Escapes { variables: vec![VariableState::default(); tree.variables.len()], ..Escapes::default() },
        locations: vec![None; tree.variables.len()],
        variables: Vec::new(),
        allocations: Vec::new(),
        library_results: Vec::new(),
        closures: Vec::new(),
        reached: FxHashSet::default(),
        function: FuncId(0),
        loop_depth: 0,
        library_call: None,
        passing_arguments_to: None,
    };
    analyser.graph.notes.is_on = build.explains;
    analyser.graph.tracked_results = build.target.release().figure(TRACKED_RESULTS);
    for batch in batches {
        analyser.build_graph(batch);
        if !analyser.graph.solve(limits::ESCAPE_STEPS) {
            return Err(Limit::EscapeSteps.at(tree[batch.members[0]].span));
        }
        analyser.old_flood();
        analyser.record_results(&batch.members);
    }
    Ok(Escapes { work: analyser.graph.work, ..analyser.found })
}

/// Walks over the functions of one batch after another, and builds the graph of each batch.
struct Analyser<'a> {
    code: Code<'a>,
    tree: &'a Tree,
    types: &'a Types,
    build: Build,
    assumption: &'a mut Assumption,
    /// Whether to assume the worst of the escape analysis that Go had before 1.13. See [`old_compilers`].
    is_coarse: bool,
    /// The graph of the current batch.
    graph: Graph,
    /// The results so far.
    found: Escapes,
    /// The location of each variable, by its id. It is `None` until the walk has come to the variable's declaration.
    locations: Vec<Option<Location>>,
    /// The variables of the current batch.
    variables: Vec<VarId>,
    /// The allocations of the current batch that later passes will ask about.
    allocations: Vec<(ExprId, Location)>,
    /// The memory that each call in [`Escapes::library_results`] returns.
    library_results: Vec<(ExprId, FuncId, Location)>,
    /// The function literals of the current batch, each with the location of its closure.
    closures: Vec<(FuncId, Location)>,
    /// The function or function literal whose body the walk is in.
    function: FuncId,
    /// How deep in the loops of that function the walk is, counted from [`OUTSIDE_LOOPS`].
    loop_depth: u32,
    /// While the walk is in the inlined body of a library function: that function, and the author's call of it.
    library_call: Option<(FuncId, Option<Span>)>,
    /// Set if the next statement is the one that assigns the arguments of this inlined call to its parameters.
    passing_arguments_to: Option<InlinedCall>,
    /// The functions of the current batch and of all earlier batches.
    reached: FxHashSet<FuncId>,
}

impl Analyser<'_> {
    /// Builds the graph of one batch (`Batch` in `escape/escape.go`).
    fn build_graph(&mut self, batch: &Group) {
        let tree = self.tree;
        self.graph.reset(batch.members[0]);
        self.reached.extend(&batch.members);
        // A call within the batch flows straight into its callee's parameters, so all of those need locations first.
        for func in &batch.members {
            (self.function, self.loop_depth) = (*func, OUTSIDE_LOOPS);
            for param in &tree[*func].params {
                self.add_variable(*param, Role::Parameter);
            }
            for (position, result) in tree[*func].results.iter().enumerate() {
                self.add_variable(*result, Role::Result(position));
            }
        }
        self.old_leak_signatures(batch);
        // The body of a closure is walked when the walk over its parent comes to it.
        for func in &batch.members {
            if !self.build.keeps_with_parent(&tree[*func]) {
                self.body(*func);
            }
        }
        // Only now are all assignments known, and with them whether a variable is captured by value or by reference.
        for (func_literal, closure) in std::mem::take(&mut self.closures) {
            for var in &tree[func_literal].captures {
                self.capture(closure, func_literal, *var);
            }
        }
    }

    /// Copies the conclusions from the solved graph of the batch that has these `functions` into [`Self::found`].
    fn record_results(&mut self, functions: &[FuncId]) {
        let tree = self.tree;
        for func in functions {
            let mut all_leaks = Vec::new();
            for (position, param) in tree[*func].params.iter().enumerate() {
                let location = self.location(*param);
                let has_pointers = self.types.layout(tree[*param].ty).pointers;
                all_leaks.push(if has_pointers { self.graph.leaks(location) } else { Leaks::new() });
                if let Some(path) = self.graph.notes.leak_causes.get(&location) {
                    self.found.leak_causes.insert((*func, position), path.clone());
                }
            }
            self.found.leaks.insert(*func, all_leaks);
        }
        for var in std::mem::take(&mut self.variables) {
            self.found.variables[var.0 as usize].escapes = self.graph[self.location(var)].escapes;
        }
        for (id, func, location) in self.library_results.drain(..) {
            self.found.library_results.insert(id, (func, self.graph[location].escapes));
        }
        for (id, location) in self.allocations.drain(..) {
            if let Some(path) = self.graph.notes.causes.remove(&location) {
                self.found.causes.insert(id, path);
            }
            let state = EscapeState { escapes: self.graph[location].escapes, mutated: self.graph[location].mutated };
            self.found.allocations.insert(id, state);
        }
    }

    /// Walks over the body of `func`, and then goes back to the function that the walk was in.
    fn body(&mut self, func: FuncId) {
        let outer = (self.function, self.loop_depth);
        (self.function, self.loop_depth) = (func, OUTSIDE_LOOPS);
        self.statements(&self.tree[func].body);
        (self.function, self.loop_depth) = outer;
    }

    /// Lets the captured variable `var` flow into the `closure` of `func_literal`. The closure gets a copy of a small
    /// variable that never changes, and the address of any other (`flowClosure` in `escape/escape.go`).
    fn capture(&mut self, closure: Location, func_literal: FuncId, var: VarId) {
        let location = self.location(var);
        let is_large = self.types.layout(self.tree[var].ty).size > LARGEST_COPIED_CAPTURE;
        let by_reference = self.graph[location].address_taken || self.graph[location].reassigned || is_large;
        self.found.variables[var.0 as usize].shared = by_reference;
        // A function literal that the compiler has made, such as the wrapper of a deferred call, is not in the source,
        // so the explanation does not mention it.
        let span = self.tree[func_literal].span.filter(|_| self.tree[func_literal].is_written());
        let hole = self.note(closure.as_hole(), span, || Why::Captured);
        self.graph.flow(if by_reference { hole.address() } else { hole }, location);
    }

    /// Adds a location that belongs to the current function, at the current loop depth.
    fn new_location(&mut self, role: Role) -> Location {
        self.graph.add(role, self.function, self.loop_depth)
    }

    fn add_variable(&mut self, var: VarId, role: Role) -> Location {
        let location = self.new_location(role);
        self.locations[var.0 as usize] = Some(location);
        self.variables.push(var);
        location
    }

    /// Adds the location of a local variable, where the walk has come to its declaration.
    fn declare(&mut self, var: VarId) {
        let location = self.add_variable(var, Role::Plain);
        if self.tree[var].class == Class::OutsideLoops {
            self.graph[location].loop_depth = OUTSIDE_LOOPS;
        }
        if self.code.is_too_large_a_variable(var) {
            self.graph.escape(location, |_| vec![Note::Reason(Why::InLargeValue, self.tree[var].span)]);
        }
    }

    fn location(&self, var: VarId) -> Location {
        self.locations[var.0 as usize].expect("a variable is declared before it is used")
    }

    /// Adds a location for new memory, and lets its address flow into `hole` (`spill` in `escape/expr.go`).
    fn spill(&mut self, hole: Hole, role: Role) -> Location {
        let memory = self.new_location(role);
        self.graph.flow(hole.address(), memory);
        memory
    }

    /// Like [`Self::spill`], and lists the memory in [`Escapes::allocations`] under the expression `id` that makes it.
    fn allocate_value(&mut self, hole: Hole, id: ExprId, role: Role) -> Location {
        let memory = self.spill(hole, role);
        self.allocations.push((id, memory));
        memory
    }

    /// Like [`Self::allocate_value`], for an array or the variable of a `new`, which can also be too large for the stack.
    fn allocate(&mut self, hole: Hole, id: ExprId) -> Location {
        let memory = self.allocate_value(hole, id, Role::Plain);
        self.move_out_of_defer_wrapper(memory);
        if self.old_may_skip_allocation(id) {
            self.graph.escape(memory, |_| vec![Note::Reason(Why::Initializer, None)]);
        } else if self.code.is_too_large(self.function, id) {
            self.graph.escape(memory, |_| vec![Note::Size]);
        }
        memory
    }

    /// Go 1.21 analyses a deferred call where it is written, and only then wraps it in a function literal
    /// (`goDeferStmt` in `escape/call.go`). So `memory` that the wrapper allocates belongs to the function around it:
    ///
    /// ```go
    /// var kept []int
    /// defer func(s []int) { kept = s }([]int{1}) // does not escape on 1.21, and does on 1.22
    /// ```
    fn move_out_of_defer_wrapper(&mut self, memory: Location) {
        if self.build.has(EscapeFeature::AnalysesDeferUnwrapped)
            && matches!(self.tree[self.function].origin, Origin::DeferWrapper)
            && let Some(&(_, closure)) = self.closures.iter().rfind(|(wrapper, _)| *wrapper == self.function)
        {
            self.graph[memory].function = self.graph[closure].function;
            self.graph[memory].loop_depth = self.graph[closure].loop_depth;
        }
    }

    /// Returns `hole` with a note that says `why` the code at `span` sends a value there. Inlined library code has no
    /// spans, so if it sends a value to the heap, the note names the author's call of the library instead.
    fn note(&mut self, hole: Hole, span: Option<Span>, why: impl FnOnce() -> Why) -> Hole {
        self.graph.notes.add(hole, || match self.library_call {
            _ if span.is_some() => Some(Note::Reason(why(), span)),
            Some((func, call)) if hole.destination == HEAP.destination => {
                Some(Note::Reason(Why::PassedToLibrary(self.tree[func].name.clone()), call))
            }
            _ => None,
        })
    }

    /// A hole whose value flows into each of `holes` (`teeHole` in `escape/graph.go`).
    fn tee(&mut self, holes: &[Hole]) -> Hole {
        match holes {
            [] => DISCARD,
            [only] => *only,
            _ => {
                let temporary = self.new_location(Role::Plain);
                for hole in holes {
                    self.graph.flow(*hole, temporary);
                }
                temporary.as_hole()
            }
        }
    }

    /// Whether the analysis follows values of type `ty`. A value without pointers can't make anything escape, so only
    /// the coarse analysis of old compilers follows it.
    fn follows(&self, ty: Type) -> bool {
        self.is_coarse || self.types.layout(ty).pointers
    }
}
