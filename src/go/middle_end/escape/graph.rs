//! The graph of where values flow, and what follows from it (`escape/graph.go`, `escape/solve.go`).
//!
//! An edge counts the dereferences on the way: `p = &x` is −1, `p = x` is 0 and `p = *x` is 1.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::trails::{Link, Trail, Trails};
use crate::go::library::Leak;
use crate::go::tree::FuncId;
use crate::trace::Why;

/// A variable, an allocation, or a junction between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Location(u32);

/// Where a value goes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sink {
    pub(super) to: Location,
    pub(super) derefs: i32,
    /// Whether the last step was `&`.
    pub(super) takes_address: bool,
    pub(super) trail: Trail,
}

pub(super) const NOWHERE: Sink = Location(0).sink();
pub(super) const HEAP: Sink = Location(1).sink();
/// What arrives here is written through.
pub(super) const MUTATOR: Sink = Location(2).sink();
/// What arrives here is called by unknown code, which keeps the results.
pub(super) const CALLEE: Sink = Location(3).sink();

impl Location {
    pub(super) const fn sink(self) -> Sink {
        Sink { to: self, derefs: 0, takes_address: false, trail: Trail::NONE }
    }
}

impl Sink {
    pub(super) fn shifted(self, derefs: i32) -> Self {
        Self { derefs: self.derefs + derefs, takes_address: derefs < 0, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    Parameter,
    Result(usize),
    /// What an interface points to.
    Box,
    /// The closure of this function literal.
    Literal(FuncId),
    /// [`MUTATOR`] or [`CALLEE`], which hold on to nothing.
    Use,
}

/// Where a function sends one parameter, each with the fewest dereferences.
pub(super) type Leaks = SmallVec<[(Leak, i32); 2]>;

#[derive(Clone)]
pub(super) struct Place {
    role: Role,
    pub(super) function: FuncId,
    pub(super) loop_depth: u32,
    /// What flows into it.
    edges: SmallVec<[(Location, i32, Trail); 2]>,
    pub(super) escapes: bool,
    pub(super) mutated: bool,
    called: bool,
    pub(super) addressed: bool,
    pub(super) reassigned: bool,
    pub(super) captured: bool,
    leaks: Leaks,
    queued: bool,
    /// The last search that reached it, and with how few dereferences.
    reached: (u32, i32),
}

#[derive(Default)]
pub(super) struct Graph {
    places: Vec<Place>,
    /// The function that each literal stands in.
    pub(super) parents: FxHashMap<FuncId, FuncId>,
    /// The literals whose results go to callers that the analysis can't see.
    pub(super) lose_results: FxHashSet<FuncId>,
    /// How many of a function's results the compiler's summary of it has room for.
    pub(super) tracked_results: usize,
    /// Over all groups.
    pub(super) work: usize,
    pub(super) trails: Trails,
}

impl std::ops::Index<Location> for Graph {
    type Output = Place;

    fn index(&self, location: Location) -> &Place {
        &self.places[location.0 as usize]
    }
}

impl std::ops::IndexMut<Location> for Graph {
    fn index_mut(&mut self, location: Location) -> &mut Place {
        &mut self.places[location.0 as usize]
    }
}

impl Graph {
    /// Starts afresh, for the group that `function` is in.
    pub(super) fn reset(&mut self, function: FuncId) {
        self.places.clear();
        self.trails.reset();
        [Role::Plain, Role::Plain, Role::Use, Role::Use].into_iter().for_each(|role| _ = self.add(role, function, 0));
        self.escape(HEAP.to, |_| Vec::new());
        self[MUTATOR.to].mutated = true;
        self[CALLEE.to].called = true;
    }

    pub(super) fn add(&mut self, role: Role, function: FuncId, loop_depth: u32) -> Location {
        let [escapes, mutated, called, addressed, reassigned, captured, queued] = [false; 7];
        let (edges, leaks, reached) = Default::default();
        self.places.push(Place {
            role,
            function,
            loop_depth,
            edges,
            escapes,
            mutated,
            called,
            addressed,
            reassigned,
            captured,
            leaks,
            queued,
            reached,
        });
        Location(self.places.len() as u32 - 1)
    }

    pub(super) fn escape(&mut self, location: Location, cause: impl FnOnce(&Trails) -> Vec<Link>) {
        if self.trails.is_on {
            self.trails.causes.insert(location, cause(&self.trails));
        }
        let place = &mut self[location];
        (place.escapes, place.mutated, place.called) = (true, true, true);
    }

    pub(super) fn flow(&mut self, sink: Sink, from: Location) {
        self[from].addressed |= sink.takes_address;
        if sink.derefs < 0 && self[sink.to].escapes {
            if !self[from].escapes {
                self.escape(from, |trails| trails.along(sink));
            }
        } else if sink.to != NOWHERE.to && (sink.to != from || sink.derefs < 0) {
            self[sink.to].edges.push((from, sink.derefs, sink.trail));
        }
    }

    /// Gives up, with `None`, once [`Self::work`] passes `budget`.
    pub(super) fn solve(&mut self, budget: usize) -> Option<()> {
        // The order changes only which of several ways to the heap is found first. This is that of `walkAll`.
        let later = (CALLEE.to.0 + 1..self.places.len() as u32).rev().map(Location);
        let mut roots: VecDeque<_> = [HEAP.to, CALLEE.to, MUTATOR.to].into_iter().chain(later).collect();
        self.places.iter_mut().for_each(|place| place.queued = true);
        let (mut searches, mut waiting) = (0, VecDeque::new());
        while let Some(root) = roots.pop_front() {
            self[root].queued = false;
            if let Role::Literal(literal) = self[root].role
                && self[root].called
                && self.lose_results.insert(literal)
            {
                self.work += self.places.len();
                let is_result = |place: &Place| place.function == literal && matches!(place.role, Role::Result(_));
                roots.extend(
                    (0..).map(Location).zip(&self.places).filter(|(_, place)| is_result(place)).map(|(at, _)| at),
                );
            }
            searches += 1;
            self[root].reached = (searches, 0);
            waiting.push_back((root, 0));
            while let Some((location, derefs)) = waiting.pop_front() {
                if derefs == self[location].reached.1 {
                    self.visit(root, location, &mut waiting, &mut roots);
                }
            }
            (self.work <= budget).then_some(())?;
        }
        Some(())
    }

    /// The old analysis stops counting dereferences after two addresses. At worst, then, all escapes that leads in any
    /// way to something that does.
    ///
    /// ```go
    /// return &Pair{first: &Item{s[0]}} // lets s escape, though only a number is taken from it
    /// ```
    pub(super) fn flood(&mut self) {
        let storage = (2..).map(Location).zip(&self.places[2..]);
        let mut waiting =
            Vec::from_iter(storage.filter(|(_, own)| own.escapes && own.role != Role::Box).map(|own| own.0));
        let mut reached: FxHashSet<_> = waiting.iter().copied().collect();
        while let Some(location) = waiting.pop() {
            self.work += 1 + self[location].edges.len();
            for (from, ..) in self[location].edges.clone() {
                if self[from].addressed && !self[from].escapes {
                    self.escape(from, |_| Vec::new());
                }
                self[from].leaks = Leaks::from_slice(&[(Leak::Heap, 0)]);
                waiting.extend(reached.insert(from).then_some(from));
            }
        }
    }

    /// Draws the conclusions from `location` flowing into `root`, and goes on to what flows into `location`.
    fn visit(
        &mut self,
        root: Location,
        location: Location,
        waiting: &mut VecDeque<(Location, i32)>,
        roots: &mut VecDeque<Location>,
    ) {
        let (search, derefs) = self[location].reached;
        let (is_address, derefs) = (derefs < 0, derefs.max(0));
        let outlived = (is_address || self[location].role == Role::Parameter) && self.outlives(root, location);
        let (mutated, called) = (self[root].mutated, self[root].called);
        if self[location].role == Role::Parameter {
            let kept = match self[root] {
                Place { role: Role::Result(at), escapes: false, function, .. }
                    if at < self.tracked_results && function == self[location].function =>
                {
                    Leak::Result(at)
                }
                _ => Leak::Heap,
            };
            let is_nearest = self[location].leaks.iter().all(|known| known.0 != Leak::Heap || known.1 > derefs);
            if self.trails.is_on && outlived && kept == Leak::Heap && is_nearest {
                let way = self.way(location, root);
                self.trails.leaks.insert(location, way);
            }
            for (leak, _) in [(kept, outlived), (Leak::Mutator, mutated), (Leak::Callee, called)]
                .into_iter()
                .filter(|(_, holds)| *holds)
            {
                match self[location].leaks.iter_mut().find(|known| known.0 == leak) {
                    Some(known) => known.1 = known.1.min(derefs),
                    None => self[location].leaks.push((leak, derefs)),
                }
            }
        }
        if self.trails.is_on && is_address && outlived && !self[location].escapes {
            let way = self.way(location, root);
            self.trails.causes.insert(location, way);
        }
        let (escapes, place) = (is_address && outlived, &mut self[location]);
        let before = (place.escapes, place.mutated, place.called);
        place.escapes |= escapes;
        place.mutated |= escapes || derefs == 0 && mutated;
        place.called |= escapes || derefs == 0 && called;
        if before != (place.escapes, place.mutated, place.called) {
            if !std::mem::replace(&mut place.queued, true) {
                roots.push_front(location);
            }
            if place.escapes {
                return;
            }
        }
        self.work += 1 + self[location].edges.len();
        for at in 0..self[location].edges.len() {
            let (from, more, trail) = self[location].edges[at];
            let source = &mut self[from];
            if !source.escapes && (source.reached.0 != search || source.reached.1 > derefs + more) {
                let is_first = source.reached.0 != search;
                source.reached = (search, derefs + more);
                waiting.push_back((from, derefs + more));
                self.trails.reach(from, location, trail, is_first);
            }
        }
    }

    /// From `location` to `root`, which outlives it.
    fn way(&mut self, location: Location, root: Location) -> Vec<Link> {
        let end = match &self[root] {
            Place { escapes: true, .. } => None,
            Place { role: Role::Result(_), function, .. } => Some(Link::Result(*function)),
            holder if holder.function == self[location].function => Some(Link::Said(Why::OutlivesIteration, None)),
            _ => Some(Link::Said(Why::OutlivesFuncLiteral, None)),
        };
        self.trails.to_root(location, root, end, &mut self.work)
    }

    /// Whether what is stored in `holder` may still be used when `held` is gone.
    ///
    /// ```go
    /// var last *int
    /// for { last = new(int) } // one stack slot would not do for all iterations
    /// ```
    fn outlives(&self, holder: Location, held: Location) -> bool {
        let (holder, held) = (&self[holder], &self[held]);
        match holder.role {
            _ if holder.escapes => true,
            Role::Use => false,
            Role::Result(_) => {
                !self.encloses(held.function, holder.function) || self.lose_results.contains(&holder.function)
            }
            Role::Plain | Role::Box | Role::Parameter | Role::Literal(_) => {
                holder.function == held.function && holder.loop_depth < held.loop_depth
                    || self.encloses(holder.function, held.function)
            }
        }
    }

    fn encloses(&self, outer: FuncId, literal: FuncId) -> bool {
        outer != literal
            && std::iter::successors(self.parents.get(&literal), |func| self.parents.get(func))
                .any(|func| *func == outer)
    }

    /// A way that is no shorter than the one to the heap adds nothing.
    pub(super) fn leaks(&self, parameter: Location) -> Leaks {
        let leaks = &self[parameter].leaks;
        let to_heap = leaks.iter().find(|leak| leak.0 == Leak::Heap).map_or(i32::MAX, |leak| leak.1);
        leaks.iter().copied().filter(|(leak, derefs)| *leak == Leak::Heap || *derefs < to_heap).collect()
    }
}
