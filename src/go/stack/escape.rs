//! The graph of where addresses flow, and what follows from it.

use std::collections::VecDeque;

/// A place that can hold pointers: a variable, an allocation or a stand-in.
pub(super) type Location = usize;

pub(super) const HEAP: Location = 0;
/// What flows here is written through.
pub(super) const MUTATOR: Location = 1;
/// What flows here is called, and its results are used.
pub(super) const CALLEE: Location = 2;
pub(super) const NOWHERE: Location = 3;

/// Where a value goes, and how many pointers are followed on the way. -1 takes its address.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sink {
    pub(super) to: Location,
    pub(super) derefs: i32,
}

impl Sink {
    pub(super) fn shifted(self, by: i32) -> Self {
        Self { derefs: self.derefs + by, ..self }
    }
}

pub(super) fn into(to: Location) -> Sink {
    Sink { to, derefs: 0 }
}

/// Where a parameter ends up, each time with the fewest dereferences: the heap, the mutator, the callee sink, and
/// then each result.
pub(super) type Leaks = Vec<(Location, i32)>;
pub(super) const FIRST_RESULT: Location = 4;
/// The compiler records leaks to this many results. Later ones count as the heap.
const TRACKED_RESULTS: usize = 5;

#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    pub(super) function: usize,
    pub(super) loop_depth: u32,
    /// Which of its function's results it is.
    pub(super) result: Option<usize>,
    /// The function literal that it is the storage of.
    pub(super) literal: Option<usize>,
    pub(super) is_parameter: bool,
    pub(super) escapes: bool,
    pub(super) mutated: bool,
    called: bool,
    pub(super) leaks: Leaks,
    sources: Vec<Sink>,
}

/// A declared function, or a literal inside `parent`.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) parent: Option<usize>,
    pub(super) results: Vec<Location>,
    /// A literal's results stay in its parent's frame until an unknown caller may get them.
    results_lost: bool,
}

pub(super) struct Graph {
    pub(super) places: Vec<Place>,
    pub(super) scopes: Vec<Scope>,
}

impl Graph {
    pub(super) fn new() -> Self {
        let mut places = vec![Place::default(); 4];
        places[HEAP].escape();
        places[MUTATOR].mutated = true;
        places[CALLEE].called = true;
        Self { places, scopes: Vec::new() }
    }

    pub(super) fn add_scope(&mut self, parent: Option<usize>) -> usize {
        self.scopes.push(Scope { parent, ..Scope::default() });
        self.scopes.len() - 1
    }

    pub(super) fn add(&mut self, function: usize, loop_depth: u32) -> Location {
        self.places.push(Place { function, loop_depth, ..Place::default() });
        self.places.len() - 1
    }

    pub(super) fn flow(&mut self, sink: Sink, source: Location) {
        if sink.to == NOWHERE || sink.to == source && sink.derefs >= 0 {
            return;
        }
        if self.places[sink.to].escapes && sink.derefs < 0 {
            self.places[source].escape();
        } else {
            self.places[sink.to].sources.push(Sink { to: source, derefs: sink.derefs });
        }
    }

    /// Spreads escapes and writes backwards along the flows. Fails once `budget` steps are used up.
    pub(super) fn solve(&mut self, budget: &mut usize) -> Option<()> {
        let mut roots: VecDeque<Location> = (0..self.places.len()).collect();
        // For each place, the last walk that reached it and the fewest dereferences on that walk.
        let mut reached = vec![(0, 0); self.places.len()];
        let mut walks = 0;
        while let Some(root) = roots.pop_front() {
            walks += 1;
            if let Some(literal) = self.places[root].literal.filter(|_| self.places[root].called)
                && !std::mem::replace(&mut self.scopes[literal].results_lost, true)
            {
                roots.extend(&self.scopes[literal].results);
            }
            reached[root] = (walks, 0);
            let mut waiting = VecDeque::from([root]);
            while let Some(place) = waiting.pop_front() {
                let derefs = reached[place].1;
                if self.arrive(root, place, derefs) {
                    roots.push_back(place);
                    if self.places[place].escapes {
                        continue;
                    }
                }
                for source in self.places[place].sources.iter().filter(|source| !self.places[source.to].escapes) {
                    *budget = budget.checked_sub(1)?;
                    let total = derefs.max(0) + source.derefs;
                    if reached[source.to].0 != walks || reached[source.to].1 > total {
                        reached[source.to] = (walks, total);
                        waiting.push_back(source.to);
                    }
                }
            }
        }
        Some(())
    }

    /// Records that `place` flows to `root`, and tells whether that taught anything new about it.
    fn arrive(&mut self, root: Location, place: Location, derefs: i32) -> bool {
        let outlives = self.outlives(root, place);
        let Place { mutated, called, escapes, result, function, .. } = self.places[root];
        let place = &mut self.places[place];
        let before = (place.escapes, place.mutated, place.called);
        if derefs < 0 && outlives {
            place.escape();
        }
        if derefs <= 0 {
            place.mutated |= mutated;
            place.called |= called;
        }
        if place.is_parameter {
            let own_result = result.filter(|index| !escapes && function == place.function && *index < TRACKED_RESULTS);
            let sinks = [
                (outlives, own_result.map_or(HEAP, |index| FIRST_RESULT + index)),
                (mutated, MUTATOR),
                (called, CALLEE),
            ];
            for (_, sink) in sinks.into_iter().filter(|sink| sink.0) {
                match place.leaks.iter_mut().find(|leak| leak.0 == sink) {
                    Some(leak) => leak.1 = leak.1.min(derefs.max(0)),
                    None => place.leaks.push((sink, derefs.max(0))),
                }
            }
        }
        before != (place.escapes, place.mutated, place.called)
    }

    fn outlives(&self, holder: Location, held: Location) -> bool {
        let (a, b) = (&self.places[holder], &self.places[held]);
        if a.escapes || holder < FIRST_RESULT {
            return a.escapes;
        }
        if a.result.is_some() {
            return !self.encloses(b.function, a.function) || self.scopes[a.function].results_lost;
        }
        a.function == b.function && a.loop_depth < b.loop_depth || self.encloses(a.function, b.function)
    }

    fn encloses(&self, outer: usize, inner: usize) -> bool {
        std::iter::successors(self.scopes[inner].parent, |scope| self.scopes[*scope].parent).any(|scope| scope == outer)
    }
}

impl Place {
    fn escape(&mut self) {
        (self.escapes, self.mutated, self.called) = (true, true, true);
    }
}
