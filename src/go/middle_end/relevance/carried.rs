//! Finds out whether a benchmark leaves something behind that matters later.
//!
//! ```go
//! var queue []int
//!
//! func BenchmarkFill(b *testing.B) { for i := range b.N { queue = append(queue, i) } }
//! func BenchmarkCopy(b *testing.B) { for range b.N { sink = slices.Clone(queue) } }
//! ```
//!
//! The second figure depends on how often the first benchmark has run, and so on the machine. To notice that, the
//! evaluator runs the program twice, with different numbers of iterations. Most benchmarks leave nothing behind but a
//! `sink` that is never read, and this analysis saves them the second run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analyser;
use super::graph::Vertex;
use crate::go::tree::{Callee, Class, ExprKind, FuncId, Node, VarId};

impl Analyser<'_> {
    /// A vertex that matters if a benchmark writes something that matters to memory which outlives its run.
    pub(super) fn carried_state(&mut self) -> Vertex {
        let tree = self.tree;
        let measured: Vec<_> = self.functions.keys().copied().filter(|func| self.is_measured(*func)).collect();
        let mut callees = FxHashMap::<_, Vec<_>>::default();
        for (caller, callee) in &self.calls {
            callees.entry(*caller).or_default().push(*callee);
        }
        let (mut waiting, mut repeated) = (measured.clone(), FxHashSet::default());
        while let Some(func) = waiting.pop() {
            if repeated.insert(func) {
                waiting.extend(callees.get(&func).into_iter().flatten());
            }
        }
        // A variable is new in each run if the repeated code declares it. Whatever else that code can name lasts longer.
        let mut declared = FxHashSet::default();
        for func in &repeated {
            declared.extend(tree[*func].params.iter().chain(&tree[*func].results).copied());
            tree.walk_body(*func, &mut |node| {
                if let Node::Stmt(id) = node {
                    declared.extend(tree[id].defines());
                }
            });
        }
        // A function that runs both in a benchmark and before it may have made a closure that the benchmark calls.
        let runs_elsewhere: FxHashSet<_> =
            self.calls.iter().filter(|(caller, _)| !repeated.contains(caller)).map(|(_, callee)| *callee).collect();
        let is_shared = runs_elsewhere.iter().any(|func| repeated.contains(func) && !measured.contains(func));
        let captured: FxHashSet<_> = repeated.iter().flat_map(|func| &tree[*func].captures).collect();
        let lasting = self.homes.iter().filter(|(var, _)| {
            tree[**var].class == Class::Global || captured.contains(var) && (is_shared || !declared.contains(*var))
        });
        // The receiver of a method value, as in `b.Run("add", counter.benchmark)`, is not among the captured variables.
        let receivers = self.function_values.iter().filter_map(|value| Some(value.receiver?.target));
        let regions = lasting.map(|(_, home)| *home).chain(receivers).collect();
        let writes =
            self.writes.iter().filter(|(func, _)| repeated.contains(func)).flat_map(|(_, writes)| writes.clone());
        self.graph.source_of_writes(writes, regions)
    }

    /// Whether `func` may be the function of a benchmark that is measured. One that calls `b.Run` is run only once.
    fn is_measured(&self, func: FuncId) -> bool {
        let (tree, types) = (self.tree, self.types);
        let is_b = |var: &VarId| types.is_testing_b(types.element(tree[*var].ty));
        let mut calls_run = false;
        tree.walk_body(func, &mut |node| {
            if let Some(ExprKind::Call { callee: Callee::Static(named), .. }) = tree.kind_at(node) {
                calls_run |= tree[named.func].routine().is_some_and(|routine| routine.path == "testing.B.Run");
            }
        });
        tree[func].params.last().is_some_and(is_b) && !calls_run
    }
}
