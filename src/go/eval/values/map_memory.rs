//! Enters in the ledger what real Go allocates for maps. The rules are in `runtime/maps.rs`.

use crate::go::code::{DecisionKind, MapType};
use crate::go::eval::Flow;
use crate::go::eval::context::Context;
use crate::go::eval::heap::{Cells, Pointer};
use crate::go::eval::ledger::Request;
use crate::go::types::Type;
use crate::runtime::{BackingFeature, MapChange, MapLayout, MapMemory, MapPart};
use crate::trace::Uncounted;

impl Context<'_> {
    /// Counts a map that has just been made, with room for `hint` entries.
    pub(crate) fn count_new_map(&mut self, ty: &MapType, map: Pointer, hint: i64, escapes: bool) -> Flow {
        self.observe_decision(DecisionKind::Magnitude, hint as u64, 0);
        self.heap.unobserved(|heap| {
            heap.write(map, |object| {
                if let Cells::Map(table) = &mut object.cells {
                    table.hint = hint.max(0) as u64;
                }
            })
        });
        self.count_map(ty, map, |memory, layout, _| memory.make(layout, hint.max(0) as u64, escapes))
    }

    /// Counts the start of a `range` over a map.
    pub(crate) fn count_map_range(&mut self, ty: &MapType, map: Pointer) -> Flow {
        if self.map_len(map) == 0 {
            return Ok(());
        }
        self.count_map(ty, map, |memory, layout, _| memory.range(layout))
    }

    /// Counts a change that is about to be made to `map`. `change` gets the number of entries before it.
    pub(crate) fn count_map(
        &mut self,
        ty: &MapType,
        map: Pointer,
        change: impl FnOnce(&mut MapMemory, &MapLayout, u64) -> MapChange,
    ) -> Flow {
        let Some(table) = self.table(map).filter(|_| self.ledger.is_on) else { return Ok(()) };
        let (mut memory, mut doubt, len) = (table.memory, table.doubt, table.hashes.len() as u64);
        if !self.target.has(BackingFeature::CountableValues) {
            self.leave_uncounted(Uncounted::OldRelease);
            return Ok(());
        }
        let layout = self.map_layout(ty);
        let MapChange { parts, is_uncounted } = change(&mut memory, &layout, len);

        let birth = self.heap.object(map).birth;
        match doubt {
            _ if is_uncounted && memory.is_splitting() => _ = doubt.get_or_insert(self.open_doubt(birth)),
            Some(opened) if !memory.is_splitting() && !parts.is_empty() && !is_uncounted => {
                self.close_doubt(birth, opened);
                doubt = None;
            }
            _ => {}
        }
        if is_uncounted && !memory.is_splitting() {
            self.leave_uncounted(Uncounted::MapHash);
        }
        for MapPart { element, count, is_growth } in parts {
            for _ in 0..count {
                self.count_allocation(Request { is_growth, ..Request::array(element, 1) });
                self.spend(0)?;
            }
        }

        self.heap.unobserved(|heap| {
            heap.write(map, |object| {
                if let Cells::Map(table) = &mut object.cells {
                    (table.memory, table.doubt, table.counts_updates) =
                        (memory, doubt, memory.may_allocate_for_update());
                }
            })
        });
        Ok(())
    }

    fn map_layout(&self, ty: &MapType) -> MapLayout {
        let [key, value] = [ty.key, self.types.element(ty.ty)];
        let stored = |ty| if MapLayout::is_stored_apart(self.types.as_element(ty)) { Type::UNSAFE_POINTER } else { ty };

        MapLayout {
            target: self.target,
            key: self.types.as_element(key),
            value: self.types.as_element(value),
            slot: self.types.as_struct(vec![stored(key), stored(value)]),
        }
    }
}
