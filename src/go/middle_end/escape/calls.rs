//! Where the arguments of calls and built-in functions flow.

use smallvec::SmallVec;

use super::graph::{CALLEE, HEAP, Leaks, MUTATOR, NOWHERE, Role, Sink};
use super::{Escapes, Flows, Link};
use crate::go::library::{Facts, Leak};
use crate::go::middle_end::static_value::{self, Origin};
use crate::go::middle_end::{Build, library};
use crate::go::tree::{self, Builtin, Callee, Expr, ExprId, ExprKind, FuncId, Source, Stmt, Tree, VarId};
use crate::go::types::Types;
use crate::runtime::{EscapeFeature, FrontEndFeature, OldFrontEnd, ToolchainFeature};
use crate::trace::Why;

type Callees = SmallVec<[FuncId; 1]>;

impl Escapes {
    /// Where `func` sends a parameter. `None` while its group is being analysed.
    pub(in crate::go::middle_end) fn leaks(
        &self,
        tree: &Tree,
        types: &Types,
        build: Build,
        func: FuncId,
        param: usize,
        is_inlined: bool,
    ) -> Option<Leaks> {
        let routine = tree[func]
            .routine()
            .map(|routine| library::sort_behind(tree, types, func, build, is_inlined).unwrap_or(routine));
        Some(
            match routine.and_then(|routine| {
                Facts::of(routine, library::works_on_pointers(tree, types, func, param), build.target)
            }) {
                None if !tree[func].is_opaque() => self.leaks.get(&func)?[param].clone(),
                _ if !types.layout(tree[tree[func].params[param]].ty).pointers => Leaks::new(),
                Some(facts) => facts.leaks.iter().filter(|leak| leak.0 == param).map(|leak| (leak.1, leak.2)).collect(),
                None => Leaks::from_slice(&[(Leak::Heap, 0)]),
            },
        )
    }
}

impl Flows<'_> {
    /// `results` is empty if they are dropped.
    pub(super) fn call(&mut self, results: &[Sink], id: ExprId) {
        let tree = self.tree;
        let (callee, args) = match &tree[id].kind {
            ExprKind::Call { callee, args } => (callee, args),
            ExprKind::Inlined { setup, body, results: variables } => {
                let Stmt::Breakable { inlined: Some(call), .. } = tree[*body] else {
                    unreachable!("inlining makes one")
                };
                // Any earlier one belongs to the call that gave the function.
                let binding = setup.iter().rfind(|stmt| matches!(tree[**stmt], Stmt::Assign { parallel: true, .. }));
                for stmt in setup {
                    self.binding = Some(call).filter(|_| binding == Some(stmt));
                    self.stmt(*stmt);
                }
                let outer = self.library_call;
                if tree[call.callee].routine().is_some() && call.span.is_some() {
                    self.library_call = Some((call.callee, call.span));
                }
                self.stmt(*body);
                self.library_call = outer;
                let holds_pointers = |var: &&VarId| self.carries(tree[**var].ty);
                let flows: SmallVec<[_; 2]> =
                    results.iter().zip(variables).filter(|(_, var)| holds_pointers(var)).collect();
                return flows.into_iter().for_each(|(sink, var)| self.read(*sink, *var));
            }
            _ => return self.expr(results.first().copied().unwrap_or(NOWHERE), id),
        };
        let mut callees = match callee {
            Callee::Static(named) => Callees::from_slice(&[named.func]),
            Callee::Value(function) => self.callees(*function),
            Callee::Interface(_) | Callee::Constraint(_) => Callees::new(),
        };
        let is_pending = |flows: &Self, func: FuncId| !tree[func].is_opaque() && !flows.found.leaks.contains_key(&func);
        for func in callees.iter().filter(|func| is_pending(self, **func)).copied().collect::<Callees>() {
            let flows = results.iter().zip(&tree[func].results).filter(|(_, var)| self.carries(tree[**var].ty));
            flows.collect::<SmallVec<[_; 2]>>().into_iter().for_each(|(sink, var)| self.read(*sink, *var));
            // The old analysis is coarser in recursion, and with function literals.
            if !self.trusts(EscapeFeature::GraphEscapeAnalysis, id) {
                callees.clear();
            }
        }
        let has_receiver = match callee {
            Callee::Static(named) => tree[named.func].is_method,
            Callee::Value(_) => false,
            Callee::Interface(_) | Callee::Constraint(_) => true,
        };
        if let Callee::Value(function) = callee {
            let loses_results = callees.is_empty() && results.iter().any(|sink| sink.to != NOWHERE.to);
            let sink = self.saved_first(if loses_results { CALLEE } else { NOWHERE }, *function);
            self.called(sink, *function);
        }
        for (at, arg) in args.iter().enumerate() {
            let sinks: SmallVec<[_; 1]> = callees.iter().map(|func| self.parameter(results, *func, at, id)).collect();
            let sink = if sinks.is_empty() {
                self.by(HEAP, tree[id].span, || Why::PassedToUnknown)
            } else {
                self.all_of(&sinks)
            };
            let sink = if has_receiver && at == 0 { self.saved_first(sink, *arg) } else { sink };
            self.expr(sink, *arg);
        }
    }

    /// Go 1.19 saves a callee or a receiver that takes a call to work out, in a variable that outlives any loop.
    pub(super) fn saved_first(&mut self, sink: Sink, callee: ExprId) -> Sink {
        let may_be_saved =
            self.build.has(OldFrontEnd::SavesCalleeOutsideLoops) && self.tree.any(callee, &Expr::was_call);
        if may_be_saved { self.perhaps_past_loops(sink, callee) } else { sink }
    }

    /// `sink`, and at worst also a variable for `id` that is declared outside any loop.
    pub(super) fn perhaps_past_loops(&mut self, sink: Sink, id: ExprId) -> Sink {
        if self.loop_depth == 1 || self.outlook.hopes(self.tree[id].span) {
            return sink;
        }
        let saved = self.graph.add(Role::Plain, self.function, 1);
        self.all_of(&[sink, saved.sink()])
    }

    pub(super) fn called(&mut self, sink: Sink, function: ExprId) {
        match self.tree[function].kind {
            ExprKind::Closure(literal) => self.closure(sink, function, literal, true),
            _ => self.expr(sink, function),
        }
    }

    /// All that `function` can be, or nothing if that is not known.
    fn callees(&mut self, function: ExprId) -> Callees {
        let tree = self.tree;
        let tracer = self.code.static_values(self.function).blind_from(EscapeFeature::TracksFunctionVariables);
        let is_deferred = matches!(tree[self.function].origin, tree::Origin::DeferWrapper);
        let sees_variables = |flows: &mut Self| match is_deferred {
            true => flows.trusts(FrontEndFeature::WrapsDeferBeforeInlining, function),
            false => flows.trusts(ToolchainFeature::UnifiedCompiler, function),
        };
        match tracer.follow(function).origin {
            Origin::Expr(origin) => static_value::function_named(&tree[origin].kind)
                .filter(|func| !tree[*func].is_method || self.build.has(EscapeFeature::TracksMethodExpressions))
                .filter(|_| origin == function || sees_variables(self))
                .into_iter()
                .collect(),
            Origin::Var(var) => {
                let is_tracked = self.build.has(EscapeFeature::TracksFunctionVariables) && tracer.can_see(var);
                let sources = self.code.usages.sources(tree, var).filter(|_| is_tracked);
                let assigned = sources.into_iter().flatten().filter_map(|source| match source {
                    Source::Assignment { value, parallel: false } if matches!(tree[*value].kind, ExprKind::Zero) => {
                        None
                    }
                    Source::Assignment { value, parallel: false } => {
                        let value =
                            if let ExprKind::Sequence { value, .. } = tree[*value].kind { value } else { *value };
                        Some(static_value::function_named(&tree[value].kind))
                    }
                    Source::Assignment { parallel: true, .. } | Source::Part { .. } | Source::Range => Some(None),
                });
                let mut callees = assigned.collect::<Option<Callees>>().unwrap_or_default();
                // A literal that was inlined has left the code, and only the copies of those in it remain.
                callees.retain(|func| !tree[*func].is_func_literal() || self.reached.contains(func));
                callees
            }
        }
    }

    /// Where an argument goes when the results of `func` go to `results`.
    pub(super) fn parameter(&mut self, results: &[Sink], func: FuncId, param: usize, call: ExprId) -> Sink {
        let (span, name, is_inlined) =
            (self.tree[call].span, &self.tree[func].name, self.code.inlined_opaque_calls.contains(&call));
        let Some(leaks) = self.found.leaks(self.tree, self.types, self.build, func, param, is_inlined) else {
            return self.by(self.location(self.tree[func].params[param]).sink(), span, || Why::Passed(name.clone()));
        };
        let (func_called, span) = self.library_call.filter(|_| span.is_none()).unwrap_or((func, span));
        let heap = self.graph.trails.by(HEAP, || Some(Link::Argument { func: func_called, param, span }));
        let mut sinks = SmallVec::<[_; 2]>::new();
        for (leak, derefs) in leaks {
            let through = || Why::PassedThrough(name.clone());
            let sink = match leak {
                Leak::Heap => Some(heap),
                Leak::Held if !is_inlined => Some(heap),
                Leak::Mutator | Leak::Callee if !self.build.has(EscapeFeature::TracksMutation) => None,
                Leak::Mutator => Some(MUTATOR),
                Leak::Callee => Some(CALLEE),
                Leak::Result(at) => results.get(at).map(|result| self.by(*result, span, through)),
                Leak::Held => results.first().map(|result| self.spill(*result, Role::Plain).sink()),
            };
            // The old analysis only tells a parameter from all that it leads to.
            let derefs = if self.is_coarse && leak == Leak::Heap { derefs.min(1) } else { derefs };
            sinks.extend(sink.map(|sink| sink.shifted(derefs)));
        }
        // An inlined parameter is a variable of the caller's, so the argument counts as used.
        if is_inlined {
            sinks.push(self.place(Role::Plain).sink());
        }
        self.all_of(&sinks)
    }

    /// Where a slice goes whose elements are copied to an array that may be on the heap.
    fn copied_from(&mut self, source: ExprId) -> Sink {
        let ty = self.tree[source].ty;
        let holds_pointers = self.types.shape(ty).is_slice() && self.carries(self.types.element(ty));
        if holds_pointers { self.by(HEAP.shifted(1), self.tree[source].span, || Why::Appended) } else { NOWHERE }
    }

    pub(super) fn append(&mut self, sink: Sink, id: ExprId, slice: ExprId, items: &[ExprId], spread: bool) {
        let copied = self.copied_from(slice);
        // A junction outlives the literals of its function, so it matters whether there is one.
        let is_direct = copied.to == NOWHERE.to && !self.build.has(EscapeFeature::TracksMutation);
        let appended_to = if is_direct { sink } else { self.all_of(&[sink, MUTATOR, copied]) };
        self.expr(appended_to, slice);
        for item in items {
            let element =
                if spread { self.copied_from(*item) } else { self.by(HEAP, self.tree[id].span, || Why::Appended) };
            self.expr(element, *item);
        }
        // A buffer is used once in a call of its function, so no loop can be too long for it.
        let buffer = self.allocate(sink, id);
        self.graph[buffer].loop_depth = 0;
    }

    pub(super) fn builtin(&mut self, result: Sink, builtin: Builtin, args: &[ExprId]) {
        for (at, arg) in args.iter().enumerate() {
            let sink = match builtin {
                Builtin::Copy if at == 1 => self.copied_from(*arg),
                Builtin::Copy | Builtin::Clear => MUTATOR,
                Builtin::Send | Builtin::SendCase if at == 1 => self.by(HEAP, self.tree[*arg].span, || Why::Sent),
                Builtin::Panic => self.by(HEAP, self.tree[*arg].span, || Why::Panicked),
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
                | Builtin::PanicRangeState => NOWHERE,
            };
            self.expr(sink, *arg);
        }
    }
}
