//! Records the path by which each value escapes, much as `go build -gcflags=-m=2` prints it. The notes change no
//! decision, and none are kept unless a view will show them.
//!
//! In `s := make([]int, 3); kept = s`, where `kept` is a package variable, the path of the array has two notes: it is
//! assigned to `s`, and it is stored in `kept`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Edge, Hole, Location};
use crate::diagnostic::Span;
use crate::go::tree::FuncId;
use crate::trace::Why;

/// A path with more notes than this loses some from its middle.
const MOST_NOTES: usize = 12;
/// How many notes such a shortened path keeps from its start. The others are from its end.
const NOTES_KEPT_AT_START: usize = 2;

/// One step on the path from an allocation to whatever makes it escape.
#[derive(Debug, Clone, PartialEq)]
pub(in crate::go::middle_end) enum Note {
    /// A step that the page can show as it is, with the code that takes the step.
    Reason(Why, Option<Span>),
    /// The call at `span` passes the value to a parameter that leaks to the heap. The path goes on inside `func`, and
    /// that part is in [`Escapes::leak_causes`](super::Escapes::leak_causes).
    Argument { func: FuncId, param: usize, span: Option<Span> },
    /// The path ends in a result of this function.
    Result(FuncId),
    /// The path ends in an allocation that is too large for the stack, or whose size is not known.
    Size,
}

/// The notes of a hole or an edge, as a linked list in [`Notes::lists`]. The number is the index of the list's first
/// entry plus 1, or 0 for the empty list.
#[derive(Debug, Clone, Copy)]
pub(super) struct NoteList(u32);

impl NoteList {
    pub(super) const EMPTY: Self = Self(0);
}

/// The notes of one batch.
#[derive(Default)]
pub(super) struct Notes {
    /// Whether notes are wanted. If they are not, everything else here stays empty.
    pub(super) is_on: bool,
    /// The entries of all [`NoteList`]s: a note, and the rest of its list.
    lists: Vec<(Note, NoteList)>,
    /// For each location that the current search has reached: the next location on the best path to the root, and the
    /// notes of the edge to it.
    best_step: FxHashMap<Location, (Location, NoteList)>,
    /// Like `best_step`, for the path that the search found first. These steps never form a cycle.
    first_step: FxHashMap<Location, (Location, NoteList)>,
    /// For each location that escapes, the path that makes it escape.
    pub(super) causes: FxHashMap<Location, Vec<Note>>,
    /// For each parameter that leaks to the heap, the path by which it does.
    pub(super) leak_causes: FxHashMap<Location, Vec<Note>>,
}

impl Notes {
    pub(super) fn reset(&mut self) {
        *self = Self { is_on: self.is_on, ..Self::default() };
    }

    /// Returns `hole` with one more note at the front of its list. `note` is called only if notes are wanted.
    pub(super) fn add(&mut self, mut hole: Hole, note: impl FnOnce() -> Option<Note>) -> Hole {
        if self.is_on
            && let Some(note) = note()
        {
            self.lists.push((note, hole.notes));
            hole.notes = NoteList(self.lists.len() as u32);
        }
        hole
    }

    /// Records that the current search has come to the source of `edge` from the edge's `destination`.
    pub(super) fn reach(&mut self, edge: Edge, destination: Location, is_first_path: bool) {
        if self.is_on {
            self.best_step.insert(edge.source, (destination, edge.notes));
            if is_first_path {
                self.first_step.insert(edge.source, (destination, edge.notes));
            }
        }
    }

    fn iter(&self, list: NoteList) -> impl Iterator<Item = Note> {
        let first_entry = |list: NoteList| self.lists.get((list.0 as usize).checked_sub(1)?);
        std::iter::successors(first_entry(list), move |(_, rest)| first_entry(*rest)).map(|(note, _)| note.clone())
    }

    /// The path of a value that flows into `hole`, whose destination is already known to escape.
    pub(super) fn path_through(&self, hole: Hole) -> Vec<Note> {
        let onwards = self.causes.get(&hole.destination).into_iter().flatten().cloned();
        shortened(self.iter(hole.notes).chain(onwards).collect())
    }

    /// The path that the current search has found from `location` to `root`. It ends with the note `end`, or else with
    /// the path that makes the root escape. The number of locations on the way is added to `work`.
    pub(super) fn path_to_root(
        &self,
        mut location: Location,
        root: Location,
        end: Option<Note>,
        work: &mut usize,
    ) -> Vec<Note> {
        let mut path = Vec::new();
        let mut seen = FxHashSet::default();
        let mut steps = &self.best_step;
        while location != root {
            // The best steps can form a cycle, as when the nodes of a linked list hold each other's addresses. The
            // first steps always lead out of it.
            if !seen.insert(location) {
                steps = &self.first_step;
            }
            let (next, notes) = steps[&location];
            path.extend(self.iter(notes));
            location = next;
        }
        *work += seen.len();
        match end {
            Some(end) => path.push(end),
            None => path.extend(self.causes.get(&root).into_iter().flatten().cloned()),
        }
        shortened(path)
    }
}

fn shortened(mut path: Vec<Note>) -> Vec<Note> {
    if path.len() > MOST_NOTES {
        let excess = path.len() - MOST_NOTES;
        path.drain(NOTES_KEPT_AT_START..NOTES_KEPT_AT_START + excess);
    }
    path
}
