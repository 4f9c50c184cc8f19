//! Completes a [`Scene`] and turns it into a [`Picture`].
//!
//! A scene starts with only the arrays that the drawn variables refer to. This module adds the other arrays that
//! explain a statement, and highlights what the statement has changed. For example:
//!
//! ```go
//! s := []int{1, 2}
//! s = append(s, 3)
//! ```
//!
//! After the append, `s` refers only to the new array. The picture also gets the old array, which is labelled as
//! garbage, and an arrow for the two elements that were copied.

use std::rc::Rc;

use super::cells::Contents;
use super::changes::{Changes, CopiedCells};
use super::picture::{Comparison, Picture};
use super::scene::{ArrayKey, Scene, SceneArray};
use crate::go::eval::heap::{Pointer, object_of};
use crate::go::types::{Shape, Type};
use crate::trace::{Array, ArrayState, Copied, Event, Reference, Refers, Residence, Scope};

/// A picture keeps at most this many arrays from earlier frames that are still in use, but that no drawn variable
/// refers to.
const MOST_UNNAMED_ARRAYS: usize = 4;

/// Which heap objects the program can still reach. Both lists are indexed by object number.
struct Reachability {
    /// Whether the object is reachable from a variable in scope, a deferred call, or a slice that a loop ranges over.
    surely: Vec<bool>,
    /// Whether the object is reachable from those same roots or from a hidden one, such as a compiler's temporary. A
    /// hidden root may be dead already, so an object that only such a root reaches may or may not be garbage.
    possibly: Vec<bool>,
}

impl Reachability {
    fn is_garbage(&self, pointer: Pointer) -> bool {
        !self.possibly[object_of(pointer)]
    }
}

impl Scene<'_, '_> {
    /// Makes the picture. `unnamed_roots` are the values that may keep arrays alive without being in a variable, and
    /// `calls` are the names for [`Picture::calls`].
    ///
    /// The second result is how many cells and objects were visited, which counts towards the run's step limit.
    pub(super) fn compose(
        mut self,
        comparison: Comparison<'_>,
        unnamed_roots: Vec<u64>,
        calls: Rc<[String]>,
    ) -> (Picture, u64) {
        let (heap, changes) = (&self.cx.heap, comparison.changes);
        let (surely, sure_work) = heap.reachable(self.roots.iter().copied());
        let (possibly, possible_work) = heap.reachable(self.roots.iter().copied().chain(unnamed_roots));
        let reach = Reachability { surely, possibly };
        let mut work = sure_work + possible_work;
        let births = comparison.before.map_or(heap.births(), |before| before.births);
        // An object is fresh if it was made after the picture that this one is compared with.
        let is_fresh = |pointer: Pointer| heap.object(pointer).birth >= births;

        // The arrays that are added from here on have no drawn variable that refers to them.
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
                ordinal: 0,
                hides_residence: false,
                variable: found.variable.clone(),
                element: self.cx.types.name(key.element),
                len: key.len,
                residence: heap.object(key.start).residence,
                is_text: self.is_text(position, *key),
                state,
                cells: self.cells(position, comparison, state, &mut contents),
                retained: if has_slices {
                    self.retained(*key, &self.in_use(position), &reach.surely, &mut work)
                } else {
                    Default::default()
                },
            });
        }
        let mut events = self.events(changes);
        if left_out > 0 {
            events.push(Event::LeftOut(left_out));
        }
        let keys = self.arrays.keys().map(|key| (heap.object(key.start).birth, *key)).collect();
        work += contents.undrawn_cells() as u64;
        let contents = Rc::new(contents);
        let mut picture = Picture {
            references: self.references,
            arrays,
            keys,
            copies,
            events,
            contents,
            births: heap.births(),
            calls,
            is_complete: self.is_complete,
        };
        if let Some(before) = comparison.before {
            let is_changed = |(reference, address): (&Reference, &Option<Pointer>)| {
                let is_as_before = |old: &Reference| {
                    old.is_same_variable(reference) && before.destination(old) == picture.destination(reference)
                };
                // A slice header in an element or a field can enter the picture, or get another name, without having
                // changed. So such a header is highlighted only if it is in a new object or was written to.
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

    /// Names each array that lies inside an element of another drawn array. With `var grid [2][3]int`, the slice
    /// `grid[1][:]` points into such an array. If that were not labelled `grid[1]`, it would look like a copy.
    fn name_inner_arrays(&mut self) {
        for position in 0..self.arrays.len() {
            let (inner, found) = self.arrays.get_index(position).expect("it is in the scene");
            let name_in = |(outer_position, (outer, outer_found)): (usize, (&ArrayKey, &SceneArray))| {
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

    /// The selectors and indexes, such as `.rows[2]`, that lead from the value of type `ty` at `start` to the array
    /// `inner` inside that value.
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

    /// Adds the arrays that an append has made but whose slice the statement has discarded, as in `_ = append(s, 1)`.
    fn add_dropped_results(&mut self, changes: &Changes, reach: &Reachability) {
        for (new, old) in changes
            .growths
            .iter()
            .filter(|(new, _)| changes.is_brief() && reach.is_garbage(*new) && !self.cx.heap.is_shuffled(*new))
        {
            let is_picked = self.observed.shown.picked.is_empty() || self.is_drawn(*old);
            if let Some(key) = self.whole(*new).filter(|_| is_picked) {
                self.arrays.entry(key).or_default();
            }
        }
    }

    /// Adds the arrays of the previous picture that no drawn variable refers to any more, so that no array vanishes
    /// unexplained. An array that has become garbage is drawn one last time. An array that is still in use stays,
    /// unless the `vars` setting limits what is drawn. Returns how many are left out for lack of space.
    fn add_arrays_seen_before(&mut self, comparison: Comparison<'_>, reach: &Reachability) -> usize {
        let (mut staying, mut left_out) = (0, 0);
        let seen: indexmap::IndexSet<_> =
            comparison.last.into_iter().chain(comparison.before).flat_map(Picture::unnamed_arrays).collect();
        for key in seen {
            let is_garbage = reach.is_garbage(key.start);
            if self.arrays.contains_key(&key)
                || self.cx.heap.is_shuffled(key.start)
                || is_garbage && self.may_be_overwritten(key)
                || !is_garbage && !self.observed.shown.picked.is_empty()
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

    /// Whether a newer array in the scene may occupy the same stack memory as `old`. In real Go, every iteration of a
    /// loop puts its array in the same stack slot, so drawing the old array beside the new one would be wrong.
    fn may_be_overwritten(&self, old: ArrayKey) -> bool {
        let object = |key: &ArrayKey| self.cx.heap.object(key.start);
        let is_successor = |key: &ArrayKey| {
            (key.element, key.len) == (old.element, old.len)
                && object(key).residence == Residence::Stack
                && object(key).birth > object(&old).birth
        };
        object(&old).residence == Residence::Stack && self.arrays.keys().any(is_successor)
    }

    /// The events that get a note under the frame, which are those about an array that is drawn.
    fn events(&self, changes: &Changes) -> Vec<Event> {
        let has_note = |(event, array): &&(Event, Pointer)| match event {
            // A `copy` into a slice of length 0 gets its note even if no array is drawn, since the slice may be nil.
            Event::ShortCopy(0, _) => self.observed.shown.picked.is_empty() || self.is_drawn(*array),
            _ => self.is_drawn(*array),
        };
        let noted = changes.events.iter().filter(has_note).filter(|_| changes.is_brief());
        let mut events: Vec<_> = noted.map(|(event, _)| *event).collect();
        events.dedup();
        events
    }

    /// Whether `pointer` points into any array of the scene.
    fn is_drawn(&self, pointer: Pointer) -> bool {
        self.arrays.keys().any(|key| self.holds(*key, pointer))
    }

    /// Whether `pointer` points into the array `key`.
    fn holds(&self, key: ArrayKey, pointer: Pointer) -> bool {
        (key.start..key.start + key.len * self.cx.types.cells(key.element) as u64).contains(&pointer)
    }

    /// The whole heap object that `pointer` points into, viewed as an array.
    fn whole(&self, pointer: Pointer) -> Option<ArrayKey> {
        Some(self.array_around(pointer, self.cx.heap.object(pointer).element)?.0)
    }

    /// Whether the array at `position` is labelled as the bytes of a string. An array that was made for a slice is not,
    /// even if a string now shares it, as the result of `strings.Builder.String` does.
    fn is_text(&self, position: usize, key: ArrayKey) -> bool {
        let is_string =
            |reference: &Reference| matches!(reference.refers, Refers::Substring(array, ..) if array == position);
        let residence = self.cx.heap.object(key.start).residence;
        residence == Residence::Borrowed || residence == Residence::Unknown && self.references.iter().any(is_string)
    }

    /// The copies to draw as arrows, which refer to arrays by their positions in the scene. A copy is drawn only if its
    /// destination is. Its source is added to the scene if a slice has moved out of it, or if it `is_temporary`.
    fn copies(&mut self, changes: &Changes, is_temporary: impl Fn(&ArrayKey) -> bool) -> Vec<Copied> {
        let (mut copies, drawn): (Vec<Copied>, _) = (Vec::new(), self.arrays.len());
        for CopiedCells { to, from, cells, moved } in changes.copies.iter().rev().copied() {
            // In an array of arrays, one address belongs to both the outer array and an inner one. The copy is drawn in
            // the first array of the scene in which it covers whole elements.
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
            // An array that was filled by a range over a map can't be drawn, since the order of its elements is random.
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
            entry.or_default().boundaries.extend([start, start + count - 1]);
            self.arrays[target].boundaries.extend([at, at + count - 1]);
        }
        copies
    }
}
