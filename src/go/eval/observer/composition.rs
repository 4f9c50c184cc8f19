//! Makes a picture of a scene: adds the arrays that no drawn variable leads to, and marks what a statement has changed.

use std::rc::Rc;

use super::cells::Contents;
use super::changes::{Changes, Transfer};
use super::scene::{ArrayKey, Found, Scene};
use crate::go::eval::heap::{Pointer, object_of};
use crate::go::types::{Shape, Type};
use crate::trace::{Array, ArrayState, Change, Copied, Event, Reference, Refers, Residence, Scope};

/// How many arrays stay in the picture when no drawn variable leads to them any more, though something else does.
const MOST_UNNAMED_ARRAYS: usize = 4;

/// What a frame draws. Its arrays are numbered by their positions.
#[derive(Clone)]
pub(super) struct Picture {
    pub(super) references: Vec<Reference>,
    pub(super) arrays: Vec<Array>,
    /// For each array, the birth of its object and where it is in that.
    pub(super) keys: Vec<(u64, ArrayKey)>,
    pub(super) copies: Vec<Copied>,
    pub(super) events: Vec<Event>,
    pub(super) contents: Rc<Contents>,
    /// How many objects had been made.
    births: u64,
}

/// What a picture's marks are relative to.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'c> {
    /// `None` for a picture without marks.
    pub(super) before: Option<&'c Picture>,
    /// What has happened since `before`.
    pub(super) changes: &'c Changes,
    /// The picture that the reader has seen last.
    pub(super) last: Option<&'c Picture>,
}

impl Picture {
    pub(super) fn is_empty(&self) -> bool {
        self.references.is_empty() && self.arrays.is_empty()
    }

    /// The same picture with no marks, and without the arrays that nothing uses.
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
        }
    }

    /// Whether an array that was in use `before` has become garbage.
    pub(super) fn has_dropped_from(&self, before: &Self) -> bool {
        let mut dropped = self.arrays.iter().zip(&self.keys).filter(|(array, _)| array.state == ArrayState::Garbage);
        dropped.any(|(_, (_, key))| before.unnamed_arrays().any(|old| old == *key))
    }

    /// Whether anything is marked. Garbage does not count, since a variable that goes out of scope makes some too.
    pub(super) fn shows_change(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::ShortCopy(..)))
            || self.references.iter().any(|reference| reference.changed)
            || self.arrays.iter().any(|array| {
                matches!(array.state, ArrayState::New | ArrayState::Temporary)
                    || array.cells.iter().any(|cell| cell.change != Change::None)
            })
    }

    /// Whether a cell has been overwritten that lies within the length of several slices.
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

    /// The references of `before` that this picture lacks.
    pub(super) fn lost_from<'p>(&'p self, before: &'p Self) -> impl Iterator<Item = &'p Reference> {
        before.references.iter().filter(|old| !self.references.iter().any(|own| own.is_same_variable(old)))
    }

    /// Where `reference` leads, in a form that can be compared between pictures.
    fn destination(&self, reference: &Reference) -> (Refers, Option<ArrayKey>) {
        let mut refers = reference.refers.clone();
        let key = refers.array_mut().map(|array| self.keys[std::mem::take(array)].1);
        (refers, key)
    }

    /// The arrays in use that are neither a variable nor a string.
    fn unnamed_arrays(&self) -> impl Iterator<Item = ArrayKey> {
        let is_unnamed = |array: &Array| array.state.is_alive() && array.variable.is_none() && !array.is_text;
        self.arrays.iter().zip(&self.keys).filter(move |(array, _)| is_unnamed(array)).map(|(_, (_, key))| *key)
    }
}

/// Which objects are still in use, by their numbers.
struct Reach {
    /// A variable in scope, a deferred call or a loop leads to it.
    surely: Vec<bool>,
    /// One of those or an unnamed root does.
    possibly: Vec<bool>,
}

impl Reach {
    fn is_garbage(&self, pointer: Pointer) -> bool {
        !self.possibly[object_of(pointer)]
    }
}

impl Scene<'_, '_> {
    /// With how many cells and objects it looked at.
    pub(super) fn compose(mut self, comparison: Comparison<'_>, unnamed_roots: Vec<u64>) -> (Picture, u64) {
        let (heap, changes) = (&self.cx.heap, comparison.changes);
        let (surely, sure_work) = heap.reachable(self.roots.iter().copied());
        let (possibly, possible_work) = heap.reachable(self.roots.iter().copied().chain(unnamed_roots));
        let (reach, mut work) = (Reach { surely, possibly }, sure_work + possible_work);
        let births = comparison.before.map_or(heap.births(), |before| before.births);
        let is_fresh = |pointer: Pointer| heap.object(pointer).birth >= births;

        let with_references = self.arrays.len();
        self.add_dropped_results(changes, &reach);
        let copies = self.copies(changes, |key| {
            changes.is_brief()
                && is_fresh(key.start)
                && reach.is_garbage(key.start)
                && heap.object(key.start).residence != Residence::Unknown
        });
        let left_out = self.add_arrays_seen_before(comparison, &reach);
        self.name_inner_arrays();

        let (mut arrays, mut contents) = (Vec::new(), Contents::default());
        for (position, (key, found)) in self.arrays.iter().enumerate() {
            let has_references = position < with_references;
            let is_left = copies.iter().any(|copy| copy.moved && copy.from.0 == position);
            let state = match (!has_references && reach.is_garbage(key.start), is_fresh(key.start)) {
                (true, true) => ArrayState::Temporary,
                (true, false) => ArrayState::Garbage,
                (false, true) => ArrayState::New,
                (false, false) if (is_left || !has_references) && reach.surely[object_of(key.start)] => {
                    ArrayState::StillInUse
                }
                (false, false) => ArrayState::Unchanged,
            };
            let has_slices = found.variable.is_none() && has_references;
            arrays.push(Array {
                number: position,
                letter: 0,
                variable: found.variable.clone(),
                element: self.cx.types.name(key.element),
                len: key.len,
                residence: heap.object(key.start).residence,
                is_text: self.is_text(position, *key),
                state,
                cells: self.cells(position, comparison, state, &mut contents),
                retained: if has_slices {
                    self.kept(*key, &self.in_use(position), &reach.surely, &mut work)
                } else {
                    Default::default()
                },
            });
        }
        let mut events = self.events(changes);
        events.extend((left_out > 0).then_some(Event::LeftOut(left_out)));
        let keys = self.arrays.keys().map(|key| (heap.object(key.start).birth, *key)).collect();
        work += contents.undrawn_cells() as u64;
        let contents = Rc::new(contents);
        let mut picture =
            Picture { references: self.references, arrays, keys, copies, events, contents, births: heap.births() };
        if let Some(before) = comparison.before {
            let is_changed = |(reference, address): (&Reference, &Option<Pointer>)| {
                let is_as_before = |old: &Reference| {
                    old.is_same_variable(reference) && before.destination(old) == picture.destination(reference)
                };
                // A header in an element or a field can come into the picture, or get another name, and be untouched.
                let is_touched = address.is_none_or(|header| is_fresh(header) || changes.written.contains(&header));
                reference.scope != Scope::Range && is_touched && !before.references.iter().any(is_as_before)
            };
            let changed: Vec<_> = picture.references.iter().zip(&self.addresses).map(is_changed).collect();
            for (reference, changed) in picture.references.iter_mut().zip(changed) {
                reference.changed = changed;
            }
        }
        (picture, work)
    }

    /// A slice such as `grid[1][:]` points into an element of another array. Without the name `grid[1]`, its array
    /// would look like a copy.
    fn name_inner_arrays(&mut self) {
        for position in 0..self.arrays.len() {
            let (inner, found) = self.arrays.get_index(position).expect("it is in the scene");
            let name_in = |(outer_position, (outer, outer_found)): (usize, (&ArrayKey, &Found))| {
                if outer == inner || !self.holds(*outer, inner.start) {
                    return None;
                }
                let index = (inner.start - outer.start) / self.cx.types.cells(outer.element) as u64;
                let element = outer.start + index * self.cx.types.cells(outer.element) as u64;
                let path = self.path_to(*inner, outer.element, element)?;
                let through_slice = |reference: &Reference| match reference.refers {
                    Refers::Slice(array, start, header)
                        if array == outer_position && (start..start + header.len).contains(&index) =>
                    {
                        Some((format!("{}[{}]{path}", reference.name, index - start), reference.scope.clone()))
                    }
                    _ => None,
                };
                let in_variable = outer_found
                    .variable
                    .as_ref()
                    .map(|(name, scope)| (format!("{name}[{index}]{path}"), scope.clone()));
                in_variable.or_else(|| self.references.iter().find_map(through_slice))
            };
            if found.variable.is_none() {
                self.arrays[position].variable = self.arrays.iter().enumerate().find_map(name_in);
            }
        }
    }

    /// The fields and indexes that lead from the value of type `ty` at `start` to the array `inner` in it.
    fn path_to(&self, inner: ArrayKey, ty: Type, start: Pointer) -> Option<String> {
        let types = self.cx.types;
        match *types.shape(ty) {
            Shape::Array(len, element) if inner == (ArrayKey { start, element, len }) => Some(String::new()),
            Shape::Array(_, element) => {
                let index = (inner.start - start).checked_div(types.cells(element) as u64)?;
                let rest = self.path_to(inner, element, start + index * types.cells(element) as u64)?;
                Some(format!("[{index}]{rest}"))
            }
            Shape::Struct(ref fields) => {
                let starts = types.offsets(ty).into_iter().map(|offset| start + offset.cells);
                let (field, start) = fields
                    .iter()
                    .zip(starts)
                    .rfind(|(field, start)| *start <= inner.start && types.cells(field.ty) > 0)?;
                Some(format!(".{}{}", field.name, self.path_to(inner, field.ty, start)?))
            }
            _ => None,
        }
    }

    /// Adds the arrays that an append has made, and that the statement has kept nowhere.
    fn add_dropped_results(&mut self, changes: &Changes, reach: &Reach) {
        for (new, old) in changes
            .growths
            .iter()
            .filter(|(new, _)| changes.is_brief() && reach.is_garbage(*new) && !self.cx.heap.is_shuffled(*new))
        {
            let is_picked = self.watch.shown.picked.is_empty() || self.is_drawn(*old);
            if let Some(key) = self.whole(*new).filter(|_| is_picked) {
                self.arrays.entry(key).or_default();
            }
        }
    }

    /// An array that the reader has seen stays until it is garbage, unless `vars` leaves out what holds it. Tells how
    /// many there is no room for.
    fn add_arrays_seen_before(&mut self, comparison: Comparison<'_>, reach: &Reach) -> usize {
        let (mut staying, mut left_out) = (0, 0);
        let seen: indexmap::IndexSet<_> =
            comparison.last.into_iter().chain(comparison.before).flat_map(Picture::unnamed_arrays).collect();
        for key in seen {
            let is_garbage = reach.is_garbage(key.start);
            if self.arrays.contains_key(&key)
                || self.cx.heap.is_shuffled(key.start)
                || is_garbage && self.may_be_overwritten(key)
                || !is_garbage && !self.watch.shown.picked.is_empty()
            {
                continue;
            }
            if is_garbage || staying < MOST_UNNAMED_ARRAYS {
                staying += usize::from(!is_garbage);
                self.arrays.entry(key).or_default();
            } else {
                left_out += 1;
            }
        }
        left_out
    }

    /// Each iteration of a loop uses the same place on the stack, so the next one's array may be where this one was.
    fn may_be_overwritten(&self, old: ArrayKey) -> bool {
        let object = |key: &ArrayKey| self.cx.heap.object(key.start);
        let is_successor = |key: &ArrayKey| {
            (key.element, key.len) == (old.element, old.len)
                && object(key).residence == Residence::Stack
                && object(key).birth > object(&old).birth
        };
        object(&old).residence == Residence::Stack && self.arrays.keys().any(is_successor)
    }

    /// Those that are about a drawn array.
    fn events(&self, changes: &Changes) -> Vec<Event> {
        let is_told = |(event, array): &&(Event, Pointer)| match event {
            // A slice with no room for the copy may have no array either.
            Event::ShortCopy(0, _) => self.watch.shown.picked.is_empty() || self.is_drawn(*array),
            _ => self.is_drawn(*array),
        };
        let told = changes.events.iter().filter(is_told).filter(|_| changes.is_brief());
        let mut events: Vec<_> = told.map(|(event, _)| *event).collect();
        events.dedup();
        events
    }

    fn is_drawn(&self, pointer: Pointer) -> bool {
        self.arrays.keys().any(|key| self.holds(*key, pointer))
    }

    fn holds(&self, key: ArrayKey, pointer: Pointer) -> bool {
        (key.start..key.start + key.len * self.cx.types.cells(key.element) as u64).contains(&pointer)
    }

    /// The object that `pointer` leads into, as an array.
    fn whole(&self, pointer: Pointer) -> Option<ArrayKey> {
        Some(self.array_around(pointer, self.cx.heap.object(pointer).element)?.0)
    }

    /// The bytes of a string, unless a slice has made them.
    fn is_text(&self, position: usize, key: ArrayKey) -> bool {
        let is_string =
            |reference: &Reference| matches!(reference.refers, Refers::Substring(array, ..) if array == position);
        let residence = self.cx.heap.object(key.start).residence;
        residence == Residence::Borrowed || residence == Residence::Unknown && self.references.iter().any(is_string)
    }

    /// The copies into drawn arrays, by position. An array that a slice has left is drawn too, and so is a temporary.
    fn copies(&mut self, changes: &Changes, is_temporary: impl Fn(&ArrayKey) -> bool) -> Vec<Copied> {
        let (mut copies, drawn): (Vec<Copied>, _) = (Vec::new(), self.arrays.len());
        for Transfer { to, from, cells, moved } in changes.copies.iter().rev().copied() {
            // The cells of an array of arrays are also those of the inner arrays. The copy is drawn in the first that
            // it fills whole elements of.
            let fits = |key: &ArrayKey| {
                let stride = self.cx.types.cells(key.element) as u64;
                self.holds(*key, to)
                    && self.holds(*key, to + cells - 1)
                    && (to - key.start).is_multiple_of(stride)
                    && cells.is_multiple_of(stride)
            };
            let Some((target, key)) = self.arrays.keys().copied().enumerate().find(|(_, key)| fits(key)) else {
                continue;
            };
            let Some((source, start)) = self.array_around(from, key.element) else { continue };
            let is_left = moved && (target < drawn || changes.is_brief());
            // What a range over a map has collected can't be drawn, since its order is left to chance.
            if from == to
                || self.cx.heap.is_shuffled(from)
                || !(is_left || self.arrays.contains_key(&source) || is_temporary(&source))
            {
                continue;
            }
            let stride = self.cx.types.cells(key.element) as u64;
            let (count, at) = (cells / stride, (to - key.start) / stride);
            let entry = self.arrays.entry(source);
            copies.insert(0, Copied { from: (entry.index(), start), to: (target, at), count, moved });
            entry.or_default().landmarks.extend([start, start + count - 1]);
            self.arrays[target].landmarks.extend([at, at + count - 1]);
        }
        copies
    }
}
