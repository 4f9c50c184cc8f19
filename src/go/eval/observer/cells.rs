//! Chooses which elements of an array a picture draws, gives each its text, and highlights those that have changed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::picture::Comparison;
use super::scene::{ArrayKey, Scene};
use crate::go::eval::Value;
use crate::go::eval::heap::{Pointer, Role, object_of};
use crate::go::eval::recording::describe::Describer;
use crate::go::types::Type;
use crate::trace::{ArrayState, Cell, Change, UNKNOWN_BYTE};

/// How many cells of an array are drawn if their texts are narrow. The cells where a slice starts or ends are drawn
/// even if that exceeds the limit.
const MOST_NARROW_CELLS: usize = 16;
/// How many cells of an array are drawn if one of the first has a text that is not narrow.
const MOST_WIDE_CELLS: usize = 10;
/// A cell's text counts as narrow if it has at most this many bytes.
const LONGEST_NARROW_TEXT: usize = 3;
/// A text with more characters than this is cut short, and ends in `…`.
const LONGEST_TEXT: usize = 24;
/// A cell lists at most this many items of a value such as a nested slice.
const MOST_ITEMS_IN_CELL: u64 = 5;
/// In a long array, this many ranges of newly written elements are sure to have their first and last cell drawn.
const WRITTEN_RANGES_WITH_ENDS: usize = 3;
/// If a slice is too long to draw in full, this many of its first cells are drawn where they fit.
const FIRST_CELLS_OF_LONG_SLICE: usize = 2;

/// A picture keeps a copy of an array of up to this many heap cells, so that a later picture can give the old value of
/// an element that was not drawn. For a longer array, only the drawn elements are kept.
const MOST_KEPT_CELLS: u64 = 4096;

/// The values in a picture's arrays. A later picture compares its own values with these, to find what has changed.
#[derive(Default)]
pub(super) struct Contents {
    /// The drawn elements, by array and index.
    drawn: FxHashMap<(ArrayKey, u64), Content>,
    /// Copies of the arrays that are only drawn in part. Arrays whose elements hold pointers are left out, since the
    /// pointers' targets may change or be freed.
    whole: FxHashMap<ArrayKey, Value>,
}

impl Contents {
    /// How many heap cells were copied into `whole`. The copying counts towards the run's step limit.
    pub(super) fn undrawn_cells(&self) -> usize {
        self.whole.values().map(|cells| cells.len()).sum()
    }
}

/// The value of one drawn element.
#[derive(Clone)]
struct Content {
    /// The text in the element's cell. This may be a character, or the name of a slice that is drawn elsewhere.
    text: String,
    /// The element's value written out, including what its pointers lead to. Unlike `text`, this does not depend on how
    /// the rest of the picture is drawn.
    value: String,
}

impl Scene<'_, '_> {
    /// The cells to draw for the array at `position` in the scene. Their values are added to `contents`.
    pub(super) fn cells(
        &self,
        position: usize,
        Comparison { before, changes, .. }: Comparison<'_>,
        state: ArrayState,
        contents: &mut Contents,
    ) -> Vec<Cell> {
        let key = *self.arrays.get_index(position).expect("it is in the scene").0;
        let stride = self.cx.types.cells(key.element) as u64;
        let indexes = self.indexes(position, changes);
        let characters = self.as_characters(position, key, &indexes);
        // A new array that a composite literal or a conversion has filled gets no highlights on its cells, since all of
        // them would have one. The cells that an append has written to a new array are highlighted.
        let whole = key.start..key.start + key.len * stride;
        let is_initialized = matches!(state, ArrayState::New | ArrayState::Temporary)
            && changes.written.gaps(&whole).next().is_none()
            && !changes.growths.iter().any(|(new, _)| object_of(*new) == object_of(key.start))
            && !changes.copies.iter().any(|copy| copy.moved && whole.contains(&copy.to));
        let is_uncleared = self.cx.heap.object(key.start).role == Role::Uncleared;
        let mut cells = Vec::new();
        for (at, index) in indexes.iter().copied().enumerate() {
            let addresses = key.start + index * stride..key.start + (index + 1) * stride;
            let (text, character) = match &characters {
                _ if is_uncleared && self.cx.heap.read(addresses.start, 1)[0] == 0 => (UNKNOWN_BYTE.to_owned(), None),
                Some(characters) => characters[at].clone(),
                None => (shortened(self.text(key.element, addresses.start)), None),
            };
            let now = Content { text: text.clone(), value: self.describer().stored(key.element, addresses.start, 0) };
            let old = before.and_then(|before| {
                let held = |(key, index)| self.held(&before.contents, key, index, characters.is_some());
                held((key, index)).or_else(|| held(self.origin(key, addresses.start, changes)?))
            });
            let was = old
                .filter(|old| old.value != now.value && old.text != now.text && !(is_uncleared && old.value == "0"))
                .map(|old| old.text);
            let change = match was {
                _ if is_initialized => Change::None,
                was if changes.written.overlaps(&addresses) => Change::Written(was),
                // The value has changed without a write. That happens when a stack buffer is used again, and the old
                // elements beyond the slice's new length are cleared.
                Some(was) if !self.cx.types.layout(key.element).pointers => Change::Written(Some(was)),
                Some(was) if !self.has_own_header(key.element, addresses.start) => Change::Indirect(was),
                _ => Change::None,
            };
            contents.drawn.insert((key, index), now);
            cells.push(Cell { index, text, character, change });
        }
        let is_plain = !self.cx.types.layout(key.element).pointers;
        if is_plain && (indexes.len() as u64) < key.len && key.len * stride <= MOST_KEPT_CELLS {
            contents.whole.insert(key, self.cx.heap.read(key.start, (key.len * stride) as usize));
        }
        cells
    }

    /// The value that an element had in the earlier picture whose `contents` are given. If that picture did not draw
    /// the element, its text is made now, and is a character such as `'a'` only if `is_text` is set.
    fn held(&self, contents: &Contents, key: ArrayKey, index: u64, is_text: bool) -> Option<Content> {
        if let Some(drawn) = contents.drawn.get(&(key, index)) {
            return Some(drawn.clone());
        }
        let cells = &contents.whole.get(&key)?[index as usize * self.cx.types.cells(key.element)..];
        let value = self.describer().text(key.element, cells, 0);
        let letter = u8::try_from(cells[0]).ok().filter(|byte| is_text && byte.is_ascii_alphanumeric());
        Some(Content {
            text: letter.map_or_else(|| shortened(value.clone()), |byte| format!("'{}'", char::from(byte))),
            value,
        })
    }

    /// If the element at `address` was copied there because its slice moved to a new array, returns the old array and
    /// the element's index in it.
    fn origin(&self, key: ArrayKey, address: Pointer, changes: &Changes) -> Option<(ArrayKey, u64)> {
        let brought =
            changes.copies.iter().rfind(|copy| copy.moved && (copy.to..copy.to + copy.cells).contains(&address))?;
        self.array_around(brought.from + (address - brought.to), key.element)
    }

    /// The indexes of the elements to draw for the array at `position`. A short array is drawn in full. A long one gets
    /// its first and last element and those where a slice or a copy starts or ends. Any space that is left goes first
    /// to newly written elements, and then to the first elements of each slice.
    fn indexes(&self, position: usize, changes: &Changes) -> BTreeSet<u64> {
        let (key, found) = self.arrays.get_index(position).expect("it is in the scene");
        let stride = self.cx.types.cells(key.element) as u64;
        let is_narrow = |index: u64| self.text(key.element, key.start + index * stride).len() <= LONGEST_NARROW_TEXT;
        let starts_narrow = (0..key.len.min(MOST_NARROW_CELLS as u64)).all(is_narrow);
        let most = if starts_narrow { MOST_NARROW_CELLS } else { MOST_WIDE_CELLS };
        if key.len <= most as u64 {
            return (0..key.len).collect();
        }
        let mut indexes: BTreeSet<u64> =
            found.boundaries.iter().copied().filter(|index| *index < key.len).chain([0, key.len - 1]).collect();
        let whole = key.start..key.start + key.len * stride;
        let index = |cell: Pointer| (cell - key.start) / stride;
        let written: Vec<_> = changes
            .written
            .overlapping(&whole)
            .take(most)
            .map(|run| index(run.start.max(whole.start))..index(run.end.min(whole.end) - 1) + 1)
            .collect();
        indexes.extend(written.iter().take(WRITTEN_RANGES_WITH_ENDS).flat_map(|run| [run.start, run.end - 1]));
        let in_use = self.in_use(position);
        let starts = in_use.iter().flat_map(|cells| {
            let fits = cells.end - cells.start <= most as u64;
            cells.clone().take(if fits { most } else { FIRST_CELLS_OF_LONG_SLICE })
        });
        for index in written.iter().flat_map(|run| run.clone().take(most)).chain(starts).chain([1]) {
            if indexes.len() < most {
                indexes.insert(index);
            }
        }
        // The sign for omitted elements is as wide as a cell, so a gap of one element is drawn as the element itself.
        let lone_gaps: Vec<_> =
            indexes.iter().filter(|index| indexes.contains(&(**index + 2))).map(|index| index + 1).collect();
        indexes.into_iter().chain(lone_gaps).collect()
    }

    fn describer(&self) -> Describer<'_, '_> {
        Describer { cx: self.cx, most_items: MOST_ITEMS_IN_CELL, is_for_picture: true }
    }

    /// Whether the value at `address` is a slice that is drawn with a header of its own.
    fn has_own_header(&self, ty: Type, address: Pointer) -> bool {
        let is_slice = self.cx.types.shape(ty).is_slice() && self.cx.heap.read(address, 1)[0] != 0;
        is_slice && self.names.contains_key(&(address, ty))
    }

    /// The text for the element at `address`. If the element is a slice with its own header in the picture, the text is
    /// that header's name, such as `rows[1]`.
    fn text(&self, ty: Type, address: Pointer) -> String {
        if self.has_own_header(ty, address) {
            self.names[&(address, ty)].clone()
        } else {
            self.describer().stored(ty, address, 0)
        }
    }
}

/// Cuts `text` to at most [`LONGEST_TEXT`] characters.
pub(super) fn shortened(text: String) -> String {
    if text.chars().count() <= LONGEST_TEXT {
        text
    } else {
        text.chars().take(LONGEST_TEXT - 1).chain(['…']).collect()
    }
}
