//! Picks the cells of an array that are worth drawing, and says what they hold.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::composition::Comparison;
use super::scene::{ArrayKey, Scene};
use crate::go::eval::Value;
use crate::go::eval::heap::{Pointer, Role, object_of};
use crate::go::eval::recording::describe::Describer;
use crate::go::types::Type;
use crate::trace::{ArrayState, Cell, Change, Refers, Residence};

/// How many cells are drawn, of up to three characters and of more. Those where a slice starts or ends always are.
const MOST_CELLS: [usize; 2] = [16, 10];
const LONGEST_TEXT: usize = 24;
const UNKNOWN_BYTE: &str = "?";

/// Of a longer array, a picture keeps only the drawn cells for a later one to compare with.
const MOST_KEPT_CELLS: u64 = 4096;

/// What a picture's arrays hold, for a later picture to compare with.
#[derive(Default)]
pub(super) struct Contents {
    /// By array and index.
    drawn: FxHashMap<(ArrayKey, u64), Content>,
    /// All cells of the arrays that are drawn in part, if they hold no pointers.
    whole: FxHashMap<ArrayKey, Value>,
}

impl Contents {
    pub(super) fn undrawn_cells(&self) -> usize {
        self.whole.values().map(|cells| cells.len()).sum()
    }
}

#[derive(Clone)]
struct Content {
    /// As it is drawn. That may be a character, or the name of a slice that is drawn elsewhere.
    text: String,
    /// Its value spelt out, with what its pointers lead to.
    value: String,
}

impl Scene<'_, '_> {
    /// The drawn cells of the array at `position`. It adds what they hold to `contents`.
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
        let spelt = self.spelt(position, key, &indexes);
        // That a literal or a conversion fills its new array goes without saying. What an append writes does not.
        let whole = key.start..key.start + key.len * stride;
        let is_initialized = matches!(state, ArrayState::New | ArrayState::Temporary)
            && changes.written.gaps(&whole).next().is_none()
            && !changes.growths.iter().any(|(new, _)| object_of(*new) == object_of(key.start))
            && !changes.copies.iter().any(|copy| copy.moved && whole.contains(&copy.to));
        let (is_uncleared, mut cells) = (self.cx.heap.object(key.start).role == Role::Uncleared, Vec::new());
        for (at, index) in indexes.iter().copied().enumerate() {
            let place = key.start + index * stride..key.start + (index + 1) * stride;
            let (text, character) = match &spelt {
                _ if is_uncleared && self.cx.heap.read(place.start, 1)[0] == 0 => (UNKNOWN_BYTE.to_owned(), None),
                Some(spelt) => spelt[at].clone(),
                None => (shortened(self.text(key.element, place.start)), None),
            };
            let now = Content { text: text.clone(), value: self.describer().stored(key.element, place.start, 0) };
            let old = before.and_then(|before| {
                let held = |(key, index)| self.held(&before.contents, key, index, spelt.is_some());
                held((key, index)).or_else(|| held(self.origin(key, place.start, changes)?))
            });
            let was = old
                .filter(|old| old.value != now.value && old.text != now.text && !(is_uncleared && old.value == "0"))
                .map(|old| old.text);
            let change = match was {
                _ if is_initialized => Change::None,
                was if changes.written.overlaps(&place) => Change::Written(was),
                // A stack buffer that is used again loses the old elements beyond the slice's new length.
                Some(was) if !self.cx.types.layout(key.element).pointers => Change::Written(Some(was)),
                Some(was) if !self.has_own_header(key.element, place.start) => Change::Indirect(was),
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

    /// What a cell held in an earlier picture. If that did not draw it, a letter is shown as one only if the array `is_text`.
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

    /// The array and the index that the element at `address` came from, if a slice has moved and brought it along.
    fn origin(&self, key: ArrayKey, address: Pointer, changes: &Changes) -> Option<(ArrayKey, u64)> {
        let brought =
            changes.copies.iter().rfind(|copy| copy.moved && (copy.to..copy.to + copy.cells).contains(&address))?;
        self.array_around(brought.from + (address - brought.to), key.element)
    }

    /// Cells that were just written are the last to be left out.
    fn indexes(&self, position: usize, changes: &Changes) -> BTreeSet<u64> {
        let (key, found) = self.arrays.get_index(position).expect("it is in the scene");
        let stride = self.cx.types.cells(key.element) as u64;
        let is_narrow = |index: u64| self.text(key.element, key.start + index * stride).len() <= 3;
        let most = MOST_CELLS[usize::from(!(0..key.len.min(MOST_CELLS[0] as u64)).all(is_narrow))];
        if key.len <= most as u64 {
            return (0..key.len).collect();
        }
        let mut indexes: BTreeSet<u64> =
            found.landmarks.iter().copied().filter(|index| *index < key.len).chain([0, key.len - 1]).collect();
        let whole = key.start..key.start + key.len * stride;
        let index = |cell: Pointer| (cell - key.start) / stride;
        let written: Vec<_> = changes
            .written
            .overlapping(&whole)
            .take(most)
            .map(|run| index(run.start.max(whole.start))..index(run.end.min(whole.end) - 1) + 1)
            .collect();
        indexes.extend(written.iter().take(3).flat_map(|run| [run.start, run.end - 1]));
        let in_use = self.in_use(position);
        let starts = in_use
            .iter()
            .flat_map(|cells| cells.clone().take(if cells.end - cells.start <= most as u64 { most } else { 2 }));
        for index in written.iter().flat_map(|run| run.clone().take(most)).chain(starts).chain([1]) {
            indexes.extend((indexes.len() < most).then_some(index));
        }
        // A gap of one cell takes as much room as the cell.
        let lone_gaps: Vec<_> =
            indexes.iter().filter(|index| indexes.contains(&(**index + 2))).map(|index| index + 1).collect();
        indexes.into_iter().chain(lone_gaps).collect()
    }

    /// The cells as characters, if they are bytes or runes that hold text. Numbers that the source spells out are none.
    fn spelt(&self, position: usize, key: ArrayKey, indexes: &BTreeSet<u64>) -> Option<Vec<(String, Option<char>)>> {
        let (element, heap) = (self.cx.types.underlying(key.element), &self.cx.heap);
        [Type::BYTE, Type::RUNE].contains(&element).then_some(())?;
        let code = |index: u64| heap.read(key.start + index, 1)[0];
        let is_string = heap.object(key.start).residence == Residence::Borrowed
            || self
                .references
                .iter()
                .any(|reference| matches!(reference.refers, Refers::Substring(array, ..) if array == position));
        let is_legible = |c: &char| !c.is_control() || "\n\t\r".contains(*c);
        let starting_at = |index: u64| {
            heap.bytes(key.start + index, (key.len - index).min(4)).utf8_chunks().next()?.valid().chars().next()
        };
        let cell = |index: &u64| match code(*index) {
            0 => Some(("0".to_owned(), None)),
            byte @ 0x80.. if element == Type::BYTE => {
                let is_inside = (1..=3.min(*index))
                    .any(|back| starting_at(index - back).is_some_and(|c| c.len_utf8() as u64 > back));
                let starts = starting_at(*index).filter(is_legible);
                (is_string || is_inside || starts.is_some()).then(|| (format!("0x{byte:02x}"), starts))
            }
            code => {
                let c = char::from_u32(code.try_into().ok()?).filter(|c| is_string || is_legible(c))?;
                Some((if c == '"' { "'\"'".to_owned() } else { format!("'{}'", c.escape_debug()) }, None))
            }
        };
        let codes: Vec<_> = indexes.iter().map(|index| code(*index)).filter(|code| *code != 0).collect();
        let numbers = codes.iter().filter(|code| self.watch.numbers.contains(code)).count();
        // Other 32-bit integers are rarely text unless some of it is ASCII, or in a script that tutorials use.
        let is_usual = element == Type::BYTE
            || codes
                .iter()
                .any(|code| matches!(code, 0x41..=0x7A | 0x3040..=0x9FFF | 0xAC00..=0xD7A3 | 0x1F300..=0x1FAFF));
        let is_text =
            is_string || 2 * numbers < codes.len() && is_usual && self.watch.source.contains(['"', '\'', '`']);
        indexes.iter().map(cell).collect::<Option<_>>().filter(|_| is_text)
    }

    fn describer(&self) -> Describer<'_, '_> {
        Describer { cx: self.cx, most_items: 5, quotes_words: true }
    }

    /// Whether the value at `address` is a slice that is drawn with a header of its own.
    fn has_own_header(&self, ty: Type, address: Pointer) -> bool {
        let is_slice = self.cx.types.shape(ty).is_slice() && self.cx.heap.read(address, 1)[0] != 0;
        is_slice && self.names.contains_key(&(address, ty))
    }

    /// A slice that has its own header in the picture goes by its name.
    fn text(&self, ty: Type, address: Pointer) -> String {
        if self.has_own_header(ty, address) {
            self.names[&(address, ty)].clone()
        } else {
            self.describer().stored(ty, address, 0)
        }
    }
}

pub(super) fn shortened(text: String) -> String {
    if text.chars().count() <= LONGEST_TEXT {
        text
    } else {
        text.chars().take(LONGEST_TEXT - 1).chain(['…']).collect()
    }
}
