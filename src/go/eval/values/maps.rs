//! Looks up, inserts and deletes the entries of maps. Ranges over maps are in [`map_order`](super::map_order).
//!
//! A map is a pointer to an object that holds a [`Table`]. The table does not store its entries as Go does. What Go
//! allocates for them is counted in [`map_memory`](super::map_memory).

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::go::code::{DecisionKind, MapOp, MapType, Slot};
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Cells, Pointer, Table, copy_cells};
use crate::go::eval::values::panics::PanicValue;
use crate::go::eval::{CELL_BYTES, Flow, Stop, Value, prices};
use crate::runtime::Feature;
use crate::trace::Residence;

impl MapType {
    /// How many cells one entry takes: a key and its value.
    pub(crate) fn stride(&self) -> usize {
        self.key_cells + self.value_cells
    }

    /// The cells of the table's entry with this number: the key, and then its value.
    pub(crate) fn entry<'t>(&self, table: &'t Table, number: usize) -> &'t [u64] {
        &table.cells[number * self.stride()..][..self.stride()]
    }
}

impl Context<'_> {
    /// The entries of a map, or `None` if the map is nil.
    #[inline(always)]
    pub(crate) fn table(&self, map: Pointer) -> Option<&Table> {
        if let Cells::Map(table) = &self.heap.object(map).cells { Some(table) } else { None }
    }

    /// Changes a map's table through the write barrier. `insertions` is how many new keys the change adds.
    fn change_table(&mut self, map: Pointer, insertions: u64, change: impl FnOnce(&mut Table)) {
        self.heap.write(map, |object| {
            object.count += insertions;
            if let Cells::Map(table) = &mut object.cells {
                change(table);
            }
        });
    }

    pub(crate) fn map_len(&self, map: Pointer) -> usize {
        self.table(map).map_or(0, |table| table.hashes.len())
    }

    /// The cells of each entry's key and value, in the table's own order, which a program must not get to see.
    pub(crate) fn map_entries<'c>(&'c self, ty: &MapType, map: Pointer) -> impl Iterator<Item = &'c [u64]> {
        self.table(map)
            .into_iter()
            .flat_map(move |table| (0..table.hashes.len()).map(move |number| ty.entry(table, number)))
    }

    pub(crate) fn new_map(&mut self, ty: &MapType) -> Flow<Pointer> {
        self.reserve(0).map(|()| self.heap.add(Cells::Map(Box::default()), ty.ty, 0, true, Residence::Unknown))
    }

    pub(crate) fn map_operation(&mut self, op: MapOp, ty: &MapType, map: Pointer, frame: &[u64]) -> Flow<Value> {
        let (key, mut result) = (|slot: Slot| &frame[slot as usize..][..ty.key_cells], Value::new());
        match op {
            MapOp::New => result.push(self.new_map(ty)?),
            MapOp::Len => result.push(self.map_len(map) as u64),
            MapOp::Delete(slot) => self.delete(ty, map, key(slot))?,
            MapOp::CheckWritable(slot) => _ = self.find_to_write(ty, map, key(slot))?,
            MapOp::Clear => self.clear_map(ty, map)?,
            MapOp::Iterate(order, has_key) => result.push(self.new_map_iterator(ty, map, order, has_key, frame)?),
            MapOp::Next(iterator) => result = self.next_entry(ty, map, frame[iterator as usize])?,
        }
        Ok(result)
    }

    /// Returns the hash of `key`, and the number of its entry if the map has one.
    fn find(&self, ty: &MapType, map: Pointer, key: &[u64]) -> Flow<(u64, Option<usize>)> {
        let mut hasher = FxHasher::default();
        // The table's search can't fail, so a failed comparison is kept here until the search is over.
        let mut outcome = Ok(());
        let mut tried = 0;
        let hash = if ty.is_bitwise {
            Table::hash_of(key)
        } else {
            self.hash(ty.key, key, &mut hasher, 0).map(|()| hasher.finish())?
        };
        let found = self.table(map).and_then(|table| {
            table.index.find(hash, |number| {
                let own = &ty.entry(table, *number as usize)[..ty.key_cells];
                tried += 1;
                table.hashes[*number as usize] == hash
                    && (own == key
                        || !ty.is_bitwise
                            && self
                                .equal(ty.key, own, key)
                                .unwrap_or_else(|stop| std::mem::replace(&mut outcome, Err(stop)).is_err()))
            })
        });
        outcome?;
        // Each entry that was tried is paid for as a comparison of two whole entries.
        self.spend(prices::MAP_ACCESS + tried * (prices::PART + prices::moved_cells(2 * ty.stride() as u64)))?;
        Ok((hash, found.map(|number| *number as usize)))
    }

    /// Finds a key for a read or a `delete`. If the key can't be hashed and the map is empty, it depends on the release
    /// whether that panics, and with which message.
    fn entry_number(&self, ty: &MapType, map: Pointer, key: &[u64]) -> Flow<Option<usize>> {
        match self.find(ty, map, key) {
            Err(Stop::Panic(_)) if self.map_len(map) == 0 && !self.target.has(Feature::EmptyMapsHash) => Ok(None),
            Err(Stop::Panic(thrown)) if self.map_len(map) == 0 && self.target.has(Feature::OwnEmptyMapPanic) => {
                let PanicValue::Runtime(text) = *thrown else { unreachable!("only the runtime hashes") };
                Err(self.panic_text(text.replacen(
                    "runtime error: hash of unhashable type",
                    "hash of unhashable type:",
                    1,
                )))
            }
            found => found.map(|found| found.1),
        }
    }

    /// Runs `v, ok := m[k]`, with the key in the slot `key` of `frame`, and the results going to the slot `to`.
    pub(crate) fn map_get(&self, ty: &MapType, map: Pointer, frame: &mut [u64], key: usize, to: usize) -> Flow {
        let found = self.look_up(ty, map, &frame[key..][..ty.key_cells])?;
        match found {
            Some(entry) => copy_cells(&mut frame[to..][..ty.value_cells], &entry[ty.key_cells..]),
            None => frame[to..][..ty.value_cells].fill(0),
        }
        frame[to + ty.value_cells] = found.is_some().into();
        self.spend(prices::moved_cells(ty.value_cells as u64))
    }

    /// The cells of the entry for `key`, which are the stored key and then its value.
    pub(crate) fn look_up(&self, ty: &MapType, map: Pointer, key: &[u64]) -> Flow<Option<&[u64]>> {
        Ok(self.entry_number(ty, map, key)?.zip(self.table(map)).map(|(number, table)| ty.entry(table, number)))
    }

    /// Like [`Self::find`], for an assignment to an entry, which panics on a nil map.
    fn find_to_write(&self, ty: &MapType, map: Pointer, key: &[u64]) -> Flow<(u64, Option<usize>)> {
        if map == 0 {
            return Err(self.panic_text("assignment to entry in nil map".to_owned()));
        }
        self.find(ty, map, key)
    }

    /// Runs `m[key] = value`.
    pub(crate) fn map_insert(&mut self, ty: &MapType, map: Pointer, key: &[u64], value: &[u64]) -> Flow {
        let (hash, found) = self.find_to_write(ty, map, key)?;
        // Only a commuting loop needs to know whether the value changes, so the comparison is skipped outside one.
        let replaces = found.zip(self.table(map)).is_some_and(|(number, table)| {
            !self.map_ranges.loops.is_empty() && ty.entry(table, number)[ty.key_cells..] != *value
        });
        self.check_map_write(map, replaces)?;
        self.count_map(ty, map, |memory, layout, len| memory.assign(layout, len, found.is_none()))?;
        if found.is_none() {
            let hint = self.table(map).map_or(0, |table| table.hint);
            self.observe_decision(DecisionKind::Room, self.map_len(map) as u64 + 1, hint);
            let is_full = self.table(map).is_some_and(|table| table.cells.len() + ty.stride() > table.cells.capacity());
            // A full table doubles. Besides its own cells, an entry takes about two more for its hash and its index.
            let doubled_cells = || 2 * ((self.map_len(map) + 2) * (ty.stride() + 2)) as u64;
            self.reserve(if is_full { CELL_BYTES * doubled_cells() } else { 0 })?;
            self.spend(prices::MAP_ACCESS)?;
        }
        self.change_table(map, found.is_none().into(), |Table { index, hashes, cells, .. }| match found {
            Some(number) => {
                let (own_key, own_value) = cells[number * ty.stride()..][..ty.stride()].split_at_mut(ty.key_cells);
                // The key is overwritten too, as in Go, since equal keys such as +0 and −0 can differ.
                copy_cells(own_key, key);
                copy_cells(own_value, value);
            }
            None => {
                index.insert_unique(hash, hashes.len() as u32, |number| hashes[*number as usize]);
                hashes.push(hash);
                cells.extend_from_slice(key);
                cells.extend_from_slice(value);
            }
        });
        Ok(())
    }

    fn clear_map(&mut self, ty: &MapType, map: Pointer) -> Flow {
        self.count_map(ty, map, |memory, _, len| memory.clear(len))?;
        self.change_table(map, 0, |table| (table.index, table.hashes, table.cells) = Default::default());

        Ok(())
    }

    fn delete(&mut self, ty: &MapType, map: Pointer, key: &[u64]) -> Flow {
        let found = self.entry_number(ty, map, key)?;
        self.count_map(ty, map, |memory, _, len| memory.delete(len, found.is_some()))?;
        let Some(gone) = found else { return Ok(()) };
        self.change_table(map, 0, |Table { index, hashes, cells, .. }| {
            // The last entry takes over the deleted entry's number, so that the numbers stay without gaps.
            let last = hashes.len() - 1;
            if let Ok(entry) = index.find_entry(hashes[gone], |number| *number as usize == gone) {
                entry.remove();
            }
            if let Some(number) = index.find_mut(hashes[last], |number| *number as usize == last) {
                *number = gone as u32;
            }
            hashes.swap_remove(gone);
            cells.copy_within(last * ty.stride().., gone * ty.stride());
            cells.truncate(last * ty.stride());
        });
        self.spend(prices::MAP_ACCESS)
    }
}
