//! Maps. Their order is left to chance, so every order is tried.

use super::heap::{Cells, Entries, Pointer};
use super::slices::Slice;
use super::{Flow, Machine, Stop};
use crate::go::choices::Question;
use crate::go::code::MapOp;
use crate::go::types::{Shape, Type};

/// The orders of more entries than this are too many to try.
const MOST_SHUFFLED: usize = 6;
/// What an entry costs besides its cells and its key's bytes.
const ENTRY_OVERHEAD: usize = 160;

impl Machine<'_> {
    pub(super) fn entries(&self, map: Pointer) -> Option<&Entries> {
        if let Cells::Map(entries) = &self.heap.object(map).cells { Some(entries) } else { None }
    }

    fn entries_mut(&mut self, map: Pointer) -> Option<&mut Entries> {
        if let Cells::Map(entries) = &mut self.heap.object_mut(map).cells { Some(entries) } else { None }
    }

    pub(super) fn map_operation(&mut self, op: MapOp, ty: Type, map: Pointer, base: usize) -> Flow<Vec<u64>> {
        let Shape::Map(key_type, value_type) = *self.types.shape(ty) else { return Ok(Vec::new()) };
        let (key_cells, value_cells) = (self.types.cells(key_type), self.types.cells(value_type));
        self.spend(20 + (key_cells + value_cells) as u64 / 8)?;
        let key = |slot| self.value_at(base + slot as usize, key_type);
        Ok(match op {
            MapOp::New => {
                self.reserve(0)?;
                vec![self.heap.add(Cells::Map(Box::default()), ty, 0, true)]
            }
            MapOp::Len => vec![self.entries(map).map_or(0, |entries| entries.len() as u64)],
            MapOp::Get(slot) => {
                let key = self.encoded(key_type, &key(slot))?;
                let found = self.entries(map).and_then(|entries| entries.get(&key));
                found.map_or_else(|| vec![0; value_cells + 1], |entry| [&entry[key_cells..], &[1]].concat())
            }
            MapOp::Set(slot, value) => {
                self.insert(map, key_type, [key(slot), self.value_at(base + value as usize, value_type)].concat())?;
                Vec::new()
            }
            MapOp::Delete(slot) => {
                let key = self.encoded(key_type, &key(slot))?;
                if let Some(entry) = self.entries_mut(map).and_then(|entries| entries.swap_remove(&key)) {
                    self.heap.resize(map, -cost(&key, &entry));
                }
                Vec::new()
            }
            MapOp::Clear => {
                let entries = self.entries_mut(map).map(std::mem::take).unwrap_or_default();
                entries.iter().for_each(|(key, entry)| self.heap.resize(map, -cost(key, entry)));
                Vec::new()
            }
            MapOp::Iterate(collector) => {
                let collector = collector.map(|slot| Slice::of(&self.stack[base + slot as usize..]));
                vec![self.iterator(map, key_cells, collector)?]
            }
            MapOp::Next(iterator) => self.next_entry(map, self.stack[base + iterator as usize], key_type)?,
        })
    }

    fn insert(&mut self, map: Pointer, key_type: Type, entry: Vec<u64>) -> Flow {
        if map == 0 {
            return Err(self.panic_text("assignment to entry in nil map".to_owned()));
        }
        let key = self.encoded(key_type, &entry)?;
        let cost = cost(&key, &entry);
        self.reserve(cost as u64)?;
        if self.entries_mut(map).and_then(|entries| entries.insert(key, entry)).is_none() {
            // A map counts its insertions, so that a range over it can notice them.
            self.heap.object_mut(map).count += 1;
            self.heap.resize(map, cost);
        }
        Ok(())
    }

    /// Its cells are: whether any order will do, the map's insertions so far, how many keys are left, and the keys.
    fn iterator(&mut self, map: Pointer, key_cells: usize, collector: Option<Slice>) -> Flow<Pointer> {
        let len = self.entries(map).map_or(0, Entries::len);
        // A slice that moves halfway leaves unsorted entries in an array that others may see.
        let any_order = collector.is_some_and(|slice| !(1..len as u64).contains(&(slice.cap - slice.len)));
        if len > MOST_SHUFFLED && !any_order {
            return Err(Stop::Refuse(Question::MapOrder.refusal(self.span())));
        }
        self.reserve(8 * (len * key_cells) as u64)?;
        let mut cells = vec![any_order.into(), self.heap.object(map).count, len as u64];
        cells.extend(self.entries(map).into_iter().flat_map(Entries::values).flat_map(|entry| &entry[..key_cells]));
        Ok(self.heap.add_words(cells))
    }

    fn next_entry(&mut self, map: Pointer, iterator: Pointer, key_type: Type) -> Flow<Vec<u64>> {
        let key_cells = self.types.cells(key_type) as u64;
        loop {
            let [any_order, insertions, left] = [0, 1, 2].map(|at| self.heap.words(iterator)[at]);
            if insertions != self.heap.object(map).count {
                let message = "Go does not say whether a range visits the entries that it adds to the map";
                return Err(self.undecidable(message, "add them to another map"));
            }
            let Some(last) = left.checked_sub(1) else { return Ok(vec![0]) };
            let span = self.span();
            let picked =
                if any_order == 1 { last } else { self.choices.pick(left as usize, Question::MapOrder, span) as u64 };
            let key = self.heap.read(iterator + 3 + picked * key_cells, key_cells as usize);
            self.heap.copy(iterator + 3 + picked * key_cells, iterator + 3 + last * key_cells, key_cells, false);
            self.heap.store(iterator + 2, &[last]);
            let key = self.encoded(key_type, &key)?;
            if let Some(entry) = self.entries(map).and_then(|entries| entries.get(&key)) {
                return Ok([&[1], &entry[..]].concat());
            }
        }
    }

    /// Bytes that are equal exactly when the keys are.
    fn encoded(&mut self, ty: Type, key: &[u64]) -> Flow<Vec<u8>> {
        let mut bytes = Vec::new();
        self.encode(ty, key, &mut bytes, 0)?;
        Ok(bytes)
    }

    fn encode(&mut self, ty: Type, key: &[u64], bytes: &mut Vec<u8>, depth: usize) -> Flow {
        self.descend(depth)?;
        match self.types.shape(ty) {
            Shape::Struct(_) | Shape::Array(..) => {
                self.compared_parts(ty).try_for_each(|(part, at)| self.encode(part, &key[at..], bytes, depth + 1))?
            }
            Shape::String => {
                self.reserve(bytes.len() as u64 + key[1])?;
                bytes.extend(key[1].to_le_bytes().iter().chain(&*self.text(key)));
            }
            Shape::Interface(_) => {
                bytes.extend(key[0].to_le_bytes());
                if let Some((held, value)) = self.unboxed([key[0], key[1]]) {
                    if !self.types.layout(held).comparable {
                        return Err(self.unsupported("the panic for a map key that can't be hashed"));
                    }
                    self.encode(held, &value, bytes, depth + 1)?;
                }
            }
            Shape::Float(_) if f64::from_bits(key[0]).is_nan() => return Err(self.unsupported("NaN as a map key")),
            Shape::Float(_) => bytes.extend((f64::from_bits(key[0]) + 0.0).to_le_bytes()),
            Shape::Pointer(to) if self.types.cells(*to) == 0 => {
                return Err(self.unsupported("a pointer to a value of size zero as a map key"));
            }
            _ => bytes.extend(key[0].to_le_bytes()),
        }
        Ok(())
    }
}

fn cost(key: &[u8], entry: &[u64]) -> i64 {
    (ENTRY_OVERHEAD + key.len() + 8 * entry.len()) as i64
}
