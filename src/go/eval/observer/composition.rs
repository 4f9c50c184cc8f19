//! Makes a frame of a scene: adds the arrays that have just been left or dropped, and marks what is new.

use super::album::Album;
use super::changes::{Changes, Transfer};
use super::scene::{ArrayKey, Scene};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Pointer, object_of};
use crate::trace::{Array, ArrayState, Copied, Event, Frame, Occasion, Reference, Refers, Residence, Step};

impl Scene<'_, '_> {
    /// With how many cells and objects it looked at.
    pub(super) fn compose(mut self, album: &mut Album, occasion: Occasion) -> (Frame, u64) {
        let (reachable, mut work) = self.cx.heap.reachable(self.roots.iter().copied());
        let (in_scope, previous) = (self.arrays.len(), album.previous().cloned());
        let is_dropped = |pointer: Pointer| !reachable[object_of(pointer)];
        // The result of one call may wait in no variable while the next begins.
        let shows_temporaries = album.changes.is_brief() && !matches!(occasion, Occasion::Entered(_));
        for (new, old) in album.changes.growths.iter().filter(|(new, _)| shows_temporaries && is_dropped(*new)) {
            let is_picked = self.watch.shown.picked.is_empty()
                || self.whole(*old).is_some_and(|old| self.arrays.contains_key(&old));
            self.whole(*new).filter(|_| is_picked).into_iter().for_each(|key| _ = self.arrays.entry(key).or_default());
        }
        let births = album.births;
        let is_fresh = |cx: &Context<'_>, key: &ArrayKey| cx.heap.object(key.start).birth >= births;
        let cx = self.cx;
        let copies = self.copies(&album.changes, |key| {
            shows_temporaries
                && is_fresh(cx, key)
                && is_dropped(key.start)
                && cx.heap.object(key.start).residence != Residence::Unknown
        });
        let was_in_use = |old: &&Array| {
            !matches!(old.state, ArrayState::Garbage | ArrayState::Temporary) && old.variable.is_none() && !old.is_text
        };
        for old in previous.iter().flat_map(|frame| &frame.arrays).filter(was_in_use) {
            if is_dropped(album.arrays[old.number].start) && !album.result_in_flight {
                self.arrays.entry(album.arrays[old.number]).or_default();
            }
        }
        let known = album.arrays.len();
        // An array that is copied from is older than its copy, even if both appear here for the first time.
        album.arrays.extend(copies.iter().filter_map(|copy| self.arrays.get_index(copy.from.0)).map(|entry| *entry.0));
        let numbers: Vec<_> = self.arrays.keys().map(|key| album.arrays.insert_full(*key).0).collect();
        album.lettered.extend(
            self.arrays.values().zip(&numbers).filter(|(found, _)| found.variable.is_none()).map(|pair| pair.1),
        );
        let mut arrays = Vec::new();
        for (position, (key, found)) in self.arrays.iter().enumerate() {
            let (number, object) = (numbers[position], cx.heap.object(key.start));
            let is_new = number >= known && is_fresh(cx, key);
            let state = match position >= in_scope && is_dropped(key.start) {
                true if is_new => ArrayState::Temporary,
                true => ArrayState::Garbage,
                false if copies.iter().any(|copy| copy.moved && copy.from.0 == position) => ArrayState::StillInUse,
                false if is_new => ArrayState::New,
                false => ArrayState::Unchanged,
            };
            let before = previous.iter().flat_map(|frame| &frame.arrays).find(|array| array.number == number);
            let in_use = self.in_use(position);
            arrays.push(Array {
                number,
                letter: if found.variable.is_some() { 0 } else { album.lettered.range(..number).count() },
                variable: found.variable.clone(),
                element: cx.types.name(key.element),
                len: key.len,
                residence: object.residence,
                is_text: self.is_text(position, *key),
                state,
                cells: self.cells(position, &album.changes, before, state),
                kept: if found.variable.is_none() && position < in_scope {
                    self.kept(*key, &in_use, &reachable, &mut work)
                } else {
                    Default::default()
                },
            });
        }
        arrays.sort_by_cached_key(|array| array.number);
        for reference in &mut self.references {
            if let Refers::Window(array, ..) | Refers::Substring(array, ..) | Refers::Element(array, _) =
                &mut reference.refers
            {
                *array = numbers[*array];
            }
            let is_same = |old: &Reference| {
                (&old.name, &old.scope, &old.refers) == (&reference.name, &reference.scope, &reference.refers)
            };
            reference.changed = !previous.iter().flat_map(|frame| &frame.variables).any(is_same);
        }
        let renumbered = |copy: Copied| Copied {
            from: (numbers[copy.from.0], copy.from.1),
            to: (numbers[copy.to.0], copy.to.1),
            ..copy
        };
        // An event may be about a slice that is not drawn.
        let is_told = |event: &&Event| match event {
            Event::Outgrown(..) | Event::LeftStack => copies.iter().any(|copy| copy.moved),
            Event::ShortCopy(..) | Event::GrownInBuffer => self.watch.shown.picked.is_empty(),
        };
        let mut events: Vec<_> =
            album.changes.events.iter().filter(is_told).copied().filter(|_| album.changes.is_brief()).collect();
        events.dedup();
        let frame = Frame {
            statement: String::new(),
            title: None,
            occasion,
            operands: Vec::new(),
            variables: self.references,
            arrays,
            copies: copies.into_iter().map(renumbered).collect(),
            events,
            step: Step::default(),
        };
        (frame, work)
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
        let stride = |key: &ArrayKey| self.cx.types.cells(key.element) as u64;
        for Transfer { to, from, cells, moved } in changes.copies.iter().rev().copied() {
            let holds = |(_, key): &(usize, ArrayKey)| (key.start..key.start + key.len * stride(key)).contains(&to);
            let Some((target, key)) = self.arrays.keys().copied().enumerate().find(holds) else { continue };
            let Some((source, start)) = self.array_around(from, key.element) else { continue };
            let is_left = moved && (target < drawn || changes.is_brief());
            if from == to
                || cells < stride(&key)
                || !(is_left || self.arrays.contains_key(&source) || is_temporary(&source))
            {
                continue;
            }
            let (count, at) = (cells / stride(&key), (to - key.start) / stride(&key));
            let entry = self.arrays.entry(source);
            copies.insert(0, Copied { from: (entry.index(), start), to: (target, at), count, moved });
            entry.or_default().landmarks.extend([start, start + count - 1]);
            self.arrays[target].landmarks.extend([at, at + count - 1]);
        }
        copies
    }
}
