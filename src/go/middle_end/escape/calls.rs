//! Builds the edges for calls, and for the built-in functions (`escape/call.go`).
//!
//! Where an argument flows depends on what is known about the callee:
//!
//! | Callee | The argument flows |
//! |---|---|
//! | A function of an earlier batch | wherever the parameter's leaks say |
//! | A library function | wherever the leaks say that were recorded from the real compiler |
//! | A function of the current batch | into the location of the parameter |
//! | Unknown, such as the method of an interface | to the heap |

use smallvec::SmallVec;

use super::graph::{CALLEE, DISCARD, HEAP, Hole, Leaks, MUTATOR, Role};
use super::{Analyser, Escapes, Note};
use crate::go::library::{Allocations, Facts, Leak};
use crate::go::middle_end::static_value::{self, Root};
use crate::go::middle_end::{Build, library};
use crate::go::tree::{Builtin, Callee, ExprId, ExprKind, FuncId, Origin, Source, Stmt, StmtId, Tree, VarId};
use crate::go::types::Types;
use crate::runtime::{EscapeFeature, FrontEndFeature};
use crate::trace::Why;

/// All the functions that a call may call. An empty list means that the callee is not known.
type Callees = SmallVec<[FuncId; 1]>;

impl Escapes {
    /// The leaks of the parameter of `func` with the position `param`, or `None` if the batch of `func` is not finished.
    /// `is_inlined` says that `func` is a library function which the compiler inlines at the call in question.
    pub(in crate::go::middle_end) fn leaks(
        &self,
        tree: &Tree,
        types: &Types,
        build: Build,
        func: FuncId,
        param: usize,
        is_inlined: bool,
    ) -> Option<Leaks> {
        let recorded = tree[func].routine().and_then(|routine| {
            let routine = library::generic_sort_behind(tree, types, func, build, is_inlined).unwrap_or(routine);
            Facts::of(routine, library::works_on_pointers(tree, types, func, param), build.target)
        });
        Some(match recorded {
            None if !tree[func].is_opaque() => self.leaks.get(&func)?[param].clone(),
            _ if !types.layout(tree[tree[func].params[param]].ty).pointers => Leaks::new(),
            Some(facts) => {
                let of_param = facts.leaks.iter().filter(|(position, ..)| *position == param);
                of_param.map(|(_, leak, derefs)| (*leak, *derefs)).collect()
            }
            // The function has neither recorded facts nor a body to analyse, so it may keep its argument.
            None => Leaks::from_slice(&[(Leak::Heap, 0)]),
        })
    }
}

impl Analyser<'_> {
    /// Walks over the expression `id`, which is usually a call. `results` has a hole for each of its values, or is empty
    /// if they are not used.
    pub(super) fn call(&mut self, results: &[Hole], id: ExprId) {
        match &self.tree[id].kind {
            ExprKind::Call { callee, args } => self.real_call(results, id, callee, args),
            ExprKind::Inlined { setup, body, results: variables } => {
                self.inlined_call(setup, *body);
                self.read_results(results, variables);
            }
            _ => self.expr(results.first().copied().unwrap_or(DISCARD), id),
        }
    }

    /// Walks over the statements of an inlined call, which are now a part of the current function.
    fn inlined_call(&mut self, setup: &[StmtId], body: StmtId) {
        let tree = self.tree;
        let Stmt::Breakable { inlined: Some(call), .. } = tree[body] else {
            unreachable!("the body of an inlined call names that call")
        };
        // The last parallel assignment passes the arguments. In `maker(a)(b)`, an earlier one belongs to `maker(a)`.
        let passes_arguments = setup.iter().rfind(|stmt| matches!(tree[**stmt], Stmt::Assign { parallel: true, .. }));
        for stmt in setup {
            self.passing_arguments_to = if passes_arguments == Some(stmt) { Some(call) } else { None };
            self.stmt(*stmt);
        }
        let outer = self.library_call;
        if tree[call.callee].routine().is_some() && call.span.is_some() {
            self.library_call = Some((call.callee, call.span));
        }
        self.stmt(body);
        self.library_call = outer;
    }

    /// Lets each of a callee's result `variables` flow into its hole.
    fn read_results(&mut self, holes: &[Hole], variables: &[VarId]) {
        for (hole, var) in holes.iter().zip(variables) {
            if self.follows(self.tree[*var].ty) {
                self.read(*hole, *var);
            }
        }
    }

    /// Walks over the call `id`, which is not inlined.
    fn real_call(&mut self, results: &[Hole], id: ExprId, callee: &Callee, args: &[ExprId]) {
        let tree = self.tree;
        let (mut callees, has_receiver) = match callee {
            Callee::Static(named) => (Callees::from_slice(&[named.func]), tree[named.func].is_method),
            Callee::Value(function) => (self.callees(*function), false),
            Callee::Interface(_) | Callee::Constraint(_) => (Callees::new(), true),
        };
        if let [func] = callees[..]
            && tree[func].routine().is_some_and(|routine| routine.attributes.allocations == Allocations::ByEscape)
            && self.code.inlined_opaque_calls.contains(&id)
        {
            let position = tree[func].results.iter().position(|var| self.types.layout(tree[*var].ty).pointers);
            let hole = position.and_then(|position| results.get(position).copied());
            let memory = self.spill(hole.unwrap_or(DISCARD), Role::Plain);
            self.library_results.push((id, func, memory));
        }
        // A callee in the current batch has no leaks yet, so its result variables flow straight into the holes.
        for func in callees.clone() {
            if !tree[func].is_opaque() && !self.found.leaks.contains_key(&func) {
                self.read_results(results, &tree[func].results);
                if self.old_loses_track(tree[id].span) {
                    callees.clear();
                }
            }
        }
        if let Callee::Value(function) = callee {
            let loses_results = callees.is_empty() && results.iter().any(|hole| !hole.is_discard());
            let hole = self.old_callee_hole(if loses_results { CALLEE } else { DISCARD }, *function);
            self.callee_expr(hole, *function);
        }
        for (position, arg) in args.iter().enumerate() {
            let holes: SmallVec<[_; 1]> =
                callees.iter().map(|func| self.parameter_hole(results, *func, position, id)).collect();
            let mut hole = if holes.is_empty() {
                self.note(HEAP, tree[id].span, || Why::PassedToUnknown)
            } else {
                self.tee(&holes)
            };
            if has_receiver && position == 0 {
                hole = self.old_callee_hole(hole, *arg);
            }
            self.expr(hole, *arg);
        }
    }

    /// Walks over the expression that gives the function of a call, such as the function literal in `func() {…}()`.
    pub(super) fn callee_expr(&mut self, hole: Hole, function: ExprId) {
        match self.tree[function].kind {
            ExprKind::Closure(func_literal) => self.closure(hole, function, func_literal, true),
            _ => self.expr(hole, function),
        }
    }

    /// All the functions that the expression `function` can evaluate to, as far as the compiler knows them.
    fn callees(&mut self, function: ExprId) -> Callees {
        let values = self.code.static_values(self.function).hiding_variables_if(EscapeFeature::TracksFunctionVariables);
        match values.follow(function).root {
            Root::Expr(root) => {
                let Some(func) = static_value::function_named(&self.tree[root].kind) else { return Callees::new() };
                let is_through_variable = root != function;
                if self.old_misses_method_expression(func) || is_through_variable && self.may_miss_variable(function) {
                    return Callees::new();
                }
                Callees::from_slice(&[func])
            }
            Root::Var(var) if self.build.has(EscapeFeature::TracksFunctionVariables) && values.can_see(var) => {
                self.functions_assigned_to(var).unwrap_or_default()
            }
            Root::Var(_) => Callees::new(),
        }
    }

    /// Whether to assume that the compiler does not see which function the variable `callee` holds, although the
    /// variable never changes. In `defer f(x)`, the model is sure that the compiler sees it only from Go 1.22. In any
    /// other call, it is sure from Go 1.20.
    fn may_miss_variable(&mut self, callee: ExprId) -> bool {
        if matches!(self.tree[self.function].origin, Origin::DeferWrapper) {
            !self.build.has(FrontEndFeature::WrapsDeferBeforeInlining)
                && !self.assumption.assumes_best(self.tree[callee].span)
        } else {
            self.old_may_miss_function_variable(callee)
        }
    }

    /// The functions that are assigned to `var` anywhere, or `None` if some value of it is neither nil, nor a function's
    /// name, nor a function literal (`resolveAssignedCallees` in `escape/call.go`).
    fn functions_assigned_to(&self, var: VarId) -> Option<Callees> {
        let tree = self.tree;
        let mut callees = Callees::new();
        for source in self.code.usages.sources(tree, var)? {
            let Source::Assignment { value, parallel: false } = *source else { return None };
            let func = match &tree[value].kind {
                ExprKind::Zero => continue,
                ExprKind::Sequence { value, .. } => static_value::function_named(&tree[*value].kind)?,
                kind => static_value::function_named(kind)?,
            };
            // An assignment may be in code that inlining has removed. Its function literal is then in no batch.
            if !tree[func].is_func_literal() || self.reached.contains(&func) {
                callees.push(func);
            }
        }
        Some(callees)
    }

    /// The hole for the argument with the position `param` in a `call` of `func`, whose results flow into `results`
    /// (`tagHole` in `escape/call.go`).
    pub(super) fn parameter_hole(&mut self, results: &[Hole], func: FuncId, param: usize, call: ExprId) -> Hole {
        let span = self.tree[call].span;
        let name = &self.tree[func].name;
        let is_inlined = self.code.inlined_opaque_calls.contains(&call);
        let Some(leaks) = self.found.leaks(self.tree, self.types, self.build, func, param, is_inlined) else {
            let parameter = self.location(self.tree[func].params[param]);
            return self.note(parameter.as_hole(), span, || Why::Passed(name.clone()));
        };
        // A call inside inlined library code has no span, so the notes name the author's call of the library.
        let (noted_func, span) = self.library_call.filter(|_| span.is_none()).unwrap_or((func, span));
        let heap = self.graph.notes.add(HEAP, || Some(Note::Argument { func: noted_func, param, span }));
        let mut holes = SmallVec::<[_; 2]>::new();
        for (leak, derefs) in leaks {
            let hole = match leak {
                Leak::Heap => Some(heap),
                Leak::Mutator | Leak::Callee if !self.build.has(EscapeFeature::TracksMutation) => None,
                Leak::Mutator => Some(MUTATOR),
                Leak::Callee => Some(CALLEE),
                Leak::Result(position) => {
                    results.get(position).map(|result| self.note(*result, span, || Why::PassedThrough(name.clone())))
                }
                // The function returns a new object that holds the argument. Only if the function is inlined can that
                // object be on the caller's stack.
                Leak::Held if is_inlined => results.first().map(|result| self.spill(*result, Role::Plain).as_hole()),
                Leak::Held => Some(heap),
            };
            if let Some(hole) = hole {
                holes.push(hole.shift(self.old_leak_derefs(leak, derefs)));
            }
        }
        // The parameter of an inlined function is a variable of the caller, and the argument flows into that too.
        if is_inlined {
            holes.push(self.new_location(Role::Plain).as_hole());
        }
        self.tee(&holes)
    }

    /// The hole for a slice whose elements `append` or `copy` copies to another array. That array may be on the heap, so
    /// any pointers among the elements escape. The slice's own array does not.
    fn copied_slice_hole(&mut self, source: ExprId) -> Hole {
        let ty = self.tree[source].ty;
        if self.types.shape(ty).is_slice() && self.follows(self.types.element(ty)) {
            self.note(HEAP.deref(), self.tree[source].span, || Why::Appended)
        } else {
            DISCARD
        }
    }

    /// Walks over the expression `id`, which is `append(slice, items)`, or with `spread` is `append(slice, items...)`.
    pub(super) fn append(&mut self, hole: Hole, id: ExprId, slice: ExprId, items: &[ExprId], spread: bool) {
        // If the slice has room, it is written to and becomes the result. If it has none, its elements are copied.
        let copied = self.copied_slice_hole(slice);
        // A tee is left out exactly where the compiler has none, because its temporary is a location of this function,
        // and so would outlive the memory of a function literal inside it.
        let needs_tee = !copied.is_discard() || self.build.has(EscapeFeature::TracksMutation);
        let slice_hole = if needs_tee { self.tee(&[hole, MUTATOR, copied]) } else { hole };
        self.expr(slice_hole, slice);
        for item in items {
            let item_hole = if spread {
                self.copied_slice_hole(*item)
            } else {
                self.note(HEAP, self.tree[id].span, || Why::Appended)
            };
            self.expr(item_hole, *item);
        }
        // This location stands for the stack buffer that the append may get. The buffer is used at most once in a call
        // of the function, even in a loop. A depth of 0 keeps any variable outside the loop from outliving it.
        let buffer = self.allocate(hole, id);
        self.graph[buffer].loop_depth = 0;
    }

    /// Walks over a call of a built-in function other than `append`, `make` and `new`, whose value flows into `result`.
    pub(super) fn builtin(&mut self, result: Hole, builtin: Builtin, args: &[ExprId]) {
        for (position, arg) in args.iter().enumerate() {
            let hole = match builtin {
                Builtin::Copy if position == 1 => self.copied_slice_hole(*arg),
                Builtin::Copy | Builtin::Clear => MUTATOR,
                Builtin::Send | Builtin::SendCase if position == 1 => {
                    self.note(HEAP, self.tree[*arg].span, || Why::Sent)
                }
                Builtin::Panic => self.note(HEAP, self.tree[*arg].span, || Why::Panicked),
                Builtin::Min
                | Builtin::Max
                | Builtin::SliceData
                | Builtin::StringData
                | Builtin::UnsafeSlice
                | Builtin::UnsafeString
                | Builtin::UnsafeAdd => result,
                Builtin::Len
                | Builtin::Cap
                | Builtin::Delete
                | Builtin::Recover
                | Builtin::Print
                | Builtin::Println
                | Builtin::Send
                | Builtin::Receive
                | Builtin::Close
                | Builtin::Select { .. }
                | Builtin::SendCase
                | Builtin::ReceiveCase { .. }
                | Builtin::DeferFrame
                | Builtin::KeepAlive
                | Builtin::PanicRangeState => DISCARD,
            };
            self.expr(hole, *arg);
        }
    }
}
