//! Makes the picture of a deep recursion small enough to draw, by leaving out the calls in the middle.
//!
//! ```go
//! func walk(s []int) { if len(s) > 0 { walk(s[1:]) } }
//! ```
//!
//! Thirty calls deep, there are thirty slices `s`. The frame draws those of `main` and of the innermost calls, and a note
//! says how many calls it leaves out. This is done only when a frame is kept, so each highlight still comes from comparing
//! two whole pictures.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::picture::Picture;
use super::scene::ArrayKey;
use super::timeline::Timeline;
use super::variables::MOST_CALLS;
use crate::limits::{self, Limit};
use crate::trace::{Array, ArrayState, Change, Event, Reference, Retained, Scope};

/// The keys of some arrays, as in [`Picture::keys`].
pub(super) type Keys = FxHashSet<(u64, ArrayKey)>;

/// An array with at most this many drawn cells keeps them all, even if some were drawn only for slices that are left out.
const MOST_CELLS_KEPT: usize = 16;

impl Timeline<'_> {
    /// Returns `whole` if it can be drawn, and otherwise the picture with the most inner calls that can. `picked` is the
    /// number of names in the block's `vars`.
    pub(super) fn drawable(&mut self, whole: &Rc<Picture>, picked: usize) -> Result<Rc<Picture>, Limit> {
        if whole.fits() && self.undrawn_arrays.is_empty() {
            return Ok(Rc::clone(whole));
        }
        let inner = whole.calls.get(1..).unwrap_or_default();
        let fewer = (1..inner.len().min(MOST_CALLS)).rev().filter(|_| whole.is_complete);
        let with_inner_calls = |count: usize| whole.without_calls(&inner[..inner.len() - count], &self.undrawn_arrays);
        let Some(picture) = [inner.len()].into_iter().chain(fewer).map(with_inner_calls).find(Picture::fits) else {
            return Err(if whole.lacks_inner_calls() { Limit::FollowedSlices } else { Limit::DrawnSlices { picked } });
        };
        self.undrawn_arrays = whole.keys.iter().copied().filter(|key| !picture.keys.contains(key)).collect();
        Ok(Rc::new(picture))
    }
}

impl Picture {
    /// Whether a deep recursion has so many slices that the picture lacks those of its innermost calls.
    pub(super) fn lacks_inner_calls(&self) -> bool {
        !self.is_complete && self.calls.len() > MOST_CALLS && !self.fits()
    }

    fn fits(&self) -> bool {
        self.references.len() <= limits::DRAWN_SLICES && self.arrays.len() <= limits::DRAWN_ARRAYS
    }

    /// The picture without the variables of these `calls`, and without the arrays that only they lead to. Whatever is
    /// highlighted stays. `undrawn` are the arrays that the frame before has left out, which need no last appearance as
    /// garbage.
    fn without_calls(&self, calls: &[String], undrawn: &Keys) -> Self {
        // The body of a range over a function has the name of the call with the loop, which may be among those drawn.
        let drawn_calls = &self.calls[self.calls.len().min(1 + calls.len())..];
        let calls: FxHashSet<_> =
            calls.iter().filter(|call| !drawn_calls.contains(call) && **call != self.calls[0]).collect();
        let is_left_out = |scope: &Scope| matches!(scope, Scope::Call(name) if calls.contains(name));
        let (mut references, dropped): (Vec<_>, Vec<_>) =
            self.references.iter().cloned().partition(|reference| reference.changed || !is_left_out(&reference.scope));
        let [drawn_into, dropped_into] = [&references, &dropped].map(|references| {
            FxHashSet::from_iter(references.iter().filter_map(|reference| Some(reference.refers.cells()?.0)))
        });

        let (mut positions, mut arrays) = (Vec::new(), Vec::new());
        for (at, array) in self.arrays.iter().enumerate() {
            let is_needed = drawn_into.contains(&at)
                || matches!(array.state, ArrayState::New | ArrayState::Temporary)
                || array.cells.iter().any(|cell| cell.change != Change::None)
                || self.copies.iter().any(|copy| [copy.from.0, copy.to.0].contains(&at));
            let may_be_left_out = match &array.variable {
                Some((_, scope)) => is_left_out(scope),
                None => dropped_into.contains(&at) || undrawn.contains(&self.keys[at]),
            };
            if is_needed || !may_be_left_out {
                let array = if dropped_into.contains(&at) { self.array_for(at, &references) } else { array.clone() };
                arrays.push(Array { number: positions.len(), ..array });
                positions.push(at);
            }
        }

        let mut copies = self.copies.clone();
        let of_references = references.iter_mut().filter_map(|reference| reference.refers.array_mut());
        for array in of_references.chain(copies.iter_mut().flat_map(|copy| [&mut copy.from.0, &mut copy.to.0])) {
            *array = positions.binary_search(array).expect("an array with a reference or a copy is kept");
        }
        let note = (!calls.is_empty()).then_some(Event::CallsLeftOut(calls.len()));
        Self {
            references,
            arrays,
            keys: positions.iter().map(|at| self.keys[*at]).collect(),
            copies,
            events: self.events.iter().copied().chain(note).collect(),
            contents: Rc::clone(&self.contents),
            calls: Rc::clone(&self.calls),
            ..*self
        }
    }

    /// The array at `position`, as it is drawn if the picture has only these of its `references`.
    fn array_for(&self, position: usize, references: &[Reference]) -> Array {
        // A note on retained memory would name only the drawn slices, although the others use the array too.
        let mut array = Array { retained: Retained::default(), ..self.arrays[position].clone() };
        if array.cells.len() > MOST_CELLS_KEPT {
            let mut needed = vec![0, array.len - 1];
            for Reference { refers, .. } in references {
                if refers.cells().is_some_and(|(array, _)| array == position) {
                    needed.extend(refers.boundaries());
                }
            }
            for copy in &self.copies {
                for (_, start) in [copy.from, copy.to].into_iter().filter(|(array, _)| *array == position) {
                    needed.extend([start, start + copy.count - 1]);
                }
            }
            array.cells.retain(|cell| cell.change != Change::None || needed.contains(&cell.index));
        }
        array
    }
}
