//! The graph of one batch: its locations, the edges between them, and holes (`escape/graph.go`). The
//! [parent module](super) defines these words.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::notes::{Note, NoteList, Notes};
use crate::go::library::Leak;
use crate::go::tree::FuncId;

/// A node of the [`Graph`]: a variable, an allocation, or a temporary that the analysis has made up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Location(pub(super) u32);

/// Where the value of an expression goes. In `p = *x`, the hole for `x` has the destination `p` and 1 dereference.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hole {
    pub(super) destination: Location,
    /// How many times the value is dereferenced on its way to the destination. It is −1 if its address goes there.
    pub(super) derefs: i32,
    /// Whether the operator right around the expression is `&`. In `*&x` it is, although `derefs` is 0.
    pub(super) takes_address: bool,
    /// What the code does with the value on the way, for the explanation of an escape.
    pub(super) notes: NoteList,
}

// Every graph starts with the locations of these four holes. See `Graph::reset`.

/// The hole for a value that is not kept, such as the operand of `len`.
pub(super) const DISCARD: Hole = Location(0).as_hole();
/// The hole for a value that is stored on the heap, or anywhere else that the analysis can't follow.
pub(super) const HEAP: Hole = Location(1).as_hole();
/// The hole for a pointer or slice that the program writes through, such as `s` in `s[0] = 1`.
pub(super) const MUTATOR: Hole = Location(2).as_hole();
/// The hole for a function value that is called where the analysis does not know the callee, and whose results are used.
pub(super) const CALLEE: Hole = Location(3).as_hole();

impl Location {
    /// The hole for a value that is assigned to this location as it is.
    pub(super) const fn as_hole(self) -> Hole {
        Hole { destination: self, derefs: 0, takes_address: false, notes: NoteList::EMPTY }
    }
}

impl Hole {
    /// The hole for `x`, if this is the hole for `x` with so many more dereferences.
    pub(super) fn shift(self, derefs: i32) -> Self {
        Self { derefs: self.derefs + derefs, takes_address: derefs < 0, ..self }
    }

    /// The hole for `x`, if this is the hole for `*x`.
    pub(super) fn deref(self) -> Self {
        self.shift(1)
    }

    /// The hole for `x`, if this is the hole for `&x`.
    pub(super) fn address(self) -> Self {
        self.shift(-1)
    }

    pub(super) fn is_discard(self) -> bool {
        self.destination == DISCARD.destination
    }
}

/// What a location stands for, as far as that matters for solving the graph.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A local variable, an allocation or a temporary.
    Plain,
    Parameter,
    /// The result with this position among its function's results.
    Result(usize),
    /// The copy of a value that a conversion to an interface makes, and that the interface points to.
    Box,
    /// The function value that this function literal evaluates to, with the variables that it captures.
    Closure(FuncId),
    /// The location of [`MUTATOR`] or [`CALLEE`]. It marks how a value is used, and does not keep the value alive.
    Use,
}

/// Where a function lets one parameter flow, each with the fewest dereferences on any path there. In
/// `func first(s []*int) *int { return s[0] }`, `s` leaks to result 0 with 1 dereference.
pub(super) type Leaks = SmallVec<[(Leak, i32); 2]>;

/// A flow into a location.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) source: Location,
    pub(super) derefs: i32,
    pub(super) notes: NoteList,
}

/// What the graph knows about one [`Location`].
pub(super) struct LocationData {
    pub(super) role: Role,
    /// The function or function literal that the location belongs to.
    pub(super) function: FuncId,
    /// The loop depth at which the location is declared or allocated.
    pub(super) loop_depth: u32,
    /// The edges that lead into this location.
    pub(super) edges: SmallVec<[Edge; 2]>,
    /// Whether the location must be on the heap.
    pub(super) escapes: bool,
    /// Whether the program may write to the location, or through a pointer that it holds.
    pub(super) mutated: bool,
    /// Whether the location may hold a function value that is called where the analysis can't follow the results.
    pub(super) called: bool,
    /// Whether the program takes the location's address anywhere.
    pub(super) address_taken: bool,
    /// For a variable, whether it is assigned after its declaration in a way that a closure could notice.
    pub(super) reassigned: bool,
    /// For a variable, whether the walk has come to a closure that captures it.
    pub(super) captured: bool,
    /// For a parameter, the leaks that have been found so far.
    pub(super) leaks: Leaks,
    /// While solving: whether the location is waiting to be the root of a search.
    pub(super) queued: bool,
    /// While solving: the number of the last search that has reached this location.
    pub(super) last_search: u32,
    /// While solving: the fewest dereferences on any path from here to the root of that search.
    pub(super) derefs_to_root: i32,
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) locations: Vec<LocationData>,
    /// For each function literal, the function whose body it is in.
    pub(super) parents: FxHashMap<FuncId, FuncId>,
    /// The function literals that may have callers which the analysis can't see. Anything may happen to their results.
    pub(super) results_lost: FxHashSet<FuncId>,
    /// To how many of a function's results a parameter can leak. A flow to a later result counts as a leak to the heap.
    pub(super) tracked_results: usize,
    /// How many locations and edges solving has visited, in this batch and all earlier batches.
    pub(super) work: usize,
    pub(super) notes: Notes,
}

impl std::ops::Index<Location> for Graph {
    type Output = LocationData;

    fn index(&self, location: Location) -> &LocationData {
        &self.locations[location.0 as usize]
    }
}

impl std::ops::IndexMut<Location> for Graph {
    fn index_mut(&mut self, location: Location) -> &mut LocationData {
        &mut self.locations[location.0 as usize]
    }
}

impl Graph {
    /// Starts the graph of a new batch, of which `function` is a member. It has only the locations of [`DISCARD`],
    /// [`HEAP`], [`MUTATOR`] and [`CALLEE`], in that order.
    pub(super) fn reset(&mut self, function: FuncId) {
        self.locations.clear();
        self.notes.reset();
        for role in [Role::Plain, Role::Plain, Role::Use, Role::Use] {
            self.add(role, function, 0);
        }
        self.escape(HEAP.destination, |_| Vec::new());
        self[MUTATOR.destination].mutated = true;
        self[CALLEE.destination].called = true;
    }

    pub(super) fn add(&mut self, role: Role, function: FuncId, loop_depth: u32) -> Location {
        self.locations.push(LocationData {
            role,
            function,
            loop_depth,
            edges: SmallVec::new(),
            escapes: false,
            mutated: false,
            called: false,
            address_taken: false,
            reassigned: false,
            captured: false,
            leaks: Leaks::new(),
            queued: false,
            last_search: 0,
            derefs_to_root: 0,
        });
        Location(self.locations.len() as u32 - 1)
    }

    /// Marks `location` as escaping. Any code may then reach it, so it also counts as mutated and called. `cause` gives
    /// the explanation, if one is wanted.
    pub(super) fn escape(&mut self, location: Location, cause: impl FnOnce(&Notes) -> Vec<Note>) {
        if self.notes.is_on {
            self.notes.causes.insert(location, cause(&self.notes));
        }
        let data = &mut self[location];
        data.escapes = true;
        data.mutated = true;
        data.called = true;
    }

    /// Records that the value of `source` flows into `hole` (`flow` in `escape/graph.go`).
    pub(super) fn flow(&mut self, hole: Hole, source: Location) {
        self[source].address_taken |= hole.takes_address;
        // If the address goes to a location that is already known to escape, the source escapes, and needs no edge.
        if hole.derefs < 0 && self[hole.destination].escapes {
            if !self[source].escapes {
                self.escape(source, |notes| notes.path_through(hole));
            }
            return;
        }
        // An assignment such as `p = p` or `p = p.next` lets `p` reach nothing new.
        let is_flow_to_itself = hole.destination == source && hole.derefs >= 0;
        if !hole.is_discard() && !is_flow_to_itself {
            self[hole.destination].edges.push(Edge { source, derefs: hole.derefs, notes: hole.notes });
        }
    }
}
