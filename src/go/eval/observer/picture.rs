//! The drawn part of a frame, and the questions that decide whether a statement's picture is worth showing.

use std::rc::Rc;

use super::cells::Contents;
use super::changes::Changes;
use super::scene::ArrayKey;
use crate::trace::{Array, ArrayState, Change, Copied, Event, Reference, Refers};

/// The references and arrays at one moment. Unlike in a finished frame, an array's number is its position in `arrays`.
#[derive(Clone)]
pub(super) struct Picture {
    pub(super) references: Vec<Reference>,
    pub(super) arrays: Vec<Array>,
    /// What identifies each array from one picture to the next: the `birth` of its heap object, and its key. The key
    /// alone is not enough, because the heap uses the addresses of freed objects again.
    pub(super) keys: Vec<(u64, ArrayKey)>,
    pub(super) copies: Vec<Copied>,
    pub(super) events: Vec<Event>,
    pub(super) contents: Rc<Contents>,
    /// How many heap objects had been made when the picture was taken. An object with a `birth` from here on is newer.
    pub(super) births: u64,
    /// The names of the running calls that the reader is shown, with the outermost first.
    pub(super) calls: Rc<[String]>,
    /// Whether the picture has all the references and arrays. It has only some if there are very many.
    pub(super) is_complete: bool,
}

/// The earlier state that a new picture is compared with, to decide what it highlights.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'c> {
    /// The picture at the start of the statement, or `None` if nothing is to be highlighted.
    pub(super) before: Option<&'c Picture>,
    /// What has happened since `before`.
    pub(super) changes: &'c Changes,
    /// The picture that the reader has seen last. Its arrays may not vanish from the new picture unexplained.
    pub(super) last: Option<&'c Picture>,
}

impl Picture {
    pub(super) fn is_empty(&self) -> bool {
        self.references.is_empty() && self.arrays.is_empty()
    }

    /// The same picture with nothing highlighted, and without the arrays that are garbage.
    pub(super) fn without_highlights(&self) -> Self {
        let kept: Vec<_> = (0..self.arrays.len()).filter(|at| self.arrays[*at].state.is_alive()).collect();
        let mut references = self.references.clone();
        for reference in &mut references {
            reference.changed = false;
            if let Some(array) = reference.refers.array_mut() {
                *array = kept.binary_search(array).expect("an array with a reference is alive");
            }
        }
        Self {
            references,
            arrays: kept.iter().map(|at| self.arrays[*at].without_highlights()).collect(),
            keys: kept.iter().map(|at| self.keys[*at]).collect(),
            copies: Vec::new(),
            events: Vec::new(),
            contents: Rc::clone(&self.contents),
            births: self.births,
            calls: Rc::clone(&self.calls),
            is_complete: self.is_complete,
        }
    }

    /// Whether an array that was in use in the picture `before` is garbage in this one.
    pub(super) fn has_dropped_from(&self, before: &Self) -> bool {
        let mut dropped = self.arrays.iter().zip(&self.keys).filter(|(array, _)| array.state == ArrayState::Garbage);
        dropped.any(|(_, (_, key))| before.unnamed_arrays().any(|old| old == *key))
    }

    /// Whether the picture highlights anything, or has a note about a short `copy`. New garbage does not count, since a
    /// variable that merely goes out of scope leaves garbage too.
    pub(super) fn shows_change(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::ShortCopy(..)))
            || self.references.iter().any(|reference| reference.changed)
            || self.arrays.iter().any(|array| {
                matches!(array.state, ArrayState::New | ArrayState::Temporary)
                    || array.cells.iter().any(|cell| cell.change != Change::None)
            })
    }

    /// Whether an element has been overwritten that is visible under several names, such as through two slices, or
    /// through a slice and the array's own variable.
    pub(super) fn shows_shared_write(&self) -> bool {
        let sharers = |position: usize, index: u64| {
            let windows = self.references.iter().filter_map(|reference| reference.refers.cells());
            windows.filter(|(array, cells)| *array == position && cells.contains(&index)).count()
        };
        self.arrays.iter().enumerate().any(|(position, array)| {
            let mut overwritten = array.cells.iter().filter(|cell| matches!(cell.change, Change::Written(Some(_))));
            overwritten.any(|cell| sharers(position, cell.index) + usize::from(array.variable.is_some()) > 1)
        })
    }

    /// The references that are in the picture `before`, but not in this one.
    pub(super) fn lost_from<'p>(&'p self, before: &'p Self) -> impl Iterator<Item = &'p Reference> {
        before.references.iter().filter(|old| !self.references.iter().any(|own| own.is_same_variable(old)))
    }

    /// What `reference` points at, in a form that can be compared between pictures: the array's position is replaced by
    /// its key.
    pub(super) fn destination(&self, reference: &Reference) -> (Refers, Option<ArrayKey>) {
        let mut refers = reference.refers.clone();
        let key = refers.array_mut().map(|array| self.keys[std::mem::take(array)].1);
        (refers, key)
    }

    /// The arrays that are in use, other than array variables and the bytes of strings.
    pub(super) fn unnamed_arrays(&self) -> impl Iterator<Item = ArrayKey> {
        let is_unnamed = |array: &Array| array.state.is_alive() && array.variable.is_none() && !array.is_text;
        self.arrays.iter().zip(&self.keys).filter(move |(array, _)| is_unnamed(array)).map(|(_, (_, key))| *key)
    }
}
