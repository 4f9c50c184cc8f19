//! Picks the cells of an array that are worth drawing, and says what they hold.

use std::collections::BTreeSet;

use super::Changes;
use super::scene::{ArrayKey, Found, Scene};
use crate::go::eval::fmt::float_text;
use crate::go::eval::heap::Pointer;
use crate::go::eval::slices::Slice;
use crate::go::eval::strings::lossy;
use crate::go::types::{Shape, Type};
use crate::trace::{Array, ArrayState, Cell, Change};

/// An array of up to this many is drawn whole.
const SHORT: u64 = 10;
/// How many separate runs of written cells are sure to be drawn.
const MOST_RUNS: usize = 3;
const LONGEST_TEXT: usize = 24;

impl Scene<'_, '_> {
    pub(super) fn cells(
        &self,
        key: ArrayKey,
        found: &Found,
        changes: &Changes,
        before: Option<&Array>,
        state: ArrayState,
    ) -> Vec<Cell> {
        let stride = self.machine.types.cells(key.element) as u64;
        let whole = key.start..key.start + key.len * stride;
        let mut indexes: BTreeSet<u64> = (0..if key.len <= SHORT { key.len } else { 2 }).chain([key.len - 1]).collect();
        indexes.extend(found.landmarks.iter().filter(|index| **index < key.len));
        for run in changes.written.overlapping(&whole).take(MOST_RUNS) {
            indexes.extend(
                [run.start.max(whole.start), run.end.min(whole.end) - 1].map(|cell| (cell - key.start) / stride),
            );
        }
        // A gap of one cell takes as much room as the cell.
        let lone_gaps: Vec<_> =
            indexes.iter().filter(|index| indexes.contains(&(**index + 2))).map(|index| index + 1).collect();
        indexes.extend(lone_gaps);
        let cell = |index: u64| {
            let place = key.start + index * stride..key.start + (index + 1) * stride;
            let text = shortened(self.text(key.element, place.start, 0));
            let change = if state == ArrayState::Garbage {
                Change::None
            } else if changes.written.overlaps(&place) {
                let old = before.and_then(|array| array.cells.iter().find(|cell| cell.index == index));
                Change::Written(old.map(|cell| cell.text.clone()).filter(|old| *old != text))
            } else if changes.carried.overlaps(&place) {
                Change::Carried
            } else {
                Change::None
            };
            Cell { index, text, change }
        };
        indexes.into_iter().map(cell).collect()
    }

    /// Much like `%v`, but with strings quoted, and without calling the program's methods.
    fn text(&self, ty: Type, address: Pointer, depth: usize) -> String {
        let (types, heap) = (self.machine.types, &self.machine.heap);
        let value = heap.read(address, types.cells(ty).min(3));
        let list = |open: &str, parts: &mut dyn Iterator<Item = (Type, Pointer)>, close: &str| {
            let texts: Vec<_> =
                parts.take(LONGEST_TEXT / 2).map(|(ty, address)| self.text(ty, address, depth + 1)).collect();
            format!("{open}{}{close}", texts.join(" "))
        };
        let elements = |element: Type, start: Pointer, len: u64| {
            list("[", &mut (0..len).map(|at| (element, start + at * types.cells(element) as u64)), "]")
        };
        match *types.shape(ty) {
            _ if depth > 2 => "…".to_owned(),
            Shape::Bool => (value[0] == 1).to_string(),
            Shape::Int(int) if int.signed => (value[0] as i64).to_string(),
            Shape::Int(_) => value[0].to_string(),
            Shape::Float(bits) => float_text(f64::from_bits(value[0]), bits, 'g', None),
            Shape::String => {
                let start = lossy(&heap.bytes(value[0], value[1].min(4 * LONGEST_TEXT as u64)));
                let escaped =
                    start.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() });
                format!("\"{}\"", escaped.collect::<String>())
            }
            Shape::Array(len, element) => elements(element, address, len),
            Shape::Struct(ref fields) => list(
                "{",
                &mut fields.iter().zip(types.offsets(ty)).map(|(field, at)| (field.ty, address + at.cells)),
                "}",
            ),
            _ if value[0] == 0 => "nil".to_owned(),
            // A slice that has its own header in the picture goes by its name.
            Shape::Slice(element) => match self.names.get(&(address, ty)).filter(|_| depth == 0) {
                Some(name) => name.clone(),
                None => elements(element, Slice::of(&value).array, value[1]),
            },
            Shape::Pointer(to) => format!("&{}", self.text(to, value[0], depth + 1)),
            Shape::Interface(_) => self.text(Type(value[0] as u32 - 1), value[1], depth + 1),
            Shape::Map(..) => "map".to_owned(),
            Shape::Func(_) => "func".to_owned(),
            _ => "&…".to_owned(),
        }
    }
}

fn shortened(text: String) -> String {
    if text.chars().count() <= LONGEST_TEXT {
        text
    } else {
        text.chars().take(LONGEST_TEXT - 1).chain(['…']).collect()
    }
}
