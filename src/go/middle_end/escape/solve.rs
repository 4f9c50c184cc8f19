//! Solves the graph of a batch: finds which locations escape, and where each parameter leaks to (`escape/solve.go`).
//!
//! Each location in turn is the *root* of a search, which follows the edges backwards to every location that flows into
//! the root. If the dereferences on such a path add up to −1, the root may hold that location's address. If the root
//! also outlives the location, the location escapes. It is then a root once more, because all that it points to must
//! now be on the heap too.
//!
//! ```go
//! func f() **int {
//!     x := 1
//!     p := &x   // an edge from x to p, of weight −1
//!     return &p // an edge from p to the result, of weight −1
//! }
//! ```
//!
//! The search from the result finds that `p` escapes. The search from `p` then finds that `x` escapes.

use std::collections::VecDeque;

use super::graph::{CALLEE, Graph, HEAP, Leaks, Location, LocationData, MUTATOR, Role};
use super::notes::Note;
use crate::go::library::Leak;
use crate::go::tree::FuncId;
use crate::trace::Why;

/// The work that is left while a graph is solved.
struct Queues {
    /// The locations that are still to be the root of a search.
    roots: VecDeque<Location>,
    /// The locations that the current search has reached and not yet visited, each with its dereferences to the root.
    reached: VecDeque<(Location, i32)>,
}

impl Graph {
    /// Searches from every location until nothing changes (`walkAll` in `escape/solve.go`). Returns false if it had to
    /// give up because [`Self::work`] has passed `work_limit`.
    #[must_use]
    pub(super) fn solve(&mut self, work_limit: usize) -> bool {
        // The order of the roots decides only which of several paths to the heap is found first, and so is explained.
        // This is the compiler's order: the special locations, and then the others from the newest to the oldest.
        let special = [HEAP.destination, CALLEE.destination, MUTATOR.destination];
        let others = (CALLEE.destination.0 + 1..self.locations.len() as u32).rev().map(Location);
        let mut queues = Queues { roots: special.into_iter().chain(others).collect(), reached: VecDeque::new() };
        for data in &mut self.locations {
            data.queued = true;
        }
        let mut search = 0;
        while let Some(root) = queues.roots.pop_front() {
            self[root].queued = false;
            self.lose_results_if_called(root, &mut queues);
            search += 1;
            self[root].last_search = search;
            self[root].derefs_to_root = 0;
            queues.reached.push_back((root, 0));
            while let Some((location, derefs)) = queues.reached.pop_front() {
                // The entry is stale if a path with fewer dereferences has been found since it was queued.
                if derefs == self[location].derefs_to_root {
                    self.visit(root, location, &mut queues);
                }
            }
            if self.work > work_limit {
                return false;
            }
        }
        true
    }

    /// If `root` is a closure that unknown code may call, its results now outlive everything. So this makes them roots
    /// again.
    fn lose_results_if_called(&mut self, root: Location, queues: &mut Queues) {
        if let Role::Closure(func_literal) = self[root].role
            && self[root].called
            && self.results_lost.insert(func_literal)
        {
            self.work += self.locations.len();
            for (location, data) in (0..).map(Location).zip(&self.locations) {
                if data.function == func_literal && matches!(data.role, Role::Result(_)) {
                    queues.roots.push_back(location);
                }
            }
        }
    }

    /// Draws the conclusions from the fact that `location` flows into `root`, and queues the locations that flow into
    /// `location` (the loop of `walkOne` in `escape/solve.go`).
    fn visit(&mut self, root: Location, location: Location, queues: &mut Queues) {
        let root_has_address = self[location].derefs_to_root < 0;
        // After `root = &location; location = x`, the root leads to the value of `x`, but not to its address. So the
        // count goes on from 0 and not from −1.
        let derefs = self[location].derefs_to_root.max(0);
        let is_parameter = self[location].role == Role::Parameter;
        let is_outlived = (root_has_address || is_parameter) && self.outlives(root, location);
        if is_parameter {
            self.add_leaks(location, root, derefs, is_outlived);
        }

        let escapes = root_has_address && is_outlived;
        if self.notes.is_on && escapes && !self[location].escapes {
            let path = self.path(location, root);
            self.notes.causes.insert(location, path);
        }
        let mutated = escapes || derefs == 0 && self[root].mutated;
        let called = escapes || derefs == 0 && self[root].called;
        let data = &mut self[location];
        if escapes && !data.escapes || mutated && !data.mutated || called && !data.called {
            data.escapes |= escapes;
            data.mutated |= mutated;
            data.called |= called;
            if !data.queued {
                data.queued = true;
                queues.roots.push_front(location);
            }
            // The search from an escaping location finds all that this search could find beyond it.
            if data.escapes {
                return;
            }
        }

        // An explanation follows the compiler's searches, so none of them may be cut short if one is wanted.
        if !self.notes.is_on && location != root && self.finds_as_much(location, root) {
            self.work += 1;
            return;
        }

        let search = self[location].last_search;
        self.work += 1 + self[location].edges.len();
        for at in 0..self[location].edges.len() {
            let edge = self[location].edges[at];
            let source = &mut self[edge.source];
            let is_first_path = source.last_search != search;
            if !source.escapes && (is_first_path || source.derefs_to_root > derefs + edge.derefs) {
                source.last_search = search;
                source.derefs_to_root = derefs + edge.derefs;
                queues.reached.push_back((edge.source, derefs + edge.derefs));
                self.notes.reach(edge, location, is_first_path);
            }
        }
    }

    /// Whether the search from `location` draws every conclusion that the search from `root` could draw beyond it. That
    /// is so if `location` outlives all that `root` outlives, and is mutated and called whenever `root` is.
    ///
    /// Each `s = append(s, x)` has a temporary that flows both from and into `s`. Without this shortcut, the search from
    /// each temporary would go through all the others, and a long chain of blocks would take quadratic time.
    fn finds_as_much(&self, location: Location, root: Location) -> bool {
        let (location, root) = (&self[location], &self[root]);
        [location, root].iter().all(|data| !data.escapes && !matches!(data.role, Role::Result(_) | Role::Use))
            && location.function == root.function
            && location.loop_depth <= root.loop_depth
            && (location.mutated || !root.mutated)
            && (location.called || !root.called)
    }

    /// Adds the leaks that follow from `parameter` flowing into `root` with so many `derefs`. `is_outlived` says that
    /// the root outlives the parameter.
    fn add_leaks(&mut self, parameter: Location, root: Location, derefs: i32, is_outlived: bool) {
        if is_outlived {
            let leak = match self[root] {
                LocationData { role: Role::Result(position), escapes: false, function, .. }
                    if position < self.tracked_results && function == self[parameter].function =>
                {
                    Leak::Result(position)
                }
                _ => Leak::Heap,
            };
            if self.notes.is_on && leak == Leak::Heap && derefs < self.derefs_to_heap(parameter) {
                let path = self.path(parameter, root);
                self.notes.leak_causes.insert(parameter, path);
            }
            self.add_leak(parameter, leak, derefs);
        }
        if self[root].mutated {
            self.add_leak(parameter, Leak::Mutator, derefs);
        }
        if self[root].called {
            self.add_leak(parameter, Leak::Callee, derefs);
        }
    }

    fn add_leak(&mut self, parameter: Location, leak: Leak, derefs: i32) {
        match self[parameter].leaks.iter_mut().find(|(known, _)| *known == leak) {
            Some((_, fewest)) => *fewest = derefs.min(*fewest),
            None => self[parameter].leaks.push((leak, derefs)),
        }
    }

    /// The fewest dereferences with which `parameter` is known to leak to the heap, or `i32::MAX` if it does not.
    fn derefs_to_heap(&self, parameter: Location) -> i32 {
        self[parameter].leaks.iter().find(|(leak, _)| *leak == Leak::Heap).map_or(i32::MAX, |(_, derefs)| *derefs)
    }

    /// The leaks of `parameter` in the solved graph. A leak with at least as many dereferences as the leak to the heap
    /// is left out, because whatever it reaches escapes anyway (`Optimize` in `escape/leaks.go`).
    pub(super) fn leaks(&self, parameter: Location) -> Leaks {
        let to_heap = self.derefs_to_heap(parameter);
        self[parameter]
            .leaks
            .iter()
            .copied()
            .filter(|(leak, derefs)| *leak == Leak::Heap || *derefs < to_heap)
            .collect()
    }

    /// The notes along the path from `location` to `root`, followed by the reason why the root outlives the location.
    fn path(&mut self, location: Location, root: Location) -> Vec<Note> {
        let end = match &self[root] {
            LocationData { escapes: true, .. } => None,
            LocationData { role: Role::Result(_), function, .. } => Some(Note::Result(*function)),
            holder if holder.function == self[location].function => Some(Note::Reason(Why::OutlivesIteration, None)),
            _ => Some(Note::Reason(Why::OutlivesFuncLiteral, None)),
        };
        self.notes.path_to_root(location, root, end, &mut self.work)
    }

    /// Whether a value in `holder` may still be used after the stack memory of `held` is gone, or is used again
    /// (`outlives` in `escape/solve.go`).
    fn outlives(&self, holder: Location, held: Location) -> bool {
        let (holder, held) = (&self[holder], &self[held]);
        match holder.role {
            _ if holder.escapes => true,
            Role::Use => false,
            // A result outlives everything, with one exception. A function literal whose callers are all known may
            // return a pointer into the function around it, as in `var x int; p := func() *int { return &x }()`.
            Role::Result(_) => {
                !self.encloses(held.function, holder.function) || self.results_lost.contains(&holder.function)
            }
            Role::Plain | Role::Box | Role::Parameter | Role::Closure(_) => {
                // In `var p *int; for { p = new(int) }`, one stack slot would not do for all the iterations.
                let is_outside_loop = holder.function == held.function && holder.loop_depth < held.loop_depth;
                // In `var p *int; func() { p = new(int) }()`, `p` is still there when the function literal has returned.
                is_outside_loop || self.encloses(holder.function, held.function)
            }
        }
    }

    /// Whether `inner` is a function literal inside `outer`, at any depth.
    fn encloses(&self, outer: FuncId, inner: FuncId) -> bool {
        let mut ancestors = std::iter::successors(self.parents.get(&inner), |func| self.parents.get(func));
        outer != inner && ancestors.any(|func| *func == outer)
    }
}
